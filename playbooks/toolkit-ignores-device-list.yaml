cause: toolkit-ignores-device-list
link: toolkit
summary: The toolkit does not accept the way in which the GPUs are passed to it.
what: >-
  The plugin names a container's GPUs in a variable or as volume mounts. The toolkit takes mounts only if told
  to, and can be told to take the variable only from privileged containers, the plugin's own included.
look_alikes: An "unknown device" that is a GPU's UUID is a GPU that was replaced.
prevent: Change the plugin's list strategy and the toolkit's accept settings together.
signatures:
  marker-as-device:
    in: [containers]
    match: (?:device error|unresolvable CDI devices).*/var/run/nvidia-container-devices
  insufficient-privileges:
    in: [containers]
    match: insufficient privileges to read device list from NVIDIA_VISIBLE_DEVICES
rules:
  - {when: [marker-as-device], confidence: confirmed}
  - {when: [insufficient-privileges], confidence: confirmed}
  - {when: [no-library, plugin-under-nvidia, toolkit-ignores-plugin-envvar], unless: [plugin-works], confidence: confirmed}
in_text: {marker-as-device: decisive, insufficient-privileges: decisive}
show: [toolkit-ignores-volume-mounts]
explains: [plugin, validator, workloads]
remedies:
  - {id: correct-toolkit-config, status: recommended, when: [toolkit-ignores-volume-mounts], reason: Makes the toolkit accept volume mounts.}
next_steps:
  - {unless: [marker-as-device], do: "Run the plugin privileged, with DEVICE_LIST_STRATEGY=volume-mounts."}
