/* Builds a problem from its settings. */
#include "text/read/problem_reader.h"

unsigned tc_find_word(tc_span word, const char *const *words)
{
    unsigned place = 0;
    while (words[place] && !tc_span_is(word, words[place]))
        place++;
    return place;
}

tc_status tc_within(const char *what, const char *text, tc_status status, tc_error *error)
{
    if (status != TC_OK && error)
        tc_set_message(error, "%s%s%s: %s", what, text ? " " : "", text ? tc_quote(text).text : "",
                       error->message);
    return status;
}

/* `key` is --by, or another of the options that take a statistic. */
static tc_status read_statistics(tc_key key, const tc_problem_reader *reader)
{
    tc_problem *problem = reader->problem;
    tc_task *rules = &problem->rules;
    if (rules->tally != TC_TALLY_COUNT)
        return tc_fail(reader->error, TC_INVALID,
                       "--%s and --%s ask for different answers; keep one",
                       tc_key_name(TC_KEY_BY + rules->tally - TC_TALLY_SPLIT), tc_key_name(key));
    rules->tally = TC_TALLY_SPLIT + key - TC_KEY_BY;
    problem->statistics = tc_arena_alloc(&problem->arena, TC_MAX_STATISTICS, sizeof(tc_measure));
    if (!problem->statistics)
        return tc_out_of_memory(reader->error);
    const char *seen[TC_MAX_STATISTICS], *text;
    for (size_t position = 0, count = 0;
         (text = tc_settings_next(reader->settings, key, &position));) {
        size_t i = 0;
        while (i < count && strcmp(seen[i], text) != 0)
            i++;
        if (i == TC_MAX_STATISTICS)
            return tc_fail(reader->error, TC_INVALID, "--by may be given at most %d times",
                           TC_MAX_STATISTICS);
        if (i < count)
            continue;
        seen[i] = text;
        rules->statistics = ++count;
        const tc_status status = tc_read_statistic(&problem->statistics[i], text, reader);
        if (status != TC_OK)
            return tc_fail(reader->error, status, "--%s: %s", tc_key_name(key),
                           reader->error ? reader->error->message : "");
        rules->crossings[i] = problem->statistics[i].chosen == TC_CHOSEN_CROSSINGS;
    }
    return TC_OK;
}

/* The tiles, and then the weights and statistics, which may name them. */
static tc_status read_pieces(tc_problem_reader *reader)
{
    const tc_settings *settings = reader->settings;
    const char *const *value = settings->value, *text;
    tc_problem *problem = reader->problem;
    problem->tiles = (tc_tile_list){problem->board.lattice, problem->board.solid,
                                    .is_oriented = value[TC_KEY_ORIENT], .arena = &problem->arena};
    /* A batch makes a problem for each line, so the commonest takes the short way. */
    problem->is_settled = problem->board.lattice == TC_LATTICE_SQUARE && !problem->board.solid;
    for (tc_key key = TC_KEY_TILES; key <= TC_KEY_WEIGHT; key++)
        problem->is_settled &= !value[key] || key == TC_KEY_MOD;
    if (problem->is_settled) {
        problem->settled = tc_plain_dominoes();
        return TC_OK;
    }
    if (value[TC_KEY_ORIENT])
        TC_TRY(tc_read_orient(&reader->orient, value[TC_KEY_ORIENT], reader->error));
    if (!problem->graph.is_exact_cover)
        TC_TRY(tc_read_tiles(value[TC_KEY_TILES] ? value[TC_KEY_TILES] : "domino", reader));
    if (!(problem->weights = tc_arena_alloc(&problem->arena, settings->count, sizeof(tc_measure))))
        return tc_out_of_memory(reader->error);
    for (size_t position = 0; (text = tc_settings_next(settings, TC_KEY_WEIGHT, &position));) {
        tc_measure *weight = &problem->weights[problem->weight_count++];
        TC_TRY(tc_within("--weight", NULL, tc_read_weight(weight, text, reader), reader->error));
    }
    for (tc_key key = TC_KEY_BY; key <= TC_KEY_AT_MAX; key++)
        TC_TRY(value[key] ? read_statistics(key, reader) : TC_OK);
    return TC_OK;
}

