/* Large integers in decimal. */
#include "arith/decimal.h"

#include "base/memory.h"

void tc_buffer_add_integer(tc_buffer *buffer, mpz_srcptr value, unsigned threads)
{
    (void)threads;
    char *text = tc_alloc(mpz_sizeinbase(value, 10) + 2, 1);
    if (text)
        tc_buffer_add_text(buffer, mpz_get_str(text, 10, value));
    else
        buffer->failed = true;
    tc_free(text);
}
