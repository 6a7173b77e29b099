/* tilecount placements: the positions of one tile on a board. */
#include "cli/report.h"

static tc_status run(tc_invocation *invocation)
{
    const size_t tile_words = invocation->values[OPTION_TILES] ? 0 : 1;
    const size_t least_board_words = invocation->values[OPTION_REGION] ? 0 : 1;
    if (invocation->operand_count < tile_words + least_board_words)
        return tc_cli_fail(invocation, TC_INVALID,
                           "placements needs a tile and a board, as in placements 4x4 7x7");
    if (tile_words)
        invocation->settings[invocation->setting_count++] =
            (tc_setting){"tiles", invocation->operands[0]};
    TRY(tc_cli_add_board(invocation, invocation->operands + tile_words,
                         invocation->operand_count - tile_words));
    mpz_t count;
    mpz_init(count);
    tc_status status = tc_count_placements(count, invocation->settings, invocation->setting_count,
                                           &invocation->error);
    if (status == TC_OK)
        status = tc_report_count(
            invocation, invocation->board ? invocation->board : invocation->values[OPTION_REGION],
            count);
    mpz_clear(count);
    return status;
}

const tc_command tc_placements_command = {
    .name = "placements",
    .bit = FOR_PLACEMENTS,
    .most_operands = SIZE_MAX,
    .operands = "TILE BOARD",
    .summary = "count the positions of one tile on a board",
    .description = "Counts the positions of one tile on a board. The tile stays as written unless\n"
                   "--orient lets it turn. A block on a rectangle may have sizes of any length.\n"
                   "Formats: plain, csv, tsv, json, markdown, latex.\n",
    .examples = "  tilecount placements 4x4 7x7\n"
                "  tilecount placements 2x3 10^30x10^30\n"
                "  tilecount placements L3 aztec:4 --orient all\n",
    .run = run};
