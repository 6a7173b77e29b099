/* Makes regions and tiles out of text pictures. */
#include "text/read/picture.h"

#include "text/read/drawing.h"
#include "text/read/problem_reader.h"

static uint8_t walls_of(uint32_t c)
{
    return c == 'A'   ? TC_WALL_UP
           : c == 'V' ? TC_WALL_DOWN
           : c == '<' ? TC_WALL_LEFT
           : c == '>' ? TC_WALL_RIGHT
                      : 0;
}

/* On a staggered lattice the first cell fixes which spots are even, and the rest must agree. */
static tc_status check_stagger(tc_board *board, bool *begun, const tc_drawing *d, tc_point cell,
                               uint32_t c)
{
    const bool triangles = board->lattice == TC_LATTICE_TRIANGULAR;
    const bool odd = (cell.at[TC_ROW] + cell.at[TC_COL] + (triangles && c == 'V')) % 2;
    const char *cause =
        triangles && c != 'A' && c != 'V' ? "a triangle is drawn as A or V"
        : !*begun || odd == board->odd    ? NULL
        : triangles
            ? "A and V must alternate along each row and down each column"
            : "hexagons need a space between them, and each row is shifted by one from the last";
    *begun = true;
    board->odd = odd;
    return cause ? tc_drawing_refuse(d, cell.at[TC_ROW], "at character %" PRIu64 ", %s",
                                     cell.at[TC_COL] + 1, cause)
                 : TC_OK;
}

/* Without a picture, it only finds the board's size. */
static tc_status paint_rows(tc_board *board, const tc_drawing *d)
{
    bool begun = false;
    for (size_t row = 0; row < d->row_count; row++) {
        tc_point cell = {{row, 0, 0}};
        for (size_t i = 0, start = 0; i < d->rows[row].length; i++) {
            const uint32_t c = tc_drawing_row(d, row)[i];
            cell.at[TC_COL] = (i - start) / d->stride;
            if (d->layered && tc_is_layer_mark(c)) {
                cell.at[TC_LAYER]++;
                start = i + 1 + d->padded;
            } else if (tc_drawing_is_cell(d, c) && board->picture) {
                board->picture[tc_board_index(board, cell)] =
                    TC_CELL_PRESENT | (d->walls ? walls_of(c) : 0);
                TC_TRY(tc_lattice_is_staggered(board->lattice)
                           ? check_stagger(board, &begun, d, cell, c)
                           : TC_OK);
            } else if (tc_drawing_is_cell(d, c)) {
                for (unsigned axis = 0; axis < TC_AXES; axis++)
                    board->size[axis] =
                        cell.at[axis] < board->size[axis] ? board->size[axis] : cell.at[axis] + 1;
            }
        }
    }
    return TC_OK;
}

static tc_status paint(tc_board *board, const tc_drawing *d)
{
    board->outline = TC_OUTLINE_BOX;
    board->size[TC_LAYER] = 1;
    board->solid = d->layered;
    TC_TRY(paint_rows(board, d));
    TC_TRY(tc_board_redraw(board, d->error));
    memset(board->picture, 0, tc_board_volume(board));
    TC_TRY(paint_rows(board, d));
    tc_board_crop(board, 0);
    return TC_OK;
}

static tc_status begin(tc_drawing *drawing, tc_lines *lines, tc_lattice lattice,
                       const tc_picture_style *style, tc_error *error)
{
    *drawing = (tc_drawing){style->cells, lattice, style->solid, style->notes, error};
    if (style->used)
        *style->used = true;
    if (style->cells && (!*style->cells || strpbrk(style->cells, " \t")))
        return tc_fail(
            error, TC_INVALID,
            "--cells needs the characters that are cells, with no blanks, as in --cells '#'");
    return tc_drawing_read(drawing, lines);
}

