"""The terminal app. It does no I/O of its own, and never waits for any."""
