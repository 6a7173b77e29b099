/* A tiling of squares by the outlines of its pieces. In SVG there is one path for each colour and
 * one for all outlines, each made of the longest straight runs, so that a large board stays a small
 * file. In text the outlines are | and _, as in the examples of OEIS. */
#include "text/draw/draw.h"

/* XML parsers refuse very long attributes. */
enum { MAX_PATH_BYTES = 1 << 19 };

/* One layer, seen as lines of cells: rows when `across`, or else columns. */
typedef struct layer {
    const tc_tiling *tiling;
    const uint8_t *shades;
    size_t first; /* cell */
    bool across;
} layer;

/* A path that is opened by its first move. */
typedef struct pen {
    tc_buffer *text;
    const char *attribute, *colour;
    bool down;
    size_t opened_at;
    long x, y;
} pen;

static void lift(pen *p)
{
    if (p->down)
        tc_buffer_add_text(p->text, "\"/>\n");
    p->down = false;
}

static void move_to(pen *p, bool across, size_t line, size_t along)
{
    const long x = (long)(across ? along : line), y = (long)(across ? line : along);
    if (p->down && p->text->length - p->opened_at > MAX_PATH_BYTES)
        lift(p);
    if (!p->down) {
        tc_buffer_format(p->text, "<path %s=\"%s\" d=\"", p->attribute, p->colour);
        p->down = true;
        p->opened_at = p->text->length;
        p->x = p->y = 0;
    }
    tc_buffer_format(p->text, y < p->y ? "m%ld%ld" : "m%ld %ld", x - p->x, y - p->y);
    p->x = x;
    p->y = y;
}

static size_t line_count(const layer *l)
{
    return l->across ? l->tiling->rows : l->tiling->cols;
}

static size_t line_length(const layer *l)
{
    return l->across ? l->tiling->cols : l->tiling->rows;
}

static size_t cell_at(const layer *l, size_t line, size_t along)
{
    return l->first + (l->across ? along * l->tiling->rows + line : line * l->tiling->rows + along);
}

static bool has_colour(const layer *l, size_t cell, unsigned colour)
{
    const uint32_t piece = l->tiling->piece[cell];
    if (piece == TC_NO_PIECE)
        return false;
    return colour ==
           (l->tiling->dominoes ? l->shades[piece] : l->tiling->tile[piece] % TC_SVG_COLOURS);
}

static void fill_colour(tc_buffer *text, const layer *l, unsigned colour)
{
    pen p = {.text = text, .attribute = "fill", .colour = tc_svg_colour(colour)};
    for (size_t line = 0; line < line_count(l); line++) {
        for (size_t start = 0, end = 0; start < line_length(l); start = ++end) {
            while (end < line_length(l) && has_colour(l, cell_at(l, line, end), colour))
                end++;
            if (end == start)
                continue;
            move_to(&p, l->across, line, start);
            tc_buffer_format(text, l->across ? "v1h%zuv-1z" : "h1v%zuh-1z", end - start);
        }
    }
    lift(&p);
}

static bool ends_at(const layer *l, size_t cell, uint8_t side)
{
    return l->tiling->piece[cell] != TC_NO_PIECE && !(l->tiling->links[cell] & side);
}

/* Whether a piece ends on the grid line before `line`. One that crosses a join is left open. */
static bool has_edge(const layer *l, size_t line, size_t along)
{
    return (line < line_count(l) &&
            ends_at(l, cell_at(l, line, along), l->across ? TC_LINK_UP : TC_LINK_LEFT)) ||
           (line &&
            ends_at(l, cell_at(l, line - 1, along), l->across ? TC_LINK_DOWN : TC_LINK_RIGHT));
}

