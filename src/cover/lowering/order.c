/* The order in which a sweep meets the sites. Any order gives the same count.
 *
 * Parts of the board that no piece links come one after another, each in its own best order. The
 * frontier is empty between them, so their counts multiply wherever that is valid. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cover/lowering/draft.h"

typedef enum order_kind { STRAIGHT, DIAGONAL, ANTIDIAGONAL, BREADTH_FIRST, GREEDY } order_kind;

typedef struct candidate {
    order_kind kind;
    unsigned slow; /* the axis that a straight sweep advances along */
    bool backwards;
} candidate;

typedef struct ranked {
    uint32_t part, site;
    int64_t key[TC_AXES];
} ranked;

typedef struct chooser {
    tc_draft *draft;
    bool alternate;
    bool is_searched; /* graph_order.c goes on from the best of these orders */
    bool tied;        /* rules link all the parts */
    ranked *ranks;
    uint32_t *part;     /* the least site of each site's part */
    uint32_t *distance; /* in pieces, from one end of the part, counted from 1 */
    uint32_t *holders;  /* the pieces on site s are held[holders[s]] to held[holders[s + 1] - 1] */
    uint32_t *held;
    uint32_t *begun; /* how many of those the sweep has met */
    uint32_t *best_place;
    double *best_score; /* by part */
} chooser;

bool tc_ends_meet(const tc_board *board, unsigned axis)
{
    return board->join[axis] != TC_JOIN_NONE ||
           (axis != TC_LAYER && board->join[TC_ROW + TC_COL - axis] == TC_JOIN_TWISTED);
}

/* The other two axes, the longer first. */
static void cross_axes(unsigned cross[2], const tc_board *board, unsigned slow)
{
    const unsigned a = (slow + 1) % TC_AXES, b = (slow + 2) % TC_AXES;
    cross[0] = board->size[a] >= board->size[b] ? a : b;
    cross[1] = a + b - cross[0];
}

/* Cells that follow one another as the sweep advances share a lane, and neighbours have
 * neighbouring lanes. */
static uint32_t lane_for(const tc_board *board, const candidate *way, tc_point cell)
{
    const uint64_t *size = board->size, row = cell.at[TC_ROW];
    unsigned cross[2];
    cross_axes(cross, board, way->slow);
    if (way->kind == STRAIGHT && size[way->slow] > 1) {
        const uint64_t line = cell.at[cross[0]] * size[cross[1]] + cell.at[cross[1]];
        const bool far_side =
            tc_ends_meet(board, way->slow) && 2 * cell.at[way->slow] >= size[way->slow];
        return tc_lane_of_sites(2 * line + far_side);
    }
    if (way->kind != DIAGONAL && way->kind != ANTIDIAGONAL)
        return TC_ANY_LANE;
    const uint64_t across = cell.at[TC_COL] + (way->kind == DIAGONAL ? size[TC_ROW] - row : row);
    return tc_lane_of_sites(across * size[TC_LAYER] + cell.at[TC_LAYER]);
}

/* For now, each of the cover's `ends` is a place. */
static tc_status order_along(const tc_draft *draft, unsigned axis)
{
    const tc_board *board = &draft->task->board;
    unsigned cross[2];
    cross_axes(cross, board, axis);
    tc_cover *cover = draft->cover;
    cover->slices = board->size[axis];
    if (!TC_BUDGET_RESERVE(draft->budget, cover->ends, cover->slices + 1))
        return TC_LIMIT;
    for (uint32_t place = 0, k = 0; draft->volume && k < cover->slices; cover->ends[++k] = place) {
        tc_point cell = {{0}};
        cell.at[axis] = tc_draft_slice(draft, k);
        for (cell.at[cross[0]] = 0; cell.at[cross[0]] < board->size[cross[0]]; cell.at[cross[0]]++)
            for (cell.at[cross[1]] = 0; cell.at[cross[1]] < board->size[cross[1]];
                 cell.at[cross[1]]++) {
                const uint32_t site = draft->site_of[tc_board_index(board, cell)];
                if (site == TC_NO_SITE || draft->cell_of[site] != tc_board_index(board, cell))
                    continue;
                draft->place[site] = place++;
                draft->lane[site] = lane_for(board, &(candidate){STRAIGHT, axis, false}, cell);
            }
    }
    return TC_OK;
}

