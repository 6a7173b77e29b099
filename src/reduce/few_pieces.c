/* A few pieces among monominoes, on a box of any size, from a few small boards.
 *
 * Let Z(e) count the ways to lay e[t] copies of each tile t so that none overlap. The coefficient
 * of x^e in log Z is a sum over clusters: sets of such pieces that are connected by overlapping. So
 * a cluster spans at most 1 + S slices, where S is the sum of its pieces' lengths less 1 each. One
 * that spans s slices has n + 1 - s places along a side of n >= s - 1, and n places round a join of
 * n > S, which it cannot close. Hence that coefficient is linear in each side from S on, and
 * proportional to each plain join past S. A twisted join adds a constant, for the clusters on its
 * seam.
 *
 * The code holds M(e), which is |e| times that coefficient. It is an integer, because
 * |e| Z(e) is the sum of M(f) Z(e - f) over 0 < f <= e. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "reduce/reductions.h"

enum { MOST_TILES = 16, MOST_CHOICES = 1 << 12, CORNERS = 1 << TC_AXES };

/* Along one axis: the side of the least board to be counted. With `two`, also one that is longer by
 * 1. Otherwise M is proportional to the side, or that is the real board's. */
typedef struct sampling {
    uint64_t side;
    bool two;
} sampling;

/* A choice e of copies is a number, with a digit for each tile. The monomino's is always 0. */
typedef struct expansion {
    const tc_task *task;
    uint64_t radix[MOST_TILES];
    size_t choices;
    tc_integers samples;  /* M(e) on each of its boards, at e * CORNERS + corner */
    tc_integers clusters; /* M on the board in hand */
    tc_integers counts;   /* Z on it */
} expansion;

static bool is_filler(const tc_tile *tile)
{
    return tile->area == 1 && !tc_tile_is_limited(tile) && tile->shape_count == 1 &&
           !tile->shapes->weight;
}

/* A statistic must follow from the numbers of copies. */
static bool scores_alike(const tc_tile *tile)
{
    for (size_t s = 1; s < tile->shape_count; s++)
        if (memcmp(tile->shapes[s].score, tile->shapes->score, sizeof tile->shapes->score) != 0)
            return false;
    return true;
}

static bool start(expansion *sum, const tc_task *task)
{
    *sum = (expansion){.task = task, .choices = 1};
    size_t fillers = 0;
    for (size_t t = 0; t < task->tiles.count; t++) {
        const tc_tile *tile = &task->tiles.tiles[t];
        fillers += is_filler(tile);
        if (t == MOST_TILES || !scores_alike(tile) ||
            (!is_filler(tile) && tile->max_copies >= MOST_CHOICES / sum->choices))
            return false;
        sum->radix[t] = is_filler(tile) ? 1 : tile->max_copies + 1;
        sum->choices *= sum->radix[t];
    }
    return fillers == 1;
}

/* Writes the digits of a choice, and returns their sum. */
static uint64_t spell(uint64_t copies[MOST_TILES], const expansion *sum, size_t choice)
{
    uint64_t pieces = 0;
    for (size_t t = 0; t < sum->task->tiles.count; choice /= sum->radix[t++])
        pieces += copies[t] = choice % sum->radix[t];
    return pieces;
}

static bool is_within(const expansion *sum, size_t part, size_t whole)
{
    for (size_t t = 0; t < sum->task->tiles.count; part /= sum->radix[t], whole /= sum->radix[t++])
        if (part % sum->radix[t] > whole % sum->radix[t])
            return false;
    return true;
}

/* The S of the head of this file. */
static uint64_t span_of(const expansion *sum, size_t choice, unsigned axis)
{
    uint64_t copies[MOST_TILES], span = 0;
    spell(copies, sum, choice);
    for (size_t t = 0; t < sum->task->tiles.count; t++) {
        const tc_tiles one = {.count = 1, .tiles = &sum->task->tiles.tiles[t]};
        span += copies[t] * (tc_tiles_reach(&one, axis) - 1);
    }
    return span;
}

/* A cluster that goes right round a twisted join meets its own mirror image, so its place on the
 * other axis matters. */
static sampling sampling_of(const expansion *sum, size_t choice, unsigned axis)
{
    const tc_board *board = &sum->task->board;
    const uint64_t span = span_of(sum, choice, axis);
    const tc_join join = board->join[axis];
    const sampling least = {join == TC_JOIN_NONE && span ? span : span + 1, join != TC_JOIN_PLAIN};
    const bool is_mirrored = axis != TC_LAYER && board->join[1 - axis] == TC_JOIN_TWISTED &&
                             board->size[1 - axis] <= span_of(sum, choice, 1 - axis);
    return least.side + least.two < board->size[axis] && !is_mirrored
               ? least
               : (sampling){board->size[axis], false};
}

/* The sides of one of a choice's boards; false if it has no such corner. */
static bool corner_sides(uint64_t sides[TC_AXES], const expansion *sum, size_t choice,
                         unsigned corner)
{
    bool exists = true;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        const sampling along = sampling_of(sum, choice, axis);
        sides[axis] = along.side + (corner >> axis & 1);
        exists &= along.two || !(corner >> axis & 1);
    }
    return exists;
}

