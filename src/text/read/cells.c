/* Decides which characters of a drawing are cells, and refuses to guess. */
#include "text/read/drawing.h"

#include "arith/modular.h"
#include "base/error.h"
#include "base/unicode.h"

enum { MAX_KINDS = 8 };

/* The first few different characters that are not blank. */
typedef struct census {
    size_t kinds, total;
    bool overflowed, all_vax;
    uint32_t character[MAX_KINDS];
    size_t count[MAX_KINDS];
} census;

#define refuse(d, row, cause, error) tc_refuse_line((d)->name, (d)->rows[row].line, error, cause)

static void count_character(census *found, uint32_t c)
{
    size_t kind = 0;
    while (kind < found->kinds && found->character[kind] != c)
        kind++;
    found->total++;
    if (kind == MAX_KINDS) {
        found->overflowed = true;
        return;
    }
    if (kind == found->kinds) {
        found->character[found->kinds++] = c;
        found->all_vax &= tc_text_has(TC_VAX_CELLS, c);
    }
    found->count[kind]++;
}

static census take_census(const tc_drawing *d)
{
    census found = {.all_vax = true};
    for (size_t row = 0; row < d->row_count; row++)
        for (size_t i = 0; i < d->rows[row].length; i++)
            if (tc_drawing_row(d, row)[i] != ' ' &&
                !(d->layered && tc_is_layer_mark(tc_drawing_row(d, row)[i])))
                count_character(&found, tc_drawing_row(d, row)[i]);
    return found;
}

static void add_reading(tc_buffer *text, const char *cells, size_t count)
{
    const char *quote = strchr(cells, '\'') ? "\"" : "'";
    tc_buffer_format(text, "%s--cells %s%s%s (%zu cell%s)", text->length ? ", " : "", quote, cells,
                     quote, count, count == 1 ? "" : "s");
}

/* Refuses with each character as the cells, and then all of them. */
static tc_status offer_readings(const tc_drawing *d, const census *found, const char *cause,
                                tc_error *error)
{
    tc_buffer text = {0};
    char all[4 * MAX_KINDS + 1], *end = all;
    for (size_t kind = 0; kind < found->kinds; kind++) {
        const tc_utf8 character = tc_utf8_of(found->character[kind]);
        add_reading(&text, character.text, found->count[kind]);
        end = stpcpy(end, character.text);
    }
    if (found->overflowed)
        tc_buffer_add_text(&text, ", and more");
    else if (found->kinds > 1)
        add_reading(&text, all, found->total);
    const tc_status status = text.failed
                                 ? tc_out_of_memory(error)
                                 : tc_refuse_line(d->name, d->rows->line, error,
                                                  "%s; say which are cells: %s", cause, text.text);
    tc_buffer_clear(&text);
    return status;
}

size_t tc_drawing_count_cells(const tc_drawing *d, size_t row)
{
    size_t count = 0;
    for (size_t i = 0; i < d->rows[row].length; i++)
        count += tc_drawing_is_cell(d, tc_drawing_row(d, row)[i]);
    return count;
}

/* Words, as in a title: a space, and three different letters in a row that are not cells. */
static bool looks_like_words(const tc_drawing *d, size_t row)
{
    const uint32_t *text = tc_drawing_row(d, row);
    bool word = false, space = false;
    for (size_t i = 0, run = 0; i < d->rows[row].length; i++) {
        run = tc_is_letter(text[i]) && !tc_drawing_is_cell(d, text[i]) ? run + 1 : 0;
        word |= run >= 3 && text[i] != text[i - 1] && text[i] != text[i - 2] &&
                text[i - 1] != text[i - 2];
        space |= i && text[i] == ' ' && text[i - 1] != ' ';
    }
    return word && space;
}

/* Whether the first row, or the first column, runs 0 1 2 or A B C and is only partly cells. */
static bool has_labels(const tc_drawing *d, bool down)
{
    const size_t length = down ? d->row_count : d->rows[0].length;
    size_t labels = 0, cells = 0;
    uint32_t last = 0;
    for (size_t i = 0; i < length; i++) {
        const uint32_t c = !down               ? tc_drawing_row(d, 0)[i]
                           : d->rows[i].length ? *tc_drawing_row(d, i)
                                               : ' ';
        if (c == ' ')
            continue;
        if (labels++ && c != last + 1)
            return false;
        last = c;
        cells += tc_drawing_is_cell(d, c);
    }
    return labels >= 3 && cells && cells < labels;
}

/* Lines that would change the board if they were read as part of it. */
static tc_status refuse_strays(const tc_drawing *d, bool marks_gaps, tc_error *error)
{
    if (has_labels(d, false) || has_labels(d, true))
        return refuse(d, 0, "the rows or columns look labelled; remove the labels", error);
    size_t blank = 0;
    bool begun = false;
    for (size_t row = 0; row < d->row_count; row++) {
        if (begun && !blank && !d->rows[row].length && !d->rows[row].is_record)
            blank = row;
        if (!tc_drawing_count_cells(d, row))
            continue;
        begun = true;
        if (looks_like_words(d, row))
            return refuse(d, row,
                          "this line looks like words, yet has a cell's character; remove titles "
                          "and comments from the picture",
                          error);
        if (blank && (marks_gaps || d->is_grid))
            return refuse(d, blank,
                          "this empty line could be a row of gaps or no row; mark its gaps as the "
                          "other rows do, or remove it",
                          error);
    }
    return TC_OK;
}

