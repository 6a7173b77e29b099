/* The peer for the determinant method: `flint_det N` prints the number of domino tilings of the
 * N x N board less its centre cell, by FLINT's fmpz_mat_det on the Kasteleyn matrix. */
#include <stdio.h>
#include <stdlib.h>

#include <flint/fmpz.h>
#include <flint/fmpz_mat.h>

enum { LARGEST_SIDE = 201 };

/* The side is odd, so colours alternate along the rows read in turn. The centre's colour is even,
 * and its later cells move up one place. */
static slong place(slong side, slong cell)
{
    return cell / 2 - (cell % 2 == 0 && cell > side * side / 2);
}

static void set_edge(fmpz_mat_t matrix, slong side, slong one, slong other, int sign)
{
    const slong centre = side * side / 2;
    const slong even = one % 2 == 0 ? one : other, odd = one + other - even;
    if (even != centre)
        fmpz_set_si(fmpz_mat_entry(matrix, place(side, even), place(side, odd)), sign);
}

/* Vertical edges are negative in odd columns. The face round the hole needs one more change of
 * sign, which a ray from it to the top makes on the horizontal edges that it crosses. */
static void set_edges(fmpz_mat_t matrix, slong side)
{
    for (slong row = 0; row < side; row++)
        for (slong col = 0; col < side; col++) {
            const slong cell = row * side + col;
            if (row + 1 < side)
                set_edge(matrix, side, cell, cell + side, col % 2 ? -1 : 1);
            if (col + 1 < side)
                set_edge(matrix, side, cell, cell + 1, col == side / 2 && row < side / 2 ? -1 : 1);
        }
}

int main(int argc, char **argv)
{
    char *end = NULL;
    const slong side = argc == 2 ? strtol(argv[1], &end, 10) : 0;
    if (side < 1 || side > LARGEST_SIDE || side % 2 == 0 || *end) {
        fprintf(stderr, "usage: flint_det N, for an odd N up to %d\n", LARGEST_SIDE);
        return 2;
    }
    fmpz_mat_t matrix;
    fmpz_mat_init(matrix, side * side / 2, side * side / 2);
    set_edges(matrix, side);
    fmpz_t count;
    fmpz_init(count);
    fmpz_mat_det(count, matrix);
    fmpz_abs(count, count);
    fmpz_print(count);
    putchar('\n');
    fmpz_clear(count);
    fmpz_mat_clear(matrix);
    flint_cleanup();
    return 0;
}
