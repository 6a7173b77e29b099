/* Makes terms of the words and records that a file of terms holds. */
#include "text/read/terms/terms.h"

#define NOT_AN_INDEX "is not an index: a whole number up to 9*10^18"

tc_status tc_scan_refuse(const tc_term_scan *s, const char *text, const char *cause)
{
    return tc_refuse_line(tc_lines_name(s->reader.lines), tc_lines_number(s->reader.lines),
                          s->error, "%s %s", tc_quote(text).text, cause);
}

static tc_status add_term(tc_term_scan *s, const char *text)
{
    tc_terms *terms = s->terms;
    if (!TC_RESERVE(terms->items, terms->capacity, terms->length + 1))
        return tc_out_of_memory(s->error);
    const tc_number number = tc_read_number(text);
    const bool failed = !strcmp(text, "error");
    tc_term *term = &terms->items[terms->length++];
    *term = (tc_term){.line = tc_lines_number(s->reader.lines),
                      .known = !failed && strcmp(text, "?") != 0,
                      .failed = failed,
                      .none = !strcmp(text, "none"),
                      .padded = number.zeros};
    mpz_init(term->value);
    if (!term->known || term->none ||
        (strchr(text, '^') && tc_parse_integer(term->value, text, NULL) == TC_OK))
        return TC_OK;
    if (number.kind < TC_ROUNDED)
        return tc_scan_refuse(s, text, "is not a term: digits with no separators, or ?");
    TC_SCOPED(tc_buffer_clear) tc_buffer digits = {0};
    tc_buffer_add_text(&digits, number.negative ? "-" : "");
    tc_add_digits(&digits, number);
    return digits.failed || mpz_set_str(term->value, digits.text, 10) ? tc_out_of_memory(s->error)
                                                                      : TC_OK;
}

/* ---- Records ---- */

int tc_part_named(const char *name)
{
    static const char *const titles[] = {"count a(n)", "n", "m", "k k1", "k2", "k3", "k4"};
    int part = 0;
    while (part < TC_PARTS && !tc_is_title(name, titles[part]))
        part++;
    return part;
}

/* Only the family tells whether m and k matter, so the first fault in each waits for it. */
static void read_place(const tc_term_scan *s, int64_t *place, const char *text, tc_error *fault,
                       char name)
{
    if ((!text || !tc_read_whole(place, text)) && !fault->message[0])
        tc_set_line_message(tc_lines_name(s->reader.lines), tc_lines_number(s->reader.lines), fault,
                            "%s is not a value of %c: a whole number up to 9*10^18",
                            tc_quote(text ? text : "").text, name);
}

tc_status tc_scan_record(tc_term_scan *s, const char *const part[TC_PARTS])
{
    tc_terms *terms = s->terms;
    int64_t index;
    if (!tc_read_whole(&index, part[TC_PART_N]))
        return tc_scan_refuse(s, part[TC_PART_N], NOT_AN_INDEX);
    TC_TRY(add_term(s, part[TC_PART_TERM]));
    tc_term *term = &terms->items[terms->length - 1];
    term->index = index;
    terms->has_rows |= part[TC_PART_M] != NULL;
    read_place(s, &term->row, part[TC_PART_M], &terms->faults[0], 'm');
    for (size_t i = 0; i < TC_MAX_STATISTICS; i++) {
        if (part[TC_PART_K + i] && terms->statistics <= i)
            terms->statistics = i + 1;
        if (!term->failed)
            read_place(s, &term->k[i], part[TC_PART_K + i], &terms->faults[1 + i], 'k');
    }
    return TC_OK;
}

/* ---- Words ---- */

tc_status tc_scan_offset(tc_term_scan *s, char *text)
{
    text[strcspn(text, ",")] = '\0';
    s->has_offset = true;
    return tc_read_whole(&s->offset, text) ? TC_OK : tc_scan_refuse(s, text, NOT_AN_INDEX);
}

