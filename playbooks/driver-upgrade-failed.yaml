cause: driver-upgrade-failed
link: driver
summary: The upgrade controller gave up on this node.
what: It leaves the node cordoned, and does not try again by itself unless the driver pod becomes Ready.
look_alikes: Where the driver pod's log tells why, that cause is reported instead.
prevent: Allow the upgrade policy to evict GPU pods, and give it time enough.
signatures:
  label:
    in: [pasted]
    match: gpu-driver-upgrade-state\W+upgrade-failed|state label to upgrade-failed
  label-named:
    in: [pasted]
    match: (?i:upgrade.state)|nvidia\.com/gpu
  in-a-column:
    in: [pasted]
    match: '\supgrade-failed(?:\s|$)'
rules:
  - {when: [upgrade-failed], confidence: confirmed}
in_text: {label: decisive, in-a-column + label-named: 8}
show: [stack-pod-failing]
explains: [runtime, toolkit, plugin, validator, workloads]
remedies:
  - {id: retry-driver-upgrade, status: recommended, reason: Hands the node back to the upgrade controller.}
