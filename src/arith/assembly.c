/* From residues back to a count, confirmed by the spare prime of each factor. */
#include "arith/residues.h"

/* The spare primes together are no shorter. */
enum { SPARE_BITS = TC_LONG_PRIME_BITS - 1 };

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

tc_status tc_assembly_init(tc_assembly *assembly, size_t width, size_t factors,
                           const tc_machine *machine, tc_error *error)
{
    *assembly = (tc_assembly){.width = width, .machine = *machine, .spare = 1};
    TC_TRY(tc_integers_init(&assembly->once, factors * width, error));
    return tc_integers_init(&assembly->twice, factors, error);
}

void tc_assembly_clear(tc_assembly *assembly)
{
    tc_integers_clear(&assembly->once);
    tc_integers_clear(&assembly->twice);
}

static tc_status miscomputed(tc_error *error)
{
    return tc_fail(error, TC_MISMATCH,
                   "the spare modulus disagrees with the others, so a residue was computed "
                   "wrongly; run again, without any saved work, on another machine");
}

/* `values` has room for the table's width, and for the product of its primes. */
static tc_status rebuild(mpz_ptr values, const tc_factor *factor, const tc_residues *table,
                         const tc_machine *machine, tc_error *error)
{
    mpz_ptr product = values + table->width;
    TC_TRY(tc_crt(values, product, table->width, table->primes, table->residues, table->count,
                  machine, error));
    const size_t product_bits = mpz_sizeinbase(product, 2);
    if (product_bits <= SPARE_BITS || product_bits - SPARE_BITS <= factor->bits)
        return tc_fail(error, TC_INVALID, "the moduli are too few to fix the count");
    /* One wrong residue moves a value by a multiple of all the other primes, which takes it past
     * the bound unless it is signed. Then, or with several, it lands inside by a chance of 2 in the
     * spare prime. */
    for (mpz_ptr value = values; value < product; value++) {
        if ((factor->conductor || factor->is_signed) && mpz_sizeinbase(value, 2) > factor->bits)
            mpz_sub(value, value, product);
        if ((mpz_sgn(value) && mpz_sizeinbase(value, 2) > factor->bits) ||
            (factor->conductor && !mpz_divisible_ui_p(value, factor->conductor)))
            return miscomputed(error);
    }
    return TC_OK;
}

static void expect_factors(tc_assembly *assembly, mpz_srcptr factors, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assembly->spare = tc_mul_mod(assembly->spare, mpz_fdiv_ui(factors + i, TC_SPARE_MODULUS),
                                     TC_SPARE_MODULUS);
}

tc_status tc_assembly_add(tc_assembly *assembly, const tc_factor *factor, const tc_residues *table,
                          tc_error *error)
{
    const tc_machine *machine = &assembly->machine;
    TC_TRY_INTEGERS(rebuilt, table->width + 1, error);
    mpz_ptr columns = rebuilt.values;
    TC_TRY(rebuild(columns, factor, table, machine, error));
    mpz_ptr once = assembly->once.values + assembly->count * assembly->width;
    expect_factors(assembly, columns, factor->squared);
    if (!factor->conductor)
        expect_factors(assembly, columns, factor->columns);
    tc_multiply_all(assembly->twice.values + assembly->count++, columns, factor->squared, machine);
    if (factor->conductor) {
        TC_TRY(tc_period_norm(once, columns, (uint32_t)factor->conductor, (uint32_t)factor->columns,
                              machine, error));
        expect_factors(assembly, once, 1);
        return mpz_sgn(once) < 0 ? miscomputed(error) : TC_OK;
    }
    if (assembly->width == 1)
        tc_multiply_all(once, columns + factor->squared, factor->columns - factor->squared,
                        machine);
    for (size_t k = 0; assembly->width > 1 && k < assembly->width; k++)
        mpz_swap(once + k, columns + k);
    return TC_OK;
}

tc_status tc_assembly_finish(mpz_ptr values, tc_assembly *assembly, bool is_sum, tc_error *error)
{
    const tc_machine *machine = &assembly->machine;
    if (is_sum || assembly->width > 1) {
        for (size_t k = 0; k < assembly->width; k++) {
            mpz_swap(values + k, assembly->once.values + k);
            for (size_t i = 1; i < assembly->count; i++)
                mpz_add(values + k, values + k, assembly->once.values + i * assembly->width + k);
        }
        return TC_OK;
    }
    TC_INTEGER(root);
    tc_multiply_all(values, assembly->once.values, assembly->count, machine);
    tc_multiply_all(root, assembly->twice.values, assembly->count, machine);
    tc_multiply(root, root, root, machine->simd);
    tc_multiply(values, values, root, machine->simd);
    return mpz_fdiv_ui(values, TC_SPARE_MODULUS) == assembly->spare ? TC_OK : miscomputed(error);
}
