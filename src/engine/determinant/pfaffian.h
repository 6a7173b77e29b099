/* The Pfaffian of a signed graph: how it is planned once, and found modulo each prime. */
#ifndef TC_ENGINE_DETERMINANT_PFAFFIAN_H
#define TC_ENGINE_DETERMINANT_PFAFFIAN_H

#include "arith/lanes.h"
#include "engine/determinant/pair_graph.h"
#include "engine/engine.h"

/* ---- propagation.c ---- */

/* Propagation takes the black vertices as equations and the white ones as unknowns. It keeps each
 * unknown that is still needed in a slot, as a row of coefficients over some free parameters. */
typedef enum tc_step_kind {
    TC_STEP_SUM,      /* the target is the signed sum of the first three sources */
    TC_STEP_WEIGHTED, /* the same, with any entries, divided by the last entry */
    TC_STEP_FREE,     /* the target is a new parameter */
    TC_STEP_CONSTRAIN /* the weighted sum of the sources is zero, which settles one parameter */
} tc_step_kind;

/* An unused source is the row of zeros. */
enum { TC_SLOT_ZERO, TC_SLOT_SCRATCH, TC_SLOTS_RESERVED };
enum { TC_STEP_SOURCES = 4 };

typedef struct tc_step {
    uint32_t source[TC_STEP_SOURCES], entry[TC_STEP_SOURCES], target;
    uint8_t kind;
    uint8_t last_use; /* a bit for each source that is never read again; the target may be one */
} tc_step;

/* What one pass of an elimination does, in operations on a vector, and the vectors that it holds.
 */
typedef struct tc_pass_work {
    double steps, sums, products, inversions, vectors;
} tc_pass_work;

typedef struct tc_propagation {
    tc_step *steps;
    size_t length, slots, parameters; /* the last two are the most at once */
    bool negative;                    /* the sign that the Pfaffian has beyond the pivots */
    tc_pass_work work;
} tc_propagation;

/* Takes the vertices in the order of their numbers. The graph is bipartite, with a perfect
 * matching. There are no steps if a black vertex has too many edges. */
tc_status tc_plan_propagation(tc_propagation *plan, const tc_pair_graph *graph);

/* ---- ordering.c ---- */

/* A vertex's turn in the elimination by fronts, which are kept on a stack. */
typedef struct tc_turn {
    uint32_t vertex;
    uint32_t size, merged; /* the most that its front holds, and then the one beneath, besides
                              vertices that were waiting */
    bool opens;            /* it starts a new front */
    bool closes;           /* its front is then added to the one beneath */
} tc_turn;

/* Each front but the first two holds under half as many turns as the one beneath. */
enum { TC_MOST_FRONTS = 34 };

typedef struct tc_front_plan {
    tc_turn *turns;
    uint32_t *turn_of; /* each vertex */
    tc_pass_work work;
    double filled; /* entries of the pivots' columns */
} tc_front_plan;

/* The graph is matched. */
tc_status tc_plan_fronts(tc_front_plan *plan, const tc_pair_graph *graph);

/* ---- pfaffian.c ---- */

/* As a query's route, for tests: never propagate. */
enum { TC_ROUTE_FRONTS = 1 };

/* They suit every kernel, and have a square root of -1. Stored residues depend on them. */
#define TC_PFAFFIAN_PRIMES ((tc_prime_family){TC_LANE_BITS, 4, TC_MAX_LANES})

typedef struct tc_pfaffian {
    /* Set by the caller. */
    tc_pair_graph graph;
    tc_query query;
    bool finds_uses;    /* after the count come the parts of it that use each placement */
    bool has_own_bound; /* the caller will set factor.bits, if there is a matching */

    /* Set by tc_plan_pfaffian(). */
    tc_tally tally;
    size_t width;         /* the values that come from residues: of an extreme, at most its count */
    bool exists;          /* there is a perfect matching */
    bool negative;        /* each has a minus sign in the sum of Pfaffians */
    tc_score_range range; /* the points to evaluate */
    int64_t best;         /* of an extreme */
    tc_factor factor;
    tc_propagation propagation; /* if it has steps, there are no fronts */
    tc_front_plan fronts;
} tc_pfaffian;

