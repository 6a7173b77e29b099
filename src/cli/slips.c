/* Mends the usual slips in a line that was refused, to show the line that was meant. */
#include "cli/cli.h"

#define DIGITS "0123456789"

typedef struct mender {
    char line[512];
    const char *command, *missing; /* the one that the line names; or one that it needs */
    const tc_option *option;       /* the last */
    bool wants_value, has_board, has_unknown_tile;
} mender;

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
           (length > 2 && edit_distance(word, length, name) <= (length > 4 ? 2 : 1));
}

static const char *command_like(const char *word)
{
    if (!strcmp(word, "draw") || !strcmp(word, "show") || !strcmp(word, "random"))
        return *word == 'r' ? "sample" : "list";
    for (const tc_command *const *command = tc_commands; *command; command++)
        if (resembles(word, strlen(word), (*command)->name))
            return (*command)->name;
    return word;
}

static const tc_option *option_like(const char *word)
{
    const char *name = word + strspn(word, "-");
    const size_t length = strcspn(name, "=");
    const tc_option *option = tc_option_find(name, length);
    for (size_t i = 0; !option && name > word && tc_option_at(i); i++)
        option = resembles(name, length, tc_option_at(i)->name) ? tc_option_at(i) : NULL;
    return option && option->help ? option : NULL;
}

/* Adds a word, with `cut` characters at `at` replaced by `patch`. */
static void add_word(mender *m, const char *word, const char *at, size_t cut, const char *patch)
{
    const char *quote = strpbrk(word, " \"#$&()*;<>?[\\`{|~") ? "'" : "";
    const size_t length = strlen(m->line);
    snprintf(m->line + length, sizeof m->line - length, " %s%.*s%s%s%s", quote, (int)(at - word),
             word, patch, at + cut, quote);
}

/* A domino or a monomino is one tile, and larger polyominoes come as a set, which ends in -oes. */
static void mend_tiles(mender *m, const char *list)
{
    for (const char *at = list; (at = strstr(at, "omino")); at++) {
        const bool is_one = at > list && (at[-1] == 'd' || at[-1] == 'n');
        if (at[5] == 's' || (!is_one && at[5] != 'e')) {
            add_word(m, list, at + 5, at[5] == 's', is_one ? "" : "es");
            return;
        }
    }
    add_word(m, list, list, 0, "");
}

static void mend_operand(mender *m, const char *word, const char *next)
{
    const char *mark = word + strspn(word, DIGITS), *dots = strstr(word, "..");
    const bool is_pair = mark > word && *mark && mark[1] && !mark[1 + strspn(mark + 1, DIGITS)];
    const bool is_range = dots && dots > word && !strchr(word, '/');
    const char *times = is_range ? strchr(dots, 'x') : NULL;
    m->has_board |= next && *next != '-';
    if (is_pair && *mark == ',' && m->option && !strcmp(m->option->name, "hole"))
        add_word(m, word, m->has_board ? word : mark, !m->has_board,
                 m->has_board ? "--hole " : "x");
    else if (is_pair && strchr("-:,", *mark) &&
             (!strcmp(m->command, "seq") || !strcmp(m->command, "table")))
        add_word(m, word, mark, 1, "..");
    else
        add_word(m, word, times ? times : word, times != NULL, times ? " " : "");
    if (is_range && !*m->command)
        m->missing = times || *m->missing ? " table" : " seq";
    m->has_board = true;
}

static void mend_word(mender *m, const char *word, const char *next)
{
    const tc_option *option = option_like(word);
    const bool is_value = m->wants_value;
    m->wants_value = false;
    if (is_value && m->has_unknown_tile && !strcmp(m->option->name, "tiles")) {
        mend_tiles(m, word);
    } else if (is_value || (!option && *word == '-')) {
        add_word(m, word, word, 0, "");
    } else if (!m->has_board && !*m->command && cli_command_named(command_like(word))) {
        m->command = command_like(word);
        add_word(m, word, word, strlen(word), m->command);
    } else if (!strcmp(word, "by") && next && !next[strspn(next, DIGITS)]) {
        add_word(m, word, word, strlen(word), "x");
    } else if (option) {
        char name[32];
        snprintf(name, sizeof name, "--%s", option->name);
        add_word(m, word, word, strcspn(word, "="), name);
        m->option = option;
        m->wants_value = option->argument && !strchr(word, '=');
    } else {
        mend_operand(m, word, next);
    }
}

void cli_suggest(tc_cli *cli, char **words)
{
    char *message = cli->error.message, *advice = strstr(message, "; see tilecount");
    mender typed = {""}, meant = {"", "", "", .has_unknown_tile = strstr(message, "unknown tile")};
    for (; *words; words++) {
        add_word(&typed, *words, *words, 0, "");
        mend_word(&meant, *words, words[1]);
    }
    const bool is_cut_short = strlen(meant.line) + 1 == sizeof meant.line;
    if (!is_cut_short && (*meant.missing || strcmp(typed.line, meant.line) != 0))
        cli_set_message(cli, "%.*s; did you mean: tilecount%s%s",
                        (int)(advice ? (size_t)(advice - message) : strlen(message)), message,
                        meant.missing, meant.line);
}
