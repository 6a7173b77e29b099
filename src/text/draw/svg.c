/* A tiling in SVG: one path for each colour, and one for all outlines. On squares each is made of
 * the longest straight runs, so that a large board stays a small file. */
#include "text/draw/draw.h"

#define INK "#222222"

/* XML parsers refuse very long attributes. */
enum { COLOURS = 12, MAX_PATH_BYTES = 1 << 19 };

/* Colour-blind readers can tell these apart: seven of Okabe and Ito's, then five of Paul Tol's. */
static const char *const colours[COLOURS] = {"#56b4e9", "#f0e442", "#d55e00", "#0072b2",
                                             "#009e73", "#e69f00", "#cc79a7", "#dddddd",
                                             "#882255", "#bbcc33", "#ffaabb", "#99ddff"};

void tc_svg_begin(tc_buffer *text, size_t width, size_t height, const char *title)
{
    /* Whole pixels keep the grid sharp. */
    enum { PAGE_PIXELS = 1200, MAX_CELL_PIXELS = 32, MIN_CELL_PIXELS = 4, MAX_PIXELS = 16000 };
    const size_t longest = width > height ? width : height;
    size_t scale = PAGE_PIXELS / longest;
    scale = scale > MAX_CELL_PIXELS ? MAX_CELL_PIXELS : scale;
    if (scale < MIN_CELL_PIXELS)
        scale = longest * MIN_CELL_PIXELS <= MAX_PIXELS ? MIN_CELL_PIXELS : 1;
    tc_buffer_format(text,
                     "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"%zu\" "
                     "viewBox=\"0 0 %zu %zu\" role=\"img\">\n<title>%s</title>\n"
                     "<rect width=\"%zu\" height=\"%zu\" fill=\"#ffffff\"/>\n",
                     width * scale, height * scale, width, height, title, width, height);
}

/* A path that is opened by its first move. */
typedef struct pen {
    tc_buffer *text;
    const char *attribute, *colour;
    size_t opened_at; /* 0 while it is not open */
    long x, y;
} pen;

static void lift(pen *p)
{
    tc_buffer_add_text(p->text, p->opened_at ? "\"/>\n" : "");
    p->opened_at = 0;
}

static void move_to(pen *p, size_t x, size_t y)
{
    if (p->opened_at && p->text->length - p->opened_at > MAX_PATH_BYTES)
        lift(p);
    if (!p->opened_at) {
        tc_buffer_format(p->text, "<path %s=\"%s\" d=\"", p->attribute, p->colour);
        *p = (pen){p->text, p->attribute, p->colour, p->text->length};
    }
    tc_buffer_format(p->text, (long)y < p->y ? "m%ld%ld" : "m%ld %ld", (long)x - p->x,
                     (long)y - p->y);
    p->x = (long)x;
    p->y = (long)y;
}

/* ---- Squares ---- */

static bool has_colour(const tc_sheet *sheet, size_t cell, unsigned colour)
{
    const tc_tiling *tiling = sheet->tiling;
    const uint32_t piece = tiling->piece[cell];
    return piece != TC_NO_PIECE &&
           colour == (tiling->dominoes ? sheet->shades[piece] : tiling->tile[piece] % COLOURS);
}

/* Along the rows of a layer, or else its columns: the runs of cells in a colour, or for COLOURS
 * the runs of walls. */
static void draw_runs(pen *p, const tc_sheet *sheet, size_t layer, bool across, unsigned colour)
{
    const tc_tiling *tiling = sheet->tiling;
    const bool walls = colour == COLOURS;
    const size_t rows = tiling->rows, first = layer * rows * tiling->cols;
    const size_t lines = (across ? rows : tiling->cols) + walls,
                 length = across ? tiling->cols : rows;
    for (size_t line = 0; line < lines; line++)
        for (size_t start = 0, end = 0; start < length; start = ++end) {
            while (
                end < length &&
                (walls ? tc_has_wall(tiling, layer, across, line, end)
                       : has_colour(sheet, first + (across ? end * rows + line : line * rows + end),
                                    colour)))
                end++;
            if (end == start)
                continue;
            move_to(p, across ? start : line, across ? line : start);
            if (!walls) {
                tc_buffer_format(p->text, across ? "v1h%zuv-1z" : "h1v%zuh-1z", end - start);
                continue;
            }
            tc_buffer_format(p->text, across ? "h%zu" : "v%zu", end - start);
            p->x = (long)(across ? end : line);
            p->y = (long)(across ? line : end);
        }
}

/* An arrowhead points to each layer in which a cell's piece goes on. */
static void draw_layer(tc_sheet *sheet, size_t layer)
{
    const tc_tiling *tiling = sheet->tiling;
    const size_t area = tiling->rows * tiling->cols;
    tc_buffer *text = &sheet->out.buffer;
    for (unsigned colour = 0; colour < (tiling->dominoes ? 4 : COLOURS); colour++) {
        pen fill = {text, "fill", colours[colour]};
        draw_runs(&fill, sheet, layer, !tiling->dominoes || colour < 2, colour);
        lift(&fill);
    }
    pen walls = {text, "fill=\"none\" stroke-width=\".1\" stroke-linecap=\"square\" stroke", INK};
    draw_runs(&walls, sheet, layer, false, COLOURS);
    draw_runs(&walls, sheet, layer, true, COLOURS);
    lift(&walls);
    pen arrows = {text, "fill", INK};
    for (size_t i = 0; i < area; i++)
        for (unsigned side = TC_LINK_FRONT; side <= TC_LINK_BACK; side *= 2)
            if (tiling->links[layer * area + i] & side) {
                move_to(&arrows, i / tiling->rows, i % tiling->rows);
                tc_buffer_add_text(text, side == TC_LINK_FRONT ? "m.2 .5l.24-.16v.32zm-.2-.5"
                                                               : "m.8 .5l-.24-.16v.32zm-.8-.5");
            }
    lift(&arrows);
}

