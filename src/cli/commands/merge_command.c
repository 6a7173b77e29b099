/* tilecount merge: joins the files that --shard wrote. */
#include "cli/cli.h"

static tc_status run(tc_invocation *invocation)
{
    tc_report report = {.invocation = invocation};
    const tc_status status =
        tc_merge(invocation->line->operands, invocation->line->operand_count, invocation->options,
                 &invocation->layout, tc_report_result, &report, &invocation->error);
    return tc_report_close(&report, status);
}

const tc_command tc_merge_command = {
    .name = "merge",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .reads_files = true,
    .operands = "FILE...",
    .summary = "join the parts that --shard wrote",
    .description =
        "Checks a full set of shard files, in any order, and prints what the command would\n"
        "have printed without --shard, in the format that the shards were given.\n",
    .examples = "  tilecount 300x302 --shard 1/2 > part1\n"
                "  tilecount 300x302 --shard 2/2 > part2\n"
                "  tilecount merge part1 part2\n",
    .run = run};
