/* The fields of a line, as people and spreadsheets write them. */
#include "text/read/fields.h"

char *tc_find_options(char *text)
{
    bool quoted = false;
    char *at = text;
    for (; *(at += strcspn(at, "\"-")); at++) {
        quoted ^= *at == '"';
        if (!quoted && at[0] == '-' && at[1] == '-' && at[2] >= 'a' && at[2] <= 'z' &&
            (at == text || strchr(" \t,;", at[-1])))
            break;
    }
    return at;
}

/* No-break spaces come with text pasted from a page. */
static void make_spaces_plain(char *line)
{
    for (char *at = line; (at = strstr(at, "\xc2\xa0"));)
        at[0] = at[1] = ' ';
}

tc_line_cutter tc_cut_line(char *line)
{
    return tc_cut_line_by(line, ' ');
}

tc_line_cutter tc_cut_line_by(char *line, char preferred)
{
    static const char ranked[] = " ,;\t";
    make_spaces_plain(line);
    const char *separator = ranked, *end = tc_find_options(line);
    bool quoted = false;
    for (const char *at = line; (at += strcspn(at, "\",;\t")) < end; at++) {
        quoted ^= *at == '"';
        if (!quoted && *at == preferred)
            return (tc_line_cutter){.rest = line, .separator = preferred};
        const char *found = quoted ? NULL : strchr(separator, *at);
        separator = found ? found : separator;
    }
    return (tc_line_cutter){.rest = line, .separator = *separator};
}

bool tc_ends_in_quotes(const char *line, char separator)
{
    bool quoted = false;
    for (const char *at = line; (at = strchr(at, '"')); at++)
        if (quoted && at[1] == '"')
            at++;
        else if (quoted || at == line || at[-1] == separator)
            quoted = !quoted;
    return quoted;
}

/* Unquotes in place, and returns what follows the closing quote; NULL if there is none. */
static char *unquote(char *field)
{
    char *close = field + 1;
    while ((close = strchr(close, '"')) && close[1] == '"')
        close += 2;
    if (!close)
        return NULL;
    char *out = field;
    for (const char *at = field + 1; at < close; at += *at == '"' ? 2 : 1)
        *out++ = *at;
    memset(out, ' ', (size_t)(close + 1 - out));
    return close + 1;
}

char *tc_next_field(tc_line_cutter *fields, bool greedy)
{
    char *field = fields->rest;
    if (!field)
        return NULL;
    field += strspn(field, fields->separator == '\t' ? " " : " \t");
    char *after = *field == '"' ? unquote(field) : NULL;
    fields->quoted = after != NULL;
    char *end = strchr(after ? after : field, fields->separator);
    if (end)
        *end = '\0';
    fields->rest = end ? end + 1 : NULL;
    if (end && greedy && !after && *tc_find_options(field)) {
        *end = fields->separator;
        fields->rest = NULL;
    }
    end = field + strlen(field);
    while (end > field && (tc_is_blank(end[-1]) || (!after && end[-1] == fields->separator)))
        *--end = '\0';
    return field + strspn(field, " \t");
}

bool tc_drop_decimal_mark(char *number)
{
    const size_t digits = strspn(number, "0123456789");
    char *mark = number + digits;
    if (!digits || (*mark != '.' && *mark != ','))
        return true;
    const size_t fraction = strspn(mark + 1, "0123456789"), zeros = strspn(mark + 1, "0");
    const char *tail = mark + 1 + fraction;
    uint64_t exponent;
    if ((*tail == 'e' || *tail == 'E') &&
        tc_parse_uint64(&exponent, tail + 1 + (tail[1] == '+'), NULL) == TC_OK &&
        exponent == fraction) {
        memmove(mark, mark + 1, fraction);
        mark[fraction] = '\0';
        return true;
    }
    if (!zeros || mark[1 + zeros])
        return true;
    if (zeros == 3 && digits <= 3 && *number != '0')
        return false;
    *mark = '\0';
    return true;
}
