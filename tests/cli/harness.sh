# shellcheck shell=bash
# What the command's tests share. A script sources this, defines functions named test_*, and ends
# with run_tests. Each test runs in an empty folder of its own, and stops at its first failure.

: "${TILECOUNT:?the command to test}" "${TILECOUNT_SOURCE:?the top of the source tree}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/bin"
ln -s "$TILECOUNT" "$scratch/bin/tilecount"
PATH=$scratch/bin:$PATH
unset NO_COLOR

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

# Ends one test, visibly, without failing it.
skip() {
    echo "skipped: $*"
    exit 77
}

# run STATUS COMMAND...: leaves standard output in ./out and standard error in ./err.
run() {
    local wanted=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    [ "$status" = "$wanted" ] ||
        fail "$*: exit status $status, not $wanted" "$(head -c 2000 out)" "$(head -c 2000 err)"
}

# output_is LINE...: the last run printed exactly these lines.
output_is() {
    printf '%s\n' "$@" | diff - out >&2 || fail "the output differs"
}

# has FILE TEXT
has() {
    grep -qF -- "$2" "$1" || fail "\"$2\" is not in $1:" "$(head -c 2000 "$1")"
}

# prints LINES ARGUMENTS...: tilecount succeeds, and prints exactly this.
prints() {
    local lines=$1
    shift
    run 0 tilecount "$@"
    output_is "$lines"
}

# refuses STATUS TEXT ARGUMENTS...: tilecount prints only one line, an error with TEXT in it.
refuses() {
    local status=$1 text=$2
    shift 2
    run "$status" tilecount "$@"
    has err "$text"
    if [ -s out ] || [ "$(wc -l <err)" != 1 ]; then
        fail "$*: more than one line of error" "$(cat out err)"
    fi
}

# Prints a record with its checksum, the 64-bit FNV-1a hash.
seal() {
    local hash=$((0xcbf29ce484222325)) byte
    for byte in $(printf %s "$1" | od -An -v -tu1); do
        hash=$(((hash ^ byte) * 0x100000001b3))
    done
    printf '%s %016x\n' "$1" "$hash"
}

# forge FILE: prints a checkpoint in which the last number of the last record is another.
forge() {
    local record number=7
    record=$(tail -n 1 "$1")
    record=${record% *}
    [[ ${record##* } != 7 ]] || number=8
    sed '$d' "$1"
    seal "${record% *} $number"
}

# Returns 1 if any test failed, and 77 if all were skipped.
run_tests() {
    local name status verdict=77
    for name in $(compgen -A function test_); do
        mkdir "$scratch/$name"
        (
            set -e
            cd "$scratch/$name"
            "$name"
        ) </dev/null
        status=$?
        case $status in
        0) echo "PASS $name" && [ "$verdict" = 77 ] && verdict=0 ;;
        77) echo "SKIP $name" ;;
        *) echo "FAIL $name" && verdict=1 ;;
        esac
    done
    return "$verdict"
}
