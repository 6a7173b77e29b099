/* Turns a cover into levels, steps and actions. */
#include "engine/indexed/index/index.h"

/* Recursion goes one frame a level. A symbol is a word. */
enum { MOST_LEVELS = 4000, DEEPEST = 62, LONG_POLYNOMIAL = 24, LIKELY_MERGE_BITS = 12 };

#define NO_STOP UINT32_MAX

typedef struct item_place {
    uint32_t level;
    uint32_t turn, next; /* of a stop: its place in its lane, and its follower there */
    bool is_covered;     /* by some placement */
} item_place;

typedef struct builder {
    tc_index *index;
    const tc_cover *cover;
    tc_budget *budget;
    item_place *items;
    uint32_t *head;                /* each level's next stop */
    tc_change *drafts;             /* of the move in hand, by level */
    size_t first_level, level_end; /* outside which those are unchanged */
    uint32_t *chosen;              /* the moves of one action */
    size_t move_count, effect_count, covered_stops;
    double growth, scores; /* the most that a step multiplies by; all the scores' sizes */
} builder;

static const tc_change unchanged = {.most = UINT64_MAX};

static tc_status unsuited(const builder *work, const char *reason)
{
    return tc_fail(work->budget->run->error, TC_UNSUPPORTED, "%s", reason);
}

/* Levels follow the lanes. A long polynomial goes last, so that its terms lie side by side. */
static tc_status find_levels(builder *work)
{
    tc_index *index = work->index;
    const tc_cover *cover = work->cover;
    const bool split = cover->tally == TC_TALLY_SPLIT,
               score_first = split && cover->width < LONG_POLYNOMIAL;
    TC_TRY_ARRAY(work->budget, uint64_t, sorted, cover->item_count);
    for (size_t i = 0; i < cover->item_count; i++)
        sorted[i] = (uint64_t)cover->items[i].lane << 32 | i;
    qsort(sorted, cover->item_count, sizeof *sorted, tc_compare_uint64);
    index->levels = score_first;
    for (size_t i = 0; i < cover->item_count; i++) {
        const uint32_t item = (uint32_t)sorted[i], before = i ? (uint32_t)sorted[i - 1] : 0;
        const bool follows = i && item < cover->stops && sorted[i] >> 32 == sorted[i - 1] >> 32;
        if (follows) {
            work->items[item] = work->items[before];
            work->items[item].turn++;
            work->items[before].next = item;
        } else {
            work->items[item] = (item_place){(uint32_t)index->levels, 0, NO_STOP};
            work->head[index->levels++] = item < cover->stops ? item : NO_STOP;
        }
    }
    tc_budget_free(work->budget, sorted);
    index->score_level = score_first ? 0 : index->levels;
    if (split)
        work->head[index->score_level] = NO_STOP;
    index->levels += split && !score_first;
    return index->levels > MOST_LEVELS ? unsuited(work, "its frontier is too wide for a diagram")
                                       : TC_OK;
}

static tc_change *draft_for(builder *work, size_t level)
{
    work->first_level = level < work->first_level ? level : work->first_level;
    work->level_end = level < work->level_end ? work->level_end : level + 1;
    return &work->drafts[level];
}

/* Makes the move in hand an action, and leaves its drafts unchanged for the next. */
static uint32_t finish_move(builder *work)
{
    tc_diagrams *store = &work->index->store;
    uint32_t action = TC_END;
    while (work->level_end) {
        tc_change *draft = &work->drafts[--work->level_end];
        const bool changes = memcmp(draft, &unchanged, sizeof unchanged) != 0;
        tc_diagram_push(store, changes ? tc_diagram_change(store, draft) : 0, action);
        action = tc_diagram_pop(store, 0);
        *draft = unchanged;
    }
    return action;
}

