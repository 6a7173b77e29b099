/* Turns a list of placements into the cell-by-cell picture that callers receive. */
#include "problem/private.h"

/* One cell of a shape, ready for a placement that crosses no join. */
typedef struct stroke {
    size_t step; /* from the offset's index */
    uint8_t links;
} stroke;

struct tc_canvas {
    const tc_task *task;
    tc_arena arena; /* holds the lists */
    size_t volume, area;
    uint8_t *flags, *links;
    uint32_t *piece, *tile;
    uint32_t *number; /* for each placement, its piece */
    stroke **strokes; /* for each tile; its shapes follow one another */
    size_t *cells;    /* of the placement in hand */
    tc_tiling tiling;
};

/* False if memory ran out. */
static bool plan_strokes(tc_canvas *canvas)
{
    const tc_tiles *tiles = &canvas->task->tiles;
    for (size_t t = 0; t < tiles->count; t++) {
        const tc_tile *tile = &tiles->tiles[t];
        stroke *next = canvas->strokes[t] =
            tc_arena_alloc(&canvas->arena, tile->area * tile->shape_count, sizeof *next);
        if (!next)
            return false;
        for (size_t s = 0; s < tile->shape_count; s++)
            for (size_t i = 0; i < tile->area; i++) {
                const tc_point cell = tile->shapes[s].cells[i];
                *next++ = (stroke){tc_board_index(&canvas->task->board, cell),
                                   tc_shape_links(&tile->shapes[s], tile->area, cell)};
            }
        canvas->tiling.dominoes &=
            tile->area == 2 && tile->shape_count && tc_box_volume(tile->shapes->extent) == 2;
    }
    return true;
}

tc_status tc_canvas_new(tc_canvas **made, const tc_task *task, tc_error *error)
{
    const tc_board *board = &task->board;
    *made = NULL;
    TC_TRY(tc_board_check_drawable(board, error));
    tc_canvas *canvas = tc_alloc_zero(1, sizeof *canvas);
    if (!canvas)
        return tc_out_of_memory(error);
    TC_INTEGER(area);
    tc_board_area(area, board);
    *canvas = (tc_canvas){task, .volume = tc_board_volume(board), .area = mpz_get_ui(area)};
    tc_arena *arena = &canvas->arena;
    canvas->flags = tc_arena_alloc(arena, canvas->volume, 1);
    canvas->links = tc_arena_alloc(arena, canvas->volume, 1);
    canvas->piece = tc_arena_alloc(arena, canvas->volume, sizeof *canvas->piece);
    canvas->tile = tc_arena_alloc(arena, canvas->area, sizeof *canvas->tile);
    canvas->number = tc_arena_alloc(arena, canvas->area, sizeof *canvas->number);
    canvas->strokes = (stroke **)tc_arena_alloc(arena, task->tiles.count, sizeof(stroke *));
    canvas->cells = tc_arena_alloc(arena, tc_tiles_largest_area(&task->tiles), sizeof(size_t));
    canvas->tiling = (tc_tiling){.rows = board->size[TC_ROW],
                                 .cols = board->size[TC_COL],
                                 .layers = board->size[TC_LAYER],
                                 .dominoes = !board->solid && board->lattice == TC_LATTICE_SQUARE,
                                 .piece = canvas->piece,
                                 .tile = canvas->tile};
    if (!canvas->flags || !canvas->links || !canvas->piece || !canvas->tile || !canvas->number ||
        !canvas->strokes || !canvas->cells || !plan_strokes(canvas)) {
        tc_canvas_free(canvas);
        return tc_out_of_memory(error);
    }
    tc_board_paint(canvas->flags, board);
    *made = canvas;
    return TC_OK;
}

void tc_canvas_free(tc_canvas *canvas)
{
    if (canvas)
        tc_arena_clear(&canvas->arena);
    tc_free(canvas);
}

