/* Reads the settings that say which cells a problem has. */
#include "text/read/problem_reader.h"

#include "base/memory.h"
#include "text/read/graphs/graph_file.h"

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
    tc_quantity size;
    const bool is_size = tc_read_quantity(&size, board, NULL) == TC_OK;
    tc_expression_free(size.expression);
    if (memchr(board.start, '*', tc_span_length(board)))
        return tc_fail(error, TC_INVALID,
                       "%s is one number, since * multiplies; separate sizes with x, as in 8x8",
                       tc_span_quote(board).text);
    if (is_size)
        return tc_fail(error, TC_INVALID, "%s needs a second size, as in 8x8",
                       tc_span_quote(board).text);
    return tc_fail(error, TC_INVALID,
                   "%s is not a board; write 8x8, 2x3x4, aztec:5, a catalogued OEIS id or "
                   "--region FILE",
                   tc_span_quote(board).text);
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
    hole->at[TC_LAYER] = (tc_quantity){.constant = 1};
    for (unsigned axis = 0; axis < axes; axis++) {
        if (tc_span_cut_outside(&part, &rest, ',') != (axis + 1 < axes))
            return tc_fail(error, TC_INVALID, "%s",
                           solid ? "a hole in a box is ROW,COLUMN,LAYER, as in 1,2,3"
                                 : "a hole is ROW,COLUMN, as in 1,2");
        TC_TRY(tc_read_quantity(&hole->at[axis], part, error));
    }
    return TC_OK;
}

/* Under --mod, one side of a box may be past 2^64. */
static tc_status read_side(tc_problem *problem, unsigned axis, tc_span text, bool may_be_endless,
                           tc_error *error)
{
    const tc_status status = tc_read_quantity(&problem->size[axis], text, error);
    if (status != TC_INVALID || !may_be_endless || mpz_sgn(problem->length) ||
        tc_read_integer(problem->length, text, NULL) != TC_OK)
        return status;
    problem->size[axis].constant = UINT64_MAX;
    return TC_OK;
}

static tc_status read_figure(tc_problem *problem, tc_span word, tc_span sides, bool lattice_given,
                             tc_error *error)
{
    const bool aztec = tc_span_is(word, "aztec"), hexagon = tc_span_is(word, "hexagon");
    tc_board *board = &problem->board;
    tc_span parts[TC_AXES];
    const size_t count = tc_span_split_sizes(parts, sides);
    board->lattice = aztec || lattice_given ? board->lattice : TC_LATTICE_TRIANGULAR;
    if (aztec != (board->lattice == TC_LATTICE_SQUARE))
        return tc_fail(error, TC_INVALID, "it has no meaning on this --lattice");
    if (count != 1 && (!hexagon || count != TC_AXES))
        return tc_fail(error, TC_INVALID, "it takes one size%s", hexagon ? ", or three" : "");
    board->outline = aztec ? TC_OUTLINE_AZTEC : TC_OUTLINE_BOX;
    board->figure = aztec ? TC_FIGURE_BOX : hexagon ? TC_FIGURE_HEXAGON : TC_FIGURE_TRIANGLE;
    for (size_t axis = 0; axis < (hexagon ? 3U : 2U); axis++)
        TC_TRY(tc_read_quantity(&problem->size[axis], parts[count == 1 ? 0 : axis], error));
    return TC_OK;
}

static tc_status read_sizes(tc_problem *problem, const char *text, const char *const *value,
                            tc_error *error)
{
    const tc_span board = tc_span_trim(tc_span_of(text));
    tc_span parts[TC_AXES], word, sides = board;
    if (tc_span_cut(&word, &sides, ":") &&
        (tc_span_is(word, "aztec") || tc_span_is(word, "triangle") || tc_span_is(word, "hexagon")))
        return within("the board", text,
                      read_figure(problem, word, sides, value[TC_KEY_LATTICE], error), error);
    const size_t count = tc_span_split_sizes(parts, board);
    const bool squares = problem->board.lattice == TC_LATTICE_SQUARE;
    if (count == 1)
        return refuse_lone_size(board, error);
    if (count > (squares ? TC_AXES : 2))
        return tc_fail(error, TC_INVALID, "%s has %zu sizes; a board has two, and a box%s three",
                       tc_span_quote(board).text, count, squares ? "" : " of cubes");
    problem->board.solid = count == TC_AXES;
    for (unsigned axis = 0; axis < count; axis++)
        TC_TRY(within("the board", text,
                      read_side(problem, axis, parts[axis], value[TC_KEY_MOD], error), error));
    return TC_OK;
}

static tc_status read_picture(tc_problem *problem, const char *const *value,
                              const tc_picture_style *style, tc_error *error)
{
    const char *text = value[TC_KEY_PICTURE];
    tc_lines *lines;
    TC_TRY(text ? tc_lines_from_bytes(&lines, "picture", text, strlen(text), error)
                : tc_lines_open(&lines, value[TC_KEY_REGION], error));
    const tc_status status = tc_read_region(&problem->board, lines, style, error);
    tc_lines_free(lines);
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        problem->size[axis].constant = problem->board.size[axis];
    return status;
}

