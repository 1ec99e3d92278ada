cause: operands-left-paused
link: plugin
summary: The operator's pods stay paused on this node, although the work that paused them is over.
what: The driver and MIG managers pause operands through node labels. One that is killed midway leaves them paused.
rules:
  - {when: [operands-paused, gpus-not-on-offer], unless: [just-started], confidence: confirmed}
next_steps:
  - do: Set each paused `nvidia.com/gpu.deploy.*` label back to `true` with `kubectl label node --overwrite`.
