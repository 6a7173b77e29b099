/* Exactly uniform domino tilings. doc/algorithms/sampling.md says why each way is uniform.
 *
 * Each sampler writes a tiling as tc_find_matching() does: for each cell, the side on which its
 * partner lies, or TC_SIDES where there is no cell. */
#ifndef TC_ENGINE_DETERMINANT_SAMPLE_SAMPLERS_H
#define TC_ENGINE_DETERMINANT_SAMPLE_SAMPLERS_H

#include "engine/determinant/domino_graph.h"

/* The engine's sample() and unrank(). */
tc_status tc_sample_dominoes(const tc_task *task, tc_random *random, uint64_t count,
                             const tc_run *run, tc_placements_fn receive, void *context);
tc_status tc_unrank_dominoes(const tc_task *task, mpz_srcptr rank, const tc_run *run,
                             tc_placements_fn receive, void *context);

/* A rectangle of even area, from a random spanning tree. */
tc_status tc_sample_rectangle(uint8_t *partner, size_t rows, size_t cols, tc_random *random,
                              const tc_run *run);

/* The Aztec diamond, by shuffling. */
tc_status tc_sample_aztec(uint8_t *partner, size_t order, tc_random *random, const tc_run *run);

/* Coupling from the past, on an unwrapped graph. Gives no coupling if the graph does not suit it.
 * `partner` is any one tiling. */
typedef struct tc_coupling tc_coupling;
tc_status tc_coupling_new(tc_coupling **coupling, const tc_domino_graph *graph,
                          const uint8_t *partner, const tc_run *run);
tc_status tc_coupling_sample(uint8_t *partner, tc_coupling *coupling, tc_random *random,
                             const tc_run *run);
void tc_coupling_free(tc_coupling *coupling);

/* Finds a tiling by its rank, on any graph, by counting the tilings of what each domino leaves. */
typedef struct tc_ranking {
    const tc_domino_graph *graph;
    unsigned sweep_axis, first_axis; /* dominoes along `first_axis` are listed first */
    uint64_t *primes;
    mpz_t total;
} tc_ranking;

/* The ranking needs clearing even after a failure. */
tc_status tc_ranking_init(tc_ranking *ranking, const tc_domino_graph *graph, const tc_task *task,
                          const tc_run *run);
tc_status tc_ranking_find(uint8_t *partner, const tc_ranking *ranking, mpz_srcptr rank,
                          const tc_run *run);
void tc_ranking_clear(tc_ranking *ranking);

#endif
