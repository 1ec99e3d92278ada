cause: driver-incomplete
link: driver
summary: The driver lacks a part that CUDA needs.
what: The main module is there, but nvidia-uvm or the GSP firmware is not. A vGPU host driver has no nvidia-uvm at all.
look_alikes: The validator's advice to skip the /dev/char links would only hide the missing module.
prevent: Install the whole data-centre driver from one source.
signatures:
  no-uvm:
    in: [validator, toolkit, plugin, driver]
    match: Module nvidia[-_]uvm not found|failed to load module nvidia-uvm|could not insert 'nvidia_uvm'
  no-firmware:
    in: [kernel, driver]
    match: firmware load for nvidia/\S+gsp\S* failed|failed to load nvidia/\S+gsp|RmFetchGspRmImages.? No firmware image found
  no-uvm-device:
    in: [containers]
    match: /dev/nvidia-uvm\S* no such file
rules:
  - {when: [no-uvm], confidence: confirmed}
  - {when: [no-firmware], unless: [host-gpus-work], confidence: confirmed}
  - {when: [no-uvm-device], confidence: possible}
in_text: {no-uvm: decisive, no-firmware: decisive, no-uvm-device: 6}
explains: [gpu-needs-reset, driver-missing, runtime, toolkit, plugin, validator, workloads]
next_steps:
  - do: Reinstall driver {driver-version} with all its modules and firmware, then check `modprobe nvidia-uvm`.
