"""Reads and replaces files with a POSIX shell, so that it works alike as root, through sudo and from a timer."""

import base64
from collections.abc import Sequence

from gputui.errors import GputuiError
from gputui.evidence.host import Probe
from gputui.sources.host import File

LOAD = r"""
set -e
if [ ! -e "$1" ]; then
  if [ -L "$1" ]; then echo "$1 is a dangling link" >&2; exit 1; fi
  exit 0
fi
if [ ! -f "$1" ]; then echo "$1 is not a regular file" >&2; exit 1; fi
stat -L -c '%a %u %g' -- "$1"
printf '%s\n' "$(stat -L -c %C -- "$1" 2>/dev/null)" "$(readlink -- "$1")"
base64 <"$1"
"""

# The copy carries over ACLs and extended attributes. Its name is one that no engine or CDI cache loads.
# The script outlives a gputui that is killed, and then finds its input cut short.
STORE = r"""
set -e
path=$1 mode=$2 owner=$3 label=$4 link=$5 size=$6
(umask 022; mkdir -p -- "${path%/*}")
if [ -n "$link" ] && [ "$(readlink -- "$path")" != "$link" ]; then ln -sfn -- "$link" "$path"; fi
target=$(readlink -f -- "$path")
draft="${target%/*}/.gputui-draft"
trap 'rm -f -- "$draft"' EXIT
rm -f -- "$draft"
umask 077
if [ -f "$target" ]; then cp -a -- "$target" "$draft"; fi
base64 -d >"$draft"
if [ "$(wc -c <"$draft")" -ne "$size" ]; then echo "the new content did not arrive whole" >&2; exit 1; fi
chown -- "$owner" "$draft"
chmod -- "$mode" "$draft"
if [ -n "$label" ]; then chcon -- "$label" "$draft"; fi
sync -- "$draft"
mv -f -- "$draft" "$target"
sync -- "${target%/*}"
"""


def _parse_loaded(output: str) -> File | None:
    if not output:
        return None
    numbers, label, link, content = output.split("\n", 3)
    mode, uid, gid = numbers.split()
    return File(base64.b64decode(content), int(mode, 8), int(uid), int(gid), label if ":" in label else "", link)


def store_command(path: str, file: File | None) -> tuple[list[str], bytes]:
    """The command and its standard input."""
    if file is None:
        return ["rm", "-f", "--", path], b""
    arguments = [path, f"{file.mode:o}", f"{file.uid}:{file.gid}", file.label, file.link, str(len(file.content))]
    return ["sh", "-c", STORE, "sh", *arguments], base64.encodebytes(file.content)


class ScriptedFiles:
    """A host's `load` and `store`, in terms of its `run`."""

    def run(self, argv: Sequence[str], timeout: float = 10, stdin: bytes = b"") -> Probe:
        raise NotImplementedError

    def must(self, doing: str, argv: Sequence[str], stdin: bytes = b"") -> str:
        probe = self.run(argv, 30, stdin)
        if probe.exit:
            raise GputuiError(f"cannot {doing}: {probe.complaint}")
        return probe.stdout

    def load(self, path: str) -> File | None:
        return _parse_loaded(self.must(f"read {path}", ["sh", "-c", LOAD, "sh", path]))

    def store(self, path: str, file: File | None) -> None:
        self.must(f"write {path}", *store_command(path, file))
