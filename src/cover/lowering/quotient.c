/* Symmetry in a cover.
 *
 * A tiling that a group fixes is made of whole orbits of pieces, and covers a cell just when it
 * covers that cell's orbit. So orbits of cells become the sites, and orbits of pieces, unless they
 * overlap themselves, the placements. */
#include <stdlib.h>

#include "arith/modular.h"
#include "base/random.h"
#include "cover/lowering/draft.h"

#define NOWHERE UINT32_MAX

/* Finds placements by their sites: the key is a sum, so their order does not matter. */
typedef struct keyed {
    uint64_t key;
    uint32_t placement;
} keyed;

typedef struct symmetries {
    tc_draft *draft;
    size_t count, placements; /* of motions, and of the placements that they move */
    uint32_t *site_images;    /* motion g takes site s to [g * sites + s] */
    uint32_t *images;         /* and placement p to [g * placements + p] */
    keyed *index;
    uint32_t *marks; /* for each site */
    uint32_t stamp;
} symmetries;

static uint64_t key_of(const tc_cover *cover, size_t number, const uint32_t *site_images)
{
    const tc_cover_placement *placement = &cover->placements[number];
    uint64_t key = 0;
    for (uint32_t i = 0; i < placement->size; i++) {
        const uint32_t site = tc_cover_items_of(cover, placement)[i];
        key += tc_scramble(1 + (uint64_t)(site_images ? site_images[site] : site));
    }
    return key;
}

static int compare_keys(const void *left, const void *right)
{
    const keyed *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->placement > b->placement) - (a->placement < b->placement);
}

static uint32_t tile_of(const tc_cover *cover, size_t placement)
{
    return cover->labels[cover->placements[placement].first_piece].tile;
}

static bool is_exchangeable(const tc_draft *draft, uint32_t tile)
{
    return tile != TC_GAP && !draft->task->tiles.tiles[tile].named;
}

/* The placement on the moved sites: of the same tile if there is one. */
static uint32_t find_image(symmetries *work, size_t number, const uint32_t *site_images)
{
    const tc_cover *cover = work->draft->cover;
    const tc_cover_placement *placement = &cover->placements[number];
    work->stamp++;
    for (uint32_t i = 0; i < placement->size; i++) {
        const uint32_t image = site_images[tc_cover_items_of(cover, placement)[i]];
        if (image == TC_NO_SITE)
            return NOWHERE;
        work->marks[image] = work->stamp;
    }
    const uint64_t key = key_of(cover, number, site_images);
    size_t low = 0;
    for (size_t high = work->placements; low < high;)
        if (work->index[(low + high) / 2].key < key)
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    uint32_t found = NOWHERE;
    for (; low < work->placements && work->index[low].key == key; low++) {
        const uint32_t other = work->index[low].placement;
        const tc_cover_placement *image = &cover->placements[other];
        bool same = image->size == placement->size;
        for (uint32_t i = 0; same && i < image->size; i++)
            same = work->marks[tc_cover_items_of(cover, image)[i]] == work->stamp;
        if (same && tile_of(cover, other) == tile_of(cover, number))
            return other;
        if (same && is_exchangeable(work->draft, tile_of(cover, other)) &&
            is_exchangeable(work->draft, tile_of(cover, number)))
            found = other;
    }
    return found;
}

