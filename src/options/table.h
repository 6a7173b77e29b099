/* The one table of options, which the command, the lines of a batch, the library and Python read.
 */
#ifndef TC_OPTIONS_TABLE_H
#define TC_OPTIONS_TABLE_H

#include "tilecount.h"

/* The rows that describe a problem, which come first in tc_option_table. */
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
    TC_KEY_AT_MAX, /* from TC_KEY_BY, as in tc_tally */
    TC_KEY_WEIGHT,
    TC_KEY_SYMMETRIC,
    TC_KEY_UP_TO_SYMMETRY,
    TC_KEY_FAULT_FREE,
    TC_KEY_TATAMI,
    TC_KEY_MAXIMAL,
    TC_KEYS
} tc_key;

/* Ends with a row that has no name. */
extern const tc_option tc_option_table[];

static inline const char *tc_key_name(tc_key key)
{
    return tc_option_table[key].name;
}

/* Refuses any option among `keys`, a bit for each, that the command does not use. */
tc_status tc_keys_check(uint64_t keys, const char *command, tc_error *error);

#endif
