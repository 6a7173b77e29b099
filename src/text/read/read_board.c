/* Reads the settings that say which cells a problem has. */
#include "text/read/problem_reader.h"

#include "text/read/graphs/graph_file.h"

/* A size, or a coordinate of a hole. */
static tc_status read_length(tc_quantity *length, tc_span text, tc_problem_reader *reader)
{
    TC_TRY(tc_read_quantity(length, text, &reader->problem->arena, reader->error));
    const unsigned uses = tc_expression_uses(length->expression);
    reader->problem->uses |= uses;
    reader->is_curved |= uses >> TC_VAR_M & 1 || !tc_expression_is_linear(length->expression);
    return TC_OK;
}

/* Under --mod, one side of a box may be past 2^64, or be worked out from numbers that are. */
static tc_status read_side(unsigned axis, tc_span text, tc_problem_reader *reader)
{
    tc_problem *problem = reader->problem;
    const tc_status status = read_length(&problem->size[axis], text, reader);
    if (status != TC_INVALID || !reader->settings->value[TC_KEY_MOD] || mpz_sgn(problem->length))
        return status;
    TC_INTEGER(side);
    tc_error cause;
    const tc_status as_integer = tc_read_integer(side, text, &cause);
    /* A mistake keeps its first message, which knows that a side may use n. */
    if (as_integer == TC_INVALID)
        return status;
    if (as_integer != TC_OK)
        return tc_fail(reader->error, as_integer, "%s", cause.message);
    const bool is_endless = !mpz_fits_ulong_p(side);
    problem->size[axis] = (tc_quantity){is_endless ? UINT64_MAX : mpz_get_ui(side)};
    if (is_endless)
        mpz_swap(problem->length, side);
    return TC_OK;
}

enum { AZTEC, TRIANGLE, HEXAGON };
static const char *const figures[] = {"aztec", "triangle", "hexagon", NULL};

static tc_status read_figure(unsigned figure, tc_span sides, tc_problem_reader *reader)
{
    tc_board *board = &reader->problem->board;
    tc_span parts[TC_AXES];
    const size_t count = tc_span_split_sizes(parts, sides);
    if (figure != AZTEC && !reader->settings->value[TC_KEY_LATTICE])
        board->lattice = TC_LATTICE_TRIANGULAR;
    if ((figure == AZTEC) != (board->lattice == TC_LATTICE_SQUARE))
        return tc_fail(reader->error, TC_INVALID, "it has no meaning on this --lattice");
    if (count != 1 && (figure != HEXAGON || count != TC_AXES))
        return tc_fail(reader->error, TC_INVALID, "it takes one size%s",
                       figure == HEXAGON ? ", or three" : "");
    if (figure == AZTEC)
        board->outline = TC_OUTLINE_AZTEC;
    else
        board->figure = figure == HEXAGON ? TC_FIGURE_HEXAGON : TC_FIGURE_TRIANGLE;
    for (size_t axis = 0; axis < (figure == HEXAGON ? 3U : 2U); axis++)
        TC_TRY(read_length(&reader->problem->size[axis], parts[count == 1 ? 0 : axis], reader));
    return TC_OK;
}

static const char *fault_of_lone_size(tc_span board, tc_arena *arena)
{
    if (memchr(board.start, '*', tc_span_length(board)))
        return "is one number, since * multiplies; separate sizes with x, as in 8x8";
    if (tc_read_quantity(&(tc_quantity){0}, board, arena, NULL) == TC_OK)
        return "needs a second size, as in 8x8";
    return "is not a board; write 8x8, 2x3x4, aztec:5, a catalogued OEIS id or --region FILE";
}