/* ---- Triangles and hexagons ---- */

/* Corners lie on a grid of whole numbers, which the group's transform scales to true shapes. */
typedef struct outline {
    int corners;
    int8_t x[7], y[7];        /* from (col, row) for triangles, or (col, 3 row); the first again */
    int8_t down[6], right[6]; /* the neighbour across the side that starts at each corner */
} outline;

static const outline apex_up = {3, {1, 2, 0, 1}, {0, 1, 1, 0}, {0, 1, 0}, {1, 0, -1}};
static const outline apex_down = {3, {0, 2, 1, 0}, {0, 0, 1, 0}, {-1, 0, 0}, {0, 1, -1}};
static const outline hexagon = {
    6, {1, 2, 2, 1, 0, 0, 1}, {0, 1, 3, 4, 3, 1, 0}, {-1, 0, 1, 1, 0, -1}, {1, 2, 1, -1, -2, -1}};

static uint32_t piece_beside(const tc_tiling *tiling, size_t cell, const outline *shape, int side)
{
    const size_t row = cell % tiling->rows + (size_t)shape->down[side];
    const size_t col = cell / tiling->rows + (size_t)shape->right[side];
    return row < tiling->rows && col < tiling->cols ? tiling->piece[col * tiling->rows + row]
                                                    : TC_NO_PIECE;
}

/* The cells in a colour, or for COLOURS the walls. A lozenge takes its colour from the direction of
 * the side that it covers. */
static void draw_cells(pen *p, const tc_sheet *sheet, bool lozenges, unsigned colour)
{
    const tc_tiling *tiling = sheet->tiling;
    for (size_t cell = 0; cell < tiling->rows * tiling->cols; cell++) {
        const size_t row = cell % tiling->rows, col = cell / tiling->rows;
        const outline *triangle = (row + col + sheet->task.board.odd) % 2 ? &apex_down : &apex_up;
        const outline *shape =
            sheet->task.board.lattice == TC_LATTICE_HEXAGONAL ? &hexagon : triangle;
        const uint32_t piece = tiling->piece[cell];
        int covered = 0;
        while (lozenges && covered < 2 && piece_beside(tiling, cell, shape, covered) != piece)
            covered++;
        const unsigned face = (unsigned)(covered + (shape == &apex_down)) % 3;
        if (piece == TC_NO_PIECE ||
            (colour < COLOURS && colour != (lozenges ? face : tiling->tile[piece] % COLOURS)))
            continue;
        for (int i = 0; i < shape->corners; i++) {
            if (colour == COLOURS && piece_beside(tiling, cell, shape, i) <= piece)
                continue;
            const int dx = shape->x[i + 1] - shape->x[i], dy = shape->y[i + 1] - shape->y[i];
            if (colour == COLOURS || !i)
                move_to(p, col + (size_t)shape->x[i],
                        row * (shape == &hexagon ? 3 : 1) + (size_t)shape->y[i]);
            tc_buffer_format(p->text, "l%d %d", dx, dy);
            p->x += dx;
            p->y += dy;
        }
    }
}

/* A cell is stroked in its own colour, so that no seam shows within a piece. */
static void draw_staggered(tc_sheet *sheet, size_t x, size_t y)
{
    static const char *const faces[] = {"#3b6ea5", "#f2e8cf", "#8fb8de"};
    const tc_tiles *tiles = &sheet->task.tiles;
    const bool triangles = sheet->task.board.lattice == TC_LATTICE_TRIANGULAR;
    const bool lozenges = triangles && tiles->count == 1 && tiles->tiles->area == 2;
    tc_buffer_format(&sheet->out.buffer,
                     "<g transform=\"translate(%zu %zu) scale(.5 %s)\" stroke-width=\"%s\" "
                     "stroke-linecap=\"round\">\n",
                     x, y, triangles ? ".866" : ".2887", triangles ? ".08" : ".2");
    for (unsigned colour = 0; colour < (lozenges ? 3 : COLOURS); colour++) {
        const char *own = lozenges ? faces[colour] : colours[colour];
        char attributes[48];
        tc_format_text(attributes, sizeof attributes, "stroke=\"%s\" stroke-width=\".04\" fill",
                       own);
        pen fill = {&sheet->out.buffer, attributes, own};
        draw_cells(&fill, sheet, lozenges, colour);
        lift(&fill);
    }
    pen walls = {&sheet->out.buffer, "stroke", INK};
    draw_cells(&walls, sheet, false, COLOURS);
    lift(&walls);
    tc_buffer_add_text(&sheet->out.buffer, "</g>\n");
}

void tc_draw_svg(tc_sheet *sheet, size_t x, size_t y)
{
    const tc_tiling *tiling = sheet->tiling;
    if (tc_lattice_is_staggered(sheet->task.board.lattice)) {
        draw_staggered(sheet, x, y);
        return;
    }
    for (size_t layer = 0; layer < tiling->layers && tiling->pieces; layer++) {
        tc_buffer_format(&sheet->out.buffer, "<g transform=\"translate(%zu %zu)\">\n",
                         x + layer * (tiling->cols + 1), y);
        draw_layer(sheet, layer);
        tc_buffer_add_text(&sheet->out.buffer, "</g>\n");
    }
}
