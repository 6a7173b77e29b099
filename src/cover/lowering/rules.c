/* Each rule of a task as items of the cover. A new rule lists its items here, and then says in
 * cover_rules() which of them a piece covers. */
#include "arith/arith.h"
#include "cover/lowering/draft.h"

/* Some rules are groups of cells, and a piece covers one by holding enough of its cells. */
typedef struct group {
    uint32_t needed;
    uint32_t label, held; /* the last piece to meet it, and how many cells that holds */
} group;

typedef struct membership {
    uint32_t rule, next; /* the cell's next membership, from 1 */
} membership;

typedef struct rulebook {
    tc_draft *draft;
    group *groups;    /* the first rules */
    uint32_t *latest; /* each cell's first membership, from 1 */
    membership *members;
    size_t member_count;
    size_t first_lines[TC_AXES]; /* the item of the first line across each axis */
    uint32_t *counters;          /* the item of each tile's copies, from 1 */
} rulebook;

static tc_status add_group(rulebook *book, tc_rule_item rule, const size_t *cells, size_t count,
                           uint32_t needed)
{
    tc_draft *draft = book->draft;
    TC_TRY_RESERVE(&draft->step, book->latest, draft->volume);
    TC_TRY_RESERVE(&draft->step, book->groups, draft->rule_count + 1);
    TC_TRY_RESERVE(&draft->step, book->members, book->member_count + count);
    book->groups[draft->rule_count].needed = needed;
    rule.item.lane = TC_ANY_LANE;
    for (size_t i = 0; i < count; i++) {
        book->members[book->member_count++] =
            (membership){(uint32_t)draft->rule_count, book->latest[cells[i]]};
        book->latest[cells[i]] = (uint32_t)book->member_count;
        const uint32_t site = draft->site_of[cells[i]];
        if (site != TC_NO_SITE && draft->place[site] >= rule.after) {
            rule.after = draft->place[site] + 1;
            rule.item.lane = draft->lane[site];
        }
    }
    return tc_draft_add_rule(draft, rule);
}

static const tc_rule_item at_least_once = {
    .item = {.least = 1, .most = TC_UNLIMITED, .loose = true}};

/* Four pieces meet at a point unless one piece holds two of the four cells round it. */
static tc_status list_points(rulebook *book)
{
    const tc_draft *draft = book->draft;
    const tc_task *task = draft->task;
    tc_rule_item point = at_least_once;
    point.kind = task->tatami ? TC_RULE_STOP : TC_RULE_OPTIONAL;
    for (size_t i = 0; i < task->statistics; i++)
        point.bare_score += task->crossings[i] * draft->strides[i];
    for (size_t corner = 0; corner < draft->volume; corner++) {
        size_t cells[4], count = 0;
        for (unsigned i = 0; i < 4; i++) {
            tc_point cell =
                tc_point_add(tc_board_point(&task->board, corner), (tc_point){{i % 2, i / 2}});
            if (tc_board_locate(&task->board, &cell) &&
                draft->flags[tc_board_index(&task->board, cell)])
                cells[count++] = tc_board_index(&task->board, cell);
        }
        if (count == 4)
            TC_TRY(add_group(book, point, cells, count, 2));
    }
    return TC_OK;
}

/* In a series a line belongs to the slice after it, since a strip that ends sooner does not have
 * it. So it follows that slice's first site, or if there is none, all the sites before. But a slice
 * that a symmetry has folded away is no end, and its line may come as early as it can. */
static void place_lines(tc_draft *draft, size_t first)
{
    const tc_task *task = draft->task;
    const uint32_t *ends = draft->cover->ends;
    bool folded = false;
    for (size_t i = 0; i < task->invariant; i++)
        folded |= task->symmetry[i].flip[draft->how.axis];
    for (size_t k = 0; k < draft->cover->slices; k++) {
        const bool has_sites = ends[k + 1] > ends[k];
        if (tc_draft_slice(draft, k) && (has_sites || !folded))
            draft->rules[first + tc_draft_slice(draft, k) - 1].after = ends[k] + has_sites;
    }
    draft->first_line = folded ? 0 : draft->sites + first;
}

static tc_status list_lines(tc_draft *draft, unsigned axis)
{
    const tc_board *board = &draft->task->board;
    const size_t first = draft->rule_count;
    tc_rule_item line = at_least_once;
    line.kind = TC_RULE_LINE;
    if (draft->how.order == TC_SWEEP_ALONG)
        line.kind = axis == draft->how.axis ? TC_RULE_STOP : TC_RULE_COUNTER;
    for (uint64_t i = 1; i < board->size[axis]; i++)
        TC_TRY(tc_draft_add_rule(draft, line));
    for (size_t site = 0; site < draft->sites; site++) {
        const uint64_t at = tc_board_point(board, draft->cell_of[site]).at[axis];
        tc_rule_item *before = at ? &draft->rules[first + at - 1] : NULL;
        if (before && !before->item.lane && draft->lane[site] != TC_ANY_LANE)
            before->item.lane = draft->lane[site] - 1;
    }
    if (line.kind == TC_RULE_STOP)
        place_lines(draft, first);
    return TC_OK;
}

