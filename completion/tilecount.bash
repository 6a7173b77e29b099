# shellcheck shell=bash
# Bash completion for tilecount. Commands, options and OEIS ids come from the command itself.

# Prints the words that may stand at this place; fails where a file's name may.
_tilecount_words() {
    local program=$1 command=$2 option=$3 current=$4
    case $option in
    --method) echo auto transfer formula determinant backtrack recurrence ;;
    --format) echo plain csv tsv json bfile oeis markdown latex svg ;;
    --wrap) echo cylinder torus mobius klein ;;
    --orient) echo all rotate fixed ;;
    --by) echo horizontal monomino domino ;;
    --tiles) echo monomino domino trominoes tetrominoes pentominoes hexominoes squares \
        {I,L}3 {I,O,T,S,Z,L,J}4 {F,I,L,N,P,T,U,V,W,X,Y,Z}5 ;;
    --region | --checkpoint) return 1 ;;
    --cells | --hole | --mod | --threads | --memory | --time-limit | --shard | --columns | \
        --from | --start | --limit | --seed) ;;
    *)
        case $command:$current in
        *:-*) "$program" "${command:-count}" --help | sed -n 's/^  \(--[a-z-]*\) .*/\1/p' ;;
        :*) "$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' ;;
        seq:* | recurrence:* | verify:A*) "$program" catalogue | cut -d' ' -f1 ;;
        batch:* | verify:* | merge:*) return 1 ;;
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
