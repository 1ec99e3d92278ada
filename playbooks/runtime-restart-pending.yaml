cause: runtime-restart-pending
link: runtime
summary: The engine's files set up the NVIDIA runtime, but it has not been restarted since.
what: The engine reads its configuration only when it starts, and `nvidia-ctk runtime configure` restarts nothing.
look_alikes: The plugin's log is that of failed discovery, and the files look right. Only the running engine tells.
prevent: Restart the engine in the same step that configures it.
signatures:
  advised:
    in: [pasted]
    match: It is recommended that \S+ daemon be restarted
rules:
  - {when: [files-ahead-of-engine, no-handler], confidence: confirmed}
  - {when: [files-ahead-of-engine, no-library], unless: [plugin-works], confidence: confirmed}
in_text: {advised: 5, no-handler: 4}
unless: [toolkit-pod-unready, driver-work-advancing, driver-pod-unready]
explains: [runtime-not-used, runtime-not-configured, plugin, validator, workloads]
remedies:
  - {id: configure-runtime, status: recommended, reason: Checks the files and restarts the engine.}