static tc_status find_images(symmetries *work, const tc_symmetry *motions)
{
    tc_draft *draft = work->draft;
    const tc_board *board = &draft->task->board;
    work->placements = draft->cover->placement_count;
    if (!TC_BUDGET_RESERVE(&draft->step, work->site_images, work->count * draft->sites) ||
        !TC_BUDGET_RESERVE(&draft->step, work->images, work->count * work->placements) ||
        !TC_BUDGET_RESERVE(&draft->step, work->index, work->placements) ||
        !TC_BUDGET_RESERVE(&draft->step, work->marks, draft->sites))
        return TC_LIMIT;
    for (uint32_t p = 0; p < work->placements; p++)
        work->index[p] = (keyed){key_of(draft->cover, p, NULL), p};
    qsort(work->index, work->placements, sizeof(keyed), compare_keys);
    for (size_t g = 0; g < work->count; g++) {
        const tc_mover mover = tc_board_mover(board, &motions[g]);
        uint32_t *site_images = work->site_images + g * draft->sites;
        for (size_t site = 0; site < draft->sites; site++) {
            tc_point cell = tc_board_point(board, draft->cell_of[site]);
            site_images[site] = tc_move_cell(&mover, &cell)
                                    ? draft->site_of[tc_board_index(board, cell)]
                                    : TC_NO_SITE;
        }
        for (size_t p = 0; p < work->placements; p++) {
            work->images[g * work->placements + p] = find_image(work, p, site_images);
            TC_TRY(tc_budget_tick(draft->budget, 64, 0));
        }
    }
    return TC_OK;
}

/* Writes the orbit of `start`, and returns its size; 0 if a member has no image. */
static size_t find_orbit(uint32_t orbit[TC_MAX_SYMMETRIES], uint32_t start, const uint32_t *images,
                         size_t motions, size_t stride)
{
    size_t size = 1;
    orbit[0] = start;
    for (size_t head = 0; head < size; head++)
        for (size_t g = 0; g < motions; g++) {
            const uint32_t image = images[g * stride + orbit[head]];
            size_t i = 0;
            while (i < size && orbit[i] != image)
                i++;
            if (image == NOWHERE || i == TC_MAX_SYMMETRIES)
                return 0;
            orbit[i] = image;
            size += i == size;
        }
    return size;
}

/* An orbit is swept at its first cell along the longest axis, so that the half which is swept is
 * one end of the board. Sets `merged` to each such site's new number, and the rest to none. */
static size_t merge_sites(uint32_t *merged, const symmetries *work)
{
    const tc_draft *draft = work->draft;
    const tc_board *board = &draft->task->board;
    const unsigned axis =
        draft->how.order == TC_SWEEP_ALONG ? draft->how.axis : tc_board_longest_axis(board);
    size_t count = 0;
    for (uint32_t site = 0; site < draft->sites; site++) {
        uint32_t orbit[TC_MAX_SYMMETRIES];
        const size_t size = find_orbit(orbit, site, work->site_images, work->count, draft->sites);
        const uint64_t own = tc_board_point(board, draft->cell_of[site]).at[axis];
        bool first = true;
        for (size_t i = 1; i < size; i++) {
            const uint64_t other = tc_board_point(board, draft->cell_of[orbit[i]]).at[axis];
            first &= own < other || (own == other && site < orbit[i]);
        }
        merged[site] = first ? (uint32_t)count++ : TC_NO_SITE;
    }
    return count;
}

/* An orbit takes one colour, which every member must have. */
static tc_status add_orbit(symmetries *work, const tc_cover *old, const uint32_t *merged,
                           const uint32_t *orbit, size_t size)
{
    tc_draft *draft = work->draft;
    tc_cover_placement whole = {.weight = old->placements[orbit[0]].weight,
                                .first_piece = (uint32_t)draft->label_count,
                                .pieces = (uint32_t)size};
    work->stamp++;
    for (size_t i = 0; i < size; i++) {
        const tc_cover_placement *member = &old->placements[orbit[i]];
        if (orbit[i] < orbit[0])
            return TC_OK;
        for (const uint32_t *site = tc_cover_items_of(old, member), *end = site + member->size;
             site < end; site++) {
            if (work->marks[*site] == work->stamp)
                return TC_OK;
            work->marks[*site] = work->stamp;
            whole.size += merged[*site] != TC_NO_SITE;
        }
        whole.score += member->score;
        if (mpz_cmp(old->weights + member->weight, old->weights + whole.weight) < 0)
            whole.weight = member->weight;
    }
    uint32_t *sites = tc_draft_add_placement(draft, whole);
    if (!sites)
        return TC_LIMIT;
    for (size_t i = 0; i < size; i++) {
        const tc_cover_placement *member = &old->placements[orbit[i]];
        for (uint32_t j = 0; j < member->size; j++)
            if (merged[tc_cover_items_of(old, member)[j]] != TC_NO_SITE)
                *sites++ = merged[tc_cover_items_of(old, member)[j]];
        TC_TRY(tc_draft_add_label(draft, draft->cover->labels[member->first_piece]));
    }
    return TC_OK;
}

