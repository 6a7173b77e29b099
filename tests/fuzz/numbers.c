/* Fuzzes numbers, ranges and byte sizes. The readers of one number must agree with each other. */
#include "fuzz/problem_checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = input_text(data, size);
    tc_error error = {""};
    uint64_t word, bytes;
    tc_range range;
    mpz_t integer;
    mpz_init(integer);
    const bool is_word = succeeded(tc_parse_uint64(&word, text, &error), &error);
    const bool is_integer = succeeded(tc_parse_integer(integer, text, &error), &error);
    const bool is_range = succeeded(tc_parse_range(&range, text, &error), &error);
    const bool is_size = succeeded(tc_parse_bytes(&bytes, text, &error), &error);
    require(!is_integer || mpz_sgn(integer) >= 0);
    require(!is_range || (range.first <= range.last && range.step));
    if (is_word)
        require(is_integer && !mpz_cmp_ui(integer, word) && is_range && range.first == word &&
                is_size && bytes == word);
    mpz_clear(integer);
    tc_free(text);
    return 0;
}
