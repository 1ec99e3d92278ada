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
    match: uncorrectable ECC error encountered|CUDA_ERROR_ECC_UNCORRECTABLE|cudaErrorECCUncorrectable
  counted-since-load:
    in: [pasted]
    match: 'Volatile(?: [SD]RAM [\w -]+: \S+)* [SD]RAM Uncorrectable[\w -]*: [1-9]'
  remap-metric:
    in: [pasted]
    match:
      - 'DCGM_FI_DEV_ROW_REMAP_(?:FAILURE|PENDING)\{[^}]*\} 1\b'
      - 'remapped_rows\.failure(?: [\w:.-]+,| No)* Yes\b'
rules:
  - {when: [remap], confidence: confirmed}
  - {when: [uncorrectable], confidence: likely}
  - {when: [remap-failed], confidence: confirmed, summary: "A GPU's memory can no longer be repaired, so the GPU must be replaced."}
  - {when: [gpu-memory-fault, gpus-not-on-offer], confidence: confirmed}
  - {when: [gpu-memory-fault], confidence: confirmed, severity: warning}
show: [gpus-not-on-offer, gpu-identities]
explains: [device-access-lost, gpu-needs-reset, workloads]
in_text: {remap: decisive, uncorrectable: decisive, remap-metric: decisive, counted-since-load: 8}
remedies:
  - {id: quarantine-node, status: recommended, reason: Keeps new pods away until the GPU has been reset.}
next_steps:
  - {unless: [remap-failed], do: "Drain the node, reboot it, and check `nvidia-smi -q -d ROW_REMAPPER`."}
  - {when: [remap-failed], do: "Send the vendor the output of `nvidia-bug-report.sh` and of `nvidia-smi -q -d ROW_REMAPPER,ECC`."}
