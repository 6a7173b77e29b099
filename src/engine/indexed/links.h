/* Which ranks an action adds to which.
 *
 * A link joins a node of the states before a step to a node of those after it, through what is left
 * of the action. Its branches are the links between their children. Where the target node is small,
 * a leaf, the link is written out as quads, and every prefix that leads there replays them. */
#ifndef TC_INDEXED_LINKS_H
#define TC_INDEXED_LINKS_H

#include "engine/indexed/diagram.h"
#include "engine/indexed/kernel.h"

typedef struct tc_branch {
    uint64_t source, target; /* where the two children start within their nodes */
    uint32_t link;
} tc_branch;

typedef struct tc_link {
    uint32_t target;       /* node */
    uint32_t fan;          /* no target state has more sources */
    uint32_t first, count; /* its branches, in the order of their targets */
    uint32_t first_quad, quad_count;
    bool whole; /* the nodes are one, and each state is its own source */
    bool ready;
} tc_link;

/* Link 0 joins nothing. Starts zeroed but for the first three fields. */
typedef struct tc_links {
    tc_diagrams *store;
    bool backward;      /* the targets are the states before the step */
    uint64_t leaf_size; /* at most TC_MOST_LEAF */
    tc_link *links;
    tc_branch *branches, *stack;
    tc_quad *quads;
    size_t link_count, branch_count, stack_top, quad_count;
    tc_memo known;
} tc_links;

/* Finds a link, and writes out the leaves under it. */
tc_status tc_links_prepare(uint32_t *link, tc_links *links, uint32_t action, uint32_t before,
                           uint32_t after);

double tc_links_bytes(const tc_links *links);

/* Forgets every link. */
void tc_links_clear(tc_links *links);

#endif
