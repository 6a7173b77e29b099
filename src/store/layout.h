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

/* 0 for a range that is none, or that has all 2^64 numbers. */
static inline uint64_t tc_range_length(tc_range range)
{
    return range.step && range.first <= range.last ? (range.last - range.first) / range.step + 1
                                                   : 0;
}

/* Of any request but a batch; 0 if its ranges are none, or too long. */
uint64_t tc_layout_jobs(const tc_layout *layout);

/* How many jobs come before a row, from 0. The product must fit a word. */
uint64_t tc_layout_row_start(const tc_layout *layout, uint64_t row);

/* The row that holds a job. */
uint64_t tc_layout_row_of(const tc_layout *layout, uint64_t index);

#endif
