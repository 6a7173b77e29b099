/* How the jobs of a table or a triangle are numbered. */
#include "store/store.h"

/* The sum of floor((start + i rise) / run) over i < count: the lattice points under a line. Once
 * its slope is below 1, they are counted along the other axis, as in Euclid's algorithm. */
static tc_uint128 floor_sum(tc_uint128 count, tc_uint128 start, uint64_t rise, uint64_t run)
{
    const tc_uint128 whole = rise / run * (count * (count - 1) / 2) + start / run * count;
    const tc_uint128 top = rise % run * count + start % run;
    return top < run ? whole : whole + floor_sum(top / run, top % run, run, rise % run);
}

/* How many pairs have n <= m, where m is one of the first `rows`, and n goes from `least` up in the
 * columns' steps, without end. */
static tc_uint128 pairs_from(const tc_layout *layout, uint64_t rows, tc_uint128 least)
{
    const uint64_t first = layout->rows.first, step = layout->rows.step;
    const tc_uint128 empty = least > first ? (least - first + step - 1) / step : 0;
    if (empty >= rows)
        return 0;
    const tc_uint128 start = first + empty * step - least + layout->cols.step;
    return floor_sum(rows - empty, start, step, layout->cols.step);
}

uint64_t tc_layout_row_start(const tc_layout *layout, uint64_t row)
{
    const uint64_t cols = tc_range_length(layout->cols);
    if (layout->request != TC_TRIANGLE)
        return row * cols;
    const tc_uint128 past = layout->cols.first + (tc_uint128)cols * layout->cols.step;
    return (uint64_t)(pairs_from(layout, row, layout->cols.first) - pairs_from(layout, row, past));
}

uint64_t tc_layout_jobs(const tc_layout *layout)
{
    const uint64_t rows = tc_range_length(layout->rows), cols = tc_range_length(layout->cols);
    if (!tc_request_has_columns(layout->request))
        return layout->request == TC_COUNT ? 1 : rows;
    const bool fits = rows && cols && rows <= UINT64_MAX / cols &&
                      (layout->request == TC_TABLE || rows <= TC_MAX_TRIANGLE_ROWS);
    return fits ? tc_layout_row_start(layout, rows) : 0;
}

uint64_t tc_layout_row_of(const tc_layout *layout, uint64_t index)
{
    const uint64_t cols = tc_range_length(layout->cols);
    if (layout->request != TC_TRIANGLE)
        return cols ? index / cols : 0;
    uint64_t low = 0;
    for (uint64_t high = tc_range_length(layout->rows); low + 1 < high;) {
        const uint64_t middle = low + (high - low) / 2;
        if (tc_layout_row_start(layout, middle) <= index)
            low = middle;
        else
            high = middle;
    }
    return low;
}

void tc_layout_place(const tc_layout *layout, uint64_t index, uint64_t *m, uint64_t *n)
{
    const uint64_t row = tc_layout_row_of(layout, index);
    *m = layout->rows.first + row * layout->rows.step;
    *n = layout->cols.first + (index - tc_layout_row_start(layout, row)) * layout->cols.step;
}
