#!/usr/bin/env bash
# tilecount-mpi under Open MPI, on this machine alone.
# shellcheck source=tests/cli/harness.sh
source "$TILECOUNT_SOURCE/tests/cli/harness.sh"

[[ -x $TILECOUNT-mpi ]] || skip "this build has no MPI"
mpirun --version 2>/dev/null | grep -q 'Open MPI' || skip "Open MPI's mpirun is absent"
export OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_rmaps_base_oversubscribe=1
((EUID)) || export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

# ranks K ARGUMENTS...
ranks() {
    timeout 120 mpirun --bind-to none -n "$1" "$TILECOUNT-mpi" "${@:2}"
}

test_it_prints_what_one_process_prints() {
    local line words count=1
    for line in 8x8 '10x12 --tiles tetrominoes --threads 2' 'seq 9xn 0..16 --tiles tetrominoes --check' \
        'table 13..14 13..15 --tiles domino,L3 --mod 10^9+7 --format csv' \
        '14x14 --tiles L3,1x1 --up-to-symmetry'; do
        read -ra words <<<"$line"
        tilecount "${words[@]}" >expected
        run 0 ranks $((count++)) "${words[@]}"
        cmp out expected
    done
    run 2 ranks 2 8x8 --tiles nothing
    [[ $(grep -c '^tilecount:' err) == 1 ]] || fail "$(cat err)"
}

test_four_ranks_finish_under_a_cap_that_refuses_one() {
    refuses 3 "the limit is 20 MiB" 12x12 --tiles tetrominoes --memory 20M
    run 0 ranks 4 12x12 --tiles tetrominoes --memory 20M
    output_is "$(tilecount 12x12 --tiles tetrominoes)"
    run 0 ranks 4 12x12 --tiles tetrominoes --explain
    has out "ranks:  4, each"
}

test_a_failed_write_fails_the_job() {
    run 0 ranks 2 8x8 --output count
    has count 12988816
    run 4 ranks 2 8x8 --output /dev/full
}

test_a_redirected_picture_has_no_colour_codes() {
    TERM=xterm run 0 ranks 1 solve 2x3
    tilecount solve 2x3 | cmp - out
}

test_a_rank_that_is_bound_to_one_core_says_so() {
    (($(nproc) > 1)) || skip "there is only one core"
    run 0 mpirun --use-hwthread-cpus --bind-to hwthread -n 1 "$TILECOUNT-mpi" 8x8
    has err "--bind-to none"
    run 0 ranks 1 8x8
    ! grep -q bound err || fail "$(cat err)"
}

test_the_slurm_example() {
    ln -s "$TILECOUNT-mpi" "$scratch/bin"
    SLURM_CPUS_PER_TASK=1 SLURM_MEM_PER_NODE=500 run 0 \
        bash "$TILECOUNT_SOURCE/examples/slurm_mpi.sh" saved 10x10 --tiles tetrominoes
    output_is "$(tilecount 10x10 --tiles tetrominoes)"
    [[ -s saved/tilecount.checkpoint ]] || fail "nothing was saved"
}

# kill_a_rank K ARGUMENTS...: ends the last of K ranks once there is a newer snapshot than before.
kill_a_rank() {
    touch before
    mpirun -n "$1" "$TILECOUNT-mpi" "${@:2}" --checkpoint saved >out 2>err &
    until [[ $(find saved -name 'snapshot.*[0-9a-f]' -newer before 2>/dev/null) ]]; do
        kill -0 $! || fail "no snapshot was saved" "$(cat err)"
        sleep 0.01
    done
    kill -KILL "$(pgrep -P $! | tail -n 1)"
    if wait $!; then fail "the job outlived a rank"; fi
    [[ ! -s out ]] || fail "a count was printed" "$(cat out)"
}

test_a_checkpoint_outlives_a_rank_and_resumes_with_any_number() {
    local job=(14x400 --tiles 'domino,L3' --threads 1)
    tilecount "${job[@]}" >expected
    kill_a_rank 3 "${job[@]}"
    cp -r saved alone
    run 0 tilecount "${job[@]}" --checkpoint alone
    cmp out expected
    kill_a_rank 4 "${job[@]}"
    run 0 ranks 2 "${job[@]}" --checkpoint saved
    cmp out expected
    if compgen -G '*/snapshot.*'; then fail "a snapshot was not used"; fi
}

run_tests
