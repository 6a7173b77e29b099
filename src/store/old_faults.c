/* Recognises stored work that a fault of the first releases may have spoiled. Their text describes
 * up to three tasks of a request, as task_key.c still does, and this reads those back. */
#include "store/store.h"

/* One task. Each shape's first score is a hash of its weight and scores, or 0 if it has none. */
typedef struct sample {
    tc_task task;
    const char *cells; /* the runs of a picture, or NULL */
} sample;

typedef struct stored {
    const char *text;
    bool is_count, is_table;
    tc_point *room; /* for the cells of any one shape, each of which takes some of the text */
    sample samples[3];
    size_t count;
} stored;

static bool skip(const char **at, const char *word)
{
    const bool found = strncmp(*at, word, strlen(word)) == 0;
    *at += found ? strlen(word) : 0;
    return found;
}

/* Up to three numbers, apart by `separator`. Returns how many. */
static unsigned read_numbers(uint64_t numbers[TC_AXES], const char **at, const char *separator)
{
    unsigned count = 0;
    do {
        char *end;
        numbers[count++] = strtoull(*at, &end, 10);
        *at = end;
    } while (count < TC_AXES && skip(at, separator));
    return count;
}

static tc_status read_shape(tc_tile *tile, const char **at, tc_arena *arena, tc_error *error)
{
    tc_shape *shape = &tile->shapes[tile->shape_count++];
    size_t area = 1;
    for (size_t i = strcspn(*at, ") "); i-- > 0;)
        area += (*at)[i] == ';';
    tile->area = tile->shape_count == 1 ? area : tile->area;
    shape->cells = tc_arena_alloc(arena, tile->area, sizeof(tc_point));
    if (!shape->cells)
        return tc_out_of_memory(error);
    for (size_t i = 0; i < tile->area; i++, skip(at, ";")) {
        read_numbers(shape->cells[i].at, at, ",");
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            if (shape->cells[i].at[axis] >= shape->extent[axis])
                shape->extent[axis] = shape->cells[i].at[axis] + 1;
    }
    skip(at, ")");
    const bool counted = skip(at, "*");
    uint64_t footing[TC_AXES] = {0};
    if (skip(at, "@"))
        read_numbers(footing, at, ",");
    shape->footing = (tc_footing)(footing[0] % 4);
    size_t length = strcspn(*at, "(: ");
    length -= length && (*at)[length - 1] == ';' && (*at)[length] == ' ';
    if (counted || length)
        shape->score[0] = (int32_t)(tc_hash(TC_HASH_START + counted, *at, length) >> 33 | 1);
    *at += length;
    return TC_OK;
}

static tc_status read_tile(tc_tiles *tiles, const char *at, tc_error *error)
{
    size_t shapes = 0;
    for (size_t i = strcspn(at, " "); i-- > 0;)
        shapes += at[i] == '(';
    if (!shapes)
        return TC_OK;
    tc_tile *all = tc_arena_extend(&tiles->arena, tiles->tiles, tiles->count, sizeof *all);
    if (!all)
        return tc_out_of_memory(error);
    tiles->tiles = all;
    tc_tile *tile = &all[tiles->count++];
    *tile = (tc_tile){.shapes = tc_arena_alloc(&tiles->arena, shapes, sizeof(tc_shape))};
    while (tile->shapes && tile->shape_count < shapes && skip(&at, "("))
        TC_TRY(read_shape(tile, &at, &tiles->arena, error));
    return tile->shapes ? TC_OK : tc_out_of_memory(error);
}

static tc_status read_word(stored *work, const char *at, tc_error *error)
{
    if (work->count < 3 && (skip(&at, "box=") || skip(&at, "aztec=") || skip(&at, "picture="))) {
        tc_board *board = &work->samples[work->count++].task.board;
        board->size[TC_LAYER] = 1;
        board->solid = read_numbers(board->size, &at, "x") == TC_AXES;
    }
    if (!work->count)
        return TC_OK;
    sample *job = &work->samples[work->count - 1];
    if (skip(&at, "tile=") || skip(&at, "named="))
        return read_tile(&job->task.tiles, at, error);
    if (skip(&at, "joins=")) {
        job->task.board.join[TC_ROW] = skip(&at, "plain") ? TC_JOIN_PLAIN : TC_JOIN_NONE;
        at += strcspn(at, ",");
        job->task.board.join[TC_COL] = skip(&at, ",twisted") ? TC_JOIN_TWISTED : TC_JOIN_PLAIN;
    }
    if (skip(&at, "lattice="))
        job->task.board.lattice = (tc_lattice)(strtoul(at, NULL, 10) % 4);
    if (skip(&at, "cells="))
        job->cells = at;
    job->task.up_to_symmetry |= skip(&at, "up-to-symmetry");
    return TC_OK;
}

