/* The order in which a sweep meets the sites. Any order gives the same count.
 *
 * Parts of the board that no piece links come one after another, each in its own best order. The
 * frontier is empty between them, so their counts multiply wherever that is valid. */
#include "cover/guess.h"
#include "cover/lowering/draft.h"

/* The last goes by each site's turn, which is found first. */
typedef enum order_kind { STRAIGHT, DIAGONAL, ANTIDIAGONAL, BY_TURNS } order_kind;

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
    bool tied; /* rules link all the parts */
    tc_holders holders;
    ranked *ranks;
    uint32_t *part;  /* the least site of each site's part */
    uint32_t *turns; /* at first, each site's distance in pieces from one end of its part */
    uint32_t *queue; /* the sites of each part, by that distance */
    uint32_t *begun; /* how many of the pieces on each site the sweep has met */
    uint32_t *best_place;
    double *best_score; /* by part */
    double total;       /* of those */
} chooser;

/* Which of a placement's items is the site that the sweep meets first. Its sites come first. */
static uint32_t anchor(const tc_draft *draft, size_t placement)
{
    const uint32_t *items = tc_draft_items(draft, placement).at;
    uint32_t best = 0;
    for (uint32_t i = 1; i < draft->placements[placement].size && items[i] < draft->sites; i++)
        best = draft->place[items[i]] < draft->place[items[best]] ? i : best;
    return best;
}

static uint32_t first_place(const tc_draft *draft, size_t placement)
{
    return draft->place[tc_draft_items(draft, placement).at[anchor(draft, placement)]];
}

/* Pieces were found by tile and shape, so only placements of one shape can be out of order. */
static bool is_listed_before(const tc_draft *draft, uint32_t a, uint32_t b)
{
    if (draft->by_edges)
        return false;
    const tc_cover_label *one = &draft->cover->labels[draft->placements[a].first_piece],
                         *other = &draft->cover->labels[draft->placements[b].first_piece];
    return one->tile == other->tile && one->shape == other->shape &&
           anchor(draft, a) < anchor(draft, b);
}

tc_status tc_draft_arrange(tc_draft *draft)
{
    TC_TRY_RESERVE(&draft->lists, draft->first, draft->sites + 2);
    TC_TRY_RESERVE(&draft->lists, draft->listed, draft->placement_count);
    uint32_t *first = draft->first, *listed = draft->listed;
    memset(first, 0, (draft->sites + 2) * sizeof *first);
    for (size_t p = 0; p < draft->placement_count; p++)
        first[first_place(draft, p) + 2]++;
    for (size_t place = 0; place < draft->sites; place++)
        first[place + 2] += first[place + 1];
    for (uint32_t p = 0; p < draft->placement_count; p++)
        listed[first[first_place(draft, p) + 1]++] = p;
    for (size_t place = 0; place < draft->sites; place++)
        for (uint32_t i = first[place] + 1; i < first[place + 1]; i++) {
            const uint32_t moved = listed[i];
            uint32_t at = i;
            for (; at > first[place] && is_listed_before(draft, moved, listed[at - 1]); at--)
                listed[at] = listed[at - 1];
            listed[at] = moved;
        }
    return tc_budget_tick(draft->budget, 4 * draft->covered_count, 0);
}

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
 * neighbouring lanes. Those of sites are even, and lane 0 is for items that lie across all. */
static uint32_t lane_for(const tc_draft *draft, const candidate *way, uint32_t site)
{
    const tc_board *board = &draft->task->board;
    const tc_point cell = tc_board_point(board, draft->cell_of[site]);
    const uint64_t *size = board->size, row = cell.at[TC_ROW];
    if (way->kind == BY_TURNS || (way->kind == STRAIGHT && size[way->slow] <= 1))
        return TC_ANY_LANE;
    if (way->kind != STRAIGHT) {
        const uint64_t across =
            cell.at[TC_COL] + (way->kind == DIAGONAL ? size[TC_ROW] - row : row);
        return (uint32_t)(2 + 2 * (across * size[TC_LAYER] + cell.at[TC_LAYER]));
    }
    unsigned cross[2];
    cross_axes(cross, board, way->slow);
    const uint64_t line = cell.at[cross[0]] * size[cross[1]] + cell.at[cross[1]];
    const bool far_side =
        tc_ends_meet(board, way->slow) && 2 * cell.at[way->slow] >= size[way->slow];
    return (uint32_t)(2 + 2 * (2 * line + far_side));
}

