cause: gpu-needs-reset
link: gpus
summary: A GPU has stopped answering and needs a reset.
what: The GPU's firmware or one of its links is stuck. Programs that use it hang or fail until it is reset.
look_alikes: Restarting the plugin advertises the GPU again without repairing it.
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
    match: CUDA-capable device\(s\) is/are busy or unavailable
rules:
  - {when: [gpu-needs-reset], confidence: confirmed}
  - {when: [adapter-failed, driver-loaded], unless: [all-gpus-answer], confidence: possible}
show: [gpus-not-on-offer, gpu-identities]
explains: [device-access-lost, validator-cannot-find-driver, workloads]
in_text: {firmware-timeout: decisive, unavailable: 5, adapter-failed: 4}
remedies:
  - {id: quarantine-node, status: recommended, reason: Keeps new pods away until the GPU has been reset.}
next_steps:
  - do: Drain the node, then reboot it or run `nvidia-smi --gpu-reset`.
