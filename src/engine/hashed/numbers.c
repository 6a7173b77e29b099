/* Carries numbers into a sweep and out of it. */
#include "engine/hashed/hashed.h"

tc_numbers tc_numbers_modulo(mpz_srcptr modulus)
{
    if (!modulus)
        return (tc_numbers){TC_NUMBER_EXACT, 1, NULL};
    return (tc_numbers){mpz_sizeinbase(modulus, 2) < 64 ? TC_NUMBER_RESIDUE : TC_NUMBER_MODULAR,
                        mpz_size(modulus), (const uint64_t *)mpz_limbs_read(modulus)};
}

void tc_numbers_set_one(const tc_numbers *numbers, uint64_t *number)
{
    number[0] = numbers->kind == TC_NUMBER_RESIDUE ? 1 % *numbers->modulus : 1;
}

void tc_numbers_add_product(const tc_numbers *numbers, uint64_t *sum, const uint64_t *term,
                            mpz_srcptr weight)
{
    const mp_size_t limbs = (mp_size_t)numbers->lanes;
    mpz_t value, view;
    mpz_init_set(value, mpz_roinit_n(view, (mp_srcptr)sum, limbs));
    mpz_addmul(value, weight, mpz_roinit_n(view, (mp_srcptr)term, limbs));
    mpz_mod(value, value, mpz_roinit_n(view, (mp_srcptr)numbers->modulus, limbs));
    for (mp_size_t i = 0; i < limbs; i++)
        sum[i] = mpz_getlimbn(value, i);
    mpz_clear(value);
}

void tc_numbers_total(const tc_numbers *numbers, mpz_t total, const uint64_t *number)
{
    const mp_size_t limbs = (mp_size_t)numbers->lanes;
    mpz_t view;
    mpz_add(total, total, mpz_roinit_n(view, (mp_srcptr)number, limbs));
    if (numbers->modulus)
        mpz_mod(total, total, mpz_roinit_n(view, (mp_srcptr)numbers->modulus, limbs));
}
