/* The order in which a sweep meets the sites. Any order gives the same count.
 *
 * Parts of the board that no piece links come one after another, each in its own best order. The
 * frontier is empty between them, so their counts multiply wherever that is valid. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/hashed/cover.h"

typedef enum course { STRAIGHT, DIAGONAL, ANTIDIAGONAL, SPREADING } course;

typedef struct candidate {
    course course;
    unsigned slow; /* the axis that a straight sweep advances along */
    bool backwards;
} candidate;

typedef struct ranked {
    uint32_t part, site;
    int64_t key[TC_AXES];
} ranked;

typedef struct chooser {
    tc_cover *cover;
    bool alternate;
    ranked *ranks;
    uint32_t *part;     /* the least site of each site's part */
    uint32_t *distance; /* in pieces, from one end of the part, counted from 1 */
    uint32_t *holders;  /* the pieces on site s are held[holders[s]] to held[holders[s + 1] - 1] */
    uint32_t *held;
    uint32_t *begun; /* how many of those the sweep has met */
    uint32_t *best_place;
    double *best_score; /* by part */
} chooser;

void tc_cover_keep_order(tc_cover *cover)
{
    for (uint32_t site = 0; site < cover->sites; site++)
        cover->place[site] = site;
    tc_cover_arrange(cover);
}

/* The other two axes, the longer first. */
static void cross_axes(unsigned cross[2], const tc_board *board, unsigned slow)
{
    const unsigned a = (slow + 1) % TC_AXES, b = (slow + 2) % TC_AXES;
    cross[0] = board->size[a] >= board->size[b] ? a : b;
    cross[1] = a + b - cross[0];
}

void tc_cover_order_along(tc_cover *cover, unsigned axis)
{
    const tc_board *board = &cover->task->board;
    unsigned cross[2];
    cross_axes(cross, board, axis);
    for (size_t site = 0; site < cover->sites; site++) {
        const tc_point cell = tc_board_point(board, cover->cells[site]);
        const uint64_t line = cell.at[axis] * board->size[cross[0]] + cell.at[cross[0]];
        cover->place[site] = (uint32_t)(line * board->size[cross[1]] + cell.at[cross[1]]);
    }
    tc_cover_arrange(cover);
}

static void list_holders(const chooser *work)
{
    const tc_cover *cover = work->cover;
    for (size_t i = 0; i < cover->piece_count; i++)
        for (uint32_t j = 0; j < cover->pieces[i].size; j++)
            work->holders[cover->spots[cover->pieces[i].start + j] + 2]++;
    for (size_t site = 0; site < cover->sites; site++)
        work->holders[site + 2] += work->holders[site + 1];
    for (uint32_t i = 0; i < cover->piece_count; i++)
        for (uint32_t j = 0; j < cover->pieces[i].size; j++)
            work->held[work->holders[cover->spots[cover->pieces[i].start + j] + 1]++] = i;
}

/* Searches breadth first from `origin`, marking each site with its distance from 1, and leaves
 * the part's sites in `queue`. Returns how many they are. */
static size_t spread(const chooser *work, uint32_t origin, uint32_t *queue)
{
    const tc_cover *cover = work->cover;
    size_t length = 1;
    queue[0] = origin;
    work->distance[origin] = 1;
    for (size_t head = 0; head < length; head++)
        for (uint32_t i = work->holders[queue[head]]; i < work->holders[queue[head] + 1]; i++) {
            const tc_piece *piece = &cover->pieces[work->held[i]];
            for (uint32_t j = 0; j < piece->size; j++) {
                const uint32_t site = cover->spots[piece->start + j];
                if (!work->distance[site]) {
                    work->distance[site] = work->distance[queue[head]] + 1;
                    queue[length++] = site;
                }
            }
        }
    return length;
}

