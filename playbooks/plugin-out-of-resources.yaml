cause: plugin-out-of-resources
link: plugin
summary: The plugin runs into its memory limit or the node's inotify limit.
what: It needs one inotify instance to watch the kubelet, and more memory with many GPUs or MIG instances.
prevent: Raise fs.inotify.max_user_instances in the machine image, and leave the plugin 256 MiB or more.
signatures:
  no-watcher:
    in: [plugin]
    match: (?i:failed to created? (?:FS|fsnotify) watcher).*(?:too many open files|no space left)
  killed:
    in: [pasted]
    match: device-plugin.*OOMKilled
rules:
  - {when: [no-watcher], confidence: confirmed, summary: The node has no inotify instance left for the plugin.}
  - {when: [plugin-oom-killed], confidence: confirmed, summary: The plugin is killed at its memory limit.}
in_text: {no-watcher: decisive, killed: decisive}
explains: [validator, workloads]
remedies:
  - {id: raise-plugin-memory, status: recommended, when: [plugin-oom-killed], reason: Raises the limit.}
next_steps:
  - {when: [no-watcher], do: "Run `sysctl -w fs.inotify.max_user_instances=8192 fs.inotify.max_user_watches=524288`, keep both in /etc/sysctl.d/, and restart the plugin."}
