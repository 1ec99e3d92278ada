"""Find out why a Kubernetes node's NVIDIA GPUs are unavailable, and fix it safely."""
