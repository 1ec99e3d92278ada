cause: gpu-replaced
link: workloads
summary: A pod is bound to a GPU that the node no longer has.
what: The kubelet remembers a pod's GPUs by UUID. After host maintenance or a MIG change, the node has other UUIDs.
look_alikes: A GPU that fell off the bus is unknown too, but then the host is short of one.
prevent: Drain a node before it is stopped or its MIG layout changes.
rules:
  - {when: [device-id-unknown, all-gpus-answer], confidence: confirmed}
  - {when: [device-id-unknown], confidence: likely}
in_text: {device-id-unknown: 7}
show: [gpu-identities]
remedies:
  - {id: recreate-workloads, status: recommended, reason: A new pod gets one of the GPUs that are there.}
