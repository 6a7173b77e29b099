/* How many values a count has, and which statistics each of them stands for. */
#include "base/memory.h"
#include "problem/task.h"

/* The least and the greatest part of a statistic that a piece of one tile can be. */
typedef struct score_range {
    int64_t least, most;
} score_range;

static void widen(score_range *range, int64_t score)
{
    range->least = score < range->least ? score : range->least;
    range->most = score > range->most ? score : range->most;
}

/* The range includes 0. */
static score_range tile_scores(const tc_tile *tile, size_t statistic)
{
    score_range range = {0, 0};
    for (const tc_shape *shape = tile->shapes; shape != TC_END(tile->shapes, tile->shape_count);
         shape++) {
        widen(&range, shape->score[statistic]);
        if (shape->by_place) {
            widen(&range, shape->by_place->least[statistic]);
            widen(&range, shape->by_place->most[statistic]);
        }
    }
    return range;
}

/* The least area above `floor` of a tile that adds to the statistic, or 0. */
static size_t next_scoring_area(const tc_tiles *tiles, size_t statistic, size_t floor)
{
    size_t least = 0;
    for (const tc_tile *tile = tiles->tiles; tile != TC_END(tiles->tiles, tiles->count); tile++)
        if (tile->area > floor && (!least || tile->area < least) &&
            tile_scores(tile, statistic).most > 0)
            least = tile->area;
    return least;
}

/* The most pieces that add to the statistic. Taking the smallest tiles first gives the most. */
static void most_scoring_pieces(mpz_t most, const tc_task *task, size_t statistic)
{
    const tc_tiles *tiles = &task->tiles;
    mpz_t spare, extra;
    mpz_inits(spare, extra, NULL);
    mpz_set_ui(most, 0);
    tc_task_spare_area(spare, task);
    for (size_t area = next_scoring_area(tiles, statistic, 0); area && mpz_sgn(spare) >= 0;
         area = next_scoring_area(tiles, statistic, area)) {
        for (const tc_tile *tile = tiles->tiles; tile != TC_END(tiles->tiles, tiles->count);
             tile++) {
            if (tile->area != area || tile_scores(tile, statistic).most == 0)
                continue;
            mpz_fdiv_q_ui(extra, spare, area);
            if (tile->max_copies != TC_UNLIMITED &&
                mpz_cmp_ui(extra, tile->max_copies - tile->min_copies) > 0)
                mpz_set_ui(extra, tile->max_copies - tile->min_copies);
            mpz_submul_ui(spare, extra, area);
            mpz_add(most, most, extra);
            mpz_add_ui(most, most, tile->min_copies);
        }
    }
    mpz_clears(spare, extra, NULL);
}

static uint64_t saturate(const mpz_t number)
{
    return mpz_fits_ulong_p(number) ? mpz_get_ui(number) : UINT64_MAX;
}

static uint64_t per_cell(int64_t score, size_t area)
{
    return ((uint64_t)score + area - 1) / area;
}

tc_statistic_range tc_task_range(const tc_task *task, size_t statistic)
{
    /* The statistic is at most the best score for each piece, and the best rate for each cell. */
    tc_statistic_range range = {0};
    uint64_t best = 0, rate = 0;
    for (size_t t = 0; t < task->tiles.count; t++) {
        const tc_tile *tile = &task->tiles.tiles[t];
        const score_range scores = tile_scores(tile, statistic);
        if (per_cell(-scores.least, tile->area) > range.shift)
            range.shift = per_cell(-scores.least, tile->area);
        if (per_cell(scores.most, tile->area) > rate)
            rate = per_cell(scores.most, tile->area);
        best = (uint64_t)scores.most > best ? (uint64_t)scores.most : best;
    }
    mpz_t area, most, other;
    mpz_inits(area, most, other, NULL);
    tc_board_area(area, &task->board);
    most_scoring_pieces(most, task, statistic);
    mpz_mul_ui(most, most, best);
    mpz_mul_ui(other, area, rate);
    if (mpz_cmp(other, most) < 0)
        mpz_set(most, other);
    if (task->crossings[statistic])
        mpz_set(most, area); /* each point has its own cell above and to the left */
    mpz_mul_ui(other, area, range.shift);
    range.least = mpz_fits_slong_p(other) ? -mpz_get_si(other) : INT64_MIN;
    mpz_add(most, most, other);
    mpz_add_ui(most, most, 1);
    range.count = saturate(most);
    mpz_clears(area, most, other, NULL);
    return range;
}

void tc_task_set_ranges(tc_result *result, const tc_task *task)
{
    result->statistics = task->tally == TC_TALLY_SPLIT ? task->statistics : 0;
    for (size_t i = 0; i < result->statistics; i++) {
        const tc_statistic_range range = tc_task_range(task, i);
        result->least[i] = range.least;
        result->span[i] = range.count;
    }
}

uint64_t tc_task_width(const tc_task *task)
{
    if (task->tally != TC_TALLY_SPLIT)
        return tc_tally_is_extreme(task->tally) ? TC_EXTREME_VALUES : 1;
    uint64_t width = 1;
    for (size_t i = 0; i < task->statistics; i++)
        if (__builtin_mul_overflow(width, tc_task_range(task, i).count, &width))
            return UINT64_MAX;
    return width;
}
