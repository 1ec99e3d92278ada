cause: cdi-spec-missing
link: toolkit
summary: Containers get their GPUs through CDI, but the node has no spec.
what: >-
  A CDI spec lists the devices and libraries that a GPU container needs. One under /var/run/cdi is gone
  after a reboot, unless something writes it again.
look_alikes: Two specs that define the same device give the same error.
decided_by: Pass --via, or press o in the app, so that gputui can read /etc/cdi and /var/run/cdi.
prevent: Keep the spec in /etc/cdi, or enable nvidia-cdi-refresh.service.
signatures:
  empty-spec:
    in: [journal]
    match: invalid device, empty device edits|Found 0 CDI devices
  no-vendor:
    in: [pasted]
    match: failed to discover GPU vendor from CDI
  of-the-plugin:
    in: [containers]
    match: 'unresolvable CDI devices k8s\.device-plugin\.nvidia\.com/'
  of-the-toolkit:
    in: [containers]
    match: 'unresolvable CDI devices management\.nvidia\.com/gpu=all'
rules:
  - {when: [unresolvable, cdi-spec-absent], confidence: confirmed}
  - {when: [runtime-reads-cdi-spec, cdi-spec-absent, host-gpus-work], confidence: likely, severity: warning}
  - {when: [unresolvable], unless: [cdi-folders-seen], confidence: possible, rank: 5}
  - {when: [of-the-plugin], confidence: likely, summary: "The CDI spec that the plugin writes lacks the GPU that it granted."}
  - {when: [of-the-toolkit], unless: [toolkit-pod-unready, driver-pod-unready], confidence: likely, summary: "The CDI spec that the toolkit pod writes is missing."}
in_text: {unresolvable: 7, empty-spec: 8, no-vendor: 8, of-the-plugin: 7, of-the-toolkit: 7}
explains: [plugin, validator, workloads]
remedies:
  - {id: restart-plugin, status: recommended, when: [of-the-plugin], reason: The plugin writes its spec when it starts.}
  - {id: restart-toolkit, status: recommended, when: [of-the-toolkit], reason: The toolkit pod writes its spec when it starts.}
  - {id: regenerate-cdi, status: recommended, unless: [of-the-plugin, of-the-toolkit], reason: Writes a spec that lasts through reboots.}
