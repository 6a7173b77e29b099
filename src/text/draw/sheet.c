/* A sheet of tilings: chooses the form, and lays out the boards that stand side by side. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "plan/options.h"
#include "problem/definition.h"
#include "text/draw/draw.h"

struct tc_sheet {
    tc_format format;
    bool colour;
    uint64_t boards, drawn;
    size_t columns, pitch_x, pitch_y; /* of the grid of boards, in cells or characters */
    const tc_options *options;        /* whose limits hold while its board is made */
    tc_write_fn write;
    void *context;
    tc_buffer text, canvas; /* the second holds a row of boards drawn with lines */
    tc_shades shades;

    /* Once it has been told the problem. */
    const tc_problem *problem;
    tc_task task;
    uint8_t *flags; /* for a packing */
    tc_piece_letters *letters;
};

tc_status tc_sheet_open(tc_sheet **sheet, tc_format format, bool colour, uint64_t boards,
                        tc_write_fn write, void *context, tc_error *error)
{
    *sheet = NULL;
    if (format != TC_FORMAT_PLAIN && format != TC_FORMAT_JSON && format != TC_FORMAT_SVG &&
        format != TC_FORMAT_LINES)
        return tc_fail(error, TC_INVALID, "tilings are drawn as plain, lines, json or svg");
    if (format == TC_FORMAT_SVG && boards > TC_SVG_MAX_BOARDS)
        return tc_fail(error, TC_LIMIT,
                       "a sheet of %" PRIu64 "%s boards is too large to open, and the limit is %d; "
                       "draw fewer with --limit",
                       boards, boards == UINT64_MAX ? " or more" : "", TC_SVG_MAX_BOARDS);
    *sheet = tc_alloc(1, sizeof **sheet);
    if (!*sheet)
        return tc_out_of_memory(error);
    **sheet = (tc_sheet){.format = format,
                         .colour = colour && format == TC_FORMAT_PLAIN,
                         .boards = boards,
                         .write = write,
                         .context = context};
    return TC_OK;
}

void tc_sheet_free(tc_sheet *sheet)
{
    if (!sheet)
        return;
    tc_buffer_clear(&sheet->text);
    tc_buffer_clear(&sheet->canvas);
    tc_shades_clear(&sheet->shades);
    tc_task_clear(&sheet->task);
    tc_free(sheet->flags);
    tc_piece_letters_free(sheet->letters);
    tc_free(sheet);
}

static tc_status check_svg_size(const tc_sheet *sheet, size_t cells, tc_error *error)
{
    if (cells > TC_SVG_MAX_CELLS)
        return tc_fail(error, TC_LIMIT,
                       "a picture of %zu cells is too large to open, and the limit is 2^20; "
                       "--format plain can draw it",
                       cells);
    if (cells * sheet->boards > TC_SVG_MAX_CELLS)
        return tc_fail(error, TC_LIMIT,
                       "a sheet of %" PRIu64 " boards of %zu cells is too large to open, and the "
                       "limit is 2^20 cells; draw fewer with --limit %zu",
                       sheet->boards, cells, TC_SVG_MAX_CELLS / cells);
    return TC_OK;
}

void tc_sheet_set_limits(tc_sheet *sheet, const tc_options *options)
{
    sheet->options = options;
}

tc_status tc_sheet_set_problem(tc_sheet *sheet, const tc_problem *problem, bool by_name,
                               tc_error *error)
{
    const tc_task *task = &sheet->task;
    if (sheet->problem)
        return tc_fail(error, TC_INVALID, "the sheet has its problem already");
    sheet->problem = problem;
    tc_run run = tc_options_run(sheet->options, error);
    run.tick = NULL;
    run.time_limit = tc_options_or_default(sheet->options)->time_limit;
    TC_TRY(tc_make_task(&sheet->task, problem, (tc_task_choice){.form = TC_ONLY_TASK}, &run));
    const bool graph = task->board.lattice == TC_LATTICE_NONE;
    if (graph && sheet->format == TC_FORMAT_SVG)
        return tc_fail(error, TC_INVALID,
                       "a graph or an exact cover has no picture; use --format plain or json");
    if (sheet->format == TC_FORMAT_SVG && sheet->boards)
        TC_TRY(check_svg_size(sheet, tc_board_volume(&task->board), error));
    if (sheet->format == TC_FORMAT_LINES &&
        (task->board.lattice != TC_LATTICE_SQUARE || task->board.solid))
        return tc_fail(error, TC_INVALID, "--format lines draws only flat boards of squares");
    if (task->maximal)
        TC_TRY(tc_board_draw(&sheet->flags, &task->board, error));
    TC_TRY(graph ? tc_board_check_drawable(&task->board, error) : TC_OK);
    return graph || sheet->format == TC_FORMAT_SVG
               ? TC_OK
               : tc_piece_letters_new(&sheet->letters, &task->tiles, by_name, error);
}

/* Makes the sheet about square, with a cell's margin. Boxes stand further apart than their layers.
 */
