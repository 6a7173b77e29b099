/* The ladder and the norm, for any order, weights and modulus.
 *
 * With s and t the squares of the weights, the other polynomial is evaluated at y = s (centre - 2 +
 * sign (z + 1/z)) + 2 t, with its roots scaled by t. So it obeys P(k + 1) = y P(k) - t^2 P(k - 1).
 */
#include "engine/formula/chebyshev/cosine.h"

#include "arith/multiply.h"
#include "base/memory.h"

enum { REAL, IMAGINARY, PARTS };

/* The elements after the slots. The ladder and the norm never overlap, so they share some. */
enum {
    LOWER = TC_COSINE_SLOTS, /* U(k) */
    UPPER,                   /* U(k + 1) */
    TRACE,                   /* the first kind, of degree k or k + 1 */
    PRODUCT,
    RUNNING = LOWER,
    SAVED = PRODUCT + PARTS
};
_Static_assert(SAVED + PARTS + 1 == TC_COSINE_ELEMENTS, "the last element is the arithmetic's");

struct tc_wide_state {
    tc_cosine_ring ring;
    const tc_cosine_arithmetic *arithmetic;
    tc_cosine_store store;
    uint32_t *identity; /* each place as its own orbit, and then room for a tower */
    mpz_t y[2], t;      /* y is y[0] + y[1] (z + 1/z) */
    mpz_t times[3];     /* scratch */
};

tc_status tc_wide_new(tc_wide_state **state, const tc_chebyshev_row *row,
                      tc_chebyshev_setting *setting)
{
    tc_wide_state *wide = tc_alloc(1, sizeof *wide);
    if (!wide)
        return tc_out_of_memory(setting->run->error);
    const tc_cosine_ring ring = tc_cosine_ring_of(row->fixed, row->centre);
    const uint32_t places = ring.order / 2 + 1;
    *wide = (tc_wide_state){.ring = ring,
                            .arithmetic = tc_words_fit(setting->modulus) ? &tc_cosine_words
                                                                         : &tc_cosine_integers,
                            .store = {places, setting},
                            .identity = tc_alloc(3 * (size_t)places, sizeof *wide->identity)};
    mpz_inits(wide->y[0], wide->times[0], wide->times[1], wide->times[2], NULL);
    mpz_init_set_ui(wide->y[1], 1);
    mpz_init_set_ui(wide->t, 1);
    if (!wide->identity || !wide->arithmetic->allocate(&wide->store)) {
        tc_wide_free(wide);
        return tc_out_of_memory(setting->run->error);
    }
    if (row->fixed.weight)
        mpz_pow_ui(wide->y[1], row->fixed.weight, 2);
    if (row->start[0].weight)
        mpz_pow_ui(wide->t, row->start[0].weight, 2);
    mpz_mul_si(wide->y[0], wide->y[1], ring.centre - 2);
    mpz_addmul_ui(wide->y[0], wide->t, 2);
    mpz_mul_si(wide->y[1], wide->y[1], ring.sign);
    for (uint32_t i = 0; i < places; i++)
        wide->identity[i] = i;
    *state = wide;
    return TC_OK;
}

void tc_wide_free(tc_wide_state *state)
{
    mpz_clears(state->y[0], state->y[1], state->t, state->times[0], state->times[1],
               state->times[2], NULL);
    tc_integers_clear(&state->store.integers);
    tc_free(state->store.words);
    tc_convolver_clear(&state->store.convolver);
    tc_free(state->identity);
    tc_free(state);
}

static void swap(tc_wide_state *wide, unsigned a, unsigned b)
{
    void *held = wide->store.element[a];
    wide->store.element[a] = wide->store.element[b];
    wide->store.element[b] = held;
}

static tc_cosine_orbits whole(const tc_wide_state *wide)
{
    return (tc_cosine_orbits){wide->ring.order, wide->identity};
}

/* A small multiple of a power of t. */
typedef struct monomial {
    long times;
    uint64_t power;
} monomial;

static void set_monomial(mpz_t value, monomial m, const tc_wide_state *wide)
{
    if (wide->store.setting->modulus && m.power > 2)
        mpz_powm_ui(value, wide->t, m.power, wide->store.setting->modulus);
    else
        mpz_pow_ui(value, wide->t, m.power);
    mpz_mul_si(value, value, m.times);
}

/* out = (times_y * y + times) a + times_b * b, where `out` is not `a`. */
static void combine(tc_wide_state *wide, unsigned out, long times_y, long times, unsigned a,
                    monomial times_b, unsigned b, tc_cosine_orbits at)
{
    mpz_set_si(wide->times[0], times);
    mpz_set_si(wide->times[1], times_y);
    mpz_addmul(wide->times[0], wide->times[1], wide->y[0]);
    mpz_mul(wide->times[1], wide->times[1], wide->y[1]);
    set_monomial(wide->times[2], times_b, wide);
    void *const *element = wide->store.element;
    wide->arithmetic->combine(&wide->store, element[out],
                              (mpz_srcptr[]){wide->times[0], wide->times[1], wide->times[2]},
                              element[a], element[b], at);
}

