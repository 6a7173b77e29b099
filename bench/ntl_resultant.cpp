/* A peer for rectangles under a prime: `ntl_resultant M N P` prints the number of domino tilings of
 * an M x N board modulo P, as NTL's resultant of the two polynomials of half degree. */
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <NTL/lzz_pX.h>

using NTL::zz_p;
using NTL::zz_pX;

/* The monic polynomial whose roots are 4 cos^2(j pi / (side + 1)) for 1 <= j <= side / 2, or their
 * negatives. Its coefficients are binomials, which take one inversion in all. */
static zz_pX half_degree_polynomial(long side, bool negated)
{
    std::vector<zz_p> factorial(side + 1, zz_p(1)), inverse(side + 1);
    for (long k = 1; k <= side; k++)
        factorial[k] = factorial[k - 1] * k;
    inverse[side] = inv(factorial[side]);
    for (long k = side; k > 0; k--)
        inverse[k - 1] = inverse[k] * k;
    zz_pX polynomial;
    for (long k = 0; k <= side / 2; k++) {
        const zz_p binomial = factorial[side - k] * inverse[k] * inverse[side - 2 * k];
        SetCoeff(polynomial, side / 2 - k, !negated && k % 2 ? -binomial : binomial);
    }
    return polynomial;
}

int main(int argc, char **argv)
{
    long given[3] = {0, 0, 0};
    for (int i = 0; argc == 4 && i < 3; i++)
        given[i] = std::strtol(argv[i + 1], nullptr, 10);
    const long rows = given[0], columns = given[1], prime = given[2];
    if (rows < 1 || columns < 1 || (rows & columns & 1) || prime <= rows || prime <= columns) {
        std::fputs("usage: ntl_resultant M N P, for an even area and a prime above both sides\n",
                   stderr);
        return 2;
    }
    /* NTL can transform modulo such a prime itself, which is quicker. */
    if (prime % (1 << 23) == 1)
        zz_p::UserFFTInit(prime);
    else
        zz_p::init(prime);
    const zz_p count =
        resultant(half_degree_polynomial(rows, false), half_degree_polynomial(columns, true));
    std::printf("%ld\n", rep(count));
    return std::fflush(stdout) ? 4 : 0;
}
