#!/usr/bin/env bash
# Each problem of choices.tsv gets the engine that it should, whatever the threads.
# shellcheck source=tests/cli/harness.sh
source "$TILECOUNT_SOURCE/tests/cli/harness.sh"

test_each_problem_gets_its_engine() {
    local engine line words threads=1 rows=0 wrong=()
    cd "$TILECOUNT_SOURCE/bench"
    while IFS=$'\t' read -r engine line; do
        [[ -z $engine || $engine == \#* ]] && continue
        read -ra words <<<"$line"
        threads=$((9 - threads)) rows=$((rows + 1))
        line=$(tilecount "${words[@]}" --explain --memory 4G --threads $threads 2>&1 | sed -n 's/^engine: //p')
        [[ $line == "$engine" ]] || wrong+=("${words[*]}: $line, not $engine")
    done <"$TILECOUNT_SOURCE/tests/plan/choices.tsv"
    ((${#wrong[@]} == 0)) || fail "${wrong[@]}"
    ((rows >= 60)) || fail "only $rows rows were read"
}

run_tests
