#!/bin/bash
# Runs the ```console blocks of Markdown files: those named as arguments, or else the manual's.
# A line that starts with "$ " is a command. What follows is all that it prints, messages too,
# unless it ends with a line "...", which stands for the rest.
# shellcheck source=tests/cli/harness.sh
. "$TILECOUNT_SOURCE/tests/cli/harness.sh"

pages=("$TILECOUNT_SOURCE"/{README,doc/commands,doc/problems,doc/recipes}.md)
[ $# = 0 ] || mapfile -t pages < <(realpath "$@")

check_example() {
    [ -n "$command" ] || return 0
    local found
    found=$(bash -c "$command" 2>&1 </dev/null) || true
    while [[ $wanted = *$'\n' ]]; do wanted=${wanted%$'\n'}; done
    [[ $found = "$wanted" || ($'\n'$wanted = *$'\n...' && $found = "${wanted%...}"?*) ]] ||
        fail "$page: $command" "--- the page says" "$wanted" "--- it printed" "${found:0:2000}"
    command=''
    examples=$((examples + 1))
}

check_page() {
    local page=$1 line inside='' command='' wanted='' examples=0
    while IFS= read -r line; do
        if [ "$line" = '```console' ]; then
            inside=yes
        elif [[ $inside && $line = '```' ]]; then
            check_example
            inside=''
        elif [[ $inside && $line = '$ '* ]]; then
            check_example
            command=${line#'$ '} wanted=''
        else
            wanted+=$line$'\n'
        fi
    done <"$page"
    [ $examples -gt 0 ] || fail "$page has no examples"
}

test_examples_print_what_the_pages_say() {
    for page in "${pages[@]}"; do
        check_page "$page"
    done
}

run_tests
