"""Where evidence comes from, and the two interfaces through which a repair acts."""
