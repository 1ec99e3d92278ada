cause: gpu-needs-reset
link: gpus
summary: A GPU has stopped answering and needs a reset.
what: The GPU's firmware or one of its links is stuck. Programs that use it hang or fail until it is reset.
look_alikes: Restarting the plugin advertises the GPU again without repairing it.
rules:
  - {when: [gpu-needs-reset], confidence: confirmed}
show: [gpus-not-on-offer]
explains: [device-access-lost]
remedies:
  - {id: quarantine-node, status: recommended, reason: Keeps new pods away until the GPU has been reset.}
next_steps:
  - do: Drain the node, then reboot it or run `nvidia-smi --gpu-reset`.
