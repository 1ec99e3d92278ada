cause: plugin-too-old-for-gpu
link: plugin
summary: This plugin version cannot handle the node's GPU.
what: A GPU that shares the system's memory, such as the GB10, reports no size of its own. Before 0.17.4, that is fatal.
look_alikes: Newer plugins log the same words behind "Ignoring", and carry on.
prevent: Upgrade the plugin before you add a new GPU model.
signatures:
  no-memory-size:
    in: [plugin]
    match: "error getting device memory(?: info)?: Not Supported"
  ignored:
    in: [plugin]
    match: Ignoring error getting device memory
rules:
  - {when: [no-memory-size], confidence: confirmed}
in_text: {no-memory-size: decisive}
unless: [ignored]
show: [plugin-version]
explains: [validator, workloads]
next_steps:
  - do: Move from {plugin-version} to 0.17.4 or later, with `gputui fix pin-plugin-version --plugin-version v0.17.4`.
