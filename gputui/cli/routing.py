"""Decides where the config's `via` and `ssh_to` apply. An option on the command line always does."""

import os
import sys
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gputui.cli import connecting, options

if TYPE_CHECKING:
    from gputui.session import Session

KUBELET_FOLDERS = (Path("/var/lib/kubelet"), Path("/var/lib/k0s/kubelet"), Path("/var/snap/microk8s"))


def _may_include_this_machine(nodes: Collection[str]) -> bool:
    """Its own host is read directly, which works even while its sshd or kubelet is down."""
    if not nodes:
        return any(map(os.path.isdir, KUBELET_FOLDERS))
    return os.uname().nodename.lower().partition(".")[0] in {node.partition(".")[0] for node in nodes}


def _offer_pods(session: "Session") -> None:
    """A line in a file is no consent to a privileged pod in whichever cluster is current."""
    from msgspec.structs import replace

    from gputui.evidence.text import plain

    question = plain(f"Start a temporary privileged pod on each node that is read, in {session.context}?")
    can_ask = sys.stdin.isatty() and sys.stderr.isatty()
    if can_ask and session.context and not session.read_only and click.confirm(question, err=True):
        options.give("via", "pod")
        session.reach.route = replace(session.reach.route, via="pod")


def session(*named: str | None, looks: bool = False) -> "Session":
    """Connects a command, in which the user has named those nodes."""
    nodes = list(filter(None, named))
    told = options.given("via") or options.given("ssh_to")
    via = "none" if told or _may_include_this_machine(nodes) else options.config().via
    if via == "ssh":
        options.give("via", via)
    connected = connecting.connector(looks=looks)()
    if via == "pod" and nodes:
        _offer_pods(connected)
    return connected


def for_app(connects: bool = True) -> None:
    """The app asks about a helper pod itself, and its `o` key needs the destination even without a transport."""
    if options.setting("from"):
        return
    config = options.config()
    options.give("ssh_to", options.given("ssh_to") or config.ssh_to)
    if connects and config.via == "ssh" and not options.given("via") and not _may_include_this_machine(()):
        options.give("via", "ssh")
