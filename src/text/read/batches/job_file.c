/* Reads the lines of a batch as text: titles, a header, the number of jobs, and then the jobs, of
 * which it makes command lines. */
#include "problem/problem.h"
#include "text/read/batches/batches.h"

#define COLUMN(key) (&tc_option_table[TC_KEY_##key])

/* The column that holds a job's options as they would be typed. */
static const tc_option typed_options = {.name = "options", .argument = "OPTIONS"};

/* ---- Columns ---- */

/* A remark in brackets, as in "rows (m)", is no part of the title, which is cut short there. */
static const tc_option *column_titled(char *title)
{
    title[strcspn(title, "([")] = '\0';
    if (tc_is_title(title, "m rows height"))
        return COLUMN(M);
    if (tc_is_title(title, "n cols columns width"))
        return COLUMN(N);
    for (const tc_option *option = tc_option_table; option->group <= TC_OF_JOB; option++)
        if (option->help && tc_is_title(title, option->name))
            return option;
    return tc_is_title(title, "options") ? &typed_options : NULL;
}

static size_t times_named(const tc_job_file *file, const tc_option *column)
{
    size_t times = 0;
    for (size_t i = 0; i < file->width; i++)
        times += file->columns[i] == column;
    return times;
}

/* Takes the last record's fields as the columns. False unless they name one board. */
static bool take_columns(tc_job_file *file)
{
    bool has_file = false;
    const size_t width = file->reader.separator == '\t' ? file->reader.count : file->reader.written;
    file->width = width < TC_MAX_COLUMNS ? width : TC_MAX_COLUMNS;
    for (size_t i = 0; i < file->width; i++) {
        file->columns[i] = column_titled(file->reader.fields[i].text);
        has_file |= tc_names_board_file(file->columns[i]);
    }
    const size_t m = times_named(file, COLUMN(M)), n = times_named(file, COLUMN(N)),
                 boards = times_named(file, COLUMN(BOARD));
    if (!boards && (file->of_family || has_file))
        return m <= n && (n == 1 || (!n && file->fixed && times_named(file, NULL) < file->width));
    return !file->of_family && m == n && m + boards == 1;
}

tc_status tc_job_file_fix(tc_job_file *file, const char *names, tc_error *error)
{
    file->fixed = true;
    tc_buffer_add_text(&file->reader.text, names);
    TC_TRY(strchr(names, '"') ? TC_OK : tc_record_cut_again(&file->reader, error));
    bool sound = file->reader.count && take_columns(file) && file->width == file->reader.written;
    for (size_t i = 0; i < file->width; i++)
        sound &= file->columns[i] || !*file->reader.fields[i].text;
    return sound ? TC_OK
                 : tc_fail(error, TC_INVALID,
                           "--columns %s must name %s; it may add options, or any option of a line "
                           "such as mod or tiles, and an empty name skips a column",
                           tc_quote(names).text,
                           file->of_family ? "n, or m and n"
                                           : "m and n, or board, region, graph or exact-cover");
}

/* A column such as "weight" or "total" is as likely to hold data as to give an option. */
static tc_status read_header(tc_job_file *file, tc_error *error)
{
    const tc_record_reader *r = &file->reader;
    const char *name = tc_lines_name(r->lines);
    if (!take_columns(file) || r->count > file->width)
        return tc_refuse_line(name, r->line, error,
                              "a header has up to 64 columns, and names %s; or give --columns",
                              file->of_family ? "n, or m and n" : "m and n, or board");
    for (size_t i = 0; i < r->count; i++) {
        const tc_option *column = file->columns[i];
        if (column && !tc_is_title(column->name, "m n board mod tiles orient wrap hole by method "
                                                 "lattice options"))
            return tc_refuse_line(name, r->line, error,
                                  "the column \"%s\" could be data or the option --%s; list the "
                                  "columns in --columns, with an empty name for each to be skipped",
                                  column->name, column->name);
    }
    /* A row that is kept is meant to have other columns, but a count that lacks its modulus would
     * pass for right. */
    for (size_t i = 0; i < r->count; i++) {
        const bool is_modulus = tc_is_title(r->fields[i].text, "modulus modulo p prime");
        if (!file->columns[i] && *r->fields[i].text && (is_modulus || !file->keeps_rows))
            tc_note(file->options, "%s:%" PRIu64 ": ignoring the column %s%s", name, r->line,
                    tc_quote(r->fields[i].text).text,
                    is_modulus ? "; a modulus is titled mod" : "");
    }
    return TC_OK;
}

