/* tilecount recurrence: the minimal linear recurrence of a strip. */
#include "cli/cli.h"

static tc_status run(tc_invocation *invocation)
{
    TRY(tc_cli_read_family(invocation, 0, invocation->line->operand_count));
    tc_recurrence *recurrence;
    uint64_t from = tc_problem_first_index(invocation->problem);
    TRY(tc_cli_number(invocation, "from", &from));
    TRY(tc_recurrence_find_from(&recurrence, invocation->problem, from, invocation->options,
                                &invocation->error));
    const tc_status status =
        tc_recurrence_report(recurrence, invocation->problem, invocation->layout.format,
                             tc_cli_write, NULL, &invocation->error);
    tc_recurrence_free(recurrence);
    return status;
}

const tc_command tc_recurrence_command = {
    .name = "recurrence",
    .most_operands = SIZE_MAX,
    .operands = "FAMILY",
    .summary = "find a strip's recurrence and generating function",
    .description =
        "Finds and proves the minimal linear recurrence of a family in which one side grows,\n"
        "and prints it with the generating function, as an OEIS entry has them.\n"
        "With --by, the generating function is in x and y, and y marks the statistic.\n",
    .formats = "plain, json",
    .examples = "  tilecount recurrence 3x2n\n"
                "  tilecount recurrence 2xn --up-to-symmetry --from 3\n"
                "  tilecount recurrence 3x2n --by vertical\n"
                "  tilecount recurrence 4xn --tiles tetrominoes --format json\n",
    .run = run};
