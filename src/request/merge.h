/* Puts a full set of shards together. */
#ifndef TC_REQUEST_MERGE_H
#define TC_REQUEST_MERGE_H

#include "store/shard_file.h"

/* tc_merge() on files already read, which it uses up. */
tc_status tc_merge_files(tc_shard_files *set, const tc_options *options, tc_layout *layout,
                         tc_result_fn receive, void *context, tc_error *error);

#endif
