/* A text picture as rows of characters, however it was saved: typed, or as a spreadsheet's grid. */
#include "text/read/drawing.h"

#include "problem/board.h"

bool tc_text_has(const char *text, uint32_t character)
{
    while (*text)
        if (tc_utf8_next(&text) == character)
            return true;
    return false;
}

/* Gives each line a row, which starts in `text` for now. */
static tc_status load(tc_drawing *d, tc_buffer *text, tc_lines *lines)
{
    const char *dot = strrchr(d->name, '.');
    bool has_comments = false, has_letters = false, has_others = false;
    tc_buffer_add(text, "", 1);
    for (size_t capacity = 0;;) {
        char *line;
        TC_TRY(tc_lines_next_whole(lines, &line, d->error));
        if (!line)
            break;
        if (text->length + strlen(line) + 3 * d->row_count > TC_MAX_DRAWN_CELLS)
            return tc_fail(d->error, TC_LIMIT,
                           "%s is past the limit of 2^28 characters for a picture", d->name);
        if (!TC_RESERVE(d->rows, capacity, d->row_count + 1))
            return tc_out_of_memory(d->error);
        if (tc_is_wrapping(line) && !(d->cells && strchr(d->cells, *line)))
            continue;
        d->rows[d->row_count++] = (tc_drawn_row){text->length, .line = tc_lines_number(lines)};
        tc_buffer_add(text, line, strlen(line) + 1);
        has_comments |= *line == '%';
        has_letters |= *line != '%' && *line;
        has_others |= *line != '%' && line[strspn(line, TC_VAX_CELLS " \t,;\"")];
    }
    /* Elsewhere % may be a cell or mark a gap, so it starts a comment only among .vax rows. */
    d->is_vax = (dot && tc_same_word(dot, ".vax")) ||
                (!d->cells && has_comments && has_letters && !has_others);
    return text->failed || !text->text ? tc_out_of_memory(d->error) : TC_OK;
}

/* In a file that has the letters, a line that starts with # is a comment too. */
static void drop_vax_comments(tc_drawing *d, char *text)
{
    size_t kept = 0;
    bool hashes = false;
    for (size_t r = 0; r < d->row_count; r++)
        hashes |= text[d->rows[r].start] != '#' && strpbrk(text + d->rows[r].start, TC_VAX_CELLS);
    hashes = d->cells ? !strchr(d->cells, '#') : hashes;
    for (size_t r = 0; r < d->row_count; r++) {
        char *line = text + d->rows[r].start;
        if (*line != '%' && (*line != '#' || !hashes))
            d->rows[kept++] = d->rows[r];
        line[strcspn(line, "%")] = '\0';
    }
    d->row_count = kept;
}

static size_t trimmed_length(const char *line)
{
    size_t length = strlen(line);
    while (length && tc_is_blank(line[length - 1]))
        length--;
    return length;
}

/* Whether the first line is two numbers that give the size of the rest, as on a judge's site. */
static bool has_size_line(const tc_drawing *d, const char *text)
{
    size_t rows = d->row_count, longest = 0;
    char *end;
    while (rows && !trimmed_length(text + d->rows[rows - 1].start))
        rows--;
    if (!rows)
        return false;
    const size_t a = strtoul(text + d->rows->start, &end, 10),
                 b = strtoul(end + strspn(end, " \t,x"), &end, 10);
    for (size_t r = 1; r < rows; r++) {
        const size_t length = trimmed_length(text + d->rows[r].start);
        longest = length > longest ? length : longest;
    }
    const size_t width = a + 1 == rows ? b : b + 1 == rows ? a : 0;
    return !end[strspn(end, " \t,")] && a && b && a * b > 1 && width &&
           (width == longest || 2 * width == longest + 1);
}

/* Variation selectors, which follow many block characters, and marks of no width are left out. */
static void add_characters(tc_drawing *d, tc_drawn_row *row, const char *text)
{
    while (*text) {
        const uint32_t c = tc_utf8_next(&text);
        const bool is_space = c == '\t' || c == '\f' || c == 0xa0 || c == 0x202f || c == 0x3000 ||
                              (c >= 0x2000 && c <= 0x200a);
        if ((c < 0xfe00 || c > 0xfe0f) && (c < 0x200b || c > 0x200f) && c != 0xfeff)
            d->characters[row->start + row->length++] = is_space ? ' ' : c;
    }
}

/* A field holds one character, which may be a digit that is written as 1.0. */
static tc_status add_fields(tc_drawing *d, tc_drawn_row *row, const tc_record_reader *r)
{
    for (size_t i = 0; i < r->count; i++) {
        char *field = r->fields[i].text;
        int64_t digit;
        if (*field && field[1] == '.' && tc_read_whole(&digit, field) && digit < 10)
            field[1] = '\0';
        add_characters(d, row, *field ? field : " ");
        if (row->length != i + 1)
            return tc_refuse_line(d->name, row->line, d->error,
                                  "field %zu has more than one character; in a grid a picture has "
                                  "one character a cell, and no titles%s",
                                  i + 1, r->separator == '\t' ? "; indent with spaces" : "");
    }
    return TC_OK;
}

/* The number of the first line that has a character before its last blanks, or 0. */
static uint64_t first_line_with(char character, const tc_drawing *d, const char *text)
{
    for (size_t r = 0; r < d->row_count; r++)
        if (memchr(text + d->rows[r].start, character, trimmed_length(text + d->rows[r].start)))
            return d->rows[r].line;
    return 0;
}

tc_status tc_drawing_read(tc_drawing *d, tc_lines *lines)
{
    TC_SCOPED(tc_buffer_clear) tc_buffer text = {0};
    TC_SCOPED(tc_record_reader_clear) tc_record_reader r = {lines, .keeps_hashes = true};
    d->name = tc_lines_name(lines);
    d->stride = 1;
    TC_TRY(load(d, &text, lines));
    if (d->is_vax)
        drop_vax_comments(d, text.text);
    if (has_size_line(d, text.text)) {
        tc_note_line(d->notes, d->name, d->rows->line,
                     "the first line gives the size, so it is not read as cells");
        memmove(d->rows, d->rows + 1, --d->row_count * sizeof *d->rows);
    }
    const uint64_t tab = first_line_with('\t', d, text.text),
                   space = first_line_with(' ', d, text.text);
    if (tab && space)
        return tc_refuse_line(d->name, tab, d->error,
                              "tabs are mixed with spaces (line %" PRIu64
                              "), so the columns are unclear; use only one of them",
                              space);
    /* A picture is a grid if any row has a separator that is not among its cells. */
    for (const char *mark = "\t;,"; *mark && !r.separator; mark++)
        if (first_line_with(*mark, d, text.text) && !(d->cells && strchr(d->cells, *mark)))
            r.separator = *mark;
    d->is_grid = r.separator;
    if (!(d->characters = tc_alloc(text.length, sizeof *d->characters)))
        return tc_out_of_memory(d->error);
    for (tc_drawn_row *row = d->rows; row != TC_END(d->rows, d->row_count); row++) {
        const char *line = text.text + row->start;
        row->is_record = d->is_grid && strchr(line, r.separator);
        TC_TRY(d->is_grid ? tc_record_cut(&r, line, d->error) : TC_OK);
        if (r.fault)
            return tc_refuse_line(d->name, row->line, d->error, "%s", r.fault);
        TC_TRY(add_fields(d, row, &r));
        add_characters(d, row, d->is_grid ? "" : line);
        while (row->length && d->characters[row->start + row->length - 1] == ' ')
            row->length--;
    }
    return TC_OK;
}
