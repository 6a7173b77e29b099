/* A graph or an exact cover that falls apart. Each component gets its own plan, so that a large
 * planar one is not held back by a small one that is not. Counts multiply, and statistics add. */
#include "reduce/reductions.h"

/* Small components are not worth a plan each, so they make one part together. */
typedef struct parts {
    size_t count;
    uint32_t *part, *row; /* of each vertex, and its number there */
    uint32_t *sizes;      /* by part */

    /* The shapes of part k are listed[first[k]] on, in the order of the tiles. Those that may stand
     * on any vertex are under the part after the last. */
    size_t *first;
    tc_placement *listed;
} parts;

static uint32_t find_root(uint32_t *parents, uint32_t vertex)
{
    for (; parents[vertex] != vertex; vertex = parents[vertex])
        parents[vertex] = parents[parents[vertex]];
    return vertex;
}

static tc_status find_parts(parts *found, const tc_task *task, tc_budget *budget)
{
    const size_t vertices = task->board.size[TC_ROW];
    TC_TRY_ARRAY(budget, uint32_t, roots, 5 * vertices);
    uint32_t *members = roots + vertices;
    *found = (parts){
        .part = roots + 2 * vertices, .row = roots + 3 * vertices, .sizes = roots + 4 * vertices};
    for (uint32_t vertex = 0; vertex < vertices; vertex++)
        roots[vertex] = vertex;
    for (const tc_tile *tile = task->tiles.tiles;
         tile != TC_END(task->tiles.tiles, task->tiles.count); tile++)
        for (const tc_shape *shape = tile->shapes; shape != TC_END(tile->shapes, tile->shape_count);
             shape++)
            for (size_t i = 1; i < tile->area && shape->footing == TC_FOOTING_ROW; i++) {
                const uint32_t a = find_root(roots, shape->row),
                               b = find_root(roots,
                                             shape->row + (uint32_t)shape->cells[i].at[TC_ROW]);
                roots[a > b ? a : b] = a < b ? a : b;
            }
    for (uint32_t vertex = 0; vertex < vertices; vertex++)
        members[find_root(roots, vertex)]++;
    const uint64_t small = tc_threshold(TC_SMALL_COMPONENT);
    /* A root is the first vertex of its component. */
    for (uint32_t vertex = 0, first_small = UINT32_MAX; vertex < vertices; vertex++) {
        uint32_t leader = find_root(roots, vertex);
        if (members[leader] <= small)
            leader = first_small = leader < first_small ? leader : first_small;
        found->part[vertex] = leader == vertex ? (uint32_t)found->count++ : found->part[leader];
        found->row[vertex] = found->sizes[found->part[vertex]]++;
    }
    return TC_OK;
}

static size_t part_of(const parts *found, const tc_shape *shape)
{
    return shape->footing == TC_FOOTING_ROW ? found->part[shape->row] : found->count;
}

static tc_status sort_shapes(parts *found, const tc_tiles *tiles, tc_budget *budget)
{
    TC_TRY_RESERVE(budget, found->first, found->count + 3);
    for (size_t t = 0; t < tiles->count; t++)
        for (size_t s = 0; s < tiles->tiles[t].shape_count; s++)
            found->first[part_of(found, tiles->tiles[t].shapes + s) + 2]++;
    for (size_t k = 0; k <= found->count; k++)
        found->first[k + 2] += found->first[k + 1];
    TC_TRY_RESERVE(budget, found->listed, found->first[found->count + 2]);
    for (uint32_t t = 0; t < tiles->count; t++)
        for (uint32_t s = 0; s < tiles->tiles[t].shape_count; s++)
            found->listed[found->first[part_of(found, tiles->tiles[t].shapes + s) + 1]++] =
                (tc_placement){t, s};
    return TC_OK;
}

/* Its memory is the budget's, and it borrows the weights. In each tile, the shapes that may stand
 * anywhere come first. */
static tc_status make_part(tc_task *own, const tc_task *task, const parts *found, size_t k,
                           tc_budget *budget)
{
    const tc_placement *next = found->listed + found->first[k],
                       *end = found->listed + found->first[k + 1];
    const tc_placement *common = found->listed + found->first[found->count],
                       *common_end = found->listed + found->first[found->count + 1];
    const size_t count = (size_t)(end - next + common_end - common);
    *own = *task;
    own->board.size[TC_ROW] = found->sizes[k];
    TC_TRY_ARRAY(budget, tc_tile, tiles, tc_least(count, task->tiles.count));
    TC_TRY_ARRAY(budget, tc_shape, shape, count);
    own->tiles = (tc_tiles){.tiles = tiles};
    for (uint32_t last = 0; next < end || common < common_end; shape++) {
        const bool is_common = next == end || (common < common_end && common->tile <= next->tile);
        const tc_placement *listed = is_common ? common++ : next++;
        const tc_tile *tile = task->tiles.tiles + listed->tile;
        if (!own->tiles.count || listed->tile != last) {
            tc_tile *copy = own->tiles.tiles + own->tiles.count++;
            *copy = *tile;
            last = listed->tile;
            copy->shapes = shape;
            copy->shape_count = 0;
        }
        own->tiles.tiles[own->tiles.count - 1].shape_count++;
        const tc_shape *old = tile->shapes + listed->shape;
        *shape = *old;
        if (is_common)
            continue;
        shape->row = found->row[old->row];
        TC_TRY_ARRAY(budget, tc_point, cells, tile->area);
        shape->cells = cells;
        for (size_t i = 0; i < tile->area; i++)
            cells[i].at[TC_ROW] = found->row[old->row + old->cells[i].at[TC_ROW]] - shape->row;
        shape->extent[TC_ROW] = shape->cells[tile->area - 1].at[TC_ROW] + 1;
    }
    return TC_OK;
}

