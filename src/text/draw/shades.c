/* Gives each piece of a tiling a shade, for its colour, and a letter. A piece may take its tile's
 * letter. Where copies touch, they go on to the letter's other case, and then to spare characters.
 */
#include "text/draw/draw.h"

enum { CAPITALS = 26, CASE_BIT = 0x20 };

/* ---- The letters of the tiles ---- */

/* Only letters and digits serve, since they show as one character and JSON need not escape them. */
static bool claim(tc_sheet *sheet, size_t tile, size_t shade, char letter)
{
    if (!(tc_is_letter((uint8_t)letter) || tc_is_digit(letter)) || sheet->taken[(uint8_t)letter])
        return false;
    sheet->taken[(uint8_t)letter] = true;
    sheet->of_tile[tile][shade] = letter;
    return true;
}

/* Whether a tile has a shape of another. */
static bool has_twin(const tc_tiles *tiles, const tc_tile *a)
{
    for (const tc_tile *b = tiles->tiles; b < tiles->tiles + tiles->count; b++)
        for (size_t i = 0; a != b && a->area == b->area && i < a->shape_count; i++)
            for (size_t j = 0; j < b->shape_count; j++)
                if (tc_shape_compare(&a->shapes[i], &b->shapes[j], a->area) == 0)
                    return true;
    return false;
}

/* A tile's own letter is the first of its name, if the user gave that or it is like F5. */
void tc_sheet_letter_tiles(tc_sheet *sheet, bool by_name)
{
    const tc_tiles *tiles = &sheet->task.tiles;
    if (tiles->count > TC_SHADES || (tiles->count == 1 && tiles->tiles->max_copies > 1))
        return;
    for (size_t t = 0; t < tiles->count; t++) {
        const tc_tile *tile = &tiles->tiles[t];
        const bool is_short = *tile->name >= 'A' && *tile->name <= 'Z' && strlen(tile->name) <= 2;
        by_name &= (tile->named || is_short) && claim(sheet, t, 0, *tile->name);
        sheet->tells_tiles |= tile->named && has_twin(tiles, tile);
    }
    for (size_t t = 0; t < tiles->count; t++)
        if (sheet->of_tile[t][0] && tiles->tiles[t].max_copies > 1)
            claim(sheet, t, 1, (char)(sheet->of_tile[t][0] ^ CASE_BIT));
    sheet->tells_tiles |= by_name;
}

/* ---- Shades ---- */

/* Dominoes that lie across have 0 and 1, and those that stand 2 and 3, by their parity. */
static void shade_by_direction(uint8_t *shades, const tc_tiling *tiling)
{
    for (size_t col = 0, cell = 0; col < tiling->cols; col++)
        for (size_t row = 0; row < tiling->rows; row++, cell++) {
            const uint8_t links = tiling->piece[cell] == TC_NO_PIECE ? 0 : tiling->links[cell];
            if (links & (TC_LINK_RIGHT | TC_LINK_DOWN))
                shades[tiling->piece[cell]] =
                    (uint8_t)((links & TC_LINK_DOWN ? 2 : 0) + (row + col) % 2);
        }
}

/* The cells next to one, and in place of any that is missing the cell itself. A tiling does not say
 * which edges are joined, so every join that a board of squares could have counts. */
static void find_neighbours(size_t around[7], const tc_tiling *tiling, size_t cell, bool hexagons)
{
    static const int steps[7][2] = {{0, 2}, {0, -2}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}};
    const size_t rows = tiling->rows, cols = tiling->cols, sheet = rows * cols;
    const size_t row = cell % rows, col = cell / rows % cols, layer = cell / sheet;
    const size_t top = cell - row, span = (cols - 1) * rows;
    const size_t twisted = (col ? top - span : top + span) + rows - 1 - row;
    const size_t of_square[] = {row ? cell - 1 : top + rows - 1,
                                row + 1 < rows ? cell + 1 : top,
                                col ? cell - rows : cell + span,
                                col + 1 < cols ? cell + rows : cell - span,
                                layer ? cell - sheet : cell,
                                layer + 1 < tiling->layers ? cell + sheet : cell,
                                !col || col + 1 == cols ? twisted : cell};
    memcpy(around, of_square, sizeof of_square);
    for (size_t i = 0; hexagons && i < 7; i++) {
        const size_t r = row + (size_t)steps[i][0], c = col + (size_t)steps[i][1];
        around[i] = r < rows && c < cols ? c * rows + r : cell;
    }
}

