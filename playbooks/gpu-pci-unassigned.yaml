cause: gpu-pci-unassigned
link: gpus
summary: A GPU was given no PCI address space, so the driver cannot use it.
what: Large GPUs need a 64-bit memory window, which the firmware or the hypervisor did not provide.
look_alikes: A GPU that fell off the bus is missing too, but the kernel log then says so.
decided_by: Pass --via, or press o in the app, so that gputui can read the kernel log.
prevent: Build GPU machines with UEFI and a large MMIO window.
signatures:
  no-address:
    in: [kernel, driver]
    match: PCI I/O region assigned to your NVIDIA device is invalid|system BIOS may have misconfigured your GPU|BAR\d is 0M @ 0x0
rules:
  - {when: [no-address], unless: [all-gpus-answer], confidence: confirmed}
  - {when: [smi-finds-no-device], unless: [host-seen, node-booting], confidence: possible, rank: 1}
in_text: {no-address: decisive, module-finds-no-device: 3, smi-finds-no-device: 1}
explains: [gpu-needs-reset, driver, runtime, toolkit, plugin, validator, workloads]
next_steps:
  - do: Enable Above 4G Decoding in the firmware. In a virtual machine, boot with UEFI and enlarge its 64-bit MMIO window.
  - do: If that is not possible, try the kernel option `pci=realloc`.
