/* The settings that define a problem, sorted by name, and the same read from one line. */
#include "text/read/settings.h"

#include "base/error.h"
#include "base/memory.h"
#include "text/span.h"

static const char *const names[TC_KEYS] = {"board",
                                           "picture",
                                           "m",
                                           "n",
                                           "region",
                                           "cells",
                                           "solid",
                                           "lattice",
                                           "graph",
                                           "graph-format",
                                           "layers",
                                           "exact-cover",
                                           "hole",
                                           "where",
                                           "wrap",
                                           "tiles",
                                           "orient",
                                           "mod",
                                           "by",
                                           "total",
                                           "min",
                                           "max",
                                           "at-min",
                                           "at-max",
                                           "weight",
                                           "symmetric",
                                           "up-to-symmetry",
                                           "fault-free",
                                           "tatami",
                                           "maximal"};

const char *tc_key_name(tc_key key)
{
    return names[key];
}

static bool is_flag(tc_key key)
{
    return key >= TC_KEY_UP_TO_SYMMETRY || key == TC_KEY_SOLID;
}

static bool may_repeat(tc_key key)
{
    return key == TC_KEY_HOLE || key == TC_KEY_WHERE || key == TC_KEY_WEIGHT || key == TC_KEY_BY;
}

const char *tc_settings_next(const tc_settings *settings, tc_key key, size_t *position)
{
    while (settings->value[key] && *position < settings->count)
        if (strcmp(settings->list[(*position)++].name, names[key]) == 0)
            return settings->list[*position - 1].value;
    return NULL;
}

static tc_status find_key(tc_key *key, const char *name, tc_key first, tc_error *error)
{
    for (*key = first; *key < TC_KEYS; (*key)++)
        if (*name == *names[*key] && !strcmp(name, names[*key]))
            return TC_OK;
    return tc_fail(
        error, TC_INVALID,
        "unknown option --%.60s; tilecount count --help lists those that describe a problem", name);
}

tc_status tc_settings_sort(tc_settings *settings, const tc_setting *list, size_t count,
                           tc_error *error)
{
    *settings = (tc_settings){.list = list, .count = count};
    for (size_t i = 0; i < count; i++) {
        tc_key key;
        TC_TRY(find_key(&key, list[i].name ? list[i].name : "", TC_KEY_BOARD, error));
        if (is_flag(key) != !list[i].value && key != TC_KEY_UP_TO_SYMMETRY &&
            key != TC_KEY_FAULT_FREE)
            return tc_fail(error, TC_INVALID, "--%s %s", names[key],
                           is_flag(key) ? "takes no value" : "needs a value");
        const char *value = list[i].value ? list[i].value : "", *old = settings->value[key];
        if (old && !may_repeat(key) && strcmp(old, value) != 0)
            return tc_fail(error, TC_INVALID, "%s%s is given twice, as %s and %s; keep one",
                           key < TC_KEY_REGION ? "the " : "--", names[key],
                           tc_span_quote(tc_span_of(old)).text,
                           tc_span_quote(tc_span_of(value)).text);
        settings->value[key] = value;
    }
    return TC_OK;
}

typedef struct splitter {
    const char *at;
    char *out; /* where the next word is written */
    tc_error *error;
} splitter;

static bool has_word(splitter *s)
{
    while (tc_is_blank(*s->at))
        s->at++;
    return *s->at;
}

/* Copies one word without its quotes and escapes. */
static tc_status read_word(splitter *s, char **word)
{
    char quote = '\0';
    *word = s->out;
    for (; *s->at && (quote || !tc_is_blank(*s->at)); s->at++) {
        const char c = *s->at, next = s->at[1];
        if (quote ? c == quote : c == '\'' || c == '"')
            quote = quote ? '\0' : c;
        else if (c == '\\' && next && (!quote || (quote == '"' && strchr("\"\\$`", next))))
            *s->out++ = *++s->at;
        else
            *s->out++ = c;
    }
    *s->out++ = '\0';
    return quote ? tc_fail(s->error, TC_INVALID, "a %c quote is not closed", quote) : TC_OK;
}

static tc_status read_option(splitter *s, tc_setting *setting, char *name)
{
    char *value = strchr(name, '=');
    if (value)
        *value++ = '\0';
    tc_key key;
    TC_TRY(find_key(&key, name, TC_KEY_REGION, s->error));
    if (!value && !is_flag(key) && has_word(s))
        TC_TRY(read_word(s, &value));
    *setting = (tc_setting){names[key], value};
    return TC_OK;
}

/* The words that are not options: a board, "M N", or "M x N" with its blanks. */
typedef struct bare_words {
    const char *word[5];
    size_t count;
} bare_words;

static bool is_times(const char *word)
{
    return !strcmp(word, "x") || !strcmp(word, "X") || !strcmp(word, "\xc3\x97");
}

static tc_status join_board(splitter *s, const bare_words *bare, const char **board)
{
    tc_span parts[3];
    const char *const *word = bare->word;
    const bool pair = bare->count == 2 && tc_span_split_sizes(parts, tc_span_of(word[0])) == 1 &&
                      tc_span_split_sizes(parts, tc_span_of(word[1])) == 1;
    const bool spaced = bare->count % 2 && (bare->count < 3 || is_times(word[1])) &&
                        (bare->count < 5 || is_times(word[3]));
    if (!pair && !spaced)
        return tc_fail(s->error, TC_INVALID,
                       "unexpected %s; a board is written as 8x8, 8 8 or 2x3x4",
                       tc_span_quote(tc_span_of(word[bare->count - 1])).text);
    *board = s->out;
    for (size_t i = 0; i < bare->count; i++) {
        if (pair && i)
            *s->out++ = 'x';
        s->out = stpcpy(s->out, word[i]);
    }
    return TC_OK;
}

static tc_status read_line(splitter *s, tc_setting *list, size_t *count)
{
    bare_words bare = {.count = 0};
    while (has_word(s)) {
        char *word;
        TC_TRY(read_word(s, &word));
        if (word[0] == '-' && word[1] == '-')
            TC_TRY(read_option(s, &list[(*count)++], word + 2));
        else if (bare.count < sizeof bare.word / sizeof *bare.word)
            bare.word[bare.count++] = word;
        else
            return tc_fail(s->error, TC_INVALID, "unexpected %s after the board",
                           tc_span_quote(tc_span_of(word)).text);
    }
    if (!bare.count)
        return TC_OK;
    list[*count].name = names[TC_KEY_BOARD];
    return join_board(s, &bare, &list[(*count)++].value);
}

tc_status tc_settings_split(tc_setting **list, size_t *count, const char *line, tc_error *error)
{
    /* An option takes at least four characters, and a word is written at most twice. */
    const size_t length = strlen(line), most = length / 4 + 2;
    *count = 0;
    *list = tc_alloc(most * sizeof **list + 2 * (length + 1), 1);
    if (!*list)
        return tc_out_of_memory(error);
    splitter s = {line, (char *)(*list + most), error};
    const tc_status status = read_line(&s, *list, count);
    if (status != TC_OK) {
        tc_free(*list);
        *list = NULL;
    }
    return status;
}
