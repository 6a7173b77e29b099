#!/bin/bash
# Files of jobs: their comments, columns, families and quotes.
# shellcheck source=tests/cli/harness.sh
. "$TILECOUNT_SOURCE/tests/cli/harness.sh"

# gives STATUS 'LINE...' JOBS [OPTION...]: the escapes of JOBS are expanded.
gives() {
    local status=$1 lines
    read -ra lines <<<"$2"
    printf '%b\n' "$3" >work
    shift 3
    run "$status" tilecount batch work "$@"
    output_is "${lines[@]}"
}

test_a_hash_in_a_cell_is_text_or_is_refused() {
    gives 0 '5 5' 'm,n,note,mod\n2,10,see #4,7\n2,10,a #1,7 # b, c'
    gives 2 error 'm,n,note,mod\n2,10,see # 4,7'
    has err 'work:2: the # could start a comment'
    gives 0 5 '2,10,see #4,7' --columns m,n,,mod
    gives 2 error 'm,n,note,mod\n2,10,see #4,seven'
    gives 0 '2 3' 'name,m,n\nRoom #3,2,2\n"#b",2,3'
    gives 2 'error 3' 'id,m,n\n#1,2,2\n2,2,3'
    gives 0 5 '2\t10\t#4\t7' --columns m,n,,mod
    gives 2 error '#1,2,2' --columns ,m,n
    gives 0 2 'Item #,m,n\n1,2,2'
    gives 0 2 '#,m,n\n1,2,2'
    printf 'm,n,note,mod\n2,10,see #4,7\n2,10,12" wide,7\n' >work
    prints $'m,n,note,mod,count\n2,10,see #4,7,5\n2,10,12" wide,7,5' batch work --keep-columns
}

test_a_kept_column_that_may_be_a_modulus_gets_a_note() {
    run 0 tilecount batch <(printf 'name,m,n,Modulus\na,2,10,7\n') --keep-columns
    has err 'ignoring the column "Modulus"; a modulus is titled mod'
    ! grep -q '"name"' err || fail "$(cat err)"
}

test_a_row_of_totals_is_no_job() {
    gives 2 '2 3 error' 'name,m,n\nhall,2,2\ntotal eclipse,2,3\nTotal,4,5'
    has err 'work:4: "Total" marks a row of totals'
    gives 0 95 'Total,4,5' --columns ,m,n
}

test_comments_stay_comments() {
    gives 0 '89 5' "m,n,note,mod\n2,10 # none\n2,10,Bob's,7 # d, e"
    gives 0 2 'm,n,note\n2,2,a\n#2,3,d\n"# saved, by a sheet",,'
    gives 0 3 'id,m,n\n# id, rows, columns\n# 4,2,5\nb,2,3'
    gives 0 '2 3' 'm,n\n2,2 # a,"b\n2,3'
    gives 0 2 "2 2 --cells # --tiles 'domino' # the last"
}

test_a_comment_after_a_header_adds_no_column() {
    gives 0 7 'm n # sizes\n2 2 --tiles 1x1,domino'
    gives 0 5 '"m",n,mod # sizes\n2,10,7'
}

test_columns_may_name_any_option() {
    gives 0 '18 2' '2,2,3\n2,2,' --columns m,n,weight
    gives 0 '1 2' 'lattice,m,n\ntriangular,2,2\n,2,2' --columns lattice,m,n
    gives 0 '2 0' 'L3,2,3\nL3,2,2' --columns tiles,m,n
    gives 2 '2 36 36 error' '4,4,yes\n4,4,No\n4,4,\n4,4,maybe' --columns m,n,tatami
    gives 0 '36 2' '4,4,0\n4,4,' --columns m,n,tatami --tatami
    gives 0 3 '4,4,vertical' --columns m,n,fault-free
    gives 0 '2 3' '2,2,no\n2,3,' --columns m,n,check --check
    has err '1 of 2 results confirmed'
    refuses 2 'must name m and n' batch --columns m,n,colour
    refuses 2 'must name m and n' batch --columns weight
}

test_a_header_gives_no_option_that_may_be_data() {
    gives 2 '1 error' 'm,n,lattice\n2,2,triangular\n2,2,hex'
    refuses 2 --columns batch <(printf 'm,n,weight\n2,2,3\n')
    refuses 2 --columns batch <(printf 'm,n,Total\n2,2,3\n') --keep-columns
    gives 0 2 'm,n,weight\n2,2,3' --columns m,n,
    gives 0 18 'm,n,weight\n2,2,3' --columns m,n,weight
    refuses 2 'names m and n, or board' batch <(printf 'size,mod\n8,1000\n')
}

