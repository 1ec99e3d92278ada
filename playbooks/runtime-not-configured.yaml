cause: runtime-not-configured
link: runtime
summary: The container engine that Kubernetes uses has no NVIDIA runtime.
what: >-
  The NVIDIA runtime puts the driver's libraries and devices into containers. It was never added to this
  engine, or was added to another engine on the same host, or to a file that is generated anew.
look_alikes: While the operator's driver or toolkit pod is not up, the runtime is missing only for that reason.
decided_by: Pass --via, or press o in the app, so that gputui can read the engine's configuration.
prevent: Configure the engine in the machine image, at its template where the file is generated.
signatures:
  docker-has-none:
    in: [pasted]
    match: 'could not select device driver.*gpu'
  set-up-in-docker:
    in: [pasted]
    match: '"default-runtime":\s*"nvidia"'
  node-runs-other-engine:
    in: [pasted]
    match: (?:containerd|cri-o)://\d+\.\d
rules:
  - {when: [no-handler, nvidia-runtime-absent], confidence: confirmed}
  - {when: [no-library, nvidia-runtime-absent], unless: [plugin-works], confidence: confirmed}
  - {when: [no-handler], unless: [nvidia-runtime-present, just-started], confidence: likely}
  - {when: [no-library], unless: [plugin-works, runtimes-seen, plugin-under-nvidia], confidence: possible, rank: 1}
  - {when: [no-driver-inside, workloads-outside-runtime, nvidia-runtime-absent], confidence: confirmed}
in_text:
  no-library + set-up-in-docker + node-runs-other-engine: 9
  no-handler: 8
  docker-has-none: 8
  no-library: 6
  no-driver-inside: 3
unless: [toolkit-pod-unready, driver-work-advancing, driver-pod-unready]
explains: [plugin, validator, workloads]
remedies:
  - {id: configure-runtime, status: recommended, reason: Adds the NVIDIA runtime and restarts the engine.}
  - {id: restart-toolkit, status: recommended, when: [toolkit-from-operator], reason: The toolkit pod configures the engine when it starts.}
next_steps:
  - {when: [toolkit-absent], do: "Install nvidia-container-toolkit first, or set the operator's `toolkit.enabled=true`."}
  - {when: [image-based-os], do: "Here the runtime is set up by {image-based-os}."}
