/* Takes the results of count, seq, table, batch and merge. */
#include "cli/cli.h"

/* ---- Opening ---- */

static tc_status open_shard(tc_report *report, const char *text)
{
    tc_cli *cli = report->cli;
    char numerator[64];
    const size_t length = strcspn(text, "/");
    uint64_t part = 0, parts = 0;
    snprintf(numerator, sizeof numerator, "%.*s", (int)length, text);
    if (!text[length] || length >= sizeof numerator ||
        tc_parse_uint64(&part, numerator, NULL) != TC_OK ||
        tc_parse_uint64(&parts, text + length + 1, NULL) != TC_OK || part < 1 || part > parts)
        return cli_refuse(cli, "--shard takes K/N with K from 1 to N, as in 2/4, not \"%.60s\"",
                          text);
    TRY(tc_shard_open(&report->shard, part, parts, &cli->layout, cli_write, NULL, &cli->error));
    tc_options_set_shard(cli->options, report->shard);
    return TC_OK;
}

/* Under --keep-columns, a count follows its row. */
static tc_status write_after_row(void *context, const char *bytes, size_t length)
{
    const tc_report *report = context;
    if (!report->row)
        return cli_write_soon(NULL, bytes, length);
    char *line = malloc(strlen(report->row) + length + 1);
    if (!line)
        return TC_IO;
    memcpy(stpcpy(line, report->row), bytes, length);
    const tc_status status = cli_write_soon(NULL, line, strlen(report->row) + length);
    free(line);
    return status;
}

/* A shard opens a writer too, so that a layout which its merge would refuse is refused now. */
tc_status tc_report_open(tc_report *report)
{
    tc_cli *cli = report->cli;
    TRY(tc_writer_open(&report->writer, &cli->layout, cli->problem, cli->options,
                       cli->layout.request == TC_BATCH ? write_after_row : cli_write, report,
                       &cli->error));
    const char *shard = cli_option(cli, "shard");
    return shard ? open_shard(report, shard) : TC_OK;
}

/* ---- Who agreed ---- */

static void count_witness(tc_report *report, const char *name, int length)
{
    char wanted[sizeof report->witnesses->name];
    snprintf(wanted, sizeof wanted, "%.*s", length, name);
    for (size_t i = 0; i < MAX_WITNESSES; i++)
        if (!report->witnesses[i].results || strcmp(report->witnesses[i].name, wanted) == 0) {
            memcpy(report->witnesses[i].name, wanted, sizeof wanted);
            report->witnesses[i].results++;
            return;
        }
}

static void note_agreement(tc_report *report, const tc_result *result)
{
    if (report->cli->layout.request == TC_COUNT) {
        cli_say("counted by %s; agreed: %s", result->method, result->agreed);
        return;
    }
    report->confirmed++;
    for (const char *name = result->agreed; *name; name += strspn(name, ", ")) {
        const size_t length = strcspn(name, ",");
        count_witness(report, name, (int)length);
        name += length;
    }
}

static void summarise_agreement(const tc_report *report)
{
    char list[MAX_WITNESSES * (sizeof report->witnesses->name + 32)] = "";
    size_t length = 0;
    for (size_t i = 0; i < MAX_WITNESSES && report->witnesses[i].results; i++)
        length +=
            (size_t)snprintf(list + length, sizeof list - length, "%s%s on %" PRIu64, i ? ", " : "",
                             report->witnesses[i].name, report->witnesses[i].results);
    cli_say("%" PRIu64 " of %" PRIu64 " results confirmed; agreed: %s", report->confirmed,
            report->results, list);
}

/* ---- Failures ---- */

static int gravity(tc_status status)
{
    static const int ranks[] = {
        [TC_OK] = 0,          [TC_UNCHECKED] = 1, [TC_CANCELLED] = 2, [TC_LIMIT] = 2,
        [TC_UNSUPPORTED] = 3, [TC_INVALID] = 3,   [TC_IO] = 4,        [TC_MISMATCH] = 5};
    return ranks[status];
}

