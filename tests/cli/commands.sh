#!/bin/bash
# What each command prints.
# shellcheck source=tests/cli/harness.sh
. "$TILECOUNT_SOURCE/tests/cli/harness.sh"

test_check_names_the_methods_that_agreed() {
    prints 6728 6x6 --check --method formula
    has err 'counted by formula'
    has err transfer
    run 0 tilecount seq 3x2n 1..4 --check
    has err '4 of 4 results confirmed'
}

test_check_confirms_a_plain_zero_and_a_long_strip() {
    prints 0 2x32 --tiles pentominoes --check
    has err 'counted by inspection; agreed: transfer'
    run 0 tilecount seq 2xn 4..100 --tiles pentominoes --check
    has err '97 of 97 results confirmed'
    prints 63173963992741589613675122434449396511934134075 7x120 --tiles P5 --up-to-symmetry --check
}

test_explain_predicts_and_counts_nothing() {
    run 0 tilecount 10000x10000 --explain
    for text in 'method: formula' kernel: time: memory: 'digits: about 126' '2 orientations'; do
        has out "$text"
    done
    run 0 tilecount table 1..4 1..5 --explain --format json
    has out '{"jobs":20,'
}

test_selftest_compares_the_engines() {
    run 0 tilecount selftest
    cat err >>out
    has out 'transfer-indexed, transfer-hashed, puzzle, backtrack'
    has out 'selftest passed'
}

test_list_draws_in_order_and_ends_with_the_full_count() {
    prints $'<>A\n<>V\n\nA<>\nV<>\n\nAAA\nVVV\n\n3' list 2x3
    prints $'A<>\nV<>\n\n3' list 2x3 --start 2 --limit 1
    prints 3 list 2x3 --start 10^30
    prints 0 list 3x3
    run 0 tilecount list 3x8
    [ "$(grep -c '^$' out) $(tail -n 1 out)" = '153 153' ]
}

test_a_sheet_has_no_count_line_and_a_bounded_size() {
    run 0 tilecount list 4x4 --format svg
    [ "$(tail -n 1 out)" = '</svg>' ]
    refuses 3 --limit list 8x8 --format svg
}

test_sample_reports_a_seed_that_repeats_it() {
    run 0 tilecount sample 8x8 --limit 3
    [ "$(grep -c '^$' out) $(wc -l <out)" = '3 27' ]
    tilecount sample 8x8 --limit 3 --seed "$(grep -o '[0-9]*' err)" | cmp - out
    refuses 2 'no tilings' sample 3x3 --seed 1
}

test_placements_takes_a_tile_as_written() {
    prints 16 placements 4x4 7x7
    prints 6 placements 1x2 3 3
    prints 12 placements --tiles domino --orient all 3x3
    prints 0 placements 4x4 3x9
    prints 999999999999999999999999999997 placements 4x4 4x10^30
}

test_a_sequence_stops_at_its_first_failure() {
    run 3 tilecount seq 2nx2n 2..40:19 --method transfer
    output_is '2 36'
    has err 'n = 21'
}

test_terms_too_long_for_oeis_get_one_warning() {
    run 0 tilecount seq 2nx2n 43..47
    [ "$(wc -l <err)" = 1 ]
    has err 'a(45)'
}

test_a_table_goes_on_past_a_failure() {
    run 2 tilecount table 1..3:2 3 --hole 2,2 --format csv
    output_is m,n,count 1,3,error 3,3,2
    has err 'm = 1, n = 3'
}

test_a_batch_reports_bad_lines_and_runs_the_rest() {
    printf '2 10\n8 by\n60x60 --method transfer\n10 4\n' >jobs.txt
    run 2 tilecount batch jobs.txt
    output_is 89 error error 18061
    has err 'tilecount: jobs.txt:2: "8 by" needs a second size, as in 8x8'
    has err 'tilecount: jobs.txt:3: 60x60'
}

test_a_batch_with_no_jobs_is_still_a_csv_file() {
    prints board,count batch --format csv
    tilecount batch --format csv --shard 1/1 >part
    prints board,count merge part
}

test_a_batch_answers_each_line_of_a_pipe_at_once() {
    mkfifo questions answers
    tilecount batch <questions >answers &
    exec 3>questions 4<answers
    for job in '2 10:89' '3 0:1' '4x4 --tiles tetrominoes:117'; do
        echo "${job%:*}" >&3
        read -r -t 20 answer <&4
        [ "$answer" = "${job##*:}" ]
    done
    exec 3>&-
    wait $!
}

test_a_merged_batch_keeps_its_bad_lines_and_status() {
    { seq -f '2 %g' 1500 && echo '8 by'; } >jobs.txt
    run 2 tilecount batch jobs.txt --format csv
    mv out whole
    for part in 1 2; do
        tilecount batch jobs.txt --format csv --shard $part/2 >part$part 2>err || [ $? = 2 ]
    done
    run 2 tilecount merge part2 part1
    cmp out whole
    has err jobs.txt:1501
}

test_verify_tells_none_from_zero() {
    local format
    for format in bfile csv; do
        tilecount seq 3xn 1..4 --min vertical --format $format >terms
        prints '3xn, n = 1..4: 4 right' verify terms 3xn --min vertical
    done
    tilecount seq 3xn 1..4 --min vertical --format oeis >terms
    prints '3xn, n = 1..4: 4 right' verify terms 3xn --min vertical --from 1
    printf '1 0\n2 none\n' >terms
    run 1 tilecount verify terms 3xn --min vertical
    output_is 'a(1) is wrong: expected none, found 0' 'a(2) is wrong: expected 0, found none' \
        '3xn, n = 1..2: 0 right, 2 wrong'
    tilecount table 1..3 1..3 --max vertical >terms
    prints 'mxn, n = 1..3: 9 right' verify terms mxn --max vertical
    run 1 tilecount verify <(sed s/none/0/ terms) mxn --max vertical
}

test_verify_gives_its_verdict_in_the_exit_status() {
    tilecount seq A004003 0..10 >b004003.txt
    prints 'A004003, n = 0..10: 11 right' verify b004003.txt
    echo '10000000 5' >>b004003.txt
    run 5 tilecount verify b004003.txt
    has out 'a(10000000) is unchecked'
    sed -i 's/^2 36/2 37/' b004003.txt
    run 1 tilecount verify b004003.txt
    has out 'a(2) is wrong: expected 36, found 37'
    refuses 2 'no OEIS id' verify - <b004003.txt
}

run_tests
