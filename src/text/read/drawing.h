/* A text picture as rows of characters, however it was saved: typed, or as a spreadsheet's grid. */
#ifndef TC_TEXT_READ_DRAWING_H
#define TC_TEXT_READ_DRAWING_H

#include "base/buffer.h"
#include "base/lines.h"

/* Every kind of blank is a space, and no row ends in one. */
typedef struct tc_drawn_row {
    size_t start, length; /* in the drawing's characters */
    uint64_t line;
} tc_drawn_row;

typedef struct tc_drawing {
    const char *name; /* the reader's */
    uint32_t *characters;
    tc_drawn_row *rows;
    size_t row_count;
    tc_buffer *notes; /* may be NULL */
    bool is_grid;     /* it had separators, so its spaces are empty cells */
    bool is_vax;      /* by its name or its comments */
} tc_drawing;

/* `cells` is --cells, or NULL. Clear the drawing on failure too. */
tc_status tc_drawing_read(tc_drawing *drawing, tc_lines *lines, const char *cells, tc_buffer *notes,
                          tc_error *error);
void tc_drawing_clear(tc_drawing *drawing);

/* Tells the user how a line was read. */
void tc_drawing_note(const tc_drawing *drawing, uint64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Whether a UTF-8 string has a character. */
bool tc_text_has(const char *text, uint32_t character);

#define TC_VAX_CELLS "XVA<>"

#endif
