/* The one reader of records. The first record fixes the separator: a tab, a semicolon or a comma,
 * the first of these that it has, or else blanks. Quotes follow RFC 4180. A # that starts a line or
 * follows a blank starts a comment. How a line is cut never depends on a later one. */
#include "text/read/record_reader.h"

#define BLANKS " \t"
#define ANY_SEPARATOR BLANKS ";,"

enum { MOST_EXPONENT = 999 };

static bool is_among(char c, const char *set)
{
    while (*set && *set != c)
        set++;
    return *set;
}

/* The cells are a copy of the text, in which the no-break spaces of a pasted page are plain. */
static void add_to_cells(tc_record_reader *r, const char *text)
{
    const size_t start = r->cells.length;
    tc_buffer_add_text(&r->cells, text);
    if (r->cells.failed)
        return;
    for (char *at = r->cells.text + start; (at = strchr(at, '\xc2')); at++)
        if (at[1] == '\xa0')
            at[0] = at[1] = ' ';
}

/* A line that cannot be read fails again in its turn. */
static bool add_next_line(tc_record_reader *r)
{
    char *line;
    if (tc_lines_next_whole(r->lines, &line, NULL) != TC_OK || !line)
        return false;
    const size_t start = r->text.length;
    tc_buffer_format(&r->text, "\n%s", line);
    add_to_cells(r, r->text.text + start);
    return !r->text.failed && !r->cells.failed;
}

/* Past the quotation that opens at `at`; or `at` if none does. */
static size_t skip_quotation(tc_record_reader *r, size_t at)
{
    const char *text = r->cells.text;
    if (text[at] == '\'' && r->has_brackets) {
        const char *close = strchr(text + at + 1, '\'');
        return close && strchr(ANY_SEPARATOR, close[1]) ? (size_t)(close + 1 - text) : at;
    }
    if (text[at] != '"')
        return at;
    for (at++;; text = r->cells.text) {
        at += strcspn(text + at, "\"");
        if (text[at] && text[at + 1] != '"')
            return at + 1;
        if (text[at]) {
            at += 2;
        } else if (!add_next_line(r)) {
            r->fault = "a quote is never closed";
            return at;
        }
    }
}

/* Where the fields may have spaces in them, "Room #3" is text, and so is a title "#". */
static bool starts_comment(const tc_record_reader *r, size_t at)
{
    const char *hash = r->cells.text + at;
    if (*hash != '#' || r->keeps_hashes || (at && !tc_is_blank(hash[-1])) ||
        tc_is_error_value(hash))
        return false;
    const bool is_label = at > 1 && tc_is_digit(hash[1]) &&
                          (hash[-1] == '\t' || tc_is_letter((unsigned char)hash[-2]));
    return r->separator == ' ' || !(is_label || is_among(hash[1], ",;"));
}

/* Options are quoted as in a shell, and # may be the value of --cells. */
static size_t end_of_options(const char *text, size_t at)
{
    const size_t start = at;
    for (char quote = '\0'; text[at]; at++)
        if (quote ? text[at] == quote : text[at] == '"' || text[at] == '\'')
            quote = (char)(quote ? '\0' : text[at]);
        else if (!quote && text[at] == '#' && tc_is_blank(text[at - 1]) &&
                 (at < start + 8 || strncmp(text + at - 8, "--cells ", 8) != 0))
            break;
    return at;
}

/* The stop, the comment or the line's end that follows the unquoted text at `at`. */
static size_t end_of_text(tc_record_reader *r, size_t at, const char *stops, bool takes_options)
{
    const char *text = r->cells.text;
    size_t depth = 0;
    for (const size_t start = at; text[at]; at++) {
        if (tc_is_digit(text[at]))
            continue;
        if (!depth && (is_among(text[at], stops) || starts_comment(r, at)))
            break;
        if (takes_options && tc_starts_option(text + at) &&
            (at == start || tc_is_blank(text[at - 1])))
            return end_of_options(text, at);
        if (r->has_brackets && is_among(text[at], "([{"))
            depth++;
        else if (depth && is_among(text[at], ")]}"))
            depth--;
    }
    r->fault = depth ? "a bracket is never closed" : r->fault;
    return at;
}

/* The strongest mark between two words. One that only ends the line counts if there is no other,
 * and a tab beside a comma or before the first word is a blank. */
static char find_separator(tc_record_reader *r)
{
    static const char by_strength[] = " ,;\t";
    const char *best = NULL;
    if (!strpbrk(r->cells.text, ",;\t\""))
        return ' ';
    for (size_t at = strspn(r->cells.text, BLANKS);;) {
        at = end_of_text(r, skip_quotation(r, at), ANY_SEPARATOR, r->options_field > 0);
        const size_t gap = strspn(r->cells.text + at, ANY_SEPARATOR);
        const char *mark = ";,\t ";
        while (mark[1] && !memchr(r->cells.text + at, *mark, gap))
            mark++;
        at += gap;
        if (!r->cells.text[at] || !gap || starts_comment(r, at))
            return (char)(best ? *best : *mark == '\t' ? ' ' : *mark);
        if (!best || strchr(by_strength, *mark) > best)
            best = strchr(by_strength, *mark);
    }
}

