#!/bin/sh
# gputui in one file. The first run unpacks the pex archive that follows this script into a private folder.
set -eu
cpu="@CPU@"
pythons="@PYTHONS@"
build="@BUILD@"

refuse() {
    echo "Error: $1" >&2
    exit 2
}

# sudo may keep HOME, and root must run no code from a folder that someone else can write to.
if [ "$(id -u)" = 0 ]; then
    cache=${GPUTUI_CACHE:-/var/cache/gputui}
else
    cache=${GPUTUI_CACHE:-${XDG_CACHE_HOME:-${HOME:-}/.cache}/gputui}
fi
elsewhere="set GPUTUI_CACHE to a new folder, such as /run/gputui-cache"
case "$cache" in /*) ;; *) cache=$PWD/$cache ;; esac
(umask 077 && mkdir -p "$cache") || refuse "cannot make $cache; $elsewhere"
[ "$(stat -c %u:%a "$cache")" = "$(id -u):700" ] || refuse "$cache is not a private folder of yours; $elsewhere"

find_python() {
    for version in 3 $pythons; do
        found=$("python$version" -IS -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null) || continue
        case " $pythons " in *" $found "*) echo "python$version" && return ;; esac
    done
    return 1
}

# The link is made last, so a run that is cut off, or two at once, leave nothing half unpacked in use.
unpack() (
    [ "$(uname -m)" = "$cpu" ] || refuse "this file is for $cpu; build one with scripts/single-file --cpu $(uname -m)"
    python=$(find_python) || refuse "this file needs one of Python $pythons on the PATH"
    [ ! -t 2 ] || echo "Unpacking into $cache, this once..." >&2
    folder=$(mktemp -d "$cache/unpacked.XXXXXX")
    trap 'rm -rf "$folder"' EXIT
    trap 'exit 2' HUP INT TERM
    PEX_IGNORE_RCFILES=1 PEX_TOOLS=1 PEX_ROOT="$folder/pex" "$python" -I "$0" venv "$folder/venv" </dev/null >&2 ||
        refuse "cannot unpack into $cache; if its disk is full, $elsewhere"
    rm -rf "$folder/pex"
    ln -sfn "$folder/venv" "$cache/$build"
    trap - EXIT
)

[ -x "$cache/$build/bin/python" ] || unpack
case "$0" in *kubectl-gputui) name=kubectl-gputui ;; *) name=gputui ;; esac
exec "$cache/$build/bin/python" -I "$cache/$build/bin/$name" "$@"
