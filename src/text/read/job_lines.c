/* Reads the lines of a batch as text: titles, a header, a case count, and then jobs. */
#include "text/read/job_lines.h"

#include "base/error.h"
#include "text/read/fields.h"

#define DIGITS "0123456789"

/* ---- Headers ---- */

/* What each column holds, and the names that it goes by. */
static const struct {
    const char *meaning, *names;
} known_columns[] = {{"m", "m rows row height h"},
                     {"n", "n cols columns col column width w"},
                     {"board", "board size job"},
                     {"options", "options"},
                     {"mod", "mod modulus modulo p prime"},
                     {"tiles", "tiles tile"},
                     {"orient", "orient"},
                     {"wrap", "wrap"},
                     {"hole", "hole"},
                     {"by", "by"},
                     {"method", "method"}};

/* A remark in brackets, as in "rows (m)", is no part of the name. */
static const char *meaning_of(const char *field)
{
    const tc_span name = tc_span_trim((tc_span){field, field + strcspn(field, "([")});
    for (size_t i = 0; i < sizeof known_columns / sizeof *known_columns; i++) {
        tc_span alias, rest = tc_span_of(known_columns[i].names);
        for (bool more = true; more;) {
            more = tc_span_cut(&alias, &rest, " ");
            if (tc_span_length(alias) == tc_span_length(name) &&
                tc_same_start(alias.start, name.start, tc_span_length(name)))
                return known_columns[i].meaning;
        }
    }
    return NULL;
}

static size_t times_named(const char *const *columns, size_t count, const char *meaning)
{
    size_t times = 0;
    for (size_t i = 0; i < count; i++)
        times += columns[i] && strcmp(columns[i], meaning) == 0;
    return times;
}

static bool names_one_board(const tc_job_lines *reader, const char *const *columns, size_t count)
{
    const size_t m = times_named(columns, count, "m"), n = times_named(columns, count, "n");
    if (reader->of_family)
        return m <= 1 && n == 1 && !times_named(columns, count, "board");
    return m == n && m + times_named(columns, count, "board") == 1;
}

/* Words with only spaces between them are a header only if all are known, or a title such as
 * "board sizes" would be one. */
static bool read_header(tc_job_lines *reader, char *line)
{
    const char *columns[TC_MAX_COLUMNS];
    size_t count = 0;
    tc_line_cutter fields = tc_cut_line(line);
    tc_buffer_truncate(&reader->ignored, 0);
    for (const char *field; count < TC_MAX_COLUMNS && (field = tc_next_field(&fields, false));) {
        columns[count] = meaning_of(field);
        if (!columns[count++] && *field)
            tc_buffer_format(&reader->ignored, "%s%s", reader->ignored.length ? ", " : "",
                             tc_span_quote(tc_span_of(field)).text);
    }
    if (!names_one_board(reader, columns, count) ||
        (fields.separator == ' ' && reader->ignored.length))
        return false;
    if (!reader->columns_fixed) {
        memcpy(reader->columns, columns, count * sizeof *columns);
        reader->column_count = count;
    }
    reader->separator = fields.separator;
    return true;
}

static char *copy_line(tc_job_lines *reader, const char *line)
{
    tc_buffer_truncate(&reader->scratch, 0);
    tc_buffer_add_text(&reader->scratch, line);
    return reader->scratch.failed ? NULL : reader->scratch.text;
}

tc_status tc_job_lines_set_columns(tc_job_lines *reader, const char *names, tc_error *error)
{
    char *copy = copy_line(reader, names);
    const bool understood = copy && read_header(reader, copy);
    if (!copy || reader->ignored.failed)
        return tc_out_of_memory(error);
    if (!understood || reader->ignored.length)
        return tc_fail(error, TC_INVALID,
                       "--columns %s must name m and n, or board; it may add mod, tiles, orient, "
                       "wrap, hole, by, method and options, and an empty name skips a column",
                       tc_span_quote(tc_span_of(names)).text);
    reader->columns_fixed = true;
    reader->separator = 0;
    return TC_OK;
}

/* ---- Jobs ---- */

static tc_status tidy_number(char *number, tc_error *error)
{
    if (tc_drop_decimal_mark(number))
        return TC_OK;
    return tc_fail(error, TC_INVALID, "%s is ambiguous; write it with no point or comma",
                   tc_span_quote(tc_span_of(number)).text);
}

/* Moves any options at the end of a field to the job's own. */
static void take_options(tc_job_lines *reader, char *field)
{
    char *options = tc_find_options(field);
    if (*options)
        tc_buffer_format(&reader->options, " %s", options);
    while (options > field && tc_is_blank(options[-1]))
        options--;
    *options = '\0';
}

