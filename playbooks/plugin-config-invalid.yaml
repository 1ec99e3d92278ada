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
  no-config-map:
    in: [plugin]
    match: configmap \\?"\S+" not found|couldn't find key \S+ in ConfigMap|configmap references non-existent config key
  no-root-certificate:
    in: [plugin]
    match: configmap \\?"(?:kube-root-ca|openshift-service-ca)\.crt
  names-the-plugin:
    in: [pasted]
    match: nvidia-device-plugin|device-plugin-config|time-slicing
    # The event outlasts a ConfigMap that was created late.
    cleared_by: 'Started container|Container started'
rules:
  - {when: [rejected], unless: [plugin-works], confidence: confirmed}
  - when: [no-config-map, gpus-not-on-offer]
    unless: [no-root-certificate, just-started]
    confidence: likely
    summary: The plugin cannot start, because a ConfigMap or an entry that it names does not exist.
in_text: {rejected: decisive, no-config-map + names-the-plugin: 8}
show: [plugin-config]
explains: [validator, workloads]
next_steps:
  - {when: [no-config-map], do: "Create the ConfigMap in the plugin's own namespace, or correct its name in the values."}
  - {unless: [no-config-map], do: "Correct the setting that the message names, in the plugin's ConfigMap or values. Sharing needs at least 2 replicas."}
