kind: GputuiCapture
version: 1
taken: '2026-12-13T23:17:14Z'
context: lab-fra
listed: [Node, Pod, DaemonSet, Event, RuntimeClass, PodDisruptionBudget, ClusterPolicy]
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: fra-cp-1, uid: 19b34ce2-44c5-43b6-b0db-6bae256a13c2, creationTimestamp: '2026-10-04T23:17:14Z', labels: {kubernetes.io/arch: amd64, kubernetes.io/hostname: fra-cp-1, kubernetes.io/os: linux, node-role.kubernetes.io/control-plane: ''}}
  spec: {taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]}
  status:
    capacity: {cpu: '8', memory: 65738752Ki, pods: '110'}
    allocatable: {cpu: '8', memory: 65636352Ki, pods: '110'}
    addresses: [{type: InternalIP, address: 10.20.0.11}]
    conditions: [{type: Ready, status: 'True', reason: KubeletReady, lastHeartbeatTime: '2026-12-13T23:17:07Z', lastTransitionTime: '2026-12-10T03:08:29Z'}]
    nodeInfo: {architecture: amd64, operatingSystem: linux, osImage: Ubuntu 20.04.6 LTS, kernelVersion: 5.15.0-67-generic, containerRuntimeVersion: 'containerd://1.7.15', kubeletVersion: v1.28.9, kubeProxyVersion: v1.28.9, bootID: d163b942-5697-4a8f-a23f-6cfd6c800662, machineID: f2714413ae3cea843494468c63f1edc5, systemUUID: bb757d06-ab46-4ea0-ae54-1b808eeac82d}
- apiVersion: v1
  kind: Node
  metadata:
    name: k8s-fra-n19
    uid: 1482a68d-4530-427f-b0a0-74e79c9e31ad
    creationTimestamp: '2026-10-04T23:17:14Z'
    labels:
      kubernetes.io/arch: amd64
      kubernetes.io/hostname: k8s-fra-n19
      kubernetes.io/os: linux
      feature.node.kubernetes.io/pci-10de.present: 'true'
      nvidia.com/gpu.present: 'true'
      nvidia.com/gpu.count: '2'
      nvidia.com/gpu.product: NVIDIA-A10
      nvidia.com/gpu.memory: '23028'
      nvidia.com/mig.strategy: single
      nvidia.com/cuda.driver.major: '550'
      nvidia.com/cuda.driver.minor: '54'
      nvidia.com/cuda.driver.rev: '14'
      nvidia.com/gpu-driver-upgrade-state: upgrade-done
      nvidia.com/gpu.deploy.driver: 'true'
      nvidia.com/gpu.deploy.container-toolkit: 'true'
      nvidia.com/gpu.deploy.operator-validator: 'true'
      nvidia.com/gpu.deploy.device-plugin: 'true'
      nvidia.com/gpu.deploy.gpu-feature-discovery: 'true'
    annotations: {nvidia.com/gpu-driver-upgrade-enabled: 'true'}
  spec: {}
  status:
    capacity: {cpu: '32', memory: 262955008Ki, pods: '110', nvidia.com/gpu: '2'}
    allocatable: {cpu: '32', memory: 262852608Ki, pods: '110', nvidia.com/gpu: '2'}
    addresses: [{type: InternalIP, address: 10.20.0.12}]
    conditions: [{type: Ready, status: 'True', reason: KubeletReady, lastHeartbeatTime: '2026-12-13T23:17:07Z', lastTransitionTime: '2026-12-09T23:01:34Z'}]
    nodeInfo: {architecture: amd64, operatingSystem: linux, osImage: Ubuntu 20.04.6 LTS, kernelVersion: 5.15.0-67-generic, containerRuntimeVersion: 'containerd://1.7.15', kubeletVersion: v1.28.9, kubeProxyVersion: v1.28.9, bootID: 1a73fc91-5da1-49a7-b4a4-f3291ad3e5d1, machineID: 82a015ca761fa531b2fbcfe484967349, systemUUID: 2de144e3-a73d-4f6d-9f42-aee85991373c}
- apiVersion: v1
  kind: Node
  metadata:
    name: k8s-fra-n20
    uid: 3fe82467-0780-4a12-8a88-d8ebd1288663
    creationTimestamp: '2026-10-04T23:17:14Z'
    labels:
      kubernetes.io/arch: amd64
      kubernetes.io/hostname: k8s-fra-n20
      kubernetes.io/os: linux
      feature.node.kubernetes.io/pci-10de.present: 'true'
      nvidia.com/gpu.present: 'true'
      nvidia.com/gpu.count: '2'
      nvidia.com/gpu.product: NVIDIA-A10
      nvidia.com/gpu.memory: '23028'
      nvidia.com/mig.strategy: single
      nvidia.com/cuda.driver.major: '550'
      nvidia.com/cuda.driver.minor: '54'
      nvidia.com/cuda.driver.rev: '14'
      nvidia.com/gpu-driver-upgrade-state: upgrade-done
      nvidia.com/gpu.deploy.driver: 'true'
      nvidia.com/gpu.deploy.container-toolkit: 'true'
      nvidia.com/gpu.deploy.operator-validator: 'true'
      nvidia.com/gpu.deploy.device-plugin: 'true'
      nvidia.com/gpu.deploy.gpu-feature-discovery: 'true'
    annotations: {nvidia.com/gpu-driver-upgrade-enabled: 'true'}
  spec: {}
  status:
    capacity: {cpu: '32', memory: 262955008Ki, pods: '110', nvidia.com/gpu: '0'}
    allocatable: {cpu: '32', memory: 262852608Ki, pods: '110', nvidia.com/gpu: '0'}
    addresses: [{type: InternalIP, address: 10.20.0.13}]
    conditions: [{type: Ready, status: 'True', reason: KubeletReady, lastHeartbeatTime: '2026-12-13T23:17:07Z', lastTransitionTime: '2026-12-13T22:32:07Z'}]
    nodeInfo: {architecture: amd64, operatingSystem: linux, osImage: Ubuntu 20.04.6 LTS, kernelVersion: 5.15.0-67-generic, containerRuntimeVersion: 'containerd://1.7.15', kubeletVersion: v1.28.9, kubeProxyVersion: v1.28.9, bootID: b4b4d18e-9aef-43e4-887f-86227a08ae8c, machineID: b4aae41f7c6f23b536c7efd5bb44f19b, systemUUID: a12ae897-1c27-434b-825a-6e6129f75b9f}
