/* The caps that Linux control groups, of either version, put on this process. */
#include "base/base.h"

#include <stdio.h>

typedef uint64_t (*cap_fn)(const char *directory, bool unified);

uint64_t tc_system_figure(const char *directory, const char *name, const char *key)
{
    char line[1024];
    snprintf(line, sizeof line, "%s/%s", directory, name);
    FILE *file = fopen(line, "re");
    if (!file)
        return UINT64_MAX;
    uint64_t figure = UINT64_MAX;
    const size_t key_length = strlen(key);
    while (fgets(line, sizeof line, file))
        if (strncmp(line, key, key_length) == 0) {
            char *end;
            const uint64_t value = strtoull(line + key_length, &end, 10);
            figure = end == line + key_length ? UINT64_MAX : value;
            break;
        }
    fclose(file);
    return figure;
}

/* Cached files give way, so only anonymous and shared memory count as used. */
static uint64_t memory_room(const char *directory, bool unified)
{
    uint64_t room = unified ? tc_least(tc_system_figure(directory, "memory.max", ""),
                                       tc_system_figure(directory, "memory.high", ""))
                            : tc_system_figure(directory, "memory.limit_in_bytes", "");
    if (room >= UINT64_MAX / 4)
        return UINT64_MAX;
    static const char *const keys[2][2] = {{"total_rss ", "total_shmem "}, {"anon ", "shmem "}};
    for (unsigned i = 0; i < 2; i++) {
        const uint64_t used = tc_system_figure(directory, "memory.stat", keys[unified][i]);
        room -= used == UINT64_MAX ? 0 : tc_least(room, used);
    }
    return room;
}

/* A share of time, as cores, rounded up. */
static uint64_t quota_cores(const char *directory, bool unified)
{
    const uint64_t quota =
        tc_system_figure(directory, unified ? "cpu.max" : "cpu.cfs_quota_us", "");
    if (quota == UINT64_MAX || quota == 0)
        return UINT64_MAX;
    char key[32];
    snprintf(key, sizeof key, "%llu ", (unsigned long long)quota);
    const uint64_t period = unified ? tc_system_figure(directory, "cpu.max", key)
                                    : tc_system_figure(directory, "cpu.cfs_period_us", "");
    return period && period != UINT64_MAX ? (quota - 1) / period + 1 : UINT64_MAX;
}

static bool lists(const char *names, const char *controller)
{
    for (size_t length; *names && *names != ':'; names += length + (names[length] == ',')) {
        length = strcspn(names, ",:");
        if (length == strlen(controller) && strncmp(names, controller, length) == 0)
            return true;
    }
    return false;
}

/* A line reads "0::/path" in version 2, and "3:cpu,cpuacct:/path" in version 1. */
static uint64_t least_cap(const char *root, const char *controller, cap_fn cap_of)
{
    char line[512], directory[900];
    snprintf(directory, sizeof directory, "%.300s/proc/self/cgroup", root);
    uint64_t cap = UINT64_MAX;
    FILE *file = fopen(directory, "re");
    if (!file)
        return cap;
    while (fgets(line, sizeof line, file)) {
        const char *names = strchr(line, ':'), *path = names ? strchr(names + 1, ':') : NULL;
        const bool unified = path && path == names + 1;
        if (!path || (!unified && !lists(names + 1, controller)))
            continue;
        const size_t top =
            (size_t)snprintf(directory, sizeof directory, "%.300s/sys/fs/cgroup%s%.16s", root,
                             unified ? "" : "/", unified ? "" : controller);
        snprintf(directory + top, sizeof directory - top, "%.*s",
                 path[2] == '\n' ? 0 : (int)strcspn(path + 1, "\n"), path + 1);
        for (; strlen(directory) >= top; *strrchr(directory, '/') = '\0')
            cap = tc_least(cap, cap_of(directory, unified));
    }
    fclose(file);
    return cap;
}

uint64_t tc_cgroup_memory_room(const char *root)
{
    return least_cap(root, "memory", memory_room);
}

uint64_t tc_cgroup_cores(const char *root)
{
    return least_cap(root, "cpu", quota_cores);
}
