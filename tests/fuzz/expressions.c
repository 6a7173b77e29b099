/* Fuzzes expressions, in each place that takes one. */
#include "fuzz/problem_checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const places[] = {"where", "weight", "by", "total", "hole"};
    if (memchr(data, '@', size))
        return 0;
    char *text = input_text(data, size);
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        check_settings(
            (const tc_setting[]){{"board", "3x4"}, {"tiles", "a=1x1,L3"}, {places[i], text}}, 3);
    tc_free(text);
    return 0;
}
