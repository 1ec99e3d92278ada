"""Decides where the config's `via` and `ssh_to` apply. An option on the command line always does."""

import os
import sys
from collections.abc import Collection
from pathlib import Path

import click

from gputui.cli import options

KUBELET_FOLDERS = (Path("/var/lib/kubelet"), Path("/var/lib/k0s/kubelet"), Path("/var/snap/microk8s"))


def _may_include_this_machine(nodes: Collection[str]) -> bool:
    """Its own host is read directly, which works even while its sshd or kubelet is down."""
    if not nodes:
        return any(map(os.path.isdir, KUBELET_FOLDERS))
    return os.uname().nodename.lower().partition(".")[0] in {node.partition(".")[0] for node in nodes}


def _consents_to_pods(nodes: Collection[str]) -> bool:
    """A line in a file is no consent to a privileged pod in whichever cluster is current."""
    if not nodes or options.setting("read_only") or not (sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    context = f"context {options.setting('context')}" if options.setting("context") else "the current context"
    return click.confirm(f"Start a temporary privileged pod on each node that is read, in {context}?", err=True)


def for_command(*named: str | None) -> None:
    """Call it before connecting, with the nodes that the user has named."""
    if options.setting("from") or options.given("via") or options.given("ssh_to"):
        return
    nodes, via = list(filter(None, named)), options.config().via
    if via != "none" and not _may_include_this_machine(nodes) and (via == "ssh" or _consents_to_pods(nodes)):
        options.give("via", via)


def for_app(connects: bool = True) -> None:
    """The app asks about a helper pod itself, and its `o` key needs the destination even without a transport."""
    if options.setting("from"):
        return
    config = options.config()
    options.give("ssh_to", options.given("ssh_to") or config.ssh_to)
    if connects and config.via == "ssh" and not options.given("via") and not _may_include_this_machine(()):
        options.give("via", "ssh")
