/* Decides which characters of a drawing are cells, and refuses to guess. */
#include "text/read/drawing.h"

#include "arith/arith.h"

/* A message lists so many characters. */
enum { SHOWN_KINDS = 8 };

tc_census tc_take_census(const tc_drawing *d)
{
    tc_census found = {0};
    for (size_t row = 0; row < d->row_count; row++)
        for (size_t i = 0; i < d->rows[row].length; i++) {
            const uint32_t c = tc_drawing_row(d, row)[i];
            if (c == ' ' || (d->layered && tc_is_layer_mark(c)))
                continue;
            size_t kind = 0;
            while (kind < found.kinds && kind < TC_MAX_KINDS && found.character[kind] != c)
                kind++;
            found.kinds += kind == found.kinds;
            found.character[kind] = c;
            found.count[kind]++;
            found.total++;
            found.cells += tc_drawing_is_cell(d, c);
        }
    return found;
}

static void add_reading(tc_error *list, const char *cells, size_t count)
{
    const char *quote = strchr(cells, '\'') ? "\"" : "'";
    tc_set_message(list, "%s%s--cells %s%s%s (%zu cell%s)", list->message,
                   *list->message ? ", " : "", quote, cells, quote, count, count == 1 ? "" : "s");
}

/* Refuses with each character as the cells, and then all of them. */
static tc_status offer_readings(const tc_drawing *d, const tc_census *found, const char *cause)
{
    tc_error list = {""};
    char all[4 * SHOWN_KINDS + 1], *end = all;
    for (size_t kind = 0; kind < found->kinds && kind < SHOWN_KINDS; kind++) {
        add_reading(&list, tc_utf8_of(found->character[kind]).text, found->count[kind]);
        end = stpcpy(end, tc_utf8_of(found->character[kind]).text);
    }
    if (found->kinds > 1 && found->kinds <= SHOWN_KINDS)
        add_reading(&list, all, found->total);
    return tc_drawing_refuse(d, 0, "%s; say which are cells: %s%s", cause, list.message,
                             found->kinds > SHOWN_KINDS ? ", and more" : "");
}

static bool has_cells(const tc_drawing *d, size_t row)
{
    for (size_t i = 0; i < d->rows[row].length; i++)
        if (tc_drawing_is_cell(d, tc_drawing_row(d, row)[i]))
            return true;
    return false;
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
static tc_status refuse_strays(const tc_drawing *d, bool marks_gaps)
{
    if (has_labels(d, false) || has_labels(d, true))
        return tc_drawing_refuse(d, 0, "the rows or columns look labelled; remove the labels");
    size_t blank = 0;
    bool begun = false;
    for (size_t row = 0; row < d->row_count; row++) {
        if (begun && !blank && !d->rows[row].length && !d->rows[row].is_record)
            blank = row;
        if (!has_cells(d, row))
            continue;
        begun = true;
        if (looks_like_words(d, row))
            return tc_drawing_refuse(
                d, row,
                "this line looks like words, yet has a cell's character; remove titles "
                "and comments from the picture");
        if (blank && (marks_gaps || d->is_grid))
            return tc_drawing_refuse(
                d, blank,
                "this empty line could be a row of gaps or no row; mark its gaps as the "
                "other rows do, or remove it");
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
        const size_t length = has_cells(d, row) ? d->rows[row].length : 0;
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

static tc_status choose_stride(tc_drawing *d, bool marks_gaps)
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
        return tc_drawing_refuse(d, 0,
                                 "the spaces between the characters are uneven, so the columns are "
                                 "unclear; remove them");
    else if (step == 2)
        return tc_drawing_refuse(
            d, 0,
            "the picture is ambiguous: its spaces could separate neighbouring cells or be gaps "
            "between islands; remove them, or draw the gaps as . and give --cells");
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

static void note_gaps(const tc_drawing *d, const tc_census *found)
{
    char gaps[5 * SHOWN_KINDS + 1], *end = gaps;
    size_t kinds = 0;
    for (size_t kind = 0; kind < found->kinds && kind < SHOWN_KINDS; kind++)
        if (!tc_drawing_is_cell(d, found->character[kind]))
            end = stpcpy(stpcpy(end, kinds++ ? " " : ""), tc_utf8_of(found->character[kind]).text);
    if (kinds > 1)
        tc_note_line(d->notes, d->name, d->rows[0].line,
                     "these characters are all read as gaps: %s%s", gaps,
                     found->kinds > SHOWN_KINDS ? " and more" : "");
}

tc_status tc_drawing_find_cells(tc_drawing *d, bool is_region)
{
    tc_drawing_find_layers(d);
    const tc_census found = tc_take_census(d);
    const bool may_have_walls = is_region && d->lattice == TC_LATTICE_SQUARE && !d->layered;
    bool is_vax = may_have_walls;
    for (size_t kind = 0; kind < found.kinds; kind++)
        is_vax &= tc_text_has(TC_VAX_CELLS, found.character[kind]);
    if (!found.total)
        return tc_fail(d->error, TC_INVALID, "%s: the drawing is empty; draw each cell as #",
                       d->name);
    if (!d->cells && found.kinds > 1 && !is_vax && d->lattice != TC_LATTICE_TRIANGULAR)
        return offer_readings(d, &found, "the picture is ambiguous: it has several characters");
    d->walls = may_have_walls && (d->is_vax || (!d->cells && found.kinds > 1));
    /* A board of one character that is not a cell's is all blocked. */
    if (!found.cells && is_region && found.kinds == 1) {
        tc_note_line(d->notes, d->name, d->rows[0].line,
                     "the drawing has none of the characters in --cells, so the board is empty");
        return TC_OK;
    }
    note_gaps(d, &found);
    if (!found.cells)
        return offer_readings(d, &found, "the drawing has none of the characters in --cells");
    TC_TRY(refuse_strays(d, found.cells < found.total));
    return choose_stride(d, found.cells < found.total);
}
