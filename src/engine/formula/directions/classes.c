/* The size of every class. Those of an Aztec diamond are binomials.
 *
 * For a rectangle, let a run over 4 cos^2(k pi / (n + 1)) for k <= n / 2, and b likewise for the
 * other side, which is even. By Kasteleyn the classes are the coefficients of the product of
 * 1 + t a / b, as the b multiply to 1. That has a simple logarithm: up to sign, its coefficients
 * come from the power sums of the a times those of the 1 / b. */
#include "engine/formula/directions/directions.h"

enum { PRIME_BITS = 62, WORDS_PER_CLASS = 10, MOST_SMALL_PRIMES = 15 };

/* The planner refuses a longer row, and should not first wait for trial division up to it. */
enum { MOST_CLASSES = 1 << 24 };

/* Terms that lie within this distance are summed one by one, and others by convolution. */
enum { NEAR_TERMS = 256 };

/* For k <= top: k! without the small primes, which divide the modulus, and the inverse of that. */
typedef struct factorials {
    uint64_t modulus, top;
    uint64_t small[MOST_SMALL_PRIMES];
    size_t small_count;
    uint64_t *of, *inverse;
} factorials;

/* Finds the small primes, and raises the modulus by what a rectangle loses in dividing. If each
 * r f(r) of a series F is right modulo N, then f is off by F times an integral of multiples of N,
 * whose denominators are at most `last`. False if the modulus then passes a convolver's. */
static bool lift_modulus(factorials *f, uint64_t modulus, const tc_classes *classes)
{
    const uint64_t last = mpz_get_ui(classes->last);
    *f = (factorials){modulus, 2 * last + 1};
    for (uint64_t p = tc_is_prime(modulus) ? modulus : 2; modulus > 1 && p <= f->top; p++) {
        if (modulus % p)
            continue;
        f->small[f->small_count++] = p;
        while (modulus % p == 0)
            modulus /= p;
        for (uint64_t rest = last; classes->board == TC_WHOLE_RECTANGLE && rest >= p; rest /= p)
            if (__builtin_mul_overflow(f->modulus, p, &f->modulus))
                return false;
    }
    return f->modulus >> TC_CONVOLUTION_BITS == 0;
}

bool tc_class_sizes_suit_modulus(const tc_classes *classes)
{
    factorials f;
    return mpz_fits_ulong_p(classes->modulus) && mpz_cmp_ui(classes->last, MOST_CLASSES) < 0 &&
           lift_modulus(&f, mpz_get_ui(classes->modulus), classes);
}

static uint64_t unit_part(const factorials *f, uint64_t k)
{
    for (size_t i = 0; i < f->small_count; i++)
        while (k % f->small[i] == 0)
            k /= f->small[i];
    return k;
}

/* `room` has 2 (top + 1) words. */
static void fill_factorials(factorials *f, uint64_t *room)
{
    f->of = room, f->inverse = room + f->top + 1;
    f->of[0] = 1 % f->modulus;
    for (size_t k = 1; k <= f->top; k++)
        f->of[k] = tc_mul_mod(f->of[k - 1], unit_part(f, k), f->modulus);
    f->inverse[f->top] = tc_inverse_mod(f->of[f->top], f->modulus);
    for (size_t k = f->top; k > 0; k--)
        f->inverse[k - 1] = tc_mul_mod(f->inverse[k], unit_part(f, k), f->modulus);
}

/* Legendre's formula gives the powers of the small primes. */
static uint64_t binomial(const factorials *f, uint64_t n, uint64_t k)
{
    const uint64_t inverses = tc_mul_mod(f->inverse[k], f->inverse[n - k], f->modulus);
    uint64_t value = tc_mul_mod(f->of[n], inverses, f->modulus);
    for (size_t i = 0; i < f->small_count; i++)
        for (uint64_t power = f->small[i]; power <= n; power *= f->small[i])
            if (n / power > k / power + (n - k) / power)
                value = tc_mul_mod(value, f->small[i], f->modulus);
    return value;
}

