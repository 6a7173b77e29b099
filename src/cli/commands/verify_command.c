/* tilecount verify: recounts a file of terms. */
#include "cli/cli.h"

/* Without a limit, one huge index would keep the whole report waiting for ever. */
#define DEFAULT_SECONDS_A_TERM 10

static tc_status choose_family(tc_invocation *invocation, const tc_terms *terms)
{
    const char *path = invocation->line->operands[0], *id = tc_terms_id(terms);
    tc_arguments *line = invocation->line;
    if (line->operand_count > 1 || tc_cli_has_board_file(invocation))
        return tc_cli_read_family(invocation, 1, line->operand_count - 1);
    if (!id)
        return tc_cli_fail(invocation, TC_INVALID,
                           "%s: no OEIS id in its name or text; add the family, as in "
                           "tilecount verify FILE 2nx2n",
                           path);
    line->settings[line->setting_count++] = (tc_setting){"board", id};
    return tc_cli_read_family(invocation, 0, 0);
}

static tc_status verify(tc_invocation *invocation, tc_terms *terms)
{
    if (!tc_terms_are_many(terms)) {
        TRY(choose_family(invocation, terms));
        tc_terms_set_triangle(terms, tc_cli_option(invocation, "triangle") != NULL);
        if (tc_cli_option(invocation, "k"))
            TRY(tc_terms_set_k(terms, tc_cli_option(invocation, "k"), &invocation->error));
        return tc_verify(terms, invocation->problem, invocation->options, invocation->layout.format,
                         tc_cli_write, NULL, &invocation->error);
    }
    if (invocation->line->operand_count > 2 || invocation->line->setting_count ||
        tc_cli_option(invocation, "from") || tc_cli_option(invocation, "triangle") ||
        tc_cli_option(invocation, "k"))
        return tc_cli_fail(invocation, TC_INVALID,
                           "%s holds many sequences, so it takes only an OEIS id",
                           invocation->line->operands[0]);
    if (invocation->line->operand_count == 1 && !tc_cli_option(invocation, "time-limit"))
        tc_options_set_time_limit(invocation->options, 1);
    return tc_verify_all(terms, invocation->line->operands[1], invocation->options,
                         invocation->layout.format, tc_cli_write, NULL, &invocation->error);
}

static tc_status run(tc_invocation *invocation)
{
    uint64_t from = 0;
    TRY(tc_cli_number(invocation, "from", &from));
    if (!tc_cli_option(invocation, "time-limit"))
        tc_options_set_time_limit(invocation->options, DEFAULT_SECONDS_A_TERM);
    tc_terms *terms;
    TRY(tc_terms_read(&terms, invocation->line->operands[0],
                      tc_cli_option(invocation, "from") ? &from : NULL, &invocation->error));
    const tc_status status = verify(invocation, terms);
    tc_terms_free(terms);
    /* The report has given the verdict. */
    if (status == TC_MISMATCH || status == TC_UNCHECKED)
        invocation->error.message[0] = '\0';
    return status;
}

const tc_command tc_verify_command = {
    .name = "verify",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .reads_files = true,
    .operands = "FILE [FAMILY]",
    .summary = "recount a b-file, an OEIS entry or a list of terms",
    .description =
        "Recounts a b-file, an OEIS entry in internal format or JSON, what seq or table\n"
        "prints, or a list of terms that starts at --from.\n"
        "In OEIS's stripped file it audits every catalogued id.\n"
        "Without FAMILY, the OEIS id comes from the file's name or text.\n"
        "A term that would take over --time-limit (default 10 s) is left unchecked.\n"
        "The exit status is 1 if a term is wrong, and otherwise 5 if one is unchecked.\n",
    .formats = "plain, json",
    .examples = "  tilecount seq A004003 0..20 > b004003.txt\n"
                "  tilecount verify b004003.txt\n"
                "  echo '3, 11, 41, 153' | tilecount verify - 3x2n --from 1\n",
    .run = run};
