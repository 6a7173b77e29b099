/* Picks the quickest way to a count that fits the limits, or refuses with the figure. */
#include <math.h>
#include <string.h>

#include "plan/engines.h"
#include "plan/plan.h"

/* GMP's own limit is 2^37 bits, and products on the way to a count are longer than it. */
#define MAX_BITS 6e10

#define MAX_SWEPT_CELLS ((uint64_t)1 << 44)
#define MAX_WIDTH ((uint64_t)1 << 24)

/* Saving residues is not worth it for a count that is quicker than this. */
#define WORTH_SAVING_SECONDS 0.05

#define LARGEST_OLD_SWEEP_BYTES 3e10

/* Asking the other engines would take about as long as they could save. */
#define QUICK_ENOUGH_SECONDS 2e-5

const tc_machine tc_reference_machine = {1, (uint64_t)1 << 50, TC_SIMD_AVX2};

static bool is_empty(const tc_board *board)
{
    if (tc_board_is_full(board))
        return tc_board_volume(board) == 0;
    mpz_t area;
    mpz_init(area);
    tc_board_area(area, board);
    const bool empty = mpz_sgn(area) == 0;
    mpz_clear(area);
    return empty;
}

bool tc_is_obvious(const tc_task *task, unsigned *value)
{
    const uint64_t *size = task->board.size;
    const tc_features empty_counts_once =
        TC_COVERED | TC_GRID_RULES | TC_TALLIES | TC_WEIGHTS | TC_ENDLESS;
    *value = !tc_task_is_impossible(task);
    for (size_t t = 0; t < task->tiles.count && *value; t++)
        *value = !task->tiles.tiles[t].min_copies || task->tiles.tiles[t].shape_count;
    return *value == 0 || (is_empty(&task->board) && tc_task_is_within(task, empty_counts_once)) ||
           (tc_task_is_domino_rectangle(task) && (size[TC_ROW] == 1 || size[TC_COL] == 1));
}

typedef enum excess { WITHIN, TOO_LONG_A_NUMBER, TOO_MUCH_MEMORY, TOO_SLOW, TOO_MANY_CELLS } excess;

static double time_allowed(const tc_work *work)
{
    return work->time_limit > 0 ? work->time_limit : TC_LONGEST_SECONDS;
}

static excess excess_of(const tc_plan *plan, const tc_work *work, uint64_t memory)
{
    const tc_cost *cost = &plan->cost;
    if (cost->rough && cost->bits > 1e3 * MAX_BITS)
        return TOO_LONG_A_NUMBER;
    if (cost->rough)
        return plan->cells > MAX_SWEPT_CELLS ? TOO_MANY_CELLS : WITHIN;
    if (cost->bytes > (double)memory)
        return TOO_MUCH_MEMORY;
    if (cost->bits > MAX_BITS)
        return TOO_LONG_A_NUMBER;
    return cost->seconds > time_allowed(work) ? TOO_SLOW : WITHIN;
}

bool tc_plan_is_feasible(const tc_plan *plan, const tc_work *work)
{
    return excess_of(plan, work, work->machine.memory) == WITHIN;
}

void tc_cost_add(tc_cost *total, const tc_cost *part)
{
    total->seconds += part->seconds;
    total->bytes = fmax(total->bytes, part->bytes);
    total->bits = fmax(total->bits, part->bits);
    total->rough = total->rough || part->rough;
    total->vectorised = total->vectorised || part->vectorised;
}

tc_query tc_plan_query(const tc_plan *plan, const tc_query *query, const tc_work *work)
{
    return (tc_query){query->task,     plan->exact_first ? NULL : query->modulus,
                      query->series,   plan->shards,
                      work->alternate, plan->cost.route};
}

static tc_features features_asked(const tc_query *query, const tc_work *work)
{
    return tc_task_features(query->task) | (work->alternate ? TC_ALTERNATE_SWEEP : 0) |
           (query->series && !tc_board_is_full(&query->task->board) ? TC_DRAWN_SERIES : 0);
}

/* Sets the cost of the plan's engine on a machine. */
static tc_status price(tc_plan *plan, const tc_query *query, const tc_work *work,
                       const tc_machine *machine, tc_error *error)
{
    plan->cost = (tc_cost){0};
    const tc_query asked = tc_plan_query(plan, query, work);
    plan->cells = tc_board_volume(&query->task->board);
    TC_TRY(plan->engine->estimate(&plan->cost, &asked, machine, error));
    if (asked.modulus)
        plan->cost.bits = (double)mpz_sizeinbase(asked.modulus, 2);
    /* Printing peaks at 12 to 17 times the size of the number. */
    if (!query->modulus)
        plan->cost.bytes = fmax(plan->cost.bytes, 14.5 / 8 * plan->cost.bits);
    return TC_OK;
}