static void add(tc_wide_state *wide, unsigned x, uint32_t place, monomial value)
{
    if (value.times == 0)
        return;
    set_monomial(wide->times[0], value, wide);
    wide->arithmetic->add(&wide->store, wide->store.element[x], place, wide->times[0], whole(wide));
}

static void set_zero(tc_wide_state *wide, unsigned x)
{
    combine(wide, x, 0, 0, TRACE, (monomial){0}, x, whole(wide));
}

static tc_status multiply(tc_wide_state *wide, unsigned out, unsigned left, unsigned right,
                          uint32_t order, const tc_tower_move *move)
{
    void *const *element = wide->store.element;
    return wide->arithmetic->multiply(&wide->store, element[out], element[left], element[right],
                                      order, move);
}

/* Leaves the product in PRODUCT. */
static tc_status multiply_whole(tc_wide_state *wide, unsigned left, unsigned right)
{
    const tc_tower_move move = {1, false, false, wide->identity, wide->identity};
    return multiply(wide, PRODUCT, left, right, wide->ring.order, &move);
}

/* x = x * TRACE + constant. */
static tc_status times_trace(tc_wide_state *wide, unsigned x, monomial constant)
{
    TC_TRY(multiply_whole(wide, x, TRACE));
    swap(wide, x, PRODUCT);
    add(wide, x, 0, constant);
    return TC_OK;
}

static void find_trace(tc_wide_state *wide, bool next)
{
    if (next)
        combine(wide, TRACE, 1, 0, UPPER, (monomial){-2, 2}, LOWER, whole(wide));
    else
        combine(wide, TRACE, -1, 0, LOWER, (monomial){2, 0}, UPPER, whole(wide));
}

/* Every sequence with the recurrence obeys P(i + j) = P(i) V(j) - t^2j P(i - j), where V is the
 * first kind, so one factor takes U(k) and U(k + 1) to 2k or to 2k + 1. */
static tc_status climb(tc_wide_state *wide, uint64_t k)
{
    set_zero(wide, LOWER);
    set_zero(wide, UPPER);
    add(wide, UPPER, 0, (monomial){1, 0});
    for (int bit = k ? 63 - __builtin_clzll(k) : -1; bit >= 0; bit--) {
        const bool odd = k >> bit & 1;
        const uint64_t power = (k >> bit) - odd;
        find_trace(wide, odd);
        TC_TRY(times_trace(wide, LOWER, (monomial){odd, power}));
        TC_TRY(times_trace(wide, UPPER, (monomial){odd - 1, power}));
    }
    return TC_OK;
}

static tc_status evaluate(void *state, unsigned slot, tc_chebyshev polynomial)
{
    tc_wide_state *wide = state;
    if (polynomial.kind == TC_CHEBYSHEV_FIRST) {
        TC_TRY(climb(wide, polynomial.degree));
        find_trace(wide, false);
        swap(wide, slot, TRACE);
        return TC_OK;
    }
    /* The last and longest doubling needs one product only: P(0) = 1 and t P(-1) = -lower_part. */
    const int lower_part = tc_chebyshev_lower_part(polynomial.kind);
    const bool odd = polynomial.degree & 1;
    TC_TRY(climb(wide, polynomial.degree / 2));
    find_trace(wide, odd);
    combine(wide, slot, 0, 1, UPPER, (monomial){lower_part, 1}, LOWER, whole(wide));
    return times_trace(wide, slot, (monomial){odd ? lower_part : -1, polynomial.degree});
}

static tc_status advance(void *state, unsigned slot, unsigned left, unsigned right, uint64_t stride)
{
    tc_wide_state *wide = state;
    TC_TRY(multiply_whole(wide, left, right));
    combine(wide, slot, 0, 1, PRODUCT, (monomial){-1, 2 * stride}, slot, whole(wide));
    return TC_OK;
}

/* ---- Norms, of an element with one real part or with real and imaginary parts ---- */

static tc_status make_move(tc_wide_state *wide, unsigned parts, uint32_t order,
                           const tc_tower_move *move)
{
    const unsigned other = move->uses_saved ? SAVED : RUNNING;
    /* Only the whole of a complex product is constant on the merged orbits, but each term of it is
     * right at the places that are kept. */
    for (unsigned part = 0; part < parts; part++) {
        TC_TRY(multiply(wide, PRODUCT + part, RUNNING + REAL, other + part, order, move));
        if (parts == 1)
            break;
        TC_TRY(multiply(wide, TRACE, RUNNING + IMAGINARY, other + !part, order, move));
        combine(wide, PRODUCT + part, 0, part == REAL ? -1 : 1, TRACE, (monomial){1, 0},
                PRODUCT + part, (tc_cosine_orbits){order, move->product_orbit});
    }
    for (unsigned part = 0; part < parts; part++) {
        if (move->saves)
            swap(wide, SAVED + part, RUNNING + part);
        swap(wide, RUNNING + part, PRODUCT + part);
    }
    return TC_OK;
}

