cause: request-cannot-fit
link: workloads
summary: No node can grant a pod's request as it is written.
what: It asks for more GPUs than any node it may use has, for more shared replicas than allowed, or for GPUs that the NUMA policy cannot align.
look_alikes: Unlike with GPUs that are all allocated, waiting does not help.
prevent: Check GPU requests at admission.
signatures:
  refused:
    in: [workloads]
    match:
      - maximum request size for shared resources is 1
      - request for \S+ too large
      - TopologyAffinityError|cannot be allocated with Topology locality
rules:
  - {when: [refused], confidence: confirmed, severity: warning}
cluster_rules:
  - {when: [pods-fit-no-node], confidence: confirmed, severity: warning}
in_text: {refused: decisive, insufficient-gpus: 4}
explains: [pod-admission-failed]
next_steps:
  - do: Change the pod's request, selector or tolerations. With shared GPUs, ask for 1. Under single-numa-node, ask for no more than one NUMA node has.
