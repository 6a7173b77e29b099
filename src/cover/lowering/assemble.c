/* Numbers a draft's items in the order of the sweep, and writes its placements in those numbers. */
#include "cover/lowering/draft.h"

typedef struct assembly {
    tc_draft *draft;
    uint32_t *numbers;   /* of each of the draft's items, in the cover */
    uint32_t *sources;   /* the other way round */
    uint32_t *followers; /* how many rules' stops follow k sites; then the next one's number */
} assembly;

/* Finds the anchors that cover each rule's item, and returns the most places that one spans. */
static uint32_t find_anchors(const tc_draft *draft)
{
    uint32_t span = 1;
    for (uint32_t place = 0; place < draft->sites; place++)
        for (uint32_t i = draft->first[place]; i < draft->first[place + 1]; i++)
            for (tc_numbers item = tc_draft_items(draft, draft->listed[i]); item.at < item.end;
                 item.at++) {
                if (*item.at >= draft->sites) {
                    tc_rule_item *rule = &draft->rules[*item.at - draft->sites];
                    rule->after = rule->after > place ? rule->after : place + 1;
                    rule->earliest = rule->earliest ? rule->earliest : place + 1;
                } else if (draft->place[*item.at] - place >= span) {
                    span = draft->place[*item.at] - place + 1;
                }
            }
    return span;
}

static void number_items(const assembly *work)
{
    const tc_draft *draft = work->draft;
    tc_cover *cover = draft->cover;
    const uint32_t span = draft->rule_count ? find_anchors(draft) : 0;
    for (size_t r = 0; r < draft->rule_count; r++) {
        tc_rule_item *rule = &draft->rules[r];
        if (rule->kind == TC_RULE_LINE)
            rule->kind = rule->after - rule->earliest <= span ? TC_RULE_STOP : TC_RULE_COUNTER;
        /* Only lines have odd lanes. One that is a stop runs across the sweep, and meets all. */
        if (rule->kind == TC_RULE_STOP && rule->item.lane % 2 && rule->item.lane != TC_ANY_LANE)
            rule->item.lane = 0;
        work->followers[rule->after] += rule->kind != TC_RULE_COUNTER;
    }
    for (size_t place = 0; place <= draft->sites; place++) {
        const uint32_t count = work->followers[place];
        work->followers[place] = (uint32_t)cover->stops;
        cover->stops += count + (place < draft->sites);
    }
    cover->item_count = cover->stops;
    for (size_t r = 0; r < draft->rule_count; r++) {
        const tc_rule_item *rule = &draft->rules[r];
        const size_t number =
            rule->kind == TC_RULE_COUNTER ? cover->item_count++ : work->followers[rule->after]++;
        work->numbers[draft->sites + r] = (uint32_t)number;
        cover->items[number] = rule->item;
    }
    for (size_t site = 0; site < draft->sites; site++)
        cover->items[work->numbers[site] = work->followers[draft->place[site]]] = (tc_cover_item){
            .least = 1, .most = 1, .lane = draft->lane[site], .cell = draft->cell_of[site]};
    for (uint32_t item = 0; item < cover->item_count; item++)
        work->sources[work->numbers[item]] = item;
}

