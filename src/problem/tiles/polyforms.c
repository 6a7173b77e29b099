/* Redelmeier's method. A shape grows from its first cell. Each neighbour is offered once: it is
 * taken or else refused for good, so no shape is made twice. */
#include <string.h>

#include "base/memory.h"
#include "problem/private.h"

typedef struct grower {
    size_t area;
    tc_lattice lattice;
    bool solid;
    const uint64_t *room;
    tc_polyform_fn receive;
    void *context;
    tc_spot *cells, *offered;
} grower;

static bool comes_before(tc_spot a, tc_spot b)
{
    for (unsigned axis = TC_AXES; axis-- > 0;)
        if (a.at[axis] != b.at[axis])
            return a.at[axis] < b.at[axis];
    return false;
}

static bool has_room(const grower *g, size_t size, tc_spot spot)
{
    for (size_t i = 0; i < size; i++)
        for (unsigned axis = 0; axis < TC_AXES; axis++) {
            const int64_t apart = spot.at[axis] - g->cells[i].at[axis];
            if ((uint64_t)(apart < 0 ? -apart : apart) >= g->room[axis])
                return false;
        }
    return true;
}

static tc_status grow(const grower *g, size_t size, size_t from, size_t offers)
{
    if (size == g->area)
        return g->receive(g->context, g->cells);
    for (size_t next = from; next < offers; next++) {
        if (!has_room(g, size, g->offered[next]))
            continue;
        g->cells[size] = g->offered[next];
        tc_spot around[TC_MAX_NEIGHBOURS];
        size_t more = offers;
        for (size_t i = size + 1 < g->area
                            ? tc_lattice_neighbours(around, g->lattice, g->solid, g->cells[size])
                            : 0;
             i-- > 0;) {
            size_t seen = 0;
            while (seen < offers && memcmp(&g->offered[seen], &around[i], sizeof *around) != 0)
                seen++;
            if (seen == offers && comes_before(g->cells[0], around[i]))
                g->offered[more++] = around[i];
        }
        TC_TRY(grow(g, size + 1, next + 1, more));
    }
    return TC_OK;
}

tc_status tc_each_polyform(size_t area, tc_lattice lattice, bool solid,
                           const uint64_t room[TC_AXES], tc_polyform_fn receive, void *context,
                           tc_error *error)
{
    if (area > tc_box_volume(room))
        return TC_OK;
    if (area > TC_MAX_POLYFORM)
        return tc_fail(error, TC_LIMIT, "polyforms have at most %d cells", TC_MAX_POLYFORM);
    grower g = {area,
                lattice,
                solid,
                room,
                receive,
                context,
                tc_alloc(area + 1, (1 + TC_MAX_NEIGHBOURS) * sizeof(tc_spot)),
                NULL};
    if (!g.cells)
        return tc_out_of_memory(error);
    g.offered = g.cells + area;
    tc_status status = TC_OK;
    for (int64_t odd = 0; odd <= (lattice == TC_LATTICE_TRIANGULAR) && status == TC_OK; odd++) {
        g.offered[0] = (tc_spot){{0, odd, 0}};
        status = grow(&g, 0, 0, 1);
    }
    tc_free(g.cells);
    return status;
}
