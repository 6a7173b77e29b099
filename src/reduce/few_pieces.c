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
    size_t tiles, choices;
    mpz_ptr samples;  /* M(e) on each of its boards, at e * CORNERS + corner */
    mpz_ptr clusters; /* M on the board in hand */
    mpz_ptr counts;   /* Z on it */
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
        sum->choices *= sum->radix[sum->tiles++];
    }
    return fillers == 1;
}

/* Writes the digits of a choice, and returns their sum. */
static uint64_t spell(uint64_t copies[MOST_TILES], const expansion *sum, size_t choice)
{
    uint64_t pieces = 0;
    for (size_t t = 0; t < sum->tiles; choice /= sum->radix[t++])
        pieces += copies[t] = choice % sum->radix[t];
    return pieces;
}

static bool is_within(const expansion *sum, size_t part, size_t whole)
{
    for (size_t t = 0; t < sum->tiles; part /= sum->radix[t], whole /= sum->radix[t++])
        if (part % sum->radix[t] > whole % sum->radix[t])
            return false;
    return true;
}

/* The S of the head of this file. */
static uint64_t span_of(const expansion *sum, size_t choice, unsigned axis)
{
    uint64_t copies[MOST_TILES], span = 0;
    spell(copies, sum, choice);
    for (size_t t = 0; t < sum->tiles; t++) {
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

/* M of a choice on a board that is no smaller than its least, an axis at a time. */
static void extrapolate(mpz_t value, const expansion *sum, size_t choice,
                        const uint64_t sides[TC_AXES], unsigned axis, unsigned corner)
{
    if (axis == TC_AXES) {
        mpz_set(value, sum->samples + choice * CORNERS + corner);
        return;
    }
    TC_INTEGER(side);
    mpz_set_ui(side, sides[axis]);
    if (sides[axis] > INT64_MAX && sum->task->length) /* less any slices that were cropped */
        mpz_sub_ui(side, sum->task->length, UINT64_MAX - sides[axis]);
    const sampling along = sampling_of(sum, choice, axis);
    extrapolate(value, sum, choice, sides, axis + 1, corner);
    if (!along.two) {
        mpz_mul(value, value, side);
        mpz_divexact_ui(value, value, along.side);
        return;
    }
    TC_INTEGER(slope);
    extrapolate(slope, sum, choice, sides, axis + 1, corner | 1U << axis);
    mpz_sub(slope, slope, value);
    mpz_sub_ui(side, side, along.side);
    mpz_addmul(value, slope, side);
}

/* Sets M and Z on a board for every choice within `whole`. Unless that is known itself, it is taken
 * to have M = 0, and its Z is left times its number of pieces. */
static void exponentiate(const expansion *sum, size_t whole, bool is_known,
                         const uint64_t sides[TC_AXES])
{
    mpz_set_ui(sum->counts, 1);
    for (size_t e = 1; e <= whole; e++) {
        if (!is_within(sum, e, whole))
            continue;
        uint64_t copies[MOST_TILES];
        mpz_set_ui(sum->clusters + e, 0);
        if (e < whole || is_known)
            extrapolate(sum->clusters + e, sum, e, sides, 0, 0);
        mpz_set_ui(sum->counts + e, 0);
        for (size_t f = 1; f <= e; f++)
            if (is_within(sum, f, e))
                mpz_addmul(sum->counts + e, sum->clusters + f, sum->counts + e - f);
        if (e < whole || is_known)
            mpz_divexact_ui(sum->counts + e, sum->counts + e, spell(copies, sum, e));
    }
}

/* The task with just a choice's copies on one of its boards; false if it has no such corner. It
 * borrows `tiles`, and the task's memory. */
static bool make_small(tc_task *small, tc_tile tiles[MOST_TILES], const expansion *sum,
                       size_t choice, unsigned corner)
{
    uint64_t copies[MOST_TILES];
    spell(copies, sum, choice);
    *small = *sum->task;
    for (size_t t = 0; t < sum->tiles; t++) {
        tiles[t] = small->tiles.tiles[t];
        if (!is_filler(&tiles[t]))
            tiles[t].min_copies = tiles[t].max_copies = copies[t];
    }
    small->tiles.tiles = tiles;
    small->length = NULL;
    small->tally = TC_TALLY_COUNT;
    small->statistics = 0;
    bool exists = true;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        const sampling along = sampling_of(sum, choice, axis);
        small->board.size[axis] = along.side + (corner >> axis & 1);
        exists &= along.two || !(corner >> axis & 1);
    }
    return exists;
}

typedef struct known_count {
    tc_cache_entry entry;
    tc_integers count; /* empty until it is known */
    tc_ways used;
} known_count;

static void clear_known(tc_cache_entry *entry)
{
    tc_integers_clear(&((known_count *)entry)->count);
}

/* The boards of a sequence all need the same small ones, so the request remembers them. */
static tc_status count_small(mpz_t count, const tc_task *small, const tc_work *work)
{
    tc_work own = tc_work_without(work, &tc_few_pieces_reduction);
    TC_TRY(tc_work_tick(&own, 0));
    known_count *known =
        (known_count *)tc_cache_take("count", &(tc_query){small}, sizeof *known, clear_known, work);
    if (!known)
        return tc_out_of_memory(work->error);
    own.used = &known->used;
    tc_status status = TC_OK;
    if (known->count.length)
        mpz_set(count, known->count.values);
    else
        status = tc_evaluate(count, small, NULL, &own);
    if (status == TC_OK && !known->count.length &&
        tc_integers_init(&known->count, 1, NULL) == TC_OK)
        mpz_set(known->count.values, count);
    if (work->used)
        work->used->engines |= known->used.engines;
    tc_cache_put(&known->entry, work);
    return status;
}

/* Monominoes fill what the pieces leave. */
static void find_statistic(mpz_t value, const tc_task *task, const uint64_t copies[MOST_TILES],
                           size_t statistic)
{
    TC_INTEGER(left);
    int64_t scores = 0, filler_score = 0;
    tc_board_area(left, &task->board);
    for (size_t t = 0; t < task->tiles.count; t++) {
        const tc_tile *tile = &task->tiles.tiles[t];
        const int64_t score = tile->shape_count ? tile->shapes->score[statistic] : 0;
        filler_score = is_filler(tile) ? score : filler_score;
        scores += (int64_t)copies[t] * score;
        mpz_sub_ui(left, left, copies[t] * tile->area);
    }
    mpz_mul_si(left, left, filler_score);
    mpz_set_si(value, scores);
    mpz_add(value, value, left);
}

/* Whether a statistic is as good as the extreme so far. If it is better, that starts afresh. */
static bool attains_best(mpz_ptr values, mpz_srcptr value, tc_tally tally)
{
    const int comparison = mpz_cmp(value, values + TC_EXTREME_BEST);
    if (mpz_sgn(values + TC_EXTREME_EXISTS) &&
        (tc_tally_seeks_most(tally) ? comparison <= 0 : comparison >= 0))
        return comparison == 0;
    mpz_set_ui(values + TC_EXTREME_COUNT, 0);
    mpz_set(values + TC_EXTREME_BEST, value);
    mpz_set_ui(values + TC_EXTREME_EXISTS, 1);
    return true;
}

static void tally(mpz_ptr values, const tc_task *task, const uint64_t copies[MOST_TILES],
                  mpz_srcptr count)
{
    TC_INTEGER(value);
    uint64_t index = 0;
    for (size_t i = 0; i < task->statistics; i++) {
        find_statistic(value, task, copies, i);
        if (task->tally == TC_TALLY_SPLIT)
            index = index * tc_task_range(task, i).count +
                    (uint64_t)(mpz_get_si(value) - tc_task_range(task, i).least);
    }
    if (tc_tally_is_extreme(task->tally) && !attains_best(values, value, task->tally))
        return;
    if (task->tally == TC_TALLY_TOTAL)
        mpz_addmul(values, value, count);
    else if (!tc_tally_is_value(task->tally))
        mpz_add(values + index, values + index, count);
}

/* Some side must be longer than those of the small boards. Weights of both signs could cancel
 * where there are tilings, and so hide an extreme. */
static bool applies(const tc_query *query)
{
    const tc_task *task = query->task;
    expansion sum;
    if (!start(&sum, task) || !tc_board_volume(&task->board) ||
        (tc_tally_is_extreme(task->tally) && tc_tiles_have_negative_weights(&task->tiles)))
        return false;
    bool shrinks = false;
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        shrinks |= sampling_of(&sum, sum.choices - 1, axis).side < task->board.size[axis];
    return shrinks;
}

/* The boards of the fullest choice take most of the time. */
static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_work *work)
{
    const tc_work part = tc_work_without(work, &tc_few_pieces_reduction);
    expansion sum;
    tc_task small;
    tc_tile tiles[MOST_TILES];
    uint64_t copies[MOST_TILES];
    start(&sum, query->task);
    for (unsigned corner = 0; corner < CORNERS; corner++)
        if (make_small(&small, tiles, &sum, sum.choices - 1, corner))
            TC_TRY(tc_price_part(cost, &small, NULL, &part));
    const double pieces = (double)spell(copies, &sum, sum.choices - 1);
    cost->seconds = (cost->seconds + 1e-5 * pieces) * (double)sum.choices / (1 + pieces);
    cost->bits = pieces * log2((double)tc_board_volume(&query->task->board));
    return TC_OK;
}

