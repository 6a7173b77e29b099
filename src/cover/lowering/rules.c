/* Each rule of a task as items of the cover. A new rule is a function here. */
#include "arith/modular.h"
#include "cover/lowering/draft.h"

/* Groups of cells, each a rule's item, that a piece covers by holding enough of their cells. */
typedef struct membership {
    uint32_t rule, next; /* the cell's next membership, from 1 */
} membership;

typedef struct groups {
    tc_draft *draft;
    uint32_t *latest; /* each cell's first membership, from 1 */
    membership *members;
    size_t member_count;
} groups;

static tc_status add_group(groups *set, tc_rule_item rule, const size_t *cells, size_t count)
{
    tc_draft *draft = set->draft;
    if (!TC_BUDGET_RESERVE(&draft->step, set->latest, draft->volume) ||
        !TC_BUDGET_RESERVE(&draft->step, set->members, set->member_count + count))
        return TC_LIMIT;
    rule.item.lane = TC_ANY_LANE;
    for (size_t i = 0; i < count; i++) {
        set->members[set->member_count++] =
            (membership){(uint32_t)draft->rule_count, set->latest[cells[i]]};
        set->latest[cells[i]] = (uint32_t)set->member_count;
        const uint32_t site = draft->site_of[cells[i]];
        if (site != TC_NO_SITE && draft->place[site] >= rule.after) {
            rule.after = draft->place[site] + 1;
            rule.item.lane = draft->lane[site];
        }
    }
    return tc_draft_add_rule(draft, rule);
}

typedef struct hold {
    uint32_t label, cells; /* how many of the group's cells that piece holds */
    uint32_t placement;    /* the last to cover it, from 1 */
} hold;

static tc_status touch_groups(const groups *set, hold *holds, uint32_t p, uint32_t needed)
{
    tc_draft *draft = set->draft;
    const tc_cover_placement *placement = &draft->cover->placements[p];
    for (uint32_t l = placement->first_piece; l < placement->first_piece + placement->pieces; l++) {
        const tc_cover_label *label = &draft->cover->labels[l];
        for (size_t i = label->tile == TC_GAP ? 0 : tc_draft_cells(draft, label); i-- > 0;)
            for (uint32_t m = set->latest[draft->cells[i]]; m; m = set->members[m - 1].next) {
                hold *held = &holds[set->members[m - 1].rule];
                held->cells = held->label == l ? held->cells + 1 : 1;
                held->label = l;
                if (held->cells < needed || held->placement == p + 1)
                    continue;
                held->placement = p + 1;
                TC_TRY(tc_draft_touch(draft, p, set->members[m - 1].rule));
            }
    }
    return TC_OK;
}

static tc_status apply_groups(tc_draft *draft, tc_status (*list)(groups *set), uint32_t needed)
{
    groups set = {.draft = draft};
    TC_TRY(list(&set));
    hold *holds = tc_budget_alloc(&draft->step, draft->rule_count, sizeof *holds);
    if (!holds)
        return TC_LIMIT;
    for (uint32_t p = 0; set.member_count && p < draft->cover->placement_count; p++)
        TC_TRY(touch_groups(&set, holds, p, needed));
    return TC_OK;
}

static const tc_rule_item at_least_once = {
    .item = {.least = 1, .most = TC_UNLIMITED, .loose = true}};

/* Four pieces meet at a point unless one piece holds two of the four cells round it. */
static tc_status list_points(groups *set)
{
    const tc_draft *draft = set->draft;
    const tc_task *task = draft->task;
    tc_rule_item point = at_least_once;
    point.kind = task->tatami ? TC_RULE_STOP : TC_RULE_OPTIONAL;
    for (size_t i = 0; i < task->statistics; i++)
        point.bare_score += task->crossings[i] * draft->strides[i];
    for (size_t corner = 0; corner < draft->volume; corner++) {
        size_t cells[4], count = 0;
        for (unsigned i = 0; i < 4; i++) {
            tc_point cell = tc_board_point(&task->board, corner);
            cell.at[TC_ROW] += i % 2;
            cell.at[TC_COL] += i / 2;
            if (tc_board_locate(&task->board, &cell) &&
                draft->flags[tc_board_index(&task->board, cell)])
                cells[count++] = tc_board_index(&task->board, cell);
        }
        if (count == 4)
            TC_TRY(add_group(set, point, cells, count));
    }
    return TC_OK;
}

/* A packing is maximal if every piece that could be laid meets one that is. */
static tc_status list_vacancies(groups *set)
{
    const tc_draft *draft = set->draft;
    for (size_t l = 0; l < draft->fitting; l++)
        TC_TRY(add_group(set, at_least_once, draft->cells,
                         tc_draft_cells(draft, &draft->cover->labels[l])));
    return TC_OK;
}

