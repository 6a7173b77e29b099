/* Matches the first free vertex in every way, on bit sets. */
#include "request/request.h"

/* There are at most 135,135 perfect matchings of 14 vertices, and 140,152 matchings of 12. */
enum { MOST_VERTICES = 14, MOST_WITH_MONOMERS = 12 };

static uint64_t count_within(const uint32_t *neighbours, uint32_t free, bool monomers)
{
    const uint32_t rest = free & (free - 1);
    uint32_t partners = neighbours[__builtin_ctz(free)] & rest;
    if (!(rest & (rest - 1)))
        return (uint64_t)(partners != 0) + monomers;
    uint64_t count = monomers ? count_within(neighbours, rest, true) : 0;
    for (; partners; partners &= partners - 1)
        count += count_within(neighbours, rest ^ (partners & -partners), monomers);
    return count;
}

bool tc_count_small_graph(uint64_t *count, const tc_graph *graph, bool monomers)
{
    uint32_t neighbours[MOST_VERTICES] = {0};
    if (graph->vertices > (monomers ? MOST_WITH_MONOMERS : MOST_VERTICES))
        return false;
    for (size_t i = 0; i < graph->set_count; i++) {
        const uint32_t *ends = graph->members + 2 * i;
        if (graph->sets[i].weight != 1 || neighbours[ends[0]] >> ends[1] & 1)
            return false;
        neighbours[ends[0]] |= 1U << ends[1];
    }
    *count = !graph->vertices ? 1
             : !monomers && graph->vertices % 2
                 ? 0
                 : count_within(neighbours, (1U << graph->vertices) - 1, monomers);
    return true;
}
