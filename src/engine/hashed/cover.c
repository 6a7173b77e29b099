/* Lists the sites and pieces of a task. */
#include "engine/hashed/cover.h"

#include <string.h>

#include "base/memory.h"

/* What is needed only while the pieces are listed. */
typedef struct survey {
    uint8_t *flags;
    uint32_t *site_of; /* each cell's site, from 1 */
    uint8_t *orbit;    /* how many cells each site has */
    uint32_t *seen;    /* the last attempt that met each site */
    size_t *covered;   /* one placement's cells */
    uint32_t attempt;
    size_t spot_count;
} survey;

static int compare_points(tc_point a, tc_point b)
{
    for (unsigned axis = TC_AXES; axis-- > 0;)
        if (a.at[axis] != b.at[axis])
            return a.at[axis] < b.at[axis] ? -1 : 1;
    return 0;
}

static bool shape_has(const tc_shape *shape, size_t area, tc_point cell)
{
    size_t low = 0, high = area;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const int side = compare_points(shape->cells[middle], cell);
        if (side == 0)
            return true;
        if (side < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

static bool is_image(const tc_shape *image, const tc_shape *shape, size_t area,
                     const tc_symmetry *symmetry)
{
    for (size_t i = 0; i < area; i++)
        if (!shape_has(image, area, tc_symmetry_apply(symmetry, shape->extent, shape->cells[i])))
            return false;
    return true;
}

/* Its tile is UINT32_MAX if the set lacks the image. */
static tc_placement find_image(const tc_task *task, const tc_shape *shape, size_t area)
{
    for (uint32_t t = 0; t < task->tiles.count; t++) {
        const tc_tile *tile = &task->tiles.tiles[t];
        for (uint32_t s = 0; tile->area == area && s < tile->shape_count; s++)
            if (is_image(&tile->shapes[s], shape, area, &task->symmetry[0]))
                return (tc_placement){.tile = t, .shape = s};
    }
    return (tc_placement){.tile = UINT32_MAX};
}

static tc_status find_images(tc_cover *cover, tc_budget *budget)
{
    const tc_tiles *tiles = &cover->task->tiles;
    cover->first_image = tc_budget_alloc(budget, tiles->count + 1, sizeof(size_t));
    if (!cover->first_image)
        return TC_LIMIT;
    for (size_t t = 0; t < tiles->count; t++)
        cover->first_image[t + 1] = cover->first_image[t] + tiles->tiles[t].shape_count;
    cover->images = tc_budget_alloc(budget, cover->first_image[tiles->count], sizeof(tc_placement));
    if (!cover->images)
        return TC_LIMIT;
    for (size_t t = 0; t < tiles->count; t++)
        for (size_t s = 0; s < tiles->tiles[t].shape_count; s++)
            cover->images[cover->first_image[t] + s] =
                find_image(cover->task, &tiles->tiles[t].shapes[s], tiles->tiles[t].area);
    return TC_OK;
}

static tc_placement move_placement(const tc_cover *cover, const tc_placement *placement)
{
    const tc_task *task = cover->task;
    const tc_shape *shape = &task->tiles.tiles[placement->tile].shapes[placement->shape];
    tc_placement image = cover->images[cover->first_image[placement->tile] + placement->shape];
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        const unsigned from = task->symmetry[0].from[axis];
        const uint64_t at = placement->offset.at[from];
        image.offset.at[axis] =
            task->symmetry[0].flip[axis] ? task->board.size[from] - shape->extent[from] - at : at;
    }
    return image;
}

static int compare_placements(const tc_placement *a, const tc_placement *b)
{
    if (a->tile != b->tile)
        return a->tile < b->tile ? -1 : 1;
    if (a->shape != b->shape)
        return a->shape < b->shape ? -1 : 1;
    return compare_points(a->offset, b->offset);
}

size_t tc_cover_placements(tc_placement placements[TC_MAX_ORBIT], const tc_cover *cover,
                           const tc_piece *piece)
{
    placements[0] = (tc_placement){piece->tile, piece->shape,
                                   tc_board_point(&cover->task->board, piece->offset)};
    size_t count = 1;
    for (; cover->images && count < TC_MAX_ORBIT; count++) {
        placements[count] = move_placement(cover, &placements[count - 1]);
        if (placements[count].tile == UINT32_MAX)
            return 0;
        if (compare_placements(&placements[count], &placements[0]) == 0)
            break;
    }
    return count;
}

static void find_sites(tc_cover *cover, survey *work, size_t volume)
{
    const tc_task *task = cover->task;
    for (size_t first = 0; first < volume; first++) {
        cover->area += work->flags[first] != 0;
        if (!work->flags[first] || work->site_of[first])
            continue;
        for (size_t cell = first; !work->site_of[cell];) {
            work->site_of[cell] = (uint32_t)cover->sites + 1;
            work->orbit[cover->sites]++;
            if (task->invariant)
                cell = tc_board_index(&task->board,
                                      tc_symmetry_apply(&task->symmetry[0], task->board.size,
                                                        tc_board_point(&task->board, cell)));
        }
        cover->cells[cover->sites++] = (uint32_t)first;
    }
}

/* How many placements the piece stands for; 0 unless all fit and its own is the least. */
static size_t count_members(const tc_cover *cover, const survey *work, const tc_piece *piece)
{
    const tc_task *task = cover->task;
    tc_placement members[TC_MAX_ORBIT];
    const size_t count = tc_cover_placements(members, cover, piece);
    for (size_t i = 1; i < count; i++)
        if (compare_placements(&members[i], &members[0]) < 0 ||
            !tc_place(work->covered, &task->board, work->flags, &task->tiles, &members[i]))
            return 0;
    return count;
}

static tc_status try_piece(tc_cover *cover, survey *work, const tc_placement *placement,
                           tc_budget *budget)
{
    const tc_task *task = cover->task;
    const size_t area = task->tiles.tiles[placement->tile].area;
    if (!tc_place(work->covered, &task->board, work->flags, &task->tiles, placement))
        return TC_OK;
    if (work->spot_count + area >= UINT32_MAX || ++work->attempt == UINT32_MAX)
        return tc_fail(budget->run->error, TC_LIMIT, "the board has too many placements to sweep");
    uint32_t *spots = tc_budget_grow(budget, cover->spots, work->spot_count + area, sizeof *spots);
    if (!spots)
        return TC_LIMIT;
    cover->spots = spots;

    tc_piece piece = {placement->tile, placement->shape,
                      (uint32_t)tc_board_index(&task->board, placement->offset),
                      (uint32_t)work->spot_count, 0};
    size_t reached = 0;
    for (size_t i = 0; i < area; i++) {
        const uint32_t site = work->site_of[work->covered[i]] - 1;
        if (work->seen[site] != work->attempt) {
            work->seen[site] = work->attempt;
            spots[piece.start + piece.size++] = site;
            reached += work->orbit[site];
        }
    }
    /* Together the members cover these orbits, so they are disjoint just when the areas agree. */
    if (task->invariant && count_members(cover, work, &piece) * area != reached)
        return TC_OK;

    tc_piece *pieces = tc_budget_grow(budget, cover->pieces, cover->piece_count + 1, sizeof piece);
    if (!pieces)
        return TC_LIMIT;
    cover->pieces = pieces;
    pieces[cover->piece_count++] = piece;
    work->spot_count += piece.size;
    return TC_OK;
}

static tc_status find_pieces(tc_cover *cover, survey *work, size_t volume, tc_budget *budget)
{
    const tc_task *task = cover->task;
    for (uint32_t t = 0; t < task->tiles.count; t++) {
        const tc_tile *tile = &task->tiles.tiles[t];
        for (uint32_t s = 0; tile->max_copies > 0 && s < tile->shape_count; s++)
            for (size_t offset = 0; offset < volume; offset++) {
                const tc_placement placement = {t, s, tc_board_point(&task->board, offset)};
                TC_TRY(try_piece(cover, work, &placement, budget));
                TC_TRY(tc_budget_tick(budget, 4 + tile->area, 0));
            }
    }
    return TC_OK;
}

static tc_status survey_board(tc_cover *cover, survey *work, tc_budget *budget)
{
    const tc_task *task = cover->task;
    const size_t volume = tc_board_volume(&task->board);
    size_t largest = 0;
    for (size_t t = 0; t < task->tiles.count; t++)
        if (task->tiles.tiles[t].area > largest)
            largest = task->tiles.tiles[t].area;
    TC_TRY(tc_board_draw(&work->flags, &task->board, budget->run->error));
    work->site_of = tc_budget_alloc(budget, volume, sizeof(uint32_t));
    work->orbit = tc_budget_alloc(budget, volume, 1);
    work->seen = tc_budget_alloc(budget, volume, sizeof(uint32_t));
    work->covered = tc_budget_alloc(budget, largest, sizeof(size_t));
    cover->cells = tc_budget_alloc(budget, volume, sizeof(uint32_t));
    if (!work->site_of || !work->orbit || !work->seen || !work->covered || !cover->cells)
        return TC_LIMIT;
    if (task->invariant)
        TC_TRY(find_images(cover, budget));
    find_sites(cover, work, volume);
    return find_pieces(cover, work, volume, budget);
}

tc_status tc_cover_init(tc_cover *cover, const tc_task *task, tc_budget *budget)
{
    *cover = (tc_cover){.task = task};
    survey work = {0};
    const tc_status status = survey_board(cover, &work, budget);
    tc_free(work.flags);
    tc_budget_free(budget, work.site_of);
    tc_budget_free(budget, work.orbit);
    tc_budget_free(budget, work.seen);
    tc_budget_free(budget, work.covered);
    TC_TRY(status);
    cover->place = tc_budget_alloc(budget, cover->sites, sizeof(uint32_t));
    cover->first = tc_budget_alloc(budget, cover->sites + 2, sizeof(uint32_t));
    cover->listed = tc_budget_alloc(budget, cover->piece_count, sizeof(uint32_t));
    return cover->place && cover->first && cover->listed ? TC_OK : TC_LIMIT;
}

void tc_cover_clear(tc_cover *cover, tc_budget *budget)
{
    void *const blocks[] = {cover->cells,       cover->pieces, cover->spots, cover->images,
                            cover->first_image, cover->place,  cover->first, cover->listed};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        tc_budget_free(budget, blocks[i]);
    *cover = (tc_cover){0};
}

/* Which of a piece's sites the sweep meets first. */
static uint32_t anchor(const tc_cover *cover, const tc_piece *piece)
{
    const uint32_t *spots = cover->spots + piece->start;
    uint32_t best = 0;
    for (uint32_t i = 1; i < piece->size; i++)
        if (cover->place[spots[i]] < cover->place[spots[best]])
            best = i;
    return best;
}

static uint32_t first_place(const tc_cover *cover, const tc_piece *piece)
{
    return cover->place[cover->spots[piece->start + anchor(cover, piece)]];
}

/* Pieces were found by tile and shape, so only placements of one shape can be out of order. */
static bool is_listed_before(const tc_cover *cover, uint32_t a, uint32_t b)
{
    const tc_piece *left = &cover->pieces[a], *right = &cover->pieces[b];
    return left->tile == right->tile && left->shape == right->shape &&
           anchor(cover, left) < anchor(cover, right);
}

void tc_cover_arrange(tc_cover *cover)
{
    uint32_t *first = cover->first, *listed = cover->listed;
    memset(first, 0, (cover->sites + 2) * sizeof *first);
    for (size_t i = 0; i < cover->piece_count; i++)
        first[first_place(cover, &cover->pieces[i]) + 2]++;
    for (size_t place = 0; place < cover->sites; place++)
        first[place + 2] += first[place + 1];
    for (uint32_t i = 0; i < cover->piece_count; i++)
        listed[first[first_place(cover, &cover->pieces[i]) + 1]++] = i;
    for (size_t place = 0; place < cover->sites; place++)
        for (uint32_t i = first[place] + 1; i < first[place + 1]; i++) {
            const uint32_t piece = listed[i];
            uint32_t at = i;
            for (; at > first[place] && is_listed_before(cover, piece, listed[at - 1]); at--)
                listed[at] = listed[at - 1];
            listed[at] = piece;
        }
}
