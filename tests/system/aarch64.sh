#!/usr/bin/env bash
# aarch64.sh DIR: cross-compiles the command in DIR with warnings as errors, and runs it under
# qemu-user. For Debian on any processor.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1"
cd "$1"
host=aarch64-linux-gnu

# GMP for arm64 is unpacked here, so that the machine's own packages stay as they are.
if [[ ! -d gmp ]]; then
    mkdir -p apt/lists/partial apt/cache
    : >apt/status
    apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o Dir::State="$PWD/apt" -o Dir::State::status="$PWD/apt/status" -o Dir::Cache="$PWD/apt/cache"
        -o APT::Sandbox::User="$(id -un)")
    "${apt[@]}" update
    "${apt[@]}" download libgmp10 libgmp-dev
    for package in ./*.deb; do
        dpkg-deb --extract "$package" unpacked
    done
    mv unpacked gmp
    rm -r apt ./*.deb
fi

[[ -e Makefile ]] || "$root/configure" --quiet --host=$host --enable-werror \
    --disable-shared --enable-static --without-planarity \
    CPPFLAGS="-isystem $PWD/gmp/usr/include/$host" LDFLAGS="-L$PWD/gmp/usr/lib/$host"
make -s -j"$(nproc)" tilecount >/dev/null

emulated() {
    qemu-aarch64 -L /usr/$host -E LD_LIBRARY_PATH="$PWD/gmp/usr/lib/$host" ./tilecount "$@"
}

emulated selftest
[[ $(emulated 1000x1000 --mod 10^9+7) == 679246042 ]]
[[ $(emulated merge "$root/tests/formats/1/tower.shards") == "$(emulated 100x400)" ]]
