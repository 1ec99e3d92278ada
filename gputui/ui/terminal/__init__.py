"""Suits the picture to the terminal, and to the link that leads there."""
