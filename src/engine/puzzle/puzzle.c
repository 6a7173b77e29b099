/* The puzzle engine: a search that always fills the item with the fewest placements left. It suits
 * covers with few solutions and too many states to sweep, such as pentominoes in a box. */
#include <string.h>

#include "cover/cover.h"
#include "cover/outlook.h"
#include "engine/engine.h"

enum { MOST_STOPS = 10000, MASK_BITS = 128 };

typedef struct choice {
    uint64_t mask[2]; /* its items that take one placement, folded into MASK_BITS */
    uint32_t placement;
} choice;

typedef struct puzzle {
    tc_budget budget;
    tc_cover cover;
    choice *live;    /* those that still fit come first */
    uint64_t *times; /* that each item is covered */
    uint32_t *options, *path,
        *branches; /* live placements on each item; those laid; those to try */
    size_t depth, branch_count;
    bool in_order; /* a stop may be covered twice, so only the cover's own walk is right */
    mpz_ptr sum;   /* NULL to stop at the first solution */
    mpz_t weight;
    bool found;
} puzzle;

static bool fits(const puzzle *z, const choice *laid, const choice *other)
{
    if (!((laid->mask[0] & other->mask[0]) | (laid->mask[1] & other->mask[1])))
        return true;
    if (z->cover.item_count <= MASK_BITS)
        return false;
    const tc_cover_placement *p = &z->cover.placements[other->placement];
    for (const uint32_t *item = tc_cover_items_of(&z->cover, p), *end = item + p->size; item < end;
         item++)
        if (z->times[*item] >= z->cover.items[*item].most)
            return false;
    return true;
}

/* Adds 1, or takes it away. False if an item is then covered too often. */
static bool mark(puzzle *z, uint32_t placement, uint64_t change)
{
    const tc_cover_placement *p = &z->cover.placements[placement];
    bool allowed = true;
    for (const uint32_t *item = tc_cover_items_of(&z->cover, p), *end = item + p->size; item < end;
         item++)
        allowed &= (z->times[*item] += change) <= z->cover.items[*item].most;
    return allowed;
}

/* The item to fill next: item_count if all are satisfied, and SIZE_MAX if one never can be. */
static size_t choose_item(const puzzle *z, size_t live)
{
    const tc_cover *cover = &z->cover;
    memset(z->options, 0, cover->item_count * sizeof *z->options);
    for (size_t i = 0; i < live; i++) {
        const tc_cover_placement *p = &cover->placements[z->live[i].placement];
        for (const uint32_t *item = tc_cover_items_of(cover, p), *end = item + p->size; item < end;
             item++)
            z->options[*item]++;
    }
    size_t best = cover->item_count;
    bool lacking = false;
    for (size_t item = 0; item < cover->item_count; item++) {
        if (z->times[item] >= cover->items[item].least)
            continue;
        if (!z->options[item])
            return SIZE_MAX;
        lacking = true;
        if (best == cover->item_count ? item < cover->stops
                                      : !z->in_order && cover->items[item].most == 1 &&
                                            z->options[item] < z->options[best])
            best = item;
    }
    return lacking && best == cover->item_count ? SIZE_MAX : best;
}

static bool is_branch(const puzzle *z, uint32_t placement, size_t item)
{
    const tc_cover_placement *p = &z->cover.placements[placement];
    for (uint32_t i = 0; i < (z->in_order ? 1 : p->size); i++)
        if (tc_cover_items_of(&z->cover, p)[i] == item)
            return true;
    return false;
}

static choice choice_of(const tc_cover *cover, uint32_t placement)
{
    choice made = {.placement = placement};
    const tc_cover_placement *p = &cover->placements[placement];
    for (const uint32_t *item = tc_cover_items_of(cover, p), *end = item + p->size; item < end;
         item++)
        made.mask[*item / 64 % 2] |= (uint64_t)(cover->items[*item].most == 1) << *item % 64;
    return made;
}

static size_t keep_fitting(const puzzle *z, size_t live, uint32_t placement)
{
    const choice laid = choice_of(&z->cover, placement);
    size_t kept = 0;
    for (size_t i = 0; i < live; i++) {
        const choice other = z->live[i];
        z->live[i] = z->live[kept];
        z->live[kept] = other;
        kept += fits(z, &laid, &other);
    }
    return kept;
}

static void note_solution(puzzle *z)
{
    z->found = !z->sum;
    mpz_set_ui(z->weight, z->cover.multiplier);
    for (size_t i = 0; i < z->depth; i++)
        if (z->cover.placements[z->path[i]].weight)
            mpz_mul(z->weight, z->weight,
                    z->cover.weights + z->cover.placements[z->path[i]].weight);
    if (z->sum)
        mpz_add(z->sum, z->sum, z->weight);
}

