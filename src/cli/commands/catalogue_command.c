/* tilecount catalogue: the OEIS ids that stand for families. */
#include "cli/cli.h"
#include "cli/output.h"

static tc_status run(tc_invocation *invocation)
{
    return tc_catalogue_write(invocation->format, tc_cli_write_buffered, NULL, &invocation->error);
}

const tc_command tc_catalogue_command = {
    .name = "catalogue",
    .bit = FOR_CATALOGUE,
    .operands = "",
    .summary = "list the OEIS ids that stand for families",
    .description =
        "Lists the OEIS ids that seq, verify and recurrence take, with what each means.\n"
        "Formats: plain, csv, tsv, json, markdown, latex.\n",
    .examples = "  tilecount catalogue\n"
                "  tilecount catalogue --format csv\n",
    .run = run};
