#!/usr/bin/env bash
# Checkpoints survive kills, damage and a full disk, and are never taken for another's.
# shellcheck source=tests/cli/harness.sh
source "$TILECOUNT_SOURCE/tests/cli/harness.sh"

journal=saved/tilecount.checkpoint

# Each try gets another signal, thread count and kernel, and a little longer than the last.
survives_kills() {
    local signals=(KILL INT TERM) kernels=(avx512 avx2 none) try=0 delay
    RANDOM=${TILECOUNT_TEST_SEED:-1}
    tilecount "$@" >expected
    while ((try < 12)); do
        printf -v delay 0.%03d $((2 + RANDOM % (1 + 10 * try)))
        TILECOUNT_SIMD=${kernels[RANDOM % 3]} timeout --foreground -s "${signals[try % 3]}" "$delay" \
            tilecount "$@" --checkpoint saved --threads $((1 + try % 2)) >out && break
        ((++try))
    done
    ((try > 0)) || fail "$* was never interrupted"
    run 0 tilecount "$@" --checkpoint saved
    cmp out expected
    [[ -z $(cut -d' ' -f1-5 $journal | sort | uniq -d) ]] || fail "saved work was done again"
}

test_a_formula_count_survives_kills() {
    survives_kills 2038x2062
    grep -q '^window' $journal
}

test_a_transfer_count_survives_kills() {
    local line words
    for line in '20x160 --method transfer' '18x91 --tiles monomino,domino --hole 3,70 --hole 9,9' \
        '20x400 --method transfer --mod 10^9+7' 'seq 18xn 100..140 --method transfer' \
        '9x60 --tiles tetrominoes' '9x100 --tiles tetrominoes --mod 1000' 'seq 8xn 90..120 --tiles tetrominoes' \
        '14x40 --tiles domino,L3 --total L3'; do
        read -ra words <<<"$line"
        rm -rf saved
        survives_kills "${words[@]}"
    done
}

test_a_sweep_leaves_a_snapshot_until_it_ends() {
    local line words
    for line in '18x19000 --method transfer --mod 10^9+7' '12x4000 --tiles domino,L3 --method transfer-indexed --mod 10^9+7'; do
        read -ra words <<<"$line"
        rm -rf saved
        tilecount "${words[@]}" --checkpoint saved >/dev/null &
        until compgen -G 'saved/snapshot.*[0-9a-f]' >/dev/null; do
            kill -0 $! || fail "$line saved no snapshot"
            sleep 0.01
        done
        kill -KILL $!
        wait $! || true
        prints "$(tilecount "${words[@]}")" "${words[@]}" --checkpoint saved
        if compgen -G 'saved/snapshot.*'; then fail "a snapshot stayed"; fi
    done
}

# Only a sweep that has taken up a snapshot removes it.
test_format_2_is_resumed() {
    cp -r "$TILECOUNT_SOURCE"/tests/formats/2/* .
    chmod -R u+w .
    prints "$(tilecount 14x19000 --mod 10^9+7)" 14x19000 --method transfer --mod 10^9+7 --checkpoint arrays
    prints "$(tilecount 12x1500 --tiles domino,L3 --mod 10^9+7)" 12x1500 --tiles domino,L3 --mod 10^9+7 --checkpoint indexed
    if compgen -G '*/snapshot.*'; then fail "a snapshot was not used"; fi
}

test_a_sequence_survives_kills() {
    survives_kills seq 2nx2n+2 100..200 --format csv
}

test_a_table_survives_kills() {
    survives_kills table 12..15 12..40 --tiles monomino,domino --format csv
}

is_only_read() {
    rm -rf saved
    run 0 tilecount "$@" --checkpoint saved
    mv out expected
    cp $journal before
    run 0 tilecount "$@" --checkpoint saved
    cmp out expected
    cmp $journal before
}

test_a_finished_run_is_only_read() {
    is_only_read seq 6xn 0..50
    is_only_read seq 3xn 0..9 --min vertical
}

test_another_problem_is_refused_and_left_untouched() {
    prints 12988816 8x8 --checkpoint saved
    cp $journal before
    refuses 2 "another problem" 8x10 --checkpoint saved
    refuses 2 "another problem" 8x8 --mod 7 --checkpoint saved
    refuses 2 "another problem" 8x8 --method transfer --checkpoint saved
    refuses 2 "another problem" seq 8xn 8..8 --checkpoint saved
    cmp $journal before
    # Without its first line, the records still say whose it is.
    sed -i 1s/box/bux/ $journal
    refuses 2 "another problem" 8x10 --checkpoint saved
}

