/* Plans the steps of a propagation, and the size and sign of a frontal elimination. */
#include <string.h>

#include "base/memory.h"
#include "engine/determinant/schedule.h"

/* With the vertices in the order equation, unknown, equation, ... the Pfaffian is the determinant
 * of the equations. Unknowns are ordered as they are met, so the columns that remain are always
 * the parameters and then the unknowns not yet met; a pivot in column j has the sign (-1)^j. */
typedef struct planner {
    tc_schedule *schedule;
    const tc_kasteleyn *matrix;
    uint32_t *slot;  /* of each unknown; TC_SLOT_ZERO until it is met */
    uint32_t *place; /* of each vertex in that order */
    uint32_t *spare; /* a stack of released slots */
    size_t spares, parameters;
    uint32_t equations, unknowns;
} planner;

static uint32_t meet(planner *p, uint32_t unknown)
{
    p->place[unknown] = 2 * p->unknowns++ + 1;
    p->slot[unknown] = p->spares ? p->spare[--p->spares] : (uint32_t)p->schedule->slots++;
    return p->slot[unknown];
}

static bool is_unmet(const planner *p, uint32_t unknown)
{
    return unknown != TC_NO_VERTEX && p->slot[unknown] == TC_SLOT_ZERO;
}

static unsigned sides_to(const tc_vertex *vertex, uint32_t other, unsigned before_side)
{
    unsigned count = 0;
    for (unsigned side = 0; side < before_side; side++)
        count += vertex->next[side] == other;
    return count;
}

/* The side of the new unknown that is furthest ahead among those whose entry is 1 or -1. */
static unsigned pivot_side(const planner *p, const tc_vertex *equation)
{
    const tc_vertex *vertices = p->matrix->vertices;
    unsigned best = TC_SIDES;
    for (unsigned side = 0; side < TC_SIDES; side++) {
        const uint32_t unknown = equation->next[side];
        if (is_unmet(p, unknown) && !(equation->weight[side] & ~TC_WEIGHT_NEGATIVE) &&
            sides_to(equation, unknown, TC_SIDES) == 1 &&
            (best == TC_SIDES || vertices[unknown].turn > vertices[equation->next[best]].turn))
            best = side;
    }
    return best;
}

static bool release_if_done(planner *p, uint32_t unknown, uint32_t turn)
{
    const tc_vertex *vertices = p->matrix->vertices;
    for (unsigned side = 0; side < TC_SIDES; side++) {
        const uint32_t equation = vertices[unknown].next[side];
        if (equation != TC_NO_VERTEX && vertices[equation].turn > turn)
            return false;
    }
    p->spare[p->spares++] = p->slot[unknown];
    return true;
}

static void free_new_unknowns(planner *p, const tc_vertex *equation, unsigned pivot)
{
    tc_schedule *schedule = p->schedule;
    for (unsigned side = 0; side < TC_SIDES; side++)
        if (side != pivot && is_unmet(p, equation->next[side])) {
            schedule->steps[schedule->length++] =
                (tc_step){.kind = TC_STEP_FREE, .target = meet(p, equation->next[side])};
            if (++p->parameters > schedule->width)
                schedule->width = p->parameters;
        }
}

static tc_step gather_sources(planner *p, const tc_vertex *equation, unsigned pivot, unsigned sign)
{
    tc_step step = {.kind = TC_STEP_SUM};
    for (unsigned side = 0, count = 0; side < TC_SIDES; side++) {
        const uint32_t unknown = equation->next[side];
        if (side == pivot || unknown == TC_NO_VERTEX)
            continue;
        step.source[count] = p->slot[unknown];
        step.weight[count] = (uint8_t)(equation->weight[side] ^ sign);
        if (step.weight[count] & ~TC_WEIGHT_NEGATIVE)
            step.kind = TC_STEP_WEIGHTED;
        if (!sides_to(equation, unknown, side) && release_if_done(p, unknown, equation->turn))
            step.last_use |= (uint8_t)(1U << count);
        count++;
    }
    return step;
}