/* ---- Jobs ---- */

/* Rewrites a whole number as its digits alone: 8.0 is 8. */
static tc_status drop_point(char *cell, tc_error *error)
{
    const tc_number number = tc_read_number(cell);
    if (number.kind == TC_AMBIGUOUS)
        return tc_fail(error, TC_INVALID, "%s is ambiguous; write it with no point or comma",
                       tc_quote(cell).text);
    if (number.kind != TC_WHOLE || number.negative || number.zeros)
        return TC_OK;
    for (const char *at = number.digits.start; at < number.digits.end; at++)
        if (tc_is_digit(*at))
            *cell++ = *at;
    *cell = '\0';
    return TC_OK;
}

static void add_words(tc_job_file *file, const char *words)
{
    tc_buffer_add_text(&file->command, words);
    tc_buffer_add(&file->command, " ", 1);
}

/* A size is one word, whatever blanks it has. */
static void add_size(tc_job_file *file, const char *size)
{
    if (strpbrk(size, " \t\n"))
        tc_buffer_format(&file->command, "'%s' ", size);
    else
        add_words(file, size);
}

/* Moves any options at the end of a cell to the command. */
static void take_options(tc_job_file *file, char *cell)
{
    char *options = cell;
    while ((options = strchr(options, '-')) &&
           !(tc_starts_option(options) && (options == cell || tc_is_blank(options[-1]))))
        options++;
    if (!options)
        return;
    add_words(file, options);
    while (options > cell && tc_is_blank(options[-1]))
        options--;
    *options = '\0';
}

/* With no columns, every field is a word of the board. */
static tc_status read_job(tc_job_file *file, tc_error *error)
{
    const char *m = "", *n = "";
    memset(file->cells, 0, file->width * sizeof *file->cells);
    for (size_t i = 0; i < file->reader.count; i++) {
        char *cell = file->reader.fields[i].text;
        const tc_option *beyond = file->width ? &typed_options : COLUMN(BOARD);
        const tc_option *column = i < file->width ? file->columns[i] : beyond;
        if (column || (file->reader.separator == ' ' && tc_starts_option(cell)))
            take_options(file, cell);
        /* The sums under a spreadsheet's columns look like one more job. */
        if (!column && !file->fixed && tc_is_title(cell, "total totals grandtotal sum"))
            return tc_fail(error, TC_INVALID,
                           "%s marks a row of totals; delete it, or if it is a job give --columns",
                           tc_quote(cell).text);
        if (!column || !*cell)
            continue;
        TC_TRY(column == COLUMN(HOLE) ? TC_OK : drop_point(cell, error));
        if (column == &typed_options)
            return tc_fail(error, TC_INVALID,
                           "unexpected %s; the named columns have no place for it",
                           tc_quote(cell).text);
        if (column == COLUMN(M))
            m = cell;
        else if (column == COLUMN(N))
            n = cell;
        else if (column == COLUMN(BOARD))
            add_words(file, cell);
        else
            file->cells[i] = cell;
    }
    if (!*m != !*n && times_named(file, COLUMN(M)) && !strpbrk(m, "xX:"))
        return tc_fail(error, TC_INVALID,
                       "the cell of column %s is empty; the columns m and n each need one size",
                       *m ? "n" : "m");
    add_size(file, m);
    add_size(file, n);
    return file->command.failed ? tc_out_of_memory(error) : TC_OK;
}

/* ---- What comes before the first job ---- */

