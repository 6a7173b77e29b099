/* Whether a count in a box depends on mirror images.
 *
 * A tile may be turned and flipped unless the user says otherwise. But no hand can turn a solid
 * piece into its mirror image, so where that matters the default would be a guess. */
#include "problem/private.h"

static bool is_unsaid(const tc_tile_list *list, const tc_tile_item *item)
{
    return !list->is_oriented && !item->is_oriented && item->orient == TC_ORIENT_ALL;
}

static bool is_plain(const tc_tile_item *item)
{
    return !item->named && !tc_item_is_limited(item);
}

/* Whether some shape of a model fits the board, and would be lost if the items that do not say
 * could only turn. An item stands in for another only if neither has a name or a limit. */
static bool needs_mirror(const tc_tile_model *model, const tc_tile_model *turning,
                         const uint64_t *size)
{
    /* Polycubes come with their mirror images, which only copies tell apart. */
    if (model->kind == TC_TILES_POLYFORMS)
        return model->area >= 4 && tc_item_is_limited(model->item);
    for (size_t s = 0; s < model->tile.shape_count; s++) {
        const tc_shape *shape = &model->tile.shapes[s];
        bool lost = shape->extent[0] <= size[0] && shape->extent[1] <= size[1] &&
                    shape->extent[2] <= size[2];
        for (const tc_tile_model *other = turning; lost && other < turning + model->list->count;
             other++)
            if (other->item == model->item || (is_plain(other->item) && is_plain(model->item)))
                lost = !tc_model_has(other, shape, model->area);
        if (lost)
            return true;
    }
    return false;
}

static tc_status check_list(const tc_task *task, const tc_tile_list *list, tc_error *error)
{
    const tc_bindings *at = &task->tiles.source.at;
    bool has_solids = false;
    for (const tc_tile_item *item = list->items; item != TC_END(list->items, list->count); item++)
        has_solids |= item->kind == TC_TILES_POLYFORMS || item->shape.extent[TC_LAYER] > 1;
    if (!has_solids)
        return TC_OK;
    TC_SCOPED(tc_arena_clear) tc_arena arena = {0};
    tc_tile_model *written, *turning;
    TC_TRY(tc_list_models(&written, list, at, &arena, error));
    TC_TRY(tc_list_models(&turning, list, at, &arena, error));
    for (tc_tile_model *model = turning; model < turning + list->count; model++) {
        model->orient = is_unsaid(list, model->item) ? TC_ORIENT_ROTATE : model->orient;
        TC_TRY(tc_model_make(model, at, &arena, error));
    }
    for (const tc_tile_model *model = written; model < written + list->count; model++)
        if (is_unsaid(list, model->item) && needs_mirror(model, turning, task->board.size))
            return tc_fail(error, TC_INVALID,
                           "%s%s differs from its mirror image; give --orient rotate for solid "
                           "pieces, which can only turn, or --orient all to allow both images",
                           model->kind == TC_TILES_POLYFORMS ? "one of the " : "",
                           model->item->name);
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
