"""A real one-node Kubernetes cluster in namespaces, with stand-ins for NVIDIA's parts."""
