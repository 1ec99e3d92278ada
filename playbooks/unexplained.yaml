cause: unexplained
link: node
summary: Something is broken, and no playbook explains it.
what: >-
  The evidence comes from the lowest link of the stack that is broken. Links above it usually fail only
  because of it, so start there.
cluster_rules:
  - when: [operator-fails]
    confidence: confirmed
    severity: warning
    summary: >-
      The GPU Operator's own pod is failing. What runs keeps running, but new nodes get no GPUs, and changes to
      the ClusterPolicy have no effect.
next_steps:
  - do: Read the logs of the pod named in the evidence, and compare the node with a healthy one.
