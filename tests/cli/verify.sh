#!/bin/bash
# verify takes whatever seq and table print, finds any one term changed, and drops none.
# shellcheck source=tests/cli/harness.sh
. "$TILECOUNT_SOURCE/tests/cli/harness.sh"

joint=(--tiles '1x1,domino' --by 1x1 --by crossings)

# Changes the last term on one line of ./terms.
change_line() {
    sed -E "$1"'s/([0-9]+|none)([^0-9a-z]*)$/987654321\2/' terms >changed
    ! cmp -s terms changed || fail "line $1 has no term" "$(cat terms)"
}

# all_are_checked COUNT FAMILY...: ./terms has this many terms, all right, and a change on its first
# or its last line of terms is the one thing wrong.
all_are_checked() {
    local count=$1 line lines
    shift
    run 0 tilecount verify terms "$@"
    has out ": $count right"
    mapfile -t lines < <(grep -nE '^[| ]*([0-9{]|none)' terms | cut -d: -f1)
    for line in "${lines[0]}" "${lines[-1]}"; do
        change_line "$line"
        run 1 tilecount verify changed "$@"
        has out 'found 987654321'
        has out ": $((count - 1)) right"
    done
}

records_in() {
    tilecount "$@" --format json | wc -l
}

terms_in() {
    tilecount "$@" --format oeis | wc -w
}

# sequence_is_verified FIRST LAST FAMILY...
sequence_is_verified() {
    local first=$1 range=$1..$2 format
    shift 2
    for format in plain bfile csv tsv json markdown latex oeis; do
        tilecount seq "$@" "$range" --format $format >terms
        case $format in
        plain | bfile) all_are_checked "$(terms_in seq "$@" "$range")" "$@" ;;
        oeis) all_are_checked "$(terms_in seq "$@" "$range")" "$@" --from "$first" ;;
        *) all_are_checked "$(records_in seq "$@" "$range")" "$@" ;;
        esac
    done
}

# table_is_verified FORMATS FAMILY...: over 1..4 by 1..4, whole and as a triangle.
table_is_verified() {
    local formats=$1 format triangle table
    shift
    for triangle in '' --triangle; do
        table=(table "$@" 1..4 1..4 ${triangle:+"$triangle"})
        for format in $formats; do
            tilecount "${table[@]}" --format "$format" >terms
            case $format in
            bfile) all_are_checked "$(terms_in "${table[@]}")" "$@" ${triangle:+"$triangle"} ;;
            oeis)
                all_are_checked "$(terms_in "${table[@]}")" "$@" ${triangle:+"$triangle"} --from 1
                ;;
            *) all_are_checked "$(records_in "${table[@]}")" "$@" ${triangle:+"$triangle"} ;;
            esac
        done
    done
}

# says STATUS TEXT FILE FAMILY...: verify has TEXT in its report or its error. FILE is for printf.
says() {
    local status=$1 text=$2
    printf '%b' "$3" >terms
    shift 3
    run "$status" tilecount verify terms "$@"
    cat out err >all
    has all "$text"
}

test_every_form_of_a_sequence() {
    sequence_is_verified 0 5 3x2n
    sequence_is_verified 2 5 A001835 --mod 100
    sequence_is_verified 1 4 3xn --min vertical
    sequence_is_verified 0 4 2xn --by horizontal
    sequence_is_verified 3 5 2xn --by horizontal
    sequence_is_verified 1 4 3xn --by horizontal
    sequence_is_verified 0 3 2xn --by w-h
    sequence_is_verified 0 3 2xn "${joint[@]}"
}

test_every_form_of_a_table() {
    local records='plain csv tsv json markdown latex'
    table_is_verified "$records bfile oeis" mxn --tiles 1x1,1x3:fixed
    table_is_verified "$records bfile oeis" mxn --min vertical
    table_is_verified "$records" mxn --by w-h
    table_is_verified "$records" 2mxn --tiles 1x1,domino --by 1x1
    table_is_verified "$records" mxn "${joint[@]}"
}

test_a_spreadsheet_error_is_no_comment() {
    refuses 2 ':3: "#REF!"' verify <(printf 'm\\n,1,2,3\n1,0,1,0\n2,1,#REF!,999\n') mxn
    refuses 2 ':3: "#N/A"' verify <(printf 'm,n,count\n2,2,2\n#N/A,4,999\n') mxn
    refuses 2 ':1: "#NUM!"' verify <(echo '1,2,#NUM!,999') A004003
    prints 'A004003, n = 0..1: 2 right' verify <(printf '0 1\n#N/A for odd sides\n1 2\n') A004003
}

