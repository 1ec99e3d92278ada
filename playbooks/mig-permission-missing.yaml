cause: mig-permission-missing
link: plugin
summary: The plugin may not read the GPU's MIG information.
what: That takes the variable NVIDIA_MIG_MONITOR_DEVICES=all and the SYS_ADMIN capability, which the static manifest does not grant.
prevent: Install from the Helm chart, which grants both when a MIG strategy is set.
signatures:
  may-not-read:
    in: [plugin]
    match: "error getting (?:\\w+ )*(?:memory(?: info)?|MIG[\\w ]*|attributes): Insufficient Pe"
rules:
  - {when: [may-not-read], confidence: confirmed}
in_text: {may-not-read: decisive, nvml-forbidden: 2}
explains: [validator, workloads]
next_steps:
  - do: Add NVIDIA_MIG_MONITOR_DEVICES=all and the SYS_ADMIN capability to the plugin's container.
