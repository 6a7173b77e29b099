/* What a task asks for, beyond the number of domino tilings of a whole rectangle.
 *
 * Every engine, reduction and shortcut lists the features that it supports, and is given no task
 * that has another. So a new feature is refused everywhere until some code takes it on, and is
 * never ignored. To add one, give it a line here, and in features.c a name and a line in
 * tc_task_features(). */
#ifndef TC_PROBLEM_FEATURES_H
#define TC_PROBLEM_FEATURES_H

#include "base/error.h"
#include "problem/task.h"

/* A set of the bits below. */
typedef uint32_t tc_features;

enum {
    TC_HOLES = 1 << 0, /* or a figure, or a picture, which may have walls */
    TC_DIAMOND = 1 << 1,
    TC_WRAP = 1 << 2,
    TC_SOLID = 1 << 3,
    TC_OTHER_TILES = 1 << 4, /* anything but the domino in both flat directions */
    TC_COPIES = 1 << 5,
    TC_SPLIT = 1 << 6,
    TC_FAULT_FREE = 1 << 7,
    TC_UP_TO_SYMMETRY = 1 << 8,
    TC_INVARIANT = 1 << 9,
    TC_WEIGHTS = 1 << 10,
    TC_BY_PLACE = 1 << 11, /* a weight or score depends on where a piece lies */
    TC_SCORES = 1 << 12,   /* the statistic is not just one count of some shapes */
    TC_TOTAL = 1 << 13,
    TC_EXTREME = 1 << 14,
    TC_CROSSINGS = 1 << 15,
    TC_TATAMI = 1 << 16,
    TC_MAXIMAL = 1 << 17,
    TC_ONE_WAY_FAULTS = 1 << 18, /* with TC_FAULT_FREE */
    TC_NAMES = 1 << 19,          /* so two tiles may have one shape */
    TC_UNLISTED = 1 << 20,
    TC_STAGGERED = 1 << 21,
    TC_GRAPH = 1 << 22,
    TC_SECONDARY = 1 << 23,
    TC_ENDLESS = 1 << 24, /* a side past 2^64 */

    /* Asked of the method, and never set by a task. */
    TC_DRAWN_SERIES = 1 << 29, /* a series whose boards are the first slices of a picture */
    TC_ALTERNATE_SWEEP = 1 << 30,

    /* Shorthands. They never grow, since that would declare support on behalf of their users. */
    TC_FLAT_REGIONS = TC_HOLES | TC_DIAMOND | TC_WRAP,
    TC_GRID_TILINGS = TC_FLAT_REGIONS | TC_SOLID | TC_OTHER_TILES | TC_COPIES,
    TC_GRID_RULES = TC_FAULT_FREE | TC_UP_TO_SYMMETRY | TC_INVARIANT,
    TC_TALLIES = TC_SPLIT | TC_SCORES | TC_TOTAL | TC_EXTREME,
    TC_LOCAL_RULES = TC_FAULT_FREE | TC_ONE_WAY_FAULTS | TC_TATAMI | TC_MAXIMAL,

    /* What lowering turns into items, and so any engine that works on a cover obeys. This one
     * does grow, as src/cover learns more. */
    TC_COVERED = TC_GRID_TILINGS | TC_LOCAL_RULES | TC_INVARIANT | TC_BY_PLACE | TC_CROSSINGS |
                 TC_NAMES | TC_UNLISTED | TC_STAGGERED | TC_GRAPH | TC_SECONDARY
};

tc_features tc_task_features(const tc_task *task);

static inline bool tc_task_is_within(const tc_task *task, tc_features supported)
{
    return (tc_task_features(task) & ~supported) == 0;
}

/* As the user knows them: "holes", or "a wrap, --by and --fault-free". */
typedef struct tc_feature_names {
    char text[256];
} tc_feature_names;
tc_feature_names tc_name_features(tc_features features);

/* TC_UNSUPPORTED, as "<who> cannot take <features>", unless the task is within `supported`. */
static inline tc_status tc_require_features(const tc_task *task, tc_features supported,
                                            const char *who, tc_error *error)
{
    const tc_features lacking = tc_task_features(task) & ~supported;
    if (lacking)
        return tc_fail(error, TC_UNSUPPORTED, "%s cannot take %s", who,
                       tc_name_features(lacking).text);
    return TC_OK;
}

#endif
