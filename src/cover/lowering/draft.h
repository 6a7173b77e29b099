/* A cover while it is being made. lower.c takes it through these steps, each in a file of its name:
 *
 *   pieces     list the cells, as sites, and every piece that fits
 *   quotient   under a symmetry, merge both into orbits
 *   order      give each site its place in the sweep
 *   rules      add the other items, and say which placements cover them
 *   edges      for bars and rectangles, instead of pieces and rules
 *   assemble   number all the items in the order of the sweep
 *
 * No step calls another. They share the lists that draft.c keeps. */
#ifndef TC_COVER_LOWERING_DRAFT_H
#define TC_COVER_LOWERING_DRAFT_H

#include "cover/cover.h"

#define TC_NO_SITE UINT32_MAX

/* The lane of a site that has no line to share. Assembly finds it one. */
#define TC_ANY_LANE UINT32_MAX

typedef enum tc_rule_kind {
    TC_RULE_STOP,
    TC_RULE_OPTIONAL, /* a stop that may stay bare */
    TC_RULE_COUNTER,
    TC_RULE_LINE /* a stop, unless it stays in doubt for longer than a piece reaches */
} tc_rule_kind;

/* An item that is not a site. */
typedef struct tc_rule_item {
    tc_rule_kind kind;
    tc_cover_item item;
    uint32_t after;     /* it comes after this many sites, and after every anchor that covers it */
    int64_t bare_score; /* when optional */
} tc_rule_item;

/* A placement covers a rule's item. */
typedef struct tc_touch {
    uint32_t placement, rule;
} tc_touch;

typedef struct tc_draft {
    const tc_task *task;
    tc_lowering how;
    bool by_edges;     /* edges that are joined or cut stand for the task's pieces */
    tc_budget *budget; /* the caller's: for the cover itself, and for ticks */
    tc_budget lists;   /* for the lists below */
    tc_budget step;    /* for what one step needs, and is cleared after it */
    tc_cover *cover;   /* until assembly its items are the sites alone, in no order */
    size_t covered_count, label_count;
    void *old_blocks[2]; /* of the cover, to be freed after this step */
    size_t fitting;      /* the first labels are all the pieces that fit, whatever the symmetry */
    int64_t shifts[TC_MAX_STATISTICS], strides[TC_MAX_STATISTICS]; /* that pack the scores */

    tc_worth worth; /* of the piece in hand */
    uint8_t *flags;
    size_t *cells; /* of the piece in hand */
    size_t volume, area, sites;
    uint32_t *site_of; /* each cell's, or TC_NO_SITE */
    uint32_t *cell_of; /* each site's first */

    uint32_t *place, *lane; /* of each site */

    /* Those anchored at place p are listed[first[p]] to listed[first[p + 1] - 1]. */
    uint32_t *first, *listed;

    tc_rule_item *rules;
    tc_touch *touches;
    size_t rule_count, touch_count;
    size_t first_line; /* from 1: the rule of the first line between the slices of a series */
} tc_draft;

tc_status tc_draft_find_sites(tc_draft *draft);
tc_status tc_draft_find_pieces(tc_draft *draft);
tc_status tc_draft_quotient(tc_draft *draft);
tc_status tc_draft_break_symmetry(tc_draft *draft);
tc_status tc_draft_order(tc_draft *draft);
tc_status tc_draft_add_edges(tc_draft *draft);
tc_status tc_draft_add_rules(tc_draft *draft);
tc_status tc_draft_assemble(tc_draft *draft);

/* Improves the places of a graph's sites. The pieces on site s are held[holders[s]] to
 * held[holders[s + 1] - 1]. The last list has all the sites, by falling distance from one end, and
 * is used up. */
tc_status tc_draft_search_order(tc_draft *draft, const uint32_t *holders, const uint32_t *held,
                                uint32_t *farthest_first);

/* Sets `first` and `listed` from the places. */
tc_status tc_draft_arrange(tc_draft *draft);

/* Appends a placement, whose sites the caller writes at the pointer. NULL stands for TC_LIMIT. */
uint32_t *tc_draft_add_placement(tc_draft *draft, tc_cover_placement placement);
/* Empties the list of placements, and returns the cover as it was. Its lists last for this step. */
tc_cover tc_draft_start_again(tc_draft *draft);

tc_status tc_draft_add_label(tc_draft *draft, tc_cover_label label);
tc_status tc_draft_add_rule(tc_draft *draft, tc_rule_item rule);
tc_status tc_draft_touch(tc_draft *draft, size_t placement, size_t rule);

/* What GMP and malloc take for a weight. */
static inline uint64_t tc_weight_bytes(mpz_srcptr weight)
{
    return (mpz_size(weight) + 3) * sizeof(mp_limb_t);
}

/* The index of a weight in the cover's list, to which it is added if new. */
tc_status tc_draft_weight(uint32_t *index, tc_draft *draft, mpz_srcptr weight);

/* Packs the scores of a piece; with NULL, of `area` cells that hold no piece. */
int64_t tc_draft_score(const tc_draft *draft, const int32_t *scores, size_t area);

/* Writes a label's cells to `cells`, and returns how many. */
size_t tc_draft_cells(const tc_draft *draft, const tc_cover_label *label);

/* The slice that a series takes k-th. */
static inline size_t tc_draft_slice(const tc_draft *draft, size_t k)
{
    return draft->how.slices ? draft->how.slices[k] : k;
}

/* The lane beside the sites that have this hint. Lane 0 is for items that lie across all. */
static inline uint32_t tc_lane_of_sites(uint64_t hint)
{
    return (uint32_t)(2 * hint + 2);
}

#endif
