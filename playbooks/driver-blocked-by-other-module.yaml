cause: driver-blocked-by-other-module
link: driver
summary: Another kernel module owns the GPU, so the NVIDIA driver cannot take it.
what: nouveau, its successor nova, or vfio-pci was bound to the GPU first.
look_alikes: The driver reports "No such device", as it does for a GPU that it does not support.
decided_by: Pass --via, or press o in the app, so that gputui can read the kernel log.
prevent: Blacklist nouveau, nova and nova_core in the machine image.
signatures:
  taken:
    in: [kernel, driver]
    match:
      - GPU \S+ is already bound to
      - NVIDIA probe routine was not called for
      - Nouveau kernel driver is currently in use
      - "[Ff]ailed to unload nouveau"
    cleared_by: 'NVRM: loading NVIDIA|Successfully unloaded nouveau'
  in-lspci:
    in: [pasted]
    match: "Kernel driver in use: (?:nouveau|vfio-pci|NovaCore)"
  in-lsmod:
    in: [pasted]
    match: '\b(?:nouveau|nova_core) \d{5,} \d'
rules:
  - {when: [gpu-owned-by-other-module], unless: [driver-work-advancing], confidence: confirmed}
  - {when: [taken], unless: [driver-loaded, gpus-on-offer, driver-work-advancing], confidence: likely}
  - {when: [module-finds-no-device], unless: [host-seen], confidence: possible, rank: 5}
in_text:
  taken: decisive
  in-lspci: decisive
  in-lsmod + module-finds-no-device: decisive
  in-lsmod + driver-not-answering: decisive
  module-finds-no-device: 6
  driver-not-answering: 5
  hook-finds-no-library: 3
show: [taken]
explains: [driver-missing, runtime, toolkit, plugin, validator, workloads, gpus]
next_steps:
  - do: Put `blacklist nouveau`, `blacklist nova` and `blacklist nova_core` in /etc/modprobe.d/, and remove any vfio-pci ids for the GPU.
  - {when: [debian-family], do: Run `update-initramfs -u` and reboot.}
  - {when: [rhel-family], do: Run `dracut --force` and reboot.}
