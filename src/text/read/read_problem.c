/* Builds a problem from its settings. */
#include "base/error.h"
#include "base/memory.h"
#include "problem/catalogue.h"
#include "text/read/expression.h"
#include "text/read/picture.h"
#include "text/read/settings.h"
#include "text/read/tile_list.h"

/* Opens a message with the option or text that it is about. */
static tc_status within(const char *what, const char *text, tc_status status, tc_error *error)
{
    if (status != TC_OK && error)
        tc_set_message(error, "%s %s: %s", what, tc_span_quote(tc_span_of(text)).text,
                       error->message);
    return status;
}

static tc_status refuse_lone_size(tc_span board, tc_error *error)
{
    tc_linear size;
    if (memchr(board.start, '*', tc_span_length(board)))
        return tc_fail(error, TC_INVALID,
                       "%s is one number, since * multiplies; separate sizes with x, as in 8x8",
                       tc_span_quote(board).text);
    if (tc_read_linear(&size, board, NULL) == TC_OK)
        return tc_fail(error, TC_INVALID, "%s needs a second size, as in 8x8",
                       tc_span_quote(board).text);
    return tc_fail(error, TC_INVALID,
                   "%s is not a board; write 8x8, 2x3x4, aztec:5, a catalogued OEIS id or "
                   "--region FILE",
                   tc_span_quote(board).text);
}

static tc_status read_sizes(tc_problem *problem, const char *text, tc_error *error)
{
    const tc_span board = tc_span_trim(tc_span_of(text));
    tc_span parts[TC_AXES], word, order = board;
    if (tc_span_cut(&word, &order, ":") && tc_span_is(word, "aztec")) {
        problem->board.outline = TC_OUTLINE_AZTEC;
        TC_TRY(within("the board", text, tc_read_linear(problem->size, order, error), error));
        problem->size[TC_COL] = problem->size[TC_ROW];
        return TC_OK;
    }
    const size_t count = tc_span_split_sizes(parts, board);
    if (count == 1)
        return refuse_lone_size(board, error);
    if (count > TC_AXES)
        return tc_fail(error, TC_INVALID, "%s has %zu sizes; a board has two, and a box three",
                       tc_span_quote(board).text, count);
    problem->board.solid = count == TC_AXES;
    for (size_t axis = 0; axis < count; axis++)
        TC_TRY(within("the board", text, tc_read_linear(&problem->size[axis], parts[axis], error),
                      error));
    return TC_OK;
}

static tc_status read_wrap(tc_board *board, const char *name, tc_error *error)
{
    static const struct {
        const char *name;
        tc_join rows, cols;
    } surfaces[] = {{"cylinder", TC_JOIN_NONE, TC_JOIN_PLAIN},
                    {"torus", TC_JOIN_PLAIN, TC_JOIN_PLAIN},
                    {"mobius", TC_JOIN_NONE, TC_JOIN_TWISTED},
                    {"moebius", TC_JOIN_NONE, TC_JOIN_TWISTED},
                    {"klein", TC_JOIN_PLAIN, TC_JOIN_TWISTED}};
    for (size_t i = 0; i < sizeof surfaces / sizeof *surfaces; i++) {
        if (tc_span_is(tc_span_of(name), surfaces[i].name)) {
            board->join[TC_ROW] = surfaces[i].rows;
            board->join[TC_COL] = surfaces[i].cols;
            return TC_OK;
        }
    }
    return tc_fail(error, TC_INVALID, "--wrap takes cylinder, torus, mobius or klein, not %s",
                   tc_span_quote(tc_span_of(name)).text);
}

