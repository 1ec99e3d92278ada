"""Typed, immutable observations. What was not observed is distinct from what is absent."""
