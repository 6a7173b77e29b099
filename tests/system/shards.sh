#!/usr/bin/env bash
# Shards merge into what the whole command prints, and a bad set of them is named.
# shellcheck source=tests/cli/harness.sh
source "$TILECOUNT_SOURCE/tests/cli/harness.sh"

# split N ARGUMENTS...: writes part1 .. partN, each on another kernel.
split() {
    local parts=$1 kernels=(avx512 avx2 none) part
    shift
    rm -f part*
    for ((part = 1; part <= parts; part++)); do
        TILECOUNT_SIMD=${kernels[part % 3]} tilecount "$@" --shard "$part/$parts" >"part$part" || true
    done
}

merges_to_the_whole() {
    local status=0
    tilecount "$@" >expected 2>/dev/null || status=$?
    split 3 "$@"
    run "$status" tilecount merge part3 part1 part2
    cmp out expected
}

test_every_request_and_format_merges() {
    printf '8 8\nrubbish\n200x200\n6x6 --by horizontal\n3x10^18 --mod 97\n' >jobs.txt
    merges_to_the_whole 600x602
    merges_to_the_whole 16x40 --method transfer --format csv
    merges_to_the_whole 8x8 --by horizontal
    merges_to_the_whole 12x12 --by 'w-2*h' --method determinant
    merges_to_the_whole 12x12 --by horizontal --by 'r%2*h' --method determinant --format csv
    merges_to_the_whole 20x20 --total 'r-30' --weight '3-2*h'
    merges_to_the_whole 20x20 --wrap klein --at-min 'h-5'
    merges_to_the_whole 20x20 --min 'r*h-50'
    merges_to_the_whole 4x10^18 --mod 10^9+7 --format json
    merges_to_the_whole seq A004003 0..30 --format oeis
    merges_to_the_whole seq 4xn 0..6 --by horizontal
    merges_to_the_whole table 1..9 1..12
    merges_to_the_whole table 1..6 1..6 --format bfile --from 5
    merges_to_the_whole batch jobs.txt --format csv
}

test_a_board_with_no_least_value_merges() {
    tilecount seq 3xn 1..2 --min vertical --shard 1/1 >part
    prints $'1 none\n2 0' merge part
}

test_a_count_is_shared_evenly() {
    split 4 2038x2062
    local part windows
    windows=$(cat part* | grep -c '^window')
    for part in part*; do
        (($(grep -c '^window' "$part") >= windows / 4 && windows >= 4)) || fail "$part is light"
    done
}

test_shards_read_however_they_were_saved() {
    split 3 seq 2nx2n 0..9
    sed -i 's/$/\r/' part1
    { printf '\xef\xbb\xbf' && cat part2 && echo; } >marked
    cp part3 again
    prints "$(tilecount seq 2nx2n 0..9)" merge again part1 marked part3
    cat part* | prints "$(tilecount seq 2nx2n 0..9)" merge -
}

test_a_bad_set_is_named() {
    split 4 600x602
    refuses 2 "shard 3/4 is missing" merge part1 part2 part4
    refuses 2 "shards 1/4, 3/4 are missing" merge part2 part4
    tilecount 600x604 --shard 1/4 >other
    refuses 2 "other is a foreign shard" merge other part2 part3 part4
    tilecount 600x602 --shard 1/5 >other
    refuses 2 "other is a foreign shard" merge part[1-4] other
    sed '$d' part1 >short
    refuses 2 "short: shard 1/4 is cut short" merge short part[2-4]
    sed 3d part1 >gapped
    refuses 2 "gapped:" merge gapped part[2-4]
    sed '4s/ /  /' part1 >bent
    refuses 2 "bent:4: the shard is damaged" merge bent part[2-4]
    echo 12988816 >stray
    refuses 2 "stray:1: this is not a shard" merge part[1-4] stray
    : >empty
    refuses 2 "empty is empty" merge empty
}

test_different_batches_are_foreign() {
    echo '8 8' | tilecount batch --shard 1/2 >part1
    echo '8 9' | tilecount batch --shard 2/2 >part2
    refuses 2 "foreign shard" merge part1 part2
}

test_a_shard_resumes_from_its_checkpoint() {
    tilecount 2038x2062 --shard 2/3 --checkpoint saved >first
    tilecount 2038x2062 --shard 2/3 --checkpoint saved >second
    cmp first second
    run 2 tilecount 2038x2062 --shard 1/3 --checkpoint saved
}

test_format_1_is_read_whole() {
    local samples=$TILECOUNT_SOURCE/tests/formats/1
    prints "$(tilecount 12x24)" merge "$samples/count.shards"
    prints "$(tilecount 14x14)" merge "$samples/square.shards"
    prints "$(tilecount 100x400)" merge "$samples/tower.shards"
    prints $'m,n,count\n2,2,2\n2,3,3\n3,2,3\n3,3,0' merge "$samples/table.shards"
    run 2 tilecount merge "$samples/batch.shards"
    output_is 12988816 error 558008386
    # Its checksums are sound, but one residue is not.
    refuses 1 "spare modulus" merge "$samples/miscomputed.shards"
}

test_the_gnu_parallel_recipe_redoes_only_failed_shards() {
    parallel --version 2>/dev/null | grep -q GNU || skip "GNU parallel is absent"
    cat >flaky <<'SCRIPT'
#!/bin/sh
echo "$*" >>calls
case "$*" in *2/3) mkdir failed 2>/dev/null && exit 9 ;; esac
exec tilecount "$@"
SCRIPT
    chmod +x flaky
    export TILECOUNT=$PWD/flaky PARALLEL_HOME=$PWD
    run 1 bash "$TILECOUNT_SOURCE/examples/parallel.sh" "a job" 3 seq "2*nx2*n" 0..20
    run 0 bash "$TILECOUNT_SOURCE/examples/parallel.sh" "a job" 3 seq "2*nx2*n" 0..20
    output_is "$(tilecount seq 2nx2n 0..20)"
    [[ $(grep -c -- --shard calls) == 4 ]] || fail "$(cat calls)"
}

run_tests
