cause: driver-in-use
link: driver
summary: The driver container cannot unload its old driver, which is still in use.
what: A workload, a host process or another kernel module holds the modules that the container has to replace.
look_alikes: With a driver installed on the host, the container should not be running at all.
decided_by: Run gputui on the node, to see whether the host has a driver of its own.
signatures:
  cannot-unload:
    in: [driver]
    match: Could not unload NVIDIA driver kernel modules|[Ff]ailed to unload driver
rules:
  - {when: [cannot-unload, no-host-driver], confidence: confirmed}
  - {when: [cannot-unload], confidence: possible}
show: [gpus-held]
explains: [runtime, toolkit, plugin, validator]
remedies:
  - {id: drain-node, status: recommended, when: [gpus-held], reason: Evicts the pods that hold the driver.}
next_steps:
  - unless: [gpus-held]
    do: No pod holds a GPU. Look for the holder with `lsmod | grep nvidia` and `fuser -v /dev/nvidia*`, or reboot.
