cause: plugin-discovery-fails
link: plugin
summary: The plugin cannot load NVML, although it runs under the NVIDIA runtime.
what: >-
  Automatic discovery asks the linker for libnvidia-ml.so.1 inside the plugin's container. The distroless
  image of plugin 0.18 and the linker cache that toolkit 1.18.0 writes are the best known reason for it to
  fail; upstream has not confirmed that.
look_alikes: >-
  A plugin that does not run under the NVIDIA runtime logs the same. There, the nvml strategy only changes
  the error.
decided_by: Pass --via, or press o in the app, so that gputui can see the engine's default runtime.
prevent: Run plugin 0.18 with toolkit 1.18.1 or later.
signatures:
  auto-fails:
    in: [plugin]
    match: Incompatible strategy detected auto|invalid device discovery strategy
rules:
  - {when: [no-library, plugin-under-nvidia, host-gpus-work], confidence: confirmed}
  - {when: [no-library, plugin-under-nvidia], confidence: likely}
  - when: [auto-fails, plugin-is-distroless, offered-gpus-before]
    unless: [runtimes-seen]
    confidence: possible
    rank: 5
    summary: &guess The plugin's automatic discovery cannot load NVML.
  - {when: [auto-fails], unless: [runtimes-seen], confidence: possible, summary: *guess}
show: [plugin-is-distroless, toolkit-has-linker-bug, driver-root-mounted]
unless: [plugin-works]
explains: [validator, workloads]
in_text: {auto-fails: 7}
remedies:
  - {id: set-discovery-strategy, status: recommended, when: [driver-root-mounted], reason: "The nvml strategy searches the mounted driver root, which auto does not."}
  - {id: pin-plugin-version, status: recommended, when: [plugin-is-distroless, toolkit-has-linker-bug], reason: Plugin 0.17.4 works with toolkit 1.18.0.}
  - {id: pin-plugin-version, status: possible, when: [plugin-is-distroless], reason: "Plugin 0.17.4 has a full linker setup, but this toolkit is not known to need it."}
  - {id: set-discovery-strategy, status: possible, reason: "Without a driver-root mount it should only change the error, though one user reports success."}
next_steps:
  - when: [toolkit-has-linker-bug]
    do: Upgrade the container toolkit to 1.18.1 or later, which mends the linker cache.
