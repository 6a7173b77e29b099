/* Reads the values of --tiles, --orient and --by. */
#include "text/read/tile_list.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/error.h"
#include "base/memory.h"
#include "text/read/expression.h"
#include "text/read/picture.h"
#include "text/read/polyominoes.h"

tc_status tc_read_orient(tc_orient *orient, const char *name, tc_error *error)
{
    static const char *const names[] = {"all", "rotate", "fixed"};
    for (unsigned i = 0; i < sizeof names / sizeof *names; i++) {
        if (tc_span_is(tc_span_of(name), names[i])) {
            *orient = (tc_orient)i;
            return TC_OK;
        }
    }
    return tc_fail(error, TC_INVALID, "--orient takes all, rotate or fixed, not %s",
                   tc_span_quote(tc_span_of(name)).text);
}

/* Takes ":K" or ":J..K" off the end of an item. A file's name may have colons of its own. */
static tc_status read_copies(tc_tile_terms *terms, tc_span *item, tc_error *error)
{
    const tc_span whole = *item;
    tc_span least, most = {whole.end, whole.end};
    while (most.start > whole.start && most.start[-1] != ':')
        most.start--;
    *terms = (tc_tile_terms){NULL, 0, TC_UNLIMITED};
    if (most.start == whole.start ||
        (*whole.start == '@' && (most.start == most.end || !tc_is_digit(*most.start))))
        return TC_OK;
    *item = tc_span_trim((tc_span){whole.start, most.start - 1});
    if (!tc_span_cut(&least, &most, ".."))
        most = least;
    if (tc_read_uint64(&terms->min_copies, least, NULL) != TC_OK ||
        tc_read_uint64(&terms->max_copies, most, NULL) != TC_OK ||
        terms->min_copies > terms->max_copies || terms->max_copies == TC_UNLIMITED)
        return tc_fail(error, TC_INVALID,
                       "%s needs a number of copies below 2^64-1 after the colon, as in L3:2, or a "
                       "rising range, as in L3:0..2",
                       tc_span_quote(whole).text);
    return TC_OK;
}

static tc_status read_block(tc_tile_set *set, tc_span item, tc_tile_terms terms, tc_error *error)
{
    tc_span parts[TC_AXES];
    const size_t count = tc_span_split_sizes(parts, item);
    if (count < 2 || count > TC_AXES || !tc_span_length(parts[0]) ||
        !(tc_is_digit(*item.start) || strchr("(-", *item.start)))
        return tc_fail(error, TC_INVALID,
                       "unknown tile %s; the tiles are AxB, AxBxC, monomino, domino, I3 L3, I4 O4 "
                       "T4 S4 Z4 L4 J4, F5 I5 L5 N5 P5 T5 U5 V5 W5 X5 Y5 Z5, trominoes, "
                       "tetrominoes, pentominoes, hexominoes, squares and @FILE",
                       tc_span_quote(item).text);
    uint64_t extent[TC_AXES] = {1, 1, 1};
    for (size_t axis = 0; axis < count; axis++) {
        const tc_status status = tc_read_uint64(&extent[axis], parts[axis], error);
        if (status != TC_OK)
            return tc_fail(error, status, "the tile %s: %s", tc_span_quote(item).text,
                           error ? error->message : "");
    }
    if (!tc_box_volume(extent))
        return tc_fail(error, TC_INVALID, "the tile %s has no cells; each side must be 1 or more",
                       tc_span_quote(item).text);
    if (extent[TC_LAYER] > 1 && !set->solid)
        return tc_fail(error, TC_INVALID,
                       "the tile %s is solid and the board is flat; give a box, such as 4x4x4",
                       tc_span_quote(item).text);
    char name[72];
    const int length = snprintf(name, sizeof name, "%" PRIu64 "x%" PRIu64, extent[0], extent[1]);
    if (count == TC_AXES)
        snprintf(name + length, sizeof name - (size_t)length, "x%" PRIu64, extent[TC_LAYER]);
    terms.name = name;
    return tc_tile_set_add_block(set, extent, terms, error);
}

static tc_status read_file(tc_tile_set *set, tc_span name, const char *cells, tc_tile_terms terms,
                           tc_error *error)
{
    if (!tc_span_length(name))
        return tc_fail(error, TC_INVALID, "@ needs the name of a file of tiles, as in @tiles.txt");
    char *path = tc_span_duplicate(name);
    if (!path)
        return tc_out_of_memory(error);
    tc_lines *lines;
    tc_status status = tc_lines_open(&lines, path, error);
    if (status == TC_OK)
        status = tc_read_drawn_tiles(set, lines, cells, terms, error);
    tc_lines_free(lines);
    tc_free(path);
    return status;
}

static tc_status read_item(tc_tile_set *set, tc_span item, const char *cells, tc_error *error)
{
    tc_tile_terms terms;
    TC_TRY(read_copies(&terms, &item, error));
    if (tc_span_length(item) && *item.start == '@')
        return read_file(set, (tc_span){item.start + 1, item.end}, cells, terms, error);
    if (tc_span_is(item, "squares")) {
        if (terms.min_copies)
            return tc_fail(error, TC_INVALID,
                           "no board holds a square of every size; squares:0..%" PRIu64
                           " makes each size optional",
                           terms.max_copies);
        return tc_tile_set_add_squares(set, terms.max_copies, error);
    }
    const tc_status status = tc_add_polyominoes(set, item, terms, error);
    return status == TC_UNSUPPORTED ? read_block(set, item, terms, error) : status;
}

tc_status tc_read_tiles(tc_tile_set *set, const char *list, const char *cells, tc_error *error)
{
    tc_span item, rest = tc_span_of(list);
    for (bool more = true; more;) {
        more = tc_span_cut(&item, &rest, ",");
        item = tc_span_trim(item);
        if (!tc_span_length(item))
            return tc_fail(error, TC_INVALID,
                           "a tile is missing in %s; write a list such as monomino,domino",
                           tc_span_quote(tc_span_of(list)).text);
        TC_TRY(read_item(set, item, cells, error));
    }
    return TC_OK;
}

static bool has_copies(const tc_tile_set *set)
{
    bool limited = tc_tiles_are_limited(&set->tiles);
    for (size_t i = 0; i < set->block_count; i++)
        limited |= tc_tiles_are_limited(&(tc_tiles){.count = 1, .tiles = &set->blocks[i].tile});
    return limited || (set->squares && set->square_copies != TC_UNLIMITED);
}

tc_status tc_read_by(tc_tile_set *set, const char *by, const char *cells, tc_error *error)
{
    const bool horizontal = tc_span_is(tc_span_of(by), "horizontal");
    if (horizontal || tc_span_is(tc_span_of(by), "vertical")) {
        if (tc_tile_set_mark_domino(set, horizontal ? TC_COL : TC_ROW))
            return TC_OK;
        return tc_fail(error, TC_INVALID, "--by %s counts dominoes, and the tiles have no %s one",
                       by, by);
    }
    tc_tile_set chosen = {.orient = set->orient, .solid = set->solid};
    tc_status status = tc_read_tiles(&chosen, by, cells, error);
    if (status == TC_OK && has_copies(&chosen))
        status = tc_fail(error, TC_INVALID, "a number of copies belongs in --tiles");
    if (status == TC_OK)
        status = tc_tile_set_mark(set, &chosen, error);
    tc_tile_set_clear(&chosen);
    if (status != TC_OK && error)
        tc_set_message(error, "--by: %s", error->message);
    return status;
}
