"""Diagnoses, previews and runs as words, for both front ends."""
