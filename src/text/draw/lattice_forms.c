/* Tilings by triangles and hexagons in SVG, and those of a graph as lists of names. */
#include <inttypes.h>

#include "text/draw/draw.h"
#include "text/write/records.h"

/* Corners lie on a grid of whole numbers, which the group's transform scales to true shapes. */
typedef struct outline {
    int corners;
    int8_t x[6], y[6];        /* from (col, row) for triangles, or (col, 3 row) for hexagons */
    int8_t down[6], right[6]; /* the neighbour across the side that starts at each corner */
} outline;

static const outline apex_up = {3, {1, 2, 0}, {0, 1, 1}, {0, 1, 0}, {1, 0, -1}};
static const outline apex_down = {3, {0, 2, 1}, {0, 0, 1}, {-1, 0, 0}, {0, 1, -1}};
static const outline hexagon = {
    6, {1, 2, 2, 1, 0, 0}, {0, 1, 3, 4, 3, 1}, {-1, 0, 1, 1, 0, -1}, {1, 2, 1, -1, -2, -1}};

typedef struct staggered {
    const tc_tiling *tiling;
    const tc_board *board;
    bool lozenges;
} staggered;

static const outline *outline_at(const staggered *picture, size_t row, size_t col)
{
    if (picture->board->lattice == TC_LATTICE_HEXAGONAL)
        return &hexagon;
    return (row + col + picture->board->odd) % 2 ? &apex_down : &apex_up;
}

static uint32_t piece_beside(const staggered *picture, size_t row, size_t col, int side)
{
    const tc_tiling *tiling = picture->tiling;
    const outline *shape = outline_at(picture, row, col);
    row += (size_t)shape->down[side];
    col += (size_t)shape->right[side];
    return row < tiling->rows && col < tiling->cols ? tiling->piece[col * tiling->rows + row]
                                                    : TC_NO_PIECE;
}

/* A lozenge takes its shade from the direction of the side that it covers. */
static unsigned colour_at(const staggered *picture, size_t row, size_t col)
{
    const uint32_t piece = picture->tiling->piece[col * picture->tiling->rows + row];
    if (!picture->lozenges)
        return picture->tiling->tile[piece] % TC_SVG_COLOURS;
    int side = 0;
    while (side < 2 && piece_beside(picture, row, col, side) != piece)
        side++;
    return (unsigned)(outline_at(picture, row, col) == &apex_up ? side : (side + 1) % 3);
}

/* XML parsers refuse very long attributes, so a path ends with each column. `colour` is
 * TC_SVG_COLOURS for the pieces' outlines. */
static void draw_column(tc_buffer *text, const staggered *picture, size_t col, unsigned colour)
{
    static const char *const faces[] = {"#3b6ea5", "#f2e8cf", "#8fb8de"};
    const tc_tiling *tiling = picture->tiling;
    const size_t pitch = picture->board->lattice == TC_LATTICE_HEXAGONAL ? 3 : 1;
    bool open = false;
    for (size_t row = 0; row < tiling->rows; row++) {
        const uint32_t piece = tiling->piece[col * tiling->rows + row];
        const outline *shape = outline_at(picture, row, col);
        if (piece == TC_NO_PIECE ||
            (colour < TC_SVG_COLOURS && colour_at(picture, row, col) != colour))
            continue;
        if (!open && colour < TC_SVG_COLOURS) {
            const char *fill = picture->lozenges ? faces[colour] : tc_svg_colour(colour);
            tc_buffer_format(text, "<path fill=\"%s\" stroke=\"%s\" stroke-width=\".04\" d=\"",
                             fill, fill);
        } else if (!open) {
            tc_buffer_add_text(text, "<path stroke=\"" TC_SVG_INK "\" d=\"");
        }
        open = true;
        for (int i = 0; i < shape->corners; i++) {
            const int next = (i + 1) % shape->corners;
            const uint32_t other = piece_beside(picture, row, col, i);
            const size_t x = col + (size_t)shape->x[i], y = pitch * row + (size_t)shape->y[i];
            if (colour < TC_SVG_COLOURS)
                tc_buffer_format(text, "%c%zu %zu", i ? ' ' : 'M', x, y);
            else if (other > piece)
                tc_buffer_format(text, "M%zu %zul%d %d", x, y, shape->x[next] - shape->x[i],
                                 shape->y[next] - shape->y[i]);
        }
    }
    tc_buffer_add_text(text, open ? "\"/>\n" : "");
}

void tc_draw_staggered_svg(tc_buffer *text, const tc_tiling *tiling, const tc_task *task, size_t x,
                           size_t y)
{
    const tc_tiles *tiles = &task->tiles;
    const bool triangles = task->board.lattice == TC_LATTICE_TRIANGULAR;
    const staggered picture = {tiling, &task->board,
                               triangles && tiles->count == 1 && tiles->tiles->area == 2};
    tc_buffer_format(text,
                     "<g transform=\"translate(%zu %zu) scale(.5 %s)\" stroke-width=\"%s\" "
                     "stroke-linecap=\"round\">\n",
                     x, y, triangles ? ".866" : ".2887", triangles ? ".08" : ".2");
    for (unsigned colour = 0; colour <= TC_SVG_COLOURS; colour++)
        for (size_t col = 0; col < tiling->cols; col++)
            draw_column(text, &picture, col, colour);
    tc_buffer_add_text(text, "</g>\n");
}

void tc_draw_named_cells(tc_buffer *text, const tc_tiling *tiling, const tc_graph *graph,
                         const tc_tiles *tiles, const tc_shades *links, bool json)
{
    const uint32_t *first = links->first;
    tc_buffer name = {0};
    tc_buffer_add_text(text, json ? "{\"pieces\":[" : "");
    for (size_t piece = 0; piece < tiling->pieces; piece++) {
        if (!json && tiles->tiles[tiling->tile[piece]].named)
            tc_buffer_format(text, "%s: ", tiles->tiles[tiling->tile[piece]].name);
        for (uint32_t cell = first[piece]; cell != UINT32_MAX; cell = links->next[cell]) {
            tc_buffer_add_text(text, cell != first[piece] ? (json ? "," : " ")
                                     : !json              ? ""
                                     : piece              ? ",["
                                                          : "[");
            tc_buffer_truncate(&name, 0);
            tc_graph_add_cell_name(&name, graph, cell % tiling->rows, cell / tiling->rows,
                                   tiling->cols);
            tc_add_as_text(text, json ? TC_FORMAT_JSON : TC_FORMAT_PLAIN,
                           name.failed ? "" : name.text);
        }
        tc_buffer_add_text(text, json ? "]" : "\n");
    }
    if (json && !graph->is_exact_cover) {
        tc_buffer_add_text(text, "],\"tiles\":[");
        for (size_t piece = 0; piece < tiling->pieces; piece++)
            tc_buffer_format(text, "%s%" PRIu32, piece ? "," : "", tiling->tile[piece]);
    }
    tc_buffer_add_text(text, json ? "]}\n" : "\n");
    text->failed |= name.failed;
    tc_buffer_clear(&name);
}
