cause: cdi-spec-conflict
link: toolkit
summary: Two CDI specs in one folder define the same GPUs, so neither is used.
what: When a device is defined twice in one folder, both definitions are dropped. A backup ending in .yaml or .json is enough.
decided_by: Run gputui on the node, where it can read /etc/cdi and /var/run/cdi.
signatures:
  unresolvable:
    in: [plugin, validator, workloads]
    match: unresolvable CDI devices nvidia\.com/gpu=
rules:
  - {when: [unresolvable, cdi-specs-clash], confidence: confirmed}
  - {when: [runtime-reads-cdi-spec, cdi-specs-clash], confidence: confirmed, severity: warning}
  - {when: [cdi-specs-clash], confidence: confirmed, severity: info}
  - {when: [unresolvable], unless: [cdi-folders-seen], confidence: possible}
explains: [plugin, validator]
remedies:
  - {id: regenerate-cdi, status: recommended, reason: Writes one fresh spec and retires the others.}