static tc_status graver(tc_status a, tc_status b)
{
    return gravity(b) > gravity(a) ? b : a;
}

static void explain_failure(const tc_report *report, const tc_result *result)
{
    const tc_layout *layout = &report->cli->layout;
    const uint64_t index = result->index;
    if (layout->request == TC_SEQUENCE) {
        cli_say("n = %" PRIu64 ": %s", layout->rows.first + index * layout->rows.step,
                result->message);
    } else if (layout->request == TC_TABLE || layout->request == TC_TRIANGLE) {
        uint64_t m, n;
        tc_layout_place(layout, index, &m, &n);
        cli_say("m = %" PRIu64 ", n = %" PRIu64 ": %s", m, n, result->message);
    } else {
        /* The message of a bad line names its place already. */
        const char *place = report->batch ? tc_batch_place(report->batch, index) : "";
        if (strncmp(result->message, place, strlen(place)) == 0)
            cli_say("%s", result->message);
        else
            cli_say("%s: %s", place, result->message);
    }
}

/* ---- Results ---- */

static tc_status print_header(tc_report *report)
{
    report->row = tc_batch_header(report->batch);
    return report->row ? write_after_row(report, "count\n", strlen("count\n")) : TC_OK;
}

static tc_status take_result(tc_report *report, const tc_result *result)
{
    const tc_request request = report->cli->layout.request;
    const bool failed = result->status != TC_OK && result->status != TC_UNCHECKED;
    const bool is_forecast =
        result->status == TC_LIMIT && *result->method && cli_option(report->cli, "explain");
    report->results++;
    report->verdict = graver(report->verdict, result->status);
    if (result->status != TC_OK)
        explain_failure(report, result);
    else if (*result->agreed)
        note_agreement(report, result);
    if (report->shard)
        return TC_OK;
    /* A b-file with a hole in it is of no use, so a sequence ends at its first failure. */
    if (failed && (request == TC_COUNT || request == TC_SEQUENCE) && !is_forecast)
        return result->status;
    if (report->keeps_rows && report->results == 1)
        TRY(print_header(report));
    report->row = report->keeps_rows ? tc_batch_row(report->batch, result->index) : NULL;
    report->printed = true;
    return tc_writer_add(report->writer, result, &report->failure);
}

tc_status tc_report_result(void *context, const tc_result *result)
{
    tc_report *report = context;
    if (!report->writer && (report->stopped = tc_report_open(report)) != TC_OK)
        report->failure = report->cli->error;
    else
        report->stopped = take_result(report, result);
    return report->stopped;
}

static tc_status finish_output(tc_report *report, tc_status status, tc_error *error)
{
    if (report->shard)
        return status == TC_OK ? tc_shard_finish(report->shard, error) : TC_OK;
    if (status == TC_OK && !report->writer)
        TRY(tc_report_open(report));
    if (status == TC_OK && report->keeps_rows && !report->results)
        TRY(print_header(report));
    const bool begun = report->printed || status == TC_OK;
    return begun ? tc_writer_finish(report->writer, error) : TC_OK;
}

tc_status tc_report_close(tc_report *report, tc_status status)
{
    tc_error *error = &report->cli->error;
    if (report->stopped != TC_OK)
        *error = report->failure;
    else if (status == TC_OK)
        error->message[0] = '\0';
    status = graver(status, finish_output(report, status, status == TC_OK ? error : NULL));
    if (report->confirmed)
        summarise_agreement(report);
    tc_writer_free(report->writer);
    tc_options_set_shard(report->cli->options, NULL);
    tc_shard_free(report->shard);
    return graver(status, report->verdict);
}

tc_status tc_report_count(tc_cli *cli, const char *label, mpz_srcptr count)
{
    tc_report report = {.cli = cli};
    const tc_result result = {.label = label,
                              .message = "",
                              .length = 1,
                              .values = count,
                              .method = "",
                              .kernel = "",
                              .agreed = "",
                              .engine = ""};
    return tc_report_close(&report, tc_report_result(&report, &result));
}
