/* The polyominoes that have names, and the sets of all those of one size. */
#ifndef TC_TEXT_READ_POLYOMINOES_H
#define TC_TEXT_READ_POLYOMINOES_H

#include "problem/tile_set.h"
#include "text/span.h"

/* Adds the tile or set of that name, in either case, with the copies in `terms`. Gives
 * TC_UNSUPPORTED, and no message, for any other name. */
tc_status tc_add_polyominoes(tc_tile_set *set, tc_span name, tc_tile_terms terms, tc_error *error);

#endif
