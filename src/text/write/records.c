/* Records of named cells, in each format that has rows. */
#include "text/write/records.h"

/* `escaped` are the characters that take a backslash. */
static const struct {
    const char *name, *open, *between, *close, *escaped;
    bool has_header;
} styles[] = {
    [TC_FORMAT_PLAIN] = {"plain", "", " ", "\n", ""},
    [TC_FORMAT_CSV] = {"csv", "", ",", "\n", "", true},
    [TC_FORMAT_TSV] = {"tsv", "", "\t", "\n", "", true},
    [TC_FORMAT_JSON] = {"json", "{", ",", "}\n", "\"\\"},
    [TC_FORMAT_BFILE] = {"bfile", "", " ", "\n", ""},
    [TC_FORMAT_OEIS] = {"oeis", "", ", ", "\n", ""},
    [TC_FORMAT_MARKDOWN] = {"markdown", "| ", " | ", " |\n", "\\`*_[]<>|&~$", true},
    [TC_FORMAT_LATEX] = {"latex", "", " & ", " \\\\\n", "#$%&_{}", true},
    [TC_FORMAT_SVG] = {"svg", "", "", "", ""},
    [TC_FORMAT_LINES] = {"lines", "", " ", "\n", ""},
};

tc_status tc_format_check(tc_format format, const char *what, const char *names, tc_error *error)
{
    if (strstr(names, styles[format].name))
        return TC_OK;
    return tc_fail(error, TC_INVALID, "%s as %s, not %s", what, names, styles[format].name);
}

tc_status tc_parse_format(tc_format *format, const char *text, tc_error *error)
{
    for (size_t i = 0; i < sizeof styles / sizeof *styles; i++)
        if (tc_same_word(text, styles[i].name)) {
            *format = (tc_format)i;
            return TC_OK;
        }
    return tc_fail(error, TC_INVALID,
                   "unknown format \"%.60s\"; the formats are plain, csv, tsv, json, bfile, oeis, "
                   "markdown, latex, svg and lines",
                   text);
}

/* ---- Text that stays text ---- */

static void add_character(tc_buffer *buffer, tc_format format, char c)
{
    static const char awkward[] = "\\^~<>|";
    static const char *const latex_names[] = {"backslash", "asciicircum", "asciitilde",
                                              "less",      "greater",     "bar"};
    if (c < ' ' || c == 0x7f)
        tc_buffer_format(buffer, format == TC_FORMAT_JSON ? "\\u%04x" : " ", (unsigned)c);
    else if (strchr(styles[format].escaped, c))
        tc_buffer_format(buffer, "\\%c", c);
    else if (format == TC_FORMAT_LATEX && strchr(awkward, c))
        tc_buffer_format(buffer, "\\text%s{}", latex_names[strchr(awkward, c) - awkward]);
    else if (format == TC_FORMAT_LATEX &&
             strchr("[*", c)) /* either could continue a \\ before it */
        tc_buffer_format(buffer, "{%c}", c);
    else if ((format == TC_FORMAT_CSV || format == TC_FORMAT_TSV) && c == '"')
        tc_buffer_add_text(buffer, "\"\"");
    else
        tc_buffer_add(buffer, &c, 1);
}

void tc_add_as_text(tc_buffer *buffer, tc_format format, const char *text)
{
    const bool spreadsheet = format == TC_FORMAT_CSV || format == TC_FORMAT_TSV;
    const bool quoted = format == TC_FORMAT_JSON ||
                        (spreadsheet && strpbrk(text, format == TC_FORMAT_CSV ? "\",;" : "\""));
    tc_buffer_add(buffer, "\"", quoted);
    /* A spreadsheet would run such a cell as a formula. */
    if (spreadsheet && *text && (strchr("=+-@", *text) || (unsigned char)*text < ' '))
        tc_buffer_add_text(buffer, "'");
    while (*text) {
        const uint32_t character = tc_utf8_next(&text);
        if (character < 0x80 || character == TC_NOT_UTF8)
            add_character(buffer, format, (char)(character < 0x80 ? character : '?'));
        else
            tc_buffer_add_text(buffer, tc_utf8_of(character).text);
    }
    tc_buffer_add(buffer, "\"", quoted);
}

