cause: driver-image-missing
link: driver
summary: There is no driver image for this node's operating system or kernel.
what: The operator puts the node's OS, and for precompiled drivers its kernel, into the image's tag. That tag does not exist.
look_alikes: A registry that cannot be reached, or that refuses the pull, gives other errors than "not found".
prevent: Check NVIDIA's platform support before you upgrade a node's OS.
signatures:
  not-found:
    in: [driver]
    match: /(?:driver|vgpu-\w+):\S+.*(?:not found|NotFound|manifest unknown)
  pull-fails:
    in: [driver]
    match: (?:Back-off pulling|Failed to pull) image \\?"\S*/driver[:@]|nvidia-(?:gpu-)?driver\S+ \d+/\d+ (?:ErrImagePull|ImagePullBackOff)
rules:
  - {when: [not-found], confidence: confirmed}
  - {when: [pull-fails], confidence: possible, rank: 5}
in_text: {not-found: decisive, pull-fails: 8}
show: [operating-system]
explains: [operand-image-unavailable, driver-upgrade-failed, runtime, toolkit, plugin, validator, workloads]
next_steps:
  - do: No image {driver-version} exists. Choose a `driver.version` that is published for this OS, or install the driver on the host and set `driver.enabled=false`.
