cause: pod-admission-failed
link: workloads
summary: The kubelet rejected GPU pods while the plugin was away. The GPUs are fine now.
what: After a reboot or a kubelet restart, pods can be admitted before the plugin has registered. A rejected pod stays Failed.
look_alikes: While the node still withholds GPUs, the reason for that is the cause.
prevent: Drain nodes before a reboot, and run GPU pods under a controller.
signatures:
  rejected:
    in: [pasted]
    match: UnexpectedAdmissionError
rules:
  - {when: [no-healthy-devices, gpus-on-offer], confidence: confirmed, severity: warning}
in_text: {no-healthy-devices: 7, rejected: 3}
remedies:
  - {id: recreate-workloads, status: possible, reason: Removes the failed pods; only those with a controller come back.}
next_steps:
  - do: "Delete and create again: {failing-workloads}."
