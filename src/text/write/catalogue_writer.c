/* Lists the catalogue of OEIS sequences. */
#include <inttypes.h>
#include <string.h>

#include "base/ascii.h"
#include "base/error.h"
#include "text/write/records.h"

static const char *const names[] = {"id", "offset", "definition", "conventions", "kind", "title"};

typedef struct search {
    const char *const *words;
    size_t count;
} search;

static bool has_word(const char *text, const char *word)
{
    for (const size_t length = strlen(word); strlen(text) >= length; text++)
        if (tc_same_start(text, word, length))
            return true;
    return false;
}

static const tc_entry *next_match(search wanted, size_t *position)
{
    for (const tc_entry *entry; (entry = tc_entry_at((*position)++));) {
        const char *const *word = wanted.words, *const *end = word + wanted.count;
        while (word < end && (has_word(entry->id, *word) || has_word(entry->title, *word) ||
                              has_word(entry->definition, *word)))
            word++;
        if (word == end)
            return entry;
    }
    return NULL;
}

static const char *kind_of(const tc_entry *entry)
{
    return entry->order == TC_ORDER_TRIANGLE || entry->order == TC_ORDER_SPLIT ? "triangle"
           : entry->order != TC_ORDER_SEQUENCE                                 ? "table"
           : entry->is_root                                                    ? "root"
                                                                               : "sequence";
}

static void add_description(tc_buffer *cell, const tc_entry *entry)
{
    tc_buffer_add_text(cell, entry->title);
    if (entry->conventions)
        tc_buffer_format(cell, " (starts %s by convention)", entry->conventions);
}

static tc_status write_aligned(search wanted, tc_write_fn write, void *context, tc_error *error)
{
    tc_grid grid = {.columns = 4};
    const tc_entry *entry;
    for (size_t i = 0; (entry = next_match(wanted, &i));) {
        tc_buffer_add_text(tc_grid_add(&grid), entry->id);
        tc_buffer_format(tc_grid_add(&grid), "n>=%" PRIu64, entry->offset);
        tc_buffer_format(tc_grid_add(&grid), "%s%s%s",
                         entry->order == TC_ORDER_SPLIT      ? "rows of "
                         : entry->order != TC_ORDER_SEQUENCE ? "table "
                                                             : "",
                         entry->definition, entry->is_root ? ", sqrt(count/2^n)" : "");
        add_description(tc_grid_add(&grid), entry);
    }
    const tc_status status = tc_grid_write(&grid, 'l', write, context, error);
    tc_grid_clear(&grid);
    return status;
}

tc_status tc_catalogue_search(const char *const *words, size_t count, tc_format format,
                              tc_write_fn write, void *context, tc_error *error)
{
    const search wanted = {words, count};
    if (format == TC_FORMAT_PLAIN)
        return write_aligned(wanted, write, context, error);
    if (format == TC_FORMAT_BFILE || format == TC_FORMAT_OEIS || format == TC_FORMAT_SVG)
        return tc_fail(error, TC_INVALID,
                       "the catalogue prints as plain, csv, tsv, json, markdown or latex, not %s",
                       tc_format_name(format));
    tc_records records = {.format = format};
    tc_records_header(&records, names, sizeof names / sizeof *names, 'l');
    const tc_entry *entry;
    for (size_t i = 0; (entry = next_match(wanted, &i));) {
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
