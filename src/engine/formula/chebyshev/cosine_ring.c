/* Which ring holds the roots of a Chebyshev polynomial. */
#include "engine/formula/chebyshev/cosine.h"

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