typedef struct contest {
    const tc_query *query;
    const tc_work *work;
    const tc_machine *machine;
    tc_means barred;
    bool found;
    tc_plan best;
} contest;

bool tc_keeps_old_plans(const tc_work *work)
{
    return work->options->shard ||
           (work->checkpoint && tc_checkpoint_has_windows(work->checkpoint));
}

static double score(const contest *state, const tc_plan *plan)
{
    /* A sharded count should be one that can be split, even at some cost. */
    const bool unsplit = state->work->shard && !plan->cost.residues;
    if (unsplit)
        return 3 * plan->cost.seconds + 0.1;
    /* Likewise, under a checkpoint, one that saves as it goes. Residues take a sweep for each
     * prime. */
    const bool unsaved = state->work->checkpoint && !tc_keeps_old_plans(state->work) &&
                         plan->engine && plan->engine->series && plan->cost.rough &&
                         !plan->cost.saves && plan->cost.seconds > WORTH_SAVING_SECONDS;
    return unsaved ? 8 * plan->cost.seconds : plan->cost.seconds;
}

static bool beats(const contest *state, const tc_plan *plan, const tc_plan *other)
{
    const uint64_t memory = state->machine->memory;
    const bool fits = plan->cost.bytes <= (double)memory;
    if (fits != (other->cost.bytes <= (double)memory)) {
        /* A guess that does not fit may still beat a certainty that would take for ever. */
        const tc_plan *fitting = fits ? plan : other, *large = fits ? other : plan;
        const bool hopeless =
            excess_of(fitting, state->work, memory) != WITHIN || isinf(fitting->cost.seconds);
        return hopeless && large->cost.rough ? !fits : fits;
    }
    /* Of two that do not fit, a guess of less memory is worth a try; else the leaner is quoted. */
    return fits ? score(state, plan) < score(state, other) : plan->cost.bytes < other->cost.bytes;
}

static void enter(contest *state, const tc_plan *plan)
{
    if (!state->found || beats(state, plan, &state->best))
        state->best = *plan;
    state->found = true;
}

static bool is_settled(const contest *state)
{
    const tc_plan *best = &state->best;
    return state->found && !best->cost.rough && score(state, best) < QUICK_ENOUGH_SECONDS &&
           best->cost.bytes <= (double)state->machine->memory;
}

static void enter_engines(contest *state, bool wants_residues)
{
    const tc_query *query = state->query;
    const tc_work *work = state->work;
    const tc_features features = features_asked(query, work);
    const bool empty = !query->series && is_empty(&query->task->board);
    if (empty && tc_board_volume(&query->task->board) > TC_MAX_DRAWN_CELLS)
        return;
    for (const tc_engine *const *row = tc_engines; *row && !is_settled(state); row++) {
        const tc_engine *engine = *row;
        const tc_means means = 1U << (row - tc_engines);
        if ((features & ~engine->supports) || (means & state->barred) ||
            !tc_engine_serves(engine, work->method) || (query->series && !engine->series) ||
            (empty && engine->role != TC_ROLE_ENUMERATOR))
            continue;
        for (int exact_first = 0; exact_first <= (query->modulus != NULL) && !is_settled(state);
             exact_first++) {
            tc_plan plan = {.method = engine->method,
                            .engine = engine,
                            .means = means,
                            .exact_first = exact_first,
                            .shards = wants_residues ? UINT32_MAX : 0};
            if (price(&plan, query, work, state->machine, NULL) == TC_OK)
                enter(state, &plan);
        }
    }
}

tc_means tc_means_of_reduction(const tc_work *work, const tc_reduction *reduction)
{
    for (size_t i = 0; work->reductions && work->reductions[i]; i++)
        if (work->reductions[i] == reduction)
            return 1U << (TC_FIRST_REDUCTION_BIT + i);
    return 0;
}

