/* From a line to its words, from words to settings, and from settings to their keys. */
#include "text/read/settings.h"

#include "plan/plan.h"
#include "text/span.h"

enum { MOST_THREADS = 4096, SPARE_SETTINGS = 3 };

/* ---- Settings ---- */

static tc_status check_value(const tc_option *option, const char *value, tc_error *error)
{
    if (option->argument && !value)
        return tc_fail(error, TC_INVALID, "--%s needs a value, as in --%s %s", option->name,
                       option->name, option->argument);
    if (value && !option->argument && !option->may_have_value)
        return tc_fail(error, TC_INVALID, "--%s takes no value", option->name);
    return TC_OK;
}

static tc_status find_setting(const tc_option **option, tc_setting setting, tc_option_group first,
                              tc_option_group last, tc_error *error)
{
    const char *name = setting.name ? setting.name : "";
    *option = tc_option_find(name, strlen(name));
    if (!*option)
        return tc_fail(error, TC_INVALID, "unknown option --%.60s; see tilecount --help", name);
    if ((*option)->group < first || (*option)->group > last)
        return tc_fail(error, TC_INVALID, "--%s does not say %s", name,
                       first == TC_OF_BOARD ? "what to count" : "how to count");
    return check_value(*option, setting.value, error);
}

tc_status tc_settings_sort(tc_settings *settings, const tc_setting *list, size_t count,
                           tc_error *error)
{
    *settings = (tc_settings){.list = list, .count = count};
    for (size_t i = 0; i < count; i++) {
        const tc_option *option;
        TC_TRY(find_setting(&option, list[i], TC_OF_BOARD, TC_OF_ANSWER, error));
        const tc_key key = (tc_key)(option - tc_option_table);
        const char *value = list[i].value ? list[i].value : "", *old = settings->value[key];
        if (old && !option->repeats && strcmp(old, value) != 0)
            return tc_fail(error, TC_INVALID, "%s%s is given twice, as %s and %s; keep one",
                           key < TC_KEY_REGION ? "the " : "--", option->name, tc_quote(old).text,
                           tc_quote(value).text);
        settings->value[key] = value;
        settings->keys |= UINT64_C(1) << key;
    }
    return TC_OK;
}

const char *tc_settings_next(const tc_settings *settings, tc_key key, size_t *position)
{
    while (settings->value[key] && *position < settings->count)
        if (strcmp(settings->list[(*position)++].name, tc_key_name(key)) == 0)
            return settings->list[*position - 1].value;
    return NULL;
}

tc_status tc_options_set(tc_options *options, const char *name, const char *value, tc_error *error)
{
    const tc_option *option;
    TC_TRY(find_setting(&option, (tc_setting){name, value}, TC_OF_JOB, TC_OF_RUN, error));
    options->check |= !strcmp(name, "check");
    options->alternate |= !strcmp(name, "alternate-sweep");
    options->explain |= !strcmp(name, "explain");
    tc_error cause;
    tc_status status = TC_OK;
    uint64_t threads = 0;
    if (!strcmp(name, "method"))
        return tc_options_set_method(options, value, error);
    if (!strcmp(name, "checkpoint")) {
        options->checkpoint = value;
    } else if (!strcmp(name, "time-limit")) {
        status = tc_parse_seconds(&options->time_limit, value, &cause);
    } else if (!strcmp(name, "memory")) {
        status = tc_parse_bytes(&options->memory, value, &cause);
        if (status == TC_OK && !options->memory)
            return tc_fail(error, TC_INVALID, "--memory needs a size above 0, such as 512M");
    } else if (!strcmp(name, "threads")) {
        status = tc_parse_uint64(&threads, value, &cause);
        if (status == TC_OK && (threads < 1 || threads > MOST_THREADS))
            return tc_fail(error, TC_INVALID, "--threads takes a number from 1 to %d",
                           MOST_THREADS);
        options->threads = (unsigned)threads;
    }
    return status == TC_OK ? TC_OK : tc_fail(error, status, "--%s: %s", name, cause.message);
}

/* ---- Words ---- */

/* Room for `count` words, and `bytes` each for their text and for a board made of them. */
static tc_arguments *new_arguments(size_t count, size_t bytes)
{
    const size_t settings = count + SPARE_SETTINGS;
    tc_arguments *made = tc_alloc(1, sizeof *made + (settings + count) * sizeof(tc_setting) +
                                         (count + 1) * sizeof(char *) + 2 * bytes);
    if (!made)
        return NULL;
    *made = (tc_arguments){.settings = (tc_setting *)(made + 1)};
    made->others = made->settings + settings;
    made->operands = (const char **)(made->others + count);
    made->board = (char *)(made->operands + count + 1);
    return made;
}

/* "-" is a file, and "-3x4" a board that deserves a message about its size. */
static bool is_option(const char *word)
{
    return word[0] == '-' && (word[1] == '-' || tc_is_letter((unsigned char)word[1]));
}

