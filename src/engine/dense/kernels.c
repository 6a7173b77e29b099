/* The dense kernels on one signed word, whose remainders are below the modulus in size. */
#include "arith/arith.h"

#define LANES 1
#define LANES_NAME(name) name##_portable

typedef int64_t number, lanes, lanes_moduli;

static inline lanes_moduli lanes_moduli_of(const uint64_t *words)
{
    return (int64_t)*words;
}

static inline lanes lanes_spread(number x)
{
    return x;
}

static inline lanes lanes_reduce(lanes x, const lanes_moduli *m)
{
    return x % *m;
}

static inline lanes lanes_mul(lanes a, lanes b, const lanes_moduli *m)
{
    return (int64_t)((tc_int128)a * b % *m);
}

static inline lanes exact_mul_add(lanes a, lanes b, lanes c)
{
    return a * b + c;
}

#include "engine/dense/kernels_body.h"