/* A board with no cells has no lines either. */
tc_status tc_draft_add_lines(size_t first_lines[TC_AXES], tc_draft *draft)
{
    for (unsigned axis = 0; axis < TC_AXES && draft->sites; axis++)
        if (draft->task->fault_free >> axis & 1) {
            first_lines[axis] = draft->sites + draft->rule_count;
            TC_TRY(list_lines(draft, axis));
        }
    return TC_OK;
}

/* The most copies of one tile that leave an area which the others might fill. */
static uint64_t most_copies(const tc_tiles *tiles, size_t which, uint64_t area, bool exactly)
{
    const tc_tile *tile = &tiles->tiles[which];
    uint64_t most = tc_least(area / tile->area, tile->max_copies), unit = 0;
    for (size_t t = 0; t < tiles->count; t++)
        if (t != which)
            unit = tc_gcd(unit, tiles->tiles[t].area);
    while (exactly && unit && most && (area - most * tile->area) % unit)
        most--;
    return most;
}

static tc_status list_copies(rulebook *book)
{
    tc_draft *draft = book->draft;
    const tc_tiles *tiles = &draft->task->tiles;
    const uint64_t area = draft->how.area ? draft->how.area : draft->area;
    for (size_t t = 0; t < tiles->count; t++) {
        if (!tc_tile_needs_counting(&tiles->tiles[t], area))
            continue;
        const tc_cover_item copies = {.least = tiles->tiles[t].min_copies,
                                      .most = most_copies(tiles, t, area, !draft->how.any_length)};
        if (copies.most >> 62)
            return tc_fail(draft->budget->run->error, TC_LIMIT, "%s has too many copies to count",
                           tiles->tiles[t].name);
        TC_TRY_RESERVE(&draft->step, book->counters, tiles->count);
        TC_TRY(tc_draft_add_rule(draft, (tc_rule_item){TC_RULE_COUNTER, copies}));
        book->counters[t] = (uint32_t)(draft->sites + draft->rule_count);
    }
    return TC_OK;
}

static tc_status list_rules(rulebook *book)
{
    tc_draft *draft = book->draft;
    const tc_task *task = draft->task;
    if (task->tatami || tc_task_counts_crossings(task))
        TC_TRY(list_points(book));
    /* A packing is maximal if every piece that could be laid meets one that is. */
    for (size_t l = 0; task->maximal && l < draft->fitting; l++)
        TC_TRY(add_group(book, at_least_once, draft->cells,
                         tc_draft_cells(draft, &draft->cover->labels[l]), 1));
    const tc_rule_item at_most_once = {
        TC_RULE_OPTIONAL, {.least = 1, .most = 1}, tc_draft_score(draft, NULL, 1)};
    for (size_t cell = 0; task->board.secondary && cell < draft->volume; cell++)
        if (draft->flags[cell] && draft->site_of[cell] == TC_NO_SITE)
            TC_TRY(add_group(book, at_most_once, &cell, 1, 1));
    TC_TRY(tc_draft_add_lines(book->first_lines, draft));
    return list_copies(book);
}

/* Appends the items of the rules that one piece covers. */
static tc_status cover_rules(const rulebook *book, uint32_t piece)
{
    tc_draft *draft = book->draft;
    const tc_task *task = draft->task;
    const tc_cover_label *label = &draft->cover->labels[piece];
    if (label->tile == TC_GAP)
        return TC_OK;
    for (size_t i = book->latest ? tc_draft_cells(draft, label) : 0; i-- > 0;)
        for (uint32_t m = book->latest[draft->cells[i]]; m; m = book->members[m - 1].next) {
            group *met = &book->groups[book->members[m - 1].rule];
            *met = (group){met->needed, piece, met->label == piece ? met->held + 1 : 1};
            if (met->held == met->needed)
                TC_TRY(tc_draft_cover(draft, draft->sites + book->members[m - 1].rule));
        }
    const uint64_t *extent = task->tiles.tiles[label->tile].shapes[label->shape].extent;
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        for (uint64_t i = 0; book->first_lines[axis] && i + 1 < extent[axis]; i++) {
            const uint64_t from = tc_board_point(&task->board, label->offset).at[axis];
            TC_TRY(tc_draft_cover(draft, book->first_lines[axis] + from + i));
        }
    const uint32_t counter = book->counters ? book->counters[label->tile] : 0;
    return counter ? tc_draft_cover(draft, counter - 1) : TC_OK;
}

tc_status tc_draft_add_rules(tc_draft *draft)
{
    rulebook book = {draft};
    TC_TRY(list_rules(&book));
    if (!draft->rule_count)
        return TC_OK;
    /* Each placement's items are written afresh, with those of the rules after its sites. */
    uint32_t *sites = draft->covered;
    draft->covered = NULL;
    draft->covered_count = 0;
    for (size_t p = 0; p < draft->placement_count; p++) {
        tc_cover_placement *placement = &draft->placements[p];
        const uint32_t start = (uint32_t)draft->covered_count;
        for (uint32_t i = 0; i < placement->size; i++)
            TC_TRY(tc_draft_cover(draft, sites[placement->start + i]));
        for (uint32_t i = 0; i < placement->pieces; i++)
            TC_TRY(cover_rules(&book, placement->first_piece + i));
        placement->start = start;
        placement->size = (uint32_t)draft->covered_count - start;
    }
    tc_budget_free(&draft->lists, sites);
    return TC_OK;
}
