/* One board with its tiles and restrictions: what an engine counts. */
#ifndef TC_PROBLEM_TASK_H
#define TC_PROBLEM_TASK_H

#include "base/buffer.h"
#include "problem/tiles.h"

/* A rotation or reflection of a box: axis i of the image is axis from[i] of the original,
 * reversed where flip[i]. */
typedef struct tc_symmetry {
    uint8_t from[TC_AXES];
    bool flip[TC_AXES];
} tc_symmetry;

enum { TC_MAX_SYMMETRIES = 48 };

/* Owns its memory. Clearing is safe on a zeroed or already cleared task. */
typedef struct tc_task {
    tc_board board;
    tc_tiles tiles;
    bool split;          /* count apart the tilings with 0, 1, ... marked pieces */
    bool fault_free;     /* only on a full, unwrapped rectangle or box */
    bool up_to_symmetry; /* never wrapped, and cells touch every side of the bounding box */
    bool invariant;      /* count only the tilings that `symmetry` maps to themselves */
    tc_symmetry symmetry;
} tc_task;

tc_status tc_task_copy(tc_task *copy, const tc_task *task, tc_error *error);
void tc_task_clear(tc_task *task);

/* Whether none of split, fault_free, up_to_symmetry and invariant is set. */
bool tc_task_is_unrestricted(const tc_task *task);

/* Whether the board is flat, and the one tile is the unlimited domino in both orientations. */
bool tc_task_has_plain_dominoes(const tc_task *task);

/* Plain dominoes, unrestricted, on a full and unwrapped rectangle. */
bool tc_task_is_domino_rectangle(const tc_task *task);

/* How many values a count has: 1, or when split 1 + the most marked pieces that area and copies
 * allow. Saturates at UINT64_MAX. */
uint64_t tc_task_width(const tc_task *task);

/* A full set of conditions as one line of ASCII, equal for equal tasks. It identifies the problem
 * in stored checkpoints and shards, so its form never changes. */
void tc_task_describe(tc_buffer *text, const tc_task *task);

/* A few words for messages, such as "44x44", "aztec:9" or "the 12x30 region". */
typedef struct tc_name {
    char text[96];
} tc_name;
tc_name tc_task_name(const tc_task *task);

/* Whether area, copies or colouring prove at once, at any size, that there is no tiling. */
bool tc_task_is_impossible(const tc_task *task);

/* Where `symmetry` takes a cell of a box that has `size` before it moves. */
tc_point tc_symmetry_apply(const tc_symmetry *symmetry, const uint64_t size[TC_AXES],
                           tc_point cell);

/* The same problem turned or reflected, with tiles and shapes in their old order. */
tc_status tc_task_transform(tc_task *image, const tc_task *task, const tc_symmetry *symmetry,
                            tc_error *error);

/* The group that preserves the board, walls, tiles, copies and marks of an unwrapped task, the
 * identity first. It may exchange tiles that have equal limits. */
tc_status tc_task_symmetries(tc_symmetry group[TC_MAX_SYMMETRIES], size_t *order,
                             const tc_task *task, tc_error *error);

/* Whether exchanging rows and columns maps the tiles, with their copies and marks, to themselves.
 */
bool tc_tiles_allow_transposing(const tc_tiles *tiles);

#endif
