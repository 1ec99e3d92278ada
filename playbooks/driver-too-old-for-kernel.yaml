cause: driver-too-old-for-kernel
link: driver
summary: The driver does not compile against the running kernel.
what: The kernel has changed interfaces that this driver release uses.
prevent: Upgrade the driver before the kernel.
signatures:
  build-fails:
    in: [driver]
    match:
      - "modpost: (?:GPL-incompatible module nvidia|.*nvidia.*undefined)"
      - (?:nvidia|/nv|uvm)[\w/.-]*\.[ch]:\d+:\d+.? (?:fatal )?error
      - "make.*\\*\\*\\* \\[.*(?:nvidia|modules)"
      - The nvidia kernel module was not created
      - Bad return status for module build on kernel
  disk-full:
    in: [driver]
    match: No space left on device|[Dd]isk quota exceeded
rules:
  - {when: [build-fails], unless: [disk-full], confidence: confirmed}
in_text: {build-fails: decisive}
show: [operating-system]
explains: [driver-upgrade-failed, runtime, toolkit, plugin, validator, workloads]
next_steps:
  - do: Move from driver {driver-version} to the newest release of its branch, or boot the previous kernel.