test_a_term_of_a_triangle_keeps_to_the_time_limit() {
    refuses 3 limit A242861 900000 --time-limit 0.3
}

test_a_failed_cell_is_unchecked() {
    local format by
    for by in '' --by=horizontal; do
        for format in plain csv json latex; do
            run 2 tilecount table 1..3:2 3 --hole 2,2 --format $format ${by:+"$by"}
            mv out terms
            run 5 tilecount verify terms mxn --hole 2,2 ${by:+"$by"}
            has out 'T(1,3) is unchecked: it is written as error'
        done
    done
}

test_each_table_of_a_file_has_its_own_heading() {
    local format
    for format in plain markdown latex csv json; do
        tilecount table 2..3 1..2 --format $format >terms
        tilecount table 2..3 3..4 --format $format >>terms
        all_are_checked 8 mxn
    done
    says 1 'T(2,3) is wrong: expected 3, found 1' 'm\\n 1\n2 1\nm\\n 3\n2 1\n' mxn
}

test_a_cell_of_a_grid_keeps_its_column() {
    local wrong='T(2,3) is wrong: expected 3, found 2'
    says 1 "$wrong" 'm\\n\t1\t2\t3\n2\t1\t\t2\n' mxn
    says 1 "$wrong" 'm\\n,1,2,3\n2,1,,2\n' mxn
    says 1 "$wrong" 'm\\n  1  2  3\n  2  1     2\n' mxn
    says 1 "$wrong" '| m\\\\n | 1 | 2 | 3 |\n|---|---|---|---|\n| 2 | 1 | | 2 |\n' mxn
    says 1 "$wrong" '| m\\\\n | 3 |\n| 4 | 11 |\n| **2** | 2 |\n' mxn
    says 2 'terms:3: "two" is not an index' '| m\\\\n | 3 |\n| 4 | 11 |\n| two | 2 |\n' mxn
    says 2 'terms:2: "2" stands under no column' 'm\\n 1\n2 1 2\n' mxn
}

test_a_place_is_read_only_where_the_family_has_it() {
    says 2 'terms:4: "" is not a value of m' 'm,n,count\n3,1,0\n3,2,1\n,3,1\n' mxn
    says 0 '2 right' 'm,n,count\nred,1,1\nblue,2,2\n' 2xn
    says 1 'T(3,0) is wrong: expected 1, found 0' 'n,k,count\n2,0,1\n3,0,0\n' 2xn --by horizontal
    says 1 'T(2,9) is wrong: expected 0, found 1' 'n,k,count\n2,9,1\n' 2xn --by horizontal
    says 2 'terms:2: "x" is not a value of k' 'n,k,count\n2,x,1\n' 2xn --by horizontal
    says 0 '1 right' 'n,k,count\n2,x,2\n' 2xn
    says 1 '"m":2,"n":2,"k":0,' 'm,n,k,count\n2,2,0,5\n' mxn --by horizontal --format json
}

test_a_pairing_with_no_meaning_is_refused() {
    says 2 'has 1 of those, not 2' 'n,k,count\n0,0,1\n' 2xn "${joint[@]}"
    says 2 'has 0 of those, not 1' 'm,n,count\n2,2,2\n' mxn --by horizontal
    says 2 'no column m' 'n,k,count\n0,0,1\n' mxn --by horizontal
    says 2 'split with --by has no b-file' '1 0\n2 1\n' mxn --by horizontal
    says 2 'line 2: ' '2 2 0 1\n2 2 1\n' mxn --by horizontal
    says 2 'line 2 has m = 1, n = 2' 'm,n,count\n1,2,1\n' mxn --triangle
}

test_json_may_be_laid_out_in_any_way() {
    says 1 'T(2,2) is wrong' '[{"m":1,"n":1,"count":"0"},{"m":2,"n":2,"count":"7"}]' mxn
    says 1 'a(2) is wrong' '[\n{\n"count": 7,\n"by": ["a", "b"],\n"n": 2\n}\n]' 2xn
    says 0 'A004003, n = 1..2: 2 right' '{\n"offset": "1,2",\n"number": 4003,\n"data": "2,36"\n}'
    says 0 '2 right' '{"count": 1, "results": [{"number": 4003, "data": "1,2"}]}'
    says 0 '2 right' '# "data": x\n1 1\n2 2\n' 2xn
    says 0 'n = 2..3: 2 right' '[\n[2, 2],\n[3, 3],\n]' 2xn
    says 2 'needs both' '{"n":1,"count":"1"}\n{"count":"2"}\n' 2xn
    says 2 'terms:2: "2" has no key' '{"n":1,"count":"1"}\n2 5\n' 2xn
    says 2 'second entry' '[{"data": "1,1"}, {"data": "2"}]' 2xn
}

