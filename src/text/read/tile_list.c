/* An item of --tiles is [NAME=]TILES[:ORIENT][:COPIES]. Where one word stands for many tiles, its
 * orientation and copies are read again for each. */
#include "text/read/problem_reader.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"

static const char *const orients[] = {"all", "rotate", "fixed"};

static bool find_orient(tc_orient *orient, tc_span name)
{
    for (unsigned i = 0; i < sizeof orients / sizeof *orients; i++)
        if (tc_span_is(name, orients[i])) {
            *orient = (tc_orient)i;
            return true;
        }
    return false;
}

tc_status tc_read_orient(tc_orient *orient, const char *name, tc_error *error)
{
    if (find_orient(orient, tc_span_of(name)))
        return TC_OK;
    return tc_fail(error, TC_INVALID, "--orient takes all, rotate or fixed, not %s",
                   tc_span_quote(tc_span_of(name)).text);
}

tc_status tc_read_copies(tc_tile_item *item, tc_span text, tc_error *error)
{
    tc_span least, most = text;
    if (!tc_span_cut(&least, &most, ".."))
        most = least;
    tc_expression_free(item->least.expression);
    tc_expression_free(item->most.expression);
    item->most.expression = NULL;
    TC_TRY(tc_read_quantity(&item->least, least, error));
    TC_TRY(tc_read_quantity(&item->most, most, error));
    if (!item->most.expression &&
        (item->most.constant == TC_UNLIMITED || item->least.constant > item->most.constant))
        return tc_fail(error, TC_INVALID, "%s does not rise, or passes the limit",
                       tc_span_quote(text).text);
    return TC_OK;
}

size_t tc_name_length(tc_span text)
{
    const char *at = text.start;
    while (at < text.end && (((*at | 0x20) >= 'a' && (*at | 0x20) <= 'z') ||
                             (at > text.start && (tc_is_digit(*at) || *at == '_'))))
        at++;
    return (size_t)(at - text.start);
}

bool tc_find_statistic_word(tc_chosen *chosen, tc_span word)
{
    static const struct {
        const char *word;
        tc_chosen meaning;
    } words[] = {{"pieces", TC_CHOSEN_ALL},
                 {"horizontal", TC_CHOSEN_HORIZONTAL},
                 {"vertical", TC_CHOSEN_VERTICAL},
                 {"crossings", TC_CHOSEN_CROSSINGS}};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (tc_span_is(word, words[i].word)) {
            *chosen = words[i].meaning;
            return true;
        }
    return false;
}

tc_status tc_name_tile(tc_tile_item *item, tc_span name, tc_error *error)
{
    /* N is also a pentomino, and inside an expression it still means n. */
    const bool taken = (tc_is_reserved_word(name) && *name.start != 'N') ||
                       tc_find_statistic_word(&(tc_chosen){0}, name);
    if (taken || tc_span_length(name) >= sizeof item->name)
        return tc_fail(error, TC_INVALID, "no tile may be named %s: %s", tc_span_quote(name).text,
                       taken ? "a variable, function or statistic has that name"
                             : "a name has at most 31 characters");
    tc_copy_tile_name(item->name, name.start, tc_span_length(name));
    item->named = true;
    return TC_OK;
}

/* What the text says round the tiles themselves. */
typedef struct trimmings {
    tc_span whole, name, copies; /* the last two may be empty */
    tc_orient orient;
    bool oriented, drawn; /* by its own suffix; in a file */
} trimmings;

bool tc_take_suffix(tc_span *suffix, tc_span *text)
{
    *suffix = (tc_span){text->end, text->end};
    while (suffix->start > text->start && suffix->start[-1] != ':')
        suffix->start--;
    if (suffix->start == text->start)
        return false;
    *text = tc_span_trim((tc_span){text->start, suffix->start - 1});
    *suffix = tc_span_trim(*suffix);
    return true;
}

