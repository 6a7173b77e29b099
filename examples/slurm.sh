#!/usr/bin/env bash
# slurm.sh DIR N ARGS...   runs tilecount ARGS as a Slurm array of N shards, then merges them into
# DIR/result. DIR must be shared by the nodes. After a time-out, run it again to resume.
# Give the partition, time and memory through sbatch's variables, such as SBATCH_TIMELIMIT.
set -euo pipefail

mkdir -p "$1"
directory=$(realpath "$1") shards=$2
shift 2
tilecount=${TILECOUNT:-tilecount}

array=$(
    sbatch --parsable --array="1-$shards" --output="$directory/part%a.shard" --open-mode=truncate \
        --error="$directory/log%a" /dev/stdin "$directory" "$shards" "$tilecount" "$@" <<'JOB'
#!/bin/sh
directory=$1 shards=$2
shift 2
exec "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --checkpoint "$directory/saved$SLURM_ARRAY_TASK_ID"
JOB
)

# It runs however the shards end, so that its log names any that is missing.
sbatch --dependency="afterany:${array%%;*}" --output="$directory/result" --open-mode=truncate \
    --error="$directory/log" /dev/stdin "$directory" "$tilecount" <<'JOB'
#!/bin/sh
exec "$2" merge "$1"/part*.shard
JOB