/* Over the rows that have cells: the least gap between characters, or 0 if none has two, and the
 * greatest step on which all their columns fall. Each layer has its own columns. */
static void measure_gaps(const tc_drawing *d, size_t *least_gap, size_t *step)
{
    size_t origin = SIZE_MAX;
    *least_gap = *step = 0;
    for (size_t row = 0; row < d->row_count && *least_gap != 1; row++) {
        const size_t length = tc_drawing_count_cells(d, row) ? d->rows[row].length : 0;
        for (size_t i = 0, start = 0, last = SIZE_MAX; i < length; i++) {
            if (d->layered && tc_is_layer_mark(tc_drawing_row(d, row)[i])) {
                start = i + 1 + d->padded;
                last = SIZE_MAX;
                continue;
            }
            if (tc_drawing_row(d, row)[i] == ' ')
                continue;
            const size_t column = i - start;
            origin = origin == SIZE_MAX ? column : origin;
            *step = tc_gcd(*step, column > origin ? column - origin : origin - column);
            if (last != SIZE_MAX && (!*least_gap || i - last < *least_gap))
                *least_gap = i - last;
            last = i;
        }
    }
}

static tc_status choose_stride(tc_drawing *d, bool marks_gaps, tc_error *error)
{
    size_t least_gap = 0, step = 0;
    d->stride = 1;
    if (!d->is_grid && d->lattice == TC_LATTICE_SQUARE)
        measure_gaps(d, &least_gap, &step);
    if (least_gap < 2)
        return TC_OK;
    if (marks_gaps && step == least_gap)
        d->stride = step;
    else if (marks_gaps)
        return refuse(
            d, 0,
            "the spaces between the characters are uneven, so the columns are unclear; remove them",
            error);
    else if (step == 2)
        return refuse(
            d, 0,
            "the picture is ambiguous: its spaces could separate neighbouring cells or be gaps "
            "between islands; remove them, or draw the gaps as . and give --cells",
            error);
    return TC_OK;
}

void tc_drawing_find_layers(tc_drawing *d)
{
    size_t marks = 0, others = 0, marked_rows = 0, rows = 0, inner = 0;
    d->padded = true;
    for (size_t row = 0; row < d->row_count; row++) {
        const uint32_t *text = tc_drawing_row(d, row);
        const size_t length = d->rows[row].length, before = marks;
        for (size_t i = 0; i < length; i++) {
            const bool mark =
                tc_is_layer_mark(text[i]) && !(d->cells && tc_text_has(d->cells, text[i]));
            marks += mark;
            inner += mark && i > 0 && i + 1 < length;
            others += !mark && text[i] != ' ';
            d->padded &=
                !mark || (i > 0 && text[i - 1] == ' ' && (i + 1 == length || text[i + 1] == ' '));
        }
        rows += length > 0;
        marked_rows += marks > before;
    }
    d->layered = marks && others && d->lattice == TC_LATTICE_SQUARE && (d->solid || !d->cells);
    if (d->cells && !d->solid && inner && marked_rows == rows)
        tc_note_line(d->notes, d->name, d->rows[0].line,
                     "the picture looks layered, but under --cells a bar or slash is a gap; add "
                     "--solid to read layers");
}

static void note_gaps(const tc_drawing *d, const census *found)
{
    char gaps[6 * MAX_KINDS + 1], *end = gaps;
    size_t kinds = 0;
    for (size_t kind = 0; kind < found->kinds; kind++)
        if (!tc_drawing_is_cell(d, found->character[kind]))
            end = stpcpy(stpcpy(end, kinds++ ? " " : ""), tc_utf8_of(found->character[kind]).text);
    if (kinds > 1)
        tc_note_line(d->notes, d->name, d->rows[0].line,
                     "these characters are all read as gaps: %s%s", gaps,
                     found->overflowed ? " and more" : "");
}

tc_status tc_drawing_find_cells(tc_drawing *d, bool is_region, tc_error *error)
{
    tc_drawing_find_layers(d);
    const census found = take_census(d);
    const bool may_have_walls = is_region && d->lattice == TC_LATTICE_SQUARE && !d->layered;
    if (!found.total)
        return tc_fail(error, TC_INVALID, "%s: the drawing is empty; draw each cell as #", d->name);
    const bool vax = (may_have_walls && found.all_vax) || d->lattice == TC_LATTICE_TRIANGULAR;
    if (!d->cells && found.kinds > 1 && !vax)
        return offer_readings(d, &found, "the picture is ambiguous: it has several characters",
                              error);
    d->walls = may_have_walls && (d->is_vax || (!d->cells && found.kinds > 1));
    size_t cells = 0;
    for (size_t row = 0; row < d->row_count; row++)
        cells += tc_drawing_count_cells(d, row);
    /* A board of one character that is not a cell's is all blocked. */
    if (!cells && is_region && found.kinds == 1) {
        tc_note_line(d->notes, d->name, d->rows[0].line,
                     "the drawing has none of the characters in --cells, so the board is empty");
        return TC_OK;
    }
    note_gaps(d, &found);
    if (!cells)
        return offer_readings(d, &found, "the drawing has none of the characters in --cells",
                              error);
    TC_TRY(refuse_strays(d, cells < found.total, error));
    return choose_stride(d, cells < found.total, error);
}
