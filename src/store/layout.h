/* How the jobs of a table or a triangle are numbered. Shard files store those numbers. */
#ifndef TC_STORE_LAYOUT_H
#define TC_STORE_LAYOUT_H

#include "tilecount.h"

static inline bool tc_request_has_columns(tc_request request)
{
    return request == TC_TABLE || request == TC_TRIANGLE;
}

/* As stored descriptions of a request start. */
static inline const char *tc_request_name(tc_request request)
{
    static const char *const names[] = {"count", "seq", "table", "batch", "triangle"};
    return names[request];
}

/* The most rows of a triangle. */
enum { TC_MAX_TRIANGLE_ROWS = 1 << 20 };

/* How many jobs come before a row, from 0. The product must fit a word. */
uint64_t tc_layout_row_start(const tc_layout *layout, uint64_t row);

/* The row that holds a job. */
uint64_t tc_layout_row_of(const tc_layout *layout, uint64_t index);

#endif
