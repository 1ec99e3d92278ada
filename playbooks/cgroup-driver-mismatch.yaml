cause: cgroup-driver-mismatch
link: runtime
summary: The NVIDIA runtime and the kubelet use different cgroup drivers.
what: Each containerd runtime has its own SystemdCgroup option, and the one for nvidia differs from the kubelet's choice.
prevent: Copy the default runtime's options when you add the nvidia one.
signatures:
  wrong-path:
    in: [containers]
    match:
      - /sys/fs/cgroup/\S*\.service/kubepods\S*\.slice\S* no such file
      - expected cgroupsPath to be of format \\?"slice:prefix:name
rules:
  - {when: [wrong-path], confidence: confirmed}
  - {when: [cgroup-drivers-differ, sandbox-keeps-changing], confidence: likely}
in_text: {wrong-path: decisive}
show: [cgroup-drivers-differ]
explains: [toolkit, plugin, validator, workloads]
remedies:
  - {id: match-cgroup-driver, status: recommended, reason: Sets the runtime's SystemdCgroup as the kubelet has it and restarts the engine.}