static bool applies(const tc_query *query)
{
    const tc_task *task = query->task;
    if (task->board.lattice != TC_LATTICE_NONE || task->statistics > 1 ||
        task->board.size[TC_ROW] <= tc_threshold(TC_SMALL_COMPONENT))
        return false;
    const tc_run run = tc_run_without_limits(NULL);
    TC_SCOPED(tc_budget_clear) tc_budget budget = {.run = &run};
    parts found;
    return find_parts(&found, task, &budget) == TC_OK && found.count > 1;
}

/* The values of the parts so far. A split table starts at the sum of their least statistics, and a
 * total is followed by the count. */
typedef struct product {
    tc_integers values;
    int64_t least;
} product;

static void join_values(mpz_ptr joined, const tc_integers *so_far, const tc_integers *own,
                        tc_tally tally)
{
    mpz_srcptr a = so_far->values, b = own->values;
    if (tally == TC_TALLY_TOTAL) {
        mpz_mul(joined, a, b + 1);
        mpz_addmul(joined, a + 1, b);
        mpz_mul(joined + 1, a + 1, b + 1);
    } else if (!tc_tally_is_extreme(tally)) {
        for (size_t i = 0; i < so_far->length; i++)
            for (size_t j = 0; j < own->length && mpz_sgn(a + i); j++)
                mpz_addmul(joined + i + j, a + i, b + j);
    } else if (mpz_sgn(a + TC_EXTREME_EXISTS) && mpz_sgn(b + TC_EXTREME_EXISTS)) {
        mpz_mul(joined + TC_EXTREME_COUNT, a + TC_EXTREME_COUNT, b + TC_EXTREME_COUNT);
        mpz_add(joined + TC_EXTREME_BEST, a + TC_EXTREME_BEST, b + TC_EXTREME_BEST);
        mpz_set_ui(joined + TC_EXTREME_EXISTS, 1);
    }
}

static tc_status multiply_by_part(product *all, tc_task part, mpz_srcptr modulus, tc_work *work)
{
    const tc_tally tally = part.tally;
    TC_SCOPED(tc_integers_clear) tc_integers so_far = all->values;
    TC_SCOPED(tc_integers_clear) tc_integers own = {0};
    all->values = (tc_integers){0};
    all->least += tally == TC_TALLY_SPLIT ? tc_task_range(&part, 0).least : 0;
    TC_TRY(tc_integers_init(&own, tc_task_width(&part) + (tally == TC_TALLY_TOTAL), work->error));
    TC_TRY(tc_evaluate(own.values, &part, modulus, work));
    part.tally = TC_TALLY_COUNT;
    part.statistics = 0;
    if (tally == TC_TALLY_TOTAL)
        TC_TRY(tc_evaluate(own.values + 1, &part, modulus, work));
    if (!so_far.length) {
        all->values = own;
        own = (tc_integers){0};
        return TC_OK;
    }
    const size_t longer = tally == TC_TALLY_SPLIT ? so_far.length - 1 : 0;
    TC_TRY(tc_integers_init(&all->values, own.length + longer, work->error));
    join_values(all->values.values, &so_far, &own, tally);
    return TC_OK;
}

/* Either prices the parts, or multiplies their values. */
static tc_status take_parts(tc_cost *cost, product *all, const tc_query *query, const tc_work *work)
{
    tc_work timed = *work;
    const tc_run run = tc_work_run(&timed);
    TC_SCOPED(tc_budget_clear) tc_budget budget = {.run = &run};
    parts found;
    TC_TRY(find_parts(&found, query->task, &budget));
    TC_TRY(sort_shapes(&found, &query->task->tiles, &budget));
    for (size_t k = 0; k < found.count; k++) {
        TC_SCOPED(tc_budget_clear) tc_budget own = {.run = &run, .parent = &budget};
        tc_work turn = tc_work_turn(work, k, found.count);
        tc_task part;
        TC_TRY(make_part(&part, query->task, &found, k, &own));
        if (all) {
            TC_TRY(multiply_by_part(all, part, query->modulus, &turn));
            continue;
        }
        const double bits = query->modulus ? 0 : cost->bits;
        cost->bits = 0;
        TC_TRY(tc_price_part(cost, &part, query->modulus, &turn));
        cost->bits += bits;
    }
    return TC_OK;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_work *work)
{
    return take_parts(cost, NULL, query, work);
}

static tc_status count(mpz_ptr values, const tc_query *query, tc_work *work)
{
    const tc_task *task = query->task;
    product all = {0};
    const tc_status status = take_parts(NULL, &all, query, work);
    const int64_t shift =
        task->tally == TC_TALLY_SPLIT ? tc_task_range(task, 0).least - all.least : 0;
    for (int64_t k = 0, width = (int64_t)tc_task_width(task); status == TC_OK && k < width; k++)
        if (k + shift >= 0 && k + shift < (int64_t)all.values.length)
            mpz_swap(values + k, all.values.values + k + shift);
    tc_integers_clear(&all.values);
    return status;
}

const tc_reduction tc_components_reduction = {.name = "the components",
                                              .supports = TC_GRAPH | TC_OTHER_TILES | TC_WRAP |
                                                          TC_WEIGHTS | TC_NAMES | TC_TALLIES |
                                                          TC_MAXIMAL,
                                              .is_step = true,
                                              .applies = applies,
                                              .estimate = estimate,
                                              .count = count};
