cause: runtime-not-configured
link: runtime
summary: The container engine that Kubernetes uses has no NVIDIA runtime.
what: >-
  The NVIDIA runtime puts the driver's libraries and devices into containers. It was never added to this
  engine, or was added to another engine on the same host.
decided_by: Run gputui on the node, where it can read the engine's configuration.
signatures:
  no-handler:
    in: [plugin, validator, workloads]
    match: no runtime for "nvidia[\w-]*" is configured|failed to find runtime handler nvidia
rules:
  - {when: [pods-miss-nvidia-runtime, nvidia-runtime-absent], confidence: confirmed}
  - {when: [no-handler], unless: [runtimes-seen, just-started], confidence: likely}
  - {when: [plugin-lacks-library], unless: [runtimes-seen, plugin-under-nvidia], confidence: possible}
unless: [toolkit-pod-unready, driver-work-advancing]
explains: [plugin, validator]
remedies:
  - {id: configure-runtime, status: recommended, reason: Adds the NVIDIA runtime as the default and restarts the engine.}
