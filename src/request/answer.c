/* From the values of a task to those that a caller sees. */
#include "request/answer.h"

size_t tc_trimmed_length(mpz_srcptr values, size_t width)
{
    while (width > 1 && mpz_sgn(values + width - 1) == 0)
        width--;
    return width;
}

void tc_answer(tc_result *result, const tc_task *task, mpz_srcptr values)
{
    const bool is_value = task->tally == TC_TALLY_MIN || task->tally == TC_TALLY_MAX;
    result->values = is_value ? values + TC_EXTREME_BEST : values;
    result->length = is_value ? (size_t)mpz_sgn(values + TC_EXTREME_EXISTS) : 1;
    if (task->tally != TC_TALLY_SPLIT)
        return;
    result->length = tc_trimmed_length(values, tc_task_width(task));
    result->statistics = task->statistics;
    for (size_t i = 0; i < task->statistics; i++) {
        const tc_statistic_range range = tc_task_range(task, i);
        result->least[i] = range.least;
        result->span[i] = range.count;
    }
}

size_t tc_result_statistics(const tc_result *result, size_t position, int64_t statistics[4])
{
    for (size_t i = result->statistics; i-- > 1; position /= result->span[i])
        statistics[i] = (int64_t)((uint64_t)result->least[i] + position % result->span[i]);
    statistics[0] = (int64_t)((uint64_t)result->least[0] + position);
    return result->statistics ? result->statistics : 1;
}
