/* Builds a problem from its settings. */
#include "base/memory.h"
#include "text/read/problem_reader.h"

static tc_status name_option(tc_key key, tc_status status, tc_error *error)
{
    if (status != TC_OK && error)
        tc_set_message(error, "--%s: %s", tc_key_name(key), error->message);
    return status;
}

static tc_status read_statistics(tc_problem *problem, const tc_settings *settings,
                                 const tc_orient *orient, const tc_picture_style *style,
                                 tc_error *error)
{
    tc_task *rules = &problem->rules;
    tc_key chosen = TC_KEYS;
    for (tc_key key = TC_KEY_BY; key <= TC_KEY_AT_MAX; key++) {
        if (settings->value[key] && chosen != TC_KEYS)
            return tc_fail(error, TC_INVALID, "--%s and --%s ask for different answers; keep one",
                           tc_key_name(chosen), tc_key_name(key));
        chosen = settings->value[key] ? key : chosen;
    }
    if (chosen == TC_KEYS)
        return TC_OK;
    rules->tally = (tc_tally)(TC_TALLY_SPLIT + chosen - TC_KEY_BY);
    problem->statistics = tc_alloc_zero(TC_MAX_STATISTICS, sizeof(tc_measure));
    if (!problem->statistics)
        return tc_out_of_memory(error);
    const char *seen[TC_MAX_STATISTICS], *text;
    for (size_t position = 0; (text = tc_settings_next(settings, chosen, &position));) {
        size_t i = 0;
        while (i < rules->statistics && strcmp(seen[i], text) != 0)
            i++;
        if (i == TC_MAX_STATISTICS)
            return tc_fail(error, TC_INVALID, "--by may be given at most %d times",
                           TC_MAX_STATISTICS);
        if (i < rules->statistics)
            continue;
        seen[rules->statistics++] = text;
        TC_TRY(name_option(
            chosen, tc_read_statistic(&problem->statistics[i], problem, text, orient, style, error),
            error));
        rules->crossings[i] = problem->statistics[i].chosen == TC_CHOSEN_CROSSINGS;
    }
    return TC_OK;
}

static tc_status read_tiles(tc_problem *problem, const tc_settings *settings,
                            const tc_picture_style *style, tc_error *error)
{
    const char *const *value = settings->value, *text;
    tc_orient given;
    const tc_orient *orient = value[TC_KEY_ORIENT] ? &given : NULL;
    problem->tiles = (tc_tile_list){problem->board.lattice, problem->board.solid};
    /* A batch makes a problem for each line, so the commonest takes the short way. */
    problem->is_settled = problem->board.lattice == TC_LATTICE_SQUARE && !problem->board.solid &&
                          !value[TC_KEY_TILES] && !value[TC_KEY_ORIENT] && !value[TC_KEY_WEIGHT];
    for (tc_key key = TC_KEY_BY; key <= TC_KEY_AT_MAX; key++)
        problem->is_settled &= !value[key];
    if (problem->is_settled) {
        problem->settled = tc_plain_dominoes();
        return TC_OK;
    }
    if (orient)
        TC_TRY(tc_read_orient(&given, value[TC_KEY_ORIENT], error));
    if (!problem->graph.is_exact_cover)
        TC_TRY(tc_read_tiles(&problem->tiles,
                             tc_span_of(value[TC_KEY_TILES] ? value[TC_KEY_TILES] : "domino"),
                             orient, style, error));
    problem->weights =
        value[TC_KEY_WEIGHT] ? tc_alloc_zero(settings->count, sizeof(tc_measure)) : NULL;
    if (value[TC_KEY_WEIGHT] && !problem->weights)
        return tc_out_of_memory(error);
    for (size_t position = 0; (text = tc_settings_next(settings, TC_KEY_WEIGHT, &position));)
        TC_TRY(name_option(TC_KEY_WEIGHT,
                           tc_read_weight(&problem->weights[problem->weight_count++], problem, text,
                                          orient, style, error),
                           error));
    return read_statistics(problem, settings, orient, style, error);
}

