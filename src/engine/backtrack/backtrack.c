/* The enumerator as an engine: it counts by visiting every tiling. */
#include <math.h>

#include "base/memory.h"
#include "engine/backtrack/search.h"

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
    const bool sieved = task->fault_free || task->up_to_symmetry || task->invariant;
    *cost =
        (tc_cost){.seconds = 1e-6 + exp2(bits) * (sieved ? 5e-7 : 4e-8),
                  .bytes = tc_moves_bytes(task),
                  .bits = bits,
                  .rough = !tc_task_has_plain_dominoes(task) || !tc_board_is_full(&task->board)};
    return TC_OK;
}

static size_t marked_pieces(const tc_search *search)
{
    size_t marked = 0;
    for (size_t i = 0; i < search->depth; i++) {
        const tc_move *move = &search->moves.moves[search->path[i]];
        marked += search->task->tiles.tiles[move->tile].shapes[move->shape].score[0];
    }
    return marked;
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

/* The tallies cannot overflow: 2^64 steps would take centuries. */
static tc_status walk(uint64_t *tallies, tc_search *search, const tc_run *run)
{
    uint64_t budget = STEPS_PER_TICK;
    for (tc_step step; (step = tc_search_next(search, &budget)) != TC_STEP_DONE;)
        if (step == TC_STEP_FOUND) {
            tallies[search->task->tally == TC_TALLY_SPLIT ? marked_pieces(search) : 0]++;
        } else {
            budget = STEPS_PER_TICK;
            TC_TRY(tc_run_tick(run, fraction_walked(search)));
        }
    return TC_OK;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    const size_t width = tc_task_width(query->task);
    uint64_t *tallies = tc_alloc_zero(width, sizeof *tallies);
    if (!tallies)
        return tc_out_of_memory(run->error);
    tc_search search;
    tc_status status = tc_search_init(&search, query->task, run);
    if (status == TC_OK)
        status = walk(tallies, &search, run);
    for (size_t k = 0; k < width; k++)
        mpz_set_ui(values + k, tallies[k]);
    tc_search_clear(&search);
    tc_free(tallies);
    return status;
}

const tc_engine tc_backtrack_engine = {.method = "backtrack",
                                       .name = "backtrack",
                                       .family = "backtrack",
                                       .role = TC_ROLE_ENUMERATOR,
                                       .supports = TC_GRID_TILINGS | TC_GRID_RULES | TC_SPLIT,
                                       .draws = TC_GRID_TILINGS | TC_GRID_RULES | TC_SPLIT,
                                       .estimate = estimate,
                                       .count = count};
