- id: h0
  cause: no-gpu-on-node
  decisive: true
  text: |
    modprobe: ERROR: could not insert 'nvidia': No such device
    [  12.4] NVRM: No NVIDIA GPU found.
- id: h1
  cause: no-gpu-on-node
  decisive: false
  text: |
    WARNING: You do not appear to have an NVIDIA GPU supported by the 535.104.05 NVIDIA Linux graphics driver installed in this system.
- id: h2
  cause: gpu-fell-off-bus
  decisive: true
  text: |
    Unable to determine the device handle for GPU 0000:3B:00.0: GPU is lost.  Reboot the system to recover this GPU
- id: h3
  cause: gpu-fell-off-bus
  decisive: false
  text: |
    Unable to determine the device handle for GPU2: 0000:41:00.0: Unknown Error
- id: h4
  cause: gpu-fell-off-bus
  decisive: true
  text: |
    I0412 03:11:09.1 1 health.go:185] XidCriticalError: Xid=79 on Device=GPU-1a2b; marking device as unhealthy.
- id: h5
  cause: gpu-fell-off-bus
  decisive: false
  text: |
    3b:00.0 3D controller: NVIDIA Corporation GA100 [A100 PCIe 40GB] (rev ff)
- id: h6
  cause: gpu-memory-error
  decisive: true
  text: |
    RuntimeError: CUDA error: uncorrectable ECC error encountered
- id: h7
  cause: gpu-memory-error
  decisive: true
  text: |
    kernel: NVRM: Xid (PCI:0000:07:00): 64, pid='<unknown>', name=<unknown>, Row Remapper: Error: (0x000000001b2c) - All reserved rows for bank are remapped
- id: h8
  cause: gpu-memory-error
  decisive: true
  text: |2
        Retired Pages
            Single Bit ECC                    : 0
            Double Bit ECC                    : 2
            Pending Page Blacklist            : Yes
- id: h9
  cause: gpu-needs-reset
  decisive: true
  text: |
    NVRM: Xid (PCI:0000:18:00): 154, GPU recovery action changed from 0x0 (None) to 0x1 (GPU Reset Required)
- id: h10
  cause: gpu-needs-reset
  decisive: true
  text: |2
        Product Brand                         : GPU requires reset
        GPU Recovery Action                   : Reset
- id: h11
  cause: gpu-needs-reset
  decisive: false
  text: |
    NVRM: GPU 0000:01:00.0: RmInitAdapter failed! (0x62:0x40:1860)
    NVRM: _kgspBootGspRm: unexpected WPR2 already up, cannot proceed with booting GSP
- id: h12
  cause: gpu-pci-unassigned
  decisive: true
  text: |
    pci 0000:0b:00.0: BAR 1: no space for [mem size 0x1000000000 64bit pref]
    NVRM: The system BIOS may have misconfigured your GPU.
    nvidia: probe of 0000:0b:00.0 failed with error -1
- id: h13
  cause: gpu-pci-unassigned
  decisive: true
  text: |
    NVRM: This PCI I/O region assigned to your NVIDIA device is invalid: NVRM: BAR0 is 0M @ 0x0 (PCI:0000:13:00.0)
- id: h14
  cause: gpu-inforom-corrupt
  decisive: true
  text: |
    WARNING: infoROM is corrupted at gpu 0000:86:00.0
- id: h15
  cause: driver-missing
  decisive: false
  text: |
    NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver. Make sure that the latest NVIDIA driver is installed and running.
- id: h16
  cause: driver-missing
  decisive: true
  text: |
    modprobe: FATAL: Module nvidia not found in directory /lib/modules/5.15.0-119-generic
- id: h17
  cause: driver-missing
  decisive: false
  text: |
    RuntimeError: Found no NVIDIA driver on your system. Please check that you have an NVIDIA GPU and installed a driver from http://www.nvidia.com/Download/index.aspx
- id: h18
  cause: driver-missing
  decisive: false
  text: |
    E0811 10:01:22.1 1 factory.go:93] Failed to initialize NVML: Driver Not Loaded.
- id: h19
  cause: driver-incomplete
  decisive: true
  text: |
    nvidia 0000:01:00.0: Direct firmware load for nvidia/550.90.07/gsp_ga10x.bin failed with error -2
- id: h20
  cause: driver-incomplete
  decisive: true
  text: |
    modprobe: FATAL: Module nvidia-uvm not found in directory /lib/modules/6.1.0-18-amd64
- id: h21
  cause: driver-incomplete
  decisive: false
  text: |
    nvidia-container-cli: mount error: stat failed: /dev/nvidia-uvm: no such file or directory: unknown
- id: h22
  cause: driver-library-mismatch
  decisive: true
  text: |
    NVRM: API mismatch: the client has the version 535.183.01, but
    NVRM: this kernel module has the version 535.171.04.  Please
- id: h23
  cause: driver-library-mismatch
  decisive: true
  text: |
    cudaGetDeviceCount returned 803
    -> system has unsupported display driver / cuda driver combination
- id: h24
  cause: driver-library-mismatch
  decisive: true
  text: |
    error starting plugins: nvml init failed: ERROR_LIB_RM_VERSION_MISMATCH
- id: h25
  cause: driver-blocked-by-other-module
  decisive: true
  text: |
    ERROR: The Nouveau kernel driver is currently in use by your system.  This driver is incompatible with the NVIDIA driver, and must be disabled before proceeding.
- id: h26
  cause: driver-blocked-by-other-module
  decisive: true
  text: "01:00.0 3D controller [0302]: NVIDIA Corporation TU104GL [Tesla T4] [10de:1eb8] (rev a1)\n\tKernel driver in use: nouveau\n\tKernel modules: nvidiafb, nouveau\n"
- id: h27
  cause: driver-blocked-by-other-module
  decisive: true
  text: |
    NVRM: The NVIDIA probe routine was not called for 1 device(s).
    NVRM: This can occur when another driver was loaded and
    NVRM: obtained ownership of the NVIDIA device(s).
