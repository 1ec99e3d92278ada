cause: mig-change-stuck
link: plugin
summary: A MIG change has not gone through.
what: Changing the mode resets the GPU, which a process, the nvidia_drm module or a hypervisor can prevent.
prevent: Stop host GPU clients before a change, and let the MIG manager reboot where resets are not possible.
signatures:
  cannot-reset:
    in: [mig]
    match:
      - GPUs could not be reset
      - (?i:error applying MIG configuration)
      - MIG mode is in pending (?:enable|disable) state
      - mig\.config\.state\W+(?:node label to ')?failed
rules:
  - {when: [mig-change-failed], confidence: confirmed}
  - {when: [mig-mode-pending], unless: [just-started], confidence: likely, severity: warning}
in_text: {cannot-reset: decisive}
show: [cannot-reset, mig-mode-pending]
explains: [operands-left-paused, mig-no-instances, mig-strategy-mismatch, validator]
next_steps:
  - do: Stop whatever `fuser -v /dev/nvidia*` lists and unload nvidia_drm, or reboot the node. Then set the nvidia.com/mig.config label again.
