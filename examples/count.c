/* cc count.c $(pkg-config --cflags --libs tilecount) */
#include <stdio.h>

#include <tilecount.h>

int main(void)
{
    mpz_t count;
    mpz_init(count);
    const tc_status status = tc_count_dominoes(count, 8, 8);
    if (status == TC_OK)
        gmp_printf("%Zd\n", count);
    mpz_clear(count);
    return (int)status;
}
