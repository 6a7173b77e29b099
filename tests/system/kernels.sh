#!/usr/bin/env bash
# Each set of kernels gives known counts. The other tests run whichever sets they can, in silence;
# a SKIP here says that none of them ran this one.
# shellcheck source=tests/cli/harness.sh
source "$TILECOUNT_SOURCE/tests/cli/harness.sh"

passes_with() {
    export TILECOUNT_SIMD=$1
    tilecount --version | grep -qw "$1" || skip "this processor, or this build, lacks $1"
    prints 679246042 1000x1000 --mod 10^9+7
    prints 558008386 3x10^18 --mod 10^9+7
    prints 53060477521960000 12x12 --method transfer
    prints 599466256 9x9 --hole 5,5 --method determinant
    prints 19077209438 8x8 --tiles tetrominoes
}

test_the_portable_kernels() {
    passes_with none
}

test_the_avx2_kernels() {
    passes_with avx2
}

test_the_avx512_kernels() {
    passes_with avx512
}

run_tests
