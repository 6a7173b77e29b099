/* Reads lists of tiles: those of --tiles, and those that a weight or a statistic is about.
 * An item of a list is [NAME=]TILES[:ORIENT][:COPIES]. */
#include "text/read/problem_reader.h"

#include <stdio.h>

/* In the order of tc_orient; and of tc_chosen, but for TC_CHOSEN_TILES, which no word is. */
static const char *const orients[] = {"all", "rotate", "fixed", NULL};
static const char *const statistics[] = {"pieces",   "pieces",    "horizontal",
                                         "vertical", "crossings", NULL};

tc_status tc_read_orient(tc_orient *orient, const char *name, tc_error *error)
{
    *orient = tc_find_word(tc_span_of(name), orients);
    if (orients[*orient])
        return TC_OK;
    return tc_fail(error, TC_INVALID, "--orient takes all, rotate or fixed, not %s",
                   tc_quote(name).text);
}

tc_status tc_read_copies(tc_tile_item *item, tc_span text, tc_arena *arena, tc_error *error)
{
    tc_span least, most = text;
    const bool is_range = tc_span_cut(&least, &most, "..");
    TC_TRY(tc_read_quantity(&item->least, least, arena, error));
    TC_TRY(tc_read_quantity(&item->most, is_range ? most : least, arena, error));
    if (!item->most.expression &&
        (item->most.constant == TC_UNLIMITED || item->least.constant > item->most.constant))
        return tc_fail(error, TC_INVALID, "%s does not rise, or passes the limit",
                       tc_span_quote(text).text);
    return TC_OK;
}

size_t tc_name_length(tc_span text)
{
    const char *at = text.start;
    while (at < text.end &&
           (tc_is_letter((uint8_t)*at) || (at > text.start && (tc_is_digit(*at) || *at == '_'))))
        at++;
    return (size_t)(at - text.start);
}

tc_status tc_name_tile(tc_tile_item *item, tc_span name, tc_error *error)
{
    /* N is also a pentomino, and inside an expression it still means n. */
    const bool taken = (tc_is_reserved_word(name) && *name.start != 'N') ||
                       statistics[tc_find_word(name, statistics)];
    if (taken || tc_span_length(name) >= sizeof item->name)
        return tc_fail(error, TC_INVALID, "no tile may be named %s: %s", tc_span_quote(name).text,
                       taken ? "a variable, function or statistic has that name"
                             : "a name has at most 31 characters");
    tc_copy_tile_name(item->name, name.start, tc_span_length(name));
    item->named = true;
    return TC_OK;
}

/* ---- The tiles themselves ---- */

static tc_status read_block(tc_tile_item *item, const tc_tile_list *list, tc_span text,
                            tc_error *error)
{
    const tc_quoted quoted = tc_span_quote(text);
    tc_span parts[TC_AXES];
    const size_t count = tc_span_split_sizes(parts, text), letters = tc_name_length(parts[0]);
    if (count < 2 || count > TC_AXES || !tc_span_length(parts[0]) ||
        (letters ? !tc_is_reserved_word((tc_span){text.start, text.start + letters})
                 : !strchr("0123456789(-", *text.start)))
        return tc_fail(error, TC_INVALID,
                       "unknown tile %s; the tiles are AxB, AxBxC, monomino, domino, I3 L3, I4 O4 "
                       "T4 S4 Z4 L4 J4, F5 I5 L5 N5 P5 T5 U5 V5 W5 X5 Y5 Z5, trominoes, "
                       "tetrominoes, pentominoes, hexominoes, squares, bars, rectangles, cubes, "
                       "soma, polyforms(K), bar(K), triangle(K) and @FILE",
                       quoted.text);
    char name[160] = "";
    for (size_t axis = 0; axis < count; axis++) {
        const tc_quantity *side = &item->size[axis];
        const tc_status status =
            tc_read_quantity(&item->size[axis], parts[axis], list->arena, error);
        if (status != TC_OK)
            return tc_fail(error, status, "the tile %s: %s", quoted.text,
                           error ? error->message : "");
        if (!side->expression && !side->constant)
            return tc_fail(error, TC_INVALID,
                           "the tile %s has no cells; each side must be 1 or more", quoted.text);
        char *end = stpcpy(name + strlen(name), axis ? "x" : "");
        if (side->expression)
            snprintf(end, 32, "%.*s", (int)tc_span_length(parts[axis]), parts[axis].start);
        else
            snprintf(end, 32, "%" PRIu64, (uint64_t)side->constant);
    }
    if ((item->size[TC_LAYER].expression || item->size[TC_LAYER].constant > 1) && !list->solid)
        return tc_fail(error, TC_INVALID,
                       "the tile %s is solid and the board is flat; give a box, such as 4x4x4",
                       quoted.text);
    item->kind = TC_TILES_BLOCK;
    tc_copy_tile_name(item->name, name, strlen(name));
    return TC_OK;
}