static tc_status list_secondary_cells(groups *set)
{
    const tc_rule_item at_most_once = {TC_RULE_OPTIONAL,
                                       {.least = 1, .most = 1},
                                       .bare_score = tc_draft_score(set->draft, NULL, 1)};
    for (size_t cell = 0; cell < set->draft->volume; cell++)
        if (set->draft->flags[cell] && set->draft->site_of[cell] == TC_NO_SITE)
            TC_TRY(add_group(set, at_most_once, &cell, 1));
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
    draft->first_line = folded ? 0 : first + 1;
}

static tc_status list_lines(tc_draft *draft, unsigned axis)
{
    const tc_board *board = &draft->task->board;
    const bool series = draft->how.order == TC_SWEEP_ALONG;
    const size_t first = draft->rule_count;
    tc_rule_item line = at_least_once;
    line.kind = !series ? TC_RULE_LINE : axis == draft->how.axis ? TC_RULE_STOP : TC_RULE_COUNTER;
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

static tc_status add_lines(tc_draft *draft, unsigned axis)
{
    const tc_task *task = draft->task;
    const tc_cover *cover = draft->cover;
    const size_t first = draft->rule_count;
    TC_TRY(list_lines(draft, axis));
    for (size_t p = 0; p < cover->placement_count; p++)
        for (uint32_t i = 0; i < cover->placements[p].pieces; i++) {
            const tc_cover_label *label = &cover->labels[cover->placements[p].first_piece + i];
            const uint64_t from = tc_board_point(&task->board, label->offset).at[axis];
            const uint64_t extent =
                label->tile == TC_GAP
                    ? 1
                    : task->tiles.tiles[label->tile].shapes[label->shape].extent[axis];
            for (uint64_t line = from; line + 1 < from + extent; line++)
                TC_TRY(tc_draft_touch(draft, p, first + line));
        }
    return TC_OK;
}

/* The most copies of one tile that leave an area which the others might fill. */
static uint64_t most_copies(const tc_tiles *tiles, size_t which, uint64_t area, bool exactly)
{
    const tc_tile *tile = &tiles->tiles[which];
    uint64_t most = area / tile->area, unit = 0;
    if (tile->max_copies < most)
        most = tile->max_copies;
    for (size_t t = 0; t < tiles->count; t++)
        if (t != which)
            unit = tc_gcd(unit, tiles->tiles[t].area);
    while (exactly && unit && most && (area - most * tile->area) % unit)
        most--;
    return most;
}

static tc_status add_copies(tc_draft *draft)
{
    const tc_tiles *tiles = &draft->task->tiles;
    const tc_cover *cover = draft->cover;
    const uint64_t area = draft->how.area ? draft->how.area : draft->area;
    /* Each tile's rule, from 1. */
    uint32_t *counter_of = tc_budget_alloc(&draft->step, tiles->count, sizeof *counter_of);
    if (!counter_of)
        return TC_LIMIT;
    for (size_t t = 0; t < tiles->count; t++) {
        if (!tc_tile_needs_counting(&tiles->tiles[t], area))
            continue;
        const tc_cover_item copies = {.least = tiles->tiles[t].min_copies,
                                      .most = most_copies(tiles, t, area, !draft->how.any_length)};
        if (copies.most >> 62)
            return tc_fail(draft->budget->run->error, TC_LIMIT, "%s has too many copies to count",
                           tiles->tiles[t].name);
        TC_TRY(tc_draft_add_rule(draft, (tc_rule_item){TC_RULE_COUNTER, copies, 0, 0}));
        counter_of[t] = (uint32_t)draft->rule_count;
    }
    for (size_t p = 0; p < cover->placement_count; p++)
        for (uint32_t i = 0; i < cover->placements[p].pieces; i++) {
            const uint32_t tile = cover->labels[cover->placements[p].first_piece + i].tile;
            if (tile != TC_GAP && counter_of[tile])
                TC_TRY(tc_draft_touch(draft, p, counter_of[tile] - 1));
        }
    return TC_OK;
}

tc_status tc_draft_add_rules(tc_draft *draft)
{
    const tc_task *task = draft->task;
    if (task->tatami || tc_task_counts_crossings(task))
        TC_TRY(apply_groups(draft, list_points, 2));
    if (task->maximal)
        TC_TRY(apply_groups(draft, list_vacancies, 1));
    if (task->board.secondary)
        TC_TRY(apply_groups(draft, list_secondary_cells, 1));
    /* A board with no cells has no lines either. */
    for (unsigned axis = 0; axis < TC_AXES && draft->sites; axis++)
        if (task->fault_free >> axis & 1)
            TC_TRY(add_lines(draft, axis));
    return tc_tiles_are_limited(&task->tiles) ? add_copies(draft) : TC_OK;
}
