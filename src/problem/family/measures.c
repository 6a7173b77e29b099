/* Hands each shape the weights and statistics that are about it.
 *
 * Whether a measure is about a shape is asked of the items as they were written, never of a list
 * made for the board. A value that is the same at every place is worked out here, once. */
#include <string.h>

#include "base/memory.h"
#include "problem/private.h"

/* The items of --tiles and of one measure, at one m and n. */
typedef struct selection {
    const tc_problem *problem;
    const tc_measure *measure;
    tc_model *given, *chosen;
} selection;

/* The item of --tiles that a measure's item means: one that has its shape as it was written, and
 * for choice one that is written alike, or else has no name. */
static const tc_model *find_meant(const selection *choice, const tc_model *model)
{
    const tc_model *found = NULL;
    for (size_t i = 0; i < choice->problem->tiles.count; i++) {
        const tc_model *given = &choice->given[i];
        if (model->kind >= TC_TILES_POLYFORMS ? given->kind != model->kind
                                              : !tc_model_has(given, &model->shape, model->area))
            continue;
        if (!given->item->named && strcmp(given->item->name, model->item->name) == 0)
            return given;
        if (!found || (found->item->named && !given->item->named))
            found = given;
    }
    return found;
}

/* It needs clearing even on failure. */
static tc_status select_items(selection *choice, const tc_problem *problem,
                              const tc_measure *measure, const tc_bindings *at, tc_error *error)
{
    const tc_tile_list *tiles = &problem->tiles, *list = &measure->tiles;
    *choice =
        (selection){problem, measure, tc_alloc_zero(tiles->count + list->count, sizeof(tc_model))};
    if (!choice->given)
        return tc_out_of_memory(error);
    choice->chosen = choice->given + tiles->count;
    for (size_t i = 0; measure->chosen != TC_CHOSEN_ALL && i < tiles->count; i++)
        TC_TRY(tc_model_init(&choice->given[i], &tiles->items[i],
                             tc_item_freedom(tiles, &tiles->items[i]), at, error));
    for (size_t i = 0; i < list->count; i++) {
        const tc_tile_item *item = &list->items[i];
        tc_model *model = &choice->chosen[i];
        TC_TRY(tc_model_init(model, item, tc_item_freedom(list, item), at, error));
        const tc_model *meant = item->is_oriented ? NULL : find_meant(choice, model);
        if (meant && meant->freedom.orient != item->orient) {
            tc_model_clear(model);
            TC_TRY(tc_model_init(model, item, meant->freedom, at, error));
        }
    }
    return TC_OK;
}

static void clear_selection(selection *choice)
{
    for (size_t i = choice->problem->tiles.count + choice->measure->tiles.count;
         choice->given && i-- > 0;)
        tc_model_clear(&choice->given[i]);
    tc_free(choice->given);
}

/* Whether an item of --tiles, or with `unnamed` one that has no name, has this shape. */
static bool is_given(const selection *choice, const tc_shape *shape, size_t area, bool unnamed)
{
    for (size_t i = 0; i < choice->problem->tiles.count; i++)
        if (!(unnamed && choice->given[i].item->named) &&
            tc_model_has(&choice->given[i], shape, area))
            return true;
    return false;
}

/* The same for any orientation of one tile. */
static bool is_model_given(const selection *choice, const tc_model *model, bool unnamed)
{
    const tc_freedom freedom = model->freedom;
    bool found = false;
    for (size_t s = 0; s < model->tile.shape_count; s++)
        found |= is_given(choice, &model->tile.shapes[s], model->area, unnamed);
    for (size_t turn = 0;
         model->kind == TC_TILES_BLOCK && turn < tc_block_turns(freedom.orient, freedom.solid);
         turn++) {
        tc_shape block = {0};
        tc_turn_block(block.extent, model->shape.extent, turn);
        found |= is_given(choice, &block, model->area, unnamed);
    }
    return found;
}

/* A named tile differs from every other, so a shape means it only where no unnamed one has that. */
static bool item_chooses(const selection *choice, const tc_model *model, const tc_tile *tile,
                         const tc_shape *shape)
{
    if (model->kind == TC_TILES_NAME)
        return tile->named && strcmp(tile->name, model->item->name) == 0;
    if (!tc_model_has(model, shape, tile->area))
        return false;
    return !tile->named ||
           !(is_given(choice, shape, tile->area, true) || is_model_given(choice, model, true));
}

