cause: gpus-all-allocated
link: workloads
summary: Pods are Pending because other pods hold the GPUs.
what: A GPU belongs to one pod, used or not. A rolling update waits for ever if the old pod holds what the new one needs.
look_alikes: The scheduler says "Insufficient nvidia.com/gpu" for a broken node too.
decided_by: Diagnose the live cluster, which shows who holds the GPUs.
prevent: Roll GPU workloads with maxSurge 0, or share GPUs with time-slicing or MIG.
cluster_rules:
  - {when: [pods-wait-for-held-gpus], confidence: confirmed, severity: warning}
in_text: {insufficient-gpus: 7}
next_steps:
  - do: Free GPUs or add a node. `gputui diagnose --pod NAMESPACE/NAME` lists the holders.
