about: The node's pod addresses have leaked, and the recreated plugin pod has waited 40 minutes for one.
source: constructed
cause: pod-network-down
nodes: [gpu-1]
never: [restart-plugin]
