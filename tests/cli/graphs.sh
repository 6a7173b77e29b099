#!/bin/bash
# Graphs as people and programs save them. Each gives its count, or an error with a place and cause.
# shellcheck source=tests/cli/harness.sh
. "$TILECOUNT_SOURCE/tests/cli/harness.sh"
inputs=$TILECOUNT_SOURCE/tests/cli/inputs

# counts COUNT TEXT [OPTION...]: the text has printf's escapes.
counts() {
    printf '%b' "$2" >graph
    (prints "$1" --graph graph "${@:3}") || fail "in $2"
}

# rejects LINE CAUSE TEXT [OPTION...]
rejects() {
    printf '%b' "$3" >graph
    (refuses 2 "$2" --graph graph "${@:4}" && has err "graph:$1") || fail "in $3"
}

square='1 2\n2 3\n3 4\n4 1\n'

test_each_format() {
    prints 2 --graph "$inputs/square.dimacs"
    prints 3 --graph <(printf '>>graph6<<C~\r\n')
    prints 2 --graph <(printf 'from,to\na,b\nb,c\n# last two\nc,d\nd,a')
    prints 1 --graph <(printf '%s\n' '```csv' sep=, 1,2 '```')
    prints 6 --graph - <<<':I`ES@obGkqegW~'
    run 2 tilecount --graph <(printf 'C~\nE~\nCr\n')
    output_is 3 error 2
    refuses 2 'atom, bonded, order' --graph <(printf 'atom,bonded,order\nC1,C2,2\nC2,C3,1\nC3,C4,3\n')
    refuses 2 "could be a header" --graph <(printf 'left,right\nC1,C2\nC2,C3\nC3,C4\n')
    prints 1 --graph <(printf 'left,right\nC1,C2\nC2,C3\nC3,C4\n') --graph-format edges
    refuses 2 symmetric --graph <(printf '0 1 0 0\n0 0 1 0\n0 1 0 1\n0 0 1 0\n')
    refuses 2 edge --graph <(printf 'p edge 4 3\ne 1 2\n')
    run 3 tilecount --graph <(echo p edge 1000000000000 0)
}

test_columns_go_by_their_titles() {
    counts 2 ',source,target\n0,0,1\n1,0,3\n2,1,2\n3,2,3'
    rejects 1 'field 1 is empty' ',0,1\n0,0,1\n1,0,3\n2,1,2\n3,2,3'
    counts 2 'id,source,target\n7,0,1\n8,0,3\n9,1,2\n10,2,3'
    counts 2 'id,u,v\n7,0,1\n8,0,3\n9,1,2\n10,2,3'
    counts 2 'source,target,id\n0,1,7\n0,3,8\n1,2,9\n2,3,10'
    counts 3 'source,target,key\n0,1,0\n0,1,1\n0,3,0\n1,2,0\n2,3,0'
    counts 29 'weight,source,target\n2,0,1\n3,0,3\n5,1,2\n7,2,3'
    counts 6 'Source;Target;Type;Id;Label;Weight\na;b;Undirected;0;;2.0\nc;d;Undirected;1;;3.0'
    counts 1 'source,target,start,end\na,b,May,June\nc,d,May,July'
    counts 1 'Node 1\tNode 2\tcolour\na\tb\tred\nc\td\tblue'
    counts 2 '"","from","to"\n"1","a","b"\n"2","b","c"\n"3","c","d"\n"4","d","a"'
    counts 2 "u v\n$square"
    counts 7 'u,v\na,b\nb,c\nc,d\nd,a' --tiles monomino,domino
    counts 7 'u v\nv w\nw x\nx u' --tiles monomino,domino
    rejects 1 'source and target' 'atom1,atom2\nC1,C2\nC2,C3\nC3,C4\nC4,C1' --tiles monomino,domino
    counts 7 'atom1 atom2\natom2 atom3\natom3 atom4\natom4 atom1' --tiles monomino,domino
    rejects 1 'source and target' 'bond,atom1,atom2,weight\n1,C1,C2,1\n2,C2,C3,1\n3,C3,C4,1\n4,C4,C1,1'
    counts 2 '#,source,target\n1,1,2\n2,2,3\n3,3,4\n4,4,1'
    rejects 1 'source and target' 'label,p,q,weight\ne1,1,2,1\ne2,2,3,1\ne3,3,4,1\ne4,4,1,1'
    rejects 1 '"year" has numbers' 'source,target,year\na,b,1999'
    rejects 1 '"data" has numbers' "source,target,data\na,b,{'weight': 2}"
    rejects 1 'no edges follow' 'source,target\n'
    rejects 2 units 'source,target\n(id),(id)\n0,1\n0,3\n1,2\n2,3'
    rejects 2 units 'source,target\nname,name\na,b\nb,c\nc,d'
    rejects 2 '"kg" is not' 'source,target,weight\nid,id,kg\n0,1,2'
    rejects 3 'one header' 'source,target\na,b\nsource,target\nc,d'
    rejects 3 'weight is empty' 'source,target,weight\na,b,2\nc,d,'
    rejects 2 'the header has 2' '"from" "to"\n"1" 5 6\n"2" 6 7'
    rejects 1 header "worker job\n$square" --graph-format edges
    counts 2 'Pairings, by year\n\nfrom;to\na;b\nb;c\nc;d\nd;a'
    rejects 2 header 'a,b\nsource,target\nb,c'
    rejects 2 'quote the cell' 'id,source,target\n#1,a,b\n2,c,d'
}

