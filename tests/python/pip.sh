#!/usr/bin/env bash
# pip.sh DIR: installs the committed tree with pip from a folder, from git and from a wheel, each
# into a fresh virtual environment in DIR, with Debian's setuptools and no network.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
rm -rf "$1"
mkdir -p "$1"
cd "$1"
work=$PWD
unset TILECOUNT_LIBRARY PYTHONPATH LD_LIBRARY_PATH
# The packaging is on trial, not the code, so the three builds are quick ones that share a cache.
export CFLAGS=-O0 CCACHE_DIR=$work/ccache CCACHE_NOHASHDIR=1
if command -v ccache >/dev/null; then export CC='ccache gcc'; fi

pip_in() {
    [[ -d $1 ]] || /usr/bin/python3 -m venv --system-site-packages --without-pip "$1"
    "$1/bin/python" -m pip "$2" --no-index --no-build-isolation --no-cache-dir "${@:3}" >pip.log 2>&1 || {
        tail -n 100 pip.log
        return 1
    }
}

try() {
    pip_in "$1" install "$2"
    "$1/bin/python" - "$work/$1" <<'END'
import importlib.metadata, sys, tilecount
assert tilecount._library.library._name.startswith(sys.argv[1]), "the library is not inside the package"
assert tilecount.__version__ == importlib.metadata.version("tilecount")
assert tilecount.count(9, 12, tiles="trominoes") == 20574308184277971
END
    echo "ok: pip install from $1"
}

git clone -q "file://$root" clone
try folder ./clone
[[ -z $(git -C clone status --porcelain) ]] || { git -C clone status --short && false; }
try git "git+file://$work/clone"
git -C clone clean -qxdf
pip_in wheel wheel --wheel-dir wheels ./clone
rm -rf clone
try wheel wheels/tilecount-*.whl
