"""Turns the shared options into a session, or into a recording."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from gputui.cli.options import setting

if TYPE_CHECKING:
    from gputui.session import Session
    from gputui.viewing import Viewer


def connector(may_prompt: bool = True, looks: bool = False) -> Callable[[], "Session"]:
    """The TUI connects in the background, where click's context is out of reach.

    A command that `looks` starts with a look at the whole cluster.
    """
    if setting("from"):
        raise click.UsageError("Recorded evidence can only be looked at: this command needs the live system.")
    context = click.get_current_context()
    kubeconfig, chosen, read_only = setting("kubeconfig"), setting("context"), bool(setting("read_only"))
    guarded = tuple(setting("read_only_contexts") or ())
    route = {name: setting(name) for name in ("via", "ssh_to", "helper_image", "helper_namespace") if setting(name)}

    if may_prompt and "ssh_to" in route:
        route.setdefault("via", "ssh")  # In the app, it only says where o leads.

    from gputui.sources.kube_api import KubeApi, open_cluster  # Before all else, so that the requests leave early.

    def connect() -> "Session":
        cluster = open_cluster(kubeconfig, chosen)
        if not (looks or isinstance(cluster, KubeApi)) and chosen and chosen not in (cluster.contexts or ()):
            raise cluster
        if looks and isinstance(cluster, KubeApi):
            cluster.start_listing(nodes_first=not may_prompt)  # The app draws them before the pods are in.
        from gputui.session import Session
        from gputui.sources.host import Route

        session = Session.connect(cluster, kubeconfig, read_only, Route(**route), guarded)
        session.may_prompt = may_prompt and sys.stdin.isatty()
        context.call_on_close(session.close)
        return session

    return connect


def viewer(may_prompt: bool = True) -> Callable[[], "Viewer"]:
    """A file is read at once, so that its errors come before the app opens."""
    if source := setting("from"):
        if setting("via"):
            raise click.UsageError("Give --from or --via, not both.")
        from gputui.viewing import Recording

        recording = Recording(source)
        return lambda: recording
    return connector(may_prompt, looks=True)
