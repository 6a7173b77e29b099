#!/usr/bin/env bash
# What the command does when an allocation fails, or an engine is wrong.
# shellcheck source=tests/cli/harness.sh
source "$TILECOUNT_SOURCE/tests/cli/harness.sh"

programs=$(dirname "$TILECOUNT")/tests/system

# ld's --wrap makes the frail copy; see frail_memory.c.
copes() {
    "$programs/frail_tilecount" "$@" --threads 1 || fail "tilecount $*"
}

test_every_allocation_of_a_count_may_fail() {
    copes 90x92 --method formula
    copes 4x400 --method formula
    copes 12x10^9 --mod 6^30
    copes 3x20 --method recurrence
    copes 6x6 --wrap klein --method formula
    copes 6x8 --method transfer
    copes 4x5 --tiles monomino,domino --method transfer
    copes 4x6 --tiles L3,1x1:0..3 --by L3
    copes 7x7 --hole 4,4 --method determinant
    copes 4x5 --wrap torus --hole 1,1 --hole 1,2 --method determinant
    copes 3x4 --up-to-symmetry --method backtrack
    copes 4x4 --up-to-symmetry
    copes 5x6 --fault-free
    copes 2x10^12 --tiles domino,L3 --mod 1000
}

test_every_allocation_of_the_other_commands_may_fail() {
    printf 'm,n\n2,3\n4,4\n' >jobs.csv
    printf '0 1\n1 2\n2 36\n' >b004003.txt
    printf 'AVVA\nVAAV\n' >region.vax
    printf '##\n#\n\n#\n' >tiles.txt
    copes --region region.vax
    copes 2x3 --tiles @tiles.txt
    copes seq 4xn 0..8 --format oeis
    copes table 1..3 1..3
    copes batch jobs.csv
    copes verify b004003.txt
    copes recurrence 3x2n
    copes list 6x6 --start 2000 --limit 2
    copes list 2x3 --format svg
    copes sample 4x4 --seed 1
    copes sample aztec:3 --seed 1
    copes sample 5x5 --hole 3,3 --seed 1
    copes sample 2x3 --tiles L3 --seed 1
    copes probabilities 3x4 --format svg
}

test_every_allocation_of_a_long_run_may_fail() {
    copes 8x20 --method transfer --shard 1/2
    copes 4x20 --tiles trominoes --shard 1/2
    copes seq 2nx2n 0..3 --shard 1/2
    copes merge "$TILECOUNT_SOURCE/tests/formats/1/count.shards"
    copes merge "$TILECOUNT_SOURCE/tests/formats/1/table.shards"
    FRAIL_REMOVE=saved/tilecount.checkpoint copes seq 4xn 0..3 --checkpoint saved
    copes seq 4xn 0..3 --checkpoint saved
}

test_when_gmp_runs_out_the_command_exits_3() {
    FRAIL_GMP=1 copes 60x62
}

test_the_checks_catch_a_wrong_engine() {
    local faulty=$programs/faulty_tilecount
    run 1 "$faulty" 3x8 --method recurrence --check
    has err "42 against 153"
    [[ ! -s out ]] || fail "a wrong count was printed"
    run 1 "$faulty" 3x8 --method transfer --check
    run 1 "$faulty" seq 3x2n 1..3 --method recurrence --check
    run 1 "$faulty" selftest
    has err "recurrence"
    # No other method can count this in full in the time.
    run 1 "$faulty" 20000x20000 --method recurrence --check
    has err "modulo"
}

run_tests
