cause: toolkit-wrong-containerd
link: runtime
summary: The operator's toolkit pod works on another containerd than the one Kubernetes uses.
what: k3s, RKE2, MicroK8s and k0s keep their containerd's socket and config elsewhere than the toolkit's defaults.
look_alikes: Between two crashes, the toolkit pod looks Ready.
prevent: Set the distribution's paths in `toolkit.env` when you install the operator.
signatures:
  cannot-signal:
    in: [toolkit]
    match: (?:Error signaling containerd|unable to (?:signal|restart) containerd|unable to dial).*containerd\.sock.*(?:no such file|refused)
  foreign-config:
    in: [journal]
    match: microk8s.*invalid disabled plugin URI
rules:
  - {when: [cannot-signal, toolkit-aims-elsewhere], confidence: confirmed}
  - {when: [cannot-signal], unless: [engine-down], confidence: likely}
  - {when: [foreign-config, toolkit-from-operator, engine-down], confidence: confirmed}
  - {when: [toolkit-aims-elsewhere, no-handler], unless: [driver-pod-unready, just-started], confidence: likely}
in_text: {cannot-signal: decisive, foreign-config: decisive, no-handler: 6}
show: [toolkit-aims-elsewhere]
explains: [node-not-ready, runtime-config-invalid, runtime-not-configured, runtime-not-used, runtime-dropin-not-loaded, toolkit, plugin, validator, workloads]
remedies:
  - {id: point-toolkit-at-containerd, status: recommended, reason: Gives the toolkit this distribution's socket and config.}
next_steps:
  - {when: [engine-down], do: "Restore {engine-config}, which now holds the other containerd's settings, and run `systemctl restart {engine-service}`."}
