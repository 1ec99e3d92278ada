# Constructed, not recorded: a node with a driver and the toolkit's packages.
kind: GputuiCapture
version: 1
taken: '2027-01-02T03:00:00Z'
context: kubeadm-cri-o
listed:
- Node
- Pod
- DaemonSet
- Event
- RuntimeClass
- PodDisruptionBudget
- ClusterPolicy
objects:
- apiVersion: v1
  kind: Node
  metadata:
    name: gpu-1
    uid: 5d1c9e0a
    labels:
      kubernetes.io/arch: amd64
  status:
    conditions:
    - type: Ready
      status: 'True'
    nodeInfo:
      osImage: Rocky Linux 9.6 (Blue Onyx)
      kubeletVersion: v1.32.3
      containerRuntimeVersion: cri-o://1.32.3
hosts:
  gpu-1:
    looked_at:
    - '*'
    files:
      /sys/bus/pci/devices/0000:17:00.0/vendor: '0x10de'
      /sys/bus/pci/devices/0000:17:00.0/class: '0x030200'
      /sys/bus/pci/devices/0000:17:00.0/uevent: |
        DRIVER=nvidia
        PCI_ID=10DE:27B8
      /proc/modules: |
        nvidia_uvm 1527808 0 - Live
        nvidia 56717312 1 nvidia_uvm, Live
      /proc/driver/nvidia/version: 'NVRM version: NVIDIA UNIX x86_64 Kernel Module  570.133.20  '
      /sys/fs/cgroup/cgroup.controllers: null
      /usr/lib64/libnvidia-ml.so.570.133.20: null
      /usr/bin/nvidia-smi: null
      /usr/bin/nvidia-ctk: null
      /usr/bin/nvidia-container-runtime: null
      /sbin/ldconfig: null
      /etc/nvidia-container-runtime/config.toml: |
        [nvidia-container-cli]
        ldconfig = "@/sbin/ldconfig"

        [nvidia-container-runtime]
        mode = "auto"
        runtimes = ["runc", "crun"]
      /var/lib/kubelet/config.yaml: 'cgroupDriver: systemd'
      /usr/bin/crun: null
      /etc/crio/crio.conf.d/10-crio.conf: |
        [crio.runtime]
        default_runtime = "crun"

        [crio.runtime.runtimes.crun]
        runtime_path = "/usr/libexec/crio/crun"
        monitor_path = "/usr/libexec/crio/conmon"
    probes:
      nvidia-smi:
        stdout: 'GPU 0: NVIDIA L4 (UUID: GPU-6f1b43ae)'
      kernel-log:
        stdout: ''
      toolkit-version:
        stdout: NVIDIA Container Toolkit CLI version 1.17.8
      services:
        stdout: |
          Id=crio.service
          LoadState=loaded
          ActiveState=active

          Id=kubelet.service
          LoadState=loaded
          ActiveState=active
      oci-runtime-version:
        stdout: crun version 1.21
      cri-info:
        stdout: '{"runtimeHandlers": [{"name": "crun"}]}'
    nvml:
      driver_version: 570.133.20
      gpus:
      - index: 0
        uuid: GPU-6f1b43ae
        name: NVIDIA L4
