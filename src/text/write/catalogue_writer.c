/* Lists the catalogue of OEIS sequences. */
#include "text/write/records.h"

static bool has_word(const char *text, const char *word)
{
    for (const size_t length = strlen(word); strlen(text) >= length; text++)
        if (tc_same_start(text, word, length))
            return true;
    return false;
}

static void add_line(tc_records *records, const tc_entry *entry)
{
    const char *lead = entry->order == TC_ORDER_SPLIT ? "rows of " : "table ";
    tc_records_text(records, "", entry->id);
    tc_buffer_format(tc_records_cell(records, ""), "n>=%" PRIu64, entry->offset);
    tc_buffer_format(tc_records_cell(records, ""), "%s%s%s",
                     entry->order == TC_ORDER_SEQUENCE ? "" : lead, entry->definition,
                     entry->is_root ? ", sqrt(count/2^n)" : "");
    tc_records_text(records, "", entry->title);
    if (entry->conventions)
        tc_buffer_format(&records->buffer, " (starts %s by convention)", entry->conventions);
}

static void add_record(tc_records *records, const tc_entry *entry)
{
    static const char *const kinds[] = {"sequence", "table", "table", "triangle", "triangle"};
    tc_records_text(records, "id", entry->id);
    tc_records_index(records, "offset", entry->offset);
    tc_records_text(records, "definition", entry->definition);
    tc_records_text(records, "conventions", entry->conventions ? entry->conventions : "");
    tc_records_text(records, "kind", entry->is_root ? "root" : kinds[entry->order]);
    tc_records_text(records, "title", entry->title);
}

tc_status tc_catalogue_search(const char *const *words, size_t count, tc_format format,
                              tc_write_fn write, void *context, tc_error *error)
{
    TC_TRY(tc_format_check(format, "the catalogue prints",
                           "plain, csv, tsv, json, markdown or latex", error));
    TC_SCOPED(tc_records_clear)
    tc_records records = {format, write, context, error, .aligned = format == TC_FORMAT_PLAIN};
    tc_records_header(&records, "id offset definition conventions kind title", 'l');
    const tc_entry *entry;
    for (size_t position = 0; (entry = tc_entry_at(position)); position++) {
        bool has_all = true;
        for (size_t i = 0; i < count && has_all; i++)
            has_all = has_word(entry->id, words[i]) || has_word(entry->title, words[i]) ||
                      has_word(entry->definition, words[i]);
        if (!has_all)
            continue;
        (records.aligned ? add_line : add_record)(&records, entry);
        tc_records_end(&records);
    }
    tc_records_footer(&records);
    return records.aligned ? tc_records_align(&records, 4, 'l') : tc_records_flush(&records);
}