tc_status tc_read_region(tc_board *board, tc_lines *lines, const tc_picture_style *style,
                         tc_error *error)
{
    TC_SCOPED(tc_drawing_clear) tc_drawing whole = {0};
    TC_TRY(begin(&whole, lines, board->lattice, style, error));
    TC_TRY(tc_drawing_find_cells(&whole, true));
    TC_TRY(paint(board, &whole));
    tc_board_settle_walls(board);
    tc_board_undraw(board);
    return TC_OK;
}

/* ---- Tiles ---- */

static tc_status add_tile(tc_tile_list *list, const tc_drawing *d, const tc_tile_item *blank)
{
    TC_SCOPED(tc_board_clear) tc_board board = {.lattice = list->lattice};
    TC_TRY(paint(&board, d));
    const size_t area = tc_take_census(d).cells;
    if (area > TC_MAX_TILE_CELLS)
        return tc_fail(d->error, TC_LIMIT, "%s is past the limit of 2^22 cells", blank->name);
    TC_TRY_SCRATCH(tc_spot, spots, area, d->error);
    size_t count = 0;
    for (size_t i = 0, volume = tc_board_volume(&board); i < volume; i++) {
        const tc_point cell = tc_board_point(&board, i);
        if (board.picture[i])
            spots[count++] = (tc_spot){
                {(int64_t)cell.at[0], (int64_t)cell.at[1] + board.odd, (int64_t)cell.at[2]}};
    }
    return tc_add_drawn_tile(list, spots, count, blank, d->error);
}

typedef struct heading {
    char text[128];
    tc_span name, copies;
} heading;

/* A heading is NAME: or NAME: COPIES. */
static bool read_heading(heading *found, const tc_drawing *d, size_t row)
{
    const size_t length = d->rows[row].length;
    for (size_t i = 0; i < length && i < sizeof found->text; i++)
        found->text[i] = (char)(tc_drawing_row(d, row)[i] < 0x80 ? tc_drawing_row(d, row)[i] : '?');
    if (length >= sizeof found->text)
        return false;
    const tc_span line = tc_span_trim((tc_span){found->text, found->text + length});
    found->name = (tc_span){line.start, line.start + tc_name_length(line)};
    if (!tc_span_length(found->name) || found->name.end == line.end || *found->name.end != ':')
        return false;
    found->copies = tc_span_trim((tc_span){found->name.end + 1, line.end});
    /* Under --cells, a row such as X:X:X is cells and gaps. */
    return !d->cells || !tc_span_length(found->copies) ||
           (found->name.end[1] == ' ' && tc_is_digit(*found->copies.start));
}

/* If the cells are all letters or digits, lists the different ones and returns their number. 0 may
 * mark gaps, so it is a label only among ten or more. */
static size_t find_labels(char labels[TC_MAX_KINDS + 2], const tc_drawing *d)
{
    const tc_census found = tc_take_census(d);
    size_t count = 0;
    for (size_t kind = 0; kind < found.kinds && d->lattice != TC_LATTICE_TRIANGULAR; kind++) {
        const uint32_t c = found.character[kind];
        if (!tc_drawing_is_cell(d, c) || tc_is_layer_mark(c))
            continue;
        if (!tc_is_letter(c) && (c < '0' || c > '9'))
            return 0;
        labels[count++] = (char)c;
    }
    labels[count] = '\0';
    return count < 10 && strchr(labels, '0') ? 0 : count;
}

/* Whether a column of blanks parts the cells of one label, as if it stood between two layers. */
static bool is_parted(const tc_drawing *one)
{
    size_t first = SIZE_MAX, last = 0;
    for (size_t row = 0; row < one->row_count; row++)
        for (size_t i = 0; i < one->rows[row].length; i++)
            if (tc_drawing_is_cell(one, tc_drawing_row(one, row)[i])) {
                first = i < first ? i : first;
                last = i > last ? i : last;
            }
    for (size_t i = first; i < last; i++) {
        size_t row = 0;
        while (row < one->row_count &&
               (i >= one->rows[row].length || tc_drawing_row(one, row)[i] == ' '))
            row++;
        if (row == one->row_count)
            return true;
    }
    return false;
}

