cause: driver-container-conflicts-with-host
link: driver
summary: The driver pod keeps trying to unload the host's own driver.
what: >-
  The node already has a working driver, and the GPU Operator tries to replace it with the one in its
  container. It cannot unload the host's modules, falls back to a drain, and starts over.
look_alikes: >-
  The drain error about emptyDir pods is a side effect: draining does not free a host driver. On a node
  with no driver of its own the same log calls for a drain, and disabling the container takes the GPUs away.
decided_by: Pass --via, or press o in the app, so that gputui can see whether the host has a driver of its own.
prevent: Install the driver in one way only, on the host or by the operator.
rules:
  - {when: [cannot-unload, host-driver], confidence: confirmed}
  - {when: [local-storage, host-driver], confidence: confirmed}
  - {when: [budget-refuses, host-driver], confidence: confirmed}
  - {when: [cannot-unload], unless: [no-host-driver, offered-gpus-before], confidence: possible, rank: 5}
  - {when: [cannot-unload], unless: [no-host-driver], confidence: possible}
  - when: [host-driver, driver-container-enabled]
    confidence: likely
    severity: info
    summary: The host has its own driver, and the operator's driver container is on for this node too.
show: [local-storage]
explains: [drain-blocked-by-emptydir, drain-blocked-by-budget, driver-in-use, driver-upgrade-failed, runtime, toolkit, plugin, validator, workloads]
in_text: {cannot-unload: 6, local-storage: 4}
remedies:
  - {id: disable-driver-container, status: recommended, reason: Leaves the host's driver in charge on this node.}
next_steps:
  - do: If every GPU node has its own driver, set `driver.enabled=false` in the operator's Helm values.