static void plan_constraint(planner *p, const tc_vertex *equation)
{
    tc_schedule *schedule = p->schedule;
    if (p->parameters == 0) {
        schedule->singular = true;
        return;
    }
    tc_step step = gather_sources(p, equation, TC_SIDES, 0);
    step.kind = TC_STEP_CONSTRAIN;
    schedule->steps[schedule->length++] = step;
    schedule->negative ^= --p->parameters % 2;
}

static void plan_definition(planner *p, const tc_vertex *equation, unsigned pivot)
{
    const unsigned sign = equation->weight[pivot];
    tc_step step = gather_sources(p, equation, pivot, sign ^ TC_WEIGHT_NEGATIVE);
    step.target = meet(p, equation->next[pivot]);
    /* An unknown that no other equation reads needs no row. */
    if (release_if_done(p, equation->next[pivot], equation->turn))
        step.target = TC_SLOT_SCRATCH;
    p->schedule->steps[p->schedule->length++] = step;
    p->schedule->negative ^= (sign != 0) ^ (p->parameters % 2);
}

static void plan_steps(planner *p, const tc_domino_graph *graph)
{
    const tc_kasteleyn *matrix = p->matrix;
    tc_schedule *schedule = p->schedule;
    for (size_t turn = 0; turn < matrix->size && !schedule->singular; turn++) {
        const tc_vertex *equation = &matrix->vertices[matrix->sweep[turn]];
        if (tc_domino_graph_colour(graph, equation->cell))
            continue;
        p->place[matrix->sweep[turn]] = 2 * p->equations++;
        const unsigned pivot = pivot_side(p, equation);
        free_new_unknowns(p, equation, pivot);
        if (pivot == TC_SIDES)
            plan_constraint(p, equation);
        else
            plan_definition(p, equation, pivot);
        /* Later equations see the parameters only through the rows in use. */
        schedule->singular |= p->parameters > schedule->slots - TC_SLOTS_RESERVED - p->spares;
    }
    schedule->singular |= p->equations != matrix->size / 2 || p->unknowns != p->equations;
    if (!schedule->singular)
        schedule->negative ^= tc_sort_permutation(p->place, matrix->size);
}

tc_status tc_schedule_propagation(tc_schedule *schedule, const tc_kasteleyn *matrix,
                                  const tc_domino_graph *graph, tc_error *error)
{
    /* No vertex makes more than one step. */
    *schedule = (tc_schedule){.slots = TC_SLOTS_RESERVED,
                              .steps = tc_alloc(matrix->size, sizeof *schedule->steps)};
    planner p = {.schedule = schedule,
                 .matrix = matrix,
                 .slot = tc_alloc_zero(matrix->size, sizeof *p.slot),
                 .place = tc_alloc(matrix->size, sizeof *p.place),
                 .spare = tc_alloc(matrix->size, sizeof *p.spare)};
    const bool allocated = schedule->steps && p.slot && p.place && p.spare;
    if (allocated)
        plan_steps(&p, graph);
    tc_free(p.slot);
    tc_free(p.place);
    tc_free(p.spare);
    return allocated ? TC_OK : tc_out_of_memory(error);
}

/* A vertex enters the front at its turn or with an earlier neighbour, side by side. */
tc_status tc_schedule_front(tc_schedule *schedule, const tc_kasteleyn *matrix, tc_error *error)
{
    *schedule = (tc_schedule){0};
    uint32_t *place = tc_alloc(matrix->size, sizeof *place);
    if (!place)
        return tc_out_of_memory(error);
    memset(place, 0xff, matrix->size * sizeof *place);
    uint32_t entered = 0;
    size_t most_open = 0;
    for (size_t turn = 0; turn < matrix->size; turn++) {
        const uint32_t vertex = matrix->sweep[turn];
        if (place[vertex] == TC_NO_VERTEX)
            place[vertex] = entered++;
        for (unsigned side = 0; side < TC_SIDES; side++) {
            const uint32_t next = matrix->vertices[vertex].next[side];
            if (next != TC_NO_VERTEX && place[next] == TC_NO_VERTEX)
                place[next] = entered++;
        }
        if (entered - turn > most_open)
            most_open = entered - turn;
    }
    /* The elimination stops once the waiting vertices outnumber the open ones by more than 2. */
    schedule->width = 2 * most_open + 2;
    schedule->negative = tc_sort_permutation(place, matrix->size);
    tc_free(place);
    return TC_OK;
}
