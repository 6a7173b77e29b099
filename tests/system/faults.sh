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
    copes 2x10^30 --mod 1000 --memory 2^8M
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
    "$programs/frail_tilecount" placements 10^30x10^25 --tiles 2x10^20 # it takes no --threads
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

# faulty ENGINE STATUS ARGUMENTS...: a run in which that engine is wrong.
faulty() {
    FAULTY_ENGINE=$1 run "$2" "$programs/faulty_tilecount" "${@:3}"
}

# Each engine is caught as the counter, and makes a right count doubtful as a witness.
test_the_check_catches_a_fault_in_each_engine() {
    local -A problems=(
        [formula-ring]='4x6' [formula-product]='6x6' [formula-surface]='4x4 --wrap torus'
        [formula-directions]='hexagon:2' [recurrence]='3x8' [resultant]='60x62 --mod 10^9+7'
        [determinant]='5x5 --hole 3,3' [determinant-planar]='4x4 --weight r+c' [dense]='--graph graph6:E~~w'
        [transfer-arrays]='4x4 --tiles 1x1,domino' [transfer-indexed]='4x4 --tiles tetrominoes'
        [transfer-hashed]='4x4 --tiles tetrominoes' [puzzle]='5x4 --tiles P5:1,L5:1,U5:1,F5:1,1x1:0..1'
        [backtrack]='4x4'
    )
    local engine engines words
    faulty list 0 --version
    mapfile -t engines <err
    ((${#engines[@]} == ${#problems[@]})) || fail "the engines are now: ${engines[*]}"
    for engine in "${engines[@]}"; do
        read -ra words <<<"${problems[$engine]:?has no problem here}"
        # The resultant serves only as a witness.
        [[ $engine == resultant ]] || words+=(--method "$engine")
        faulty none 0 "${words[@]}" --check
        faulty "$engine" 1 "${words[@]}" --check
        has err "trust neither"
        [[ ! -s out ]] || fail "$engine: a wrong count was printed"
    done
}

test_the_other_checks_catch_a_wrong_engine() {
    faulty recurrence 1 3x8 --method recurrence --check
    has err "154 against 153"
    faulty recurrence 1 3x8 --method transfer --check
    faulty recurrence 1 seq 3x2n 1..3 --method recurrence --check
    faulty recurrence 1 selftest
    has err "recurrence"
    # No other method can count this in full in the time.
    faulty formula-product 1 3000x3002 --check
    has err "modulo"
}

# The graph of this box is not planar, so the determinant can neither count it nor check it.
test_a_claim_comes_from_the_engine_that_ran() {
    run 0 tilecount 4x4x4 --weight 2 --check
    has err "counted by transfer"
    ! grep -q determinant err || fail "$(cat err)"
    run 0 tilecount 4x4x4 --weight 2 --explain
    faulty "$(sed -n 's/^engine: //p' out)" 1 4x4x4 --weight 2 --check
}

run_tests
