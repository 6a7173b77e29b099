/* The polyominoes and polycubes that have names. */
#ifndef TC_TEXT_READ_POLYOMINOES_H
#define TC_TEXT_READ_POLYOMINOES_H

#include "problem/tile_list.h"
#include "text/span.h"

/* Adds an item like `blank` for each tile of that name. TC_UNSUPPORTED, with no message, for any
 * other name. */
tc_status tc_add_polyominoes(tc_tile_list *list, tc_span name, const tc_tile_item *blank,
                             tc_error *error);

/* Adds the tiles of a text such as "#./##;###": rows apart by /, layers by |, and tiles by ;. */
tc_status tc_read_inline_tiles(tc_tile_list *list, tc_span text, const tc_tile_item *blank,
                               tc_error *error);

/* Adds a tile that has the cells at these spots. */
tc_status tc_add_drawn_tile(tc_tile_list *list, const tc_spot *spots, size_t area,
                            const tc_tile_item *blank, tc_error *error);

#endif
