/* Sorts the words of the command line into a command, operands and options. */
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

void tc_cli_set_message(tc_invocation *invocation, const char *format, ...)
{
    tc_error fresh;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    invocation->error = fresh;
}

/* The number of single-letter edits that turn `length` letters of `word` into `name`. */
static size_t edit_distance(const char *word, size_t length, const char *name)
{
    size_t row[32];
    const size_t width = strlen(name);
    for (size_t j = 0; j <= width; j++)
        row[j] = j;
    for (size_t i = 0; i < length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            const size_t replaced = diagonal + (word[i] != name[j - 1]);
            const size_t moved = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = replaced < moved ? replaced : moved;
        }
    }
    return row[width];
}

static bool resembles(const char *word, size_t length, const char *name)
{
    const size_t shared = length < strlen(name) ? length : strlen(name);
    return (shared >= 3 && strncmp(word, name, shared) == 0) ||
           edit_distance(word, length, name) <= (length > 4 ? 2 : 1);
}

static tc_status refuse_option(tc_invocation *invocation, const char *word)
{
    const char *name = word + strspn(word, "-");
    for (size_t id = 0; id < OPTION_COUNT; id++)
        if (resembles(name, strcspn(name, "="), tc_cli_options[id].name))
            return tc_cli_fail(invocation, TC_INVALID, "unknown option %.60s; did you mean --%s?",
                               word, tc_cli_options[id].name);
    return tc_cli_fail(invocation, TC_INVALID, "unknown option %.60s; see tilecount --help", word);
}

static void record_option(tc_invocation *invocation, tc_option_id id, const char *value)
{
    if (id == OPTION_PROGRESS || id == OPTION_NO_PROGRESS)
        invocation->values[OPTION_PROGRESS] = invocation->values[OPTION_NO_PROGRESS] = NULL;
    invocation->values[id] = value ? value : "";
    if (id <= LAST_PROBLEM_OPTION)
        invocation->settings[invocation->setting_count++] =
            (tc_setting){tc_cli_options[id].name, value};
}

/* Reads the option at (*words)[0], and moves on to its last word. */
static tc_status read_option(tc_invocation *invocation, char ***words)
{
    const char *word = strcmp(**words, "-h") == 0 ? "--help" : **words;
    const size_t length = strcspn(word, "=");
    for (tc_option_id id = 0; id < OPTION_COUNT && word[1] == '-'; id++) {
        const tc_cli_option *option = &tc_cli_options[id];
        if (strlen(option->name) != length - 2 || strncmp(word + 2, option->name, length - 2) != 0)
            continue;
        const char *value = word[length] ? word + length + 1 : NULL;
        if (value && !option->argument && !(option->may_have_value && *value))
            return tc_cli_fail(invocation, TC_INVALID, "--%s takes no value", option->name);
        if (!value && option->argument)
            value = *++*words;
        if (option->argument && (!value || !*value))
            return tc_cli_fail(invocation, TC_INVALID, "--%s needs a value, as in --%s %s",
                               option->name, option->name, option->argument);
        record_option(invocation, id, value);
        return TC_OK;
    }
    return refuse_option(invocation, word);
}

/* "-" is a file, and "-3x4" a board that deserves a message about its size. */
static bool is_option(const char *word)
{
    return word[0] == '-' && (word[1] == '-' || isalpha((unsigned char)word[1]));
}

/* The only letters that a board of letters alone can have are those of "nxn". */
static bool is_command_like(const char *word)
{
    size_t letters = 0;
    while (isalpha((unsigned char)word[letters]))
        letters++;
    return !word[letters] && strspn(word, "nNxXmM") < letters && strcmp(word, "aztec") != 0;
}

static void drop_first_operand(tc_invocation *invocation)
{
    memmove(invocation->operands, invocation->operands + 1,
            invocation->operand_count-- * sizeof *invocation->operands);
}

static tc_status choose_command(tc_invocation *invocation)
{
    invocation->command = &tc_count_command;
    if (invocation->operands[0] && strcmp(invocation->operands[0], "help") == 0) {
        record_option(invocation, OPTION_HELP, NULL);
        drop_first_operand(invocation);
    }
    if (!invocation->operands[0] || !is_command_like(invocation->operands[0]))
        return TC_OK;
    const char *word = invocation->operands[0], *similar = NULL;
    for (const tc_command *const *command = tc_commands; *command; command++) {
        if (strcmp(word, (*command)->name) == 0) {
            invocation->command = *command;
            invocation->command_named = true;
            drop_first_operand(invocation);
            return TC_OK;
        }
        if (resembles(word, strlen(word), (*command)->name))
            similar = (*command)->name;
    }
    if (similar)
        return tc_cli_fail(invocation, TC_INVALID, "unknown command \"%.60s\"; did you mean %s?",
                           word, similar);
    return tc_cli_fail(
        invocation, TC_INVALID,
        "\"%.60s\" is neither a command nor a board such as 8x8; see tilecount --help", word);
}

tc_status tc_cli_parse(tc_invocation *invocation, int argc, char **argv)
{
    invocation->operands = calloc((size_t)argc + 1, sizeof *invocation->operands);
    invocation->settings = calloc((size_t)argc + 3, sizeof *invocation->settings);
    if (!invocation->operands || !invocation->settings)
        return tc_cli_fail(invocation, TC_LIMIT, "out of memory");
    bool options_ended = false;
    for (char **words = argv + (argc > 0); *words; words++) {
        if (options_ended || !is_option(*words))
            invocation->operands[invocation->operand_count++] = *words;
        else if (strcmp(*words, "--") == 0)
            options_ended = true;
        else
            TRY(read_option(invocation, &words));
    }
    return choose_command(invocation);
}

void tc_cli_release(tc_invocation *invocation)
{
    tc_problem_free(invocation->problem);
    tc_options_free(invocation->options);
    free(invocation->board);
    free(invocation->settings);
    free(invocation->operands);
}
