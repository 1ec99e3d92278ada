cause: gpu-inforom-corrupt
link: gpus
summary: A GPU's infoROM is corrupt, so nvidia-smi exits with status 14.
what: The GPU usually still computes, but whatever runs nvidia-smi to look for a driver concludes that there is none.
look_alikes: The validator reports a missing driver, although the driver works.
prevent: Nothing in software does.
signatures:
  corrupt:
    in: [nvidia-smi, validator, toolkit]
    match: infoROM is corrupted|driver detected on the host.? exit status 14\b
rules:
  - {when: [corrupt, gpus-not-on-offer], confidence: confirmed}
  - {when: [corrupt], confidence: confirmed, severity: warning}
  - {when: [nvidia-smi-exits-14], confidence: confirmed, severity: warning}
in_text: {corrupt: decisive}
show: [gpu-identities]
explains: [driver, runtime, toolkit, plugin, validator]
remedies:
  - {id: quarantine-node, status: possible, reason: Keeps new pods away until the card has been seen to.}
next_steps:
  - do: Send the output of `nvidia-bug-report.sh` to the vendor, who can reflash or replace the card.
