/* How the jobs of a table or a triangle are numbered. */
#include "store/store.h"

static uint64_t triangle_row_length(const tc_layout *layout, uint64_t row)
{
    const uint64_t m = layout->rows.first + row * layout->rows.step;
    const tc_range cols = layout->cols;
    return m < cols.first
               ? 0
               : tc_range_length((tc_range){cols.first, m < cols.last ? m : cols.last, cols.step});
}

uint64_t tc_layout_row_start(const tc_layout *layout, uint64_t row)
{
    if (layout->request != TC_TRIANGLE)
        return row * tc_range_length(layout->cols);
    uint64_t start = 0;
    while (row-- > 0)
        start += triangle_row_length(layout, row);
    return start;
}

uint64_t tc_layout_jobs(const tc_layout *layout)
{
    const uint64_t rows = tc_range_length(layout->rows), cols = tc_range_length(layout->cols);
    if (!tc_request_has_columns(layout->request))
        return layout->request == TC_COUNT ? 1 : rows;
    const bool fits = cols && rows <= UINT64_MAX / cols &&
                      (layout->request == TC_TABLE || rows <= TC_MAX_TRIANGLE_ROWS);
    return fits ? tc_layout_row_start(layout, rows) : 0;
}

uint64_t tc_layout_row_of(const tc_layout *layout, uint64_t index)
{
    if (layout->request != TC_TRIANGLE)
        return index / tc_range_length(layout->cols);
    uint64_t row = 0;
    for (uint64_t length; row + 1 < tc_range_length(layout->rows) &&
                          index >= (length = triangle_row_length(layout, row));
         row++)
        index -= length;
    return row;
}

void tc_layout_place(const tc_layout *layout, uint64_t index, uint64_t *m, uint64_t *n)
{
    const uint64_t row = tc_layout_row_of(layout, index);
    *m = layout->rows.first + row * layout->rows.step;
    *n = layout->cols.first + (index - tc_layout_row_start(layout, row)) * layout->cols.step;
}
