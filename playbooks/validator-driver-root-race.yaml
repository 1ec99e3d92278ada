cause: validator-driver-root-race
link: validator
summary: The validator looks for a driver container's devices, but the driver is on the host.
what: >-
  After a reboot or a MIG change, operands could start before the validator had recorded that the driver is
  on the host. They then took /run/nvidia/driver as the driver root, where there are no devices.
look_alikes: '"failed to generate spec" is about the OCI spec. Regenerating CDI specs does nothing for it.'
decided_by: Pass --via, or press o in the app, so that gputui can see whether the host has a driver of its own.
prevent: GPU Operator 23.3.0 ends this race.
signatures:
  wrong-root:
    in: [validator, workloads, plugin]
    match: l?stat /run/nvidia/driver/dev/nvidia[\w/-]*:? no such file
rules:
  - {when: [wrong-root, needs-no-driver-container], confidence: confirmed}
  - {when: [wrong-root], unless: [no-host-driver, driver-pod-ready, driver-work-advancing], confidence: possible}
show: [plugin-root-wrong, operator-has-root-race]
explains: [workloads]
in_text: {wrong-root: decisive}
remedies:
  - {id: restart-validator, status: recommended, when: [plugin-root-wrong], reason: "Recreates the plugin, which has the wrong root, and then the validator."}
  - {id: restart-validator, status: recommended, reason: A new validator finds the host's driver.}
next_steps:
  - {when: [operator-has-root-race], do: "Upgrade the GPU Operator from {operator-has-root-race} to 23.3.0 or later, which ends this race."}