static tc_status read_sizes(const char *text, tc_problem_reader *reader)
{
    tc_problem *problem = reader->problem;
    tc_error *error = reader->error;
    const tc_span board = tc_span_trim(tc_span_of(text));
    tc_span parts[TC_AXES], word, sides = board;
    if (tc_span_cut(&word, &sides, ":") && figures[tc_find_word(word, figures)])
        return tc_within("the board", text, read_figure(tc_find_word(word, figures), sides, reader),
                         error);
    const size_t count = tc_span_split_sizes(parts, board);
    const bool squares = problem->board.lattice == TC_LATTICE_SQUARE;
    if (count == 1)
        return tc_fail(error, TC_INVALID, "%s %s", tc_span_quote(board).text,
                       fault_of_lone_size(board, &problem->arena));
    if (count > (squares ? TC_AXES : 2))
        return tc_fail(error, TC_INVALID, "%s has %zu sizes; a board has two, and a box%s three",
                       tc_span_quote(board).text, count, squares ? "" : " of cubes");
    problem->board.solid = count == TC_AXES;
    for (unsigned axis = 0; axis < count; axis++)
        TC_TRY(tc_within("the board", text, read_side(axis, parts[axis], reader), error));
    return TC_OK;
}

static tc_status read_picture(const tc_problem_reader *reader)
{
    tc_problem *problem = reader->problem;
    const char *const *value = reader->settings->value, *text = value[TC_KEY_PICTURE];
    TC_SCOPED(tc_lines_free_at) tc_lines *lines = NULL;
    TC_TRY(text ? tc_lines_from_bytes(&lines, "picture", text, strlen(text), reader->error)
                : tc_lines_open(&lines, value[TC_KEY_REGION], reader->error));
    TC_TRY(tc_read_region(&problem->board, lines, &reader->style, reader->error));
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        problem->size[axis].constant = problem->board.size[axis];
    return TC_OK;
}

static tc_status read_graph(tc_problem_reader *reader, tc_graph *given)
{
    static const tc_key of_tiles[] = {TC_KEY_TILES, TC_KEY_ORIENT, TC_KEY_HOLE, TC_KEY_WHERE};
    const char *const *value = reader->settings->value, *layers = value[TC_KEY_LAYERS];
    tc_problem *problem = reader->problem;
    tc_error *error = reader->error;
    if (value[TC_KEY_LATTICE])
        return tc_fail(error, TC_INVALID, "a graph or an exact cover lies on no --lattice");
    if (value[TC_KEY_WRAP] && !(layers && tc_same_word(value[TC_KEY_WRAP], "cylinder")))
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
    } else if (value[TC_KEY_GRAPH]) {
        TC_TRY(tc_read_graph(&problem->graph, value[TC_KEY_GRAPH], value[TC_KEY_GRAPH_FORMAT],
                             &problem->notes, error));
    } else {
        TC_TRY(tc_read_exact_cover(&problem->graph, &problem->board.secondary,
                                   value[TC_KEY_EXACT_COVER], error));
    }
    problem->board.lattice = TC_LATTICE_NONE;
    problem->has_layers = layers;
    problem->size[TC_ROW].constant = problem->graph.vertices;
    return tc_within("--layers", layers,
                     read_side(TC_COL, tc_span_of(layers ? layers : "1"), reader), error);
}

/* --lattice and --wrap. */
static tc_status read_surface(tc_board *board, const char *const *value, tc_error *error)
{
    static const char *const lattices[] = {"square", "triangular", "hexagonal", NULL};
    static const char *const wraps[] = {"cylinder", "torus", "mobius", "moebius", "klein", NULL};
    static const tc_join joins[][TC_AXES] = {{TC_JOIN_NONE, TC_JOIN_PLAIN},
                                             {TC_JOIN_PLAIN, TC_JOIN_PLAIN},
                                             {TC_JOIN_NONE, TC_JOIN_TWISTED},
                                             {TC_JOIN_NONE, TC_JOIN_TWISTED},
                                             {TC_JOIN_PLAIN, TC_JOIN_TWISTED}};
    const char *lattice = value[TC_KEY_LATTICE], *wrap = value[TC_KEY_WRAP];
    if (lattice && !lattices[board->lattice = tc_find_word(tc_span_of(lattice), lattices)])
        return tc_fail(error, TC_INVALID, "--lattice takes square, triangular or hexagonal, not %s",
                       tc_quote(lattice).text);
    if (!wrap)
        return TC_OK;
    const unsigned surface = tc_find_word(tc_span_of(wrap), wraps);
    if (!wraps[surface])
        return tc_fail(error, TC_INVALID, "--wrap takes cylinder, torus, mobius or klein, not %s",
                       tc_quote(wrap).text);
    memcpy(board->join, joins[surface], sizeof board->join);
    return TC_OK;
}

