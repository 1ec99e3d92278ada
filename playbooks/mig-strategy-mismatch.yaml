cause: mig-strategy-mismatch
link: plugin
summary: The node's MIG instances do not fit the plugin's MIG strategy.
what: The single strategy needs every GPU in MIG mode, with instances of one size. The strategy none offers no instances at all.
prevent: Change the strategy before the layout.
signatures:
  mixed-layout:
    in: [plugin]
    match:
      - (?i:more than one MIG device type present)
      - (?i:all devices on the node must (?:all )?be configured with the same migEnabled value)
      - -MIG-INVALID
rules:
  - {when: [mixed-layout], confidence: confirmed}
  - when: [mig-gpus-offered-whole]
    unless: [just-started]
    confidence: likely
    severity: warning
    summary: A GPU in MIG mode is offered whole, because the plugin's MIG strategy is none.
in_text: {mixed-layout: decisive}
show: [mig-profiles-differ]
explains: [validator, workloads]
next_steps:
  - do: Use the mixed strategy (`mig.strategy` for the operator, `migStrategy` for the chart), under which pods ask for nvidia.com/mig-PROFILE. Or give every GPU the same profile.