/* For now, each of the cover's `ends` is a place. */
static tc_status order_along(const tc_draft *draft, unsigned axis)
{
    const tc_board *board = &draft->task->board;
    unsigned cross[2];
    cross_axes(cross, board, axis);
    tc_cover *cover = draft->cover;
    cover->slices = board->size[axis];
    TC_TRY_RESERVE(draft->budget, cover->ends, cover->slices + 1);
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
                draft->lane[site] = lane_for(draft, &(candidate){STRAIGHT, axis}, site);
            }
    }
    return TC_OK;
}

static void list_holders(const chooser *work)
{
    const tc_draft *draft = work->draft;
    uint32_t *first = work->holders.first;
    for (size_t i = 0; i < draft->covered_count; i++)
        first[draft->covered[i] + 2]++;
    for (size_t site = 0; site < draft->sites; site++)
        first[site + 2] += first[site + 1];
    for (uint32_t p = 0; p < draft->placement_count; p++)
        for (tc_numbers site = tc_draft_items(draft, p); site.at < site.end; site.at++)
            work->holders.held[first[*site.at + 1]++] = p;
}

/* Counts the sites without a turn that share a piece with this one. Given a list, it puts them
 * there, with the turn `mark`. */
static size_t reach_from(const chooser *work, uint32_t site, uint32_t *list, uint32_t mark)
{
    size_t count = 0;
    for (tc_numbers piece = tc_holders_of(work->holders, site); piece.at < piece.end; piece.at++)
        for (tc_numbers other = tc_draft_items(work->draft, *piece.at); other.at < other.end;
             other.at++) {
            if (work->turns[*other.at])
                continue;
            if (list)
                work->turns[list[count] = *other.at] = mark;
            count++;
        }
    return count;
}

/* Searches breadth first from `origin`. It gives each site its distance, from 1, as its turn, and
 * leaves the part's sites in `queue`. Returns how many they are. */
static size_t spread(const chooser *work, uint32_t origin, uint32_t *queue)
{
    size_t length = 1;
    work->turns[queue[0] = origin] = 1;
    for (size_t head = 0; head < length; head++)
        length += reach_from(work, queue[head], queue + length, work->turns[queue[head]] + 1);
    return length;
}

/* Each search after the first starts from where the last one ended. */
static void find_parts(const chooser *work, unsigned searches)
{
    uint32_t *queue = work->queue;
    memset(work->turns, 0, work->draft->sites * sizeof *work->turns);
    for (uint32_t site = 0; site < work->draft->sites; site++) {
        const size_t length = work->turns[site] ? 0 : spread(work, site, queue);
        for (unsigned search = 1; length && search < searches; search++) {
            for (size_t i = 0; i < length; i++) {
                work->part[queue[i]] = work->tied ? 0 : site;
                work->turns[queue[i]] = 0;
            }
            spread(work, queue[length - 1], queue);
        }
        queue += length;
    }
}

/* For a graph, which has no directions: always go on with the site that widens the frontier least,
 * and of equals the oldest, which suits a mesh, or the newest, which suits a tree. A site's turn is
 * 0 before the frontier, and 1 on it. */
