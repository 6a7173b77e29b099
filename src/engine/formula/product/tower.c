/* Gauss periods, and norms down a tower of their fields. */
#include "engine/formula/product/tower.h"

#include <string.h>

#include "arith/modular.h"
#include "arith/multiply.h"
#include "base/error.h"
#include "base/memory.h"

static uint32_t least_divisor(uint32_t n)
{
    uint32_t divisor = 2;
    while (n % divisor)
        divisor++;
    return divisor;
}

double tc_tower_products(uint32_t cosets)
{
    double products = 0;
    for (uint32_t step = 0; cosets > 1; cosets /= step) {
        step = least_divisor(cosets);
        products += 0.5 * cosets * step * (step - 1);
    }
    return products;
}

static uint64_t least_generator(uint32_t prime)
{
    uint32_t divisors[TC_PRODUCT_MAX_PRIME_DIVISORS];
    const size_t count = tc_prime_divisors(divisors, prime - 1);
    for (uint64_t candidate = 2;; candidate++) {
        size_t i = 0;
        while (i < count && tc_pow_mod(candidate, (prime - 1) / divisors[i], prime) != 1)
            i++;
        if (i == count)
            return candidate;
    }
}

/* Each unit's logarithm modulo the conductor, reduced modulo the number of cosets. */
static uint8_t *coset_table(const tc_part *part)
{
    const uint32_t prime = part->conductor;
    uint8_t *table = tc_alloc_zero(prime, 1);
    const uint64_t generator = least_generator(prime);
    uint64_t unit = 1;
    for (uint32_t power = 0; table && power < prime / 2; power++) {
        table[unit] = table[prime - unit] = (uint8_t)(power % part->cosets);
        unit = unit * generator % prime;
    }
    return table;
}

tc_status tc_tower_arrange(tc_part *part, tc_error *error)
{
    uint8_t *coset = coset_table(part);
    uint32_t *units = coset ? tc_duplicate(part->units, part->degree, sizeof *units) : NULL;
    if (!units) {
        tc_free(coset);
        return tc_out_of_memory(error);
    }
    const uint32_t prime = part->conductor;
    uint32_t next_unit[TC_MAX_COSETS], next_period[TC_MAX_COSETS];
    for (uint32_t i = 0; i < TC_MAX_COSETS; i++) {
        next_unit[i] = i * (part->degree / part->cosets);
        next_period[i] = i * (prime / 2 / part->cosets);
    }
    for (size_t i = 0; i < part->degree; i++)
        part->units[next_unit[coset[units[i] % prime]]++] = units[i];
    for (uint32_t k = 1; k <= prime / 2; k++)
        part->periods[next_period[coset[k]]++] = k * (part->order / prime);
    tc_free(units);
    tc_free(coset);
    return TC_OK;
}

/* A field of periods e(i), with e(i) e(i + a) the sum of table[a][b] e(i + b). */
typedef struct field {
    size_t degree;
    long table[TC_MAX_COSETS][TC_MAX_COSETS];
    tc_simd simd;
} field;

/* A product of roots is z^u z^uv = z^(u (1 + v)). As -1 is in coset 0, v = -1 arises only for a =
 * 0, and gives 1 for each u; and 1 is minus the sum of the periods. */
static void describe_field(field *f, size_t degree, uint32_t prime, const uint8_t *coset)
{
    f->degree = degree;
    memset(f->table, 0, sizeof f->table);
    for (size_t b = 0; b < degree; b++)
        f->table[0][b] = -(long)((prime - 1) / degree);
    for (uint32_t v = 1; v < prime - 1; v++)
        f->table[coset[v] % degree][coset[v + 1] % degree]++;
}

/* The first `wanted` coordinates of x times the conjugate of y that moves period j to j + shift. */
static void multiply_in_field(mpz_ptr product, size_t wanted, mpz_srcptr x, mpz_srcptr y,
                              size_t shift, const field *f)
{
    const size_t n = f->degree;
    mpz_t term;
    mpz_init(term);
    for (size_t k = 0; k < wanted; k++) {
        mpz_set_ui(product + k, 0);
        for (size_t i = 0; i < n; i++) {
            mpz_set_ui(term, 0);
            for (size_t j = 0; j < n; j++) {
                const long times = f->table[(j + shift + n - i) % n][(k + n - i) % n];
                if (times < 0)
                    mpz_submul_ui(term, y + j, (unsigned long)-times);
                else
                    mpz_addmul_ui(term, y + j, (unsigned long)times);
            }
            tc_multiply(term, term, x + i, f->simd);
            mpz_add(product + k, product + k, term);
        }
    }
    mpz_clear(term);
}

/* Replaces x by its norm in the subfield of degree `lower`, whose coordinates in this field repeat
 * with that period, and so are its coordinates there. `scratch` holds two elements. */
static void descend(mpz_ptr x, size_t lower, mpz_ptr scratch, const field *f)
{
    mpz_ptr partial = x;
    for (size_t shift = lower; shift < f->degree; shift += lower) {
        mpz_ptr next = partial == scratch ? scratch + f->degree : scratch;
        multiply_in_field(next, shift + lower < f->degree ? f->degree : lower, partial, x, shift,
                          f);
        partial = next;
    }
    for (size_t k = 0; k < lower; k++)
        mpz_swap(x + k, partial + k);
}

tc_status tc_tower_norm(mpz_t norm, mpz_ptr coordinates, const tc_part *part, tc_simd simd,
                        tc_error *error)
{
    uint8_t *coset = coset_table(part);
    if (!coset)
        return tc_out_of_memory(error);
    tc_integers scratch = {0};
    const tc_status status = tc_integers_init(&scratch, 2 * (size_t)part->cosets, error);
    for (size_t i = 0; i < part->cosets; i++)
        mpz_divexact_ui(coordinates + i, coordinates + i, part->conductor);
    field f = {.simd = simd};
    for (uint32_t degree = part->cosets; degree > 1 && status == TC_OK;) {
        describe_field(&f, degree, part->conductor, coset);
        degree /= least_divisor(degree);
        descend(coordinates, degree, scratch.values, &f);
    }
    mpz_neg(norm, coordinates); /* the one period of the rationals is -1 */
    tc_integers_clear(&scratch);
    tc_free(coset);
    return status;
}
