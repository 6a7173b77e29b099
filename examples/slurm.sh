#!/usr/bin/env bash
# slurm.sh [--OPTION=VALUE...] DIR N ARGS...
# Runs tilecount ARGS as a Slurm array of N shards, then merges them into DIR/result. DIR must be
# shared by the nodes. After a time-out, run it again to resume.
# The options go to sbatch. Each shard asks for 4 cores and 8 GiB unless they say otherwise:
#     slurm.sh --cpus-per-task=32 --mem=200G --time=2-0 DIR 8 34x34 --method transfer
set -euo pipefail

stop() {
    echo "slurm.sh: $*" >&2
    exit 2
}

options=()
while [[ ${1-} == --* ]]; do
    options+=("$1")
    shift
done
[[ $# -ge 3 && $1 != -* && $2 =~ ^[1-9][0-9]*$ ]] ||
    stop "usage: slurm.sh [--OPTION=VALUE...] DIR N ARGS..."
[[ " ${options[*]}" == *" --cpus-per-task="* ]] || options+=(--cpus-per-task=4)
[[ " ${options[*]}" =~ \ --mem(-per-cpu)?= || ${SBATCH_MEM_PER_NODE-}${SBATCH_MEM_PER_CPU-} ]] ||
    options+=(--mem=8G)

mkdir -p "$1"
directory=$(realpath "$1") shards=$2
shift 2
tilecount=${TILECOUNT:-tilecount}

# The checkpoints would refuse another job too, but only after its shards had emptied these.
job=$(printf '%q\n' "$shards" "$@")
[[ -s $directory/job ]] || echo "$job" >"$directory/job"
[[ $(<"$directory/job") == "$job" ]] || stop "$directory holds another job; give another directory"

# A site may add lines of its own to a job's output, so that is only the log.
array=$(
    sbatch "${options[@]}" --parsable --array="1-$shards" --output="$directory/log%a" \
        /dev/stdin "$directory" "$shards" "$tilecount" "$@" <<'JOB'
#!/bin/sh
directory=$1 shards=$2
shift 2
# Not every cluster confines a job, so tilecount is told its share: the cores, and 90% of the memory.
cores=${SLURM_CPUS_PER_TASK:-1}
mebibytes=$((${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * cores))} * 9 / 10))
case "$*" in *" --threads"*) ;; *) set -- "$@" --threads "$cores" ;; esac
case "$*" in *" --memory"*) ;; *) [ "$mebibytes" = 0 ] || set -- "$@" --memory "${mebibytes}M" ;; esac
exec "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --checkpoint "$directory/saved$SLURM_ARRAY_TASK_ID" \
    >"$directory/part$SLURM_ARRAY_TASK_ID.shard"
JOB
)

# It runs however the shards end, so that its log names any that is missing.
sbatch "${options[@]}" --dependency="afterany:${array%%;*}" --output="$directory/log" \
    /dev/stdin "$directory" "$tilecount" <<'JOB'
#!/bin/sh
exec "$2" merge "$1"/part*.shard >"$1/result"
JOB