/* The K of a word that stands for polyforms(K), such as "hexiamonds"; or else 0. */
static unsigned find_polyform_area(const tc_tile_list *list, tc_span text)
{
    static const char *const of_cubes[] = {"tricubes", "tetracubes", "pentacubes", "hexacubes",
                                           NULL};
    static const char *const sets[][9] = {
        [TC_LATTICE_SQUARE] = {"heptominoes", "octominoes"},
        [TC_LATTICE_TRIANGULAR] = {"moniamonds", "diamonds", "triamonds", "tetriamonds",
                                   "pentiamonds", "hexiamonds", "heptiamonds", "octiamonds"},
        [TC_LATTICE_HEXAGONAL] = {"monohexes", "dihexes", "trihexes", "tetrahexes", "pentahexes",
                                  "hexahexes", "heptahexes", "octahexes"}};
    const char *const *words = list->solid ? of_cubes : sets[list->lattice];
    const unsigned place = tc_find_word(text, words), least = list->solid ? 3 : 7;
    if (!words[place])
        return 0;
    return place + (list->lattice == TC_LATTICE_SQUARE ? least : 1);
}

/* The words that are one item. TC_UNSUPPORTED for any other. */
static tc_status read_kind(tc_tile_item *item, const tc_tile_list *list, tc_span text,
                           tc_error *error)
{
    static const char *const small[] = {"monomino", "monominoes", "domino", "dominoes",
                                        "lozenge",  "lozenges",   NULL};
    /* In the order of tc_tile_kind, from TC_TILES_BAR. */
    static const char *const kinds[] = {"bar",   "triangle", "polyforms",  "squares",
                                        "cubes", "bars",     "rectangles", NULL};
    const tc_span word = {text.start, text.start + tc_name_length(text)},
                  rest = tc_span_trim((tc_span){word.end, text.end});
    const bool staggered = tc_lattice_is_staggered(list->lattice);
    const unsigned spelling = tc_find_word(text, small), kind = tc_find_word(word, kinds);
    tc_copy_tile_name(item->name, text.start, tc_span_length(text));
    if (small[spelling]) {
        const bool is_domino = spelling >= 2;
        stpcpy(item->name, is_domino ? "domino" : "monomino");
        item->kind = staggered ? TC_TILES_BAR : TC_TILES_BLOCK;
        item->size[!staggered].constant = 1 + is_domino;
        return TC_OK;
    }
    if (list->lattice == TC_LATTICE_NONE)
        return tc_fail(error, TC_INVALID,
                       "%s cannot lie on a graph, whose tiles are monomino and domino",
                       tc_span_quote(text).text);
    const unsigned area = find_polyform_area(list, text);
    item->kind = area ? TC_TILES_POLYFORMS : TC_TILES_BAR + kind;
    if (area) {
        item->size[0].constant = area;
        return TC_OK;
    }
    const bool sized = item->kind < TC_TILES_SQUARES;
    if (staggered && !sized)
        return tc_fail(error, TC_INVALID,
                       "%s is no tile of this lattice, which has monomino, domino, bar(K), "
                       "triangle(K), polyforms(K) and @FILE",
                       tc_span_quote(text).text);
    if (!kinds[kind] || (!sized && tc_span_length(rest)))
        return TC_UNSUPPORTED;
    if ((item->kind == TC_TILES_TRIANGLE && !staggered) ||
        (item->kind == TC_TILES_CUBES && !list->solid))
        return tc_fail(error, TC_INVALID, "%s needs %s", tc_span_quote(text).text,
                       sized ? "--lattice triangular or hexagonal" : "a box, such as 4x4x4");
    if (!sized) {
        stpcpy(item->name, kinds[kind]);
        return TC_OK;
    }
    if (tc_span_length(rest) < 2 || *rest.start != '(' || rest.end[-1] != ')')
        return tc_fail(error, TC_INVALID, "%s needs its size, as in %s(3)",
                       tc_span_quote(text).text, kinds[kind]);
    TC_TRY(
        tc_read_quantity(item->size, (tc_span){rest.start + 1, rest.end - 1}, list->arena, error));
    if (!item->size[0].expression && !item->size[0].constant)
        return tc_fail(error, TC_INVALID, "the tile %s has no cells; its size must be 1 or more",
                       tc_span_quote(text).text);
    return TC_OK;
}

