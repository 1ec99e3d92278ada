cause: cdi-spec-missing
link: toolkit
summary: Containers get their GPUs through CDI, but the node has no spec.
what: >-
  A CDI spec lists the devices and libraries that a GPU container needs. One under /var/run/cdi is gone
  after a reboot, unless something writes it again.
look_alikes: Two specs that define the same device give the same error.
decided_by: Run gputui on the node, where it can read /etc/cdi and /var/run/cdi.
prevent: Keep the spec in /etc/cdi, or enable nvidia-cdi-refresh.service.
signatures:
  empty-spec:
    in: [journal]
    match: invalid device, empty device edits|Found 0 CDI devices
rules:
  - {when: [unresolvable, cdi-spec-absent], confidence: confirmed}
  - {when: [runtime-reads-cdi-spec, cdi-spec-absent, host-gpus-work], confidence: likely, severity: warning}
  - {when: [unresolvable], unless: [cdi-folders-seen], confidence: possible, rank: 5}
in_text: {unresolvable: 7, empty-spec: 8}
explains: [plugin, validator, workloads]
remedies:
  - {id: regenerate-cdi, status: recommended, reason: Writes a spec that lasts through reboots.}
