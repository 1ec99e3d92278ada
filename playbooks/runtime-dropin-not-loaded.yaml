cause: runtime-dropin-not-loaded
link: runtime
summary: The NVIDIA drop-in lies where the engine does not read it.
what: >-
  containerd reads only the files that its `imports` name, and toolkit 1.18.0 writes to config.d instead of
  conf.d. CRI-O reads crio.conf.d, and toolkits 1.18.0 to 1.19.0 write to conf.d.
look_alikes: A restart does not help, unlike with files that are only newer than the engine.
prevent: Use toolkit 1.18.1 or later with containerd, and 1.19.1 or later with CRI-O.
signatures:
  odd-folder:
    in: [pasted]
    match: /etc/(?:containerd/config|crio/conf)\.d/\S*nvidia
rules:
  - {when: [stray-drop-in, no-handler], confidence: confirmed}
  - {when: [stray-drop-in, no-library], unless: [plugin-works], confidence: confirmed}
in_text: {odd-folder: 9, no-handler: 5}
explains: [runtime-not-configured, plugin, validator, workloads]
remedies:
  - {id: load-drop-in, status: recommended, reason: Makes the engine read the drop-in and restarts it.}
  - {id: configure-runtime, status: possible, reason: Adds the runtime to a file that the engine reads and leaves the drop-in unused.}
