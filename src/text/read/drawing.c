/* A text picture as rows of characters, however it was saved: typed, or as a spreadsheet's grid. */
#include "text/read/drawing.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/unicode.h"
#include "problem/board.h"
#include "text/span.h"

bool tc_text_has(const char *text, uint32_t character)
{
    while (*text)
        if (tc_utf8_next(&text) == character)
            return true;
    return false;
}

void tc_drawing_note(const tc_drawing *drawing, uint64_t line, const char *format, ...)
{
    char note[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    if (drawing->notes)
        tc_buffer_format(drawing->notes, "%s:%" PRIu64 ": %s\n", drawing->name, line, note);
}

void tc_drawing_clear(tc_drawing *drawing)
{
    tc_free(drawing->characters);
    tc_free(drawing->rows);
    *drawing = (tc_drawing){0};
}

static bool is_space(uint32_t c)
{
    return c == 0xa0 || (c >= 0x2000 && c <= 0x200a) || c == 0x202f || c == 0x3000 || c == '\f';
}

/* Variation selectors, which follow many block characters, and marks of no width. */
static bool is_invisible(uint32_t c)
{
    return (c >= 0xfe00 && c <= 0xfe0f) || (c >= 0x200b && c <= 0x200f) || c == 0xfeff;
}

static void trim_row(const tc_drawing *drawing, tc_drawn_row *row)
{
    while (row->length && drawing->characters[row->start + row->length - 1] == ' ')
        row->length--;
}

static tc_status load(tc_drawing *drawing, tc_lines *lines, tc_error *error)
{
    size_t length = 0, capacity = 0, row_capacity = 0;
    for (;;) {
        char *line;
        TC_TRY(tc_lines_next(lines, &line, error));
        if (!line)
            return TC_OK;
        const size_t most = length + strlen(line);
        if (most + 4 * drawing->row_count > TC_MAX_DRAWN_CELLS)
            return tc_fail(error, TC_LIMIT, "%s is past the limit of 2^28 characters for a picture",
                           drawing->name);
        uint32_t *characters = tc_grow(drawing->characters, &capacity, most, sizeof *characters);
        drawing->characters = characters ? characters : drawing->characters;
        tc_drawn_row *rows =
            tc_grow(drawing->rows, &row_capacity, drawing->row_count + 1, sizeof *rows);
        drawing->rows = rows ? rows : drawing->rows;
        if (!characters || !rows)
            return tc_out_of_memory(error);
        tc_drawn_row row = {.start = length, .line = tc_lines_number(lines)};
        for (const char *at = line; *at;) {
            const uint32_t c = tc_utf8_next(&at);
            if (!is_invisible(c))
                characters[row.start + row.length++] = is_space(c) ? ' ' : c;
        }
        trim_row(drawing, &row);
        rows[drawing->row_count++] = row;
        length += row.length;
    }
}

static bool starts_with(const tc_drawing *drawing, const tc_drawn_row *row, const char *prefix)
{
    size_t i = 0;
    while (prefix[i] && i < row->length &&
           drawing->characters[row->start + i] == (uint8_t)prefix[i])
        i++;
    return !prefix[i];
}

/* The first row that has the character, or NULL. */
static const tc_drawn_row *find_row_with(const tc_drawing *drawing, uint32_t character)
{
    for (size_t r = 0; r < drawing->row_count; r++)
        for (size_t i = 0; i < drawing->rows[r].length; i++)
            if (drawing->characters[drawing->rows[r].start + i] == character)
                return &drawing->rows[r];
    return NULL;
}

static bool is_drawn_with(const tc_drawing *drawing, uint32_t character)
{
    for (const tc_drawn_row *row = drawing->rows; row != TC_END(drawing->rows, drawing->row_count);
         row++)
        for (size_t i = row->start; i < row->start + row->length; i++)
            if (drawing->characters[i] != ' ' && drawing->characters[i] != character)
                return false;
    return true;
}

/* Elsewhere % may be a cell or mark a gap, so it starts a comment only among .vax rows. */
static bool has_vax_comments(const tc_drawing *drawing)
{
    bool comments = false, cells = false;
    for (size_t r = 0; r < drawing->row_count; r++) {
        const tc_drawn_row *row = &drawing->rows[r];
        const bool comment = starts_with(drawing, row, "%");
        for (size_t i = 0; i < row->length && !comment; i++)
            if (!tc_text_has(TC_VAX_CELLS " \t,;\"", drawing->characters[row->start + i]))
                return false;
        comments |= comment;
        cells |= !comment && row->length;
    }
    return comments && cells;
}

static void drop_rows(tc_drawing *drawing, const char *prefix)
{
    size_t kept = 0;
    for (size_t r = 0; r < drawing->row_count; r++)
        if (!starts_with(drawing, &drawing->rows[r], prefix))
            drawing->rows[kept++] = drawing->rows[r];
    drawing->row_count = kept;
}

static tc_status refuse_mixed_blanks(const tc_drawing *drawing, tc_error *error)
{
    const tc_drawn_row *tab = find_row_with(drawing, '\t'), *space = find_row_with(drawing, ' ');
    if (!tab || !space)
        return TC_OK;
    return tc_fail(error, TC_INVALID,
                   "%s:%" PRIu64 ": tabs are mixed with spaces (line %" PRIu64
                   "), so the columns are unclear; use only one of them",
                   drawing->name, tab->line, space->line);
}

/* The character in a field, which may be padded, quoted, or a digit written as 1.0. 0 if the field
 * has more than one. */
static uint32_t read_field(const uint32_t *start, const uint32_t *end)
{
    while (start < end && *start == ' ')
        start++;
    while (start < end && end[-1] == ' ')
        end--;
    if (end - start >= 2 && *start == '"' && end[-1] == '"') {
        start++;
        end--;
    }
    if (end - start >= 3 && *start >= '0' && *start <= '9' && start[1] == '.')
        while (end > start + 1 && (end[-1] == '0' || end == start + 2))
            end--;
    return start == end ? ' ' : end - start == 1 ? *start : 0;
}

static tc_status read_grid_row(tc_drawing *drawing, tc_drawn_row *row, uint32_t separator,
                               tc_error *error)
{
    uint32_t *characters = drawing->characters + row->start;
    size_t fields = 0;
    for (size_t start = 0, end = 0; start < row->length; start = ++end) {
        while (end < row->length && characters[end] != separator)
            end++;
        const uint32_t character = read_field(characters + start, characters + end);
        if (!character)
            return tc_fail(error, TC_INVALID,
                           "%s:%" PRIu64 ": field %zu has more than one character; between %s a "
                           "picture has one character a cell, and no titles%s",
                           drawing->name, row->line, fields + 1,
                           separator == '\t'  ? "tabs"
                           : separator == ',' ? "commas"
                                              : "semicolons",
                           separator == '\t' ? "; indent with spaces" : "");
        characters[fields++] = character;
    }
    row->length = fields;
    trim_row(drawing, row);
    return TC_OK;
}

/* 0 if the picture is no grid. */
static uint32_t find_separator(const tc_drawing *drawing, const char *cells)
{
    for (const char *separator = "\t;,"; *separator; separator++)
        if (!(cells && strchr(cells, *separator)) && find_row_with(drawing, (uint8_t)*separator))
            return (uint8_t)*separator;
    return 0;
}

static bool has_vax_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && tc_span_is(tc_span_of(dot), ".vax");
}

