/* The Chinese remainder theorem, by joining halves. */
#include "arith/crt.h"

#include <math.h>

#include "base/error.h"
#include "base/memory.h"

static tc_status rebuild(mpz_ptr values, mpz_t product, size_t width, const uint64_t *moduli,
                         const uint64_t *residues, size_t count, tc_error *error)
{
    if (count == 1) {
        mpz_set_ui(product, moduli[0]);
        for (size_t j = 0; j < width; j++)
            mpz_set_ui(values + j, residues[j]);
        return TC_OK;
    }
    const size_t half = count / 2;
    mpz_ptr right = tc_alloc(width + 2, sizeof *right);
    if (!right)
        return tc_out_of_memory(error);
    for (size_t j = 0; j < width + 2; j++)
        mpz_init(right + j);
    mpz_ptr other = right + width, inverse = other + 1;
    tc_status status = rebuild(values, product, width, moduli, residues, half, error);
    if (status == TC_OK)
        status = rebuild(right, other, width, moduli + half, residues + half * width, count - half,
                         error);
    if (status == TC_OK && !mpz_invert(inverse, product, other))
        status = tc_fail(error, TC_INVALID, "two moduli share a factor");
    for (size_t j = 0; j < width && status == TC_OK; j++) {
        mpz_sub(right + j, right + j, values + j);
        mpz_mul(right + j, right + j, inverse);
        mpz_mod(right + j, right + j, other);
        mpz_addmul(values + j, right + j, product);
    }
    mpz_mul(product, product, other);
    for (size_t j = 0; j < width + 2; j++)
        mpz_clear(right + j);
    tc_free(right);
    return status;
}

tc_status tc_crt(mpz_ptr values, mpz_t product, size_t width, const uint64_t *moduli,
                 const uint64_t *residues, size_t count, const tc_machine *machine, tc_error *error)
{
    (void)machine;
    return rebuild(values, product, width, moduli, residues, count, error);
}

double tc_crt_seconds(double count, double width, const tc_machine *machine)
{
    (void)machine;
    const double levels = log2(count + 2);
    return count * (3 + width) * (5e-8 + 1e-10 * levels * levels * levels);
}

double tc_crt_bytes(double count, double width)
{
    return 8 * count * (16 + 3 * width);
}
