/* --k: the values of the statistic that each row of a triangle has. */
#include "request/request.h"

/* Ends of this size leave room for their difference in a word. */
enum { END_BITS = 61, LONGEST_ROW = 1 << 24 };

static tc_status evaluate_end(int64_t *end, const tc_expression *expression, uint64_t n,
                              tc_error *error)
{
    const tc_bindings at = {.value[TC_VAR_N] = n};
    TC_INTEGER(value);
    TC_TRY(tc_expression_evaluate(value, expression, &at, TC_MAX_WORD_BITS, error));
    if (mpz_sizeinbase(value, 2) > END_BITS)
        return tc_fail(error, TC_LIMIT, "--k reaches past 2^%d at n = %" PRIu64, END_BITS, n);
    *end = mpz_get_si(value);
    return TC_OK;
}

void tc_k_range_clear(tc_k_range *range)
{
    tc_arena_clear(&range->arena);
    *range = (tc_k_range){0};
}

mpz_srcptr tc_count_at_k(const tc_result *result, int64_t k)
{
    static mp_limb_t no_limbs; /* GMP may read one limb of 0, and never writes it */
    static const mpz_t zero = MPZ_ROINIT_N(&no_limbs, 0);
    const uint64_t position = (uint64_t)k - (uint64_t)result->least[0];
    return k >= result->least[0] && position < result->length ? result->values + position : zero;
}

bool tc_k_row_has(const tc_k_row *row, int64_t k)
{
    const uint64_t offset = (uint64_t)k - (uint64_t)row->first, step = (uint64_t)row->step;
    return k >= row->first && offset % step == 0 && offset / step < (uint64_t)row->length;
}

/* Whether the row leaves out a count that is not 0, and the first such k. */
static bool omits(int64_t *k, const tc_k_row *row, const tc_result *result)
{
    for (size_t position = 0; position < result->length; position++) {
        *k = result->least[0] + (int64_t)position;
        if (!tc_k_row_has(row, *k) && mpz_sgn(result->values + position))
            return true;
    }
    return false;
}

tc_status tc_k_row_of(tc_k_row *row, const tc_k_range *range, uint64_t n, const tc_result *result,
                      bool *noted, const tc_options *options, tc_error *error)
{
    int64_t last, k;
    TC_TRY(evaluate_end(&row->first, range->first, n, error));
    TC_TRY(evaluate_end(&last, range->last, n, error));
    row->step = (int64_t)range->step;
    row->length = last < row->first ? 0 : (last - row->first) / row->step + 1;
    if (row->length > LONGEST_ROW)
        return tc_fail(error, TC_LIMIT, "--k gives more than 2^24 terms at n = %" PRIu64, n);
    if (!*noted && (*noted = omits(&k, row, result)))
        tc_note(options,
                "note: --k leaves out counts that are not 0, first at n = %" PRIu64
                ", k = %" PRId64,
                n, k);
    return TC_OK;
}
