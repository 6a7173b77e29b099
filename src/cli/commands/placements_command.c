/* tilecount placements: the positions of one tile on a board. */
#include "cli/cli.h"

static tc_status run(tc_invocation *invocation)
{
    tc_arguments *line = invocation->line;
    const char *region = tc_cli_option(invocation, "region"),
               *graph = tc_cli_option(invocation, "graph");
    const size_t tile_words = tc_cli_option(invocation, "tiles") ? 0 : 1;
    if (line->operand_count < tile_words + !tc_cli_has_board_file(invocation))
        return tc_cli_fail(invocation, TC_INVALID,
                           "placements needs a tile and a board, as in placements 4x4 7x7");
    if (tile_words)
        line->settings[line->setting_count++] = (tc_setting){"tiles", line->operands[0]};
    TRY(tc_arguments_add_board(line, tile_words, line->operand_count - tile_words,
                               &invocation->error));
    mpz_t count;
    mpz_init(count);
    tc_status status =
        tc_count_placements(count, line->settings, line->setting_count, &invocation->error);
    if (status == TC_OK)
        status = tc_report_count(invocation, region ? region : graph ? graph : line->board, count);
    mpz_clear(count);
    return status;
}

const tc_command tc_placements_command = {
    .name = "placements",
    .most_operands = SIZE_MAX,
    .operands = "TILE BOARD",
    .summary = "count the positions of one tile on a board",
    .description = "Counts the positions of one tile on a board. The tile stays as written unless\n"
                   "--orient lets it turn. A block on a rectangle may have sizes of any length.\n",
    .formats = "plain, csv, tsv, json, oeis, markdown, latex",
    .examples = "  tilecount placements 4x4 7x7\n"
                "  tilecount placements 2x3 10^30x10^30\n"
                "  tilecount placements L3 aztec:4 --orient all\n",
    .run = run};
