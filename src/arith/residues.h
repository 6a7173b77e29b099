/* Exact integers from their residues: the one driver of every count that works modulo primes.
 *
 * The caller proves a bound on the integers, and answers modulo any primes that it is handed. The
 * driver picks the primes, shares them among threads and shards, saves the residues, and joins them
 * by the Chinese remainder theorem. It takes a spare modulus beyond what the bound needs. A wrong
 * residue then puts the result past the bound, and the count fails instead of being printed. */
#ifndef TC_ARITH_RESIDUES_H
#define TC_ARITH_RESIDUES_H

#include "arith/arith.h"

/* A part of a count, made from `columns` integers. It is their product, with the first `squared`
 * taken twice. With a conductor they are signed coordinates instead, and it is their
 * tc_period_norm(). */
typedef struct tc_factor {
    uint64_t bits; /* proved: every integer is below 2^bits in size */
    uint64_t columns, squared, conductor;
    tc_prime_family primes; /* a window is the unit of work that is threaded, shared and saved */
    bool is_signed;         /* the integers may be negative */
} tc_factor;

/* As the first residue of a long prime, this passes over it, as when a pivot is 0 modulo it. */
#define TC_NO_RESIDUE UINT64_MAX

/* Sets out[i * width + j] to value j, or to column j of one factor, modulo primes[i], for `count`
 * primes of one window. */
typedef tc_status (*tc_residues_fn)(uint64_t *out, void *context, size_t factor,
                                    const uint64_t *primes, size_t count, const tc_run *run);

/* One value that is the product of its factors; or many, which share one factor of one column. */
typedef struct tc_factoring {
    size_t width; /* the number of values */
    size_t count;
    const tc_factor *factors;
    tc_residues_fn residues;
    void *context;

    /* How many one-thread calls of residues() may run at once within the memory. With 0 or 1 there
     * is one call at a time, which gets all the threads. */
    unsigned concurrent;

    /* NULL, or the name that checkpoints and shards keep these residues under, beside the task. The
     * factors must then depend on the query alone, never on the machine. */
    const char *name;

    /* The values are the sums of the factors instead, which have one column each. They are the
     * parts of a search, and the name tells how it was divided. */
    bool is_sum;
} tc_factoring;

/* Sets the values. A shard that has only some of the windows leaves them as they are. */
tc_status tc_count_by_residues(mpz_ptr values, const tc_factoring *factoring, const tc_run *run);

/* The primes that a factor takes: enough for its bound, and spare ones to confirm the result. */
static inline uint64_t tc_factor_primes(const tc_factor *factor)
{
    if (factor->primes.bits < TC_LONG_PRIME_BITS)
        return tc_primes_for_bits(&factor->primes, factor->bits + TC_LONG_PRIME_BITS);
    return tc_primes_for_bits(&factor->primes, factor->bits) + 1;
}

/* ---- For those who store residues ---- */

/* The residues of one factor modulo the primes of one window. */
typedef struct tc_window {
    uint64_t factor, number;
    size_t count, width;
    uint64_t *primes;
    uint64_t *residues; /* `width` for each prime */
} tc_window;

/* What a run does with the windows of a named factoring. */
struct tc_residue_store {
    void *context;

    /* Threads may call these two at once. */
    tc_status (*load)(void *context, const tc_factoring *factoring, const tc_window *window,
                      bool *found, tc_error *error);
    tc_status (*save)(void *context, const tc_factoring *factoring, const tc_window *window,
                      tc_error *error);

    /* Unless `parts` is 0, the windows go round that many runs in turn, across all the factors.
     * This run does those of `part`, from 0, and hands them over in place of a result. */
    uint64_t part, parts;
    tc_status (*announce)(void *context, const tc_factoring *factoring, tc_error *error);
    tc_status (*hand_over)(void *context, const tc_window *window, tc_error *error);
};

/* All the residues of one factor. */
typedef struct tc_residues {
    size_t count, width, per_window;
    uint64_t *primes, *residues;
} tc_residues;

/* Needs tc_residues_clear() even on failure. */
tc_status tc_residues_init(tc_residues *table, size_t count, size_t width, size_t per_window,
                           tc_error *error);
void tc_residues_clear(tc_residues *table);

size_t tc_residues_windows(const tc_residues *table);

/* A view of one window of the table. */
tc_window tc_residues_window(const tc_residues *table, uint64_t factor, uint64_t number);

/* The factors so far. Needs tc_assembly_clear() even on failure. */
typedef struct tc_assembly {
    size_t width, count;
    tc_integers once, twice; /* what each factor puts into the count once, and squared */
    uint64_t spare;          /* what the count must be, modulo TC_SPARE_MODULUS */
    tc_machine machine;
} tc_assembly;

tc_status tc_assembly_init(tc_assembly *assembly, size_t width, size_t factors,
                           const tc_machine *machine, tc_error *error);
void tc_assembly_clear(tc_assembly *assembly);

/* TC_MISMATCH if a residue is wrong. */
tc_status tc_assembly_add(tc_assembly *assembly, const tc_factor *factor, const tc_residues *table,
                          tc_error *error);

/* Sets the count's values, using the factors up. TC_MISMATCH if a product is wrong. */
tc_status tc_assembly_finish(mpz_ptr values, tc_assembly *assembly, bool is_sum, tc_error *error);

#endif
