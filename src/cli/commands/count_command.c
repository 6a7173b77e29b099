/* tilecount count: one board. */
#include "cli/report.h"

static tc_status run(tc_invocation *invocation)
{
    TRY(tc_cli_read_board(invocation));
    tc_report report = {.invocation = invocation,
                        .layout = {.request = TC_COUNT,
                                   .format = invocation->format,
                                   .split = tc_problem_is_split(invocation->problem)}};
    tc_status status = tc_report_open(&report);
    if (status == TC_OK)
        status = tc_solve(invocation->problem, invocation->options, tc_report_result, &report,
                          &invocation->error);
    return tc_report_close(&report, status);
}

const tc_command tc_count_command = {
    .name = "count",
    .bit = FOR_COUNT,
    .most_operands = SIZE_MAX,
    .operands = "BOARD",
    .summary = "count the tilings of one board (the default command)",
    .description =
        "Counts the tilings of a board: MxN, M N, a box AxBxC, aztec:N or --region FILE.\n"
        "The tile is the domino unless --tiles says otherwise. The word count is optional.\n"
        "Formats: plain, csv, tsv, json, oeis, markdown, latex; with --by, bfile too.\n",
    .examples = "  tilecount 8x8\n"
                "  tilecount 8 8 --check\n"
                "  tilecount 3x10^18 --mod 10^9+7\n"
                "  tilecount 9x12 --tiles trominoes\n"
                "  tilecount 4x4 --by horizontal\n"
                "  tilecount 1000x1000 --explain\n",
    .run = run};
