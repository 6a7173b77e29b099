/* Whether a count in a box depends on mirror images.
 *
 * A tile may be turned and flipped unless the user says otherwise. But no hand can turn a solid
 * piece into its mirror image, so where that matters the default would be a guess. */
#include "problem/private.h"

static bool is_unsaid(const tc_tile_list *list, const tc_tile_item *item)
{
    return !list->is_oriented && !item->is_oriented && item->orient == TC_ORIENT_ALL;
}

/* Whether the items give a shape just as freely when they may only turn. */
static tc_status is_given_by_turning(bool *given, const tc_task *task, const tc_tile_item *original,
                                     const tc_shape *shape, tc_error *error)
{
    const tc_tile_source *source = &task->tiles.source;
    const tc_tile_list *list = &source->problem->tiles;
    tc_status status = TC_OK;
    *given = false;
    for (size_t i = 0; i < list->count && status == TC_OK && !*given; i++) {
        const tc_tile_item *item = &list->items[i];
        tc_freedom freedom = tc_item_freedom(list, item);
        freedom.orient = is_unsaid(list, item) ? TC_ORIENT_ROTATE : freedom.orient;
        if (item != original && (tc_item_is_limited(item) || item->named ||
                                 tc_item_is_limited(original) || original->named))
            continue;
        tc_model model;
        status = tc_model_init(&model, item, freedom, &source->at, error);
        *given = status == TC_OK && tc_model_has(&model, shape, original->area);
        tc_model_clear(&model);
    }
    return status;
}

static tc_status depends_on_mirror(bool *depends, const tc_task *task, const tc_tile_item *item,
                                   tc_error *error)
{
    const tc_tile_source *source = &task->tiles.source;
    const uint64_t *size = task->board.size;
    tc_model model;
    tc_status status = tc_model_init(&model, item, tc_item_freedom(&source->problem->tiles, item),
                                     &source->at, error);
    /* Polycubes come with their mirror images, which only copies tell apart. */
    *depends = model.kind == TC_TILES_POLYFORMS && model.area >= 4 && tc_item_is_limited(item);
    for (size_t s = 0; s < model.tile.shape_count && status == TC_OK && !*depends; s++) {
        const tc_shape *shape = &model.tile.shapes[s];
        bool given =
            shape->extent[0] > size[0] || shape->extent[1] > size[1] || shape->extent[2] > size[2];
        if (!given)
            status = is_given_by_turning(&given, task, item, shape, error);
        *depends = !given;
    }
    tc_model_clear(&model);
    return status;
}

tc_status tc_problem_check_mirrors(const tc_task *task, tc_error *error)
{
    const tc_tile_list *list = &task->tiles.source.problem->tiles;
    const uint64_t *size = task->board.size;
    if (size[TC_ROW] < 2 || size[TC_COL] < 2 || size[TC_LAYER] < 2)
        return TC_OK;
    for (size_t i = 0; i < list->count; i++) {
        const tc_tile_item *item = &list->items[i];
        const bool may_be_chiral =
            item->kind == TC_TILES_POLYFORMS ||
            (item->kind == TC_TILES_DRAWN && item->shape.extent[TC_LAYER] > 1);
        bool depends = false;
        if (may_be_chiral && is_unsaid(list, item))
            TC_TRY(depends_on_mirror(&depends, task, item, error));
        if (depends)
            return tc_fail(error, TC_INVALID,
                           "%s%s differs from its mirror image; give --orient rotate for solid "
                           "pieces, which can only turn, or --orient all to allow both images",
                           item->kind == TC_TILES_POLYFORMS ? "one of the " : "", item->name);
    }
    return TC_OK;
}
