/* The cosine ring for small orders and moduli, on integers held exactly in doubles. It needs
 * rounding to nearest. A file defines LANES, MULTIPLY_ADD(a, b, c), REVERSE(x) and METHODS, and
 * includes this. It may also define CLIMB, to stand in for climb().
 *
 * A reduced coefficient has size at most M / 2 + 2 <= 2^31 + 2. One factor is cut into halves of
 * size at most 2^15, so a convolution of order <= 120 stays under 121 * 2^46, and every value here
 * under 2^53. Nothing is rounded, fused or not, but the estimate of a quotient. */
#include <string.h>

#include "engine/formula/chebyshev/cosine.h"

typedef double lanes __attribute__((vector_size(LANES * sizeof(double))));

static inline lanes load(const double *from)
{
    lanes x;
    memcpy(&x, from, sizeof x);
    return x;
}

static inline void store(double *to, lanes x)
{
    memcpy(to, &x, sizeof x);
}

static inline lanes spread(double x)
{
    return x - (lanes){0};
}

/* The integer nearest to a product of size under 2^51. */
static inline lanes round_product(lanes x, double factor)
{
    return MULTIPLY_ADD(x, spread(factor), spread(0x1.8p52)) - 0x1.8p52;
}

static inline lanes reduce(const tc_narrow_state *narrow, lanes x)
{
    return MULTIPLY_ADD(round_product(x, narrow->reciprocal), spread(-narrow->modulus), x);
}

static inline double *coefficients(tc_narrow_element *element)
{
    return element->room + TC_NARROW_MARGIN;
}

/* Lays out c(-h) .. c(order) of the right factor, with c(i) taken from c(i * multiplier). */
static inline void unroll(tc_narrow_state *narrow, const double *x, uint32_t order,
                          uint32_t multiplier)
{
    double *zero = narrow->periodic + TC_NARROW_PLACES;
    for (uint32_t i = 0, from = 0; i <= order / 2; i++) {
        *(zero - i) = zero[i] = zero[order - i] = x[tc_cosine_place(from, order)];
        from += multiplier - (from + multiplier >= order ? order : 0);
    }
}

/* The same with a multiplier of 1, by vectors. The last one overlaps, to end at c(h). */
static inline void unroll_plain(tc_narrow_state *narrow, const double *x)
{
    const uint32_t order = narrow->ring.order, places = order / 2 + 1;
    if (places < LANES) {
        unroll(narrow, x, order, 1);
        return;
    }
    double *zero = narrow->periodic + TC_NARROW_PLACES;
    for (uint32_t next = 0; next < places; next += LANES) {
        const uint32_t i = next + LANES < places ? next : places - LANES;
        const lanes forward = load(x + i), backward = REVERSE(forward);
        store(zero + i, forward);
        store(zero - i - (LANES - 1), backward);
        store(zero + order - i - (LANES - 1), backward);
    }
}

/* One or two factors, each cut into halves. */
typedef struct cut_factors {
    _Alignas(64) double high[2][TC_NARROW_PLACES], low[2][TC_NARROW_PLACES];
} cut_factors;

/* Vectors of a product that are summed at once, as far as the registers allow. */
enum { BLOCK = LANES == 8 ? 3 : 2 };

#define UNROLLED _Pragma("GCC unroll 9")

/* So many vectors of each product, from place r on. */
static inline __attribute__((always_inline)) void convolve(const tc_narrow_state *narrow,
                                                           double *const *x, const cut_factors *cut,
                                                           unsigned count, uint32_t half,
                                                           uint32_t r, unsigned vectors)
{
    const double *centre = narrow->periodic + TC_NARROW_PLACES + r;
    lanes highs[2 * BLOCK], lows[2 * BLOCK];
    UNROLLED
    for (unsigned j = 0; j < count * vectors; j++) {
        highs[j] = load(centre + j / count * LANES) * cut->high[j % count][0];
        lows[j] = load(centre + j / count * LANES) * cut->low[j % count][0];
    }
    for (size_t i = 1; i <= half; i++) {
        UNROLLED
        for (unsigned j = 0; j < count * vectors; j++) {
            const double *at = centre + j / count * LANES;
            const lanes pair = load(at - i) + load(at + i);
            highs[j] = MULTIPLY_ADD(pair, spread(cut->high[j % count][i]), highs[j]);
            lows[j] = MULTIPLY_ADD(pair, spread(cut->low[j % count][i]), lows[j]);
        }
    }
    UNROLLED
    for (unsigned j = 0; j < count * vectors; j++)
        store(x[j % count] + r + j / count * LANES,
              reduce(narrow, MULTIPLY_ADD(reduce(narrow, highs[j]), spread(0x1p16), lows[j])));
}

/* Multiplies one or two elements by the unrolled factor, in place. The sum pairs c(r - i) with
 * c(r + i), which counts the middle of an even order twice, so that place is halved. */
static inline __attribute__((always_inline)) void
multiply(const tc_narrow_state *narrow, double *const *x, unsigned count, uint32_t order)
{
    cut_factors cut;
    const uint32_t half = order / 2;
    for (unsigned k = 0; k < count; k++) {
        uint32_t i = 0;
        do {
            const lanes whole = load(x[k] + i), top = round_product(whole, 0x1p-16);
            store(cut.high[k] + i, top);
            store(cut.low[k] + i, MULTIPLY_ADD(top, spread(-0x1p16), whole));
        } while ((i += LANES) <= half);
        if (order % 2 == 0) {
            cut.high[k][half] /= 2;
            cut.low[k][half] /= 2;
        }
    }
    uint32_t r = 0;
    for (; r + (BLOCK - 1) * LANES <= half; r += BLOCK * LANES)
        convolve(narrow, x, &cut, count, half, r, BLOCK);
    if (r + LANES <= half)
        convolve(narrow, x, &cut, count, half, r, 2);
    else if (r <= half)
        convolve(narrow, x, &cut, count, half, r, 1);
}

