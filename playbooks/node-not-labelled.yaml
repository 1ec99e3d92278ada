cause: node-not-labelled
link: plugin
summary: The node has GPUs, but lacks the labels that the stack selects on.
what: The Helm chart and the operator run only where Node Feature Discovery, or someone, has labelled a GPU.
look_alikes: A taint also leaves the DaemonSet with no pod here. Feature discovery may put the PCI class into its label, which the chart does not expect.
prevent: Install Node Feature Discovery, or label GPU nodes when they join.
signatures:
  no-labels:
    in: [pasted]
    match: Could not get any nodes to match nvidia\.com/gpu\.present|No GPU node (?:can be found|found|in the cluster)|NFD labels missing|No NFD label
rules:
  - {when: [labels-missing, shows-a-gpu], unless: [node-just-joined], confidence: confirmed}
cluster_rules:
  - {when: [pods-wait-and-stack-runs-nowhere], confidence: possible, rank: 5}
in_text: {no-labels: decisive, daemonset-desires-none: 7}
explains: [plugin-not-tolerating-taint, driver]
remedies:
  - {id: label-node, status: recommended, when: [labels-missing], reason: Adds the label that brings the stack to this node.}
