cause: runtime-dropin-not-loaded
link: runtime
summary: The NVIDIA drop-in lies where containerd does not read it.
what: Toolkit 1.18.0 writes its drop-in to config.d, and containerd reads only the files that its `imports` name.
rules:
  - {when: [stray-drop-in, pods-miss-nvidia-runtime], confidence: confirmed}
explains: [runtime-not-configured, plugin, validator]
remedies:
  - {id: configure-runtime, status: recommended, reason: Adds the runtime to a file that containerd does read.}
next_steps:
  - do: Upgrade the toolkit to 1.18.1 or later.
