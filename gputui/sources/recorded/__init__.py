"""Evidence from files instead of a live system. docs/evidence.md describes each kind and its limits."""
