/* What the readers of a problem's parts share. */
#ifndef TC_TEXT_READ_PROBLEM_READER_H
#define TC_TEXT_READ_PROBLEM_READER_H

#include "problem/definition.h"
#include "text/read/picture.h"
#include "text/read/settings.h"
#include "text/span.h"

/* `allowed` is the set of variables that have a meaning there. */
tc_status tc_read_expression(tc_expression **expression, tc_span text, unsigned allowed,
                             tc_error *error);

/* The same for one about the cells or pieces of a problem, whose board has been read. The
 * expression needs freeing even on failure. */
tc_status tc_read_placed_expression(tc_expression **expression, const tc_problem *problem,
                                    tc_span text, unsigned allowed, tc_error *error);

/* A non-negative integer of any length. */
tc_status tc_read_integer(mpz_t integer, tc_span text, tc_error *error);

tc_status tc_read_uint64(uint64_t *number, tc_span text, tc_error *error);

/* It may use m and n. Without them it is a number that fits a word, and has no expression. */
tc_status tc_read_quantity(tc_quantity *quantity, tc_span text, tc_error *error);

/* The value of --mod: at least 1. */
tc_status tc_read_modulus(mpz_t modulus, const char *text, tc_error *error);

/* Whether the word is a variable or a function. */
bool tc_is_reserved_word(tc_span word);

/* `graph`, unless it is NULL, stands for the file of --graph, and is taken over. */
tc_status tc_read_board(tc_problem *problem, const tc_settings *settings, tc_graph *graph,
                        const tc_picture_style *style, tc_error *error);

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

/* For a problem whose tiles have been read. The measure starts zeroed, and may hold memory even
 * after a failure. */
tc_status tc_read_weight(tc_measure *weight, const tc_problem *problem, const char *text,
                         const tc_orient *orient, const tc_picture_style *style, tc_error *error);
tc_status tc_read_statistic(tc_measure *statistic, const tc_problem *problem, const char *text,
                            const tc_orient *orient, const tc_picture_style *style,
                            tc_error *error);

#endif
