cause: toolkit-no-cgroups
link: toolkit
summary: The toolkit is set to `no-cgroups`, so containers may not open the GPUs.
what: The setting is meant for rootless engines. With it, the hook mounts the devices but grants no access to them.
look_alikes: Lost device access gives the same error, but here a new container fails too.
signatures:
  denied:
    in: [plugin, workloads]
    match: "(?i)(?:failed to initialize NVML|nvml init failed): Unknown Error"
rules:
  - {when: [denied, toolkit-no-cgroups], confidence: confirmed}
explains: [device-access-lost, plugin]
next_steps:
  - do: Set `no-cgroups = false` in the toolkit's config.toml, then recreate the plugin and the GPU pods.
