#!/usr/bin/env bash
# sbatch [OPTIONS] slurm_mpi.sh DIR ARGS...
# Runs tilecount-mpi ARGS with one rank a node, and a checkpoint in DIR, which only the first node
# must see. The count goes to DIR/result.
# After a time-out, submit it again to resume, with any number of nodes.
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=16
#SBATCH --mem=64G
set -euo pipefail

if (($# < 2)); then
    echo "usage: sbatch [OPTIONS] slurm_mpi.sh DIR ARGS..." >&2
    exit 2
fi
directory=$1
shift

# Not every cluster confines a job, so each rank is told its cores, and 90% of its memory.
cores=${SLURM_CPUS_PER_TASK:-1}
# Slurm lists the ranks of each node, as in "2(x3),1". The fullest node has the least for each.
ranks=$(tr , '\n' <<<"${SLURM_TASKS_PER_NODE:-1}" | cut -d '(' -f 1 | sort -n | tail -n 1)
if [[ ${SLURM_MEM_PER_CPU-} ]]; then
    mebibytes=$((SLURM_MEM_PER_CPU * cores))
else
    # With --mem=0 the job has whole nodes, and the ranks divide those by themselves.
    mebibytes=$((${SLURM_MEM_PER_NODE:-0} / ranks))
fi
[[ " $*" == *" --threads"* ]] || set -- "$@" --threads "$cores"
[[ " $*" == *" --memory"* || $mebibytes == 0 ]] || set -- "$@" --memory "$((mebibytes * 9 / 10))M"

launch=(mpirun --bind-to none tilecount-mpi "$@" --checkpoint "$directory")
[[ " $*" != *" --output"* ]] || exec "${launch[@]}"
# mpirun does not report a failure to write standard output, so rank 0 writes the file itself.
mkdir -p "$directory"
"${launch[@]}" --output "$directory/result"
cat "$directory/result"