static tc_status add_row(tc_term_scan *s, const char *text)
{
    tc_record_reader *r = &s->reader;
    const size_t before = s->words;
    r->separator = 0;
    TC_TRY(tc_record_cut(r, text, s->error));
    if (r->fault)
        return tc_scan_refuse(s, text, "has a quote out of place");
    for (const tc_field *field = r->fields; field < r->fields + r->count; field++)
        for (char *rest, *word = strtok_r(field->text, field->quoted ? "" : " \t", &rest); word;
             word = strtok_r(NULL, " \t", &rest)) {
            for (char *end = strchr(word, '\0'); end > word && strchr(",.", end[-1]);)
                *--end = '\0';
            const bool is_ellipsis = !*word || !strcmp(word, "\xe2\x80\xa6");
            s->first_is_cut_short |= is_ellipsis && !s->rows;
            if (is_ellipsis)
                continue;
            TC_TRY(add_term(s, word));
            s->terms->items[s->terms->length - 1].row = (int64_t)s->rows;
            s->words++;
        }
    if (s->words == before)
        return TC_OK;
    s->last_goes_on = r->separator == ',' && r->written > r->count;
    if (!s->rows++) {
        s->first_length = s->words;
        s->first_has_commas = r->separator == ',';
        s->first_goes_on = s->last_goes_on;
    }
    return TC_OK;
}

tc_status tc_scan_words(tc_term_scan *s, char *line)
{
    for (char *at = line;; at++) {
        const char mark = *(at += strcspn(at, "[]{}()#"));
        if (tc_is_error_value(at))
            return add_row(s, line);
        *at = '\0';
        TC_TRY(add_row(s, line));
        if (!mark || mark == '#')
            return TC_OK;
        line = at + 1;
    }
}

static tc_status read_pairs(tc_term_scan *s)
{
    tc_terms *terms = s->terms;
    const size_t words = terms->length;
    for (size_t i = 0; i < words; i += 2) {
        const tc_term *pair = terms->items + i;
        const char *fault =
            i + 1 == words || pair[1].row != pair->row  ? "a number stands alone"
            : i + 2 < words && pair[2].row == pair->row ? "there is a third field"
            : !pair->known || pair->none || mpz_cmpabs_ui(pair->value, TC_MAX_INDEX) > 0
                ? "n " NOT_AN_INDEX
                : NULL;
        if (fault)
            return tc_refuse_line(tc_lines_name(s->reader.lines), pair->line, s->error,
                                  "%s, where a b-file has n and a(n)", fault);
    }
    terms->length /= 2;
    for (size_t i = 0; i < terms->length; i++) {
        tc_term term = terms->items[2 * i + 1];
        term.index = mpz_get_si(terms->items[2 * i].value);
        mpz_clear(terms->items[2 * i].value);
        terms->items[i] = term;
    }
    return TC_OK;
}

static int compare_terms(const void *left, const void *right)
{
    const tc_term *a = left, *b = right;
    if (a->index != b->index)
        return a->index < b->index ? -1 : 1;
    return TC_COMPARE(a->line, b->line);
}

tc_status tc_scan_finish(tc_term_scan *s, const uint64_t *from)
{
    const char *name = tc_lines_name(s->reader.lines);
    tc_terms *terms = s->terms;
    /* "1, 2" alone is a list, and so is one that wraps after every second term. */
    const bool paired =
        !s->is_entry && s->first_length == 2 &&
        (!s->first_has_commas || (s->rows > 1 && s->first_goes_on == s->last_goes_on));
    if (!terms->length)
        return tc_fail(s->error, TC_INVALID,
                       "%s has no terms; it should be a b-file, an OEIS entry or a list", name);
    if (s->words && s->words != terms->length)
        return tc_fail(s->error, TC_INVALID,
                       "%s has both a list and numbered terms; verify one at a time", name);
    if (from && *from > (uint64_t)TC_MAX_INDEX)
        return tc_fail(s->error, TC_INVALID, "--from may be at most 9*10^18");
    if (from && (paired || !s->words))
        return tc_fail(s->error, TC_INVALID, "%s numbers its own terms; leave out --from", name);
    if (paired || !s->words) {
        TC_TRY(paired ? read_pairs(s) : TC_OK);
        qsort(terms->items, terms->length, sizeof(tc_term), compare_terms);
        return TC_OK;
    }
    terms->relative = !from && !s->has_offset;
    terms->may_be_array = !s->is_entry && s->rows > 1 && s->first_length > 2 &&
                          (s->first_is_cut_short || s->words == s->rows * s->first_length);
    for (size_t i = 0; i < terms->length; i++)
        terms->items[i].index = (from ? (int64_t)*from : s->offset) + (int64_t)i;
    return TC_OK;
}
