/* The commands export and selftest. */
#include "cli/cli.h"

static tc_status run_export(tc_cli *cli)
{
    TRY(cli_read_board(cli));
    return tc_export(cli->problem, cli_write_bulk, NULL, &cli->error);
}

const tc_command tc_export_command = {
    .name = "export",
    .operands = "BOARD",
    .summary = "write a problem in the format of Knuth's DLX1",
    .description =
        "Writes a line of items, and then a line for each placement. A cell is ROW,COLUMN.\n"
        "A tile may occur freely, once or at most once; anything else is refused.\n",
    .examples = "  tilecount export 3x20 --tiles pentominoes:1 > puzzle.dlx\n"
                "  tilecount --exact-cover puzzle.dlx\n",
    .run = run_export};

static void print_line(void *context, const char *message)
{
    (void)context;
    cli_print("%s\n", message);
}

static tc_status run_selftest(tc_cli *cli)
{
    tc_options_set_notes(cli->options, print_line, NULL);
    TRY(tc_selftest(cli->options, &cli->error));
    print_line(NULL, "selftest passed");
    return TC_OK;
}

const tc_command tc_selftest_command = {
    .name = "selftest",
    .operands = "",
    .summary = "cross-check every method and kernel on this machine",
    .description = "Sets every method and vector kernel against the others, in seconds.\n"
                   "The exit status is 1 if any two disagree.\n",
    .examples = "  tilecount selftest\n",
    .run = run_selftest};
