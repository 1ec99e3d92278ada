cause: gpu-hardware-fault
link: gpus
summary: A GPU reports a fault that no reset mends.
what: The Xid points at the card, its power supply or its seating.
prevent: Check the power cables and seating after any work on the machine.
signatures:
  power-cable:
    in: [kernel, nvidia-smi]
    match: GPU does not have the necessary power cables connected
rules:
  - {when: [gpu-hardware-fault], confidence: confirmed}
  - {when: [power-cable], unless: [all-gpus-answer], confidence: confirmed}
in_text: {power-cable: decisive}
show: [gpus-not-on-offer, gpu-identities]
explains: [gpu-needs-reset, device-access-lost, workloads]
remedies:
  - {id: quarantine-node, status: recommended, reason: Keeps new pods away until the hardware has been checked.}
next_steps:
  - do: Run `nvidia-bug-report.sh` for the vendor before you power the node off.
