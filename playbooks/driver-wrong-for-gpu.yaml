cause: driver-wrong-for-gpu
link: driver
summary: This driver does not support the node's GPU.
what: The GPU needs another kind of driver, which is the open, the proprietary, a legacy branch or the vGPU guest driver.
look_alikes: The module does not stay loaded, so everything above reports a missing driver.
decided_by: Pass --via, or press o in the app, so that gputui can read the kernel log.
prevent: Choose the driver for each GPU model, with NVIDIADriver objects in a mixed cluster.
signatures:
  unsupported:
    in: [kernel, driver]
    match:
      - installed in this (?:vGPU host )?system is not supported by
      - supported through the NVIDIA \S+ [Ll]egacy (?:Linux graphics )?drivers
      - Open nvidia\.ko is only ready for use on Data Center GPUs
      - requires use of the NVIDIA open kernel modules
      - does not include the required GPU System Processor
rules:
  - {when: [unsupported], unless: [all-gpus-answer], confidence: confirmed}
  - {when: [module-finds-no-device], unless: [host-seen], confidence: possible, rank: 4}
  - {when: [smi-finds-no-device], unless: [host-seen, node-booting], confidence: possible, rank: 3}
in_text: {unsupported: decisive, module-finds-no-device: 5, driver-not-answering: 3, smi-finds-no-device: 3}
explains: [gpus, driver-missing, driver-upgrade-failed, runtime, toolkit, plugin, validator, workloads]
next_steps:
  - do: Install the driver that the message names. Blackwell needs the open modules, GPUs before Turing the proprietary ones, and a vGPU the guest driver that matches its host.