/* Whether the picture is a program's list of strings, as in {"..#", "..."}. */
static bool is_list_of_strings(const tc_drawing *drawing, const char *cells)
{
    size_t strings = 0, brackets = 0, length = 0;
    for (size_t r = 0; r < drawing->row_count; r++) {
        uint32_t quote = 0;
        for (size_t i = 0, start = 0; i < drawing->rows[r].length; i++) {
            const uint32_t c = drawing->characters[drawing->rows[r].start + i];
            const bool is_quote = (c == '"' || c == '\'') && !(cells && tc_text_has(cells, c));
            if (quote == c && strings++ && length != i - start)
                return false;
            if (!quote && !is_quote && !tc_text_has("{}[](),; \t", c))
                return false;
            brackets += !quote && tc_text_has("{[(", c);
            length = quote == c ? i - start : length;
            start = quote ? start : i;
            quote = quote == c ? 0 : quote ? quote : is_quote ? c : 0;
        }
        if (quote)
            return false;
    }
    /* In a grid each string is one cell, and a row has many. */
    return strings && length > 2 && (brackets == 1 || (!brackets && strings <= drawing->row_count));
}

static tc_status take_strings(tc_drawing *drawing, tc_error *error)
{
    tc_drawn_row *rows = NULL;
    size_t count = 0, capacity = 0;
    for (const tc_drawn_row *old = drawing->rows; old != TC_END(drawing->rows, drawing->row_count);
         old++)
        for (size_t at = old->start; at < old->start + old->length; at++) {
            const uint32_t quote = drawing->characters[at];
            if (quote != '"' && quote != '\'')
                continue;
            tc_drawn_row *grown = tc_grow(rows, &capacity, count + 1, sizeof *rows);
            if (!grown) {
                tc_free(rows);
                return tc_out_of_memory(error);
            }
            rows = grown;
            for (rows[count] = (tc_drawn_row){++at, 0, old->line}; drawing->characters[at] != quote;
                 at++)
                rows[count].length++;
            trim_row(drawing, &rows[count++]);
        }
    tc_free(drawing->rows);
    drawing->rows = rows;
    drawing->row_count = count;
    return TC_OK;
}

