"""Repairs under crashes and outside edits, on the simulated cluster."""
