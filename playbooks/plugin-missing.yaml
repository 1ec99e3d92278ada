cause: plugin-missing
link: plugin
summary: No device plugin is installed, so Kubernetes does not know of the GPUs.
what: The device plugin tells the kubelet which GPUs a node has. Without it, pods that ask for one stay Pending.
prevent: Install the plugin as part of building the cluster.
rules:
  - {when: [no-plugin-installed, shows-a-gpu], confidence: confirmed}
show: [gpus-not-on-offer]
cluster_rules:
  - {when: [pods-wait-with-no-plugin], confidence: likely}
in_text: {insufficient-gpus: 5}
remedies:
  - {id: set-up-node, status: possible, reason: "Installs one, which is right unless a manifest or chart of yours should have."}
next_steps:
  - do: On a new node, run `gputui setup`. Otherwise apply the plugin's chart or manifest again, or the GPU Operator's.