static void keep_order(const tc_draft *draft)
{
    const tc_board *board = &draft->task->board;
    const candidate way = {STRAIGHT, board->size[TC_LAYER] > 1 ? TC_LAYER : TC_COL, false};
    for (uint32_t site = 0; site < draft->sites; site++) {
        draft->place[site] = site;
        draft->lane[site] = lane_for(board, &way, tc_board_point(board, draft->cell_of[site]));
    }
}

static void list_holders(const chooser *work)
{
    const tc_draft *draft = work->draft;
    const tc_cover *cover = draft->cover;
    for (size_t i = 0; i < cover->placement_count; i++)
        for (uint32_t j = 0; j < cover->placements[i].size; j++)
            work->holders[cover->covered[cover->placements[i].start + j] + 2]++;
    for (size_t site = 0; site < draft->sites; site++)
        work->holders[site + 2] += work->holders[site + 1];
    for (uint32_t i = 0; i < cover->placement_count; i++)
        for (uint32_t j = 0; j < cover->placements[i].size; j++)
            work->held[work->holders[cover->covered[cover->placements[i].start + j] + 1]++] = i;
}

/* Searches breadth first from `origin`, marking each site with its distance from 1, and leaves
 * the part's sites in `queue`. Returns how many they are. */
static size_t spread(const chooser *work, uint32_t origin, uint32_t *queue)
{
    const tc_draft *draft = work->draft;
    const tc_cover *cover = draft->cover;
    size_t length = 1;
    queue[0] = origin;
    work->distance[origin] = 1;
    for (size_t head = 0; head < length; head++)
        for (uint32_t i = work->holders[queue[head]]; i < work->holders[queue[head] + 1]; i++) {
            const tc_cover_placement *piece = &cover->placements[work->held[i]];
            for (uint32_t j = 0; j < piece->size; j++) {
                const uint32_t site = cover->covered[piece->start + j];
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
    for (uint32_t site = 0; site < work->draft->sites; site++) {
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

/* How many sites that the frontier lacks would join it if this one came next. With `frontier`, they
 * do join. A site's distance is 0 before, 1 on and 2 behind the frontier. */
static size_t widen_from(const chooser *work, uint32_t site, uint32_t *frontier, size_t length)
{
    const tc_cover *cover = work->draft->cover;
    size_t joined = 0;
    for (uint32_t i = work->holders[site]; i < work->holders[site + 1]; i++) {
        const tc_cover_placement *piece = &cover->placements[work->held[i]];
        for (const uint32_t *other = cover->covered + piece->start, *end = other + piece->size;
             other < end; other++) {
            if (work->distance[*other])
                continue;
            if (frontier) {
                frontier[length + joined] = *other;
                work->distance[*other] = 1;
            }
            joined++;
        }
    }
    return joined;
}

/* For a graph, which has no directions: always go on with the site that widens the frontier least,
 * and of equals the oldest, which suits a mesh, or the newest, which suits a tree. Leaves each
 * site's turn as its distance. */
static tc_status spread_greedily(const chooser *work, uint32_t origin, bool newest)
{
    const tc_draft *draft = work->draft;
    uint32_t *frontier = work->begun;
    memset(work->distance, 0, draft->sites * sizeof(uint32_t));
    size_t length = 0;
    for (uint32_t turn = 0; turn < draft->sites; turn++) {
        for (; !length; origin = (origin + 1) % (uint32_t)draft->sites)
            if (!work->distance[origin])
                work->distance[frontier[length++] = origin] = 1;
        size_t best = 0, least = SIZE_MAX;
        for (size_t tried = 0; tried < length && least; tried++) {
            const size_t i = newest ? length - 1 - tried : tried;
            const size_t joined = widen_from(work, frontier[i], NULL, 0);
            best = joined < least ? i : best;
            least = joined < least ? joined : least;
        }
        const uint32_t site = frontier[best];
        memmove(frontier + best, frontier + best + 1, (--length - best) * sizeof *frontier);
        work->distance[site] = 2 + turn;
        length += widen_from(work, site, frontier, length);
        TC_TRY(tc_budget_tick(draft->budget, 8 * length, 0));
    }
    return TC_OK;
}

/* Ends that meet are swept from both sides in turn, so that no piece spans the whole order. */
static int64_t progress_along(const tc_board *board, unsigned axis, uint64_t at)
{
    const uint64_t back = board->size[axis] - 1 - at;
    if (!tc_ends_meet(board, axis))
        return (int64_t)at;
    return (int64_t)(at <= back ? 2 * at : 2 * back + 1);
}

static ranked rank_site(const chooser *work, const candidate *way, uint32_t site)
{
    const tc_board *board = &work->draft->task->board;
    const tc_point cell = tc_board_point(board, work->draft->cell_of[site]);
    const int64_t row = (int64_t)cell.at[TC_ROW], col = (int64_t)cell.at[TC_COL];
    const int64_t layer = (int64_t)cell.at[TC_LAYER];
    const uint32_t part = work->tied ? 0 : work->part[site];
    ranked rank = {part, site, {work->distance[site], col, row}};
    if (way->kind == STRAIGHT) {
        unsigned cross[2];
        cross_axes(cross, board, way->slow);
        rank.key[0] = progress_along(board, way->slow, cell.at[way->slow]);
        rank.key[1] = (int64_t)cell.at[cross[0]];
        rank.key[2] = (int64_t)cell.at[cross[1]];
    } else if (way->kind == DIAGONAL || way->kind == ANTIDIAGONAL) {
        rank.key[0] = col + layer + (way->kind == DIAGONAL ? row : -row);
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
static double entropy(const chooser *work, uint32_t site)
{
    const double all = work->holders[site + 1] - work->holders[site], met = work->begun[site];
    return met > 0 ? 2 * sqrt(met * (all - met)) / all : 0;
}

/* How the frontier's bits change as the sweep passes one place. */
static double pass_place(const chooser *work, size_t place)
{
    const tc_draft *draft = work->draft;
    const tc_cover *cover = draft->cover;
    double change = 0;
    for (uint32_t i = draft->first[place]; i < draft->first[place + 1]; i++) {
        const tc_cover_placement *piece = &cover->placements[draft->listed[i]];
        for (uint32_t j = 0; j < piece->size; j++) {
            const uint32_t site = cover->covered[piece->start + j];
            change -= entropy(work, site);
            work->begun[site]++;
            change += entropy(work, site);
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

/* Keeps the candidate for each part where it is the best so far, and sums the bests. */
static tc_status try_order(double *total, const chooser *work, const candidate *way)
{
    tc_draft *draft = work->draft;
    const tc_board *board = &draft->task->board;
    for (uint32_t site = 0; site < draft->sites; site++)
        work->ranks[site] = rank_site(work, way, site);
    qsort(work->ranks, draft->sites, sizeof(ranked), compare_ranks);
    for (uint32_t place = 0; place < draft->sites; place++)
        draft->place[work->ranks[place].site] = place;
    TC_TRY(tc_draft_arrange(draft));
    memset(work->begun, 0, draft->sites * sizeof(uint32_t));

    *total = 0;
    for (uint32_t from = 0, to = 0; from < draft->sites; from = to) {
        const uint32_t part = work->ranks[from].part;
        double bits = 0, score = 0;
        for (; to < draft->sites && work->ranks[to].part == part; to++) {
            bits += pass_place(work, to);
            score += states_for(bits);
        }
        for (uint32_t place = from; place < to && score < work->best_score[part]; place++) {
            const uint32_t site = work->ranks[place].site;
            work->best_place[site] = place;
            draft->lane[site] = lane_for(board, way, tc_board_point(board, draft->cell_of[site]));
        }
        work->best_score[part] = fmin(work->best_score[part], score);
        *total += work->best_score[part];
    }
    return TC_OK;
}

static tc_status try_orders(const chooser *work)
{
    /* Below this many states for each piece, a sweep is quicker than more searching. */
    enum { CHEAP = 32 };
    /* The greedy orders may take quadratic time, so a larger graph is left to the search. */
    enum { MOST_GREEDY_SITES = 4096 };
    tc_draft *draft = work->draft;
    const tc_board *board = &draft->task->board;
    const unsigned longest = tc_board_longest_axis(board);
    unsigned cross[2];
    cross_axes(cross, board, longest);
    const candidate ways[] = {{STRAIGHT, longest, false},  {STRAIGHT, cross[0], false},
                              {STRAIGHT, cross[1], false}, {DIAGONAL, 0, false},
                              {ANTIDIAGONAL, 0, false},    {BREADTH_FIRST, 0, false},
                              {STRAIGHT, longest, true},   {STRAIGHT, cross[0], true},
                              {DIAGONAL, 0, true},         {ANTIDIAGONAL, 0, true}};
    list_holders(work);
    find_parts(work);
    /* The scores see neither fault lines nor edges. The first way keeps fewest of those open. */
    const bool first_only = draft->task->fault_free || draft->by_edges ||
                            (work->is_searched && draft->sites > MOST_GREEDY_SITES);
    const bool diagonal = draft->how.order == TC_SWEEP_DIAGONAL;
    const size_t count = first_only || diagonal ? 1 : sizeof ways / sizeof *ways;
    double total = INFINITY;
    for (size_t i = 0;
         i < count && total >= CHEAP * (double)(draft->cover->placement_count + draft->sites);
         i++) {
        candidate way = diagonal ? (candidate){DIAGONAL, 0, false} : ways[i];
        if (i > 0 && board->lattice == TC_LATTICE_NONE && way.kind != BREADTH_FIRST) {
            way = (candidate){GREEDY, 0, false};
            const bool depth_first = i % 4 == 2; /* two of the tries */
            TC_TRY(spread_greedily(work, (uint32_t)((i - 1) * draft->sites / count), depth_first));
        }
        if (i == 0 || way.kind != STRAIGHT || board->size[way.slow] > 1)
            TC_TRY(try_order(&total, work, &way));
    }
    memcpy(draft->place, work->best_place, draft->sites * sizeof(uint32_t));
    return TC_OK;
}

static tc_status search_further(const chooser *work)
{
    tc_draft *draft = work->draft;
    memset(work->distance, 0, draft->sites * sizeof(uint32_t));
    find_parts(work);
    for (uint32_t site = 0; site < draft->sites; site++)
        work->ranks[site] = (ranked){
            0, site, {-(int64_t)work->distance[site], work->alternate ? -(int64_t)site : 0}};
    qsort(work->ranks, draft->sites, sizeof(ranked), compare_ranks);
    for (size_t i = 0; i < draft->sites; i++)
        work->best_place[i] = work->ranks[i].site;
    return tc_draft_search_order(draft, work->holders, work->held, work->best_place);
}

static tc_status choose_order(tc_draft *draft)
{
    const tc_task *task = draft->task;
    tc_budget *budget = &draft->step;
    const size_t sites = draft->sites;
    chooser work = {.draft = draft,
                    .alternate = draft->how.order == TC_SWEEP_ALTERNATE,
                    .tied = task->fault_free || task->tatami || tc_task_counts_crossings(task) ||
                            task->board.secondary || draft->by_edges};
    if (!TC_BUDGET_RESERVE(budget, work.ranks, sites) ||
        !TC_BUDGET_RESERVE(budget, work.part, sites) ||
        !TC_BUDGET_RESERVE(budget, work.distance, sites) ||
        !TC_BUDGET_RESERVE(budget, work.holders, sites + 2) ||
        !TC_BUDGET_RESERVE(budget, work.held, draft->covered_count) ||
        !TC_BUDGET_RESERVE(budget, work.begun, sites) ||
        !TC_BUDGET_RESERVE(budget, work.best_place, sites) ||
        !TC_BUDGET_RESERVE(budget, work.best_score, sites))
        return TC_LIMIT;
    work.is_searched =
        task->board.lattice == TC_LATTICE_NONE && !work.tied && !draft->how.unsearched;
    TC_TRY(try_orders(&work));
    return work.is_searched ? search_further(&work) : TC_OK;
}

tc_status tc_draft_order(tc_draft *draft)
{
    if (!TC_BUDGET_RESERVE(&draft->lists, draft->place, draft->sites) ||
        !TC_BUDGET_RESERVE(&draft->lists, draft->lane, draft->sites))
        return TC_LIMIT;
    if (draft->how.order == TC_SWEEP_ALONG)
        TC_TRY(order_along(draft, draft->how.axis));
    else if (draft->how.order == TC_SWEEP_LISTING)
        keep_order(draft);
    else
        TC_TRY(choose_order(draft));
    return tc_draft_arrange(draft);
}
