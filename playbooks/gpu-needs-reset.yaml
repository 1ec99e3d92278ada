cause: gpu-needs-reset
link: gpus
summary: A GPU has stopped answering and needs a reset.
what: The GPU's firmware or one of its links is stuck. Programs that use it hang or fail until it is reset.
look_alikes: Restarting the plugin advertises the GPU again without repairing it.
decided_by: Pass --via, or press o in the app, so that gputui can read the kernel log.
prevent: Keep the driver current; firmware time-outs are often mended there.
signatures:
  firmware-timeout:
    in: [pasted]
    match: Timeout (?:after \d+s of )?waiting for RPC (?:response )?from|unexpected WPR2 already up
  adapter-failed:
    in: [kernel]
    match: RmInitAdapter failed
  unavailable:
    in: [workloads]
    match: CUDA-capable device\(s\) is/are busy or unavailable|cudaErrorDevicesUnavailable
  call-times-out:
    in: [pasted]
    match: 'driver (?:rpc )?error: timed out'
  asks-for-reset:
    in: [nvidia-smi]
    match:
      - 'GPU Recovery Action : (?:Reset|Reboot|Drain and Reset)'
      - '(?:Reset Required|Drain and Reset Recommended) : Yes'
  reset-required:
    in: [plugin, validator, containers, workloads]
    match: (?i:GPU requires (?:reset|restart))|ERROR_RESET_REQUIRED|NVMLError_ResetRequired
  no-readings:
    in: [pasted]
    match: ERR! ERR! ERR!
rules:
  - {when: [gpu-needs-reset], confidence: confirmed}
  - {when: [asks-for-reset], confidence: confirmed}
  - {when: [reset-required], unless: [host-gpus-work], confidence: likely}
  - {when: [adapter-failed, driver-loaded], unless: [all-gpus-answer], confidence: possible}
  - {when: [nvidia-smi-hangs], unless: [gpu-faulty], confidence: likely}
  - {when: [one-gpu-unreadable], unless: [host-seen], confidence: possible, rank: 4}
  - {when: [smi-finds-no-device], unless: [host-seen, node-booting], confidence: possible, rank: 4}
unless: [gpu-memory-fault]
show: [gpus-not-on-offer, gpu-identities]
explains: [device-access-lost, validator-cannot-find-driver, workloads]
in_text:
  firmware-timeout: decisive
  asks-for-reset: decisive
  reset-required: decisive
  call-times-out: 7
  no-readings: 7
  unavailable: 5
  one-gpu-unreadable: 5
  adapter-failed: 4
  smi-finds-no-device: 4
remedies:
  - {id: quarantine-node, status: recommended, reason: Keeps new pods away until the GPU has been reset.}
next_steps:
  - do: Drain the node, then reboot it or run `nvidia-smi --gpu-reset`.
