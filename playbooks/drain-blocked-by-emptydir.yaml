cause: drain-blocked-by-emptydir
link: driver
summary: The driver cannot be replaced, because a pod with emptyDir data blocks the drain.
what: >-
  Before it swaps the driver, the driver manager evicts the pods that hold GPUs. It refuses to evict a pod
  with an emptyDir volume, whose data would be lost, and starts over.
look_alikes: If the host has a driver of its own, the drain is needless and the driver container is the fault.
decided_by: Pass --via, or press o in the app, so that gputui can see whether the host has a driver of its own.
prevent: Decide in the upgrade policy whether emptyDir data may be dropped.
rules:
  - {when: [local-storage, no-host-driver], confidence: confirmed}
  - {when: [local-storage, offered-gpus-before], unless: [cannot-unload], confidence: likely}
  - {when: [upgrade-stops-at-local-storage], confidence: likely}
  - {when: [local-storage], confidence: possible}
show: [gpus-held]
explains: [driver-in-use, driver-upgrade-failed, runtime, toolkit, plugin, validator, workloads]
in_text: {local-storage: 7}
remedies:
  - {id: drain-node, status: possible, when: [upgrade-stops-at-local-storage], unless: [local-storage], reason: Helps if the pods that the event names hold GPUs.}
  - {id: drain-node, status: recommended, reason: "Evicts the pods that hold GPUs, once you approve the loss of their emptyDir data."}
  - {id: disable-driver-container, status: blocked, when: [no-host-driver], reason: The node would be left without a driver.}
  - {id: retry-driver-upgrade, status: possible, when: [upgrade-failed], reason: Needed once the pods with emptyDir data have left.}
next_steps:
  - {when: [upgrade-stops-at-local-storage], do: "Move the pods that the event names, or set `driver.upgradePolicy.drain.deleteEmptyDir=true`."}
  - do: >-
      If emptyDir data may always be dropped, set `driver.upgradePolicy.gpuPodDeletion.deleteEmptyDir=true` in
      the operator's Helm values, or DRAIN_DELETE_EMPTYDIR_DATA=true in `driver.manager.env` without autoUpgrade.
