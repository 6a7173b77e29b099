#!/bin/bash
# Arguments, refusals, and how the command ends.
# shellcheck source=tests/cli/harness.sh
. "$TILECOUNT_SOURCE/tests/cli/harness.sh"

test_a_board_may_be_written_many_ways() {
    prints 12988816 8x8
    prints 12988816 count 8 8
    prints 12988816 8 x 8
    prints 12988816 8×8
    prints 816 --mod 1000 8X8
    prints 816 8 --mod=1e3 -- 8
    prints 1 1x10^18
    prints 1 0x5
    prints 0 7x7
    printf 'AVVA\nVAAV\n' >board.vax
    prints 2 --region board.vax
    prints 2 --region - <board.vax
}

test_bad_usage_gets_one_line_and_status_2() {
    refuses 2 'board is missing'
    refuses 2 'second size' 8
    refuses 2 negative -3x4
    refuses 2 negative 4 -3
    refuses 2 2.5 2.5x4
    refuses 2 99999999999999999999 99999999999999999999x2
    refuses 2 8x8 '8*8'
    refuses 2 unexpected 8 8 8
    refuses 2 unexpected 8x8 2
    refuses 2 --mod 8x8 --mod 0
    refuses 2 'needs a value' 8x8 --mod
    refuses 2 'takes no value' 8x8 --check=yes
    refuses 2 'did you mean: tilecount 8x8 --tiles L3' 8x8 --tile L3
    refuses 2 'unknown option' 8x8 -q
    refuses 2 'did you mean: tilecount list 8x8' lst 8x8
    refuses 2 'unknown format' 8x8 --format xml
    refuses 2 --threads 8x8 --threads 0
    refuses 2 --memory 8x8 --memory lots
    refuses 2 --time-limit 8x8 --time-limit -1
    refuses 2 K/N 8x8 --shard 3/2
    refuses 2 'depends on n' 2nx2n
    refuses 2 'needs a family' seq 8x8 0..3
    refuses 2 'needs FAMILY RANGE' seq 3x2n
    refuses 2 'too many' table mxn 1 2 3
    refuses 2 STEP seq 3xn 0..8:2 --format bfile
    refuses 2 formula 6x6 --tiles L3 --method formula
    TILECOUNT_SIMD=sse refuses 2 TILECOUNT_SIMD 8x8
}

test_a_slip_shows_the_line_that_was_meant() {
    local slip meant
    while IFS='|' read -r slip meant; do
        # shellcheck disable=SC2086
        refuses 2 "did you mean: tilecount $meant" $slip
        # shellcheck disable=SC2086
        run 0 tilecount $meant
    done <<'END'
seq 2xn 1-10|seq 2xn 1..10
2xn 1..10|seq 2xn 1..10
1..4x1..4|table 1..4 1..4
table 1..4x1..4|table 1..4 1..4
1..4 1..4 --tiles L3|table 1..4 1..4 --tiles L3
8x8 mod 7|8x8 --mod 7
8x8 -mod 7|8x8 --mod 7
8x8 --hole 1,1 8,8|8x8 --hole 1,1 --hole 8,8
--hole 1,1 8,8|--hole 1,1 8x8
8 by 8|8 x 8
draw 2x3|list 2x3
4x4 --tiles dominos|4x4 --tiles domino
4x4 --tiles 1x1,tetrominos|4x4 --tiles 1x1,tetrominoes
END
    refuses 2 negative 4 -3
    ! grep 'did you mean' err || fail "a guess that cannot help"
}

test_the_output_may_go_to_a_file() {
    run 0 tilecount 8x8 --output count.txt
    [[ ! -s out && $(<count.txt) = 12988816 ]] || fail "the count is not in the file"
    refuses 4 absent/count.txt 8x8 --output absent/count.txt
    [ ! -w /dev/full ] || refuses 4 /dev/full 8x8 --output /dev/full
    echo 2 3 >jobs.txt
    refuses 2 'overwrite an input' batch jobs.txt --output ./jobs.txt
    # shellcheck disable=SC2094
    refuses 2 'overwrite an input' batch --output jobs.txt <jobs.txt
    prints 3 batch jobs.txt --output -
}

