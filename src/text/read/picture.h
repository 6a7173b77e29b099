/* Regions and tiles from text pictures. `cells` is --cells, or NULL. */
#ifndef TC_TEXT_READ_PICTURE_H
#define TC_TEXT_READ_PICTURE_H

#include "base/lines.h"
#include "problem/tile_set.h"

/* Gives a board that has only its joins an outline, cropped to the cells; a whole rectangle with no
 * walls becomes a box. Clear the board on failure too. */
tc_status tc_read_region(tc_board *board, tc_lines *lines, const char *cells, tc_error *error);

/* Adds each drawing, with the copies in `terms`. */
tc_status tc_read_drawn_tiles(tc_tile_set *set, tc_lines *lines, const char *cells,
                              tc_tile_terms terms, tc_error *error);

#endif
