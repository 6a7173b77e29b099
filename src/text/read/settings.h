/* The settings that define a problem, sorted by name, and the same read from one line. */
#ifndef TC_TEXT_READ_SETTINGS_H
#define TC_TEXT_READ_SETTINGS_H

#include "problem/graph.h"

/* Those from TC_KEY_BY on say which tilings count, and how. */
typedef enum tc_key {
    TC_KEY_BOARD,
    TC_KEY_PICTURE,
    TC_KEY_M,
    TC_KEY_N,
    TC_KEY_REGION,
    TC_KEY_CELLS,
    TC_KEY_SOLID,
    TC_KEY_LATTICE,
    TC_KEY_GRAPH,
    TC_KEY_GRAPH_FORMAT,
    TC_KEY_LAYERS,
    TC_KEY_EXACT_COVER,
    TC_KEY_HOLE,
    TC_KEY_WHERE,
    TC_KEY_WRAP,
    TC_KEY_TILES,
    TC_KEY_ORIENT,
    TC_KEY_MOD,
    TC_KEY_BY,
    TC_KEY_TOTAL,
    TC_KEY_MIN,
    TC_KEY_MAX,
    TC_KEY_AT_MIN,
    TC_KEY_AT_MAX, /* as in tc_tally */
    TC_KEY_WEIGHT,
    TC_KEY_SYMMETRIC,
    TC_KEY_UP_TO_SYMMETRY,
    TC_KEY_FAULT_FREE,
    TC_KEY_TATAMI,
    TC_KEY_MAXIMAL,
    TC_KEYS
} tc_key;

typedef struct tc_settings {
    const char *value[TC_KEYS]; /* NULL if absent; "" for a flag; the last of any repeats */
    const tc_setting *list;     /* as given, for the other repeats */
    size_t count;
} tc_settings;

const char *tc_key_name(tc_key key);

/* Borrows the list. Refuses unknown names, missing values and repeats that conflict. */
tc_status tc_settings_sort(tc_settings *settings, const tc_setting *list, size_t count,
                           tc_error *error);

/* Splits a command line. The list and its strings are one block, for tc_free(). */
tc_status tc_settings_split(tc_setting **list, size_t *count, const char *line, tc_error *error);

/* tc_problem_new() on sorted settings. */
tc_status tc_settings_build(tc_problem **problem, const tc_settings *settings, tc_error *error);

/* The same with a graph that has been read already, and that the problem takes over. */
tc_status tc_settings_build_on(tc_problem **problem, const tc_settings *settings, tc_graph *graph,
                               tc_error *error);

/* The next value of a key that may be repeated, from *position on; NULL after the last. */
const char *tc_settings_next(const tc_settings *settings, tc_key key, size_t *position);

#endif
