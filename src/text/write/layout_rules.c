/* Sets the fields of a layout by name, and refuses one that cannot be printed. */
#include "store/store.h"
#include "text/write/records.h"

tc_status tc_layout_set(tc_layout *layout, const char *name, const char *value, tc_error *error)
{
    if (!strcmp(name, "grid") && !value) {
        layout->grid = true;
    } else if (!strcmp(name, "format") && value) {
        return tc_parse_format(&layout->format, value, error);
    } else if (!strcmp(name, "significant") && value) {
        if (tc_parse_uint64(&layout->significant, value, NULL) != TC_OK || !layout->significant)
            return tc_fail(error, TC_INVALID, "--significant takes a number of digits, such as 4");
    } else if (!strcmp(name, "k") && value && strlen(value) < sizeof layout->k) {
        memcpy(layout->k, value, strlen(value) + 1);
    } else {
        return tc_fail(error, TC_INVALID, "a layout has no --%.20s with that value", name);
    }
    return TC_OK;
}

static bool is_range(tc_range range)
{
    return range.step >= 1 && range.first <= range.last;
}

tc_status tc_layout_check(const tc_layout *layout, bool explain, tc_error *error)
{
    const tc_format format = layout->format;
    const bool table = tc_request_has_columns(layout->request),
               sequence = layout->request == TC_SEQUENCE;
    const bool bfile = format == TC_FORMAT_BFILE, as_terms = bfile || format == TC_FORMAT_OEIS;
    const tc_range one = {0, 0, 1}, rows = table || sequence ? layout->rows : one,
                   cols = table ? layout->cols : one;
    const struct {
        bool holds;
        const char *refusal;
    } clashes[] = {
        {!is_range(rows) || !is_range(cols), "a range is empty"},
        {explain && format != TC_FORMAT_PLAIN && format != TC_FORMAT_JSON,
         "--explain prints plain or json"},
        {explain && (layout->grid || layout->significant || *layout->k),
         "--explain prints no counts, so it takes no --grid, --significant or --k"},
        {format == TC_FORMAT_SVG || format == TC_FORMAT_LINES,
         "--format svg and lines draw tilings; use them with list or sample"},
        {*layout->k && !(sequence && layout->split), TC_NEEDS_ONE_STATISTIC},
        {layout->grid && !(layout->split ? sequence : table),
         "--grid needs a table with no --by, or a seq with one"},
        {layout->grid && (as_terms || format == TC_FORMAT_JSON),
         "--grid prints plain, csv, tsv, markdown or latex"},
        {bfile && (layout->request == TC_BATCH || (layout->request == TC_COUNT && !layout->split)),
         "a b-file needs numbered terms; use seq or table"},
        {bfile && (rows.step > 1 || cols.step > 1),
         "a b-file allows no :STEP; put the step in the family, as in 3x2n"},
        {as_terms && layout->split && layout->request == TC_TABLE,
         "a table split with --by has no bfile or oeis form; use csv"}};
    for (size_t i = 0; i < sizeof clashes / sizeof *clashes; i++)
        if (clashes[i].holds)
            return tc_fail(error, TC_INVALID, "%s", clashes[i].refusal);
    const double jobs = ((double)tc_range_steps(rows) + 1) * ((double)tc_range_steps(cols) + 1);
    if (explain && jobs > 1e7)
        return tc_fail(error, TC_LIMIT,
                       "--explain weighs at most 10^7 jobs, and this has %.3g; try a :STEP", jobs);
    if (tc_range_steps(cols) >= TC_MAX_GRID_COLUMNS)
        return tc_fail(error, TC_LIMIT, "a table has at most %d columns; use seq",
                       TC_MAX_GRID_COLUMNS);
    return TC_OK;
}
