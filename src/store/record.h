/* The lines that shard and checkpoint files are made of: fields apart by single spaces, the last
 * a checksum of the rest. doc/long-runs.md gives the formats, which every release must read. */
#ifndef TC_STORE_RECORD_H
#define TC_STORE_RECORD_H

#include "arith/residues.h"
#include "store/task_key.h"

/* A result of which nothing is known yet. */
static inline tc_result tc_blank_result(void)
{
    return (tc_result){.label = "",
                       .message = "",
                       .method = "",
                       .kernel = "none",
                       .agreed = "",
                       .engine = "",
                       .seconds = -1,
                       .bytes = -1,
                       .digits = -1};
}

/* 64-bit FNV-1a, continued from `hash`. It catches every change of one byte. */
#define TC_HASH_START 0xcbf29ce484222325U
uint64_t tc_hash(uint64_t hash, const char *bytes, size_t length);

tc_buffer tc_record_start(const char *keyword);
void tc_record_add_number(tc_buffer *record, uint64_t number);
void tc_record_add_text(tc_buffer *record, const char *text);
void tc_record_add_message(tc_buffer *record, const tc_result *result); /* with its ranges */
void tc_record_add_result(tc_buffer *record, const tc_result *result);
void tc_record_add_window(tc_buffer *record, const tc_window *window);
void tc_record_seal(tc_buffer *record);

/* Reads fields in turn, in place. A field that is missing or malformed reads as 0 or "", and
 * sets `bad`. */
typedef struct tc_fields {
    char *next;
    bool bad;
} tc_fields;

/* Takes the checksum off a line; `bad` unless it is sound. */
tc_fields tc_record_open(char *line);

uint64_t tc_field_number(tc_fields *fields);
const char *tc_field_word(tc_fields *fields);
void tc_field_message(tc_fields *fields, tc_result *result);

/* The result points into the line and into `values`, which need tc_integers_clear(). */
tc_status tc_field_result(tc_fields *fields, tc_result *result, tc_integers *values,
                          tc_error *error);

/* Reads what follows a window's factor and number, expecting its count and width. */
void tc_field_residues(tc_fields *fields, const tc_window *window);

/* Whether every field was good and none is left. */
bool tc_fields_are_done(const tc_fields *fields);

#endif