/* A file's name may have colons of its own. */
static tc_status trim(trimmings *found, tc_span *text, tc_error *error)
{
    const size_t length = tc_name_length(*text);
    const tc_span after = tc_span_trim((tc_span){text->start + length, text->end});
    if (length && tc_span_length(after) > 1 && after.start[0] == '=' && after.start[1] != '=') {
        found->name = (tc_span){text->start, text->start + length};
        *text = tc_span_trim((tc_span){after.start + 1, after.end});
    }
    tc_span rest = *text, suffix;
    if (tc_take_suffix(&suffix, &rest) && !find_orient(&(tc_orient){0}, suffix)) {
        tc_tile_item trial = {0};
        tc_error cause = {""};
        const tc_status status = tc_read_copies(&trial, suffix, &cause);
        tc_tile_item_clear(&trial);
        if (status != TC_OK &&
            (*text->start != '@' || (tc_span_length(suffix) && tc_is_digit(*suffix.start))))
            return tc_fail(error, status,
                           "%s needs a number of copies below 2^64-1 after the colon, as in L3:2, "
                           "or a rising range, as in L3:0..2%s%s",
                           tc_span_quote(found->whole).text,
                           strstr(cause.message, "(at character") ? ": " : "",
                           strstr(cause.message, "(at character") ? cause.message : "");
        found->copies = status == TC_OK ? suffix : found->copies;
        *text = status == TC_OK ? rest : *text;
    }
    rest = *text;
    if (tc_take_suffix(&suffix, &rest) && find_orient(&found->orient, suffix)) {
        found->oriented = true;
        *text = rest;
    }
    found->drawn = tc_span_length(*text) && *text->start == '@';
    return TC_OK;
}

static bool is_same_constant(tc_quantity a, tc_quantity b)
{
    return !a.expression && !b.expression && a.constant == b.constant;
}

static tc_status give_copies(tc_tile_item *item, const trimmings *found, tc_error *error)
{
    if (!found->drawn || (!item->most.expression && item->most.constant == TC_UNLIMITED))
        return tc_read_copies(item, found->copies, error);
    tc_tile_item given = {0};
    tc_status status = tc_read_copies(&given, found->copies, error);
    if (status == TC_OK &&
        !(is_same_constant(given.least, item->least) && is_same_constant(given.most, item->most)))
        status = tc_fail(error, TC_INVALID,
                         "%s gives a number of copies, and the heading of %s in that file gives "
                         "another; keep one",
                         tc_span_quote(found->whole).text, item->name);
    tc_tile_item_clear(&given);
    return status;
}

static tc_status dress(tc_tile_item *item, const trimmings *found, tc_error *error)
{
    item->is_oriented |= found->oriented;
    if (tc_span_length(found->copies))
        TC_TRY(give_copies(item, found, error));
    if (tc_span_length(found->name))
        TC_TRY(tc_name_tile(item, found->name, error));
    if (item->kind >= TC_TILES_SQUARES && (item->least.constant || item->least.expression))
        return tc_fail(error, TC_INVALID,
                       "no board holds a %s of every size; %s:0..%" PRIu64
                       " makes each size optional",
                       item->kind == TC_TILES_SQUARES ? "square" : "tile", item->name,
                       (uint64_t)item->most.constant);
    return TC_OK;
}

static tc_status read_block(tc_tile_item *item, const tc_tile_list *list, tc_span text,
                            tc_error *error)
{
    tc_span parts[TC_AXES];
    const size_t count = tc_span_split_sizes(parts, text), letters = tc_name_length(parts[0]);
    if (count < 2 || count > TC_AXES || !tc_span_length(parts[0]) ||
        (letters ? !tc_is_reserved_word((tc_span){text.start, text.start + letters})
                 : !tc_is_digit(*text.start) && !strchr("(-", *text.start)))
        return tc_fail(
            error, TC_INVALID,
            "unknown tile %s; the tiles are AxB, AxBxC, monomino, domino, I3 L3, I4 O4 "
            "T4 S4 Z4 L4 J4, F5 I5 L5 N5 P5 T5 U5 V5 W5 X5 Y5 Z5, trominoes, "
            "tetrominoes, pentominoes, hexominoes, squares, bars, rectangles, cubes, soma, "
            "polyforms(K), bar(K), triangle(K) and @FILE",
            tc_span_quote(text).text);
    char name[160] = "";
    for (size_t axis = 0; axis < count; axis++) {
        const tc_status status = tc_read_quantity(&item->size[axis], parts[axis], error);
        if (status != TC_OK)
            return tc_fail(error, status, "the tile %s: %s", tc_span_quote(text).text,
                           error ? error->message : "");
        if (!item->size[axis].expression && !item->size[axis].constant)
            return tc_fail(error, TC_INVALID,
                           "the tile %s has no cells; each side must be 1 or more",
                           tc_span_quote(text).text);
        char *end = stpcpy(name + strlen(name), axis ? "x" : "");
        if (item->size[axis].expression)
            snprintf(end, 32, "%.*s", (int)tc_span_length(parts[axis]), parts[axis].start);
        else
            snprintf(end, 32, "%" PRIu64, (uint64_t)item->size[axis].constant);
    }
    if ((item->size[TC_LAYER].expression || item->size[TC_LAYER].constant > 1) && !list->solid)
        return tc_fail(error, TC_INVALID,
                       "the tile %s is solid and the board is flat; give a box, such as 4x4x4",
                       tc_span_quote(text).text);
    item->kind = TC_TILES_BLOCK;
    tc_copy_tile_name(item->name, name, strlen(name));
    return TC_OK;
}

