#!/bin/sh
# Installs the oldest and the newest supported Python into .pythons/, and the shells whose completion is tested.
# Where it cannot, it says why and exits 0, and the tests that need them skip.
set -eu
cd "$(dirname "$0")/../.."

for version in $(sed -n 's/.*"Programming Language :: Python :: \(3\.[0-9]*\)".*/\1/p' pyproject.toml | sed -n '1p;$p'); do
    [ -x ".pythons/$version/bin/python3" ] ||
        micromamba create -q -y -p "$PWD/.pythons/$version" -c conda-forge "python=$version" ||
        echo "Python $version is not installed: that needs micromamba and conda-forge." >&2
done

if ! { command -v zsh && command -v fish; } >/dev/null; then
    { [ "$(id -u)" = 0 ] && apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends zsh fish; } ||
        echo "zsh and fish are not installed: that needs root and apt-get." >&2
fi
