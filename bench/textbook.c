/* Baseline: domino tilings of M x N by the textbook broken profile, over two arrays of 2^m GMP
 * integers. It skips zero entries, and reuses each integer's memory. */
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

/* Bit r of a mask says that the next cell of row r is covered. Leaves `now` all zero. */
static void cover_cell(mpz_ptr next, mpz_ptr now, long rows, long row)
{
    const size_t here = (size_t)1 << row, below = row + 1 < rows ? here << 1 : 0;
    for (size_t mask = 0; mask < (size_t)1 << rows; mask++) {
        if (!mpz_sgn(now + mask))
            continue;
        if (below && !(mask & (here | below)))
            mpz_add(next + (mask | below), next + (mask | below), now + mask);
        mpz_add(next + (mask ^ here), next + (mask ^ here), now + mask);
        mpz_set_ui(now + mask, 0);
    }
}

int main(int argc, char **argv)
{
    const long m = argc == 3 ? read_size(argv[1]) : -1, n = argc == 3 ? read_size(argv[2]) : -1;
    const long rows = m < n ? m : n, columns = m < n ? n : m;
    if (rows < 0 || rows > MOST_ROWS) {
        fprintf(stderr, "usage: textbook M N, with a side of at most %d\n", MOST_ROWS);
        return 2;
    }
    const size_t masks = (size_t)1 << rows;
    mpz_ptr counts = malloc(2 * masks * sizeof(mpz_t));
    if (!counts) {
        fputs("textbook: out of memory\n", stderr);
        return 3;
    }
    for (size_t i = 0; i < 2 * masks; i++)
        mpz_init(counts + i);

    size_t now = 0;
    mpz_set_ui(counts, 1);
    for (long column = 0; column < columns; column++)
        for (long row = 0; row < rows; row++, now ^= masks)
            cover_cell(counts + (now ^ masks), counts + now, rows, row);
    gmp_printf("%Zd\n", counts + now);

    for (size_t i = 0; i < 2 * masks; i++)
        mpz_clear(counts + i);
    free(counts);
    return 0;
}
