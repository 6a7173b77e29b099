/* The commands that count boards one by one: count, placements, batch and merge; and
 * selftest, which checks them. */
#include "cli/cli.h"

static tc_status run_count(tc_cli *cli)
{
    const tc_arguments *line = cli->line;
    if (cli_option(cli, "graph") && !line->operand_count) {
        TRY(tc_graphs_open(&cli->graphs, line->settings, line->setting_count, &cli->error));
        TRY(tc_graphs_problem(&cli->problem, cli->graphs, &cli->error));
        cli_adopt_problem(cli);
    } else {
        TRY(cli_read_board(cli));
    }
    cli->layout.request = cli->graphs && tc_graphs_are_many(cli->graphs) ? TC_BATCH : TC_COUNT;
    TRY(cli_open_report(cli));
    if (cli->layout.request == TC_BATCH)
        return tc_graphs_solve(cli->graphs, cli->options, cli_report, cli, &cli->error);
    return tc_solve(cli->problem, cli->options, cli_report, cli, &cli->error);
}

const tc_command tc_count_command = {
    .name = "count",
    .operands = "BOARD",
    .summary = "count the tilings of one board (the default command)",
    .description =
        "Counts the tilings of a board: MxN, M N, a box AxBxC, aztec:N, hexagon:AxBxC,\n"
        "triangle:N, --region FILE, --graph FILE, or an OEIS id and an index.\n"
        "The default tile is the domino; --tiles names others. The word count is optional.\n",
    .formats = "plain, csv, tsv, json, oeis, markdown, latex; with --by, bfile too",
    .examples = "  tilecount 8x8\n"
                "  tilecount 8 8 --check\n"
                "  tilecount 3x10^18 --mod 10^9+7\n"
                "  tilecount 9x12 --tiles trominoes\n"
                "  tilecount 4x4 --by horizontal\n"
                "  tilecount 1000x1000 --explain\n",
    .run = run_count};

static tc_status run_placements(tc_cli *cli)
{
    tc_arguments *line = cli->line;
    const char *file = cli_option(cli, cli_option(cli, "graph") ? "graph" : "region");
    const size_t tile_words = cli_option(cli, "tiles") ? 0 : 1;
    if (line->operand_count < tile_words + !cli_has_board_file(cli))
        return cli_refuse(cli, "placements needs a tile and a board, as in placements 4x4 7x7");
    if (tile_words)
        line->settings[line->setting_count++] = (tc_setting){"tiles", line->operands[0]};
    TRY(tc_arguments_add_board(line, tile_words, line->operand_count - tile_words, &cli->error));
    TRY(tc_count_placements(cli->count, line->settings, line->setting_count, &cli->error));
    return cli_report_count(cli, file ? file : line->board);
}

const tc_command tc_placements_command = {
    .name = "placements",
    .operands = "TILE BOARD",
    .summary = "count the positions of one tile on a board",
    .description = "Counts the positions of one tile on a board. The tile stays as written unless\n"
                   "--orient lets it turn. A block on a rectangle may have sizes of any length.\n",
    .formats = "plain, csv, tsv, json, oeis, markdown, latex",
    .examples = "  tilecount placements 4x4 7x7\n"
                "  tilecount placements 2x3 10^30x10^30\n"
                "  tilecount placements L3 aztec:4 --orient all\n",
    .run = run_placements};

static tc_status solve_jobs(tc_cli *cli)
{
    for (uint64_t done = 0;;) {
        const tc_job *jobs;
        size_t count;
        TRY(tc_batch_read(cli->batch, &jobs, &count, &cli->error));
        if (count == 0)
            return TC_OK;
        char stage[64];
        snprintf(stage, sizeof stage, "jobs %" PRIu64 "-%" PRIu64, done + 1, done + count);
        cli_bar_begin_stage(stage);
        TRY(tc_solve_all(jobs, count, cli->options, cli_report, cli, &cli->error));
        TRY(cli_flush());
        cli_bar_erase();
        done += count;
    }
}

/* A mistake in the options is reported once, not on every line. Those of a graph wait for the
 * lines, if the graphs are there. */
