#!/usr/bin/env bash
# The library still exports each function that interface_test.c lists, under the same soname.
# shellcheck source=tests/cli/harness.sh
source "$TILECOUNT_SOURCE/tests/cli/harness.sh"

libraries=$(dirname "$TILECOUNT")/.libs

test_every_function_of_the_release_is_exported() {
    command -v readelf >/dev/null || skip "readelf is absent"
    # A static build shows by each symbol's visibility what a shared one would export.
    local library=$libraries/libtilecount.so
    [[ -e $library ]] || library=$libraries/libcore.a
    readelf --wide --symbols "$library" |
        awk '$5 == "GLOBAL" && $6 == "DEFAULT" && $(NF - 1) != "UND" { print $NF }' | sort -u >exported
    grep -o 'FUNCTION(tc_[a-z0-9_]*' "$TILECOUNT_SOURCE/tests/release/interface_test.c" |
        cut -d'(' -f2 | sort >promised
    [[ $(wc -l <promised) == 70 ]] || fail "the list of functions was changed"
    [[ -z $(comm -13 exported promised) ]] || fail "no longer exported:" "$(comm -13 exported promised)"
}

test_the_soname_stays() {
    [[ -e $libraries/libtilecount.so ]] || skip "this build has no shared library"
    readelf --dynamic "$libraries/libtilecount.so" >dynamic
    has dynamic '[libtilecount.so.0]'
}

run_tests