/* A multiple of k, over k. */
static uint64_t divide(const factorials *f, uint64_t multiple, uint64_t k)
{
    const uint64_t inverse = tc_mul_mod(f->of[k - 1], f->inverse[k], f->modulus);
    return tc_mul_mod(multiple / (k / unit_part(f, k)), inverse, f->modulus);
}

/* The recurrence f(r) = g(r) + the sum of k(i) f(r - i) for 0 < i < reach, perhaps over r. */
typedef struct recurrence {
    uint64_t *f; /* starts as g */
    uint64_t *k, *product;
    size_t reach;
    bool divides;
    uint64_t reversed[NEAR_TERMS]; /* k(i) is i from the end */
    factorials factorials;
    tc_convolver *convolver;
    const tc_run *run;
} recurrence;

/* Finishes f(low) .. f(high - 1), which already have the terms from before `low`. */
static tc_status solve_range(recurrence *c, size_t low, size_t high)
{
    const uint64_t modulus = c->factorials.modulus;
    uint64_t *f = c->f;
    if (high - low <= NEAR_TERMS || c->reach <= NEAR_TERMS) {
        for (size_t r = low ? low : 1; r < high; r++) {
            const size_t terms = r - low < c->reach ? r - low : c->reach - 1;
            const uint64_t *k = c->reversed + NEAR_TERMS - terms;
            f[r] = tc_add_mod(f[r], tc_dot_product(k, f + r - terms, terms, modulus), modulus);
            if (c->divides)
                f[r] = divide(&c->factorials, f[r], r);
        }
        return TC_OK;
    }
    const size_t middle = (low + high) / 2;
    const size_t from = middle - low < c->reach ? low : middle - c->reach;
    const tc_limbs known = {f + from, middle - from};
    const tc_limbs k = {c->k, high - low < c->reach ? high - low : c->reach};
    TC_TRY(solve_range(c, low, middle));
    if (!tc_convolve(c->product, known, k, c->convolver))
        return tc_out_of_memory(c->run->error);
    for (size_t r = middle; r < high && r - from < known.size + k.size - 1; r++)
        f[r] = tc_add_mod(f[r], c->product[r - from], modulus);
    if (high - low > 1 << 14)
        TC_TRY(tc_run_tick(c->run, 0));
    return solve_range(c, middle, high);
}

static tc_status solve(recurrence *c, uint64_t *f, size_t length, size_t reach, bool divides)
{
    c->f = f, c->reach = reach, c->divides = divides;
    for (size_t i = 1; i < reach && i <= NEAR_TERMS; i++)
        c->reversed[NEAR_TERMS - i] = c->k[i];
    return solve_range(c, 0, length);
}

/* The series t P' / P, by Newton's identities. P is the product of 1 + a t over the a of a side,
 * and has the coefficients C(side - i, i); or else that of 1 + t / b, which has them reversed. */
static tc_status log_derivative(uint64_t *series, size_t length, uint64_t side, bool reciprocals,
                                recurrence *c)
{
    const uint64_t modulus = c->factorials.modulus, degree = side / 2;
    memset(series, 0, length * sizeof *series);
    for (size_t i = 1; i <= degree; i++) {
        const size_t j = reciprocals ? degree - i : i;
        const uint64_t term = binomial(&c->factorials, side - j, j);
        series[i] = tc_mul_mod(i, term, modulus);
        c->k[i] = tc_sub_mod(0, term, modulus);
    }
    return solve(c, series, length, degree + 1, false);
}

/* With an odd number of rows, the b come from the columns, and so the classes are reversed. */
static tc_status expand(uint64_t *out, size_t length, const uint64_t *size, uint64_t *room,
                        recurrence *c)
{
    const uint64_t modulus = c->factorials.modulus;
    const unsigned even = size[TC_ROW] % 2 ? TC_COL : TC_ROW;
    c->k = room + length, c->product = room + 2 * length;
    TC_TRY(log_derivative(out, length, size[!even], false, c));
    TC_TRY(log_derivative(room, length, size[even], true, c));
    for (size_t r = 1; r < length; r++) {
        const uint64_t term = tc_mul_mod(out[r], room[r], modulus);
        c->k[r] = r % 2 ? term : tc_sub_mod(0, term, modulus);
        room[r] = 0;
    }
    room[0] = 1 % modulus;
    TC_TRY(solve(c, room, length, length, true));
    for (size_t r = 0; r < length; r++)
        out[r] = room[even == TC_ROW ? r : length - 1 - r];
    return TC_OK;
}

