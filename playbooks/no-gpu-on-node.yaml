cause: no-gpu-on-node
link: gpus
summary: The device plugin fails on a node that has no NVIDIA GPU.
what: The static manifest runs the plugin on every node, and from 0.18.0 it crashes where there is no GPU.
look_alikes: On a GPU node, the same error means that the plugin does not get the driver's libraries.
decided_by: Run gputui on the node, where it can read the PCI bus.
rules:
  - {when: [bus-has-no-gpu, plugin-lacks-library], confidence: confirmed, severity: warning}
  - {when: [plugin-lacks-library], unless: [shows-a-gpu, plugin-under-nvidia], confidence: possible, severity: warning}
explains: [driver, runtime, toolkit, plugin]
next_steps:
  - do: Keep the plugin off this node with a node selector, or check why the machine has no GPU.
