/* Predicts the time and memory of Chebyshev products by going through their multiplications. */
#include <math.h>

#include "arith/multiply.h"
#include "engine/formula/chebyshev/cosine.h"

/* Bits that each pair of roots adds to a product, on average: 4 G / (pi ln 2), G being Catalan's
 * constant. */
static const double MEAN_BITS = 1.683;

typedef struct cost_model {
    tc_cosine_ring ring;
    tc_simd simd;
    double modulus_bits; /* 0 if exact */
    bool in_words;
    double growth;        /* bits of the largest conjugate, for each degree */
    double mean;          /* the same for each further conjugate in a product */
    double weight;        /* what the weights add to each of those */
    double held, passing; /* peak bytes of an element, and of temporaries */
} cost_model;

static cost_model model_of(const tc_chebyshev_row *row, mpz_srcptr modulus, tc_simd simd)
{
    const tc_cosine_ring ring = tc_cosine_ring_of(row->fixed, row->centre);
    const double y = row->centre + 2 * cos((ring.sign > 0 ? 2 : 1) * M_PI / ring.order);
    return (cost_model){.ring = ring,
                        .simd = simd,
                        .modulus_bits = modulus ? (double)mpz_sizeinbase(modulus, 2) : 0,
                        .in_words = tc_words_fit(modulus),
                        .growth = acosh(y / 2) / M_LN2,
                        .weight = 2 * fmax(tc_weight_bits(row->fixed.weight),
                                           tc_weight_bits(row->start[0].weight))};
}

/* Of a coefficient in a product of so many conjugates. */
static double bits_of(const cost_model *model, double degree, double conjugates)
{
    if (model->in_words)
        return model->modulus_bits;
    const double exact =
        1 + degree * (model->growth + (conjugates - 1) * model->mean + conjugates * model->weight);
    return model->modulus_bits > 0 ? fmin(exact, model->modulus_bits) : exact;
}

/* With the linear work and the reductions that go with it. */
static double multiply_seconds(cost_model *model, tc_cosine_shape shape)
{
    const tc_chebyshev_cost cost =
        model->in_words ? tc_cosine_words_cost(&shape) : tc_cosine_multiply_cost(&shape);
    const double bits = shape.left_bits + shape.right_bits;
    model->passing = fmax(model->passing, cost.bytes);
    if (model->in_words)
        return 1e-7 + cost.seconds;
    model->held = fmax(model->held, shape.product_orbits * bits / 8);
    const double reduction =
        model->modulus_bits > 0 ? 2 * tc_multiply_seconds(bits, TC_SIMD_NONE) : 0;
    return cost.seconds + shape.product_orbits * (6e-8 + 3e-11 * bits + reduction);
}

static double whole_seconds(cost_model *model, double left_degree, double right_degree)
{
    const double order = model->ring.order, places = floor(order / 2) + 1;
    return multiply_seconds(model,
                            (tc_cosine_shape){order, places, places, bits_of(model, left_degree, 1),
                                              bits_of(model, right_degree, 1), model->simd});
}

/* The last doubling takes one product and each before it two. Once the coefficients are shorter
 * than the modulus, the time over a product's fixed cost halves from one to the next. */
static double evaluate_seconds(cost_model *model, double degree)
{
    const double last = whole_seconds(model, degree / 2, degree / 2);
    const double least = whole_seconds(model, 0, 0), rungs = ilogb(degree + 1);
    if (model->in_words) /* a product is short until the degree reaches the order */
        return rungs * (3e-7 + 3e-9 * model->ring.order) +
               last * (1 + 2 * log2(1 + degree / fmax(1, model->ring.order / 4.0 - 30)));
    const double full =
        fmax(0, ilogb((1 + degree / 2 * model->growth) / bits_of(model, degree / 2, 1)));
    return last * (1 + 2 * full) + 1.6 * fmax(0, last - least) + 2 * (rungs - full) * least;
}

/* Of the places, in a subfield of degree `left`. Roots of lower orders have orbits too, which merge
 * late or never. */
static double orbits_of(uint32_t order, uint32_t whole, uint32_t left)
{
    const double others = floor(order / 2.0) - whole;
    return 1 + left + fmin(others, (1 + 0.6 * left) * log2(others + 1));
}

static double tower_seconds(cost_model *model, uint32_t order, double degree)
{
    const uint32_t whole = tc_tower_degree(order);
    const uint32_t lower = model->in_words ? tc_tower_lower_order(order) : 0;
    if (lower) {
        const tc_cosine_shape shape = {
            order, order, order, model->modulus_bits, model->modulus_bits, model->simd};
        return tower_seconds(model, lower, degree) + 1e-8 * order +
               1.25 * log2((double)whole / tc_tower_degree(lower)) * multiply_seconds(model, shape);
    }
    /* The values at sixth and fourth roots of unity outgrow the mean. */
    model->mean = order % 6 == 0 ? 2.26 : order % 4 == 0 ? 1.9 : MEAN_BITS;
    double seconds = 3e-7 + 3e-8 * model->ring.order;
    for (uint32_t left = whole, prime; left > 1; left /= prime) {
        prime = tc_tower_step(left);
        const double merged = (double)whole / left, orbits = orbits_of(order, whole, left);
        for (uint32_t taken = 1, more; taken < prime; taken += more) {
            more = tc_tower_adds_one(prime, taken) ? 1 : taken;
            const double after =
                taken + more == prime ? orbits_of(order, whole, left / prime) : orbits;
            seconds += multiply_seconds(
                model,
                (tc_cosine_shape){order, orbits, after, bits_of(model, degree, merged * taken),
                                  bits_of(model, degree, merged * more), model->simd});
        }
    }
    return seconds;
}

