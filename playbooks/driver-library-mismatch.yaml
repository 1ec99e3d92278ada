cause: driver-library-mismatch
link: driver
summary: The loaded driver and its libraries are of different versions.
what: A package upgrade replaced the libraries while the old kernel module stayed loaded.
look_alikes: Restarting the plugin or regenerating CDI specs does not help while the host's own nvidia-smi fails.
prevent: Keep the driver's packages out of unattended upgrades.
signatures:
  mismatch:
    in: [plugin, validator, workloads, containers]
    match:
      - (?i:driver/library version mismatch)
      - "API mismatch: the client"
      - NVML/RM version mismatch|LibRmVersionMismatch|kernel version \S+ does not match DSO version
      - ERROR_LIB_RM_VERSION_MISMATCH
      - system has unsupported display driver / cuda driver combination
      - CUDA_ERROR_SYSTEM_DRIVER_MISMATCH|cudaErrorSystemDriverMismatch
      - 'Version mismatch: nvidia\.ko'
rules:
  - {when: [library-mismatch], confidence: confirmed}
  - {when: [mismatch], unless: [host-gpus-work], confidence: likely}
explains: [toolkit, plugin, validator, workloads, fabric-manager-down]
in_text: {mismatch: decisive, text-shows-two-versions: 8, forward-compatibility-fails: 6}
next_steps:
  - do: Drain the node and reboot it, which loads the module that fits the libraries.
  - {when: [debian-family], do: "Hold the packages: `apt-mark hold $(dpkg-query -W -f '${Package} ' '*nvidia*')`."}
  - {when: [rhel-family], do: "Lock the packages: `dnf versionlock add '*nvidia*'`."}
