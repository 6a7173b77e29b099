/* What count.gp installs.
 * cc -shared -fPIC -o pari_glue.so pari_glue.c $(pkg-config --cflags --libs tilecount) */
#include <tilecount.h>

#include <pari/pari.h>

GEN tilecount(const char *problem);

GEN tilecount(const char *problem)
{
    char *digits;
    tc_error error;
    if (tc_count_text(&digits, problem, &error) != TC_OK)
        pari_err(e_MISC, "%s", error.message);
    GEN count = strtoi(digits);
    tc_free(digits);
    return count;
}
