#!/bin/bash
# --help, the man page and the bash completion describe the same command.
# shellcheck source=tests/cli/harness.sh
. "$TILECOUNT_SOURCE/tests/cli/harness.sh"
# shellcheck source=completion/tilecount.bash
. "$TILECOUNT_SOURCE/completion/tilecount.bash"

man_page=$TILECOUNT_SOURCE/doc/tilecount.1
commands=$(tilecount --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' | sort)

options_in_help() {
    tilecount "$@" --help | sed -n 's/^  \(--[a-z-]*\) .*/\1/p' | sort
}

# completions WORD...: what is offered for the last word.
completions() {
    COMP_WORDS=(tilecount "$@") COMP_CWORD=$#
    _tilecount
    printf '%s\n' "${COMPREPLY[@]}" | sort
}

test_the_man_page_has_every_command_and_option() {
    sed 's/\\-/-/g' "$man_page" | grep -A1 '^\.TP' >entries
    sed -n 's/^\.BI\? "\?\(--[a-z-]*\).*/\1/p' entries | sort |
        diff - <(for command in $commands; do options_in_help "$command"; done | sort -u)
    sed -n '/^\.SH COMMANDS/,/^\.SH [^C]/p' "$man_page" | grep -A1 '^\.TP' |
        sed -n 's/^\.B[IR]\? \([a-z]*\).*/\1/p' | sort | diff - <(echo "$commands")
}

test_the_man_page_has_no_warnings() {
    man --warnings -l "$man_page" >out 2>err || skip "no man(1)"
    grep -q NAME out || skip "man(1) is only a stub"
    [ ! -s err ] || fail "$(cat err)"
}

test_completion_offers_each_command_and_its_options() {
    completions '' | diff - <(echo "$commands")
    for command in $commands; do
        completions "$command" -- | diff - <(options_in_help "$command")
    done
}

test_completion_offers_values() {
    [ "$(completions 8x8 --wrap to)" = torus ]
    [ "$(completions 8x8 --method = de)" = determinant ]
    [ "$(completions seq A00400)" = A004003 ]
}

test_every_example_in_help_runs() {
    for command in '' $commands; do
        [ "$command" != selftest ] || continue
        tilecount ${command:+"$command"} --help | sed -n '/^Examples:/,/^$/s/^  //p' >examples
        has examples tilecount
        run 0 bash -e examples
    done
}

run_tests