static tc_status read_symmetric(tc_problem *problem, const char *how, tc_error *error)
{
    static const char *const names[] = {"left-right", "top-bottom",   "half-turn",
                                        "diagonal",   "quarter-turn", NULL};
    static const tc_symmetry of_squares[] = {
        {{0, 1, 2}, {0, 1, 0}}, {{0, 1, 2}, {1, 0, 0}}, {{0, 1, 2}, {1, 1, 0}},
        {{1, 0, 2}, {0, 0, 0}}, {{1, 0, 2}, {0, 1, 0}},
    };
    static const tc_symmetry of_others[] = {
        {{0, 2, 1}, {0, 0, 0}}, {{0, 2, 1}, {1, 1, 1}}, {{0, 1, 2}, {1, 1, 1}}};
    const bool staggered = tc_lattice_is_staggered(problem->board.lattice);
    const unsigned motion = tc_find_word(tc_span_of(how), names);
    if (!names[motion] || (staggered && motion >= sizeof of_others / sizeof *of_others))
        return tc_fail(error, TC_INVALID, "--symmetric takes left-right, top-bottom%s, not %s",
                       staggered ? " or half-turn on this lattice"
                                 : ", diagonal, half-turn or quarter-turn",
                       tc_quote(how).text);
    problem->rules.symmetry[0] = staggered ? of_others[motion] : of_squares[motion];
    problem->rules.invariant = 1;
    return TC_OK;
}

static tc_status read_rules(tc_problem *problem, const char *const *value, tc_error *error)
{
    static const char *const directions[] = {"", "vertical", "horizontal", NULL};
    static const uint8_t axes[] = {TC_ALL_AXES, 1 << TC_COL, 1 << TC_ROW, 0};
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
    if (lines && !(rules->fault_free = axes[tc_find_word(tc_span_of(lines), directions)]))
        return tc_fail(error, TC_INVALID,
                       "--fault-free takes no value but =vertical or =horizontal");
    return value[TC_KEY_SYMMETRIC] ? read_symmetric(problem, value[TC_KEY_SYMMETRIC], error)
                                   : TC_OK;
}

