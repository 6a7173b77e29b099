/* Symmetry in a cover: the tilings that a group fixes, and one placement for all its images. */
#include "arith/arith.h"
#include "cover/lowering/draft.h"

#define NOWHERE UINT32_MAX

typedef struct symmetries {
    tc_draft *draft;
    size_t count, placements; /* of motions, and of the placements that they move */
    uint32_t *site_images;    /* motion g takes site s to [g * sites + s] */
    uint32_t *images;         /* and placement p to [g * placements + p] */
    uint32_t *slots;          /* a hash table of the placements, from 1, by their sites */
    uint32_t *marks;          /* for each site */
    uint32_t stamp;
} symmetries;

static uint32_t tile_of(const tc_draft *draft, size_t placement)
{
    return draft->cover->labels[draft->placements[placement].first_piece].tile;
}

/* A motion may exchange two tiles only if neither has a name. */
static bool are_alike(const tc_draft *draft, size_t a, size_t b)
{
    const uint32_t one = tile_of(draft, a), other = tile_of(draft, b);
    const tc_tile *tiles = draft->task->tiles.tiles;
    return one == other ||
           (one != TC_GAP && other != TC_GAP && !tiles[one].named && !tiles[other].named);
}

/* The slot of the placement on the images of one's sites, or else a free slot. The hash is a sum,
 * so the order of the sites does not matter. */
static uint32_t *find_slot(symmetries *work, size_t placement, const uint32_t *site_images)
{
    const tc_draft *draft = work->draft;
    uint64_t hash = 0;
    work->stamp++;
    for (tc_numbers site = tc_draft_items(draft, placement); site.at < site.end; site.at++) {
        const uint32_t image = site_images ? site_images[*site.at] : *site.at;
        hash += tc_scramble(1 + (uint64_t)image);
        if (image != TC_NO_SITE)
            work->marks[image] = work->stamp;
    }
    for (;; hash++) {
        uint32_t *slot = &work->slots[hash % (2 * work->placements)];
        if (!*slot)
            return slot;
        bool same = draft->placements[*slot - 1].size == draft->placements[placement].size;
        for (tc_numbers site = tc_draft_items(draft, *slot - 1); same && site.at < site.end;
             site.at++)
            same = work->marks[*site.at] == work->stamp;
        if (same && are_alike(draft, *slot - 1, placement))
            return slot;
    }
}

static tc_status find_images(symmetries *work, const tc_symmetry *motions)
{
    tc_draft *draft = work->draft;
    const tc_board *board = &draft->task->board;
    TC_TRY_RESERVE(&draft->step, work->site_images, work->count * draft->sites);
    TC_TRY_RESERVE(&draft->step, work->images, work->count * work->placements);
    TC_TRY_RESERVE(&draft->step, work->slots, 2 * work->placements);
    TC_TRY_RESERVE(&draft->step, work->marks, draft->sites);
    for (uint32_t p = 0; p < work->placements; p++)
        *find_slot(work, p, NULL) = p + 1;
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
            const uint32_t found = *find_slot(work, p, site_images);
            work->images[g * work->placements + p] = found ? found - 1 : NOWHERE;
            TC_TRY(tc_budget_tick(draft->budget, 64, 0));
        }
    }
    return TC_OK;
}

/* ---- The quotient ----
 *
 * A tiling that a group fixes is made of whole orbits of pieces, and covers a cell just when it
 * covers that cell's orbit. So orbits of cells become the sites, and orbits of pieces, unless they
 * overlap themselves, the placements. */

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
 * one end of the board. Sets `merged` to each such site's new number, and the rest to none; and
 * gives every cell of the orbit that site. Returns how many there are. */
static size_t merge_sites(uint32_t *merged, const symmetries *work)
{
    const tc_draft *draft = work->draft;
    const tc_board *board = &draft->task->board;
    const unsigned axis =
        draft->how.order == TC_SWEEP_ALONG ? draft->how.axis : tc_board_longest_axis(board);
    uint32_t count = 0;
    for (uint32_t site = 0; site < draft->sites; site++) {
        uint32_t orbit[TC_MAX_SYMMETRIES];
        const size_t size = find_orbit(orbit, site, work->site_images, work->count, draft->sites);
        const uint64_t own = tc_board_point(board, draft->cell_of[site]).at[axis];
        bool first = true;
        for (size_t i = 1; i < size; i++) {
            const uint64_t other = tc_board_point(board, draft->cell_of[orbit[i]]).at[axis];
            first &= own < other || (own == other && site < orbit[i]);
        }
        for (size_t i = 0; first && (i == 0 || i < size); i++)
            draft->site_of[draft->cell_of[orbit[i]]] = count;
        merged[site] = first ? count++ : TC_NO_SITE;
    }
    return count;
}