/* Such as "hexiamonds". */
static bool find_polyform_alias(tc_tile_item *item, const tc_tile_list *list, tc_span text)
{
    static const char *const aliases[][8] = {
        [TC_LATTICE_SQUARE] = {"heptominoes", "octominoes", "tricubes", "tetracubes", "pentacubes",
                               "hexacubes"},
        [TC_LATTICE_TRIANGULAR] = {"moniamonds", "diamonds", "triamonds", "tetriamonds",
                                   "pentiamonds", "hexiamonds", "heptiamonds", "octiamonds"},
        [TC_LATTICE_HEXAGONAL] = {"monohexes", "dihexes", "trihexes", "tetrahexes", "pentahexes",
                                  "hexahexes", "heptahexes", "octahexes"},
        [TC_LATTICE_NONE] = {NULL}};
    for (unsigned i = 0; i < 8 && aliases[list->lattice][i]; i++) {
        const bool cubes = list->lattice == TC_LATTICE_SQUARE && i >= 2;
        if (!tc_span_is(text, aliases[list->lattice][i]) || cubes != list->solid)
            continue;
        item->kind = TC_TILES_POLYFORMS;
        item->size[0].constant = list->lattice == TC_LATTICE_SQUARE && !cubes ? 7 + i : 1 + i;
        return true;
    }
    return false;
}

/* The tiles that are one item. TC_UNSUPPORTED for any other word. */
static tc_status read_kind(tc_tile_item *item, const tc_tile_list *list, tc_span text,
                           tc_error *error)
{
    static const char *const kinds[] = {
        [TC_TILES_BAR] = "bar", "triangle", "polyforms", "squares", "cubes", "bars", "rectangles"};
    const tc_span word = {text.start, text.start + tc_name_length(text)},
                  rest = tc_span_trim((tc_span){word.end, text.end});
    const bool staggered = tc_lattice_is_staggered(list->lattice);
    const bool domino = tc_span_is(text, "domino") || tc_span_is(text, "dominoes") ||
                        tc_span_is(text, "lozenge") || tc_span_is(text, "lozenges");
    tc_copy_tile_name(item->name, text.start, tc_span_length(text));
    if (domino || tc_span_is(text, "monomino") || tc_span_is(text, "monominoes")) {
        const char *name = domino ? "domino" : "monomino";
        tc_copy_tile_name(item->name, name, strlen(name));
        item->kind = staggered ? TC_TILES_BAR : TC_TILES_BLOCK;
        item->size[!staggered].constant = 1 + domino;
        return TC_OK;
    }
    if (list->lattice == TC_LATTICE_NONE)
        return tc_fail(error, TC_INVALID,
                       "%s cannot lie on a graph, whose tiles are monomino and domino",
                       tc_span_quote(text).text);
    if (find_polyform_alias(item, list, text))
        return TC_OK;
    for (item->kind = TC_TILES_BAR;
         item->kind <= TC_TILES_RECTANGLES && !tc_span_is(word, kinds[item->kind]);)
        item->kind++;
    const bool sized = item->kind < TC_TILES_SQUARES;
    if (staggered && !sized)
        return tc_fail(error, TC_INVALID,
                       "%s is no tile of this lattice, which has monomino, domino, bar(K), "
                       "triangle(K), polyforms(K) and @FILE",
                       tc_span_quote(text).text);
    if (item->kind > TC_TILES_RECTANGLES || (!sized && tc_span_length(rest)))
        return TC_UNSUPPORTED;
    if ((item->kind == TC_TILES_TRIANGLE && !staggered) ||
        (item->kind == TC_TILES_CUBES && !list->solid))
        return tc_fail(error, TC_INVALID, "%s needs %s", tc_span_quote(text).text,
                       sized ? "--lattice triangular or hexagonal" : "a box, such as 4x4x4");
    if (!sized) {
        tc_copy_tile_name(item->name, kinds[item->kind], strlen(kinds[item->kind]));
        return TC_OK;
    }
    if (tc_span_length(rest) < 2 || *rest.start != '(' || rest.end[-1] != ')')
        return tc_fail(error, TC_INVALID, "%s needs its size, as in %s(3)",
                       tc_span_quote(text).text, kinds[item->kind]);
    TC_TRY(tc_read_quantity(&item->size[0], (tc_span){rest.start + 1, rest.end - 1}, error));
    if (!item->size[0].expression && !item->size[0].constant)
        return tc_fail(error, TC_INVALID, "the tile %s has no cells; its size must be 1 or more",
                       tc_span_quote(text).text);
    return TC_OK;
}

