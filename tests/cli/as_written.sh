#!/usr/bin/env bash
# A problem means what was written, whatever the board has room for and whichever route counts it.
# shellcheck source=tests/cli/harness.sh
source "$TILECOUNT_SOURCE/tests/cli/harness.sh"

routes=('' 'huge_block=1,straight_length=1,straight_ratio=0,small_period=0'
    'straight_length=1000000000,straight_ratio=1000000,small_period=1000000')

# always LINES ARGUMENTS...: on each side of every threshold, and by the enumerator too.
always() {
    local route
    for route in "${routes[@]}"; do
        TILECOUNT_THRESHOLDS=$route prints "$@"
    done
    prints "$@" --method backtrack
}

test_an_empty_slice_has_fault_lines_only_in_the_strips_that_reach_it() {
    always '1, 1, 0' seq 2xn 1..3 --where 'c<3' --fault-free=vertical --format oeis
    always '1, 1, 0, 0' seq 2xn 1..4 --where 'c>2' --fault-free --format oeis
    always '1, 0, 1, 0' seq 1xn 0..3 --where 'c!=3' --tiles domino,@'{#..#}' --fault-free --format oeis
    prints 1 1x2 --where 0 --fault-free --check
}

test_a_polyform_may_wind_round_a_join() {
    always 6 2x2 --wrap cylinder --tiles 'polyforms(4)'
    always "$(tilecount 2x3 --wrap klein --tiles hexominoes)" 2x3 --wrap klein --tiles 'polyforms(6)'
}

test_a_shape_without_room_stays_in_the_group() {
    always 2 hexagon:1 --tiles monomino,tetriamonds --orient fixed --up-to-symmetry
    always "$(tilecount 3x3 --tiles 1x1,1x2 --up-to-symmetry=rectangle)" 3x3 --tiles 1x1,1x2,1x5:fixed --up-to-symmetry
    always "$(tilecount 3x3 --tiles 1x1,1x2 --up-to-symmetry)" 3x3 --tiles 1x1,1x2,1x5 --weight 'w<5' --up-to-symmetry
}

test_a_symmetry_is_about_the_centre_of_the_cells() {
    always 3 3x2 --tiles a=domino,b=domino --where 'r>1' --fault-free=vertical --up-to-symmetry
    always 1 3x2 --hole 1,1 --hole 1,2 --fault-free=vertical --symmetric top-bottom
    always 0 3x2 --where 'r>1' --fault-free=horizontal --up-to-symmetry
}

test_a_statistic_asks_the_items_as_they_were_written() {
    always 4 1x2 --tiles bars --total 'r*w'
    prints 512 1x2048 --tiles 1x1,1x2,1x3,1x4 --min bars
    prints 1 1x3000 --tiles bars --min bars
    prints 1 1x3000 --tiles bars --fault-free --mod 7
    always $'0 1\n1 8\n2 8' 2x2 --tiles a=domino,b=domino,1x1 --by a,b
}

test_a_tile_in_a_measure_keeps_its_own_orientation() {
    always 10 2x2 --tiles 1x2:fixed,2x1:fixed --weight 1x2:3
    always 18 2x2 --weight 2x1:3
    always 10 2x2 --weight 1x2:fixed:3
    always 0 5x2 --tiles rectangles:fixed --total 1x5
    always 2 2x4 --tiles tetrominoes:rotate --total L4
    always "$(tilecount 4x4 --tiles tetrominoes --total pieces)" 4x4 --tiles tetrominoes:fixed --total tetrominoes
}

test_a_member_of_a_set_takes_no_copies_of_its_own() {
    refuses 2 "2x2 and one of the squares name one shape twice" 8x8 --tiles 2x2:1,squares
    always "$(tilecount 4x4 --tiles 1x1:0..4,2x2:0..4,3x3,4x4 --by 2x2)" 4x4 --tiles squares:0..4 --by 2x2
}

test_unlisted_bars_and_rectangles_count_as_listed_ones() {
    local tiles
    for tiles in bars rectangles; do
        TILECOUNT_THRESHOLDS=listed_cells=0 prints "$(tilecount 3x4 --tiles $tiles --by pieces --method backtrack)" \
            3x4 --tiles $tiles --by pieces
    done
    TILECOUNT_THRESHOLDS=listed_cells=0 refuses 3 "needs each tile listed" 3x4 --tiles bars --by area==2
}

