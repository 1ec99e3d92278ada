# What gputui reads, except the plugin's ConfigMap. Members of the group gputui-viewers get it.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gputui-view
rules:
  - apiGroups: [""]
    resources: [nodes, pods, events]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  - apiGroups: [apps]
    resources: [daemonsets]
    verbs: [get, list, watch]
  - apiGroups: [node.k8s.io]
    resources: [runtimeclasses]
    verbs: [get, list, watch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch]
  - apiGroups: [nvidia.com]
    resources: [clusterpolicies]
    verbs: [get, list, watch]
  - apiGroups: [nvidia.com]
    resources: [nvidiadrivers]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gputui-view
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: gputui-view}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: gputui-viewers}
---
# Lets gputui read dcgm-exporter. It opens every page of every pod where it is bound, so it comes unbound:
#   kubectl create rolebinding gputui-metrics -n gpu-operator --clusterrole=gputui-metrics --group=gputui-viewers
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gputui-metrics
rules:
  - apiGroups: [""]
    resources: [pods/proxy]
    verbs: [get]
