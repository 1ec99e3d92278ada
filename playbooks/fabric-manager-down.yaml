cause: fabric-manager-down
link: driver
summary: Fabric Manager is not running, so CUDA cannot start on this NVSwitch machine.
what: It sets up the links between the GPUs, and must be of exactly the driver's version. The GPUs are advertised without it.
look_alikes: On a machine with no NVSwitch, Fabric Manager exits with "nothing to do", which is harmless.
prevent: Upgrade the driver and Fabric Manager together, and hold both.
signatures:
  other-version:
    in: [driver, journal]
    match: driver interface version \S+ don't match with driver version
rules:
  - {when: [other-version, stack-pod-failing], confidence: confirmed}
  - {when: [other-version], unless: [driver-pod-ready], confidence: confirmed}
  - {when: [fabric-manager-down], confidence: confirmed}
  - {when: [cannot-start-cuda], confidence: likely}
in_text: {other-version: decisive, cannot-start-cuda: decisive}
unless: [fabric-manager-active]
show: [fabric-manager-down, cannot-start-cuda]
explains: [driver-upgrade-failed, runtime, toolkit, plugin, validator, workloads]
remedies:
  - {id: start-fabric-manager, status: blocked, when: [other-version], reason: It is of another version than the driver and would exit again.}
  - {id: start-fabric-manager, status: recommended, reason: Starts the installed service.}
next_steps:
  - do: Fabric Manager must be of the driver's version, {driver-version}. Install that nvidia-fabricmanager package, or use a driver image that has it.
