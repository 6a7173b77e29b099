#!/usr/bin/env bash
# The Python package, over the shared library of this build.
export TILECOUNT_LIBRARY=${TILECOUNT%/*}/.libs/libtilecount.so.1 PYTHONPATH=$TILECOUNT_SOURCE/python
if [[ ! -e $TILECOUNT_LIBRARY ]] || ! command -v python3 >/dev/null; then
    echo "SKIP: the Python package needs python3 and the shared library"
    exit 77
fi
exec python3 -B "$TILECOUNT_SOURCE/tests/python/package_test.py"
