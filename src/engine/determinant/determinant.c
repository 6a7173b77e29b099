/* The determinant engine: dominoes on any flat board, wrapped or not, in polynomial time. */
#include <math.h>

#include "arith/crt.h"
#include "base/memory.h"
#include "engine/determinant/determinant_cost.h"
#include "engine/determinant/positions.h"
#include "engine/determinant/ranking.h"

static tc_goal goal_of(const tc_task *task)
{
    return task->tally == TC_TALLY_SPLIT ? TC_GOAL_SPLIT : TC_GOAL_COUNT;
}

static bool marks_axis(const tc_task *task, unsigned axis)
{
    return task->tiles.tiles[0].shapes[tc_domino_at(task, 0, axis).shape].score[0];
}

static bool suits_one_elimination(mpz_srcptr modulus, const tc_task *task)
{
    if (task->tally == TC_TALLY_SPLIT || !mpz_fits_ulong_p(modulus) ||
        !tc_is_prime(mpz_get_ui(modulus)))
        return false;
    const tc_join *join = task->board.join;
    if (join[TC_ROW] == TC_JOIN_TWISTED || join[TC_COL] == TC_JOIN_TWISTED)
        return mpz_get_ui(modulus) % 4 == 1;
    return tc_pfaffians_needed(join[TC_ROW], join[TC_COL]) == 1 || mpz_odd_p(modulus);
}

static tc_status accept(const tc_query *query, tc_error *error)
{
    const tc_task *task = query->task;
    if (task->tally == TC_TALLY_SPLIT && marks_axis(task, TC_ROW) == marks_axis(task, TC_COL))
        return tc_fail(error, TC_UNSUPPORTED, "it splits a count only by direction");
    if (query->series)
        return tc_fail(error, TC_UNSUPPORTED, "it counts one board at a time");
    if (query->modulus && !suits_one_elimination(query->modulus, task))
        return tc_fail(error, TC_UNSUPPORTED, "it cannot eliminate under this modulus");
    return TC_OK;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    TC_TRY(accept(query, error));
    const tc_simd simd = query->modulus ? TC_SIMD_NONE : machine->simd;
    const tc_forecast f = tc_elimination_forecast(&query->task->board, goal_of(query->task), simd);
    *cost = (tc_cost){.seconds = f.setup_seconds + f.batch_seconds,
                      .bytes = f.shared_bytes + f.worker_bytes,
                      .bits = f.bits};
    if (query->modulus)
        return TC_OK;
    const double width = query->task->tally == TC_TALLY_SPLIT ? f.cells / 2 + 1 : 1,
                 primes = f.primes + 1;
    const double reserved = f.shared_bytes + tc_crt_bytes(primes, width);
    const double workers =
        fmin(tc_workers_that_fit(reserved, f.worker_bytes, machine), ceil(primes / TC_MAX_LANES));
    const double batches = ceil(primes / tc_elimination_lanes(simd));
    cost->seconds = f.setup_seconds + ceil(batches / workers) * f.batch_seconds +
                    primes * 5e-6 / workers + tc_crt_seconds(primes, width, machine);
    cost->bytes = reserved + workers * f.worker_bytes;
    cost->residues = true;
    cost->vectorised = simd != TC_SIMD_NONE;
    return TC_OK;
}

typedef struct state {
    tc_elimination elimination;
    tc_factor factor;
    bool reversed; /* the elimination marks the dominoes that the task does not */
} state;

static void close_state(void *opened)
{
    state *s = opened;
    tc_elimination_clear(&s->elimination);
    tc_free(s);
}

static tc_status open_state(void **opened, tc_factoring *factoring, const tc_query *query,
                            const tc_run *run)
{
    const tc_task *task = query->task;
    const tc_forecast f = tc_elimination_forecast(&task->board, goal_of(task), run->machine.simd);
    state *s = tc_alloc_zero(1, sizeof *s);
    if (!s)
        return tc_out_of_memory(run->error);
    tc_domino_graph graph;
    tc_status status = tc_domino_graph_init(&graph, task, run->error);
    if (status == TC_OK)
        status = tc_elimination_init(&s->elimination, &graph, f.axis, goal_of(task), run);
    tc_domino_graph_clear(&graph);
    if (status != TC_OK) {
        close_state(s);
        return status;
    }
    s->factor = (tc_factor){.bits = tc_elimination_bits(&s->elimination),
                            .columns = 1,
                            .primes = TC_ELIMINATION_PRIMES};
    s->reversed = task->tally == TC_TALLY_SPLIT && marks_axis(task, f.axis);
    const double bytes = tc_elimination_bytes(&s->elimination, run->machine.simd);
    *factoring =
        (tc_factoring){.width = tc_task_width(task),
                       .count = 1,
                       .factors = &s->factor,
                       .concurrent = tc_workers_that_fit(f.shared_bytes, bytes, &run->machine)};
    *opened = s;
    return TC_OK;
}

static void reverse(uint64_t *values, size_t length)
{
    for (size_t i = 0; i < length / 2; i++) {
        const uint64_t value = values[i];
        values[i] = values[length - 1 - i];
        values[length - 1 - i] = value;
    }
}

static tc_status residues(uint64_t *out, void *opened, size_t factor, const uint64_t *primes,
                          size_t count, const tc_run *run)
{
    (void)factor;
    const state *s = opened;
    TC_TRY(tc_elimination_residues(out, &s->elimination, primes, count, run));
    const size_t width = tc_elimination_values(&s->elimination);
    for (size_t i = 0; s->reversed && i < count; i++)
        reverse(out + i * width, width);
    return TC_OK;
}

static tc_status count_exactly(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    void *opened;
    tc_factoring factoring;
    TC_TRY(open_state(&opened, &factoring, query, run));
    factoring.residues = residues;
    factoring.context = opened;
    factoring.name = tc_determinant_engine.name;
    const tc_status status = tc_count_by_residues(values, &factoring, run);
    close_state(opened);
    return status;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    if (!query->modulus)
        return count_exactly(values, query, run);
    tc_run portable = *run;
    portable.machine.simd = TC_SIMD_NONE;
    void *opened;
    tc_factoring factoring;
    TC_TRY(open_state(&opened, &factoring, query, &portable));
    const uint64_t prime = mpz_get_ui(query->modulus);
    uint64_t residue;
    const tc_status status = residues(&residue, opened, 0, &prime, 1, &portable);
    close_state(opened);
    if (status == TC_OK)
        mpz_set_ui(values, residue);
    return status;
}

const tc_engine tc_determinant_engine = {.method = "determinant",
                                         .name = "determinant",
                                         .kin = "determinant",
                                         .supports = TC_FLAT_REGIONS | TC_SPLIT,
                                         .draws = TC_FLAT_REGIONS,
                                         .estimate = estimate,
                                         .count = count,
                                         .sample = tc_sample_dominoes,
                                         .unrank = tc_unrank_dominoes,
                                         .uses = tc_count_positions};