static void sort_items(uint32_t *items, size_t count)
{
    enum { FEW = 24 };
    if (count > FEW)
        qsort(items, count, sizeof *items, tc_compare_uint32);
    for (size_t i = 1; i < count; i++) {
        const uint32_t item = items[i];
        size_t at = i;
        for (; at && item < items[at - 1]; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

/* Appends a placement to the cover, with these items of the draft. */
static void append(const assembly *work, tc_cover_placement placement, const uint32_t *sources)
{
    tc_cover *cover = work->draft->cover;
    tc_cover_placement *next = &cover->placements[cover->placement_count];
    placement.start = cover->placement_count++ ? next[-1].start + next[-1].size : 0;
    uint32_t *items = cover->covered + placement.start, kept = 1;
    for (uint32_t i = 0; i < placement.size; i++)
        items[i] = work->numbers[sources[i]];
    sort_items(items, placement.size);
    /* Two pieces of an orbit may cut one line, or meet one point. */
    for (uint32_t i = 1; i < placement.size; i++)
        if (items[i] != items[kept - 1] || cover->items[items[i]].most != TC_UNLIMITED)
            items[kept++] = items[i];
    placement.size = kept;
    *next = placement;
}

static tc_status write_placements(const assembly *work)
{
    const tc_draft *draft = work->draft;
    tc_cover *cover = draft->cover;
    for (uint32_t stop = 0; stop < cover->stops; stop++) {
        const uint32_t source = work->sources[stop];
        if (source < draft->sites) {
            const uint32_t *first = &draft->first[draft->place[source]];
            for (const uint32_t *p = draft->listed + first[0]; p < draft->listed + first[1]; p++)
                append(work, draft->placements[*p], tc_draft_items(draft, *p).at);
        } else if (draft->rules[source - draft->sites].kind == TC_RULE_OPTIONAL) {
            const int64_t score = draft->rules[source - draft->sites].bare_score;
            append(work, (tc_cover_placement){.size = 1, .score = score}, &source);
        }
        cover->first[stop + 1] = (uint32_t)cover->placement_count;
        TC_TRY(tc_budget_tick(draft->budget, 16 * (1 + cover->placement_count - cover->first[stop]),
                              0));
    }
    return TC_OK;
}

typedef struct lane_pool {
    uint32_t *spare, spare_count, highest;
    size_t choices; /* how many of the latest spare lanes an item may choose from */
} lane_pool;

/* The spare lane that is nearest to a given one, or else a new lane. */
static uint32_t take_lane(lane_pool *pool, int64_t near)
{
    if (!pool->spare_count)
        return ++pool->highest;
    uint32_t *last = &pool->spare[--pool->spare_count], *best = last;
    for (size_t i = 1; i < pool->choices && i <= pool->spare_count; i++)
        best = llabs(*(last - i) - near) < llabs(*best - near) ? last - i : best;
    const uint32_t lane = *best;
    *best = *last;
    return lane;
}

/* An item without a lane takes a free one from its first placement until its own stop.
 *
 * Items that join the frontier from one anchor depend on each other, and a decision diagram is far
 * smaller if they are near. So on a graph they take the anchor's own lane and those nearest to it,
 * and new lanes come first. Stored snapshots are of the plainer rule. */
static void share_lanes(const tc_draft *draft, uint32_t *spare)
{
    tc_cover *cover = draft->cover;
    tc_cover_item *items = cover->items;
    const bool nearby = draft->task->board.lattice == TC_LATTICE_NONE && !draft->how.unsearched;
    lane_pool pool = {spare, .choices = nearby ? 64 : 1};
    bool wanted = false;
    for (size_t i = 0; i < cover->stops; i++) {
        wanted |= items[i].lane == TC_ANY_LANE;
        if (items[i].lane != TC_ANY_LANE && items[i].lane > pool.highest)
            pool.highest = items[i].lane;
    }
    const uint32_t highest_given = pool.highest;
    cover->new_lanes = wanted && nearby;
    for (uint32_t stop = 0; wanted && stop < cover->stops; stop++) {
        if (items[stop].lane == TC_ANY_LANE)
            items[stop].lane = take_lane(&pool, 0);
        const uint32_t own = items[stop].lane;
        if (own > highest_given && nearby)
            spare[pool.spare_count++] = own;
        for (uint32_t p = cover->first[stop]; p < cover->first[stop + 1]; p++)
            for (uint32_t i = 0; i < cover->placements[p].size; i++) {
                tc_cover_item *item = &items[tc_cover_items_of(cover, &cover->placements[p])[i]];
                item->lane = item->lane == TC_ANY_LANE ? take_lane(&pool, own) : item->lane;
            }
        if (own > highest_given && !nearby)
            spare[pool.spare_count++] = own;
    }
    for (size_t i = 0; nearby && i < cover->stops; i++)
        if (items[i].lane > highest_given)
            items[i].lane = highest_given + 1 + pool.highest - items[i].lane;
}

/* Turns the places at which the slices end into stops. A strip with no cells has no items. */
static void find_ends(const assembly *work)
{
    const tc_draft *draft = work->draft;
    uint32_t *ends = draft->cover->ends;
    for (size_t k = 1; k <= draft->cover->slices; k++) {
        if (!ends[k])
            continue;
        ends[k] = work->followers[ends[k]];
        /* Where the next slice has no cells, its fault line is the first item past the end. */
        const size_t slice = k < draft->cover->slices ? tc_draft_slice(draft, k) : 0;
        if (draft->first_line && slice && work->numbers[draft->first_line + slice - 1] < ends[k])
            ends[k] = work->numbers[draft->first_line + slice - 1];
    }
}

tc_status tc_draft_assemble(tc_draft *draft)
{
    tc_cover *cover = draft->cover;
    tc_budget *step = &draft->step, *budget = draft->budget;
    const size_t rules = draft->rule_count, items = draft->sites + rules;
    assembly work = {draft};
    TC_TRY_RESERVE(step, work.numbers, items);
    TC_TRY_RESERVE(step, work.sources, items);
    TC_TRY_RESERVE(step, work.followers, draft->sites + 1);
    TC_TRY_RESERVE(budget, cover->items, items);
    TC_TRY_RESERVE(budget, cover->first, items + 1);
    TC_TRY_RESERVE(budget, cover->placements, draft->placement_count + rules);
    TC_TRY_RESERVE(budget, cover->covered, draft->covered_count + rules);
    number_items(&work);
    TC_TRY(write_placements(&work));
    find_ends(&work);
    share_lanes(draft, work.sources);
    return TC_OK;
}
