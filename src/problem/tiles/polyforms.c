/* Redelmeier's method. A shape grows from its first cell. Each neighbour is offered once: it is
 * taken or else refused for good, so no shape is made twice. */
#include "problem/private.h"

typedef struct grower {
    const tc_tile_model *model;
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
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            if ((uint64_t)imaxabs(spot.at[axis] - g->cells[i].at[axis]) >= g->room[axis])
                return false;
    return true;
}

/* Adds the neighbours of a cell that have not been offered yet, and returns how many now have. */
static size_t offer_neighbours(const grower *g, tc_spot cell, size_t offers)
{
    const tc_tile_list *list = g->model->list;
    tc_spot around[TC_MAX_NEIGHBOURS];
    for (size_t i = tc_lattice_neighbours(around, list->lattice, list->solid, cell); i-- > 0;) {
        size_t seen = 0;
        while (seen < offers && memcmp(&g->offered[seen], &around[i], sizeof *around) != 0)
            seen++;
        if (seen == offers && comes_before(g->cells[0], around[i]))
            g->offered[offers++] = around[i];
    }
    return offers;
}

static tc_status grow(const grower *g, size_t size, size_t from, size_t offers)
{
    for (size_t next = from; next < offers; next++) {
        if (!has_room(g, size, g->offered[next]))
            continue;
        g->cells[size] = g->offered[next];
        TC_TRY(size + 1 == g->model->area
                   ? g->receive(g->context, g->cells)
                   : grow(g, size + 1, next + 1, offer_neighbours(g, g->cells[size], offers)));
    }
    return TC_OK;
}

tc_status tc_each_polyform(const tc_tile_model *model, const uint64_t room[TC_AXES],
                           tc_polyform_fn receive, void *context, tc_error *error)
{
    if (model->area > tc_box_volume(room))
        return TC_OK;
    if (model->area > TC_MAX_POLYFORM)
        return tc_fail(error, TC_LIMIT, "polyforms have at most %d cells", TC_MAX_POLYFORM);
    TC_SCOPED(tc_free_at)
    tc_spot *spots = tc_alloc(model->area + 1, (1 + TC_MAX_NEIGHBOURS) * sizeof *spots);
    if (!spots)
        return tc_out_of_memory(error);
    const grower g = {model, room, receive, context, spots, spots + model->area};
    /* The first of some triangles may have its apex up or down. */
    for (int64_t odd = 0; odd <= (model->list->lattice == TC_LATTICE_TRIANGULAR); odd++) {
        g.offered[0] = (tc_spot){{0, odd, 0}};
        TC_TRY(grow(&g, 0, 0, 1));
    }
    return TC_OK;
}
