/* What this process may use: cores, memory and vector instructions. */
#include "base/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/ascii.h"

#define MIB ((uint64_t)1 << 20)

const char *tc_simd_name(tc_simd simd)
{
    static const char *const names[] = {"none", "avx2", "avx512"};
    return names[simd];
}

static tc_simd processor_simd(void)
{
    tc_simd simd = TC_SIMD_NONE;
#ifdef TC_HAVE_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt"))
        simd = TC_SIMD_AVX2;
#endif
#ifdef TC_HAVE_AVX512
    if (simd == TC_SIMD_AVX2 && __builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512ifma"))
        simd = TC_SIMD_AVX512;
#endif
    return simd;
}

tc_simd tc_simd_available(void)
{
    const tc_simd best = processor_simd();
    const char *cap = getenv("TILECOUNT_SIMD");
    for (tc_simd simd = TC_SIMD_NONE; cap && simd < best; simd++)
        if (tc_same_word(cap, tc_simd_name(simd)))
            return simd;
    return best;
}

const char *tc_kernel(void)
{
    return tc_simd_name(tc_simd_available());
}

const char *tc_version(void)
{
    return PACKAGE_VERSION;
}

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t remainder_of(uint64_t total, uint64_t used)
{
    return total > used ? total - used : 0;
}

/* The number after `key` at the start of a line of a system file; UINT64_MAX if there is none. */
static uint64_t system_figure(const char *directory, const char *name, const char *key)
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

typedef struct cgroup_files {
    const char *marker, *root, *limit, *usage_key;
} cgroup_files;

/* The least room in the group named on `line` and the groups above it. Cached files give way,
 * so only anonymous memory counts as used. */
static uint64_t cgroup_room(const char *line, const cgroup_files *files)
{
    const char *marker = strstr(line, files->marker);
    if (!marker)
        return UINT64_MAX;
    char directory[768];
    const char *path = marker + strlen(files->marker);
    snprintf(directory, sizeof directory, "%s%.*s", files->root, (int)strcspn(path, "\n"), path);
    uint64_t room = UINT64_MAX;
    while (strlen(directory) >= strlen(files->root)) {
        const uint64_t limit = system_figure(directory, files->limit, "");
        if (limit < UINT64_MAX / 4) {
            const uint64_t used = system_figure(directory, "memory.stat", files->usage_key);
            room = least(room, remainder_of(limit, used == UINT64_MAX ? 0 : used));
        }
        *strrchr(directory, '/') = '\0';
    }
    return room;
}

static uint64_t cgroups_room(void)
{
    static const cgroup_files versions[] = {
        {"0::", "/sys/fs/cgroup", "memory.max", "anon "},
        {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "}};
    uint64_t room = UINT64_MAX;
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file)
        return room;
    char line[512];
    while (fgets(line, sizeof line, file))
        for (size_t i = 0; i < sizeof versions / sizeof *versions; i++)
            room = least(room, cgroup_room(line, &versions[i]));
    fclose(file);
    return room;
}

static uint64_t soft_limit(unsigned resource)
{
    struct rlimit limit;
    const bool capped = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return capped ? limit.rlim_cur : UINT64_MAX;
}

static uint64_t address_room(void)
{
    const uint64_t cap = least(soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA));
    if (cap == UINT64_MAX)
        return cap;
    const uint64_t used_kib = system_figure("/proc/self", "status", "VmSize:");
    return remainder_of(cap, used_kib == UINT64_MAX ? 16 * MIB : used_kib * 1024);
}

/* A further thread maps a stack, and the C library reserves a 64 MiB heap for it. */
static uint64_t thread_address_space(void)
{
    const uint64_t stack = soft_limit(RLIMIT_STACK);
    return (stack == UINT64_MAX ? 8 * MIB : stack) + 64 * MIB;
}

unsigned tc_threads_that_fit(unsigned wanted)
{
#ifdef _OPENMP
    /* OpenMP ends the process if it cannot start a thread, so threads get a quarter at most. */
    return wanted > 1 ? (unsigned)least(wanted, 1 + address_room() / 4 / thread_address_space())
                      : 1;
#else
    return (unsigned)least(wanted, 1);
#endif
}

uint64_t tc_memory_cap(unsigned threads)
{
    const uint64_t room = address_room();
    if (room == UINT64_MAX)
        return room;
    return remainder_of(room - room / 16, (threads - 1) * thread_address_space());
}

uint64_t tc_memory_available(unsigned threads)
{
    const uint64_t free_kib = system_figure("/proc", "meminfo", "MemAvailable:");
    const uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    const uint64_t room =
        least(free_kib == UINT64_MAX ? physical : free_kib * 1024, cgroups_room());
    return least(room - room / 10, tc_memory_cap(threads));
}

#ifdef _OPENMP
/* The cores that a container's share of time amounts to, rounded up. */
static uint64_t quota_cores(void)
{
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (!file)
        return UINT64_MAX;
    char line[64] = "", *rest = line;
    const uint64_t quota = fgets(line, sizeof line, file) ? strtoull(line, &rest, 10) : 0;
    const uint64_t period = strtoull(rest, NULL, 10);
    fclose(file);
    return quota && period ? (quota - 1) / period + 1 : UINT64_MAX;
}
#endif

unsigned tc_cores_available(void)
{
#ifdef _OPENMP
    /* OpenMP heeds the affinity mask and OMP_NUM_THREADS. */
    return (unsigned)least((uint64_t)omp_get_max_threads(), quota_cores());
#else
    return 1;
#endif
}

double tc_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
