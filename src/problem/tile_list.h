/* The items of --tiles as they were written, and the tiles that they give on one board. */
#ifndef TC_PROBLEM_TILE_LIST_H
#define TC_PROBLEM_TILE_LIST_H

#include "problem/task.h"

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

/* Starts zeroed but for the first two fields. */
typedef struct tc_tile_list {
    tc_lattice lattice;
    bool solid;
    tc_tile_item *items;
    size_t count, capacity;
    bool is_oriented; /* by --orient */
} tc_tile_list;

static inline tc_freedom tc_item_freedom(const tc_tile_list *list, const tc_tile_item *item)
{
    return (tc_freedom){list->lattice, list->solid, item->orient};
}

/* Takes over the item's memory, even on failure. */
tc_status tc_tile_list_add(tc_tile_list *list, tc_tile_item *item, tc_error *error);
void tc_tile_item_clear(tc_tile_item *item);
void tc_tile_list_clear(tc_tile_list *list);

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
 * copies. The tiles need clearing only on success. */
tc_status tc_tile_list_expand(tc_tiles *tiles, const tc_tile_list *list, const tc_tile_room *room,
                              tc_error *error);

/* Copies a name, cutting it at a whole character. */
void tc_copy_tile_name(char name[32], const char *text, size_t length);

#endif
