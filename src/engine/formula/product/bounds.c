/* Upper bounds on the norms. Shards must agree on them, so they use only operations that IEEE 754
 * rounds in one way: sums, products, quotients and square roots. */
#include "engine/formula/product/product.h"

/* At least the sum of log2 t over some angles a, where t + 1/t = 4 + 2 cos a and t > 1. With c =
 * cos(a / 2), t = (c + sqrt(c^2 + 1))^2. Each computed t is off by under 2^-42 of itself, and the
 * margin covers that, the logarithm, and the rounding of whatever the sum is multiplied by. */
static double growth(const tc_product_part *part, size_t first, size_t count)
{
    double product = 1, shifted = 0;
    for (size_t i = first; i < first + count; i++) {
        const double c = tc_portable_cosine(part->units[i], part->order);
        const double root = c + sqrt(c * c + 1);
        product *= root * root;
        if (product >= 0x1p60)
            product *= 0x1p-60, shifted += 60;
    }
    return shifted + tc_portable_log2(product) + 0x1p-37 * (double)count;
}

/* F(y) is at most t^h for q = 2h + 1, and h t^(h - 1) for q = 2h. A column is the sum over the f
 * cosets of such a product times a number of size at most 2 (l - 1) / f. */
static uint64_t coordinate_bound(const tc_product_part *part)
{
    const size_t size = part->degree / part->cosets;
    double most = 0;
    for (size_t first = 0; first < part->degree; first += size)
        most = fmax(most, growth(part, first, size));
    const uint64_t power = (part->length - 1) / 2;
    const uint64_t terms = part->length % 2 ? 0 : size * tc_bit_length(part->length / 2);
    return (uint64_t)((double)power * most) + terms + tc_bit_length(part->conductor) + 2;
}

/* log2(4 + x) <= 2 + 0.361 x, and the 2 cos a sum to the Moebius function of d, at most 1. */
uint64_t tc_part_bound(const tc_product_part *part)
{
    if (part->cosets)
        return coordinate_bound(part);
    /* F(y) is at most t^h with h = floor(q / 2), for even q only after division by t - 1/t. The
     * product of those divisors is the square root of a positive integer. */
    if (part->is_zero_class) {
        const uint64_t half = part->length / 2;
        return (uint64_t)((double)half * growth(part, 0, part->degree)) + 1;
    }
    /* The second cosines have an odd order e >= 3 and the mean 2 mu(e) / phi(e) <= 1/4. */
    if (part->length == 1)
        return (uint64_t)part->degree * 21 / 10 + 2;
    /* V_q(y) + 2 = t^q (1 + t^-q)^2 <= t^(q - 2) y^2. */
    return (uint64_t)((double)(part->length - 2) * growth(part, 0, part->degree)) +
           4 * (uint64_t)part->degree + 2;
}