static tc_status read_hole(tc_moving_point *hole, tc_span text, tc_problem_reader *reader)
{
    const unsigned axes = reader->problem->board.solid ? 3 : 2;
    hole->at[TC_LAYER].constant = 1;
    for (unsigned axis = 0; axis < axes; axis++) {
        tc_span part;
        if (tc_span_cut_outside(&part, &text, ',') != (axis + 1 < axes))
            return tc_fail(reader->error, TC_INVALID, "%s",
                           axes == 3 ? "a hole in a box is ROW,COLUMN,LAYER, as in 1,2,3"
                                     : "a hole is ROW,COLUMN, as in 1,2");
        TC_TRY(read_length(&hole->at[axis], part, reader));
    }
    return TC_OK;
}

static tc_status read_removals(tc_problem_reader *reader)
{
    const tc_settings *settings = reader->settings;
    tc_problem *problem = reader->problem;
    const char *text;
    problem->holes = tc_arena_alloc(&problem->arena, settings->count, sizeof *problem->holes);
    problem->conditions =
        (const tc_expression **)tc_arena_alloc(&problem->arena, settings->count, sizeof(void *));
    if (!problem->holes || !problem->conditions)
        return tc_out_of_memory(reader->error);
    for (size_t position = 0; (text = tc_settings_next(settings, TC_KEY_HOLE, &position));) {
        tc_moving_point *hole = &problem->holes[problem->hole_count++];
        TC_TRY(tc_within("--hole", text, read_hole(hole, tc_span_of(text), reader), reader->error));
    }
    for (size_t position = 0; (text = tc_settings_next(settings, TC_KEY_WHERE, &position));) {
        const tc_status status =
            tc_read_placed_expression(&problem->conditions[problem->condition_count++],
                                      tc_span_of(text), TC_OF_FAMILY | TC_OF_PLACE, reader);
        TC_TRY(tc_within("--where", NULL, status, reader->error));
    }
    return TC_OK;
}

tc_status tc_read_board(tc_problem_reader *reader, tc_graph *graph)
{
    const char *const *value = reader->settings->value, *sizes = value[TC_KEY_BOARD];
    tc_problem *problem = reader->problem;
    const int drawn = !!value[TC_KEY_PICTURE] + !!value[TC_KEY_REGION],
              listed = !!value[TC_KEY_GRAPH] + !!value[TC_KEY_EXACT_COVER];
    if (!!sizes + drawn + listed > 1)
        return tc_fail(reader->error, TC_INVALID, "give one board: %s",
                       listed ? "sizes, --region, --graph or --exact-cover"
                              : "sizes or --region, not both");
    if (!value[TC_KEY_GRAPH] && (value[TC_KEY_LAYERS] || value[TC_KEY_GRAPH_FORMAT]))
        return tc_fail(reader->error, TC_INVALID, "--%s needs --graph",
                       value[TC_KEY_LAYERS] ? "layers" : "graph-format");
    problem->has_board = sizes || drawn || listed;
    problem->size[TC_LAYER].constant = 1;
    TC_TRY(read_surface(&problem->board, value, reader->error));
    if (listed)
        TC_TRY(read_graph(reader, graph));
    else
        TC_TRY(drawn ? read_picture(reader) : read_sizes(sizes ? sizes : "mxn", reader));
    /* The sizes that a table supplies do not make a family. */
    if (!problem->has_board)
        problem->uses = reader->is_curved = 0;
    return value[TC_KEY_HOLE] || value[TC_KEY_WHERE] ? read_removals(reader) : TC_OK;
}
