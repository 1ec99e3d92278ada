cause: driver-missing
link: driver
summary: The node has GPUs, but no NVIDIA driver.
what: No driver is loaded or installed on the host, and no driver container is set up to load one.
rules:
  - {when: [driver-not-installed, shows-a-gpu], unless: [bus-has-no-gpu, driver-work-advancing], confidence: confirmed}
explains: [runtime, toolkit, plugin, validator]
next_steps:
  - do: Install the driver on the host, or let the GPU Operator run its driver container on this node.
