/* The one table of thresholds. */
#include "base/base.h"

static const struct {
    const char *setting;
    uint64_t value;
} thresholds[] = {[TC_LISTED_CELLS] = {"listed_cells=", 1 << 22},
                  [TC_LEAF_DEPTH] = {"leaf_depth=", UINT64_MAX},
                  [TC_FEWEST_SUBTREES] = {"fewest_subtrees=", 1},
                  [TC_SMALL_COMPONENT] = {"small_component=", 16},
                  [TC_HUGE_BLOCK] = {"huge_block=", 4096},
                  [TC_STRAIGHT_LENGTH] = {"straight_length=", 20000},
                  [TC_STRAIGHT_RATIO] = {"straight_ratio=", 4},
                  [TC_SIEVED_STATES] = {"sieved_states=", 64},
                  [TC_PAGED_STATES] = {"paged_states=", 1 << 15},
                  [TC_PAGE_BITS] = {"page_bits=", 12},
                  [TC_BLOCK_BYTES] = {"block_bytes=", 1 << 21},
                  [TC_LEAF_STATES] = {"leaf_states=", 2048},
                  [TC_ONE_SWEEP_BYTES] = {"one_sweep_bytes=", UINT64_MAX},
                  [TC_PADDED_STATES] = {"padded_states=", 100},
                  [TC_SHORTEST_STRIP] = {"shortest_strip=", 32},
                  [TC_LONGEST_DRAWN] = {"longest_drawn=", 1 << 12},
                  [TC_DIGIT_STEPS] = {"digit_steps=", 1},
                  [TC_DENSE_ARCS] = {"dense_arcs=", 1 << 25},
                  [TC_SMALL_PERIOD] = {"small_period=", 4096}};

uint64_t tc_threshold(tc_threshold_name name)
{
    const char *forced = getenv("TILECOUNT_THRESHOLDS"), *setting = thresholds[name].setting;
    const char *found = forced ? strstr(forced, setting) : NULL;
    return found ? strtoull(found + strlen(setting), NULL, 10) : thresholds[name].value;
}
