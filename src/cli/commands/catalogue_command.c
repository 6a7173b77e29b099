/* tilecount catalogue: the OEIS ids that stand for families. */
#include "cli/cli.h"
#include "cli/output.h"

static tc_status run(tc_invocation *invocation)
{
    return tc_catalogue_search(invocation->operands, invocation->operand_count, invocation->format,
                               tc_cli_write_buffered, NULL, &invocation->error);
}

const tc_command tc_catalogue_command = {
    .name = "catalogue",
    .bit = FOR_CATALOGUE,
    .most_operands = SIZE_MAX,
    .operands = "[WORD...]",
    .summary = "list the OEIS ids that stand for families",
    .description =
        "Lists the OEIS ids that seq, verify and recurrence take, with what each means.\n"
        "With words, only those whose id, title or definition has them all.\n"
        "Formats: plain, csv, tsv, json, markdown, latex.\n",
    .examples = "  tilecount catalogue\n"
                "  tilecount catalogue tatami\n"
                "  tilecount catalogue --format csv\n",
    .run = run};