/* All the counts of a reduction are by one method, so that another can check them all. */
static tc_status enter_reduction(contest *state, const tc_reduction *reduction)
{
    for (const tc_engine *const *row = tc_engines; *row; row++) {
        /* The enumerator applies every restriction itself, to check the reductions. */
        if (!tc_engine_opens_method(row) || !tc_engine_serves(*row, state->work->method) ||
            (*row)->role != TC_ROLE_COUNTER)
            continue;
        tc_work part = tc_work_part(state->work, 0, 1);
        part.method = (*row)->method;
        tc_plan plan = {.method = part.method,
                        .reduction = reduction,
                        .means = tc_means_of_reduction(&part, reduction)};
        const tc_status status = reduction->estimate(&plan.cost, state->query, &part);
        if (status == TC_OK)
            enter(state, &plan);
        else if (status != TC_UNSUPPORTED)
            return status;
    }
    return TC_OK;
}

static tc_status hold_contest(contest *state, bool wants_residues)
{
    const tc_query *query = state->query;
    state->found = false;
    enter_engines(state, wants_residues);
    if (query->series || is_settled(state) || is_empty(&query->task->board))
        return state->found ? TC_OK : TC_UNSUPPORTED;
    for (const tc_reduction *const *row = state->work->reductions; row && *row; row++)
        if (!(tc_means_of_reduction(state->work, *row) & state->barred) &&
            tc_task_is_within(query->task, (*row)->supports) && (*row)->applies(query))
            TC_TRY(enter_reduction(state, *row));
    return state->found ? TC_OK : TC_UNSUPPORTED;
}

/* The engines that have no route by residues, and keep snapshots instead. */
static tc_means savers(void)
{
    tc_means means = 0;
    for (size_t i = 0; tc_engines[i]; i++)
        means |= (tc_means)(tc_engines[i] == &tc_transfer_indexed_engine) << i;
    return means;
}

tc_status tc_plan_by_method(tc_plan *plan, const tc_query *query, const tc_work *work)
{
    const bool old = tc_keeps_old_plans(work) &&
                     tc_task_is_within(query->task, TC_GRID_TILINGS | TC_GRID_RULES | TC_SPLIT);
    contest state = {.query = query,
                     .work = work,
                     .machine = work->portable ? &tc_reference_machine : &work->machine,
                     .barred = work->barred | (old ? savers() : 0)};
    tc_status status = hold_contest(&state, false);
    const bool too_large =
        status == TC_OK && state.best.cost.rough && state.best.cost.bytes > LARGEST_OLD_SWEEP_BYTES;
    if (old && (status == TC_UNSUPPORTED || (too_large && !work->checkpoint))) {
        state.barred = work->barred;
        status = hold_contest(&state, false);
    }
    TC_TRY(status);
    const bool worth_saving = work->checkpoint && state.best.cost.seconds > WORTH_SAVING_SECONDS &&
                              (old || !state.best.cost.saves);
    if (!query->series && (work->shard || worth_saving))
        TC_TRY(hold_contest(&state, true));
    *plan = state.best;
    if (work->portable && plan->engine)
        TC_TRY(price(plan, query, work, &work->machine, NULL));
    if (!work->portable || !work->machine.cluster || work->options->shard ||
        tc_plan_is_feasible(plan, work))
        return TC_OK;
    /* The reference machine's engine does not fit one process, but another may fit the cluster. */
    tc_work spread = *work;
    spread.portable = false;
    return tc_plan_by_method(plan, query, &spread);
}

tc_status tc_plan_best(tc_plan *plan, const tc_query *query, const tc_work *work)
{
    unsigned value;
    if (query->series || !tc_is_obvious(query->task, &value))
        return tc_plan_by_method(plan, query, work);
    *plan = (tc_plan){.method = "inspection", .cost = {.seconds = 1e-7, .bits = 1}};
    return TC_OK;
}

static bool can_count(tc_plan *plan, const tc_query *query, const tc_work *work)
{
    return tc_plan_best(plan, query, work) == TC_OK && tc_plan_is_feasible(plan, work) &&
           plan->cost.bytes <= (double)work->machine.memory &&
           (plan->engine || !plan->cost.rough || plan->cost.seconds < time_allowed(work));
}

/* Adds a way out to the message in work->error. */
static tc_status refuse(tc_status status, const tc_query *query, const tc_work *work)
{
    tc_error *error = work->error, scratch;
    tc_work freer = *work;
    freer.method = NULL;
    freer.alternate = freer.portable = false;
    freer.shard = NULL;
    freer.error = &scratch;
    tc_plan plan;
    /* A reduction sets a method for its parts, and a way out of one part is none for the whole. */
    if (work->method && !work->options->method)
        return status;
    if (work->method && can_count(&plan, query, &freer) && strcmp(plan.method, work->method) != 0)
        return tc_fail(error, status, "%s; --method %s can count it", error->message, plan.method);
    if (status != TC_LIMIT)
        return status;

    mpz_t prime;
    mpz_init_set_ui(prime, 1000000007);
    const tc_query reduced = {.task = query->task, .modulus = prime, .series = query->series};
    const bool modular = !query->modulus && can_count(&plan, &reduced, &freer);
    mpz_clear(prime);
    return tc_fail(error, status, "%s; %s", error->message,
                   modular ? "--mod M gives its remainder"
                           : "try a smaller board, or raise the limit");
}

