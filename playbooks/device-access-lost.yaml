cause: device-access-lost
link: toolkit
summary: The plugin lost access to its GPUs while it was running; the GPUs are fine.
what: >-
  The toolkit's legacy hook lets a container open the GPUs without telling systemd. A `systemctl
  daemon-reload` or a change to the container's resources applies the declared rules again, and access
  is gone. The plugin notices at the next kubelet restart and marks the GPUs unhealthy. Only a new
  container gets access back.
look_alikes: >-
  After a real Xid, the plugin also withdraws GPUs, but a restart would advertise a faulty GPU again. With
  crun 1.18 or later, containers never had access, and a restart does not help.
decided_by: Pass --via, or press o in the app, so that gputui can see whether its GPUs answer and which OCI runtime it uses.
prevent: Inject devices through CDI, or pass device specs from a privileged plugin.
signatures:
  marked-unhealthy:
    in: [plugin]
    match: >-
      Marking device \S+ as unhealthy: (?:Unknown Error|Insufficient Permissions)|(?:device handle from UUID|supported events for \S+|waiting for event): Unknown Error
rules:
  - {when: [marked-unhealthy, host-gpus-work], confidence: confirmed}
  - {when: [nvml-denied, plugin-had-gpus, host-gpus-work], confidence: confirmed}
  - {when: [marked-unhealthy], confidence: likely, summary: &likely The plugin lost access to its GPUs while it was running.}
  - {when: [nvml-denied, plugin-had-gpus], confidence: likely, summary: *likely}
  - when: [workload-denied, host-gpus-work]
    confidence: confirmed
    summary: &workloads Running workloads lost access to their GPUs.
  - {when: [no-device-inside, systemd-reloaded, host-gpus-work, workloads-cut-off], confidence: likely, summary: *workloads}
  - {when: [workload-denied], confidence: possible, summary: *workloads}
  - {when: [nvml-denied], unless: [host-seen], confidence: possible, summary: *likely}
  - when: [systemd-reloaded, workloads-cut-off]
    confidence: likely
    severity: info
    summary: Workloads that ran during a systemd reload can no longer open their GPUs.
unless: [gpu-faulty]
show: [systemd-reloaded, gpus-not-on-offer, workloads-cut-off]
explains: [workloads]
in_text: {marked-unhealthy: 9, nvml-denied: 8, nvml-forbidden: 3, no-device-inside: 7, none-allocatable: 3}
remedies:
  - {id: restart-plugin, status: recommended, when: [marked-unhealthy], reason: &restart A new plugin container gets the GPUs back at once.}
  - {id: restart-plugin, status: recommended, when: [nvml-denied], reason: *restart}
  - {id: protect-device-access, status: possible, when: [gpus-not-on-offer], reason: "Stops it from happening again, but changes more than a restart."}
  - {id: protect-device-access, status: recommended, reason: New containers then keep their GPUs through a reload.}
  - {id: recreate-workloads, status: recommended, when: [workloads-cut-off], unless: [gpus-not-on-offer], reason: New containers get their GPUs back.}
  - {id: create-dev-char-links, status: possible, when: [dev-char-links-absent], reason: "Some runc versions drop even declared devices without these links."}
next_steps:
  - when: [workloads-cut-off]
    do: "Recreate these workloads, which lost their GPUs: {workloads-cut-off}."
  - do: Until access is protected, avoid `systemctl daemon-reload`, `systemctl enable` and package installs on this node.
