/* The transfer method with hash tables, for any cover.
 *
 * A sweep passes the cells in turn. A state says which cells ahead are covered already, and its
 * number says in how many ways that can come about. At its first open cell a state lays each piece
 * that fits, and adds its number to that of the state which results, found by hashing. Take
 * dominoes on 2 x 2: the first lies down or across, each of those two states has one way on, and
 * both reach the empty state at the end, whose number is 2.
 *
 * It needs no plan, and meets only the states that can be reached. So it suits those that are few
 * or scattered, as where many tiles have limits. See doc/algorithms/hashed.md. */
#include <math.h>

#include "cover/outlook.h"
#include "engine/hashed/hashed.h"

tc_status tc_hashed_accept(const tc_task *task, tc_error *error)
{
    if ((task->invariant || task->fault_free) && tc_board_is_wrapped(&task->board))
        return tc_fail(error, TC_UNSUPPORTED, "it does not restrict tilings of a wrapped board");
    if (task->tiles.unlisted && !tc_task_is_local(task))
        return tc_fail(error, TC_UNSUPPORTED, "its tiles are too many to list one by one");
    return TC_OK;
}

/* `reached` is the states of a sweep, summed over the stops, or 0 if that is not known. About one
 * in `degree` of them leaves its stop open, and so has children to find. */
static tc_cost price(const tc_query *query, double reached)
{
    const tc_task *task = query->task;
    tc_outlook view = tc_look_ahead(task, tc_sweep_axis(task));
    if (reached > 0)
        view.states = 1 + reached / (view.cells * view.degree);
    const double lanes =
        query->modulus ? (double)mpz_size(query->modulus) : 1 + floor(view.bits / 60);
    const double table_bytes = view.states * 5 * 8 * (1 + lanes);
    const double child =
        (table_bytes < 1e6 ? 12e-9 : 18e-9) + 0.1e-9 * view.shapes + 0.7e-9 * lanes;
    tc_cost cost = {.seconds = 10e-6 + view.cells * (view.states * view.degree * child + 400e-9 +
                                                     250e-9 * view.shapes),
                    .bytes = table_bytes + view.cells * (64 + 48 * view.shapes),
                    .bits = view.bits,
                    .rough = true};
    /* The outlook sees no rules, and each adds states. */
    if (reached == 0 &&
        !tc_task_is_within(task, TC_GRID_TILINGS | TC_SPLIT | TC_FAULT_FREE | TC_INVARIANT |
                                     TC_NAMES | TC_STAGGERED | TC_GRAPH | TC_SECONDARY))
        cost.seconds *= 8;
    return cost;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    (void)machine;
    TC_TRY(tc_hashed_accept(query->task, error));
    *cost = price(query, 0);
    return TC_OK;
}

/* It cannot count its states without finding them, but the indexed sweep's survey has. */
static tc_status survey_cover(tc_cost *cost, tc_survey *survey, const tc_query *query)
{
    *cost = price(query, survey->shared->states);
    return TC_OK;
}

/* Weights may be large or negative, so their sum is taken modulo a power of two that is more than
 * twice its size. */
static tc_status sweep_weighted(mpz_ptr values, const tc_keys *keys, tc_budget *budget)
{
    uint64_t bits;
    TC_TRY(tc_cover_bound(&bits, keys->cover, budget));
    mpz_t modulus;
    mpz_init(modulus);
    mpz_setbit(modulus, bits + 1);
    const tc_status status = tc_hashed_stream(values, keys, tc_numbers_modulo(modulus), budget);
    for (size_t k = 0; k < keys->cover->width; k++)
        if (mpz_tstbit(values + k, bits))
            mpz_sub(values + k, values + k, modulus);
    mpz_clear(modulus);
    return status;
}

static tc_status sweep(mpz_ptr values, const tc_cover *cover, mpz_srcptr modulus, tc_budget *budget)
{
    tc_keys keys;
    TC_TRY(tc_keys_init(&keys, cover, budget));
    TC_TRY(cover->weight_count > 1 && !modulus
               ? sweep_weighted(values, &keys, budget)
               : tc_hashed_stream(values, &keys, tc_numbers_modulo(modulus), budget));
    for (size_t k = 0; k < cover->width; k++) {
        mpz_mul_ui(values + k, values + k, cover->multiplier);
        if (modulus)
            mpz_mod(values + k, values + k, modulus);
    }
    return TC_OK;
}

/* It lowers a cover of its own, in which a limited tile may use up the board's symmetry. */
static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    const tc_lowering how = {query->alternate ? TC_COURSE_ALTERNATE : TC_COURSE_BEST,
                             .anchored =
                                 !query->alternate && tc_tiles_are_limited(&query->task->tiles)};
    tc_budget budget = {.run = run};
    tc_cover cover;
    tc_status status = tc_cover_lower(&cover, query->task, how, &budget);
    if (status == TC_OK)
        status = sweep(values, &cover, query->modulus, &budget);
    tc_cover_clear(&cover, &budget);
    tc_budget_clear(&budget);
    return status;
}

const tc_engine tc_transfer_hashed_engine = {.method = "transfer",
                                             .name = "transfer-hashed",
                                             .kin = "hashed",
                                             .supports = TC_COVERED | TC_WEIGHTS | TC_SPLIT |
                                                         TC_SCORES | TC_ALTERNATE_SWEEP,
                                             .draws = TC_COVERED | TC_WEIGHTS,
                                             .estimate = estimate,
                                             .survey_cover = survey_cover,
                                             .count = count,
                                             .unrank = tc_hashed_unrank};