static inline bool tc_needs_gradient(const tc_pfaffian *pfaffian)
{
    return pfaffian->finds_uses || pfaffian->tally == TC_TALLY_TOTAL;
}

/* TC_UNSUPPORTED unless the query's modulus is none, or a prime that one elimination can serve. */
tc_status tc_accept_pfaffian_query(const tc_query *query, tc_error *error);

/* TC_UNSUPPORTED if no signs can be found for the graph. */
tc_status tc_plan_pfaffian(tc_pfaffian *pfaffian);

/* The size of a job, as planned or as guessed. */
typedef struct tc_pfaffian_size {
    tc_pass_work work;
    double terms, points, width, bits, per_window, vertices, shared_bytes;
} tc_pfaffian_size;

/* The likely work of the fronts, on a graph that a cut through `across` vertices halves. */
tc_pass_work tc_guess_fronts(double vertices, double across, bool is_bipartite);

double tc_pass_seconds(const tc_pass_work *work, tc_simd simd);

/* Both return how many passes may run at once. */
unsigned tc_price_pfaffian(tc_cost *cost, const tc_pfaffian *pfaffian);
unsigned tc_price_size(tc_cost *cost, const tc_pfaffian_size *size, mpz_srcptr modulus,
                       const tc_machine *machine);

/* ---- evaluation.c ---- */

/* A single residue needs no vectors, and only the portable kernel takes every prime. */
tc_simd tc_pfaffian_simd(mpz_srcptr modulus, double points, const tc_machine *machine);

/* Sets the values, which start as 0. Stored work knows their residues by `name`, unless NULL. */
tc_status tc_evaluate_pfaffian(mpz_ptr values, const tc_pfaffian *pfaffian, const char *name);

/* ---- interpolation.c ---- */

/* A number whose `step`th power has an order above `length`. The prime exceeds step length + 1. */
uint64_t tc_interpolation_ratio(uint64_t step, size_t length, uint64_t prime);

/* Replaces the n values at q, q^2, ... by the coefficients. The order of q is above n. */
tc_status tc_interpolate(uint64_t *values, size_t n, uint64_t q, uint64_t prime, tc_budget *budget);

/* ---- The kernels ---- */

/* A dense skew matrix on some vertices, which are known by their turns. */
typedef struct tc_front {
    void *entries; /* vectors: entry (i, j) for i < j is element i of column j */
    uint32_t *occupant;
    size_t size, waiting;

    /* Vectors: the columns of the latest pivots, whose changes to the entries are still to be made.
     * A first row holds the pivots' inverses. */
    void *panel;
    size_t pending;    /* of those columns */
    uint32_t *nonzero; /* for each place, a bit for each of them */
} tc_front;

/* One elimination, with a prime and a point in each lane of a vector. */
typedef struct tc_pass {
    const tc_pfaffian *pfaffian;
    tc_budget *budget;
    uint64_t primes[TC_MAX_LANES];
    const uint64_t *weights[TC_MAX_LANES];                      /* the graph's, reduced */
    uint64_t x[TC_MAX_LANES], y[TC_MAX_LANES], z[TC_MAX_LANES]; /* a score s gives z^s */
    uint64_t scale[TC_MAX_LANES];                               /* multiplies every result */

    uint64_t value[TC_MAX_LANES]; /* the Pfaffian */
    bool diverged; /* no pivot suited every lane, so there is no result: try them one by one */

    /* NULL, or where the terms that use edge e are added: at e TC_MAX_LANES + lane. */
    uint64_t *uses;

    /* Room that the kernels take from the budget, and keep for the next pass. */
    struct tc_pass_room {
        void *values, *inverses, *rows, *tape;
        bool *in_use;
        uint32_t *place, *pivots, *history;
        tc_front fronts[TC_MOST_FRONTS];
    } * room;
} tc_pass;

/* The portable kernel has one lane and takes any prime; the others take primes from 5 to 2^50. */
tc_status tc_run_pass_portable(tc_pass *pass);
tc_status tc_run_pass_avx2(tc_pass *pass);
tc_status tc_run_pass_avx512(tc_pass *pass);

#endif