static void renumber_sites(const symmetries *work, const uint32_t *merged, size_t count)
{
    tc_draft *draft = work->draft;
    for (uint32_t site = 0; site < draft->sites; site++) {
        uint32_t orbit[TC_MAX_SYMMETRIES], own = merged[site];
        const size_t size = find_orbit(orbit, site, work->site_images, work->count, draft->sites);
        for (size_t i = 0; i < size; i++)
            own = merged[orbit[i]] != TC_NO_SITE ? merged[orbit[i]] : own;
        draft->site_of[draft->cell_of[site]] = own;
        if (merged[site] != TC_NO_SITE)
            draft->cell_of[own] = draft->cell_of[site];
    }
    draft->sites = count;
}

tc_status tc_draft_quotient(tc_draft *draft)
{
    symmetries work = {.draft = draft, .count = draft->task->invariant};
    TC_TRY(find_images(&work, draft->task->symmetry));
    uint32_t *merged = tc_budget_alloc(&draft->step, draft->sites, sizeof *merged);
    if (!merged)
        return TC_LIMIT;
    const size_t count = merge_sites(merged, &work);
    const tc_cover old = tc_draft_start_again(draft);
    for (uint32_t p = 0; p < old.placement_count; p++) {
        uint32_t orbit[TC_MAX_SYMMETRIES];
        const size_t size = find_orbit(orbit, p, work.images, work.count, work.placements);
        if (size)
            TC_TRY(add_orbit(&work, &old, merged, orbit, size));
    }
    renumber_sites(&work, merged, count);
    return TC_OK;
}

/* Some placements of which a tiling has at most one: those of a tile that occurs once, or those on
 * one site. The motions that keep the set match the tilings that have one of its placements with
 * those that have any other of the same orbit. So one of each orbit may stand for the rest. */
typedef struct pivot {
    bool is_tile;
    uint32_t number;
    uint64_t motions; /* that keep the set, as bits */
    double size, orbits;
} pivot;

static bool is_on_pivot(const tc_cover *cover, const pivot *set, uint32_t p)
{
    if (p == NOWHERE || set->is_tile)
        return p != NOWHERE && tile_of(cover, p) == set->number;
    bool found = false;
    for (uint32_t i = 0; i < cover->placements[p].size; i++)
        found |= tc_cover_items_of(cover, &cover->placements[p])[i] == set->number;
    return found;
}

static uint64_t sum_of_places(const tc_draft *draft, uint32_t p)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < draft->cover->placements[p].size; i++)
        sum += draft->place[tc_cover_items_of(draft->cover, &draft->cover->placements[p])[i]];
    return sum;
}

/* The size of a placement's orbit if it comes first of that in the sweep, and so prunes soonest;
 * or else 0. */
static unsigned stands_for(const symmetries *work, const pivot *set, uint32_t p)
{
    const uint64_t own = sum_of_places(work->draft, p);
    unsigned fixing = 1;
    for (uint64_t left = set->motions & ~(uint64_t)1; left; left &= left - 1) {
        const uint32_t image = work->images[(size_t)__builtin_ctzll(left) * work->placements + p];
        const uint64_t other = sum_of_places(work->draft, image);
        if (other < own || (other == own && image < p))
            return 0;
        fixing += image == p;
    }
    return (unsigned)__builtin_popcountll(set->motions) / fixing;
}

