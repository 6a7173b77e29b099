/* Whether a count in a box depends on mirror images.
 *
 * A tile may be turned and flipped unless the user says otherwise. But no hand can turn a solid
 * piece into its mirror image, so where that matters the default would be a guess. */
#include "base/memory.h"
#include "problem/private.h"

static bool is_unsaid(const tc_tile_list *list, const tc_tile_item *item)
{
    return !list->is_oriented && !item->is_oriented && item->orient == TC_ORIENT_ALL;
}

static bool is_plain(const tc_tile_item *item)
{
    return !item->named && !tc_item_is_limited(item);
}

/* Sets `lost` unless the list still has a shape of one item, just as freely, when its items may
 * only turn. */
static tc_status check_shape(bool *lost, const tc_tile_list *list, const tc_tile_item *original,
                             const tc_shape *shape, const tc_bindings *at, tc_error *error)
{
    tc_status status = TC_OK;
    *lost = true;
    for (size_t i = 0; i < list->count && status == TC_OK && *lost; i++) {
        const tc_tile_item *item = &list->items[i];
        if (item != original && !(is_plain(item) && is_plain(original)))
            continue;
        tc_freedom freedom = tc_item_freedom(list, item);
        freedom.orient = is_unsaid(list, item) ? TC_ORIENT_ROTATE : freedom.orient;
        tc_model model;
        status = tc_model_init(&model, item, freedom, at, error);
        *lost = !tc_model_has(&model, shape, original->area);
        tc_model_clear(&model);
    }
    return status;
}

static tc_status check_item(const tc_task *task, const tc_tile_list *list, const tc_tile_item *item,
                            tc_error *error)
{
    const tc_bindings *at = &task->tiles.source.at;
    const uint64_t *size = task->board.size;
    tc_model model;
    tc_status status = tc_model_init(&model, item, tc_item_freedom(list, item), at, error);
    /* Polycubes come with their mirror images, which only copies tell apart. */
    const bool is_set = model.kind == TC_TILES_POLYFORMS;
    bool depends = is_set && model.area >= 4 && tc_item_is_limited(item);
    for (size_t s = 0; s < model.tile.shape_count && status == TC_OK && !depends; s++) {
        const tc_shape *shape = &model.tile.shapes[s];
        if (shape->extent[0] <= size[0] && shape->extent[1] <= size[1] &&
            shape->extent[2] <= size[2])
            status = check_shape(&depends, list, item, shape, at, error);
    }
    tc_model_clear(&model);
    if (status != TC_OK || !depends)
        return status;
    return tc_fail(error, TC_INVALID,
                   "%s%s differs from its mirror image; give --orient rotate for solid pieces, "
                   "which can only turn, or --orient all to allow both images",
                   is_set ? "one of the " : "", item->name);
}

static tc_status check_list(const tc_task *task, const tc_tile_list *list, tc_error *error)
{
    for (const tc_tile_item *item = list->items; item != TC_END(list->items, list->count); item++)
        if (is_unsaid(list, item) &&
            (item->kind == TC_TILES_POLYFORMS || item->shape.extent[TC_LAYER] > 1))
            TC_TRY(check_item(task, list, item, error));
    return TC_OK;
}

tc_status tc_problem_check_mirrors(const tc_task *task, tc_error *error)
{
    const tc_problem *problem = task->tiles.source.problem;
    const uint64_t *size = task->board.size;
    if (size[TC_ROW] < 2 || size[TC_COL] < 2 || size[TC_LAYER] < 2)
        return TC_OK;
    TC_TRY(check_list(task, &problem->tiles, error));
    /* A tile in a measure takes its orientation from --tiles, if that gives one. */
    for (size_t i = 0; i < problem->tiles.count; i++)
        if (!is_unsaid(&problem->tiles, &problem->tiles.items[i]))
            return TC_OK;
    for (size_t i = 0; i < problem->weight_count; i++)
        TC_TRY(check_list(task, &problem->weights[i].tiles, error));
    for (size_t i = 0; i < task->statistics; i++)
        TC_TRY(check_list(task, &problem->statistics[i].tiles, error));
    return TC_OK;
}