static void multiply_one(const tc_narrow_state *narrow, double *x, uint32_t order)
{
    multiply(narrow, &x, 1, order);
}

/* out = sign (y a - 2 b). */
static inline void find_trace(const tc_narrow_state *narrow, double *out, double sign, double *a,
                              const double *b)
{
    const tc_cosine_ring *ring = &narrow->ring;
    const uint32_t half = ring->order / 2;
    a[-1] = a[1];
    a[half + 1] = a[ring->order - half - 1];
    for (uint32_t i = 0; i <= half; i += LANES) {
        const lanes beside = (load(a + i - 1) + load(a + i + 1)) * (double)ring->sign;
        const lanes rest = MULTIPLY_ADD(load(a + i), spread(ring->centre), load(b + i) * -2.0);
        store(out + i, reduce(narrow, (beside + rest) * sign));
    }
}

/* out = a + times * b. */
static void add_multiple(const tc_narrow_state *narrow, double *out, const double *a, double times,
                         const double *b)
{
    for (uint32_t i = 0; i <= narrow->ring.order / 2; i += LANES)
        store(out + i, reduce(narrow, MULTIPLY_ADD(load(b + i), spread(times), load(a + i))));
}

/* The ladder of cosine_wide.c, from U(0) and U(1) to U(k) and U(k + 1), for k >= 1. The added 1 is
 * well within the slack of the bounds above. */
static void climb(tc_narrow_state *narrow, double *const u[2], uint64_t k)
{
    _Alignas(64) double trace[TC_NARROW_PLACES];
    for (int bit = 63 - __builtin_clzll(k); bit >= 0; bit--) {
        const unsigned odd = k >> bit & 1;
        const double sign = 2.0 * odd - 1;
        find_trace(narrow, trace, sign, u[odd], u[1 - odd]);
        unroll_plain(narrow, trace);
        multiply(narrow, u, 2, narrow->ring.order);
        store(u[1 - odd], load(u[1 - odd]) + (lanes){sign});
    }
}

#ifndef CLIMB
#define CLIMB climb
#endif

static tc_status evaluate(void *state, unsigned slot, tc_chebyshev polynomial)
{
    tc_narrow_state *narrow = state;
    tc_narrow_element pair[2] = {0};
    double *const u[2] = {coefficients(pair), coefficients(pair + 1)};
    double *out = coefficients(narrow->slots + slot);
    u[1][0] = 1;
    if (polynomial.degree)
        CLIMB(narrow, u, polynomial.degree);
    if (polynomial.kind == TC_CHEBYSHEV_FIRST)
        find_trace(narrow, out, -1, u[0], u[1]);
    else
        add_multiple(narrow, out, u[1], tc_chebyshev_lower_part(polynomial.kind), u[0]);
    return TC_OK;
}

static tc_status advance(void *state, unsigned slot, unsigned left, unsigned right, uint64_t stride)
{
    (void)stride;
    tc_narrow_state *narrow = state;
    tc_narrow_element product = narrow->slots[left];
    double *out = coefficients(narrow->slots + slot);
    unroll_plain(narrow, coefficients(narrow->slots + right));
    multiply_one(narrow, coefficients(&product), narrow->ring.order);
    add_multiple(narrow, out, coefficients(&product), -1, out);
    return TC_OK;
}

/* out = x with z^order = 1, for a divisor of the ring's order. `out` starts as 0. */
static void fold(const tc_narrow_state *narrow, double *out, const double *x, uint32_t order)
{
    for (uint32_t r = 0; r <= order / 2; r++)
        for (uint32_t i = r; i < narrow->ring.order; i += order)
            out[r] += x[tc_cosine_place(i, narrow->ring.order)];
    for (uint32_t r = 0; r <= order / 2; r += LANES)
        store(out + r, reduce(narrow, load(out + r)));
}

/* Congruent to the product over the roots of one order. */
static int64_t norm_at_order(tc_narrow_state *narrow, const double *x, uint32_t order)
{
    tc_narrow_element running = {0}, saved;
    uint32_t room[2 * TC_NARROW_PLACES], places[TC_NARROW_PLACES];
    int8_t signs[TC_NARROW_PLACES];
    tc_tower tower;
    fold(narrow, coefficients(&running), x, order);
    saved = running;
    tc_tower_start(&tower, order, room);
    for (tc_tower_move move; tc_tower_next(&tower, &move);) {
        if (move.saves)
            saved = running;
        unroll(narrow, coefficients(move.uses_saved ? &saved : &running), order, move.multiplier);
        multiply_one(narrow, coefficients(&running), order);
    }
    int64_t value = 0;
    for (size_t i = tc_tower_value(&tower, places, signs); i-- > 0;)
        value += signs[i] * (int64_t)coefficients(&running)[places[i]];
    return value;
}

static tc_status norm(void *state, mpz_t value, unsigned slot)
{
    tc_narrow_state *narrow = state;
    const int64_t modulus = (int64_t)narrow->modulus;
    uint64_t product = 1;
    for (uint32_t order = 0; (order = tc_cosine_next_order(&narrow->ring, order));) {
        const int64_t x =
            norm_at_order(narrow, coefficients(narrow->slots + slot), order) % modulus;
        product = product * (uint64_t)(x < 0 ? x + modulus : x) % (uint64_t)modulus;
    }
    mpz_set_ui(value, product);
    return TC_OK;
}

const tc_cosine_methods METHODS = {evaluate, advance, norm};
