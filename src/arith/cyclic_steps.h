/* The steps of a transform modulo primes below 2^50, in the vocabulary of lanes.h. Comments give
 * sizes in units of the prime; every root is reduced, so a product by one takes size 4 and gives
 * 1/2 + x/8.
 *
 * Node i of the transform splits a residue modulo x^2h - w(i)^2 into those modulo x^h -+ w(i),
 * which are nodes 2i and 2i + 1; w lists the roots of unity in bit-reversed order. The way back
 * uses the same roots, not their inverses, and so reverses the coefficients. */
#include "arith/cyclic.h"

/* Once a node is one vector, a square of them is transposed so that each lane follows its own. */
enum { LANE_BITS = LANES == 8 ? 3 : 2, BLOCK = 64, SQUARES = BLOCK / LANES };

typedef struct transform {
    lanes_moduli m;
    lanes scale;          /* of the product */
    const double *roots;  /* w(i) */
    const lanes *deepest; /* w(i LANES / 2) */
} transform;

TC_EXPANDED lanes root_product(lanes a, lanes b, const lanes_moduli *m)
{
    return lanes_reduce(lanes_mul(a, b, m), m);
}

/* Every forward step takes and gives size 2.2. */
TC_EXPANDED void forward2(lanes *x, size_t gap, lanes w, const lanes_moduli *m)
{
    const lanes a = lanes_reduce(x[0], m), b = lanes_mul(x[gap], w, m);
    x[0] = lanes_add(a, b, m), x[gap] = lanes_sub(a, b, m);
}

/* Two levels, with w = {w(i), w(2i), w(2i + 1)}: a +- c has size 1.28, b +- d has 2.98, and the
 * results 2.16. */
TC_EXPANDED void forward4(lanes *x, size_t gap, const lanes w[3], const lanes_moduli *m)
{
    const lanes a = lanes_reduce(x[0], m), b = x[gap];
    const lanes c = lanes_mul(x[2 * gap], w[0], m), d = lanes_mul(x[3 * gap], w[0], m);
    const lanes sum = lanes_add(a, c, m), difference = lanes_sub(a, c, m);
    const lanes first = lanes_mul(lanes_add(b, d, m), w[1], m);
    const lanes second = lanes_mul(lanes_sub(b, d, m), w[2], m);
    x[0] = lanes_add(sum, first, m), x[gap] = lanes_sub(sum, first, m);
    x[2 * gap] = lanes_add(difference, second, m), x[3 * gap] = lanes_sub(difference, second, m);
}

/* Every backward step takes and gives values below the prime. */
TC_EXPANDED void backward2(lanes *x, size_t gap, lanes w, const lanes_moduli *m)
{
    const lanes a = x[0], b = x[gap];
    x[0] = lanes_reduce(lanes_add(a, b, m), m), x[gap] = lanes_mul(lanes_sub(a, b, m), w, m);
}

TC_EXPANDED void backward4(lanes *x, size_t gap, const lanes w[3], const lanes_moduli *m)
{
    const lanes a = lanes_add(x[0], x[gap], m), c = lanes_add(x[2 * gap], x[3 * gap], m);
    const lanes b = lanes_mul(lanes_sub(x[0], x[gap], m), w[1], m);
    const lanes d = lanes_mul(lanes_sub(x[2 * gap], x[3 * gap], m), w[2], m);
    x[0] = lanes_reduce(lanes_add(a, c, m), m), x[gap] = lanes_reduce(lanes_add(b, d, m), m);
    x[2 * gap] = lanes_mul(lanes_sub(a, c, m), w[0], m);
    x[3 * gap] = lanes_mul(lanes_sub(b, d, m), w[0], m);
}

/* The roots of a square's nodes: three for each step of four, and then that of a step of two. As
 * w(2i)^2 = w(i) and w(i + j) = w(i) w(j) when i and j share no bit, all follow from the deepest.
 */
TC_EXPANDED void square_roots(lanes w[LANES - 1], lanes deepest, const transform *t)
{
    w[1] = deepest;
    w[0] = root_product(deepest, deepest, &t->m);
    w[2] = root_product(deepest, lanes_spread(t->roots[1]), &t->m);
#if LANES == 8
    w[3] = root_product(w[0], lanes_spread(t->roots[1]), &t->m);
    w[4] = root_product(deepest, lanes_spread(t->roots[2]), &t->m);
    w[5] = root_product(deepest, lanes_spread(t->roots[3]), &t->m);
    w[6] = root_product(w[0], w[0], &t->m);
#endif
}

TC_EXPANDED void forward_square(lanes *square, const lanes w[LANES - 1], const lanes_moduli *m)
{
    lanes x[LANES];
    lanes_transpose(x, square);
#if LANES == 8
    TC_UNROLLED
    for (size_t i = 0; i < 4; i++)
        forward2(x + i, 4, w[6], m);
    forward4(x + 4, 1, w + 3, m);
#endif
    forward4(x, 1, w, m);
    TC_UNROLLED
    for (size_t i = 0; i < LANES; i++)
        square[i] = x[i];
}

TC_EXPANDED void backward_square(lanes *square, const lanes w[LANES - 1], const lanes_moduli *m)
{
    lanes x[LANES];
    TC_UNROLLED
    for (size_t i = 0; i < LANES; i++)
        x[i] = square[i];
    backward4(x, 1, w, m);
#if LANES == 8
    backward4(x + 4, 1, w + 3, m);
    TC_UNROLLED
    for (size_t i = 0; i < 4; i++)
        backward2(x + i, 4, w[6], m);
#endif
    lanes_transpose(square, x);
}

/* A block's squares go through each stage together, to hide latency. The product's factors have
 * sizes 2.2 and 0.78. */
static void convolve_squares(lanes *a, lanes *b, size_t first, const transform *shared)
{
    const transform t = *shared;
    lanes w[SQUARES][LANES - 1];
    for (size_t s = 0; s < SQUARES; s++)
        square_roots(w[s], t.deepest[first + s], &t);
    for (size_t s = 0; s < SQUARES; s++)
        forward_square(a + s * LANES, w[s], &t.m);
    for (size_t s = 0; s < SQUARES && b != a; s++)
        forward_square(b + s * LANES, w[s], &t.m);
    for (size_t i = 0; i < BLOCK; i++)
        a[i] = lanes_mul(a[i], lanes_mul(b[i], t.scale, &t.m), &t.m);
    for (size_t s = 0; s < SQUARES; s++)
        backward_square(a + s * LANES, w[s], &t.m);
}
