/* A text picture as rows of characters, and which of those are cells. */
#ifndef TC_TEXT_READ_DRAWING_H
#define TC_TEXT_READ_DRAWING_H

#include "text/read/record_reader.h"

#define TC_VAX_CELLS "XVA<>"

/* Every kind of blank is a space, and no row ends in one. */
typedef struct tc_drawn_row {
    size_t start, length; /* in the drawing's characters */
    uint64_t line;
    bool is_record; /* it has a grid's separators, even if no field is filled */
} tc_drawn_row;

/* Starts zeroed but for the first group. A copy may have some of the rows. */
typedef struct tc_drawing {
    const char *cells; /* --cells, or NULL for all but blanks */
    tc_lattice lattice;
    bool solid;       /* --solid */
    tc_buffer *notes; /* may be NULL */
    tc_error *error;

    const char *name;
    uint32_t *characters;
    tc_drawn_row *rows;
    size_t row_count;
    bool is_grid; /* it had separators, so its spaces are empty cells */
    bool is_vax;  /* by its name or its comments */

    bool walls;
    bool layered, padded; /* bars or slashes part layers; and each owns a blank on both sides */
    size_t stride;        /* characters from one column to the next */
} tc_drawing;

#define tc_drawing_refuse(d, row, ...)                                                             \
    tc_refuse_line((d)->name, (d)->rows[row].line, (d)->error, __VA_ARGS__)

/* It needs clearing on failure too. */
tc_status tc_drawing_read(tc_drawing *drawing, tc_lines *lines);

static inline void tc_drawing_clear(tc_drawing *drawing)
{
    tc_free(drawing->characters);
    tc_free(drawing->rows);
}

/* Whether a UTF-8 string has a character. */
bool tc_text_has(const char *text, uint32_t character);

static inline const uint32_t *tc_drawing_row(const tc_drawing *d, size_t row)
{
    return d->characters + d->rows[row].start;
}

static inline bool tc_is_layer_mark(uint32_t c)
{
    return c == '|' || c == '/';
}

static inline bool tc_drawing_is_cell(const tc_drawing *d, uint32_t c)
{
    return c != ' ' && !(d->layered && tc_is_layer_mark(c)) &&
           (!d->cells || tc_text_has(d->cells, c));
}

/* Enough for every letter and digit, and the marks of layers. */
enum { TC_MAX_KINDS = 64 };

/* The first different characters that are neither blanks nor marks between layers. */
typedef struct tc_census {
    size_t kinds, total, cells;
    uint32_t character[TC_MAX_KINDS + 1]; /* the last stands for any more */
    size_t count[TC_MAX_KINDS + 1];
} tc_census;

tc_census tc_take_census(const tc_drawing *d);

/* Sets `layered` and `padded`. */
void tc_drawing_find_layers(tc_drawing *d);

/* Sets those, `walls` and `stride`, or says why the rows have no one meaning. */
tc_status tc_drawing_find_cells(tc_drawing *d, bool is_region);

#endif
