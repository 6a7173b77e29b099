/* A cover while it is being made. lower.c takes it through these steps, each in a file of its name:
 *
 *   pieces     list the cells, as sites, and every piece that fits
 *   quotient   under a symmetry, merge both into orbits
 *   order      give each site its place in the sweep; graph_order.c helps on a graph
 *   rules      add the other items, and make the placements cover them
 *   edges      for bars and rectangles, instead of pieces and rules
 *   assemble   number all the items in the order of the sweep
 *
 * Until the last step, an item is the number of a site, or `sites` plus the number of a rule. */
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
    int64_t bare_score; /* when optional */
    uint32_t after;     /* it comes after this many sites, and after every anchor that covers it */
    uint32_t earliest;  /* the place of the first such anchor, from 1 */
} tc_rule_item;

typedef struct tc_draft {
    const tc_task *task;
    tc_lowering how;
    bool by_edges;     /* edges that are joined or cut stand for the task's pieces */
    tc_budget *budget; /* the caller's: for the cover itself, and for ticks */
    tc_budget lists;   /* for the lists below */
    tc_budget step;    /* for what one step needs, and is cleared after it */
    tc_cover *cover;   /* until assembly it has only its weights, labels and ends */
    int64_t shifts[TC_MAX_STATISTICS], strides[TC_MAX_STATISTICS]; /* that pack the scores */

    uint8_t *flags;
    size_t *cells; /* of the piece in hand */
    size_t volume, area, sites;
    uint32_t *site_of; /* each cell's, or TC_NO_SITE */
    uint32_t *cell_of; /* each site's first */

    tc_cover_placement *placements;
    uint32_t *covered; /* their items, in no order */
    size_t placement_count, covered_count, label_count;
    size_t fitting; /* the first labels are all the pieces that fit, whatever the symmetry */

    uint32_t *place, *lane; /* of each site */

    /* Those anchored at place p are listed[first[p]] to listed[first[p + 1] - 1]. */
    uint32_t *first, *listed;

    tc_rule_item *rules;
    size_t rule_count;
    size_t first_line; /* the item of the first line between the slices of a series; or 0 */
} tc_draft;

/* Some numbers, for a loop. */
typedef struct tc_numbers {
    const uint32_t *at, *end;
} tc_numbers;

static inline tc_numbers tc_draft_items(const tc_draft *draft, size_t placement)
{
    const uint32_t *items = draft->covered + draft->placements[placement].start;
    return (tc_numbers){items, items + draft->placements[placement].size};
}

tc_status tc_draft_find_pieces(tc_draft *draft);
tc_status tc_draft_quotient(tc_draft *draft);
tc_status tc_draft_break_symmetry(tc_draft *draft);
tc_status tc_draft_order(tc_draft *draft);
tc_status tc_draft_add_edges(tc_draft *draft);
tc_status tc_draft_add_rules(tc_draft *draft);
tc_status tc_draft_assemble(tc_draft *draft);

/* Adds the fault lines, and sets the item of the first across each axis that has them. */
tc_status tc_draft_add_lines(size_t first_lines[TC_AXES], tc_draft *draft);

/* The placements on site s are held[first[s]] to held[first[s + 1] - 1]. */
typedef struct tc_holders {
    uint32_t *first, *held;
} tc_holders;

static inline tc_numbers tc_holders_of(tc_holders holders, size_t site)
{
    return (tc_numbers){holders.held + holders.first[site], holders.held + holders.first[site + 1]};
}

/* These give each site of a graph its turn. The first needs all the sites, from the root of the
 * graph out to its leaves, and the second improves the turns that it is given. */
tc_status tc_order_by_branches(uint32_t *turns, tc_draft *draft, tc_holders holders,
                               const uint32_t *sites);
tc_status tc_order_by_annealing(uint32_t *turns, tc_draft *draft, tc_holders holders,
                                uint64_t moves);

/* Improves such a list of the sites. */
tc_status tc_sort_by_least_degree(uint32_t *sites, tc_draft *draft);

/* Sets `first` and `listed` from the places. */
tc_status tc_draft_arrange(tc_draft *draft);

/* Appends an item to `covered`. */
tc_status tc_draft_cover(tc_draft *draft, size_t item);

/* Appends a placement, whose items are all those from its `start` on. */
tc_status tc_draft_add_placement(tc_draft *draft, tc_cover_placement placement);

tc_status tc_draft_add_label(tc_draft *draft, tc_cover_label label);
tc_status tc_draft_add_rule(tc_draft *draft, tc_rule_item rule);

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

#endif
