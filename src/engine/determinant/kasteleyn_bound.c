/* An upper bound on the count, which decides how many primes the CRT needs. */
#include "engine/determinant/kasteleyn.h"

/* A double edge makes one entry of size at most 2, which adds at most 4. */
static unsigned squared_length(const tc_vertex *row)
{
    unsigned sum = 0;
    for (unsigned side = 0; side < TC_SIDES; side++)
        for (unsigned other = 0; other < TC_SIDES && row->next[side] != TC_NO_VERTEX; other++)
            sum += row->next[other] == row->next[side];
    return sum;
}

static const tc_vertex *step_inside(const tc_kasteleyn *matrix, const tc_vertex *from,
                                    unsigned side)
{
    if (!from || from->next[side] == TC_NO_VERTEX ||
        from->weight[side] & (TC_WEIGHT_MAJOR_SEAM | TC_WEIGHT_MINOR_SEAM))
        return NULL;
    return &matrix->vertices[from->next[side]];
}

/* 16 times the squared length of a row, once it is shortened by a quarter of each of the earlier
 * rows two cells up and two cells left. Unless a circumference is short, each of those shares one
 * column with it and none with the other, and so changes its square by d / 16 - 1 / 2, where d is
 * that row's squared length. */
static unsigned shortened_length(const tc_kasteleyn *matrix, const tc_vertex *row)
{
    unsigned sum = 16 * squared_length(row);
    for (unsigned side = TC_SIDE_UP; side < TC_SIDES && !matrix->short_circumference; side++) {
        const tc_vertex *earlier = step_inside(matrix, step_inside(matrix, row, side), side);
        if (earlier)
            sum -= 8 - squared_length(earlier);
    }
    return sum;
}

/* Those row operations keep the determinant, which is the Pfaffian squared; so by Hadamard's
 * inequality the product of the squared lengths bounds its fourth power. */
uint64_t tc_kasteleyn_bound(const tc_kasteleyn *matrix)
{
    /* The product is at most mantissa * 2^exponent: every shift rounds up. */
    uint64_t mantissa = (uint64_t)1 << 49;
    int64_t exponent = -49;
    for (size_t v = 0; v < matrix->size; v++) {
        const unsigned length = shortened_length(matrix, &matrix->vertices[v]);
        mantissa *= length > 16 ? length : 16;
        const int excess = 14 - __builtin_clzll(mantissa);
        mantissa = (mantissa >> excess) + 1;
        exponent += excess - 4;
    }
    /* The mantissa is at most 2^50, and the coefficients of several terms sum to at most 2. */
    const bool several = tc_pfaffians_needed(matrix->major_join, matrix->minor_join) > 1;
    return (uint64_t)(exponent + 50) / 4 + 1 + several;
}