/* ---- Counts ---- */

/* Rounds a string of digits to its first `kept`, a half upwards. Returns its power of ten. */
static size_t round_digits(char *digits, size_t kept)
{
    const size_t exponent = strlen(digits) - 1;
    bool carry = digits[kept] >= '5';
    for (digits[kept] = '\0'; carry && kept-- > 0;) {
        carry = digits[kept] == '9';
        digits[kept] = (char)(carry ? '0' : digits[kept] + 1);
    }
    if (carry)
        digits[0] = '1';
    return exponent + carry;
}

void tc_add_count(tc_buffer *buffer, const tc_records *records, mpz_srcptr value)
{
    const size_t start = buffer->length, sign = mpz_sgn(value) < 0;
    if (mpz_fits_ulong_p(value))
        tc_add_number(buffer, mpz_get_ui(value));
    else
        tc_buffer_add_integer(buffer, value, records->threads ? records->threads : 1);
    if (!records->significant || buffer->failed ||
        buffer->length - start - sign <= records->significant)
        return;
    const size_t exponent = round_digits(buffer->text + start + sign, records->significant);
    TC_SCOPED(tc_free_at) char *digits = tc_duplicate_text(buffer->text + start + sign);
    tc_buffer_truncate(buffer, start);
    buffer->failed = !digits;
    if (digits)
        tc_buffer_format(buffer,
                         records->format == TC_FORMAT_LATEX ? "$%s%c%s%s \\times 10^{%zu}$"
                                                            : "%s%c%s%se%zu",
                         sign ? "-" : "", *digits, digits[1] ? "." : "", digits + 1, exponent);
}

/* ---- Cells ---- */

tc_buffer *tc_records_cell(tc_records *records, const char *name)
{
    const char *between = records->aligned ? "\t" : styles[records->format].between;
    tc_buffer_add_text(&records->buffer, records->cells++ ? between : styles[records->format].open);
    if (records->format == TC_FORMAT_JSON)
        tc_buffer_format(&records->buffer, "\"%s\":", name);
    return &records->buffer;
}

void tc_records_text(tc_records *records, const char *name, const char *text)
{
    tc_add_as_text(tc_records_cell(records, name), records->format, text);
}

void tc_records_index(tc_records *records, const char *name, uint64_t index)
{
    if (records->format == TC_FORMAT_JSON && index >> 53)
        tc_buffer_format(tc_records_cell(records, name), "\"%" PRIu64 "\"", index);
    else
        tc_add_number(tc_records_cell(records, name), index);
}

void tc_records_signed(tc_records *records, const char *name, int64_t index)
{
    if (index < 0)
        tc_buffer_format(tc_records_cell(records, name), "%" PRId64, index);
    else
        tc_records_index(records, name, (uint64_t)index);
}

void tc_records_integer(tc_records *records, const char *name, mpz_srcptr value)
{
    tc_buffer *cell = tc_records_cell(records, name);
    tc_buffer_add(cell, "\"", records->format == TC_FORMAT_JSON);
    tc_add_count(cell, records, value);
    tc_buffer_add(cell, "\"", records->format == TC_FORMAT_JSON);
}

void tc_records_integers(tc_records *records, const char *name, mpz_srcptr values, size_t length)
{
    const bool json = records->format == TC_FORMAT_JSON;
    tc_buffer *cell = tc_records_cell(records, name);
    tc_buffer_add(cell, "[", json);
    for (size_t k = 0; k < length; k++) {
        tc_buffer_add(cell, json ? "," : " ", k > 0);
        tc_buffer_add(cell, "\"", json);
        tc_add_count(cell, records, values + k);
        tc_buffer_add(cell, "\"", json);
    }
    tc_buffer_add(cell, "]", json);
}

