/* Reads numbers, ranges, sizes in bytes and seconds, the same in every locale. */
#include "text/read/problem_reader.h"

/* The common case needs no expression: up to 19 digits fit a word. */
static bool read_short_decimal(uint64_t *number, tc_span text)
{
    const char *at = text.start;
    for (*number = 0; at < text.end && tc_is_digit(*at); at++)
        *number = *number * 10 + (uint64_t)(*at - '0');
    return at == text.end && at > text.start && tc_span_length(text) <= 19;
}

/* It leaves the integer as it was on failure. */
static tc_status read_constant(mpz_t integer, tc_span text, unsigned most_bits, tc_error *error)
{
    uint64_t number;
    if (read_short_decimal(&number, text)) {
        mpz_set_ui(integer, number);
        return TC_OK;
    }
    TC_SCOPED(tc_arena_clear) tc_arena arena = {0};
    const tc_expression *expression;
    TC_INTEGER(value);
    TC_TRY(tc_read_expression(&expression, text, 0, &arena, error));
    TC_TRY(tc_expression_evaluate(value, expression, NULL, most_bits, error));
    if (mpz_sgn(value) < 0 || (most_bits == TC_MAX_WORD_BITS && !mpz_fits_ulong_p(value)))
        return tc_fail(error, TC_INVALID, "%s is %s", expression->quoted,
                       mpz_sgn(value) < 0 ? "negative; it must be 0 or more"
                                          : "too large: the limit is 2^64-1");
    mpz_swap(integer, value);
    return TC_OK;
}

tc_status tc_read_integer(mpz_t integer, tc_span text, tc_error *error)
{
    return read_constant(integer, text, TC_MAX_INTEGER_BITS, error);
}

static tc_status read_uint64(uint64_t *number, tc_span text, tc_error *error)
{
    TC_INTEGER(value);
    TC_TRY(read_constant(value, text, TC_MAX_WORD_BITS, error));
    *number = mpz_get_ui(value);
    return TC_OK;
}

tc_status tc_read_quantity(tc_quantity *quantity, tc_span text, tc_arena *arena, tc_error *error)
{
    uint64_t number;
    *quantity = (tc_quantity){0};
    if (!read_short_decimal(&number, text)) {
        TC_TRY(tc_read_expression(&quantity->expression, text, TC_OF_FAMILY, arena, error));
        if (tc_expression_uses(quantity->expression))
            return TC_OK;
        TC_TRY(read_uint64(&number, text, error));
    }
    *quantity = (tc_quantity){number};
    return TC_OK;
}

tc_status tc_parse_integer(mpz_t value, const char *text, tc_error *error)
{
    return tc_read_integer(value, tc_span_of(text), error);
}

tc_status tc_parse_uint64(uint64_t *value, const char *text, tc_error *error)
{
    return read_uint64(value, tc_span_of(text), error);
}

tc_status tc_read_modulus(mpz_t modulus, const char *text, tc_error *error)
{
    TC_TRY(tc_within("--mod", NULL, tc_parse_integer(modulus, text, error), error));
    if (!mpz_sgn(modulus))
        return tc_fail(error, TC_INVALID, "--mod must be 1 or more; leave it out to count exactly");
    return TC_OK;
}

tc_status tc_parse_range(tc_range *range, const char *text, tc_error *error)
{
    const tc_quoted quoted = tc_quote(text);
    tc_span first, last, step = tc_span_of(text);
    tc_range found = {.step = 1};
    const bool has_ends = tc_span_cut(&first, &step, "..");
    const bool stepped = tc_span_cut(&last, &step, ":");
    if (has_ends &&
        (!tc_span_length(first) || !tc_span_length(last) || (stepped && !tc_span_length(step))))
        return tc_fail(error, TC_INVALID, "%s is not a range such as 1..10 or 2..20:2",
                       quoted.text);
    TC_TRY(read_uint64(&found.first, first, error));
    TC_TRY(read_uint64(&found.last, has_ends ? last : first, error));
    TC_TRY(stepped ? read_uint64(&found.step, step, error) : TC_OK);
    if (!found.step)
        return tc_fail(error, TC_INVALID, "the range %s needs a step of 1 or more", quoted.text);
    if (found.first > found.last)
        return tc_fail(error, TC_INVALID, "the range %s is empty; put the smaller end first",
                       quoted.text);
    *range = found;
    return TC_OK;
}

tc_status tc_read_k_range(tc_k_range *range, const char *text, tc_error *error)
{
    tc_span first, last, step = tc_span_of(text);
    *range = (tc_k_range){.step = 1};
    const bool has_ends = tc_span_cut(&first, &step, "..");
    if (tc_span_cut_outside(&last, &step, ':'))
        TC_TRY(read_uint64(&range->step, step, error));
    if (!range->step || range->step > INT64_MAX || (has_ends && !tc_span_length(last)))
        return tc_fail(error, TC_INVALID, "--k takes a range such as 0..n or 0..2n:2, not %s",
                       tc_quote(text).text);
    TC_TRY(tc_read_expression(&range->first, first, 1U << TC_VAR_N, &range->arena, error));
    return tc_read_expression(&range->last, has_ends ? last : first, 1U << TC_VAR_N, &range->arena,
                              error);
}

/* The number may be followed by B; or by K, KB, KiB and so on. */
tc_status tc_parse_bytes(uint64_t *bytes, const char *text, tc_error *error)
{
    static const char *const endings[] = {"", "B", "iB", NULL};
    static const char prefixes[] = "kmgtp";
    const tc_span whole = tc_span_trim(tc_span_of(text));
    tc_span unit = {whole.end, whole.end};
    while (unit.start > whole.start && tc_is_letter((uint8_t)unit.start[-1]))
        unit.start--;
    const char *prefix = tc_span_length(unit) ? strchr(prefixes, tc_lower(*unit.start)) : NULL;
    const unsigned shift = prefix ? 10 * (unsigned)(prefix - prefixes + 1) : 0;
    const unsigned ending =
        tc_find_word((tc_span){unit.start + (prefix != NULL), unit.end}, endings);
    uint64_t count;
    const tc_status status = read_uint64(&count, (tc_span){whole.start, unit.start}, error);
    if (status == TC_LIMIT)
        return status;
    if (status != TC_OK || ending > (prefix ? 2 : 1) || count > UINT64_MAX >> shift)
        return tc_fail(error, TC_INVALID,
                       "%s is not a whole size below 2^64 bytes, such as 512M or 8G",
                       tc_span_quote(whole).text);
    *bytes = count << shift;
    return TC_OK;
}

tc_status tc_parse_seconds(double *seconds, const char *text, tc_error *error)
{
    double value = 0, unit = 1;
    const char *at = text;
    for (; tc_is_digit(*at); at++)
        value = 10 * value + (*at - '0');
    if (*at == '.')
        while (tc_is_digit(*++at))
            value += (unit /= 10) * (*at - '0');
    if (*at || !strpbrk(text, "0123456789"))
        return tc_fail(error, TC_INVALID, "%s is not a number of seconds, such as 60 or 0.5",
                       tc_quote(text).text);
    *seconds = value;
    return TC_OK;
}
