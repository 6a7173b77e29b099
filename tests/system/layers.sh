#!/usr/bin/env bash
# Includes point one way, as doc/architecture.md says.
# shellcheck source=tests/cli/harness.sh
source "$TILECOUNT_SOURCE/tests/cli/harness.sh"

# includes FOLDER: "FILE:HEADER" for each of the project's headers that it includes.
includes() {
    (cd "$TILECOUNT_SOURCE/src" && grep -r --include='*.[ch]' '^#include "' "$1") |
        sed 's/#include "\(.*\)".*/\1/'
}

test_no_layer_includes_one_above_it() {
    local above=cli layer
    for layer in text request tilings reduce plan store engine cover problem options arith base; do
        [[ -d $TILECOUNT_SOURCE/src/$layer ]] || continue
        includes $layer >found
        [[ -s found ]] || fail "$layer includes nothing"
        ! grep -E ":($above)/" found || fail "$layer reaches up"
        above+="|$layer"
    done
}

# The public header is open to every layer, so includes alone would not show such a call.
test_no_layer_calls_a_public_function_of_one_above_it() {
    local layer
    grep -ohE '\btc_[a-z0-9_]+\(' "$TILECOUNT_SOURCE"/src/tilecount*.h | sort -u >public
    : >above
    for layer in text request tilings reduce plan store engine cover problem options arith base; do
        ! grep -rnFf above --include='*.[ch]' "$TILECOUNT_SOURCE/src/$layer" | grep -v '/\*\|: \* ' ||
            fail "$layer calls up"
        grep -rhoE --include='*.c' '^[a-z].*\btc_[a-z0-9_]+\(' "$TILECOUNT_SOURCE/src/$layer" |
            grep -oE 'tc_[a-z0-9_]+\($' | { grep -Fxf public || true; } >>above
    done
    (($(wc -l <above) > 70)) || fail "few public functions were found"
}

test_the_command_uses_only_the_public_header() {
    ! includes cli | grep -v ':cli/\|:tilecount.h' || fail "the command reaches inside"
}

# base/base.h has what to call instead. The command never sets a locale.
test_the_library_calls_nothing_that_follows_the_locale() {
    ! grep -rnE '<(ctype|strings)\.h>|\b(strn?casecmp|strcasestr|strtod|atof|strcoll)\(|\bsnprintf\(.*%(\.[1-9*][0-9]*)?[efg]' \
        --include='*.[ch]' --exclude-dir=cli "$TILECOUNT_SOURCE/src" || fail "a call follows the locale"
}

# The engines of one method may share the files beside their folders.
test_no_engine_includes_another() {
    local folder
    for folder in $(cd "$TILECOUNT_SOURCE/src" && find engine -name Makefile.inc -exec dirname {} +); do
        ! includes "$folder" | grep :engine/ | grep -v ":$folder/\|:${folder%/*}/[a-z_]*.h\|:engine/engine.h" ||
            fail "$folder includes another engine"
    done
}

run_tests
