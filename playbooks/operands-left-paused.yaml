cause: operands-left-paused
link: plugin
summary: The operator's pods stay paused on this node, although the work that paused them is over.
what: The driver and MIG managers pause operands through node labels. One that is killed midway leaves them paused.
prevent: Let a driver or MIG manager pod finish before you delete it.
signatures:
  paused:
    in: [pasted]
    match: gpu\.deploy\.[\w-]+\W+\w*paused-for-
rules:
  - {when: [operands-paused, gpus-not-on-offer], unless: [just-started], confidence: confirmed}
explains: [runtime-not-configured, validator, workloads]
in_text: {paused: 6}
remedies:
  - {id: unpause-operands, status: recommended, reason: Sets the labels back as the manager would have.}
