"""Playbooks and facts in, ranked findings out. Pure, but for loading the playbooks."""
