#!/usr/bin/env bash
# release.sh DIR: checks, in DIR, what a user or a distribution gets from the committed tree: the
# tarball, the Debian package, the installed library, and the examples that call it.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
rm -rf "$1"
mkdir -p "$1"
cd "$1"
work=$PWD
cores=$(nproc)

quietly() {
    "$@" >"$work/step.log" 2>&1 || {
        tail -n 100 "$work/step.log"
        echo "failed: $*"
        return 1
    }
}

expect() {
    local expected=$1 found
    shift
    found=$("$@")
    [[ $found == "$expected" ]] || {
        echo "$*: expected $expected, found $found"
        return 1
    }
    echo "ok: $*"
}

digits_of() {
    "$@" | tr -d '\n' | wc -c
}

git clone -q "file://$root" clone
(
    cd clone
    quietly autoreconf -i
    quietly ./configure
    quietly make dist
    # Whatever is committed must ship, apart from the repository's own settings.
    diff <(git ls-files | grep -v '^\.\|/\.\|^debian/' | sort) \
        <(tar tf tilecount-*.tar.gz | cut -d/ -f2- | sort | comm -12 - <(git ls-files | sort))
)
version=$(sed -n 's/^PACKAGE_VERSION = //p' clone/Makefile)
tar xf "clone/tilecount-$version.tar.gz"
cp -r clone/debian "tilecount-$version"
(cd "tilecount-$version" && DEB_BUILD_OPTIONS="nocheck parallel=$cores" quietly dpkg-buildpackage -us -uc)
lintian --allow-root --fail-on error,warning tilecount_*.changes
echo "ok: lintian"

for package in ./*.deb; do
    dpkg-deb --extract "$package" installed
done
rm -rf clone "tilecount-$version"
libdir=$(dirname installed/usr/lib/*/libtilecount.so.1)
export LD_LIBRARY_PATH=$work/$libdir PKG_CONFIG_PATH=$work/$libdir/pkgconfig
expect 126494 digits_of installed/usr/bin/tilecount 1000x1000
expect 12988816 env OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader \
    OMPI_MCA_oob_tcp_if_include=lo mpirun --oversubscribe --bind-to none -n 2 installed/usr/bin/tilecount-mpi 8x8

# The library exports what its header declares, and nothing else.
diff <(nm -D --defined-only "$libdir/libtilecount.so.1" | awk '{print $3}' | sort) \
    <(cat installed/usr/include/tilecount*.h | tr -d '\n' | grep -o 'TC_API [^(#]*(' | grep -o 'tc_[a-z0-9_]*($' | tr -d '(' | sort)

read -ra flags < <(PKG_CONFIG_SYSROOT_DIR=$work/installed PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 \
    PKG_CONFIG_ALLOW_SYSTEM_LIBS=1 pkg-config --cflags --libs tilecount)
cp installed/usr/share/doc/tilecount/examples/* .
cc -std=c99 -Wall -Werror count.c "${flags[@]}" -o count
c++ -Wall -Werror sequence.cpp "${flags[@]}" -o sequence
cc -shared -fPIC pari_glue.c "${flags[@]}" -o pari_glue.so
expect 12988816 ./count
expect $'0 1\n1 1\n2 4\n3 23\n4 117' ./sequence
export PYTHONPATH=$work/installed/usr/lib/python3/dist-packages
expect 20574308184277971 python3 count.py 9x12 --tiles trominoes
expect '[2, 4; 17, 2; 53, 2]' gp -q -f <count.gp
