/* Plans a propagation: the determinant of a bipartite graph, by the equations of a sweep.
 *
 * Each equation gives one unknown that has not been met in terms of earlier ones, so most pivots
 * are entries of the matrix as it was given, and need no inversion. An unknown that no equation
 * defines is a parameter, and an equation with no new unknown settles one.
 *
 * With the vertices in the order equation, unknown, equation, ... the Pfaffian is the determinant
 * of the equations. Unknowns are ordered as they are met, so the columns that remain are always
 * the parameters and then the unknowns not yet met; a pivot in column j has the sign (-1)^j. */
#include "engine/determinant/determinant.h"

typedef struct unknown {
    uint32_t slot; /* TC_SLOT_ZERO until it is met */
    uint32_t reads;
} unknown;

typedef struct planner {
    tc_propagation *plan;
    const tc_pair_graph *graph;
    unknown *unknowns;
    uint32_t *place; /* of each vertex in that order */
    uint32_t *spare; /* a stack of released slots */
    size_t spares, parameters;
    uint32_t met;
    double seconds;
} planner;

static uint32_t meet(planner *p, uint32_t vertex)
{
    p->place[vertex] = 2 * p->met++ + 1;
    p->unknowns[vertex].slot = p->spares ? p->spare[--p->spares] : (uint32_t)p->plan->slots++;
    return p->unknowns[vertex].slot;
}

/* True if that was the last time, which releases its slot. */
static bool read_unknown(planner *p, uint32_t vertex)
{
    unknown *own = &p->unknowns[vertex];
    if (++own->reads < tc_vertex_degree(p->graph, vertex))
        return false;
    p->spare[p->spares++] = own->slot;
    return true;
}

/* The dart to a new unknown that no other repeats, and whose entry is 1 or -1 if one is. */
static const uint32_t *choose_pivot(const planner *p, const uint32_t *darts, const uint32_t *end)
{
    const uint32_t *best = NULL;
    for (const uint32_t *dart = darts; dart < end; dart++) {
        const uint32_t head = tc_dart_head(p->graph, *dart);
        if (p->unknowns[head].slot != TC_SLOT_ZERO)
            continue;
        unsigned edges = 0;
        for (const uint32_t *other = darts; other < end; other++)
            edges += tc_dart_head(p->graph, *other) == head;
        if (edges == 1 &&
            (!best || tc_dart_entry(p->graph, *dart) < tc_dart_entry(p->graph, *best)))
            best = dart;
    }
    return best;
}

static void add_parameter(planner *p, uint32_t vertex)
{
    tc_propagation *plan = p->plan;
    plan->steps[plan->length++] = (tc_step){.kind = TC_STEP_FREE, .target = meet(p, vertex)};
    p->seconds += TC_SUM_SECONDS * (double)plan->slots;
    if (++p->parameters > plan->parameters)
        plan->parameters = p->parameters;
}

/* Without a pivot there is a parameter to settle, since the equations so far have partners. */
static void plan_equation(planner *p, const uint32_t *darts, const uint32_t *end)
{
    const tc_pair_graph *graph = p->graph;
    tc_propagation *plan = p->plan;
    const uint32_t *pivot = choose_pivot(p, darts, end);
    for (const uint32_t *dart = darts; dart < end; dart++)
        if (dart != pivot && p->unknowns[tc_dart_head(graph, *dart)].slot == TC_SLOT_ZERO)
            add_parameter(p, tc_dart_head(graph, *dart));
    tc_step *step = &plan->steps[plan->length++];
    const uint32_t sign = pivot ? tc_dart_entry(graph, *pivot) % 2 : 1;
    for (uint32_t count = 0; darts < end; darts++) {
        if (tc_dart_entry(graph, *darts) > 1)
            step->kind = TC_STEP_WEIGHTED;
        if (darts == pivot)
            continue;
        step->source[count] = p->unknowns[tc_dart_head(graph, *darts)].slot;
        step->entry[count] = tc_dart_entry(graph, *darts) ^ !sign;
        step->last_use |= (uint8_t)(read_unknown(p, tc_dart_head(graph, *darts)) << count++);
    }
    if (pivot) {
        step->entry[TC_STEP_SOURCES - 1] = tc_dart_entry(graph, *pivot) ^ sign;
        step->target = meet(p, tc_dart_head(graph, *pivot));
        read_unknown(p, tc_dart_head(graph, *pivot));
        plan->negative ^= (sign + p->parameters) % 2;
        p->seconds += (double)(p->parameters + 4) *
                      (step->kind == TC_STEP_SUM ? TC_SUM_SECONDS : 2 * TC_PRODUCT_SECONDS);
    } else {
        step->kind = TC_STEP_CONSTRAIN;
        plan->negative ^= --p->parameters % 2;
        p->seconds += TC_INVERSION_SECONDS +
                      TC_PRODUCT_SECONDS * (double)((plan->slots - p->spares) * p->parameters);
    }
}

tc_status tc_plan_propagation(tc_propagation *plan, tc_pass_cost *cost, const tc_pair_graph *graph)
{
    TC_SCOPED(tc_budget_clear) tc_budget scratch = tc_scratch_of(graph->budget);
    *plan = (tc_propagation){.slots = TC_SLOTS_RESERVED};
    planner p = {plan, graph};
    /* No vertex makes more than one step. */
    TC_TRY_RESERVE(graph->budget, plan->steps, graph->vertices);
    TC_TRY_RESERVE(&scratch, p.unknowns, graph->vertices);
    TC_TRY_RESERVE(&scratch, p.place, graph->vertices);
    TC_TRY_RESERVE(&scratch, p.spare, graph->vertices / 2);
    for (uint32_t v = 0, equations = 0; v < graph->vertices; v++)
        if (!graph->is_white[v]) {
            p.place[v] = 2 * equations++;
            plan_equation(&p, graph->darts + graph->first[v], graph->darts + graph->first[v + 1]);
        }
    plan->negative ^= tc_sort_permutation(p.place, graph->vertices);
    *cost = (tc_pass_cost){p.seconds, (double)plan->slots * (double)plan->parameters};
    return tc_budget_tick(graph->budget, 8 * graph->vertices, -1);
}
