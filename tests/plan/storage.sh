#!/usr/bin/env bash
# A checkpoint or a shard changes neither the answer nor whether there is one. The boards are ones
# that only the right plan can count within the limits.
# shellcheck source=tests/cli/harness.sh
source "$TILECOUNT_SOURCE/tests/cli/harness.sh"

limits=(--memory 200M --threads 1)
state=${TILECOUNT_TEST_SEED:-1}

# draw COUNT: sets $drawn to a number below COUNT.
draw() {
    state=$(((state * 1103515245 + 12345) % 2147483648))
    drawn=$((state / 256 % $1))
}

# pick WORD...: adds one of them to $line.
pick() {
    draw $#
    line+=" ${*:drawn+1:1}"
}

is_stored_alike() {
    local status=0 part
    tilecount "$@" "${limits[@]}" >expected 2>err || status=$?
    rm -rf saved
    run $status tilecount "$@" "${limits[@]}" --checkpoint saved
    cmp out expected || fail "$*: the checkpoint changed the output"
    for part in 1 2 3; do
        tilecount "$@" "${limits[@]}" --shard $part/3 >part$part 2>err || ((status)) ||
            fail "$*: shard $part failed" "$(cat err)"
    done
    ((status == 2)) || run $status tilecount merge part1 part2 part3
    cmp out expected || fail "$*: the shards changed the output"
    ((status != 0)) || counted=$((counted + 1))
}

test_jobs_that_need_a_reduction() {
    counted=0
    is_stored_alike 60x60x1
    is_stored_alike 31x31 --tiles domino,monomino:1
    is_stored_alike 2x10^6 --tiles domino,L3
    ((counted == 3)) || fail "only $counted were counted"
}

test_boards_that_are_too_long_to_draw() {
    local job=(--tiles '1x1,domino' --mod 1000003)
    counted=0
    is_stored_alike seq 4xn 10^12..10^12+3 --where '(r+c)%7!=0' "${job[@]}"
    is_stored_alike 4x10^12 --where '(r+c)%7!=0' "${job[@]}"
    ((counted == 2)) || fail "only $counted were counted"
    refuses 2 "another problem" 4x10^12 --where '(r+c)%9!=0' "${job[@]}" --checkpoint saved
    refuses 2 "another problem" 4x10^13 --where '(r+c)%7!=0' "${job[@]}" --checkpoint saved
}

test_random_jobs() {
    local round kind words rounds=$((40 * ${TILECOUNT_TEST_ROUNDS:-1}))
    counted=0
    for ((round = 0; round < rounds; round++)); do
        line=
        draw 5
        kind=$drawn
        case $kind in
        0) pick 40x40 30x44x1 '33x33 --hole 17,17' hexagon:9 aztec:14 '14x16 --wrap torus' ;;
        1) pick 2x30000 3x9000 '3x2000 --wrap cylinder' && pick '--tiles domino,L3' '--tiles squares' '' ;;
        2) pick 8x8 7x10 '4x5 --wrap klein' && pick '--tiles trominoes,1x1' '--tiles tetrominoes' '--tiles bars' ;;
        3) pick 'seq 4xn 0..40' 'seq 2nx2n 1..5' 'table 1..5 1..6' && pick '' '--tiles 1x1,domino' ;;
        4) pick 500x500 100x100x100 && pick '--tiles 1x1,2x2:2' '--tiles 1x1,domino:1' ;;
        esac
        ((kind == 4)) || pick '' '' '--weight 2' '--up-to-symmetry' '--total pieces' '--at-max pieces' '--symmetric half-turn'
        pick '' '' '--mod 10^9+7'
        read -ra words <<<"$line"
        is_stored_alike "${words[@]}"
    done
    ((2 * counted > rounds)) || fail "only $counted of $rounds were counted"
}

run_tests
