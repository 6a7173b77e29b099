/* Baseline: tilings of M x N by monominoes and dominoes, cell by cell, in place in one array of 2^m
 * GMP integers. */
#include <gmp.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_ROWS = 30 };

static long read_size(const char *text)
{
    char *end;
    const long size = strtol(text, &end, 10);
    return end == text || *end ? -1 : size;
}

/* Bit r of a mask says that the last cell of row r waits for a partner. The new cell waits too, or
 * is a monomino, or pairs with the waiting cell on its left or above it. */
static void cover_cell(mpz_ptr counts, long rows, long row)
{
    const size_t here = (size_t)1 << row, above = here >> 1;
    for (size_t high = 0; high < (size_t)1 << rows; high += 2 * here)
        for (size_t mask = high; mask < high + here; mask++) {
            mpz_ptr settled = counts + mask, waiting = settled + here;
            mpz_swap(settled, waiting);
            mpz_add(settled, settled, waiting);
            if (mask & above)
                mpz_add(settled - above, settled - above, waiting);
        }
}

int main(int argc, char **argv)
{
    const long m = argc == 3 ? read_size(argv[1]) : -1, n = argc == 3 ? read_size(argv[2]) : -1;
    const long rows = m < n ? m : n, columns = m < n ? n : m;
    if (rows < 0 || rows > MOST_ROWS) {
        fprintf(stderr, "usage: array_sweep M N, with a side of at most %d\n", MOST_ROWS);
        return 2;
    }
    const size_t masks = (size_t)1 << rows;
    mpz_ptr counts = malloc(masks * sizeof(mpz_t));
    if (!counts) {
        fputs("array_sweep: out of memory\n", stderr);
        return 3;
    }
    for (size_t i = 0; i < masks; i++)
        mpz_init(counts + i);

    mpz_set_ui(counts, 1);
    for (long column = 0; column < columns; column++)
        for (long row = 0; row < rows; row++)
            cover_cell(counts, rows, row);
    gmp_printf("%Zd\n", counts);

    for (size_t i = 0; i < masks; i++)
        mpz_clear(counts + i);
    free(counts);
    return 0;
}
