/* What every part of the library needs: errors, memory, text, the machine, and a run's limits. */
#ifndef TC_BASE_BASE_H
#define TC_BASE_BASE_H

#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

#include "tilecount.h"

static inline uint64_t tc_least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t tc_greatest(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* For x > 0. */
static inline unsigned tc_bit_length(uint64_t x)
{
    return 64 - (unsigned)__builtin_clzll(x);
}

/* For a kernel: a function that is built anew for each caller's constants, and a short loop. */
#define TC_EXPANDED static inline __attribute__((always_inline))
#define TC_UNROLLED _Pragma("GCC unroll 9")

/* For qsort(): 1, 0 or -1 as a is greater, equal or less; and the same on two kinds of number. */
#define TC_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline int tc_compare_uint32(const void *a, const void *b)
{
    return TC_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static inline int tc_compare_uint64(const void *a, const void *b)
{
    return TC_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* ---- Failing with a status and a message ---- */

/* `error` may be NULL. The arguments may include error->message, to add a place to it. */
void tc_set_message(tc_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define TC_OUT_OF_MEMORY "out of memory"

/* Whether the message is of a failed allocation, which unlike other limits may not recur. */
bool tc_ran_out_of_memory(const tc_error *error);

/* Whether a job with this status was counted, so that its values hold. */
static inline bool tc_was_counted(tc_status status)
{
    return status == TC_OK || status == TC_UNCHECKED;
}

/* Macros, so that static analysis sees which status comes back. */
#define tc_fail(error, status, ...) (tc_set_message((error), __VA_ARGS__), (tc_status)(status))
#define tc_out_of_memory(error) tc_fail((error), TC_LIMIT, TC_OUT_OF_MEMORY)

/* Returns a failure to the caller; what must be released is declared TC_SCOPED. */
#define TC_TRY(call)                                                                               \
    do {                                                                                           \
        const tc_status tried_ = (call);                                                           \
        if (tried_ != TC_OK)                                                                       \
            return tried_;                                                                         \
    } while (0)

/* A figure for a message, returned by value: tc_show_bytes(n).text. */
typedef struct tc_figure {
    char text[48];
} tc_figure;

tc_figure tc_show_bytes(double bytes);     /* "15.3 TiB" */
tc_figure tc_show_seconds(double seconds); /* "4.2 hours" */

/* ---- Memory ---- */

/* Every allocation of the library's own. Each returns NULL on failure or overflow, never for a
 * count of 0, and tc_free() releases all but pages. */

void *tc_alloc(size_t count, size_t size) __attribute__((malloc));
void *tc_alloc_zero(size_t count, size_t size) __attribute__((malloc));

/* On a 64-byte boundary, not zeroed. */
void *tc_alloc_aligned(size_t count, size_t size) __attribute__((malloc));

void *tc_duplicate(const void *items, size_t count, size_t size) __attribute__((malloc));
char *tc_duplicate_text(const char *text) __attribute__((malloc));

/* Gives a variable that points to its items, or is NULL, room for `needed`, growing geometrically.
 * False if memory ran out, and then the items still stand. */
#define TC_RESERVE(items, capacity, needed)                                                        \
    tc_reserve(&(items), &(capacity), (needed), sizeof *(items))
bool tc_reserve(void *variable, size_t *capacity, size_t needed, size_t size);

/* Zeroed memory straight from the system, on huge pages where it has them: for large arrays. */
void *tc_pages_alloc(size_t bytes);
void tc_pages_free(void *pages, size_t bytes);

/* Lengthens such memory with zeros, and perhaps moves it. After a failure it stands as it was. */
void *tc_pages_grow(void *pages, size_t bytes, size_t more_bytes);

/* `length` integers, each 0. Clearing is safe on a zeroed or already cleared struct. */
tc_status tc_integers_init(tc_integers *integers, size_t length, tc_error *error);
void tc_integers_clear(tc_integers *integers);

/* Before a variable: clear(&variable) is called on every way out of its scope, so that a failure
 * can simply return. The variable must be initialised where it is declared. */
#define TC_SCOPED(clear) __attribute__((cleanup(clear)))

/* The clearing for a pointer to any of the blocks above: TC_SCOPED(tc_free_at) char *text = ... */
void tc_free_at(void *variable);

/* Declares an integer, which is 0, and is cleared at the end of its scope. */
#define TC_INTEGER(name)                                                                           \
    TC_SCOPED(tc_integer_clear) mpz_t name;                                                        \
    mpz_init(name)

static inline void tc_integer_clear(mpz_t *integer)
{
    mpz_clear(*integer);
}

/* About log2 of its size: minus infinity for 0. */
static inline double tc_log2(mpz_srcptr integer)
{
    long exponent;
    const double fraction = mpz_get_d_2exp(&exponent, integer);
    return log2(fabs(fraction)) + (double)exponent;
}

/* Each declares `count` zeros that last until the end of the scope, or else returns the failure. */
#define TC_TRY_INTEGERS(name, count, error)                                                        \
    TC_SCOPED(tc_integers_clear) tc_integers name = {0};                                           \
    TC_TRY(tc_integers_init(&(name), (count), (error)))
#define TC_TRY_SCRATCH(type, name, count, error)                                                   \
    TC_SCOPED(tc_free_at) __typeof__(type) *(name) = tc_alloc_zero((count), sizeof(type));         \
    TC_TRY((name) ? TC_OK : tc_out_of_memory(error))

/* Just past the items. An empty array may be NULL, to which C lets nothing be added, not even 0. */
#define TC_END(items, count) ((count) ? (items) + (count) : (items))

/* ---- Many small blocks that are freed together, such as the parts of a problem ---- */

/* Starts zeroed. It may be moved, and its blocks never are. */
typedef struct tc_arena {
    struct tc_arena_chunk *latest;
} tc_arena;

/* Zeroed. Like the rest, it returns NULL if memory ran out. */
void *tc_arena_alloc(tc_arena *arena, size_t count, size_t size);
void *tc_arena_copy(tc_arena *arena, const void *items, size_t count, size_t size);

/* Returns the items with room for one more. They must have had all their room from this call. */
void *tc_arena_extend(tc_arena *arena, void *items, size_t count, size_t size);

/* A copy that can only be read, and needs no mpz_clear(). */
mpz_srcptr tc_arena_integer(tc_arena *arena, mpz_srcptr value);

void tc_arena_clear(tc_arena *arena);

/* ---- Ascii ---- */

/* Letters and numbers as text, the same in every locale. The C library's own functions follow the
 * caller's: in Turkish "I" is not the capital of "i", and a half prints as "0,5". */

static inline char tc_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool tc_is_letter(uint32_t c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

/* Whether two strings agree, in either case, up to their ends or for `length` characters. */
static inline bool tc_same_start(const char *a, const char *b, size_t length)
{
    for (size_t i = 0; i < length && (a[i] || b[i]); i++)
        if (tc_lower(a[i]) != tc_lower(b[i]))
            return false;
    return true;
}

static inline bool tc_same_word(const char *a, const char *b)
{
    return tc_same_start(a, b, SIZE_MAX);
}

/* vsnprintf() and snprintf() with a decimal point. */
int tc_vformat(char *text, size_t size, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));
int tc_format_text(char *text, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* ---- UTF-8, one character at a time ---- */

#define TC_NOT_UTF8 UINT32_MAX

/* Reads a character of a NUL-terminated string and steps past it, or past one bad byte. */
uint32_t tc_utf8_next(const char **at);

typedef struct tc_utf8 {
    char text[5];
} tc_utf8;
tc_utf8 tc_utf8_of(uint32_t character);

/* ---- A growing string ---- */

/* Starts zeroed. `text` is NULL or ends in a NUL. A failed allocation sticks, so a run of appends
 * needs one check at its end. */
typedef struct tc_buffer {
    char *text;
    size_t length, capacity;
    bool failed;
} tc_buffer;

/* Lengthens the text by `length` bytes and returns them to be filled in; NULL once failed. */
char *tc_buffer_extend(tc_buffer *buffer, size_t length);

void tc_buffer_add(tc_buffer *buffer, const char *bytes, size_t length);
void tc_buffer_add_text(tc_buffer *buffer, const char *text);
void tc_buffer_format(tc_buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Keeps the first `length` bytes. */
void tc_buffer_truncate(tc_buffer *buffer, size_t length);

/* Writes the text out and empties the buffer. */
tc_status tc_buffer_flush(tc_buffer *buffer, tc_write_fn write, void *context, tc_error *error);

/* Hands the text, for tc_free(), to the caller, and clears the buffer even on failure. */
tc_status tc_buffer_take(tc_buffer *buffer, char **text, tc_error *error);

void tc_buffer_clear(tc_buffer *buffer);

/* ---- Random ---- */

/* Seeded random numbers that are the same on every machine (SplitMix64, by Steele, Lea and
 * Flood). Samples depend on this stream, so it never changes. */

typedef struct tc_random {
    uint64_t state;
} tc_random;

/* A bijection that spreads every input bit over the word; also a good hash. */
static inline uint64_t tc_mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

static inline tc_random tc_random_seeded(uint64_t seed)
{
    return (tc_random){tc_mix(seed)};
}

static inline uint64_t tc_random_word(tc_random *random)
{
    random->state += 0x9e3779b97f4a7c15U;
    return tc_mix(random->state);
}

/* Exactly uniform in [0, bound), by rejection; bound >= 1. */
uint64_t tc_random_below(tc_random *random, uint64_t bound);
void tc_random_integer_below(tc_random *random, mpz_t value, const mpz_t bound);

/* Mixes a word's bits, one to one: for hashing. */
static inline uint64_t tc_scramble(uint64_t word)
{
    word *= 0x9e3779b97f4a7c15U;
    word = (word ^ word >> 32) * 0xd6e8feb86659fd93U;
    return word ^ word >> 32;
}

/* ---- Thresholds ---- */

/* The sizes at which a count changes its route. No answer depends on them. So that small problems
 * can test both routes, TILECOUNT_THRESHOLDS overrides them, as in "listed_cells=0,huge_block=9".
 */

typedef enum tc_threshold_name {
    TC_LEAF_DEPTH,      /* a search takes the first open item from this depth, if it is set; */
    TC_FEWEST_SUBTREES, /* and is divided into at least so many subtrees */
    TC_SMALL_COMPONENT, /* the components of a graph that are no larger share one plan */
    TC_LISTED_CELLS,    /* `bars` or `rectangles` with more cells in all are not listed */
    TC_HUGE_BLOCK,      /* a block with more cells is listed only where it has room */
    TC_STRAIGHT_LENGTH, /* a single parallelogram this long is counted as layers of a graph, */
    TC_STRAIGHT_RATIO,  /* and so is one of a family, if it is this many times as long as wide */
    TC_SIEVED_STATES,   /* the hashed sweep drops stranded children where it has so many states */
    TC_PAGED_STATES,    /* the indexed sweep keeps a vector of so many states in pages, */
    TC_PAGE_BITS,       /* each of at least 2^this many; */
    TC_BLOCK_BYTES,     /* takes a block of at most this size through several steps at once; */
    TC_LEAF_STATES,     /* writes out the links into nodes of at most so many states; */
    TC_ONE_SWEEP_BYTES, /* and goes by primes where one sweep would need more memory */
    TC_PADDED_STATES, /* it pads a graph after a unit of planning for each so many states of that */
    TC_SHORTEST_STRIP, /* a single board this long may be counted by its strip's matrix */
    TC_LONGEST_DRAWN,  /* from this length on, so may one that has --where; */
    TC_DIGIT_STEPS,    /* unless this is 0, its steps are taken on digits where they can be; */
    TC_DENSE_ARCS,     /* that matrix is multiplied out if that takes at most this many arcs */
    TC_SMALL_PERIOD    /* a period of more places is looked at only as far as the board goes */
} tc_threshold_name;

uint64_t tc_threshold(tc_threshold_name name);

/* ---- What this process may use: cores, memory and vector instructions ---- */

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

/* ---- What any long computation is given: a machine, and ways to fail and to report ---- */

/* A century: the time limit when there is none. */
#define TC_LONGEST_SECONDS (100 * 365.25 * 86400)

typedef struct tc_snapshot_folder tc_snapshot_folder;
typedef struct tc_residue_store tc_residue_store;

/* What a running engine may use. It keeps under machine.memory, or fails with TC_LIMIT. */
typedef struct tc_run {
    tc_machine machine;
    tc_error *error;
    bool (*tick)(void *context, double fraction); /* may be NULL */
    void *context;
    double time_limit, deadline;   /* seconds, and by tc_clock(); both 0 for none */
    tc_snapshot_folder *snapshots; /* NULL without a checkpoint */
    uint64_t snapshot_key;
    const tc_residue_store *residue_store; /* NULL without a checkpoint or shard */
    double before, after; /* the parts of the ticks' range that belong to other stages */
} tc_run;

/* The stage of a run whose progress goes from one fraction to another. */
static inline tc_run tc_run_stage(tc_run run, double from, double to)
{
    const double span = 1 - run.before - run.after;
    run.before += span * from;
    run.after += span * (1 - to);
    return run;
}

/* Stage number `turn` of so many equal ones. */
static inline tc_run tc_run_turn(tc_run run, size_t turn, size_t turns)
{
    return tc_run_stage(run, (double)turn / (double)turns, (double)(turn + 1) / (double)turns);
}

static inline tc_run tc_run_without_limits(tc_error *error)
{
    return (tc_run){.machine = {.threads = 1, .memory = UINT64_MAX}, .error = error};
}

static inline double tc_run_seconds_left(const tc_run *run)
{
    return run->deadline > 0 ? run->deadline - tc_clock() : TC_LONGEST_SECONDS;
}

/* Reports the fraction done of the present call, and learns of cancellation. Call it every 1 to
 * 100 ms of work, from one thread at a time. */
static inline tc_status tc_run_tick(const tc_run *run, double fraction)
{
    if (!run->tick)
        return TC_OK;
    /* The kernels were chosen for this rounding mode, so a callback must not leave another. */
    const int rounding = fegetround();
    const bool going =
        run->tick(run->context, run->before + (1 - run->before - run->after) * fraction);
    if (fegetround() != rounding)
        fesetround(rounding);
    return going ? TC_OK : tc_fail(run->error, TC_CANCELLED, "cancelled");
}

/* ---- Progress through one stage of a run. A meter ticks every few milliseconds of work ---- */

/* Starts zeroed. Work is in units of a few nanoseconds. */
typedef struct tc_meter {
    double fraction;       /* of the stage, as last told */
    double done, expected; /* for tc_meter_spend(), in any one unit */
    uint64_t unticked;
} tc_meter;

enum { TC_WORK_PER_TICK = 1 << 20 };

/* Notes work done. `fraction` is of the stage, or negative if that has not moved. */
static inline tc_status tc_meter_add(tc_meter *meter, const tc_run *run, uint64_t work,
                                     double fraction)
{
    meter->fraction = fraction < 0 ? meter->fraction : fraction;
    if ((meter->unticked += work) < (uint64_t)TC_WORK_PER_TICK >> run->machine.tick_shift)
        return TC_OK;
    meter->unticked = 0;
    return tc_run_tick(run, meter->fraction);
}

/* The same, where the fraction follows from how much of what was expected is now done. */
static inline tc_status tc_meter_spend(tc_meter *meter, const tc_run *run, uint64_t work,
                                       double amount)
{
    meter->done += amount;
    return tc_meter_add(meter, run, work,
                        meter->done < meter->expected ? meter->done / meter->expected : 1);
}

/* ---- Memory, threads and progress for a sweep, whose size is known only as it runs ---- */

/* Starts zeroed but for its run. It owns its blocks: tc_budget_clear() frees those that remain, so
 * a block need be freed by itself only to make room. Threads may allocate at once, but only one may
 * tick. */
typedef struct tc_budget {
    const tc_run *run;
    struct tc_budget *parent;       /* if not NULL, it pays for these blocks, which can go sooner */
    struct tc_block_header *blocks; /* the latest, which leads to the others */
    atomic_bool blocks_locked;
    _Atomic uint64_t used; /* bytes */
    tc_meter meter;
    double alone_until; /* by tc_clock(): when to try threads again */
    bool in_team;
    atomic_bool refusing; /* a thread is writing the message, so no other need */
} tc_budget;

/* Counts memory that GMP will allocate. TC_LIMIT past the machine's memory. */
tc_status tc_budget_charge(tc_budget *budget, double bytes);

/* Takes back a charge that succeeded. */
void tc_budget_refund(tc_budget *budget, uint64_t bytes);

/* Zeroed and on a 64-byte boundary. NULL stands for TC_LIMIT, with the run's message set. */
void *tc_budget_alloc(tc_budget *budget, size_t count, size_t size);

/* The block must be this budget's own, or NULL. */
void tc_budget_free(tc_budget *budget, void *items);

/* Frees every block. The budget may then be used again. */
void tc_budget_clear(tc_budget *budget);

/* Gives a variable that is a block of this budget, or NULL, room for `needed` items. It grows
 * geometrically, with zeros. After a failure, which the macro returns, the items still stand. */
tc_status tc_budget_reserve(tc_budget *budget, void *variable, size_t needed, size_t size);
#define TC_TRY_RESERVE(budget, items, needed)                                                      \
    TC_TRY(tc_budget_reserve((budget), &(items), (needed), sizeof *(items)))

/* Declares a new block of `count` items, or else returns the failure. */
#define TC_TRY_ARRAY(budget, type, name, count)                                                    \
    __typeof__(type) *(name) = tc_budget_alloc((budget), (count), sizeof(type));                   \
    TC_TRY((name) ? TC_OK : TC_LIMIT)

static inline tc_status tc_budget_tick(tc_budget *budget, uint64_t work, double fraction)
{
    return tc_meter_add(&budget->meter, budget->run, work, fraction);
}

/* Fails only with TC_LIMIT, from the budget. */
typedef tc_status (*tc_share_fn)(void *context, size_t share);

enum { TC_WORK_WORTH_THREADS = 1 << 14 };

/* Runs shares 0 to count - 1, on several threads if their `work` together is worth it. */
tc_status tc_budget_share(tc_budget *budget, size_t count, uint64_t work, tc_share_fn run_share,
                          void *context);

/* The same for shares that together take long. The calling thread ticks after each of its own, and
 * so may cancel the rest. In all they do `amount` of what the meter expects. */
tc_status tc_budget_share_ticking(tc_budget *budget, size_t count, uint64_t work, double amount,
                                  tc_share_fn run_share, void *context);

/* Within a share: which of the machine's threads runs it. */
static inline unsigned tc_budget_worker(const tc_budget *budget)
{
    return budget->in_team ? tc_thread_number() : 0;
}

/* Passes a status on, adding to a TC_LIMIT how far the sweep got. */
tc_status tc_budget_stop(const tc_budget *budget, tc_status status, uint64_t cell, uint64_t cells);

#endif
