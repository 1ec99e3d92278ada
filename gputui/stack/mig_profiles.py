"""The MIG profiles of each GPU model, and how many instances of each fit on one GPU."""

import re

from gputui.stack.node import NodeView

# The first pattern that the model's name matches counts.
_PROFILES = {
    r"\bA30\b": {"1g.6gb": 4, "2g.12gb": 2, "4g.24gb": 1},
    r"\bA[18]00\b.*40GB": {"1g.5gb": 7, "1g.10gb": 4, "2g.10gb": 3, "3g.20gb": 2, "4g.20gb": 1, "7g.40gb": 1},
    r"\bH[18]00 NVL": {"1g.12gb": 7, "1g.24gb": 4, "2g.24gb": 3, "3g.47gb": 2, "4g.47gb": 1, "7g.94gb": 1},
    r"\b[AH][18]00\b.*80GB|\bH[18]00 PCIe": {
        "1g.10gb": 7,
        "1g.20gb": 4,
        "2g.20gb": 3,
        "3g.40gb": 2,
        "4g.40gb": 1,
        "7g.80gb": 1,
    },
    r"\bH200\b": {"1g.18gb": 7, "2g.35gb": 3, "3g.71gb": 2, "7g.141gb": 1},
    r"\bB200\b": {"1g.23gb": 7, "1g.45gb": 4, "2g.45gb": 3, "3g.90gb": 2, "4g.90gb": 1, "7g.180gb": 1},
}


def gpu_models(view: NodeView) -> list[str]:
    labelled = view.labels.get("nvidia.com/gpu.product", "").replace("-", " ")
    return sorted({gpu.name for gpu in view.host.gpus if gpu.name}) or list(filter(None, [labelled]))


def mig_profiles(view: NodeView) -> dict[str, int]:
    """Those that split every GPU of the node alike."""
    tables = [
        next((table for pattern, table in _PROFILES.items() if re.search(pattern, model)), {})
        for model in gpu_models(view)
    ]
    return {name: n for table in tables[:1] for name, n in table.items() if all(t.get(name) == n for t in tables)}