test_gaps_and_repeats_are_named_in_a_table() {
    says 0 'gap: a(3) is missing' '1 0\n2 1\n4 0\n' mxn
    says 0 'a(2) is on line 2 and again on line 3' '1 0\n2 1\n2 1\n' mxn
    says 0 'T(2,2) is on line 2 and again on line 4' 'm,n,count\n2,2,2\n1,2,1\n2,2,2\n' mxn
}

test_a_triangle_that_starts_late_is_an_excerpt_or_whole_rows() {
    tilecount seq 2xn 0..5 --by horizontal | tail -n +4 >terms
    prints '2xn, n = 3..17: 15 right' verify terms 2xn --by horizontal
    says 0 'whole rows from n = 3' '3 1\n4 0\n5 2\n' 2xn --by horizontal
    says 1 'a(3) is wrong' '3 1\n' 2xn --by horizontal
}

test_a_split_file_may_lack_only_zeros() {
    local format
    for format in csv json markdown; do
        tilecount seq 2xn 2..5 --by horizontal --format $format >whole
        grep -v '^[^0-9]*4[^0-9]*2[^0-9]*3[^0-9]*$' whole >terms
        run 1 tilecount verify terms 2xn --by horizontal
        has out 'T(4,2) is missing: expected 3'
        grep -v '^[^0-9]*4[^0-9]' whole >terms
        run 1 tilecount verify terms 2xn --by horizontal
        has out 'T(4,4) is missing: expected 1'
    done
    tilecount seq 2xn 0..6:3 --by horizontal --format csv >terms
    run 0 tilecount verify terms 2xn --by horizontal
    says 1 'T(2,2,2) is missing' '2 2 0 1\n' mxn --by horizontal
    says 1 'a(4) is missing: expected 1' '0 1\n1 1\n2 1\n5 1\n' 2xn --by horizontal
    says 0 '4 right' '0 1\n1 1\n2 1\n4 1\n' 2xn --by horizontal
    says 5 '1 right, 1 unchecked' 'n,k,count\n2,0,?\n2,2,1\n' 2xn --by horizontal
    says 0 'gap: ' 'n,k,count\n0,0,1\n1,0,1\n500,0,1\n' 1x2n --by vertical
}

test_rows_of_chosen_k() {
    local format rows=(3x2n --by vertical --k 0..2n:2)
    says 0 'n = 0..5: 6 right' '1; 1, 2; 1, 6, 4' "${rows[@]}"
    says 1 'a(4) is wrong: expected 6, found 7; it is in the row of n = 2' '1\n1, 2\n1, 7, 4' "${rows[@]}"
    for format in bfile oeis csv json; do
        tilecount seq "${rows[@]}" 0..3 --format $format >terms
        all_are_checked 10 "${rows[@]}"
    done
    says 1 'say which k its rows have' '1, 1, 2, 1, 6, 4' 3x2n --by vertical
    says 0 '--k leaves out' '1, 1, 1' 3x2n --by vertical --k 0..0
    says 0 '--k leaves out' 'n,k,count\n1,0,1\n' 3x2n --by vertical --k 0..0
    says 5 unchecked '1, 1, 1' 1x1+0n --by vertical --k n+1..n
    says 2 'one --by' '1, 3' 3x2n --k 0..n
}

test_every_grid() {
    local format
    for format in plain csv tsv markdown latex; do
        tilecount table 1..3 2..5 --grid --format $format >terms
        all_are_checked 12 mxn
        tilecount seq 3x2n 0..3 --by vertical --k 0..2n:2 --grid --format $format >terms
        all_are_checked 10 3x2n --by vertical
        tilecount seq 2xn 1..3 --by w-h --grid --format $format >terms
        run 0 tilecount verify terms 2xn --by w-h
    done
}

test_the_report_explains_a_mismatch() {
    local tiles=(--tiles '1x1,1x2:fixed')
    tilecount table 1..4 1..4 --tiles 1x1,2x1:fixed --format bfile >terms
    run 1 tilecount verify terms mxn "${tiles[@]}"
    has out 'antidiagonals run the other way'
    tilecount table 2mx2n 0..3 0..3 --wrap mobius --format oeis >rising
    tilecount table 2nx2m 0..3 0..3 --wrap mobius --format oeis >falling
    cat <(tilecount verify rising A103997) <(tilecount verify falling A103997) >out
    has out 'antidiagonals run the other way'
    has out ': 10 right'
    says 1 'first differ at digit 6' '4 12988916' 2nx2n
    says 1 '"digit":8' '4 1298881' 2nx2n --format json
}

