/* Cells of text kept row by row, for layouts that need them all before the first is printed. */
#ifndef TC_TEXT_WRITE_GRID_H
#define TC_TEXT_WRITE_GRID_H

#include "base/buffer.h"

/* Starts zeroed but for `columns`. A failed allocation sticks in `text`. */
typedef struct tc_grid {
    size_t columns;
    tc_buffer text; /* the cells, a NUL before each */
    size_t *starts;
    size_t cells, capacity;
} tc_grid;

/* Starts a cell, and returns the buffer to append its text to. */
tc_buffer *tc_grid_add(tc_grid *grid);

const char *tc_grid_cell(const tc_grid *grid, size_t row, size_t column);

/* Writes the complete rows in columns, aligned to the left ('l') or right ('r'). */
tc_status tc_grid_write(const tc_grid *grid, char alignment, tc_write_fn write, void *context,
                        tc_error *error);

void tc_grid_clear(tc_grid *grid);

#endif