static tc_shape domino_of(tc_chosen direction)
{
    return direction == TC_CHOSEN_HORIZONTAL ? (tc_shape){.extent = {1, 2, 1}}
                                             : (tc_shape){.extent = {2, 1, 1}};
}

static bool is_chosen(const selection *choice, const tc_tile *tile, const tc_shape *shape)
{
    const tc_chosen chosen = choice->measure->chosen;
    if (chosen == TC_CHOSEN_HORIZONTAL || chosen == TC_CHOSEN_VERTICAL) {
        const tc_shape domino = domino_of(chosen);
        return memcmp(shape->extent, domino.extent, sizeof domino.extent) == 0;
    }
    for (size_t i = 0; i < choice->measure->tiles.count; i++)
        if (item_chooses(choice, &choice->chosen[i], tile, shape))
            return true;
    return chosen == TC_CHOSEN_ALL;
}

static tc_status check_selection(const selection *choice, tc_error *error)
{
    const tc_chosen chosen = choice->measure->chosen;
    const tc_shape domino = domino_of(chosen);
    if (chosen != TC_CHOSEN_TILES && !is_given(choice, &domino, 2, false))
        return tc_fail(error, TC_INVALID, "it counts dominoes, and the tiles have no %s one",
                       chosen == TC_CHOSEN_HORIZONTAL ? "horizontal" : "vertical");
    for (size_t i = 0; i < choice->measure->tiles.count; i++) {
        const tc_model *model = &choice->chosen[i];
        if (model->kind < TC_TILES_POLYFORMS && !is_model_given(choice, model, false))
            return tc_fail(error, TC_INVALID, "%s is not among the tiles; add it to --tiles",
                           model->item->name);
    }
    return TC_OK;
}

tc_status tc_problem_check_measure(const tc_problem *problem, const tc_measure *measure,
                                   tc_error *error)
{
    if (measure->chosen == TC_CHOSEN_ALL || measure->chosen == TC_CHOSEN_CROSSINGS ||
        tc_tile_list_uses(&problem->tiles) || tc_tile_list_uses(&measure->tiles))
        return TC_OK;
    selection choice;
    tc_status status = select_items(&choice, problem, measure, &(tc_bindings){{0}}, error);
    if (status == TC_OK)
        status = check_selection(&choice, error);
    clear_selection(&choice);
    return status;
}

/* One measure on its way to the shapes of a task. */
typedef struct measuring {
    tc_task *task;
    bool literally;
    tc_budget *budget;
    const tc_expression *value; /* NULL for 1 */
    size_t statistic;           /* TC_MAX_STATISTICS for a weight */
} measuring;

/* Leaves the value to be found at each placement. */
static tc_status defer(const measuring *work, tc_shape *shape, const tc_bindings *at)
{
    if (!shape->by_place) {
        const size_t room = work->task->tiles.source.problem->weight_count;
        shape->by_place = tc_alloc(1, tc_by_place_size(room));
        if (!shape->by_place)
            return tc_out_of_memory(work->budget->run->error);
        *shape->by_place = (tc_by_place){.at = *at, .period = {1, 1, 1}};
    }
    if (work->statistic < TC_MAX_STATISTICS)
        shape->by_place->scores[work->statistic] = work->value;
    else
        shape->by_place->factors[shape->by_place->factor_count++] = work->value;
    return TC_OK;
}

static tc_status measure_shape(const measuring *work, tc_shape *shape, size_t area)
{
    const bool is_weight = work->statistic == TC_MAX_STATISTICS;
    if (!work->value) {
        shape->score[work->statistic] = 1;
        return TC_OK;
    }
    tc_bindings at = work->task->tiles.source.at;
    bool constant = !work->literally;
    at.value[TC_VAR_AREA] = area;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        at.value[TC_VAR_H + axis] = shape->extent[axis];
        constant &= tc_expression_period(work->value, TC_VAR_R + axis) == 1;
    }
    if (!constant)
        return defer(work, shape, &at);
    mpz_t value;
    mpz_init(value);
    tc_status status = tc_expression_value(value, work->value, &at, work->budget);
    /* A shape that has no value is a mistake only if it has a placement. */
    if (status == TC_INVALID ||
        (status == TC_OK && !is_weight && mpz_cmpabs_ui(value, TC_MAX_SCORE) > 0))
        status = defer(work, shape, &at);
    else if (status == TC_OK && is_weight)
        status = tc_shape_scale(shape, value, work->budget->run->error);
    else if (status == TC_OK)
        shape->score[work->statistic] = (int32_t)mpz_get_si(value);
    if (status == TC_OK)
        status = tc_budget_charge(work->budget, (double)mpz_size(value) * sizeof(mp_limb_t));
    mpz_clear(value);
    return status;
}

