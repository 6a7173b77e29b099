/* Evaluates one Chebyshev polynomial in the ring of the other's roots, and takes the norm. */
#include "engine/formula/chebyshev/cosine.h"

#include "arith/lanes.h"
#include "base/error.h"

/* Where the roots are symmetric about 0 either sign would do. With +1 the largest value of y falls
 * at z = 1, which costs nothing. */
tc_cosine_ring tc_cosine_ring_of(tc_chebyshev polynomial, int centre)
{
    const uint32_t k = (uint32_t)polynomial.degree;
    if (polynomial.kind == TC_CHEBYSHEV_FIRST)
        return (tc_cosine_ring){4 * k, 2 * k, centre, 1};
    if (polynomial.kind == TC_CHEBYSHEV_SECOND)
        return (tc_cosine_ring){2 * k + 2, 2, centre, 1};
    return (tc_cosine_ring){2 * k + 1, 2, centre, polynomial.kind == TC_CHEBYSHEV_THIRD ? 1 : -1};
}

static uint32_t next_divisor(uint32_t n, uint32_t after)
{
    uint32_t small = after + 1;
    for (; (uint64_t)small * small <= n; small++)
        if (n % small == 0)
            return small;
    for (uint32_t cofactor = n / small; cofactor; cofactor--)
        if (n % cofactor == 0)
            return n / cofactor;
    return 0;
}

uint32_t tc_cosine_next_order(const tc_cosine_ring *ring, uint32_t after)
{
    do
        after = next_divisor(ring->order, after);
    while (after && ring->excluded % after == 0);
    return after;
}

/* Puts term i in slot i % 4. After the first four, P(k + s) = V(s) P(k) - P(k - s). */
static tc_status find_term(const tc_chebyshev_row *row, uint64_t i,
                           const tc_cosine_methods *methods, void *state)
{
    enum { STRIDE_SLOT = 4 };
    const unsigned slot = i % 4;
    if (i < 4) {
        const tc_chebyshev start = row->start[i % 2];
        return methods->evaluate(state, slot,
                                 (tc_chebyshev){start.kind, start.degree + i / 2 * row->stride});
    }
    if (i == 4)
        TC_TRY(
            methods->evaluate(state, STRIDE_SLOT, (tc_chebyshev){TC_CHEBYSHEV_FIRST, row->stride}));
    return methods->advance(state, slot, slot ^ 2, STRIDE_SLOT, row->stride);
}

/* With no methods there are no roots, and every product is 1. */
static tc_status give_terms(const tc_chebyshev_row *row, const tc_cosine_methods *methods,
                            void *state, tc_chebyshev_setting *setting, tc_term_fn receive,
                            void *context)
{
    const double untold =
        methods == &tc_wide_methods ? 0 : setting->meter.expected / (double)row->terms;
    tc_status status = TC_OK;
    mpz_t value;
    mpz_init_set_ui(value, !setting->modulus || mpz_cmp_ui(setting->modulus, 1) > 0);
    for (uint64_t i = 0; i < row->terms && status == TC_OK; i++) {
        if (methods && (status = find_term(row, i, methods, state)) == TC_OK)
            status = methods->norm(state, value, i % 4);
        if (status == TC_OK)
            status = receive(context, value);
        if (status == TC_OK && row->terms > 1)
            status = tc_chebyshev_spend(setting, untold);
    }
    mpz_clear(value);
    return status;
}

tc_status tc_chebyshev_products(const tc_chebyshev_row *row, tc_chebyshev_setting *setting,
                                tc_term_fn receive, void *context)
{
    if (row->fixed.degree == 0)
        return give_terms(row, NULL, NULL, setting, receive, context);
    const tc_cosine_ring ring = tc_cosine_ring_of(row->fixed, row->centre);
    if (tc_narrow_fits(row, ring.order, setting->modulus)) {
        const double modulus = mpz_get_d(setting->modulus);
        tc_narrow_state narrow = {.ring = ring, .modulus = modulus, .reciprocal = 1 / modulus};
        return give_terms(row, TC_KERNEL(setting->run->machine.simd, &tc_narrow), &narrow, setting,
                          receive, context);
    }
    tc_wide_state *wide;
    TC_TRY(tc_wide_new(&wide, row, setting));
    const tc_status status = give_terms(row, &tc_wide_methods, wide, setting, receive, context);
    tc_wide_free(wide);
    return status;
}

static tc_chebyshev_row row_of_one(tc_chebyshev p, tc_chebyshev q, int centre)
{
    const tc_chebyshev lower = p.degree <= q.degree ? p : q, higher = p.degree <= q.degree ? q : p;
    return (tc_chebyshev_row){lower, centre, {higher, higher}, 0, 1};
}

tc_status tc_keep_term(void *context, mpz_srcptr term)
{
    mpz_set(context, term);
    return TC_OK;
}

tc_status tc_chebyshev_product(mpz_t value, tc_chebyshev p, tc_chebyshev q, int centre,
                               tc_chebyshev_setting *setting)
{
    const tc_chebyshev_row row = row_of_one(p, q, centre);
    return tc_chebyshev_products(&row, setting, tc_keep_term, value);
}

tc_chebyshev_cost tc_chebyshev_product_cost(tc_chebyshev p, tc_chebyshev q, int centre,
                                            mpz_srcptr modulus, tc_simd simd)
{
    const tc_chebyshev_row row = row_of_one(p, q, centre);
    return tc_chebyshev_products_cost(&row, modulus, simd);
}