/* Finds the field that starts at `at`, and returns where it stops. */
static size_t find_field(tc_record_reader *r, tc_field *field, size_t at)
{
    const bool spaced = r->separator == ' ';
    const char stops[] = {r->separator, spaced ? '\t' : '\0', '\0'};
    size_t start = at;
    while (is_among(r->cells.text[start], r->separator == '\t' ? " " : BLANKS))
        start++;
    const size_t closed = skip_quotation(r, start);
    const bool takes_options = r->options_field && (spaced || r->written + 1 >= r->options_field);
    const bool options_follow =
        takes_options && closed > start && !strncmp(r->cells.text + closed, " --", 3);
    const size_t stop = options_follow ? closed : end_of_text(r, closed, stops, takes_options);
    const char *text = r->cells.text;
    /* A line of words may end in a comma or a semicolon, as those of nauty's listg do. */
    const bool is_last = spaced && stop && is_among(text[stop - 1], ",;") &&
                         strchr("#", text[stop + strspn(text + stop, BLANKS)]);
    size_t end = stop;
    while (end > closed && (text[end - 1] == r->separator ||
                            is_among(text[end - 1], is_last ? ANY_SEPARATOR : BLANKS)))
        end--;
    if (closed > start && end > closed && !r->fault)
        r->fault = "text follows a closing quote; write a quote within a field twice";
    *field = (tc_field){NULL, start, end, closed > start && !r->fault};
    return stop;
}

/* Makes the field a string where it lies, without its quotes. */
static void finish_field(tc_field *field, char *cells)
{
    char *text = cells + field->start, *end = cells + field->end;
    if (field->quoted) {
        const char quote = *text++, *close = end - 1;
        end = text;
        for (const char *at = text; at < close; at += *at == quote ? 2 : 1)
            *end++ = *at;
        while (end > text && tc_is_blank(end[-1]))
            end--;
    }
    *end = '\0';
    field->text = field->quoted ? text + strspn(text, BLANKS) : text;
}

/* "Job #A" may be a name. Under a header, a comment may be the cells that a row lacks. */
static bool may_hide_cells(const tc_record_reader *r, const char *comment)
{
    if (r->has_brackets && r->separator != ' ' && comment > r->cells.text + 1 &&
        tc_is_letter((unsigned char)comment[-2]) && tc_is_letter((unsigned char)comment[1]))
        return true;
    if (r->written >= r->header_width)
        return false;
    if (comment > r->cells.text + strspn(r->cells.text, BLANKS))
        return r->separator != ' ' && strchr(comment, r->separator);
    return r->starts_with_label && !tc_is_blank(comment[1]) && strpbrk(comment, TC_DIGITS) &&
           strpbrk(comment, ",;\t");
}

tc_status tc_record_cut_again(tc_record_reader *r, tc_error *error)
{
    const char fixed = r->separator;
    tc_buffer_truncate(&r->cells, 0);
    add_to_cells(r, r->text.failed ? "" : r->text.text);
    if (r->cells.failed)
        return tc_out_of_memory(error);
    r->separator = (char)(fixed ? fixed : find_separator(r));
    r->count = r->written = 0;
    r->fault = NULL;
    size_t at = 0;
    do {
        if (!TC_RESERVE(r->fields, r->capacity, r->written + 1))
            return tc_out_of_memory(error);
        at = find_field(r, &r->fields[r->written], r->written ? at + 1 : 0);
        r->written++;
    } while (r->cells.text[at] && r->cells.text[at] != '#');
    if (r->cells.text[at] && may_hide_cells(r, r->cells.text + at))
        r->fault = "the # could start a comment or be part of a cell; quote the cell, or give the "
                   "comment a line of its own that starts with # and a blank";
    size_t filled = 0;
    for (size_t i = 0; i < r->written; i++) {
        finish_field(&r->fields[i], r->cells.text);
        filled += *r->fields[i].text != '\0';
        r->count = *r->fields[i].text ? i + 1 : r->count;
    }
    /* A spreadsheet may indent a comment, or quote it. */
    const char *last = tc_field_text(r, r->count - 1);
    if (filled == 1 && *last == '#' && !r->keeps_hashes && !tc_is_error_value(last))
        r->count = 0;
    r->written = r->separator == ' ' && r->count ? r->count : r->written;
    r->separator = (char)(r->count ? r->separator : fixed);
    return r->text.failed || r->cells.failed ? tc_out_of_memory(error) : TC_OK;
}

tc_status tc_record_cut(tc_record_reader *r, const char *line, tc_error *error)
{
    r->line = tc_lines_number(r->lines);
    tc_buffer_truncate(&r->text, 0);
    tc_buffer_add_text(&r->text, tc_is_wrapping(line) ? "" : line);
    return tc_record_cut_again(r, error);
}

