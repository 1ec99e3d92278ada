"""Builds the node and starts its cluster: `sandbox` runs outside the lab, the rest inside."""
