/* A task with its geometry taken away: items to be covered, and placements that cover them.
 *
 * A cell is an item to be covered once, and a piece is a placement. A rule adds items: a fault line
 * is covered at least once, by the pieces that cut it, and a tile with a limit on its copies is an
 * item that each of its pieces covers. An engine that works on a cover so obeys every rule.
 *
 * The items are numbered in the order of a sweep. The first `stops` of them are the stops, each to
 * be covered either once or at least once. A placement's first item is a stop, its anchor. A
 * solution is what this walk can give:
 *
 *     at each stop in turn: if it is covered, go on; if not, lay a placement anchored there.
 *
 * No placement may cover an item more often than its `most`, and the items after the stops, the
 * counters, must have reached their `least` by the end. Solutions match tilings one to one. A stop
 * that may stay bare has a placement of its own that stands for no piece. */
#ifndef TC_COVER_COVER_H
#define TC_COVER_COVER_H

#include "problem/task.h"

typedef struct tc_cover_item {
    uint64_t least, most; /* of a stop: 1, and 1 or TC_UNLIMITED */
    uint32_t lane;        /* a hint: stops that lie in one line along the sweep share it, and items
                             that lie side by side have lanes close together */
    bool loose;           /* see tc_cover's `ends` */
    uint32_t cell; /* where the item is a cell: its index, or that of the first of its orbit */
} tc_cover_item;

typedef struct tc_cover_placement {
    /* Its items are covered[start] to covered[start + size - 1], in rising order. A counter that
     * it covers k times is there k times. */
    uint32_t start, size;
    uint32_t weight;              /* is weights[this]; weights[0] is 1, and only padding has 0 */
    uint32_t first_piece, pieces; /* what it stands for, in `labels`: none, one or an orbit */
    int64_t score;                /* see tc_cover's `tally` */
} tc_cover_placement;

/* In place of a placement, for a sweep that passes a stop which is covered already. */
#define TC_NO_PLACEMENT UINT32_MAX

/* For drawing a solution; no engine looks inside. The offset is a cell's index. */
#define TC_GAP UINT32_MAX /* as a tile: a cell that a packing leaves empty */
typedef struct tc_cover_label {
    uint32_t tile, shape, offset;
} tc_cover_label;

typedef struct tc_cover {
    size_t item_count, stops, placement_count, weight_count;
    tc_cover_item *items;
    tc_cover_placement *placements; /* by anchor, and at one anchor in listing order */
    uint32_t *first;                /* those anchored at stop s run from first[s] to first[s + 1] */
    uint32_t *covered;
    mpz_ptr weights; /* which can only be read */
    tc_cover_label *labels;

    /* A solution counts as the product of its weights, and its score is the sum of its scores.
     * When split, no score is negative, and that sum is the index of the value that it adds to,
     * below `width`: a partial solution that reaches `width` has no completion. For a total or an
     * extreme the sum is the statistic. It is below 2^62 in size. */
    tc_tally tally;
    uint64_t width; /* tc_task_width() */

    unsigned multiplier; /* each solution stands for this many; 1 unless lowered `anchored` */
    bool new_lanes;      /* they are not as in release 1.1.0, so a snapshot needs another name */

    /* Only of a cover lowered along an axis. The strip of length k <= slices ends at stop ends[k]:
     * its solutions are the walks that reach that stop having covered no later stop, with their
     * counters at `least` or more. It does not matter whether they have covered a later stop that
     * is `loose`, and the strip of length 0 has no loose counters. */
    size_t slices;
    uint32_t *ends;
} tc_cover;

typedef enum tc_sweep_order {
    TC_SWEEP_BEST,      /* promises the fewest states, and depends on the task alone */
    TC_SWEEP_ALTERNATE, /* unlike that: backwards, turning round at the end of each line */
    TC_SWEEP_DIAGONAL,  /* from a corner: often more states at the peak, but for fewer steps */
    TC_SWEEP_LISTING,   /* as tilings are listed */
    TC_SWEEP_ALONG      /* slice by slice along an axis whose ends do not meet, for a series */
} tc_sweep_order;

typedef struct tc_lowering {
    tc_sweep_order order;
    unsigned axis;     /* for TC_SWEEP_ALONG */
    bool whole_pieces; /* every placement must stand for its pieces, as drawing needs. Otherwise
                          bars and rectangles become edges that are joined or cut */
    bool anchored;     /* one placement may stand for its images under the board's symmetry */
    uint64_t area;     /* if not 0, the board is a model of a strip that has this many cells */
    bool unsearched;   /* a graph keeps its first order, which snapshots of release 1.1.0 are in */
    bool any_length;   /* the counters must also serve every shorter strip */

    /* If not NULL, TC_SWEEP_ALONG takes the slices in this order, and the ends of the axis may
     * meet. Then the cover's ends[k] is just the first stop of the k-th slice taken. */
    const uint32_t *slices;
} tc_lowering;

/* Takes any task but one up to symmetry. The budget owns all of the cover. */
tc_status tc_cover_lower(tc_cover *cover, const tc_task *task, tc_lowering how, tc_budget *budget);

/* Makes a copy in which every stop may also be passed with the weight 0. It has the same count, and
 * every subset of its frontier is a live state. It borrows the rest. */
tc_status tc_cover_pad(tc_cover *padded, const tc_cover *cover, tc_budget *budget);

/* Whether a strip's model is lowered to edges, as a local task is. It may have more rules: those of
 * a whole board list its pieces, since stored snapshots are in that cover. */
bool tc_model_has_edges(const tc_task *task);

/* Whether a piece can link the two ends of an axis: round its own join, or through the twist of
 * the other flat axis. */
bool tc_ends_meet(const tc_board *board, unsigned axis);

/* Writes the pieces that some placements stand for, and returns how many: at most one a cell. */
size_t tc_cover_pieces(tc_placement *pieces, const tc_cover *cover, const tc_board *board,
                       const uint32_t *placements, size_t count);

/* One choice on the walk to the solution of a given rank: a placement that has `colours`, and
 * `completions` after it. If the solution lies that way, the rank becomes its rank among those
 * completions. If not, it becomes its rank among the later choices. */
bool tc_rank_enters(mpz_t rank, mpz_srcptr completions, mpz_srcptr colours);

/* A proved bound: the sum over the solutions of their weights' sizes is below 2^bits. */
tc_status tc_cover_bound(uint64_t *bits, const tc_cover *cover, tc_budget *budget);

/* Whether the solutions are the perfect matchings of a graph, in which a placement of one item is a
 * loop: every item is covered exactly once, and no placement has more than two. */
bool tc_cover_is_graph(const tc_cover *cover);

/* Whether an item is a stop that two placements cannot both cover. */
static inline bool tc_cover_is_exclusive(const tc_cover *cover, size_t item)
{
    return item < cover->stops && cover->items[item].most == 1;
}

static inline const uint32_t *tc_cover_items_of(const tc_cover *cover,
                                                const tc_cover_placement *placement)
{
    return cover->covered + placement->start;
}

static inline uint32_t tc_cover_last_stop(const tc_cover *cover,
                                          const tc_cover_placement *placement)
{
    const uint32_t *item = tc_cover_items_of(cover, placement) + placement->size - 1;
    while (*item >= cover->stops)
        item--;
    return *item;
}

#endif
