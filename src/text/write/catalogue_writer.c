/* Lists the catalogue of OEIS sequences. */
#include <inttypes.h>

#include "base/error.h"
#include "text/write/grid.h"
#include "text/write/records.h"

static const char *const names[] = {"id", "offset", "definition", "conventions", "kind", "title"};

static const char *kind_of(const tc_catalogue_entry *entry)
{
    return entry->is_table ? "table" : entry->is_root ? "root" : "sequence";
}

static void add_description(tc_buffer *cell, const tc_catalogue_entry *entry)
{
    tc_buffer_add_text(cell, entry->title);
    if (entry->conventions)
        tc_buffer_format(cell, " (starts %s by convention)", entry->conventions);
}

static tc_status write_aligned(tc_write_fn write, void *context, tc_error *error)
{
    tc_grid grid = {.columns = 4};
    const tc_catalogue_entry *entry;
    for (size_t i = 0; (entry = tc_catalogue_at(i)); i++) {
        tc_buffer_add_text(tc_grid_add(&grid), entry->id);
        tc_buffer_format(tc_grid_add(&grid), "n>=%" PRIu64, entry->offset);
        tc_buffer_format(tc_grid_add(&grid), "%s%s%s", entry->is_table ? "table " : "",
                         entry->definition, entry->is_root ? ", sqrt(count/2^n)" : "");
        add_description(tc_grid_add(&grid), entry);
    }
    const tc_status status = tc_grid_write(&grid, 'l', write, context, error);
    tc_grid_clear(&grid);
    return status;
}

tc_status tc_catalogue_write(tc_format format, tc_write_fn write, void *context, tc_error *error)
{
    if (format == TC_FORMAT_PLAIN)
        return write_aligned(write, context, error);
    if (format == TC_FORMAT_BFILE || format == TC_FORMAT_OEIS || format == TC_FORMAT_SVG)
        return tc_fail(error, TC_INVALID,
                       "the catalogue prints as plain, csv, tsv, json, markdown or latex, not %s",
                       tc_format_name(format));
    tc_records records = {.format = format};
    tc_records_header(&records, names, sizeof names / sizeof *names, 'l');
    const tc_catalogue_entry *entry;
    for (size_t i = 0; (entry = tc_catalogue_at(i)); i++) {
        tc_records_text(&records, names[0], entry->id);
        tc_records_index(&records, names[1], entry->offset);
        tc_records_text(&records, names[2], entry->definition);
        tc_records_text(&records, names[3], entry->conventions ? entry->conventions : "");
        tc_records_text(&records, names[4], kind_of(entry));
        tc_records_text(&records, names[5], entry->title);
        tc_records_end(&records);
    }
    tc_records_footer(&records);
    const tc_status status = tc_buffer_flush(&records.buffer, write, context, error);
    tc_buffer_clear(&records.buffer);
    return status;
}
