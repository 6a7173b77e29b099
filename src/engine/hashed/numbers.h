/* The kinds of number that a sweep can add up, each a row of words called lanes. */
#ifndef TC_HASHED_NUMBERS_H
#define TC_HASHED_NUMBERS_H

#include "arith/modular.h"

_Static_assert(sizeof(mp_limb_t) == sizeof(uint64_t), "a lane serves as one of GMP's limbs");

typedef enum tc_number_kind {
    TC_NUMBER_EXACT,   /* limbs, more of them as the sweep needs */
    TC_NUMBER_RESIDUE, /* one lane, modulo a modulus below 2^63 */
    TC_NUMBER_MODULAR  /* limbs, modulo one modulus of as many limbs */
} tc_number_kind;

typedef struct tc_numbers {
    tc_number_kind kind;
    size_t lanes;
    const uint64_t *modulus;
} tc_numbers;

/* Exact if `modulus` is NULL. The modulus must outlive the result. */
tc_numbers tc_numbers_modulo(mpz_srcptr modulus);

/* Makes a number that is all zeros 1. */
void tc_numbers_set_one(const tc_numbers *numbers, uint64_t *number);

/* Adds weight * term to a number that is modular or one residue. */
void tc_numbers_add_product(const tc_numbers *numbers, uint64_t *sum, const uint64_t *term,
                            mpz_srcptr weight);

/* Adds a number to an integer. */
void tc_numbers_total(const tc_numbers *numbers, mpz_t total, const uint64_t *number);

static inline bool tc_add_limbs(uint64_t *sum, const uint64_t *term, size_t lanes)
{
    enum { FEW = 4 };
    if (lanes > FEW)
        return mpn_add_n((mp_ptr)sum, (mp_srcptr)sum, (mp_srcptr)term, (mp_size_t)lanes);
    tc_uint128 carry = 0;
    for (size_t i = 0; i < lanes; i++, carry >>= 64) {
        carry += (tc_uint128)sum[i] + term[i];
        sum[i] = (uint64_t)carry;
    }
    return carry != 0;
}

/* Returns whether an exact sum carried out of its last lane. */
static inline __attribute__((always_inline)) bool
tc_numbers_add(const tc_numbers *numbers, uint64_t *sum, const uint64_t *term)
{
    const size_t lanes = numbers->lanes;
    switch (numbers->kind) {
    case TC_NUMBER_EXACT:
        return tc_add_limbs(sum, term, lanes);
    case TC_NUMBER_RESIDUE: {
        const uint64_t whole = *sum + *term, less = whole - *numbers->modulus;
        *sum = less < whole ? less : whole;
        break;
    }
    case TC_NUMBER_MODULAR:
        if (tc_add_limbs(sum, term, lanes) ||
            mpn_cmp((mp_srcptr)sum, (mp_srcptr)numbers->modulus, (mp_size_t)lanes) >= 0)
            mpn_sub_n((mp_ptr)sum, (mp_srcptr)sum, (mp_srcptr)numbers->modulus, (mp_size_t)lanes);
        break;
    }
    return false;
}

#endif
