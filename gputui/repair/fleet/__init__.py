"""One remedy on many nodes: a canary, then batches. Each node gets an ordinary run, as a part of the whole."""