/* Gives the reason of the engine that comes nearest. Of equals, the last is the most general. */
static tc_status refuse_unsupported(const tc_query *query, const tc_work *work)
{
    const tc_features features = features_asked(query, work);
    tc_features lacking = features;
    tc_error reason = {"it takes no such board"};
    for (const tc_engine *const *row = tc_engines; *row; row++) {
        const tc_features own = features & ~(*row)->supports;
        if (!tc_engine_serves(*row, work->method) ||
            __builtin_popcount(own) > __builtin_popcount(lacking))
            continue;
        lacking = own;
        if (!lacking)
            price(&(tc_plan){.engine = *row, .exact_first = true}, query, work, &work->machine,
                  &reason);
    }
    tc_set_message(work->error, "%s %s count %s%s%s", work->method ? work->method : "no method",
                   work->method ? "cannot" : "can", tc_task_name(query->task).text,
                   lacking ? " with " : ": ",
                   lacking ? tc_name_features(lacking).text : reason.message);
    return refuse(TC_UNSUPPORTED, query, work);
}

static void describe_excess(const tc_plan *plan, const tc_task *task, const tc_work *work)
{
    const tc_name name = tc_task_name(task);
    const excess kind = excess_of(plan, work, work->machine.memory);
    if (kind == TOO_MUCH_MEMORY)
        tc_set_message(work->error, "%s by %s needs %s and the limit is %s", name.text,
                       plan->method, tc_show_bytes(plan->cost.bytes).text,
                       tc_show_bytes((double)work->machine.memory).text);
    else if (kind == TOO_MANY_CELLS)
        tc_set_message(work->error, "%s by %s would pass over more than 2^44 cells, the limit",
                       name.text, plan->method);
    else if (kind == TOO_SLOW)
        tc_set_message(work->error, "%s by %s would take %s and the limit is %s", name.text,
                       plan->method, tc_show_seconds(plan->cost.seconds).text,
                       tc_show_seconds(time_allowed(work)).text);
    else
        tc_set_message(work->error, "the count of %s takes about %s and the limit is %s", name.text,
                       tc_show_bytes(plan->cost.bits / 8).text, tc_show_bytes(MAX_BITS / 8).text);
}

tc_status tc_plan_choose(tc_plan *plan, const tc_query *query, const tc_work *work)
{
    if (query->task->tally == TC_TALLY_SPLIT && tc_task_width(query->task) > MAX_WIDTH)
        return tc_fail(work->error, TC_LIMIT, "--by would split %s into more than 2^24 counts",
                       tc_task_name(query->task).text);
    const tc_status status = tc_plan_best(plan, query, work);
    if (status == TC_UNSUPPORTED)
        return refuse_unsupported(query, work);
    if (status != TC_OK || tc_plan_is_feasible(plan, work))
        return status;
    describe_excess(plan, query->task, work);
    return refuse(TC_LIMIT, query, work);
}

tc_status tc_plan_survey(tc_plan *plan, const tc_query *query, tc_work *work)
{
    /* A count this quick by one engine is as quick by any. */
    const bool any = plan->engine && plan->cost.seconds < 0.02;
    for (size_t i = 0; tc_engines[i] && plan->cost.rough; i++) {
        const tc_engine *engine = tc_engines[i];
        const tc_query asked = tc_plan_query(plan, query, work);
        const tc_run run = tc_work_run(work);
        tc_cost cost;
        if (!engine->survey || (engine != plan->engine && !any) ||
            strcmp(engine->method, plan->method) != 0 ||
            (features_asked(query, work) & ~engine->supports) ||
            engine->estimate(&cost, &asked, &run.machine, NULL) != TC_OK)
            continue;
        const tc_status status = engine->survey(&cost, &asked, &run);
        if (status == TC_OK)
            plan->cost = cost;
        else if (status == TC_CANCELLED)
            return status;
    }
    if (tc_plan_is_feasible(plan, work))
        return TC_OK;
    describe_excess(plan, query->task, work);
    return TC_LIMIT;
}