static tc_status read_symmetric(tc_problem *problem, const char *how, tc_error *error)
{
    static const struct {
        const char *name;
        tc_symmetry square, staggered; /* the second has no axes if there is none */
    } motions[] = {{"left-right", {{0, 1, 2}, {0, 1, 0}}, {{0, 2, 1}, {0, 0, 0}}},
                   {"top-bottom", {{0, 1, 2}, {1, 0, 0}}, {{0, 2, 1}, {1, 1, 1}}},
                   {"half-turn", {{0, 1, 2}, {1, 1, 0}}, {{0, 1, 2}, {1, 1, 1}}},
                   {"diagonal", {{1, 0, 2}, {0, 0, 0}}},
                   {"quarter-turn", {{1, 0, 2}, {0, 1, 0}}}};
    const bool staggered = tc_lattice_is_staggered(problem->board.lattice);
    for (size_t i = 0; i < sizeof motions / sizeof *motions; i++)
        if (tc_same_word(how, motions[i].name) && (!staggered || motions[i].staggered.from[1])) {
            problem->rules.symmetry[problem->rules.invariant++] =
                staggered ? motions[i].staggered : motions[i].square;
            return TC_OK;
        }
    return tc_fail(error, TC_INVALID, "--symmetric takes left-right, top-bottom%s, not %s",
                   staggered ? " or half-turn on this lattice"
                             : ", diagonal, half-turn or quarter-turn",
                   tc_span_quote(tc_span_of(how)).text);
}

static tc_status read_rules(tc_problem *problem, const char *const *value, tc_error *error)
{
    tc_task *rules = &problem->rules;
    const char *lines = value[TC_KEY_FAULT_FREE], *motions = value[TC_KEY_UP_TO_SYMMETRY];
    rules->tatami = value[TC_KEY_TATAMI];
    rules->maximal = value[TC_KEY_MAXIMAL];
    rules->up_to_symmetry = motions;
    rules->rotations_only = motions && tc_same_word(motions, "rotations");
    rules->keeps_axes = motions && tc_same_word(motions, "rectangle");
    if (motions && *motions && !rules->rotations_only && !rules->keeps_axes)
        return tc_fail(error, TC_INVALID,
                       "--up-to-symmetry takes no value but =rotations or =rectangle");
    if (lines)
        rules->fault_free = !*lines                             ? TC_ALL_AXES
                            : tc_same_word(lines, "vertical")   ? 1 << TC_COL
                            : tc_same_word(lines, "horizontal") ? 1 << TC_ROW
                                                                : 0;
    if (lines && !rules->fault_free)
        return tc_fail(error, TC_INVALID,
                       "--fault-free takes no value but =vertical or =horizontal");
    return value[TC_KEY_SYMMETRIC] ? read_symmetric(problem, value[TC_KEY_SYMMETRIC], error)
                                   : TC_OK;
}

static bool has_copies(const tc_tile_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (tc_item_is_limited(&list->items[i]))
            return true;
    return false;
}

static tc_status check_combination(const tc_problem *problem, const char *const *value,
                                   tc_error *error)
{
    const tc_task *rules = &problem->rules;
    const tc_board *board = &problem->board;
    const bool wrapped = tc_board_is_wrapped(board), squares = board->lattice == TC_LATTICE_SQUARE;
    const struct {
        bool holds;
        const char *refusal;
    } clashes[] = {
        {wrapped && rules->up_to_symmetry, "--up-to-symmetry cannot be used with --wrap, since a "
                                           "wrapped board also slides onto itself"},
        {wrapped && rules->invariant,
         "--symmetric cannot be used with --wrap, since a wrapped board has no one centre"},
        {wrapped && rules->fault_free,
         "--fault-free cannot be used with --wrap, since no line then parts the board"},
        {!squares && rules->fault_free, "--fault-free needs a board of squares"},
        {rules->tatami && (!squares || board->solid), "--tatami needs a flat board of squares"},
        {rules->keeps_axes && (!squares || board->solid),
         "--up-to-symmetry=rectangle needs a flat board of squares"},
        {rules->maximal && rules->tatami, "--maximal cannot be used with --tatami"},
        {rules->maximal && has_copies(&problem->tiles),
         "--maximal cannot be used with a number of copies"},
        {rules->maximal && tc_task_counts_crossings(rules),
         "--maximal cannot be used with crossings"},
        {rules->maximal && board->secondary, "--maximal cannot be used with secondary items"},
        {board->lattice == TC_LATTICE_NONE && (rules->up_to_symmetry || rules->invariant),
         "--up-to-symmetry and --symmetric cannot be used with a graph or an exact cover"},
        {value[TC_KEY_MOD] && (value[TC_KEY_MIN] || value[TC_KEY_MAX]),
         "--mod cannot be used with --min or --max, which give no count"}};
    if (wrapped && board->solid)
        return tc_fail(error, TC_INVALID, "--wrap needs a flat board, and %s is a box",
                       problem->label);
    for (size_t i = 0; i < sizeof clashes / sizeof *clashes; i++)
        if (clashes[i].holds)
            return tc_fail(error, TC_INVALID, "%s", clashes[i].refusal);
    return TC_OK;
}

