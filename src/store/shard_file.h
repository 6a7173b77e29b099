/* Reads shard files, and vouches that each is whole. */
#ifndef TC_STORE_SHARD_FILE_H
#define TC_STORE_SHARD_FILE_H

#include "base/budget.h"
#include "base/lines.h"
#include "store/record.h"

typedef struct tc_shard_file {
    const char *name, *problem; /* the latter is NULL for a batch */
    uint64_t part, parts;       /* from 1 */
    bool is_old;                /* from release 1.0.0 or 1.1.0 */
    tc_layout layout;
    uint64_t jobs, fingerprint, checksum;
} tc_shard_file;

/* A record of work that a shard has done. */
typedef struct tc_shard_record {
    enum { TC_FACTORS, TC_WINDOW, TC_RESULT } kind;
    uint64_t major, minor; /* a window's factor and number, or a result's index */
    tc_fields fields;      /* what is left to read */
    const char *file;
    bool is_old;
} tc_shard_record;

/* Starts zeroed but for the run of its budget, which owns all that it holds. */
typedef struct tc_shard_files {
    tc_budget budget;
    tc_shard_file *files;
    tc_shard_record *records;
    size_t count, record_count;
} tc_shard_files;

/* Adds the shards in one input, which may hold several end to end. */
tc_status tc_shard_files_read(tc_shard_files *set, tc_lines *lines, tc_error *error);

/* Names what is missing, foreign or in conflict. It drops the records of one release if they may be
 * wrong and the other's are a full set. */
tc_status tc_shard_files_complete(tc_shard_files *set, tc_error *error);

#endif
