cause: cdi-device-unknown
link: toolkit
summary: A pod asks for a GPU under a CDI kind that does not define it.
what: >-
  With the operator's CDI, a device in NVIDIA_VISIBLE_DEVICES is looked up under management.nvidia.com/gpu,
  which defines only `all`.
look_alikes: For the kind nvidia.com/gpu, the same error means a missing or stale spec.
prevent: Ask for GPUs as resources, and leave NVIDIA_VISIBLE_DEVICES to the plugin.
signatures:
  one-of-management:
    in: [containers]
    match: unresolvable CDI devices management\.nvidia\.com/gpu=(?:\d|GPU-|MIG-)
  other-kind:
    in: [containers]
    match: unresolvable CDI devices (?:management\.nvidia\.com/gpu=all|(?:runtime|k8s\.[\w.-]+)\.nvidia\.com/)
rules:
  - {when: [one-of-management], confidence: confirmed}
  - {when: [other-kind], unless: [toolkit-pod-unready, driver-pod-unready], confidence: possible}
in_text: {one-of-management: decisive, other-kind: 6}
explains: [workloads]
remedies:
  - {id: restart-toolkit, status: possible, when: [other-kind, toolkit-from-operator], reason: The toolkit pod writes the management spec when it starts.}
next_steps:
  - do: Have the pod ask for nvidia.com/gpu, without `runtimeClassName` and NVIDIA_VISIBLE_DEVICES. A monitoring pod may set that to `all`.