/* Touching pieces differ, until one touches every shade; or just touching copies of one tile. */
static void shade_by_neighbours(uint8_t *shades, const tc_sheet *sheet, bool within_tiles)
{
    const tc_tiling *tiling = sheet->tiling;
    for (size_t piece = 0; piece < tiling->pieces; piece++) {
        uint64_t taken = 0;
        for (uint32_t cell = sheet->first[piece]; cell != UINT32_MAX; cell = sheet->next[cell]) {
            size_t around[7];
            find_neighbours(around, tiling, cell,
                            sheet->task.board.lattice == TC_LATTICE_HEXAGONAL);
            for (size_t i = 0; i < 7; i++) {
                const uint32_t other = tiling->piece[around[i]];
                if (other < piece && (!within_tiles || tiling->tile[other] == tiling->tile[piece]))
                    taken |= (uint64_t)1 << shades[other];
            }
        }
        shades[piece] = (uint8_t)(__builtin_ctzll(~taken) % TC_SHADES);
    }
}

/* ---- Letters ---- */

/* Touching pieces differ, and no character ever serves two tiles. False if there are too few. */
static bool letter_by_tiles(char *letters, tc_sheet *sheet)
{
    shade_by_neighbours((uint8_t *)letters, sheet, true);
    for (size_t piece = 0; piece < sheet->tiling->pieces; piece++) {
        const size_t tile = sheet->tiling->tile[piece], shade = (size_t)letters[piece];
        const char *spare = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0";
        while (!sheet->of_tile[tile][shade] && *spare)
            claim(sheet, tile, shade, *spare++);
        if (!(letters[piece] = sheet->of_tile[tile][shade]))
            return false;
    }
    return true;
}

tc_status tc_sheet_mark_pieces(tc_sheet *sheet, tc_error *error)
{
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    const tc_tiling *tiling = sheet->tiling;
    const size_t pieces = tiling->pieces, volume = tc_tiling_volume(tiling);
    const bool svg = sheet->out.format == TC_FORMAT_SVG;
    const bool graph = sheet->task.board.lattice == TC_LATTICE_NONE;
    /* While there are enough capitals, each piece has its own. */
    const bool by_neighbours = !svg && !tiling->dominoes && (sheet->colour || pieces > CAPITALS);
    const bool linked = graph || by_neighbours || sheet->tells_tiles;
    if (!TC_RESERVE(sheet->shades, sheet->shade_capacity, 2 * pieces) ||
        (linked && !TC_RESERVE(sheet->first, sheet->link_capacity, pieces + volume)))
        return tc_out_of_memory(error);
    if (linked) {
        sheet->next = sheet->first + pieces;
        memset(sheet->first, 0xff, pieces * sizeof *sheet->first);
    }
    for (uint32_t cell = linked ? (uint32_t)volume : 0; cell-- > 0;)
        if (tiling->piece[cell] != TC_NO_PIECE) {
            sheet->next[cell] = sheet->first[tiling->piece[cell]];
            sheet->first[tiling->piece[cell]] = cell;
        }
    if (graph)
        return TC_OK;
    if (by_neighbours)
        shade_by_neighbours(sheet->shades, sheet, false);
    else if (tiling->dominoes && pieces && (svg || sheet->colour))
        shade_by_direction(sheet->shades, tiling);
    sheet->letters = (char *)sheet->shades + pieces;
    if (sheet->tells_tiles && letter_by_tiles(sheet->letters, sheet))
        return TC_OK;
    sheet->letters = svg || tiling->dominoes ? NULL : sheet->letters;
    for (size_t piece = 0; sheet->letters && piece < pieces; piece++)
        sheet->letters[piece] = alphabet[pieces > CAPITALS ? sheet->shades[piece] : piece];
    return TC_OK;
}
