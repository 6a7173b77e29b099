/* How the jobs of a table or a triangle are numbered. */
#include "store/layout.h"

static uint64_t length_of(tc_range range)
{
    return (range.last - range.first) / range.step + 1;
}

static uint64_t triangle_row_length(const tc_layout *layout, uint64_t row)
{
    const uint64_t m = layout->rows.first + row * layout->rows.step;
    const tc_range cols = layout->cols;
    return m < cols.first
               ? 0
               : length_of((tc_range){cols.first, m < cols.last ? m : cols.last, cols.step});
}

uint64_t tc_layout_row_start(const tc_layout *layout, uint64_t row)
{
    if (layout->request != TC_TRIANGLE)
        return row * length_of(layout->cols);
    uint64_t start = 0;
    while (row-- > 0)
        start += triangle_row_length(layout, row);
    return start;
}

uint64_t tc_layout_row_of(const tc_layout *layout, uint64_t index)
{
    if (layout->request != TC_TRIANGLE)
        return index / length_of(layout->cols);
    uint64_t row = 0;
    for (uint64_t length;
         row + 1 < length_of(layout->rows) && index >= (length = triangle_row_length(layout, row));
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
