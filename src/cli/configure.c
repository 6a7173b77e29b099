/* Turns a sorted command line into the library's options, layout and problem. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"

enum { MAX_RANKS = 1 << 16 };

void cli_set_message(tc_cli *cli, const char *format, ...)
{
    tc_error fresh;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    cli->error = fresh;
}

/* The settings of the problem, and then the other options; NULL after the last. */
static const tc_setting *given_at(const tc_arguments *line, size_t i)
{
    if (i < line->setting_count)
        return &line->settings[i];
    return i - line->setting_count < line->other_count ? &line->others[i - line->setting_count]
                                                       : NULL;
}

const char *cli_option(const tc_cli *cli, const char *name)
{
    const char *value = NULL;
    const tc_setting *given;
    for (size_t i = 0; (given = given_at(cli->line, i)); i++)
        if (!strcmp(given->name, name))
            value = given->value ? given->value : "";
    return value;
}

tc_status cli_number(tc_cli *cli, const char *name, uint64_t *value)
{
    const char *text = cli_option(cli, name);
    const tc_status status = text ? tc_parse_uint64(value, text, &cli->error) : TC_OK;
    return status == TC_OK ? TC_OK : cli_fail(cli, status, "--%s: %s", name, cli->error.message);
}

tc_status cli_leading_number(tc_cli *cli, const char *text, size_t length, uint64_t *value)
{
    char number[128];
    if (length >= sizeof number)
        return cli_refuse(cli, "\"%.60s...\" is too long a number", text);
    snprintf(number, sizeof number, "%.*s", (int)length, text);
    return tc_parse_uint64(value, number, &cli->error);
}

/* ---- The line as a whole ---- */

static tc_status check_line(tc_cli *cli)
{
    const tc_command *command = cli->command;
    const tc_arguments *line = cli->line;
    const char *format = cli_option(cli, "format");
    if (line->operand_count < command->least_operands)
        return cli_refuse(cli, "%s needs %s; see tilecount %s --help", command->name,
                          command->operands, command->name);
    if (line->operand_count > command->most_operands &&
        (command->most_operands || !*command->operands))
        return cli_refuse(cli, "\"%.60s\" is one argument too many; see tilecount %s --help",
                          line->operands[command->most_operands], command->name);
    if (format && !strcasestr(command->formats, format))
        return cli_refuse(cli, "%s has no %s format; its formats are %s", command->name, format,
                          command->formats);
    if (cli_option(cli, "explain") && cli_option(cli, "shard"))
        return cli_refuse(cli, "--explain predicts the whole job; leave out --shard");
    return TC_OK;
}

static tc_status read_ranks(tc_cli *cli)
{
    uint64_t ranks = 0;
    TRY(cli_number(cli, "ranks", &ranks));
    if (ranks < 1 || ranks > MAX_RANKS)
        return cli_refuse(cli, "--ranks takes a number from 1 to %d", MAX_RANKS);
    if (!cli_option(cli, "explain"))
        return cli_refuse(cli,
                          "--ranks goes with --explain; to count, use mpirun -n K tilecount-mpi");
    cli->cluster = (tc_cluster){.processes = (unsigned)ranks};
    return TC_OK;
}

static bool is_same_file(const struct stat *file, const char *path)
{
    struct stat other;
    return stat(path, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

/* Opening empties the file, so it must not be one that the command is about to read. */
static tc_status open_output(tc_cli *cli, const char *path)
{
    const tc_arguments *line = cli->line;
    struct stat old;
    bool is_input = false;
    if (stat(path, &old) == 0 && S_ISREG(old.st_mode)) {
        is_input = is_same_file(&old, "/dev/stdin");
        const tc_setting *given;
        for (size_t i = 0; (given = given_at(line, i)); i++)
            is_input |= given->value && strcmp(given->name, "output") != 0 &&
                        is_same_file(&old, given->value + (*given->value == '@'));
        for (size_t i = 0; cli->command->reads_files && i < line->operand_count; i++)
            is_input |= is_same_file(&old, line->operands[i]);
    }
    if (is_input)
        return cli_refuse(cli, "--output %s would overwrite an input", path);
    const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (file < 0 || (file != STDOUT_FILENO && (dup2(file, STDOUT_FILENO) < 0 || close(file) != 0)))
        return cli_fail(cli, TC_IO, "cannot write to %s: %s", path, strerror(errno));
    return TC_OK;
}

static void print_note(void *context, const char *message)
{
    (void)context;
    cli_say("%s", message);
}

tc_status cli_configure(tc_cli *cli)
{
    tc_options *options = cli->options = tc_options_new();
    if (!options)
        return cli_fail(cli, TC_LIMIT, "out of memory");
    const char *progress = "", *output = cli_option(cli, "output");
    const tc_setting *given;
    for (size_t i = 0; (given = given_at(cli->line, i)); i++) {
        const tc_option *option = tc_option_find(given->name, strlen(given->name));
        TRY(tc_option_check(option, cli->command->name, &cli->error));
        if (option->group == TC_OF_JOB || option->group == TC_OF_RUN)
            TRY(tc_options_set(options, given->name, given->value, &cli->error));
        if (option->group == TC_OF_OUTPUT)
            TRY(tc_layout_set(&cli->layout, given->name, given->value, &cli->error));
        if (!strcmp(given->name, "progress") || !strcmp(given->name, "no-progress"))
            progress = given->name;
    }
    TRY(check_line(cli));
    if (cli_option(cli, "ranks"))
        TRY(read_ranks(cli));
    tc_options_set_notes(options, print_note, NULL);
    tc_options_set_cluster(options, &cli->cluster);
    if (strcmp(progress, "no-progress") != 0)
        cli_bar_attach(options, *progress);
    return output && strcmp(output, "-") != 0 ? open_output(cli, output) : TC_OK;
}

/* ---- What is counted ---- */

bool cli_has_board_file(const tc_cli *cli)
{
    return cli_option(cli, "region") || cli_option(cli, "graph") || cli_option(cli, "exact-cover");
}

void cli_adopt_problem(tc_cli *cli)
{
    cli->layout.split = tc_problem_is_split(cli->problem);
    for (const char *note = tc_problem_notes(cli->problem); *note; note += strcspn(note, "\n") + 1)
        cli_say("note: %.*s", (int)strcspn(note, "\n"), note);
}

tc_status cli_make_problem(tc_cli *cli)
{
    TRY(tc_problem_new(&cli->problem, cli->line->settings, cli->line->setting_count, &cli->error));
    cli_adopt_problem(cli);
    return TC_OK;
}

static tc_status read_problem(tc_cli *cli, size_t first, size_t count)
{
    if (!count && !cli_has_board_file(cli) && !cli_option(cli, "board"))
        return cli_refuse(cli,
                          "a board is missing, such as 8x8 or --region FILE; see tilecount --help");
    TRY(tc_arguments_add_board(cli->line, first, count, &cli->error));
    return cli_make_problem(cli);
}

tc_status cli_read_board(tc_cli *cli)
{
    TRY(read_problem(cli, 0, cli->line->operand_count));
    if (tc_problem_is_family(cli->problem))
        return cli_refuse(cli, "%.60s depends on n; give sizes, or a range to tilecount seq",
                          tc_problem_label(cli->problem));
    return TC_OK;
}

tc_status cli_read_family(tc_cli *cli, size_t first, size_t count)
{
    TRY(read_problem(cli, first, count));
    if (!tc_problem_is_family(cli->problem))
        return cli_refuse(cli, "%s needs a family such as 3x2n or A004003, and %.60s has no n",
                          cli->command->name, tc_problem_label(cli->problem));
    return TC_OK;
}
