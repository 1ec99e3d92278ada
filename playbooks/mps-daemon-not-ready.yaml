cause: mps-daemon-not-ready
link: plugin
summary: MPS sharing is on, but its control daemon is not up.
what: The plugin offers no GPUs until the daemon answers. The daemon runs where the node is labelled nvidia.com/mps.capable.
prevent: Run feature discovery beside the plugin, and do not combine MPS with MIG.
signatures:
  waiting:
    in: [plugin]
    match: error (?:waiting for MPS daemon|checking MPS daemon health)
rules:
  - {when: [waiting], unless: [plugin-registered], confidence: confirmed}
in_text: {waiting: decisive}
explains: [validator, workloads]
next_steps:
  - do: Read the log of the mps-control-daemon pod on this node, and delete it to start over. If there is none, check the label.
