"""Evidence that a test hands to the app itself."""

import threading

from msgspec.structs import replace

from gputui.repair.assessment import assess
from gputui.sources.meters import RecordedMeter
from gputui.sources.monitor import Reading
from gputui.stack.fleet import Fleet


class Feed:
    """Stands in for a session's monitor, so that a test decides what arrives and when."""

    def __init__(self, session):
        self.session, self.evidence, self.latest = session, session.observe(), None
        self.connected = threading.Event()
        session.monitor, session.meter = self.monitor, RecordedMeter({})

    def monitor(self, publish):
        self._publish = publish
        return self

    def run(self):
        self.connected.set()

    def stop(self, *_):
        return 0

    focus = refresh = stop

    def send(self, evidence=None, **how):
        assert self.connected.wait(30)
        fleet = Fleet(evidence or self.evidence, self.latest and self.latest.fleet)
        self.latest = assess(fleet, earlier=self.latest)
        self._publish(self.latest, Reading(fleet, **how))


def with_copies(evidence, original, names):
    def renamed(item, name, **fields):
        return replace(item, metadata=replace(item.metadata, name=name, uid=name), **fields)

    (node,) = [each for each in evidence.objects["Node"] if each.name == original]
    pods = [each for each in evidence.objects["Pod"] if each.spec.node_name == original]
    more = {
        "Node": [renamed(node, name) for name in names],
        "Pod": [renamed(p, f"{p.name}-{name}", spec=replace(p.spec, node_name=name)) for name in names for p in pods],
    }
    return replace(evidence, objects=evidence.objects | {k: (*evidence.objects[k], *v) for k, v in more.items()})