/* A pivot is better the more it spares, and the fewer its orbits, since a search then takes it
 * sooner. The powers were fitted to pentominoes in boxes. */
static double merit(const pivot *set)
{
    const double spared = set->size / set->orbits;
    return spared * spared * spared / set->orbits;
}

static void try_pivot(pivot *best, const symmetries *work, pivot set)
{
    const tc_cover *cover = work->draft->cover;
    for (uint32_t p = 0; p < work->placements; p++) {
        if (!is_on_pivot(cover, &set, p))
            continue;
        set.size++;
        for (size_t g = 0; g < work->count; g++)
            if (set.motions >> g & 1 &&
                !is_on_pivot(cover, &set, work->images[g * work->placements + p]))
                set.motions ^= (uint64_t)1 << g;
    }
    for (uint32_t p = 0; p < work->placements; p++)
        set.orbits += is_on_pivot(cover, &set, p) && stands_for(work, &set, p);
    if (set.orbits < set.size && (best->size == 0 || merit(&set) > merit(best)))
        *best = set;
}

static void choose_pivot(pivot *best, const symmetries *work)
{
    const tc_draft *draft = work->draft;
    const tc_tiles *tiles = &draft->task->tiles;
    for (uint32_t t = 0; t < tiles->count; t++)
        if (tiles->tiles[t].min_copies == 1 && tiles->tiles[t].max_copies == 1)
            try_pivot(best, work, (pivot){true, t, ((uint64_t)1 << work->count) - 1});
    pivot centre = {0};
    for (uint32_t site = 0; site < draft->sites; site++) {
        uint64_t motions = 0;
        for (size_t g = 0; g < work->count; g++)
            motions |= (uint64_t)(work->site_images[g * draft->sites + site] == site) << g;
        if (__builtin_popcountll(motions) > __builtin_popcountll(centre.motions))
            centre = (pivot){false, site, motions};
    }
    if (centre.motions > 1)
        try_pivot(best, work, centre);
}

/* A size that all the orbits share goes into the multiplier, and any other into the weights. */
static tc_status keep_first_of_orbits(const symmetries *work, const pivot *set)
{
    tc_draft *draft = work->draft;
    tc_cover *cover = draft->cover;
    unsigned *sizes = tc_budget_alloc(&draft->step, work->placements, sizeof *sizes), shared = 0;
    if (!sizes)
        return TC_LIMIT;
    for (uint32_t p = 0; p < work->placements; p++)
        if (is_on_pivot(cover, set, p))
            shared = (unsigned)tc_gcd(shared, sizes[p] = stands_for(work, set, p));
    size_t kept = 0;
    for (uint32_t p = 0; p < work->placements; p++) {
        tc_cover_placement placement = cover->placements[p];
        if (shared && sizes[p] > shared) {
            mpz_mul_ui(draft->worth.weight, cover->weights + placement.weight, sizes[p] / shared);
            TC_TRY(tc_draft_weight(&placement.weight, draft, draft->worth.weight));
        }
        if (sizes[p] || !is_on_pivot(cover, set, p))
            cover->placements[kept++] = placement;
    }
    cover->placement_count = kept;
    cover->multiplier = shared;
    return tc_draft_arrange(draft);
}

tc_status tc_draft_break_symmetry(tc_draft *draft)
{
    tc_symmetry group[TC_MAX_SYMMETRIES];
    symmetries work = {.draft = draft};
    pivot best = {0};
    if (tc_board_is_wrapped(&draft->task->board))
        return TC_OK;
    TC_TRY(tc_task_symmetries(group, &work.count, draft->task, draft->budget->run));
    if (work.count == 1)
        return TC_OK;
    TC_TRY(find_images(&work, group));
    choose_pivot(&best, &work);
    return best.size > 0 ? keep_first_of_orbits(&work, &best) : TC_OK;
}
