/* Cells of text kept row by row, and printed in aligned columns. */
#include "text/write/records.h"

#include <string.h>

#include "base/error.h"
#include "base/memory.h"

#define GUTTER 2

tc_buffer *tc_grid_add(tc_grid *grid)
{
    size_t *starts = tc_grow(grid->starts, &grid->capacity, grid->cells + 1, sizeof *starts);
    if (starts)
        grid->starts = starts;
    else
        grid->text.failed = true;
    tc_buffer_add(&grid->text, "", 1);
    if (!grid->text.failed)
        grid->starts[grid->cells++] = grid->text.length;
    return &grid->text;
}

const char *tc_grid_cell(const tc_grid *grid, size_t row, size_t column)
{
    return grid->text.text + grid->starts[row * grid->columns + column];
}

static void add_spaces(tc_buffer *line, size_t count)
{
    char *room = tc_buffer_extend(line, count);
    if (room)
        memset(room, ' ', count);
}

static void add_row(tc_buffer *line, const tc_grid *grid, size_t row, const size_t *widths,
                    char alignment)
{
    size_t owed = 0;
    for (size_t column = 0; column < grid->columns; column++) {
        const char *cell = tc_grid_cell(grid, row, column);
        const size_t length = strlen(cell), slack = widths[column] - length;
        owed += alignment == 'r' ? slack : 0;
        add_spaces(line, length ? owed : 0);
        tc_buffer_add(line, cell, length);
        owed = (length ? 0 : owed) + GUTTER + (alignment == 'r' ? 0 : slack);
    }
    tc_buffer_add_text(line, "\n");
}

tc_status tc_grid_write(const tc_grid *grid, char alignment, tc_write_fn write, void *context,
                        tc_error *error)
{
    size_t *widths = grid->text.failed ? NULL : tc_alloc_zero(grid->columns, sizeof *widths);
    if (!widths)
        return tc_out_of_memory(error);
    const size_t rows = grid->cells / grid->columns;
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < grid->columns; column++) {
            const size_t length = strlen(tc_grid_cell(grid, row, column));
            if (length > widths[column])
                widths[column] = length;
        }
    tc_buffer line = {0};
    tc_status status = TC_OK;
    for (size_t row = 0; row < rows && status == TC_OK; row++) {
        add_row(&line, grid, row, widths, alignment);
        status = tc_buffer_flush(&line, write, context, error);
    }
    tc_buffer_clear(&line);
    tc_free(widths);
    return status;
}

void tc_grid_clear(tc_grid *grid)
{
    tc_buffer_clear(&grid->text);
    tc_free(grid->starts);
    *grid = (tc_grid){0};
}
