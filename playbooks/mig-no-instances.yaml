cause: mig-no-instances
link: plugin
summary: MIG mode is on, but the GPU has no instances.
what: The mode outlasts a reboot, and the instances do not.
prevent: Let the MIG manager or nvidia-mig-parted create the instances at boot.
signatures:
  no-instances:
    in: [plugin]
    match: No MIG devices associated with|device \d+ has no MIG devices|device \d+ has an invalid MIG configuration
  none-listed:
    in: [pasted]
    match: No MIG devices found
rules:
  - {when: [no-instances], confidence: confirmed}
  - {when: [mig-without-instances, gpus-not-on-offer], unless: [just-started], confidence: likely}
  - {when: [no-device-inside, mig-without-instances], confidence: confirmed}
  - when: [mig-without-instances, mig-gpus-offered-whole]
    unless: [just-started]
    confidence: likely
    summary: A GPU is on offer in MIG mode with no instances, so a pod that gets it cannot use CUDA.
  - {when: [mig-without-instances, gpus-on-offer], unless: [just-started], confidence: likely, severity: info}
in_text: {no-instances: decisive, none-listed + no-device-inside: 9, none-listed: 7, plugin-idle: 1, no-device-inside: 4}
show: [mig-without-instances]
explains: [mig-strategy-mismatch, validator, workloads]
next_steps:
  - do: Create instances with `nvidia-smi mig -cgi PROFILE -C`, or turn MIG off with `nvidia-smi -mig 0`. With the operator, set the node's nvidia.com/mig.config label.