static tc_status check_combination(const tc_problem *problem, const char *const *value,
                                   tc_error *error)
{
    const tc_task *rules = &problem->rules;
    const tc_board *board = &problem->board;
    const bool wrapped = tc_board_is_wrapped(board), squares = board->lattice == TC_LATTICE_SQUARE;
    bool has_copies = false;
    for (size_t i = 0; i < problem->tiles.count; i++)
        has_copies |= tc_item_is_limited(&problem->tiles.items[i]);
    const struct {
        bool holds;
        const char *refusal;
    } clashes[] = {
        {wrapped && tc_lattice_is_staggered(board->lattice), "--wrap needs a board of squares"},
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
        {rules->maximal && has_copies, "--maximal cannot be used with a number of copies"},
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
static tc_status keep_text(const tc_problem_reader *reader)
{
    tc_problem *problem = reader->problem;
    const tc_settings *settings = reader->settings;
    bool linear = !problem->condition_count && !problem->weight_count && !problem->rules_use &&
                  (problem->entry || !reader->is_curved);
    for (size_t i = 0; i < problem->rules.statistics; i++)
        linear &= !problem->statistics[i].value;
    tc_buffer text = {0};
    for (size_t i = 0; !linear && i < settings->count; i++)
        tc_buffer_format(&text, " --%s %s", settings->list[i].name,
                         settings->list[i].value ? settings->list[i].value : "");
    return linear ? TC_OK : tc_buffer_take(&text, &problem->text, reader->error);
}

static tc_status fill(tc_problem *problem, const tc_settings *settings, tc_graph *graph,
                      tc_error *error)
{
    const char *const *value = settings->value;
    bool has_picture = false;
    tc_problem_reader reader = {
        problem,
        settings,
        {value[TC_KEY_CELLS], value[TC_KEY_SOLID], &problem->notes, &has_picture},
        .error = error};
    TC_TRY(tc_read_board(&reader, graph));
    TC_TRY(read_pieces(&reader));
    /* Without a board, each line of a batch may bring its own picture. */
    if (value[TC_KEY_SOLID] && !has_picture && problem->has_board)
        return tc_fail(error, TC_INVALID, "--solid needs a picture, from --region or @FILE");
    TC_TRY(read_rules(problem, value, error));
    TC_TRY(check_combination(problem, value, error));
    return keep_text(&reader);
}

static tc_status fill_from_catalogue(tc_problem *problem, const char *const *value, tc_error *error)
{
    const tc_entry *entry = problem->entry = tc_entry_find(value[TC_KEY_BOARD]);
    if (!entry)
        return tc_fail(error, TC_INVALID,
                       "%s is not in the catalogue; `tilecount catalogue` lists the ids, and any "
                       "family, such as 2nx2n, can stand in place of an id",
                       tc_quote(value[TC_KEY_BOARD]).text);
    for (tc_key key = TC_KEY_PICTURE; key < TC_KEYS; key++)
        if (value[key] && key != TC_KEY_MOD && key != TC_KEY_N)
            return tc_fail(error, TC_INVALID,
                           "%s has its own board and options; for --%s, write out its family",
                           entry->id, tc_key_name(key));
    TC_SCOPED(tc_free_at) tc_arguments *line = NULL;
    tc_settings settings;
    TC_TRY(tc_arguments_of_problem(&line, entry->definition, error));
    TC_TRY(tc_settings_sort(&settings, line->settings, line->setting_count, error));
    settings.value[TC_KEY_MOD] = value[TC_KEY_MOD];
    return fill(problem, &settings, NULL, error);
}

static const char *label_of(const char *const *value)
{
    static const tc_key sources[] = {TC_KEY_BOARD, TC_KEY_REGION, TC_KEY_GRAPH, TC_KEY_EXACT_COVER};
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++)
        if (value[sources[i]])
            return value[sources[i]];
    return value[TC_KEY_PICTURE] ? "picture" : "";
}

static tc_status define(tc_problem *problem, const tc_settings *settings, tc_graph *graph,
                        tc_error *error)
{
    const char *const *value = settings->value, *label = label_of(value);
    problem->keys = settings->keys;
    if (!(problem->label = tc_arena_copy(&problem->arena, label, strlen(label) + 1, 1)))
        return tc_out_of_memory(error);
    TC_TRY(value[TC_KEY_BOARD] && tc_is_oeis_id(label) ? fill_from_catalogue(problem, value, error)
                                                       : fill(problem, settings, graph, error));
    for (tc_variable variable = TC_VAR_N; variable <= TC_VAR_M; variable++) {
        const char *text = value[variable == TC_VAR_N ? TC_KEY_N : TC_KEY_M];
        problem->given |= (unsigned)(text != NULL) << variable;
        TC_TRY(text ? tc_parse_uint64(&problem->at.value[variable], text, error) : TC_OK);
    }
    if (value[TC_KEY_MOD])
        TC_TRY(tc_read_modulus(problem->modulus, value[TC_KEY_MOD], error));
    return problem->notes.failed ? tc_out_of_memory(error) : tc_problem_finish(problem, error);
}

static tc_status keep_if_sound(tc_problem **problem, tc_status status)
{
    if (status != TC_OK) {
        tc_problem_free(*problem);
        *problem = NULL;
    }
    return status;
}

tc_status tc_settings_build(tc_problem **problem, const tc_settings *settings, tc_graph *graph,
                            tc_error *error)
{
    tc_arena arena = {0};
    if (!(*problem = tc_arena_alloc(&arena, 1, sizeof **problem)))
        return tc_out_of_memory(error);
    (*problem)->arena = arena;
    mpz_init((*problem)->modulus);
    mpz_init((*problem)->length);
    return keep_if_sound(problem, define(*problem, settings, graph, error));
}

/* The board comes first, and a picture's text is left out. */
static tc_status keep_words(tc_buffer *words, const tc_settings *settings, tc_error *error)
{
    if (settings->value[TC_KEY_BOARD]) {
        tc_buffer_add(words, " ", 1);
        tc_buffer_add_text(words, settings->value[TC_KEY_BOARD]);
    }
    for (size_t i = 0; i < settings->count; i++) {
        const char *name = settings->list[i].name, *value = settings->list[i].value;
        if (strcmp(name, "board") != 0 && strcmp(name, "picture") != 0)
            tc_buffer_format(words, " --%s%s%s", name, value ? " " : "", value ? value : "");
    }
    return words->failed ? tc_out_of_memory(error) : TC_OK;
}

tc_status tc_problem_new(tc_problem **problem, const tc_setting *settings, size_t count,
                         tc_error *error)
{
    tc_settings sorted;
    *problem = NULL;
    TC_TRY(tc_settings_sort(&sorted, settings, count, error));
    TC_TRY(tc_settings_build(problem, &sorted, NULL, error));
    return keep_if_sound(problem, keep_words(&(*problem)->words, &sorted, error));
}

tc_status tc_problem_parse(tc_problem **problem, const char *text, tc_error *error)
{
    TC_SCOPED(tc_free_at) tc_arguments *line = NULL;
    *problem = NULL;
    TC_TRY(tc_arguments_of_problem(&line, text, error));
    return tc_problem_new(problem, line->settings, line->setting_count, error);
}
