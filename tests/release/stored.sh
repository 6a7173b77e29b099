#!/usr/bin/env bash
# stored.sh [--record]: work that release 1.0.0 saved is still used, and not just done again.
#
# Each line of stored.tsv has its samples in tests/formats/1/unfinished: NAME.checkpoint, cut short
# as by a kill; or NAME.shards, both shards of a job, with NAME.shard-checkpoint, the first of them
# cut short. Resuming must give the right answer. Then a saved number is forged, with a sound
# checksum: only a run that reads it can go wrong, so this run must.
#
# With --record, TILECOUNT is release 1.0.0, and writes the samples that are missing.
# shellcheck source=tests/cli/harness.sh
source "$TILECOUNT_SOURCE/tests/cli/harness.sh"
export LC_ALL=C

table=$TILECOUNT_SOURCE/tests/release/stored.tsv
samples=$TILECOUNT_SOURCE/tests/formats/1/unfinished
journal=saved/tilecount.checkpoint

# The header of the journal, and half of its records: at least one, and at most four.
cut_short() {
    local kept=$(($(grep -c '^window' $journal || true) / 2))
    grep -q '^window' $journal || kept=$(($(grep -c '^result' $journal) / 2))
    head -n $((1 + (kept < 1 ? 1 : kept > 4 ? 4 : kept))) $journal
    rm -r saved
}

record_checkpoint() {
    local name=$1
    shift
    [[ -e $samples/$name.checkpoint ]] && return
    tilecount "$@" --threads 1 --checkpoint saved >/dev/null
    cut_short >"$samples/$name.checkpoint"
}

record_shards() {
    local name=$1
    shift
    [[ -e $samples/$name.shards ]] && return
    tilecount "$@" --threads 1 --shard 1/2 --checkpoint saved >"$samples/$name.shards"
    tilecount "$@" --threads 1 --shard 2/2 >>"$samples/$name.shards"
    cut_short >"$samples/$name.shard-checkpoint"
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

# Makes ./saved afresh, from standard input.
restore() {
    rm -rf saved
    mkdir saved
    cat >$journal
}

# The last run, which exited with $1, believed a forged number or caught it by the spare modulus.
met_the_forgery() {
    if [[ $1 == 0 ]]; then
        ! cmp -s out expected || fail "the saved work was not used"
    else
        has err "spare modulus"
    fi
}

check_checkpoint() {
    local sample=$samples/$1.checkpoint status=0
    shift
    tilecount "$@" >expected
    restore <"$sample"
    run 0 tilecount "$@" --checkpoint saved
    cmp out expected
    ! grep -q damaged err || fail "$(cat err)"
    forge "$sample" | restore
    tilecount "$@" --checkpoint saved >out 2>err || status=$?
    met_the_forgery $status
}

check_shards() {
    local sample=$samples/$1 status=0
    shift
    tilecount "$@" >expected
    run 0 tilecount merge "$sample.shards"
    cmp out expected

    sed -n '/^tilecount-shard 1 2 2/,$p' "$sample.shards" >second
    restore <"$sample.shard-checkpoint"
    tilecount "$@" --shard 1/2 --checkpoint saved >first
    run 0 tilecount merge first second
    cmp out expected
    forge "$sample.shard-checkpoint" | restore
    tilecount "$@" --shard 1/2 --checkpoint saved >first
    tilecount merge first second >out 2>err || status=$?
    met_the_forgery $status
}

action=check
[[ ${1-} == --record ]] && action=record && mkdir -p "$samples"
while IFS=$'\t' read -r kind name arguments; do
    [[ -z $kind || $kind == \#* ]] ||
        eval "test_${kind}_${name//-/_}() { ${action}_$kind $name $arguments; }"
done <"$table"
run_tests
