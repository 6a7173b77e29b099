/* tilecount export: a problem for other people's solvers. */
#include "cli/cli.h"

static tc_status run(tc_invocation *invocation)
{
    TRY(tc_cli_read_board(invocation));
    return tc_export(invocation->problem, tc_cli_write_bulk, NULL, &invocation->error);
}

const tc_command tc_export_command = {
    .name = "export",
    .most_operands = SIZE_MAX,
    .operands = "BOARD",
    .summary = "write a problem in the format of Knuth's DLX1",
    .description =
        "Writes a line of items, and then a line for each placement. A cell is ROW,COLUMN.\n"
        "A tile may occur freely, once or at most once; anything else is refused.\n",
    .examples = "  tilecount export 3x20 --tiles pentominoes:1 > puzzle.dlx\n"
                "  tilecount --exact-cover puzzle.dlx\n",
    .run = run};
