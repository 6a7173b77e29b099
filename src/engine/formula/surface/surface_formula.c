/* Each formula is a product of 4 - 2 cos s - 2 cos t over two sets of angles. */
#include "engine/formula/surface/surface_formula.h"

/* The angles strictly between 0 and pi that are even multiples of pi / n. */
static tc_chebyshev even_angles(uint64_t n)
{
    return (tc_chebyshev){n & 1 ? TC_CHEBYSHEV_FOURTH : TC_CHEBYSHEV_SECOND, (n - 1) / 2};
}

/* The same for odd multiples. */
static tc_chebyshev odd_angles(uint64_t n)
{
    return (tc_chebyshev){n & 1 ? TC_CHEBYSHEV_THIRD : TC_CHEBYSHEV_FIRST, n / 2};
}

static tc_surface_term *add_term(tc_surface_formula *formula, unsigned shift)
{
    tc_surface_term *term = &formula->terms[formula->count++];
    *term = (tc_surface_term){.shift = shift};
    return term;
}

static void times_grid(tc_surface_term *term, tc_chebyshev s, tc_chebyshev t, unsigned power)
{
    term->factors[term->count++] = (tc_surface_factor){s, t, 4, power};
}

/* The product with t = pi alone: 6 - 2 cos s, which is 5 - 2 cos s - 2 cos(2 pi / 3). */
static void times_at_pi(tc_surface_term *term, tc_chebyshev s, unsigned power)
{
    term->factors[term->count++] = (tc_surface_factor){s, even_angles(3), 5, power};
}

/* The product with t over all n odd multiples of pi / n round the circle. */
static void times_odd_circle(tc_surface_term *term, tc_chebyshev s, uint64_t n, unsigned power)
{
    times_grid(term, s, odd_angles(n), 2 * power);
    if (n & 1)
        times_at_pi(term, s, power);
}

/* The product with s over the odd multiples of pi / m round the circle and t = pi. */
static void times_odd_circle_at_pi(tc_surface_term *term, uint64_t m)
{
    times_at_pi(term, odd_angles(m), 2);
    term->shift += m & 1 ? 3 : 0;
}

/* Half the sum of three Pfaffians, for a torus of 2m x 2n. */
static void add_even_torus(tc_surface_formula *formula, uint64_t m, uint64_t n)
{
    formula->halved = true;
    tc_surface_term *term = add_term(formula, 0);
    times_odd_circle(term, odd_angles(m), n, 2);
    if (m & 1)
        times_odd_circle_at_pi(term, n);
    for (unsigned i = 0; i < 2; i++) {
        const uint64_t odd_way = i ? m : n, even_way = i ? n : m;
        term = add_term(formula, 2); /* the angle 0 of the even way gives 4 */
        times_odd_circle(term, even_angles(even_way), odd_way, 2);
        if (even_way % 2 == 0)
            times_odd_circle_at_pi(term, odd_way);
    }
}

/* A Klein bottle of 2m across and odd around is bipartite, and has one term for the odd angles
 * across and one for the even. The twist fixes the angles 0 and pi, which give 2 and the Lucas
 * polynomial of degree `around` at 2. */
static void add_bipartite_klein(tc_surface_formula *formula, uint64_t m, uint64_t around)
{
    for (unsigned even = 0; even < 2; even++) {
        tc_surface_term *term = add_term(formula, even);
        times_odd_circle(term, even ? even_angles(m) : odd_angles(m), around, 1);
        if (m % 2 != even) {
            times_at_pi(term, even_angles(around), 1);
            term->shift++;
        }
    }
}

tc_surface_formula tc_surface_formula_of(tc_surface surface, uint64_t across, uint64_t around)
{
    tc_surface_formula formula = {0};
    const unsigned odd_across = across & 1, odd_around = around & 1;
    const tc_chebyshev path = tc_chebyshev_of_path(across);
    if (odd_across && odd_around)
        return formula;
    switch (surface) {
    case TC_CYLINDER:
        if (odd_around)
            times_grid(add_term(&formula, 0), path, even_angles(around), 1);
        else
            times_odd_circle(add_term(&formula, odd_across), path, around / 2, 1);
        break;
    case TC_TORUS:
        if (odd_around)
            times_odd_circle(add_term(&formula, 1), even_angles(around), across / 2, 1);
        else if (odd_across)
            times_odd_circle(add_term(&formula, 1), even_angles(across), around / 2, 1);
        else
            add_even_torus(&formula, across / 2, around / 2);
        break;
    case TC_MOBIUS:
        times_grid(add_term(&formula, odd_across), path, odd_angles(around), 1);
        break;
    case TC_KLEIN:
        if (odd_around)
            add_bipartite_klein(&formula, across / 2, around);
        else if (odd_across)
            times_grid(add_term(&formula, 1), even_angles(across), odd_angles(around), 1);
        else
            times_odd_circle(add_term(&formula, 0), odd_angles(around), across / 2, 1);
        break;
    }
    return formula;
}
