/* Sorts the pieces of a tiling into a few shades, for letters and colours. */
#include "text/draw/draw.h"

#include <string.h>

#include "base/error.h"
#include "base/memory.h"

static void shade_by_direction(tc_shades *shades, const tc_tiling *tiling)
{
    for (size_t col = 0, cell = 0; col < tiling->cols; col++) {
        for (size_t row = 0; row < tiling->rows; row++, cell++) {
            const uint8_t links = tiling->piece[cell] == TC_NO_PIECE ? 0 : tiling->links[cell];
            if (links & (TC_LINK_RIGHT | TC_LINK_DOWN))
                shades->of_piece[tiling->piece[cell]] =
                    (uint8_t)((links & TC_LINK_DOWN ? 2 : 0) + (row + col) % 2);
        }
    }
}

/* The shade that a cell's neighbour rules out for it, as a bit; or 0. */
static uint64_t shade_beside(const tc_shades *shades, const tc_tiling *tiling, size_t cell,
                             size_t neighbour)
{
    const uint32_t piece = tiling->piece[cell], other = tiling->piece[neighbour];
    return other < piece && (!shades->within_tiles || tiling->tile[other] == tiling->tile[piece])
               ? (uint64_t)1 << shades->of_piece[other]
               : 0;
}

/* The shades of the earlier pieces next to a cell. A tiling does not say which edges are joined, so
 * every join that a board could have counts. */
static uint64_t shades_around(const tc_shades *shades, const tc_tiling *tiling, size_t cell)
{
    const size_t rows = tiling->rows, cols = tiling->cols, sheet = rows * cols;
    const size_t row = cell % rows, col = cell / rows % cols, layer = cell / sheet;
    const size_t top = cell - row, span = (cols - 1) * rows;
    const size_t twisted = (col ? top - span : top + span) + rows - 1 - row;
    const size_t around[] = {row ? cell - 1 : top + rows - 1,
                             row + 1 < rows ? cell + 1 : top,
                             col ? cell - rows : cell + span,
                             col + 1 < cols ? cell + rows : cell - span,
                             layer ? cell - sheet : cell,
                             layer + 1 < tiling->layers ? cell + sheet : cell,
                             !col || col + 1 == cols ? twisted : cell};
    uint64_t taken = 0;
    for (size_t i = 0; i < sizeof around / sizeof *around; i++)
        taken |= shade_beside(shades, tiling, cell, around[i]);
    return taken;
}

static uint64_t shades_around_hexagon(const tc_shades *shades, const tc_tiling *tiling, size_t cell)
{
    static const int steps[6][2] = {{0, 2}, {0, -2}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}};
    uint64_t taken = 0;
    for (size_t i = 0; i < 6; i++) {
        const size_t row = cell % tiling->rows + (size_t)steps[i][0],
                     col = cell / tiling->rows + (size_t)steps[i][1];
        if (row < tiling->rows && col < tiling->cols)
            taken |= shade_beside(shades, tiling, cell, col * tiling->rows + row);
    }
    return taken;
}

tc_status tc_shades_link(tc_shades *shades, const tc_tiling *tiling, tc_error *error)
{
    const size_t volume = tc_tiling_volume(tiling);
    uint32_t *first =
        tc_grow(shades->first, &shades->link_capacity, tiling->pieces + volume, sizeof *first);
    if (!first)
        return tc_out_of_memory(error);
    shades->first = first;
    shades->next = first + tiling->pieces;
    memset(first, 0xff, tiling->pieces * sizeof *first);
    for (uint32_t cell = (uint32_t)volume; cell-- > 0;)
        if (tiling->piece[cell] != TC_NO_PIECE) {
            shades->next[cell] = first[tiling->piece[cell]];
            first[tiling->piece[cell]] = cell;
        }
    return TC_OK;
}

tc_status tc_shades_find(tc_shades *shades, const tc_tiling *tiling, tc_shading shading,
                         tc_error *error)
{
    uint8_t *of_piece = tc_grow(shades->of_piece, &shades->piece_capacity, tiling->pieces, 1);
    if (!of_piece)
        return tc_out_of_memory(error);
    shades->of_piece = of_piece;
    if (tiling->pieces && shading == TC_SHADE_BY_DIRECTION)
        shade_by_direction(shades, tiling);
    if (!tiling->pieces || shading == TC_SHADE_BY_DIRECTION)
        return TC_OK;
    TC_TRY(tc_shades_link(shades, tiling, error));
    for (size_t piece = 0; piece < tiling->pieces; piece++) {
        uint64_t taken = 0;
        for (uint32_t cell = shades->first[piece]; cell != UINT32_MAX; cell = shades->next[cell])
            taken |= shading == TC_SHADE_BY_HEXAGONS ? shades_around_hexagon(shades, tiling, cell)
                                                     : shades_around(shades, tiling, cell);
        of_piece[piece] = (uint8_t)(__builtin_ctzll(~taken) % TC_SHADES);
    }
    return TC_OK;
}

void tc_shades_clear(tc_shades *shades)
{
    tc_free(shades->of_piece);
    tc_free(shades->first);
    *shades = (tc_shades){0};
}
