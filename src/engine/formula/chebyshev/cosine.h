/* The ring behind tc_chebyshev_products(), and the three ways to hold its elements.
 *
 * An element is a sum of c(i) z^i with z^order = 1 and c(i) = c(-i), held as c(0) .. c(order / 2).
 * Only its values at z != 1 matter, so a constant may be added to all the c(i) at once. */
#ifndef TC_FORMULA_CHEBYSHEV_COSINE_H
#define TC_FORMULA_CHEBYSHEV_COSINE_H

#include "arith/convolution.h"
#include "engine/formula/formula.h"

/* The roots of a Chebyshev polynomial are -sign (z + 1/z), where the order of z divides `order`
 * but not `excluded`. The other polynomial is evaluated at y = centre + sign (z + 1/z). */
typedef struct tc_cosine_ring {
    uint32_t order, excluded;
    int centre, sign;
} tc_cosine_ring;

#define TC_COSINE_MAX_DEGREE ((uint64_t)1 << 28)

/* For a degree from 1 to TC_COSINE_MAX_DEGREE. */
tc_cosine_ring tc_cosine_ring_of(tc_chebyshev polynomial, int centre);

/* The next order of z above `after` that gives roots, or 0. */
uint32_t tc_cosine_next_order(const tc_cosine_ring *ring, uint32_t after);

/* Where c(i) is held, for i <= order. */
static inline uint32_t tc_cosine_place(uint32_t i, uint32_t order)
{
    return 2 * i > order ? order - i : i;
}

/* How many of the c(i), 0 <= i < order, are held at a place. */
static inline unsigned tc_cosine_weight(uint32_t place, uint32_t order)
{
    return place == 0 || 2 * place == order ? 1 : 2;
}

/* In terms of the Lucas sequence U(0) = 0, U(1) = 1, a polynomial of the second, third or fourth
 * kind and degree k is U(k + 1) plus this multiple of U(k). The first is 2 U(k + 1) - y U(k). */
static inline int tc_chebyshev_lower_part(tc_chebyshev_kind kind)
{
    return (kind == TC_CHEBYSHEV_FOURTH) - (kind == TC_CHEBYSHEV_THIRD);
}

/* Counts predicted seconds towards the progress of a run, and learns of cancellation. */
static inline tc_status tc_chebyshev_spend(tc_chebyshev_setting *setting, double seconds)
{
    const double work = 5e8 * seconds;
    return tc_meter_spend(&setting->meter, setting->run,
                          work < TC_WORK_PER_TICK ? (uint64_t)work : TC_WORK_PER_TICK, seconds);
}

/* Arithmetic on a few numbered elements. */
enum { TC_COSINE_SLOTS = 5 };
typedef struct tc_cosine_methods {
    /* slot = polynomial(y), where the first kind starts from 2 */
    tc_status (*evaluate)(void *state, unsigned slot, tc_chebyshev polynomial);
    /* slot = left * right - slot, where `right` holds the first kind of degree `stride` */
    tc_status (*advance)(void *state, unsigned slot, unsigned left, unsigned right,
                         uint64_t stride);
    /* The product of a slot's values at all the roots. */
    tc_status (*norm)(void *state, mpz_t value, unsigned slot);
} tc_cosine_methods;

/* ---- The norm down a tower of subfields, as a list of multiplications ----
 *
 * The conjugates of an element at a primitive root z come from z -> z^g, which only permutes its
 * coefficients. A step of prime degree p takes under 2 log2(p) products, and none divides. */

/* Multiplies the running product by a factor whose c(i) is c(i * multiplier) of another element. */
typedef struct tc_tower_move {
    uint32_t multiplier;
    bool saves;      /* first keep a copy of the running product */
    bool uses_saved; /* the other element is that copy, and not the running product */
    /* For each place, the least place whose coefficient must equal its own. */
    const uint32_t *factor_orbit, *product_orbit;
} tc_tower_move;

typedef struct tc_tower {
    uint32_t order;
    uint32_t fixed;  /* it takes only the g that are 1 modulo this */
    uint32_t degree; /* of the subfield that the present step starts from */
    uint32_t prime, generator;
    uint32_t taken, power; /* conjugates in the running product, and generator^taken */
    uint32_t *orbit, *next_orbit;
} tc_tower;

/* For order >= 3. `room` has 2 (order / 2 + 1) entries. */
void tc_tower_start(tc_tower *tower, uint32_t order, uint32_t *room);

/* The order without its least prime factor, or 0 if that is below 3. */
uint32_t tc_tower_lower_order(uint32_t order);

/* Makes a tower that has just started end early, at the field of that lower order. */
void tc_tower_stop_at(tc_tower *tower, uint32_t lower);

/* False once the running product is the norm. */
bool tc_tower_next(tc_tower *tower, tc_tower_move *move);

/* The norm is then the sum of signs[i] c(places[i]). Returns the number of those terms. */
enum { TC_TOWER_MAX_TERMS = 512 };
size_t tc_tower_value(const tc_tower *tower, uint32_t *places, int8_t *signs);

/* The number of conjugates at a primitive root of this order, at least 3. */
uint32_t tc_tower_degree(uint32_t order);

/* The degree of the next step from a subfield of degree above 1: its largest prime factor, as long
 * steps are cheapest while the coefficients are short. */
uint32_t tc_tower_step(uint32_t degree);

