cause: runtime-restart-pending
link: runtime
summary: The engine's files set up the NVIDIA runtime, but it has not been restarted since.
what: The engine reads its configuration only when it starts, and `nvidia-ctk runtime configure` restarts nothing.
look_alikes: The plugin's log is that of failed discovery, and the files look right. Only `crictl info` tells.
rules:
  - {when: [files-ahead-of-engine, pods-miss-nvidia-runtime], confidence: confirmed}
unless: [driver-work-advancing]
explains: [runtime-not-used, runtime-not-configured, plugin, validator]
remedies:
  - {id: configure-runtime, status: recommended, reason: Checks the files and restarts the engine.}