/* An orbit takes one colour, which every member must have. */
static tc_status add_orbit(symmetries *work, const tc_draft *old, const uint32_t *merged,
                           const uint32_t *orbit, size_t size)
{
    tc_draft *draft = work->draft;
    mpz_srcptr weights = draft->cover->weights;
    work->stamp++;
    for (size_t i = 0; i < size; i++)
        for (tc_numbers site = tc_draft_items(old, orbit[i]); site.at < site.end; site.at++) {
            if (orbit[i] < orbit[0] || work->marks[*site.at] == work->stamp)
                return TC_OK;
            work->marks[*site.at] = work->stamp;
        }
    tc_cover_placement whole = {
        (uint32_t)draft->covered_count, .weight = old->placements[orbit[0]].weight,
        .first_piece = (uint32_t)draft->label_count, .pieces = (uint32_t)size};
    for (size_t i = 0; i < size; i++) {
        const tc_cover_placement *member = &old->placements[orbit[i]];
        whole.score += member->score;
        if (mpz_cmp(weights + member->weight, weights + whole.weight) < 0)
            whole.weight = member->weight;
        for (tc_numbers site = tc_draft_items(old, orbit[i]); site.at < site.end; site.at++)
            TC_TRY(merged[*site.at] == TC_NO_SITE ? TC_OK
                                                  : tc_draft_cover(draft, merged[*site.at]));
        TC_TRY(tc_draft_add_label(draft, draft->cover->labels[member->first_piece]));
    }
    return tc_draft_add_placement(draft, whole);
}

tc_status tc_draft_quotient(tc_draft *draft)
{
    symmetries work = {draft, draft->task->invariant, draft->placement_count};
    TC_TRY(find_images(&work, draft->task->symmetry));
    TC_TRY_ARRAY(&draft->step, uint32_t, merged, draft->sites);
    const size_t count = merge_sites(merged, &work);
    for (size_t site = 0; site < draft->sites; site++)
        if (merged[site] != TC_NO_SITE)
            draft->cell_of[merged[site]] = draft->cell_of[site];
    draft->sites = count;
    const tc_draft old = {.placements = draft->placements, .covered = draft->covered};
    draft->placements = NULL;
    draft->covered = NULL;
    draft->placement_count = draft->covered_count = 0;
    for (uint32_t p = 0; p < work.placements; p++) {
        uint32_t orbit[TC_MAX_SYMMETRIES];
        const size_t size = find_orbit(orbit, p, work.images, work.count, work.placements);
        TC_TRY(size ? add_orbit(&work, &old, merged, orbit, size) : TC_OK);
    }
    tc_budget_free(&draft->lists, old.placements);
    tc_budget_free(&draft->lists, old.covered);
    return TC_OK;
}

/* ---- Breaking a symmetry ----
 *
 * A pivot is some placements of which a tiling has just one: those of a tile that occurs once, or
 * those on one site. The motions that keep the set match the tilings that have one of its
 * placements with those that have any other of the same orbit. So one may stand for the rest. */
typedef struct pivot {
    bool is_tile;
    uint32_t number;
} pivot;

static bool is_on_pivot(const tc_draft *draft, pivot set, uint32_t p)
{
    if (p == NOWHERE || set.is_tile)
        return p != NOWHERE && tile_of(draft, p) == set.number;
    bool found = false;
    for (tc_numbers site = tc_draft_items(draft, p); site.at < site.end; site.at++)
        found |= *site.at == set.number;
    return found;
}

/* Of an orbit, the placement that is first in this order prunes the sweep soonest. */
static uint64_t lateness(const tc_draft *draft, uint32_t p)
{
    uint64_t sum = 0;
    for (tc_numbers site = tc_draft_items(draft, p); site.at < site.end; site.at++)
        sum += draft->place[*site.at];
    return sum;
}

