#!/usr/bin/env bash
# avx512.sh BUILD: runs the tests of the kernels with AVX-512 emulated, on a processor with AVX2.
# It works in a copy of the build, BUILD-avx512, so that only those kernels are compiled again.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
copy=$(realpath "$1")-avx512
if ! "$1/tilecount" --version | grep -q avx; then
    echo "SKIP: the emulation needs a processor and a build with AVX2"
    exit 0
fi
rm -rf "$copy"
cp -a "$1" "$copy"
cd "$copy"
find . \( -name '*_avx512.lo' -o -name machine.lo \) -delete

# Every suite that chooses its kernels.
suites=()
for source in $(cd "$root" && find tests -name '*_test.c'); do
    if grep -q tc_simd_available "$root/$source"; then
        suites+=("${source%.c}")
    fi
done
make -s -j"$(nproc)" V=0 tilecount "${suites[@]}" CPPFLAGS="'-D__builtin_cpu_supports(feature)=1'" \
    AVX512_CFLAGS="\$(AVX2_CFLAGS) -Wno-psabi -isystem $root/tests/support/emulated" >/dev/null
./tilecount --version | grep -qw avx512
if objdump -d tilecount | grep zmm >/dev/null; then
    echo "the emulated build holds real AVX-512 instructions"
    exit 1
fi

export TILECOUNT=$copy/tilecount TILECOUNT_SOURCE=$root OMP_WAIT_POLICY=passive
bash "$root/tests/system/kernels.sh"
# A suite that lacks its reference values ends with 77.
# shellcheck disable=SC2016
printf '%s\n' "${suites[@]}" | xargs -P "$(nproc)" -n 1 sh -c '"./$0" || [ $? = 77 ]'
