/* The public readers of numbers, ranges and sizes in bytes. */
#include "text/read/problem_reader.h"

tc_status tc_parse_integer(mpz_t value, const char *text, tc_error *error)
{
    return tc_read_integer(value, tc_span_of(text), error);
}

tc_status tc_parse_uint64(uint64_t *value, const char *text, tc_error *error)
{
    return tc_read_uint64(value, tc_span_of(text), error);
}

tc_status tc_parse_range(tc_range *range, const char *text, tc_error *error)
{
    const tc_span whole = tc_span_of(text);
    tc_span first, last, step = whole;
    tc_range found = {.step = 1};
    if (!tc_span_cut(&first, &step, "..")) {
        TC_TRY(tc_read_uint64(&found.first, whole, error));
        *range = (tc_range){found.first, found.first, 1};
        return TC_OK;
    }
    const bool stepped = tc_span_cut(&last, &step, ":");
    if (!tc_span_length(first) || !tc_span_length(last) || (stepped && !tc_span_length(step)))
        return tc_fail(error, TC_INVALID, "%s is not a range such as 1..10 or 2..20:2",
                       tc_span_quote(whole).text);
    TC_TRY(tc_read_uint64(&found.first, first, error));
    TC_TRY(tc_read_uint64(&found.last, last, error));
    if (stepped)
        TC_TRY(tc_read_uint64(&found.step, step, error));
    if (!found.step)
        return tc_fail(error, TC_INVALID, "the range %s needs a step of 1 or more",
                       tc_span_quote(whole).text);
    if (found.first > found.last)
        return tc_fail(error, TC_INVALID, "the range %s is empty; put the smaller end first",
                       tc_span_quote(whole).text);
    *range = found;
    return TC_OK;
}

tc_status tc_read_k_range(tc_k_range *range, const char *text, tc_error *error)
{
    tc_span first, last, step = tc_span_of(text);
    *range = (tc_k_range){.step = 1};
    const bool has_ends = tc_span_cut(&first, &step, "..");
    if (tc_span_cut_outside(&last, &step, ':'))
        TC_TRY(tc_read_uint64(&range->step, step, error));
    if (!range->step || range->step > INT64_MAX || (has_ends && !tc_span_length(last)))
        return tc_fail(error, TC_INVALID, "--k takes a range such as 0..n or 0..2n:2, not %s",
                       tc_span_quote(tc_span_of(text)).text);
    TC_TRY(tc_read_expression(&range->first, first, 1U << TC_VAR_N, error));
    return tc_read_expression(&range->last, has_ends ? last : first, 1U << TC_VAR_N, error);
}

static bool drop_suffix(tc_span *text, const char *suffix)
{
    const size_t length = strlen(suffix);
    if (tc_span_length(*text) < length ||
        !tc_span_is((tc_span){text->end - length, text->end}, suffix))
        return false;
    text->end -= length;
    return true;
}

/* Takes K, KB, KiB and so on off the end, and returns the power of two that it stands for. */
static unsigned drop_unit(tc_span *text)
{
    static const char *const units[] = {"K", "M", "G", "T", "P"};
    tc_span number = *text;
    if (!drop_suffix(&number, "iB") && drop_suffix(&number, "B"))
        *text = number;
    for (unsigned i = 0; i < sizeof units / sizeof *units; i++) {
        if (drop_suffix(&number, units[i])) {
            *text = number;
            return 10 * (i + 1);
        }
    }
    return 0;
}

tc_status tc_parse_bytes(uint64_t *bytes, const char *text, tc_error *error)
{
    const tc_span whole = tc_span_trim(tc_span_of(text));
    tc_span number = whole;
    const unsigned shift = drop_unit(&number);
    uint64_t count;
    if (tc_read_uint64(&count, number, NULL) != TC_OK || count > UINT64_MAX >> shift)
        return tc_fail(error, TC_INVALID,
                       "%s is not a whole size below 2^64 bytes, such as 512M or 8G",
                       tc_span_quote(whole).text);
    *bytes = count << shift;
    return TC_OK;
}

tc_status tc_read_modulus(mpz_t modulus, const char *text, tc_error *error)
{
    const tc_status status = tc_parse_integer(modulus, text, error);
    if (status != TC_OK)
        return tc_fail(error, status, "--mod: %s", error ? error->message : "");
    if (!mpz_sgn(modulus))
        return tc_fail(error, TC_INVALID, "--mod must be 1 or more; leave it out to count exactly");
    return TC_OK;
}