static tc_status add_block(tc_tile_list *list, tc_drawing d, const tc_tile_item *blank,
                           const heading *title)
{
    tc_tile_item item = *blank;
    char labels[TC_MAX_KINDS + 2];
    const size_t first = list->count, kinds = find_labels(labels, &d);
    const bool is_one_tile = d.cells || kinds < 2 || title;
    tc_format_text(item.name, sizeof item.name, "the tile at line %" PRIu64, d.rows->line);
    if (d.cells && kinds > 1)
        tc_note_line(d.notes, d.name, d.rows->line,
                     "--cells joins the labels %s into one tile; without it, each is a tile",
                     labels);
    if (is_one_tile) {
        TC_TRY(tc_drawing_find_cells(&d, false));
        TC_TRY(add_tile(list, &d, &item));
    }
    for (size_t i = 0; !is_one_tile && i < kinds; i++) {
        tc_drawing one = d;
        tc_drawing_find_layers(&one);
        one.cells = (char[]){labels[i], '\0'};
        if (!one.layered && one.lattice == TC_LATTICE_SQUARE && is_parted(&one))
            return tc_drawing_refuse(
                &d, 0,
                "the tile %s lies on both sides of a blank column; put | between "
                "layers, or draw a tile that has a gap by itself",
                one.cells);
        tc_copy_tile_name(item.name, one.cells, 1);
        item.named = true;
        TC_TRY(add_tile(list, &one, &item));
    }
    tc_status status = title ? tc_name_tile(&list->items[first], title->name, d.error) : TC_OK;
    if (status == TC_OK && title && tc_span_length(title->copies))
        status = tc_read_copies(&list->items[first], title->copies, list->arena, d.error);
    if (status != TC_OK && d.error)
        tc_set_line_message(d.name, d.rows->line - 1, d.error, "%s", d.error->message);
    return status;
}

/* The rows from `start` to the next empty row or heading. */
static tc_drawing block_at(const tc_drawing *whole, size_t start)
{
    tc_drawing block = *whole;
    block.rows += start;
    for (block.row_count = 0; start < whole->row_count && whole->rows[start].length &&
                              !read_heading(&(heading){0}, whole, start);
         start++)
        block.row_count++;
    return block;
}

/* --cells is meant for the board alone if it would leave a drawing no cell, or make gaps of two of
 * its labels. */
static bool takes_cells(const tc_drawing *whole)
{
    for (size_t start = 0; start < whole->row_count; start++) {
        tc_drawing block = block_at(whole, start);
        char labels[TC_MAX_KINDS + 2];
        size_t cells = tc_take_census(&block).cells, lost = 0;
        block.cells = NULL;
        for (size_t i = find_labels(labels, &block); i-- > 0;)
            lost += !strchr(whole->cells, labels[i]);
        if (block.row_count && (!cells || lost > 1))
            return false;
        start += block.row_count - (block.row_count > 0);
    }
    return true;
}

tc_status tc_read_drawn_tiles(tc_tile_list *list, tc_lines *lines, const tc_tile_item *blank,
                              const tc_picture_style *style, tc_error *error)
{
    const size_t before = list->count;
    TC_SCOPED(tc_drawing_clear) tc_drawing whole = {0};
    TC_TRY(begin(&whole, lines, list->lattice, style, error));
    whole.cells = whole.cells && takes_cells(&whole) ? whole.cells : NULL;
    for (size_t start = 0; start < whole.row_count;) {
        heading title;
        const uint64_t line = whole.rows[start].line;
        const bool titled = read_heading(&title, &whole, start);
        for (start += titled; titled && start < whole.row_count && !whole.rows[start].length;)
            start++;
        const tc_drawing block = block_at(&whole, start);
        if (titled && !block.row_count)
            return tc_refuse_line(whole.name, line, error, "no drawing follows this heading");
        TC_TRY(block.row_count ? add_block(list, block, blank, titled ? &title : NULL) : TC_OK);
        start += block.row_count ? block.row_count : 1;
    }
    return list->count > before ? TC_OK : tc_drawing_find_cells(&whole, false);
}
