/* The row kernel on any processor, on fully reduced Montgomery forms. */
#include "arith/montgomery.h"

typedef uint64_t lanes;
typedef tc_montgomery moduli;

static inline moduli moduli_of(const uint64_t *primes)
{
    return tc_montgomery_of(*primes);
}

static inline lanes enter(const uint64_t *words, const moduli *m)
{
    return tc_montgomery_enter(*words, m);
}

static inline void leave(uint64_t *words, lanes x, const moduli *m)
{
    *words = tc_montgomery_leave(x, m);
}

static inline lanes one(const moduli *m)
{
    return m->one;
}

static inline lanes add(lanes a, lanes b, const moduli *m)
{
    /* The smaller of two words, one of which wraps round: a choice that needs no branch. */
    const uint64_t sum = a + b, less = sum - m->modulus;
    return less < sum ? less : sum;
}

static inline lanes sub(lanes a, lanes b, const moduli *m)
{
    const uint64_t difference = a - b, more = difference + m->modulus;
    return more < difference ? more : difference;
}

static inline lanes mul(lanes a, lanes b, const moduli *m)
{
    return tc_montgomery_mul(a, b, m);
}

#define LANES 1
#define KERNEL tc_row_portable
#include "engine/formula/ring/row_kernel.h"
