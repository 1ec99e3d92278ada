cause: cdi-spec-stale
link: toolkit
summary: The CDI spec names driver files or GPUs that are gone.
what: >-
  A spec names libraries by their version and GPUs by their UUID. After a driver upgrade, a MIG change or a
  GPU swap, containers that use it cannot be created.
look_alikes: '"failed to generate spec" is about the OCI spec, and has nothing to do with CDI.'
decided_by: Pass --via, or press o in the app, so that gputui can compare the spec with the driver's files.
prevent: From toolkit 1.18, nvidia-cdi-refresh.service rewrites the spec after driver upgrades, though not after MIG changes.
signatures:
  mount-fails:
    in: [containers]
    match:
      - (?i:(?:lib(?:cuda|nv|\w+_nvidia)[\w-]*\.so\.\d\d\d\.|firmware/nvidia/\d).*no such file or directory)
      - failed to stat CDI host device
      # The runtime's words for a mount's source. A program that misses a library says "cannot open shared object".
      - '(?:mount request: open|cannot stat|error mounting) \S*/(?:libnvidia-[\w.-]+|\w*nvidia\w*\.json).*[Nn]o such file or directory'
  socket-gone:
    in: [containers]
    match: '/run/nvidia-(?:persistenced|fabricmanager)/socket.*no such file'
rules:
  - {when: [mount-fails, cdi-spec-outdated], confidence: confirmed}
  - {when: [unresolvable, cdi-spec-outdated], confidence: confirmed}
  - {when: [runtime-reads-cdi-spec, cdi-spec-outdated], confidence: confirmed, severity: warning}
  - when: [cdi-spec-outdated]
    confidence: confirmed
    severity: info
    summary: The CDI spec is out of date, though nothing seems to use it.
  - {when: [mount-fails], confidence: likely}
  - {when: [unresolvable], unless: [cdi-folders-seen], confidence: possible}
  - {when: [socket-gone], confidence: likely, summary: "The CDI spec mounts the socket of a service that is not running."}
in_text: {mount-fails: decisive, unresolvable: 5, socket-gone: 7}
explains: [plugin, validator, workloads]
remedies:
  - {id: regenerate-cdi, status: recommended, reason: Writes the spec for the driver and GPUs that the node has now.}
  - {id: restart-toolkit, status: recommended, when: [toolkit-from-operator], unless: [cdi-spec-outdated], reason: "The toolkit pod writes the operator's spec when it starts."}
next_steps:
  - {when: [socket-gone], do: "If the service should be running, `systemctl start nvidia-persistenced` is enough."}
