/* Draws a problem's tiles in every orientation, so that a missing reflection shows. */
#include "text/draw/draw.h"

enum { MAX_SIDE = 32, INDENT = 2, LINE_WIDTH = 78, GAP = 3 };

static void add_copies(tc_buffer *text, uint64_t least, uint64_t most)
{
    if (most == TC_UNLIMITED)
        tc_buffer_add_text(text, "any number of copies");
    else if (least == most)
        tc_buffer_format(text, "exactly %" PRIu64 " %s", most, most == 1 ? "copy" : "copies");
    else
        tc_buffer_format(text, "%" PRIu64 " to %" PRIu64 " copies", least, most);
}

static void add_heading(tc_buffer *text, const tc_tile *tile, size_t orientations)
{
    tc_buffer_format(text, "%s: %zu orientation%s, ", tile->name, orientations,
                     orientations == 1 ? "" : "s");
    add_copies(text, tile->min_copies, tile->max_copies);
    tc_buffer_add_text(text, "\n");
}

/* The shapes stand side by side on shelves. In a box, only those that lie in one layer are drawn.
 */
static void draw_tile(tc_buffer *text, const tc_tile *tile, tc_lattice lattice)
{
    char shelf[MAX_SIDE][INDENT + LINE_WIDTH];
    size_t width = 0, height = 0;
    add_heading(text, tile, tile->shape_count);
    for (size_t s = 0; s < tile->shape_count && lattice != TC_LATTICE_NONE; s++) {
        const tc_shape *shape = &tile->shapes[s];
        const uint64_t rows = shape->extent[TC_ROW], cols = shape->extent[TC_COL];
        if (shape->extent[TC_LAYER] > 1 || rows > MAX_SIDE || cols > MAX_SIDE)
            continue;
        if (width + cols + GAP > LINE_WIDTH) {
            tc_add_canvas(text, (const char *)shelf, sizeof *shelf, height);
            tc_buffer_add_text(text, "\n");
            width = height = 0;
        }
        if (!width)
            memset(shelf, ' ', sizeof shelf);
        const char *marks = lattice == TC_LATTICE_TRIANGULAR ? "AV" : "##";
        for (uint64_t row = 0; row < rows; row++)
            for (uint64_t col = 0; col < cols; col++)
                if (tc_shape_has(shape, tile->area, (tc_point){{row, col, 0}}))
                    shelf[row][INDENT + width + col] =
                        marks[(row + col + (shape->footing == TC_FOOTING_ODD)) % 2];
        width += cols + GAP;
        height = rows > height ? rows : height;
    }
    tc_add_canvas(text, (const char *)shelf, sizeof *shelf, height);
}

static size_t block_orientations(const tc_tile_item *block, bool solid)
{
    const tc_quantity *side = block->size;
    const unsigned equal_pairs = (unsigned)(side[0].constant == side[1].constant) +
                                 (solid ? (unsigned)(side[0].constant == side[2].constant) +
                                              (unsigned)(side[1].constant == side[2].constant)
                                        : 0);
    const size_t turns = tc_block_turns(block->orient, solid);
    return turns == 1 || equal_pairs == 3 ? 1 : turns >> equal_pairs;
}

/* An item that has no tiles until there is a board. */
static void describe_item(tc_buffer *text, const tc_tile_list *list, tc_tile_item *item)
{
    const tc_tile_list alone = {.items = item, .count = 1};
    tc_tile tile = {.min_copies = (uint64_t)item->least.constant,
                    .max_copies = (uint64_t)item->most.constant};
    memcpy(tile.name, item->name, sizeof tile.name);
    if (tc_tile_list_uses(&alone)) {
        tc_buffer_format(text, "%s: it depends on n\n", item->name);
    } else if (item->kind >= TC_TILES_POLYFORMS) {
        tc_buffer_format(text, "%s: %s that fits, ", item->name,
                         item->kind == TC_TILES_SQUARES ? "1x1, 2x2 and every size" : "every one");
        add_copies(text, tile.min_copies, tile.max_copies);
        tc_buffer_add_text(text, " of each\n");
    } else if (tc_tile_list_is_elastic(&alone)) {
        add_heading(text, &tile, block_orientations(item, list->solid));
    } else if (tc_tile_list_uses(list)) {
        tc_buffer_format(text, "%s: ", item->name);
        add_copies(text, tile.min_copies, tile.max_copies);
        tc_buffer_add_text(text, "\n");
    }
}

tc_status tc_problem_draw_tiles(char **text, const tc_problem *problem, tc_error *error)
{
    tc_buffer gallery = {0};
    for (size_t i = 0; i < problem->settled.count && !problem->graph.is_exact_cover; i++)
        if (problem->settled.tiles[i].shape_count)
            draw_tile(&gallery, &problem->settled.tiles[i], problem->board.lattice);
    for (size_t i = 0; i < problem->tiles.count; i++)
        describe_item(&gallery, &problem->tiles, &problem->tiles.items[i]);
    return tc_buffer_take(&gallery, text, error);
}