test_a_size_that_the_board_cannot_use_is_refused() {
    gives 2 'error error 1 8' '3 4\n3\n--mod 7\n3 --tiles 1x1,2x2:n' --board 4x4
    has err 'work:1: the board is "4x4", which has no n'
    gives 2 'error 3' '3 4\n3' --board 2xn
    has err 'has no m'
    gives 2 error 3 --board mxn
    has err 'give m and n'
    gives 2 error 'n\n1 000' --board mxn
    gives 2 '6728 error' '3\n3 4' --board A004003
    gives 0 '1 3' '7\n11' --board 4x4 --columns mod
}

test_a_line_may_be_a_term_of_the_catalogue() {
    gives 0 '6728 3 36 728' 'A004003 3\n2x3\nA004003,2\nA004003 3 --mod 1000'
    gives 0 728 'board,mod\nA004003 3,1000'
    gives 2 'error error' 'A999999 3\nA004003'
    has err 'work:1: "A999999" is not in the catalogue'
    has err 'work:2: "A004003" needs an index'
}

test_a_line_may_be_a_graph_or_an_exact_cover() {
    echo Cl >c4.g6
    printf 'a b\na\nb\na b\n' >cover.dlx
    gives 0 '32 2 9' '--graph c4.g6 --layers 3\n--exact-cover cover.dlx\n2 --graph c4.g6 --layers n'
    gives 0 '2 32' 'graph,layers\nc4.g6,\nc4.g6,3' --columns graph,layers
    gives 2 error '2x2 --graph c4.g6'
    run 2 tilecount batch <<<'--graph -'
    has err 'standard input holds the jobs; give --graph a file'
}

test_a_graph_or_its_layers_may_serve_every_line() {
    echo Cl >c4.g6
    gives 0 '2 9 32' '1\n2\n3' --graph c4.g6 --layers n
    gives 0 '9 32' '2\n3' --graph c4.g6 --columns layers
    gives 2 '32 error' '--graph c4.g6\n2x2' --layers 3 --graph-format graph6
    has err 'work:2: --layers needs --graph'
    gives 2 error 3 --graph c4.g6
    refuses 2 'give --graph a file' batch work --graph -
}

test_a_kept_field_keeps_the_blanks_within_it() {
    printf 'm,n,note\n2,2,"a \n \nb  \nc" \n2,3,"d\t\ne"\n' >work
    prints $'m,n,note,count\n2,2,"a \n \nb  \nc",2\n2,3,"d\t\ne",3' batch work --keep-columns
}

test_a_bare_count_under_a_header_waits_for_no_later_line() {
    local answer
    mkfifo questions answers
    tilecount batch <questions >answers &
    exec 3>questions 4<answers
    printf 'm\tn\n2\n2\t10\n' >&3
    read -r -t 60 answer <&4 || fail "no answer came"
    [ "$answer" = 89 ] || fail "the answer is $answer"
    printf '2\t2\n' >&3
    exec 3>&-
    wait $!
}

test_kept_rows_outlast_a_line_that_is_split() {
    printf '2x4\n2x4 --by horizontal\n2x5\n' >work
    run 2 tilecount batch work --keep-columns
    output_is '2x4 5' '2x4 --by horizontal error' '2x5 8'
    has err 'work:2: --keep-columns has one column'
    gives 0 m,n,count m,n --keep-columns
}

test_titles_are_skipped() {
    gives 0 20 'Hexagon: notes\nTriangle: 3 results\nA004003\nA004003 20 terms\nA4 210\nhexagon:2'
    gives 2 'error 2' 'Results for 8x8\nO8x8\n2 2'
    run 2 tilecount batch <<<'Results'
    has err 'has no jobs'
}

test_quotes_follow_rfc_4180() {
    gives 2 '2 error' 'm,n,note\n2,2,a\n2,3,"b\n2,4,c'
    has err 'work:3: a quote is never closed'
    gives 0 2 'm,n,tiles,mod\n2,2,"1x1,domino",5'
    gives 0 2 'm,n,tiles\n2,2,"1x1,domino" --mod 5'
    gives 2 'error 3' 'm,n,note\n2,2,"a"b\n2,3'
    gives 0 '3 5 8' 'm,n,note\n2,3,"b"\n2,4,"c\n\n2,9,""d"""\n2,5'
    gives 2 'error error' 'm,n,note\n2,x,"a\nb"\n2,y'
    has err work:2:
    has err work:4:
}

test_a_lone_number_under_a_header_counts_the_jobs() {
    gives 0 '2 3' 'm\tn\n2\n2\t2\n2\t3'
    gives 0 '2 3' 'm,n,note\n2\n2,2,"a\nb"\n# c\n2,3'
    gives 2 'error 2 3' 'm,n\n1,\n2,2\n2,3'
    gives 2 'error 2 3' 'm,n\n3,\n2,2\n2,3'
}

test_a_row_may_have_another_separator_than_its_header() {
    gives 0 '3 5 8' 'm,n\n2;3\n2\t4\n2 5'
    gives 0 '5 2' 'board\n2 x 4\t# a\n2 x 4 --mod 3'
    gives 0 '2 3' 'name,m,n\na; b,2,2\na --b,2,3'
}

run_tests
