cause: runtime-not-used
link: runtime
summary: The plugin does not run under the NVIDIA runtime, so it never gets the driver.
what: >-
  The engine has an NVIDIA runtime, but it is not the default and the plugin's pod names no RuntimeClass
  for it. The pod starts under plain runc, without the driver's libraries.
look_alikes: >-
  The log is that of failed discovery, but DEVICE_DISCOVERY_STRATEGY=nvml would only change the error to
  ERROR_LIBRARY_NOT_FOUND.
decided_by: Pass --via, or press o in the app, so that gputui can see the engine's default runtime.
prevent: Make the NVIDIA runtime the default, or name its RuntimeClass in every GPU pod.
signatures:
  falls-back-to-cpu:
    in: [workloads]
    match: no compatible GPUs were discovered|no NVIDIA GPU device is present|Could not find cuda drivers on your machine
rules:
  - {when: [no-library, plugin-not-under-nvidia, nvidia-runtime-present], unless: [plugin-works], confidence: confirmed}
  - when: [no-driver-inside, workloads-outside-runtime, nvidia-runtime-present]
    confidence: confirmed
    summary: &workloads GPU workloads do not name the NVIDIA RuntimeClass, so they start without the driver.
  # CRI-O can also inject the driver through an OCI hook, under any runtime.
  - {when: [driver-insufficient, failing-workloads-outside-runtime, nvidia-runtime-present], unless: [runs-crio], confidence: likely, summary: *workloads}
  - {when: [no-device-inside, failing-workloads-outside-runtime, nvidia-runtime-present], unless: [runs-crio], confidence: likely, summary: *workloads}
  - {when: [falls-back-to-cpu, workloads-outside-runtime, nvidia-runtime-present], unless: [runs-crio], confidence: likely, summary: *workloads}
  - {when: [no-driver-inside, failing-workloads-lack-class], confidence: possible, rank: 5, summary: *workloads}
  - {when: [driver-insufficient, failing-workloads-lack-class], confidence: possible, rank: 5, summary: *workloads}
  - when: [validator-gets-no-driver]
    unless: [just-started, toolkit-pod-unready, driver-pod-unready]
    confidence: possible
    rank: 5
    summary: The validator starts without the driver, so its RuntimeClass may not lead to the NVIDIA runtime.
  - when: [no-library]
    unless: [plugin-works, runtimes-seen, plugin-under-nvidia, offered-gpus-before]
    confidence: possible
    rank: 5
  - {when: [no-library], unless: [plugin-works, runtimes-seen, plugin-under-nvidia], confidence: possible}
explains: [plugin, validator, workloads]
in_text: {no-library: 8, plugin-idle: 3, no-driver-inside: 6, no-device-inside: 6, driver-insufficient: 6, falls-back-to-cpu: 5}
remedies:
  - id: set-runtime-class
    status: recommended
    when: [nvidia-class-exists]
    reason: The cluster already has a RuntimeClass for it, and no engine has to restart.
  - {id: configure-runtime, status: recommended, reason: "Makes it the default on this node, which also serves the workloads."}
  - {id: set-runtime-class, status: possible, reason: "Needs no engine restart, but every GPU workload must then name the class too."}
  - {id: set-discovery-strategy, status: blocked, when: [plugin-not-under-nvidia], reason: It would only change the error.}
next_steps:
  - {when: [workloads-outside-runtime], do: "Add `runtimeClassName: nvidia` to {workloads-outside-runtime}."}
  - {when: [failing-workloads-lack-class], do: "Unless the NVIDIA runtime is the default, give the plugin's RuntimeClass to {failing-workloads-lack-class}."}
