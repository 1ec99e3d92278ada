cause: cdi-spec-conflict
link: toolkit
summary: Two CDI specs in one folder define the same GPUs, so neither is used.
what: When a device is defined twice in one folder, both definitions are dropped. A backup ending in .yaml or .json is enough.
decided_by: Pass --via, or press o in the app, so that gputui can read /etc/cdi and /var/run/cdi.
prevent: Keep backups outside the spec folders.
signatures:
  conflicting:
    in: [containers]
    match: conflicting device \\?"nvidia
rules:
  - {when: [unresolvable, cdi-specs-clash], confidence: confirmed}
  - {when: [runtime-reads-cdi-spec, cdi-specs-clash], confidence: confirmed, severity: warning}
  - {when: [cdi-specs-clash], confidence: confirmed, severity: info}
  - {when: [conflicting], unless: [cdi-folders-seen], confidence: likely}
  - {when: [unresolvable], unless: [cdi-folders-seen], confidence: possible}
in_text: {conflicting: decisive, unresolvable: 4}
explains: [plugin, validator, workloads]
remedies:
  - {id: regenerate-cdi, status: recommended, reason: Writes one fresh spec and retires the others.}
