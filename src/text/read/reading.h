/* Decides which characters of a drawing are cells, and refuses to guess. */
#ifndef TC_TEXT_READ_READING_H
#define TC_TEXT_READ_READING_H

#include "text/read/drawing.h"

/* Some rows of a drawing, and how they are read. */
typedef struct tc_reading {
    const tc_drawing *drawing;
    const tc_drawn_row *rows;
    size_t row_count;
    const char *cells; /* NULL: all but blanks */
    bool walls;
    size_t stride; /* characters from one column to the next */
} tc_reading;

static inline const uint32_t *tc_reading_row(const tc_reading *r, size_t row)
{
    return r->drawing->characters + r->rows[row].start;
}

static inline bool tc_reading_is_cell(const tc_reading *r, uint32_t c)
{
    return c != ' ' && (!r->cells || tc_text_has(r->cells, c));
}

size_t tc_reading_count_cells(const tc_reading *r, size_t row);

/* Sets `walls` and `stride`, or says why the rows have no one meaning. */
tc_status tc_reading_choose(tc_reading *r, bool may_have_walls, tc_error *error);

#endif
