#!/bin/bash
# --k, --grid, --significant and the ways to draw a tiling.
# shellcheck source=tests/cli/harness.sh
. "$TILECOUNT_SOURCE/tests/cli/harness.sh"

test_k_gives_each_row_its_terms() {
    prints '1, 1, 2, 1, 6, 4' seq 3x2n 0..2 --by vertical --k 0..2n:2 --format oeis
    [ ! -s err ]
    prints '1, 1, 0, 1, 0, 1, 1, 0, 2, 0' seq 2xn 0..3 --by horizontal --k 0..n --format oeis
    prints $'n,k,count\n2,0,1\n2,2,1\n2,4,0' seq 2xn 2 --by horizontal --k 0..2n:2 --format csv
    prints '1, 0, 0' seq 1xn 2 --by -1 --k -1..1 --format oeis
}

test_a_count_outside_k_gets_a_note() {
    prints $'0 0\n1 0\n2 1' seq 2xn 0..2 --by horizontal --k 1..n
    has err 'n = 0, k = 0'
}

test_k_needs_one_statistic() {
    refuses 2 'one --by' seq 2xn 0..2 --k 0..n
    refuses 2 'one --by' seq 2xn 0..2 --k 0..n --by horizontal --by vertical
    refuses 2 '0..2n:2' seq 2xn 0..2 --k 0..n:0 --by horizontal
    refuses 3 '2^24' seq 2xn 1 --k 0..10^9 --by horizontal
}

test_a_grid_has_a_row_to_a_line() {
    prints $'m\\n,2,3\n2,2,3\n3,3,0' table 2..3 2..3 --grid --format csv
    prints $'m\\n\t1\t2\n1\t0\t\n2\t1\t2' table 1..2 1..2 --triangle --grid --format tsv
    prints $'n\\k,0,1,2\n1,1,,\n2,1,0,1' seq 2xn 1..2 --by horizontal --grid --format csv
    prints $'n\\k  0  2  4\n  0  1\n  1  1  2\n  2  1  6  4' seq 3x2n 0..2 --by vertical --k 0..2n:2 --grid
    prints $'n\\k,0,1,2,3\n2,1,,1,\n3,,2,,1' seq 2xn 2..3 --by vertical --k n%2..n:2 --grid --format csv
    run 0 tilecount seq 2xn 1..2 --by horizontal --grid --format latex
    has out '\begin{tabular}{rrrr}'
    has out '2 & 1 & 0 & 1 '
    refuses 2 --grid seq 2xn 1..2 --grid
    refuses 2 --grid table 1..2 1..2 --grid --format json
}

test_significant_rounds_each_count() {
    prints 5.306e16 12x12 --significant 4
    prints 5e16 12x12 --significant 1
    prints 6728 6x6 --significant 4
    prints 6.73e3 6x6 --significant 3
    prints 1.00e4 1x2 --weight 9995 --significant 3
    prints -1.3e2 1x2 --weight -125 --significant 2
    prints $'m\\n      8\n  8  1.3e7' table 8 8 --significant 2
    echo 8,8 >jobs.csv
    prints 8,8,1.3e7 batch jobs.csv --keep-columns --significant 2
    run 0 tilecount 12x12 --significant 4 --format latex
    # shellcheck disable=SC2016
    has out '$5.306 \times 10^{16}$'
    refuses 2 --significant 8x8 --significant 0
}

test_lines_draws_boards_side_by_side() {
    run 0 tilecount list 2x2 --format lines
    output_is '._._.   ._._.' '|___|   | | |' '|___|   |_|_|' '' 2
    run 0 tilecount list 3x3 --hole 2,2 --limit 1 --format lines
    output_is '._._._.' '|___| |' '| |X|_|' '|_|___|' '' 2
    run 0 tilecount list 4x4 --format lines
    [ "$(grep -c '^\._' out)" = 6 ] || fail "36 boards should take six rows"
    refuses 2 squares list hexagon:2 --format lines
}

test_a_piece_is_drawn_with_its_own_letter() {
    for command in list sample solve; do
        run 0 tilecount $command 3x5 --tiles P5:1,U5:1,V5:1
        ! grep '[A-OQ-TW-Z]' out || fail "$command draws other letters"
    done
}

test_a_sample_is_forecast_without_being_drawn() {
    run 0 tilecount sample aztec:2000 --explain
    has out 'time:   about'
    run 3 tilecount sample aztec:2000 --explain --memory 1M --format json
    has out '"limit":'
}

test_a_piece_is_drawn_with_a_letter_or_a_digit() {
    echo '11 22' >tiles
    run 0 tilecount list 2x2 --tiles @tiles --limit 1 --format json
    has out '"picture":["11","33"]'
}

test_a_triangle_is_the_part_of_its_table_where_n_is_at_most_m() {
    local ranges
    for ranges in '0..9 0..9' '2..30:7 5..12:3' '1..40:3 6..90:5' '9..20 1..4' '3..50:8 1..37:13'; do
        # shellcheck disable=SC2086
        prints "$(tilecount table $ranges --mod 97 --format tsv | awk 'NR == 1 || $2 <= $1')" \
            table $ranges --mod 97 --format tsv --triangle
    done
}

test_a_picture_too_large_is_refused_before_it_is_sampled() {
    refuses 3 'too large to open' sample 4000x4000 --tiles L3,1x1 --seed 1 --format svg
}

run_tests
