/* A piece takes its tile's letter. Where copies touch, they go on to the letter's other case, and
 * then to spare characters. */
#include "text/draw/draw.h"

#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "problem/task.h"

enum { CASE_BIT = 0x20 };

struct tc_piece_letters {
    char of_tile[TC_SHADES][TC_SHADES]; /* by shade; 0 until it is needed */
    bool taken[UINT8_MAX + 1];
    tc_shades shades;
};

/* The first of its name, if the user gave that or it is like F5; or else 0. */
static char own_letter(const tc_tile *tile)
{
    const char first = tile->name[0];
    if (tile->named || (first >= 'A' && first <= 'Z' && strlen(tile->name) <= 2))
        return first;
    return '\0';
}

/* Whether a named tile has a shape of another. */
static bool has_twins(const tc_tiles *tiles)
{
    const tc_tile *end = TC_END(tiles->tiles, tiles->count);
    for (const tc_tile *a = tiles->tiles; a != end; a++)
        for (const tc_tile *b = tiles->tiles; a->named && b != end; b++)
            for (size_t i = 0; a != b && a->area == b->area && i < a->shape_count; i++)
                for (size_t j = 0; j < b->shape_count; j++)
                    if (tc_shape_compare(&a->shapes[i], &b->shapes[j], a->area) == 0)
                        return true;
    return false;
}

static bool claim(tc_piece_letters *letters, size_t tile, size_t shade, char character)
{
    if (!character || letters->taken[(uint8_t)character])
        return false;
    letters->taken[(uint8_t)character] = true;
    letters->of_tile[tile][shade] = character;
    return true;
}

static bool claim_spare(tc_piece_letters *letters, size_t tile, size_t shade)
{
    for (const char *at = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0"; *at;
         at++)
        if (claim(letters, tile, shade, *at))
            return true;
    return false;
}

tc_status tc_piece_letters_new(tc_piece_letters **letters, const tc_tiles *tiles, bool by_name,
                               tc_error *error)
{
    *letters = NULL;
    if (tiles->count > TC_SHADES || (tiles->count == 1 && tiles->tiles->max_copies > 1))
        return TC_OK;
    tc_piece_letters *fresh = tc_alloc_zero(1, sizeof *fresh);
    if (!fresh)
        return tc_out_of_memory(error);
    for (size_t t = 0; t < tiles->count; t++)
        by_name &= claim(fresh, t, 0, own_letter(&tiles->tiles[t]));
    for (size_t t = 0; t < tiles->count; t++)
        if (fresh->of_tile[t][0] && tiles->tiles[t].max_copies > 1)
            claim(fresh, t, 1, (char)(fresh->of_tile[t][0] ^ CASE_BIT));
    if (by_name || has_twins(tiles))
        *letters = fresh;
    else
        tc_free(fresh);
    return TC_OK;
}

void tc_piece_letters_free(tc_piece_letters *letters)
{
    if (letters)
        tc_shades_clear(&letters->shades);
    tc_free(letters);
}

tc_status tc_letter_pieces(const char **of_piece, tc_piece_letters *letters,
                           const tc_tiling *tiling, tc_shading shading, tc_error *error)
{
    *of_piece = NULL;
    letters->shades.within_tiles = true;
    TC_TRY(tc_shades_find(&letters->shades, tiling, shading, error));
    uint8_t *marks = letters->shades.of_piece;
    for (size_t piece = 0; piece < tiling->pieces; piece++) {
        const size_t tile = tiling->tile[piece];
        if (!letters->of_tile[tile][marks[piece]] && !claim_spare(letters, tile, marks[piece]))
            return TC_OK;
        marks[piece] = (uint8_t)letters->of_tile[tile][marks[piece]];
    }
    *of_piece = (const char *)marks;
    return TC_OK;
}
