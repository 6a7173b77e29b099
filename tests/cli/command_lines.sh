#!/usr/bin/env bash
# command_lines.sh [TABLE [PATTERN]]: runs the rows of options.tsv and lattices.tsv, or of one of
# them, against their published terms; with PATTERN, only the rows that match that expression.
#
# A row is a source, a feature, the arguments, standard input and the terms. A row that takes longer
# than TILECOUNT_ROW_SECONDS, 60 by default, is stopped and fails.
set -uo pipefail
: "${TILECOUNT:?the command to test}"
limit=${TILECOUNT_ROW_SECONDS:-60} pattern=${2-}
tables=(options lattices)
(($# == 0)) || tables=("${1%.tsv}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
passed=0 failed=0

# Terms apart by commas, however the command laid them out.
as_list() {
    tr -s ', \n' , | sed 's/,$//'
}

run_row() {
    local source=$1 feature=$2 arguments=$3 input=$4 terms=$5 words found status
    mapfile -t words < <(xargs printf '%s\n' <<<"$arguments")
    printf '%s\n' "${input//\\n/$'\n'}" >"$scratch/in"
    local started=${EPOCHREALTIME/[.,]/}
    timeout "$limit" "$TILECOUNT" "${words[@]}" <"$scratch/in" >"$scratch/out" 2>"$scratch/err"
    status=$?
    local row="$source ($feature, $(((${EPOCHREALTIME/[.,]/} - started) / 1000)) ms): $arguments"
    found=$(as_list <"$scratch/out")
    if [[ $status == 0 && $found == "$terms" ]]; then
        echo "PASS $row"
        ((++passed))
        return
    fi
    ((++failed))
    echo "FAIL $row"
    case $status in
    0) printf '  published: %s\n  found:     %s\n' "${terms:0:300}" "${found:0:300}" ;;
    124) echo "  stopped after $limit s" ;;
    *) echo "  exit status $status: $(head -n 1 "$scratch/err" | cut -c1-200)" ;;
    esac
}

for table in "${tables[@]}"; do
    if [[ ! -r ${TILECOUNT_CASES-}/$table.tsv ]]; then
        echo "SKIP: no $table.tsv in TILECOUNT_CASES"
        continue
    fi
    # `read` would take two tabs for one.
    while IFS=$'\037' read -r source feature arguments input terms; do
        [[ $source != \#* && $arguments && "$source $feature $arguments" =~ $pattern ]] || continue
        run_row "$source" "$feature" "$arguments" "$input" "$terms"
    done < <(tr '\t' '\037' <"$TILECOUNT_CASES/$table.tsv")
done
echo "$passed rows give their published terms, and $failed do not"
((passed + failed > 0)) || exit 77
((failed == 0))
