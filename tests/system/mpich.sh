#!/usr/bin/env bash
# mpich.sh BUILD DIR: compiles the MPI command against MPICH's header, with warnings as errors.
# For Debian. The package is unpacked in DIR, since installing it could displace Open MPI.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(realpath "$1")
mkdir -p "$2"
cd "$2"
if [[ ! -d unpacked ]]; then
    apt-get -qq -o APT::Sandbox::User="$(id -un)" download libmpich-dev
    dpkg-deb --extract libmpich-dev_*.deb unpacked
fi
read -ra warnings < <(sed -n 's/^WARNING_CFLAGS = //p' "$build/Makefile")
gcc -O2 -std=c11 -Werror "${warnings[@]}" -include "$build/config.h" -I"$root/src" \
    -I"$(dirname "$(find unpacked -name mpi.h)")" -c "$root/src/cli/main_mpi.c" -o main_mpi.o
