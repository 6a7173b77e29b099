/* What this process may use: cores, memory and vector instructions. */
#ifndef TC_BASE_MACHINE_H
#define TC_BASE_MACHINE_H

#include <sys/types.h>

#include "tilecount.h"

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) ||     \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "fast-math would give wrong counts: build without -Ofast, -ffast-math and their parts"
#endif

/* AVX2 includes FMA, BMI2 and POPCNT; AVX512 adds F, DQ, BW, VL and IFMA. */
typedef enum tc_simd { TC_SIMD_NONE, TC_SIMD_AVX2, TC_SIMD_AVX512 } tc_simd;

typedef struct tc_machine {
    unsigned threads; /* at least 1 */
    uint64_t memory;  /* bytes */
    tc_simd simd;
    const tc_cluster *cluster; /* of such machines, if one sweep may have them all; or NULL */
    unsigned tick_shift;       /* meters tick 2^this times as often as they need to */
} tc_machine;

static inline unsigned tc_machine_processes(const tc_machine *machine)
{
    return machine->cluster ? machine->cluster->processes : 1;
}

/* The best level that the build, the processor and TILECOUNT_SIMD all allow. */
tc_simd tc_simd_available(void);
const char *tc_simd_name(tc_simd simd);

/* How many cores a process is bound to. */
unsigned tc_cores_allowed(pid_t process);

/* The cores that this process may use, but no more than an even share among some processes. */
unsigned tc_cores_among(unsigned processes);

/* The most of `wanted` threads that can start, and whose stacks fit under the address-space cap. */
unsigned tc_threads_that_fit(unsigned wanted);

/* An even share of most of the free memory, heeding cgroups. The ulimit caps hold for each. */
uint64_t tc_memory_available(unsigned threads, unsigned processes);

/* What the ulimit caps leave for data once `threads` run; UINT64_MAX without a cap. */
uint64_t tc_memory_cap(unsigned threads);

/* The caps of Linux's control groups: the least over the process's group and those above it, or
 * UINT64_MAX where there is none. `root` stands before every path: it is "" but in tests. */
uint64_t tc_cgroup_memory_room(const char *root);
uint64_t tc_cgroup_cores(const char *root);

/* The number after `key` at the start of a line of a system file; UINT64_MAX if there is none. */
uint64_t tc_system_figure(const char *directory, const char *name, const char *key);

/* Seconds since some fixed moment. */
double tc_clock(void);

/* An OpenMP directive that vanishes without OpenMP: TC_OMP(parallel for num_threads(n)). */
#ifdef _OPENMP
#include <omp.h>
#define TC_PRAGMA(text) _Pragma(#text)
#define TC_OMP(...) TC_PRAGMA(omp __VA_ARGS__)
#else
#define TC_OMP(...)
#endif

/* This thread's number in its team. A team may be smaller than was asked for. */
static inline unsigned tc_thread_number(void)
{
#ifdef _OPENMP
    return (unsigned)omp_get_thread_num();
#else
    return 0;
#endif
}

#endif