void tc_record_reader_clear(tc_record_reader *r)
{
    tc_buffer_clear(&r->text);
    tc_buffer_clear(&r->cells);
    tc_free(r->fields);
}

/* A line of graph6 that starts like a fence is longer. */
bool tc_is_wrapping(const char *line)
{
    return (*line == '`' && !strncmp(line, "```", 3) && strlen(line) < 40) ||
           (*line == 's' && !strncmp(line, "sep=", 4) && strlen(line) <= 5);
}

/* Before prose, as in "#N/A for odd sides", it only starts a comment. */
bool tc_is_error_value(const char *text)
{
    static const char *const values[] = {"#REF!", "#N/A",   "#VALUE!", "#DIV/0!", "#NAME?",
                                         "#NUM!", "#NULL!", "#SPILL!", "#CALC!",  "#ERROR!"};
    for (size_t i = 0; *text == '#' && i < sizeof values / sizeof *values; i++) {
        const size_t length = strlen(values[i]);
        if (!strncmp(text, values[i], length))
            return text[length] != ' ' || !tc_is_letter((unsigned char)text[length + 1]);
    }
    return false;
}

bool tc_is_title(const char *field, const char *titles)
{
    for (tc_span title, rest = tc_span_of(titles); tc_span_next_word(&title, &rest, "");) {
        const char *at = field + strspn(field, " _");
        while (title.start < title.end && tc_lower(*at) == *title.start) {
            at += 1 + strspn(at + 1, " _");
            title.start++;
        }
        if (!*at && title.start == title.end)
            return true;
    }
    return false;
}

void tc_set_line_message(const char *file, uint64_t line, tc_error *error, const char *format, ...)
{
    tc_error cause;
    va_list arguments;
    va_start(arguments, format);
    tc_vformat(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    tc_set_message(error, "%s:%" PRIu64 ": %s", file, line, cause.message);
}

void tc_note_line(tc_buffer *notes, const char *file, uint64_t line, const char *format, ...)
{
    tc_error note;
    va_list arguments;
    va_start(arguments, format);
    tc_vformat(note.message, sizeof note.message, format, arguments);
    va_end(arguments);
    if (notes)
        tc_buffer_format(notes, "%s:%" PRIu64 ": %s\n", file, line, note.message);
}

/* ---- Numbers ---- */

/* Several times as fast as strspn() on a short number. */
static size_t count_digits(const char *text)
{
    size_t count = 0;
    while (tc_is_digit(text[count]))
        count++;
    return count;
}

tc_number tc_read_number(const char *text)
{
    tc_number number = {.negative = *text == '-'};
    const char *whole = text + is_among(*text, "+-");
    const size_t before = count_digits(whole);
    const char *fraction = whole + before + is_among(whole[before], ".,");
    const size_t after = count_digits(fraction);
    const char *mark = fraction + after;
    char *end = NULL;
    const bool scaled = is_among(*mark, "eE") && tc_is_digit(mark[1 + is_among(mark[1], "+-")]);
    const long exponent = scaled ? strtol(mark + 1, &end, 10) : 0;
    if ((scaled ? *end : *mark) || !(before + after) || exponent > MOST_EXPONENT ||
        exponent < -MOST_EXPONENT)
        return number;
    /* The exponent moves the point past some digits of the fraction, and then past zeros. */
    const size_t shift = exponent > 0 ? (size_t)exponent : 0, kept = after < shift ? after : shift;
    number.digits = (tc_span){whole, fraction + kept};
    number.zeros = (unsigned)(shift - kept);
    if (!scaled && after == 3 && before && before <= 3 && *whole != '0')
        number.kind = TC_AMBIGUOUS;
    else if (!before || exponent < 0 || (after && kept + strspn(fraction + kept, "0") < after))
        number.kind = TC_FRACTION;
    else
        number.kind = after && number.zeros ? TC_ROUNDED : TC_WHOLE;
    return number;
}

void tc_add_digits(tc_buffer *text, tc_number number)
{
    for (tc_span run; tc_span_next_word(&run, &number.digits, ".,");)
        tc_buffer_add(text, run.start, tc_span_length(run));
    for (unsigned i = 0; i < number.zeros; i++)
        tc_buffer_add(text, "0", 1);
}

bool tc_read_whole(int64_t *value, const char *text)
{
    const tc_number number = tc_read_number(text);
    uint64_t size = 0;
    bool fits = number.kind == TC_WHOLE;
    for (const char *at = number.digits.start; fits && at != number.digits.end; at++)
        if (tc_is_digit(*at)) {
            fits = size <= TC_MAX_INDEX / 10;
            size = size * 10 + (uint64_t)(*at - '0');
        }
    for (unsigned i = 0; i < number.zeros; i++, size *= 10)
        fits &= size <= TC_MAX_INDEX / 10;
    if (!fits || size > TC_MAX_INDEX)
        return false;
    *value = number.negative ? -(int64_t)size : (int64_t)size;
    return true;
}
