/* tilecount batch: a job a line. */
#include "cli/cli.h"

static tc_status solve_jobs(tc_report *report)
{
    tc_invocation *invocation = report->invocation;
    for (uint64_t done = 0;;) {
        const tc_job *jobs;
        size_t count;
        TRY(tc_batch_read(report->batch, &jobs, &count, &invocation->error));
        if (count == 0)
            return TC_OK;
        char stage[64];
        snprintf(stage, sizeof stage, "jobs %" PRIu64 "-%" PRIu64, done + 1, done + count);
        tc_bar_begin_stage(stage);
        TRY(tc_solve_all(jobs, count, invocation->options, tc_report_result, report,
                         &invocation->error));
        TRY(tc_cli_flush());
        tc_bar_erase();
        done += count;
    }
}

/* A mistake in the options is reported once, not on every line. Those of a graph wait for the
 * lines, if the graphs are there. */
static tc_status try_options(tc_invocation *invocation)
{
    const char *graph = tc_cli_option(invocation, "graph");
    if (graph && strcmp(graph, "-") == 0)
        return tc_cli_fail(invocation, TC_INVALID,
                           "each job of a batch reads the graph again; give --graph a file");
    tc_setting *settings = invocation->line->settings;
    const size_t count = invocation->line->setting_count;
    size_t tried = 0;
    for (size_t i = 0; i < count; i++) {
        const tc_setting setting = settings[i];
        if (!graph && (!strcmp(setting.name, "layers") || !strcmp(setting.name, "graph-format")))
            continue;
        settings[i] = settings[tried];
        settings[tried++] = setting;
    }
    invocation->line->setting_count = tried;
    const tc_status status = tc_cli_make_problem(invocation);
    invocation->line->setting_count = count;
    return status;
}

static tc_status run(tc_invocation *invocation)
{
    const tc_arguments *line = invocation->line;
    tc_report report = {.invocation = invocation,
                        .keeps_rows = tc_cli_option(invocation, "keep-columns")};
    if (report.keeps_rows &&
        (tc_cli_option(invocation, "format") || tc_cli_option(invocation, "shard") ||
         tc_cli_option(invocation, "explain") || tc_cli_option(invocation, "by")))
        return tc_cli_fail(invocation, TC_INVALID,
                           "--keep-columns adds one count to each row as it came, so it takes no "
                           "--format, --shard, --explain or --by");
    TRY(try_options(invocation));
    invocation->layout.request = TC_BATCH;
    invocation->layout.from = 1;
    TRY(tc_batch_open(&report.batch, line->operand_count ? line->operands[0] : "-",
                      tc_cli_option(invocation, "columns"), line->settings, line->setting_count,
                      invocation->options, &invocation->error));
    if (report.keeps_rows)
        tc_batch_keep_rows(report.batch);
    tc_status status = tc_report_open(&report);
    status = tc_report_close(&report, status == TC_OK ? solve_jobs(&report) : status);
    tc_batch_free(report.batch);
    return status;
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
    .run = run};