static tc_status read_graph(tc_problem *problem, const char *const *value, tc_graph *given,
                            tc_buffer *notes, tc_error *error)
{
    static const tc_key of_tiles[] = {TC_KEY_TILES, TC_KEY_ORIENT, TC_KEY_HOLE, TC_KEY_WHERE};
    tc_board *board = &problem->board;
    board->lattice = TC_LATTICE_NONE;
    if (value[TC_KEY_WRAP] && (!value[TC_KEY_LAYERS] || board->join[TC_ROW] != TC_JOIN_NONE ||
                               board->join[TC_COL] != TC_JOIN_PLAIN))
        return tc_fail(error, TC_INVALID,
                       "a graph takes only --wrap cylinder, and that with --layers");
    for (size_t i = 0; value[TC_KEY_EXACT_COVER] && i < sizeof of_tiles / sizeof *of_tiles; i++)
        if (value[of_tiles[i]])
            return tc_fail(error, TC_INVALID,
                           "an exact cover has its own items and options, so --%s has no meaning",
                           tc_key_name(of_tiles[i]));
    if (given) {
        problem->graph = *given;
        *given = (tc_graph){0};
    } else {
        TC_TRY(value[TC_KEY_GRAPH] ? tc_read_graph(&problem->graph, value[TC_KEY_GRAPH],
                                                   value[TC_KEY_GRAPH_FORMAT], notes, error)
                                   : tc_read_exact_cover(&problem->graph, &board->secondary,
                                                         value[TC_KEY_EXACT_COVER], error));
    }
    const char *layers = value[TC_KEY_LAYERS] ? value[TC_KEY_LAYERS] : "1";
    problem->has_layers = value[TC_KEY_LAYERS];
    problem->size[TC_ROW].constant = problem->graph.vertices;
    return within("--layers", layers,
                  read_side(problem, TC_COL, tc_span_of(layers), value[TC_KEY_MOD], error), error);
}

static tc_status read_lattice(tc_board *board, const char *const *value, tc_error *error)
{
    static const char *const names[] = {"square", "triangular", "hexagonal"};
    if (value[TC_KEY_GRAPH] || value[TC_KEY_EXACT_COVER])
        return tc_fail(error, TC_INVALID, "a graph or an exact cover lies on no --lattice");
    for (unsigned i = 0; i < sizeof names / sizeof *names; i++)
        if (tc_same_word(value[TC_KEY_LATTICE], names[i])) {
            board->lattice = (tc_lattice)i;
            return TC_OK;
        }
    return tc_fail(error, TC_INVALID, "--lattice takes square, triangular or hexagonal, not %s",
                   tc_span_quote(tc_span_of(value[TC_KEY_LATTICE])).text);
}

static tc_status read_removals(tc_problem *problem, const tc_settings *settings, tc_error *error)
{
    const char *text;
    problem->holes = tc_alloc_zero(settings->count, sizeof *problem->holes);
    problem->conditions = (tc_expression **)tc_alloc_zero(settings->count, sizeof(tc_expression *));
    if (!problem->holes || !problem->conditions)
        return tc_out_of_memory(error);
    for (size_t position = 0; (text = tc_settings_next(settings, TC_KEY_HOLE, &position));)
        TC_TRY(within(
            "--hole", text,
            read_hole(&problem->holes[problem->hole_count++], text, problem->board.solid, error),
            error));
    for (size_t position = 0; (text = tc_settings_next(settings, TC_KEY_WHERE, &position));) {
        const tc_status status =
            tc_read_placed_expression(&problem->conditions[problem->condition_count++], problem,
                                      tc_span_of(text), TC_OF_FAMILY | TC_OF_PLACE, error);
        if (status != TC_OK)
            return tc_fail(error, status, "--where: %s", error ? error->message : "");
    }
    return TC_OK;
}

tc_status tc_read_board(tc_problem *problem, const tc_settings *settings, tc_graph *graph,
                        const tc_picture_style *style, tc_error *error)
{
    const char *const *value = settings->value;
    const int drawn = !!value[TC_KEY_PICTURE] + !!value[TC_KEY_REGION],
              listed = !!value[TC_KEY_GRAPH] + !!value[TC_KEY_EXACT_COVER];
    if (!!value[TC_KEY_BOARD] + drawn + listed > 1)
        return tc_fail(error, TC_INVALID, "give one board: %s",
                       listed ? "sizes, --region, --graph or --exact-cover"
                              : "sizes or --region, not both");
    if (!value[TC_KEY_GRAPH] && (value[TC_KEY_LAYERS] || value[TC_KEY_GRAPH_FORMAT]))
        return tc_fail(error, TC_INVALID, "--%s needs --graph",
                       value[TC_KEY_LAYERS] ? "layers" : "graph-format");
    problem->has_board = value[TC_KEY_BOARD] || drawn || listed;
    problem->size[TC_LAYER].constant = 1;
    if (value[TC_KEY_LATTICE])
        TC_TRY(read_lattice(&problem->board, value, error));
    if (value[TC_KEY_WRAP])
        TC_TRY(read_wrap(&problem->board, value[TC_KEY_WRAP], error));
    TC_TRY(listed  ? read_graph(problem, value, graph, style->notes, error)
           : drawn ? read_picture(problem, value, style, error)
                   : read_sizes(problem, value[TC_KEY_BOARD] ? value[TC_KEY_BOARD] : "mxn", value,
                                error));
    if (value[TC_KEY_WRAP] && tc_lattice_is_staggered(problem->board.lattice))
        return tc_fail(error, TC_INVALID, "--wrap needs a board of squares");
    return value[TC_KEY_HOLE] || value[TC_KEY_WHERE] ? read_removals(problem, settings, error)
                                                     : TC_OK;
}
