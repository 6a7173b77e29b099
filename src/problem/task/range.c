/* How many values a count has, and which statistics each of them stands for. */
#include "problem/private.h"

/* How far below and above 0 a piece of one tile can take a statistic. */
typedef struct score_range {
    int64_t below, above;
} score_range;

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static score_range tile_scores(const tc_tile *tile, size_t statistic)
{
    score_range range = {0, 0};
    for (size_t s = 0; s < tile->shape_count; s++) {
        const tc_by_place *varying = tile->shapes[s].by_place;
        const bool varies = varying && varying->scores[statistic];
        const int64_t fixed = tile->shapes[s].score[statistic];
        range.below = larger(range.below, -(varies ? varying->least[statistic] : fixed));
        range.above = larger(range.above, varies ? varying->most[statistic] : fixed);
    }
    return range;
}

/* The most pieces that add to the statistic. Taking the smallest tiles first gives the most. */
static void most_scoring_pieces(mpz_t most, const tc_task *task, size_t statistic)
{
    const tc_tiles *tiles = &task->tiles;
    TC_INTEGER(spare);
    TC_INTEGER(extra);
    tc_task_spare_area(spare, task);
    for (size_t area = 1, next; area < SIZE_MAX && mpz_sgn(spare) >= 0; area = next) {
        next = SIZE_MAX;
        for (const tc_tile *tile = tiles->tiles; tile != TC_END(tiles->tiles, tiles->count);
             tile++) {
            next = tile->area > area && tile->area < next ? tile->area : next;
            if (tile->area != area || !tile_scores(tile, statistic).above)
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
}

tc_statistic_range tc_task_range(const tc_task *task, size_t statistic)
{
    /* The statistic is at most the best score for each piece, and the best rate for each cell. */
    int64_t shift = 0, best = 0, rate = 0;
    for (size_t t = 0; t < task->tiles.count; t++) {
        const int64_t cells = (int64_t)task->tiles.tiles[t].area;
        const score_range scores = tile_scores(&task->tiles.tiles[t], statistic);
        shift = larger(shift, (scores.below + cells - 1) / cells);
        rate = larger(rate, (scores.above + cells - 1) / cells);
        best = larger(best, scores.above);
    }
    TC_INTEGER(area);
    TC_INTEGER(most);
    TC_INTEGER(other);
    tc_board_area(area, &task->board);
    most_scoring_pieces(most, task, statistic);
    mpz_mul_si(most, most, best);
    mpz_mul_si(other, area, rate);
    if (mpz_cmp(other, most) < 0)
        mpz_set(most, other);
    if (task->crossings[statistic])
        mpz_set(most, area); /* each point has its own cell above and to the left */
    mpz_mul_si(other, area, shift);
    mpz_add(most, most, other);
    mpz_add_ui(most, most, 1);
    return (tc_statistic_range){mpz_fits_slong_p(other) ? -mpz_get_si(other) : INT64_MIN,
                                mpz_fits_ulong_p(most) ? mpz_get_ui(most) : UINT64_MAX,
                                (uint64_t)shift};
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