test_identify_searches_the_stripped_file_and_says_what_it_searched() {
    printf '# OEIS\nA000040 ,2,3,5,7,11,13,\nA000045 ,0,1,1,2,3,5,8,13,\nA999999 ,15,7,11,13,17,\n' >stripped
    prints $'A000040\t4 of 5 terms, from term 2 of its data' identify '3,5,?,11,13,17' --in stripped
    run 0 tilecount identify 2,3,5,8,13 --in stripped
    [ "$(grep -c ^A000045 out)" = 1 ]
    refuses 1 'simple families. The terms' identify 5,7,11,13,17
    refuses 1 "the file's 3 entries" identify '5,7,?,13,18,4' --in <(sed 1,2s/13/12/ stripped)
    has err 'https://oeis.org/search?q=5,7,_,13,18,4'
    refuses 2 'has no line' identify 2,3,5,8 --in /dev/null
}

test_a_graph_in_layers_is_a_family() {
    echo Cl >c4.g6
    tilecount seq 1..4 --graph c4.g6 --layers n >terms
    all_are_checked 4 --graph c4.g6 --layers n
}

test_a_catalogued_triangle_is_indexed_by_its_terms() {
    prints 44 A242861 7
    prints $'6 12\n8 56\n10 1' seq A242861 6..10:2
    prints '1, 1, 1, 0, 0, 1, 0' seq A242861 0..6 --mod 2 --format oeis
    prints '1, 3, 1, 4' seq A272473 1..4 --format oeis
    run 0 tilecount seq A128099 --max-digits 1
    output_is '0 1' '1 1' '2 1' '3 2' '4 1' '5 4' '6 1' '7 6' '8 4' '9 1' '10 8'
    sequence_is_verified 3 12 A242861
    sequence_is_verified 3 12 A192095 --mod 10
    tilecount seq nxn 2..3 --tiles 1x1,domino --by domino --format csv >terms
    all_are_checked 8 A242861
    head -n 60 "$TILECOUNT_SOURCE/doc/terms/b242861.txt" >b242861.txt
    prints 'A242861, n = 0..59: 60 right' verify b242861.txt
    says 1 '2 sequences: 8 terms right, 1 wrong' 'A128099 ,1,1,1,2,\nA242861 ,1,1,1,4,3,\n'
    run 0 tilecount identify 1,12,44,56,18
    has out $'A242861\t5 of 5 terms, from n = 5'
    refuses 2 'first index is 1' A272473 0
    refuses 3 'at most 10^6' A128099 10^18
    refuses 2 --explain A128099 3 --explain
    refuses 2 'write out its family' list A128099 3
}

test_the_id_of_a_table_is_a_table() {
    prints "$(tilecount table 2mx2n 0..2 1..3 --wrap mobius --mod 7)" \
        table A103997 0..2 1..3 --mod 7
    table_is_verified 'plain csv' A099390
    refuses 2 'use seq' table A103997 0..2 0..2 --format bfile
    refuses 2 'family in m and n' table A004003 1..2 1..2
}

test_identify_reaches_far_into_a_cheap_family() {
    run 0 tilecount identify 196418,317811,514229,832040,1346269,2178309
    has out $'A000045\t6 of 6 terms, from n = 27\t'
    run 0 tilecount identify "$(tilecount seq 3x2n 60..65 --format oeis)"
    has out $'3x2n\t6 of 6 terms, from n = 60'
}

test_identify_says_what_it_has_not_checked() {
    run 0 tilecount identify "$(tilecount seq 2nx2n 0..3 --tiles tetrominoes --format oeis),?,?,?,5"
    has out $'A263425\t4 of 5 terms, from n = 0; 1 unchecked, as too costly to count'
}

test_identify_takes_any_list_as_an_argument() {
    run 0 tilecount identify '1,3,11,41,?,571'
    has out $'3x2n\t5 of 5 terms, from n = 0'
    run 1 tilecount identify 1,-1,2,-3,5,-8
    refuses 2 '"4l" is not a term' identify 1,3,11,4l
    refuses 2 'too few' identify '3,11,?,?'
    echo 1,3,11,41,153 >'1, terms'
    run 0 tilecount identify '1, terms'
}

run_tests