/* As a size, a figure or an option does, even if it is mistyped: 8, (8), aztek:3 or O8x8. */
static bool starts_like_job(const char *text)
{
    const size_t word = strcspn(text += strspn(text, "(+-."), " \t");
    for (size_t i = 1; i + 1 < word; i++)
        if (tc_is_digit(text[i + 1]) &&
            (text[i] == ':' || (text[i] == 'x' && tc_is_digit(text[i - 1]))))
            return true;
    return tc_is_digit(*text) || tc_is_error_value(text) || !strncmp(text, "\xef\xbc", 2);
}

static bool looks_like_job(const tc_job_file *file)
{
    const tc_record_reader *r = &file->reader;
    const char *first = r->fields->text, *last = r->fields[r->count - 1].text;
    for (size_t i = 0; i < r->count; i++) {
        const char *cell = r->fields[i].text, *options = strstr(cell, "--");
        const bool is_size = file->width ? i < file->width && file->columns[i] &&
                                               file->columns[i] <= COLUMN(N) &&
                                               file->columns[i] != &typed_options
                                         : !*first;
        if ((options && tc_starts_option(options)) || ((!i || is_size) && starts_like_job(cell)))
            return true;
    }
    return (r->count == 2 && tc_is_oeis_id(first) && strlen(first) == 7 && tc_is_digit(*last)) ||
           (file->separator && strpbrk(r->text.text, TC_DIGITS));
}

/* Words with only blanks between them must all be titles, or "board sizes" would be a header. */
static bool looks_like_header(const tc_record_reader *r)
{
    size_t known = 0;
    for (size_t i = 0; i < r->count; i++)
        known += column_titled(r->fields[i].text) != NULL;
    return r->separator == ' ' ? known == r->count : known > 0;
}

static tc_status read_heading(tc_job_file *file, tc_line_kind *kind, tc_error *error)
{
    tc_record_reader *r = &file->reader;
    int64_t count;
    if (r->count == 1 && !file->has_count && !file->of_family &&
        (r->written == 1 || !file->separator || r->separator == ' ') &&
        tc_read_whole(&count, r->fields->text) && count >= 0) {
        file->has_count = true;
        file->count = (uint64_t)count;
        *kind = TC_LINE_SKIPPED;
    } else if (looks_like_job(file)) {
        return TC_OK;
    } else if (!file->separator && looks_like_header(r)) {
        *kind = TC_LINE_HEADER;
        file->separator = r->separator;
        return file->fixed ? TC_OK : read_header(file, error);
    } else if (!file->width || times_named(file, COLUMN(N)) || times_named(file, COLUMN(BOARD))) {
        tc_note(file->options, "%s:%" PRIu64 ": skipping the title %s", tc_lines_name(r->lines),
                r->line, tc_quote(r->text.text).text);
        file->has_title = true;
        *kind = TC_LINE_SKIPPED;
    }
    return tc_record_cut_again(r, error);
}

tc_status tc_job_file_read(tc_job_file *file, const char *line, tc_line_kind *kind, tc_error *error)
{
    tc_record_reader *r = &file->reader;
    r->separator = (char)(file->separator == ' ' ? 0 : file->separator);
    r->options_field = file->width ? file->width : 1;
    r->header_width = file->width;
    r->starts_with_label = file->width && !file->columns[0];
    *kind = TC_LINE_SKIPPED;
    TC_TRY(tc_record_cut(r, line, error));
    if (!r->count && !r->fault)
        return TC_OK;
    /* A row may lack the header's separator, and the cell of a lone column may be "2 x 4". */
    if (file->width > 1 ? r->written == 1 && !r->fault : file->width && r->separator == ' ') {
        r->separator = file->width > 1 ? '\0' : '\t';
        TC_TRY(tc_record_cut_again(r, error));
    }
    *kind = TC_LINE_JOB;
    if (!file->jobs && r->count && !(r->fault && (file->width || strchr(r->text.text, '\n'))))
        TC_TRY(read_heading(file, kind, error));
    if (*kind != TC_LINE_JOB)
        return TC_OK;
    file->jobs++;
    tc_buffer_truncate(&file->command, 0);
    return r->fault ? tc_fail(error, TC_INVALID, "%s", r->fault) : read_job(file, error);
}
