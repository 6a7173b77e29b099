/* A problem as the user wrote it. Any part of it may depend on n, and in a table on m. */
#ifndef TC_PROBLEM_PROBLEM_H
#define TC_PROBLEM_PROBLEM_H

#include "options/table.h"
#include "problem/task.h"

/* ---- The items of --tiles, and the tiles that they give on one board ---- */

enum {
    TC_MAX_TILES = 100000,
    TC_MAX_TILE_CELLS = 1 << 22 /* over all orientations of all tiles */
};

/* From TC_TILES_SQUARES to TC_TILES_RECTANGLES, an item is every block of some kind. */
typedef enum tc_tile_kind {
    TC_TILES_DRAWN,
    TC_TILES_BLOCK,
    TC_TILES_BAR,
    TC_TILES_TRIANGLE,
    TC_TILES_POLYFORMS,
    TC_TILES_SQUARES,
    TC_TILES_CUBES,
    TC_TILES_BARS,
    TC_TILES_RECTANGLES,
    TC_TILES_NAME /* in a weight or statistic: the tiles that the user gave this name */
} tc_tile_kind;

typedef struct tc_tile_item {
    tc_tile_kind kind;
    char name[32];
    bool named; /* by the user; if so, each of its tiles has that name */
    tc_orient orient;
    bool is_oriented;          /* by the item itself, and not by --orient or by default */
    tc_quantity least, most;   /* copies; `most` is TC_UNLIMITED by default */
    tc_quantity size[TC_AXES]; /* of a block; the K of the next three kinds is the first */
    tc_shape shape;            /* when drawn */
    size_t area;
} tc_tile_item;

static inline bool tc_item_is_limited(const tc_tile_item *item)
{
    return item->most.expression || item->most.constant != TC_UNLIMITED;
}

typedef struct tc_tile_list {
    tc_lattice lattice;
    bool solid;
    tc_tile_item *items;
    size_t count;
    bool is_oriented; /* by --orient */
    tc_arena *arena;  /* holds the items, and all that they point to */
} tc_tile_list;

tc_status tc_tile_list_add(tc_tile_list *list, const tc_tile_item *item, tc_error *error);

/* The variables that its items use. */
unsigned tc_tile_list_uses(const tc_tile_list *list);

/* Whether its tiles depend on the room. */
bool tc_tile_list_is_elastic(const tc_tile_list *list);

/* The board that tiles are made for. */
typedef struct tc_tile_room {
    uint64_t room[TC_AXES]; /* the longest that a block can be on each axis */
    uint64_t cells;         /* the most that a piece can have */
    tc_bindings at;
    bool joined[TC_AXES];
    bool for_symmetry, may_leave_unlisted;
    uint64_t memory;           /* bytes for the cells of the tiles; 0 for no limit */
    const tc_tile_list *apart; /* squares among these are listed before the rest; may be NULL */
} tc_tile_room;

/* A shape that occurs twice without a name counts once, and is TC_INVALID if either has a number of
 * copies. The tiles need clearing even on failure. */
tc_status tc_tile_list_expand(tc_tiles *tiles, const tc_tile_list *list, const tc_tile_room *room,
                              tc_error *error);

/* Copies a name, cutting it at a whole character. */
void tc_copy_tile_name(char name[32], const char *text, size_t length);

/* ---- A graph or an exact cover: named cells, and the sets of them that a piece may cover ---- */

enum { TC_MAX_VERTICES = 1 << 24 };

/* An edge, or an option of an exact cover. */
typedef struct tc_graph_set {
    uint32_t first, size; /* in `members`, where they rise */
    int64_t weight;
} tc_graph_set;

/* Starts zeroed. */
typedef struct tc_graph {
    size_t vertices;
    bool is_exact_cover; /* every set is a tile, and none is a domino */
    tc_graph_set *sets;
    uint32_t *members;
    size_t set_count, set_capacity, member_count, member_capacity;
    uint64_t first_number; /* of a vertex, when they have no names */
    tc_buffer names;       /* otherwise each name and a NUL, */
    size_t *name_starts;   /* from here */
} tc_graph;

/* It sorts the members, which must differ. */
tc_status tc_graph_add(tc_graph *graph, uint32_t *members, size_t size, int64_t weight,
                       tc_error *error);

/* A loop holds no domino, so it is left out. */
tc_status tc_graph_add_edge(tc_graph *graph, uint32_t a, uint32_t b, int64_t weight,
                            tc_error *error);

void tc_graph_add_name(tc_buffer *text, const tc_graph *graph, size_t vertex);

/* A vertex in one of some layers, as in "a@2"; with one layer, just its name. */
void tc_graph_add_cell_name(tc_buffer *text, const tc_graph *graph, size_t vertex, size_t layer,
                            size_t layers);

void tc_graph_clear(tc_graph *graph);

/* ---- The problem ---- */

/* From 1, as written. */
typedef struct tc_moving_point {
    tc_quantity at[TC_AXES];
} tc_moving_point;

typedef enum tc_chosen {
    TC_CHOSEN_ALL,
    TC_CHOSEN_TILES,
    TC_CHOSEN_HORIZONTAL,
    TC_CHOSEN_VERTICAL,
    TC_CHOSEN_CROSSINGS
} tc_chosen;

/* A weight or a statistic: a value for some of the pieces. */
typedef struct tc_measure {
    tc_chosen chosen;
    tc_tile_list tiles;
    const tc_expression *value; /* NULL for 1 */
} tc_measure;

