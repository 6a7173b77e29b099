/* Reads shard files, and vouches that each is whole. */
#ifndef TC_STORE_SHARD_FILE_H
#define TC_STORE_SHARD_FILE_H

#include "base/lines.h"
#include "store/record.h"

typedef struct tc_shard_file {
    char *name;
    uint64_t part, parts; /* from 1 */
    bool is_old;          /* from release 1.0.0 or 1.1.0 */
    tc_layout layout;
    uint64_t jobs, fingerprint, checksum;
    char *problem;  /* NULL for a batch */
    tc_buffer body; /* the other records, less their checksums, each ending in a NUL */
} tc_shard_file;

typedef struct tc_shard_files {
    tc_shard_file *files;
    size_t count, capacity;
} tc_shard_files;

/* Adds the shards in one input, which may hold several end to end. */
tc_status tc_shard_files_read(tc_shard_files *set, tc_lines *lines, tc_error *error);

/* Leaves one copy of each part from each release, in order, or names what is missing, foreign or in
 * conflict. */
tc_status tc_shard_files_complete(tc_shard_files *set, tc_error *error);

void tc_shard_files_clear(tc_shard_files *set);

#endif