/* Tiles that are not listed can take only a statistic that is the same for all of them. */
static bool is_uniform(const measuring *work, const tc_measure *measure)
{
    const tc_tile_kind set = work->task->tiles.source.problem->tiles.items->kind;
    bool of_all = measure->chosen == TC_CHOSEN_ALL;
    for (size_t i = 0; i < measure->tiles.count; i++)
        of_all |= measure->tiles.items[i].kind == set && !measure->tiles.items[i].is_oriented;
    return work->statistic < TC_MAX_STATISTICS &&
           (measure->chosen == TC_CHOSEN_CROSSINGS ||
            (of_all && !(tc_expression_uses(measure->value) & ~(unsigned)TC_OF_FAMILY)));
}

static tc_status apply(measuring *work, const tc_measure *measure, size_t statistic)
{
    tc_tiles *tiles = &work->task->tiles;
    tc_error *error = work->budget->run->error;
    work->value = measure->value;
    work->statistic = statistic;
    if (tiles->unlisted && !is_uniform(work, measure))
        return tc_fail(error, TC_LIMIT,
                       "this weight or statistic needs each tile listed, and they pass the limit "
                       "of 2^22 cells");
    selection choice;
    tc_status status =
        select_items(&choice, tiles->source.problem, measure, &tiles->source.at, error);
    for (tc_tile *tile = tiles->tiles; tile != TC_END(tiles->tiles, tiles->count); tile++)
        for (size_t s = 0; s < tile->shape_count && status == TC_OK; s++)
            if (is_chosen(&choice, tile, &tile->shapes[s]) &&
                (statistic == TC_MAX_STATISTICS || !tc_shape_is_forbidden(&tile->shapes[s])))
                status = measure_shape(work, &tile->shapes[s], tile->area);
    clear_selection(&choice);
    return status;
}

static void drop_forbidden_shapes(tc_tiles *tiles)
{
    size_t kept_tiles = 0;
    for (size_t t = 0; t < tiles->count; t++) {
        tc_tile tile = tiles->tiles[t];
        size_t kept = 0;
        for (size_t s = 0; s < tile.shape_count; s++)
            if (tc_shape_is_forbidden(&tile.shapes[s]))
                tc_shape_clear(&tile.shapes[s]);
            else
                tile.shapes[kept++] = tile.shapes[s];
        if (kept < tile.shape_count)
            tiles->every = TC_EVERY_NONE;
        tile.shape_count = kept;
        if (kept || tile.min_copies)
            tiles->tiles[kept_tiles++] = tile;
        else
            tc_tile_clear(&tile);
    }
    tiles->count = kept_tiles;
}

tc_status tc_problem_measure(tc_task *task, bool literally, tc_budget *budget)
{
    const tc_problem *problem = task->tiles.source.problem;
    measuring work = {task, literally, budget};
    if (!problem->weight_count && !task->statistics)
        return TC_OK;
    for (size_t i = 0; i < problem->weight_count; i++)
        TC_TRY(apply(&work, &problem->weights[i], TC_MAX_STATISTICS));
    /* The group of symmetries is that of the tiles as they were written. */
    if (problem->weight_count && !task->up_to_symmetry)
        drop_forbidden_shapes(&task->tiles);
    for (size_t i = 0; i < task->statistics; i++)
        TC_TRY(apply(&work, &problem->statistics[i], i));
    for (size_t t = 0; t < task->tiles.count; t++)
        for (size_t s = 0; s < task->tiles.tiles[t].shape_count; s++)
            TC_TRY(tc_shape_survey(&task->tiles.tiles[t].shapes[s], &task->tiles.tiles[t], task,
                                   budget));
    return TC_OK;
}
