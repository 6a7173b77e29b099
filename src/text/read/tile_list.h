/* Reads the values of --tiles and --orient. */
#ifndef TC_TEXT_READ_TILE_LIST_H
#define TC_TEXT_READ_TILE_LIST_H

#include "problem/definition.h"
#include "text/read/picture.h"
#include "text/span.h"

tc_status tc_read_orient(tc_orient *orient, const char *name, tc_error *error);

/* Adds to a list. `orient` is --orient, for the items that have none of their own; or NULL. */
tc_status tc_read_tiles(tc_tile_list *list, tc_span text, const tc_orient *orient,
                        const tc_picture_style *style, tc_error *error);

/* Takes the first item off a list, and returns whether more follow. */
bool tc_take_item(tc_span *item, tc_span *list);

/* Takes what follows the last colon, if there is one. */
bool tc_take_suffix(tc_span *suffix, tc_span *text);

/* Such as "pieces", which no tile may be named. */
bool tc_find_statistic_word(tc_chosen *chosen, tc_span word);

/* Reads K or J..K. */
tc_status tc_read_copies(tc_tile_item *item, tc_span text, tc_error *error);

/* The length of the name that starts a text: a letter, then letters, digits and underscores. */
size_t tc_name_length(tc_span text);

/* TC_INVALID for a name that means something else. */
tc_status tc_name_tile(tc_tile_item *item, tc_span name, tc_error *error);

#endif
