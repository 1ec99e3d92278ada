"""A simulated cluster and host behind the real interfaces. They break and heal by their state alone."""
