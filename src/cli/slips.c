/* Mends the usual slips in a line that was refused, to show the line that was meant. */
#include <ctype.h>

#include "cli/cli.h"

enum { MAX_WORDS = 64, MAX_LENGTH = 200 };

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

/* Mends "--tile" and "-tiles", and returns the option that the word now names, if any. */
static const tc_option *mend_option(char *mended, const char *word)
{
    const char *name = word + strspn(word, "-");
    const size_t length = strcspn(name, "=");
    const tc_option *option = tc_option_find(name, length);
    for (size_t i = 0; !option && name > word && tc_option_at(i); i++)
        option = resembles(name, length, tc_option_at(i)->name) ? tc_option_at(i) : NULL;
    if (!option || !option->help)
        return NULL;
    snprintf(mended, MAX_LENGTH, "--%s%s", option->name, name + length);
    return name[length] ? NULL : option;
}

static bool names_tiles(const char *list)
{
    tc_problem *problem;
    const tc_status status = tc_problem_new(&problem, &(tc_setting){"tiles", list}, 1, NULL);
    tc_problem_free(problem);
    return status == TC_OK;
}

/* Tries each plural as a singular, and as one in -oes. */
static void mend_tiles(char *mended, const char *list)
{
    static const char *const endings[][2] = {
        {"os", "o"}, {"os", "oes"}, {"oes", "o"}, {"o", "oes"}};
    char trial[MAX_LENGTH];
    for (size_t i = 0; i < sizeof endings / sizeof *endings && !strchr(list, '@'); i++)
        for (const char *at = list; (at = strstr(at, endings[i][0])) && !names_tiles(mended);
             at++) {
            snprintf(trial, sizeof trial, "%.*s%s%s", (int)(at - list), list, endings[i][1],
                     at + strlen(endings[i][0]));
            if (names_tiles(trial))
                memcpy(mended, trial, sizeof trial);
        }
}

/* Whether the word is two numbers with this mark between them. */
static bool is_pair(const char *word, char mark)
{
    const size_t first = strspn(word, "0123456789");
    return first && word[first] == mark && word[first + 1] &&
           !word[first + 1 + strspn(word + first + 1, "0123456789")];
}

typedef struct mended_line {
    char words[MAX_WORDS][MAX_LENGTH];
    const char *command, *mark[MAX_WORDS]; /* a command that is missing; what goes before a word */
    size_t count;
} mended_line;

static void mend_operand(mended_line *line, const char *word, const char *command, bool after_hole,
                         bool has_board)
{
    char *mended = line->words[line->count];
    const bool takes_ranges = !strcmp(command, "seq") || !strcmp(command, "table");
    const char *dots = strstr(word, ".."), *times = dots ? strchr(dots, 'x') : NULL;
    if (is_pair(word, ',') && after_hole && has_board)
        line->mark[line->count] = "--hole ";
    else if (is_pair(word, ',') && after_hole)
        *strchr(mended, ',') = 'x';
    else if (takes_ranges && (is_pair(word, '-') || is_pair(word, ':') || is_pair(word, ',')))
        snprintf(mended, MAX_LENGTH, "%.*s..%s", (int)strcspn(word, "-:,"), word,
                 strpbrk(word, "-:,") + 1);
    if (!dots || *word == '.' || strchr(word, '/'))
        return;
    if (times && times - word < MAX_LENGTH - 1 && line->count + 1 < MAX_WORDS) {
        mended[times - word] = '\0';
        snprintf(line->words[++line->count], MAX_LENGTH, "%s", times + 1);
    }
    if (!*command)
        line->command = times || line->command ? "table" : "seq";
}

static void mend(mended_line *line, char **words)
{
    const char *command = "";
    const tc_option *last = NULL;
    size_t operands = 0;
    for (; *words && line->count < MAX_WORDS; words++, line->count++) {
        char *mended = line->words[line->count];
        snprintf(mended, MAX_LENGTH, "%s", *words);
        const bool is_command =
            !operands && !*command && tc_cli_command_named(command_like(*words));
        const bool is_times = !strcmp(*words, "by") && words[1] &&
                              isdigit((unsigned char)*words[1]) && !strchr(words[1], 'x');
        const tc_option *option = is_command || is_times ? NULL : mend_option(mended, *words);
        if (is_times) {
            snprintf(mended, MAX_LENGTH, "x");
        } else if (is_command) {
            snprintf(mended, MAX_LENGTH, "%s", command = command_like(*words));
        } else if (option && option->argument && words[1] && line->count + 1 < MAX_WORDS) {
            snprintf(line->words[++line->count], MAX_LENGTH, "%s", *++words);
            if (!strcmp(option->name, "tiles"))
                mend_tiles(line->words[line->count], *words);
        } else if (!option && **words != '-') {
            mend_operand(line, *words, command, last && !strcmp(last->name, "hole"),
                         operands++ || (words[1] && *words[1] != '-'));
        }
        last = option ? option : last;
    }
}

void tc_cli_suggest(tc_invocation *invocation, char **words)
{
    size_t count = 0;
    for (; words[count]; count++)
        if (count + 1 == MAX_WORDS || strlen(words[count]) + 20 > MAX_LENGTH)
            return;
    mended_line line = {0};
    mend(&line, words);
    bool changed = line.command || line.count != count;
    for (size_t i = 0; i < count && !changed; i++)
        changed = line.mark[i] || strcmp(line.words[i], words[i]) != 0;
    if (!changed)
        return;
    char *advice = strstr(invocation->error.message, "; see tilecount");
    if (advice)
        *advice = '\0';
    tc_cli_set_message(invocation, "%s; did you mean: tilecount%s%s", invocation->error.message,
                       line.command ? " " : "", line.command ? line.command : "");
    for (size_t i = 0; i < line.count; i++) {
        const char *quote = strpbrk(line.words[i], " \"#$&()*;<>?[\\`{|~") ? "'" : "";
        tc_cli_set_message(invocation, "%s %s%s%s%s", invocation->error.message,
                           line.mark[i] ? line.mark[i] : "", quote, line.words[i], quote);
    }
}