static tc_status read_hole(tc_moving_point *hole, const char *text, bool solid, tc_error *error)
{
    const unsigned axes = solid ? 3 : 2;
    tc_span part, rest = tc_span_of(text);
    hole->at[TC_LAYER] = (tc_linear){.constant = 1};
    for (unsigned axis = 0; axis < axes; axis++) {
        if (tc_span_cut(&part, &rest, ",") != (axis + 1 < axes))
            return tc_fail(error, TC_INVALID, "%s",
                           solid ? "a hole in a box is ROW,COLUMN,LAYER, as in 1,2,3"
                                 : "a hole is ROW,COLUMN, as in 1,2");
        TC_TRY(tc_read_linear(&hole->at[axis], part, error));
    }
    return TC_OK;
}

static tc_status read_holes(tc_problem *problem, const tc_settings *settings, tc_error *error)
{
    problem->holes = tc_alloc(settings->count, sizeof *problem->holes);
    if (!problem->holes)
        return tc_out_of_memory(error);
    for (size_t i = 0; i < settings->count; i++) {
        const char *text = settings->list[i].value;
        if (strcmp(settings->list[i].name, tc_key_name(TC_KEY_HOLE)) != 0)
            continue;
        tc_moving_point *hole = &problem->holes[problem->hole_count++];
        TC_TRY(within("--hole", text, read_hole(hole, text, problem->board.solid, error), error));
    }
    return TC_OK;
}

static tc_status read_picture(tc_problem *problem, const char *const *value, tc_error *error)
{
    const char *text = value[TC_KEY_PICTURE];
    tc_lines *lines;
    TC_TRY(text ? tc_lines_from_bytes(&lines, "picture", text, strlen(text), error)
                : tc_lines_open(&lines, value[TC_KEY_REGION], error));
    const tc_status status = tc_read_region(&problem->board, lines, value[TC_KEY_CELLS], error);
    tc_lines_free(lines);
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        problem->size[axis].constant = problem->board.size[axis];
    return status;
}

static tc_status read_board(tc_problem *problem, const tc_settings *settings, tc_error *error)
{
    const char *const *value = settings->value;
    const int sources = !!value[TC_KEY_BOARD] + !!value[TC_KEY_PICTURE] + !!value[TC_KEY_REGION];
    if (sources > 1)
        return tc_fail(error, TC_INVALID, "give one board: sizes or --region, not both");
    problem->has_board = sources;
    problem->size[TC_LAYER].constant = 1;
    if (value[TC_KEY_WRAP])
        TC_TRY(read_wrap(&problem->board, value[TC_KEY_WRAP], error));
    if (value[TC_KEY_BOARD])
        TC_TRY(read_sizes(problem, value[TC_KEY_BOARD], error));
    else if (sources)
        TC_TRY(read_picture(problem, value, error));
    return value[TC_KEY_HOLE] ? read_holes(problem, settings, error) : TC_OK;
}

static tc_status read_tiles(tc_problem *problem, const char *const *value, tc_error *error)
{
    tc_tile_set *set = &problem->tiles;
    const char *list = value[TC_KEY_TILES] ? value[TC_KEY_TILES] : "domino";
    set->solid = problem->board.solid;
    problem->split = value[TC_KEY_BY];
    if (value[TC_KEY_ORIENT])
        TC_TRY(tc_read_orient(&set->orient, value[TC_KEY_ORIENT], error));
    TC_TRY(tc_read_tiles(set, list, value[TC_KEY_CELLS], error));
    return problem->split ? tc_read_by(set, value[TC_KEY_BY], value[TC_KEY_CELLS], error) : TC_OK;
}

static tc_status check_combination(const tc_problem *problem, tc_error *error)
{
    const bool wrapped = tc_board_is_wrapped(&problem->board);
    if (wrapped && problem->board.solid)
        return tc_fail(error, TC_INVALID, "--wrap needs a flat board, and %s is a box",
                       problem->label);
    if (wrapped && problem->up_to_symmetry)
        return tc_fail(error, TC_INVALID,
                       "--up-to-symmetry cannot be used with --wrap, since a wrapped board also "
                       "slides onto itself");
    if (problem->fault_free &&
        (wrapped || problem->hole_count || problem->board.outline != TC_OUTLINE_BOX))
        return tc_fail(error, TC_INVALID,
                       "--fault-free needs a whole rectangle or box, with no holes and no --wrap");
    return TC_OK;
}

