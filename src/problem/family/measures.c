/* Hands each shape the weights and statistics that are about it.
 *
 * Whether a measure is about a shape is asked of the items as they were written, never of a list
 * made for the board. A value that is the same at every place is worked out here, once. */
#include "problem/private.h"

/* The items of --tiles and of one measure, at one m and n. */
typedef struct selection {
    const tc_measure *measure;
    tc_tile_model *given, *chosen;
    size_t given_count;
} selection;

/* The item of --tiles that a measure's item means: one that has its shape as it was written, and
 * for choice one that is written alike, or else has no name. */
static const tc_tile_model *find_meant(const selection *choice, const tc_tile_model *model)
{
    const tc_tile_model *found = NULL;
    for (const tc_tile_model *given = choice->given; given < choice->given + choice->given_count;
         given++) {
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

static tc_status select_items(selection *choice, const tc_problem *problem,
                              const tc_measure *measure, const tc_bindings *at, tc_arena *arena,
                              tc_error *error)
{
    *choice = (selection){measure, .given_count = problem->tiles.count};
    if (measure->chosen == TC_CHOSEN_ALL)
        return TC_OK;
    TC_TRY(tc_list_models(&choice->given, &problem->tiles, at, arena, error));
    TC_TRY(tc_list_models(&choice->chosen, &measure->tiles, at, arena, error));
    for (tc_tile_model *model = choice->chosen; model < choice->chosen + measure->tiles.count;
         model++) {
        const tc_tile_model *meant = model->item->is_oriented ? NULL : find_meant(choice, model);
        if (meant && meant->orient != model->orient) {
            model->orient = meant->orient;
            TC_TRY(tc_model_make(model, at, arena, error));
        }
    }
    return TC_OK;
}

/* Whether an item of --tiles, or with `unnamed` one that has no name, has this shape. */
static bool is_given(const selection *choice, const tc_shape *shape, size_t area, bool unnamed)
{
    for (size_t i = 0; i < choice->given_count; i++)
        if (!(unnamed && choice->given[i].item->named) &&
            tc_model_has(&choice->given[i], shape, area))
            return true;
    return false;
}

/* The same for any orientation of one tile. */
static bool is_model_given(const selection *choice, const tc_tile_model *model, bool unnamed)
{
    bool found = false;
    for (size_t s = 0; s < model->tile.shape_count; s++)
        found |= is_given(choice, &model->tile.shapes[s], model->area, unnamed);
    for (size_t turn = 0; model->kind == TC_TILES_BLOCK && turn < model->turns; turn++) {
        const tc_shape block = tc_turned_block(model->shape.extent, turn);
        found |= is_given(choice, &block, model->area, unnamed);
    }
    return found;
}

/* A named tile differs from every other, so a shape means it only where no unnamed one has that. */
static bool item_chooses(const selection *choice, const tc_tile_model *model, const tc_tile *tile,
                         const tc_shape *shape)
{
    if (model->kind == TC_TILES_NAME)
        return tile->named && strcmp(tile->name, model->item->name) == 0;
    if (!tc_model_has(model, shape, tile->area))
        return false;
    return !tile->named ||
           !(is_given(choice, shape, tile->area, true) || is_model_given(choice, model, true));
}

static const tc_shape dominoes[] = {
    [TC_CHOSEN_HORIZONTAL] = {.extent = {1, 2, 1}}, [TC_CHOSEN_VERTICAL] = {.extent = {2, 1, 1}}};

static bool is_chosen(const selection *choice, const tc_tile *tile, const tc_shape *shape)
{
    const tc_chosen chosen = choice->measure->chosen;
    if (chosen == TC_CHOSEN_HORIZONTAL || chosen == TC_CHOSEN_VERTICAL)
        return memcmp(shape->extent, dominoes[chosen].extent, sizeof shape->extent) == 0;
    for (size_t i = 0; chosen == TC_CHOSEN_TILES && i < choice->measure->tiles.count; i++)
        if (item_chooses(choice, &choice->chosen[i], tile, shape))
            return true;
    return chosen == TC_CHOSEN_ALL;
}

tc_status tc_problem_check_measure(const tc_problem *problem, const tc_measure *measure,
                                   tc_error *error)
{
    const tc_chosen chosen = measure->chosen;
    if (chosen == TC_CHOSEN_ALL || chosen == TC_CHOSEN_CROSSINGS ||
        tc_tile_list_uses(&problem->tiles) || tc_tile_list_uses(&measure->tiles))
        return TC_OK;
    TC_SCOPED(tc_arena_clear) tc_arena arena = {0};
    selection choice;
    TC_TRY(select_items(&choice, problem, measure, &(tc_bindings){{0}}, &arena, error));
    if (chosen != TC_CHOSEN_TILES && !is_given(&choice, &dominoes[chosen], 2, false))
        return tc_fail(error, TC_INVALID, "it counts dominoes, and the tiles have no %s one",
                       chosen == TC_CHOSEN_HORIZONTAL ? "horizontal" : "vertical");
    for (const tc_tile_model *model = choice.chosen; model < choice.chosen + measure->tiles.count;
         model++)
        if (model->kind < TC_TILES_POLYFORMS && !is_model_given(&choice, model, false))
            return tc_fail(error, TC_INVALID, "%s is not among the tiles; add it to --tiles",
                           model->item->name);
    return TC_OK;
}

/* One measure on its way to the shapes of a task. */
typedef struct measuring {
    tc_tiles *tiles;
    bool literally;
    tc_budget *budget;
    const tc_measure *measure;
    size_t statistic;         /* TC_MAX_STATISTICS for a weight */
    uint64_t period[TC_AXES]; /* of its value */
} measuring;

/* Leaves the value to be found at each placement. */
static tc_status defer(const measuring *work, tc_shape *shape, const tc_bindings *at)
{
    if (!shape->by_place) {
        const size_t bytes = tc_by_place_size(work->tiles->source.problem->weight_count);
        if (!(shape->by_place = tc_arena_alloc(&work->tiles->arena, 1, bytes)))
            return tc_out_of_memory(work->budget->run->error);
        *shape->by_place = (tc_by_place){.at = *at, .period = {1, 1, 1}};
    }
    tc_by_place *varying = shape->by_place;
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        varying->period[axis] = tc_joint_period(varying->period[axis], work->period[axis]);
    if (work->statistic < TC_MAX_STATISTICS)
        varying->scores[work->statistic] = work->measure->value;
    else
        varying->factors[varying->factor_count++] = work->measure->value;
    return TC_OK;
}

static tc_status measure_shape(const measuring *work, tc_shape *shape, size_t area)
{
    const bool is_weight = work->statistic == TC_MAX_STATISTICS;
    if (!work->measure->value) {
        shape->score[work->statistic] = 1;
        return TC_OK;
    }
    tc_bindings at = work->tiles->source.at;
    at.value[TC_VAR_AREA] = area;
    memcpy(&at.value[TC_VAR_H], shape->extent, sizeof shape->extent);
    if (work->literally || tc_box_volume(work->period) != 1)
        return defer(work, shape, &at);
    TC_INTEGER(value);
    const tc_status status = tc_expression_value(value, work->measure->value, &at, work->budget);
    /* A shape that has no value is a mistake only if it has a placement. */
    if (status == TC_INVALID ||
        (status == TC_OK && !is_weight && mpz_cmpabs_ui(value, TC_MAX_SCORE) > 0))
        return defer(work, shape, &at);
    TC_TRY(status);
    TC_TRY(tc_budget_charge(work->budget, (double)mpz_size(value) * sizeof(mp_limb_t)));
    if (is_weight)
        return tc_shape_scale(shape, value, &work->tiles->arena, work->budget->run->error);
    shape->score[work->statistic] = (int32_t)mpz_get_si(value);
    return TC_OK;
}

/* Tiles that are not listed can take only a statistic that is the same for all of them. */
static bool is_uniform(const tc_measure *statistic, tc_tile_kind set)
{
    bool of_all = statistic->chosen == TC_CHOSEN_ALL || statistic->chosen == TC_CHOSEN_CROSSINGS;
    for (size_t i = 0; i < statistic->tiles.count; i++)
        of_all |= statistic->tiles.items[i].kind == set && !statistic->tiles.items[i].is_oriented;
    return of_all && !(tc_expression_uses(statistic->value) & ~(unsigned)TC_OF_FAMILY);
}

static tc_status apply(measuring work)
{
    const tc_tiles *tiles = work.tiles;
    const tc_problem *problem = tiles->source.problem;
    const bool is_weight = work.statistic == TC_MAX_STATISTICS;
    tc_error *error = work.budget->run->error;
    if (tiles->unlisted && (is_weight || !is_uniform(work.measure, problem->tiles.items->kind)))
        return tc_fail(error, TC_LIMIT,
                       "this weight or statistic needs each tile listed, and they pass the limit "
                       "of 2^22 cells");
    for (unsigned axis = 0; work.measure->value && axis < TC_AXES; axis++)
        work.period[axis] = tc_expression_period(work.measure->value, TC_VAR_R + axis);
    TC_SCOPED(tc_arena_clear) tc_arena arena = {0};
    selection choice;
    TC_TRY(select_items(&choice, problem, work.measure, &tiles->source.at, &arena, error));
    for (tc_tile *tile = tiles->tiles; tile != TC_END(tiles->tiles, tiles->count); tile++)
        for (size_t s = 0; s < tile->shape_count; s++)
            if (is_chosen(&choice, tile, &tile->shapes[s]) &&
                (is_weight || !tc_shape_is_forbidden(&tile->shapes[s])))
                TC_TRY(measure_shape(&work, &tile->shapes[s], tile->area));
    return TC_OK;
}

static void drop_forbidden_shapes(tc_tiles *tiles)
{
    size_t kept_tiles = 0;
    for (size_t t = 0; t < tiles->count; t++) {
        tc_tile tile = tiles->tiles[t];
        size_t kept = 0;
        for (size_t s = 0; s < tile.shape_count; s++)
            if (!tc_shape_is_forbidden(&tile.shapes[s]))
                tile.shapes[kept++] = tile.shapes[s];
        if (kept < tile.shape_count)
            tiles->every = TC_EVERY_NONE;
        tile.shape_count = kept;
        if (kept || tile.min_copies)
            tiles->tiles[kept_tiles++] = tile;
    }
    tiles->count = kept_tiles;
}

tc_status tc_problem_measure(tc_task *task, bool literally, tc_budget *budget)
{
    tc_tiles *tiles = &task->tiles;
    const tc_problem *problem = tiles->source.problem;
    for (size_t i = 0; i < problem->weight_count; i++)
        TC_TRY(
            apply((measuring){tiles, literally, budget, &problem->weights[i], TC_MAX_STATISTICS}));
    /* The group of symmetries is that of the tiles as they were written. */
    if (problem->weight_count && !task->up_to_symmetry)
        drop_forbidden_shapes(tiles);
    for (size_t i = 0; i < task->statistics; i++)
        TC_TRY(apply((measuring){tiles, literally, budget, &problem->statistics[i], i}));
    for (const tc_tile *tile = tiles->tiles; tile != TC_END(tiles->tiles, tiles->count); tile++)
        for (size_t s = 0; s < tile->shape_count; s++)
            TC_TRY(tc_shape_survey(&tile->shapes[s], tile->area, task, budget));
    return TC_OK;
}