/* Whether a step that has taken some conjugates takes one more next, or doubles them. */
static inline bool tc_tower_adds_one(uint32_t prime, uint32_t taken)
{
    return prime >> (__builtin_clz(taken) - __builtin_clz(prime)) > taken;
}

/* ---- Small orders and moduli, without weights, in doubles ---- */

enum { TC_NARROW_MAX_ORDER = 120, TC_NARROW_MARGIN = 8, TC_NARROW_PLACES = 64 };
#define TC_NARROW_MAX_MODULUS ((uint64_t)1 << 32)

/* The AVX-512 ladder keeps an element of up to this many vectors in registers. */
enum { TC_NARROW_HELD_VECTORS = 3 };

/* Coefficients start at TC_NARROW_MARGIN. Vectors run on past them, over small integers that no
 * result depends on. */
typedef struct tc_narrow_element {
    _Alignas(64) double room[TC_NARROW_MARGIN + TC_NARROW_PLACES + TC_NARROW_MARGIN];
} tc_narrow_element;

/* Starts zeroed but for the ring and the modulus. */
typedef struct tc_narrow_state {
    tc_cosine_ring ring;
    double modulus, reciprocal;
    tc_narrow_element slots[TC_COSINE_SLOTS];
    double periodic[3 * TC_NARROW_PLACES + TC_NARROW_MARGIN];
} tc_narrow_state;

extern const tc_cosine_methods tc_narrow_portable, tc_narrow_avx2, tc_narrow_avx512;

static inline bool tc_narrow_fits(const tc_chebyshev_row *row, uint32_t order, mpz_srcptr modulus)
{
    return modulus && order <= TC_NARROW_MAX_ORDER && !row->fixed.weight && !row->start[0].weight &&
           mpz_cmp_ui(modulus, TC_NARROW_MAX_MODULUS) <= 0;
}

/* ---- Any order, weights and modulus: one ladder and one norm, over words or GMP's integers ----
 */

enum { TC_COSINE_ELEMENTS = TC_COSINE_SLOTS + 8 };

/* Numbered elements, which start as 0. */
typedef struct tc_cosine_store {
    uint32_t places;
    tc_chebyshev_setting *setting;
    void *element[TC_COSINE_ELEMENTS];
    tc_integers integers;
    uint64_t *words;
    tc_convolver convolver;
} tc_cosine_store;

/* The coefficients that an operation reads and writes: the least place of each orbit. */
typedef struct tc_cosine_orbits {
    uint32_t order;
    const uint32_t *orbit;
} tc_cosine_orbits;

/* Any result may be off by a constant on all its coefficients. */
typedef struct tc_cosine_arithmetic {
    bool (*allocate)(tc_cosine_store *store);
    /* out = (times[0] + times[1] (z + 1/z)) a + times[2] b. It may be b, but not a. Unless times[1]
     * is 0, each place is its own orbit. */
    void (*combine)(const tc_cosine_store *store, void *out, const mpz_srcptr times[3],
                    const void *a, const void *b, tc_cosine_orbits at);
    /* c(place) += value */
    void (*add)(const tc_cosine_store *store, void *x, uint32_t place, mpz_srcptr value,
                tc_cosine_orbits at);
    /* out = left times the conjugate of `right` that the move names. It spoils the last element. */
    tc_status (*multiply)(tc_cosine_store *store, void *out, const void *left, const void *right,
                          uint32_t order, const tc_tower_move *move);
    /* out = x with z^at.order = 1, for a divisor of x's order. */
    void (*fold)(const tc_cosine_store *store, void *out, const void *x, uint32_t order,
                 tc_cosine_orbits at);
    /* out = x in the ring of the lower order, once a tower has stopped there. It may be NULL. */
    void (*lower)(const tc_cosine_store *store, void *out, const void *x, tc_cosine_orbits at,
                  uint32_t lower);
    void (*get)(mpz_t value, const void *x, uint32_t place);
} tc_cosine_arithmetic;

extern const tc_cosine_arithmetic tc_cosine_words, tc_cosine_integers;

static inline bool tc_words_fit(mpz_srcptr modulus)
{
    return modulus && mpz_sizeinbase(modulus, 2) <= TC_CONVOLUTION_BITS;
}

/* The sizes that the cost of a product depends on. */
typedef struct tc_cosine_shape {
    double order, factor_orbits, product_orbits, left_bits, right_bits;
    tc_simd simd;
} tc_cosine_shape;

/* Of one product. The bytes are those of the temporaries. */
tc_chebyshev_cost tc_cosine_words_cost(const tc_cosine_shape *shape);
tc_chebyshev_cost tc_cosine_multiply_cost(const tc_cosine_shape *shape);

/* The product of tc_cosine_integers, for non-negative coefficients. `scratch` is an element too.
 * Returns the predicted seconds. */
double tc_cosine_multiply(mpz_ptr product, mpz_srcptr left, mpz_srcptr right, uint32_t order,
                          const tc_tower_move *move, mpz_ptr scratch, tc_simd simd);

typedef struct tc_wide_state tc_wide_state;

/* For the row's fixed polynomial, centre and weights. */
tc_status tc_wide_new(tc_wide_state **state, const tc_chebyshev_row *row,
                      tc_chebyshev_setting *setting);
void tc_wide_free(tc_wide_state *state);

extern const tc_cosine_methods tc_wide_methods;

#endif
