/* Reads weights and statistics: which pieces each is about, and its value for them. */
#include "text/read/problem_reader.h"

#include "base/memory.h"

static bool is_tile_name(const tc_problem *problem, tc_span text)
{
    for (size_t i = 0; i < problem->tiles.count; i++) {
        const tc_tile_item *item = &problem->tiles.items[i];
        if (item->named && strlen(item->name) == tc_span_length(text) &&
            memcmp(item->name, text.start, tc_span_length(text)) == 0)
            return true;
    }
    return false;
}

/* Reads a list of tiles, among which may be the names that --tiles gave. */
static tc_status read_chosen_tiles(tc_tile_list *list, const tc_problem *problem, tc_span text,
                                   const tc_orient *orient, const tc_picture_style *style,
                                   tc_error *error)
{
    *list = (tc_tile_list){problem->tiles.lattice, problem->tiles.solid};
    for (bool more = true; more;) {
        tc_span word;
        more = tc_take_item(&word, &text);
        tc_tile_item name = {.kind = TC_TILES_NAME, .is_oriented = true, .most = {TC_UNLIMITED}};
        tc_copy_tile_name(name.name, word.start, tc_span_length(word));
        TC_TRY(is_tile_name(problem, word) ? tc_tile_list_add(list, &name, error)
                                           : tc_read_tiles(list, word, orient, style, error));
    }
    for (size_t i = 0; i < list->count; i++)
        if (tc_item_is_limited(&list->items[i]))
            return tc_fail(error, TC_INVALID, "a number of copies belongs in --tiles");
    return TC_OK;
}

static tc_status choose_pieces(tc_measure *measure, const tc_problem *problem, tc_span text,
                               const tc_orient *orient, const tc_picture_style *style,
                               tc_error *error)
{
    if (!tc_find_statistic_word(&measure->chosen, text)) {
        measure->chosen = TC_CHOSEN_TILES;
        TC_TRY(read_chosen_tiles(&measure->tiles, problem, text, orient, style, error));
    } else if (measure->chosen >= TC_CHOSEN_HORIZONTAL &&
               (problem->board.lattice != TC_LATTICE_SQUARE ||
                (measure->chosen == TC_CHOSEN_CROSSINGS && problem->board.solid))) {
        return tc_fail(error, TC_INVALID, "%s has a meaning only on a flat board of squares",
                       tc_span_quote(text).text);
    }
    return tc_problem_check_measure(problem, measure, error);
}

enum { OF_PIECE = TC_OF_FAMILY | TC_OF_PLACE | TC_OF_SIZE };

tc_status tc_read_weight(tc_measure *weight, const tc_problem *problem, const char *text,
                         const tc_orient *orient, const tc_picture_style *style, tc_error *error)
{
    tc_span tiles = tc_span_of(text), value;
    if (tc_take_suffix(&value, &tiles))
        TC_TRY(choose_pieces(weight, problem, tiles, orient, style, error));
    if (weight->chosen == TC_CHOSEN_CROSSINGS)
        return tc_fail(error, TC_INVALID,
                       "only pieces have weights; --by crossings gives the whole table");
    return tc_read_placed_expression(&weight->value, problem, value, OF_PIECE, error);
}

tc_status tc_read_statistic(tc_measure *statistic, const tc_problem *problem, const char *text,
                            const tc_orient *orient, const tc_picture_style *style, tc_error *error)
{
    const tc_span whole = tc_span_trim(tc_span_of(text));
    tc_span parts[TC_AXES], first, rest = whole;
    tc_take_item(&first, &rest);
    const tc_span word = {whole.start, whole.start + tc_name_length(whole)};
    if (tc_find_statistic_word(&(tc_chosen){0}, whole) || is_tile_name(problem, first))
        return choose_pieces(statistic, problem, whole, orient, style, error);
    if (tc_read_placed_expression(&statistic->value, problem, whole, OF_PIECE, error) == TC_OK)
        return TC_OK;
    /* Tiles have an x between their sides, or start with a word that no expression has. */
    const bool of_tiles = *whole.start == '@' || tc_span_split_sizes(parts, whole) > 1 ||
                          (tc_span_length(word) > 1 && !tc_is_reserved_word(word));
    return of_tiles && !statistic->value
               ? choose_pieces(statistic, problem, whole, orient, style, error)
               : TC_INVALID;
}
