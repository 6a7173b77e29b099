/* Finishes a count whose residues a sweep of release 1.0.0 or 1.1.0 left in a checkpoint. They are
 * residues of the whole count, so any engine that takes a modulus can supply the rest. */
#include <math.h>

#include "base/memory.h"
#include "plan/planner.h"

typedef struct old_count {
    const tc_task *task;
    tc_work work;
    tc_plan plan;
    tc_storage storage;
    tc_run run;
    tc_factor factor;
    tc_factoring factoring;
} old_count;

static tc_status count_modulo_each(uint64_t *out, void *context, size_t factor,
                                   const uint64_t *primes, size_t count, const tc_run *run)
{
    (void)factor;
    const old_count *old = context;
    const size_t width = old->factoring.width;
    tc_work part = tc_work_part(&old->work, 0, 0);
    part.checkpoint = NULL;
    part.silent = true;
    part.error = run->error;
    TC_SCOPED(tc_integers_clear) tc_integers values = {0};
    TC_TRY(tc_integers_init(&values, width, run->error));
    TC_INTEGER(prime);
    for (size_t i = 0; i < count; i++) {
        mpz_set_ui(prime, primes[i]);
        TC_TRY(tc_evaluate(values.values, old->task, prime, &part));
        for (size_t k = 0; k < width; k++)
            out[i * width + k] = mpz_get_ui(values.values + k);
    }
    return TC_OK;
}

static tc_status find_old_count(old_count *old, const tc_query *query, const tc_work *work)
{
    /* Nothing longer was ever saved: it would have taken 270,000 sweeps. */
    const double longest = 0x1p24;
    const tc_task *task = query->task;
    if (query->modulus || query->series)
        return TC_UNSUPPORTED;
    *old =
        (old_count){.task = task, .work = *work, .plan = {.method = "transfer", .cost.seconds = 1}};
    old->run = tc_work_run(&old->work);
    const tc_query asked = tc_plan_query(&old->plan, query, work);
    TC_TRY(tc_storage_attach(&old->storage, &old->run, &old->plan, &asked, &old->work));
    old->factoring = (tc_factoring){tc_task_width(task), 1, &old->factor, count_modulo_each, old};
    /* Those sweeps took no weights, so each cell multiplied their bound by at most its choices. */
    double choices = 4;
    for (size_t t = 0; t < task->tiles.count; t++)
        choices += (double)task->tiles.tiles[t].shape_count * (double)task->tiles.tiles[t].area;
    const double bits = 64 + (double)tc_board_volume(&task->board) * log2(choices);
    return tc_find_old_residues(&old->factor, &old->factoring.name, work->checkpoint,
                                &old->storage.name, (uint64_t)fmin(bits, longest))
               ? TC_OK
               : TC_UNSUPPORTED;
}

static tc_status estimate_old_count(tc_cost *cost, const tc_query *query, const tc_work *work)
{
    old_count old;
    TC_TRY(find_old_count(&old, query, work));
    *cost = (tc_cost){.seconds = 1,
                      .bits = (double)old.factor.bits,
                      .rough = true,
                      .residues = true,
                      .engines = tc_engine_row(&tc_transfer_hashed_engine)};
    return TC_OK;
}

static tc_status finish_old_count(mpz_ptr values, const tc_query *query, tc_work *work)
{
    old_count old;
    TC_TRY(find_old_count(&old, query, work));
    return tc_count_by_residues(values, &old.factoring, &old.run);
}

const tc_reduction tc_old_residues_reduction = {.estimate = estimate_old_count,
                                                .count = finish_old_count};
