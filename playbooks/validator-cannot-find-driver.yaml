cause: validator-cannot-find-driver
link: validator
summary: The host's driver works, but the validator does not find it.
what: The validator looks for /usr/bin/nvidia-smi on the host, and then under its driver folder. Talos, GKE and NixOS keep the driver elsewhere.
look_alikes: The same lines repeat, harmlessly, while a driver container is still starting.
decided_by: Pass --via, or press o in the app, so that gputui can see whether its driver works and where it lies.
prevent: Set `hostPaths.driverInstallDir` when you install the operator on such a system.
rules:
  - {when: [validator-finds-no-driver, host-gpus-work, driver-off-standard-paths], confidence: confirmed}
  - {when: [validator-finds-no-driver, host-gpus-work, needs-no-driver-container], unless: [just-started], confidence: likely}
  - {when: [validator-finds-no-driver, needs-no-driver-container], unless: [host-seen, just-started], confidence: possible}
in_text: {validator-finds-no-driver: 6}
unless: [driver-pod-unready]
explains: [runtime-not-configured, toolkit, plugin]
next_steps:
  - do: Set the operator's `hostPaths.driverInstallDir` (24.6 or later) to the driver's root. On GKE that is /home/kubernetes/bin/nvidia. On Talos, follow its guide for the operator, or use the plugin's own chart.