void tc_records_end(tc_records *records)
{
    tc_buffer_add_text(&records->buffer, styles[records->format].close);
    records->cells = 0;
}

/* ---- Above and below the records ---- */

static void add_copies(tc_buffer *text, char character, size_t count)
{
    char *room = tc_buffer_extend(text, count);
    if (room)
        memset(room, character, count);
}

void tc_records_begin_header(tc_records *records, size_t columns, char alignment)
{
    if (records->format != TC_FORMAT_LATEX)
        return;
    tc_buffer_add_text(&records->buffer, "\\begin{tabular}{");
    add_copies(&records->buffer, alignment, columns);
    tc_buffer_add_text(&records->buffer, "}\n");
}

void tc_records_end_header(tc_records *records, char alignment)
{
    const size_t columns = records->cells;
    tc_records_end(records);
    if (records->format == TC_FORMAT_LATEX)
        tc_buffer_add_text(&records->buffer, "\\hline\n");
    if (records->format != TC_FORMAT_MARKDOWN)
        return;
    for (size_t i = 0; i < columns; i++)
        tc_records_text(records, "", alignment == 'r' ? "---:" : "---");
    tc_records_end(records);
}

void tc_records_header(tc_records *records, const char *names, char alignment)
{
    size_t columns = 0;
    if (!styles[records->format].has_header)
        return;
    for (tc_span name, rest = tc_span_of(names); tc_span_next_word(&name, &rest, "");)
        columns++;
    tc_records_begin_header(records, columns, alignment);
    for (tc_span name, rest = tc_span_of(names); tc_span_next_word(&name, &rest, "");)
        tc_buffer_add(tc_records_cell(records, ""), name.start, tc_span_length(name));
    tc_records_end_header(records, alignment);
}

void tc_records_footer(tc_records *records)
{
    if (records->format == TC_FORMAT_LATEX)
        tc_buffer_add_text(&records->buffer, "\\end{tabular}\n");
}

/* ---- Writing ---- */

tc_status tc_records_flush(tc_records *records)
{
    if (!records->buffer.failed && (records->cells || records->aligned))
        return TC_OK;
    return tc_buffer_flush(&records->buffer, records->write, records->context, records->error);
}

tc_status tc_records_align(tc_records *records, size_t columns, char alignment)
{
    enum { GUTTER = 2 };
    TC_SCOPED(tc_free_at) size_t *widths = tc_alloc_zero(columns, sizeof *widths);
    TC_SCOPED(tc_buffer_clear) tc_buffer line = {0};
    if (!widths || !tc_buffer_extend(&records->buffer, 0))
        return tc_out_of_memory(records->error);
    const char *text = records->buffer.text, *end = strrchr(text, '\n');
    size_t column = 0, owed = 0; /* blanks, which wait for a cell so that no line ends in them */
    for (const char *at = text; end && at < end; column = (column + 1) % columns) {
        const size_t length = strcspn(at, "\t\n");
        widths[column] = length > widths[column] ? length : widths[column];
        at += length + 1;
    }
    for (const char *at = text; end && at < end; owed = 0) {
        for (column = 0; column < columns; column++) {
            const size_t length = strcspn(at, "\t\n"), slack = widths[column] - length;
            owed += alignment == 'r' ? slack : 0;
            add_copies(&line, ' ', length ? owed : 0);
            tc_buffer_add(&line, at, length);
            owed = (length ? 0 : owed) + GUTTER + (alignment == 'r' ? 0 : slack);
            at += length + 1;
        }
        tc_buffer_add_text(&line, "\n");
        TC_TRY(tc_buffer_flush(&line, records->write, records->context, records->error));
    }
    return TC_OK;
}
