cause: cdi-spec-unusable
link: toolkit
summary: A CDI spec uses a version or a hook that this node does not know.
what: The component that wrote the spec is newer than the engine that reads it, or than the toolkit whose hook it calls.
look_alikes: The pod's error may only say "unresolvable", as for a missing spec. The engine's journal has the reason.
prevent: Upgrade the engine and the host's toolkit before the plugin or the operator.
signatures:
  unparsable:
    in: [journal, containers]
    match: failed to (?:parse|load|unmarshal) CDI Spec.*(?:unknown field|invalid version|spec version)
  bad-hook:
    in: [containers]
    match:
      - No help topic for '
      - (?:fork/exec|hook) \S*nvidia-c(?:di-hook|tk)\S* no such file
      - createContainer hook.*flag provided but not defined
rules:
  - {when: [bad-hook], confidence: confirmed}
  - {when: [unresolvable, unparsable], confidence: confirmed}
  - {when: [unresolvable, cdi-spec-present], unless: [cdi-specs-clash, cdi-spec-outdated], confidence: possible, rank: 5}
in_text: {unparsable: decisive, bad-hook: decisive, unresolvable: 3}
show: [cdi-spec-present]
explains: [cdi-spec-missing, plugin, validator, workloads]
next_steps:
  - {when: [bad-hook], do: "Upgrade the host's toolkit to that of the component that wrote the spec, or point the plugin's NVIDIA_CDI_HOOK_PATH at the real hook."}
  - {unless: [bad-hook], do: "Upgrade the engine, or generate the spec with an older nvidia-ctk."}
