/* A sheet of tilings: chooses the form, and lays out the boards that stand side by side. */
#include "plan/plan.h"
#include "text/draw/draw.h"

/* Viewers of SVG slow to a crawl past these. */
enum { MAX_CELLS = 1 << 20, MAX_BOARDS = 10000 };

tc_status tc_sheet_open(tc_sheet **sheet, tc_format format, bool colour, uint64_t boards,
                        tc_write_fn write, void *context, tc_error *error)
{
    *sheet = NULL;
    TC_TRY(tc_format_check(format, "tilings are drawn", "plain, lines, json or svg", error));
    if (format == TC_FORMAT_SVG && boards > MAX_BOARDS)
        return tc_fail(error, TC_LIMIT,
                       "a sheet of %" PRIu64 "%s boards is too large to open, and the limit is %d; "
                       "draw fewer with --limit",
                       boards, boards == UINT64_MAX ? " or more" : "", MAX_BOARDS);
    if (!(*sheet = tc_alloc(1, sizeof **sheet)))
        return tc_out_of_memory(error);
    **sheet = (tc_sheet){{format, write, context}, colour && format == TC_FORMAT_PLAIN, boards};
    return TC_OK;
}

void tc_sheet_free(tc_sheet *sheet)
{
    if (!sheet)
        return;
    tc_records_clear(&sheet->out);
    tc_buffer_clear(&sheet->canvas);
    tc_task_clear(&sheet->task);
    tc_free(sheet->flags);
    tc_free(sheet->shades);
    tc_free(sheet->first);
    tc_free(sheet);
}

static tc_status check_svg_size(const tc_sheet *sheet, size_t cells, tc_error *error)
{
    if (cells > MAX_CELLS)
        return tc_fail(error, TC_LIMIT,
                       "a picture of %zu cells is too large to open, and the limit is 2^20; "
                       "--format plain can draw it",
                       cells);
    if (cells * sheet->boards > MAX_CELLS)
        return tc_fail(error, TC_LIMIT,
                       "a sheet of %" PRIu64 " boards of %zu cells is too large to open, and the "
                       "limit is 2^20 cells; draw fewer with --limit %zu",
                       sheet->boards, cells, MAX_CELLS / cells);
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
    if (graph && sheet->out.format == TC_FORMAT_SVG)
        return tc_fail(error, TC_INVALID,
                       "a graph or an exact cover has no picture; use --format plain or json");
    if (sheet->out.format == TC_FORMAT_SVG && sheet->boards)
        TC_TRY(check_svg_size(sheet, tc_board_volume(&task->board), error));
    if (sheet->out.format == TC_FORMAT_LINES &&
        (task->board.lattice != TC_LATTICE_SQUARE || task->board.solid))
        return tc_fail(error, TC_INVALID, "--format lines draws only flat boards of squares");
    if (task->maximal)
        TC_TRY(tc_board_draw(&sheet->flags, &task->board, error));
    if (!graph && sheet->out.format != TC_FORMAT_SVG)
        tc_sheet_letter_tiles(sheet, by_name);
    return graph ? tc_board_check_drawable(&task->board, error) : TC_OK;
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
    tc_svg_begin(&sheet->out.buffer, sheet->columns * sheet->pitch_x - gap + 2,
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
    tc_draw_svg(sheet, 1 + sheet->drawn % sheet->columns * sheet->pitch_x,
                1 + sheet->drawn / sheet->columns * sheet->pitch_y);
    return TC_OK;
}

static void flush_canvas(tc_sheet *sheet)
{
    const size_t width = sheet->columns * sheet->pitch_x, area = sheet->canvas.length;
    tc_add_canvas(&sheet->out.buffer, sheet->canvas.text, width, area ? area / width : 0);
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
        tc_draw_lines(sheet, sheet->canvas.text + place * sheet->pitch_x, width);
    if (place + 1 == sheet->columns)
        flush_canvas(sheet);
    return TC_OK;
}

tc_status tc_sheet_add(tc_sheet *sheet, const tc_tiling *tiling, tc_error *error)
{
    sheet->tiling = tiling;
    TC_TRY(tc_sheet_mark_pieces(sheet, error));
    if (sheet->task.board.lattice == TC_LATTICE_NONE)
        tc_draw_named_cells(sheet);
    else if (sheet->out.format == TC_FORMAT_SVG)
        TC_TRY(add_svg(sheet, tiling, error));
    else if (sheet->out.format == TC_FORMAT_LINES)
        TC_TRY(add_lines(sheet, tiling, error));
    else if (sheet->out.format == TC_FORMAT_JSON)
        tc_draw_json(sheet);
    else if (sheet->colour)
        tc_draw_coloured(sheet);
    else
        tc_draw_plain(sheet);
    sheet->drawn++;
    sheet->out.error = error;
    return tc_records_flush(&sheet->out);
}

tc_status tc_sheet_finish(tc_sheet *sheet, tc_error *error)
{
    flush_canvas(sheet);
    if (sheet->out.format == TC_FORMAT_SVG && !sheet->drawn)
        tc_svg_begin(&sheet->out.buffer, 1, 1, "No tilings");
    if (sheet->out.format == TC_FORMAT_SVG)
        tc_buffer_add_text(&sheet->out.buffer, "</svg>\n");
    sheet->out.error = error;
    return tc_records_flush(&sheet->out);
}
