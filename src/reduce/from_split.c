/* A total or an extreme, read off the table of counts by the statistic. It lets every method that
 * can split a count answer them too. */
#include "base/memory.h"
#include "reduce/reductions.h"

enum { WIDEST = 1 << 20 };

static tc_task split_of(const tc_task *task)
{
    tc_task split = *task;
    split.tally = TC_TALLY_SPLIT;
    return split;
}

/* An extreme needs to know which counts are truly 0, so it takes them exactly. */
static mpz_srcptr modulus_for(const tc_query *query)
{
    return query->task->tally == TC_TALLY_TOTAL ? query->modulus : NULL;
}

/* Weights of both signs could cancel where there are tilings. */
static bool applies(const tc_query *query)
{
    const tc_task *task = query->task, split = split_of(task);
    return (task->tally == TC_TALLY_TOTAL ||
            (tc_tally_is_extreme(task->tally) && !tc_tiles_have_negative_weights(&task->tiles))) &&
           tc_task_width(&split) <= WIDEST;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_work *work)
{
    const tc_task split = split_of(query->task);
    tc_plan plan;
    TC_TRY(tc_plan_best(&plan, &(tc_query){.task = &split, .modulus = modulus_for(query)}, work));
    tc_cost_add(cost, &plan.cost);
    /* A guess for the table must never undercut the guess for one number. */
    cost->seconds = plan.cost.rough ? 2 * cost->seconds + 0.01 : cost->seconds;
    return TC_OK;
}

static void read_off(mpz_ptr values, const tc_task *task, const tc_integers *table)
{
    const int64_t least = tc_task_range(task, 0).least;
    mpz_t value;
    mpz_init(value);
    for (size_t i = 0; i < table->length; i++) {
        const size_t k = tc_tally_seeks_most(task->tally) ? i : table->length - 1 - i;
        mpz_set_si(value, least + (int64_t)k);
        if (task->tally == TC_TALLY_TOTAL) {
            mpz_addmul(values, value, table->values + k);
        } else if (mpz_sgn(table->values + k)) {
            mpz_mul_ui(values + TC_EXTREME_COUNT, table->values + k,
                       task->tally >= TC_TALLY_AT_MIN);
            mpz_set(values + TC_EXTREME_BEST, value);
            mpz_set_ui(values + TC_EXTREME_EXISTS, 1);
        }
    }
    mpz_clear(value);
}

static tc_status count(mpz_ptr values, const tc_query *query, tc_work *work)
{
    const tc_task split = split_of(query->task);
    tc_integers table;
    TC_TRY(tc_integers_init(&table, tc_task_width(&split), work->error));
    tc_work part = tc_work_part(work, 0, 1);
    const tc_status status = tc_evaluate(table.values, &split, modulus_for(query), &part);
    if (status == TC_OK)
        read_off(values, query->task, &table);
    tc_integers_clear(&table);
    return status;
}

const tc_reduction tc_from_split_reduction = {.name = "the table by the statistic",
                                              .supports = TC_COVERED | TC_WEIGHTS | TC_TALLIES |
                                                          TC_UP_TO_SYMMETRY,
                                              .applies = applies,
                                              .estimate = estimate,
                                              .count = count};
