/* The polyominoes that have names, and the sets of all those of one size. */
#include "text/read/polyominoes.h"

#include <stdio.h>

#include "base/error.h"

/* A shape within 8x8, touching the top and left: cell (row, col) is bit 8 * col + row. */
typedef uint64_t mask;

enum { SIDE = 8, MAX_AREA = 6, MAX_SHAPES = 216 };

#define TOP_ROW UINT64_C(0x0101010101010101)
#define LEFT_COLUMN UINT64_C(0xff)

static const struct {
    const char *name, *rows;
} named[] = {
    {"I3", "#/#/#"},      {"L3", "#/##"},      {"I4", "#/#/#/#"},   {"O4", "##/##"},
    {"T4", "###/.#"},     {"S4", ".##/##"},    {"Z4", "##/.##"},    {"L4", "#/#/##"},
    {"J4", ".#/.#/##"},   {"F5", ".##/##/.#"}, {"I5", "#/#/#/#/#"}, {"L5", "#/#/#/##"},
    {"N5", ".#/.#/##/#"}, {"P5", "##/##/#"},   {"T5", "###/.#/.#"}, {"U5", "#.#/###"},
    {"V5", "#/#/###"},    {"W5", "#/##/.##"},  {"X5", ".#/###/.#"}, {"Y5", ".#/##/.#/.#"},
    {"Z5", "##/.#/.##"},
};

static const struct {
    const char *plural, *singular;
    int area;
} sets[] = {{"trominoes", "tromino", 3},
            {"tetrominoes", "tetromino", 4},
            {"pentominoes", "pentomino", 5},
            {"hexominoes", "hexomino", 6}};

static mask mask_of(const char *rows)
{
    mask shape = 0;
    for (unsigned row = 0, col = 0; *rows; rows++) {
        shape |= (mask)(*rows == '#') << (SIDE * col + row);
        row += *rows == '/';
        col = *rows == '/' ? 0 : col + 1;
    }
    return shape;
}

static tc_status add_mask(tc_tile_set *set, mask bits, tc_tile_terms terms, tc_error *error)
{
    tc_point cells[MAX_AREA];
    tc_shape shape = {.cells = cells, .extent = {0, 0, 1}};
    size_t area = 0;
    for (; bits; bits &= bits - 1) {
        const uint64_t bit = (uint64_t)__builtin_ctzll(bits), row = bit % SIDE, col = bit / SIDE;
        cells[area++] = (tc_point){{row, col, 0}};
        shape.extent[TC_ROW] = row < shape.extent[TC_ROW] ? shape.extent[TC_ROW] : row + 1;
        shape.extent[TC_COL] = col + 1;
    }
    return tc_tile_set_add_shape(set, &shape, area, terms, error);
}

/* Appends each new way to add a cell to `shape`. */
static size_t grow(mask *shapes, size_t count, mask shape)
{
    shape <<= SIDE + 1;
    mask border = (shape << 1 | shape >> 1 | shape << SIDE | shape >> SIDE) & ~shape;
    for (; border; border &= border - 1) {
        mask grown = shape | (border & -border);
        grown >>= (grown & TOP_ROW ? 0 : 1) + (grown & LEFT_COLUMN ? 0 : SIDE);
        size_t i = 0;
        while (i < count && shapes[i] != grown)
            i++;
        if (i == count)
            shapes[count++] = grown;
    }
    return count;
}

/* Every polyomino of an area, each orientation apart. */
static size_t list_fixed(mask shapes[MAX_SHAPES], int area)
{
    size_t count = 1;
    shapes[0] = 1;
    for (int cells = 1; cells < area; cells++) {
        mask smaller[MAX_SHAPES];
        const size_t parents = count;
        memcpy(smaller, shapes, count * sizeof *shapes);
        count = 0;
        for (size_t i = 0; i < parents; i++)
            count = grow(shapes, count, smaller[i]);
    }
    return count;
}

/* Fills an empty set, in which unlimited repeats merge. Those with letters come first. */
static tc_status gather(tc_tile_set *distinct, int area, const char *singular, tc_error *error)
{
    tc_tile_terms terms = {NULL, 0, TC_UNLIMITED};
    for (size_t i = 0; i < sizeof named / sizeof *named; i++) {
        terms.name = named[i].name;
        if (__builtin_popcountll(mask_of(named[i].rows)) == area)
            TC_TRY(add_mask(distinct, mask_of(named[i].rows), terms, error));
    }
    mask shapes[MAX_SHAPES];
    const size_t count = list_fixed(shapes, area);
    for (size_t i = 0; i < count; i++) {
        char name[48];
        snprintf(name, sizeof name, "%s %zu", singular, distinct->tiles.count + 1);
        terms.name = name;
        TC_TRY(add_mask(distinct, shapes[i], terms, error));
    }
    return TC_OK;
}

static tc_status add_all(tc_tile_set *set, int area, const char *singular, tc_tile_terms terms,
                         tc_error *error)
{
    tc_tile_set distinct = {.orient = set->orient, .solid = set->solid};
    tc_status status = gather(&distinct, area, singular, error);
    for (size_t i = 0; i < distinct.tiles.count && status == TC_OK; i++) {
        const tc_tile *tile = &distinct.tiles.tiles[i];
        terms.name = tile->name;
        status = tc_tile_set_add_shape(set, tile->shapes, tile->area, terms, error);
    }
    tc_tile_set_clear(&distinct);
    return status;
}

tc_status tc_add_polyominoes(tc_tile_set *set, tc_span name, tc_tile_terms terms, tc_error *error)
{
    const bool domino = tc_span_is(name, "domino") || tc_span_is(name, "dominoes");
    if (domino || tc_span_is(name, "monomino") || tc_span_is(name, "monominoes")) {
        terms.name = domino ? "domino" : "monomino";
        return tc_tile_set_add_block(set, (uint64_t[]){1, domino ? 2 : 1, 1}, terms, error);
    }
    for (size_t i = 0; i < sizeof named / sizeof *named; i++) {
        terms.name = named[i].name;
        if (tc_span_is(name, named[i].name))
            return add_mask(set, mask_of(named[i].rows), terms, error);
    }
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++)
        if (tc_span_is(name, sets[i].plural))
            return add_all(set, sets[i].area, sets[i].singular, terms, error);
    return TC_UNSUPPORTED;
}
