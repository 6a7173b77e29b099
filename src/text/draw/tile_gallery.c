/* Draws a problem's tiles in every orientation, so that a missing reflection shows. */
#include <inttypes.h>

#include "base/error.h"
#include "problem/definition.h"

enum { MAX_SIDE = 32, LINE_WIDTH = 78, GAP = 3 };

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

/* In a box, only the orientations that lie in one layer are drawn. */
static bool is_drawn(const tc_shape *shape)
{
    return shape->extent[TC_LAYER] == 1 && shape->extent[TC_ROW] <= MAX_SIDE &&
           shape->extent[TC_COL] <= MAX_SIDE;
}

/* Shapes `first` to `end` side by side. */
static void draw_shelf(tc_buffer *text, const tc_tile *tile, size_t first, size_t end)
{
    for (uint64_t row = 0; row < MAX_SIDE; row++) {
        int blanks = 2;
        bool reached = false;
        for (const tc_shape *shape = tile->shapes + first; shape < tile->shapes + end; shape++) {
            if (!is_drawn(shape))
                continue;
            reached |= row < shape->extent[TC_ROW];
            for (uint64_t col = 0; col < shape->extent[TC_COL]; col++) {
                const bool present = tc_shape_has(shape, tile->area, (tc_point){{row, col, 0}});
                if (present)
                    tc_buffer_format(text, "%*s#", blanks, "");
                blanks = present ? 0 : blanks + 1;
            }
            blanks += GAP;
        }
        if (!reached)
            return;
        tc_buffer_add_text(text, "\n");
    }
}

static void draw_tile(tc_buffer *text, const tc_tile *tile)
{
    add_heading(text, tile, tile->shape_count);
    size_t first = 0, width = 0;
    for (size_t s = 0; s < tile->shape_count; s++) {
        const size_t more = is_drawn(&tile->shapes[s]) ? tile->shapes[s].extent[TC_COL] + GAP : 0;
        if (width + more > LINE_WIDTH) {
            draw_shelf(text, tile, first, s);
            tc_buffer_add_text(text, "\n");
            first = s;
            width = 0;
        }
        width += more;
    }
    draw_shelf(text, tile, first, tile->shape_count);
}

static size_t block_orientations(const tc_tile_set *set, const uint64_t extent[TC_AXES])
{
    const unsigned equal_pairs =
        (unsigned)(extent[0] == extent[1]) +
        (set->solid ? (unsigned)(extent[0] == extent[2]) + (unsigned)(extent[1] == extent[2]) : 0);
    const size_t turns = tc_block_turns(set->orient, set->solid);
    return turns == 1 || equal_pairs == 3 ? 1 : turns >> equal_pairs;
}

tc_status tc_problem_draw_tiles(char **text, const tc_problem *problem, tc_error *error)
{
    const tc_tile_set *set = &problem->tiles;
    tc_buffer gallery = {0};
    for (size_t i = 0; i < set->tiles.count; i++)
        draw_tile(&gallery, &set->tiles.tiles[i]);
    for (size_t i = 0; i < set->block_count; i++)
        add_heading(&gallery, &set->blocks[i].tile, block_orientations(set, set->blocks[i].extent));
    if (set->squares) {
        tc_buffer_add_text(&gallery, "squares: 1x1, 2x2 and every size that fits, ");
        add_copies(&gallery, 0, set->square_copies);
        tc_buffer_add_text(&gallery, " of each\n");
    }
    return tc_buffer_take(&gallery, text, error);
}
