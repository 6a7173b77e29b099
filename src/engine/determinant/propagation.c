/* Plans a propagation: the determinant of a bipartite graph, by the equations of a sweep.
 *
 * Each equation gives one unknown that has not been met in terms of earlier ones, so most pivots
 * are entries of the matrix as it was given, and need no inversion. An unknown that no equation
 * defines is a parameter, and an equation with no new unknown settles one.
 *
 * With the vertices in the order equation, unknown, equation, ... the Pfaffian is the determinant
 * of the equations. Unknowns are ordered as they are met, so the columns that remain are always
 * the parameters and then the unknowns not yet met; a pivot in column j has the sign (-1)^j. */
#include "engine/determinant/pfaffian.h"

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
    uint32_t equations, met;

    /* The equation in hand. */
    uint32_t heads[TC_STEP_SOURCES], entries[TC_STEP_SOURCES], degree;
} planner;

static uint32_t meet(planner *p, uint32_t vertex)
{
    p->place[vertex] = 2 * p->met++ + 1;
    return p->unknowns[vertex].slot =
               p->spares ? p->spare[--p->spares] : (uint32_t)p->plan->slots++;
}

/* True if that was the last time, which releases its slot. */
static bool read_unknown(planner *p, uint32_t vertex)
{
    unknown *own = &p->unknowns[vertex];
    if (++own->reads < p->graph->first[vertex + 1] - p->graph->first[vertex])
        return false;
    p->spare[p->spares++] = own->slot;
    return true;
}

/* Entries that are 1 or -1 become those of kind 0. */
static void take_equation(planner *p, uint32_t vertex)
{
    const tc_pair_graph *graph = p->graph;
    p->place[vertex] = 2 * p->equations++;
    p->degree = graph->first[vertex + 1] - graph->first[vertex];
    for (uint32_t i = 0; i < p->degree; i++) {
        const uint32_t dart = graph->darts[graph->first[vertex] + i];
        const tc_edge_kind *kind = tc_dart_kind(graph, dart);
        const bool is_unit = !kind->weight && !kind->seams && !kind->score;
        p->heads[i] = tc_dart_head(graph, dart);
        p->entries[i] = is_unit ? tc_dart_entry(graph, dart) % 2 : tc_dart_entry(graph, dart);
    }
}

/* The edge to a new unknown that no other edge repeats, and a unit if one is; or the degree. */
static uint32_t choose_pivot(const planner *p)
{
    uint32_t best = p->degree;
    for (uint32_t i = 0; i < p->degree; i++) {
        if (p->unknowns[p->heads[i]].slot != TC_SLOT_ZERO)
            continue;
        unsigned edges = 0;
        for (uint32_t j = 0; j < p->degree; j++)
            edges += p->heads[j] == p->heads[i];
        if (edges == 1 && (best == p->degree || p->entries[i] < p->entries[best]))
            best = i;
    }
    return best;
}

static void free_new_unknowns(planner *p, uint32_t pivot)
{
    tc_propagation *plan = p->plan;
    for (uint32_t i = 0; i < p->degree; i++)
        if (i != pivot && p->unknowns[p->heads[i]].slot == TC_SLOT_ZERO) {
            plan->steps[plan->length++] =
                (tc_step){.kind = TC_STEP_FREE, .target = meet(p, p->heads[i])};
            plan->work.sums += (double)plan->slots;
            if (++p->parameters > plan->parameters)
                plan->parameters = p->parameters;
        }
}

static tc_step gather_sources(planner *p, uint32_t pivot, uint32_t sign)
{
    tc_step step = {.kind = TC_STEP_SUM};
    for (uint32_t i = 0, count = 0; i < p->degree; i++) {
        if (p->entries[i] > 1)
            step.kind = TC_STEP_WEIGHTED;
        if (i == pivot)
            continue;
        step.source[count] = p->unknowns[p->heads[i]].slot;
        step.entry[count] = p->entries[i] ^ sign;
        step.last_use |= (uint8_t)(read_unknown(p, p->heads[i]) << count++);
    }
    return step;
}

/* There is a parameter to settle, since the equations so far have their partners. */
static void plan_constraint(planner *p)
{
    tc_propagation *plan = p->plan;
    tc_step step = gather_sources(p, p->degree, 0);
    step.kind = TC_STEP_CONSTRAIN;
    plan->steps[plan->length++] = step;
    plan->negative ^= --p->parameters % 2;
    plan->work.products += (double)(plan->slots - p->spares) * (double)p->parameters;
    plan->work.inversions++;
}

static void plan_definition(planner *p, uint32_t pivot)
{
    tc_propagation *plan = p->plan;
    const uint32_t sign = p->entries[pivot] % 2;
    tc_step step = gather_sources(p, pivot, !sign);
    step.entry[TC_STEP_SOURCES - 1] = p->entries[pivot] ^ sign;
    step.target = meet(p, p->heads[pivot]);
    /* An unknown that no other equation reads needs no row. */
    if (read_unknown(p, p->heads[pivot]))
        step.target = TC_SLOT_SCRATCH;
    plan->steps[plan->length++] = step;
    plan->negative ^= (sign + p->parameters) % 2;
    plan->work.sums += (double)p->parameters;
    plan->work.products += step.kind == TC_STEP_WEIGHTED ? (double)p->parameters + 4 : 0;
}

tc_status tc_plan_propagation(tc_propagation *plan, const tc_pair_graph *graph)
{
    *plan = (tc_propagation){.slots = TC_SLOTS_RESERVED};
    for (size_t v = 0; v < graph->vertices; v++)
        if (!graph->is_white[v] && graph->first[v + 1] - graph->first[v] > TC_STEP_SOURCES)
            return TC_OK;
    planner p = {plan, graph};
    /* No vertex makes more than one step. */
    if (!TC_BUDGET_RESERVE(graph->budget, plan->steps, graph->vertices) ||
        !TC_BUDGET_RESERVE(graph->budget, p.unknowns, graph->vertices) ||
        !TC_BUDGET_RESERVE(graph->budget, p.place, graph->vertices) ||
        !TC_BUDGET_RESERVE(graph->budget, p.spare, graph->vertices / 2))
        return TC_LIMIT;
    for (uint32_t v = 0; v < graph->vertices; v++) {
        if (graph->is_white[v])
            continue;
        take_equation(&p, v);
        const uint32_t pivot = choose_pivot(&p);
        free_new_unknowns(&p, pivot);
        if (pivot == p.degree)
            plan_constraint(&p);
        else
            plan_definition(&p, pivot);
    }
    plan->negative ^= tc_sort_permutation(p.place, graph->vertices);
    plan->work.steps = (double)plan->length;
    plan->work.vectors = (double)plan->slots * (double)plan->parameters;
    tc_budget_free(graph->budget, p.unknowns);
    tc_budget_free(graph->budget, p.place);
    tc_budget_free(graph->budget, p.spare);
    return tc_budget_tick(graph->budget, 8 * graph->vertices, -1);
}
