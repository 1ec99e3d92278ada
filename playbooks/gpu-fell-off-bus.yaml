cause: gpu-fell-off-bus
link: gpus
summary: A GPU fell off the PCI bus.
what: >-
  The driver can no longer reach the GPU. Power, heat, a riser or the card itself is at fault, and no
  change to software brings it back.
look_alikes: >-
  Lost device access also lowers allocatable while the plugin keeps running, but there the host still sees
  every GPU. Here, restarting the plugin would make it forget the fault.
decided_by: Pass --via, or press o in the app, so that gputui can read the kernel log.
prevent: Check power, cooling and seating. A GPU that does it twice should be replaced.
signatures:
  unreachable:
    in: [nvidia-smi]
    match:
      - 'Unable to determine the device handle for (?i:GPU).*(?:Unknown Error|Not Found)'
      - 'NVIDIA.*\(rev ff\)'
  called-lost:
    in: [plugin, validator, containers, workloads]
    match: (?i:GPU is lost)|ERROR_GPU_IS_LOST|NVMLError_GpuIsLost
  power-state:
    in: [pasted]
    match: 'nvidia \S+ (?:Unable to|can.t) change power state.*inaccessible'
rules:
  - {when: [gpu-lost], confidence: confirmed}
  - {when: [unreachable], unless: [gpu-needs-reset, gpu-memory-fault], confidence: likely}
  - {when: [called-lost], unless: [host-gpus-work], confidence: likely}
  - {when: [one-gpu-unreadable], unless: [host-seen], confidence: possible, rank: 5}
  - {when: [smi-finds-no-device], unless: [host-seen, node-booting], confidence: possible, rank: 2}
in_text: {called-lost: decisive, one-gpu-unreadable: 7, unreachable: 8, power-state: 8, smi-finds-no-device: 2, none-allocatable: 1}
show: [gpus-not-on-offer, gpu-identities]
explains: [gpu-withdrawn, gpu-needs-reset, no-gpu-on-node, device-access-lost, cdi-spec-stale, crun-denies-devices, driver-missing, validator-cannot-find-driver, fabric-manager-down, workloads]
remedies:
  - {id: quarantine-node, status: recommended, reason: Keeps new pods away until the hardware has been checked.}
  - {id: restart-plugin, status: blocked, reason: It would make the plugin advertise the faulty GPU again.}
next_steps:
  - do: Run `nvidia-bug-report.sh` for the vendor before you power-cycle the node.