/* Leaves the parts of the product over the roots of one order in `times`. */
static tc_status norm_at_order(tc_wide_state *wide, unsigned slot, unsigned parts, uint32_t order)
{
    void *const *element = wide->store.element;
    for (unsigned part = 0; part < parts; part++)
        wide->arithmetic->fold(&wide->store, element[RUNNING + part], element[slot + part],
                               wide->ring.order, (tc_cosine_orbits){order, wide->identity});
    /* A few products take a composite order down to a lower one, where the rest are far shorter. */
    tc_tower tower;
    for (uint32_t lower; order; order = lower) {
        lower = wide->arithmetic->lower ? tc_tower_lower_order(order) : 0;
        tc_tower_start(&tower, order, wide->identity + wide->store.places);
        if (lower)
            tc_tower_stop_at(&tower, lower);
        for (tc_tower_move move; tc_tower_next(&tower, &move);)
            TC_TRY(make_move(wide, parts, order, &move));
        for (unsigned part = 0; lower && part < parts; part++) {
            wide->arithmetic->lower(&wide->store, element[PRODUCT + part], element[RUNNING + part],
                                    (tc_cosine_orbits){order, tower.orbit}, lower);
            swap(wide, RUNNING + part, PRODUCT + part);
        }
    }
    uint32_t places[TC_TOWER_MAX_TERMS];
    int8_t signs[TC_TOWER_MAX_TERMS];
    const size_t terms = tc_tower_value(&tower, places, signs);
    for (unsigned part = 0; part < parts; part++) {
        mpz_ptr value = wide->times[part], term = wide->times[PARTS];
        mpz_set_ui(value, 0);
        for (size_t i = 0; i < terms; i++) {
            wide->arithmetic->get(term, element[RUNNING + part], places[i]);
            if (signs[i] < 0)
                mpz_neg(term, term);
            mpz_add(value, value, term);
        }
    }
    return TC_OK;
}

static void reduce(const tc_wide_state *wide, mpz_t value)
{
    if (wide->store.setting->modulus)
        mpz_mod(value, value, wide->store.setting->modulus);
}

static tc_status norm(void *state, mpz_t value, unsigned slot)
{
    tc_wide_state *wide = state;
    mpz_set_ui(value, 1);
    for (uint32_t order = 0; (order = tc_cosine_next_order(&wide->ring, order));) {
        TC_TRY(norm_at_order(wide, slot, 1, order));
        tc_multiply(value, value, wide->times[REAL], wide->store.setting->run->machine.simd);
        reduce(wide, value);
    }
    return TC_OK;
}

const tc_cosine_methods tc_wide_methods = {evaluate, advance, norm};

/* Here y = b^2 + 2 for b = z^h + z^-h, h = (order - 1) / 2, which runs over the roots too. */
static tc_status find_gaussian(tc_wide_state *wide, mpz_t real, mpz_t imaginary, uint64_t degree)
{
    TC_TRY(evaluate(wide, IMAGINARY, (tc_chebyshev){TC_CHEBYSHEV_FOURTH, degree}));
    combine(wide, REAL, 1, -2, IMAGINARY, (monomial){0}, IMAGINARY, whole(wide));
    set_zero(wide, IMAGINARY);
    add(wide, IMAGINARY, wide->store.places - 1, (monomial){-2, 0});
    mpz_set_ui(real, 1);
    mpz_set_ui(imaginary, 0);
    for (uint32_t order = 0; (order = tc_cosine_next_order(&wide->ring, order));) {
        TC_TRY(norm_at_order(wide, REAL, PARTS, order));
        mpz_srcptr x = wide->times[REAL], y = wide->times[IMAGINARY];
        mpz_ptr cross = wide->times[PARTS];
        mpz_mul(cross, real, y);
        mpz_mul(real, real, x);
        mpz_submul(real, imaginary, y);
        mpz_addmul(cross, imaginary, x);
        mpz_swap(imaginary, cross);
        reduce(wide, real);
        reduce(wide, imaginary);
    }
    return TC_OK;
}

tc_status tc_chebyshev_gaussian(mpz_t real, mpz_t imaginary, uint64_t roots, uint64_t degree,
                                tc_chebyshev_setting *setting)
{
    const tc_chebyshev_row row = {.fixed = {TC_CHEBYSHEV_THIRD, roots}, .centre = 4};
    tc_wide_state *wide;
    TC_TRY(tc_wide_new(&wide, &row, setting));
    const tc_status status = find_gaussian(wide, real, imaginary, degree);
    tc_wide_free(wide);
    return status;
}
