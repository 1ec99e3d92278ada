cause: runtime-not-used
link: runtime
summary: The plugin does not run under the NVIDIA runtime, so it never gets the driver.
what: >-
  The engine has an NVIDIA runtime, but it is not the default and the plugin's pod names no RuntimeClass
  for it. The pod starts under plain runc, without the driver's libraries.
look_alikes: >-
  The log is that of failed discovery, but DEVICE_DISCOVERY_STRATEGY=nvml would only change the error to
  ERROR_LIBRARY_NOT_FOUND.
decided_by: Run gputui on the node, where it can see the engine's default runtime.
rules:
  - {when: [plugin-lacks-library, plugin-not-under-nvidia, nvidia-runtime-present], confidence: confirmed}
  - when: [plugin-lacks-library]
    unless: [runtimes-seen, plugin-under-nvidia, offered-gpus-before]
    confidence: possible
    likeliest: true
  - {when: [plugin-lacks-library], unless: [runtimes-seen, plugin-under-nvidia], confidence: possible}
explains: [plugin, validator]
remedies:
  - id: set-runtime-class
    status: recommended
    when: [nvidia-class-exists]
    reason: The cluster already has a RuntimeClass for it, and no engine has to restart.
  - {id: configure-runtime, status: recommended, reason: "Makes it the default on this node, which also serves the workloads."}
  - {id: set-runtime-class, status: possible, reason: "Needs no engine restart, but every GPU workload must then name the class too."}
  - {id: set-discovery-strategy, status: blocked, when: [plugin-not-under-nvidia], reason: It would only change the error.}