/* Three boards fix a family whose sizes and holes are linear in n, and whose other parts are
 * constant. Any other is known by its words. */
static tc_status keep_text(tc_problem *problem, const tc_settings *settings, tc_error *error)
{
    bool linear =
        !problem->condition_count && !problem->weight_count && !tc_tile_list_uses(&problem->tiles);
    for (size_t i = 0; i < problem->rules.statistics; i++)
        linear &=
            !problem->statistics[i].value && !tc_tile_list_uses(&problem->statistics[i].tiles);
    for (size_t i = problem->has_board ? 0 : TC_AXES;
         !problem->entry && i < TC_AXES * (problem->hole_count + 1); i++) {
        const tc_expression *part =
            (i < TC_AXES ? problem->size : problem->holes[i / TC_AXES - 1].at)[i % TC_AXES]
                .expression;
        linear &= !part || (!(tc_expression_uses(part) >> TC_VAR_M & 1) &&
                            tc_expression_is_linear(part, TC_VAR_N));
    }
    tc_buffer text = {0};
    for (size_t i = 0; !linear && i < settings->count; i++)
        tc_buffer_format(&text, " --%s %s", settings->list[i].name,
                         settings->list[i].value ? settings->list[i].value : "");
    return linear ? TC_OK : tc_buffer_take(&text, &problem->text, error);
}

static tc_status fill(tc_problem *problem, const tc_settings *settings, tc_graph *graph,
                      tc_error *error)
{
    bool has_picture = false;
    const tc_picture_style style = {settings->value[TC_KEY_CELLS], settings->value[TC_KEY_SOLID],
                                    &problem->notes, &has_picture};
    TC_TRY(tc_read_board(problem, settings, graph, &style, error));
    TC_TRY(read_tiles(problem, settings, &style, error));
    /* Without a board, each line of a batch may bring its own picture. */
    if (style.solid && !has_picture && problem->has_board)
        return tc_fail(error, TC_INVALID, "--solid needs a picture, from --region or @FILE");
    TC_TRY(read_rules(problem, settings->value, error));
    TC_TRY(check_combination(problem, settings->value, error));
    return keep_text(problem, settings, error);
}

static tc_status fill_from_catalogue(tc_problem *problem, const char *const *value, tc_error *error)
{
    const tc_entry *entry = problem->entry = tc_entry_find(value[TC_KEY_BOARD]);
    if (!entry)
        return tc_fail(
            error, TC_INVALID,
            "%s is not in the catalogue; `tilecount catalogue` lists the ids, and any family, "
            "such as 2nx2n, can stand in place of an id",
            tc_span_quote(tc_span_of(value[TC_KEY_BOARD])).text);
    for (tc_key key = TC_KEY_PICTURE; key < TC_KEYS; key++)
        if (value[key] && key != TC_KEY_MOD && key != TC_KEY_N)
            return tc_fail(error, TC_INVALID,
                           "%s has its own board and options; for --%s, write out its family",
                           entry->id, tc_key_name(key));
    tc_arguments *line;
    tc_settings settings;
    TC_TRY(tc_arguments_of_problem(&line, entry->definition, error));
    tc_status status = tc_settings_sort(&settings, line->settings, line->setting_count, error);
    settings.value[TC_KEY_MOD] = value[TC_KEY_MOD];
    if (status == TC_OK)
        status = fill(problem, &settings, NULL, error);
    tc_free(line);
    return status;
}