/* Also counts the bits that it may find set already: each doubles the states that can merge. */
static tc_status draft_placement(builder *work, const tc_cover_placement *placement, int *merging)
{
    const tc_cover *cover = work->cover;
    const uint32_t *items = tc_cover_items_of(cover, placement);
    for (uint32_t i = 0; i < placement->size; i++) {
        const uint32_t item = items[i], level = work->items[item].level;
        const uint32_t depth =
            item < cover->stops ? work->items[item].turn - work->items[work->head[level]].turn : 0;
        if (depth >= DEEPEST)
            return unsuited(work, "a piece reaches too far for a diagram");
        work->covered_stops += item < cover->stops && !work->items[item].is_covered;
        work->items[item].is_covered = true;
        tc_change *change = draft_for(work, level);
        if (item >= cover->stops && cover->items[item].most != TC_UNLIMITED) {
            change->adds++;
            change->most = cover->items[item].most;
            continue;
        }
        change->sets |= (uint64_t)1 << depth;
        if (i == 0 || tc_cover_is_exclusive(cover, item))
            change->needs |= (uint64_t)1 << depth;
        else
            ++*merging;
    }
    if (cover->tally == TC_TALLY_SPLIT && placement->score)
        *draft_for(work, work->index->score_level) =
            (tc_change){.adds = (uint64_t)placement->score, .most = cover->width - 1};
    return TC_OK;
}

/* The action of some moves, which it uses up. Those that begin alike share an edge, but a move that
 * ends there keeps its own: each path must count, even if another is the same. */
static uint32_t join_moves(tc_diagrams *store, uint32_t *moves, size_t count)
{
    if (count == 1)
        return *moves;
    const size_t bottom = store->stack_top;
    for (size_t from = 0, to = 0; from < count; from = to) {
        const uint64_t change = tc_diagram_edges(store, moves[from])->symbol;
        size_t unfinished = from;
        for (size_t i = from; i < count; i++) {
            const tc_edge edge = *tc_diagram_edges(store, moves[i]);
            if (edge.symbol != change)
                continue;
            moves[i] = moves[to++];
            if (edge.child != TC_END)
                moves[unfinished++] = edge.child;
            else
                tc_diagram_push(store, change, TC_END);
        }
        if (unfinished > from)
            tc_diagram_push(store, change, join_moves(store, moves + from, unfinished - from));
    }
    return tc_diagram_pop(store, bottom);
}

static tc_effect effect_of(const tc_cover *cover, const tc_indexed_move *move)
{
    if (move->placement == TC_NO_PLACEMENT)
        return (tc_effect){0};
    const tc_cover_placement *placement = &cover->placements[move->placement];
    return (tc_effect){.weight_number = placement->weight,
                       .score = cover->tally == TC_TALLY_SPLIT ? 0 : placement->score};
}

static bool are_alike(const tc_cover *cover, tc_effect a, tc_effect b)
{
    return a.score == b.score &&
           mpz_cmp(cover->weights + a.weight_number, cover->weights + b.weight_number) == 0;
}

static tc_status find_actions(builder *work, tc_indexed_step *step)
{
    tc_index *index = work->index;
    const tc_indexed_move *moves = index->moves + step->first_move;
    const size_t count = work->move_count - step->first_move;
    TC_TRY_RESERVE(work->budget, work->chosen, count);
    TC_TRY_RESERVE(work->budget, index->effects, work->effect_count + count);
    for (size_t i = 0; i < count; i++)
        work->chosen[i] = moves[i].action;
    step->action = join_moves(&index->store, work->chosen, count);
    for (size_t i = 0; i < count; i++) {
        tc_effect effect = effect_of(work->cover, &moves[i]);
        size_t old = step->first_effect, alike = 0;
        while (old < work->effect_count && !are_alike(work->cover, index->effects[old], effect))
            old++;
        if (old < work->effect_count)
            continue;
        for (size_t j = i; j < count; j++)
            if (are_alike(work->cover, effect_of(work->cover, &moves[j]), effect))
                work->chosen[alike++] = moves[j].action;
        effect.action =
            alike == count ? step->action : join_moves(&index->store, work->chosen, alike);
        index->effects[work->effect_count++] = effect;
    }
    return index->store.status;
}