static tc_status fill(tc_problem *problem, const tc_settings *settings, tc_error *error)
{
    const char *const *value = settings->value;
    problem->fault_free = value[TC_KEY_FAULT_FREE];
    problem->up_to_symmetry = value[TC_KEY_UP_TO_SYMMETRY];
    TC_TRY(read_board(problem, settings, error));
    TC_TRY(read_tiles(problem, value, error));
    return check_combination(problem, error);
}

static tc_status fill_from_catalogue(tc_problem *problem, const char *const *value, tc_error *error)
{
    const tc_catalogue_entry *entry = tc_catalogue_find(value[TC_KEY_BOARD]);
    if (!entry)
        return tc_fail(
            error, TC_INVALID,
            "%s is not in the catalogue; `tilecount catalogue` lists the ids, and any family, "
            "such as 2nx2n, can stand in place of an id",
            tc_span_quote(tc_span_of(value[TC_KEY_BOARD])).text);
    for (tc_key key = TC_KEY_PICTURE; key < TC_KEYS; key++)
        if (value[key] && key != TC_KEY_MOD)
            return tc_fail(error, TC_INVALID,
                           "%s has its own board and options; for --%s, write out its family",
                           entry->id, tc_key_name(key));
    tc_setting *list;
    size_t count;
    tc_settings settings;
    TC_TRY(tc_settings_split(&list, &count, entry->definition, error));
    tc_status status = tc_settings_sort(&settings, list, count, error);
    if (status == TC_OK)
        status = fill(problem, &settings, error);
    tc_free(list);
    problem->entry = entry;
    problem->table = tc_catalogue_table_order(entry);
    problem->has_board = true;
    return status;
}

static tc_status define(tc_problem *problem, const tc_settings *settings, tc_error *error)
{
    const char *const *value = settings->value;
    if (!problem->label)
        return tc_out_of_memory(error);
    if (value[TC_KEY_BOARD] && tc_is_oeis_id(value[TC_KEY_BOARD]))
        TC_TRY(fill_from_catalogue(problem, value, error));
    else
        TC_TRY(fill(problem, settings, error));
    if (value[TC_KEY_MOD])
        TC_TRY(tc_read_modulus(problem->modulus, value[TC_KEY_MOD], error));
    return tc_problem_finish(problem, error);
}

static const char *label_of(const char *const *value)
{
    if (value[TC_KEY_BOARD])
        return value[TC_KEY_BOARD];
    if (value[TC_KEY_REGION])
        return value[TC_KEY_REGION];
    return value[TC_KEY_PICTURE] ? "picture" : "";
}

tc_status tc_settings_build(tc_problem **problem, const tc_settings *settings, tc_error *error)
{
    tc_problem *fresh = tc_alloc(1, sizeof *fresh);
    *problem = NULL;
    if (!fresh)
        return tc_out_of_memory(error);
    *fresh = (tc_problem){.label = tc_duplicate_text(label_of(settings->value))};
    mpz_init(fresh->modulus);
    const tc_status status = define(fresh, settings, error);
    if (status == TC_OK)
        *problem = fresh;
    else
        tc_problem_free(fresh);
    return status;
}

tc_status tc_problem_new(tc_problem **problem, const tc_setting *settings, size_t count,
                         tc_error *error)
{
    tc_settings sorted;
    *problem = NULL;
    TC_TRY(tc_settings_sort(&sorted, settings, count, error));
    return tc_settings_build(problem, &sorted, error);
}

tc_status tc_problem_parse(tc_problem **problem, const char *text, tc_error *error)
{
    tc_setting *list;
    size_t count;
    *problem = NULL;
    TC_TRY(tc_settings_split(&list, &count, text, error));
    const tc_status status = tc_problem_new(problem, list, count, error);
    tc_free(list);
    return status;
}
