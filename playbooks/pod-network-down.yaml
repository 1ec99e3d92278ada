cause: pod-network-down
link: node
summary: The node's network plugin fails, so the stack's pods cannot start.
what: >-
  The engine asks the CNI plugin for each pod's address before it starts any container. Pods that already run keep
  theirs, so the node stays Ready, and the GPUs go only when the driver, toolkit or plugin pod is next recreated.
look_alikes: >-
  A sandbox also fails when its runtime is unknown, with "no runtime for nvidia is configured". For a short while
  after a boot, the network plugin is merely not up yet.
prevent: Alert on FailedCreatePodSandBox events, and keep the node's pod limit within its range of addresses.
signatures:
  no-pod-network:
    in: [operands, driver]
    match: failed to setup network for sandbox|failed to create pod network sandbox
  no-address-left:
    in: [operands, driver]
    match: no IP addresses available in range set
# An event outlives its fault, so it counts only once nothing in the stack has started for as long as events do.
unless: [stack-pod-failing]
rules:
  - when: [no-pod-network, just-started]
    unless: [gpus-on-offer]
    confidence: likely
    severity: info
    summary: One of the stack's pods was refused a network lately. That may pass.
  - {when: [no-pod-network, gpus-not-on-offer], confidence: confirmed}
show: [no-address-left]
explains: [runtime-not-configured]
next_steps:
  - when: [no-address-left]
    do: >-
      The node's range of pod addresses is used up. Compare the files in /var/lib/cni/networks with the pods that
      run there; any others have leaked.
  - do: Read the log of the network plugin's pod on this node. The stack's pods start by themselves once it works.
