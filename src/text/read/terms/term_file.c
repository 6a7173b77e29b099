/* Reads a file of terms, and tells its forms apart: a b-file, a list, an OEIS entry in internal
 * format, a table under a heading, or JSON. */
#include "text/read/settings.h"
#include "text/read/terms/terms.h"

enum { ID_LENGTH = 7 };

static bool is_id(const char *text, const char *letters)
{
    return *text && strchr(letters, *text) && strspn(text + 1, TC_DIGITS) == ID_LENGTH - 1;
}

static void find_id(tc_terms *terms, const char *text, const char *letters)
{
    for (; !terms->id[0] && (text = strpbrk(text, letters)); text++)
        if (is_id(text, letters))
            tc_format_text(terms->id, sizeof terms->id, "A%.6s", text + 1);
}

/* "%S A004003 1,2,36," holds terms, as %T and %U do; "%O A004003 0,2" starts with the offset. */
static tc_status read_internal_line(tc_term_scan *s, char *line)
{
    char *body = line + 2 + strspn(line + 2, " ");
    s->is_entry = true;
    if (is_id(body, "A")) {
        memcpy(s->terms->id, body, ID_LENGTH);
        body += ID_LENGTH + strspn(body + ID_LENGTH, " ");
    }
    if (line[1] == 'S' && s->words)
        return tc_scan_refuse(s, line, "starts a second entry; verify one at a time");
    return line[1] == 'O'           ? tc_scan_offset(s, body)
           : strchr("STU", line[1]) ? tc_scan_words(s, body)
                                    : TC_OK;
}

static bool starts_with_term(const char *text)
{
    return tc_is_digit(text[*text == '-']) || *text == '?' || tc_is_error_value(text) ||
           (strncmp(text, "none", 4) == 0 && strchr(",", text[4]));
}

static tc_status read_line(tc_term_scan *s, char *line)
{
    const char *name = tc_lines_name(s->reader.lines), *key = line + strspn(line, " \t[{");
    char *text = line + strspn(line, " \t,;\"[]{}(");
    if (tc_is_wrapping(line))
        return TC_OK;
    if (s->is_json || (!s->terms->length && *key == '"' && (key = strchr(key + 1, '"')) &&
                       key[1 + strspn(key + 1, " ")] == ':'))
        return tc_scan_json(s, line);
    if (line[0] == '%' && line[1] >= 'A' && (line[2] == ' ' || !line[2]))
        return read_internal_line(s, line);
    if (!s->terms->length && !s->is_entry) {
        if (*text == '<' || !strncmp(text, "version https://git-lfs", 23))
            return tc_fail(s->error, TC_INVALID, "%s has no terms, as it is %s", name,
                           *text == '<' ? "an HTML page; download the b-file again"
                                        : "a Git LFS pointer; fetch it with git lfs pull");
        find_id(s->terms, text, "A");
        if (is_id(text, "A")) {
            line = text + ID_LENGTH + strspn(text + ID_LENGTH, ":= ");
            text = line + strspn(line, " \t,;\"[{");
        }
    }
    if (s->is_entry || (*text == '#' && !tc_is_error_value(text) && !strchr(",;", text[1])))
        return TC_OK;
    return s->rows || (!s->heading.count && starts_with_term(text)) ? tc_scan_words(s, line)
                                                                    : tc_scan_table(s, line);
}

static tc_status read_file(tc_term_scan *s, const uint64_t *from)
{
    const char *name = tc_lines_name(s->reader.lines), *slash = strrchr(name, '/');
    find_id(s->terms, slash ? slash : name, "AaBb");
    for (char *line;;) {
        TC_TRY(tc_lines_next(s->reader.lines, &line, s->error));
        if (!line)
            break;
        const bool is_entry = tc_is_stripped_entry(line);
        if (is_entry && tc_entry_find(memcpy((char[ID_LENGTH + 1]){0}, line, ID_LENGTH)))
            tc_buffer_add(&s->terms->catalogued, line, strlen(line) + 1);
        s->terms->entries += is_entry;
        TC_TRY(tc_terms_are_many(s->terms) ? TC_OK : read_line(s, line));
    }
    if (tc_terms_are_many(s->terms))
        return s->terms->catalogued.failed ? tc_out_of_memory(s->error) : TC_OK;
    TC_TRY(s->is_json ? tc_scan_json(s, (char[]){"}"}) : TC_OK);
    return tc_scan_finish(s, from);
}

tc_status tc_terms_scan(tc_terms **terms, tc_lines *lines, const uint64_t *from, tc_error *error)
{
    tc_term_scan s = {{lines}, {lines}, tc_alloc_zero(1, sizeof(tc_terms)), error};
    const tc_status status = s.terms ? read_file(&s, from) : tc_out_of_memory(error);
    tc_record_reader_clear(&s.reader);
    tc_record_reader_clear(&s.heading);
    for (size_t i = 0; i < TC_PARTS; i++)
        tc_buffer_clear(&s.parts[i]);
    if (status == TC_OK)
        *terms = s.terms;
    else
        tc_terms_free(s.terms);
    return status;
}

tc_status tc_terms_read(tc_terms **terms, const char *path, const uint64_t *from, tc_error *error)
{
    TC_SCOPED(tc_lines_free_at) tc_lines *lines = NULL;
    TC_TRY(tc_lines_open(&lines, path, error));
    return tc_terms_scan(terms, lines, from, error);
}

tc_status tc_terms_parse(tc_terms **terms, const char *text, tc_error *error)
{
    TC_SCOPED(tc_lines_free_at) tc_lines *lines = NULL;
    TC_TRY(tc_lines_from_bytes(&lines, "the list", text, strlen(text), error));
    return tc_terms_scan(terms, lines, NULL, error);
}

void tc_terms_set_triangle(tc_terms *terms, bool triangle)
{
    terms->is_triangle = triangle;
}

tc_status tc_terms_set_k(tc_terms *terms, const char *range, tc_error *error)
{
    tc_k_range_clear(&terms->k);
    const tc_status status = tc_read_k_range(&terms->k, range, error);
    if (status != TC_OK)
        tc_k_range_clear(&terms->k);
    return status;
}

const char *tc_terms_id(const tc_terms *terms)
{
    return terms->id[0] ? terms->id : NULL;
}

bool tc_terms_are_many(const tc_terms *terms)
{
    return terms->entries > 1;
}

void tc_terms_free(tc_terms *terms)
{
    if (!terms)
        return;
    for (size_t i = 0; i < terms->length; i++)
        mpz_clear(terms->items[i].value);
    tc_free(terms->items);
    tc_k_range_clear(&terms->k);
    tc_buffer_clear(&terms->catalogued);
    tc_free(terms);
}
