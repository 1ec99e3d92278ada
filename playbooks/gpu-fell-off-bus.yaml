cause: gpu-fell-off-bus
link: gpus
summary: A GPU fell off the PCI bus.
what: >-
  The driver can no longer reach the GPU. Power, heat, a riser or the card itself is at fault, and no
  change to software brings it back.
look_alikes: >-
  Lost device access also lowers allocatable while the plugin keeps running, but there the host still sees
  every GPU. Here, restarting the plugin would make it forget the fault.
prevent: Check power, cooling and seating. A GPU that does it twice should be replaced.
rules:
  - {when: [gpu-lost], confidence: confirmed}
show: [gpus-not-on-offer, gpu-identities]
explains: [gpu-needs-reset, no-gpu-on-node, device-access-lost, cdi-spec-stale, crun-denies-devices, driver-missing, validator-cannot-find-driver, fabric-manager-down, workloads]
remedies:
  - {id: quarantine-node, status: recommended, reason: Keeps new pods away until the hardware has been checked.}
  - {id: restart-plugin, status: blocked, reason: It would make the plugin advertise the faulty GPU again.}
next_steps:
  - do: Run `nvidia-bug-report.sh` for the vendor before you power-cycle the node.
