/* tilecount seq: a family over a range of n. */
#include "cli/cli.h"

/* Where a range has no end, the terms are counted in stretches of this many, or as many as are
 * done. */
enum { OEIS_DIGITS = 1000, FIRST_STRETCH = 16 };

typedef struct sequence {
    tc_report report;
    bool open_ended, stopped;
    uint64_t most_digits, given;
} sequence;

static tc_status read_range(tc_invocation *invocation, sequence *seq)
{
    const char *text = invocation->line->operands[invocation->line->operand_count - 1];
    const size_t length = strlen(text);
    const bool only_id = invocation->line->operand_count == 1 && tc_entry_find(text);
    tc_range *range = &invocation->layout.rows;
    seq->open_ended = only_id || (length > 2 && strcmp(text + length - 2, "..") == 0);
    if (invocation->line->operand_count == 1 && !only_id && !tc_cli_has_board_file(invocation))
        return tc_cli_fail(invocation, TC_INVALID,
                           "seq needs FAMILY RANGE; see tilecount seq --help");
    TRY(tc_cli_read_family(invocation, 0, invocation->line->operand_count - !only_id));
    if (!seq->open_ended)
        return tc_parse_range(range, text, &invocation->error);
    if (tc_cli_option(invocation, "shard") || tc_cli_option(invocation, "explain"))
        return tc_cli_fail(invocation, TC_INVALID,
                           "--shard and --explain need a range with an end");
    char first[128];
    snprintf(first, sizeof first, "%.*s", (int)length - 2, text);
    *range = (tc_range){tc_problem_first_index(invocation->problem), UINT64_MAX, 1};
    seq->most_digits = OEIS_DIGITS;
    return only_id ? TC_OK : tc_parse_uint64(&range->first, first, &invocation->error);
}

static bool is_too_long(mpz_srcptr value, uint64_t digits)
{
    if (mpz_sizeinbase(value, 10) != digits + 1)
        return mpz_sizeinbase(value, 10) > digits;
    mpz_t limit;
    mpz_init(limit);
    mpz_ui_pow_ui(limit, 10, digits);
    const bool reached = mpz_cmpabs(value, limit) >= 0;
    mpz_clear(limit);
    return reached;
}

static tc_status take_term(void *context, const tc_result *result)
{
    sequence *seq = context;
    const tc_range range = seq->report.invocation->layout.rows;
    tc_result own = *result;
    own.index = seq->open_ended ? seq->given++ : result->index;
    for (size_t k = 0; seq->most_digits && k < result->length; k++)
        seq->stopped |= is_too_long(result->values + k, seq->most_digits);
    if (seq->stopped)
        tc_cli_say("stopped at n = %" PRIu64 ", whose term has more than %" PRIu64 " digits",
                   range.first + own.index * range.step, seq->most_digits);
    else if (seq->open_ended && result->status == TC_LIMIT)
        tc_cli_say("stopped at n = %" PRIu64 ": %s", range.first + own.index, result->message);
    else
        return tc_report_result(&seq->report, &own);
    seq->stopped = true;
    return TC_CANCELLED;
}

static tc_status count_terms(tc_invocation *invocation, sequence *seq)
{
    tc_range stretch = invocation->layout.rows;
    do {
        if (seq->open_ended) {
            stretch.first = invocation->layout.rows.first + seq->given;
            const uint64_t more = seq->given < FIRST_STRETCH ? FIRST_STRETCH : seq->given;
            stretch.last = stretch.first > UINT64_MAX - more ? UINT64_MAX : stretch.first + more;
        }
        const tc_status status = tc_sequence(invocation->problem, stretch, invocation->options,
                                             take_term, seq, &invocation->error);
        if (status != TC_OK)
            return seq->stopped ? TC_OK : status;
    } while (seq->open_ended && stretch.last < UINT64_MAX);
    return TC_OK;
}

static tc_status read_layout(tc_invocation *invocation, sequence *seq)
{
    tc_layout *layout = &invocation->layout;
    TRY(read_range(invocation, seq));
    TRY(tc_cli_number(invocation, "max-digits", &seq->most_digits));
    if (tc_cli_option(invocation, "max-digits") &&
        (!seq->most_digits || tc_cli_option(invocation, "shard")))
        return tc_cli_fail(invocation, TC_INVALID, "--max-digits takes 1 or more, and no --shard");
    layout->request = TC_SEQUENCE;
    layout->from = layout->rows.first;
    if (tc_cli_option(invocation, "from") && !layout->split)
        return tc_cli_fail(invocation, TC_INVALID,
                           "--from numbers a triangle made with --by; to shift a sequence, shift "
                           "its family, as in 4xn-1");
    return tc_cli_number(invocation, "from", &layout->from);
}

static tc_status run(tc_invocation *invocation)
{
    sequence seq = {.report.invocation = invocation};
    TRY(read_layout(invocation, &seq));
    const tc_status status = tc_report_open(&seq.report);
    return tc_report_close(&seq.report, status == TC_OK ? count_terms(invocation, &seq) : status);
}

const tc_command tc_seq_command = {
    .name = "seq",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .operands = "FAMILY RANGE",
    .summary = "count a family over a range of n, as an OEIS b-file",
    .description =
        "Counts a family, such as 3x2n or A004003, at each n of A..B or A..B:STEP.\n"
        "A range A.., or an id alone, goes on until a term passes --max-digits or a limit.\n"
        "With --by it prints a triangle read by rows, numbered from --from.\n",
    .formats = "plain, bfile, oeis, csv, tsv, json, markdown, latex",
    .examples = "  tilecount seq 2nx2n 0..44\n"
                "  tilecount seq A001835 0..20 --format oeis\n"
                "  tilecount seq 2n+1x2n+1 0..5 --hole n+1,n+1\n"
                "  tilecount seq 3x2n 0..5 --by vertical --k 0..2n:2 --grid\n",
    .run = run};