/* The residues are reduced only where a modulus has no small primes. */
static tc_status find_residues(uint64_t *out, void *context, size_t factor, const uint64_t *moduli,
                               size_t count, const tc_run *run)
{
    (void)factor;
    const tc_classes *classes = context;
    const size_t length = mpz_get_ui(classes->last) + 1;
    TC_TRY_SCRATCH(uint64_t, room, 8 * length, run->error);
    TC_SCOPED(tc_convolver_clear) tc_convolver convolver = {.simd = run->machine.simd};
    recurrence c = {.convolver = &convolver, .run = run};
    for (size_t i = 0; i < count; i++, out += length) {
        lift_modulus(&c.factorials, moduli[i], classes);
        fill_factorials(&c.factorials, room + 4 * length);
        convolver.modulus = c.factorials.modulus;
        if (classes->board == TC_WHOLE_RECTANGLE)
            TC_TRY(expand(out, length, classes->size, room, &c));
        else
            for (size_t k = 0; k < length; k++)
                out[k] = binomial(&c.factorials, length - 1, k);
    }
    return TC_OK;
}

tc_status tc_class_sizes(mpz_ptr sizes, const tc_classes *classes, const tc_run *run)
{
    const size_t length = mpz_get_ui(classes->last) + 1;
    tc_classes context = *classes;
    if (classes->modulus) {
        const uint64_t modulus = mpz_get_ui(classes->modulus);
        TC_TRY_SCRATCH(uint64_t, residues, length, run->error);
        TC_TRY(find_residues(residues, &context, 0, &modulus, 1, run));
        for (size_t i = 0; i < length; i++)
            mpz_set_ui(sizes + i, residues[i]);
        return TC_OK;
    }
    if (classes->board == TC_WHOLE_AZTEC) {
        mpz_set_ui(sizes, 1);
        for (size_t i = 1; i < length; i++) {
            mpz_mul_ui(sizes + i, sizes + i - 1, length - i);
            mpz_divexact_ui(sizes + i, sizes + i, i);
        }
        return TC_OK;
    }
    /* No class is larger than the count. */
    const tc_chebyshev_row all =
        tc_chebyshev_pair(tc_chebyshev_of_side(classes->size[TC_ROW], NULL),
                          tc_chebyshev_of_side(classes->size[TC_COL], NULL), TC_GOAL_PRODUCT, NULL);
    const tc_factor factor = {
        .bits = tc_chebyshev_bound(&all), .columns = 1, .primes = {PRIME_BITS, 2, 4}};
    const tc_factoring factoring = {.width = length,
                                    .count = 1,
                                    .factors = &factor,
                                    .residues = find_residues,
                                    .context = &context,
                                    .concurrent = run->machine.threads};
    return tc_count_by_residues(sizes, &factoring, run);
}

tc_cost tc_class_sizes_cost(const tc_classes *classes, const tc_machine *machine)
{
    const double length = mpz_get_d(classes->last) + 1;
    if (classes->board == TC_WHOLE_AZTEC)
        return (tc_cost){.seconds = 3e-8 * length, .bytes = 40 * length};
    const double primes = classes->modulus ? 1 : classes->bits / PRIME_BITS + 2;
    const double threads = fmin(machine->threads, ceil(primes / 4));
    const double each = 3e-7 * length + log2(1 + length / NEAR_TERMS) *
                                            tc_convolve_seconds(length, PRIME_BITS, machine->simd);
    const double room =
        8 * WORDS_PER_CLASS * length + tc_convolve_bytes(1.5 * length, PRIME_BITS, machine->simd);
    return (tc_cost){.seconds = primes * each / threads +
                                (classes->modulus ? 0 : tc_crt_seconds(primes, length, machine)),
                     .bytes = threads * room + 8 * primes * length,
                     .vectorised = machine->simd != TC_SIMD_NONE};
}
