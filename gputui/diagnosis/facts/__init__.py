"""The facts that playbooks name. A fact holds when it returns evidence.

No evidence may mean "false" or "not seen", so where the difference matters, each side is its own fact.
"""

from gputui.diagnosis.facts import cluster, driver, node, operator, plugin, runtime, toolkit
from gputui.diagnosis.facts.registry import CLUSTER_FACTS, FACTS

__all__ = ["CLUSTER_FACTS", "FACTS", "cluster", "driver", "node", "operator", "plugin", "runtime", "toolkit"]
