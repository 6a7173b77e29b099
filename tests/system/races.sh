#!/usr/bin/env bash
# races.sh DIR: builds the command in DIR under ThreadSanitizer, and runs each kind of threaded work.
# Archer, a part of LLVM's OpenMP, tells the sanitizer about barriers and locks.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1"
cd "$1"
[[ -e Makefile ]] || "$root/configure" --quiet CC=clang --disable-shared --enable-static \
    CFLAGS="-O1 -gline-tables-only -fsanitize=thread"
make -s -j"$(nproc)" tilecount >/dev/null
nm -D tilecount | grep __kmpc_fork_call >/dev/null || {
    echo "clang built no threads: libomp is missing"
    exit 1
}

OMP_TOOL_LIBRARIES=$(dirname "$(realpath "$(command -v clang)")")/../lib/libarcher.so
export OMP_TOOL_LIBRARIES OMP_WAIT_POLICY=passive
export TSAN_OPTIONS="ignore_noninstrumented_modules=1 exitcode=0 log_path=$PWD/report"

# This sanitizer cannot start where the kernel spreads addresses widely.
launcher=(setarch --addr-no-randomize)
"${launcher[@]}" true 2>/dev/null || launcher=()

# OpenMP reuses the memory of a finished task for a new one, and Archer does not say so. So a race is
# excused if it is on a block that libomp allocated for itself. Any other report fails.
expect_no_reports() {
    local report
    for report in report.*; do
        [[ -e $report ]] || continue
        awk '/ThreadSanitizer: / && !/^SUMMARY|^ThreadSanitizer: reported/ { reports++ }
            /Location is heap block/ { caller = NR + 2 }
            NR == caller && /libomp/ { reports-- }
            END { exit reports != 0 }' "$report" || {
            cat "$report"
            return 1
        }
    done
}

rm -rf saved report.*
seq 2 300 | sed 's/.*/& 10^9 --mod 10^9+7/' >jobs.txt
while read -ra job; do
    "${launcher[@]}" ./tilecount "${job[@]}" --threads 3 </dev/null >found
    "${launcher[@]}" ./tilecount "${job[@]}" --threads 1 </dev/null | cmp - found
    expect_no_reports
    echo "ok: ${job[*]}"
done <<'JOBS'
600x602
2038x2062 --checkpoint saved
400x402 --shard 1/2
16x100000
2000x10^18 --mod 10^9+7
81x81 --hole 41,41
20x20 --method transfer
16x16 --tiles monomino,domino
15x15 --tiles L3
8x40 --tiles tetrominoes
9x9 --tiles 1x1,L3 --by L3
12x12 --tiles trominoes --total I3
hexagon:20
6x8 --method backtrack
16x16 --fault-free
10x10 --up-to-symmetry
seq 2nx2n 0..60
table 1..30 1..30
batch jobs.txt
probabilities 24x24
sample 20x20 --seed 1
JOBS
