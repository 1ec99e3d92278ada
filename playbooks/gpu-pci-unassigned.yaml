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
  # Alone it proves little: the kernel often places a BAR at its second try, and those from 7 up are for SR-IOV.
  bar-not-placed:
    in: [pasted]
    match: 'BAR [0-5]\b.*(?:failed to assign|can.t assign|no space for)'
  probe-failed:
    in: [pasted]
    match: 'nvidia:? (?:\S+ )?probe (?:of \S+|with driver nvidia) failed|NVIDIA probe routine failed'
  listed-unassigned:
    in: [pasted]
    match: 'NVIDIA Corporation(?: [^\s.]+)* Memory at <(?:unassigned|ignored)>'
rules:
  - {when: [no-address], unless: [all-gpus-answer], confidence: confirmed}
  - {when: [smi-finds-no-device], unless: [host-seen, node-booting], confidence: possible, rank: 1}
in_text:
  no-address: decisive
  listed-unassigned: 8
  bar-not-placed + probe-failed: 8
  module-finds-no-device: 3
  smi-finds-no-device: 1
explains: [gpu-needs-reset, driver, runtime, toolkit, plugin, validator, workloads]
next_steps:
  - do: Enable Above 4G Decoding in the firmware. In a virtual machine, boot with UEFI and enlarge its 64-bit MMIO window.
  - do: If that is not possible, try the kernel option `pci=realloc`.
