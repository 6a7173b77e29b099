/* The enumerator counts by visiting every tiling: it fills the first empty cell in every possible
 * way, and judges each finished tiling by the rules, straight from their definitions.
 *
 * It is slow, and is there to check the others. So it starts again from the problem as it was
 * written, finds its own placements, and uses no cover. */
#include "engine/backtrack/search.h"
#include "problem/problem.h"

enum { STEPS_PER_TICK = 1 << 18 };

/* The bits of freedom in a cell: exact in the limit for dominoes, a guess for other tiles. */
static double bits_per_cell(const tc_task *task)
{
    if (tc_task_has_plain_dominoes(task))
        return 0.4206;
    double shapes = 0, cells = 0;
    for (size_t i = 0; i < task->tiles.count; i++) {
        shapes += (double)task->tiles.tiles[i].shape_count;
        cells += (double)(task->tiles.tiles[i].shape_count * task->tiles.tiles[i].area);
    }
    return cells > 0 ? 0.55 * log2(1 + shapes) * shapes / cells : 0;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    (void)machine;
    const tc_task *task = query->task;
    if (query->series || query->modulus)
        return tc_fail(error, TC_UNSUPPORTED, "it counts one board exactly");
    /* Cells along an open edge have about half the freedom. */
    double cells = task->board.outline == TC_OUTLINE_AZTEC ? 0.35 : 1;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        const double side = (double)task->board.size[axis];
        cells *= side > 1 && task->board.join[axis] == TC_JOIN_NONE ? side - 0.5 : side;
    }
    const double bits = cells * bits_per_cell(task);
    const bool sieved = !tc_task_is_within(task, TC_GRID_TILINGS | TC_SPLIT);
    *cost =
        (tc_cost){.seconds = 1e-6 + exp2(bits) * (sieved ? 5e-7 : 4e-8),
                  .bytes = tc_moves_bytes(task),
                  .bits = bits,
                  .rough = !tc_task_has_plain_dominoes(task) || !tc_board_is_full(&task->board)};
    return TC_OK;
}

static void note_extreme(mpz_ptr values, const tc_referee *referee, bool seeks_most)
{
    const int64_t value = referee->statistics[0];
    const int order = mpz_cmp_si(values + TC_EXTREME_BEST, value);
    if ((seeks_most ? order < 0 : order > 0) || !mpz_sgn(values + TC_EXTREME_EXISTS)) {
        mpz_set_ui(values + TC_EXTREME_EXISTS, 1);
        mpz_set_si(values + TC_EXTREME_BEST, value);
        mpz_set(values + TC_EXTREME_COUNT, referee->weight);
    } else if (order == 0) {
        mpz_add(values + TC_EXTREME_COUNT, values + TC_EXTREME_COUNT, referee->weight);
    }
}

static tc_status note_tiling(mpz_ptr values, const tc_search *search,
                             const tc_statistic_range *ranges)
{
    const tc_referee *referee = &search->referee;
    const tc_tally tally = search->task->tally;
    size_t index = 0;
    for (size_t i = 0; tally == TC_TALLY_SPLIT && i < search->task->statistics; i++) {
        const uint64_t rank = (uint64_t)(referee->statistics[i] - ranges[i].least);
        if (rank >= ranges[i].count)
            return tc_fail(search->budget.run->error, TC_MISMATCH,
                           "a tiling's statistic is outside its proved range");
        index = index * ranges[i].count + rank;
    }
    TC_INTEGER(term);
    if (tally == TC_TALLY_TOTAL)
        mpz_mul_si(term, referee->weight, referee->statistics[0]);
    if (tc_tally_is_extreme(tally))
        note_extreme(values, referee, tc_tally_seeks_most(tally));
    else
        mpz_add(values + index, values + index, tally == TC_TALLY_TOTAL ? term : referee->weight);
    return TC_OK;
}

/* How far along the walk is, if the branches at each step were of one size. */
static double fraction_walked(const tc_search *search)
{
    double fraction = 0, share = 1;
    for (size_t i = 0; i < search->depth && share > 1e-6; i++) {
        const uint32_t *start = &search->moves.start[search->moves.moves[search->path[i]].first];
        share /= start[1] - start[0];
        fraction += share * (search->path[i] - start[0]);
    }
    return fraction;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    TC_SCOPED(tc_task_clear) tc_task written = {0};
    TC_SCOPED(tc_search_clear) tc_search search = {0};
    TC_TRY(tc_task_as_written(&written, query->task, &(tc_budget){.run = run}));
    TC_TRY(tc_search_init(&search, &written, run));
    /* The values are laid out as those of the task that was asked. */
    tc_statistic_range ranges[TC_MAX_STATISTICS] = {{0}};
    for (size_t i = 0; i < written.statistics; i++)
        ranges[i] = tc_task_range(query->task, i);
    /* The plain count cannot overflow: 2^64 steps would take centuries. */
    uint64_t steps = STEPS_PER_TICK, plain = 0;
    for (tc_outcome outcome; (outcome = tc_search_next(&search, &steps)) != TC_SEARCH_DONE;)
        if (outcome == TC_SEARCH_PAUSED) {
            steps = STEPS_PER_TICK;
            TC_TRY(tc_run_tick(run, fraction_walked(&search)));
        } else if (search.referee.active) {
            TC_TRY(note_tiling(values, &search, ranges));
        } else {
            plain++;
        }
    mpz_add_ui(values, values, plain);
    if (tc_tally_is_value(written.tally))
        mpz_set_ui(values + TC_EXTREME_COUNT, 0);
    return TC_OK;
}

/* Each by its own code here, and never by a shorthand that lowering could extend. */
enum {
    KNOWN = TC_GRID_TILINGS | TC_GRID_RULES | TC_TALLIES | TC_LOCAL_RULES | TC_WEIGHTS |
            TC_BY_PLACE | TC_CROSSINGS | TC_NAMES | TC_STAGGERED | TC_GRAPH | TC_SECONDARY
};

const tc_engine tc_backtrack_engine = {.method = "backtrack",
                                       .name = "backtrack",
                                       .kin = "backtrack",
                                       .role = TC_ROLE_ENUMERATOR,
                                       .supports = KNOWN,
                                       .draws = KNOWN,
                                       .estimate = estimate,
                                       .count = count};