static void draw_edges(pen *p, const layer *l)
{
    for (size_t line = 0; line <= line_count(l); line++) {
        for (size_t start = 0, end = 0; start < line_length(l); start = ++end) {
            while (end < line_length(l) && has_edge(l, line, end))
                end++;
            if (end == start)
                continue;
            move_to(p, l->across, line, start);
            tc_buffer_format(p->text, "%c%zu", l->across ? 'h' : 'v', end - start);
            p->x += l->across ? (long)(end - start) : 0;
            p->y += l->across ? 0 : (long)(end - start);
        }
    }
}

/* An arrowhead points to each layer in which the cell's piece goes on. */
static void draw_layer_links(tc_buffer *text, const layer *l)
{
    pen p = {.text = text, .attribute = "fill", .colour = TC_SVG_INK};
    for (size_t i = 0; i < l->tiling->rows * l->tiling->cols; i++) {
        for (unsigned side = TC_LINK_FRONT; side <= TC_LINK_BACK; side *= 2) {
            if (!(l->tiling->links[l->first + i] & side))
                continue;
            move_to(&p, false, i / l->tiling->rows, i % l->tiling->rows);
            tc_buffer_add_text(text, side == TC_LINK_FRONT ? "m.2 .5l.24-.16v.32zm-.2-.5"
                                                           : "m.8 .5l-.24-.16v.32zm-.8-.5");
        }
    }
    lift(&p);
}

static void draw_layer(tc_buffer *text, layer l)
{
    for (unsigned colour = 0; colour < (l.tiling->dominoes ? 4 : TC_SVG_COLOURS); colour++) {
        l.across = !l.tiling->dominoes || colour < 2;
        fill_colour(text, &l, colour);
    }
    pen outline = {.text = text,
                   .attribute =
                       "fill=\"none\" stroke-width=\".1\" stroke-linecap=\"square\" stroke",
                   .colour = TC_SVG_INK};
    for (int across = 0; across < 2; across++) {
        l.across = across;
        draw_edges(&outline, &l);
    }
    lift(&outline);
    if (l.tiling->layers > 1)
        draw_layer_links(text, &l);
}

void tc_draw_svg(tc_buffer *text, const tc_tiling *tiling, const uint8_t *shades, size_t x,
                 size_t y)
{
    for (size_t z = 0; z < tiling->layers && tiling->pieces; z++) {
        tc_buffer_format(text, "<g transform=\"translate(%zu %zu)\">\n", x + z * (tiling->cols + 1),
                         y);
        draw_layer(text, (layer){tiling, shades, z * tiling->rows * tiling->cols, false});
        tc_buffer_add_text(text, "</g>\n");
    }
}

/* A line of text has the walls of one row, and the grid line under that row. A hole between two
 * pieces is X and a cell left empty is o, since either would look like a piece. */
void tc_draw_lines(char *canvas, size_t pitch, const tc_tiling *tiling, const uint8_t *flags)
{
    const layer rows = {tiling, .across = true}, cols = {tiling, .across = false};
    for (size_t line = 0; line <= tiling->rows; line++, canvas += pitch) {
        bool left = false;
        size_t gap = SIZE_MAX; /* where the cells after the last piece start */
        for (size_t col = 0; col <= tiling->cols; col++) {
            const bool within = col < tiling->cols, right = within && has_edge(&rows, line, col);
            const size_t cell = line ? cell_at(&rows, line - 1, col - !within) : 0;
            const bool filled = line && tiling->piece[cell] != TC_NO_PIECE;
            if (line && has_edge(&cols, col, line - 1))
                canvas[2 * col] = '|';
            else if (filled ? left && right : left || right)
                canvas[2 * col] = filled ? '_' : '.';
            if (line && within && !filled && flags && flags[cell])
                canvas[2 * col + 1] = 'o';
            else if (right)
                canvas[2 * col + 1] = '_';
            for (; filled && gap < col; gap++)
                canvas[2 * gap + 1] = canvas[2 * gap + 1] == 'o' ? 'o' : 'X';
            gap = filled ? col + 1 : gap;
            left = right;
        }
    }
}
