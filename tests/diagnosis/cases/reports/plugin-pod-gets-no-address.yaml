kind: GputuiCapture
version: 1
taken: '2026-12-12T09:20:00Z'
context: prod
listed: [Node, Pod, DaemonSet, Event, RuntimeClass, PodDisruptionBudget, ClusterPolicy]
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: gpu-1, uid: node-1, creationTimestamp: '2026-10-03T09:00:00Z', labels: {nvidia.com/gpu.present: 'true'}}
  status:
    capacity: {nvidia.com/gpu: '2'}
    allocatable: {nvidia.com/gpu: '0'}
    conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-12-03T12:00:00Z'}]
    nodeInfo: {osImage: Ubuntu 22.04.5 LTS, containerRuntimeVersion: 'containerd://1.7.27'}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: nvidia-device-plugin-daemonset, namespace: kube-system, uid: set-1, creationTimestamp: '2026-11-02T09:00:00Z'}
  spec:
    selector: {matchLabels: {name: nvidia-device-plugin-ds}}
    template:
      metadata: {labels: {name: nvidia-device-plugin-ds}}
      spec: {containers: [{name: nvidia-device-plugin-ctr, image: 'nvcr.io/nvidia/k8s-device-plugin:v0.17.4'}]}
  status: {desiredNumberScheduled: 1, numberReady: 0}
- apiVersion: v1
  kind: Pod
  metadata:
    name: nvidia-device-plugin-daemonset-7x2kq
    namespace: kube-system
    uid: pod-1
    creationTimestamp: '2026-12-12T08:40:00Z'
    labels: {name: nvidia-device-plugin-ds}
    ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: nvidia-device-plugin-daemonset, uid: set-1, controller: true}]
  spec:
    nodeName: gpu-1
    containers: [{name: nvidia-device-plugin-ctr, image: 'nvcr.io/nvidia/k8s-device-plugin:v0.17.4'}]
  status:
    phase: Pending
    conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-12-12T08:40:00Z'}]
    containerStatuses: [{name: nvidia-device-plugin-ctr, ready: false, restartCount: 0, state: {waiting: {reason: ContainerCreating}}}]
- apiVersion: v1
  kind: Event
  metadata: {name: nvidia-device-plugin-daemonset-7x2kq.1, namespace: kube-system}
  involvedObject: {kind: Pod, name: nvidia-device-plugin-daemonset-7x2kq, namespace: kube-system, uid: pod-1}
  type: Warning
  reason: FailedCreatePodSandBox
  lastTimestamp: '2026-12-12T09:19:00Z'
  message: >-
    Failed to create pod sandbox: rpc error: code = Unknown desc = failed to setup network for sandbox "5b1f0c9e":
    plugin type="bridge" failed (add): failed to allocate for range 0: no IP addresses available in range set:
    10.244.3.1-10.244.3.254
