#!/usr/bin/env bash
# parallel.sh DIR N ARGS...   runs tilecount ARGS as N shards under GNU parallel, and merges them.
# After an interruption, run it again: only the unfinished shards are redone.
set -euo pipefail

directory=$1 shards=$2
shift 2
tilecount=${TILECOUNT:-tilecount}
mkdir -p "$directory"

# Plain --resume would skip the shards that failed.
seq "$shards" | parallel --quote --joblog "$directory/log" --resume-failed \
    --results "$directory/part{}.shard" \
    "$tilecount" "$@" --threads 1 --no-progress --shard "{}/$shards" >/dev/null
exec "$tilecount" merge "$directory"/part*.shard
