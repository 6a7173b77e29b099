/* Turns a sorted command line into the library's options, layout and problem. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"

enum { MAX_RANKS = 1 << 16 };

void tc_cli_set_message(tc_invocation *invocation, const char *format, ...)
{
    tc_error fresh;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    invocation->error = fresh;
}

/* The settings of the problem, and then the other options; NULL after the last. */
static const tc_setting *given_at(const tc_arguments *line, size_t i)
{
    if (i < line->setting_count)
        return &line->settings[i];
    return i - line->setting_count < line->other_count ? &line->others[i - line->setting_count]
                                                       : NULL;
}

const char *tc_cli_option(const tc_invocation *invocation, const char *name)
{
    const char *value = NULL;
    const tc_setting *given;
    for (size_t i = 0; (given = given_at(invocation->line, i)); i++)
        if (!strcmp(given->name, name))
            value = given->value ? given->value : "";
    return value;
}

tc_status tc_cli_number(tc_invocation *invocation, const char *name, uint64_t *value)
{
    const char *text = tc_cli_option(invocation, name);
    const tc_status status = text ? tc_parse_uint64(value, text, &invocation->error) : TC_OK;
    return status == TC_OK
               ? TC_OK
               : tc_cli_fail(invocation, status, "--%s: %s", name, invocation->error.message);
}

/* ---- The line as a whole ---- */

static tc_status check_line(tc_invocation *invocation)
{
    const tc_command *command = invocation->command;
    const tc_arguments *line = invocation->line;
    const char *format = tc_cli_option(invocation, "format");
    if (line->operand_count < command->least_operands)
        return tc_cli_fail(invocation, TC_INVALID, "%s needs %s; see tilecount %s --help",
                           command->name, command->operands, command->name);
    if (line->operand_count > command->most_operands)
        return tc_cli_fail(invocation, TC_INVALID,
                           "\"%.60s\" is one argument too many; see tilecount %s --help",
                           line->operands[command->most_operands], command->name);
    if (format && !strcasestr(command->formats, format))
        return tc_cli_fail(invocation, TC_INVALID, "%s has no %s format; its formats are %s",
                           command->name, format, command->formats);
    if (tc_cli_option(invocation, "explain") && tc_cli_option(invocation, "shard"))
        return tc_cli_fail(invocation, TC_INVALID,
                           "--explain predicts the whole job; leave out --shard");
    return TC_OK;
}

static tc_status read_ranks(tc_invocation *invocation)
{
    uint64_t ranks = 0;
    TRY(tc_cli_number(invocation, "ranks", &ranks));
    if (ranks < 1 || ranks > MAX_RANKS)
        return tc_cli_fail(invocation, TC_INVALID, "--ranks takes a number from 1 to %d",
                           MAX_RANKS);
    if (!tc_cli_option(invocation, "explain"))
        return tc_cli_fail(invocation, TC_INVALID,
                           "--ranks goes with --explain; to count, use mpirun -n K tilecount-mpi");
    invocation->cluster = (tc_cluster){.processes = (unsigned)ranks};
    return TC_OK;
}

static bool is_same_file(const struct stat *file, const char *path)
{
    struct stat other;
    return path && stat(path, &other) == 0 && other.st_dev == file->st_dev &&
           other.st_ino == file->st_ino;
}

/* Opening empties the file, so it must not be one that the command is about to read. */
static tc_status open_output(tc_invocation *invocation, const char *path)
{
    const tc_arguments *line = invocation->line;
    struct stat old;
    bool is_input = false;
    if (stat(path, &old) == 0 && S_ISREG(old.st_mode)) {
        const tc_setting *given;
        for (size_t i = 0; (given = given_at(line, i)); i++)
            is_input |= given->value && strcmp(given->name, "output") != 0 &&
                        is_same_file(&old, given->value + (*given->value == '@'));
        for (size_t i = 0; invocation->command->reads_files && i < line->operand_count; i++)
            is_input |= is_same_file(&old, line->operands[i]);
    }
    if (is_input)
        return tc_cli_fail(invocation, TC_INVALID, "--output %s would overwrite an input", path);
    const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (file < 0 || (file != STDOUT_FILENO && (dup2(file, STDOUT_FILENO) < 0 || close(file) != 0)))
        return tc_cli_fail(invocation, TC_IO, "cannot write to %s: %s", path, strerror(errno));
    return TC_OK;
}

