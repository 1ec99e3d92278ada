cause: plugin-config-invalid
link: plugin
summary: The plugin rejects its configuration.
what: A flag is invalid, or the ConfigMap entry that this node's label selects is wrong or does not exist.
prevent: Try a new entry on one node, by its label, before you make it the default.
signatures:
  rejected:
    in: [plugin]
    match:
      - unable to (?:load config|finalize config|parse config file|validate flags)
      - specified config \S+ does not exist|no config was set, no default was provided|no configuration files available
      - mig-strategy=mixed is not supported with MPS|using MPS requires --mps-root
      - error updating device map with replicas
      - invalid --device-[a-z-]+ option|unknown MIG strategy
rules:
  - {when: [rejected], unless: [plugin-works], confidence: confirmed}
in_text: {rejected: decisive}
show: [plugin-config]
explains: [validator, workloads]
next_steps:
  - do: Correct the setting that the message names, in the plugin's ConfigMap or values. Sharing needs at least 2 replicas.