static void find_parts(const chooser *work)
{
    uint32_t *queue = work->begun;
    for (uint32_t site = 0; site < work->cover->sites; site++) {
        if (work->distance[site])
            continue;
        const size_t length = spread(work, site, queue);
        for (size_t i = 0; i < length; i++) {
            work->part[queue[i]] = site;
            work->distance[queue[i]] = 0;
        }
        spread(work, queue[length - 1], queue);
        work->best_score[site] = INFINITY;
    }
}

/* Ends that meet are swept from both sides in turn, so that no piece spans the whole order. */
static int64_t progress_along(const tc_board *board, unsigned axis, uint64_t at)
{
    const uint64_t back = board->size[axis] - 1 - at;
    if (!tc_hashed_ends_meet(board, axis))
        return (int64_t)at;
    return (int64_t)(at <= back ? 2 * at : 2 * back + 1);
}

static ranked rank_site(const chooser *work, const candidate *way, uint32_t site)
{
    const tc_board *board = &work->cover->task->board;
    const tc_point cell = tc_board_point(board, work->cover->cells[site]);
    const int64_t row = (int64_t)cell.at[TC_ROW], col = (int64_t)cell.at[TC_COL];
    const int64_t layer = (int64_t)cell.at[TC_LAYER];
    /* The lines that a fault-free tiling must cut tie all the parts together. */
    const uint32_t part = work->cover->task->fault_free ? 0 : work->part[site];
    ranked rank = {part, site, {work->distance[site], col, row}};
    if (way->course == STRAIGHT) {
        unsigned cross[2];
        cross_axes(cross, board, way->slow);
        rank.key[0] = progress_along(board, way->slow, cell.at[way->slow]);
        rank.key[1] = (int64_t)cell.at[cross[0]];
        rank.key[2] = (int64_t)cell.at[cross[1]];
    } else if (way->course != SPREADING) {
        rank.key[0] = col + layer + (way->course == DIAGONAL ? row : -row);
    }
    if (way->backwards != work->alternate)
        rank.key[0] = -rank.key[0];
    if (work->alternate && rank.key[0] % 2 != 0)
        rank.key[1] = -rank.key[1];
    return rank;
}

static int compare_ranks(const void *left, const void *right)
{
    const ranked *a = left, *b = right;
    if (a->part != b->part)
        return a->part < b->part ? -1 : 1;
    for (unsigned i = 0; i < TC_AXES; i++)
        if (a->key[i] != b->key[i])
            return a->key[i] < b->key[i] ? -1 : 1;
    return (a->site > b->site) - (a->site < b->site);
}

/* Roughly the bits that a site adds to a state: most when half of its pieces have been met. */
static double doubt(const chooser *work, uint32_t site)
{
    const double all = work->holders[site + 1] - work->holders[site], met = work->begun[site];
    return met > 0 ? 2 * sqrt(met * (all - met)) / all : 0;
}

/* How the frontier's bits change as the sweep passes one place. */
static double pass_place(const chooser *work, size_t place)
{
    const tc_cover *cover = work->cover;
    double change = 0;
    for (uint32_t i = cover->first[place]; i < cover->first[place + 1]; i++) {
        const tc_piece *piece = &cover->pieces[cover->listed[i]];
        for (uint32_t j = 0; j < piece->size; j++) {
            const uint32_t site = cover->spots[piece->start + j];
            change -= doubt(work, site);
            work->begun[site]++;
            change += doubt(work, site);
        }
    }
    return change;
}

/* Near 2^bits, and still rising where that would overflow. Samples and bounds depend on the
 * order, so scores use only operations that round alike on every machine. */
static double states_for(double bits)
{
    enum { HIGHEST = 900 };
    const int whole = bits < HIGHEST ? (int)bits : HIGHEST;
    return ldexp(1 + bits - whole, whole);
}