- apiVersion: nvidia.com/v1
  kind: ClusterPolicy
  metadata: {name: cluster-policy, uid: d773a848-7ada-4c04-a76a-29a9d7f690ea, creationTimestamp: '2026-11-03T23:17:14Z', labels: {app.kubernetes.io/managed-by: Helm, app.kubernetes.io/version: v23.9.2}, annotations: {meta.helm.sh/release-name: gpu-operator, meta.helm.sh/release-namespace: gpu-operator}}
  spec:
    operator: {runtimeClass: nvidia}
    mig: {strategy: single}
    cdi: {enabled: false}
    driver: {enabled: true, repository: nvcr.io/nvidia, image: driver, version: 550.54.14, manager: {version: v0.6.5, env: [{name: ENABLE_GPU_POD_EVICTION, value: 'true'}, {name: ENABLE_AUTO_DRAIN, value: 'false'}, {name: DRAIN_USE_FORCE, value: 'false'}, {name: DRAIN_TIMEOUT_SECONDS, value: 0s}, {name: DRAIN_DELETE_EMPTYDIR_DATA, value: 'false'}]}, upgradePolicy: {autoUpgrade: true, maxParallelUpgrades: 1, drain: {enable: false, deleteEmptyDir: false}, podDeletion: {force: false, deleteEmptyDir: false, timeoutSeconds: 300}}}
    toolkit: {enabled: true, version: v1.14.3-ubuntu20.04, env: []}
    devicePlugin: {enabled: true, repository: nvcr.io/nvidia, image: k8s-device-plugin, version: v0.14.3-ubi8}
    validator: {version: v23.9.2, plugin: {env: [{name: WITH_WORKLOAD, value: 'false'}]}}
    gfd: {enabled: true}
    migManager: {enabled: false}
    dcgmExporter: {enabled: false}
  status: {namespace: gpu-operator, state: notReady}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: nvidia-driver-daemonset, namespace: gpu-operator, uid: ec2ef836-66f5-4e13-8882-72db715005f4, creationTimestamp: '2026-11-03T23:17:14Z', labels: {app: nvidia-driver-daemonset, app.kubernetes.io/component: nvidia-driver}, generation: 1, ownerReferences: [{apiVersion: nvidia.com/v1, kind: ClusterPolicy, name: cluster-policy, uid: d773a848-7ada-4c04-a76a-29a9d7f690ea, controller: true}]}
  spec:
    selector: {matchLabels: {app: nvidia-driver-daemonset, app.kubernetes.io/component: nvidia-driver}}
    updateStrategy: {type: OnDelete}
    template:
      metadata: {labels: {app: nvidia-driver-daemonset, app.kubernetes.io/component: nvidia-driver}}
      spec:
        nodeSelector: {nvidia.com/gpu.deploy.driver: 'true'}
        priorityClassName: system-node-critical
        tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
        initContainers: [{name: k8s-driver-manager, image: 'nvcr.io/nvidia/cloud-native/k8s-driver-manager:v0.6.5', env: [{name: ENABLE_GPU_POD_EVICTION, value: 'true'}, {name: ENABLE_AUTO_DRAIN, value: 'false'}, {name: DRAIN_USE_FORCE, value: 'false'}, {name: DRAIN_TIMEOUT_SECONDS, value: 0s}, {name: DRAIN_DELETE_EMPTYDIR_DATA, value: 'false'}], securityContext: {privileged: true}}]
        containers: [{name: nvidia-driver-ctr, image: 'nvcr.io/nvidia/driver:550.54.14-ubuntu20.04', securityContext: {privileged: true}, volumeMounts: [{name: run-nvidia, mountPath: /run/nvidia}]}]
        volumes: [{name: run-nvidia, hostPath: {path: /run/nvidia}}]
  status: {desiredNumberScheduled: 2, currentNumberScheduled: 2, numberReady: 1, numberAvailable: 1, numberUnavailable: 1, observedGeneration: 1, numberMisscheduled: 0, updatedNumberScheduled: 2}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: nvidia-container-toolkit-daemonset, namespace: gpu-operator, uid: 8e45343e-71bd-499d-8dbf-2bd5e41e36d8, creationTimestamp: '2026-11-03T23:17:14Z', labels: {app: nvidia-container-toolkit-daemonset}, generation: 1, ownerReferences: [{apiVersion: nvidia.com/v1, kind: ClusterPolicy, name: cluster-policy, uid: d773a848-7ada-4c04-a76a-29a9d7f690ea, controller: true}]}
  spec:
    selector: {matchLabels: {app: nvidia-container-toolkit-daemonset}}
    updateStrategy: {type: RollingUpdate}
    template:
      metadata: {labels: {app: nvidia-container-toolkit-daemonset}}
      spec: {nodeSelector: {nvidia.com/gpu.deploy.container-toolkit: 'true'}, priorityClassName: system-node-critical, tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}], initContainers: [{name: driver-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', securityContext: {privileged: true}}], containers: [{name: nvidia-container-toolkit-ctr, image: 'nvcr.io/nvidia/k8s/container-toolkit:v1.14.3-ubuntu20.04', env: [{name: RUNTIME, value: containerd}], securityContext: {privileged: true}}]}
  status: {desiredNumberScheduled: 2, currentNumberScheduled: 2, numberReady: 1, numberAvailable: 1, numberUnavailable: 1, observedGeneration: 1, numberMisscheduled: 0, updatedNumberScheduled: 2}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: nvidia-operator-validator, namespace: gpu-operator, uid: 609212be-ce70-453a-9241-6fd3b83ac14f, creationTimestamp: '2026-11-03T23:17:14Z', labels: {app: nvidia-operator-validator}, generation: 1, ownerReferences: [{apiVersion: nvidia.com/v1, kind: ClusterPolicy, name: cluster-policy, uid: d773a848-7ada-4c04-a76a-29a9d7f690ea, controller: true}]}
  spec:
    selector: {matchLabels: {app: nvidia-operator-validator}}
    updateStrategy: {type: RollingUpdate}
    template:
      metadata: {labels: {app: nvidia-operator-validator}}
      spec:
        nodeSelector: {nvidia.com/gpu.deploy.operator-validator: 'true'}
        runtimeClassName: nvidia
        priorityClassName: system-node-critical
        tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
        initContainers:
        - {name: driver-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', securityContext: {privileged: true}}
        - {name: toolkit-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', securityContext: {privileged: true}}
        - {name: cuda-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', securityContext: {privileged: true}}
        - {name: plugin-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', env: [{name: WITH_WORKLOAD, value: 'false'}], securityContext: {privileged: true}}
        containers: [{name: nvidia-operator-validator, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', securityContext: {privileged: true}}]
  status: {desiredNumberScheduled: 2, currentNumberScheduled: 2, numberReady: 1, numberAvailable: 1, numberUnavailable: 1, observedGeneration: 1, numberMisscheduled: 0, updatedNumberScheduled: 2}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: nvidia-device-plugin-daemonset, namespace: gpu-operator, uid: a2d004df-03b8-45ca-8173-710c608d890b, creationTimestamp: '2026-11-03T23:17:14Z', labels: {app: nvidia-device-plugin-daemonset}, generation: 1, ownerReferences: [{apiVersion: nvidia.com/v1, kind: ClusterPolicy, name: cluster-policy, uid: d773a848-7ada-4c04-a76a-29a9d7f690ea, controller: true}]}
  spec:
    selector: {matchLabels: {app: nvidia-device-plugin-daemonset}}
    updateStrategy: {type: RollingUpdate}
    template:
      metadata: {labels: {app: nvidia-device-plugin-daemonset}}
      spec:
        nodeSelector: {nvidia.com/gpu.deploy.device-plugin: 'true'}
        runtimeClassName: nvidia
        priorityClassName: system-node-critical
        tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
        initContainers: [{name: toolkit-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', securityContext: {privileged: true}}]
        containers: [{name: nvidia-device-plugin, image: 'nvcr.io/nvidia/k8s-device-plugin:v0.14.3-ubi8', env: [{name: PASS_DEVICE_SPECS, value: 'true'}, {name: FAIL_ON_INIT_ERROR, value: 'true'}, {name: DEVICE_LIST_STRATEGY, value: envvar}, {name: NVIDIA_VISIBLE_DEVICES, value: all}, {name: MIG_STRATEGY, value: single}], securityContext: {privileged: true}, volumeMounts: [{name: device-plugin, mountPath: /var/lib/kubelet/device-plugins}]}]
        volumes: [{name: device-plugin, hostPath: {path: /var/lib/kubelet/device-plugins}}]
  status: {desiredNumberScheduled: 2, currentNumberScheduled: 2, numberReady: 1, numberAvailable: 1, numberUnavailable: 1, observedGeneration: 1, numberMisscheduled: 0, updatedNumberScheduled: 2}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: gpu-feature-discovery, namespace: gpu-operator, uid: e455910f-d5fd-4ca9-a3ae-ede961a44c0e, creationTimestamp: '2026-11-03T23:17:14Z', labels: {app: gpu-feature-discovery}, generation: 1, ownerReferences: [{apiVersion: nvidia.com/v1, kind: ClusterPolicy, name: cluster-policy, uid: d773a848-7ada-4c04-a76a-29a9d7f690ea, controller: true}]}
  spec:
    selector: {matchLabels: {app: gpu-feature-discovery}}
    updateStrategy: {type: RollingUpdate}
    template:
      metadata: {labels: {app: gpu-feature-discovery}}
      spec: {nodeSelector: {nvidia.com/gpu.deploy.gpu-feature-discovery: 'true'}, runtimeClassName: nvidia, priorityClassName: system-node-critical, tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}], initContainers: [{name: toolkit-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', securityContext: {privileged: true}}], containers: [{name: gpu-feature-discovery, image: 'nvcr.io/nvidia/gpu-feature-discovery:v0.8.2', securityContext: {privileged: true}}]}
  status: {desiredNumberScheduled: 2, currentNumberScheduled: 2, numberReady: 1, numberAvailable: 1, numberUnavailable: 1, observedGeneration: 1, numberMisscheduled: 0, updatedNumberScheduled: 2}
- apiVersion: v1
  kind: Pod
  metadata: {name: gpu-feature-discovery-6bnd2, namespace: gpu-operator, uid: 2489b221-1597-4036-90be-ae90d1db4dc1, creationTimestamp: '2026-12-13T22:32:34Z', labels: {app: gpu-feature-discovery, pod-template-generation: '1'}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: gpu-feature-discovery, uid: e455910f-d5fd-4ca9-a3ae-ede961a44c0e, controller: true}]}
  spec: {nodeName: k8s-fra-n20, nodeSelector: {nvidia.com/gpu.deploy.gpu-feature-discovery: 'true'}, runtimeClassName: nvidia, priorityClassName: system-node-critical, tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}], initContainers: [{name: toolkit-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', securityContext: {privileged: true}}], containers: [{name: gpu-feature-discovery, image: 'nvcr.io/nvidia/gpu-feature-discovery:v0.8.2', securityContext: {privileged: true}}]}
  status:
    phase: Pending
    startTime: '2026-12-13T22:32:34Z'
    conditions: [{type: Initialized, status: 'False', reason: ContainersNotInitialized, lastTransitionTime: '2026-12-13T22:32:34Z'}, {type: Ready, status: 'False', reason: ContainersNotReady, lastTransitionTime: '2026-12-13T22:32:34Z'}, {type: PodScheduled, status: 'True', lastTransitionTime: '2026-12-13T22:32:34Z'}]
    initContainerStatuses: [{name: toolkit-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', imageID: '', ready: false, restartCount: 0, state: {waiting: {reason: PodInitializing}}}]
    containerStatuses: [{name: gpu-feature-discovery, image: 'nvcr.io/nvidia/gpu-feature-discovery:v0.8.2', imageID: '', ready: false, restartCount: 0, state: {waiting: {reason: PodInitializing}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: gpu-feature-discovery-qs6t9, namespace: gpu-operator, uid: a12c43b3-417b-42ef-b670-37b5166c1266, creationTimestamp: '2026-12-09T23:01:39Z', labels: {app: gpu-feature-discovery, pod-template-generation: '1'}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: gpu-feature-discovery, uid: e455910f-d5fd-4ca9-a3ae-ede961a44c0e, controller: true}]}
  spec: {nodeName: k8s-fra-n19, nodeSelector: {nvidia.com/gpu.deploy.gpu-feature-discovery: 'true'}, runtimeClassName: nvidia, priorityClassName: system-node-critical, tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}], initContainers: [{name: toolkit-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', securityContext: {privileged: true}}], containers: [{name: gpu-feature-discovery, image: 'nvcr.io/nvidia/gpu-feature-discovery:v0.8.2', securityContext: {privileged: true}}]}
  status:
    phase: Running
    startTime: '2026-12-09T23:01:39Z'
    conditions: [{type: Initialized, status: 'True', lastTransitionTime: '2026-12-09T23:04:40Z'}, {type: Ready, status: 'True', lastTransitionTime: '2026-12-09T23:04:41Z'}, {type: PodScheduled, status: 'True', lastTransitionTime: '2026-12-09T23:01:39Z'}]
    initContainerStatuses: [{name: toolkit-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', imageID: 'sha256:621d52e00f328666c8b0b9510c3a96c1ecfedd1caef880d7a95f8cb68ffb7f7e', ready: true, restartCount: 0, state: {terminated: {exitCode: 0, reason: Completed, startedAt: '2026-12-09T23:04:39Z', finishedAt: '2026-12-09T23:04:40Z'}}}]
    containerStatuses: [{name: gpu-feature-discovery, image: 'nvcr.io/nvidia/gpu-feature-discovery:v0.8.2', imageID: 'sha256:0aead7f6a6e41d5c54911f75e47f11fd468613af00911fcf63b717f54d6417e7', ready: true, restartCount: 0, state: {running: {startedAt: '2026-12-09T23:04:40Z'}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: gpu-operator-c8b66b84f7-cqfrt, namespace: gpu-operator, uid: e1048687-bacf-4d3a-ab97-e17bddc67c86, creationTimestamp: '2026-12-10T03:08:32Z', labels: {app: gpu-operator, pod-template-hash: c8b66b84f7}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: gpu-operator-c8b66b84f7, uid: 1e7bec1b-8977-4269-a781-9b83007a6c28, controller: true}]}
  spec: {nodeName: fra-cp-1, tolerations: [{key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}], containers: [{name: gpu-operator, image: 'nvcr.io/nvidia/gpu-operator:v23.9.2'}]}
  status:
    phase: Running
    startTime: '2026-12-10T03:08:32Z'
    conditions: [{type: Initialized, status: 'True', lastTransitionTime: '2026-12-10T03:08:32Z'}, {type: Ready, status: 'True', lastTransitionTime: '2026-12-10T03:08:35Z'}, {type: PodScheduled, status: 'True', lastTransitionTime: '2026-12-10T03:08:32Z'}]
    containerStatuses: [{name: gpu-operator, image: 'nvcr.io/nvidia/gpu-operator:v23.9.2', imageID: 'sha256:404c2591c6ae43c657fa66f717bd927853f63b39bbb899278414bdc2f9019d3c', ready: true, restartCount: 0, state: {running: {startedAt: '2026-12-10T03:08:34Z'}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: nvidia-container-toolkit-daemonset-hhgkc, namespace: gpu-operator, uid: 57ae3a27-7270-4595-a5c1-40cfda68aff6, creationTimestamp: '2026-12-13T22:32:34Z', labels: {app: nvidia-container-toolkit-daemonset, pod-template-generation: '1'}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: nvidia-container-toolkit-daemonset, uid: 8e45343e-71bd-499d-8dbf-2bd5e41e36d8, controller: true}]}
  spec:
    nodeName: k8s-fra-n20
    nodeSelector: {nvidia.com/gpu.deploy.container-toolkit: 'true'}
    priorityClassName: system-node-critical
    tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
    initContainers: [{name: driver-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', securityContext: {privileged: true}}]
    containers: [{name: nvidia-container-toolkit-ctr, image: 'nvcr.io/nvidia/k8s/container-toolkit:v1.14.3-ubuntu20.04', env: [{name: RUNTIME, value: containerd}], securityContext: {privileged: true}}]
  status:
    phase: Pending
    startTime: '2026-12-13T22:32:34Z'
    conditions: [{type: Initialized, status: 'False', reason: ContainersNotInitialized, lastTransitionTime: '2026-12-13T22:32:34Z'}, {type: Ready, status: 'False', reason: ContainersNotReady, lastTransitionTime: '2026-12-13T22:32:34Z'}, {type: PodScheduled, status: 'True', lastTransitionTime: '2026-12-13T22:32:34Z'}]
    initContainerStatuses: [{name: driver-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', imageID: 'sha256:621d52e00f328666c8b0b9510c3a96c1ecfedd1caef880d7a95f8cb68ffb7f7e', ready: false, restartCount: 0, state: {running: {startedAt: '2026-12-13T22:32:36Z'}}}]
    containerStatuses: [{name: nvidia-container-toolkit-ctr, image: 'nvcr.io/nvidia/k8s/container-toolkit:v1.14.3-ubuntu20.04', imageID: '', ready: false, restartCount: 0, state: {waiting: {reason: PodInitializing}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: nvidia-container-toolkit-daemonset-j5wcw, namespace: gpu-operator, uid: 8b5d3ef8-e9a3-44a2-b3ec-51b8755a4c45, creationTimestamp: '2026-12-09T23:01:39Z', labels: {app: nvidia-container-toolkit-daemonset, pod-template-generation: '1'}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: nvidia-container-toolkit-daemonset, uid: 8e45343e-71bd-499d-8dbf-2bd5e41e36d8, controller: true}]}
  spec:
    nodeName: k8s-fra-n19
    nodeSelector: {nvidia.com/gpu.deploy.container-toolkit: 'true'}
    priorityClassName: system-node-critical
    tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
    initContainers: [{name: driver-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', securityContext: {privileged: true}}]
    containers: [{name: nvidia-container-toolkit-ctr, image: 'nvcr.io/nvidia/k8s/container-toolkit:v1.14.3-ubuntu20.04', env: [{name: RUNTIME, value: containerd}], securityContext: {privileged: true}}]
  status:
    phase: Running
    startTime: '2026-12-09T23:01:39Z'
    conditions: [{type: Initialized, status: 'True', lastTransitionTime: '2026-12-09T23:04:22Z'}, {type: Ready, status: 'True', lastTransitionTime: '2026-12-09T23:04:23Z'}, {type: PodScheduled, status: 'True', lastTransitionTime: '2026-12-09T23:01:39Z'}]
    initContainerStatuses: [{name: driver-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', imageID: 'sha256:621d52e00f328666c8b0b9510c3a96c1ecfedd1caef880d7a95f8cb68ffb7f7e', ready: true, restartCount: 0, state: {terminated: {exitCode: 0, reason: Completed, startedAt: '2026-12-09T23:04:21Z', finishedAt: '2026-12-09T23:04:22Z'}}}]
    containerStatuses: [{name: nvidia-container-toolkit-ctr, image: 'nvcr.io/nvidia/k8s/container-toolkit:v1.14.3-ubuntu20.04', imageID: 'sha256:8768f720ac2d399ba284a07ec1a38ae8770b6ff2fa138cf2da2b9c77b81145b4', ready: true, restartCount: 0, state: {running: {startedAt: '2026-12-09T23:04:22Z'}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: nvidia-cuda-validator-5phbz, namespace: gpu-operator, uid: 84e91211-8f6f-4f68-a1ae-5fc1cc79d941, creationTimestamp: '2026-12-09T23:04:41Z', labels: {app: nvidia-cuda-validator}, ownerReferences: [{apiVersion: nvidia.com/v1, kind: ClusterPolicy, name: cluster-policy, uid: d773a848-7ada-4c04-a76a-29a9d7f690ea, controller: true}]}
  spec: {nodeName: k8s-fra-n19, restartPolicy: OnFailure, initContainers: [{name: cuda-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2'}], containers: [{name: nvidia-cuda-validator, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2'}], runtimeClassName: nvidia}
  status:
    phase: Succeeded
    startTime: '2026-12-09T23:04:41Z'
    conditions: [{type: Initialized, status: 'True', lastTransitionTime: '2026-12-09T23:04:44Z'}, {type: Ready, status: 'False', reason: PodCompleted, lastTransitionTime: '2026-12-09T23:04:45Z'}, {type: PodScheduled, status: 'True', lastTransitionTime: '2026-12-09T23:04:41Z'}]
    initContainerStatuses: [{name: cuda-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', imageID: 'sha256:621d52e00f328666c8b0b9510c3a96c1ecfedd1caef880d7a95f8cb68ffb7f7e', ready: true, restartCount: 0, state: {terminated: {exitCode: 0, reason: Completed, startedAt: '2026-12-09T23:04:43Z', finishedAt: '2026-12-09T23:04:44Z'}}}]
    containerStatuses: [{name: nvidia-cuda-validator, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', imageID: 'sha256:621d52e00f328666c8b0b9510c3a96c1ecfedd1caef880d7a95f8cb68ffb7f7e', ready: false, restartCount: 0, state: {terminated: {exitCode: 0, reason: Completed, startedAt: '2026-12-09T23:04:44Z', finishedAt: '2026-12-09T23:04:45Z'}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: nvidia-device-plugin-daemonset-gq5t9, namespace: gpu-operator, uid: ba365271-29a9-4793-9c48-50395330b604, creationTimestamp: '2026-12-09T23:01:39Z', labels: {app: nvidia-device-plugin-daemonset, pod-template-generation: '1'}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: nvidia-device-plugin-daemonset, uid: a2d004df-03b8-45ca-8173-710c608d890b, controller: true}]}
  spec:
    nodeName: k8s-fra-n19
    nodeSelector: {nvidia.com/gpu.deploy.device-plugin: 'true'}
    runtimeClassName: nvidia
    priorityClassName: system-node-critical
    tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
    initContainers: [{name: toolkit-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', securityContext: {privileged: true}}]
    containers: [{name: nvidia-device-plugin, image: 'nvcr.io/nvidia/k8s-device-plugin:v0.14.3-ubi8', env: [{name: PASS_DEVICE_SPECS, value: 'true'}, {name: FAIL_ON_INIT_ERROR, value: 'true'}, {name: DEVICE_LIST_STRATEGY, value: envvar}, {name: NVIDIA_VISIBLE_DEVICES, value: all}, {name: MIG_STRATEGY, value: single}], securityContext: {privileged: true}, volumeMounts: [{name: device-plugin, mountPath: /var/lib/kubelet/device-plugins}]}]
    volumes: [{name: device-plugin, hostPath: {path: /var/lib/kubelet/device-plugins}}]
  status:
    phase: Running
    startTime: '2026-12-09T23:01:39Z'
    conditions: [{type: Initialized, status: 'True', lastTransitionTime: '2026-12-09T23:04:40Z'}, {type: Ready, status: 'True', lastTransitionTime: '2026-12-09T23:04:41Z'}, {type: PodScheduled, status: 'True', lastTransitionTime: '2026-12-09T23:01:39Z'}]
    initContainerStatuses: [{name: toolkit-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', imageID: 'sha256:621d52e00f328666c8b0b9510c3a96c1ecfedd1caef880d7a95f8cb68ffb7f7e', ready: true, restartCount: 0, state: {terminated: {exitCode: 0, reason: Completed, startedAt: '2026-12-09T23:04:39Z', finishedAt: '2026-12-09T23:04:40Z'}}}]
    containerStatuses: [{name: nvidia-device-plugin, image: 'nvcr.io/nvidia/k8s-device-plugin:v0.14.3-ubi8', imageID: 'sha256:8df39563e20fee3200456c4bf61db8598eb38d7f9e989781f86af52db8aeb03b', ready: true, restartCount: 0, state: {running: {startedAt: '2026-12-09T23:04:40Z'}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: nvidia-device-plugin-daemonset-lrs6d, namespace: gpu-operator, uid: f1b9e2ad-566f-4a78-8c61-4e964dd6c007, creationTimestamp: '2026-12-13T22:32:34Z', labels: {app: nvidia-device-plugin-daemonset, pod-template-generation: '1'}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: nvidia-device-plugin-daemonset, uid: a2d004df-03b8-45ca-8173-710c608d890b, controller: true}]}
  spec:
    nodeName: k8s-fra-n20
    nodeSelector: {nvidia.com/gpu.deploy.device-plugin: 'true'}
    runtimeClassName: nvidia
    priorityClassName: system-node-critical
    tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
    initContainers: [{name: toolkit-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', securityContext: {privileged: true}}]
    containers: [{name: nvidia-device-plugin, image: 'nvcr.io/nvidia/k8s-device-plugin:v0.14.3-ubi8', env: [{name: PASS_DEVICE_SPECS, value: 'true'}, {name: FAIL_ON_INIT_ERROR, value: 'true'}, {name: DEVICE_LIST_STRATEGY, value: envvar}, {name: NVIDIA_VISIBLE_DEVICES, value: all}, {name: MIG_STRATEGY, value: single}], securityContext: {privileged: true}, volumeMounts: [{name: device-plugin, mountPath: /var/lib/kubelet/device-plugins}]}]
    volumes: [{name: device-plugin, hostPath: {path: /var/lib/kubelet/device-plugins}}]
  status:
    phase: Pending
    startTime: '2026-12-13T22:32:34Z'
    conditions: [{type: Initialized, status: 'False', reason: ContainersNotInitialized, lastTransitionTime: '2026-12-13T22:32:34Z'}, {type: Ready, status: 'False', reason: ContainersNotReady, lastTransitionTime: '2026-12-13T22:32:34Z'}, {type: PodScheduled, status: 'True', lastTransitionTime: '2026-12-13T22:32:34Z'}]
    initContainerStatuses: [{name: toolkit-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', imageID: '', ready: false, restartCount: 0, state: {waiting: {reason: PodInitializing}}}]
    containerStatuses: [{name: nvidia-device-plugin, image: 'nvcr.io/nvidia/k8s-device-plugin:v0.14.3-ubi8', imageID: '', ready: false, restartCount: 0, state: {waiting: {reason: PodInitializing}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: nvidia-driver-daemonset-kxx9b, namespace: gpu-operator, uid: 029dd378-1c87-48a3-a47e-8356e47325fd, creationTimestamp: '2026-12-09T23:01:39Z', labels: {app: nvidia-driver-daemonset, app.kubernetes.io/component: nvidia-driver, pod-template-generation: '1'}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: nvidia-driver-daemonset, uid: ec2ef836-66f5-4e13-8882-72db715005f4, controller: true}]}
  spec:
    nodeName: k8s-fra-n19
    nodeSelector: {nvidia.com/gpu.deploy.driver: 'true'}
    priorityClassName: system-node-critical
    tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
    initContainers: [{name: k8s-driver-manager, image: 'nvcr.io/nvidia/cloud-native/k8s-driver-manager:v0.6.5', env: [{name: ENABLE_GPU_POD_EVICTION, value: 'true'}, {name: ENABLE_AUTO_DRAIN, value: 'false'}, {name: DRAIN_USE_FORCE, value: 'false'}, {name: DRAIN_TIMEOUT_SECONDS, value: 0s}, {name: DRAIN_DELETE_EMPTYDIR_DATA, value: 'false'}], securityContext: {privileged: true}}]
    containers: [{name: nvidia-driver-ctr, image: 'nvcr.io/nvidia/driver:550.54.14-ubuntu20.04', securityContext: {privileged: true}, volumeMounts: [{name: run-nvidia, mountPath: /run/nvidia}]}]
    volumes: [{name: run-nvidia, hostPath: {path: /run/nvidia}}]
  status:
    phase: Running
    startTime: '2026-12-09T23:01:39Z'
    conditions: [{type: Initialized, status: 'True', lastTransitionTime: '2026-12-09T23:01:42Z'}, {type: Ready, status: 'True', lastTransitionTime: '2026-12-09T23:04:21Z'}, {type: PodScheduled, status: 'True', lastTransitionTime: '2026-12-09T23:01:39Z'}]
    initContainerStatuses: [{name: k8s-driver-manager, image: 'nvcr.io/nvidia/cloud-native/k8s-driver-manager:v0.6.5', imageID: 'sha256:49d39a81b68fd4dae31831a951d2816542a8b406a1dfed66d3c6eab3e03b6d20', ready: true, restartCount: 0, state: {terminated: {exitCode: 0, reason: Completed, startedAt: '2026-12-09T23:01:41Z', finishedAt: '2026-12-09T23:01:42Z'}}}]
    containerStatuses: [{name: nvidia-driver-ctr, image: 'nvcr.io/nvidia/driver:550.54.14-ubuntu20.04', imageID: 'sha256:2cac8042b62ab6ea89912ce80c54ec413cc62602f7a2b728118fa297a270c716', ready: true, restartCount: 0, state: {running: {startedAt: '2026-12-09T23:01:42Z'}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: nvidia-driver-daemonset-xtprq, namespace: gpu-operator, uid: 8eeaf798-9d32-4a15-bd02-02cc98fdfdc5, creationTimestamp: '2026-12-07T23:29:14Z', labels: {app: nvidia-driver-daemonset, app.kubernetes.io/component: nvidia-driver, pod-template-generation: '1'}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: nvidia-driver-daemonset, uid: ec2ef836-66f5-4e13-8882-72db715005f4, controller: true}]}
  spec:
    nodeName: k8s-fra-n20
    nodeSelector: {nvidia.com/gpu.deploy.driver: 'true'}
    priorityClassName: system-node-critical
    tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
    initContainers: [{name: k8s-driver-manager, image: 'nvcr.io/nvidia/cloud-native/k8s-driver-manager:v0.6.5', env: [{name: ENABLE_GPU_POD_EVICTION, value: 'true'}, {name: ENABLE_AUTO_DRAIN, value: 'false'}, {name: DRAIN_USE_FORCE, value: 'false'}, {name: DRAIN_TIMEOUT_SECONDS, value: 0s}, {name: DRAIN_DELETE_EMPTYDIR_DATA, value: 'false'}], securityContext: {privileged: true}}]
    containers: [{name: nvidia-driver-ctr, image: 'nvcr.io/nvidia/driver:550.54.14-ubuntu20.04', securityContext: {privileged: true}, volumeMounts: [{name: run-nvidia, mountPath: /run/nvidia}]}]
    volumes: [{name: run-nvidia, hostPath: {path: /run/nvidia}}]
  status:
    phase: Running
    startTime: '2026-12-07T23:29:14Z'
    conditions: [{type: Initialized, status: 'True', lastTransitionTime: '2026-12-13T22:32:15Z'}, {type: Ready, status: 'False', reason: ContainersNotReady, lastTransitionTime: '2026-12-07T23:29:14Z'}, {type: PodScheduled, status: 'True', lastTransitionTime: '2026-12-07T23:29:14Z'}]
    initContainerStatuses: [{name: k8s-driver-manager, image: 'nvcr.io/nvidia/cloud-native/k8s-driver-manager:v0.6.5', imageID: 'sha256:49d39a81b68fd4dae31831a951d2816542a8b406a1dfed66d3c6eab3e03b6d20', ready: true, restartCount: 0, state: {terminated: {exitCode: 0, reason: Completed, startedAt: '2026-12-13T22:32:14Z', finishedAt: '2026-12-13T22:32:15Z'}}}]
    containerStatuses: [{name: nvidia-driver-ctr, image: 'nvcr.io/nvidia/driver:550.54.14-ubuntu20.04', imageID: 'sha256:2cac8042b62ab6ea89912ce80c54ec413cc62602f7a2b728118fa297a270c716', ready: false, restartCount: 12, state: {waiting: {reason: CrashLoopBackOff, message: back-off 5m0s restarting failed container=nvidia-driver-ctr pod=nvidia-driver-daemonset-xtprq_gpu-operator(8eeaf798-9d32-4a15-bd02-02cc98fdfdc5)}}, lastState: {terminated: {exitCode: 100, reason: Error, startedAt: '2026-12-13T23:15:30Z', finishedAt: '2026-12-13T23:15:39Z'}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: nvidia-operator-validator-5wsft, namespace: gpu-operator, uid: 407bac11-d6f3-45e5-b492-456ae19bfdee, creationTimestamp: '2026-12-13T22:32:34Z', labels: {app: nvidia-operator-validator, pod-template-generation: '1'}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: nvidia-operator-validator, uid: 609212be-ce70-453a-9241-6fd3b83ac14f, controller: true}]}
  spec:
    nodeName: k8s-fra-n20
    nodeSelector: {nvidia.com/gpu.deploy.operator-validator: 'true'}
    runtimeClassName: nvidia
    priorityClassName: system-node-critical
    tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
    initContainers:
    - {name: driver-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', securityContext: {privileged: true}}
    - {name: toolkit-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', securityContext: {privileged: true}}
    - {name: cuda-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', securityContext: {privileged: true}}
    - {name: plugin-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', env: [{name: WITH_WORKLOAD, value: 'false'}], securityContext: {privileged: true}}
    containers: [{name: nvidia-operator-validator, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', securityContext: {privileged: true}}]
  status:
    phase: Pending
    startTime: '2026-12-13T22:32:34Z'
    conditions: [{type: Initialized, status: 'False', reason: ContainersNotInitialized, lastTransitionTime: '2026-12-13T22:32:34Z'}, {type: Ready, status: 'False', reason: ContainersNotReady, lastTransitionTime: '2026-12-13T22:32:34Z'}, {type: PodScheduled, status: 'True', lastTransitionTime: '2026-12-13T22:32:34Z'}]
    initContainerStatuses:
    - {name: driver-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', imageID: '', ready: false, restartCount: 0, state: {waiting: {reason: PodInitializing}}}
    - {name: toolkit-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', imageID: '', ready: false, restartCount: 0, state: {waiting: {reason: PodInitializing}}}
    - {name: cuda-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', imageID: '', ready: false, restartCount: 0, state: {waiting: {reason: PodInitializing}}}
    - {name: plugin-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', imageID: '', ready: false, restartCount: 0, state: {waiting: {reason: PodInitializing}}}
    containerStatuses: [{name: nvidia-operator-validator, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', imageID: '', ready: false, restartCount: 0, state: {waiting: {reason: PodInitializing}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: nvidia-operator-validator-j76k4, namespace: gpu-operator, uid: 447f6571-06e6-4c3b-a656-5b6373a8e748, creationTimestamp: '2026-12-09T23:01:39Z', labels: {app: nvidia-operator-validator, pod-template-generation: '1'}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: nvidia-operator-validator, uid: 609212be-ce70-453a-9241-6fd3b83ac14f, controller: true}]}
  spec:
    nodeName: k8s-fra-n19
    nodeSelector: {nvidia.com/gpu.deploy.operator-validator: 'true'}
    runtimeClassName: nvidia
    priorityClassName: system-node-critical
    tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
    initContainers:
    - {name: driver-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', securityContext: {privileged: true}}
    - {name: toolkit-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', securityContext: {privileged: true}}
    - {name: cuda-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', securityContext: {privileged: true}}
    - {name: plugin-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', env: [{name: WITH_WORKLOAD, value: 'false'}], securityContext: {privileged: true}}
    containers: [{name: nvidia-operator-validator, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', securityContext: {privileged: true}}]
  status:
    phase: Running
    startTime: '2026-12-09T23:01:39Z'
    conditions: [{type: Initialized, status: 'True', lastTransitionTime: '2026-12-09T23:04:45Z'}, {type: Ready, status: 'True', lastTransitionTime: '2026-12-09T23:04:46Z'}, {type: PodScheduled, status: 'True', lastTransitionTime: '2026-12-09T23:01:39Z'}]
    initContainerStatuses:
    - {name: driver-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', imageID: 'sha256:621d52e00f328666c8b0b9510c3a96c1ecfedd1caef880d7a95f8cb68ffb7f7e', ready: true, restartCount: 0, state: {terminated: {exitCode: 0, reason: Completed, startedAt: '2026-12-09T23:04:41Z', finishedAt: '2026-12-09T23:04:42Z'}}}
    - {name: toolkit-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', imageID: 'sha256:621d52e00f328666c8b0b9510c3a96c1ecfedd1caef880d7a95f8cb68ffb7f7e', ready: true, restartCount: 0, state: {terminated: {exitCode: 0, reason: Completed, startedAt: '2026-12-09T23:04:42Z', finishedAt: '2026-12-09T23:04:43Z'}}}
    - {name: cuda-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', imageID: 'sha256:621d52e00f328666c8b0b9510c3a96c1ecfedd1caef880d7a95f8cb68ffb7f7e', ready: true, restartCount: 0, state: {terminated: {exitCode: 0, reason: Completed, startedAt: '2026-12-09T23:04:43Z', finishedAt: '2026-12-09T23:04:44Z'}}}
    - {name: plugin-validation, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', imageID: 'sha256:621d52e00f328666c8b0b9510c3a96c1ecfedd1caef880d7a95f8cb68ffb7f7e', ready: true, restartCount: 0, state: {terminated: {exitCode: 0, reason: Completed, startedAt: '2026-12-09T23:04:44Z', finishedAt: '2026-12-09T23:04:45Z'}}}
    containerStatuses: [{name: nvidia-operator-validator, image: 'nvcr.io/nvidia/cloud-native/gpu-operator-validator:v23.9.2', imageID: 'sha256:621d52e00f328666c8b0b9510c3a96c1ecfedd1caef880d7a95f8cb68ffb7f7e', ready: true, restartCount: 0, state: {running: {startedAt: '2026-12-09T23:04:45Z'}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: embedder-f5cbfbdbd7-klw9h, namespace: inference, uid: 4184f1dc-f251-45d7-9411-813fa0992bc1, creationTimestamp: '2026-12-13T18:17:14Z', labels: {app: embedder, pod-template-hash: f5cbfbdbd7}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: embedder-f5cbfbdbd7, uid: 4024e932-a8f6-49dc-8411-1f970cd69dab, controller: true}]}
  spec: {nodeName: k8s-fra-n19, containers: [{name: embedder, image: 'registry.example.com/inference/embedder:3.10', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}]}
  status:
    phase: Running
    startTime: '2026-12-13T18:17:14Z'
    conditions: [{type: Initialized, status: 'True', lastTransitionTime: '2026-12-13T18:17:14Z'}, {type: Ready, status: 'True', lastTransitionTime: '2026-12-13T18:17:17Z'}, {type: PodScheduled, status: 'True', lastTransitionTime: '2026-12-13T18:17:14Z'}]
    containerStatuses: [{name: embedder, image: 'registry.example.com/inference/embedder:3.10', imageID: 'sha256:6854736f307832c56712dd696cbae8ee6094711586536ea97147c98430bf68a9', ready: true, restartCount: 0, state: {running: {startedAt: '2026-12-13T18:17:16Z'}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: llm-serve-fb6c76b6b9-7l8xk, namespace: inference, uid: a5603be4-8c19-4404-b253-8786b863a5b0, creationTimestamp: '2026-12-13T22:47:14Z', labels: {app: llm-serve, pod-template-hash: fb6c76b6b9}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: llm-serve-fb6c76b6b9, uid: 1143903f-1094-4171-838f-be4fb982b6e4, controller: true}]}
  spec: {containers: [{name: llm-serve, image: 'registry.example.com/inference/llm-serve:4.11', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}]}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/3 nodes are available: 1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane: }, 2 Insufficient nvidia.com/gpu. preemption: 0/3 nodes are available: 1 Preemption is not helpful for scheduling, 2 No preemption victims found for incoming pod.', lastTransitionTime: '2026-12-13T22:47:14Z'}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: reranker-6c497b6654-c8mjb, namespace: inference, uid: 5d924802-c6b0-49f3-8490-5fe2e5c18e84, creationTimestamp: '2026-12-11T22:41:08Z', labels: {app: reranker, pod-template-hash: 6c497b6654}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: reranker-6c497b6654, uid: ff3586bc-3471-4cb8-9892-0078ccf7ae5c, controller: true}]}
  spec: {nodeName: k8s-fra-n19, containers: [{name: reranker, image: 'registry.example.com/inference/reranker:1.0', resources: {limits: {nvidia.com/gpu: '1'}, requests: {nvidia.com/gpu: '1'}}}]}
  status:
    phase: Running
    startTime: '2026-12-11T22:41:08Z'
    conditions: [{type: Initialized, status: 'True', lastTransitionTime: '2026-12-11T22:41:08Z'}, {type: Ready, status: 'True', lastTransitionTime: '2026-12-11T22:41:11Z'}, {type: PodScheduled, status: 'True', lastTransitionTime: '2026-12-11T22:41:08Z'}]
    containerStatuses: [{name: reranker, image: 'registry.example.com/inference/reranker:1.0', imageID: 'sha256:9b4374bb42039f3dd7d878d81c9d4476d72b3125842a5d1c80ef3f9a8d702f50', ready: true, restartCount: 0, state: {running: {startedAt: '2026-12-11T22:41:10Z'}}}]
- {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: nvidia, uid: 92c76006-54c5-4735-a4d9-3172c0661099, creationTimestamp: '2026-11-03T23:17:14Z'}, handler: nvidia}
- apiVersion: v1
  kind: Event
  metadata: {name: k8s-fra-n20.18c661da356c5713, namespace: default, uid: 1d2ca0d1-5cb2-4f68-8b22-a578bc6e597b, creationTimestamp: '2026-12-13T22:32:04Z'}
  involvedObject: {apiVersion: v1, kind: Node, name: k8s-fra-n20, uid: 3fe82467-0780-4a12-8a88-d8ebd1288663}
  type: Warning
  reason: Rebooted
  message: 'Node k8s-fra-n20 has been rebooted, boot id: b4b4d18e-9aef-43e4-887f-86227a08ae8c'
  count: 1
  firstTimestamp: '2026-12-13T22:32:04Z'
  lastTimestamp: '2026-12-13T22:32:04Z'
  source: {component: kubelet}
- apiVersion: v1
  kind: Event
  metadata: {name: nvidia-operator-validator-5wsft.18ed658e3867d401, namespace: gpu-operator, uid: d0c6cde3-cac8-49c7-822d-3e80a4724fa5, creationTimestamp: '2026-12-13T22:32:36Z'}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: gpu-operator, name: nvidia-operator-validator-5wsft, uid: 407bac11-d6f3-45e5-b492-456ae19bfdee}
  type: Warning
  reason: FailedCreatePodSandBox
  message: 'Failed to create pod sandbox: rpc error: code = Unknown desc = failed to get sandbox runtime: no runtime for "nvidia" is configured'
  count: 206
  firstTimestamp: '2026-12-13T22:32:36Z'
  lastTimestamp: '2026-12-13T23:17:08Z'
  source: {component: kubelet}
- apiVersion: v1
  kind: Event
  metadata: {name: nvidia-device-plugin-daemonset-lrs6d.18c6e03818c1e068, namespace: gpu-operator, uid: d4804859-d23f-4b01-9bcf-4201ed794fee, creationTimestamp: '2026-12-13T22:32:36Z'}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: gpu-operator, name: nvidia-device-plugin-daemonset-lrs6d, uid: f1b9e2ad-566f-4a78-8c61-4e964dd6c007}
  type: Warning
  reason: FailedCreatePodSandBox
  message: 'Failed to create pod sandbox: rpc error: code = Unknown desc = failed to get sandbox runtime: no runtime for "nvidia" is configured'
  count: 206
  firstTimestamp: '2026-12-13T22:32:36Z'
  lastTimestamp: '2026-12-13T23:17:08Z'
  source: {component: kubelet}
- apiVersion: v1
  kind: Event
  metadata: {name: gpu-feature-discovery-6bnd2.189e766fdda74635, namespace: gpu-operator, uid: 2173f0d2-c97e-4832-ad1d-460fdb5e57d1, creationTimestamp: '2026-12-13T22:32:36Z'}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: gpu-operator, name: gpu-feature-discovery-6bnd2, uid: 2489b221-1597-4036-90be-ae90d1db4dc1}
  type: Warning
  reason: FailedCreatePodSandBox
  message: 'Failed to create pod sandbox: rpc error: code = Unknown desc = failed to get sandbox runtime: no runtime for "nvidia" is configured'
  count: 206
  firstTimestamp: '2026-12-13T22:32:36Z'
  lastTimestamp: '2026-12-13T23:17:08Z'
  source: {component: kubelet}
- apiVersion: v1
  kind: Event
  metadata: {name: nvidia-driver-daemonset-xtprq.18623c8cc8405f43, namespace: gpu-operator, uid: b03cc1b7-71f9-4c6f-91c2-a06e987ebd30, creationTimestamp: '2026-12-13T22:32:14Z'}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: gpu-operator, name: nvidia-driver-daemonset-xtprq, uid: 8eeaf798-9d32-4a15-bd02-02cc98fdfdc5}
  type: Warning
  reason: BackOff
  message: Back-off restarting failed container nvidia-driver-ctr in pod nvidia-driver-daemonset-xtprq_gpu-operator(8eeaf798-9d32-4a15-bd02-02cc98fdfdc5)
  count: 192
  firstTimestamp: '2026-12-13T22:32:14Z'
  lastTimestamp: '2026-12-13T23:16:53Z'
  source: {component: kubelet}
- apiVersion: v1
  kind: Event
  metadata: {name: llm-serve-fb6c76b6b9-7l8xk.1836ab202e25a177, namespace: inference, uid: eb82f458-b22f-4b52-a396-a27fba42ac7b, creationTimestamp: '2026-12-13T22:47:16Z'}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: inference, name: llm-serve-fb6c76b6b9-7l8xk, uid: a5603be4-8c19-4404-b253-8786b863a5b0}
  type: Warning
  reason: FailedScheduling
  message: '0/3 nodes are available: 1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane: }, 2 Insufficient nvidia.com/gpu. preemption: 0/3 nodes are available: 1 Preemption is not helpful for scheduling, 2 No preemption victims found for incoming pod.'
  count: 7
  firstTimestamp: '2026-12-13T22:47:16Z'
  lastTimestamp: '2026-12-13T23:17:14Z'
  source: {component: default-scheduler}
logs:
- namespace: gpu-operator
  pod: nvidia-container-toolkit-daemonset-hhgkc
  container: driver-validation
  previous: false
  text: |
    running command bash with args [-c stat /run/nvidia/validations/.driver-ctr-ready]
    stat: cannot statx '/run/nvidia/validations/.driver-ctr-ready': No such file or directory
    command failed, retrying after 5 seconds
    running command bash with args [-c stat /run/nvidia/validations/.driver-ctr-ready]
    stat: cannot statx '/run/nvidia/validations/.driver-ctr-ready': No such file or directory
    command failed, retrying after 5 seconds
- namespace: gpu-operator
  pod: nvidia-container-toolkit-daemonset-j5wcw
  container: nvidia-container-toolkit-ctr
  previous: false
  text: "time=\"2026-12-09T23:04:24Z\" level=info msg=\"Waiting for signal\"\n"
- namespace: gpu-operator
  pod: nvidia-device-plugin-daemonset-gq5t9
  container: nvidia-device-plugin
  previous: false
  text: |
    I1209 23:04:40.314761       1 main.go:154] Starting FS watcher.
    I1209 23:04:40.316294       1 main.go:161] Starting OS watcher.
    I1209 23:04:40.317325       1 main.go:176] Starting Plugins.
    I1209 23:04:40.318629       1 main.go:234] Loading configuration.
    I1209 23:04:40.319786       1 main.go:242] Updating config with default resource matching patterns.
    I1209 23:04:40.320966       1 main.go:253] 
    Running with config:
    {
      "version": "v1",
      "flags": {
        "migStrategy": "single",
        "failOnInitError": true,
        "nvidiaDriverRoot": "/run/nvidia/driver",
        "gdsEnabled": false,
        "mofedEnabled": false,
        "plugin": {
          "passDeviceSpecs": true,
          "deviceListStrategy": [
            "envvar"
          ],
          "deviceIDStrategy": "uuid",
          "cdiAnnotationPrefix": "cdi.k8s.io/",
          "nvidiaCTKPath": "/usr/bin/nvidia-ctk",
          "containerDriverRoot": "/driver-root"
        }
      },
      "resources": {
        "gpus": [
          {
            "pattern": "*",
            "name": "nvidia.com/gpu"
          }
        ],
        "mig": [
          {
            "pattern": "*",
            "name": "nvidia.com/gpu"
          }
        ]
      },
      "sharing": {
        "timeSlicing": {}
      }
    }
    I1209 23:04:40.322943       1 main.go:256] Retreiving plugins.
    I1209 23:04:40.324247       1 factory.go:107] Detected NVML platform: found NVML library
    I1209 23:04:40.324831       1 factory.go:107] Detected non-Tegra platform: /sys/devices/soc0/family file not found
    I1209 23:04:40.325636       1 server.go:165] Starting GRPC server for 'nvidia.com/gpu'
    I1209 23:04:40.326222       1 server.go:117] Starting to serve 'nvidia.com/gpu' on /var/lib/kubelet/device-plugins/nvidia-gpu.sock
    I1209 23:04:40.327360       1 server.go:125] Registered device plugin for 'nvidia.com/gpu' with Kubelet
- namespace: gpu-operator
  pod: nvidia-driver-daemonset-kxx9b
  container: nvidia-driver-ctr
  previous: false
  text: "Done, now waiting for signal\n"
- namespace: gpu-operator
  pod: nvidia-driver-daemonset-xtprq
  container: nvidia-driver-ctr
  previous: false
  text: |2

    ========== NVIDIA Software Installer ==========

    Starting installation of NVIDIA driver version 550.54.14 for Linux kernel version 5.15.0-67-generic

    Stopping NVIDIA persistence daemon...
    Unloading NVIDIA driver kernel modules...
    Unmounting NVIDIA driver rootfs...
    Updating the package cache...
    E: The repository 'http://mirror.example.com/ubuntu focal InRelease' is not signed.
    E: Failed to fetch http://mirror.example.com/ubuntu/dists/focal/InRelease  Clearsigned file isn't valid, got 'NOSPLIT' (does the network require authentication?)
    Stopping NVIDIA persistence daemon...
    Unloading NVIDIA driver kernel modules...
    Unmounting NVIDIA driver rootfs...
- namespace: gpu-operator
  pod: nvidia-driver-daemonset-xtprq
  container: nvidia-driver-ctr
  previous: true
  text: |2

    ========== NVIDIA Software Installer ==========

    Starting installation of NVIDIA driver version 550.54.14 for Linux kernel version 5.15.0-67-generic

    Stopping NVIDIA persistence daemon...
    Unloading NVIDIA driver kernel modules...
    Unmounting NVIDIA driver rootfs...
    Updating the package cache...
    E: The repository 'http://mirror.example.com/ubuntu focal InRelease' is not signed.
    E: Failed to fetch http://mirror.example.com/ubuntu/dists/focal/InRelease  Clearsigned file isn't valid, got 'NOSPLIT' (does the network require authentication?)
    Stopping NVIDIA persistence daemon...
    Unloading NVIDIA driver kernel modules...
    Unmounting NVIDIA driver rootfs...
- namespace: gpu-operator
  pod: nvidia-operator-validator-j76k4
  container: nvidia-operator-validator
  previous: false
  text: "all validations are successful\n"
hosts:
  k8s-fra-n19:
    looked_at: [/proc/modules, /proc/driver/nvidia/version, /etc/os-release, /sys/fs/cgroup/cgroup.controllers, '/dev/char/195:*', /sys/bus/pci/devices/*/vendor, /sys/bus/pci/devices/*/device, /sys/bus/pci/devices/*/class, /sys/bus/pci/devices/*/uevent, /dev/nvidia*, /usr/bin/nvidia-smi, /usr/lib*/libnvidia-ml.so*, /usr/lib*/libcuda.so*, /run/nvidia/driver/dev/nvidia*, /run/nvidia/driver/usr/bin/nvidia-smi, /run/nvidia/driver/usr/lib*/libnvidia-ml.so*, /run/nvidia/driver/usr/lib*/libcuda.so*, /usr/bin/nvidia-container-*, /usr/bin/nvidia-ctk, /usr/bin/nvidia-cdi-hook, /etc/nvidia-container-runtime/config.toml, /usr/local/nvidia/toolkit/nvidia-c*, /usr/local/nvidia/toolkit/.config/*, /etc/containerd/*, /etc/crio/*, /etc/docker/daemon.json, /etc/cdi/*, /var/run/cdi/*, /run/nvidia/validations/*, /var/lib/kubelet/device-plugins/*, /usr/bin/runc, /var/lib/kubelet/config.yaml]
    files:
      /dev/char/195:0: null
      /dev/char/195:1: null
      /dev/char/195:255: null
      /etc/containerd/config.toml: |
        version = 2

        [plugins."io.containerd.grpc.v1.cri".containerd]
        default_runtime_name = "nvidia"

        [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
        runtime_type = "io.containerd.runc.v2"

        [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc.options]
        SystemdCgroup = true

        [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.nvidia]
        runtime_type = "io.containerd.runc.v2"

        [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.nvidia.options]
        BinaryName = "/usr/local/nvidia/toolkit/nvidia-container-runtime"
        SystemdCgroup = true
      /etc/os-release: |
        PRETTY_NAME="Ubuntu 20.04.6 LTS"
        ID=ubuntu
        VERSION_ID="20.04"
      /proc/driver/nvidia/version: |
        NVRM version: NVIDIA UNIX x86_64 Kernel Module  550.54.14  Thu Jul 11 09:41:07 UTC 2024
        GCC version:  gcc version 9.4.0
      /proc/modules: |
        nvidia_uvm 1527808 2 - Live 0x0000000000000000 (POE)
        nvidia_modeset 1306624 0 - Live 0x0000000000000000 (POE)
        nvidia 56717312 41 nvidia_uvm,nvidia_modeset, Live 0x0000000000000000 (POE)
        overlay 151552 38 - Live 0x0000000000000000
      /run/nvidia/driver/dev/nvidia-modeset: null
      /run/nvidia/driver/dev/nvidia-uvm: null
      /run/nvidia/driver/dev/nvidia-uvm-tools: null
      /run/nvidia/driver/dev/nvidia0: null
      /run/nvidia/driver/dev/nvidia1: null
      /run/nvidia/driver/dev/nvidiactl: null
      /run/nvidia/driver/usr/bin/nvidia-smi: null
      /run/nvidia/driver/usr/lib/x86_64-linux-gnu/libcuda.so.1: null
      /run/nvidia/driver/usr/lib/x86_64-linux-gnu/libcuda.so.550.54.14: null
      /run/nvidia/driver/usr/lib/x86_64-linux-gnu/libnvidia-ml.so.1: null
      /run/nvidia/driver/usr/lib/x86_64-linux-gnu/libnvidia-ml.so.550.54.14: null
      /run/nvidia/validations/.driver-ctr-ready: ''
      /run/nvidia/validations/cuda-ready: ''
      /run/nvidia/validations/driver-ready: ''
      /run/nvidia/validations/plugin-ready: ''
      /run/nvidia/validations/toolkit-ready: ''
      /sys/bus/pci/devices/0000:03:00.0/class: "0x030000\n"
      /sys/bus/pci/devices/0000:03:00.0/device: "0x2000\n"
      /sys/bus/pci/devices/0000:03:00.0/uevent: |
        DRIVER=ast
        PCI_CLASS=30000
        PCI_ID=1A03:2000
        PCI_SLOT_NAME=0000:03:00.0
      /sys/bus/pci/devices/0000:03:00.0/vendor: "0x1a03\n"
      /sys/bus/pci/devices/0000:5e:00.0/class: "0x030200\n"
      /sys/bus/pci/devices/0000:5e:00.0/device: "0x2236\n"
      /sys/bus/pci/devices/0000:5e:00.0/uevent: |
        DRIVER=nvidia
        PCI_CLASS=30200
        PCI_ID=10DE:2236
        PCI_SLOT_NAME=0000:5e:00.0
      /sys/bus/pci/devices/0000:5e:00.0/vendor: "0x10de\n"
      /sys/bus/pci/devices/0000:81:00.0/class: "0x030200\n"
      /sys/bus/pci/devices/0000:81:00.0/device: "0x2236\n"
      /sys/bus/pci/devices/0000:81:00.0/uevent: |
        DRIVER=nvidia
        PCI_CLASS=30200
        PCI_ID=10DE:2236
        PCI_SLOT_NAME=0000:81:00.0
      /sys/bus/pci/devices/0000:81:00.0/vendor: "0x10de\n"
      /usr/bin/runc: null
      /usr/local/nvidia/toolkit/.config/nvidia-container-runtime/config.toml: |
        disable-require = false

        [nvidia-container-runtime]
        log-level = "info"
        mode = "auto"
        runtimes = ["runc", "crun"]

        [nvidia-container-runtime.modes.cdi]
        annotation-prefixes = ["cdi.k8s.io/"]
        default-kind = "nvidia.com/gpu"
        spec-dirs = ["/etc/cdi", "/var/run/cdi"]

        [nvidia-container-cli]
        environment = []
        ldconfig = "@/run/nvidia/driver/sbin/ldconfig.real"
        load-kmods = true
        path = "/usr/local/nvidia/toolkit/nvidia-container-cli"
        root = "/run/nvidia/driver"
      /usr/local/nvidia/toolkit/nvidia-container-cli: null
      /usr/local/nvidia/toolkit/nvidia-container-runtime: null
      /usr/local/nvidia/toolkit/nvidia-container-runtime-hook: null
      /usr/local/nvidia/toolkit/nvidia-ctk: null
      /var/lib/kubelet/config.yaml: |
        apiVersion: kubelet.config.k8s.io/v1beta1
        kind: KubeletConfiguration
        cgroupDriver: systemd
        clusterDomain: cluster.local
      /var/lib/kubelet/device-plugins/kubelet.sock: null
      /var/lib/kubelet/device-plugins/kubelet_internal_checkpoint: null
      /var/lib/kubelet/device-plugins/nvidia-gpu.sock: null
    probes:
      nvidia-smi:
        argv: [nvidia-smi, -L]
        exit: 127
        stdout: ''
        stderr: "nvidia-smi: command not found\n"
      toolkit-version:
        argv: [/usr/local/nvidia/toolkit/nvidia-ctk, --version]
        exit: 0
        stdout: |
          NVIDIA Container Toolkit CLI version 1.14.3
          commit: 66445091565cc8fc21cea8d5aa150ce9593a4fc8
        stderr: ''
      oci-runtime-version:
        argv: [/usr/bin/runc, --version]
        exit: 0
        stdout: |
          runc version 1.1.12
          commit: 5d2d36948f374b0fd0fbca43c2086465bf62a95b
          spec: 1.0.2-dev
        stderr: ''
      cri-info:
        argv: [crictl, info]
        exit: 0
        stdout: "{\"status\": {\"conditions\": [{\"type\": \"RuntimeReady\", \"status\": true}, {\"type\": \"NetworkReady\", \"status\": true}]}, \"config\": {\"containerd\": {\"defaultRuntimeName\": \"nvidia\", \"runtimes\": {\"runc\": {\"runtimeType\": \"io.containerd.runc.v2\", \"options\": {\"SystemdCgroup\": true}}, \"nvidia\": {\"runtimeType\": \"io.containerd.runc.v2\", \"options\": {\"BinaryName\": \"/usr/local/nvidia/toolkit/nvidia-container-runtime\", \"SystemdCgroup\": true}}}}, \"enableCDI\": false, \"cdiSpecDirs\": [\"/etc/cdi\", \"/var/run/cdi\"]}}\n"
        stderr: ''
      kernel-log:
        argv: [dmesg, --time-format, iso]
        exit: 0
        stdout: |
          2026-12-09T23:01:09,104729+00:00 Linux version 5.15.0-67-generic #1 SMP
          2026-12-09T23:03:39,104729+00:00 nvidia: loading out-of-tree module taints kernel.
          2026-12-09T23:03:39,105046+00:00 NVRM: loading NVIDIA UNIX x86_64 Kernel Module  550.54.14  Thu Jul 11 09:41:07 UTC 2024
          2026-12-09T23:03:39,105363+00:00 nvidia-uvm: Loaded the UVM driver, major device number 510.
        stderr: ''
      journal:
        argv: [journalctl, -o, short-iso]
        exit: 0
        stdout: |
          2026-12-09T23:01:23+0000 k8s-fra-n19 systemd[1]: Started containerd container runtime.
          2026-12-09T23:01:26+0000 k8s-fra-n19 systemd[1]: Started kubelet: The Kubernetes Node Agent.
        stderr: ''
      services:
        argv: [systemctl, show, -p, 'Id,LoadState,ActiveState', containerd.service, kubelet.service, nvidia-persistenced.service, nvidia-fabricmanager.service, nvidia-cdi-refresh.service]
        exit: 0
        stdout: |
          Id=containerd.service
          LoadState=loaded
          ActiveState=active

          Id=kubelet.service
          LoadState=loaded
          ActiveState=active

          Id=nvidia-persistenced.service
          LoadState=not-found
          ActiveState=inactive

          Id=nvidia-fabricmanager.service
          LoadState=not-found
          ActiveState=inactive

          Id=nvidia-cdi-refresh.service
          LoadState=not-found
          ActiveState=inactive
        stderr: ''
    nvml:
      error: null
      driver_version: 550.54.14
      cuda_version: '12.4'
      gpus:
      - {index: 0, uuid: GPU-a1fbba79-b11c-4703-91ab-c3e071583538, name: NVIDIA A10, pci_bus_id: '00000000:5E:00.0', error: null, memory_total_mib: 23028, memory_used_mib: 8635, utilization_pct: 71, temperature_c: 62, power_w: 112, ecc_uncorrected: 0, remap_pending: false, remap_failed: false, mig_enabled: false, mig_pending: false, mig_devices: []}
      - {index: 1, uuid: GPU-3d6d2246-2d75-4ffb-90a3-470224057abf, name: NVIDIA A10, pci_bus_id: '00000000:81:00.0', error: null, memory_total_mib: 23028, memory_used_mib: 8635, utilization_pct: 71, temperature_c: 62, power_w: 112, ecc_uncorrected: 0, remap_pending: false, remap_failed: false, mig_enabled: false, mig_pending: false, mig_devices: []}
  k8s-fra-n20:
    looked_at: [/proc/modules, /proc/driver/nvidia/version, /etc/os-release, /sys/fs/cgroup/cgroup.controllers, '/dev/char/195:*', /sys/bus/pci/devices/*/vendor, /sys/bus/pci/devices/*/device, /sys/bus/pci/devices/*/class, /sys/bus/pci/devices/*/uevent, /dev/nvidia*, /usr/bin/nvidia-smi, /usr/lib*/libnvidia-ml.so*, /usr/lib*/libcuda.so*, /run/nvidia/driver/dev/nvidia*, /run/nvidia/driver/usr/bin/nvidia-smi, /run/nvidia/driver/usr/lib*/libnvidia-ml.so*, /run/nvidia/driver/usr/lib*/libcuda.so*, /usr/bin/nvidia-container-*, /usr/bin/nvidia-ctk, /usr/bin/nvidia-cdi-hook, /etc/nvidia-container-runtime/config.toml, /usr/local/nvidia/toolkit/nvidia-c*, /usr/local/nvidia/toolkit/.config/*, /etc/containerd/*, /etc/crio/*, /etc/docker/daemon.json, /etc/cdi/*, /var/run/cdi/*, /run/nvidia/validations/*, /var/lib/kubelet/device-plugins/*, /usr/bin/runc, /var/lib/kubelet/config.yaml]
    files:
      /etc/containerd/config.toml: |
        version = 2

        [plugins."io.containerd.grpc.v1.cri".containerd]
        default_runtime_name = "runc"

        [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
        runtime_type = "io.containerd.runc.v2"

        [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc.options]
        SystemdCgroup = true
      /etc/os-release: |
        PRETTY_NAME="Ubuntu 20.04.6 LTS"
        ID=ubuntu
        VERSION_ID="20.04"
      /proc/modules: "overlay 151552 38 - Live 0x0000000000000000\n"
      /sys/bus/pci/devices/0000:03:00.0/class: "0x030000\n"
      /sys/bus/pci/devices/0000:03:00.0/device: "0x2000\n"
      /sys/bus/pci/devices/0000:03:00.0/uevent: |
        DRIVER=ast
        PCI_CLASS=30000
        PCI_ID=1A03:2000
        PCI_SLOT_NAME=0000:03:00.0
      /sys/bus/pci/devices/0000:03:00.0/vendor: "0x1a03\n"
      /sys/bus/pci/devices/0000:5e:00.0/class: "0x030200\n"
      /sys/bus/pci/devices/0000:5e:00.0/device: "0x2236\n"
      /sys/bus/pci/devices/0000:5e:00.0/uevent: |
        PCI_CLASS=30200
        PCI_ID=10DE:2236
        PCI_SLOT_NAME=0000:5e:00.0
      /sys/bus/pci/devices/0000:5e:00.0/vendor: "0x10de\n"
      /sys/bus/pci/devices/0000:81:00.0/class: "0x030200\n"
      /sys/bus/pci/devices/0000:81:00.0/device: "0x2236\n"
      /sys/bus/pci/devices/0000:81:00.0/uevent: |
        PCI_CLASS=30200
        PCI_ID=10DE:2236
        PCI_SLOT_NAME=0000:81:00.0
      /sys/bus/pci/devices/0000:81:00.0/vendor: "0x10de\n"
      /usr/bin/runc: null
      /usr/local/nvidia/toolkit/.config/nvidia-container-runtime/config.toml: |
        disable-require = false

        [nvidia-container-runtime]
        log-level = "info"
        mode = "auto"
        runtimes = ["runc", "crun"]

        [nvidia-container-runtime.modes.cdi]
        annotation-prefixes = ["cdi.k8s.io/"]
        default-kind = "nvidia.com/gpu"
        spec-dirs = ["/etc/cdi", "/var/run/cdi"]

        [nvidia-container-cli]
        environment = []
        ldconfig = "@/run/nvidia/driver/sbin/ldconfig.real"
        load-kmods = true
        path = "/usr/local/nvidia/toolkit/nvidia-container-cli"
        root = "/run/nvidia/driver"
      /usr/local/nvidia/toolkit/nvidia-container-cli: null
      /usr/local/nvidia/toolkit/nvidia-container-runtime: null
      /usr/local/nvidia/toolkit/nvidia-container-runtime-hook: null
      /usr/local/nvidia/toolkit/nvidia-ctk: null
      /var/lib/kubelet/config.yaml: |
        apiVersion: kubelet.config.k8s.io/v1beta1
        kind: KubeletConfiguration
        cgroupDriver: systemd
        clusterDomain: cluster.local
      /var/lib/kubelet/device-plugins/kubelet.sock: null
      /var/lib/kubelet/device-plugins/kubelet_internal_checkpoint: null
    probes:
      nvidia-smi:
        argv: [nvidia-smi, -L]
        exit: 127
        stdout: ''
        stderr: "nvidia-smi: command not found\n"
      toolkit-version:
        argv: [/usr/local/nvidia/toolkit/nvidia-ctk, --version]
        exit: 0
        stdout: |
          NVIDIA Container Toolkit CLI version 1.14.3
          commit: 66445091565cc8fc21cea8d5aa150ce9593a4fc8
        stderr: ''
      oci-runtime-version:
        argv: [/usr/bin/runc, --version]
        exit: 0
        stdout: |
          runc version 1.1.12
          commit: 5d2d36948f374b0fd0fbca43c2086465bf62a95b
          spec: 1.0.2-dev
        stderr: ''
      cri-info:
        argv: [crictl, info]
        exit: 0
        stdout: "{\"status\": {\"conditions\": [{\"type\": \"RuntimeReady\", \"status\": true}, {\"type\": \"NetworkReady\", \"status\": true}]}, \"config\": {\"containerd\": {\"defaultRuntimeName\": \"runc\", \"runtimes\": {\"runc\": {\"runtimeType\": \"io.containerd.runc.v2\", \"options\": {\"SystemdCgroup\": true}}}}, \"enableCDI\": false, \"cdiSpecDirs\": [\"/etc/cdi\", \"/var/run/cdi\"]}}\n"
        stderr: ''
      kernel-log:
        argv: [dmesg, --time-format, iso]
        exit: 0
        stdout: "2026-12-13T22:31:42,104729+00:00 Linux version 5.15.0-67-generic #1 SMP\n"
        stderr: ''
      journal:
        argv: [journalctl, -o, short-iso]
        exit: 0
        stdout: |
          2026-12-13T22:31:56+0000 k8s-fra-n20 systemd[1]: Started containerd container runtime.
          2026-12-13T22:31:59+0000 k8s-fra-n20 systemd[1]: Started kubelet: The Kubernetes Node Agent.
        stderr: ''
      services:
        argv: [systemctl, show, -p, 'Id,LoadState,ActiveState', containerd.service, kubelet.service, nvidia-persistenced.service, nvidia-fabricmanager.service, nvidia-cdi-refresh.service]
        exit: 0
        stdout: |
          Id=containerd.service
          LoadState=loaded
          ActiveState=active

          Id=kubelet.service
          LoadState=loaded
          ActiveState=active

          Id=nvidia-persistenced.service
          LoadState=not-found
          ActiveState=inactive

          Id=nvidia-fabricmanager.service
          LoadState=not-found
          ActiveState=inactive

          Id=nvidia-cdi-refresh.service
          LoadState=not-found
          ActiveState=inactive
        stderr: ''
    nvml: {error: ERROR_LIBRARY_NOT_FOUND, driver_version: null, cuda_version: null, gpus: []}