/* The value is one word, whatever it holds. */
static void add_option(tc_job_lines *reader, const char *name, const char *value)
{
    tc_buffer_add_text(&reader->options, " --");
    tc_buffer_add_text(&reader->options, name);
    tc_buffer_add_text(&reader->options, "=");
    for (;;) {
        const size_t plain = strspn(value, DIGITS);
        tc_buffer_add(&reader->options, value, plain);
        value += plain;
        if (!*value)
            return;
        tc_buffer_add(&reader->options, (const char[]){'\\', *value++}, 2);
    }
}

static void add_sizes(tc_job_lines *reader, const char *m, const char *n)
{
    tc_buffer_add_text(&reader->board, m);
    tc_buffer_add_text(&reader->board, "x");
    tc_buffer_add_text(&reader->board, n);
}

static bool is_one_size(const char *word)
{
    tc_span parts[3];
    return tc_span_split_sizes(parts, tc_span_of(word)) == 1 && !strchr(word, ':');
}

static bool is_times(const char *word)
{
    return tc_same_word(word, "x") || !strcmp(word, "\xc3\x97");
}

static tc_status join_words(tc_job_lines *reader, char *const *words, size_t count, tc_error *error)
{
    if (count == 2 && is_one_size(words[0]) && is_one_size(words[1])) {
        if (!strpbrk(words[1], DIGITS))
            return tc_fail(error, TC_INVALID, "\"%.40s %.40s\" needs a second size, as in 8x8",
                           words[0], words[1]);
        add_sizes(reader, words[0], words[1]);
        return TC_OK;
    }
    if (count == 3 && strchr(DIGITS, *words[1]) && is_one_size(words[0]))
        return tc_fail(error, TC_INVALID,
                       "three numbers are ambiguous; name them with a header or --columns m,n,mod, "
                       "or write a box as 2x3x4");
    for (size_t i = 0; i < count; i++) {
        if (i % 2 && !is_times(words[i]))
            return tc_fail(error, TC_INVALID,
                           "unexpected %s; a job is M N or a board, then options",
                           tc_span_quote(tc_span_of(words[i])).text);
        tc_buffer_add_text(&reader->board, words[i]);
    }
    return TC_OK;
}

static tc_status read_unnamed(tc_job_lines *reader, char *line, tc_error *error)
{
    char *words[6];
    size_t count = 0;
    tc_line_cutter fields = tc_cut_line(line);
    reader->last_separator = fields.separator;
    for (char *field; (field = tc_next_field(&fields, true));) {
        take_options(reader, field);
        char *rest;
        for (char *word = strtok_r(field, " \t", &rest); word && count < 6;
             word = strtok_r(NULL, " \t", &rest)) {
            TC_TRY(tidy_number(word, error));
            words[count++] = word;
        }
    }
    return join_words(reader, words, count, error);
}

static tc_status read_named(tc_job_lines *reader, char *line, tc_error *error)
{
    const char *m = "", *n = "";
    tc_line_cutter fields = tc_cut_line_by(line, reader->separator);
    reader->last_separator = fields.separator;
    char *field;
    for (size_t i = 0;
         (field = tc_next_field(&fields, i + 1 >= reader->column_count || fields.separator == ' '));
         i++) {
        if (i < reader->column_count && !reader->columns[i])
            continue;
        take_options(reader, field);
        const char *meaning = i < reader->column_count ? reader->columns[i] : "options";
        if (!*field)
            continue;
        if (strcmp(meaning, "options") == 0)
            return tc_fail(error, TC_INVALID,
                           "unexpected %s; the named columns have no place for it",
                           tc_span_quote(tc_span_of(field)).text);
        if (strcmp(meaning, "hole") != 0)
            TC_TRY(tidy_number(field, error));
        if (strcmp(meaning, "board") == 0)
            tc_buffer_add_text(&reader->board, field);
        else if (!meaning[1])
            *(*meaning == 'm' ? &m : &n) = field;
        else
            add_option(reader, meaning, field);
    }
    if (!*m && !*n)
        return TC_OK;
    if (*n ? reader->of_family && !times_named(reader->columns, reader->column_count, "m")
           : !is_one_size(m)) {
        tc_buffer_add_text(&reader->board, *n ? n : m);
        return TC_OK;
    }
    if (!*m || !*n)
        return tc_fail(error, TC_INVALID,
                       "the cell of column %s is empty; the columns m and n each need one size",
                       *m ? "n" : "m");
    if (!is_one_size(m) || !is_one_size(n))
        return tc_fail(error, TC_INVALID, "the columns m and n each need one size");
    add_sizes(reader, m, n);
    return TC_OK;
}

