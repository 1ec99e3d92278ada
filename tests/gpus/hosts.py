"""Evidence of more than one of the demo's hosts."""

from msgspec.structs import replace

from gputui.sources.collector import Collector


def with_hosts(world, *nodes):
    evidence = world.session.observe()
    for name in nodes:
        there = Collector(world.cluster, world.simulation.machines[name], world.clock).observe()
        evidence = replace(evidence, hosts=evidence.hosts | there.hosts)
    return evidence
