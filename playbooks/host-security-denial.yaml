cause: host-security-denial
link: toolkit
summary: SELinux or kernel hardening denies the plugin or the hook.
what: An unprivileged container may not create its socket or open the GPUs, or the hook may not load its device filter.
look_alikes: Lost device access says "Unknown Error", and only in containers that worked before.
decided_by: Run `ausearch -m avc -ts recent` on the node.
prevent: Install the SELinux policy together with the toolkit.
signatures:
  socket-denied:
    in: [plugin]
    match: "device-plugins/\\S+ (?:bind|connect): permission denied"
  filter-denied:
    in: [containers]
    match: failed to add device rules.*(?:operation not permitted|invalid argument|permission denied)
  avc:
    in: [journal, kernel]
    match: "avc: denied.*(?:nvidia|device-plugins).*permissive=0"
rules:
  - {when: [socket-denied], confidence: confirmed}
  - {when: [filter-denied], confidence: likely}
  - {when: [nvml-forbidden, avc], confidence: confirmed}
  - {when: [nvml-forbidden, selinux-enforcing], confidence: likely}
  - {when: [nvml-forbidden], confidence: possible}
in_text: {socket-denied: decisive, avc: decisive, filter-denied: decisive, nvml-forbidden: 7}
show: [avc, selinux-enforcing]
explains: [plugin, validator, workloads]
next_steps:
  - {unless: [filter-denied], do: "Give the plugin's container `seLinuxOptions: {type: spc_t}`, and for workloads run `setsebool -P container_use_devices on`."}
  - {when: [filter-denied], do: "If `sysctl net.core.bpf_jit_harden` is 2, set it to 1."}
