/* Finishes a count whose residues a sweep of release 1.0.0 or 1.1.0 left in a checkpoint. They are
 * residues of the whole count, so any engine that takes a modulus can supply the rest. */
#include "plan/planner.h"

typedef struct old_count {
    tc_work work;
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
    TC_TRY_INTEGERS(values, width, run->error);
    TC_INTEGER(prime);
    for (size_t i = 0; i < count; i++) {
        mpz_set_ui(prime, primes[i]);
        TC_TRY(tc_evaluate(values.values, old->storage.task, prime, &part));
        for (size_t k = 0; k < width; k++)
            out[i * width + k] = mpz_get_ui(values.values + k);
    }
    return TC_OK;
}

static tc_status find_old_count(old_count *old, const tc_query *query, const tc_work *work)
{
    static const tc_cost slow = {.seconds = 1};
    if (query->modulus || query->series)
        return TC_UNSUPPORTED;
    *old = (old_count){*work, {work->checkpoint, work->shard, work->label, "transfer", &slow}};
    old->run = tc_work_run(&old->work);
    const tc_query asked = {.task = query->task, .alternate = work->alternate};
    TC_TRY(tc_storage_attach(&old->storage, &old->run, "", &asked));
    old->factoring =
        (tc_factoring){tc_task_width(asked.task), 1, &old->factor, count_modulo_each, old};
    const bool found = tc_find_old_residues(&old->factor, &old->factoring.name, &old->storage);
    return found ? TC_OK : TC_UNSUPPORTED;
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
