/* Finds a task's features, and names them. */
#include "problem/private.h"

static const struct {
    tc_features feature;
    const char *name;
} names[] = {
    {TC_HOLES, "holes or a picture"},
    {TC_DIAMOND, "an Aztec diamond"},
    {TC_WRAP, "--wrap"},
    {TC_SOLID, "a box"},
    {TC_OTHER_TILES, "tiles other than dominoes in both directions"},
    {TC_COPIES, "a number of copies"},
    {TC_SPLIT, "--by"},
    {TC_FAULT_FREE, "--fault-free"},
    {TC_UP_TO_SYMMETRY, "--up-to-symmetry"},
    {TC_INVARIANT, "--symmetric"},
    {TC_WEIGHTS, "weights"},
    {TC_BY_PLACE, "a weight or statistic that varies from place to place"},
    {TC_SCORES, "a statistic other than a number of pieces"},
    {TC_TOTAL, "--total"},
    {TC_EXTREME, "a least or greatest value"},
    {TC_CROSSINGS, "crossings"},
    {TC_TATAMI, "--tatami"},
    {TC_MAXIMAL, "--maximal"},
    {TC_ONE_WAY_FAULTS, "fault lines in one direction"},
    {TC_NAMES, "named tiles"},
    {TC_UNLISTED, "more tiles than can be listed"},
    {TC_STAGGERED, "triangles or hexagons"},
    {TC_GRAPH, "a graph or an exact cover"},
    {TC_SECONDARY, "secondary items"},
    {TC_ENDLESS, "a side past 2^64"},
    {TC_DRAWN_SERIES, "a series of pictures"},
    {TC_ALTERNATE_SWEEP, "--alternate-sweep"},
};

static bool is_flat_domino(const tc_shape *shape)
{
    return shape->extent[TC_LAYER] == 1 && tc_box_volume(shape->extent) == 2;
}

static bool is_domino_alone(const tc_tiles *tiles)
{
    const tc_tile *tile = tiles->tiles;
    return tiles->count == 1 && tile->shape_count == 2 && is_flat_domino(&tile->shapes[0]) &&
           is_flat_domino(&tile->shapes[1]);
}

static tc_features tile_features(const tc_task *task)
{
    const tc_tiles *tiles = &task->tiles;
    tc_features found = task->statistics > 1 ? TC_SCORES : 0;
    for (const tc_tile *tile = tiles->tiles; tile != TC_END(tiles->tiles, tiles->count); tile++) {
        found |= tile->named ? TC_NAMES : 0;
        found |= tc_tile_is_limited(tile) ? TC_COPIES : 0;
        for (const tc_shape *shape = tile->shapes; shape != TC_END(tile->shapes, tile->shape_count);
             shape++) {
            const tc_by_place *varying = shape->by_place;
            found |= shape->weight || (varying && varying->factor_count) ? TC_WEIGHTS : 0;
            found |= varying ? TC_BY_PLACE : 0;
            for (size_t i = 0; i < task->statistics; i++)
                if ((varying && varying->scores[i]) || shape->score[i] < 0 || shape->score[i] > 1)
                    found |= TC_SCORES;
        }
    }
    return found | (tiles->unlisted ? TC_UNLISTED : 0);
}

tc_features tc_task_features(const tc_task *task)
{
    const tc_board *board = &task->board;
    tc_features found = tile_features(task);
    found |= board->hole_count || board->outline == TC_OUTLINE_PICTURE ? TC_HOLES : 0;
    found |= board->outline == TC_OUTLINE_FIGURE ? TC_HOLES : 0;
    found |= board->outline == TC_OUTLINE_AZTEC ? TC_DIAMOND : 0;
    found |= tc_board_is_wrapped(board) ? TC_WRAP : 0;
    found |= board->solid ? TC_SOLID : 0;
    found |= is_domino_alone(&task->tiles) ? 0 : TC_OTHER_TILES;
    found |= task->tally == TC_TALLY_SPLIT ? TC_SPLIT : 0;
    found |= task->fault_free ? TC_FAULT_FREE : 0;
    found |= task->up_to_symmetry ? TC_UP_TO_SYMMETRY : 0;
    found |= task->invariant ? TC_INVARIANT : 0;
    found |= task->tally == TC_TALLY_TOTAL ? TC_TOTAL : 0;
    found |= tc_tally_is_extreme(task->tally) ? TC_EXTREME : 0;
    found |= task->statistics && tc_task_counts_crossings(task) ? TC_CROSSINGS : 0;
    found |= task->length ? TC_ENDLESS : 0;
    found |= task->tatami ? TC_TATAMI : 0;
    found |= task->maximal ? TC_MAXIMAL : 0;
    found |= task->fault_free && task->fault_free != TC_ALL_AXES ? TC_ONE_WAY_FAULTS : 0;
    found |= tc_lattice_is_staggered(board->lattice) ? TC_STAGGERED : 0;
    found |= board->lattice == TC_LATTICE_NONE ? TC_GRAPH : 0;
    found |= board->secondary ? TC_SECONDARY : 0;
    return found;
}

tc_feature_names tc_name_features(tc_features features)
{
    tc_feature_names list = {""};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (!(features & names[i].feature))
            continue;
        features ^= names[i].feature;
        const size_t length = strlen(list.text);
        const char *separator = features ? ", " : " and ";
        snprintf(list.text + length, sizeof list.text - length, "%s%s", length ? separator : "",
                 names[i].name);
    }
    if (features)
        snprintf(list.text, sizeof list.text, "an unknown feature");
    return list;
}

tc_status tc_require_features(const tc_task *task, tc_features supported, const char *who,
                              tc_error *error)
{
    const tc_features lacking = tc_task_features(task) & ~supported;
    if (!lacking)
        return TC_OK;
    return tc_fail(error, TC_UNSUPPORTED, "%s cannot take %s", who, tc_name_features(lacking).text);
}