static tc_status define(tc_problem *problem, const tc_settings *settings, tc_graph *graph,
                        tc_error *error)
{
    const char *const *value = settings->value;
    if (!problem->label)
        return tc_out_of_memory(error);
    if (value[TC_KEY_BOARD] && tc_is_oeis_id(value[TC_KEY_BOARD]))
        TC_TRY(fill_from_catalogue(problem, value, error));
    else
        TC_TRY(fill(problem, settings, graph, error));
    for (tc_variable variable = TC_VAR_N; variable <= TC_VAR_M; variable++) {
        const char *text = value[variable == TC_VAR_N ? TC_KEY_N : TC_KEY_M];
        problem->given |= (unsigned)(text != NULL) << variable;
        TC_TRY(text ? tc_read_uint64(&problem->at.value[variable], tc_span_of(text), error)
                    : TC_OK);
    }
    if (value[TC_KEY_MOD])
        TC_TRY(tc_read_modulus(problem->modulus, value[TC_KEY_MOD], error));
    return problem->notes.failed ? tc_out_of_memory(error) : tc_problem_finish(problem, error);
}

static const char *label_of(const char *const *value)
{
    static const tc_key sources[] = {TC_KEY_BOARD, TC_KEY_REGION, TC_KEY_GRAPH, TC_KEY_EXACT_COVER};
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++)
        if (value[sources[i]])
            return value[sources[i]];
    return value[TC_KEY_PICTURE] ? "picture" : "";
}

tc_status tc_settings_build_on(tc_problem **problem, const tc_settings *settings, tc_graph *graph,
                               tc_error *error)
{
    tc_problem *fresh = tc_alloc(1, sizeof *fresh);
    *problem = NULL;
    if (!fresh)
        return tc_out_of_memory(error);
    *fresh =
        (tc_problem){.label = tc_duplicate_text(label_of(settings->value)), .keys = settings->keys};
    mpz_inits(fresh->modulus, fresh->length, NULL);
    const tc_status status = define(fresh, settings, graph, error);
    if (status == TC_OK)
        *problem = fresh;
    else
        tc_problem_free(fresh);
    return status;
}

tc_status tc_settings_build(tc_problem **problem, const tc_settings *settings, tc_error *error)
{
    return tc_settings_build_on(problem, settings, NULL, error);
}

/* The board comes first, and a picture's text is left out. */
static void keep_words(tc_buffer *words, const tc_setting *settings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(settings[i].name, tc_key_name(TC_KEY_BOARD)) == 0) {
            tc_buffer_add(words, " ", 1);
            tc_buffer_add_text(words, settings[i].value);
        }
    for (size_t i = 0; i < count; i++) {
        const char *name = settings[i].name, *value = settings[i].value;
        if (strcmp(name, tc_key_name(TC_KEY_BOARD)) != 0 &&
            strcmp(name, tc_key_name(TC_KEY_PICTURE)) != 0) {
            tc_buffer_add(words, " --", 3);
            tc_buffer_add_text(words, name);
            tc_buffer_add(words, " ", value != NULL);
            tc_buffer_add_text(words, value ? value : "");
        }
    }
}

tc_status tc_problem_new(tc_problem **problem, const tc_setting *settings, size_t count,
                         tc_error *error)
{
    tc_settings sorted;
    *problem = NULL;
    TC_TRY(tc_settings_sort(&sorted, settings, count, error));
    TC_TRY(tc_settings_build(problem, &sorted, error));
    keep_words(&(*problem)->words, settings, count);
    if (!(*problem)->words.failed)
        return TC_OK;
    tc_problem_free(*problem);
    *problem = NULL;
    return tc_out_of_memory(error);
}

tc_status tc_problem_parse(tc_problem **problem, const char *text, tc_error *error)
{
    tc_arguments *line;
    *problem = NULL;
    TC_TRY(tc_arguments_of_problem(&line, text, error));
    const tc_status status = tc_problem_new(problem, line->settings, line->setting_count, error);
    tc_free(line);
    return status;
}
