"""The shell's side of a conversation. The node needs `sh` and coreutils or BusyBox, and nothing is stored on it.

A request is one line of base64. The answer is a series of records, each a marker, a kind, a name and content.
"""

import base64
import math
import secrets
import shlex
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from gputui.evidence.host import TIMED_OUT, HostEvidence, Probe
from gputui.sources import identity
from gputui.sources.host import LARGEST_FILE, MOST_TAILS, RUN_FOLDER, TAIL_LINES, Survey, fixed_folder

# A shell whose client has vanished must end, as it holds the host's lock (9) and keeps its helper pod alive (8).
IDLE_SECONDS = 90
# One line with no single quote or backslash, so that csh and fish pass it on as it is.
SERVE = (
    f'cd /; while r=$(exec timeout {IDLE_SECONDS} head -n 1 8<&- 9<&-) && [ -n "$r" ]; '
    'do eval "$(printf %s "$r" | base64 -d)"; done'
)
_BECOME_ROOT = '[ "$(id -u)" -ne 0 ] && sudo -n sh -c : 2>/dev/null && exec sudo -n sh -c "$0"; eval "$0"'
START = ("sh", "-c", _BECOME_ROOT, SERVE)

_RECORD = r"""record() { printf '\0gputui%s\0%s\0%s\0' "$marker" "$1" "$2"; }"""
# The whole pipeline runs under the time limit, so a program that is stuck in the driver keeps nobody waiting.
_RUN = rf"""marker=$1; shift; {_RECORD}
{{ errors=$(exec "$@" 2>&1 >&3 3>&-); status=$?; }} 3>&1
record status "$status"; printf %s "$errors" """
_FUNCTIONS = rf"""{_RECORD}
export LC_ALL=C
PATH=$PATH:/usr/local/sbin:/usr/local/bin:/usr/sbin:/sbin
run() {{
  record output "$1"; limit=$2; shift 2
  timeout -s KILL "$limit" sh -c {shlex.quote(_RUN)} sh "$marker" "$@" 8<&- 9<&-
}}
note() {{ record exists "$1"; }}
text() {{
  record exists "$1"
  [ -f "$1" ] && [ -r "$1" ] || return 0
  record text "$1"
  case $1 in
  /sys/bus/*) while read -r line; do printf '%s\n' "$line"; done <"$1" || record exists "$1";;
  *) head -c {LARGEST_FILE + 1} <"$1" || record unreadable "$1";;
  esac
}}
log() {{ [ $((tails += 1)) -le {MOST_TAILS} ] && record text "$1" && tail -n {TAIL_LINES} <"$1"; }}
walk() {{
  for entry in "$2"/* "$2"/.[!.]*; do
    if [ ! -d "$entry" ]; then [ -e "$entry" ] && "$1" "$entry"; elif [ ! -L "$entry" ]; then walk "$1" "$entry"; fi
  done
}}
look() {{
  folder=$3
  while [ -n "$folder" ] && [ ! -e "$folder" ]; do folder=${{folder%/*}}; done
  if [ -d "$folder" ]; then [ -x "$folder" ] && {{ [ "$folder" != "$3" ] || [ -r "$3" ]; }} || return 0; fi
  for path in $2; do
    if [ -d "$path" ] && [ "${{2%\*}}" != "$2" ]; then walk "$1" "$path"; elif [ -e "$path" ]; then "$1" "$path"; fi
  done
  record looked "$2"
}}
"""
GREETING = "\n".join(
    [
        'record user "$(id -u)"; printf %s "$SUDO_USER"; record shell $$',
        """record sudo ""; [ "$(id -u)" -eq 0 ] || sudo -n sh -c : 2>&1 </dev/null""",
        *(f"record identity {path}; cat {path}" for path in identity.PATHS),
    ]
)
UNLOCK = "exec 9<&-"


class Record(NamedTuple):
    kind: str
    name: str
    content: bytes = b""

    @property
    def text(self) -> str:
        return self.content.decode(errors="replace")


class Request:
    def __init__(self, script: str, then: str = "") -> None:
        """`then` runs once the answer is complete."""
        marker = secrets.token_hex(12)
        self._separator = f"\0gputui{marker}\0".encode()
        self.beginning, self.ending = (self._separator + f"{kind}\0\0".encode() for kind in ("begin", "end"))
        # In braces, a request that is cut short is a syntax error and not half a change.
        whole = (
            f'{{ marker={marker}\n{_FUNCTIONS}record begin ""\n{{\n{script}\n}} </dev/null\nrecord end ""\n{then}\n}}'
        )
        self.line = base64.b64encode(whole.encode(errors="replace")) + b"\n"

    def records(self, answer: bytes) -> list[Record]:
        """What comes before the first marker is a login script's talk."""
        fields = (piece.split(b"\0", 2) for piece in answer.split(self._separator)[1:])
        return [Record(kind.decode(), name.decode(errors="replace"), content) for kind, name, content in fields]


def command(name: str, argv: Sequence[str], timeout: float, stdin: bytes = b"") -> str:
    source = f"printf %s {shlex.quote(stdin.decode())} | " if stdin else ""
    return source + shlex.join(["run", name, str(math.ceil(timeout)), *argv])


def probes(records: list[Record], commands: dict[str, Sequence[str]], timeout: float) -> Iterator[tuple[str, Probe]]:
    for output, following in pairwise(records):
        if output.kind == "output":
            argv = tuple(commands[output.name])
            if following.kind == "status":
                yield output.name, Probe(argv, int(following.name), output.text, following.text)
            else:
                yield output.name, Probe(argv, TIMED_OUT, "", f"{argv[0]} did not answer within {timeout:g} s")


def survey(wanted: Survey) -> str:
    looks = [("log", pattern) for pattern in wanted.tail]
    looks += [("text" if with_text else "note", pattern) for pattern, with_text in wanted.patterns.items()]
    # With no separators, an unquoted variable is matched as a glob and nothing more.
    lines = (shlex.join(["look", how, pattern, fixed_folder(pattern)]) for how, pattern in looks)
    return "\n".join(["(IFS=; tails=0", *lines, ")"])


def surveyed(records: list[Record], wanted: Survey) -> HostEvidence:
    files: dict[str, str | None] = {}
    for record in records:
        if record.kind == "exists":
            files.setdefault(record.name, None)
        elif record.kind in ("text", "unreadable"):
            whole = record.kind == "text" and len(record.content) <= LARGEST_FILE
            files[record.name] = record.text if whole else None
    looked = {record.name for record in records if record.kind == "looked"}
    return HostEvidence(tuple(pattern for pattern in wanted.patterns if pattern in looked), files)


def lock(lost_shell: int | None) -> str:
    """A shell of ours whose connection broke may live on with the lock, and is ended first."""
    holds = f'[ "$(readlink /proc/{lost_shell}/fd/9)" = {RUN_FOLDER} ]'
    ending = f"{holds} && kill -9 {lost_shell} && sleep 1\n" if lost_shell else ""
    take = f"mkdir -p -m 755 {RUN_FOLDER} 2>&1 && exec 9<{RUN_FOLDER} && flock -n 9 2>&1"
    return f'{ending}record complaint ""; {take}; record locked $?'


def check_password(password: str) -> str:
    """printf is built in, so the password is in no process's arguments."""
    return f"""printf '%s\\n' {shlex.quote(password)} | sudo -k -S -p "" sh -c : >/dev/null; record accepted $?"""


# sudo reads the password, and the new shell all that follows it.
SERVE_AS_ROOT = shlex.join(["exec", "sudo", "-k", "-S", "-p", "", "sh", "-c", SERVE])
