/* Norms modulo a vector of primes below 2^49, in the vocabulary of arith/lanes.h. Comments give
 * sizes in units of the prime. */

#include "engine/formula/ladder_kernel.h"
#include "engine/formula/product/product.h"

/* cosines[j] = z^j + z^-j for j <= order / 2. Even entries have size 0.66 and odd ones 1.1, as
 * 1/2 + 1.1^2 / 8 < 0.66 and 1 + 0.66 * 1.1 / 8 < 1.1. */
static void fill_cosines(lanes *restrict cosines, uint32_t order, lanes first,
                         const lanes_moduli *restrict m)
{
    const lanes two = lanes_small(2, m);
    cosines[0] = two, cosines[1] = first;
    for (size_t j = 1; 2 * j <= order / 2; j++) {
        cosines[2 * j] = lanes_sub(lanes_mul(cosines[j], cosines[j], m), two, m);
        cosines[2 * j + 1] = lanes_sub(lanes_mul(cosines[j], cosines[j + 1], m), first, m);
    }
}

/* For each angle, F(y) in the zero class, and otherwise V_q(y). F belongs to a side of q - 1. */
static void fill_terms(lanes *restrict terms, const lanes *restrict cosines,
                       const tc_product_part *part, const lanes_moduli *restrict m)
{
    const tc_chebyshev polynomial = part->is_zero_class
                                        ? tc_chebyshev_of_side(part->length - 1, NULL)
                                        : (tc_chebyshev){TC_CHEBYSHEV_FIRST, part->length};
    const lanes four = lanes_small(4, m);
    for (size_t first = 0; first < part->degree; first += BLOCK) {
        const size_t count = part->degree - first < BLOCK ? part->degree - first : BLOCK;
        lanes y[BLOCK];
        for (size_t i = 0; i < count; i++)
            y[i] = lanes_reduce(lanes_add(cosines[part->units[first + i]], four, m), m);
        evaluate(terms + first, y, count, polynomial, m);
    }
}

enum { PLACES = LANES == 1 ? 4 : 2 * LANES };
typedef int32_t place_vector __attribute__((vector_size(PLACES * sizeof(int32_t))));

/* Sets places[j], for j <= order / 2, to the distance from j * multiplier to the nearest multiple
 * of the order: where to find that angle's cosine. */
static void fill_places(int32_t *places, int32_t order, int32_t multiplier)
{
    place_vector angles = {0};
    int32_t stride = 0;
    for (size_t j = 0; j < PLACES; j++) {
        angles[j] = stride;
        stride += multiplier - (stride + multiplier > order / 2 ? order : 0);
    }
    stride += stride < 0 ? order : 0;
    for (int32_t j = 0; j <= order / 2; j += PLACES) {
        const place_vector signs = angles >> 31, distances = (angles ^ signs) - signs;
        memcpy(places + j, &distances, sizeof distances);
        angles += stride;
        angles -= order & (angles > order / 2);
    }
}

/* With b(i) the product over coset i, e(i) the periods and c = (l - 1) / f, the sum over i of b(i)
 * (e(i + k) - c) is l times coordinate k. Sums reach size 7.1. */
static void store_coordinates(uint64_t *out, size_t live, const tc_product_part *part,
                              const lanes *terms, const lanes *cosines, const lanes_moduli *m)
{
    const size_t cosets = part->cosets, summands = part->conductor / 2 / cosets;
    const size_t angles = part->degree / cosets;
    lanes products[TC_MAX_COSETS], periods[2 * TC_MAX_COSETS];
    for (size_t i = 0; i < cosets; i++) {
        products[i] = product_of(&(factors){terms + i * angles}, angles, 0, m);
        lanes sum = lanes_sub(lanes_small(0, m), lanes_small(2 * summands, m), m);
        for (size_t k = 0; k < summands; k++)
            sum = lanes_add(k % 6 ? sum : lanes_reduce(sum, m),
                            cosines[part->periods[i * summands + k]], m);
        periods[i] = periods[cosets + i] = lanes_reduce(sum, m);
    }
    for (size_t k = 0; k < cosets; k++) {
        lanes sum = lanes_small(0, m);
        for (size_t i = 0; i < cosets; i++)
            sum = lanes_add(i % 6 ? sum : lanes_reduce(sum, m),
                            lanes_mul(products[i], periods[i + k], m), m);
        store_column(out + k, cosets, live, sum, m);
    }
}

void LANES_NAME(tc_norms)(uint64_t *out, const tc_product_part *part, const tc_cosines *batch,
                          void *scratch)
{
    lanes *terms = scratch, *cosines = terms + part->degree;
    int32_t *places = (int32_t *)(cosines + part->order / 2 + 2);
    const factors conjugates = {terms, cosines, part->units, places};
    for (size_t first = 0; first < batch->count; first += LANES) {
        const lanes_moduli m = lanes_moduli_of(batch->primes + first);
        const size_t live = batch->count - first;
        fill_cosines(cosines, part->order, lanes_reduce(lanes_load(batch->cosines + first, &m), &m),
                     &m);
        fill_terms(terms, cosines, part, &m);
        if (part->cosets)
            store_coordinates(out, live, part, terms, cosines, &m);
        else if (part->is_zero_class)
            store_column(out, 1, live, product_of(&conjugates, part->degree, 0, &m), &m);
        for (size_t j = 0; !part->is_zero_class && j < part->norms; j++) {
            fill_places(places, (int32_t)part->order, (int32_t)part->multipliers[j]);
            const lanes norm = part->length % 2 ? product_of(&conjugates, part->degree, 1, &m)
                                                : product_of(&conjugates, part->degree, -1, &m);
            store_column(out + j, part->norms, live, norm, &m);
        }
        out += LANES * tc_part_columns(part);
    }
}
