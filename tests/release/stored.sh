#!/usr/bin/env bash
# stored.sh [--record]: work that earlier releases saved is still used, and not just done again.
#
# Each line of stored.tsv has its samples in a folder of tests/formats: NAME.checkpoint, cut short
# as by a kill; NAME.shards, both shards of a job, with NAME.shard-checkpoint, the first of them
# cut short; or NAME.snapshot, the folder of a sweep that was killed. Resuming must give the right
# answer. Then a saved number is forged, with a sound checksum: only a run that reads it can go
# wrong, so this run must.
#
# With --record, TILECOUNT is the earlier release, and writes the samples that are missing.
# shellcheck source=tests/cli/harness.sh
source "$TILECOUNT_SOURCE/tests/cli/harness.sh"
export LC_ALL=C OMP_WAIT_POLICY=passive

table=$TILECOUNT_SOURCE/tests/release/stored.tsv
journal=saved/tilecount.checkpoint
samples= # the folder of the test in hand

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

# The sweep is held up again and again, so that a snapshot falls due however fast the machine is.
record_snapshot() {
    local name=$1
    shift
    [[ -e $samples/$name.snapshot ]] && return
    tilecount "$@" --threads 1 --checkpoint saved >/dev/null &
    until compgen -G 'saved/snapshot.*[0-9a-f]' >/dev/null; do
        kill -CONT $! || fail "no snapshot was saved"
        sleep 0.001
        kill -STOP $! || fail "no snapshot was saved"
        sleep 0.1
    done
    kill -KILL $!
    wait $! || true
    mkdir "$samples/$name.snapshot"
    cp saved/snapshot.*[0-9a-f] $journal "$samples/$name.snapshot"
}

# A checkpoint and a shard that are finished, and hold a wrong count.
record_spoiled() {
    local name=$1
    shift 2
    [[ -e $samples/$name.shards ]] && return
    tilecount "$@" --threads 1 --shard 1/1 >"$samples/$name.shards"
    tilecount "$@" --threads 1 --checkpoint saved >/dev/null
    cp $journal "$samples/$name.checkpoint"
}

record_doubtful() {
    record_spoiled "$1" '' "${@:2}"
}

# forge_snapshot FILE: clears the second half of its words, and mends the checksum.
forge_snapshot() {
    python3 - "$1" <<'END'
import array, pathlib, sys
def scramble(word):
    word = word * 0x9e3779b97f4a7c15 % 2**64
    word = (word ^ word >> 32) * 0xd6e8feb86659fd93 % 2**64
    return word ^ word >> 32
file = pathlib.Path(sys.argv[1])
words = array.array("Q", file.read_bytes())
for i in range(len(words) // 2, len(words)):
    words[i] = 0
words[-1] = sum(scramble(word + i) for i, word in enumerate(words[:-1])) % 2**64
file.write_bytes(words.tobytes())
END
}

# Makes ./saved afresh, from standard input.
restore() {
    rm -rf saved
    mkdir saved
    cat >$journal
}

# The last run, which exited with $1, believed a forged number or caught it by a guard.
met_the_forgery() {
    if [[ $1 == 0 ]]; then
        ! cmp -s out expected || fail "the saved work was not used"
    else
        grep -q "spare modulus\|computed wrongly" err || fail "$(cat err)"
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

check_snapshot() {
    local sample=$samples/$1.snapshot status=0
    shift
    command -v python3 >/dev/null || skip "python3 is absent"
    tilecount "$@" >expected
    cp -r "$sample" saved
    cp -r "$sample" forged
    chmod -R u+w saved forged
    run 0 tilecount "$@" --checkpoint saved
    cmp out expected
    if compgen -G 'saved/snapshot.*'; then fail "the snapshot stayed"; fi
    forge_snapshot forged/snapshot.*
    tilecount "$@" --checkpoint forged >out 2>err || status=$?
    met_the_forgery $status
}

check_spoiled() {
    local sample=$samples/$1 right=${2//,/$'\n'}
    shift 2
    restore <"$sample.checkpoint"
    prints "$right" "$@" --checkpoint saved
    has err "will be recounted, since the release that saved it"
    prints "$right" "$@" --checkpoint saved
    [[ ! -s err ]] || fail "$(cat err)"
    refuses 2 "may be wrong, since the release that made it" merge "$sample.shards"
}

# A shard does not tell its command, and these are just what a spoiled one could look like.
check_doubtful() {
    local sample=$samples/$1 status=0
    shift
    tilecount "$@" >expected
    forge "$sample.checkpoint" | restore
    tilecount "$@" --checkpoint saved >out 2>err || status=$?
    met_the_forgery $status
    refuses 2 "run any one shard again" merge "$sample.shards"
    tilecount "$@" --shard 1/1 >again
    run 0 tilecount merge "$sample.shards" again
    cmp out expected
}

action=check
[[ ${1-} == --record ]] && action=record
while IFS=$'\t' read -r kind name arguments; do
    case $kind in
    '' | \#*) ;;
    folder) folder=$name ;;
    *) eval "test_${folder//[^0-9]/}_${kind}_${name//-/_}() {
            samples=\$TILECOUNT_SOURCE/tests/formats/$folder
            ${action}_$kind $name $arguments
        }" ;;
    esac
done <"$table"
run_tests