static tc_status begin_svg(tc_sheet *sheet, const tc_tiling *tiling, tc_error *error)
{
    const size_t cells = tc_tiling_volume(tiling), gap = tiling->layers > 1 ? 3 : 1;
    TC_TRY(check_svg_size(sheet, cells, error));
    sheet->pitch_x = gap + (cells ? tiling->layers * (tiling->cols + 1) - 1 : 0);
    sheet->pitch_y = gap + (cells ? tiling->rows : 0);
    if (cells && tc_lattice_is_staggered(sheet->task.board.lattice)) {
        sheet->pitch_x = gap + tiling->cols / 2 + 1;
        sheet->pitch_y = gap + (tiling->rows * 866 + 1288) / 1000;
    }
    const size_t square =
        (size_t)ceil(sqrt((double)(sheet->boards * sheet->pitch_y) / (double)sheet->pitch_x));
    const size_t rows = (sheet->boards + square - 1) / square;
    sheet->columns = (sheet->boards + rows - 1) / rows;
    tc_svg_begin(&sheet->text, sheet->columns * sheet->pitch_x - gap + 2,
                 rows * sheet->pitch_y - gap + 2, sheet->boards == 1 ? "A tiling" : "Tilings");
    return TC_OK;
}

static tc_status add_svg(tc_sheet *sheet, const tc_tiling *tiling, tc_error *error)
{
    if (sheet->drawn == sheet->boards)
        return tc_fail(error, TC_INVALID, "the sheet was opened for only %" PRIu64 " boards",
                       sheet->boards);
    if (!sheet->drawn)
        TC_TRY(begin_svg(sheet, tiling, error));
    const size_t x = 1 + sheet->drawn % sheet->columns * sheet->pitch_x,
                 y = 1 + sheet->drawn / sheet->columns * sheet->pitch_y;
    if (tc_lattice_is_staggered(sheet->task.board.lattice))
        tc_draw_staggered_svg(&sheet->text, tiling, &sheet->task, x, y);
    else
        tc_draw_svg(&sheet->text, tiling, sheet->shades.of_piece, x, y);
    return TC_OK;
}

static void flush_canvas(tc_sheet *sheet)
{
    const size_t width = sheet->columns * sheet->pitch_x;
    for (size_t start = 0; start < sheet->canvas.length; start += width) {
        size_t length = width;
        while (length && sheet->canvas.text[start + length - 1] == ' ')
            length--;
        tc_buffer_add(&sheet->text, sheet->canvas.text + start, length);
        tc_buffer_add_text(&sheet->text, "\n");
    }
    tc_buffer_truncate(&sheet->canvas, 0);
}

/* As many boards as fit a terminal share a canvas, whose last line stays blank. */
static tc_status add_lines(tc_sheet *sheet, const tc_tiling *tiling, tc_error *error)
{
    enum { PAGE = 80, GAP = 3 };
    const bool is_empty = !tc_tiling_volume(tiling);
    sheet->pitch_x = (is_empty ? 0 : 2 * tiling->cols + 1) + GAP;
    sheet->columns = sheet->pitch_x > PAGE ? 1 : (PAGE + GAP) / sheet->pitch_x;
    const size_t width = sheet->columns * sheet->pitch_x, place = sheet->drawn % sheet->columns;
    const size_t area = width * (is_empty ? 1 : tiling->rows + 2);
    if (!place && !tc_buffer_extend(&sheet->canvas, area))
        return tc_out_of_memory(error);
    if (!place)
        memset(sheet->canvas.text, ' ', area);
    if (!is_empty)
        tc_draw_lines(sheet->canvas.text + place * sheet->pitch_x, width, tiling, sheet->flags);
    if (place + 1 == sheet->columns)
        flush_canvas(sheet);
    return TC_OK;
}

tc_status tc_sheet_add(tc_sheet *sheet, const tc_tiling *tiling, tc_error *error)
{
    const tc_lattice lattice = sheet->task.board.lattice;
    const tc_shading touching =
        lattice == TC_LATTICE_HEXAGONAL ? TC_SHADE_BY_HEXAGONS : TC_SHADE_BY_NEIGHBOURS;
    if (lattice == TC_LATTICE_NONE)
        TC_TRY(tc_shades_link(&sheet->shades, tiling, error));
    else if (sheet->format == TC_FORMAT_SVG ? tiling->dominoes
                                            : sheet->colour || tc_letters_need_shades(tiling))
        TC_TRY(tc_shades_find(&sheet->shades, tiling,
                              tiling->dominoes ? TC_SHADE_BY_DIRECTION : touching, error));
    tc_lettering style = {.shades = sheet->shades.of_piece, .flags = sheet->flags};
    if (sheet->letters)
        TC_TRY(tc_letter_pieces(&style.of_piece, sheet->letters, tiling, touching, error));
    if (lattice == TC_LATTICE_NONE)
        tc_draw_named_cells(&sheet->text, tiling, &sheet->problem->graph, &sheet->task.tiles,
                            &sheet->shades, sheet->format == TC_FORMAT_JSON);
    else if (sheet->format == TC_FORMAT_SVG)
        TC_TRY(add_svg(sheet, tiling, error));
    else if (sheet->format == TC_FORMAT_LINES)
        TC_TRY(add_lines(sheet, tiling, error));
    else if (sheet->format == TC_FORMAT_JSON)
        tc_draw_json(&sheet->text, tiling, &style);
    else if (sheet->colour)
        tc_draw_coloured(&sheet->text, tiling, &style);
    else
        tc_draw_plain(&sheet->text, tiling, &style);
    sheet->drawn++;
    return tc_buffer_flush(&sheet->text, sheet->write, sheet->context, error);
}

tc_status tc_sheet_finish(tc_sheet *sheet, tc_error *error)
{
    flush_canvas(sheet);
    if (sheet->format == TC_FORMAT_SVG && !sheet->drawn)
        tc_svg_begin(&sheet->text, 1, 1, "No tilings");
    if (sheet->format == TC_FORMAT_SVG)
        tc_buffer_add_text(&sheet->text, TC_SVG_END);
    return tc_buffer_flush(&sheet->text, sheet->write, sheet->context, error);
}
