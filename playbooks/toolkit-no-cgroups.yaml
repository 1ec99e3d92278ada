cause: toolkit-no-cgroups
link: toolkit
summary: The toolkit is set to `no-cgroups`, so containers may not open the GPUs.
what: The setting is meant for rootless engines. With it, the hook mounts the devices but grants no access to them.
look_alikes: Lost device access gives the same error, but here a new container fails too.
prevent: Give a rootless engine its own config file.
signatures:
  denied:
    in: [plugin, workloads]
    match: "(?i)(?:failed to initialize NVML|nvml init failed): Unknown Error"
rules:
  - {when: [denied, toolkit-no-cgroups], confidence: confirmed}
explains: [device-access-lost, plugin, validator, workloads]
in_text: {denied: 5}
remedies:
  - {id: correct-toolkit-config, status: recommended, reason: Sets no-cgroups to false and recreates the plugin.}
next_steps:
  - do: Recreate the GPU pods that started while it was set.
