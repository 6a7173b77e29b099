#!/usr/bin/env bash
# The runner of the C suites ends a test that hangs, and does not pass one that lacks its data.
# shellcheck source=tests/cli/harness.sh
source "$TILECOUNT_SOURCE/tests/cli/harness.sh"

suite=${TILECOUNT%/*}/tests/system/troubled_suite

test_a_test_that_hangs_fails_by_name() {
    CK_RUN_CASE=endless TILECOUNT_TEST_SECONDS=1 TILECOUNT_TEST_ROUNDS=1 run 1 "$suite"
    has err "out of time in never_ends"
}

test_a_test_without_its_data_is_skipped() {
    export CK_RUN_CASE=reading TILECOUNT_CASES=$PWD
    run 77 "$suite"
    has out "SKIP reads_a_table"
    echo 1 >table.tsv
    run 0 "$suite"
}

run_tests