static tc_status add_step(builder *work, tc_indexed_step *step, uint32_t from, uint32_t to)
{
    const tc_cover *cover = work->cover;
    double growth = 0;
    work->first_level = work->index->levels;
    for (uint32_t p = cover->first[from]; p <= cover->first[from + 1]; p++) {
        tc_indexed_move move = {.placement = p < cover->first[from + 1] ? p : TC_NO_PLACEMENT};
        int merging = 0;
        if (move.placement != TC_NO_PLACEMENT)
            TC_TRY(draft_placement(work, &cover->placements[p], &merging));
        for (uint32_t stop = from; stop < to; stop++)
            draft_for(work, work->items[stop].level)->shift++;
        move.action = finish_move(work);
        TC_TRY(work->index->store.status);
        TC_TRY_RESERVE(work->budget, work->index->moves, work->move_count + 1);
        work->index->moves[work->move_count++] = move;
        const tc_effect effect = effect_of(cover, &move);
        work->scores += fabs((double)effect.score);
        mpz_srcptr weight = cover->weights + effect.weight_number;
        growth += ldexp(mpz_fits_slong_p(weight) ? fabs(mpz_get_d(weight)) : 0x1p63,
                        merging < LIKELY_MERGE_BITS ? merging : LIKELY_MERGE_BITS) *
                  (1 + (cover->tally == TC_TALLY_TOTAL ? fabs((double)effect.score) : 0));
    }
    step->top = (uint32_t)work->first_level;
    work->growth = fmax(work->growth, growth);
    for (uint32_t stop = from; stop < to; stop++)
        work->head[work->items[stop].level] = work->items[stop].next;
    TC_TRY(tc_budget_tick(work->budget, 64 * (work->move_count - step->first_move), 0));
    return find_actions(work, step);
}

/* The action that keeps the states which may end a strip here. */
static uint32_t find_accept(builder *work, bool is_empty_strip)
{
    const tc_cover *cover = work->cover;
    for (size_t level = 0; level < work->index->levels; level++) {
        tc_change *change = draft_for(work, level);
        for (uint32_t stop = work->head[level], depth = 0; stop != NO_STOP && depth < DEEPEST;
             stop = work->items[stop].next, depth++)
            change->needs |= (uint64_t)!cover->items[stop].loose << depth;
    }
    for (size_t item = cover->stops; item < cover->item_count; item++)
        if (!is_empty_strip || !cover->items[item].loose)
            work->drafts[work->items[item].level].least = cover->items[item].least;
    return finish_move(work);
}

tc_status tc_index_find_steps(tc_index *index)
{
    const tc_cover *cover = index->cover;
    tc_budget *budget = index->store.budget;
    builder *work = &(builder){index, cover, budget, .effect_count = 1};
    const size_t items = cover->item_count + 1;
    TC_TRY_RESERVE(budget, work->items, items);
    TC_TRY_RESERVE(budget, work->head, items);
    TC_TRY_RESERVE(budget, index->steps, items);
    TC_TRY_RESERVE(budget, index->effects, 1);
    TC_TRY_RESERVE(budget, index->step_of_end, cover->slices + 1);
    index->effects->action = TC_END;
    TC_TRY(find_levels(work));
    TC_TRY_RESERVE(budget, work->drafts, index->levels);
    for (size_t level = 0; level < index->levels; level++)
        work->drafts[level] = unchanged;
    const size_t ends = cover->ends ? cover->slices + 1 : 0;
    size_t end = 0;
    for (uint32_t from = 0, to;; from = to) {
        tc_indexed_step *step = &index->steps[index->step_count];
        *step = (tc_indexed_step){(uint32_t)work->move_count, (uint32_t)work->effect_count};
        if (from == cover->stops || (end < ends && cover->ends[end] == from))
            step->accept = find_accept(work, ends && from == 0);
        while (end < ends && cover->ends[end] == from)
            index->step_of_end[end++] = (uint32_t)index->step_count;
        if (from == cover->stops)
            break;
        for (to = from + 1; to < cover->stops && to - from < DEEPEST &&
                            cover->first[to] == cover->first[to + 1] &&
                            (end == ends || to < cover->ends[end]);)
            to++;
        TC_TRY(add_step(work, step, from, to));
        index->step_count++;
    }
    /* A sweep would learn of a stop that nothing covers only when it came there. */
    if (!ends && work->covered_stops < cover->stops)
        index->boundaries_pruned = index->step_count + 1;
    index->growth_bits = (unsigned)ilogb(work->growth + 1) + 1;
    const bool scores_fit = work->scores <= 0x1p51 || !tc_tally_is_extreme(cover->tally);
    return scores_fit ? TC_OK : unsuited(work, "its scores are too large for an array");
}
