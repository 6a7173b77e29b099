/* The commands that take a family: seq, table and recurrence. */
#include "cli/cli.h"

/* Where a range has no end, the terms are counted in stretches of this many, or as many as are
 * done. */
enum { OEIS_DIGITS = 1000, FIRST_STRETCH = 16 };

typedef struct sequence {
    tc_cli *cli;
    bool open_ended, stopped;
    uint64_t most_digits, given;
} sequence;

/* The terms of a table or a triangle are numbered from the first row's index, or from --from. */
static tc_status read_first_index(tc_cli *cli, bool is_numbered)
{
    cli->layout.from = cli->layout.rows.first;
    if (!cli_option(cli, "from"))
        return TC_OK;
    if (!is_numbered)
        return cli_refuse(cli, "--from numbers a b-file; use --format bfile");
    TRY(cli_number(cli, "from", &cli->layout.from));
    return cli->layout.from <= INT64_MAX ? TC_OK : cli_refuse(cli, "--from must be below 2^63");
}

static bool prints_terms(const tc_layout *layout)
{
    return layout->format == TC_FORMAT_BFILE || layout->format == TC_FORMAT_OEIS;
}

static tc_status read_range(tc_cli *cli, sequence *seq)
{
    const size_t words = cli->line->operand_count;
    const char *text = cli->line->operands[words - 1];
    const size_t length = strlen(text);
    const bool only_id = words == 1 && tc_entry_find(text);
    tc_range *range = &cli->layout.rows;
    seq->open_ended = only_id || (length > 2 && strcmp(text + length - 2, "..") == 0);
    if (words == 1 && !only_id && !cli_has_board_file(cli))
        return cli_refuse(cli, "seq needs FAMILY RANGE; see tilecount seq --help");
    TRY(cli_read_family(cli, 0, words - !only_id));
    if (!seq->open_ended)
        return tc_parse_range(range, text, &cli->error);
    if (cli_option(cli, "shard") || cli_option(cli, "explain"))
        return cli_refuse(cli, "--shard and --explain need a range with an end");
    *range = (tc_range){tc_problem_first_index(cli->problem), UINT64_MAX, 1};
    seq->most_digits = OEIS_DIGITS;
    return only_id ? TC_OK : cli_leading_number(cli, text, length - 2, &range->first);
}

/* GMP's number of digits may be one too many. */
static bool is_too_long(tc_cli *cli, mpz_srcptr value, uint64_t digits)
{
    if (mpz_sizeinbase(value, 10) != digits + 1)
        return mpz_sizeinbase(value, 10) > digits;
    mpz_ui_pow_ui(cli->count, 10, digits);
    return mpz_cmpabs(value, cli->count) >= 0;
}

static tc_status take_term(void *context, const tc_result *result)
{
    sequence *seq = context;
    const tc_range range = seq->cli->layout.rows;
    tc_result own = *result;
    own.index = seq->open_ended ? seq->given++ : result->index;
    for (size_t k = 0; seq->most_digits && k < result->length; k++)
        seq->stopped |= is_too_long(seq->cli, result->values + k, seq->most_digits);
    if (seq->stopped)
        cli_say("stopped at n = %" PRIu64 ", whose term has more than %" PRIu64 " digits",
                range.first + own.index * range.step, seq->most_digits);
    else if (seq->open_ended && result->status == TC_LIMIT)
        cli_say("stopped at n = %" PRIu64 ": %s", range.first + own.index, result->message);
    else
        return cli_report(seq->cli, &own);
    seq->stopped = true;
    return TC_CANCELLED;
}

static tc_status count_terms(tc_cli *cli, sequence *seq)
{
    tc_range stretch = cli->layout.rows;
    do {
        if (seq->open_ended) {
            stretch.first = cli->layout.rows.first + seq->given;
            const uint64_t more = seq->given < FIRST_STRETCH ? FIRST_STRETCH : seq->given;
            stretch.last = stretch.first > UINT64_MAX - more ? UINT64_MAX : stretch.first + more;
        }
        const tc_status status =
            tc_sequence(cli->problem, stretch, cli->options, take_term, seq, &cli->error);
        if (status != TC_OK)
            return seq->stopped ? TC_OK : status;
    } while (seq->open_ended && stretch.last < UINT64_MAX);
    return TC_OK;
}

