/* Terms under a heading: records in named columns, or a grid of m against n, or of n against k.
 * Either may be in plain text, CSV, TSV, Markdown or LaTeX. */
#include "text/read/terms/terms.h"

/* Blanks out the marks that Markdown and LaTeX put around cells and rows. */
static void drop_markup(char *line)
{
    char *end = strrchr(line, '\\');
    for (char *at = line; (at = strstr(at, "\\hline"));)
        memset(at, ' ', 6);
    for (char *at = line; (at = strpbrk(at, "*_`$"));)
        *at = ' ';
    for (end = end ? strchr(end, '\0') : line; end > line && strchr("\\ \t", end[-1]);)
        *--end = '\0';
}

/* Puts the last record in force if it is a heading. A grid's has the corner m\n or n\k, as each
 * format escapes that. */
static bool take_heading(tc_term_scan *s)
{
    const tc_record_reader heading = s->reader;
    size_t corner = 0, column_of[TC_PARTS + 1] = {0};
    for (size_t i = 0; i < heading.count; i++) {
        column_of[tc_part_named(heading.fields[i].text)] = i + 1;
        if (tc_is_title(heading.fields[i].text, "m\\n m\\\\n m\\textbackslash{}n "
                                                "n\\k n\\\\k n\\textbackslash{}k"))
            corner = i + 1;
    }
    if (!corner && (!column_of[TC_PART_N] || !column_of[TC_PART_TERM]))
        return false;
    s->corner = corner;
    memcpy(s->column_of, column_of, sizeof column_of);
    s->reader = s->heading;
    s->heading = heading;
    return true;
}

/* The column whose title ends where a field does, from `column` on; or else the width. */
static size_t column_above(const tc_record_reader *heading, size_t column, const tc_field *field)
{
    while (column < heading->count && heading->fields[column].end != field->end)
        column++;
    return column;
}

/* An empty cell claims nothing. Blanks stand for one only if every word of the row ends under a
 * title, with a gutter before it. */
static tc_status read_grid_row(tc_term_scan *s, size_t corner)
{
    const tc_record_reader *heading = &s->heading, *row = &s->reader;
    const bool by_k = tc_lower(*heading->fields[corner].text) == 'n';
    bool aligned = row->separator == ' ';
    for (size_t i = 0, column = 0; i < row->count && aligned; i++)
        aligned = (column = column_above(heading, column, &row->fields[i])) < heading->count &&
                  (!i || row->fields[i].start > row->fields[i - 1].end + 1);
    const char *part[TC_PARTS] = {0}, *label = tc_field_text(row, corner);
    if (!tc_read_whole(&(int64_t){0}, label))
        return tc_scan_refuse(s, label, "is not an index");
    for (size_t i = corner + 1, column = corner; i < row->count; i++) {
        column = aligned ? column_above(heading, column, &row->fields[i]) : i;
        part[by_k ? TC_PART_N : TC_PART_M] = label;
        part[by_k ? TC_PART_K : TC_PART_N] = tc_field_text(heading, column);
        part[TC_PART_TERM] = row->fields[i].text;
        if (*part[TC_PART_TERM] && !*tc_field_text(heading, column))
            return tc_scan_refuse(s, part[TC_PART_TERM], "stands under no column");
        TC_TRY(*part[TC_PART_TERM] ? tc_scan_record(s, part) : TC_OK);
    }
    return TC_OK;
}

tc_status tc_scan_table(tc_term_scan *s, char *line)
{
    tc_record_reader *row = &s->reader;
    const char *part[TC_PARTS], *mark = strpbrk(line, "|&");
    const char own = (char)(mark && !strpbrk(line, ",;\t") ? *mark : 0),
               fixed = s->heading.separator;
    row->separator = (char)(fixed && fixed != ' ' && strchr(line, fixed) ? fixed : own);
    if (own)
        drop_markup(line);
    TC_TRY(tc_record_cut(row, line, s->error));
    if (strpbrk(line, "nN") && take_heading(s))
        return TC_OK;
    /* Rules and prose have no digits, but for LaTeX's commands. */
    if (!s->heading.count || !row->count || (!own && strchr("\\%", *line)) ||
        (!strpbrk(line, TC_DIGITS) && !tc_is_error_value(row->fields->text)))
        return TC_OK;
    if (row->fault)
        return tc_scan_refuse(s, line, "has a quote out of place");
    if (s->corner)
        return read_grid_row(s, s->corner - 1);
    for (size_t i = 0; i < TC_PARTS; i++)
        part[i] = s->column_of[i] ? tc_field_text(row, s->column_of[i] - 1) : NULL;
    return tc_scan_record(s, part);
}
