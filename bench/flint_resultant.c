/* A peer for the product formula: `flint_resultant M N` prints the number of domino tilings of an
 * M x N board, as FLINT's resultant of the two polynomials of half degree. */
#include <stdio.h>
#include <stdlib.h>

#include <flint/fmpz.h>
#include <flint/fmpz_poly.h>

/* The monic polynomial whose roots are 4 cos^2(j pi / (side + 1)) for 1 <= j <= side / 2, or
 * their negatives. */
static void half_degree_polynomial(fmpz_poly_t polynomial, ulong side, int negated)
{
    fmpz_t coefficient;
    fmpz_init(coefficient);
    for (ulong k = 0; k <= side / 2; k++) {
        fmpz_bin_uiui(coefficient, side - k, k);
        if (!negated && k % 2)
            fmpz_neg(coefficient, coefficient);
        fmpz_poly_set_coeff_fmpz(polynomial, (slong)(side / 2 - k), coefficient);
    }
    fmpz_clear(coefficient);
}

/* 0 unless the text is a positive number of moderate size. */
static ulong read_side(const char *text)
{
    char *end = NULL;
    const long side = strtol(text, &end, 10);
    return *end || side < 1 || side > 10000000 ? 0 : (ulong)side;
}

int main(int argc, char **argv)
{
    const ulong rows = argc == 3 ? read_side(argv[1]) : 0;
    const ulong columns = argc == 3 ? read_side(argv[2]) : 0;
    if (!rows || !columns) {
        fputs("usage: flint_resultant M N, with sides from 1 to 10000000\n", stderr);
        return 2;
    }
    fmpz_t count;
    fmpz_poly_t first, second;
    fmpz_init(count);
    fmpz_poly_init(first);
    fmpz_poly_init(second);
    /* An odd side adds the root 0, which contributes the other polynomial's constant term: 1. */
    if (rows % 2 == 0 || columns % 2 == 0) {
        half_degree_polynomial(first, rows, 0);
        half_degree_polynomial(second, columns, 1);
        fmpz_poly_resultant(count, first, second);
    }
    fmpz_print(count);
    putchar('\n');
    fmpz_clear(count);
    fmpz_poly_clear(first);
    fmpz_poly_clear(second);
    return fflush(stdout) ? 4 : 0;
}
