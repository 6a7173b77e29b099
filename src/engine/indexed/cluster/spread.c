/* Process 0 plans, and sends the plan to the rest. Then all run the same sweep on their shares. */
#include "base/memory.h"
#include "engine/indexed/cluster/cluster.h"

/* What the others need to make room for the plan. All zero, it dismisses them. */
typedef struct announcement {
    bool has_goal;
    tc_sweep_goal goal;
    tc_index index; /* only its figures: its pointers are those of process 0 */
    tc_cover cover; /* likewise */
    tc_machine machine;
    size_t modulus_limbs, effect_count;
} announcement;

/* Broadcasts the array that a variable points to. The others make room for it first. */
#define SHARE(index, items, count) share_array((index), &(items), (count), sizeof *(items))
static tc_status share_array(tc_index *index, void *variable, size_t count, size_t size)
{
    const bool fits = tc_budget_reserve(index->store.budget, variable, count, size);
    TC_TRY(tc_talk_agree(&index->talk, fits ? TC_OK : TC_LIMIT, NULL, 0));
    tc_cluster_broadcast(index->talk.cluster, *(void **)variable, count * size);
    return TC_OK;
}

static tc_status share_plan(tc_index *index, const announcement *plan)
{
    const size_t key_words = index->division_count * index->levels;
    TC_TRY(SHARE(index, index->store.nodes, index->store.node_count));
    TC_TRY(SHARE(index, index->store.edges, index->store.edge_count));
    TC_TRY(SHARE(index, index->store.changes, index->store.change_count));
    TC_TRY(SHARE(index, index->steps, index->step_count + 1));
    TC_TRY(SHARE(index, index->step_of_end, index->cover->slices + 1));
    TC_TRY(SHARE(index, index->effects, plan->effect_count));
    TC_TRY(SHARE(index, index->divisions, index->division_count));
    TC_TRY(SHARE(index, index->keys, key_words));
    TC_TRY(SHARE(index, index->borders, key_words * (index->processes - 1)));
    return tc_index_take_share(index, index->talk.cluster->process);
}

static tc_status take_part(mpz_ptr values, tc_index *index, const announcement *plan,
                           tc_term_fn receive, void *context)
{
    tc_status status = share_plan(index, plan);
    if (status == TC_OK)
        status = tc_sweep_run(values, index, &plan->goal, receive, context);
    return tc_talk_agree(&index->talk, status, NULL, 0);
}

tc_status tc_spread_run(mpz_ptr values, tc_index *index, const tc_sweep_goal *goal,
                        tc_term_fn receive, void *context)
{
    const tc_run *run = index->store.budget->run;
    const tc_cluster *cluster = run->machine.cluster;
    if (!index->division_count)
        return tc_sweep_run(values, index, goal, receive, context);
    if (!cluster->swap)
        return tc_fail(run->error, TC_INVALID, "a cluster that cannot talk serves only to explain");
    announcement plan = {true,
                         *goal,
                         *index,
                         *index->cover,
                         run->machine,
                         goal->modulus ? mpz_size(goal->modulus) : 0,
                         index->steps[index->step_count].first_effect};
    tc_cluster_broadcast(cluster, &plan, sizeof plan);
    if (goal->modulus) {
        mpz_t copy;
        mpz_init_set(copy, goal->modulus);
        tc_cluster_broadcast(cluster, mpz_limbs_modify(copy, 1),
                             plan.modulus_limbs * sizeof(mp_limb_t));
        mpz_clear(copy);
    }
    index->talk = (tc_talk){cluster, run->error};
    return take_part(values, index, &plan, receive, context);
}

static void disown_arrays(tc_index *index, tc_budget *budget)
{
    index->store = (tc_diagrams){
        budget, .most_work = UINT64_MAX, .node_count = index->store.node_count,
        .edge_count = index->store.edge_count, .change_count = index->store.change_count};
    index->steps = NULL;
    index->step_of_end = NULL;
    index->moves = NULL;
    index->changes = NULL;
    index->effects = NULL;
    index->divisions = NULL;
    index->keys = NULL;
    index->borders = NULL;
}

static void follow(const tc_cluster *cluster, announcement heard)
{
    announcement *plan = &heard;
    mpz_t modulus;
    mpz_init(modulus);
    const mp_size_t limbs = (mp_size_t)plan->modulus_limbs;
    tc_cluster_broadcast(cluster, mpz_limbs_write(modulus, limbs + 1),
                         plan->modulus_limbs * sizeof(mp_limb_t));
    mpz_limbs_finish(modulus, limbs);
    plan->goal.modulus = limbs ? modulus : NULL;

    tc_error error = {""};
    const tc_run run = {
        {tc_threads_that_fit(plan->machine.threads), plan->machine.memory, tc_simd_available()},
        &error};
    tc_budget budget = {.run = &run};
    const tc_cover cover = {
        .tally = plan->cover.tally, .width = plan->cover.width, .slices = plan->cover.slices};
    tc_index index = plan->index;
    disown_arrays(&index, &budget);
    index.cover = &cover;
    index.talk = (tc_talk){cluster, &error};
    /* Process 0 hears of any failure, and reports it. */
    tc_integers values = {0};
    const tc_status status = tc_integers_init(&values, cover.width, &error);
    (void)(status == TC_OK ? take_part(values.values, &index, plan, NULL, NULL)
                           : tc_talk_agree(&index.talk, status, NULL, 0));
    tc_integers_clear(&values);
    tc_budget_clear(&budget);
    mpz_clear(modulus);
}

void tc_cluster_serve(const tc_cluster *cluster)
{
    for (;;) {
        announcement plan = {0};
        tc_cluster_broadcast(cluster, &plan, sizeof plan);
        if (!plan.has_goal)
            return;
        follow(cluster, plan);
    }
}

void tc_cluster_dismiss(const tc_cluster *cluster)
{
    tc_cluster_broadcast(cluster, &(announcement){0}, sizeof(announcement));
}
