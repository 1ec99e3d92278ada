# What `gputui setup` needs beyond gputui-repair.yaml. Installing the GPU Operator takes a cluster administrator.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gputui-setup
rules:
  # The plugin.
  - apiGroups: [apps]
    resources: [daemonsets]
    verbs: [create, delete]
  # Its time-slicing config.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, create, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gputui-setup
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: gputui-setup}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: gputui-repairers}
