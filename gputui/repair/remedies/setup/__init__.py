"""First-time setup: what a node still needs, worked out from evidence, as a checklist and as one run."""
