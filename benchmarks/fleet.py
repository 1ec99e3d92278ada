"""Times gputui beside kubectl and k9s on a fleet in the lab's control plane. Each function prints rows of a table."""

import json
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from benchmarks import cluster, objects
from benchmarks.link import linked
from benchmarks.measure import RUNS, App, median, report, row, to_the_end, until_shown
from tests.lab.layout import REPO

K9S = ("k9s", "--splashless", "-c", "nodes")
KUBECTL = ("kubectl", "get", "pods", "-A")
DIAGNOSE = ("gputui", "diagnose")
A_NODE, A_FINDING, LIVE = "node-0000", "|".join(cluster.FAULTS), "● live"
CHANGES_A_SECOND = 50
_STORED_RUN = REPO / "tests/repair/journals/version-1/runs/20270102-030000"


@contextmanager
def _meanwhile(work, *arguments):
    """In a process of its own, where it cannot delay the measuring."""
    process = get_context("spawn").Process(target=work, args=arguments)
    process.start()
    yield process
    process.join()
    assert process.exitcode == 0


def _beside(what, mine, peer):
    row(what, mine, peer, f"{mine.seconds / peer.seconds:.2f}×")


def every_fault_is_found(nodes):
    found = json.loads(subprocess.run([*DIAGNOSE, "-o", "json"], capture_output=True).stdout)
    causes = sorted((node, each["cause"]) for each in found["findings"] for node in each["nodes"])
    planted = [(objects.node_name(number), cause) for number in range(nodes) if (cause := cluster.fault_of(number))]
    assert causes == planted, set(causes) ^ set(planted)
    row("Planted faults found, and nothing else", f"{len(causes)} of {len(planted)}")


def launches(nodes, runs=RUNS):
    ours = (partial(until_shown, ["gputui"], shown) for shown in (A_NODE, A_FINDING))
    table, finding, k9s = median(*ours, partial(until_shown, K9S, A_NODE), runs=runs)
    _beside("Launch to the node table", table, k9s)
    _beside("Launch to the first finding", finding, k9s)
    _beside("`diagnose`", *median(partial(to_the_end, DIAGNOSE), partial(to_the_end, KUBECTL), runs=runs))


def alone(nodes):
    """At this size, k9s, kubectl and the server that answers them do not fit into 24 GB together."""
    report("Launch to the node table", partial(until_shown, ["gputui"], A_NODE), runs=3)
    report("Launch to the first finding", partial(until_shown, ["gputui"], A_FINDING), runs=3)
    report("`diagnose`", partial(to_the_end, DIAGNOSE), runs=3)


def _offered(nodes):
    return sum(map(cluster.gpus_on_offer, range(nodes)))


def change_to_screen(app, nodes, rounds=10):
    """A healthy node loses a GPU, and gets it back."""
    times, chance = [], random.Random(0)
    for lost in (1, 0) * rounds:
        since = time.monotonic()
        cluster.store([objects.node(1, 8 - lost)])
        times.append(app.until(f"{_offered(nodes) - lost}/{8 * nodes}", since))
        app.idle(chance.uniform(0.5, 1))
    return f"{statistics.median(times):.2f} s, at most {max(times):.2f} s"


def at_rest(nodes):
    with App(*K9S) as k9s:
        k9s.until(A_NODE)
        k9s.idle(20)
        (their_cpu, their_output), theirs = k9s.load(30), k9s.megabytes
    with App("gputui") as app:
        app.until(LIVE)
        app.idle(3)
        cpu, output = app.load(120)
        memory = f"{app.megabytes:.0f} MB, at most {app.peak_megabytes:.0f} MB"
        row("Memory with the fleet open", memory, f"{theirs:.0f} MB", f"{app.megabytes / theirs:.2f}×")
        row("Idle CPU", f"{cpu:.1f}%", f"{their_cpu:.1f}%")
        row("Idle output", f"{output:.0f} B/s", f"{their_output:.0f} B/s")
        row("Change to screen", change_to_screen(app, nodes))


def under_churn(nodes):
    with App("gputui") as app:
        app.until(LIVE)
        with _meanwhile(cluster.churn, nodes, 90 * CHANGES_A_SECOND, CHANGES_A_SECOND):
            app.idle(3)
            row(f"CPU under {CHANGES_A_SECOND} pod changes a second", f"{app.load(60)[0]:.1f}%")
            row("Change to screen meanwhile", change_to_screen(app, nodes))


