cause: plugin-cannot-register
link: plugin
summary: The plugin is not registered with the kubelet.
what: It does not reach the kubelet's socket, because it mounts another folder, or the kubelet dropped it while both were starting.
look_alikes: After a kubelet restart, one "ListAndWatch ended" is normal if the GPUs come back.
prevent: Mount /var/lib/kubelet/device-plugins, which the kubelet uses whatever its root folder.
signatures:
  cannot-register:
    in: [plugin]
    match: Could not register device plugin|Could not contact Kubelet|failed to create FS watcher.*no such file|Failed to start plugin.*(?:deadline exceeded|kubelet\.sock)
    cleared_by: 'Registered device plugin'
  dropped:
    in: [journal]
    match: (?i:listAndWatch ended unexpectedly).*nvidia\.com/|failed to dial device plugin.*nvidia[\w.-]*\.sock
rules:
  - {when: [cannot-register], unless: [plugin-registered], confidence: confirmed}
  - {when: [dropped, plugin-built-in, gpus-not-on-offer], confidence: likely}
  - when: [plugin-registered, gpus-not-on-offer, plugin-sees-no-fault]
    unless: [just-started, some-gpus-on-offer, driver-pod-unready, toolkit-pod-unready, mig-change-failed]
    confidence: likely
    summary: The plugin has registered, but the kubelet no longer counts its GPUs.
in_text: {cannot-register: decisive, dropped: 6, none-allocatable: 2}
unless: [gpus-on-offer, gpu-faulty]
show: [plugin-mounts-other-folder, dropped]
explains: [validator, workloads]
remedies:
  - {id: restart-plugin, status: recommended, when: [plugin-registered], reason: A new plugin registers again.}
next_steps:
  - {when: [plugin-mounts-other-folder], do: "Change the DaemonSet's hostPath to /var/lib/kubelet/device-plugins."}
  - {when: [plugin-built-in], do: "Restart nvidia-k8s-device-plugin.service on the node, or reboot it."}