/* Sets `sizes`, for each of the pivot's placements, to how many it stands for, which may be none.
 * Returns its merit: it is better the more it spares, and the fewer its orbits, since a search then
 * takes it sooner. The powers were fitted to pentominoes in boxes. */
static double weigh_pivot(uint8_t *sizes, const symmetries *work, pivot set)
{
    const tc_draft *draft = work->draft;
    uint64_t motions = ((uint64_t)1 << work->count) - 1;
    double members = 0, orbits = 0;
    for (uint32_t p = 0; p < work->placements; p++) {
        members += sizes[p] = is_on_pivot(draft, set, p);
        for (size_t g = 0; sizes[p] && g < work->count; g++)
            if (!is_on_pivot(draft, set, work->images[g * work->placements + p]))
                motions &= ~((uint64_t)1 << g);
    }
    for (uint32_t p = 0; p < work->placements; p++) {
        uint64_t fixing = 0; /* the identity, at least */
        for (uint64_t left = motions; sizes[p] && left; left &= left - 1) {
            const uint32_t image =
                work->images[(size_t)__builtin_ctzll(left) * work->placements + p];
            const uint64_t own = lateness(draft, p), other = lateness(draft, image);
            sizes[p] = other > own || (other == own && image >= p);
            fixing += image == p;
        }
        orbits += sizes[p];
        sizes[p] = sizes[p]
                       ? (uint8_t)((uint64_t)__builtin_popcountll(motions) / tc_greatest(1, fixing))
                       : 0;
    }
    return orbits < members ? members * members * members / (orbits * orbits * orbits * orbits) : 0;
}

/* The site that most motions fix. */
static pivot find_centre(const symmetries *work)
{
    pivot centre = {false, TC_NO_SITE};
    for (uint32_t site = 0, most = 1; site < work->draft->sites; site++) {
        uint32_t fixing = 0;
        for (size_t g = 0; g < work->count; g++)
            fixing += work->site_images[g * work->draft->sites + site] == site;
        centre.number = fixing > most ? site : centre.number;
        most = fixing > most ? fixing : most;
    }
    return centre;
}

/* A size that all the orbits share goes into the multiplier, and any other into the weights. */
static tc_status keep_first_of_orbits(const symmetries *work, pivot set, const uint8_t *sizes)
{
    tc_draft *draft = work->draft;
    tc_cover *cover = draft->cover;
    TC_INTEGER(weight);
    cover->multiplier = 0;
    for (uint32_t p = 0; p < work->placements; p++)
        cover->multiplier = (unsigned)tc_gcd(cover->multiplier, sizes[p]);
    draft->placement_count = 0;
    for (uint32_t p = 0; p < work->placements; p++) {
        tc_cover_placement placement = draft->placements[p];
        if (sizes[p] > cover->multiplier) {
            mpz_mul_ui(weight, cover->weights + placement.weight, sizes[p] / cover->multiplier);
            TC_TRY(tc_draft_weight(&placement.weight, draft, weight));
        }
        if (sizes[p] || !is_on_pivot(draft, set, p))
            draft->placements[draft->placement_count++] = placement;
    }
    return tc_draft_arrange(draft);
}

tc_status tc_draft_break_symmetry(tc_draft *draft)
{
    const tc_tiles *tiles = &draft->task->tiles;
    tc_symmetry group[TC_MAX_SYMMETRIES];
    symmetries work = {draft, .placements = draft->placement_count};
    TC_TRY(tc_task_symmetries(group, &work.count, draft->task, draft->budget->run));
    if (work.count == 1)
        return TC_OK;
    TC_TRY_ARRAY(&draft->step, uint8_t, sizes, work.placements);
    TC_TRY(find_images(&work, group));
    pivot best = {0};
    double most = 0;
    for (uint32_t t = 0; t <= tiles->count; t++) {
        if (t < tiles->count &&
            (tiles->tiles[t].min_copies != 1 || tiles->tiles[t].max_copies != 1))
            continue;
        const pivot set = t < tiles->count ? (pivot){true, t} : find_centre(&work);
        const double merit = weigh_pivot(sizes, &work, set);
        best = merit > most ? set : best;
        most = fmax(most, merit);
    }
    if (most == 0)
        return TC_OK;
    weigh_pivot(sizes, &work, best);
    return keep_first_of_orbits(&work, best, sizes);
}