/* Whether the first line is two numbers that give the size of the rest, as on a judge's site. */
static bool has_size_line(const tc_drawing *drawing)
{
    size_t numbers[2] = {0, 0}, count = 0, rows = drawing->row_count, longest = 0;
    for (size_t i = 0, digits = 0; rows && i < drawing->rows[0].length; i++) {
        const uint32_t c = drawing->characters[drawing->rows[0].start + i];
        digits = c >= '0' && c <= '9' ? digits + 1 : 0;
        count += digits == 1;
        if (count > 2 || digits > 9 || (!digits && !tc_text_has(" \t,x", c)))
            return false;
        if (digits)
            numbers[count - 1] = numbers[count - 1] * 10 + (c - '0');
    }
    while (rows && !drawing->rows[rows - 1].length)
        rows--;
    for (size_t r = 1; r < rows; r++)
        longest = drawing->rows[r].length > longest ? drawing->rows[r].length : longest;
    for (size_t i = 0; i < 2 && count == 2 && numbers[0] * numbers[1] > 1; i++)
        if (numbers[i] + 1 == rows &&
            (numbers[1 - i] == longest || 2 * numbers[1 - i] == longest + 1))
            return true;
    return false;
}

tc_status tc_drawing_read(tc_drawing *drawing, tc_lines *lines, const char *cells, tc_buffer *notes,
                          tc_error *error)
{
    *drawing = (tc_drawing){.name = tc_lines_name(lines), .notes = notes};
    TC_TRY(load(drawing, lines, error));
    /* A Markdown fence, unless that is what the cells are drawn with. */
    if (cells ? !strchr(cells, '`') : !is_drawn_with(drawing, '`'))
        drop_rows(drawing, "```");
    if (is_list_of_strings(drawing, cells))
        TC_TRY(take_strings(drawing, error));
    if (has_size_line(drawing)) {
        tc_drawing_note(drawing, drawing->rows[0].line,
                        "the first line gives the size, so it is not read as cells");
        memmove(drawing->rows, drawing->rows + 1, --drawing->row_count * sizeof *drawing->rows);
    }
    drawing->is_vax = has_vax_name(drawing->name) || (!cells && has_vax_comments(drawing));
    if (drawing->is_vax)
        drop_rows(drawing, "%");
    if (drawing->is_vax && (cells ? !strchr(cells, '#') : !is_drawn_with(drawing, '#')))
        drop_rows(drawing, "#");
    drop_rows(drawing, "sep="); /* a spreadsheet's note of its separator */
    TC_TRY(refuse_mixed_blanks(drawing, error));
    const uint32_t separator = find_separator(drawing, cells);
    drawing->is_grid = separator;
    for (size_t r = 0; r < drawing->row_count && separator; r++)
        TC_TRY(read_grid_row(drawing, &drawing->rows[r], separator, error));
    return TC_OK;
}
