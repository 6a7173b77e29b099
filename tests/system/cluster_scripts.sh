#!/usr/bin/env bash
# The example scripts for GNU parallel and Slurm.
# shellcheck source=tests/cli/harness.sh
source "$TILECOUNT_SOURCE/tests/cli/harness.sh"

parallel_sh() {
    PARALLEL_HOME=$PWD bash "$TILECOUNT_SOURCE/examples/parallel.sh" "$@"
}

needs_parallel() {
    parallel --version 2>/dev/null | grep -q GNU || skip "GNU parallel is absent"
}

test_parallel_refuses_the_folder_of_another_job() {
    needs_parallel
    run 0 parallel_sh P 2 8x8
    output_is 12988816
    run 2 parallel_sh P 2 10x10
    has err "holds another job"
    run 2 parallel_sh P 3 8x8
    rm P/job
    run 2 parallel_sh P 2 10x10
    has err "unknown job"
    : >P/job
    run 0 parallel_sh P 2 8x8
    output_is 12988816
}

test_parallel_notices_a_changed_input_file() {
    needs_parallel
    echo '##' >tile.txt
    run 0 parallel_sh P 2 3x3 --tiles=1x1,@tile.txt:1
    output_is 12
    echo '###' >tile.txt
    run 2 parallel_sh P 2 3x3 --tiles=1x1,@tile.txt:1
    has err "has changed"
}

# Runs slurm.sh with a mock sbatch, which does each job at once. Both programs log their arguments.
slurm_sh() {
    mkdir -p mocks
    cat >mocks/sbatch <<'MOCK'
#!/usr/bin/env bash
echo "$*" >>submitted
tasks=1
for (( ; ; )); do
    case $1 in
    --array=*) tasks=${1#*-*-*-} ;;
    --output=*) output=${1#*=} ;;
    --cpus-per-task=*) export SLURM_CPUS_PER_TASK=${1#*=} ;;
    --mem=*G) export SLURM_MEM_PER_NODE=$((${1//[^0-9]/} * 1024)) ;;
    --mem-per-cpu=*G) export SLURM_MEM_PER_CPU=$((${1//[^0-9]/} * 1024)) ;;
    /dev/stdin) break ;;
    esac
    shift
done
script=$(cat)
for task in $(seq "$tasks"); do
    {
        SLURM_ARRAY_TASK_ID=$task sh -c "$script" "$@"
        echo "The site's epilog: job $task has ended."
    } >"${output/\%a/$task}"
done
echo 77
MOCK
    printf '#!/bin/sh\necho "$*" >>calls\nexec tilecount "$@"\n' >mocks/logged
    chmod +x mocks/*
    PATH=$PWD/mocks:$PATH TILECOUNT=logged bash "$TILECOUNT_SOURCE/examples/slurm.sh" "$@"
}

test_slurm_asks_for_cores_and_memory() {
    run 0 slurm_sh "a job" 2 8x8
    [[ $(<"a job/result") == 12988816 ]] || fail "the result is wrong"
    has submitted "--cpus-per-task=4 --mem=8G"
    has submitted "afterany:77"
    has calls "--threads 4 --memory 7372M --shard 2/2"
    run 2 slurm_sh "a job" 2 10x10
    has err "holds another job"
}

test_slurm_passes_options_to_both_jobs() {
    run 0 slurm_sh --account=maths --cpus-per-task=2 --mem-per-cpu=1G S 2 8x8 --threads 1
    [[ $(grep -c -- --account=maths submitted) == 2 ]] || fail "$(cat submitted)"
    ! grep -q -- '--mem=' submitted || fail "sbatch refuses --mem with --mem-per-cpu"
    has calls "8x8 --threads 1 --memory 1843M --shard 1/2"
    run 2 slurm_sh --time 1:00 S 2 8x8
    has err usage
}

# slurm_mpi_sh VARIABLE=VALUE... -- ARGUMENTS...: with a mock mpirun, which logs and runs one process.
slurm_mpi_sh() {
    local settings=()
    while [[ $1 != -- ]]; do
        settings+=("$1")
        shift
    done
    mkdir -p mocks
    printf '#!/bin/sh\necho "$*" >calls\nshift 3\nexec tilecount "$@"\n' >mocks/mpirun
    chmod +x mocks/mpirun
    run 0 env PATH="$PWD/mocks:$PATH" "${settings[@]}" bash "$TILECOUNT_SOURCE/examples/slurm_mpi.sh" "${@:2}"
}

test_slurm_mpi_gives_each_rank_its_share() {
    slurm_mpi_sh SLURM_CPUS_PER_TASK=2 SLURM_MEM_PER_NODE=4000 'SLURM_TASKS_PER_NODE=2(x10),4' -- S 8x8
    has calls "--bind-to none tilecount-mpi 8x8 --threads 2 --memory 900M"
    output_is 12988816
    cmp out S/result
    slurm_mpi_sh SLURM_CPUS_PER_TASK=2 SLURM_MEM_PER_CPU=500 SLURM_TASKS_PER_NODE=4 -- S 8x8
    has calls "--memory 900M"
    slurm_mpi_sh SLURM_MEM_PER_NODE=0 -- S 8x8
    ! grep -q -- --memory calls || fail "--mem=0 asks for all the memory" "$(cat calls)"
}

test_slurm_mpi_keeps_the_options_of_the_user() {
    slurm_mpi_sh SLURM_CPUS_PER_TASK=2 SLURM_MEM_PER_NODE=4000 -- S 8x8 --memory=1G --threads 1 --output mine
    has calls "8x8 --memory=1G --threads 1 --output mine --checkpoint S"
    has mine 12988816
}

run_tests
