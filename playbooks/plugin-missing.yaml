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
next_steps:
  - do: Install NVIDIA's device plugin, from its Helm chart or static manifest, or install the GPU Operator.
