#!/bin/bash
# Problems that are easy once they are simplified, and the commands round the catalogue.
# shellcheck source=tests/cli/harness.sh
. "$TILECOUNT_SOURCE/tests/cli/harness.sh"

test_an_easy_problem_is_seen_through() {
    local whole
    whole=$(tilecount 100x100)
    prints "$whole" 100x100x1
    prints "$whole" 100x100 --tiles domino,1x101
    prints "$whole" 100x100 --tiles domino:5000
    prints "$(tilecount 30x30)" 30x30 --tiles 1x1:0,domino
    prints 0 40x40 --tiles L3,I4 --hole 39,40 --hole 40,39
    prints 0 30x30 --tiles 1x4
    run 0 tilecount table 0..12 0..12 --tiles tetrominoes --format bfile --memory 100M
    prints 501 2x10^20 --mod 1000
    prints 4006622856873663241294794301627790673728956619649 12x12 --tiles bars
}

test_a_sweep_that_runs_out_of_memory_quotes_the_pfaffian() {
    refuses 3 "by determinant needs" 60x60 --total r --memory 6M
}

test_a_sweep_that_is_short_of_memory_goes_by_primes() {
    if grep -q __asan "$TILECOUNT"; then skip "too slow under a sanitizer"; fi
    prints 13664822582333502156627512 12x12 --tiles tetrominoes --memory 120M --threads 1
}

test_a_short_side_may_be_worked_out_from_long_numbers() {
    prints 1 '2x(2^5000%2)' --mod 1000
    prints 13 '2x(2^5000%10)' --mod 1000
    prints 1 '2x(2^5000%10)' --tiles 2x2 --hole 1,1 --hole 1,2 --hole 2,1 --hole 2,2 --mod 1000
}

test_a_side_past_a_word_is_cropped_like_any_other() {
    local rule cropped=(2x10^30 --hole '1,1' --hole '2,1' --mod 1000003)
    for rule in --up-to-symmetry --symmetric=half-turn --symmetric=top-bottom; do
        prints "$(tilecount 2x10^30-1 --mod 1000003 $rule)" "${cropped[@]}" $rule
    done
    rule='--up-to-symmetry'
    prints "$(tilecount 2x10^30-1 --mod 1000003 --tiles 1x1,2x2:2 $rule)" "${cropped[@]}" --tiles 1x1,2x2:2 $rule
    refuses 3 "must be below 2^63" 2x10^30 --hole 1,2^64-1 --hole 2,2^64-1 --mod 1000003 $rule
    refuses 3 "must be below 2^63" 2^64-1x10^30 --tiles 1x1,2x2:1 --mod 1000003
}

test_a_recurrence_keeps_the_conventions() {
    run 0 tilecount recurrence A001835
    has out '(1 - 3*x)/(1 - 4*x + x^2)'
    has out 'Growth constant 3.732050807568877...'
    run 0 tilecount recurrence 2xn --tiles domino,1x1:2 --format json
    has out '"growth":"1.618033988749894"'
    run 0 tilecount recurrence 1xn --tiles 1x1 --weight 0-2
    if grep Growth out; then fail "negative terms have no proof"; fi
    run 0 tilecount recurrence 6xn --fault-free
    run 0 tilecount recurrence 2xn --up-to-symmetry
    has out '/((1 - x^2 - x^4)*(1 - x - x^2)).'
    run 0 tilecount recurrence 4xn --wrap torus --format json
    has out '/((1 - 6*x^2 + x^4)*(1 - x^2)*(1 - 4*x + x^2))"'
    run 0 tilecount recurrence 4xn
    if grep Factored out; then fail "its denominator does not split"; fi
}

test_messages_name_the_true_cause() {
    run 3 tilecount 40x40 --tiles monomino,domino --up-to-symmetry
    if grep -q -e --method -e --mod err; then fail "$(cat err)"; fi
    refuses 3 'of 22xn' recurrence 22xn --time-limit 0.01
    refuses 3 4294967296x4294967296 2^32x2^32 --tiles 1x1,2x2 --mod 7
    refuses 2 twice 100x100 --tiles 99x100,100x99:1
    refuses 2 --tiles probabilities 6x6 --tiles L3
    run 0 tilecount 12x12 --fault-free --check
    has err 'not checked'
}