test_names_stay_whole() {
    counts 4 "1 1'\n2 2'\n3 3'\n1 2\n2 3\n3 1\n1' 2'\n2' 3'\n3' 1'"
    counts 2 '"Ann","Job 1"\n"Bob","Job 2"\n"Ann","Job 2"\n"Bob","Job 1"'
    counts 2 'Ann,Job #1\nBob,Job #2\nAnn,Job #2\nBob,Job #1 # the last'
    counts 2 'Lee, Ann\tJob 1\nLee, Bob\tJob 2\nLee, Ann\tJob 2\nLee, Bob\tJob 1'
    counts 2 '"Job 1" a\n"Job 2" a\n"Job 1" b\n"Job 2" b'
    counts 2 '(0, 0) (1, 0) {}\n(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n(1, 0) (1, 1) {}'
    counts 2 '(0, 0)\t(1, 0)\n(0, 0)\t(0, 1)\n(0, 1)\t(1, 1)\n(1, 0)\t(1, 1)'
    counts 2 'x:1 x:2\nx:2 x:3\nx:3 x:4\nx:4 x:1'
    counts 2 '1.0,2.0\n2,3\n3,4\n4,1'
    counts 2 '1e+05 2\n2 3\n3 4\n4 100000'
    counts 1 '1 1.0\n1.0 1.1\n1.1 1.2'
    rejects '' 'one vertex or two' '01 02\n2 3\n3 4\n4 1'
    rejects 2 'field 2 is empty' '1,2,1\n3,,1\n3,4,1\n4,1,1'
    rejects 1 'several fields' '0,0 0,1\n0,1 1,1\n1,1 1,0\n1,0 0,0'
    rejects 1 'several fields' 'a,b 3\nb,c 2\nc,d 1'
    rejects 2 'missing value' 'a,b\nb,NA\nc,NA'
    rejects 2 'never closed' 'a,b\n"b,c'
    rejects 1 comment 'Ann,Job #A\nAnn,Job #B'
    rejects 2 comment '1 2\n2 3#second\n3 4#third\n4 1'
    counts 2 '1,2\n2,3 #2nd\n3,4 #3rd\n4,1'
    counts 2 'C# n#1\nn#1 n#2\nn#2 D\nD C#'
}