- id: h28
  cause: driver-unsigned
  decisive: true
  text: |
    modprobe: ERROR: could not insert 'nvidia': Required key not available
- id: h29
  cause: driver-unsigned
  decisive: true
  text: |
    modprobe: ERROR: could not insert 'nvidia': Operation not permitted
    Lockdown: modprobe: unsigned module loading is restricted; see man kernel_lockdown.7
- id: h30
  cause: driver-wrong-for-gpu
  decisive: true
  text: |
    NVRM: The NVIDIA GPU 0000:01:00.0 (PCI ID: 10de:2b85)
    NVRM: installed in this system requires use of the NVIDIA open kernel modules.
- id: h31
  cause: driver-wrong-for-gpu
  decisive: true
  text: |
    NVRM: The NVIDIA GPU 0000:00:1e.0 (PCI ID: 10de:2941)
    NVRM: installed in this system is not supported by the
    NVRM: NVIDIA 470.82.01 driver release.
- id: h32
  cause: fabric-manager-down
  decisive: true
  text: |
    UserWarning: CUDA initialization: Unexpected error from cudaGetDeviceCount(). Error 802: system not yet initialized
- id: h33
  cause: fabric-manager-down
  decisive: true
  text: |
    × nvidia-fabricmanager.service - NVIDIA fabric manager service
         Loaded: loaded (/lib/systemd/system/nvidia-fabricmanager.service; enabled)
         Active: failed (Result: exit-code) since Tue 2025-03-04 10:11:12 UTC; 2h ago
- id: h34
  cause: fabric-manager-down
  decisive: false
  text: |2
        Fabric
            State                             : In Progress
            Status                            : N/A
- id: h35
  cause: vgpu-unlicensed
  decisive: true
  text: |
    nvidia-gridd[1123]: Failed to acquire/renew license from license server. (Info: http://10.0.0.1:7070/request; NVIDIA Virtual Compute Server - Error: [1,7E2,2,0[7000000B,0,702C7]]
- id: h36
  cause: vgpu-unlicensed
  decisive: true
  text: |
    nvidia-gridd: Valid GRID license not found. GPU features and performance will be restricted.
- id: h37
  cause: driver-container-conflicts-with-host
  decisive: false
  text: |
    ERROR: An NVIDIA kernel module 'nvidia-drm' appears to already be loaded in your kernel.
- id: h38
  cause: driver-container-conflicts-with-host
  decisive: false
  text: |
    Unloading NVIDIA driver kernel modules...
    nvidia_drm 77824 4
    nvidia_modeset 1306624 2 nvidia_drm
    Could not unload NVIDIA driver kernel modules, driver is in use
- id: h39
  cause: driver-in-use
  decisive: false
  text: |
    rmmod: ERROR: Module nvidia_uvm is in use
- id: h40
  cause: driver-in-use
  decisive: false
  text: |
    time=2025-11-02T10:00:00Z level=warning msg=Failed to unload kernel module nvidia: resource temporarily unavailable
- id: h41
  cause: drain-blocked-by-emptydir
  decisive: true
  text: |
    error: unable to drain node "gpu1" due to error:cannot delete Pods with local storage (use --delete-local-data to override): monitoring/prometheus-0
- id: h42
  cause: drain-blocked-by-emptydir
  decisive: true
  text: |
    Warning  GPUDriverUpgrade  node/gpu1  Failed to drain the node, cannot delete Pods with local storage (use --delete-emptydir-data to override): ml/vllm-0
- id: h43
  cause: drain-blocked-by-budget
  decisive: true
  text: |
    error when evicting pods/"triton-0" -n "ml" (will retry after 5s): Cannot evict pod as it would violate the pod's disruption budget.
- id: h44
  cause: driver-upgrade-failed
  decisive: true
  text: |2
        "nvidia.com/gpu-driver-upgrade-state": "upgrade-failed",
- id: h45
  cause: driver-upgrade-failed
  decisive: true
  text: |
    Normal  GPUDriverUpgrade  2m  nvidia-gpu-operator  Successfully updated node state label to upgrade-failed
- id: h46
  cause: driver-image-missing
  decisive: true
  text: |
    Failed to pull image "nvcr.io/nvidia/driver:550.54.15-rocky9.3": reading manifest 550.54.15-rocky9.3 in nvcr.io/nvidia/driver: manifest unknown
- id: h47
  cause: driver-image-missing
  decisive: false
  text: |
    gpu-operator   nvidia-driver-daemonset-x7k2p   0/1   ImagePullBackOff   0   12m
- id: h48
  cause: driver-image-missing
  decisive: false
  text: |
    Normal BackOff 2m kubelet Back-off pulling image "nvcr.io/nvidia/driver:535-5.15.0-1057-aws-ubuntu22.04"
- id: h49
  cause: kernel-headers-unavailable
  decisive: true
  text: |
    E: Unable to locate package linux-headers-6.8.12-4-pve
    E: Couldn't find any package by glob 'linux-headers-6.8.12-4-pve'
- id: h50
  cause: kernel-headers-unavailable
  decisive: true
  text: |
    ERROR: Unable to find the kernel source tree for the currently running kernel.  Please make sure you have installed the kernel source files for your kernel
- id: h51
  cause: kernel-headers-unavailable
  decisive: true
  text: |
    Error! Your kernel headers for kernel 6.1.0-21-amd64 cannot be found at /lib/modules/6.1.0-21-amd64/build or /lib/modules/6.1.0-21-amd64/source.
- id: h52
  cause: driver-packages-unreachable
  decisive: true
  text: |
    Updating the package cache...
    Errors during downloading metadata for repository 'rhel-8-for-x86_64-baseos-rpms':
      - Status code: 403 for https://mirror.example.com/content/dist/rhel8/8/x86_64/baseos/os/repodata/repomd.xml
    FATAL: failed to reach RHEL package repositories. Ensure that the cluster can access the proper networks.
- id: h53
  cause: driver-packages-unreachable
  decisive: true
  text: |
    W: GPG error: https://mirror.example.com/compute/cuda/repos/ubuntu2004/x86_64  InRelease: The following signatures couldn't be verified because the public key is not available: NO_PUBKEY A4B469963BF863CC
- id: h54
  cause: driver-too-old-for-kernel
  decisive: true
  text: |
    /usr/src/nvidia-535.104.05/kernel/nvidia/os-mlock.c:42:12: error: implicit declaration of function 'follow_pfn'; did you mean 'follow_pte'? [-Werror=implicit-function-declaration]
- id: h55
  cause: driver-too-old-for-kernel
  decisive: false
  text: |
    Error! Bad return status for module build on kernel: 6.11.0-17-generic (x86_64)
    Consult /var/lib/dkms/nvidia/535.154.05/build/make.log for more information.
- id: h56
  cause: driver-too-old-for-kernel
  decisive: true
  text: |
    /usr/src/nvidia-470.82.01/kernel/common/inc/nv-linux.h:25:10: fatal error: stdarg.h: No such file or directory
    make[2]: *** [scripts/Makefile.build:297: nvidia/nv.o] Error 1
- id: h57
  cause: runtime-not-configured
  decisive: false
  text: |
    failed to find runtime handler nvidia from runtime list map[crun:0xc0001 runc:0xc0002]
- id: h58
  cause: runtime-not-configured
  decisive: false
  text: |
    docker: Error response from daemon: could not select device driver "" with capabilities: [[gpu]].
- id: h59
  cause: runtime-not-configured
  decisive: false
  text: |
    docker: Error response from daemon: unknown or invalid runtime name: nvidia.
- id: h60
  cause: runtime-not-used
  decisive: false
  text: |
    E1105 1 factory.go:112] Incompatible strategy detected auto
    E1105 1 factory.go:113] If this is a GPU node, did you configure the NVIDIA Container Toolkit?