/* ---- Lines ---- */

static bool starts_like_job(const char *text)
{
    if (tc_same_start(text, "aztec:", 6) || tc_same_start(text, "triangle:", 9) ||
        tc_same_start(text, "hexagon:", 8) || (text[0] == '-' && text[1] == '-' && text[2] >= 'a'))
        return true;
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] == 0xef && bytes[1] == 0xbc && bytes[2] >= 0x90 && bytes[2] <= 0x99)
        return true; /* a full-width digit */
    text += strspn(text, "(");
    return tc_is_digit(text[*text && strchr("+-.", *text)]);
}

static bool read_case_count(tc_job_lines *reader, char *text)
{
    char *end = text + strspn(text, DIGITS ".");
    if (reader->has_case_count || reader->of_family || end[strspn(end, " \t,;\"")])
        return false;
    /* Under a header that has separators, a lone number is a row whose other cells are empty. */
    if (reader->separator == '\t' || (reader->separator && *end == reader->separator))
        return false;
    const char after = *end;
    *end = '\0';
    reader->has_case_count =
        tc_drop_decimal_mark(text) && tc_parse_uint64(&reader->case_count, text, NULL) == TC_OK;
    *end = after;
    return reader->has_case_count;
}

/* A '#' after a blank starts a comment, unless it is the value of --cells. */
static void drop_comment(char *line)
{
    if (!strchr(line, '#'))
        return;
    bool quoted = false;
    const char *word = line;
    for (char *at = line; *at; at++) {
        quoted ^= *at == '"' || *at == '\'';
        if (quoted || at == line || !tc_is_blank(at[-1]) || tc_is_blank(*at))
            continue;
        if (*at == '#' && strncmp(word, "--cells ", 8) != 0) {
            *at = '\0';
            return;
        }
        word = at;
    }
}

/* What a spreadsheet leaves in a cell whose formula failed. */
static bool is_error_value(const char *text)
{
    static const char *const values[] = {"#REF!", "#N/A",   "#VALUE!", "#DIV/0!", "#NAME?",
                                         "#NUM!", "#NULL!", "#SPILL!", "#CALC!",  "#ERROR!"};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        if (strncmp(text, values[i], strlen(values[i])) == 0)
            return true;
    return false;
}

static tc_status read_line(tc_job_lines *reader, char *line, tc_line_kind *kind, tc_error *error)
{
    char *text = line;
    while (text += strspn(text, " \t,;\""), strncmp(text, "\xc2\xa0", 2) == 0)
        text += 2;
    *kind = TC_LINE_BLANK;
    const bool is_cell = *text == '#' && (is_error_value(text) ||
                                          (reader->column_count && text > line && text[-1] == '"'));
    if (!*text || (*text == '#' && !is_cell) || strncmp(text, "```", 3) == 0)
        return TC_OK;
    drop_comment(line + strspn(line, " \t"));
    /* Under a header, a line with a number in it is a row, however it starts. */
    const bool row = reader->column_count && strpbrk(text, DIGITS) &&
                     (!reader->columns_fixed || !reader->columns[0]);
    if (reader->jobs == 0 && !row && !is_cell && !starts_like_job(text)) {
        *kind = read_header(reader, line) ? TC_LINE_HEADER : TC_LINE_TITLE;
        return TC_OK;
    }
    *kind = TC_LINE_CASE_COUNT;
    if (reader->jobs == 0 && read_case_count(reader, text))
        return TC_OK;
    *kind = TC_LINE_JOB;
    reader->jobs++;
    return reader->column_count ? read_named(reader, line, error)
                                : read_unnamed(reader, line, error);
}

tc_status tc_job_lines_read(tc_job_lines *reader, const char *line, tc_line_kind *kind,
                            tc_error *error)
{
    char *copy = copy_line(reader, line);
    tc_buffer_truncate(&reader->board, 0);
    tc_buffer_truncate(&reader->options, 0);
    tc_buffer_add_text(&reader->board, "");
    tc_buffer_add_text(&reader->options, "");
    *kind = TC_LINE_BLANK;
    const tc_status status = copy ? read_line(reader, copy, kind, error) : TC_OK;
    if (!copy || reader->board.failed || reader->options.failed || reader->ignored.failed)
        return tc_out_of_memory(error);
    return status;
}

void tc_job_lines_clear(tc_job_lines *reader)
{
    tc_buffer_clear(&reader->board);
    tc_buffer_clear(&reader->options);
    tc_buffer_clear(&reader->ignored);
    tc_buffer_clear(&reader->scratch);
}