test_edges_as_they_are_typed_and_printed() {
    counts 2 '1-2\n2-3\n3-4\n4-1'
    counts 2 '1 - 2\n2 - 3\n3 -- 4;\n4 <-> 1'
    counts 2 '1 2\n2\t3\n  3   4 #note\n4 1;'
    rejects 2 'another separator' '1 2\n3,4'
    rejects 2 'another separator' 'a b\nb, c' --graph-format edges
    rejects 1 header 'a,b\n1,3\n3,1'
    counts 2 ',,\n,1,2\n,2,3\n,3,4\n,4,1\n,,'
    rejects 1 'never closed' "[('a', 'b'),\n ('b', 'c'),\n ('c', 'd'),\n ('d', 'a')]"
    counts 6 "a b {'weight': 2, 'to': (1, 2)}\nb c {}\nc d {'name': 'weight', 'weight': 3.0}"
    counts 2 '4\n0 1\n1 2\n2 3\n3 0'
    counts 2 "4\n$square"
    rejects 1 '6 vertices' "6\n$square"
    rejects 1 'numbers of vertices and edges' "6 4\n$square"
    rejects 1 'numbers of vertices and edges' "4 4 4\n$square"
    rejects 1 'numbers of vertices and edges' '4 6\n2 3 4\n1 3 4\n1 2 4\n1 2 3'
    rejects 1 'numbers of vertices and edges' '6 2\na b\nb c'
    rejects 1 'two edges' '(0, 1), (2, 3)'
    rejects 1 title "Graph 1\n$square"
    rejects 1 header 'Graph 1\na b\nb c\nc d'
    rejects 1 'one name' "Square\n$square"
    rejects 5 total "${square}Total 4"
    rejects 5 'one name' "${square}5"
    counts 0 "${square}5" --graph-format edges
    rejects 1 punctuation '1 -> 2\n2 -> 3\n3 -> 4'
    rejects 1 'marks them' 'e 1 2\ne 3 4'
    rejects 1 punctuation '1-2 5\n3-4 5'
    rejects 1 punctuation '1-2, 2-3\n3-4, 4-1'
    rejects 1 'p edge 4 5' 'p edge 4\ne 1 2\ne 2 3\ne 3 4\ne 4 1'
    rejects 1 'one name' '[(0, 1), (1, 2)]'
}

test_lists_of_neighbours() {
    counts 2 '# networkx\n0 1 5\n1 2\n2 3\n3 4\n4 5\n5'
    counts 0 '1\n2 3\n3'
    counts 3 'a b c\nb\nc' --tiles monomino,domino
    counts 1 '(0, 0) (0, 1)\n(0, 1)'
    counts 1 '(0, 0): (0, 1)\n(0, 1): (0, 0)'
    counts 3 'a b c d\nb a c d\nc a b d\nd a b c'
    counts 2 '1: 2 4\n2: 1 3\n3: 2 4\n4: 1 3'
    counts 0 '1: \n2: '
    counts 0 '2:\n0: 1\n1: 0'
    counts 2 '1: \n2: ' --tiles monomino,domino --total monomino
    counts 2 '1:2,4\n#note: a, b\n3:2,4'
    counts 2 "#note: a, b\n$square"
    rejects 1 'never closed' "{'a': ['b', 'd'],\n 'c': ['b', 'd']}"
    rejects 1 'two ways' '1 2 4\n2 1 3\n3 2 4\n4 1 3'
    counts 2 '1 2 4\n2 1 3\n3 2 4\n4 1 3' --graph-format adjacency
    rejects 1 'two ways' '1 2 3\n2 4\n3 4'
    rejects 2 colon 'My graph\n1: 2\n2: 1' --graph-format adjacency
    rejects 1 'may stand above' 'Square\n1: 2\n2: 1'
    rejects 2 'not a name, a colon' 'a: b\nb c: a'
    rejects 1 'not a name, a colon' '"":'
    rejects 1 'or a vertex' '2\n0 1\n1'
    rejects 1 'not symmetric' '1: 2 4\n2: 1 3\n3: 2 4\n4: 3'
    rejects 1 'not another vertex' '1: 1 2\n2: 1 2'
    rejects 2 multiline '0 2\n1 {}\n3 {}\n1 1\n2 {}\n2 1\n3 {}\n3 0'
}

