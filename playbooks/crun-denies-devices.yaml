cause: crun-denies-devices
link: toolkit
summary: crun denies the GPUs to every new container.
what: >-
  From 1.18, crun hands device rules to systemd, while the toolkit's legacy hook edits only the container's
  own cgroup. Containers get the driver's libraries but may not open its devices.
look_alikes: >-
  Lost device access gives the same Unknown Error, but only in containers that worked before, and a restart
  helps. Here a new container fails too.
decided_by: Pass --via, or press o in the app, so that gputui can ask the toolkit's low-level runtime for its version.
prevent: Toolkit 1.18.1 or later injects through CDI, which works with every crun.
signatures:
  denied:
    in: [plugin, workloads]
    match: "(?i)(?:failed to initialize NVML|nvml init failed|as unhealthy): Unknown Error"
rules:
  - {when: [denied, crun-with-legacy-hook], confidence: confirmed}
  - {when: [denied, runs-crio], unless: [oci-runtime-seen, plugin-had-gpus], confidence: possible, rank: 5}
  - when: [crun-with-legacy-hook]
    unless: [workloads-protected]
    confidence: likely
    severity: info
    summary: With this crun and the legacy hook, new containers will not get their GPUs.
unless: [toolkit-no-cgroups]
show: [plugin-idle, host-gpus-work]
explains: [device-access-lost, plugin, validator, workloads]
in_text: {denied: 6}
remedies:
  - {id: use-runc, status: recommended, reason: "Changes this node only, and grants no privilege."}
  - {id: protect-device-access, status: possible, reason: "Keeps crun, and declares the devices to it instead."}
  - {id: restart-plugin, status: blocked, reason: A new container is denied the GPUs too.}
