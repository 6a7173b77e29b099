/* Binary powering from the low bit, across a batch so that the chains hide each other's latency.
 * Written in the vocabulary of lanes.h; no size exceeds 1. */
#include "arith/arith.h"

void LANES_NAME(tc_powers)(tc_powers *batch, uint64_t bits)
{
    enum { VECTORS = TC_POWERS_BATCH / LANES };
    const size_t vectors = (batch->count + LANES - 1) / LANES;
    lanes_moduli m[VECTORS];
    lanes square[VECTORS], power[VECTORS];
    for (size_t i = 0; i < vectors; i++) {
        m[i] = lanes_moduli_of(batch->moduli + i * LANES);
        square[i] = lanes_load(batch->values + i * LANES, m + i);
        power[i] = lanes_small(1, m + i);
    }
    for (uint64_t mask = 1; mask && mask <= bits; mask <<= 1)
        for (size_t i = 0; i < vectors; i++) {
            if (bits & mask)
                power[i] = lanes_pick(batch->exponents + i * LANES, mask,
                                      lanes_mul(power[i], square[i], m + i), power[i]);
            square[i] = lanes_mul(square[i], square[i], m + i);
        }
    for (size_t i = 0; i < vectors; i++)
        lanes_store(batch->values + i * LANES, power[i], m + i);
}
