/* tilecount count: one board. */
#include "cli/cli.h"

/* `graphs` is NULL for one board. */
static tc_status count(tc_invocation *invocation, tc_graphs *graphs)
{
    tc_report report = {.invocation = invocation};
    invocation->layout.request = graphs ? TC_BATCH : TC_COUNT;
    invocation->layout.split = tc_problem_is_split(invocation->problem);
    tc_status status = tc_report_open(&report);
    if (status == TC_OK && graphs)
        status = tc_graphs_solve(graphs, invocation->options, tc_report_result, &report,
                                 &invocation->error);
    else if (status == TC_OK)
        status = tc_solve(invocation->problem, invocation->options, tc_report_result, &report,
                          &invocation->error);
    return tc_report_close(&report, status);
}

static tc_status run(tc_invocation *invocation)
{
    const tc_arguments *line = invocation->line;
    if (!tc_cli_option(invocation, "graph") || line->operand_count) {
        TRY(tc_cli_read_board(invocation));
        return count(invocation, NULL);
    }
    tc_graphs *graphs;
    TRY(tc_graphs_open(&graphs, line->settings, line->setting_count, &invocation->error));
    tc_status status = tc_graphs_problem(&invocation->problem, graphs, &invocation->error);
    if (status == TC_OK) {
        tc_cli_tell_notes(invocation->problem);
        status = count(invocation, tc_graphs_are_many(graphs) ? graphs : NULL);
    }
    tc_graphs_free(graphs);
    return status;
}

const tc_command tc_count_command = {
    .name = "count",
    .most_operands = SIZE_MAX,
    .operands = "BOARD",
    .summary = "count the tilings of one board (the default command)",
    .description =
        "Counts the tilings of a board: MxN, M N, a box AxBxC, aztec:N, hexagon:AxBxC,\n"
        "triangle:N, --region FILE, --graph FILE, or an OEIS id and an index.\n"
        "The default tile is the domino; --tiles names others. The word count is optional.\n",
    .formats = "plain, csv, tsv, json, oeis, markdown, latex; with --by, bfile too",
    .examples = "  tilecount 8x8\n"
                "  tilecount 8 8 --check\n"
                "  tilecount 3x10^18 --mod 10^9+7\n"
                "  tilecount 9x12 --tiles trominoes\n"
                "  tilecount 4x4 --by horizontal\n"
                "  tilecount 1000x1000 --explain\n",
    .run = run};