static bool says(const stored *work, const char *words)
{
    return strstr(work->text, words) != NULL;
}

/* ---- The faults. Each looks at one task of the work. ---- */

/* A series was swept along the slowest axis, so an empty slice lies within one run of gaps. The
 * tasks of a table do not show all its rows. */
static bool lost_a_fault_line(const stored *work, const sample *job)
{
    if (work->is_count || !says(work, " --where ") || !says(work, " fault-free"))
        return false;
    const tc_board *board = &job->task.board;
    const uint64_t slice = board->size[TC_ROW] * (board->solid ? board->size[TC_COL] : 1);
    uint64_t start = 0;
    for (const char *at = job->cells; at && slice && *at >= '0' && *at <= '9';) {
        char *kind;
        const uint64_t end = start + strtoull(at, &kind, 10);
        if (*kind == '.' && (start + slice - 1) / slice < end / slice)
            return true;
        start = end;
        at = *kind ? kind + 1 : kind;
    }
    return work->is_table;
}

/* The shape 1 x cols, or NULL. */
static const tc_shape *find_block(const tc_tiles *tiles, uint64_t cols)
{
    for (size_t t = 0; t < tiles->count; t++)
        for (size_t s = 0; tiles->tiles[t].area == cols && s < tiles->tiles[t].shape_count; s++) {
            const tc_shape *shape = &tiles->tiles[t].shapes[s];
            if (shape->extent[TC_COL] == cols && tc_box_volume(shape->extent) == cols)
                return shape;
        }
    return NULL;
}

/* A statistic by place was dropped where the board was one cell wide in the places that it used. */
static bool lost_a_statistic(const stored *work, const sample *job)
{
    const tc_board *board = &job->task.board;
    const bool was_narrow = says(work, "A1,1,1;") || says(work, "B1,1,1;") ||
                            says(work, "C1,1,1;") || says(work, "D1,1,1;");
    const bool by_place = says(work, ")A") || says(work, ")*B") || says(work, ")B");
    const uint64_t longest = board->size[tc_board_longest_axis(board)];
    return (was_narrow || (work->is_table && by_place)) && board->lattice == TC_LATTICE_SQUARE &&
           job == &work->samples[work->count - 1] && job->task.tiles.count >= longest &&
           find_block(&job->task.tiles, 1);
}

static bool lost_a_shift(const stored *work, const sample *job)
{
    return job->task.board.lattice == TC_LATTICE_NONE && !says(work, " lattice=3,0,0") &&
           says(work, " split") && says(work, "=-");
}

static bool lost_zeros(const stored *work, const sample *job)
{
    (void)job;
    return says(work, " split") && says(work, " mod ");
}

/* With fault lines one way, empty slices the other way stayed, and put the cells off centre. */
static bool lost_the_centre(const stored *work, const sample *job)
{
    return says(work, " fault-free=") && (job->task.up_to_symmetry || says(work, " invariant=")) &&
           (job->cells || says(work, " hole="));
}

/* How many polyforms there are of some area, or SIZE_MAX if too many to list. */
static size_t count_polyforms(const tc_board *board, size_t area, const tc_tile_room *room)
{
    tc_tile_item item = {.kind = TC_TILES_POLYFORMS,
                         .orient = TC_ORIENT_FIXED,
                         .most = {TC_UNLIMITED},
                         .size = {{area}, {1}, {1}}};
    const tc_tile_list list = {board->lattice, board->solid, &item, 1};
    tc_tiles tiles;
    const size_t count =
        tc_tile_list_expand(&tiles, &list, room, NULL) == TC_OK ? tiles.count : SIZE_MAX;
    tc_tiles_clear(&tiles);
    return count;
}

/* Whether the task has all the polyforms of an area that fit its box, and if `lacking`, not all
 * that it should have. */
static bool has_polyforms(const tc_task *task, size_t area, bool lacking)
{
    tc_tile_room room = {.cells = UINT64_MAX};
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        room.room[axis] =
            task->board.size[axis] * (task->board.join[axis] == TC_JOIN_TWISTED ? 2 : 1);
    size_t listed = 0, fitting = 0;
    for (size_t t = 0; t < task->tiles.count; t++) {
        const tc_tile *tile = &task->tiles.tiles[t];
        for (size_t s = 0; tile->area == area && s < tile->shape_count; s++, listed++) {
            const uint64_t *extent = tile->shapes[s].extent;
            fitting += extent[0] <= room.room[0] && extent[1] <= room.room[1];
        }
    }
    if (!fitting || count_polyforms(&task->board, area, &room) > fitting)
        return false;
    room.joined[TC_ROW] = task->board.join[TC_ROW] != TC_JOIN_NONE;
    room.joined[TC_COL] = task->board.join[TC_COL] != TC_JOIN_NONE;
    room.for_symmetry = task->up_to_symmetry;
    return !lacking || count_polyforms(&task->board, area, &room) > listed;
}