test_an_expression_is_evaluated_only_where_a_piece_can_lie() {
    always 324 2x2 --tiles 1x1 --weight 'floor(6/(c%3))'
    always 1 1x2 --tiles 1x1,1x3 --weight 'floor(2/(3-area))'
    always 6 1x3 --tiles 1x1 --hole 1,2 --weight 'abs(floor((c+1)/(c-2)))-(c==3)'
    always 1 1x1 --tiles 1x1 --weight '2-c%4' --up-to-symmetry
    refuses 2 "divides by zero" 2x3 --tiles 1x1 --weight 'floor(6/(c%3))'
    refuses 2 "none may be negative" 1x3 --tiles 1x1 --weight '2-c%4' --up-to-symmetry
}

test_a_secondary_item_that_stays_bare_adds_nothing_to_a_statistic() {
    printf 'a b | x y\na x\nb\na\nb y\na b x y\n' >options.dlx
    always $'-2 1\n-1 2\n0 1\n2 1' --exact-cover options.dlx --by area-2
}

test_a_graph_has_layers_but_no_rows() {
    always 9 --graph graph6:Cl --layers 3 --where 'l<3'
    always $'0 4\n2 4\n4 1' --graph graph6:Cl --layers 2 --by 'd==2'
    refuses 2 "no meaning on a graph" --graph graph6:Cl --layers 3 --where 'c<3'
    refuses 2 "no meaning on a graph" --graph graph6:Cl --weight l
}

test_a_row_under_a_modulus_is_as_long_as_the_exact_row() {
    local by exact
    always '1, 0, 1, 1, 0, 0' seq 2xn 2..3 --by horizontal --mod 2 --format oeis
    for by in '--by c-2' '--by c-2 --by horizontal' '--by vertical --weight (-1)^c' '--by vertical --up-to-symmetry'; do
        read -ra by <<<"$by"
        exact=$(tilecount seq 2xn 0..5 "${by[@]}" --format oeis | sed 's/-\?[0-9]\+/0/g')
        rm -rf saved
        prints "$exact" seq 2xn 0..5 "${by[@]}" --mod 1 --format oeis --checkpoint saved
        prints "$exact" seq 2xn 0..5 "${by[@]}" --mod 1 --format oeis --checkpoint saved
        tilecount seq 2xn 0..5 "${by[@]}" --mod 1 --format oeis --shard 1/1 | prints "$exact" merge -
    done
}

test_expressions_heed_the_limits() {
    refuses 3 "limit" 3000x3000 --weight 'r+c' --mod 7 --memory 20M
    refuses 3 "the limit is" --graph 'graph6:C~' --layers 10^12
    refuses 3 "GiB and the limit is" --graph 'graph6:C~' --layers '3*10^10'
    refuses 3 "limit is 1 MiB" 6000x6000 --where 'r+c>3' --memory 1M
    refuses 3 "longer than the limit" solve 16000x16000 --where 'r+c>3' --time-limit 0.05
    refuses 3 "longer than the limit" 16000x16000 --where 'r+c>3' --time-limit 0.05
    refuses 3 "longer than the limit" 200x200 --where 'binomial(10^6,5*10^5+r)' --time-limit 0.05
    refuses 3 "memory limit" 1x2000 --tiles bars --weight area --memory 10M
    refuses 3 "limit" hexagon:3000 --tiles 'bar(3)' --memory 20M
}

test_a_solid_tile_is_not_mirrored_by_default() {
    local screw='@{##/#|.#}'
    refuses 2 "--orient rotate" 4x4x2 --tiles tetracubes:1
    refuses 2 "--orient all" 2x2x2 --tiles "$screw"
    prints "$(tilecount 2x2x2 --tiles tetracubes --orient rotate)" 2x2x2 --tiles tetracubes
    prints "$(tilecount 2x2x2 --tiles "$screw:all")" 2x2x2 --tiles "$screw,@{##/#|/#}"
    refuses 2 "mirror image" 2x2x2 --tiles tetracubes --by "$screw"
    prints $'0 10\n2 6' 2x2x2 --tiles tetracubes:rotate --by "$screw" --weight 'h*w*d>4'
    prints 1 4x1x1 --tiles tetracubes:0..1
}

test_the_motions_of_a_rectangle_do_not_turn_a_square() {
    always '1, 2, 2, 4, 5' seq 2xn 1..5 --up-to-symmetry=rectangle --format oeis
    refuses 2 "flat board of squares" 2x2x2 --up-to-symmetry=rectangle
}

test_a_count_that_is_0_by_inspection_says_why() {
    prints 0 4x4x2 --tiles tetracubes:1 --orient all
    has err "the pieces cover 28 of the 32 cells"
    prints 0 8x8 --hole 1,1 --hole 8,8
    has err "has 2 more of one"
    prints 0 triangle:4
    has err "has 4 more of one"
    prints 0 10x10 --tiles 1x4
    has err "side of 4"
    prints '0, 2' seq nxn 1..2 --format oeis
    [[ ! -s err ]] || fail "$(cat err)"
}

run_tests
