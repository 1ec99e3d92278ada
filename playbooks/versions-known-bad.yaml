cause: versions-known-bad
link: toolkit
summary: The GPUs work now, but this node runs versions that are known to fail.
what: >-
  Some releases of the container toolkit fail with some images, the device plugin's among them. A container
  that works now may fail when it is next created.
look_alikes: Once the plugin fails over it, the cause is plugin-discovery-fails.
prevent: Upgrade the plugin and the toolkit together, to a pair that the GPU Operator ships.
rules:
  - when: [plugin-and-toolkit-clash, plugin-works]
    confidence: likely
    severity: info
    summary: "The GPUs work now, but {plugin-and-toolkit-clash}."
  - when: [toolkit-has-linker-bug, plugin-works]
    confidence: likely
    severity: info
    summary: "The GPUs work now, but {toolkit-has-linker-bug}."
remedies:
  - {id: pin-plugin-version, status: possible, when: [plugin-and-toolkit-clash], reason: "Spares the plugin, but not other images."}
next_steps:
  - {unless: [toolkit-from-operator], do: Upgrade the container toolkit to its newest release.}
  - {when: [toolkit-from-operator], do: "Upgrade the GPU Operator, or set a newer `toolkit.version` in its values."}
