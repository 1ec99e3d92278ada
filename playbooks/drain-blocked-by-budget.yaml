cause: drain-blocked-by-budget
link: driver
summary: The driver cannot be replaced, because a disruption budget allows no eviction.
what: The driver manager retries an eviction that a PodDisruptionBudget refuses, for as long as it is refused.
prevent: Give GPU workloads budgets that allow one disruption.
rules:
  - {when: [budget-refuses, gpus-held], confidence: confirmed}
  - {when: [budget-refuses], confidence: likely}
  - {when: [upgrade-stops-at-budget], confidence: likely}
explains: [driver-in-use, driver-upgrade-failed, runtime, toolkit, plugin, validator, workloads]
in_text: {budget-refuses: decisive}
remedies:
  - {id: drain-node, status: possible, reason: Works once the budget allows a disruption.}
  - {id: retry-driver-upgrade, status: possible, when: [upgrade-failed], reason: Needed once the budget allows a disruption.}
next_steps:
  - do: Add a replica on another node, or have the workload's owner relax the budget. An upgrade that has not failed yet then goes on by itself.
