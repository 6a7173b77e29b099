/* tilecount table: every m x n board of two ranges. */
#include "cli/cli.h"

/* Complete antidiagonals lie in the leading square, so nothing outside it is counted. */
static void crop_to_square(tc_range *rows, tc_range *cols)
{
    const uint64_t down = (rows->last - rows->first) / rows->step;
    const uint64_t across = (cols->last - cols->first) / cols->step;
    const uint64_t steps = down < across ? down : across;
    rows->last = rows->first + steps * rows->step;
    cols->last = cols->first + steps * cols->step;
}

static tc_status read_layout(tc_invocation *invocation, tc_layout *layout)
{
    const size_t words = invocation->line->operand_count - 2;
    TRY(tc_parse_range(&layout->rows, invocation->line->operands[words], &invocation->error));
    TRY(tc_parse_range(&layout->cols, invocation->line->operands[words + 1], &invocation->error));
    TRY(tc_arguments_add_board(invocation->line, 0, words, &invocation->error));
    TRY(tc_cli_make_problem(invocation));
    layout->from = layout->rows.first;
    const bool as_terms = layout->format == TC_FORMAT_BFILE || layout->format == TC_FORMAT_OEIS;
    if (as_terms && words && tc_entry_find(invocation->line->operands[0]))
        return tc_cli_fail(invocation, TC_INVALID,
                           "%.20s has its own order and offset; for its terms, use seq",
                           invocation->line->operands[0]);
    tc_options_set_antidiagonals(invocation->options, as_terms);
    if (as_terms && layout->request == TC_TABLE)
        crop_to_square(&layout->rows, &layout->cols);
    if (!as_terms && tc_cli_option(invocation, "from"))
        return tc_cli_fail(invocation, TC_INVALID, "--from numbers a b-file; add --format bfile");
    return tc_cli_number(invocation, "from", &layout->from);
}

static tc_status run(tc_invocation *invocation)
{
    tc_layout *layout = &invocation->layout;
    layout->request = tc_cli_option(invocation, "triangle") ? TC_TRIANGLE : TC_TABLE;
    TRY(read_layout(invocation, layout));
    tc_report report = {.invocation = invocation};
    tc_status status = tc_report_open(&report);
    if (status == TC_OK)
        status = (layout->request == TC_TABLE ? tc_table : tc_triangle)(
            invocation->problem, layout->rows, layout->cols, invocation->options, tc_report_result,
            &report, &invocation->error);
    return tc_report_close(&report, status);
}

const tc_command tc_table_command = {
    .name = "table",
    .least_operands = 2,
    .most_operands = 3,
    .operands = "[FAMILY] ROWS COLUMNS",
    .summary = "count every m x n board of two ranges",
    .description = "Counts each m x n board, or a family in m and n, or the OEIS id of one.\n"
                   "A range is A..B, A..B:STEP or one number.\n"
                   "Plain text, markdown and latex are grids, and so are csv and tsv with --grid.\n"
                   "A bfile or oeis is read by antidiagonals, numbered from --from.\n",
    .formats = "plain, csv, tsv, json, markdown, latex, bfile, oeis",
    .examples = "  tilecount table 1..10 1..10\n"
                "  tilecount table 2..8:2 2..8:2 --wrap torus --format latex\n"
                "  tilecount table 2m+1x2n+1 0..4 0..4 --hole m+1,n+1\n"
                "  tilecount table 1..6 1..6 --tiles 1x1,2x2 --format csv\n",
    .run = run};
