/* From residues back to a count, confirmed by the spare prime of each factor. */
#include "plan/rebuild.h"

#include "arith/crt.h"
#include "base/error.h"
#include "base/memory.h"

/* No prime of any family is shorter. */
enum { SPARE_BITS = 25 };

tc_status tc_residues_init(tc_residues *table, size_t count, size_t width, size_t per_window,
                           tc_error *error)
{
    *table = (tc_residues){count, width, per_window, tc_alloc(count, sizeof(uint64_t)),
                           tc_alloc(count, width * sizeof(uint64_t))};
    return table->primes && table->residues ? TC_OK : tc_out_of_memory(error);
}

void tc_residues_clear(tc_residues *table)
{
    tc_free(table->primes);
    tc_free(table->residues);
    *table = (tc_residues){0};
}

size_t tc_residues_windows(const tc_residues *table)
{
    return (table->count - 1) / table->per_window + 1;
}

tc_window tc_residues_window(const tc_residues *table, uint64_t factor, uint64_t number)
{
    const size_t first = number * table->per_window, left = table->count - first;
    return (tc_window){.factor = factor,
                       .number = number,
                       .count = left < table->per_window ? left : table->per_window,
                       .width = table->width,
                       .primes = table->primes + first,
                       .residues = table->residues + first * table->width};
}

tc_status tc_rebuild_factor(mpz_ptr values, const tc_residues *table, uint64_t bits, uint64_t power,
                            const tc_machine *machine, tc_error *error)
{
    mpz_t product;
    mpz_init(product);
    const tc_status status = tc_crt(values, product, table->width, table->primes, table->residues,
                                    table->count, machine, error);
    const size_t product_bits = mpz_sizeinbase(product, 2);
    mpz_clear(product);
    TC_TRY(status);
    if (product_bits <= SPARE_BITS || product_bits - SPARE_BITS <= bits)
        return tc_fail(error, TC_INVALID, "the moduli are too few to fix the count");
    /* One wrong residue moves the value by a multiple of all the other primes, whose product is
     * past the bound; several land below it by a chance of 1 in the spare prime. */
    for (size_t k = 0; k < table->width; k++) {
        if (mpz_sgn(values + k) && mpz_sizeinbase(values + k, 2) > bits)
            return tc_fail(error, TC_MISMATCH,
                           "the spare modulus disagrees with the others, so a residue was computed "
                           "wrongly; run again, without any saved work, on another machine");
        if (power != 1)
            mpz_pow_ui(values + k, values + k, power);
    }
    return TC_OK;
}

void tc_multiply_factors(mpz_ptr values, size_t width, tc_integers *factors, uint64_t shift)
{
    const size_t count = factors->length / width;
    mpz_ptr terms = factors->values;
    for (size_t k = 0; k < width; k++) {
        /* In pairs, so that the long multiplications are few and balanced. */
        for (size_t gap = 1; gap < count; gap *= 2)
            for (size_t i = 0; i + gap < count; i += 2 * gap)
                mpz_mul(terms + i * width + k, terms + i * width + k,
                        terms + (i + gap) * width + k);
        if (count)
            mpz_swap(values + k, terms + k);
        else
            mpz_set_ui(values + k, 1);
        mpz_mul_2exp(values + k, values + k, shift);
    }
}

size_t tc_trimmed_length(mpz_srcptr values, size_t width)
{
    while (width > 1 && mpz_sgn(values + width - 1) == 0)
        width--;
    return width;
}
