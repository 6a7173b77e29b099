/* The vocabulary of lanes.h on one word, in Montgomery's form. */
#ifndef TC_ARITH_LANES_PORTABLE_H
#define TC_ARITH_LANES_PORTABLE_H

#include "arith/lanes.h"
#include "arith/montgomery.h"

#define LANES 1
#define LANES_NAME(name) name##_portable

typedef uint64_t lanes;
typedef tc_montgomery lanes_moduli;

static inline lanes_moduli lanes_moduli_of(const uint64_t *words)
{
    return tc_montgomery_of(*words);
}

static inline lanes lanes_small(uint64_t word, const lanes_moduli *m)
{
    return tc_montgomery_enter(word, m);
}

static inline lanes lanes_load(const uint64_t *words, const lanes_moduli *m)
{
    return tc_montgomery_enter(*words, m);
}

static inline void lanes_store(uint64_t *words, lanes x, const lanes_moduli *m)
{
    *words = tc_montgomery_leave(x, m);
}

static inline lanes lanes_sub(lanes a, lanes b, const lanes_moduli *m)
{
    return tc_sub_mod(a, b, m->modulus);
}

static inline lanes lanes_add(lanes a, lanes b, const lanes_moduli *m)
{
    return tc_add_mod(a, b, m->modulus);
}

static inline lanes lanes_mul(lanes a, lanes b, const lanes_moduli *m)
{
    return tc_montgomery_mul(a, b, m);
}

static inline lanes lanes_reduce(lanes x, const lanes_moduli *m)
{
    (void)m;
    return x;
}

static inline lanes lanes_pick(const uint64_t *words, uint64_t mask, lanes set, lanes clear)
{
    return clear ^ ((set ^ clear) & (0 - (uint64_t)((*words & mask) != 0)));
}

#endif
