/* A board as the array engine see it: a line of columns, each a few dozen sites. */
#ifndef TC_ENGINE_ARRAYS_COLUMNS_H
#define TC_ENGINE_ARRAYS_COLUMNS_H

#include "engine/engine.h"

/* A column of a box is a slice: site i lies at (i % width, i / width). A flat board has width 1. */
typedef struct tc_columns {
    const tc_board *board;
    unsigned along, narrow, wide; /* the axes */
    uint64_t length, width;
    double sites; /* past 63, only estimates may use the columns */
    double cells;
    bool monomers, full;
} tc_columns;

/* Masks of sites. */
typedef struct tc_column {
    uint64_t present;
    uint64_t joins_next;   /* a domino may cover sites i and i + 1 */
    uint64_t joins_across; /* or sites i and i + width */
    uint64_t walled[2];    /* from the column before, and from the one after */
} tc_column;

/* TC_UNSUPPORTED unless the query is a plain count of dominoes, with monomers or without,
 * on a board with no joined edges. */
tc_status tc_columns_init(tc_columns *columns, const tc_query *query, tc_error *error);

tc_column tc_column_at(const tc_columns *columns, uint64_t index);

/* Whether the board is surely the same from either end; a very long one is not examined. */
bool tc_columns_are_mirrored(const tc_columns *columns);

/* About how many columns have a missing cell or a wall behind them. */
double tc_columns_irregular(const tc_columns *columns);

#endif
