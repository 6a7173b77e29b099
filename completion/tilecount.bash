# shellcheck shell=bash
# Bash completion for tilecount. Commands, options and OEIS ids come from the command itself.

# Prints the words that may stand at this place; fails where a file's name may.
_tilecount_words() {
    local program=$1 command=$2 option=$3 current=$4
    case $option in
    --method) echo auto transfer formula determinant backtrack recurrence puzzle ;;
    --lattice) echo square triangular hexagonal ;;
    --graph-format) echo graph6 sparse6 dimacs matrix biadjacency edges pairs adjacency ;;
    --symmetric) echo left-right top-bottom diagonal half-turn quarter-turn ;;
    --format) echo plain csv tsv json bfile oeis markdown latex svg lines ;;
    --wrap) echo cylinder torus mobius klein ;;
    --orient) echo all rotate fixed ;;
    --by | --total | --min | --max | --at-min | --at-max)
        echo horizontal vertical pieces crossings monomino domino ;;
    --tiles) echo monomino domino trominoes tetrominoes pentominoes hexominoes squares \
        bars rectangles cubes soma lozenge hexiamonds \
        {I,L}3 {I,O,T,S,Z,L,J}4 {F,I,L,N,P,T,U,V,W,X,Y,Z}5 ;;
    --region | --checkpoint | --graph | --exact-cover | --output | --in) return 1 ;;
    --cells | --hole | --mod | --threads | --memory | --time-limit | --shard | --columns | \
        --where | --weight | --layers | --board | --max-digits | --from | --start | --limit | --seed | \
        --k | --significant | --ranks) ;;
    *)
        case $command:$current in
        *:-*) "$program" "${command:-count}" --help | sed -n 's/^  \(--[a-z-]*\) .*/\1/p' ;;
        :*) "$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' ;;
        seq:* | recurrence:* | verify:A*) "$program" catalogue | cut -d' ' -f1 ;;
        batch:* | identify:* | verify:* | merge:*) return 1 ;;
        esac
        ;;
    esac
}

_tilecount() {
    local program=${COMP_WORDS[0]} current=${COMP_WORDS[COMP_CWORD]}
    local option=${COMP_WORDS[COMP_CWORD - 1]} command='' commands word words
    # Bash splits --name=value into three words.
    [ "$current" != = ] || current=''
    [ "$option" != = ] || option=${COMP_WORDS[COMP_CWORD - 2]}
    commands=$(_tilecount_words "$program" '' '' '' 2>/dev/null)
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ ! $command && $'\n'$commands$'\n' = *$'\n'"$word"$'\n'* ]]; then
            command=$word
        fi
    done
    COMPREPLY=()
    if words=$(_tilecount_words "$program" "$command" "$option" "$current" 2>/dev/null); then
        mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    else
        compopt -o default
    fi
}

complete -F _tilecount tilecount