test_matrices() {
    rejects 1 'different titles' 'NaN,1,0,1\n1,0,1,0\n0,1,0,2\n1,0,2,0'
    rejects 1 'different titles' ',1,0,1\n1,0,1,0\n0,1,0,2\n1,0,2,0'
    counts 3 ',1,1,1\n1,,1,1\n1,1,,1\n1,1,1,'
    counts 3 '\t1\t1\t1\n1\t\t1\t1\n1\t1\t\t1\n1\t1\t1\t'
    counts 4 'a,b,c\n0,1,1\n1,0,1\n1,1,0' --tiles monomino,domino
    counts 1 ',a,b\na,0,1\nb,1,0'
    counts 2 ',a,b,c,d\na,,1,,1\nb,1,,1,\nc,,1,,1\nd,1,,1,'
    counts 2 ',0,1,2,3\n0,0,1,0,1\n1,1,0,1,0\n2,0,1,0,1\n3,1,0,1,0'
    counts 2 '0,1,2,3\n0,1,0,1\n1,0,1,0\n0,1,0,1\n1,0,1,0'
    counts 2 '  [,1] [,2] [,3] [,4]\n[1,] 0 1 0 1\n[2,] 1 0 1 0\n[3,] 0 1 0 1\n[4,] 1 0 1 0'
    rejects 1 'never closed' '[[0. 1. 0. 1.]\n [1. 0. 1. 0.]\n [0. 1. 0. 1.]\n [1. 0. 1. 0.]]'
    counts 2 '4\n0101\n1010\n0101\n1010'
    counts 1 '11\n11'
    rejects 1 '4 entries' '0100\n1000'
    counts 0 0
    counts 10 '0.000000000000000000e+00 1.000000000000000000e+01\n1.000000000000000000e+01 0' \
        --graph-format matrix
    rejects 1 '"1.25e+01" is not' 'a b 1.25e+01'
    rejects 1 '"1.23E+11" is not' 'a b 1.23E+11'
    rejects 1 'not symmetric' '0 1 1\n0 0 1\n0 0 0'
    counts 1 '0 1\n1 0'
    rejects 1 'two ways' '0 2\n2 0'
    rejects 1 'two ways' '0,1,2\n0,1,1\n1,0,1\n1,1,0'
    rejects 2 biadjacency ',x,y\na,1,1\nb,1,1'
    rejects 1 'titles or weights' ',1,2,3\n1,,1,1\n2,1,,1\n3,1,1,'
    rejects 1 empty ',1,\n1,,\n,,'
    rejects 3 '3 entries' '0 1 0 1\n1 0 1 0\n0 1 0\n1 0 1 0'
}

test_edges_from_both_ends_count_once() {
    counts 2 "${square}2 1\n3 2\n4 3\n1 4\n3 3"
    printf '1 2\n2 1\n3 4\n4 3\n' >twice
    prints 1 --graph twice
    has err 'both ends'
    counts 6 'a b 2\nb a 2\nc d 3\nd c 3' --graph-format edges
    counts 1 'p edge 2 1\ne 1 2\ne 2 1'
    counts 30 'a b 2\nb a 3\nc d 3\nd c 3' --graph-format edges
    counts 3 "${square}2 1"
    counts 4 'a b\nb a\na b\nb a'
}

test_the_numbers_of_vertices_and_edges() {
    counts 2 "4 4\n$square" --graph-format pairs
    counts 0 "6 4\n$square" --graph-format pairs
    counts 7 '4 4\n0 1 2\n1 2\n2 3 3\n3 0' --graph-format pairs
    rejects 1 METIS '5 10\n2 3 4 5\n1 3 4 5\n1 2 4 5\n1 2 3 5\n1 2 3 4'
    rejects 1 'claims 3' "4 3\n$square" --graph-format pairs
}