test_probabilities_off_the_square_lattice() {
    tilecount hexagon:2 --hole 1,2 --hole 1,3 --method determinant &>/dev/null || skip "no planarity library"
    run 0 tilecount probabilities 2x2 --lattice hexagonal
    has out '1 2 down-right 0/1'
    has out '1 2 down-left 1/2'
    run 0 tilecount probabilities --graph <(printf '=a b 3\nb c\nc d\nd =a\n') --format csv
    has out from,to,numerator
    has out c,d,3,4,0.750000000000
    if grep '^=a' out; then fail "a name became a formula"; fi
    # Each of its many counts must give its memory back.
    run 0 tilecount sample 24x24 --weight r --seed 1 --memory 16M --threads 1
    refuses 2 picture probabilities --graph graph6:C~ --format svg
}

test_probabilities_of_layers_and_of_nothing() {
    run 0 tilecount probabilities --graph graph6:@ --layers 4 --wrap cylinder
    has out '@4 0@1 1/2'
    run 0 tilecount probabilities hexagon:1 --where 'r>5'
}

test_a_search_finds_a_rare_tiling() {
    prints 264 2x5x6 --tiles pentominoes:1 --up-to-symmetry --time-limit 60
    run 0 tilecount solve 5x5x5 --tiles N5 --format json
    has out '"layers":5'
}

# A family is straightened once it is four times as long as wide; a short board alone never is.
test_a_strip_with_where_is_counted_without_being_drawn() {
    local line=(3x301 --where 'r>1||c%3==1' --hole '2,2' --tiles '1x1,domino' --mod 1009) swept
    swept=$(tilecount "${line[@]}" --method transfer-indexed)
    TILECOUNT_THRESHOLDS=longest_drawn=100 prints "$swept" "${line[@]}"
    prints 1 1x10^18+1 --where 'c%3>0' --hole 1,1 --hole 1,2 --mod 7
}

test_a_table_tries_no_board_that_holds_one_past_its_time_limit() {
    run 3 tilecount table 30..31 30..31 --tiles 1x1,L3,domino --memory 20M --time-limit 1000
    grep -q '31x31 was not tried' err || fail "$(cat err)"
}

test_a_straightened_strip_counts_as_its_picture() {
    local line words family n
    for line in 'hexagonal' 'hexagonal --tiles trihexes --by pieces' 'hexagonal --tiles bar(3):fixed,monomino' \
        'hexagonal --tiles triangle(2):fixed,monomino --weight h+2w' 'hexagonal --maximal' \
        'triangular --tiles monomino,domino --total domino' 'triangular --tiles triangle(2):fixed,monomino' \
        'triangular --tiles polyforms(3),monomino:2' 'triangular --tiles triangle(1):fixed,bar(3):rotate,domino'; do
        read -ra words <<<"$line"
        for family in 3xn nx3 1xn; do
            for n in {0..14}; do
                echo "${family/n/$n}"
            done | tilecount batch --lattice "${words[@]}" --format csv | awk -F, 'NR > 1 && $NF' >drawn
            run 0 tilecount seq "$family" 0..14 --lattice "${words[@]}" --format csv
            awk -F, 'NR > 1 && $NF' out | cut -d, -f2- | diff - <(cut -d, -f2- drawn) || fail "$family $line"
        done
    done
    run 0 tilecount recurrence 2xn --lattice hexagonal
    has out 'a(n) = a(n-1) + a(n-2)'
    prints 501 10^20x2 --lattice hexagonal --mod 1000
    refuses 2 'parallelogram' recurrence hexagon:nx2x2
}

test_a_long_period_is_tabulated_only_on_the_board() {
    prints "$(tilecount 4x4 --weight 'r*c')" 4x4 --weight 'r*c*l%30000'
    prints "$(tilecount 4x4 --weight 'r*c' --wrap torus)" 4x4 --weight 'r*c%30000' --wrap torus
    # On one row, each domino starts at an odd column.
    prints $'0 1\n1 1\n2 3\n3 15' seq 1x2n 0..3 --weight 'r*c%30000'
    prints "$(tilecount 2x300 --weight 'if(r==1,c%70,2c%70)')" 2x300 --weight 'r*c%70'
}

test_a_graph_has_a_recurrence() {
    run 0 tilecount recurrence --graph graph6:A_ --layers n
    has out 'a(n) = a(n-1) + a(n-2)'
}

test_an_exact_long_strip_jumps_on_a_cylinder_and_under_a_checkpoint() {
    local strip=(--tiles 'domino,L3' --time-limit 60)
    run 0 tilecount 2x10^7 "${strip[@]}" --wrap cylinder
    [[ $(tail -c 10 out) == *$(tilecount 2x10^7 "${strip[@]}" --wrap cylinder --mod 10^9) ]] || fail "its digits"
    prints "$(tilecount 2x20000 "${strip[@]}" --wrap cylinder --shard 1/1 | tilecount merge -)" \
        2x20000 "${strip[@]}" --wrap cylinder
    tilecount 2x10^7 "${strip[@]}" >expected
    tilecount 2x10^7 "${strip[@]}" --checkpoint saved | cmp - expected
    tilecount 2x10^7 "${strip[@]}" --shard 1/1 | tilecount merge - | cmp - expected
}

