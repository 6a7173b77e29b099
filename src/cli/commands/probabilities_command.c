/* tilecount probabilities: how often each domino position is used. */
#include "cli/cli.h"

static tc_status run(tc_invocation *invocation)
{
    TRY(tc_cli_read_board(invocation));
    tc_probabilities *probabilities;
    TRY(tc_probabilities_find(&probabilities, invocation->problem, invocation->options,
                              &invocation->error));
    const tc_status status = tc_probabilities_report(probabilities, invocation->layout.format,
                                                     tc_cli_write_bulk, NULL, &invocation->error);
    tc_probabilities_free(probabilities);
    return status;
}

const tc_command tc_probabilities_command = {
    .name = "probabilities",
    .most_operands = SIZE_MAX,
    .operands = "BOARD",
    .summary = "give the fraction of tilings that use each domino",
    .description =
        "Gives, for each position of a domino, the exact fraction of tilings that use it.\n",
    .formats = "plain, csv, tsv, json, and svg for a heat map",
    .examples = "  tilecount probabilities 8x8 --format csv\n"
                "  tilecount probabilities aztec:12 --format svg > heat.svg\n",
    .run = run};