test_a_biadjacency_matrix_gives_its_permanent() {
    local by=(--graph-format biadjacency)
    counts 450 '1 2 3\n4 5 6\n7 8 9' "${by[@]}"
    counts -2 '2\n1,-2\n3,4' "${by[@]}"
    counts 3 '110\n111\n011' "${by[@]}"
    counts 3 ',x,y,z\nAnn,1,1,\nBob,1,1,1\nCy,,1,1' "${by[@]}"
    counts 10 'worker,1,2\n1,1,2\n2,3,4' "${by[@]}"
    counts 10 'x y\n1 2\n3 4' "${by[@]}"
    counts 13 '1 1 1\n1 1 1' "${by[@]}" --tiles monomino,domino
    counts 10 '%%MatrixMarket matrix coordinate real general\n2 2 4\n1 1 1\n1 2 2\n2 1 3\n2 2 4' "${by[@]}"
    counts 13 '%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 1\n2 1 3\n2 2 4' "${by[@]}"
    rejects 1 'labels or weights' 'id,x,y\n1,1,1\n2,1,1' "${by[@]}"
    rejects 1 'labels or weights' '0,1,2\n1,1,1\n1,1,1\n1,1,1' "${by[@]}"
    rejects 2 '1 entries' '1 1\n1' "${by[@]}"
}

# The counts are of all matchings, so that an edge too many shows.
test_what_nauty_writes() {
    command -v nauty-genrang >/dev/null || skip "no nauty"
    local code form
    while read -r code; do
        echo "$code" >code
        for form in '' -a -A -e -q -eq -aq -Aq -t -o1 -eo1 -l12 -el12; do
            nauty-listg ${form:+"$form"} code >listed
            (prints "$(tilecount --graph code --tiles monomino,domino)" --graph listed --tiles monomino,domino) ||
                fail "listg $form of $code"
        done
    done < <(nauty-genrang -q -g -S1 -P1/2 7 3 && nauty-genrang -q -S2 -r3 -l1 8 3)
}

test_what_networkx_writes() {
    /usr/bin/python3 -c 'import networkx' 2>/dev/null || skip "no networkx"
    /usr/bin/python3 - <<'PYTHON'
import random
import networkx as nx

def matchings(edges):
    return 1 if not edges else matchings(edges[1:]) + matchings([e for e in edges[1:] if not set(e) & set(edges[0])])

random.seed(1)
for i in range(8):
    graph = nx.MultiGraph(nx.path_graph(7))
    graph.add_edges_from((random.randrange(7), random.randrange(7)) for _ in range(2 * i))
    count = matchings([(a, b) for a, b in graph.edges() if a != b])
    nx.write_sparse6(graph, f"{count}-{i}-sparse6")
    graph = nx.relabel_nodes(graph, [int, "v{}".format, lambda v: (v, 0)][i % 3])
    nx.write_adjlist(graph, f"{count}-{i}-adjlist")
    nx.write_edgelist(graph, f"{count}-{i}-edgelist")
    nx.write_edgelist(graph, f"{count}-{i}-commas", delimiter=",", data=False)
PYTHON
    local file
    for file in [0-9]*; do
        prints "${file%%-*}" --graph "$file" --tiles monomino,domino
    done
}

test_matrix_market() {
    local banner='%%MatrixMarket matrix coordinate'
    counts 2 "$banner pattern symmetric\n%\n4 4 4\n2 1\n3 2\n4 1\n4 3"
    counts 0 "$banner pattern symmetric\n4 4 1\n2 1"
    counts 5 "$banner real general\n2 2 3\n1 1 7\n1 2 5.0\n2 1 5"
    rejects 3 'not symmetric' "$banner integer general\n2 2 1\n1 2 5"
    rejects 2 'claims 2' "$banner pattern symmetric\n2 2 2\n2 1"
    rejects 1 'leave out' "$banner pattern symmetric\n2 2 1\n2 1" --graph-format edges
    rejects 1 coordinate '%%MatrixMarket matrix array real general\n1 1\n0'
}

test_what_listg_prints() {
    local title='\nGraph 1, order 4.\n'
    counts 2 "$title  0 : 1 3;\n  1 : 0 2;\n  2 : 1 3;\n  3 : 0 2;"
    counts 2 '4\n  0 : 1 3;\n  1 : 0 2;\n  2 : 1 3;\n  3 : 0 2;'
    counts 2 "${title}0101\n1010\n0101\n1010"
    counts 2 "${title}4 4\n0 1  0 3  1 2  2 3"
    counts 2 "${title}4 4\n1 2  1 4\n2 3  3 4"
    counts 0 "${title}4 1\n0 1"
    counts 1 'Graph 1, order 2.\n0 1\n1 0'
    rejects 6 'second graph' "${title}4 1\n0 1\n${title}4 0"
}

