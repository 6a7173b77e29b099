/* The caps that Linux control groups, of either version, put on this process. */
#ifndef TC_BASE_CGROUPS_H
#define TC_BASE_CGROUPS_H

#include <stdint.h>

/* The least over the process's group and those above it, or UINT64_MAX where there is no cap.
 * `root` stands before every path: it is "" but in tests. */
uint64_t tc_cgroup_memory_room(const char *root);
uint64_t tc_cgroup_cores(const char *root);

/* The number after `key` at the start of a line of a system file; UINT64_MAX if there is none. */
uint64_t tc_system_figure(const char *directory, const char *name, const char *key);

#endif