static bool lost_polyforms(const stored *work, const sample *job)
{
    enum { LARGEST = 20 };
    const tc_task *task = &job->task, *last = &work->samples[work->count - 1].task;
    if (!tc_board_is_wrapped(&task->board) &&
        !(task->up_to_symmetry && tc_lattice_is_staggered(task->board.lattice)))
        return false;
    /* On a tiny board a few ordinary tiles are all that fit, but not on the family's largest. */
    for (size_t area = 2; area <= LARGEST; area++)
        if (has_polyforms(task, area, true) &&
            (says(work, "polyforms") || has_polyforms(last, area, false)))
            return true;
    return false;
}

/* Where `bars` or `rectangles` were too many to list, a measure of them took only the monomino.
 * It was refused unless the tiles had every bar up to 1x4. */
static bool lost_bars(const stored *work, const sample *job)
{
    enum { FEWEST_CELLS = 1024 };
    const tc_tiles *tiles = &job->task.tiles;
    const tc_shape *single = find_block(tiles, 1);
    (void)work;
    bool suspect = single && single->score[0] && tc_board_volume(&job->task.board) >= FEWEST_CELLS;
    for (uint64_t length = 2; suspect && length <= 4; length++)
        suspect =
            find_block(tiles, length) && find_block(tiles, length)->score[0] != single->score[0];
    return suspect;
}

/* Whether another tile with a weight or score is this one turned or flipped. */
static bool has_measured_twin(const tc_task *task, const tc_tile *tile, tc_point *cells)
{
    tc_symmetry motions[TC_MAX_SYMMETRIES];
    for (size_t g = tc_motions(motions, task->board.lattice, TC_ORIENT_ALL, task->board.solid);
         g-- > 0;) {
        tc_shape moved = tile->shapes[0];
        moved.cells = memcpy(cells, moved.cells, tile->area * sizeof *cells);
        tc_shape_move(&moved, tile->area, task->board.lattice, &motions[g]);
        for (size_t t = tc_tile_find_shape(tile, &moved) ? 0 : task->tiles.count; t-- > 0;) {
            const tc_tile *other = &task->tiles.tiles[t];
            if (other->area == tile->area && other->shapes[0].score[0] &&
                tc_tile_find_shape(other, &moved))
                return true;
        }
    }
    return false;
}

/* A measure that is the same for tiles of different areas, and for all, is taken to be of pieces.
 */
static bool turned_a_tile(const stored *work, const sample *job)
{
    const tc_tiles *tiles = &job->task.tiles;
    bool all_alike = true, one_area = true, found = false;
    for (size_t t = 0; t < tiles->count; t++) {
        all_alike &= tiles->tiles[t].shapes[0].score[0] == tiles->tiles[0].shapes[0].score[0];
        one_area &= tiles->tiles[t].area == tiles->tiles[0].area;
    }
    if (job->task.board.lattice == TC_LATTICE_NONE || (all_alike && !one_area))
        return false;
    for (size_t t = 0; t < tiles->count && !found; t++)
        found = tiles->tiles[t].shapes[0].score[0] &&
                has_measured_twin(&job->task, &tiles->tiles[t], work->room);
    return found;
}

/* A family with an expression has its words in the text. A single count never has. A parallelogram
 * that was counted as a graph has no shape that may stand in every row. */
static bool lost_the_layer(const stored *work, const sample *job)
{
    const tc_task *task = &job->task;
    if (task->board.lattice != TC_LATTICE_NONE || task->board.size[TC_COL] < 2 ||
        !task->tiles.count || task->tiles.tiles[0].shapes[0].footing != TC_FOOTING_ANY)
        return false;
    return work->is_count || says(work, " --layers ");
}

/* ---- Judging ---- */

static bool has_polyform_item(const tc_problem *problem)
{
    for (size_t i = 0; i < problem->tiles.count; i++)
        if (problem->tiles.items[i].kind == TC_TILES_POLYFORMS)
            return true;
    return false;
}

static bool measures_tiles(const tc_problem *problem)
{
    bool found = false;
    for (size_t i = 0; i < problem->weight_count; i++)
        found |= problem->weights[i].chosen == TC_CHOSEN_TILES;
    for (size_t i = 0; i < problem->rules.statistics; i++)
        found |= problem->statistics[i].chosen == TC_CHOSEN_TILES;
    return found;
}