static bool paint_piece(tc_canvas *canvas, const tc_placement *placement, uint32_t piece)
{
    const tc_board *board = &canvas->task->board;
    const tc_tile *tile = &canvas->task->tiles.tiles[placement->tile];
    const tc_shape *shape = &tile->shapes[placement->shape];
    const size_t area = tile->area, origin = tc_board_index(board, placement->offset);
    const stroke *strokes = canvas->strokes[placement->tile] + placement->shape * area;
    bool crosses_join = false;
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        crosses_join |= placement->offset.at[axis] + shape->extent[axis] > board->size[axis];
    if (crosses_join &&
        !tc_place(canvas->cells, board, canvas->flags, &canvas->task->tiles, placement))
        return false;
    for (size_t i = 0; i < area; i++) {
        const size_t cell = crosses_join ? canvas->cells[i] : origin + strokes[i].step;
        uint8_t links = strokes[i].links;
        if (crosses_join)
            links = tc_board_carry_sides(board, tc_point_add(shape->cells[i], placement->offset),
                                         links);
        if (canvas->piece[cell] != TC_NO_PIECE ||
            (canvas->flags[cell] & (links | TC_CELL_PRESENT)) != TC_CELL_PRESENT)
            return false;
        canvas->piece[cell] = piece;
        canvas->links[cell] = links;
    }
    return true;
}

static void number_by_first_cell(tc_canvas *canvas, const tc_placement *placements, size_t count)
{
    uint32_t *piece = canvas->piece, *number = canvas->number, next = 0;
    memset(number, 0xff, count * sizeof *number);
    for (size_t cell = 0; cell < canvas->volume; cell++) {
        const uint32_t placement = piece[cell];
        if (placement == TC_NO_PIECE)
            continue;
        if (number[placement] == TC_NO_PIECE) {
            canvas->tile[next] = placements[placement].tile;
            number[placement] = next++;
        }
        piece[cell] = number[placement];
    }
}

const tc_tiling *tc_canvas_paint(tc_canvas *canvas, const tc_placement *placements, size_t count,
                                 const tc_run *run)
{
    size_t covered = 0;
    if (canvas->task->maximal)
        memset(canvas->links, 0, canvas->volume);
    memset(canvas->piece, 0xff, canvas->volume * sizeof *canvas->piece);
    for (size_t i = 0; i < count; i++) {
        if (!paint_piece(canvas, &placements[i], (uint32_t)i) ||
            (i % (1 << 18) == (1 << 18) - 1 && tc_run_tick(run, 1) != TC_OK))
            return NULL;
        covered += canvas->task->tiles.tiles[placements[i].tile].area;
    }
    if (canvas->task->maximal || canvas->task->board.secondary ? covered > canvas->area
                                                               : covered != canvas->area)
        return NULL;
    number_by_first_cell(canvas, placements, count);
    canvas->tiling.pieces = count;
    canvas->tiling.links = canvas->links;
    return &canvas->tiling;
}

/* A link up or left must meet its opposite, and then the other links are all met if the two kinds
 * are equally many. Which way a random piece lies is no matter for a branch. */
const tc_tiling *tc_canvas_paint_pairs(tc_canvas *canvas, const uint8_t *links)
{
    const size_t rows = canvas->tiling.rows, volume = canvas->volume;
    const size_t back[16] = {[TC_LINK_UP] = 1, [TC_LINK_LEFT] = rows};
    static const uint8_t met_by[16] = {[TC_LINK_UP] = TC_LINK_DOWN,
                                       [TC_LINK_LEFT] = TC_LINK_RIGHT,
                                       [TC_LINK_DOWN] = TC_LINK_DOWN,
                                       [TC_LINK_RIGHT] = TC_LINK_RIGHT};
    const uint8_t *flags = canvas->flags;
    uint32_t *piece = canvas->piece, pieces = 0;
    for (size_t top = 0; top < volume; top += rows)
        for (size_t cell = top; cell < top + rows; cell++) {
            const unsigned link = links[cell] % 16;
            piece[cell] = link ? pieces : TC_NO_PIECE;
            if (!link && !flags[cell])
                continue;
            const size_t first = cell - back[link];
            if (!link || (flags[cell] & (link | TC_CELL_PRESENT)) != TC_CELL_PRESENT ||
                first > cell || (cell == top && link == TC_LINK_UP) || links[first] != met_by[link])
                return NULL;
            piece[cell] = piece[first];
            pieces += first == cell;
        }
    canvas->tiling.pieces = pieces;
    canvas->tiling.links = links;
    return 2 * (size_t)pieces == canvas->area ? &canvas->tiling : NULL;
}
