/* Reads the values of --tiles and --orient, and of weights and statistics. */
#ifndef TC_TEXT_READ_TILE_LIST_H
#define TC_TEXT_READ_TILE_LIST_H

#include "problem/definition.h"
#include "text/read/picture.h"
#include "text/span.h"

tc_status tc_read_orient(tc_orient *orient, const char *name, tc_error *error);

/* Adds to a list. `orient` is for the items that have none of their own. */
tc_status tc_read_tiles(tc_tile_list *list, tc_span text, tc_orient orient,
                        const tc_picture_style *style, tc_error *error);

/* For a problem whose tiles have been read. The measure starts zeroed, and may hold memory even
 * after a failure. */
tc_status tc_read_weight(tc_measure *weight, const tc_problem *problem, const char *text,
                         tc_orient orient, const tc_picture_style *style, tc_error *error);
tc_status tc_read_statistic(tc_measure *statistic, const tc_problem *problem, const char *text,
                            tc_orient orient, const tc_picture_style *style, tc_error *error);

/* Reads K or J..K. */
tc_status tc_read_copies(tc_tile_item *item, tc_span text, tc_error *error);

/* The length of the name that starts a text: a letter, then letters, digits and underscores. */
size_t tc_name_length(tc_span text);

/* TC_INVALID for a name that means something else. */
tc_status tc_name_tile(tc_tile_item *item, tc_span name, tc_error *error);

#endif
