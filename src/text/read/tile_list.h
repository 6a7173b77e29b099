/* Reads the values of --tiles, --orient and --by. `cells` is --cells, or NULL. */
#ifndef TC_TEXT_READ_TILE_LIST_H
#define TC_TEXT_READ_TILE_LIST_H

#include "problem/tile_set.h"

tc_status tc_read_orient(tc_orient *orient, const char *name, tc_error *error);

tc_status tc_read_tiles(tc_tile_set *set, const char *list, const char *cells, tc_error *error);

/* Marks the tiles that `by` names. */
tc_status tc_read_by(tc_tile_set *set, const char *by, const char *cells, tc_error *error);

#endif
