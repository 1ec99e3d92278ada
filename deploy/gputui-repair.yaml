# What repairs need beyond gputui-view.yaml, which must be applied too. Members of gputui-repairers get both.
# Whoever may patch DaemonSets or create pods can become root on any node, so grant this as you would root.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gputui-repair
rules:
  # Cordons, the operator's labels, and the note of the last repair.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [patch]
  # Only --smoke-test and setup create a pod; --via pod tries one in a dry run.
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, delete]
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
  - apiGroups: [apps]
    resources: [daemonsets]
    verbs: [patch]
  - apiGroups: [nvidia.com]
    resources: [clusterpolicies]
    verbs: [patch]
  - apiGroups: [node.k8s.io]
    resources: [runtimeclasses]
    verbs: [create, delete]
---
# The locks, and the helper pod of --via pod.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: gputui-repair
  namespace: kube-system
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, patch, delete]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create, delete]
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create]
---
# Events about nodes are kept in the default namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: gputui-repair
  namespace: default
rules:
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gputui-repair-view
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: gputui-view}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: gputui-repairers}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gputui-repair
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: gputui-repair}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: gputui-repairers}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: gputui-repair
  namespace: kube-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: gputui-repair}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: gputui-repairers}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: gputui-repair
  namespace: default
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: gputui-repair}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: gputui-repairers}