static double norm_seconds(cost_model *model, double degree)
{
    double seconds = 0;
    for (uint32_t order = 0; (order = tc_cosine_next_order(&model->ring, order));)
        seconds += tower_seconds(model, order, degree);
    return seconds;
}

/* Each place has an integer's header in all 13 elements, and a block or a word in those in use.
 * With temporaries of 2^36 bytes, one product nears the 2^37 bits that GMP cannot hold. */
static tc_chebyshev_cost total(const cost_model *model, double seconds, double in_use)
{
    const double places = model->ring.order / 2.0 + 1;
    const double each = model->in_words ? 12 + 8 * (in_use + 8) : 13 * 16 + 12 + 32 * (in_use + 2);
    return (tc_chebyshev_cost){.seconds = model->passing < 0x1p36 ? seconds : INFINITY,
                               .bytes = model->passing + in_use * model->held + places * each};
}

static tc_chebyshev_cost narrow_cost(const tc_chebyshev_row *row, uint32_t order, tc_simd simd)
{
    static const uint32_t lanes[] = {2, 4, 8};
    static const double per_vector[] = {1.9e-9, 1.1e-9, 1.6e-9};
    const uint32_t places = order / 2 + 1, vectors = (places + lanes[simd] - 1) / lanes[simd];
    const double step = 5e-8 + places * (1e-9 + vectors * per_vector[simd]);
    const bool in_registers = simd == TC_SIMD_AVX512 && vectors <= TC_NARROW_HELD_VECTORS;
    const double rung = in_registers ? 1.7e-8 + places * vectors * 1.5e-9 : step;
    const double norm = 1e-7 + (step + 8e-9 * places) * 1.2 * ilogb(places);
    const double terms = (double)row->terms, ladders = fmin(terms, 5);
    const double rungs = ilogb((double)row->start[0].degree + (double)row->stride + 1) + 1;
    return (tc_chebyshev_cost){ladders * rungs * rung + terms * (step + norm),
                               sizeof(tc_narrow_state), simd != TC_SIMD_NONE};
}

/* Whether the ring is too large, or the exact product far too long for GMP. */
static bool is_hopeless(double roots, double degree, mpz_srcptr modulus)
{
    return roots > (double)TC_COSINE_MAX_DEGREE || (!modulus && roots * degree > 0x1p38);
}

static tc_chebyshev_cost hopeless(double roots, double degree, mpz_srcptr modulus)
{
    return (tc_chebyshev_cost){.seconds = INFINITY,
                               .bytes = roots * (600 + (modulus ? 0 : 6 * degree))};
}

tc_chebyshev_cost tc_chebyshev_products_cost(const tc_chebyshev_row *row, mpz_srcptr modulus,
                                             tc_simd simd)
{
    const double terms = (double)row->terms, first = (double)row->start[0].degree;
    const double stride = (double)row->stride, span = (terms - 1) / 2 * stride;
    if (row->fixed.degree == 0)
        return (tc_chebyshev_cost){.seconds = 2e-8 * terms};
    if (is_hopeless((double)row->fixed.degree, first + span, modulus))
        return hopeless((double)row->fixed.degree, first + span, modulus);
    const tc_cosine_ring ring = tc_cosine_ring_of(row->fixed, row->centre);
    if (tc_narrow_fits(row, ring.order, modulus))
        return narrow_cost(row, ring.order, simd);
    cost_model model = model_of(row, modulus, simd);
    double seconds =
        1e-6 + fmin(terms, 4) * evaluate_seconds(&model, first + fmin(span, stride) / 2);
    const double last = norm_seconds(&model, first + span);
    if (row->terms == 1)
        return total(&model, seconds + last, 4);
    /* Simpson's rule. */
    const double middle = norm_seconds(&model, first + span / 2);
    seconds += terms * (norm_seconds(&model, first) + 4 * middle + last) / 6;
    seconds += fmax(terms - 4, 0) * whole_seconds(&model, first + span / 2, stride);
    return total(&model, seconds, 7);
}

tc_chebyshev_cost tc_chebyshev_gaussian_cost(uint64_t roots, uint64_t degree, mpz_srcptr modulus,
                                             tc_simd simd)
{
    if (is_hopeless((double)roots, (double)degree, modulus))
        return hopeless((double)roots, (double)degree, modulus);
    const tc_chebyshev_row row = {.fixed = {TC_CHEBYSHEV_THIRD, roots}, .centre = 4};
    cost_model model = model_of(&row, modulus, simd);
    const double seconds = 1e-6 + evaluate_seconds(&model, (double)degree) +
                           4 * norm_seconds(&model, (double)degree + 1);
    return total(&model, seconds, 8);
}
