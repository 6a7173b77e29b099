/* Numbers a draft's items in the order of the sweep, and writes its placements in those numbers. */
#include <stdlib.h>

#include "base/memory.h"
#include "cover/lowering/draft.h"

typedef struct assembly {
    tc_draft *draft;
    tc_cover old;                  /* the placements, on sites */
    uint32_t *anchors;             /* of each, as a place */
    uint32_t *touch_start, *rules; /* placement p covers rules[touch_start[p]] and on */
    uint32_t *earliest;            /* the first anchor to cover each rule's item, from 1 */
    uint32_t *followers;           /* by place */
    uint32_t *site_item, *rule_item;
} assembly;

/* Returns the most places that a placement spans. */
static uint32_t find_anchors(const assembly *work)
{
    const tc_draft *draft = work->draft;
    uint32_t span = 1;
    for (uint32_t place = 0; place < draft->sites; place++)
        for (uint32_t i = draft->first[place]; i < draft->first[place + 1]; i++) {
            const tc_cover_placement *placement = &work->old.placements[draft->listed[i]];
            work->anchors[draft->listed[i]] = place;
            for (uint32_t j = 0; j < placement->size; j++) {
                const uint32_t reach =
                    draft->place[tc_cover_items_of(&work->old, placement)[j]] - place + 1;
                span = reach > span ? reach : span;
            }
        }
    return span;
}

static void place_rules(const assembly *work)
{
    const tc_draft *draft = work->draft;
    const uint32_t span = find_anchors(work);
    for (const tc_touch *touch = draft->touches;
         touch != TC_END(draft->touches, draft->touch_count); touch++) {
        const uint32_t after = work->anchors[touch->placement] + 1;
        if (draft->rules[touch->rule].after < after)
            draft->rules[touch->rule].after = after;
        if (!work->earliest[touch->rule] || after < work->earliest[touch->rule])
            work->earliest[touch->rule] = after;
        work->touch_start[touch->placement + 2]++;
    }
    for (size_t p = 0; p < work->old.placement_count; p++)
        work->touch_start[p + 2] += work->touch_start[p + 1];
    for (size_t i = 0; i < draft->touch_count; i++)
        work->rules[work->touch_start[draft->touches[i].placement + 1]++] = draft->touches[i].rule;
    for (size_t r = 0; r < draft->rule_count; r++) {
        tc_rule_item *rule = &draft->rules[r];
        if (rule->kind == TC_RULE_LINE)
            rule->kind = rule->after - work->earliest[r] <= span ? TC_RULE_STOP : TC_RULE_COUNTER;
        /* Only lines have odd lanes. One that is a stop runs across the sweep, and meets all. */
        if (rule->kind == TC_RULE_STOP && rule->item.lane % 2 && rule->item.lane != TC_ANY_LANE)
            rule->item.lane = 0;
        if (rule->kind != TC_RULE_COUNTER)
            work->followers[rule->after]++;
    }
}

static void number_items(const assembly *work)
{
    const tc_draft *draft = work->draft;
    tc_cover *cover = draft->cover;
    /* From here, followers[k] is the number of the next item that comes after k sites. */
    for (size_t place = 0; place <= draft->sites; place++) {
        const uint32_t count = work->followers[place];
        work->followers[place] = (uint32_t)cover->stops;
        cover->stops += count + (place < draft->sites);
    }
    cover->item_count = cover->stops;
    for (size_t r = 0; r < draft->rule_count; r++) {
        const tc_rule_item *rule = &draft->rules[r];
        work->rule_item[r] = rule->kind == TC_RULE_COUNTER ? (uint32_t)cover->item_count++
                                                           : work->followers[rule->after]++;
        cover->items[work->rule_item[r]] = rule->item;
    }
    for (size_t site = 0; site < draft->sites; site++) {
        work->site_item[site] = work->followers[draft->place[site]];
        cover->items[work->site_item[site]] = (tc_cover_item){
            .least = 1, .most = 1, .lane = draft->lane[site], .cell = draft->cell_of[site]};
    }
}