def keys(nodes):
    with App("gputui") as app:
        app.until(LIVE)
        app.idle(2)
        app.press("\t")
        times = {"move": [app.press(key) for key in "j" * 40 + "k" * 20]}
        opened = [(app.press("\r", "Validator"), app.press("\x1b", "─ Nodes")) for _ in range(40)]
        times["open a node"], times["go back"] = zip(*opened, strict=True)
        app.press("/")
        app.press("node-0", f"of {nodes}")
        times["filter"] = [app.press(key, f"of {nodes}") for key in "12\x7f\x7f" * 10]
        for what, each in times.items():
            row(f"Key to paint, {what}", f"{1000 * statistics.quantiles(each, n=20)[-1]:.0f} ms")
        app.press("\r")
        app.press("v", "Who holds")
        app.idle(10)
        row("The fleet's live GPU view", "{:.1f}% CPU, {:.0f} B/s".format(*app.load(30)))


def traffic(nodes):
    with linked() as link:
        for argv in (DIAGNOSE, KUBECTL):
            to_the_end(argv)
            row(f"`{' '.join(argv)}`", link.traffic())
        for argv, ready in ((["gputui"], LIVE), (K9S, A_NODE)):
            with App(*argv) as app:
                app.until(ready)
                app.idle(5)
                row(f"`{argv[0]}`, as it starts", link.traffic())
                app.idle(59)
                row(f"`{argv[0]}`, in its first idle minute", link.traffic())


def far_away(nodes):
    with linked(round_trip=0.15):
        launches(nodes, runs=3)


def an_hour_of_churn(nodes):
    """An hour's changes, twenty times as fast."""
    with App("gputui") as app:
        app.until(LIVE)
        sizes = [app.megabytes]
        for _ in range(4):
            with _meanwhile(cluster.churn, nodes, 900 * CHANGES_A_SECOND, 20 * CHANGES_A_SECOND) as process:
                while process.is_alive():
                    app.idle(1)
            sizes.append(app.megabytes)
        row("Memory at each quarter of an hour's churn", f"{', '.join(f'{each:.0f}' for each in sizes)} MB")
        row("Change to screen afterwards", change_to_screen(app, nodes))


def other_commands(nodes):
    cluster.crowd(2, 89)  # With its 11 that a drain evicts, 100.
    with tempfile.TemporaryDirectory() as folder:
        capture = f"{folder}/capture.json"
        subprocess.run(["gputui", "capture", capture], check=True, capture_output=True)
        for number in range(10_000):
            shutil.copytree(_STORED_RUN, Path(folder, f"gputui/runs/20270101-{number:06}"))
        journal = ["env", f"XDG_STATE_HOME={folder}"]
        for before, command in (
            ([], "capture -"),
            ([], f"diagnose --from {capture}"),
            ([], f"diagnose --node {A_NODE}"),
            ([], f"diagnose --pod ml/{objects.waiting_pod(0)['metadata']['name']}"),
            ([], "fix drain-node --node node-0002 --all-pods --dry-run"),
            ([], "fix quarantine-node --selector topology.kubernetes.io/zone=zone-0 --dry-run"),
            ([], "gpus"),
            ([], f"compare --node {A_NODE}"),
            ([], f"timeline --node {A_NODE}"),
            (journal, "history"),
            (journal, "diagnose"),
        ):
            what = f"`{command.replace(folder + '/', '')}`" + ", with 10,000 runs in the journal" * bool(before)
            report(what, partial(to_the_end, [*before, "gputui", *command.split()]), runs=3)


SIZES = {
    3: (every_fault_is_found, launches),
    1000: (
        *(every_fault_is_found, launches, at_rest, under_churn, keys, traffic),
        *(far_away, an_hour_of_churn, other_commands),
    ),
    5000: (every_fault_is_found, alone),
}


def run(sizes):
    """Inside the lab."""
    cluster.serve()
    for present, nodes in zip([0, *sizes], sizes, strict=False):
        with _meanwhile(cluster.grow, range(present, nodes)):
            print(f"\n{nodes} nodes\n", flush=True)
        time.sleep(nodes / 100)  # The server is still collecting its garbage.
        for section in SIZES[nodes]:
            print(f"{section.__name__.replace('_', ' ')}:")
            section(nodes)
