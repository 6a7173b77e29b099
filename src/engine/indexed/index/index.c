/* Finds the live states of every step, without listing one. */
#include "engine/indexed/index/index.h"

/* A larger memo falls out of the cache, and is mostly about steps long past. */
enum { MOST_REMEMBERED = 1 << 17 };

static void find_reached(tc_index *index)
{
    tc_diagrams *store = &index->store;
    tc_indexed_step *step = &index->steps[index->steps_reached];
    step[1].reached = tc_diagram_image(store, step->action, step->reached);
    index->steps_reached += store->status == TC_OK;
}

static void find_live(tc_index *index)
{
    tc_diagrams *store = &index->store;
    const size_t i = index->step_count - index->boundaries_pruned;
    tc_indexed_step *step = &index->steps[i];
    const uint32_t going_on =
        i < index->step_count ? tc_diagram_prune(store, step->action, step->reached, step[1].live)
                              : TC_EMPTY;
    step->live =
        tc_diagram_union(store, going_on, tc_diagram_image(store, step->accept, step->reached));
    if (tc_index_size(index, i) > index->peak)
        index->peak = tc_index_size(index, i);
    index->boundaries_pruned += store->status == TC_OK;
}

/* A forward number counts the ways to cover the stops behind, and those that pieces reach beyond;
 * a backward one covers that much less. So they are about as long a little before halfway. */
static size_t find_middle(const tc_index *index)
{
    const tc_cover *cover = index->cover;
    double reach = 0;
    for (size_t i = 0; i < cover->placement_count; i++)
        reach += tc_cover_last_stop(cover, &cover->placements[i]) -
                 *tc_cover_items_of(cover, &cover->placements[i]);
    const double ahead = reach / fmax(1, (double)cover->placement_count * (double)cover->stops);
    return (size_t)((double)index->step_count * (0.5 - fmin(ahead / 6, 0.1)));
}

tc_status tc_index_begin(tc_index *index, const tc_cover *cover, tc_budget *budget)
{
    *index = (tc_index){.cover = cover};
    tc_diagrams *store = &index->store;
    TC_TRY(tc_diagrams_init(store, budget));
    TC_TRY(tc_index_find_steps(index));
    index->middle = find_middle(index);
    index->steps->reached = TC_END;
    for (size_t level = 0; level < index->levels; level++) {
        tc_diagram_push(store, 0, index->steps->reached);
        index->steps->reached = tc_diagram_pop(store, 0);
    }
    return store->status;
}

/* A step that is cut short is begun again, but finds most of its work remembered. */
tc_status tc_index_go_on(tc_index *index, uint64_t most_work)
{
    tc_diagrams *store = &index->store;
    store->most_work = most_work;
    while (store->status == TC_OK && !tc_index_is_planned(index)) {
        if (store->known.count > MOST_REMEMBERED)
            tc_diagrams_forget(store);
        if (index->steps_reached < index->step_count)
            find_reached(index);
        else
            find_live(index);
    }
    store->most_work = UINT64_MAX;
    if (store->status == TC_UNSUPPORTED && store->work <= most_work)
        return tc_fail(store->budget->run->error, TC_UNSUPPORTED,
                       "its decision diagram has too many edges");
    if (store->status == TC_UNSUPPORTED) {
        store->status = TC_OK;
        store->stack_top = 0;
    } else {
        tc_diagrams_forget(store);
    }
    return store->status;
}

tc_status tc_index_plan(tc_index *index, const tc_cover *cover, uint64_t most_work,
                        tc_budget *budget)
{
    TC_TRY(tc_index_begin(index, cover, budget));
    TC_TRY(tc_index_go_on(index, most_work));
    return tc_index_is_planned(index)
               ? TC_OK
               : tc_fail(budget->run->error, TC_UNSUPPORTED,
                         "its states are too irregular for a decision diagram");
}

double tc_index_states(const tc_index *index)
{
    double states = 0;
    for (size_t i = 0; i <= index->step_count; i++)
        states += (double)tc_index_size(index, i);
    return states;
}

void tc_index_weigh(tc_index *index, uint64_t modulus)
{
    for (size_t i = 0; i < index->steps[index->step_count].first_effect; i++) {
        mpz_srcptr weight = index->cover->weights + index->effects[i].weight_number;
        index->effects[i].weight =
            modulus ? (int64_t)mpz_fdiv_ui(weight, modulus) : mpz_get_si(weight);
    }
}

bool tc_index_try(const tc_index *index, size_t step, uint32_t move, const uint64_t *symbols,
                  uint64_t *result, uint64_t *rank)
{
    const tc_diagrams *store = &index->store;
    uint32_t action = index->moves[move].action, node = index->steps[step + 1].live;
    *rank = 0;
    for (size_t level = 0; level < index->levels && node != TC_EMPTY; level++) {
        const tc_edge *edge = tc_diagram_edges(store, action);
        result[level] = symbols[level];
        if (!tc_change_apply(&store->changes[edge->symbol], &result[level]))
            return false;
        action = edge->child;
        node = tc_diagram_follow(store, node, result[level], rank);
    }
    return node != TC_EMPTY;
}