/* M of a choice on a board that is no smaller than its least, an axis at a time. */
static void extrapolate(mpz_t value, const expansion *sum, size_t choice,
                        const mpz_t sides[TC_AXES], unsigned axis, unsigned corner)
{
    if (axis == TC_AXES) {
        mpz_set(value, sum->samples.values + choice * CORNERS + corner);
        return;
    }
    const sampling along = sampling_of(sum, choice, axis);
    extrapolate(value, sum, choice, sides, axis + 1, corner);
    if (!along.two) {
        mpz_mul(value, value, sides[axis]);
        mpz_divexact_ui(value, value, along.side);
        return;
    }
    mpz_t slope;
    mpz_init(slope);
    extrapolate(slope, sum, choice, sides, axis + 1, corner | 1U << axis);
    mpz_sub(slope, slope, value);
    mpz_submul_ui(value, slope, along.side);
    mpz_addmul(value, slope, sides[axis]);
    mpz_clear(slope);
}

/* Sets M and Z on a board for every choice within `whole`. Unless that is known itself, it is taken
 * to have M = 0, and its Z is left times its number of pieces. */
static void exponentiate(expansion *sum, size_t whole, bool is_known, const uint64_t size[TC_AXES])
{
    mpz_t sides[TC_AXES];
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        mpz_init_set_ui(sides[axis], size[axis]);
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        if (size[axis] == UINT64_MAX && sum->task->length)
            mpz_set(sides[axis], sum->task->length);
    mpz_ptr clusters = sum->clusters.values, counts = sum->counts.values;
    mpz_set_ui(counts, 1);
    for (size_t e = 1; e <= whole; e++) {
        if (!is_within(sum, e, whole))
            continue;
        uint64_t copies[MOST_TILES];
        mpz_set_ui(clusters + e, 0);
        if (e < whole || is_known)
            extrapolate(clusters + e, sum, e, (const mpz_t *)sides, 0, 0);
        mpz_set_ui(counts + e, 0);
        for (size_t f = 1; f <= e; f++)
            if (is_within(sum, f, e))
                mpz_addmul(counts + e, clusters + f, counts + e - f);
        if (e < whole || is_known)
            mpz_divexact_ui(counts + e, counts + e, spell(copies, sum, e));
    }
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        mpz_clear(sides[axis]);
}

/* The task with just these copies on this board. It borrows `tiles`, and the task's memory. */
static tc_task small_task(tc_tile tiles[MOST_TILES], const expansion *sum, size_t choice,
                          const uint64_t sides[TC_AXES])
{
    tc_task small = *sum->task;
    uint64_t copies[MOST_TILES];
    spell(copies, sum, choice);
    for (size_t t = 0; t < small.tiles.count; t++) {
        tiles[t] = small.tiles.tiles[t];
        if (!is_filler(&tiles[t]))
            tiles[t].min_copies = tiles[t].max_copies = copies[t];
    }
    small.tiles.tiles = tiles;
    small.length = NULL;
    small.tally = TC_TALLY_COUNT;
    small.statistics = 0;
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        small.board.size[axis] = sides[axis];
    return small;
}

static tc_work small_work(const tc_work *work, double from, double to)
{
    tc_work part = tc_work_part(work, from, to);
    part.barred.reductions |= tc_reduction_row(work, &tc_few_pieces_reduction);
    return part;
}

typedef struct known_count {
    tc_cache_entry entry;
    mpz_t count;
    tc_ways used;
} known_count;

static void free_known(tc_cache_entry *entry)
{
    mpz_clear(((known_count *)entry)->count);
    tc_free(entry);
}

/* The boards of a sequence all need the same small ones, so the request remembers them. */
static tc_status count_small(mpz_t count, const tc_task *small, const tc_work *work)
{
    tc_buffer key = {0};
    tc_cache_key(&key, "count", small, NULL, work);
    known_count *known = (known_count *)tc_cache_take(work, &key);
    if (known) {
        tc_buffer_clear(&key);
    } else {
        tc_ways used = {0};
        tc_work own = *work;
        own.used = &used;
        tc_status status = tc_evaluate(count, small, NULL, &own);
        known = status == TC_OK ? tc_alloc(1, sizeof *known) : NULL;
        if (!known) {
            tc_buffer_clear(&key);
            return status == TC_OK ? tc_out_of_memory(work->error) : status;
        }
        *known = (known_count){.entry = {.key = key, .free = free_known}, .used = used};
        mpz_init_set(known->count, count);
    }
    mpz_set(count, known->count);
    if (work->used)
        work->used->engines |= known->used.engines;
    tc_cache_put(work, &known->entry);
    return TC_OK;
}

