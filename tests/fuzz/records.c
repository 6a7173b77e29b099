/* Fuzzes the reader of records. Fields that are quoted and written out must read back the same. */
#include "fuzz/problem_checks.h"
#include "text/read/record_reader.h"

static void check_round_trip(const tc_record_reader *record)
{
    tc_buffer text = {0};
    for (size_t i = 0; i < record->count; i++) {
        tc_buffer_add_text(&text, i ? ",\"" : "\"");
        for (const char *at = record->fields[i].text; *at; at++)
            tc_buffer_format(&text, *at == '"' ? "\"%c" : "%c", *at);
        tc_buffer_add_text(&text, "\"");
    }
    tc_record_reader copy = {.lines = record->lines, .keeps_hashes = true};
    require(tc_record_cut(&copy, text.text, NULL) == TC_OK);
    require(!copy.fault && copy.count == record->count);
    for (size_t i = 0; i < copy.count; i++) {
        const tc_span own = tc_span_trim(tc_span_of(record->fields[i].text));
        require(!strncmp(tc_span_trim(tc_span_of(copy.fields[i].text)).start, own.start,
                         tc_span_length(own)));
        tc_read_whole(&(int64_t){0}, copy.fields[i].text);
    }
    tc_record_reader_clear(&copy);
    tc_buffer_clear(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tc_error error = {""};
    tc_record_reader reader = {.keeps_hashes = size % 7 == 0,
                               .has_brackets = size & 1,
                               .options_field = size % 3,
                               .header_width = size % 5};
    require(tc_lines_from_bytes(&reader.lines, "f", data, size, NULL) == TC_OK);
    for (char *line; succeeded(tc_lines_next_whole(reader.lines, &line, &error), &error) && line;) {
        const char separator = reader.separator;
        require(tc_record_cut(&reader, line, NULL) == TC_OK);
        require(reader.count <= reader.written && (!separator || reader.separator == separator));
        if (reader.count && !reader.fault && *reader.fields[reader.count - 1].text > ' ')
            check_round_trip(&reader);
    }
    tc_lines_free(reader.lines);
    tc_record_reader_clear(&reader);
    return 0;
}
