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
    tc_lattice lattice;
    bool solid; /* --solid */

    bool walls;
    bool layered, padded; /* bars or slashes part layers; and each owns a blank on both sides */
    size_t stride;        /* characters from one column to the next */
} tc_reading;

static inline const uint32_t *tc_reading_row(const tc_reading *r, size_t row)
{
    return r->drawing->characters + r->rows[row].start;
}

static inline bool tc_is_layer_mark(uint32_t c)
{
    return c == '|' || c == '/';
}

static inline bool tc_reading_is_cell(const tc_reading *r, uint32_t c)
{
    return c != ' ' && !(r->layered && tc_is_layer_mark(c)) &&
           (!r->cells || tc_text_has(r->cells, c));
}

size_t tc_reading_count_cells(const tc_reading *r, size_t row);

/* If its cells are all letters or digits, lists the different ones and returns their number. */
enum { TC_MOST_LETTERS = 62 };
size_t tc_reading_letters(const tc_reading *r, char letters[TC_MOST_LETTERS + 1]);

/* Sets `layered` and `padded`. */
void tc_reading_find_layers(tc_reading *r);

/* Sets those, `walls` and `stride`, or says why the rows have no one meaning. */
tc_status tc_reading_choose(tc_reading *r, bool is_region, tc_error *error);

#endif
