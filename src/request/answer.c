/* From the values of a task to those that a caller sees. */
#include "request/request.h"

size_t tc_trimmed_length(mpz_srcptr values, size_t width)
{
    while (width > 1 && mpz_sgn(values + width - 1) == 0)
        width--;
    return width;
}

void tc_answer(tc_result *result, const tc_task *task, mpz_srcptr values)
{
    const bool is_value = tc_tally_is_value(task->tally);
    result->values = is_value ? values + TC_EXTREME_BEST : values;
    result->length = is_value ? (size_t)mpz_sgn(values + TC_EXTREME_EXISTS) : 1;
    if (task->tally != TC_TALLY_SPLIT)
        return;
    result->length = tc_trimmed_length(values, tc_task_width(task));
    tc_task_set_ranges(result, task);
}

/* Where no counts can cancel, the row ends at the statistic's greatest value. */
static tc_status end_at_greatest(tc_result *result, const tc_task *task, tc_work *work)
{
    tc_task greatest = *task;
    greatest.tally = TC_TALLY_MAX;
    greatest.up_to_symmetry = greatest.rotations_only = greatest.keeps_axes = false;
    TC_TRY_INTEGERS(found, TC_EXTREME_VALUES, work->error);
    TC_TRY(tc_evaluate(found.values, &greatest, NULL, work));
    result->length = mpz_get_ui(found.values + TC_EXTREME_BEST) + 1;
    return TC_OK;
}

static tc_status reduce_exact_row(tc_result *result, tc_integers *row, const tc_task *task,
                                  mpz_srcptr modulus, tc_work *work)
{
    TC_TRY(tc_integers_init(row, tc_task_width(task), work->error));
    TC_TRY(tc_evaluate(row->values, task, NULL, work));
    tc_answer(result, task, row->values);
    int64_t least[TC_MAX_STATISTICS], most[TC_MAX_STATISTICS];
    tc_row_ranges(least, most, result);
    mpz_ptr end = row->values;
    TC_TRY(tc_row_terms(result, tc_store_term, (void *)&end));
    result->length = (size_t)(end - row->values);
    result->is_whole_row = true;
    for (size_t i = 0; i < result->statistics; i++) {
        result->least[i] = least[i];
        result->span[i] = (uint64_t)(most[i] - least[i]) + 1;
    }
    for (size_t k = 0; k < result->length; k++)
        mpz_mod(row->values + k, row->values + k, modulus);
    return TC_OK;
}

/* A remainder of 0 does not tell whether there are tilings, so that takes a further count. */
tc_status tc_complete_row(tc_result *result, tc_integers *row, const tc_task *task,
                          mpz_srcptr modulus, const tc_work *work)
{
    tc_work further = tc_work_part(work, 1, 1);
    further.method = NULL;
    further.alternate = false;
    further.used = NULL;
    further.silent = true;
    further.machine.cluster = NULL;
    const bool from_zero = result->statistics == 1 && result->least[0] == 0;
    if (from_zero && result->length == result->span[0])
        return TC_OK;
    return from_zero && !tc_tiles_have_negative_weights(&task->tiles)
               ? end_at_greatest(result, task, &further)
               : reduce_exact_row(result, row, task, modulus, &further);
}

size_t tc_result_statistics(const tc_result *result, size_t position, int64_t statistics[4])
{
    for (size_t i = result->statistics; i-- > 1; position /= result->span[i])
        statistics[i] = (int64_t)((uint64_t)result->least[i] + position % result->span[i]);
    statistics[0] = (int64_t)((uint64_t)result->least[0] + position);
    return result->statistics ? result->statistics : 1;
}

tc_status tc_deliver(tc_result_fn receive, void *context, const tc_result *result, tc_error *error)
{
    if (error)
        error->message[0] = '\0';
    const tc_status status = receive(context, result);
    if (status != TC_OK && error && !error->message[0])
        tc_set_message(error, "stopped by the caller");
    return status;
}
