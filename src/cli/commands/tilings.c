/* The commands that show tilings: list, sample, solve, probabilities and export. */
#include <time.h>
#include <unistd.h>

#include "cli/cli.h"

/* Only an SVG sheet needs the number of boards. */
static tc_status open_sheet(tc_cli *cli, uint64_t boards)
{
    const char *refusal = getenv("NO_COLOR");
    const bool colour = cli_is_screen(STDOUT_FILENO) && !(refusal && *refusal);
    TRY(tc_sheet_open(&cli->sheet, cli->layout.format, colour, boards, cli_write_bulk, NULL,
                      &cli->error));
    tc_sheet_set_limits(cli->sheet, cli->options);
    return tc_sheet_set_problem(cli->sheet, cli->problem, true, &cli->error);
}

static tc_status draw(void *context, const tc_tiling *tiling)
{
    tc_cli *cli = context;
    cli->drawn++;
    return cli->stopped = tc_sheet_add(cli->sheet, tiling, &cli->failure);
}

/* Counts the tilings, and lowers `boards` to the number of them from --start on. */
static tc_status count_tilings(tc_cli *cli, uint64_t *boards)
{
    TRY(tc_count_listed(cli->count, cli->problem, cli->options, &cli->error));
    mpz_t left;
    mpz_init(left);
    mpz_add_ui(left, cli->count, 1);
    mpz_sub(left, left, cli->start);
    if (mpz_cmp_ui(left, *boards) < 0)
        *boards = mpz_sgn(left) < 0 ? 0 : mpz_get_ui(left);
    mpz_clear(left);
    return TC_OK;
}

/* After the boards, which may be in reach when their number is not. */
static tc_status print_count(tc_cli *cli, uint64_t boards)
{
    /* The patience is for the count alone, and only to decide whether to say so. */
    tc_status status = TC_LIMIT;
    if (!cli_option(cli, "time-limit") && cli->drawn == boards) {
        tc_options_set_time_limit(cli->options, 1);
        status = count_tilings(cli, &boards);
        tc_options_set_time_limit(cli->options, 0);
        if (status == TC_LIMIT)
            cli_say("now counting all the tilings, which may take very long; tilecount solve "
                    "draws one and stops");
    }
    TRY(status == TC_LIMIT ? count_tilings(cli, &boards) : status);
    if (cli->drawn != boards)
        return cli_fail(cli, TC_MISMATCH,
                        "the number of tilings listed disagrees with their count");
    if (cli->layout.format == TC_FORMAT_LINES)
        cli->layout.format = TC_FORMAT_PLAIN;
    return cli_report_count(cli, tc_problem_label(cli->problem));
}

static tc_status run_list(tc_cli *cli)
{
    const char *start = cli_option(cli, "start");
    const bool on_sheet = cli->layout.format == TC_FORMAT_SVG;
    uint64_t boards = UINT64_MAX;
    TRY(cli_number(cli, "limit", &boards));
    if (tc_parse_integer(cli->start, start ? start : "1", NULL) != TC_OK || !mpz_sgn(cli->start))
        return cli_refuse(cli, "--start counts from 1, and \"%.60s\" is no such number", start);
    TRY(cli_read_board(cli));
    /* A sheet is laid out for a number of boards. Where they cannot be counted, --limit says. */
    const tc_status counted = on_sheet ? count_tilings(cli, &boards) : TC_OK;
    TRY(counted == TC_LIMIT && cli_option(cli, "limit") ? TC_OK : counted);
    TRY(open_sheet(cli, boards));
    TRY(tc_list(cli->problem, cli->start, boards, cli->options, draw, cli, &cli->error));
    TRY(tc_sheet_finish(cli->sheet, &cli->error));
    TRY(cli_flush());
    return on_sheet ? TC_OK : print_count(cli, boards);
}

const tc_command tc_list_command = {
    .name = "list",
    .operands = "BOARD",
    .summary = "draw every tiling, and then count them",
    .description =
        "Draws every tiling, and then prints how many there are in all. Dominoes are <> and\n"
        "A over V; other tiles get letters. Cells fill down each column from the left.\n",
    .formats = "plain, lines, json, and svg for one sheet of boards with no count",
    .examples = "  tilecount list 3x4\n"
                "  tilecount list 2x5 --format lines\n"
                "  tilecount list 8x8 --start 10^6 --limit 2\n"
                "  tilecount list 4x4 --format svg > sheet.svg\n",
    .run = run_list};