test_options_that_do_not_apply_are_refused() {
    refuses 2 'does not apply to count' 8x8 --seed 1
    refuses 2 'does not apply to sample' sample 4x4 --up-to-symmetry
    refuses 2 'does not apply to sample' sample 4x4 --mod 7
    refuses 2 'does not apply to batch' batch --checkpoint saved
    refuses 2 'no csv format' list 4x4 --format csv
    refuses 2 svg 8x8 --format svg
    refuses 2 --from seq 3x2n 0..3 --from 1
    refuses 2 --from seq 3x2n 0..3 --by vertical --from 1 --format csv
    refuses 2 --from seq 3x2n 0..3 --by vertical --from 1 --grid
    refuses 2 'below 2^63' seq 3x2n 0..3 --by vertical --from 2^64-1
    refuses 2 --max-digits seq 3x2n 0..3 --max-digits 1 --explain
    refuses 2 'too long' seq 3x2n "$(printf '%0200d' 1).."
}

test_a_job_past_a_limit_gets_status_3() {
    refuses 3 formula 60x60 --method transfer
    refuses 3 limit 10^9x10^9
    refuses 3 formula 60x60 --method transfer --format latex
    refuses 3 STEP seq 2nx2n 0..10^18 --explain
    refuses 3 limit 24x24 --method transfer --memory 1M
    refuses 3 limit 26x26 --method transfer --time-limit 0.001
}

test_a_file_that_cannot_be_read_gets_status_4() {
    refuses 4 absent.txt batch absent.txt
    refuses 4 absent.txt verify absent.txt 3x2n
}

test_a_full_disk_gets_status_4() {
    [ -w /dev/full ] || skip "no /dev/full"
    for command in 8x8 'list 4x4' 'seq 3x2n 0..5' 'table 1..3 1..3' catalogue --help; do
        run 4 sh -c "tilecount $command >/dev/full"
        has err 'cannot write'
    done
}

test_a_file_that_fills_up_keeps_only_whole_lines() {
    tilecount seq 3x2n 0..200 >whole
    run 4 bash -c 'ulimit -f 1; tilecount seq 3x2n 0..200 >part'
    [ -s part ]
    head -n "$(wc -l <part)" whole | cmp - part
}

test_an_interrupted_run_leaves_only_whole_lines() {
    yes '8 20000' | tilecount batch >part &
    until [ -s part ]; do sleep 0.01; done
    kill -TERM $!
    run 143 wait $!
    tilecount 8x20000 >whole
    sort -u part | cmp - whole
    [ -z "$(tail -c 1 part)" ]
}

test_a_slow_job_does_not_hold_back_the_results_before_it() {
    printf '2 2\n2 3\n8000 8002\n' >work
    tilecount batch work --threads 1 >part &
    until [ -s part ]; do sleep 0.01; done
    kill -TERM $!
    run 143 wait $!
    printf '2\n3\n' | cmp - part
}

test_results_and_messages_of_a_batch_keep_their_order() {
    printf '2 2\n2 y\n2 3\n' >work
    run 2 bash -c 'tilecount batch work 2>&1'
    [ "$(cut -d : -f 1 out | tr '\n' ' ')" = '2 tilecount error 3 ' ]
}

test_a_closed_pipe_ends_a_list_quietly() {
    for disposition in - '""'; do
        run 0 bash -c "trap $disposition PIPE; tilecount list 12x12 | head -n 1"
        output_is '<><><><><><>'
        [ ! -s err ]
    done
}

test_a_failed_allocation_in_gmp_gets_status_3() {
    (ulimit -v 24000 && tilecount 2x2) >out 2>&1 || skip "the command cannot start under ulimit -v"
    { head -c 3500000 /dev/zero | tr '\0' 7 && echo; } >term
    cat term term >terms
    run 3 bash -c 'ulimit -v 24000; tilecount verify terms 3x2n --threads 1'
    has err 'out of memory'
}

test_the_version_names_gmp_and_the_kernel() {
    TILECOUNT_SIMD=none run 0 tilecount --version
    has out GMP
    has out 'kernel: none'
}

test_progress_shows_only_on_a_terminal_or_on_request() {
    prints 12988816 8x8
    [ ! -s err ]
    prints 12988816 8x8 --progress
    has err '100%'
    prints 12988816 8x8 --progress --no-progress
    [ ! -s err ]
}

test_colour_is_for_terminals_that_want_it() {
    script -qec true /dev/null >out 2>&1 || skip "no script(1) to make a terminal"
    TERM=xterm run 0 script -qec 'tilecount list 2x2' /dev/null
    has out $'\033['
    TERM=xterm NO_COLOR=1 run 0 script -qec 'tilecount list 2x2' /dev/null
    has out '<>'
    [[ $(<out) != *$'\033'* ]]
}

run_tests