/* Keeps the candidate for each part where it is the best so far. Returns the sum of the bests. */
static double try_order(const chooser *work, const candidate *way)
{
    tc_cover *cover = work->cover;
    for (uint32_t site = 0; site < cover->sites; site++)
        work->ranks[site] = rank_site(work, way, site);
    qsort(work->ranks, cover->sites, sizeof(ranked), compare_ranks);
    for (uint32_t place = 0; place < cover->sites; place++)
        cover->place[work->ranks[place].site] = place;
    tc_cover_arrange(cover);
    memset(work->begun, 0, cover->sites * sizeof(uint32_t));

    double total = 0;
    for (uint32_t from = 0, to = 0; from < cover->sites; from = to) {
        const uint32_t part = work->ranks[from].part;
        double bits = 0, score = 0;
        for (; to < cover->sites && work->ranks[to].part == part; to++) {
            bits += pass_place(work, to);
            score += states_for(bits);
        }
        if (score < work->best_score[part]) {
            work->best_score[part] = score;
            for (uint32_t place = from; place < to; place++)
                work->best_place[work->ranks[place].site] = place;
        }
        total += work->best_score[part];
    }
    return total;
}

static tc_status try_orders(const chooser *work, tc_budget *budget)
{
    /* Below this many states for each piece, a sweep is quicker than more searching. */
    enum { CHEAP = 32 };
    tc_cover *cover = work->cover;
    const uint64_t *size = cover->task->board.size;
    unsigned longest = size[TC_COL] >= size[TC_ROW] ? TC_COL : TC_ROW, cross[2];
    if (size[TC_LAYER] > size[longest])
        longest = TC_LAYER;
    cross_axes(cross, &cover->task->board, longest);
    const candidate ways[] = {{STRAIGHT, longest, false},  {STRAIGHT, cross[0], false},
                              {STRAIGHT, cross[1], false}, {DIAGONAL, 0, false},
                              {ANTIDIAGONAL, 0, false},    {SPREADING, 0, false},
                              {STRAIGHT, longest, true},   {STRAIGHT, cross[0], true},
                              {DIAGONAL, 0, true},         {ANTIDIAGONAL, 0, true}};
    list_holders(work);
    find_parts(work);
    /* Only the first way keeps few of those lines open, which the scores do not see. */
    const size_t count = cover->task->fault_free ? 1 : sizeof ways / sizeof *ways;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && ways[i].course == STRAIGHT && size[ways[i].slow] == 1)
            continue;
        if (try_order(work, &ways[i]) < CHEAP * (double)(cover->piece_count + cover->sites))
            break;
        TC_TRY(tc_budget_tick(budget, 16 * cover->piece_count, 0));
    }
    memcpy(cover->place, work->best_place, cover->sites * sizeof(uint32_t));
    tc_cover_arrange(cover);
    return TC_OK;
}

tc_status tc_cover_choose_order(tc_cover *cover, bool alternate, tc_budget *budget)
{
    const size_t sites = cover->sites;
    const tc_piece *last = cover->piece_count ? &cover->pieces[cover->piece_count - 1] : NULL;
    const chooser work = {
        .cover = cover,
        .alternate = alternate,
        .ranks = tc_budget_alloc(budget, sites, sizeof(ranked)),
        .part = tc_budget_alloc(budget, sites, sizeof(uint32_t)),
        .distance = tc_budget_alloc(budget, sites, sizeof(uint32_t)),
        .holders = tc_budget_alloc(budget, sites + 2, sizeof(uint32_t)),
        .held = tc_budget_alloc(budget, last ? last->start + last->size : 0, sizeof(uint32_t)),
        .begun = tc_budget_alloc(budget, sites, sizeof(uint32_t)),
        .best_place = tc_budget_alloc(budget, sites, sizeof(uint32_t)),
        .best_score = tc_budget_alloc(budget, sites, sizeof(double))};
    void *const blocks[] = {work.ranks, work.part,  work.distance,   work.holders,
                            work.held,  work.begun, work.best_place, work.best_score};
    bool allocated = true;
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        allocated = allocated && blocks[i];
    const tc_status status = allocated ? try_orders(&work, budget) : TC_LIMIT;
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        tc_budget_free(budget, blocks[i]);
    return status;
}