static tc_status run_sample(tc_cli *cli)
{
    /* The seed differs for runs that start together, and is short enough to type again. */
    uint64_t limit = 1, seed;
    if (getentropy(&seed, sizeof seed) != 0)
        seed = (uint64_t)time(NULL) * 1000003 + (uint64_t)getpid();
    seed %= UINT64_C(1000000000000);
    TRY(cli_number(cli, "limit", &limit));
    TRY(cli_number(cli, "seed", &seed));
    TRY(cli_read_board(cli));
    if (cli_option(cli, "explain"))
        return tc_explain_sample(cli->problem, limit, cli->options, cli_report, cli, &cli->error);
    TRY(open_sheet(cli, limit));
    if (!cli_option(cli, "seed"))
        cli_say("seed %" PRIu64 "; give it to --seed for the same tilings", seed);
    TRY(tc_sample(cli->problem, seed, limit, cli->options, draw, cli, &cli->error));
    return tc_sheet_finish(cli->sheet, &cli->error);
}

const tc_command tc_sample_command = {
    .name = "sample",
    .operands = "BOARD",
    .summary = "draw exactly uniform random tilings",
    .description = "Draws a tiling, or --limit of them, each exactly uniform among all tilings.\n"
                   "Without --seed it chooses one, and names it on standard error.\n",
    .formats = "plain, lines, json, svg",
    .examples = "  tilecount sample 8x8 --limit 3\n"
                "  tilecount sample aztec:40 --seed 7 --format svg > arctic.svg\n",
    .run = run_sample};

static tc_status run_solve(tc_cli *cli)
{
    TRY(cli_read_board(cli));
    TRY(open_sheet(cli, 1));
    TRY(tc_find_tiling(cli->problem, cli->options, draw, cli, &cli->error));
    if (!cli->drawn && cli->layout.format != TC_FORMAT_SVG)
        cli_print("%s\n", cli->layout.format == TC_FORMAT_JSON ? "null" : "none");
    return tc_sheet_finish(cli->sheet, &cli->error);
}

const tc_command tc_solve_command = {
    .name = "solve",
    .operands = "BOARD",
    .summary = "draw any one tiling",
    .description = "Draws one tiling, any one, or prints none. It never counts.\n",
    .formats = "plain, lines, json, svg",
    .examples = "  tilecount solve 6x10 --tiles pentominoes:1\n"
                "  tilecount solve 3x3x3 --tiles soma\n",
    .run = run_solve};

static tc_status run_probabilities(tc_cli *cli)
{
    TRY(cli_read_board(cli));
    TRY(tc_probabilities_find(&cli->probabilities, cli->problem, cli->options, &cli->error));
    return tc_probabilities_report(cli->probabilities, cli->layout.format, cli_write_bulk, NULL,
                                   &cli->error);
}

const tc_command tc_probabilities_command = {
    .name = "probabilities",
    .operands = "BOARD",
    .summary = "give the fraction of tilings that use each domino",
    .description =
        "Gives, for each position of a domino, the exact fraction of tilings that use it.\n",
    .formats = "plain, csv, tsv, json, and svg for a heat map",
    .examples = "  tilecount probabilities 8x8 --format csv\n"
                "  tilecount probabilities aztec:12 --format svg > heat.svg\n",
    .run = run_probabilities};

static tc_status run_export(tc_cli *cli)
{
    TRY(cli_read_board(cli));
    return tc_export(cli->problem, cli_write_bulk, NULL, &cli->error);
}

const tc_command tc_export_command = {
    .name = "export",
    .operands = "BOARD",
    .summary = "write a problem in the format of Knuth's DLX1",
    .description =
        "Writes a line of items, and then a line for each placement. A cell is ROW,COLUMN.\n"
        "A tile may occur freely, once or at most once; anything else is refused.\n",
    .examples = "  tilecount export 3x20 --tiles pentominoes:1 > puzzle.dlx\n"
                "  tilecount --exact-cover puzzle.dlx\n",
    .run = run_export};
