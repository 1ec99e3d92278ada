cause: plugin-not-tolerating-taint
link: plugin
summary: A taint keeps the stack's pods off this GPU node.
what: NVIDIA's manifests tolerate only the taint nvidia.com/gpu.
look_alikes: Missing labels also leave the DaemonSet with no pod here.
prevent: Taint GPU nodes with nvidia.com/gpu, or add your taint to the stack's tolerations.
signatures:
  untolerated:
    in: [pasted]
    match: (?:untolerated|had) taint \{(?:[^n}]|n[^o]|no[^d])
rules:
  - {when: [taint-bars-stack, shows-a-gpu], unless: [node-just-joined], confidence: confirmed}
cluster_rules:
  - {when: [pods-wait-and-stack-runs-nowhere], confidence: possible}
in_text: {untolerated: 6, daemonset-desires-none: 6}
explains: [driver]
remedies:
  - {id: tolerate-taint, status: recommended, when: [taint-bars-stack], reason: Lets the stack run here and leaves the taint for other pods.}
