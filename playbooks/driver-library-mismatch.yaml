cause: driver-library-mismatch
link: driver
summary: The loaded driver and its libraries are of different versions.
what: A package upgrade replaced the libraries while the old kernel module stayed loaded.
look_alikes: Restarting the plugin or regenerating CDI specs does not help while the host's own nvidia-smi fails.
signatures:
  mismatch:
    in: [plugin, validator, workloads]
    match: (?i)driver/library version mismatch
rules:
  - {when: [library-mismatch], confidence: confirmed}
  - {when: [mismatch], unless: [host-gpus-work], confidence: likely}
explains: [toolkit, plugin, validator]
next_steps:
  - do: Drain the node and reboot it. Keep the driver's packages out of unattended upgrades.
