#!/bin/bash
# Published values, through the command and the catalogue. By default a count that is not quick
# is passed over; with TILECOUNT_TEST_ROUNDS above 1, every one is made.
# shellcheck source=tests/cli/harness.sh
. "$TILECOUNT_SOURCE/tests/cli/harness.sh"

seconds=0.05
[ "${TILECOUNT_TEST_ROUNDS:-1}" -gt 1 ] && seconds=0

cases() {
    [ -r "${TILECOUNT_CASES:-}/$1" ] || skip "no $1 in TILECOUNT_CASES"
    grep -v '^#' "$TILECOUNT_CASES/$1" >cases
}

# verifies FAMILY...: the list in ./terms has no wrong term, and at least two right ones.
verifies() {
    local status=0
    tilecount verify terms "$@" --time-limit "$seconds" --threads 1 >out || status=$?
    [[ $status = 0 || ($status = 5 && $seconds != 0) ]] || fail "$*" "$(cat out)"
    grep -qE ': ([2-9]|[0-9]{2,}) right' out || fail "$*" "$(cat out)"
}

# Counts ./boards against ./wanted. Only a job that the time limit refused may differ.
batch_agrees() {
    local status=0
    tilecount batch boards --time-limit "$seconds" >out 2>err || status=$?
    [[ $status = 0 || ($status = 3 && $seconds != 0) ]] || fail "$(cat err)"
    paste wanted out boards | awk -F'\t' '
        $2 == "error" { next }
        $1 "" != $2 "" { print "wrong: " $0; wrong = 1 }
        { counted++ }
        END { exit wrong || counted < 2 }'
}

test_every_sequence_has_its_published_terms() {
    cases sequences.tsv
    while IFS=$'\t' read -r id first family _ _ published; do
        echo "$published" >terms
        read -ra words <<<"$family"
        verifies "$id" --from "$first"
        cut -d, -f1-3 <<<"$published" >terms
        verifies "${words[@]}" --from "$first"
    done <cases
}

test_further_ids_have_their_published_terms() {
    cases more-sequences.tsv
    while IFS=$'\t' read -r id _ _ offset published; do
        echo "$published" >terms
        verifies "$id" --from "$offset"
    done <cases
}

test_every_board_has_its_published_count() {
    cases boards.tsv
    cut -f2 cases >boards
    cut -f3 cases >wanted
    batch_agrees
}

test_every_large_board_has_its_residue() {
    cases large.tsv
    awk -F'\t' '{ print $1 " --mod " $2 }' cases >boards
    cut -f3 cases >wanted
    batch_agrees
}

run_tests
