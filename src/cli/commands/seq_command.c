/* tilecount seq: a family over a range of n. */
#include "cli/report.h"

static tc_status read_layout(tc_invocation *invocation, tc_layout *layout)
{
    const size_t last = invocation->operand_count - 1;
    TRY(tc_cli_read_family(invocation, invocation->operands, last));
    TRY(tc_parse_range(&layout->rows, invocation->operands[last], &invocation->error));
    layout->split = tc_problem_is_split(invocation->problem);
    layout->from = layout->rows.first;
    if (invocation->values[OPTION_FROM] && !layout->split)
        return tc_cli_fail(invocation, TC_INVALID,
                           "--from numbers a triangle made with --by; to shift a sequence, shift "
                           "its family, as in 4xn-1");
    return tc_cli_number(invocation, OPTION_FROM, &layout->from);
}

static tc_status run(tc_invocation *invocation)
{
    tc_report report = {.invocation = invocation,
                        .layout = {.request = TC_SEQUENCE, .format = invocation->format}};
    TRY(read_layout(invocation, &report.layout));
    tc_status status = tc_report_open(&report);
    if (status == TC_OK)
        status = tc_sequence(invocation->problem, report.layout.rows, invocation->options,
                             tc_report_result, &report, &invocation->error);
    return tc_report_close(&report, status);
}

const tc_command tc_seq_command = {
    .name = "seq",
    .bit = FOR_SEQ,
    .least_operands = 2,
    .most_operands = SIZE_MAX,
    .operands = "FAMILY RANGE",
    .summary = "count a family over a range of n, as an OEIS b-file",
    .description = "Counts a family, such as 3x2n or A004003, at each n of A..B or A..B:STEP.\n"
                   "With --by it prints a triangle read by rows, numbered from --from.\n"
                   "Formats: plain, bfile, oeis, csv, tsv, json, markdown, latex.\n",
    .examples = "  tilecount seq 2nx2n 0..44\n"
                "  tilecount seq A001835 0..20 --format oeis\n"
                "  tilecount seq 2n+1x2n+1 0..5 --hole n+1,n+1\n"
                "  tilecount seq 2xn 0..5 --by horizontal\n",
    .run = run};
