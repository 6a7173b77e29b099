/* What the files that draw share. Each form appends to a buffer, whose failure sticks. */
#ifndef TC_TEXT_DRAW_DRAW_H
#define TC_TEXT_DRAW_DRAW_H

#include "problem/problem.h"
#include "text/write/records.h"

enum { TC_SHADES = 62 };

struct tc_sheet {
    tc_records out;
    bool colour;
    uint64_t boards, drawn;
    size_t columns, pitch_x, pitch_y; /* of the grid of boards, in cells or characters */
    tc_buffer canvas;                 /* a row of boards drawn with lines */
    const tc_options *options;        /* whose limits hold while its board is made */

    /* Once it has been told the problem. */
    const tc_problem *problem;
    tc_task task;
    uint8_t *flags;   /* the board's, for a packing, so that an empty cell shows */
    bool tells_tiles; /* a piece's letter is one of its tile's */
    char of_tile[TC_SHADES][TC_SHADES]; /* those letters, by shade; 0 until one is needed */
    bool taken[UINT8_MAX + 1];

    /* The tiling in hand, and what its form needs to know of each piece. */
    const tc_tiling *tiling;
    uint8_t *shades;
    char *letters;          /* NULL for dominoes, which are drawn by their halves */
    uint32_t *first, *next; /* its first cell, and after each cell the next; or UINT32_MAX */
    size_t shade_capacity, link_capacity;
};

static inline size_t tc_tiling_volume(const tc_tiling *tiling)
{
    return tiling->rows * tiling->cols * tiling->layers;
}

/* ---- shades.c ---- */

/* Sets `tells_tiles` if two tiles have one shape; or, with `by_name`, if each has its own letter.
 */
void tc_sheet_letter_tiles(tc_sheet *sheet, bool by_name);

/* Fills in what the sheet's form needs to know of the tiling in hand. */
tc_status tc_sheet_mark_pieces(tc_sheet *sheet, tc_error *error);

/* ---- text_forms.c: forms of the tiling in hand ---- */

/* Rows of characters, with the layers side by side, and a blank line. */
void tc_draw_plain(tc_sheet *sheet);
void tc_draw_coloured(tc_sheet *sheet);
void tc_draw_json(tc_sheet *sheet);

/* A line for each piece of a graph or exact cover, or all of them in JSON. */
void tc_draw_named_cells(tc_sheet *sheet);

/* Walls of | and _ over a canvas of blanks, whose rows + 1 lines lie `pitch` apart. */
void tc_draw_lines(const tc_sheet *sheet, char *canvas, size_t pitch);

/* Whether a piece ends at a cell's length of the grid line before a row, or else before a column.
 * One that crosses a join is left open. */
bool tc_has_wall(const tc_tiling *tiling, size_t layer, bool of_rows, size_t line, size_t along);

/* Appends the lines of a canvas, without the blanks at their ends. */
void tc_add_canvas(tc_buffer *text, const char *canvas, size_t pitch, size_t lines);

/* ---- svg.c ---- */

/* Opens a picture on white, `width` by `height` cells, with a cell as its unit. The title is the
 * product's own text: it is not escaped. */
void tc_svg_begin(tc_buffer *text, size_t width, size_t height, const char *title);

/* The tiling in hand, with its top left corner at (x, y). */
void tc_draw_svg(tc_sheet *sheet, size_t x, size_t y);

/* ---- probabilities_map.c ---- */

/* part / whole in units of 1 / scale, to the nearest; whole > 0. */
uint64_t tc_round_share(mpz_srcptr part, mpz_srcptr whole, uint64_t scale);

void tc_draw_probabilities(tc_buffer *svg, const tc_probabilities *probabilities);

#endif