static tc_status read_file(tc_tile_list *list, tc_span name, const tc_tile_item *blank,
                           const tc_problem_reader *reader)
{
    tc_error *error = reader->error;
    if (!tc_span_length(name))
        return tc_fail(error, TC_INVALID, "@ needs the name of a file of tiles, as in @tiles.txt");
    if (*name.start == '{' && name.end[-1] == '}')
        return tc_read_inline_tiles(list, (tc_span){name.start + 1, name.end - 1}, blank, error);
    TC_SCOPED(tc_free_at) char *path = tc_span_duplicate(name);
    TC_SCOPED(tc_lines_free_at) tc_lines *lines = NULL;
    TC_TRY(path ? tc_lines_open(&lines, path, error) : tc_out_of_memory(error));
    return tc_read_drawn_tiles(list, lines, blank, &reader->style, error);
}

static bool is_file(tc_span text)
{
    return tc_span_length(text) && *text.start == '@';
}

static tc_status read_bare_item(tc_tile_list *list, tc_span text, const tc_tile_item *blank,
                                const tc_problem_reader *reader)
{
    if (is_file(text) && list->lattice != TC_LATTICE_NONE)
        return read_file(list, (tc_span){text.start + 1, text.end}, blank, reader);
    tc_tile_item item = *blank;
    tc_status status = read_kind(&item, list, text, reader->error);
    if (status == TC_UNSUPPORTED &&
        (status = tc_add_polyominoes(list, text, blank, reader->error)) != TC_UNSUPPORTED)
        return status;
    TC_TRY(status == TC_UNSUPPORTED ? read_block(&item, list, text, reader->error) : status);
    return tc_tile_list_add(list, &item, reader->error);
}

/* ---- An item ---- */

/* Splits a text at its last colon. Without one, it is false and all the text is the suffix. */
static bool split_suffix(tc_span *head, tc_span *suffix, tc_span text)
{
    *suffix = (tc_span){text.end, text.end};
    while (suffix->start > text.start && suffix->start[-1] != ':')
        suffix->start--;
    if (suffix->start == text.start)
        return false;
    *head = tc_span_trim((tc_span){text.start, suffix->start - 1});
    *suffix = tc_span_trim(*suffix);
    return true;
}

/* Takes :COPIES off the text, if it has that. A file's name may have colons of its own. */
static tc_status take_copies(tc_tile_item *copies, tc_span *text, tc_span whole, tc_arena *arena,
                             tc_error *error)
{
    tc_span head, suffix;
    tc_tile_item given = *copies;
    tc_error cause = {""};
    if (!split_suffix(&head, &suffix, *text) || orients[tc_find_word(suffix, orients)])
        return TC_OK;
    const tc_status status = tc_read_copies(&given, suffix, arena, &cause);
    const bool has_place = strstr(cause.message, "(at character");
    if (status == TC_OK) {
        *copies = given;
        *text = head;
    } else if (status != TC_INVALID) {
        return tc_fail(error, status, "%s", cause.message);
    } else if (!is_file(*text) || (tc_span_length(suffix) && tc_is_digit(*suffix.start))) {
        return tc_fail(error, status,
                       "%s needs a number of copies below 2^64-1 after the colon, as in L3:2, or a "
                       "rising range, as in L3:0..2%s%s",
                       tc_span_quote(whole).text, has_place ? ": " : "",
                       has_place ? cause.message : "");
    }
    return TC_OK;
}

