/* Many modular powers at once: the choice of kernel, and the portable one. */
#include "arith/lanes_portable.h"

#include "arith/powers_kernel.h"

void tc_powers_raise(tc_powers *batch, tc_simd simd)
{
    uint64_t exponent_bits = 0, modulus_bits = 0;
    for (size_t i = 0; i < batch->count; i++) {
        exponent_bits |= batch->exponents[i];
        modulus_bits |= batch->moduli[i];
    }
    if (modulus_bits >> TC_LANE_BITS || batch->count == 1)
        simd = TC_SIMD_NONE;
    for (size_t i = batch->count; i % TC_MAX_LANES; i++) {
        batch->values[i] = batch->exponents[i] = 0;
        batch->moduli[i] = 5;
    }
    TC_KERNEL(simd, tc_powers)(batch, exponent_bits);
}