static tc_status read_file(tc_tile_list *list, tc_span name, const tc_tile_item *blank,
                           const tc_picture_style *style, tc_error *error)
{
    if (!tc_span_length(name))
        return tc_fail(error, TC_INVALID, "@ needs the name of a file of tiles, as in @tiles.txt");
    if (*name.start == '{' && name.end[-1] == '}')
        return tc_read_inline_tiles(list, (tc_span){name.start + 1, name.end - 1}, blank, error);
    char *path = tc_span_duplicate(name);
    if (!path)
        return tc_out_of_memory(error);
    tc_lines *lines;
    tc_status status = tc_lines_open(&lines, path, error);
    if (status == TC_OK)
        status = tc_read_drawn_tiles(list, lines, blank, style, error);
    tc_lines_free(lines);
    tc_free(path);
    return status;
}

static tc_status read_bare_item(tc_tile_list *list, tc_span text, tc_orient orient,
                                const tc_picture_style *style, tc_error *error)
{
    const tc_tile_item blank = {
        .orient = orient, .most.constant = TC_UNLIMITED, .size = {{1}, {1}, {1}}};
    if (tc_span_length(text) && *text.start == '@' && list->lattice != TC_LATTICE_NONE)
        return read_file(list, (tc_span){text.start + 1, text.end}, &blank, style, error);
    tc_tile_item item = blank;
    tc_status status = read_kind(&item, list, text, error);
    if (status == TC_UNSUPPORTED &&
        (status = tc_add_polyominoes(list, text, &blank, error)) != TC_UNSUPPORTED)
        return status;
    if (status == TC_UNSUPPORTED)
        status = read_block(&item, list, text, error);
    if (status == TC_OK)
        return tc_tile_list_add(list, &item, error);
    tc_tile_item_clear(&item);
    return status;
}

bool tc_take_item(tc_span *item, tc_span *list)
{
    *list = tc_span_trim(*list);
    /* A file's name may have brackets that do not pair. */
    const bool is_file = tc_span_length(*list) && *list->start == '@';
    const bool more = is_file ? tc_span_cut(item, list, ",") : tc_span_cut_outside(item, list, ',');
    *item = tc_span_trim(*item);
    return more;
}

tc_status tc_read_tiles(tc_tile_list *list, tc_span text, const tc_orient *orient,
                        const tc_picture_style *style, tc_error *error)
{
    tc_span item, rest = text;
    list->is_oriented = orient;
    for (bool more = true; more;) {
        more = tc_take_item(&item, &rest);
        if (!tc_span_length(item))
            return tc_fail(error, TC_INVALID,
                           "a tile is missing in %s; write a list such as monomino,domino",
                           tc_span_quote(text).text);
        trimmings found = {.whole = item, .orient = orient ? *orient : TC_ORIENT_ALL};
        size_t first = list->count;
        TC_TRY(trim(&found, &item, error));
        if (list->lattice == TC_LATTICE_NONE && found.orient != TC_ORIENT_ALL)
            return tc_fail(error, TC_INVALID, "a tile on a graph has no orientation");
        if ((found.oriented || orient) && found.orient == TC_ORIENT_ALL && tc_span_is(item, "soma"))
            return tc_fail(error, TC_INVALID,
                           "the Soma pieces are never mirrored, so neither :all nor --orient all "
                           "can apply to them; write soma:rotate");
        TC_TRY(read_bare_item(list, item, found.orient, style, error));
        for (; first < list->count; first++)
            TC_TRY(dress(&list->items[first], &found, error));
    }
    return TC_OK;
}
