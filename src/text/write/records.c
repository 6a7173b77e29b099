/* Records of named cells, in each format that has rows. */
#include "text/write/records.h"

#include <inttypes.h>
#include <string.h>

#include "arith/decimal.h"
#include "base/ascii.h"
#include "base/error.h"
#include "base/unicode.h"

static const struct {
    const char *name, *open, *between, *close;
} styles[] = {
    [TC_FORMAT_PLAIN] = {"plain", "", " ", "\n"},
    [TC_FORMAT_CSV] = {"csv", "", ",", "\n"},
    [TC_FORMAT_TSV] = {"tsv", "", "\t", "\n"},
    [TC_FORMAT_JSON] = {"json", "{", ",", "}\n"},
    [TC_FORMAT_BFILE] = {"bfile", "", " ", "\n"},
    [TC_FORMAT_OEIS] = {"oeis", "", ", ", "\n"},
    [TC_FORMAT_MARKDOWN] = {"markdown", "| ", " | ", " |\n"},
    [TC_FORMAT_LATEX] = {"latex", "", " & ", " \\\\\n"},
    [TC_FORMAT_SVG] = {"svg", "", "", ""},
    [TC_FORMAT_LINES] = {"lines", "", " ", "\n"},
};

const char *tc_format_name(tc_format format)
{
    return styles[format].name;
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

static void add_latex_character(tc_buffer *buffer, char character)
{
    static const char awkward[] = "\\^~<>|";
    static const char *const names[] = {"backslash", "asciicircum", "asciitilde",
                                        "less",      "greater",     "bar"};
    const char *found = strchr(awkward, character);
    if (found)
        tc_buffer_format(buffer, "\\text%s{}", names[found - awkward]);
    else if (strchr("[*", character)) /* either could continue the \\ that ends the row before */
        tc_buffer_format(buffer, "{%c}", character);
    else
        tc_buffer_format(buffer, "%s%c", strchr("#$%&_{}", character) ? "\\" : "", character);
}

static void add_character(tc_buffer *buffer, tc_format format, char character)
{
    if ((unsigned char)character < ' ' || character == 0x7f) {
        if (format == TC_FORMAT_JSON)
            tc_buffer_format(buffer, "\\u%04x", (unsigned)character);
        else
            tc_buffer_add_text(buffer, " ");
        return;
    }
    if (format == TC_FORMAT_LATEX) {
        add_latex_character(buffer, character);
        return;
    }
    if ((format == TC_FORMAT_JSON && strchr("\"\\", character)) ||
        (format == TC_FORMAT_MARKDOWN && strchr("\\`*_[]<>|&~$", character)))
        tc_buffer_add_text(buffer, "\\");
    if ((format == TC_FORMAT_CSV || format == TC_FORMAT_TSV) && character == '"')
        tc_buffer_add_text(buffer, "\"");
    tc_buffer_add(buffer, &character, 1);
}

void tc_add_as_text(tc_buffer *buffer, tc_format format, const char *text)
{
    const bool spreadsheet = format == TC_FORMAT_CSV || format == TC_FORMAT_TSV;
    const bool quoted = format == TC_FORMAT_JSON ||
                        (spreadsheet && strpbrk(text, format == TC_FORMAT_CSV ? "\",;" : "\""));
    tc_buffer_add_text(buffer, quoted ? "\"" : "");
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
    tc_buffer_add_text(buffer, quoted ? "\"" : "");
}

void tc_records_text(tc_records *records, const char *name, const char *text)
{
    tc_records_cell(records, name);
    tc_add_as_text(&records->buffer, records->format, text);
}

/* ---- Cells ---- */

void tc_records_cell(tc_records *records, const char *name)
{
    const tc_format format = records->format;
    tc_buffer *buffer = &records->buffer;
    tc_buffer_add_text(buffer, records->cells++ ? styles[format].between : styles[format].open);
    if (format == TC_FORMAT_JSON)
        tc_buffer_format(buffer, "\"%s\":", name);
}

void tc_records_index(tc_records *records, const char *name, uint64_t index)
{
    const char *quote = records->format == TC_FORMAT_JSON && index >> 53 ? "\"" : "";
    tc_records_cell(records, name);
    tc_buffer_format(&records->buffer, "%s%" PRIu64 "%s", quote, index, quote);
}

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

void tc_add_count(tc_buffer *buffer, const tc_records *records, mpz_srcptr value, unsigned threads)
{
    tc_buffer whole = {0};
    tc_buffer_add_integer(records->significant ? &whole : buffer, value, threads);
    const bool negative = mpz_sgn(value) < 0, latex = records->format == TC_FORMAT_LATEX;
    buffer->failed |= whole.failed;
    if (whole.text && !whole.failed && whole.length - negative > records->significant) {
        char *digits = whole.text + negative;
        const size_t exponent = round_digits(digits, records->significant);
        tc_buffer_format(buffer, latex ? "$%s%c%s%s \\times 10^{%zu}$" : "%s%c%s%se%zu",
                         negative ? "-" : "", *digits, digits[1] ? "." : "", digits + 1, exponent);
    } else if (whole.text) {
        tc_buffer_add_text(buffer, whole.text);
    }
    tc_buffer_clear(&whole);
}

static void add_integer(tc_records *records, mpz_srcptr value, unsigned threads)
{
    const char *quote = records->format == TC_FORMAT_JSON ? "\"" : "";
    tc_buffer_add_text(&records->buffer, quote);
    tc_add_count(&records->buffer, records, value, threads);
    tc_buffer_add_text(&records->buffer, quote);
}

void tc_records_integer(tc_records *records, const char *name, mpz_srcptr value, unsigned threads)
{
    tc_records_cell(records, name);
    add_integer(records, value, threads);
}

void tc_records_integers(tc_records *records, const char *name, mpz_srcptr values, size_t length,
                         unsigned threads)
{
    const bool json = records->format == TC_FORMAT_JSON;
    tc_records_cell(records, name);
    tc_buffer_add_text(&records->buffer, json ? "[" : "");
    for (size_t k = 0; k < length; k++) {
        if (k)
            tc_buffer_add_text(&records->buffer, json ? "," : " ");
        add_integer(records, values + k, threads);
    }
    tc_buffer_add_text(&records->buffer, json ? "]" : "");
}

void tc_records_end(tc_records *records)
{
    tc_buffer_add_text(&records->buffer, styles[records->format].close);
    records->cells = 0;
}

/* ---- Above and below the records ---- */

static bool has_header(const tc_records *records)
{
    const tc_format format = records->format;
    return format == TC_FORMAT_CSV || format == TC_FORMAT_TSV || format == TC_FORMAT_MARKDOWN ||
           format == TC_FORMAT_LATEX;
}

void tc_records_begin_header(tc_records *records, size_t columns, char alignment)
{
    if (records->format != TC_FORMAT_LATEX)
        return;
    tc_buffer_add_text(&records->buffer, "\\begin{tabular}{");
    char *alignments = tc_buffer_extend(&records->buffer, columns);
    if (alignments)
        memset(alignments, alignment, columns);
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

void tc_records_header(tc_records *records, const char *const *names, size_t columns,
                       char alignment)
{
    if (!has_header(records))
        return;
    tc_records_begin_header(records, columns, alignment);
    for (size_t i = 0; i < columns; i++)
        tc_records_text(records, "", names[i]);
    tc_records_end_header(records, alignment);
}

void tc_records_footer(tc_records *records)
{
    if (records->format == TC_FORMAT_LATEX)
        tc_buffer_add_text(&records->buffer, "\\end{tabular}\n");
}
