/* Takes the results of count, seq, table, batch and merge. */
#include "cli/cli.h"

/* ---- Opening ---- */

static tc_status open_shard(tc_cli *cli, const char *text)
{
    const size_t length = strcspn(text, "/");
    uint64_t part = 0, parts = 0;
    if (!text[length] || cli_leading_number(cli, text, length, &part) != TC_OK ||
        tc_parse_uint64(&parts, text + length + 1, NULL) != TC_OK || part < 1 || part > parts)
        return cli_refuse(cli, "--shard takes K/N with K from 1 to N, as in 2/4, not \"%.60s\"",
                          text);
    TRY(tc_shard_open(&cli->shard, part, parts, &cli->layout, cli_write, NULL, &cli->error));
    tc_options_set_shard(cli->options, cli->shard);
    return TC_OK;
}

/* Under --keep-columns, a count follows its row. */
static tc_status write_after_row(void *context, const char *bytes, size_t length)
{
    const tc_cli *cli = context;
    if (!cli->row)
        return cli_write(NULL, bytes, length);
    char *line = malloc(strlen(cli->row) + length + 1);
    if (!line)
        return TC_IO;
    memcpy(stpcpy(line, cli->row), bytes, length);
    const tc_status status = cli_write(NULL, line, strlen(cli->row) + length);
    free(line);
    return status;
}

/* A shard opens a writer too, so that a layout which its merge would refuse is refused now. */
tc_status cli_open_report(tc_cli *cli)
{
    TRY(tc_writer_open(&cli->writer, &cli->layout, cli->problem, cli->options, write_after_row, cli,
                       &cli->error));
    const char *shard = cli_option(cli, "shard");
    return shard ? open_shard(cli, shard) : TC_OK;
}

/* ---- Who agreed ---- */

static void note_agreement(tc_cli *cli, const tc_result *result)
{
    if (cli->layout.request == TC_COUNT) {
        cli_say("counted by %s; agreed: %s", result->method, result->agreed);
        return;
    }
    cli->confirmed++;
    for (const char *name = result->agreed; *name; name += strspn(name, ", ")) {
        const size_t length = strcspn(name, ",");
        for (size_t i = 0; i < MAX_WITNESSES && length < sizeof cli->witnesses->name; i++) {
            char *known = cli->witnesses[i].name;
            if (!*known || (strlen(known) == length && !memcmp(known, name, length))) {
                memcpy(known, name, length);
                cli->witnesses[i].results++;
                break;
            }
        }
        name += length;
    }
}

static void summarise_agreement(const tc_cli *cli)
{
    char list[MAX_WITNESSES * (sizeof cli->witnesses->name + 32)] = "";
    size_t length = 0;
    for (size_t i = 0; i < MAX_WITNESSES && cli->witnesses[i].results; i++)
        length +=
            (size_t)snprintf(list + length, sizeof list - length, "%s%s on %" PRIu64, i ? ", " : "",
                             cli->witnesses[i].name, cli->witnesses[i].results);
    cli_say("%" PRIu64 " of %" PRIu64 " results confirmed; agreed: %s", cli->confirmed,
            cli->results, list);
}

/* ---- Failures ---- */

static tc_status graver(tc_status a, tc_status b)
{
    static const int ranks[] = {
        [TC_OK] = 0,          [TC_UNCHECKED] = 1, [TC_CANCELLED] = 2, [TC_LIMIT] = 2,
        [TC_UNSUPPORTED] = 3, [TC_INVALID] = 3,   [TC_IO] = 4,        [TC_MISMATCH] = 5};
    return ranks[b] > ranks[a] ? b : a;
}

static void explain_failure(const tc_cli *cli, const tc_result *result)
{
    const tc_layout *layout = &cli->layout;
    const char *place = cli->batch ? tc_batch_place(cli->batch, result->index) : "";
    uint64_t m, n = layout->rows.first + result->index * layout->rows.step;
    if (layout->request == TC_SEQUENCE) {
        cli_say("n = %" PRIu64 ": %s", n, result->message);
    } else if (layout->request == TC_TABLE || layout->request == TC_TRIANGLE) {
        tc_layout_place(layout, result->index, &m, &n);
        cli_say("m = %" PRIu64 ", n = %" PRIu64 ": %s", m, n, result->message);
    } else if (!strncmp(result->message, place, strlen(place))) {
        cli_say("%s", result->message); /* a bad line's names its place already */
    } else {
        cli_say("%s: %s", place, result->message);
    }
}

/* ---- Results ---- */

static tc_status print_header(tc_cli *cli)
{
    cli->row = tc_batch_header(cli->batch);
    return cli->row ? write_after_row(cli, "count\n", strlen("count\n")) : TC_OK;
}

static tc_status take_result(tc_cli *cli, const tc_result *result)
{
    const tc_request request = cli->layout.request;
    const bool failed = result->status != TC_OK && result->status != TC_UNCHECKED;
    const bool is_forecast =
        result->status == TC_LIMIT && *result->method && cli_option(cli, "explain");
    cli->results++;
    cli->verdict = graver(cli->verdict, result->status);
    if (result->status != TC_OK)
        explain_failure(cli, result);
    else if (*result->agreed)
        note_agreement(cli, result);
    if (cli->shard)
        return TC_OK;
    /* A b-file with a hole in it is of no use, so a sequence ends at its first failure. */
    if (failed && (request == TC_COUNT || request == TC_SEQUENCE) && !is_forecast)
        return result->status;
    if (cli->keeps_rows && cli->results == 1)
        TRY(print_header(cli));
    cli->row = cli->keeps_rows ? tc_batch_row(cli->batch, result->index) : NULL;
    cli->printed = true;
    return tc_writer_add(cli->writer, result, &cli->failure);
}

tc_status cli_report(void *context, const tc_result *result)
{
    tc_cli *cli = context;
    if (!cli->writer && (cli->stopped = cli_open_report(cli)) != TC_OK)
        cli->failure = cli->error;
    else
        cli->stopped = take_result(cli, result);
    return cli->stopped;
}

tc_status cli_report_count(tc_cli *cli, const char *label)
{
    return cli_report(
        cli, &(tc_result){
                 .label = label, .message = "", .length = 1, .values = cli->count, .agreed = ""});
}

static tc_status finish_output(tc_cli *cli, tc_status status)
{
    if (cli->shard)
        return status == TC_OK ? tc_shard_finish(cli->shard, &cli->error) : TC_OK;
    if (status == TC_OK && cli->keeps_rows && !cli->results)
        TRY(print_header(cli));
    const bool begun = cli->printed || status == TC_OK;
    return begun ? tc_writer_finish(cli->writer, status == TC_OK ? &cli->error : NULL) : TC_OK;
}

tc_status cli_close_report(tc_cli *cli, tc_status status)
{
    if (cli->stopped != TC_OK)
        cli->error = cli->failure;
    else if (status == TC_OK)
        cli->error.message[0] = '\0';
    if (cli->writer)
        status = graver(status, finish_output(cli, status));
    if (cli->confirmed)
        summarise_agreement(cli);
    return graver(status, cli->verdict);
}
