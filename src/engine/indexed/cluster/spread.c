/* Process 0 plans, and sends the plan to the rest. Then all run the same sweep on their shares. */
#include "engine/indexed/indexed.h"

/* What the others need to make room for the plan. Its pointers are those of process 0, and each
 * must be replaced. All zero, it dismisses them. */
typedef struct announcement {
    tc_sweep_job job;
    tc_index index;
    tc_cover cover;
    tc_machine machine;
    mp_limb_t *modulus;
    size_t modulus_limbs;
} announcement;

/* Broadcasts the array that a variable points to. The others make room for it first. */
#define SHARE(items, count)                                                                        \
    share_array(talk, index->store.budget, &(items), (count), sizeof *(items))
static tc_status share_array(tc_talk *talk, tc_budget *budget, void *variable, size_t count,
                             size_t size)
{
    void *items = NULL;
    if (tc_cluster_leads(talk->cluster))
        memcpy(&items, variable, sizeof items);
    else
        items = tc_budget_alloc(budget, count, size);
    memcpy(variable, &items, sizeof items);
    TC_TRY(tc_talk_agree(talk, items || !count ? TC_OK : TC_LIMIT, NULL, 0));
    tc_cluster_broadcast(talk->cluster, items, count * size);
    return TC_OK;
}

static tc_status share_plan(tc_index *index, announcement *plan, tc_talk *talk)
{
    tc_diagrams *store = &index->store;
    TC_TRY(SHARE(plan->modulus, plan->modulus_limbs));
    TC_TRY(SHARE(store->nodes, store->node_count));
    TC_TRY(SHARE(store->edges, store->edge_count));
    TC_TRY(SHARE(store->changes, store->change_count));
    TC_TRY(SHARE(store->unique.entries, store->unique.slots));
    TC_TRY(SHARE(index->step_of_end, index->cover->slices + 1));
    TC_TRY(SHARE(index->steps, index->step_count + 1));
    const tc_indexed_step *end = &index->steps[index->step_count];
    TC_TRY(SHARE(index->effects, end->first_effect));
    return SHARE(index->moves, end->first_move);
}

tc_status tc_spread_job(mpz_ptr values, tc_index *index, const tc_sweep_job *job)
{
    const tc_run *run = index->store.budget->run;
    tc_talk talk = {index->processes ? run->machine.cluster : NULL, run->error};
    if (!talk.cluster)
        return tc_sweep_take_part(values, index, job, &talk);
    if (!talk.cluster->swap)
        return tc_fail(run->error, TC_INVALID, "a cluster that cannot talk serves only to explain");
    TC_INTEGER(modulus);
    if (job->goal.modulus)
        mpz_set(modulus, job->goal.modulus);
    announcement plan = {
        *job, *index, *index->cover, run->machine, mpz_limbs_modify(modulus, 1), mpz_size(modulus)};
    tc_cluster_broadcast(talk.cluster, &plan, sizeof plan);
    tc_status status = share_plan(index, &plan, &talk);
    if (status == TC_OK)
        status = tc_sweep_take_part(values, index, job, &talk);
    return tc_talk_agree(&talk, status, NULL, 0);
}

static tc_status follow(announcement heard, tc_talk *talk)
{
    announcement *plan = &heard;
    const tc_machine machine = {tc_threads_that_fit(plan->machine.threads), plan->machine.memory,
                                tc_simd_available()};
    TC_SCOPED(tc_budget_clear) tc_budget budget = {.run = &(tc_run){machine, talk->error}};
    TC_SCOPED(tc_integers_clear) tc_integers values = {0};
    tc_index *index = &plan->index;
    index->cover = &plan->cover; /* of which a sweep reads only figures */
    index->store.budget = &budget;
    index->store.stack = NULL;
    index->store.known = (tc_memo){0};
    TC_TRY(tc_integers_init(&values, plan->cover.width, talk->error));
    TC_TRY(share_plan(index, plan, talk));
    mpz_t modulus;
    if (plan->modulus_limbs)
        plan->job.goal.modulus =
            mpz_roinit_n(modulus, plan->modulus, (mp_size_t)plan->modulus_limbs);
    plan->job.goal.receive = NULL;
    plan->job.snapshot = &(tc_snapshot){0};
    return tc_sweep_take_part(values.values, index, &plan->job, talk);
}

void tc_cluster_serve(const tc_cluster *cluster)
{
    for (;;) {
        announcement plan = {0};
        tc_cluster_broadcast(cluster, &plan, sizeof plan);
        if (!plan.index.processes)
            return;
        /* Process 0 hears of any failure, and reports it. */
        tc_talk talk = {cluster, &(tc_error){""}};
        (void)tc_talk_agree(&talk, follow(plan, &talk), NULL, 0);
    }
}

void tc_cluster_dismiss(const tc_cluster *cluster)
{
    tc_cluster_broadcast(cluster, &(announcement){0}, sizeof(announcement));
}