- id: h61
  cause: runtime-not-used
  decisive: false
  text: |
    OCI runtime exec failed: exec failed: unable to start container process: exec: "nvidia-smi": executable file not found in $PATH: unknown
- id: h62
  cause: runtime-not-used
  decisive: false
  text: |
    ImportError: libcuda.so.1: cannot open shared object file: No such file or directory
- id: h63
  cause: runtime-restart-pending
  decisive: false
  text: |
    failed to get sandbox runtime: no runtime for "nvidia" is configured
- id: h64
  cause: runtime-dropin-not-loaded
  decisive: false
  text: |
    INFO[0000] Wrote updated config to /etc/crio/conf.d/99-nvidia.toml
    Failed to create pod sandbox: failed to find runtime handler nvidia from runtime list
- id: h65
  cause: runtime-config-invalid
  decisive: true
  text: |
    failed to load plugin io.containerd.grpc.v1.cri" error="invalid plugin config: no corresponding runtime configured in `containerd.runtimes` for `containerd` `default_runtime_name = \"nvidia\""
- id: h66
  cause: runtime-config-invalid
  decisive: true
  text: |
    containerd: failed to load TOML: /etc/containerd/config.toml: (142, 2): duplicated tables
- id: h67
  cause: runtime-binary-missing
  decisive: true
  text: |
    level=fatal msg="validating runtime config: runtime validation: invalid runtime_path for runtime 'nvidia': \"stat /usr/bin/nvidia-container-runtime: no such file or directory\""
- id: h68
  cause: runtime-binary-missing
  decisive: true
  text: |
    OCI runtime create failed: unable to retrieve OCI runtime error (open /run/containerd/log.json: no such file or directory): exec: "nvidia-container-runtime": executable file not found in $PATH: unknown
- id: h69
  cause: runtime-class-missing
  decisive: true
  text: |
    Error from server (Forbidden): pods "t" is forbidden: pod rejected: RuntimeClass "nvidia-cdi" not found
- id: h70
  cause: runtime-class-missing
  decisive: true
  text: |
    Failed to create pod sandbox: runtimeclass.node.k8s.io "nvidia" not found
- id: h71
  cause: cgroup-driver-mismatch
  decisive: true
  text: |
    runc create failed: expected cgroupsPath to be of format "slice:prefix:name" for systemd cgroups, got "/kubepods/besteffort/pod1/abc" instead
- id: h72
  cause: toolkit-wrong-containerd
  decisive: true
  text: |
    level=error msg="error running nvidia-toolkit: unable to setup runtime: unable to restart containerd: unable to signal containerd: unable to dial: dial unix /runtime/sock-dir/containerd.sock: connect: connection refused"
- id: h73
  cause: device-access-lost
  decisive: false
  text: |
    pynvml.NVMLError_Unknown: Unknown Error
- id: h74
  cause: device-access-lost
  decisive: false
  text: |
    I0910 1 health.go:122] Marking device GPU-8a1 as unhealthy: Unknown Error
    I0910 1 server.go:265] 'nvidia.com/gpu' device marked unhealthy: GPU-8a1
- id: h75
  cause: crun-denies-devices
  decisive: false
  text: |
    crun version 1.21
    $ kubectl exec t -- nvidia-smi
    Failed to initialize NVML: Unknown Error
- id: h76
  cause: toolkit-no-cgroups
  decisive: true
  text: |
    [nvidia-container-cli]
    no-cgroups = true
    $ sudo docker run --gpus all ubuntu nvidia-smi
    Failed to initialize NVML: Unknown Error
- id: h77
  cause: toolkit-driver-root-wrong
  decisive: false
  text: |
    nvidia-container-cli: initialization error: change root failed: no such file or directory: unknown
- id: h78
  cause: toolkit-ldconfig-fails
  decisive: true
  text: |
    nvidia-container-cli: ldcache error: open failed: /sbin/ldconfig.real: no such file or directory: unknown
- id: h79
  cause: toolkit-ignores-device-list
  decisive: false
  text: |
    level=warning msg="Ignoring devices specified in NVIDIA_VISIBLE_DEVICES in unprivileged container"
- id: h80
  cause: toolkit-ignores-device-list
  decisive: true
  text: |
    insufficient privileges to read device list from NVIDIA_VISIBLE_DEVICES envvar
- id: h81
  cause: host-security-denial
  decisive: true
  text: |
    type=AVC msg=audit(1700000000.1:99): avc:  denied  { getattr } for  pid=221 comm="nvidia-smi" path="/dev/nvidiactl" scontext=system_u:system_r:container_t:s0 tcontext=system_u:object_r:xserver_misc_device_t:s0 tclass=chr_file permissive=0
- id: h82
  cause: host-security-denial
  decisive: true
  text: |
    nvidia-container-cli: mount error: failed to add device rules: unable to generate new device filter program from existing programs: unable to create new device filters program: load program: invalid argument: last insn is not an exit or jmp
- id: h83
  cause: cdi-spec-missing
  decisive: false
  text: |
    Error: setting up CDI devices: unresolvable CDI devices nvidia.com/gpu=all
- id: h84
  cause: cdi-spec-missing
  decisive: false
  text: |
    CDI device injection failed: unresolvable CDI devices k8s.device-plugin.nvidia.com/gpu=GPU-1b2c3d4e-0000-0000-0000-000000000000
- id: h85
  cause: cdi-spec-stale
  decisive: true
  text: |
    error mounting "/usr/lib/x86_64-linux-gnu/libcuda.so.550.120" to rootfs at "/usr/lib/x86_64-linux-gnu/libcuda.so.550.120": stat /usr/lib/x86_64-linux-gnu/libcuda.so.550.120: no such file or directory
- id: h86
  cause: cdi-spec-stale
  decisive: false
  text: |
    failed to inject devices: failed to stat CDI host device "/dev/dri/card1": no such file or directory
- id: h87
  cause: cdi-spec-conflict
  decisive: true
  text: |
    conflicting device "nvidia.com/gpu=0" (specs "/etc/cdi/nvidia.yaml", "/etc/cdi/nvidia.json")
- id: h88
  cause: cdi-spec-unusable
  decisive: true
  text: |
    error running createContainer hook #0: fork/exec /usr/bin/nvidia-cdi-hook: no such file or directory
- id: h89
  cause: cdi-spec-unusable
  decisive: true
  text: |
    failed to load CDI Spec invalid CDI Spec: the spec version must be at least v0.6.0
- id: h90
  cause: cdi-device-unknown
  decisive: false
  text: |
    failed to inject CDI devices: unresolvable CDI devices management.nvidia.com/gpu=GPU-1b2c3d4e-0000-0000-0000-000000000000: unknown
- id: h91
  cause: node-not-ready
  decisive: true
  text: |
    NAME    STATUS     ROLES    AGE   VERSION
    gpu-1   NotReady   <none>   41d   v1.30.2
- id: h92
  cause: node-not-ready
  decisive: true
  text: |2
      Ready            Unknown   Mon, 03 Mar 2025 10:00:00 +0000   NodeStatusUnknown   Kubelet stopped posting node status.
- id: h93
  cause: operand-image-unavailable
  decisive: true
  text: |
    Failed to pull image "nvcr.io/nvidia/k8s/container-toolkit:v1.17.8-ubuntu20.04": failed to authorize: failed to fetch anonymous token: 401 Unauthorized
- id: h94
  cause: operand-image-unavailable
  decisive: true
  text: |
    nvidia-device-plugin-daemonset-5xk2p   0/1   ErrImagePull   0   3m
- id: h95
  cause: node-not-labelled
  decisive: true
  text: |
    {"level":"info","logger":"controllers.ClusterPolicy","msg":"WARNING: NFD labels missing in the cluster, GPU nodes cannot be discovered."}
- id: h96
  cause: node-not-labelled
  decisive: false
  text: |
    {"level":"info","logger":"controllers.ClusterPolicy","msg":"No GPU node found, watching for new nodes to join the cluster.","hasNFDLabels":true}
- id: h97
  cause: operands-left-paused
  decisive: false
  text: |2
        nvidia.com/gpu.deploy.device-plugin: paused-for-mig-change
- id: h98
  cause: operands-refused
  decisive: true
  text: |
    Error creating: pods "nvidia-device-plugin-daemonset-abcde" is forbidden: violates PodSecurity "baseline:latest": hostPath volumes (volume "device-plugin")
- id: h99
  cause: operands-refused
  decisive: true
  text: |
    Warning FailedCreate daemonset/nvidia-driver-daemonset Error creating: insufficient quota to match these scopes: [{PriorityClass In [system-node-critical system-cluster-critical]}]
- id: h100
  cause: operands-refused
  decisive: true
  text: |
    Warning FailedCreate daemonset/nvidia-container-toolkit-daemonset Error creating: admission webhook "validate.kyverno.svc-fail" denied the request: disallow-privileged-containers
- id: h101
  cause: validator-driver-root-race
  decisive: true
  text: |
    failed to generate container "ab" spec: failed to generate spec: lstat /run/nvidia/driver/dev/nvidiactl: no such file or directory
- id: h102
  cause: validator-cannot-find-driver
  decisive: false
  text: |
    running command chroot with args [/run/nvidia/driver nvidia-smi]
    chroot: failed to run command 'nvidia-smi': No such file or directory
    command failed, retrying after 5 seconds
- id: h103
  cause: validator-dev-char-fails
  decisive: true
  text: |
    Error: error validating driver installation: error creating symlink creator: failed to create NVIDIA device nodes: failed to create device node nvidiactl: failed to determine major: invalid device node
    Failed to create symlinks under /dev/char that point to all possible NVIDIA character devices.
- id: h104
  cause: plugin-missing
  decisive: false
  text: |
    0/3 nodes are available: 3 Insufficient nvidia.com/gpu. preemption: 0/3 nodes are available: 3 No preemption victims found for incoming pod.
- id: h105
  cause: plugin-not-tolerating-taint
  decisive: false
  text: |
    0/4 nodes are available: 1 node(s) had taint {sku: gpu}, that the pod didn't tolerate, 3 node(s) didn't match Pod's node affinity.
- id: h106
  cause: plugin-discovery-fails
  decisive: false
  text: |
    E0101 1 main.go:173] error starting plugins: error getting plugins: unable to create plugins: failed to construct resource managers: invalid device discovery strategy
- id: h107
  cause: plugin-cannot-register
  decisive: true
  text: |
    Could not contact Kubelet. Did you enable the device plugin feature gate?
- id: h108
  cause: plugin-cannot-register
  decisive: true
  text: |
    E0101 1 main.go:160] failed to create FS watcher for /var/lib/kubelet/device-plugins/: no such file or directory
- id: h110
  cause: plugin-config-invalid
  decisive: true
  text: |
    E0101 1 main.go:96] error starting plugins: unable to load config: unable to finalize config: unable to parse config file: error parsing config file: unmarshal error: error converting YAML to JSON: yaml: line 4: did not find expected key
- id: h111
  cause: plugin-config-invalid
  decisive: true
  text: |
    I0101 1 main.go:246] Label change detected: nvidia.com/device-plugin.config=a100-40gb
    E0101 1 main.go:129] specified config a100-40gb does not exist
- id: h112
  cause: plugin-out-of-resources
  decisive: true
  text: |
    nvidia-device-plugin-daemonset-7pq2x   0/1   OOMKilled   14 (2m ago)   1h
- id: h113
  cause: plugin-out-of-resources
  decisive: true
  text: |
    Memory cgroup out of memory: Killed process 8812 (nvidia-device-p) total-vm:1432kB, anon-rss:51200kB
- id: h114
  cause: plugin-too-old-for-gpu
  decisive: false
  text: |
    error starting plugins: error building device map: error visiting device: error building Device: error getting device memory: ERROR_NOT_SUPPORTED
- id: h115
  cause: mps-daemon-not-ready
  decisive: true
  text: |
    Error 805: MPS client failed to connect to the MPS control daemon or the MPS server
- id: h116
  cause: mig-no-instances
  decisive: true
  text: |
    error building device map: invalid MIG configuration: at least one device with migEnabled=true was not configured correctly: error visiting device: device 0 has no MIG devices configured
- id: h117
  cause: mig-no-instances
  decisive: true
  text: |
    | MIG devices:                                                                |
    |=============================================================================|
    |  No MIG devices found                                                       |
- id: h118
  cause: mig-strategy-mismatch
  decisive: true
  text: |
    all devices on the node must be configured with the same migEnabled value
- id: h119
  cause: mig-strategy-mismatch
  decisive: true
  text: |
    nvidia.com/gpu.product=NVIDIA-A100-SXM4-40GB-MIG-INVALID
- id: h120
  cause: mig-change-stuck
  decisive: true
  text: |
    Warning: MIG mode is in pending enable state for GPU 00000000:00:04.0:Not Supported
    Reboot the system or try nvidia-smi --gpu-reset to make MIG mode effective on GPU 00000000:00:04.0
- id: h121
  cause: mig-change-stuck
  decisive: false
  text: |
    nvidia.com/mig.config=all-1g.10gb
    nvidia.com/mig.config.state=failed
- id: h122
  cause: mig-permission-missing
  decisive: true
  text: |
    error getting MIG profile: error getting parent memory info: Insufficient Permissions
- id: h123
  cause: cuda-newer-than-driver
  decisive: true
  text: |
    RuntimeError: The NVIDIA driver on your system is too old (found version 11040). Please update your GPU driver
- id: h124
  cause: cuda-newer-than-driver
  decisive: false
  text: |
    cudaErrorInsufficientDriver: CUDA driver version is insufficient for CUDA runtime version
- id: h125
  cause: cuda-newer-than-driver
  decisive: true
  text: |
    CUDA error: the provided PTX was compiled with an unsupported toolchain.
- id: h126
  cause: gpus-all-allocated
  decisive: false
  text: |
    0/2 nodes are available: 2 Insufficient nvidia.com/mig-1g.10gb.
- id: h127
  cause: request-cannot-fit
  decisive: true
  text: |
    The Pod "t" is invalid: spec.containers[0].resources.limits[nvidia.com/gpu]: Invalid value: "500m": must be an integer
- id: h128
  cause: pod-admission-failed
  decisive: false
  text: |
    Pod was rejected: Allocate failed due to requested number of devices unavailable for nvidia.com/gpu. Requested: 1, Available: 0, which is unexpected
- id: h129
  cause: gpu-replaced
  decisive: false
  text: |
    nvidia-container-cli: device error: GPU-8e3c1f2a-0000-0000-0000-000000000000: unknown device: unknown
- id: h130
  cause: null
  decisive: false
  text: |
    Stopping NVIDIA persistence daemon...
    Unloading NVIDIA driver kernel modules...
    Updating the package cache...
    Resolving Linux kernel version...
    Installing Linux kernel headers...
    WARNING: The nvidia-drm module will not be installed. As a result, DRM-KMS will not function with this installation of the NVIDIA driver.
    Skipping BTF generation for nvidia.ko due to unavailability of vmlinux
    Starting NVIDIA fabric manager daemon...
    Done, now waiting for signal
- id: h131
  cause: null
  decisive: false
  text: |
    + echo 'Resolving Linux kernel version...'
    + '[' -z 5.14.0-427.el9.x86_64 ']'
    + trap 'echo '\''Caught signal'\''; exit 1' HUP INT QUIT PIPE TERM
    + modprobe nvidia
    + modprobe nvidia-uvm
    Done, now waiting for signal
- id: h132
  cause: null
  decisive: false
  text: |
    level=warning msg="Error signaling containerd, attempt 1/6: unable to dial: dial unix /runtime/sock-dir/containerd.sock: connect: connection refused"
    level=info msg="Successfully signaled containerd"
    level=info msg="Waiting for signal"
- id: h133
  cause: null
  decisive: false
  text: |
    level=warning msg="Could not locate /dev/nvidia-modeset: pattern /dev/nvidia-modeset not found"
    level=warning msg="Could not locate nvidia-fabricmanager/socket: pattern nvidia-fabricmanager/socket not found"
    level=warning msg="Could not locate nvidia/535.1/gsp*.bin: pattern not found"
    level=info msg="Generated CDI spec with version 0.8.0"
- id: h134
  cause: null
  decisive: false
  text: |
    running command chroot with args [/run/nvidia/driver nvidia-smi]
    chroot: failed to run command 'nvidia-smi': No such file or directory
    command failed, retrying after 5 seconds
    running command chroot with args [/run/nvidia/driver nvidia-smi]
    | NVIDIA-SMI 535.104.05   Driver Version: 535.104.05   CUDA Version: 12.2 |
    all validations are successful
- id: h136
  cause: null
  decisive: false
  text: |
    Shutting down all GPU clients in Kubernetes by disabling their component-specific nodeSelector labels
    Current value of 'nvidia.com/gpu.deploy.device-plugin=true'
    level=fatal msg="Assertion failure: selected configuration not currently applied"
    Applying the selected MIG config to the node
    MIG configuration applied successfully
    Changing the 'nvidia.com/mig.config.state' node label to 'success'
- id: h137
  cause: null
  decisive: false
  text: |
    level=info msg="Not collecting NvSwitch metrics; no switches to monitor"
    level=info msg="Not collecting CPU metrics: This request is serviced by a module of DCGM that is not currently loaded"
    # HELP DCGM_FI_DEV_XID_ERRORS Value of the last XID error encountered.
    DCGM_FI_DEV_XID_ERRORS{gpu="0",err_code="0",err_msg="No Error"} 0
    # HELP DCGM_FI_DEV_UNCORRECTABLE_REMAPPED_ROWS Number of remapped rows for uncorrectable errors
    DCGM_FI_DEV_ROW_REMAP_FAILURE{gpu="0"} 0
- id: h138
  cause: null
  decisive: false
  text: |2
        MIG Mode
            Current                           : Disabled
            Pending                           : Disabled
        GPU Reset Status
            Reset Required                    : No
            Drain and Reset Recommended       : No
        GPU Recovery Action                   : None
        ECC Errors
            Volatile
                DRAM Uncorrectable            : 0
            Aggregate
                DRAM Uncorrectable            : 2
        Remapped Rows
            Uncorrectable Error               : 1
            Pending                           : No
            Remapping Failure Occurred        : No
        Fabric
            State                             : Completed
            Status                            : Success
- id: h139
  cause: null
  decisive: false
  text: |
    Name:   gpu-1
    Labels: nvidia.com/gpu.deploy.driver=pre-installed
            nvidia.com/gpu-driver-upgrade-state=upgrade-done
    Taints: nvidia.com/gpu=present:NoSchedule
    Conditions:
      Ready  True  KubeletReady  kubelet is posting ready status
    Capacity:
      nvidia.com/gpu: 4
    Allocatable:
      nvidia.com/gpu: 4
    Events:
      Normal  NodeNotReady  50m  kubelet  Node gpu-1 status is now: NodeNotReady
      Normal  NodeReady     49m  kubelet  Node gpu-1 status is now: NodeReady
- id: h140
  cause: null
  decisive: false
  text: |
    [0.4] pci 0000:17:00.0: BAR 8: no space for [mem size 0x1000000000 64bit pref]
    [0.4] pci 0000:17:00.0: BAR 8: failed to assign [mem size 0x1000000000 64bit pref]
    [9.1] nvidia: module verification failed: signature and/or required key missing - tainting kernel
    [9.2] NVRM: loading NVIDIA UNIX Open Kernel Module for x86_64  570.86.15
- id: h141
  cause: null
  decisive: false
  text: |
    [0.0] Kernel is locked down from EFI Secure Boot mode; see man kernel_lockdown.7
    [0.0] Command line: ro modprobe.blacklist=nouveau nouveau.modeset=0
    [3.1] Lockdown: systemd: /dev/mem,kmem,port is restricted; see man kernel_lockdown.7
    [3.3] i915 0000:00:02.0: Direct firmware load for i915/x.bin failed with error -2
    [9.2] NVRM: loading NVIDIA UNIX x86_64 Kernel Module  550.54.15
- id: h142
  cause: null
  decisive: false
  text: |
    NVRM: Xid (PCI:0000:3b:00): 31, pid=8812, name=python, Ch 00000010, intr 00000000. MMU Fault: ENGINE GRAPHICS
    NVRM: Xid (PCI:0000:3b:00): 45, pid=8812, name=python, Ch 00000011
- id: h143
  cause: null
  decisive: false
  text: |
    NVIDIA GPU driver is already pre-installed on the node, disabling the containerized driver on the node
    node/gpu-1 labeled
- id: h144
  cause: null
  decisive: false
  text: |
    Warning  FailedCreatePodSandBox  5m (x8 over 7m)  kubelet  Failed to create pod sandbox: failed to get sandbox runtime: no runtime for "nvidia" is configured
    Normal   Pulled   4m  kubelet  Container image "nvcr.io/nvidia/k8s-device-plugin:v0.17.0" already present on machine
    Normal   Started  4m  kubelet  Started container nvidia-device-plugin
- id: h145
  cause: null
  decisive: false
  text: |
    NAME                                  DESIRED CURRENT READY UP-TO-DATE AVAILABLE NODE SELECTOR
    nvidia-device-plugin-daemonset        2 2 2 2 2 nvidia.com/gpu.deploy.device-plugin=true
    nvidia-device-plugin-mps-control-daemon 0 0 0 0 0 nvidia.com/gpu.deploy.device-plugin=true,nvidia.com/mps.capable=true
    nvidia-driver-daemonset               0 0 0 0 0 nvidia.com/gpu.deploy.driver=true
    nvidia-mig-manager                    0 0 0 0 0 nvidia.com/gpu.deploy.mig-manager=true
- id: h146
  cause: null
  decisive: false
  text: |
    #no-cgroups = false
    accept-nvidia-visible-devices-envvar-when-unprivileged = true
    ldconfig = "@/sbin/ldconfig.real"
    #root = "/run/nvidia/driver"
- id: h147
  cause: null
  decisive: false
  text: |2
        vGPU Software Licensed Product
            License Status                    : Licensed (Expiry: 2027-1-3 10:0:0 GMT)
    nvidia-gridd: Failed to acquire license from 10.0.0.1 (Info: NVIDIA vCS - Error: timeout)
    nvidia-gridd: License acquired successfully. (Info: 10.0.0.1, NVIDIA Virtual Compute Server)
- id: h148
  cause: null
  decisive: false
  text: |
    I0101 1 server.go:139] Could not register device plugin: context deadline exceeded
    I0101 1 main.go:200] Failed to start one or more plugins. Retrying in 30s...
    I0101 1 server.go:146] Registered device plugin for 'nvidia.com/gpu' with Kubelet
- id: h149
  cause: null
  decisive: false
  text: |
    torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 20.00 MiB. GPU 0 has a total capacity of 22 GiB
- id: h150
  cause: null
  decisive: false
  text: |
    Failed to pull image "registry.example.com/web/nginx:9": manifest unknown
    avc:  denied  { read } for  pid=1 comm="httpd" name="index.html" tclass=file permissive=0
    fluent-bit: too many open files
- id: h151
  cause: null
  decisive: false
  text: "01:00.0 3D controller: NVIDIA Corporation TU104GL [Tesla T4] (rev a1)\n\tKernel driver in use: nvidia\n\tKernel modules: nvidiafb, nouveau, nvidia_drm, nvidia\n"
- id: h152
  cause: driver-blocked-by-other-module
  decisive: true
  text: |
    nouveau  2433024  1
    modprobe: ERROR: could not insert 'nvidia': No such device
- id: h153
  cause: driver-wrong-for-gpu
  decisive: false
  text: |
    modprobe: ERROR: could not insert 'nvidia': No such device
- id: h154
  cause: gpu-needs-reset
  decisive: false
  text: |
    $ nvidia-smi
    No devices were found
- id: h155
  cause: gpu-needs-reset
  decisive: true
  text: |
    GPU Recovery Action   : Reboot
- id: h156
  cause: null
  decisive: false
  text: |
    GPU Recovery Action   : None
    Reset Required   : No
- id: h157
  cause: gpu-fell-off-bus
  decisive: true
  text: |
    DCGM_FI_DEV_XID_ERRORS{gpu="1",Hostname="gpu-1"} 79
- id: h158
  cause: gpu-memory-error
  decisive: true
  text: |
    DCGM_FI_DEV_ROW_REMAP_FAILURE{gpu="1"} 1
- id: h159
  cause: null
  decisive: false
  text: |
    DCGM_FI_DEV_XID_ERRORS{gpu="1"} 43
    DCGM_FI_DEV_GPU_TEMP{gpu="1"} 79
    DCGM_FI_DEV_ROW_REMAP_FAILURE{gpu="1"} 0
- id: h160
  cause: gpu-memory-error
  decisive: true
  text: |
    Volatile
        SRAM Uncorrectable Parity : 0
        DRAM Uncorrectable : 3
- id: h161
  cause: null
  decisive: false
  text: |
    Volatile
        DRAM Uncorrectable : 0
    Aggregate
        DRAM Uncorrectable : 3
- id: h162
  cause: driver-library-mismatch
  decisive: true
  text: |
    NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  570.86.15  Release Build
    /usr/lib64/libnvidia-ml.so.570.124.06
- id: h163
  cause: null
  decisive: false
  text: |
    NVRM version: NVIDIA UNIX x86_64 Kernel Module  550.120  Fri
    libnvidia-ml.so.550.120 libcuda.so.560.35.03
- id: h164
  cause: driver-library-mismatch
  decisive: false
  text: |
    Error 804: forward compatibility was attempted on non supported HW
- id: h165
  cause: driver-missing
  decisive: false
  text: |
    nvidia-persistenced: Failed to query NVIDIA devices. Please ensure that the NVIDIA device files exist
- id: h166
  cause: kernel-headers-unavailable
  decisive: true
  text: |
    E: Version '6.8.0-31.31' for 'linux-headers-6.8.0-31-generic' was not found
- id: h167
  cause: driver-upgrade-failed
  decisive: true
  text: |
    NAME    STATUS   GPU-DRIVER-UPGRADE-STATE
    gpu-1   Ready    upgrade-failed
- id: h168
  cause: mig-no-instances
  decisive: true
  text: |
    |  No MIG devices found  |
    RuntimeError: No CUDA GPUs are available
- id: h169
  cause: runtime-not-configured
  decisive: true
  text: |
    "default-runtime": "nvidia",
    Container Runtime Version:  containerd://1.7.2
    Incompatible platform detected
- id: h170
  cause: device-access-lost
  decisive: false
  text: |
    Capacity:
      cpu: 8
      nvidia.com/gpu: 2
      pods: 110
    Allocatable:
      cpu: 8
      nvidia.com/gpu: 0
- id: h171
  cause: null
  decisive: false
  text: |
    Capacity:
      nvidia.com/gpu: 0
      nvidia.com/gpu.shared: 8
    Allocatable:
      nvidia.com/gpu: 0
      nvidia.com/gpu.shared: 8
- id: h172
  cause: null
  decisive: false
  text: |
    Warning  Unhealthy  9m  kubelet  Startup probe failed: NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver.
    nvidia-driver-daemonset-a1b2c   1/1   Running   0   12m
- id: h173
  cause: driver-missing
  decisive: false
  text: |
    Warning  Unhealthy  9m  kubelet  Startup probe failed: NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver.
    nvidia-driver-daemonset-a1b2c   1/1   Running   0   12m
    nvidia-driver-daemonset-d4e5f   0/1   Running   3   70m
- id: h174
  cause: runtime-not-used
  decisive: false
  text: |
    CUDA driver version is insufficient for CUDA runtime version
- id: h175
  cause: plugin-config-invalid
  decisive: true
  text: |
    MountVolume.SetUp failed for volume "config" : configmap "time-slicing" not found
- id: h176
  cause: null
  decisive: false
  text: |
    MountVolume.SetUp failed for volume "config" : configmap "web" not found
- id: h177
  cause: null
  decisive: false
  text: |
    Updating the package cache...
- id: h178
  cause: gpu-fell-off-bus
  decisive: true
  text: |
    error getting device handle for index '1': ERROR_GPU_IS_LOST
- id: h179
  cause: gpu-fell-off-bus
  decisive: false
  text: |
    nvidia-container-cli: detection error: nvml error: unknown error
- id: h180
  cause: gpu-needs-reset
  decisive: true
  text: |
    nvidia-container-cli: detection error: nvml error: gpu requires reset
- id: h181
  cause: gpu-memory-error
  decisive: true
  text: |
    RuntimeError: cudaErrorECCUncorrectable
- id: h182
  cause: gpu-memory-error
  decisive: true
  text: |
    remapped_rows.pending, remapped_rows.failure
    No, No
    Yes, No
- id: h183
  cause: null
  decisive: false
  text: |
    remapped_rows.pending, remapped_rows.failure
    No, No
    No, No
- id: h184
  cause: driver-missing
  decisive: false
  text: |
    nvml init failed: ERROR_DRIVER_NOT_LOADED
- id: h185
  cause: driver-library-mismatch
  decisive: true
  text: |
    failed call to cuInit: CUDA_ERROR_SYSTEM_DRIVER_MISMATCH
- id: h186
  cause: device-access-lost
  decisive: false
  text: |
    nvml init failed: ERROR_UNKNOWN
- id: h187
  cause: runtime-not-used
  decisive: false
  text: |
    NVMLError_LibraryNotFound
- id: h188
  cause: runtime-not-used
  decisive: false
  text: |
    Cannot load libcuda.so.1
- id: h189
  cause: cuda-newer-than-driver
  decisive: false
  text: |
    CUDARuntimeError: cudaErrorInsufficientDriver
- id: h190
  cause: cuda-newer-than-driver
  decisive: true
  text: |
    Driver does not support the required nvenc API version. Required: 13.0 Found: 12.2
- id: h191
  cause: fabric-manager-down
  decisive: true
  text: |
    cudaGetDeviceCount returned 802
    -> system not yet initialized
- id: h192
  cause: plugin-cannot-register
  decisive: false
  text: |
    err="failed to dial device plugin: timeout" path="/var/lib/kubelet/device-plugins/nvidia-gpu.sock"
- id: h193
  cause: driver-image-missing
  decisive: true
  text: |
    Back-off pulling image "nvcr.io/nvidia/driver:570.86.15-debian12"
- id: h194
  cause: gpu-memory-error
  decisive: true
  text: |
    NVRM: Xid (PCI:0000:1b:00): 140, An uncorrectable ECC error detected
    NVRM: GPU 0000:1b:00.0: RmInitAdapter failed! (0x62:0x40:1860)
- id: h195
  cause: gpu-pci-unassigned
  decisive: true
  text: |
    pci 0000:0b:00.0: BAR 1 [mem size 0x800000000 64bit pref]: failed to assign
    nvidia 0000:0b:00.0: probe with driver nvidia failed with error -1
- id: h196
  cause: null
  decisive: false
  text: |
    pci 0000:b1:00.0: BAR 1: failed to assign [mem size 0x800000000 64bit pref]
    NVRM: loading NVIDIA UNIX x86_64 Kernel Module 550.54
- id: h197
  cause: gpu-pci-unassigned
  decisive: true
  text: |
    06:00.0 3D controller: NVIDIA Corporation GP102GL [Tesla P40] (rev a1)
    Region 1: Memory at <unassigned> (64-bit, prefetchable)
- id: h198
  cause: null
  decisive: false
  text: |
    06:00.0 3D controller: NVIDIA Corporation GP102GL [Tesla P40] (rev a1)
    07:00.0 Ethernet controller: Intel Corporation X710
    Region 1: Memory at <unassigned> (64-bit, prefetchable)
- id: h199
  cause: driver-wrong-for-gpu
  decisive: true
  text: |
    The Tesla K80 is supported through the NVIDIA 470.xx legacy Linux graphics drivers.
- id: h200
  cause: driver-upgrade-failed
  decisive: true
  text: |
    NAME UPGRADE-STATE
    gpu-b upgrade-failed
- id: h201
  cause: driver-packages-unreachable
  decisive: true
  text: |
    Errors during downloading metadata for repository 'baseos':
- id: h202
  cause: toolkit-ldconfig-fails
  decisive: true
  text: |
    error running createContainer hook #2: stderr: Error updating ldcache: pivot_root .: invalid argument
- id: h203
  cause: cdi-spec-missing
  decisive: false
  text: |
    failed to discover GPU vendor from CDI: no known GPU vendor found
- id: h204
  cause: cdi-spec-stale
  decisive: true
  text: |
    failed to fulfil mount request: open /usr/lib64/libnvidia-egl-gbm.so.1.1.1: no such file or directory
- id: h205
  cause: null
  decisive: false
  text: |
    libnvidia-egl-gbm.so.1: cannot open shared object file: No such file or directory