struct tc_problem {
    tc_arena arena; /* holds the problem itself, its label, its expressions and its lists */
    const char *label;
    uint64_t keys;   /* the settings that were given, for tc_keys_check() */
    char *text;      /* the settings, if a few boards would not tell this family from every other */
    tc_buffer words; /* the settings as on a command line, each after a blank; may be empty */
    tc_buffer notes; /* lines that tell how its files were read */
    tc_board board;  /* outline, lattice, figure, joins and picture */
    tc_quantity size[TC_AXES]; /* a diamond has its order in both flat sizes */
    mpz_t length;              /* of the one side that is past 2^64; or 0 */
    tc_moving_point *holes;
    const tc_expression **conditions;
    size_t hole_count, condition_count;
    tc_graph graph; /* on no lattice */

    tc_tile_list tiles;
    tc_tiles settled; /* the tiles of every board, if `is_settled` */
    tc_measure *weights, *statistics;
    size_t weight_count;
    tc_task rules; /* the tally, the rules and the symmetries; it has no board or tiles */

    mpz_t modulus;         /* 0 for an exact count */
    const tc_entry *entry; /* of the catalogue, if the board was an OEIS id */
    unsigned rules_use;    /* the variables of its tiles, conditions, weights and statistics */
    unsigned uses;         /* the variables of a family */
    unsigned given;        /* those that have been given a value, */
    tc_bindings at;        /* here */
    uint64_t first_board;  /* the least n at which no size is negative and every hole is a cell */

    bool has_board; /* without one, its sizes are m and n */
    bool has_layers, is_settled;
};

/* For a reader: TC_INVALID if a measure is of tiles that the problem never has. */
tc_status tc_problem_check_measure(const tc_problem *problem, const tc_measure *measure,
                                   tc_error *error);

/* For a reader, once all else is set: finds the first board, and fails if there is none. */
tc_status tc_problem_finish(tc_problem *problem, tc_error *error);

/* NULL for an exact count. */
mpz_srcptr tc_problem_modulus(const tc_problem *problem);

/* Whether n was given among its settings, and if so its value. */
bool tc_problem_given_index(const tc_problem *problem, uint64_t *n);

/* Whether it depends on m as well as n. */
bool tc_problem_is_table(const tc_problem *problem);

/* Whether, at this m, exactly one side of a box grows evenly with n, and only holes move with it.
 * If so, gives that axis and how much it grows from one n to the next. */
bool tc_problem_is_strip(const tc_problem *problem, uint64_t m, unsigned *axis, uint64_t *growth);

/* The long side of a parallelogram that may be counted as layers of a graph; otherwise TC_AXES. */
unsigned tc_straightened_side(const tc_problem *problem);

/* Whether TC_AS_SUITS straightens this board. If so, it does every later one. */
bool tc_is_straightened_at(const tc_problem *problem, uint64_t n);

/* ---- Its tasks ---- */

typedef enum tc_task_form {
    TC_AS_SUITS, /* for counting, so a long parallelogram may be straightened */
    TC_AS_STRIP, /* in the form that the longest boards have */
    TC_ONLY_TASK /* as it is drawn; the problem must not be a family */
} tc_task_form;

/* Which of a problem's tasks. A fixed board ignores n, and a catalogued table takes it as the
 * index of an entry, unless the task is `in_table`. */
typedef struct tc_task_choice {
    uint64_t n, m;
    bool in_table;
    tc_task_form form;
} tc_task_choice;

/* TC_INVALID where there is no such task. It keeps within the run's memory and time_limit. The task
 * borrows from the problem, perhaps even its tiles, and is left zeroed on failure. */
tc_status tc_make_task(tc_task *task, const tc_problem *problem, tc_task_choice choice,
                       const tc_run *run);

/* A shorthand, for a call that has no limits. */
tc_status tc_only_task(tc_task *task, const tc_problem *problem, tc_error *error);

/* The same task with no shortcut: every shape that has no more cells than the board, and every
 * expression left to be evaluated at each piece. It needs clearing even on failure. */
tc_status tc_task_as_written(tc_task *written, const tc_task *task, tc_budget *budget);

/* ---- The catalogue, beyond its public entries ---- */

/* Whether the text is an A and digits, catalogued or not. */
bool tc_is_oeis_id(const char *text);

/* The m and n of the term at an index, which is no less than the offset. */
void tc_entry_place(const tc_entry *entry, uint64_t index, uint64_t *m, uint64_t *n);

/* The family that an id stands for, in its own m and n; any other problem as it is. The view
 * borrows all that it holds, and is never freed. */
void tc_problem_without_entry(tc_problem *view, const tc_problem *problem);

/* If the problem is the id of a split triangle, sets a view of the family that gives its rows. They
 * are exact, since a row of residues ends early where its last terms are 0. */
bool tc_entry_rows(tc_problem *view, const tc_problem *problem);

/* The digits of a term that has no board, up to a comma or the end; NULL for any other term. */
const char *tc_entry_convention(const tc_entry *entry, uint64_t index);

void tc_convention_value(mpz_t term, const char *convention, mpz_srcptr modulus);

/* The term of an entry that `is_root`, from the count at n. The modulus may be NULL. */
tc_status tc_entry_root(mpz_t term, mpz_srcptr count, uint64_t n, mpz_srcptr modulus,
                        tc_error *error);

#endif