/* Monominoes fill what the pieces leave. */
static void find_statistic(mpz_t value, const tc_task *task, const uint64_t copies[MOST_TILES],
                           size_t statistic)
{
    int64_t scores = 0, filler_score = 0;
    tc_board_area(value, &task->board);
    for (size_t t = 0; t < task->tiles.count; t++) {
        const tc_tile *tile = &task->tiles.tiles[t];
        const int64_t score = tile->shape_count ? tile->shapes->score[statistic] : 0;
        filler_score = is_filler(tile) ? score : filler_score;
        scores += (int64_t)copies[t] * score;
        mpz_sub_ui(value, value, copies[t] * tile->area);
    }
    mpz_mul_si(value, value, filler_score);
    (scores < 0 ? mpz_sub_ui : mpz_add_ui)(value, value, (uint64_t)llabs(scores));
}

static void tally(mpz_ptr values, const tc_task *task, const uint64_t copies[MOST_TILES],
                  mpz_srcptr count)
{
    mpz_t value;
    mpz_init(value);
    uint64_t index = 0;
    for (size_t i = 0; i < task->statistics; i++) {
        find_statistic(value, task, copies, i);
        if (task->tally == TC_TALLY_SPLIT)
            index = index * tc_task_range(task, i).count +
                    (uint64_t)(mpz_get_si(value) - tc_task_range(task, i).least);
    }
    if (task->tally == TC_TALLY_TOTAL)
        mpz_addmul(values, value, count);
    else
        mpz_add(values + index, values + index, count);
    mpz_clear(value);
}

static tc_status add_up(mpz_ptr values, expansion *sum, const tc_work *work)
{
    TC_TRY(tc_integers_init(&sum->samples, sum->choices * CORNERS, work->error));
    TC_TRY(tc_integers_init(&sum->clusters, sum->choices, work->error));
    TC_TRY(tc_integers_init(&sum->counts, sum->choices, work->error));
    uint64_t copies[MOST_TILES], sides[TC_AXES];
    for (size_t i = CORNERS; i < sum->samples.length; i++) {
        const size_t choice = i / CORNERS;
        if (!corner_sides(sides, sum, choice, i % CORNERS))
            continue;
        tc_tile tiles[MOST_TILES];
        const tc_task small = small_task(tiles, sum, choice, sides);
        tc_work part = small_work(work, (double)i / (double)sum->samples.length,
                                  (double)(i + 1) / (double)sum->samples.length);
        mpz_ptr sample = sum->samples.values + i;
        TC_TRY(tc_work_tick(&part, 0));
        TC_TRY(count_small(sample, &small, &part));
        exponentiate(sum, choice, false, sides);
        mpz_mul_ui(sample, sample, spell(copies, sum, choice));
        mpz_sub(sample, sample, sum->counts.values + choice);
    }
    exponentiate(sum, sum->choices - 1, true, sum->task->board.size);
    for (size_t choice = 0; choice < sum->choices; choice++) {
        bool allowed = true;
        spell(copies, sum, choice);
        for (size_t t = 0; t < sum->task->tiles.count; t++)
            allowed &= copies[t] >= sum->task->tiles.tiles[t].min_copies;
        if (allowed && mpz_sgn(sum->counts.values + choice))
            tally(values, sum->task, copies, sum->counts.values + choice);
    }
    return TC_OK;
}

/* Some side must be longer than those of the small boards. */
static bool applies(const tc_query *query)
{
    expansion sum;
    bool shrinks = false;
    const bool fits = start(&sum, query->task) && tc_board_volume(&query->task->board);
    for (unsigned axis = 0; fits && axis < TC_AXES; axis++)
        shrinks |= sampling_of(&sum, sum.choices - 1, axis).side < query->task->board.size[axis];
    return shrinks;
}

/* The boards of the fullest choice take most of the time. */
static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_work *work)
{
    expansion sum;
    start(&sum, query->task);
    const tc_work part = small_work(work, 0, 1);
    for (unsigned corner = 0; corner < CORNERS; corner++) {
        uint64_t sides[TC_AXES];
        tc_tile tiles[MOST_TILES];
        tc_plan plan;
        if (!corner_sides(sides, &sum, sum.choices - 1, corner))
            continue;
        const tc_task small = small_task(tiles, &sum, sum.choices - 1, sides);
        TC_TRY(tc_plan_best(&plan, &(tc_query){.task = &small}, &part));
        tc_cost_add(cost, &plan.cost);
    }
    uint64_t copies[MOST_TILES];
    const double pieces = (double)spell(copies, &sum, sum.choices - 1);
    cost->seconds = (cost->seconds + 1e-5 * pieces) * (double)sum.choices / (1 + pieces);
    cost->bits = pieces * log2((double)tc_board_volume(&query->task->board));
    return TC_OK;
}

static tc_status count(mpz_ptr values, const tc_query *query, tc_work *work)
{
    expansion sum;
    start(&sum, query->task);
    const tc_status status = add_up(values, &sum, work);
    tc_integers_clear(&sum.samples);
    tc_integers_clear(&sum.clusters);
    tc_integers_clear(&sum.counts);
    return status;
}

const tc_reduction tc_few_pieces_reduction = {
    .name = "the clusters of a few pieces",
    .supports = TC_WRAP | TC_SOLID | TC_OTHER_TILES | TC_COPIES | TC_WEIGHTS | TC_SPLIT |
                TC_SCORES | TC_TOTAL | TC_NAMES | TC_ENDLESS,
    .applies = applies,
    .estimate = estimate,
    .count = count};
