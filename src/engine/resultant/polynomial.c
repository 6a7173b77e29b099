/* Products and quotients of polynomials: term by term where one is short, else by convolution. */
#include "engine/resultant/polynomial.h"

#include <string.h>

#include "arith/modular.h"

enum { SHORT_FACTOR = 2, SHORT_QUOTIENT = 32 };

void tc_polynomial_clear(tc_polynomial *a, tc_prime_field *field)
{
    tc_budget_free(&field->budget, a->terms);
    *a = (tc_polynomial){0};
}

/* Leaves the product in field->product. */
static tc_status convolve(tc_limbs a, tc_limbs b, tc_prime_field *field)
{
    if (!TC_BUDGET_RESERVE(&field->budget, field->product, a.size + b.size))
        return TC_LIMIT;
    if (!tc_convolve(field->product, a, b, &field->convolver))
        return tc_out_of_memory(field->budget.run->error);
    return tc_budget_tick(&field->budget, 8 * (a.size + b.size), -1);
}

tc_status tc_polynomial_add_product(tc_polynomial *sum, bool subtracts, tc_polynomial a,
                                    tc_polynomial b, tc_prime_field *field)
{
    if (!a.size || !b.size)
        return TC_OK;
    const uint64_t prime = field->convolver.modulus;
    const size_t size = a.size + b.size - 1;
    if (!TC_BUDGET_RESERVE(&field->budget, sum->terms, size))
        return TC_LIMIT;
    uint64_t *terms = sum->terms;
    for (; sum->size < size; sum->size++)
        terms[sum->size] = 0;
    if (a.size <= SHORT_FACTOR) {
        for (size_t i = 0; i < a.size; i++) {
            const uint64_t factor = subtracts ? tc_sub_mod(0, a.terms[i], prime) : a.terms[i];
            for (size_t j = 0; factor && j < b.size; j++)
                terms[i + j] =
                    tc_add_mod(terms[i + j], tc_mul_mod(factor, b.terms[j], prime), prime);
        }
    } else {
        TC_TRY(convolve((tc_limbs){a.terms, a.size}, (tc_limbs){b.terms, b.size}, field));
        for (size_t i = 0; i < size; i++)
            terms[i] = subtracts ? tc_sub_mod(terms[i], field->product[i], prime)
                                 : tc_add_mod(terms[i], field->product[i], prime);
    }
    while (sum->size && terms[sum->size - 1] == 0)
        sum->size--;
    return TC_OK;
}

/* Writes the first coefficients from the top, with zeros after the last. */
static void write_reversed(uint64_t *out, size_t length, tc_polynomial a)
{
    for (size_t i = 0; i < length; i++)
        out[i] = i < a.size ? a.terms[a.size - 1 - i] : 0;
}

/* Read from the top, a quotient is the start of a quotient of power series. This divides the first
 * series by the second, each of `length` terms. Newton's step doubles the known part of an inverse.
 */
static tc_status divide_series(uint64_t *a, const uint64_t *b, uint64_t *inverse, size_t length,
                               tc_prime_field *field)
{
    const uint64_t prime = field->convolver.modulus;
    inverse[0] = tc_inverse_mod(b[0], prime);
    if (length <= SHORT_QUOTIENT) {
        for (size_t i = 0; i < length; i++) {
            a[i] = tc_mul_mod(a[i], inverse[0], prime);
            for (size_t j = i + 1; j < length; j++)
                a[j] = tc_sub_mod(a[j], tc_mul_mod(a[i], b[j - i], prime), prime);
        }
        return TC_OK;
    }
    for (size_t known = 1; known < length; known *= 2) {
        const size_t more = length - known < known ? length - known : known;
        TC_TRY(convolve((tc_limbs){b, known + more}, (tc_limbs){inverse, known}, field));
        for (size_t i = known; i < known + more; i++)
            inverse[i] = tc_sub_mod(0, field->product[i], prime);
        TC_TRY(convolve((tc_limbs){inverse + known, more}, (tc_limbs){inverse, more}, field));
        memcpy(inverse + known, field->product, more * sizeof *inverse);
    }
    TC_TRY(convolve((tc_limbs){a, length}, (tc_limbs){inverse, length}, field));
    memcpy(a, field->product, length * sizeof *a);
    return TC_OK;
}

tc_status tc_polynomial_divide(tc_polynomial *quotient, tc_polynomial *a, tc_polynomial b,
                               tc_prime_field *field)
{
    if (a->size < b.size)
        return TC_OK;
    const size_t length = a->size - b.size + 1;
    if (!TC_BUDGET_RESERVE(&field->budget, field->series, 3 * length) ||
        !TC_BUDGET_RESERVE(&field->budget, quotient->terms, length))
        return TC_LIMIT;
    uint64_t *series = field->series;
    write_reversed(series, length, *a);
    write_reversed(series + length, length, b);
    TC_TRY(divide_series(series, series + length, series + 2 * length, length, field));
    write_reversed(quotient->terms, length, (tc_polynomial){series, length});
    quotient->size = length;
    return tc_polynomial_add_product(a, true, *quotient, b, field);
}
