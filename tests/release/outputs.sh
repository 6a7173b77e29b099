#!/usr/bin/env bash
# outputs.sh [--record] [COMMAND]: COMMAND still prints the counts and formats of release 1.0.0.
#
# A line of outputs.tsv is a shell command, its exit status and its standard output: short output
# with \n for each line's end, and long output as the start of its SHA-256 hash. To pin another
# command, add a line that holds it alone, and give --record and the binary of release 1.0.0.
set -uo pipefail
export LC_ALL=C

record=false
[[ ${1-} == --record ]] && record=true && shift
binary=$(realpath "${1:-${TILECOUNT:?the command to test}}")
here=$(dirname "$(realpath "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
ln -s "$binary" "$scratch/tilecount"
PATH=$scratch:$PATH
cd "$here/inputs" || exit

# Sets `outcome` to the last two fields of the line for this command.
observe() {
    local status text
    eval "$1" </dev/null >"$scratch/out" 2>"$scratch/err"
    status=$?
    # The factored form and the growth constant were added after all that 1.0.0 printed.
    [[ $1 != *recurrence* ]] || sed -i '/^Growth constant /d; /^Factored g.f.: /d; s/,"factored":"[^"]*"//; s/,"growth":"[0-9.]*"}$/}/' "$scratch/out"
    read -r -N 81 text <"$scratch/out"
    if ((${#text} > 80)) || [[ $text == *[$'\t\\']* ]]; then
        text=$(sha256sum <"$scratch/out")
        text=sha256:${text:0:16}
    fi
    outcome=$status${text:+$'\t'}${text//$'\n'/\\n}
}

if $record; then
    while IFS=$'\t' read -r command _; do
        [[ -z $command || $command == \#* ]] && echo "$command" && continue
        observe "$command"
        printf '%s\t%s\n' "$command" "$outcome"
    done <"$here/outputs.tsv" >"$scratch/recorded"
    cp "$scratch/recorded" "$here/outputs.tsv"
    exit
fi

held=0 broken=0
while IFS=$'\t' read -r command pinned; do
    [[ -z $command || $command == \#* ]] && continue
    observe "$command"
    [[ $outcome == "$pinned" ]] && ((++held)) && continue
    ((++broken))
    printf 'FAIL %s\n  1.0.0: %s\n  now:   %s\n' "$command" "$pinned" "$outcome"
    head -n 3 "$scratch/err"
done <"$here/outputs.tsv"
echo "$held commands print what release 1.0.0 did, and $broken do not"
((held > 0 && broken == 0))
