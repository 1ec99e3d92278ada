"""Evidence of more than one of the demo's hosts."""

from gputui.sources.host import Route


def with_hosts(world, *nodes):
    assert world.session.reach.now(nodes, Route("ssh")) == {}
    return world.session.observe(nodes)