test_a_checkpoint_in_use_is_refused() {
    command -v flock >/dev/null || skip "flock is absent"
    prints 12988816 8x8 --checkpoint saved
    run 2 flock saved/tilecount.lock tilecount 8x8 --checkpoint saved
    has err "in use by another run"
}

test_a_file_system_without_locks_keeps_checkpoints() {
    printf '#include <errno.h>\nint flock(int file, int how) { errno = ENOSYS; return -1; }\n' >no_locks.c
    cc -shared -fPIC no_locks.c -o no_locks.so || skip "no compiler makes a shared library here"
    command -v flock >/dev/null || skip "flock is absent"
    mkdir saved
    # The lock is held, so the run can succeed only through the substitute.
    run 0 flock saved/tilecount.lock env LD_PRELOAD="$PWD/no_locks.so" \
        ASAN_OPTIONS=verify_asan_link_order=0 tilecount 8x8 --checkpoint saved
    output_is 12988816
    has saved/tilecount.checkpoint result
}

test_damage_is_reported_and_recomputed() {
    tilecount 2038x2062 --checkpoint saved >expected
    # A wrong digit, a block of zeros, and a torn last record.
    sed -i '$d; 3s/ \([0-9]*\)[0-8] \([0-9a-f]*\)$/ \19 \2/; 3s/^window/windov/' $journal
    dd if=/dev/zero of=$journal bs=1 count=9 conv=notrunc status=none \
        seek=$(($(head -n 1 $journal | wc -c) + 50))
    truncate -s -30 $journal
    run 0 tilecount 2038x2062 --checkpoint saved
    has err "3 damaged records"
    cmp out expected
    run 0 tilecount 2038x2062 --checkpoint saved
    [[ ! -s err ]] || fail "the damage stayed"
}

test_a_full_disk_exits_4_and_loses_nothing() {
    tilecount 2038x2062 >expected
    run 4 bash -c "trap '' XFSZ; ulimit -f 200; exec tilecount 2038x2062 --checkpoint saved"
    has err "cannot write the checkpoint"
    cp $journal before
    grep -q '^window' before
    run 0 tilecount 2038x2062 --checkpoint saved
    [[ ! -s err ]] || fail "a record was torn"
    cmp out expected
    cmp -n "$(wc -c <before)" $journal before
}

test_format_1_is_read_whole() {
    local samples=$TILECOUNT_SOURCE/tests/formats/1
    mkdir saved
    cat "$samples/sequence.checkpoint" >$journal
    prints $'3 6728\n4 12988816\n5 258584046368' seq 2nx2n 3..5 --checkpoint saved
    cmp $journal "$samples/sequence.checkpoint"

    cat "$samples/windows.checkpoint" >$journal
    prints "$(tilecount 22x40)" 22x40 --method transfer --checkpoint saved
    [[ ! -s err ]] || fail "$(cat err)"
    [[ -z $(cut -d' ' -f1,4,5 $journal | sort | uniq -d) ]] || fail "saved work was done again"
}

# Forging a saved term shows that it is used, and not counted again.
test_a_checkpoint_serves_any_other_range() {
    local family
    for family in nxn+1 4xn; do
        rm -rf saved
        tilecount seq $family 4..6 --checkpoint saved >part
        sed -i '$d' saved/tilecount.checkpoint
        tilecount seq $family 6..6 --checkpoint saved >/dev/null
        forge saved/tilecount.checkpoint >forged
        mv forged saved/tilecount.checkpoint
        tilecount seq $family 2..9 | sed 's/^6 .*/6 7/' >expected
        run 0 tilecount seq $family 2..9 --checkpoint saved
        cmp out expected
        run 0 tilecount seq $family 2.. --max-digits 30 --checkpoint saved
        head -n 8 out | cmp - expected
    done
    rm -r saved
    tilecount table 2..3 4..5 --checkpoint saved >/dev/null
    forge saved/tilecount.checkpoint >forged
    mv forged saved/tilecount.checkpoint
    run 0 tilecount table 3..4 1..6 --format csv --checkpoint saved
    has out "3,5,7"
    has out "4,5,95"
}

test_a_split_count_is_recalled_with_its_ranges() {
    tilecount 2x2 --tiles 1x1,domino --by h-w --checkpoint saved >expected
    run 0 tilecount 2x2 --tiles 1x1,domino --by h-w --checkpoint saved
    cmp out expected
}

test_another_problem_is_refused_in_the_words_of_its_user() {
    tilecount seq 3xn 1..4 --tiles L3,1x1 --checkpoint saved >/dev/null
    refuses 2 '"seq 3xn --tiles L3,1x1"' seq 4xn 1..4 --tiles L3,1x1 --checkpoint saved
}

run_tests
