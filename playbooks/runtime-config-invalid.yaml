cause: runtime-config-invalid
link: runtime
summary: The container engine rejects its configuration and does not start.
what: An edit or a drop-in does not fit the engine's version. With the engine down, the node is NotReady.
look_alikes: The cluster shows only a NotReady node; the engine's journal has the reason.
prevent: Check a new config with `containerd config dump` or `crio config` before the restart.
signatures:
  rejected:
    in: [journal]
    match:
      - drop-in config version \d+ higher than root config version
      - "containerd: (?:failed to load TOML|.*invalid (?:disabled )?plugin (?:key )?URI)"
      - invalid (?:plugin|cri \w+) config|no corresponding runtime configured in
      - validating runtime config|failed to translate monitor fields
      - conmon\W* executable file not found
      - unable to configure the Docker daemon with file
rules:
  - {when: [rejected, engine-down], confidence: confirmed}
  - {when: [rejected, node-not-ready], confidence: likely}
  - {when: [cri-disabled, node-not-ready], confidence: likely}
in_text: {rejected: decisive}
explains: [node-not-ready, runtime-not-configured, runtime-restart-pending, runtime-not-used, toolkit, plugin, validator, workloads]
next_steps:
  - do: Correct or move away the file that the message names, starting with {engine-config}, then run `systemctl restart {engine-service}`.
  - {when: [runs-crio], do: "The nvidia runtime needs the same `monitor_path` as CRI-O's own runtimes."}
  - {when: [toolkit-from-operator], do: "The toolkit pod writes it again when it starts, so first set `toolkit.version` to one that knows this engine."}
