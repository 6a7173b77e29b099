/* From the values of a task to those that a caller sees. */
#include "request/answer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "plan/rebuild.h"

#define RANGES "ranges"

static void describe_ranges(tc_result *result, tc_error *room, const tc_task *task)
{
    char text[TC_MAX_STATISTICS * 48] = RANGES;
    bool plain = task->statistics == 1;
    for (size_t i = 0; i < task->statistics; i++) {
        const tc_statistic_range range = tc_task_range(task, i);
        plain &= range.least == 0;
        snprintf(text + strlen(text), 46, " %" PRId64 "..%" PRId64, range.least,
                 range.least + (int64_t)range.count - 1);
    }
    if (plain)
        return;
    tc_set_message(room, "%s%s%s", text, *result->message ? "; " : "", result->message);
    result->message = room->message;
}

void tc_answer(tc_result *result, tc_error *room, const tc_task *task, mpz_srcptr values)
{
    const bool is_value = task->tally == TC_TALLY_MIN || task->tally == TC_TALLY_MAX;
    result->values = is_value ? values + TC_EXTREME_BEST : values;
    result->length = is_value ? (size_t)mpz_sgn(values + TC_EXTREME_EXISTS) : 1;
    if (task->tally != TC_TALLY_SPLIT)
        return;
    result->length = tc_trimmed_length(values, tc_task_width(task));
    describe_ranges(result, room, task);
}

size_t tc_result_statistics(const tc_result *result, size_t position, int64_t statistics[4])
{
    statistics[0] = (int64_t)position;
    if (!result->message || strncmp(result->message, RANGES " ", strlen(RANGES) + 1) != 0)
        return 1;
    uint64_t sizes[TC_MAX_STATISTICS];
    size_t count = 0;
    char *end;
    for (const char *at = result->message + strlen(RANGES); *at == ' ' && count < TC_MAX_STATISTICS;
         at = end) {
        statistics[count] = strtoll(at, &end, 10);
        sizes[count] =
            (uint64_t)strtoll(end + strspn(end, "."), &end, 10) - (uint64_t)statistics[count] + 1;
        count++;
    }
    for (size_t i = count; i-- > 0 && sizes[i]; position /= sizes[i])
        statistics[i] = (int64_t)((uint64_t)statistics[i] + position % sizes[i]);
    return count;
}