static tc_status count(mpz_ptr values, const tc_query *query, tc_work *work)
{
    const tc_task *task = query->task;
    expansion sum;
    start(&sum, task);
    const size_t samples = sum.choices * CORNERS;
    TC_TRY_INTEGERS(room, samples + 2 * sum.choices, work->error);
    sum.samples = room.values;
    sum.clusters = sum.samples + samples;
    sum.counts = sum.clusters + sum.choices;
    uint64_t copies[MOST_TILES] = {0};
    for (size_t i = CORNERS; i < samples; i++) {
        const size_t choice = i / CORNERS;
        const tc_work turn = tc_work_turn(work, i, samples);
        tc_task small;
        tc_tile tiles[MOST_TILES];
        if (!make_small(&small, tiles, &sum, choice, i % CORNERS))
            continue;
        TC_TRY(count_small(sum.samples + i, &small, &turn));
        exponentiate(&sum, choice, false, small.board.size);
        mpz_mul_ui(sum.samples + i, sum.samples + i, spell(copies, &sum, choice));
        mpz_sub(sum.samples + i, sum.samples + i, sum.counts + choice);
    }
    exponentiate(&sum, sum.choices - 1, true, task->board.size);
    for (size_t choice = 0; choice < sum.choices; choice++) {
        bool allowed = true;
        spell(copies, &sum, choice);
        for (size_t t = 0; t < sum.tiles; t++)
            allowed &= copies[t] >= task->tiles.tiles[t].min_copies;
        if (allowed && mpz_sgn(sum.counts + choice))
            tally(values, task, copies, sum.counts + choice);
    }
    return TC_OK;
}

const tc_reduction tc_few_pieces_reduction = {.name = "the clusters of a few pieces",
                                              .supports = TC_WRAP | TC_SOLID | TC_OTHER_TILES |
                                                          TC_COPIES | TC_WEIGHTS | TC_TALLIES |
                                                          TC_NAMES | TC_ENDLESS,
                                              .applies = applies,
                                              .estimate = estimate,
                                              .count = count};
