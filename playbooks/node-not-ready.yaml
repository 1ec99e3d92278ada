cause: node-not-ready
link: node
summary: The node is not Ready, so what the cluster says of its GPUs is stale.
what: >-
  The kubelet has stopped reporting, or reports that it cannot run pods. Pod states and GPU counts are
  those of its last report.
rules:
  - {when: [node-not-ready], unless: [just-started], confidence: confirmed}
explains: [plugin, validator, workloads]
next_steps:
  - do: On the node, check the kubelet and the container engine with `systemctl status` and `journalctl -u kubelet`.
