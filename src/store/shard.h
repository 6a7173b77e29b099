/* One part of a request that is spread over several runs: whose turn it is, and the file. */
#ifndef TC_STORE_SHARD_H
#define TC_STORE_SHARD_H

#include "store/record.h"

#define TC_SHARD_MAGIC "tilecount-shard"
enum { TC_OLD_SHARD_VERSION = 1, TC_SHARD_VERSION = 2 };

/* In place of a conductor, which is never 1, this marks a factor that may be negative. */
enum { TC_STORED_SIGNED = 1 };

typedef struct tc_load {
    uint64_t weight, part;
} tc_load;

struct tc_shard {
    uint64_t part, parts; /* `part` is from 0 here, and from 1 in files and messages */
    tc_write_fn write;
    void *context;
    uint64_t jobs;          /* in the calls so far */
    uint64_t fingerprint;   /* of the layout and the jobs: the same in all parts */
    uint64_t checksum;      /* of the lines so far */
    bool has_done_its_part; /* of a single count, whose result is for the merge or another shard */
    size_t load_count;
    tc_load loads[]; /* a heap, lightest first */
};

/* Gives work of this weight to the part that has least so far; true if that is this one. */
bool tc_shard_deal(tc_shard *shard, uint64_t weight);

/* Adds to the fingerprint. */
void tc_shard_observe(tc_shard *shard, const char *text);

/* One thread at a time. */
tc_status tc_shard_add_problem(tc_shard *shard, const char *problem, tc_error *error);
tc_status tc_shard_add_result(tc_shard *shard, const tc_result *result, tc_error *error);
tc_status tc_shard_add_window(tc_shard *shard, const tc_window *window, tc_error *error);

/* Says how the windows of all parts make up the request's one count, whose result is given but
 * for its values. */
tc_status tc_shard_add_factoring(tc_shard *shard, const tc_result *result,
                                 const tc_factoring *factoring, tc_error *error);

#endif
