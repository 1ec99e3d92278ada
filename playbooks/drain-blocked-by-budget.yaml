cause: drain-blocked-by-budget
link: driver
summary: The driver cannot be replaced, because a disruption budget allows no eviction.
what: The driver manager retries an eviction that a PodDisruptionBudget refuses, for as long as it is refused.
signatures:
  budget:
    in: [driver]
    match: violate the pod's disruption budget
rules:
  - {when: [budget, gpus-held], confidence: confirmed}
explains: [driver-in-use, runtime, toolkit, plugin, validator]
remedies:
  - {id: drain-node, status: possible, reason: Works once the budget allows a disruption.}
next_steps:
  - do: Add a replica on another node, or have the workload's owner relax the budget. The upgrade then goes on by itself.