static bool uses_layers(const tc_problem *problem)
{
    return problem->has_layers &&
           (problem->condition_count || problem->weight_count || problem->rules.statistics);
}

/* The parts of a text that a misreading changed. */
enum { MEASURES = 1, TILES = 2, CELLS = 4 };

/* The worst come first. */
static const struct fault {
    tc_old_fault fault;
    bool (*may_have_struck)(const stored *work, const sample *job);
    bool (*could_misread)(const tc_problem *problem);
    unsigned changes;
} faults[] = {
    {{TC_MISCOUNTED, "miscounted --fault-free where --where emptied a whole slice"},
     lost_a_fault_line},
    {{TC_MISCOUNTED, "dropped a statistic by place from bars or rectangles on a narrow board"},
     lost_a_statistic},
    {{TC_MISCOUNTED, "misplaced a negative statistic where there are secondary items"},
     lost_a_shift},
    {{TC_SHORT_ROWS, "left the last zeros off a row of --by under --mod"}, lost_zeros},
    {{TC_MISREAD, "left out polyforms that did not fit the bounding box"},
     lost_polyforms,
     has_polyform_item,
     TILES},
    {{TC_MISREAD, "took `bars` in a weight or statistic for the monomino on a long board"},
     lost_bars,
     measures_tiles,
     MEASURES},
    {{TC_MISREAD, "let a tile in a weight or statistic stand for its turned twins too"},
     turned_a_tile,
     measures_tiles,
     MEASURES},
    {{TC_MISREAD, "took a symmetry about the centre of the bounding box, and not of the cells"},
     lost_the_centre},
    {{TC_MISREAD, "took l to be 1 in every layer of a graph"},
     lost_the_layer,
     uses_layers,
     MEASURES | CELLS}};

enum { FAULTS = sizeof faults / sizeof *faults };

/* Sets which of the faults may have struck. */
static tc_status examine(bool struck[FAULTS], const char *text, tc_error *error)
{
    stored work = {text, strncmp(text, "count", strlen("count")) == 0, *text == 't'};
    work.room = tc_alloc(strlen(text), sizeof *work.room);
    tc_status status = work.room ? TC_OK : tc_out_of_memory(error);
    for (const char *at = text; status == TC_OK && (at = strchr(at, ' '));)
        status = read_word(&work, ++at, error);
    for (size_t f = 0; f < FAULTS; f++) {
        struck[f] = false;
        for (size_t i = 0; status == TC_OK && i < work.count && !struck[f]; i++)
            struck[f] = faults[f].may_have_struck(&work, &work.samples[i]);
    }
    for (size_t i = 0; i < work.count; i++)
        tc_task_clear(&work.samples[i].task);
    tc_free(work.room);
    return status;
}

tc_status tc_find_old_fault(tc_old_fault *fault, const char *text, tc_error *error)
{
    bool struck[FAULTS];
    TC_TRY(examine(struck, text, error));
    *fault = (tc_old_fault){TC_NO_FAULT};
    for (size_t f = FAULTS; f-- > 0;)
        *fault = struck[f] ? faults[f].fault : *fault;
    return TC_OK;
}

/* A hash of the text without those parts. */
static uint64_t hash_without(const char *at, unsigned parts)
{
    uint64_t hash = TC_HASH_START;
    while (*at) {
        const char *end = at + strcspn(at, " ");
        const bool is_tile = skip(&at, "tile=") || skip(&at, "named=");
        if ((parts & CELLS) && !skip(&at, "box="))
            skip(&at, "picture=");
        if ((is_tile && (parts & TILES)) || ((parts & CELLS) && skip(&at, "cells=")))
            at = end;
        for (bool kept = !is_tile; at < end; at++) {
            kept = is_tile ? *at == '(' || *at == ':' || (kept && *at != ')') : true;
            hash = kept && *at != ';' ? tc_hash(hash, at, 1) : hash;
        }
        at += *at == ' ';
    }
    return hash;
}

tc_status tc_find_misreading(const char **cause, const char *theirs, const char *ours,
                             const tc_problem *problem, tc_error *error)
{
    bool struck[FAULTS];
    TC_TRY(examine(struck, theirs, error));
    *cause = NULL;
    for (size_t f = 0; f < FAULTS; f++)
        if (struck[f] && faults[f].could_misread && faults[f].could_misread(problem) &&
            hash_without(theirs, faults[f].changes) == hash_without(ours, faults[f].changes))
            *cause = faults[f].fault.cause;
    return TC_OK;
}
