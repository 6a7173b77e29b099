#!/usr/bin/env bash
# parallel.sh DIR N ARGS...   runs tilecount ARGS as N shards under GNU parallel, and merges them.
# After an interruption, run it again: only the unfinished shards are redone.
set -euo pipefail

stop() {
    echo "parallel.sh: $*" >&2
    exit 2
}

# The arguments, and a checksum of each file that they name, as in --region=FILE or L3,@FILE:2.
describe_job() {
    local argument name names
    printf '%q\n' "$shards" "$@"
    for argument; do
        IFS=',:=@' read -ra names <<<"$argument"
        for name in "$argument" "${argument#*[=@]}" "${names[@]}"; do
            [[ ! -f $name ]] || cksum <"$name"
        done
    done
}

[[ $# -ge 3 && $2 =~ ^[1-9][0-9]*$ ]] || stop "usage: parallel.sh DIR N ARGS..."
directory=$1 shards=$2
shift 2
tilecount=${TILECOUNT:-tilecount}
mkdir -p "$directory"

# GNU parallel resumes by a shard's number alone, so it would take another job's shards for done.
job=$(describe_job "$@")
if [[ -s $directory/job ]]; then
    [[ $(<"$directory/job") == "$job" ]] ||
        stop "$directory holds another job, or an input file has changed; give another directory"
elif [[ -e $directory/log && ! -e $directory/job ]]; then
    stop "$directory holds an unknown job; if it is this one, make an empty file $directory/job"
else
    echo "$job" >"$directory/job"
fi

# Plain --resume would skip the shards that failed.
seq "$shards" | parallel --quote --joblog "$directory/log" --resume-failed \
    --results "$directory/part{}.shard" \
    "$tilecount" "$@" --threads 1 --no-progress --shard "{}/$shards" >/dev/null
exec "$tilecount" merge "$directory"/part*.shard