static bool is_same_constant(tc_quantity a, tc_quantity b)
{
    return !a.expression && !b.expression && a.constant == b.constant;
}

/* Gives one of an item's tiles the copies that the item has. */
static tc_status give_copies(tc_tile_item *item, const tc_tile_item *copies, bool from_file,
                             tc_span whole, tc_error *error)
{
    if (from_file && tc_item_is_limited(item) &&
        !(is_same_constant(copies->least, item->least) &&
          is_same_constant(copies->most, item->most)))
        return tc_fail(error, TC_INVALID,
                       "%s gives a number of copies, and the heading of %s in that file gives "
                       "another; keep one",
                       tc_span_quote(whole).text, item->name);
    item->least = copies->least;
    item->most = copies->most;
    if (item->kind >= TC_TILES_SQUARES && (item->least.constant || item->least.expression))
        return tc_fail(error, TC_INVALID,
                       "no board holds a %s of every size; %s:0..%" PRIu64
                       " makes each size optional",
                       item->kind == TC_TILES_SQUARES ? "square" : "tile", item->name,
                       (uint64_t)item->most.constant);
    return TC_OK;
}

static tc_status read_item(tc_tile_list *list, tc_span whole, const tc_problem_reader *reader)
{
    tc_error *error = reader->error;
    tc_tile_item blank = {
        .orient = reader->orient, .most = {TC_UNLIMITED}, .size = {{1}, {1}, {1}}};
    tc_tile_item copies = blank;
    const tc_span name = {whole.start, whole.start + tc_name_length(whole)};
    const tc_span after = tc_span_trim((tc_span){name.end, whole.end});
    const bool named = tc_span_length(name) && tc_span_length(after) > 1 && after.start[0] == '=' &&
                       after.start[1] != '=';
    tc_span text = named ? tc_span_trim((tc_span){after.start + 1, after.end}) : whole, head,
            suffix;
    TC_TRY(take_copies(&copies, &text, whole, list->arena, error));
    if (split_suffix(&head, &suffix, text) && orients[tc_find_word(suffix, orients)]) {
        blank.orient = tc_find_word(suffix, orients);
        blank.is_oriented = true;
        text = head;
    }
    if (list->lattice == TC_LATTICE_NONE && blank.orient != TC_ORIENT_ALL)
        return tc_fail(error, TC_INVALID, "a tile on a graph has no orientation");
    if ((blank.is_oriented || list->is_oriented) && blank.orient == TC_ORIENT_ALL &&
        tc_span_is(text, "soma"))
        return tc_fail(error, TC_INVALID,
                       "the Soma pieces are never mirrored, so neither :all nor --orient all can "
                       "apply to them; write soma:rotate");
    const size_t first = list->count;
    TC_TRY(read_bare_item(list, text, &blank, reader));
    for (tc_tile_item *item = list->items + first; item < list->items + list->count; item++) {
        if (tc_item_is_limited(&copies))
            TC_TRY(give_copies(item, &copies, is_file(text), whole, error));
        TC_TRY(named ? tc_name_tile(item, name, error) : TC_OK);
    }
    return TC_OK;
}

/* ---- Lists ---- */

/* Takes the first item off a list, and returns whether more follow. */
static bool take_item(tc_span *item, tc_span *list)
{
    *list = tc_span_trim(*list);
    /* A file's name may have brackets that do not pair. */
    const bool more =
        is_file(*list) ? tc_span_cut(item, list, ",") : tc_span_cut_outside(item, list, ',');
    *item = tc_span_trim(*item);
    return more;
}

static bool is_tile_name(const tc_tile_list *tiles, tc_span text)
{
    for (size_t i = 0; i < tiles->count; i++)
        if (tiles->items[i].named && strlen(tiles->items[i].name) == tc_span_length(text) &&
            memcmp(tiles->items[i].name, text.start, tc_span_length(text)) == 0)
            return true;
    return false;
}

