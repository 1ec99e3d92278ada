cause: driver-in-use
link: driver
summary: The driver container cannot unload its old driver, which is still in use.
what: A workload, a host process or another kernel module holds the modules that the container has to replace.
look_alikes: With a driver installed on the host, the container should not be running at all.
decided_by: Pass --via, or press o in the app, so that gputui can see whether the host has a driver of its own.
prevent: Let the upgrade controller replace driver pods, instead of deleting them by hand.
rules:
  - {when: [cannot-unload, no-host-driver], confidence: confirmed}
  - {when: [cannot-unload], confidence: possible, rank: 1}
show: [gpus-held]
explains: [driver-upgrade-failed, runtime, toolkit, plugin, validator, workloads]
in_text: {cannot-unload: 5}
remedies:
  - {id: drain-node, status: recommended, when: [gpus-held], reason: Evicts the pods that hold the driver.}
next_steps:
  - unless: [gpus-held]
    do: No pod holds a GPU. Look for the holder with `lsmod | grep nvidia` and `fuser -v /dev/nvidia*`, or reboot.