test_other_formats_are_named() {
    rejects 1 GML 'graph [\n  node [\n    id 0\n  ]\n]'
    rejects 1 GML 'graph\n[\n  directed 0\n]'
    rejects 1 DOT 'graph G1 {\n0--1;\n}'
    rejects 1 'listg -c' ';n4g1 3;2;3.'
    rejects 1 Pajek '*Vertices 2\n*Edges\n1 2'
    rejects 1 XML '<?xml version="1.0"?>\n<graphml>'
    rejects 1 JSON '{\n"directed": false,\n"nodes": []\n}'
}

test_a_damaged_graph6_line_costs_only_itself() {
    run 2 tilecount --graph <(printf 'C!\nCl\nC~\n') --graph-format graph6
    output_is error 2 3
    has err ':1: the line has a character'
    run 2 tilecount --graph <(printf 'E~\nE~\nC~\n') --graph-format graph6
    output_is error error 3
    rejects 1 '--graph-format graph6' 'C!\nCl\nC~'
    counts $'2\n3' '"Cl"\n"C~"\n'
}

# grid N: the edges of an N by N grid, on the vertices from 100.
grid() {
    awk -v n="$1" 'BEGIN { for (v = 0; v < n * n; v++) {
        if (v % n) print 100 + v - 1, 100 + v
        if (v >= n) print 100 + v - n, 100 + v
    } }'
}

test_a_planar_component_is_counted_beside_one_that_is_not() {
    { grid 40 && printf '%s\n' {1,2,3}' '{4,5,6}; } >graph
    prints $(($(tilecount 40x40 --mod 1000003) * 6 % 1000003)) --graph graph --mod 1000003
}

test_components_agree_with_the_enumerator() {
    printf '1 2 2\n2 3 1\n3 1 5\n4 7 1\n7 5 3\n5 8 1\n8 4 1\n6 9 7\n' >graph
    local option
    for option in '' '--by domino' '--by monomino --mod 7' '--total domino' '--max domino' \
        '--at-min monomino' '--layers 2'; do
        # shellcheck disable=SC2086
        TILECOUNT_THRESHOLDS=small_component=0 prints \
            "$(tilecount --graph graph --tiles domino,monomino $option --method backtrack)" \
            --graph graph --tiles domino,monomino $option
    done
}

test_stars_and_trees_of_cycles_are_swept_in_little_memory() {
    awk 'BEGIN { for (v = 2; v <= 5001; v++) print 1, v }' >graph
    prints 5001 --graph graph --tiles domino,monomino --memory 200M --time-limit 60
    awk 'BEGIN { for (v = 0; v < 4 * 121; v++) {
        print 1 + v, 1 + v - v % 4 + (v + 1) % 4
        if (v >= 4) print 1 + v, 1 + 4 * int((int(v / 4) - 1) / 3) + v % 4
    } }' >graph
    prints "$(tilecount --graph graph --alternate-sweep)" --graph graph --memory 200M
}

# A cycle of 30 with chords, with weights of both signs.
test_a_padded_cover_has_the_same_count() {
    local options expected
    awk 'BEGIN { for (v = 0; v < 30; v++) print v + 1, (v + 1) % 30 + 1, v % 3 - 2 + (v % 3 == 2)
        for (v = 0; v < 15; v++) print v + 1, 16 + 7 * v % 15, 1 + v % 4 }' >graph
    for options in '' '--mod 251' '--total area' '--tiles domino,monomino --weight monomino:-2' '--maximal'; do
        read -ra options <<<"$options"
        expected=$(tilecount --graph graph "${options[@]}" --method transfer-hashed)
        TILECOUNT_THRESHOLDS=padded_states=0 prints "$expected" --graph graph "${options[@]}" --method transfer-indexed
        TILECOUNT_THRESHOLDS=padded_states=1000000000 prints "$expected" --graph graph "${options[@]}" --method transfer-indexed
    done
}

run_tests
