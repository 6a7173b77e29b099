/* Regions and tiles from text pictures. */
#ifndef TC_TEXT_READ_PICTURE_H
#define TC_TEXT_READ_PICTURE_H

#include "base/lines.h"
#include "problem/problem.h"

typedef struct tc_picture_style {
    const char *cells; /* --cells, or NULL */
    bool solid;        /* --solid */
    tc_buffer *notes;  /* gathers lines for the user; may be NULL */
    bool *used;        /* set when a picture is read; may be NULL */
} tc_picture_style;

/* Gives a board that has only its joins and lattice an outline, cropped to the cells; a whole
 * rectangle with no walls becomes a box. Clear the board on failure too. */
tc_status tc_read_region(tc_board *board, tc_lines *lines, const tc_picture_style *style,
                         tc_error *error);

/* Adds an item like `blank` for each drawing. */
tc_status tc_read_drawn_tiles(tc_tile_list *list, tc_lines *lines, const tc_tile_item *blank,
                              const tc_picture_style *style, tc_error *error);

#endif
