/* What the readers of each form of a file of terms share. */
#ifndef TC_TEXT_READ_TERMS_H
#define TC_TEXT_READ_TERMS_H

#include "text/verify/verify.h"

/* tc_terms_read() on an open file. */
tc_status tc_terms_scan(tc_terms **terms, tc_lines *lines, const uint64_t *from, tc_error *error);

/* The parts of a record: a term that comes with its own place. */
enum { TC_PART_TERM, TC_PART_N, TC_PART_M, TC_PART_K, TC_PARTS = TC_PART_K + TC_MAX_STATISTICS };

typedef struct tc_term_scan {
    tc_record_reader reader, heading; /* the heading has no fields until there is one */
    tc_terms *terms;
    tc_error *error;

    /* Words that come with no place are kept as terms, with the number of their line or pair of
     * brackets as their row. Whether they are a list or a b-file shows once all are read. */
    size_t words, rows, first_length;
    bool first_has_commas, first_goes_on, last_goes_on, first_is_cut_short;
    bool is_entry, is_json, has_offset;
    int64_t offset;

    size_t corner, column_of[TC_PARTS + 1]; /* in the heading, from 1; 0 where there is none */
    int key;                                /* in JSON, of the next value */
    tc_buffer parts[TC_PARTS];
} tc_term_scan;

/* Fails, quoting some text of the line in hand. */
tc_status tc_scan_refuse(const tc_term_scan *s, const char *text, const char *cause);

/* The part that a column or key of this name holds, or TC_PARTS. */
int tc_part_named(const char *name);

/* A part is NULL where the file has none, but for the term and n. */
tc_status tc_scan_record(tc_term_scan *s, const char *const part[TC_PARTS]);

/* Each of these may alter its text. */
tc_status tc_scan_words(tc_term_scan *s, char *line);
tc_status tc_scan_offset(tc_term_scan *s, char *text);
tc_status tc_scan_json(tc_term_scan *s, char *line);

/* Takes a heading, or a row under one; and otherwise skips the line as a title. */
tc_status tc_scan_table(tc_term_scan *s, char *line);

/* After the last line: gives the words their indices, and puts all in order. */
tc_status tc_scan_finish(tc_term_scan *s, const uint64_t *from);

#endif