# Options that put a queen on each cell, in which the diagonals are secondary.
queens() {
    awk -v n="$1" 'BEGIN {
        for (i = 0; i < n; i++) printf "r%d c%d ", i, i
        printf "|"
        for (i = 0; i < 2 * n - 1; i++) printf " a%d b%d", i, i
        for (i = 0; i < n * n; i++) {
            r = int(i / n); c = i % n
            printf "\nr%d c%d a%d b%d", r, c, r + c, r - c + n - 1
        }
    }'
}

# Options that put each symbol on each cell, but that the first row and column are in order.
reduced_latin_squares() {
    awk -v n="$1" 'BEGIN {
        for (i = 0; i < n * n; i++) printf "p%d r%d c%d ", i, i, i
        for (r = 0; r < n; r++) for (c = 0; c < n; c++) for (k = 0; k < n; k++)
            if (r && c || k == r + c) printf "\np%d r%d c%d", r * n + c, r * n + k, c * n + k
    }'
}

test_a_wide_exact_cover_is_searched() {
    queens 10 >cover
    prints 724 --exact-cover cover --method puzzle --check
    queens 40 >cover
    run 0 tilecount solve --exact-cover cover --time-limit 60
    [[ $(grep -c 'r[0-9]' out) == 40 ]] || fail "$(cat out)"
    reduced_latin_squares 6 >cover
    run 0 tilecount --exact-cover cover --explain
    has out 'method: puzzle'
    prints 9408 --exact-cover cover
    prints 9408 --exact-cover cover --method transfer
    tilecount export 4x40 --tiles tetrominoes >cover
    prints "$(tilecount 4x40 --tiles tetrominoes)" --exact-cover cover --time-limit 60
}

# Each of 352 solutions is expected 10 times. Chi-squared has mean 351 and deviation 26.5.
test_a_search_samples_evenly() {
    queens 10 >cover
    run 0 tilecount --exact-cover cover --explain
    has out 'method: puzzle'
    run 0 tilecount sample --exact-cover cover --seed 1 --limit 7240 --format json
    sed 's/"index":[0-9]*//' out | sort | uniq -c |
        awk '{ chi += ($1 - 10) ^ 2 / 10 } END { chi += 10 * (724 - NR); exit NR > 724 || chi > 880 }' ||
        fail "the samples are uneven"
}

test_a_tree_is_swept_depth_first() {
    awk 'BEGIN { for (v = 2; v < 1024; v++) print int(v / 2), v }' >tree
    # With T the matchings of a subtree and F those that leave its root free, T = T^2 + 2 T F.
    local all=1 free=1 depth
    for ((depth = 1; depth < 10; depth++)); do
        read -r all free <<<"$(((all * all + 2 * all * free) % 1000003)) $((all * all % 1000003))"
    done
    prints "$all" --graph tree --tiles monomino,domino --mod 1000003 --memory 100M
}

test_a_thread_that_cannot_start_is_done_without() {
    [ "$(id -u)" != 0 ] || skip "root has no cap on processes"
    if grep -q __asan "$TILECOUNT"; then skip "the leak check needs a thread"; fi
    tilecount 600x602 >expected
    (ulimit -u 1 && exec tilecount 600x602 --threads 4) >out
    cmp out expected
}

test_identify() {
    run 0 tilecount identify 1,3,11,41,153
    has out $'A001835\t5 of 5 terms, from n = 1'
    has out $'3x2n\t5 of 5'
    run 1 tilecount identify 5,77,1234,98765
    [ ! -s out ]
    refuses 2 'too few' identify 1,2,3
}

test_an_id_is_a_family() {
    prints 6728 A004003 3
    run 0 tilecount seq A004003 --max-digits 4
    has out '3 6728'
    run 0 tilecount catalogue aztec domino
    has out A006125
}

test_solve() {
    prints none solve 8x8 --hole 1,1 --hole 8,8
    run 0 tilecount solve 3x20 --tiles pentominoes:1
    [ "$(tr -cd X <out)" = XXXXX ]
}

test_the_reference_command_lines() {
    [ -r "${TILECOUNT_CASES-}/options.tsv" ] || skip "no options.tsv in TILECOUNT_CASES"
    if grep -q __asan "$TILECOUNT"; then skip "too slow under a sanitizer"; fi
    run 0 bash "$TILECOUNT_SOURCE/tests/cli/command_lines.sh"
}

run_tests
