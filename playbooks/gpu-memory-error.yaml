cause: gpu-memory-error
link: gpus
summary: A GPU has a memory error that it could not correct.
what: >-
  The GPU met an uncorrectable ECC error, or has to retire a row of memory. A reset or a reboot applies a
  pending remap; a failed remap means that the GPU must be replaced.
look_alikes: Xids 13, 31 and 43 come from a faulty program, and leave the GPU usable.
prevent: Watch the remapped-rows and ECC counters, and replace a GPU whose remap has failed.
signatures:
  remap:
    in: [nvidia-smi]
    match:
      - "Uncorrectable Error : \\d+ Pending : Yes"
      - "(?:Remapping Failure Occurred|Pending Page Blacklist) : Yes"
  uncorrectable:
    in: [workloads, validator]
    match: uncorrectable ECC error encountered
rules:
  - {when: [remap], confidence: confirmed}
  - {when: [uncorrectable], confidence: likely}
  - {when: [gpu-memory-fault, gpus-not-on-offer], confidence: confirmed}
  - {when: [gpu-memory-fault], confidence: confirmed, severity: warning}
show: [gpus-not-on-offer, gpu-identities]
explains: [device-access-lost, gpu-needs-reset, workloads]
in_text: {remap: decisive, uncorrectable: decisive}
remedies:
  - {id: quarantine-node, status: recommended, reason: Keeps new pods away until the GPU has been reset.}
next_steps:
  - do: Drain the node, reboot it, and check `nvidia-smi -q -d ROW_REMAPPER`.
