#!/bin/bash
# Files as people save them: batches, pictures and terms.
# shellcheck source=tests/cli/harness.sh
. "$TILECOUNT_SOURCE/tests/cli/harness.sh"
inputs=$TILECOUNT_SOURCE/tests/cli/inputs

# Each row of the table gives its right output, or a refusal that has one of the row's words.
test_files_that_users_bring() {
    local line right cause words status
    cp "$inputs"/brought/* .
    while IFS=$'\t' read -r line right cause; do
        read -ra words <<<"$line"
        status=0
        tilecount "${words[@]}" >out 2>err || status=$?
        [[ $cause == *:* ]] || sed -Ei 's/[a-z-]+\.[a-z][a-z0-9]{1,2}\b//g' err
        case $status in
        0) [[ $(xargs <out) == "$right" || ($line == verify* && $(<out) == *": $right") ]] ;;
        2) [ "$cause" != - ] && grep -qiE -- "$cause" err ;;
        *) false ;;
        esac || fail "$line: exit status $status" "$(cat out err)"
    done < <(grep -v '^#' "$inputs/brought.tsv")
}

test_cells_for_the_board_leaves_tiles_their_names() {
    printf 'ooo\nooo\n' >board
    printf 'P: 1\noo\no.\n\nR: 1\noo\n\nS: 1\no\n' >headed
    prints 24 --region board --cells o --tiles @headed --weight P:2
    printf 'PP  oo  R\nP\n' >labelled
    prints 24 --region board --cells o --tiles @labelled:1 --weight P:2
    printf 'PP\nP\n\noo\n\nR\n' >apart
    prints 12 --region board --cells o --tiles @apart:1
    refuses 2 ambiguous 2x3 --tiles @<(printf '110\n011\n')
}

test_batches_follow_their_header() {
    prints $'2\n3\n5\n8' batch "$inputs/names.csv"
    run 2 tilecount batch "$inputs/empty-cell.tsv"
    output_is error 5
    has err 'empty-cell.tsv:2: the cell of column n is empty'
    run 2 tilecount batch "$inputs/error-cell.csv"
    output_is 2 error 5
    run 2 tilecount batch "$inputs/square.dimacs"
    prints 5 batch <(printf '#2,3\n2,4\n')
}

test_batches_of_a_family_keep_their_columns() {
    prints $'2\n36' batch <(seq 2) --board 2nx2n
    prints 281 batch <(echo 2 3) --board 2mx2n
    prints 16 batch <(echo 4 4) --tiles 1x1,2x2:n-2
    prints $'id,n,mod,count\n007,4,1000,816' batch <(printf 'id,n,mod\n007,4,1000\n') --board 2nx2n --keep-columns
    prints $'2 2 --tiles 1x1 1\n2 2 2' batch <(printf '2 2 --tiles 1x1\n2 2\n') --keep-columns
    refuses 2 --format batch --keep-columns --format json
}

test_pictures() {
    prints 89 --region "$inputs/size-line.txt" --cells 1
    has err 'gives the size'
    refuses 2 ':1: text follows a closing quote' --region <(echo '{"....", "...."}') --cells .
    prints 1 --region <(printf '1,1\n,\n1,1\n') --cells 1
    prints 1 --region <(printf 'x\tx\n\t\nx\tx\n')
    prints 1 --region "$inputs/all-blocked.txt" --cells .
    prints 20 --region "$inputs/comment.vax"
    prints 5 --region "$inputs/fenced.txt"
    prints 4 2x2x2 --tiles "@$inputs/tripod.txt" --cells '#' --solid
    prints 12 2x3 --tiles "@$inputs/side-by-side.txt:1"
    refuses 2 ':1' --region <(echo AAV) --lattice triangular
}

test_no_option_of_a_tile_or_picture_is_ignored() {
    printf 'A: 2\n##\n' >two
    prints 2 2x2 --tiles @two
    prints 2 2x2 --tiles @two:2
    refuses 2 'heading of A' 2x2 --tiles @two:1
    refuses 2 'heading of A' 2x2 --tiles @two:0..2
    refuses 2 'heading of A' 2x2 --tiles pair=@two:0
    refuses 2 'never mirrored' 3x3x3 --tiles soma:all
    refuses 2 'never mirrored' 3x3x3 --tiles soma --orient all
    prints 11520 3x3x3 --tiles soma:rotate
    refuses 2 '--solid needs a picture' 2x2x2 --solid
    prints 2 2x2 --cells '#'
}

test_spaces_in_a_solid_read_as_in_a_flat_picture() {
    refuses 2 ambiguous --region <(printf '# # | # #\n# # | # #\n')
    prints 9 --region <(printf '# # . | # # .\n# # . | # # .\n') --cells '#' --solid
    prints 4 --region <(printf '#.# | #.#\n#.# | #.#\n') --cells '#' --solid
    prints 2 --region <(printf '# | #\n# | #\n')
}

test_a_shape_in_an_option_means_the_unnamed_tile() {
    prints 32 2x2 --tiles domino,tx=domino --weight domino:3
    prints 18 2x2 --tiles tx=domino --weight domino:3
    prints 0 2x2 --tiles domino,tx=domino --weight domino:0 --total domino
    prints 4 --graph graph6:A_ --tiles domino,tx=domino --weight domino:3
}

test_inline_tiles_on_each_lattice() {
    prints 4 1x2 --lattice triangular --tiles 'domino,tx=@{VA}'
    prints 1 triangle:2 --tiles '@{.A/AVA}:fixed'
    prints 0 triangle:2 --tiles '@{VAV/.V}:fixed'
    prints 1 triangle:2 --lattice hexagonal --tiles '@{.#/#.#}:fixed'
    prints 0 triangle:2 --lattice hexagonal --tiles '@{#.#/.#}:fixed'
    refuses 2 'of triangles' hexagon:1 --tiles '@{AA}'
    refuses 2 'of hexagons' 2x2 --lattice hexagonal --tiles '@{##}'
}

test_drawings_tell_named_tiles_apart() {
    run 0 tilecount list --graph graph6:A_ --tiles a=domino,b=domino
    output_is 'a: 0 1' '' 'b: 0 1' '' 2
    run 0 tilecount list --graph graph6:A_ --tiles a=domino,b=domino --format json
    output_is '{"pieces":[["0","1"]],"tiles":[0]}' '{"pieces":[["0","1"]],"tiles":[1]}' \
        '{"board":"graph6:A_","count":"2"}'
    run 0 tilecount list 2x3 --tiles domino,tx=domino
    [ "$(paste - - - <out | sort -u | grep -c $'...\t...')" = 24 ]
    printf 'P: 1\nAV\n\nQ: 2\nAV\n' >lozenges
    run 0 tilecount solve hexagon:1 --tiles @lozenges
    [ "$(grep -o '[^ ]' out | LC_ALL=C sort | tr -d '\n')" = PPQQqq ]
}

test_an_export_counts_the_same() {
    local line words
    for line in '6x6 --hole 1,1 --hole 1,2' '3x20 --tiles pentominoes:1' hexagon:3 '4x4 --wrap torus'; do
        read -ra words <<<"$line"
        tilecount export "${words[@]}" >cover
        prints "$(tilecount "${words[@]}")" --exact-cover cover
    done
    refuses 2 '' export 4x4 --weight 2
}

test_terms() {
    prints 'A099390, n = 1..2: 4 right' verify "$inputs/own-table.csv" A099390
    run 1 tilecount verify "$inputs/own-table.csv" mxn --tiles 1x1
    has out 'T(2,2) is wrong'
    local format
    for format in plain markdown latex json tsv bfile; do
        tilecount table 2..5 2..5 --tiles 1x1,1x3:fixed --triangle --format $format >terms.txt
        local order=()
        [ $format != bfile ] || order=(--triangle)
        run 0 tilecount verify terms.txt mxn --tiles 1x1,1x3:fixed "${order[@]}"
        has out ': 10 right'
        run 1 tilecount verify terms.txt mxn --tiles 1x1,3x1:fixed "${order[@]}"
    done
    tilecount table 1..4 1..4 --tiles 1x1,1x2:fixed --format bfile >terms.txt
    prints 'mxn, n = 1..10: 10 right' verify terms.txt mxn --tiles 1x1,1x2:fixed
    run 1 tilecount verify terms.txt mxn --tiles 1x1,1x2:fixed --triangle
    refuses 2 --triangle verify terms.txt 2xn --triangle
    prints 'A004003, n = 0..3: 4 right' verify "$inputs/entry.json"
    prints 'A004003, n = 0..3: 4 right' verify "$inputs/stripped" A004003
    run 1 tilecount verify <(sed s/6728/6729/ "$inputs/stripped")
    has out '2 sequences: 9 terms right, 1 wrong'
    refuses 2 zcat verify <(gzip <"$inputs/stripped")
}

test_the_catalogue_gives_the_published_terms() {
    [ -r "${TILECOUNT_CASES-}/census.tsv" ] || skip "no census.tsv in TILECOUNT_CASES"
    awk -F'\t' '/^A/ { split($4, t, ","); print $1 " ," t[1] "," t[2] "," t[3] "," t[4] "," }' \
        "$TILECOUNT_CASES/census.tsv" >stripped
    run 0 tilecount verify stripped --time-limit 0
    [ "$(wc -l <out)" -gt 250 ]
}

run_tests
