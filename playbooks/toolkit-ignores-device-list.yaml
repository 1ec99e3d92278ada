cause: toolkit-ignores-device-list
link: toolkit
summary: The toolkit ignores the plugin's request for GPUs, because the plugin is not privileged.
what: The plugin asks for the GPUs through NVIDIA_VISIBLE_DEVICES, which this toolkit accepts only from privileged containers.
rules:
  - {when: [plugin-lacks-library, plugin-under-nvidia, toolkit-ignores-plugin-envvar], confidence: confirmed}
explains: [plugin]
next_steps:
  - do: Run the plugin privileged, with DEVICE_LIST_STRATEGY=volume-mounts.
