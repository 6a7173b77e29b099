/* Decides which characters of a drawing are cells, and refuses to guess. */
#include "text/picture.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"
#include "text/drawing.h"
#include "text/unicode.h"

enum { MAX_KINDS = 8 };

/* Some rows of a drawing, and how they are read. */
typedef struct reading {
    const tc_drawing *drawing;
    const tc_row *rows;
    size_t row_count;
    const char *cells; /* NULL: all but blanks */
    bool walls;
    size_t stride; /* characters from one column to the next */
} reading;

/* The first few different characters that are not blank. */
typedef struct census {
    size_t kinds, total;
    bool overflowed, all_vax;
    uint32_t character[MAX_KINDS];
    size_t count[MAX_KINDS];
} census;

static const uint32_t *row_text(const reading *r, size_t row)
{
    return r->drawing->characters + r->rows[row].start;
}

static bool is_cell(const reading *r, uint32_t c)
{
    return c != ' ' && (!r->cells || tc_text_has(r->cells, c));
}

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

static census take_census(const reading *r)
{
    census found = {.all_vax = true};
    for (size_t row = 0; row < r->row_count; row++)
        for (size_t i = 0; i < r->rows[row].length; i++)
            if (row_text(r, row)[i] != ' ')
                count_character(&found, row_text(r, row)[i]);
    return found;
}

static void add_reading(tc_buffer *text, const char *cells, size_t count)
{
    const char *quote = strchr(cells, '\'') ? "\"" : "'";
    tc_buffer_format(text, "%s--cells %s%s%s (%zu cell%s)", text->length ? ", " : "", quote, cells,
                     quote, count, count == 1 ? "" : "s");
}

/* Refuses with each character as the cells, and then all of them. */
static tc_status offer_readings(const reading *r, const census *found, const char *cause,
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
    if (text.failed) {
        tc_buffer_clear(&text);
        return tc_out_of_memory(error);
    }
    tc_set_message(error, "%s:%" PRIu64 ": %s; say which are cells: %s", r->drawing->name,
                   r->rows[0].line, cause, text.text);
    tc_buffer_clear(&text);
    return TC_INVALID;
}

static size_t count_cells(const reading *r, size_t row)
{
    size_t count = 0;
    for (size_t i = 0; i < r->rows[row].length; i++)
        count += is_cell(r, row_text(r, row)[i]);
    return count;
}

/* Words, as in a title: a space, and three different letters in a row that are not cells. */
static bool looks_like_words(const reading *r, size_t row)
{
    const uint32_t *text = row_text(r, row);
    bool word = false, space = false;
    for (size_t i = 0, run = 0; i < r->rows[row].length; i++) {
        const bool letter = (text[i] | 0x20) >= 'a' && (text[i] | 0x20) <= 'z';
        run = letter && !is_cell(r, text[i]) ? run + 1 : 0;
        word |= run >= 3 && text[i] != text[i - 1] && text[i] != text[i - 2] &&
                text[i - 1] != text[i - 2];
        space |= i && text[i] == ' ' && text[i - 1] != ' ';
    }
    return word && space;
}

