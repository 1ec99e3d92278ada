cause: node-not-ready
link: node
summary: The node is not Ready, so what the cluster says of its GPUs is stale.
what: >-
  The kubelet has stopped reporting, or reports that it cannot run pods. Pod states and GPU counts are
  those of its last report.
look_alikes: An engine that rejects its NVIDIA configuration takes the node down too; its journal shows that.
prevent: Alert on node readiness apart from GPU counts.
signatures:
  silent:
    in: [pasted]
    match: Kubelet stopped posting node status|node\.kubernetes\.io/unreachable:No\w+\s*$
rules:
  - {when: [node-not-ready], unless: [node-booting], confidence: confirmed}
in_text: {silent: decisive}
explains: [plugin, validator, workloads]
next_steps:
  - do: On the node, run `systemctl status {engine-service}` and `journalctl -u kubelet`.
