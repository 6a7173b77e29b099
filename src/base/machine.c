/* What this process may use: cores, memory and vector instructions. */
#include "base/base.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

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

/* The vector kernels multiply exactly in doubles, which holds only when rounding to nearest, and a
 * new thread keeps the mode of the one that started it. So a caller who has chosen another mode
 * keeps it, and gets the integer kernels on one thread. */
static bool rounds_to_nearest(void)
{
    return fegetround() == FE_TONEAREST;
}

tc_simd tc_simd_available(void)
{
    const tc_simd best = rounds_to_nearest() ? processor_simd() : TC_SIMD_NONE;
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

static uint64_t remainder_of(uint64_t total, uint64_t used)
{
    return total > used ? total - used : 0;
}

static uint64_t soft_limit(unsigned resource)
{
    struct rlimit limit;
    const bool capped = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return capped ? limit.rlim_cur : UINT64_MAX;
}

static uint64_t address_room(void)
{
    const uint64_t cap = tc_least(soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA));
    if (cap == UINT64_MAX)
        return cap;
    const uint64_t used_kib = tc_system_figure("/proc/self", "status", "VmSize:");
    return remainder_of(cap, used_kib == UINT64_MAX ? 16 * MIB : used_kib * 1024);
}

/* A further thread maps a stack, and the C library reserves a 64 MiB heap for it. */
static uint64_t thread_address_space(void)
{
    const uint64_t stack = soft_limit(RLIMIT_STACK);
    return (stack == UINT64_MAX ? 8 * MIB : stack) + 64 * MIB;
}

#ifdef _OPENMP
static void *pass_gate(void *gate)
{
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
    return NULL;
}

/* How many threads can run at once, this one included. Trying takes time, so it is done only under
 * a cap on processes that is low enough to be met. */
static unsigned threads_that_start(unsigned wanted)
{
    enum { LOW_CAP = 16384, MOST_TRIED = 1024 };
    if (soft_limit(RLIMIT_NPROC) > LOW_CAP)
        return wanted;
    pthread_t threads[MOST_TRIED];
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    unsigned started = 0;
    pthread_mutex_lock(&gate);
    while (started + 1 < tc_least(wanted, MOST_TRIED) &&
           pthread_create(&threads[started], NULL, pass_gate, &gate) == 0)
        started++;
    pthread_mutex_unlock(&gate);
    for (unsigned i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    return started + 1;
}
#endif

unsigned tc_threads_that_fit(unsigned wanted)
{
#ifdef _OPENMP
    if (wanted <= 1 || !rounds_to_nearest())
        return 1;
    /* OpenMP ends the process if it cannot start a thread, so threads get a quarter at most. */
    return threads_that_start(
        (unsigned)tc_least(wanted, 1 + address_room() / 4 / thread_address_space()));
#else
    return (unsigned)tc_least(wanted, 1);
#endif
}

uint64_t tc_memory_cap(unsigned threads)
{
    const uint64_t room = address_room();
    if (room == UINT64_MAX)
        return room;
    return remainder_of(room - room / 16, (threads - 1) * thread_address_space());
}

uint64_t tc_memory_available(unsigned threads, unsigned processes)
{
    const uint64_t free_kib = tc_system_figure("/proc", "meminfo", "MemAvailable:");
    const uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    const uint64_t room =
        tc_least(free_kib == UINT64_MAX ? physical : free_kib * 1024, tc_cgroup_memory_room(""));
    return tc_least((room - room / 10) / processes, tc_memory_cap(threads));
}

double tc_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

unsigned tc_cores_allowed(pid_t process)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(process, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    return (unsigned)sysconf(_SC_NPROCESSORS_ONLN);
}

unsigned tc_cores_among(unsigned processes)
{
#ifdef _OPENMP
    /* A launcher may bind each process to a part of its own cores, which are what they share.
     * OpenMP heeds this process's own binding, and OMP_NUM_THREADS. */
    const uint64_t shared = processes > 1 ? tc_cores_allowed(getppid()) : UINT64_MAX;
    const uint64_t share = tc_least(shared, tc_cgroup_cores("")) / processes;
    return share ? (unsigned)tc_least(share, (uint64_t)omp_get_max_threads()) : 1;
#else
    return (unsigned)tc_least(processes, 1);
#endif
}