/* The words may be the operands' own array, which is filled no faster than it is read. */
static tc_status sort_words(tc_arguments *sorted, const char *const *words, size_t count,
                            tc_error *error)
{
    bool options_ended = false;
    for (size_t i = 0; i < count; i++) {
        const char *word = !options_ended && !strcmp(words[i], "-h") ? "--help" : words[i];
        if (options_ended || !is_option(word)) {
            sorted->operands[sorted->operand_count++] = word;
            continue;
        }
        if ((options_ended = !strcmp(word, "--")))
            continue;
        const size_t length = strcspn(word, "=");
        const tc_option *option = word[1] == '-' ? tc_option_find(word + 2, length - 2) : NULL;
        if (!option || !option->help)
            return tc_fail(error, TC_INVALID, "unknown option %.60s; see tilecount --help", word);
        const char *value = word[length]                        ? word + length + 1
                            : option->argument && i + 1 < count ? words[++i]
                                                                : NULL;
        TC_TRY(check_value(option, option->argument && value && !*value ? NULL : value, error));
        if (option->group <= TC_OF_ANSWER)
            sorted->settings[sorted->setting_count++] = (tc_setting){option->name, value};
        else
            sorted->others[sorted->other_count++] = (tc_setting){option->name, value};
    }
    sorted->operands[sorted->operand_count] = NULL;
    return TC_OK;
}

static tc_status keep_if_sound(tc_arguments **arguments, tc_status status)
{
    if (status != TC_OK) {
        tc_free(*arguments);
        *arguments = NULL;
    }
    return status;
}

tc_status tc_arguments_sort(tc_arguments **arguments, const char *const *words, size_t count,
                            tc_error *error)
{
    size_t bytes = 1;
    for (size_t i = 0; i < count; i++)
        bytes += strlen(words[i]) + 1;
    if (!(*arguments = new_arguments(count, bytes)))
        return tc_out_of_memory(error);
    return keep_if_sound(arguments, sort_words(*arguments, words, count, error));
}

/* Copies one word to `out`, without its quotes and escapes. */
static tc_status read_word(char **out, const char **line, tc_error *error)
{
    char quote = '\0';
    for (; **line && (quote || !tc_is_blank(**line)); ++*line) {
        const char c = (*line)[0], next = (*line)[1];
        if (quote ? c == quote : c == '\'' || c == '"')
            quote = (char)(quote ? '\0' : c);
        else if (c == '\\' && next && (!quote || (quote == '"' && strchr("\"\\$`", next))))
            *(*out)++ = *++*line;
        else
            *(*out)++ = c;
    }
    *(*out)++ = '\0';
    return quote ? tc_fail(error, TC_INVALID, "a %c quote is not closed", quote) : TC_OK;
}

tc_status tc_arguments_split(tc_arguments **arguments, const char *line, tc_error *error)
{
    size_t most = 1, bytes = 1, count = 0;
    for (const char *at = line; *at; at++, bytes++)
        most += tc_is_blank(*at);
    if (!(*arguments = new_arguments(most, bytes)))
        return tc_out_of_memory(error);
    const char **words = (*arguments)->operands;
    char *out = (*arguments)->board + bytes;
    while (*(line += strspn(line, " \t\n\v\f\r"))) {
        words[count++] = out;
        TC_TRY(keep_if_sound(arguments, read_word(&out, &line, error)));
    }
    return keep_if_sound(arguments, sort_words(*arguments, words, count, error));
}

tc_status tc_arguments_of_problem(tc_arguments **arguments, const char *line, tc_error *error)
{
    TC_TRY(tc_arguments_split(arguments, line, error));
    tc_arguments *made = *arguments;
    if (made->other_count)
        return keep_if_sound(
            arguments,
            tc_fail(error, TC_INVALID, "--%s does not say what to count", made->others->name));
    return keep_if_sound(arguments, tc_arguments_add_board(made, 0, made->operand_count, error));
}

/* ---- A board in several words ---- */

static bool is_one_size(const char *word)
{
    tc_span parts[3];
    return tc_span_split_sizes(parts, tc_span_of(word)) == 1 && !strchr(word, ':');
}

static bool is_times(const char *word)
{
    return tc_same_word(word, "x") || !strcmp(word, "\xc3\x97");
}

tc_status tc_arguments_add_board(tc_arguments *arguments, size_t first, size_t count,
                                 tc_error *error)
{
    const char *const *words = arguments->operands + first;
    if (count == 2 && tc_is_oeis_id(words[0]))
        arguments->settings[arguments->setting_count++] = (tc_setting){"n", words[--count]};
    const bool pair = count == 2 && is_one_size(words[0]) && is_one_size(words[1]);
    if (pair && !strpbrk(words[1], "0123456789mnN"))
        return tc_fail(error, TC_INVALID, "\"%.40s %.40s\" needs a second size, as in 8x8",
                       words[0], words[1]);
    char *end = arguments->board;
    for (size_t i = 0; i < count; i++) {
        if (i % 2 && !pair && !is_times(words[i]))
            return tc_fail(error, TC_INVALID,
                           "unexpected %s; a board is written as 8x8, 8 8 or 2x3x4",
                           tc_quote(words[i]).text);
        end = stpcpy(stpcpy(end, i && pair ? "x" : ""), words[i]);
    }
    if (count)
        arguments->settings[arguments->setting_count++] = (tc_setting){"board", arguments->board};
    return TC_OK;
}
