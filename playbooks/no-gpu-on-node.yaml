cause: no-gpu-on-node
link: gpus
summary: GPU software fails on a node that has no NVIDIA GPU.
what: The static manifest runs the plugin on every node, and from 0.18.0 it crashes where there is no GPU.
look_alikes: On a GPU node, the same errors mean that the driver is missing or does not reach the container.
decided_by: Pass --via, or press o in the app, so that gputui can read the PCI bus.
prevent: Give the stack's DaemonSets a node selector for GPU nodes.
signatures:
  none-found:
    in: [driver]
    match: No NVIDIA GPU found|You do not appear to have an NVIDIA GPU
rules:
  - {when: [bus-has-no-gpu, stack-pod-failing], confidence: confirmed, severity: warning}
  - {when: [no-library, other-nodes-offer-gpus], unless: [shows-a-gpu, plugin-under-nvidia, plugin-works], confidence: possible, rank: 7}
  - {when: [no-library], unless: [shows-a-gpu, plugin-under-nvidia, plugin-works], confidence: possible, severity: warning}
  - {when: [driver-not-answering], unless: [shows-a-gpu], confidence: possible, severity: warning}
in_text: {none-found: 7, module-finds-no-device: 4, driver-not-answering: 6, no-library: 4, hook-finds-no-library: 4, plugin-idle: 2}
show: [no-library, driver-not-answering]
explains: [driver, runtime, toolkit, plugin, validator, workloads]
next_steps:
  - do: Keep the stack off this node with a node selector, or find out why the machine has no GPU.
