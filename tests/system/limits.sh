#!/usr/bin/env bash
# Tries each example of doc/limits.md under caps on memory and time.
# shellcheck source=tests/cli/harness.sh
source "$TILECOUNT_SOURCE/tests/cli/harness.sh"

test_each_limit_is_as_the_page_says() {
    # A sanitizer reserves terabytes of address space.
    (ulimit -v 1048576 && tilecount 2x2) >/dev/null 2>&1 || skip "this build cannot run under ulimit -v"
    local example status words tried=0
    while IFS='|' read -r _ _ example status words _; do
        example=${example#*\`} words=${words#*\`}
        run "${status// /}" timeout 20 bash -c "ulimit -v 1048576; exec ${example%\`*}" </dev/null
        has err "${words%\`*}"
        ((++tried))
    done < <(grep '| `tilecount ' "$TILECOUNT_SOURCE/doc/limits.md")
    ((tried > 20)) || fail "only $tried examples were found"
}

run_tests
