# shellcheck shell=bash disable=SC2034
# Installs the Debian packages that are missing. Sourced by ./quickstart, .ci/run and `make bench`.

# What the command needs, what it can do without, and what its tests and benchmarks need besides.
build_packages=(gcc make libc6-dev autoconf automake libtool pkg-config libgmp-dev check)
optional_packages=(libplanarity-dev)
test_packages=(parallel man-db nauty python3)
bench_packages=(g++ libflint-dev libntl-dev pari-gp nauty python3 time)

# Elsewhere than on Debian, a package is known by a program or a header that it brings.
is_present_elsewhere() {
    case $1 in
    gcc | libc6-dev) command -v cc ;;
    libtool) command -v libtoolize || command -v glibtoolize ;;
    libgmp-dev) echo '#include <gmp.h>' | cc -E - ;;
    libplanarity-dev) echo '#include <planarity/graphLib.h>' | cc -E - || echo '#include <planarity/graph.h>' | cc -E - ;;
    autoconf | automake | make | pkg-config) command -v "$1" ;;
    *) true ;; # configure, or the test that wants it, will say
    esac >/dev/null 2>&1
}

is_present() {
    if command -v apt-get >/dev/null; then
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
    else
        is_present_elsewhere "$1"
    fi
}

install_missing() {
    local package missing=() as_root=()
    for package; do
        is_present "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    if ! command -v apt-get >/dev/null || { ((EUID != 0)) && ! command -v sudo >/dev/null; }; then
        echo "${0##*/}: please install these (Debian's names) and run again: ${missing[*]}" >&2
        return 1
    fi
    echo "${0##*/}: installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq </dev/null >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2
}
