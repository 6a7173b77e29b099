/* The commands that work with published terms: verify, identify and catalogue. */
#include <unistd.h>

#include "cli/cli.h"

/* Without a limit, one huge index would keep the whole report waiting for ever. */
#define DEFAULT_SECONDS_A_TERM 10

static tc_status choose_family(tc_cli *cli, const tc_terms *terms)
{
    const char *path = cli->line->operands[0], *id = tc_terms_id(terms);
    tc_arguments *line = cli->line;
    if (line->operand_count > 1 || cli_has_board_file(cli))
        return cli_read_family(cli, 1, line->operand_count - 1);
    if (!id)
        return cli_refuse(cli,
                          "%s: no OEIS id in its name or text; add the family, as in "
                          "tilecount verify FILE 2nx2n",
                          path);
    line->settings[line->setting_count++] = (tc_setting){"board", id};
    return cli_read_family(cli, 0, 0);
}

static tc_status verify(tc_cli *cli, tc_terms *terms)
{
    if (!tc_terms_are_many(terms)) {
        TRY(choose_family(cli, terms));
        tc_terms_set_triangle(terms, cli_option(cli, "triangle") != NULL);
        if (cli_option(cli, "k"))
            TRY(tc_terms_set_k(terms, cli_option(cli, "k"), &cli->error));
        return tc_verify(terms, cli->problem, cli->options, cli->layout.format, cli_write, NULL,
                         &cli->error);
    }
    if (cli->line->operand_count > 2 || cli->line->setting_count || cli_option(cli, "from") ||
        cli_option(cli, "triangle") || cli_option(cli, "k"))
        return cli_refuse(cli, "%s holds many sequences, so it takes only an OEIS id",
                          cli->line->operands[0]);
    if (cli->line->operand_count == 1 && !cli_option(cli, "time-limit"))
        tc_options_set_time_limit(cli->options, 1);
    return tc_verify_all(terms, cli->line->operands[1], cli->options, cli->layout.format, cli_write,
                         NULL, &cli->error);
}

static tc_status run_verify(tc_cli *cli)
{
    uint64_t from = 0;
    TRY(cli_number(cli, "from", &from));
    if (!cli_option(cli, "time-limit"))
        tc_options_set_time_limit(cli->options, DEFAULT_SECONDS_A_TERM);
    TRY(tc_terms_read(&cli->terms, cli->line->operands[0], cli_option(cli, "from") ? &from : NULL,
                      &cli->error));
    const tc_status status = verify(cli, cli->terms);
    /* The report has given the verdict. */
    if (status == TC_MISMATCH || status == TC_UNCHECKED)
        cli->error.message[0] = '\0';
    return status;
}

const tc_command tc_verify_command = {
    .name = "verify",
    .least_operands = 1,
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
    .run = run_verify};

/* One word is a list if it is all digits and separators, or starts as a list and names no file. */
static bool is_list(const char *word)
{
    if (!word[strspn(word, "0123456789, ")])
        return true;
    return strpbrk(word, ", ") && strspn(word, "0123456789+-?[{( ") && access(word, F_OK) != 0;
}

static tc_status read_terms(tc_cli *cli)
{
    const tc_arguments *line = cli->line;
    const char *first = line->operands[0];
    if (line->operand_count == 1 && !is_list(first))
        return tc_terms_read(&cli->terms, first, NULL, &cli->error);
    size_t size = 1;
    for (size_t i = 0; i < line->operand_count; i++)
        size += strlen(line->operands[i]) + 2;
    char *list = malloc(size), *end = list;
    if (!end)
        return cli_fail(cli, TC_LIMIT, "out of memory");
    for (size_t i = 0; i < line->operand_count; i++)
        end = stpcpy(stpcpy(end, i && end[-1] != ',' ? ", " : ""), line->operands[i]);
    const tc_status status = tc_terms_parse(&cli->terms, list, &cli->error);
    free(list);
    return status;
}

static tc_status run_identify(tc_cli *cli)
{
    TRY(read_terms(cli));
    return tc_identify_in(cli->terms, cli_option(cli, "in"), cli->options, cli_write, NULL,
                          &cli->error);
}

const tc_command tc_identify_command = {
    .name = "identify",
    .least_operands = 1,
    .reads_files = true,
    .operands = "TERMS | FILE",
    .summary = "find the OEIS ids and simple families that give some terms",
    .description =
        "Prints a line for each catalogued id, strip or square that gives the terms, allowing\n"
        "for a shift, a stride or dropped zeros. With no match it says what it searched,\n"
        "and exits 1. --in searches every entry of OEIS too, in a copy of its stripped file.\n"
        "A family is searched as far as it can be counted in a moment. A term may be ?.\n",
    .examples = "  tilecount identify 1,3,11,41,153\n",
    .run = run_identify};

static tc_status run_catalogue(tc_cli *cli)
{
    return tc_catalogue_search(cli->line->operands, cli->line->operand_count, cli->layout.format,
                               cli_write_bulk, NULL, &cli->error);
}

const tc_command tc_catalogue_command = {
    .name = "catalogue",
    .operands = "[WORD...]",
    .summary = "list the OEIS ids that stand for families",
    .description =
        "Lists the OEIS ids that seq, verify and recurrence take, with what each means.\n"
        "With words, only those whose id, title or definition has them all.\n",
    .formats = "plain, csv, tsv, json, markdown, latex",
    .examples = "  tilecount catalogue\n"
                "  tilecount catalogue tatami\n"
                "  tilecount catalogue --format csv\n",
    .run = run_catalogue};
