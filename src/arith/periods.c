/* Gauss periods, and norms down a tower of their fields. */
#include "arith/arith.h"

/* Shorter products do not pay for waking a team. */
enum { TEAM_LIMBS = 1000 };

bool tc_period_field_exists(uint64_t conductor, uint64_t degree)
{
    return conductor <= TC_MAX_CONDUCTOR && degree >= 2 && degree <= TC_MAX_COSETS &&
           conductor % (2 * degree) == 1 && tc_is_prime(conductor);
}

static uint32_t least_divisor(uint32_t n)
{
    uint32_t divisor = 2;
    while (n % divisor)
        divisor++;
    return divisor;
}

double tc_period_norm_products(uint32_t degree)
{
    double products = 0;
    for (uint32_t step = 0; degree > 1; degree /= step) {
        step = least_divisor(degree);
        products += 0.5 * degree * step * (step - 1);
    }
    return products;
}

static bool generates(uint64_t candidate, uint32_t prime)
{
    for (uint32_t rest = prime - 1, divisor; rest > 1; rest /= divisor) {
        divisor = least_divisor(rest);
        if (tc_pow_mod(candidate, (prime - 1) / divisor, prime) == 1)
            return false;
    }
    return true;
}

uint8_t *tc_period_cosets(uint32_t conductor, uint32_t degree)
{
    uint8_t *table = tc_alloc_zero(conductor, 1);
    uint64_t generator = 2, unit = 1;
    while (!generates(generator, conductor))
        generator++;
    for (uint32_t power = 0; table && power < conductor / 2; power++) {
        table[unit] = table[conductor - unit] = (uint8_t)(power % degree);
        unit = unit * generator % conductor;
    }
    return table;
}

/* A field of periods e(i), with e(i) e(i + a) the sum of table[a][b] e(i + b). */
typedef struct field {
    size_t degree;
    long table[TC_MAX_COSETS][TC_MAX_COSETS];
    const tc_machine *machine;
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

/* What x's coordinate i adds to coordinate k of x times the conjugate of y that moves period j to
 * j + shift. */
static void product_term(mpz_t term, size_t k, size_t i, mpz_srcptr x, mpz_srcptr y, size_t shift,
                         const field *f)
{
    const size_t n = f->degree;
    mpz_set_ui(term, 0);
    for (size_t j = 0; j < n; j++) {
        const long times = f->table[(j + shift + n - i) % n][(k + n - i) % n];
        if (times < 0)
            mpz_submul_ui(term, y + j, (unsigned long)-times);
        else
            mpz_addmul_ui(term, y + j, (unsigned long)times);
    }
    tc_multiply(term, term, x + i, f->machine->simd);
}

/* The first `wanted` coordinates of that product. */
static void multiply_in_field(mpz_ptr product, size_t wanted, mpz_srcptr x, mpz_srcptr y,
                              size_t shift, const field *f)
{
    for (size_t k = 0; k < wanted; k++)
        mpz_set_ui(product + k, 0);
    TC_OMP(parallel for num_threads(mpz_size(x) < TEAM_LIMBS ? 1 : f->machine->threads) schedule(dynamic))
    for (size_t pair = 0; pair < wanted * f->degree; pair++) {
        TC_INTEGER(term);
        const size_t k = pair / f->degree;
        product_term(term, k, pair % f->degree, x, y, shift, f);
        TC_OMP(critical(tc_period_sum))
        mpz_add(product + k, product + k, term);
    }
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

tc_status tc_period_norm(mpz_t norm, mpz_ptr coordinates, uint32_t conductor, uint32_t degree,
                         const tc_machine *machine, tc_error *error)
{
    TC_SCOPED(tc_free_at) uint8_t *coset = tc_period_cosets(conductor, degree);
    if (!coset)
        return tc_out_of_memory(error);
    TC_TRY_INTEGERS(scratch, 2 * (size_t)degree, error);
    for (size_t i = 0; i < degree; i++)
        mpz_tdiv_q_ui(coordinates + i, coordinates + i, conductor);
    field f = {.machine = machine};
    while (degree > 1) {
        describe_field(&f, degree, conductor, coset);
        degree /= least_divisor(degree);
        descend(coordinates, degree, scratch.values, &f);
    }
    mpz_neg(norm, coordinates); /* the one period of the rationals is -1 */
    return TC_OK;
}
