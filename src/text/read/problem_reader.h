/* What the readers of a problem's parts share. All that they make lives in the problem's arena, so
 * a reader that fails has nothing to release. */
#ifndef TC_TEXT_READ_PROBLEM_READER_H
#define TC_TEXT_READ_PROBLEM_READER_H

#include "text/read/picture.h"
#include "text/read/settings.h"
#include "text/span.h"

typedef struct tc_problem_reader {
    tc_problem *problem;
    const tc_settings *settings;
    tc_picture_style style;
    tc_orient orient; /* of the tiles that have none of their own */
    bool is_curved;   /* a size or a hole depends on m, or on n but not linearly */
    tc_error *error;
} tc_problem_reader;

/* `allowed` is the set of variables that have a meaning there. */
tc_status tc_read_expression(const tc_expression **expression, tc_span text, unsigned allowed,
                             tc_arena *arena, tc_error *error);

/* The same for one about the cells or pieces of a problem, whose board has been read. */
tc_status tc_read_placed_expression(const tc_expression **expression, tc_span text,
                                    unsigned allowed, const tc_problem_reader *reader);

/* Whether the word is a variable or a function. */
bool tc_is_reserved_word(tc_span word);

/* A non-negative integer of any length. */
tc_status tc_read_integer(mpz_t integer, tc_span text, tc_error *error);

/* It may use m and n. Without them it is a number that fits a word, and has no expression. */
tc_status tc_read_quantity(tc_quantity *quantity, tc_span text, tc_arena *arena, tc_error *error);

/* The value of --mod: at least 1. */
tc_status tc_read_modulus(mpz_t modulus, const char *text, tc_error *error);

/* Which of some words it is, in either case; or the place of the NULL that ends them. */
unsigned tc_find_word(tc_span word, const char *const *words);

/* Passes a status on. A message is opened with what it is about, and that text unless it is NULL.
 */
tc_status tc_within(const char *what, const char *text, tc_status status, tc_error *error);

/* `graph`, unless it is NULL, stands for the file of --graph, and is taken over. */
tc_status tc_read_board(tc_problem_reader *reader, tc_graph *graph);

tc_status tc_read_orient(tc_orient *orient, const char *name, tc_error *error);

/* These three are for a problem whose board has been read, and the last two need its tiles too. */
tc_status tc_read_tiles(const char *text, const tc_problem_reader *reader);
tc_status tc_read_weight(tc_measure *weight, const char *text, const tc_problem_reader *reader);
tc_status tc_read_statistic(tc_measure *statistic, const char *text,
                            const tc_problem_reader *reader);

/* Reads K or J..K. */
tc_status tc_read_copies(tc_tile_item *item, tc_span text, tc_arena *arena, tc_error *error);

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

#endif
