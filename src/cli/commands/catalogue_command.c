/* tilecount catalogue: the OEIS ids that stand for families. */
#include "cli/cli.h"

static tc_status run(tc_invocation *invocation)
{
    return tc_catalogue_search(invocation->line->operands, invocation->line->operand_count,
                               invocation->layout.format, tc_cli_write_bulk, NULL,
                               &invocation->error);
}

const tc_command tc_catalogue_command = {
    .name = "catalogue",
    .most_operands = SIZE_MAX,
    .operands = "[WORD...]",
    .summary = "list the OEIS ids that stand for families",
    .description =
        "Lists the OEIS ids that seq, verify and recurrence take, with what each means.\n"
        "With words, only those whose id, title or definition has them all.\n",
    .formats = "plain, csv, tsv, json, markdown, latex",
    .examples = "  tilecount catalogue\n"
                "  tilecount catalogue tatami\n"
                "  tilecount catalogue --format csv\n",
    .run = run};