/* The list of a measure may also have the names that --tiles gave. */
static tc_status read_list(tc_tile_list *list, tc_span text, const tc_problem_reader *reader)
{
    const tc_tile_list *tiles = &reader->problem->tiles;
    tc_span word, rest = text;
    for (bool more = true; more;) {
        more = take_item(&word, &rest);
        if (!tc_span_length(word))
            return tc_fail(reader->error, TC_INVALID,
                           "a tile is missing in %s; write a list such as monomino,domino",
                           tc_span_quote(text).text);
        tc_tile_item name = {.kind = TC_TILES_NAME, .is_oriented = true, .most = {TC_UNLIMITED}};
        tc_copy_tile_name(name.name, word.start, tc_span_length(word));
        TC_TRY(list != tiles && is_tile_name(tiles, word)
                   ? tc_tile_list_add(list, &name, reader->error)
                   : read_item(list, word, reader));
    }
    reader->problem->rules_use |= tc_tile_list_uses(list);
    return TC_OK;
}

tc_status tc_read_tiles(const char *text, const tc_problem_reader *reader)
{
    return read_list(&reader->problem->tiles, tc_span_of(text), reader);
}

/* ---- Weights and statistics: which pieces each is about, and its value for them ---- */

enum { OF_PIECE = TC_OF_FAMILY | TC_OF_PLACE | TC_OF_SIZE };

static tc_status choose_pieces(tc_measure *measure, tc_span text, const tc_problem_reader *reader)
{
    const tc_problem *problem = reader->problem;
    const unsigned word = tc_find_word(text, statistics);
    measure->chosen = statistics[word] ? word : TC_CHOSEN_TILES;
    measure->tiles = problem->tiles;
    measure->tiles.count = 0;
    if (measure->chosen == TC_CHOSEN_TILES)
        TC_TRY(read_list(&measure->tiles, text, reader));
    for (size_t i = 0; i < measure->tiles.count; i++)
        if (tc_item_is_limited(&measure->tiles.items[i]))
            return tc_fail(reader->error, TC_INVALID, "a number of copies belongs in --tiles");
    if (measure->chosen >= TC_CHOSEN_HORIZONTAL &&
        (problem->board.lattice != TC_LATTICE_SQUARE ||
         (measure->chosen == TC_CHOSEN_CROSSINGS && problem->board.solid)))
        return tc_fail(reader->error, TC_INVALID,
                       "%s has a meaning only on a flat board of squares",
                       tc_span_quote(text).text);
    return tc_problem_check_measure(problem, measure, reader->error);
}

tc_status tc_read_weight(tc_measure *weight, const char *text, const tc_problem_reader *reader)
{
    tc_span tiles, value;
    if (split_suffix(&tiles, &value, tc_span_of(text)))
        TC_TRY(choose_pieces(weight, tiles, reader));
    if (weight->chosen == TC_CHOSEN_CROSSINGS)
        return tc_fail(reader->error, TC_INVALID,
                       "only pieces have weights; --by crossings gives the whole table");
    return tc_read_placed_expression(&weight->value, value, OF_PIECE, reader);
}

tc_status tc_read_statistic(tc_measure *statistic, const char *text,
                            const tc_problem_reader *reader)
{
    const tc_span whole = tc_span_trim(tc_span_of(text));
    const tc_span word = {whole.start, whole.start + tc_name_length(whole)};
    tc_span parts[TC_AXES], first, rest = whole;
    take_item(&first, &rest);
    if (statistics[tc_find_word(whole, statistics)] || is_tile_name(&reader->problem->tiles, first))
        return choose_pieces(statistic, whole, reader);
    const tc_status status = tc_read_placed_expression(&statistic->value, whole, OF_PIECE, reader);
    /* Tiles have an x between their sides, or start with a word that no expression has. */
    const bool of_tiles = is_file(whole) || tc_span_split_sizes(parts, whole) > 1 ||
                          (tc_span_length(word) > 1 && !tc_is_reserved_word(word));
    const bool is_unread = status == TC_INVALID && !statistic->value;
    return is_unread && of_tiles ? choose_pieces(statistic, whole, reader) : status;
}
