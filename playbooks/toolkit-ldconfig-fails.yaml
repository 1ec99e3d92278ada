cause: toolkit-ldconfig-fails
link: toolkit
summary: The toolkit's hook cannot run ldconfig, so GPU containers do not start.
what: >-
  The legacy hook updates each container's linker cache. On Ubuntu it needs ldconfig.real, because ldconfig
  is a script. Where ldconfig is killed, the hook's seccomp filter is too old for the host's glibc.
prevent: Upgrade the toolkit together with the operating system.
signatures:
  ldconfig:
    in: [containers]
    match: ldcache error|error running ldconfig|[Ee]rror updating ldcache|failed to (?:run|update) ld(?:config|cache)
  killed:
    in: [containers]
    match: ldconfig\S* terminated with signal
rules:
  - {when: [ldconfig], confidence: confirmed}
in_text: {ldconfig: decisive}
show: [toolkit-ldconfig-wrong]
explains: [plugin, validator, workloads]
remedies:
  - {id: correct-toolkit-config, status: recommended, when: [toolkit-ldconfig-wrong], reason: Names the real ldconfig program.}
next_steps:
  - {when: [killed], do: "Upgrade libnvidia-container and the toolkit, or leave the legacy hook for CDI."}
  - {unless: [killed, toolkit-ldconfig-wrong], do: "In {toolkit-config}, `ldconfig` must be @ and the path of the host's real ldconfig program."}
