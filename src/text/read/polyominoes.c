/* The polyominoes that have names, and the sets of all those of one size. */
#include "text/read/problem_reader.h"

#include <stdio.h>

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

tc_status tc_add_drawn_tile(tc_tile_list *list, const tc_spot *spots, size_t area,
                            const tc_tile_item *blank, tc_error *error)
{
    tc_tile_item item = *blank;
    item.area = area;
    if (!tc_shape_make(&item.shape, spots, area, list->lattice, list->arena))
        return tc_out_of_memory(error);
    if (item.shape.extent[TC_LAYER] > 1 && !list->solid)
        return tc_fail(error, TC_INVALID,
                       "%s is solid and the board is flat; give a box, such as 4x4x4", blank->name);
    return tc_tile_list_add(list, &item, error);
}

/* On a staggered lattice the first cell fixes which spots are even, and the rest must agree. */
static tc_status add_inline_tile(tc_tile_list *list, tc_span text, const tc_tile_item *blank,
                                 tc_error *error)
{
    static const struct {
        const char *cells, *marks, *example;
    } forms[] = {[TC_LATTICE_SQUARE] = {"#", "./|", "squares such as #./##"},
                 [TC_LATTICE_TRIANGULAR] = {"AV", "./", "triangles such as .A/AVA"},
                 [TC_LATTICE_HEXAGONAL] = {"#", "./", "hexagons such as .#/#.#"}};
    TC_TRY_SCRATCH(tc_spot, spots, tc_span_length(text), error);
    tc_spot at = {{0}};
    size_t area = 0;
    bool clear = true, odd = false;
    for (const char *c = text.start; c < text.end; c++) {
        if (strchr(forms[list->lattice].cells, *c)) {
            const bool is_odd =
                tc_lattice_is_staggered(list->lattice) && (at.at[0] + at.at[1] + (*c == 'V')) % 2;
            clear &= !area || is_odd == odd;
            odd = is_odd;
            spots[area++] = (tc_spot){{at.at[0], at.at[1] + odd, at.at[2]}};
        } else {
            clear &= strchr(forms[list->lattice].marks, *c) != NULL;
        }
        at.at[TC_COL]++;
        if (*c == '/')
            at = (tc_spot){{at.at[TC_ROW] + 1, 0, at.at[TC_LAYER]}};
        if (*c == '|')
            at = (tc_spot){{0, 0, at.at[TC_LAYER] + 1}};
    }
    if (!clear || !area)
        return tc_fail(error, TC_INVALID, "%s is not a tile of %s", tc_span_quote(text).text,
                       forms[list->lattice].example);
    return tc_add_drawn_tile(list, spots, area, blank, error);
}

tc_status tc_read_inline_tiles(tc_tile_list *list, tc_span text, const tc_tile_item *blank,
                               tc_error *error)
{
    tc_tile_item item = *blank;
    tc_span one;
    for (bool more = true; more;) {
        more = tc_span_cut(&one, &text, ";");
        tc_copy_tile_name(item.name, one.start, tc_span_length(one));
        TC_TRY(add_inline_tile(list, one, &item, error));
    }
    return TC_OK;
}

static tc_status add_mask(tc_tile_list *list, mask bits, const tc_tile_item *blank,
                          const char *name, tc_error *error)
{
    tc_spot spots[MAX_AREA];
    size_t area = 0;
    for (; bits; bits &= bits - 1)
        spots[area++] = (tc_spot){{__builtin_ctzll(bits) % SIDE, __builtin_ctzll(bits) / SIDE, 0}};
    tc_tile_item item = *blank;
    tc_copy_tile_name(item.name, name, strlen(name));
    return tc_add_drawn_tile(list, spots, area, &item, error);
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

/* The mirror image in the diagonal; or with `turning`, a quarter turn. */
static mask moved(mask shape, bool turning)
{
    mask image = 0;
    for (; shape; shape &= shape - 1) {
        const int row = __builtin_ctzll(shape) % SIDE, col = __builtin_ctzll(shape) / SIDE;
        image |= (mask)1 << (SIDE * (turning ? SIDE - 1 - row : row) + col);
    }
    return image >> __builtin_ctzll(image) / SIDE * SIDE;
}

/* Clears the entries that are this tile in some orientation, and returns whether there were any. */
static bool strike_out(mask *shapes, size_t count, mask shape, tc_orient orient, bool solid)
{
    /* In a box, a flat tile can be turned over. */
    const unsigned turns = orient == TC_ORIENT_ROTATE && !solid ? 4 : 8;
    bool found = false;
    for (unsigned turn = 1; turn <= (orient == TC_ORIENT_FIXED ? 1 : turns); turn++) {
        for (size_t i = 0; i < count; i++) {
            found |= shapes[i] == shape;
            shapes[i] = shapes[i] == shape ? 0 : shapes[i];
        }
        shape = moved(shape, turn != 4);
    }
    return found;
}

/* Those with letters come first. */
static tc_status add_all(tc_tile_list *list, int area, const char *singular, tc_tile_item item,
                         tc_error *error)
{
    mask shapes[MAX_SHAPES];
    const size_t count = list_fixed(shapes, area), first = list->count;
    item.is_oriented = true; /* the set is every shape, however its members turn */
    for (size_t i = 0; i < sizeof named / sizeof *named; i++)
        if (named[i].name[1] == '0' + area &&
            strike_out(shapes, count, mask_of(named[i].rows), item.orient, list->solid))
            TC_TRY(add_mask(list, mask_of(named[i].rows), &item, named[i].name, error));
    for (size_t i = 0; i < count; i++) {
        if (!shapes[i])
            continue;
        char name[sizeof item.name];
        snprintf(name, sizeof name, "%s %u", singular, (unsigned)(list->count - first + 1));
        TC_TRY(add_mask(list, shapes[i], &item, name, error));
        strike_out(shapes, count, shapes[i], item.orient, list->solid);
    }
    return TC_OK;
}

/* The last piece but one is the mirror image of the piece before it. */
static tc_status add_soma(tc_tile_list *list, const tc_tile_item *blank, tc_error *error)
{
    static const char *const pieces[][2] = {{"V", "##/#"},   {"L", "###/#"},   {"T", "###/.#"},
                                            {"Z", "##/.##"}, {"A", "##/#|.#"}, {"B", "##/#|/#"},
                                            {"P", "##/#|#"}};
    tc_tile_item item = *blank;
    item.orient = blank->orient == TC_ORIENT_FIXED ? TC_ORIENT_FIXED : TC_ORIENT_ROTATE;
    item.least.constant = item.most.constant = 1;
    if (!list->solid)
        return tc_fail(error, TC_INVALID, "soma needs a box, such as 3x3x3");
    for (size_t i = 0; i < sizeof pieces / sizeof *pieces; i++) {
        tc_copy_tile_name(item.name, pieces[i][0], strlen(pieces[i][0]));
        TC_TRY(add_inline_tile(list, tc_span_of(pieces[i][1]), &item, error));
    }
    return TC_OK;
}

tc_status tc_add_polyominoes(tc_tile_list *list, tc_span name, const tc_tile_item *blank,
                             tc_error *error)
{
    for (size_t i = 0; i < sizeof named / sizeof *named; i++)
        if (tc_span_is(name, named[i].name))
            return add_mask(list, mask_of(named[i].rows), blank, named[i].name, error);
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++)
        if (tc_span_is(name, sets[i].plural))
            return add_all(list, sets[i].area, sets[i].singular, *blank, error);
    return tc_span_is(name, "soma") ? add_soma(list, blank, error) : TC_UNSUPPORTED;
}
