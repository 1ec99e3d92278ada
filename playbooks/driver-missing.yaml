cause: driver-missing
link: driver
summary: The node has GPUs, but no NVIDIA driver is loaded.
what: No driver is loaded on the host, and no driver container is set up to load one.
look_alikes: A driver that is installed but refuses to load says why in the kernel log.
decided_by: Pass --via, or press o in the app, so that gputui can read the loaded modules.
prevent: Use a GPU machine image, and DKMS so that the module follows kernel upgrades.
signatures:
  no-module:
    in: [pasted]
    match: Module nvidia not found in directory
  persistenced-finds-none:
    in: [pasted]
    match: Failed to query NVIDIA devices\. Please ensure
    cleared_by: 'NVIDIA-SMI \d|Started .{0,40}NVIDIA Persistence'
  no-device-nodes:
    in: [plugin]
    match: 'CheckDevicePaths\(\) failed|stat /dev/nvidiactl: no such file'
rules:
  - {when: [driver-not-loaded, shows-a-gpu], unless: [bus-has-no-gpu], confidence: confirmed}
  - {when: [driver-not-answering], unless: [host-seen, driver-pod-ready], confidence: possible, rank: 6}
  - {when: [hook-finds-no-library], unless: [host-seen, driver-pod-ready], confidence: possible, rank: 6}
  - {when: [no-library], unless: [host-seen, driver-pod-ready, plugin-works, offered-gpus-before], confidence: possible}
  - {when: [no-device-nodes, gpus-not-on-offer], unless: [host-seen, just-started], confidence: likely}
in_text: {no-module: 9, persistenced-finds-none: 5, driver-not-answering: 8, hook-finds-no-library: 7, no-library: 5, validator-finds-no-driver: 4, no-device-nodes: 7, no-driver-inside: 4}
unless: [driver-loaded]
explains: [runtime, toolkit, plugin, validator, workloads]
next_steps:
  - {when: [debian-family], do: "Install the driver and headers for {operating-system}: on Ubuntu, `ubuntu-drivers install --gpgpu`; on Debian, `apt-get install linux-headers-$(uname -r) nvidia-driver`. Then reboot."}
  - {when: [rhel-family], do: "From NVIDIA's CUDA repository, `dnf install kernel-devel-$(uname -r) nvidia-open`. Then reboot."}
  - {when: [image-based-os], do: "Here the driver comes from {image-based-os}."}
  - do: If it is installed already, `dkms status` and `modprobe nvidia` tell why it does not load. The GPU Operator can run one in a container instead.