static void print_note(void *context, const char *message)
{
    (void)context;
    tc_cli_say("%s", message);
}

tc_status tc_cli_configure(tc_invocation *invocation)
{
    tc_options *options = invocation->options = tc_options_new();
    if (!options)
        return tc_cli_fail(invocation, TC_LIMIT, "out of memory");
    const char *progress = "", *output = tc_cli_option(invocation, "output");
    const tc_setting *given;
    for (size_t i = 0; (given = given_at(invocation->line, i)); i++) {
        const tc_option *option = tc_option_find(given->name, strlen(given->name));
        TRY(tc_option_check(option, invocation->command->name, &invocation->error));
        if (option->group == TC_OF_JOB || option->group == TC_OF_RUN)
            TRY(tc_options_set(options, given->name, given->value, &invocation->error));
        if (option->group == TC_OF_OUTPUT)
            TRY(tc_layout_set(&invocation->layout, given->name, given->value, &invocation->error));
        if (!strcmp(given->name, "progress") || !strcmp(given->name, "no-progress"))
            progress = given->name;
    }
    TRY(check_line(invocation));
    if (tc_cli_option(invocation, "ranks"))
        TRY(read_ranks(invocation));
    tc_options_set_notes(options, print_note, NULL);
    tc_options_set_cluster(options, &invocation->cluster);
    if (strcmp(progress, "no-progress") != 0)
        tc_bar_attach(options, *progress);
    return output && strcmp(output, "-") != 0 ? open_output(invocation, output) : TC_OK;
}

/* ---- What is counted ---- */

bool tc_cli_has_board_file(const tc_invocation *invocation)
{
    return tc_cli_option(invocation, "region") || tc_cli_option(invocation, "graph") ||
           tc_cli_option(invocation, "exact-cover");
}

void tc_cli_tell_notes(const tc_problem *problem)
{
    for (const char *note = tc_problem_notes(problem); *note; note += strcspn(note, "\n") + 1)
        tc_cli_say("note: %.*s", (int)strcspn(note, "\n"), note);
}

tc_status tc_cli_make_problem(tc_invocation *invocation)
{
    TRY(tc_problem_new(&invocation->problem, invocation->line->settings,
                       invocation->line->setting_count, &invocation->error));
    tc_cli_tell_notes(invocation->problem);
    invocation->layout.split = tc_problem_is_split(invocation->problem);
    return TC_OK;
}

static tc_status read_problem(tc_invocation *invocation, size_t first, size_t count)
{
    if (!count && !tc_cli_has_board_file(invocation) && !tc_cli_option(invocation, "board"))
        return tc_cli_fail(
            invocation, TC_INVALID,
            "a board is missing, such as 8x8 or --region FILE; see tilecount --help");
    TRY(tc_arguments_add_board(invocation->line, first, count, &invocation->error));
    return tc_cli_make_problem(invocation);
}

tc_status tc_cli_read_board(tc_invocation *invocation)
{
    TRY(read_problem(invocation, 0, invocation->line->operand_count));
    if (tc_problem_is_family(invocation->problem))
        return tc_cli_fail(invocation, TC_INVALID,
                           "%.60s depends on n; give sizes, or a range to tilecount seq",
                           tc_problem_label(invocation->problem));
    return TC_OK;
}

tc_status tc_cli_read_family(tc_invocation *invocation, size_t first, size_t count)
{
    TRY(read_problem(invocation, first, count));
    if (!tc_problem_is_family(invocation->problem))
        return tc_cli_fail(invocation, TC_INVALID,
                           "%s needs a family such as 3x2n or A004003, and %.60s has no n",
                           invocation->command->name, tc_problem_label(invocation->problem));
    return TC_OK;
}