static tc_status spread_greedily(const chooser *work, uint32_t origin, bool newest)
{
    const tc_draft *draft = work->draft;
    uint32_t *frontier = work->begun;
    memset(work->turns, 0, draft->sites * sizeof *work->turns);
    size_t length = 0;
    for (uint32_t turn = 0; turn < draft->sites; turn++) {
        for (; !length; origin = (origin + 1) % (uint32_t)draft->sites)
            if (!work->turns[origin])
                work->turns[frontier[length++] = origin] = 1;
        size_t best = 0, least = SIZE_MAX;
        for (size_t tried = 0; tried < length && least; tried++) {
            const size_t i = newest ? length - 1 - tried : tried;
            const size_t joined = reach_from(work, frontier[i], NULL, 0);
            best = joined < least ? i : best;
            least = joined < least ? joined : least;
        }
        const uint32_t site = frontier[best];
        memmove(frontier + best, frontier + best + 1, (--length - best) * sizeof *frontier);
        work->turns[site] = 2 + turn;
        length += reach_from(work, site, frontier + length, 1);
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
    ranked rank = {work->part[site], site, {work->turns[site], col, row}};
    if (way->kind == STRAIGHT) {
        unsigned cross[2];
        cross_axes(cross, board, way->slow);
        rank.key[0] = progress_along(board, way->slow, cell.at[way->slow]);
        rank.key[1] = (int64_t)cell.at[cross[0]];
        rank.key[2] = (int64_t)cell.at[cross[1]];
    } else if (way->kind != BY_TURNS) {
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
    return TC_COMPARE(a->site, b->site);
}

/* Roughly the bits that a site adds to a state: most when half of its pieces have been met. */
static double entropy(const chooser *work, uint32_t site)
{
    const double all = work->holders.first[site + 1] - work->holders.first[site],
                 met = work->begun[site];
    return met > 0 ? 2 * sqrt(met * (all - met)) / all : 0;
}

/* How the frontier's bits change as the sweep passes one place. */
static double pass_place(const chooser *work, size_t place)
{
    const tc_draft *draft = work->draft;
    double change = 0;
    for (uint32_t i = draft->first[place]; i < draft->first[place + 1]; i++)
        for (tc_numbers site = tc_draft_items(draft, draft->listed[i]); site.at < site.end;
             site.at++) {
            change -= entropy(work, *site.at);
            work->begun[*site.at]++;
            change += entropy(work, *site.at);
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
static tc_status try_order(chooser *work, const candidate *way)
{
    tc_draft *draft = work->draft;
    for (uint32_t site = 0; site < draft->sites; site++)
        work->ranks[site] = rank_site(work, way, site);
    qsort(work->ranks, draft->sites, sizeof(ranked), compare_ranks);
    for (uint32_t place = 0; place < draft->sites; place++)
        draft->place[work->ranks[place].site] = place;
    TC_TRY(tc_draft_arrange(draft));
    memset(work->begun, 0, draft->sites * sizeof(uint32_t));

    work->total = 0;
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
            draft->lane[site] = lane_for(draft, way, site);
        }
        work->best_score[part] = fmin(work->best_score[part], score);
        work->total += work->best_score[part];
    }
    return TC_OK;
}

/* Below this many states for each piece, a sweep is quicker than more searching. */
static bool is_cheap(const chooser *work)
{
    return work->total < 32 * (double)(work->draft->placement_count + work->draft->sites);
}

/* Stored snapshots rest on these candidates, on their sequence and on their scores. */
static tc_status try_first_orders(chooser *work, bool first_only)
{
    const tc_draft *draft = work->draft;
    const tc_board *board = &draft->task->board;
    const unsigned longest = tc_board_longest_axis(board);
    unsigned cross[2];
    cross_axes(cross, board, longest);
    const candidate ways[] = {{STRAIGHT, longest, false},  {STRAIGHT, cross[0], false},
                              {STRAIGHT, cross[1], false}, {DIAGONAL, 0, false},
                              {ANTIDIAGONAL, 0, false},    {BY_TURNS, 0, false},
                              {STRAIGHT, longest, true},   {STRAIGHT, cross[0], true},
                              {DIAGONAL, 0, true},         {ANTIDIAGONAL, 0, true}};
    const size_t count = sizeof ways / sizeof *ways;
    if (draft->how.order == TC_SWEEP_DIAGONAL)
        return try_order(work, &(candidate){DIAGONAL});
    TC_TRY(try_order(work, ways));
    const bool only_along = tc_is_long_box(board) && !draft->how.unsearched;
    for (size_t i = 1; i < count && !first_only && !is_cheap(work); i++) {
        candidate way = ways[i];
        if (only_along && (way.kind != STRAIGHT || way.slow != longest))
            continue;
        if (board->lattice == TC_LATTICE_NONE && way.kind != BY_TURNS) {
            way = (candidate){BY_TURNS};
            const bool depth_first = i % 4 == 2; /* two of the tries */
            TC_TRY(spread_greedily(work, (uint32_t)((i - 1) * draft->sites / count), depth_first));
        }
        if (way.kind != STRAIGHT || board->size[way.slow] > 1)
            TC_TRY(try_order(work, &way));
    }
    return TC_OK;
}

/* These orders are good only forwards, so the alternate sweep starts from the other end. */
static tc_status search_graph(chooser *work)
{
    enum { MOST_SITES = 8192, MOST_ANNEALED_SITES = 1024, MOST_MOVES = 1 << 20 };
    const double score_a_move = 200, hopeless = 0x1p52;
    tc_draft *draft = work->draft;
    const size_t sites = draft->sites;
    const candidate forwards = {BY_TURNS, 0, .backwards = work->alternate};
    find_parts(work, 2 + work->alternate);
    TC_TRY(tc_order_by_branches(work->turns, draft, work->holders, work->queue));
    TC_TRY(try_order(work, &forwards));
    if (sites > MOST_SITES || work->total < (double)(sites * sites))
        return TC_OK;
    TC_TRY(tc_sort_by_least_degree(work->queue, draft));
    TC_TRY(tc_order_by_branches(work->turns, draft, work->holders, work->queue));
    TC_TRY(try_order(work, &forwards));
    /* Each round is longer, while it is cheap beside the sweep and the rounds still gain. */
    for (uint64_t moves = 64 * sites, failures = 0;
         sites <= MOST_ANNEALED_SITES && moves <= MOST_MOVES && failures < 2 &&
         work->total < hopeless && score_a_move * (double)moves < work->total;
         moves *= 4) {
        const double before = work->total;
        memcpy(work->turns, work->best_place, sites * sizeof *work->turns);
        TC_TRY(tc_order_by_annealing(work->turns, draft, work->holders, moves));
        TC_TRY(try_order(work, &forwards));
        failures += work->total > 0.9 * before;
    }
    return TC_OK;
}

static tc_status choose_order(tc_draft *draft)
{
    /* The greedy orders may take quadratic time, so a larger graph is left to the search. */
    enum { MOST_GREEDY_SITES = 4096 };
    const tc_task *task = draft->task;
    tc_budget *budget = &draft->step;
    const size_t sites = draft->sites;
    /* The scores see neither fault lines nor edges. The first way keeps fewest of those open. */
    const bool is_blind = task->fault_free || draft->by_edges;
    chooser work = {draft, .alternate = draft->how.order == TC_SWEEP_ALTERNATE,
                    .tied = is_blind || task->tatami || tc_task_counts_crossings(task) ||
                            task->board.secondary};
    TC_TRY_RESERVE(budget, work.ranks, sites);
    TC_TRY_RESERVE(budget, work.part, sites);
    TC_TRY_RESERVE(budget, work.turns, sites);
    TC_TRY_RESERVE(budget, work.queue, sites);
    TC_TRY_RESERVE(budget, work.holders.first, sites + 2);
    TC_TRY_RESERVE(budget, work.holders.held, draft->covered_count);
    TC_TRY_RESERVE(budget, work.begun, sites);
    TC_TRY_RESERVE(budget, work.best_place, sites);
    TC_TRY_RESERVE(budget, work.best_score, sites);
    for (size_t site = 0; site < sites; site++)
        work.best_score[site] = INFINITY;
    list_holders(&work);
    find_parts(&work, 2);
    const bool searched =
        task->board.lattice == TC_LATTICE_NONE && !work.tied && !draft->how.unsearched;
    TC_TRY(try_first_orders(&work, is_blind || (searched && sites > MOST_GREEDY_SITES)));
    if (searched && !is_cheap(&work))
        TC_TRY(search_graph(&work));
    memcpy(draft->place, work.best_place, sites * sizeof *draft->place);
    return TC_OK;
}

tc_status tc_draft_order(tc_draft *draft)
{
    const candidate listing = {STRAIGHT, draft->task->board.size[TC_LAYER] > 1 ? TC_LAYER : TC_COL};
    TC_TRY_RESERVE(&draft->lists, draft->place, draft->sites);
    TC_TRY_RESERVE(&draft->lists, draft->lane, draft->sites);
    if (draft->how.order == TC_SWEEP_ALONG)
        TC_TRY(order_along(draft, draft->how.axis));
    else if (draft->how.order != TC_SWEEP_LISTING)
        TC_TRY(choose_order(draft));
    else
        for (uint32_t site = 0; site < draft->sites; site++) {
            draft->place[site] = site;
            draft->lane[site] = lane_for(draft, &listing, site);
        }
    return tc_draft_arrange(draft);
}