static int compare_items(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void sort_items(uint32_t *items, size_t count)
{
    enum { FEW = 24 };
    if (count > FEW)
        qsort(items, count, sizeof *items, compare_items);
    for (size_t i = 1; i < count; i++)
        for (size_t at = i; at && items[at] < items[at - 1]; at--) {
            const uint32_t moved = items[at];
            items[at] = items[at - 1];
            items[at - 1] = moved;
        }
}

static tc_status rewrite(const assembly *work, uint32_t number)
{
    tc_cover *cover = work->draft->cover;
    tc_cover_placement placement = work->old.placements[number];
    const uint32_t *sites = tc_cover_items_of(&work->old, &placement), own = placement.size;
    const uint32_t *rules = work->rules + work->touch_start[number];
    placement.size += work->touch_start[number + 1] - work->touch_start[number];
    uint32_t *items = tc_draft_add_placement(work->draft, placement), kept = 1;
    if (!items)
        return TC_LIMIT;
    for (uint32_t i = 0; i < placement.size; i++)
        items[i] = i < own ? work->site_item[sites[i]] : work->rule_item[rules[i - own]];
    sort_items(items, placement.size);
    /* Two pieces of an orbit may cut one line. */
    for (uint32_t i = 1; i < placement.size; i++)
        if (items[i] != items[kept - 1] || cover->items[items[i]].most != TC_UNLIMITED)
            items[kept++] = items[i];
    cover->placements[cover->placement_count - 1].size = kept;
    return TC_OK;
}

static tc_status write_placements(const assembly *work)
{
    tc_draft *draft = work->draft;
    tc_cover *cover = draft->cover;
    /* For now, `first` holds each optional stop's rule, from 1. */
    for (uint32_t r = 0; r < draft->rule_count; r++)
        if (draft->rules[r].kind == TC_RULE_OPTIONAL)
            cover->first[work->rule_item[r]] = r + 1;
    for (uint32_t stop = 0, place = 0; stop < cover->stops; stop++) {
        const uint32_t optional = cover->first[stop];
        cover->first[stop] = (uint32_t)cover->placement_count;
        if (optional) {
            uint32_t *items = tc_draft_add_placement(
                draft,
                (tc_cover_placement){.size = 1, .score = draft->rules[optional - 1].bare_score});
            if (!items)
                return TC_LIMIT;
            *items = stop;
        } else if (place < draft->sites && work->followers[place] == stop) {
            for (uint32_t i = draft->first[place]; i < draft->first[place + 1]; i++)
                TC_TRY(rewrite(work, draft->listed[i]));
            place++;
        }
        TC_TRY(tc_budget_tick(draft->budget, 16 * (1 + cover->placement_count - cover->first[stop]),
                              0));
    }
    cover->first[cover->stops] = (uint32_t)cover->placement_count;
    return TC_OK;
}

/* An item without a lane takes a free one from its first placement until its own stop. */
static tc_status share_lanes(tc_cover *cover, tc_budget *budget)
{
    uint32_t fresh = 0, spare_count = 0;
    bool wanted = false;
    for (size_t i = 0; i < cover->stops; i++) {
        wanted |= cover->items[i].lane == TC_ANY_LANE;
        if (cover->items[i].lane != TC_ANY_LANE && cover->items[i].lane > fresh)
            fresh = cover->items[i].lane;
    }
    uint32_t *spare = wanted ? tc_budget_alloc(budget, cover->stops, sizeof *spare) : NULL;
    const uint32_t highest_given = fresh;
    for (uint32_t stop = 0; spare && stop < cover->stops; stop++) {
        for (uint32_t p = cover->first[stop]; p <= cover->first[stop + 1]; p++) {
            const bool own = p == cover->first[stop + 1];
            const uint32_t *items = own ? &stop : tc_cover_items_of(cover, &cover->placements[p]);
            for (uint32_t i = 0; i < (own ? 1 : cover->placements[p].size); i++)
                if (cover->items[items[i]].lane == TC_ANY_LANE)
                    cover->items[items[i]].lane = spare_count ? spare[--spare_count] : ++fresh;
        }
        if (cover->items[stop].lane > highest_given)
            spare[spare_count++] = cover->items[stop].lane;
    }
    return wanted && !spare ? TC_LIMIT : TC_OK;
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
        if (draft->first_line && slice && work->rule_item[draft->first_line + slice - 2] < ends[k])
            ends[k] = work->rule_item[draft->first_line + slice - 2];
    }
}

tc_status tc_draft_assemble(tc_draft *draft)
{
    tc_cover *cover = draft->cover;
    tc_budget *step = &draft->step, *budget = draft->budget;
    const size_t items = draft->sites + draft->rule_count, placements = cover->placement_count;
    const size_t covered = draft->covered_count + draft->touch_count;
    assembly work = {.draft = draft, .old = tc_draft_start_again(draft)};
    if (!TC_BUDGET_RESERVE(step, work.anchors, placements) ||
        !TC_BUDGET_RESERVE(step, work.touch_start, placements + 2) ||
        !TC_BUDGET_RESERVE(step, work.rules, draft->touch_count) ||
        !TC_BUDGET_RESERVE(step, work.earliest, draft->rule_count) ||
        !TC_BUDGET_RESERVE(step, work.followers, draft->sites + 1) ||
        !TC_BUDGET_RESERVE(step, work.site_item, draft->sites) ||
        !TC_BUDGET_RESERVE(step, work.rule_item, draft->rule_count) ||
        !TC_BUDGET_RESERVE(budget, cover->items, items) ||
        !TC_BUDGET_RESERVE(budget, cover->first, items + 1) ||
        !TC_BUDGET_RESERVE(budget, cover->placements, placements) ||
        !TC_BUDGET_RESERVE(budget, cover->covered, covered))
        return TC_LIMIT;
    place_rules(&work);
    number_items(&work);
    TC_TRY(write_placements(&work));
    find_ends(&work);
    return share_lanes(cover, step);
}
