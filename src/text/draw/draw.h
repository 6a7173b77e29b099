/* What the files that draw share. Each form appends to `text`, whose failure sticks. */
#ifndef TC_TEXT_DRAW_DRAW_H
#define TC_TEXT_DRAW_DRAW_H

#include "problem/graph.h"
#include "problem/tiles.h"
#include "text/write/records.h"

/* ---- Shades and letters for the pieces ---- */

enum { TC_SHADES = 62 };

typedef enum tc_shading {
    TC_SHADE_BY_NEIGHBOURS, /* touching pieces differ, until one touches every shade */
    TC_SHADE_BY_HEXAGONS,   /* the same, where cells are staggered with gaps between */
    TC_SHADE_BY_DIRECTION,  /* dominoes: 0 and 1 lie across, 2 and 3 stand, by their parity */
} tc_shading;

/* Starts zeroed, and keeps its memory from one tiling to the next. */
typedef struct tc_shades {
    bool within_tiles; /* only copies of one tile count as neighbours */
    uint8_t *of_piece;
    uint32_t *first, *next; /* of each piece, and after each cell in its piece; or UINT32_MAX */
    size_t piece_capacity, link_capacity;
} tc_shades;

tc_status tc_shades_link(tc_shades *shades, const tc_tiling *tiling, tc_error *error);
tc_status tc_shades_find(tc_shades *shades, const tc_tiling *tiling, tc_shading shading,
                         tc_error *error);
void tc_shades_clear(tc_shades *shades);

static inline size_t tc_tiling_volume(const tc_tiling *tiling)
{
    return tiling->rows * tiling->cols * tiling->layers;
}

typedef struct tc_piece_letters tc_piece_letters;

/* Leaves NULL where such letters would tell nothing. They serve if two tiles have one shape; and,
 * with `by_name`, if every tile has a letter of its own. */
tc_status tc_piece_letters_new(tc_piece_letters **letters, const tc_tiles *tiles, bool by_name,
                               tc_error *error);
void tc_piece_letters_free(tc_piece_letters *letters);

/* A character for each piece, valid until the next call; NULL if there are too few. Touching pieces
 * differ, and no character ever serves two tiles. `shading` is one of those by neighbours. */
tc_status tc_letter_pieces(const char **of_piece, tc_piece_letters *letters,
                           const tc_tiling *tiling, tc_shading shading, tc_error *error);

/* ---- The forms of a tiling ---- */

/* Whether the text forms need shades by neighbours to choose letters. */
bool tc_letters_need_shades(const tc_tiling *tiling);

/* How the text forms draw the pieces of one tiling. */
typedef struct tc_lettering {
    const uint8_t *shades;
    const char *of_piece; /* letters that tell the tiles, or NULL */
    const uint8_t *flags; /* the board's, so that a cell left empty shows; or NULL */
} tc_lettering;

/* Rows of characters, with the layers side by side, and a blank line. */
void tc_draw_plain(tc_buffer *text, const tc_tiling *tiling, const tc_lettering *style);
void tc_draw_coloured(tc_buffer *text, const tc_tiling *tiling, const tc_lettering *style);

void tc_draw_json(tc_buffer *text, const tc_tiling *tiling, const tc_lettering *style);

/* With its top left corner at (x, y). Dominoes need shades by direction. */
void tc_draw_svg(tc_buffer *text, const tc_tiling *tiling, const uint8_t *shades, size_t x,
                 size_t y);

void tc_draw_staggered_svg(tc_buffer *text, const tc_tiling *tiling, const tc_task *task, size_t x,
                           size_t y);

/* A line for each piece of a graph or exact cover. The shades must be linked. */
void tc_draw_named_cells(tc_buffer *text, const tc_tiling *tiling, const tc_graph *graph,
                         const tc_tiles *tiles, const tc_shades *links, bool json);

/* Walls of | and _ over a canvas of blanks, whose rows + 1 lines lie `pitch` apart. */
void tc_draw_lines(char *canvas, size_t pitch, const tc_tiling *tiling, const uint8_t *flags);

/* ---- SVG ---- */

/* Viewers slow to a crawl past these. */
enum { TC_SVG_MAX_CELLS = 1 << 20, TC_SVG_MAX_BOARDS = 10000 };

#define TC_SVG_INK "#222222"

/* Opens a picture on white, `width` by `height` cells, with a cell as its unit. The title is the
 * product's own text: it is not escaped. */
void tc_svg_begin(tc_buffer *text, size_t width, size_t height, const char *title);
#define TC_SVG_END "</svg>\n"

/* Colours that colour-blind readers can tell apart; the first four are for dominoes. */
enum { TC_SVG_COLOURS = 12 };
const char *tc_svg_colour(unsigned index);

/* part / whole in units of 1 / scale, to the nearest; whole > 0. */
uint64_t tc_round_share(mpz_srcptr part, mpz_srcptr whole, uint64_t scale);

void tc_draw_probabilities(tc_buffer *svg, const tc_probabilities *probabilities);

#endif
