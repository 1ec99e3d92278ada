cause: gpu-withdrawn
link: gpus
summary: A GPU was withdrawn or does not answer, for a reason that is not known to be its own fault.
what: >-
  The plugin withdraws a GPU after almost any Xid, also after those that NVIDIA's catalogue blames on a program,
  and never offers it again. NVML, too, may fail on one GPU without saying why.
look_alikes: Xids that do call for a reset or a repair have causes of their own.
prevent: Add Xids that your programs are known to cause to the plugin's DP_DISABLE_HEALTHCHECKS.
rules:
  - {when: [gpu-other-fault], unless: [gpu-lost, gpu-memory-fault, gpu-needs-reset, gpu-hardware-fault], confidence: likely}
show: [gpus-not-on-offer, gpu-identities]
explains: [device-access-lost, workloads]
remedies:
  - {id: quarantine-node, status: possible, reason: Keeps new pods away while you test the GPU.}
next_steps:
  - do: Test the GPU with `dcgmi diag -r 2`. If it passes, delete the plugin's pod yourself; gputui does not offer a GPU again after an Xid.
