/* The sizes at which a count changes its route. No answer depends on them. So that small problems
 * can test both routes, TILECOUNT_THRESHOLDS overrides them, as in "listed_cells=0,huge_block=9".
 */
#ifndef TC_BASE_THRESHOLDS_H
#define TC_BASE_THRESHOLDS_H

#include <stdint.h>

typedef enum tc_threshold_name {
    TC_LEAF_DEPTH,      /* a search takes the first open item from this depth, if it is set; */
    TC_FEWEST_SUBTREES, /* and is divided into at least so many subtrees */
    TC_SMALL_COMPONENT, /* the components of a graph that are no larger share one plan */
    TC_LISTED_CELLS,    /* `bars` or `rectangles` with more cells in all are not listed */
    TC_HUGE_BLOCK,      /* a block with more cells is listed only where it has room */
    TC_STRAIGHT_LENGTH, /* a single parallelogram this long is counted as layers of a graph, */
    TC_STRAIGHT_RATIO,  /* and so is one of a family, if it is this many times as long as wide */
    TC_SIEVED_STATES,   /* the hashed sweep drops stranded children where it has so many states */
    TC_PAGED_STATES,    /* the indexed sweep keeps a vector of so many states in pages, */
    TC_PAGE_BITS,       /* each of at least 2^this many; */
    TC_BLOCK_BYTES,     /* takes a block of at most this size through several steps at once; */
    TC_LEAF_STATES,     /* writes out the links into nodes of at most so many states; */
    TC_ONE_SWEEP_BYTES, /* and goes by primes where one sweep would need more memory */
    TC_PADDED_STATES, /* it pads a graph after a unit of planning for each so many states of that */
    TC_SHORTEST_STRIP, /* a single board this long may be counted by its strip's matrix */
    TC_LONGEST_DRAWN,  /* from this length on, so may one that has --where; */
    TC_DIGIT_STEPS,    /* unless this is 0, its steps are taken on digits where they can be; */
    TC_DENSE_ARCS,     /* that matrix is multiplied out if that takes at most this many arcs */
    TC_SMALL_PERIOD    /* a period of more places is looked at only as far as the board goes */
} tc_threshold_name;

uint64_t tc_threshold(tc_threshold_name name);

#endif