/* This node's part of the progress runs from `done` for `span`. */
static tc_status search(puzzle *z, size_t live, double done, double span)
{
    TC_TRY(tc_budget_tick(&z->budget, 4 * live + 50, done));
    const size_t item = choose_item(z, live), first = z->branch_count;
    if (item == z->cover.item_count)
        note_solution(z);
    if (item >= z->cover.item_count)
        return TC_OK;
    if (!TC_BUDGET_RESERVE(&z->budget, z->branches, first + z->options[item]))
        return TC_LIMIT;
    const uint64_t bit = (uint64_t)1 << item % 64;
    for (size_t i = 0; i < live; i++)
        if ((z->in_order || z->live[i].mask[item / 64 % 2] & bit) &&
            is_branch(z, z->live[i].placement, item))
            z->branches[z->branch_count++] = z->live[i].placement;
    const size_t count = z->branch_count - first;
    for (size_t i = 0; i < count; i++) {
        const uint32_t placement = z->path[z->depth++] = z->branches[first + i];
        if (mark(z, placement, 1))
            TC_TRY(search(z, keep_fitting(z, live, placement),
                          done + span * (double)i / (double)count, span / (double)count));
        if (z->found)
            return TC_OK;
        mark(z, z->path[--z->depth], UINT64_MAX);
    }
    z->branch_count = first;
    return TC_OK;
}

static tc_status solve(puzzle *z, const tc_task *task)
{
    tc_cover *cover = &z->cover;
    mpz_init(z->weight);
    TC_TRY(tc_cover_lower(cover, task,
                          (tc_lowering){.whole_pieces = !z->sum, .anchored = z->sum != NULL},
                          &z->budget));
    if (cover->stops > MOST_STOPS)
        return tc_fail(z->budget.run->error, TC_LIMIT,
                       "a search takes at most %d cells, and this has %zu", MOST_STOPS,
                       cover->stops);
    z->live = tc_budget_alloc(&z->budget, cover->placement_count + 1, sizeof *z->live);
    z->times = tc_budget_alloc(&z->budget, cover->item_count, sizeof *z->times);
    z->options = tc_budget_alloc(&z->budget, cover->item_count, sizeof *z->options);
    z->path = tc_budget_alloc(&z->budget, cover->stops + 1, sizeof *z->path);
    if (!z->live || !z->times || !z->options || !z->path)
        return TC_LIMIT;
    for (uint32_t p = 0; p < cover->placement_count; p++)
        z->live[p] = choice_of(cover, p);
    for (size_t stop = 0; stop < cover->stops; stop++)
        z->in_order |= !tc_cover_is_exclusive(cover, stop);
    return search(z, cover->placement_count, 0, 1);
}

static tc_status finish(puzzle *z, tc_status status)
{
    void *const owned[] = {z->live, z->times, z->options, z->path, z->branches};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++)
        tc_budget_free(&z->budget, owned[i]);
    tc_cover_clear(&z->cover, &z->budget);
    mpz_clear(z->weight);
    return status;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    puzzle z = {.budget.run = run, .sum = values};
    return finish(&z, solve(&z, query->task));
}

static tc_status show(puzzle *z, const tc_task *task, tc_placements_fn receive, void *context)
{
    if (!z->found)
        return tc_fail(z->budget.run->error, TC_INVALID, "it has no tiling");
    tc_placement *pieces =
        tc_budget_alloc(&z->budget, tc_board_volume(&task->board), sizeof *pieces);
    const tc_status status =
        pieces ? receive(context, pieces,
                         tc_cover_pieces(pieces, &z->cover, &task->board, z->path, z->depth))
               : TC_LIMIT;
    tc_budget_free(&z->budget, pieces);
    return status;
}

static tc_status find(const tc_task *task, const tc_run *run, tc_placements_fn receive,
                      void *context)
{
    puzzle z = {.budget.run = run};
    const tc_status status = solve(&z, task);
    return finish(&z, status == TC_OK ? show(&z, task, receive, context) : status);
}

/* No search can be sized beforehand. It goes first only where a sweep has little to share: in a
 * thick box, when every piece is unique. */
static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    (void)machine;
    const tc_task *task = query->task;
    if (query->series || query->modulus)
        return tc_fail(error, TC_UNSUPPORTED, "it counts one board at a time, exactly");
    const tc_outlook view = tc_look_ahead(task, tc_sweep_axis(task));
    bool unique = true;
    for (size_t i = 0; i < task->tiles.count; i++)
        unique &= task->tiles.tiles[i].max_copies == 1;
    if (!view.irregular || !(unique || task->board.secondary))
        return tc_fail(error, TC_UNSUPPORTED,
                       "it counts only with five or more unique pieces, or with secondary items");
    const bool thick = task->board.solid && view.across > 9;
    *cost = (tc_cost){.seconds = thick ? 1e-3 : 1e9,
                      .bytes = 100 * view.cells * view.shapes,
                      .bits = 32,
                      .rough = true};
    return TC_OK;
}

const tc_engine tc_puzzle_engine = {.method = "puzzle",
                                    .name = "puzzle",
                                    .family = "puzzle",
                                    .supports = TC_COVERED | TC_WEIGHTS,
                                    .draws = TC_COVERED | TC_WEIGHTS,
                                    .estimate = estimate,
                                    .count = count,
                                    .find = find};
