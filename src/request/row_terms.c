/* A split count as a row of a triangle. */
#include "request/request.h"

void tc_row_ranges(int64_t least[TC_MAX_STATISTICS], int64_t most[TC_MAX_STATISTICS],
                   const tc_result *result)
{
    int64_t own[TC_MAX_STATISTICS];
    for (size_t i = 0; i < TC_MAX_STATISTICS; i++)
        least[i] = most[i] = 0;
    for (size_t k = 0; k < result->length; k++) {
        const size_t count = mpz_sgn(result->values + k) ? tc_result_statistics(result, k, own) : 0;
        for (size_t i = 0; i < count; i++) {
            least[i] = own[i] < least[i] ? own[i] : least[i];
            most[i] = own[i] > most[i] ? own[i] : most[i];
        }
    }
}

tc_status tc_row_terms(const tc_result *result, tc_term_fn take, void *context)
{
    int64_t least[TC_MAX_STATISTICS], most[TC_MAX_STATISTICS], own[TC_MAX_STATISTICS];
    const bool all = result->is_whole_row || result->length == 1 ||
                     (result->statistics <= 1 && result->least[0] == 0);
    tc_row_ranges(least, most, result);
    for (size_t k = 0; k < result->length; k++) {
        bool inside = true;
        for (size_t i = tc_result_statistics(result, k, own); i-- > 0;)
            inside &= own[i] >= least[i] && own[i] <= most[i];
        if (all || inside)
            TC_TRY(take(context, result->values + k));
    }
    return TC_OK;
}

const char *tc_statistic_name(size_t which, size_t count)
{
    static const char *const names[TC_MAX_STATISTICS] = {"k1", "k2", "k3", "k4"};
    return count == 1 ? "k" : names[which];
}