static size_t common_divisor(size_t a, size_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* Over the rows that have cells: the least gap between characters, or 0 if none has two, and the
 * greatest step on which all their columns fall. */
static void measure_gaps(const reading *r, size_t *least_gap, size_t *step)
{
    size_t origin = SIZE_MAX;
    *least_gap = *step = 0;
    for (size_t row = 0; row < r->row_count && *least_gap != 1; row++) {
        const size_t length = count_cells(r, row) ? r->rows[row].length : 0;
        for (size_t i = 0, last = SIZE_MAX; i < length; i++) {
            if (row_text(r, row)[i] == ' ')
                continue;
            origin = origin == SIZE_MAX ? i : origin;
            *step = common_divisor(*step, i > origin ? i - origin : origin - i);
            if (last != SIZE_MAX && (!*least_gap || i - last < *least_gap))
                *least_gap = i - last;
            last = i;
        }
    }
}

static tc_status choose_stride(reading *r, bool marks_gaps, tc_error *error)
{
    size_t least_gap = 0, step = 0;
    r->stride = 1;
    if (!r->drawing->is_grid)
        measure_gaps(r, &least_gap, &step);
    if (least_gap < 2)
        return TC_OK;
    if (marks_gaps && step == least_gap)
        r->stride = step;
    else if (marks_gaps)
        return tc_fail(error, TC_INVALID,
                       "%s:%" PRIu64 ": the spaces between the characters are uneven, so the "
                       "columns are unclear; remove them",
                       r->drawing->name, r->rows[0].line);
    else if (step == 2)
        return tc_fail(error, TC_INVALID,
                       "%s:%" PRIu64 ": the picture is ambiguous: its spaces could separate "
                       "neighbouring cells or be gaps between islands; remove them, or draw the "
                       "gaps as . and give --cells",
                       r->drawing->name, r->rows[0].line);
    return TC_OK;
}

static tc_status choose_reading(reading *r, bool may_have_walls, tc_error *error)
{
    const census found = take_census(r);
    if (!found.total)
        return tc_fail(error, TC_INVALID, "%s: the drawing is empty; draw each cell as #",
                       r->drawing->name);
    const bool vax = may_have_walls && found.all_vax;
    if (!r->cells && found.kinds > 1 && !vax)
        return offer_readings(r, &found, "the picture is ambiguous: it has several characters",
                              error);
    r->walls = may_have_walls && (r->drawing->is_vax || (!r->cells && found.kinds > 1));
    size_t cells = 0;
    for (size_t row = 0; row < r->row_count; row++) {
        const size_t count = count_cells(r, row);
        if (count && looks_like_words(r, row))
            return tc_fail(error, TC_INVALID,
                           "%s:%" PRIu64 ": this line looks like words, yet has a cell's "
                           "character; remove titles and comments from the picture",
                           r->drawing->name, r->rows[row].line);
        cells += count;
    }
    if (!cells)
        return offer_readings(r, &found, "the drawing has none of the characters in --cells",
                              error);
    return choose_stride(r, cells < found.total, error);
}

static uint8_t walls_of(uint32_t c)
{
    return c == 'A'   ? TC_WALL_UP
           : c == 'V' ? TC_WALL_DOWN
           : c == '<' ? TC_WALL_LEFT
           : c == '>' ? TC_WALL_RIGHT
                      : 0;
}

static tc_status paint(tc_board *board, const reading *r, tc_error *error)
{
    size_t longest = 0;
    for (size_t row = 0; row < r->row_count; row++)
        longest = r->rows[row].length > longest ? r->rows[row].length : longest;
    board->outline = TC_OUTLINE_BOX;
    board->size[TC_ROW] = r->row_count;
    board->size[TC_COL] = (longest + r->stride - 1) / r->stride;
    board->size[TC_LAYER] = 1;
    TC_TRY(tc_board_redraw(board, error));
    memset(board->picture, 0, tc_board_volume(board));
    for (size_t row = 0; row < r->row_count; row++) {
        for (size_t i = 0; i < r->rows[row].length; i++) {
            const uint32_t c = row_text(r, row)[i];
            if (is_cell(r, c))
                board->picture[tc_board_index(board, (tc_point){{row, i / r->stride, 0}})] =
                    TC_CELL_PRESENT | (r->walls ? walls_of(c) : 0);
        }
    }
    return tc_board_crop(board, error);
}

static void simplify(tc_board *board)
{
    const uint64_t volume = tc_board_volume(board);
    for (size_t i = 0; i < volume; i++)
        if (board->picture[i] != TC_CELL_PRESENT)
            return;
    tc_free(board->picture);
    board->picture = NULL;
    board->outline = TC_OUTLINE_BOX;
}

static tc_status check_cells(const char *cells, tc_error *error)
{
    if (cells && (!*cells || strpbrk(cells, " \t")))
        return tc_fail(error, TC_INVALID,
                       "--cells needs the characters that are cells, with no blanks, as in "
                       "--cells '#'");
    return TC_OK;
}

tc_status tc_read_region(tc_board *board, tc_lines *lines, const char *cells, tc_error *error)
{
    tc_drawing drawing;
    TC_TRY(check_cells(cells, error));
    tc_status status = tc_drawing_read(&drawing, lines, cells, error);
    reading whole = {&drawing, drawing.rows, drawing.row_count, cells, false, 1};
    if (status == TC_OK)
        status = choose_reading(&whole, true, error);
    if (status == TC_OK)
        status = paint(board, &whole, error);
    if (status == TC_OK) {
        tc_board_settle_walls(board);
        simplify(board);
    }
    tc_drawing_clear(&drawing);
    return status;
}

static tc_status add_picture(tc_tile_set *set, const tc_board *board, tc_tile_terms terms,
                             tc_error *error)
{
    const uint64_t volume = tc_board_volume(board);
    size_t area = 0;
    for (size_t i = 0; i < volume; i++)
        area += board->picture[i] != 0;
    if (area > TC_MAX_TILE_CELLS)
        return tc_fail(error, TC_LIMIT, "%s is past the limit of 2^22 cells", terms.name);
    tc_shape shape = {.cells = tc_alloc(area, sizeof(tc_point))};
    if (!shape.cells)
        return tc_out_of_memory(error);
    memcpy(shape.extent, board->size, sizeof shape.extent);
    for (size_t i = 0, next = 0; i < volume; i++)
        if (board->picture[i])
            shape.cells[next++] = tc_board_point(board, i);
    const tc_status status = tc_tile_set_add_shape(set, &shape, area, terms, error);
    tc_free(shape.cells);
    return status;
}

static tc_status add_drawn_tile(tc_tile_set *set, reading r, tc_tile_terms terms, tc_error *error)
{
    char name[48];
    snprintf(name, sizeof name, "the tile at line %" PRIu64, r.rows[0].line);
    terms.name = name;
    tc_board board = {0};
    TC_TRY(choose_reading(&r, false, error));
    tc_status status = paint(&board, &r, error);
    if (status == TC_OK)
        status = add_picture(set, &board, terms, error);
    tc_board_clear(&board);
    return status;
}

static tc_status add_drawn_tiles(tc_tile_set *set, reading whole, tc_tile_terms terms,
                                 tc_error *error)
{
    /* --cells may be meant for the region alone. */
    size_t cells = 0;
    for (size_t row = 0; row < whole.row_count; row++)
        cells += count_cells(&whole, row);
    whole.cells = cells ? whole.cells : NULL;
    if (!take_census(&whole).total)
        return choose_reading(&whole, false, error);
    for (size_t start = 0, end = 0; start < whole.row_count; start = ++end) {
        while (end < whole.row_count && whole.rows[end].length)
            end++;
        reading one = whole;
        one.rows += start;
        one.row_count = end - start;
        if (one.row_count)
            TC_TRY(add_drawn_tile(set, one, terms, error));
    }
    return TC_OK;
}

tc_status tc_read_drawn_tiles(tc_tile_set *set, tc_lines *lines, const char *cells,
                              tc_tile_terms terms, tc_error *error)
{
    tc_drawing drawing;
    TC_TRY(check_cells(cells, error));
    tc_status status = tc_drawing_read(&drawing, lines, cells, error);
    if (status == TC_OK)
        status = add_drawn_tiles(
            set, (reading){&drawing, drawing.rows, drawing.row_count, cells, false, 1}, terms,
            error);
    tc_drawing_clear(&drawing);
    return status;
}
