/* The frame and the colours that every SVG picture shares. */
#ifndef TC_TEXT_DRAW_SVG_H
#define TC_TEXT_DRAW_SVG_H

#include "base/buffer.h"

/* Viewers slow to a crawl past these. */
enum { TC_SVG_MAX_CELLS = 1 << 20, TC_SVG_MAX_BOARDS = 10000 };

#define TC_SVG_INK "#222222"

/* Opens a picture on white, `width` by `height` cells, with a cell as its unit. The title is the
 * product's own text: it is not escaped. */
void tc_svg_begin(tc_buffer *text, size_t width, size_t height, const char *title);
void tc_svg_end(tc_buffer *text);

/* Colours that colour-blind readers can tell apart; the first four are for dominoes. */
enum { TC_SVG_COLOURS = 12 };
const char *tc_svg_colour(unsigned index);

#endif