static tc_status try_options(tc_cli *cli)
{
    const char *graph = cli_option(cli, "graph");
    if (graph && strcmp(graph, "-") == 0)
        return cli_refuse(cli, "each job of a batch reads the graph again; give --graph a file");
    tc_setting *settings = cli->line->settings;
    const size_t count = cli->line->setting_count;
    size_t tried = 0;
    for (size_t i = 0; i < count; i++) {
        const tc_setting setting = settings[i];
        if (!graph && (!strcmp(setting.name, "layers") || !strcmp(setting.name, "graph-format")))
            continue;
        settings[i] = settings[tried];
        settings[tried++] = setting;
    }
    cli->line->setting_count = tried;
    const tc_status status = cli_make_problem(cli);
    cli->line->setting_count = count;
    return status;
}

static tc_status run_batch(tc_cli *cli)
{
    const tc_arguments *line = cli->line;
    cli->keeps_rows = cli_option(cli, "keep-columns");
    if (cli->keeps_rows && (cli_option(cli, "format") || cli_option(cli, "shard") ||
                            cli_option(cli, "explain") || cli_option(cli, "by")))
        return cli_refuse(cli,
                          "--keep-columns adds one count to each row as it came, so it takes no "
                          "--format, --shard, --explain or --by");
    TRY(try_options(cli));
    cli->layout.request = TC_BATCH;
    cli->layout.from = 1;
    TRY(tc_batch_open(&cli->batch, line->operand_count ? line->operands[0] : "-",
                      cli_option(cli, "columns"), line->settings, line->setting_count, cli->options,
                      &cli->error));
    if (cli->keeps_rows)
        tc_batch_keep_rows(cli->batch);
    TRY(cli_open_report(cli));
    return solve_jobs(cli);
}

const tc_command tc_batch_command = {
    .name = "batch",
    .most_operands = 1,
    .reads_files = true,
    .operands = "[FILE]",
    .summary = "count one job a line, from a file or standard input",
    .description =
        "Counts one job a line, in order: M N, M,N, M;N or any board, then its own options.\n"
        "A header such as m,n,mod names the columns, and a lone first number counts the jobs.\n"
        "--columns may name any option of a line; a switch's cell says yes or no.\n"
        "A bad line reads \"error\", the rest still run, and the exit status is 2.\n",
    .formats = "plain, csv, tsv, json, oeis, markdown, latex",
    .examples = "  printf '2 10\\n10 4\\n' | tilecount batch\n"
                "  echo '3,1e18,998244353' | tilecount batch --columns m,n,mod\n"
                "  echo '4x4 --tiles tetrominoes' | tilecount batch --format csv\n",
    .run = run_batch};

static tc_status run_merge(tc_cli *cli)
{
    TRY(tc_merge(cli->line->operands, cli->line->operand_count, cli->options, &cli->layout,
                 cli_report, cli, &cli->error));
    return cli->writer ? TC_OK : cli_open_report(cli);
}

const tc_command tc_merge_command = {
    .name = "merge",
    .least_operands = 1,
    .reads_files = true,
    .operands = "FILE...",
    .summary = "join the parts that --shard wrote",
    .description =
        "Checks a full set of shard files, in any order, and prints what the command would\n"
        "have printed without --shard, in the format that the shards were given.\n",
    .examples = "  tilecount 300x302 --shard 1/2 > part1\n"
                "  tilecount 300x302 --shard 2/2 > part2\n"
                "  tilecount merge part1 part2\n",
    .run = run_merge};

static void print_line(void *context, const char *message)
{
    (void)context;
    cli_print("%s\n", message);
}

static tc_status run_selftest(tc_cli *cli)
{
    tc_options_set_notes(cli->options, print_line, NULL);
    TRY(tc_selftest(cli->options, &cli->error));
    print_line(NULL, "selftest passed");
    return TC_OK;
}

const tc_command tc_selftest_command = {
    .name = "selftest",
    .operands = "",
    .summary = "cross-check every method and kernel on this machine",
    .description = "Sets every method and vector kernel against the others, in seconds.\n"
                   "The exit status is 1 if any two disagree.\n",
    .examples = "  tilecount selftest\n",
    .run = run_selftest};