static tc_status run_seq(tc_cli *cli)
{
    sequence seq = {.cli = cli};
    tc_layout *layout = &cli->layout;
    TRY(read_range(cli, &seq));
    TRY(cli_number(cli, "max-digits", &seq.most_digits));
    if (cli_option(cli, "max-digits") &&
        (!seq.most_digits || cli_option(cli, "shard") || cli_option(cli, "explain")))
        return cli_refuse(cli, "--max-digits takes 1 or more, and no --shard or --explain");
    layout->request = TC_SEQUENCE;
    if (cli_option(cli, "from") && !layout->split)
        return cli_refuse(cli,
                          "--from numbers a triangle made with --by; to shift a sequence, shift "
                          "its family, as in 4xn-1");
    const bool is_plain = layout->format == TC_FORMAT_PLAIN && !layout->grid;
    TRY(read_first_index(cli, is_plain || prints_terms(layout)));
    TRY(cli_open_report(cli));
    return count_terms(cli, &seq);
}

const tc_command tc_seq_command = {
    .name = "seq",
    .least_operands = 1,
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
    .run = run_seq};

/* Complete antidiagonals lie in the leading square, so nothing outside it is counted. */
static void crop_to_square(tc_range *rows, tc_range *cols)
{
    const uint64_t down = (rows->last - rows->first) / rows->step;
    const uint64_t across = (cols->last - cols->first) / cols->step;
    const uint64_t steps = down < across ? down : across;
    rows->last = rows->first + steps * rows->step;
    cols->last = cols->first + steps * cols->step;
}

static tc_status run_table(tc_cli *cli)
{
    tc_layout *layout = &cli->layout;
    layout->request = cli_option(cli, "triangle") ? TC_TRIANGLE : TC_TABLE;
    const size_t words = cli->line->operand_count - 2;
    TRY(tc_parse_range(&layout->rows, cli->line->operands[words], &cli->error));
    TRY(tc_parse_range(&layout->cols, cli->line->operands[words + 1], &cli->error));
    TRY(tc_arguments_add_board(cli->line, 0, words, &cli->error));
    TRY(cli_make_problem(cli));
    const bool as_terms = prints_terms(layout);
    if (as_terms && words && tc_entry_find(cli->line->operands[0]))
        return cli_refuse(cli, "%.20s has its own order and offset; for its terms, use seq",
                          cli->line->operands[0]);
    tc_options_set_antidiagonals(cli->options, as_terms);
    if (as_terms && layout->request == TC_TABLE)
        crop_to_square(&layout->rows, &layout->cols);
    TRY(read_first_index(cli, as_terms));
    TRY(cli_open_report(cli));
    return (layout->request == TC_TABLE ? tc_table : tc_triangle)(
        cli->problem, layout->rows, layout->cols, cli->options, cli_report, cli, &cli->error);
}

const tc_command tc_table_command = {
    .name = "table",
    .least_operands = 2,
    .most_operands = 3,
    .operands = "[FAMILY] ROWS COLUMNS",
    .summary = "count every m x n board of two ranges",
    .description = "Counts each m x n board, or a family in m and n, or the OEIS id of one.\n"
                   "A range is A..B, A..B:STEP or one number.\n"
                   "Plain text, markdown and latex are grids, and so are csv and tsv with --grid.\n"
                   "A bfile or oeis is read by antidiagonals, numbered from --from.\n",
    .formats = "plain, csv, tsv, json, markdown, latex, bfile, oeis",
    .examples = "  tilecount table 1..10 1..10\n"
                "  tilecount table 2..8:2 2..8:2 --wrap torus --format latex\n"
                "  tilecount table 2m+1x2n+1 0..4 0..4 --hole m+1,n+1\n"
                "  tilecount table 1..6 1..6 --tiles 1x1,2x2 --format csv\n",
    .run = run_table};

static tc_status run_recurrence(tc_cli *cli)
{
    TRY(cli_read_family(cli, 0, cli->line->operand_count));
    uint64_t from = tc_problem_first_index(cli->problem);
    TRY(cli_number(cli, "from", &from));
    TRY(tc_recurrence_find_from(&cli->recurrence, cli->problem, from, cli->options, &cli->error));
    return tc_recurrence_report(cli->recurrence, cli->problem, cli->layout.format, cli_write, NULL,
                                &cli->error);
}

const tc_command tc_recurrence_command = {
    .name = "recurrence",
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
    .run = run_recurrence};
