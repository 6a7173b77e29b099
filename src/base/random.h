/* Seeded random numbers that are the same on every machine (SplitMix64, by Steele, Lea and
 * Flood). Samples depend on this stream, so it never changes. */
#ifndef TC_BASE_RANDOM_H
#define TC_BASE_RANDOM_H

#include "tilecount.h"

typedef struct tc_random {
    uint64_t state;
} tc_random;

/* A bijection that spreads every input bit over the word; also a good hash. */
static inline uint64_t tc_mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

static inline tc_random tc_random_seeded(uint64_t seed)
{
    return (tc_random){tc_mix(seed)};
}

static inline uint64_t tc_random_word(tc_random *random)
{
    random->state += 0x9e3779b97f4a7c15U;
    return tc_mix(random->state);
}

/* Exactly uniform in [0, bound), by rejection; bound >= 1. */
uint64_t tc_random_below(tc_random *random, uint64_t bound);
void tc_random_integer_below(tc_random *random, mpz_t value, const mpz_t bound);

/* Mixes a word's bits, one to one: for hashing. */
static inline uint64_t tc_scramble(uint64_t word)
{
    word *= 0x9e3779b97f4a7c15U;
    word = (word ^ word >> 32) * 0xd6e8feb86659fd93U;
    return word ^ word >> 32;
}

#endif
