/* The problem and the options of one line of a batch. */
#include "problem/problem.h"
#include "text/read/batches/batches.h"

/* A job as it is being defined. */
typedef struct definition {
    tc_job_entry *job;
    const tc_job_file *file;
    tc_setting *settings;
    size_t count;
    uint64_t own_keys; /* those that the line sets or turns off, a bit each */
    bool is_member;    /* the board is given otherwise, and the line's sizes are its m and n */
    tc_error *error;
} definition;

/* Takes one of the line's own options, or turns a switch off. */
static tc_status take_option(definition *d, const char *name, const char *value, bool is_off)
{
    const tc_option *option = tc_option_find(name, strlen(name));
    tc_options *options = &d->job->options;
    if (option->group > TC_OF_JOB)
        return tc_fail(d->error, TC_INVALID, "--%s does not apply to one line", name);
    if (option->group == TC_OF_JOB) {
        *options = d->job->has_options ? *options : *d->file->options;
        d->job->has_options = true;
        options->check &= !is_off || strcmp(name, "check") != 0;
        options->alternate &= !is_off || strcmp(name, "alternate-sweep") != 0;
        return is_off ? TC_OK : tc_options_set(options, name, value, d->error);
    }
    d->is_member |= tc_names_board_file(option);
    if (value && tc_names_board_file(option) && !strcmp(value, "-") && d->file->is_standard_input)
        return tc_fail(d->error, TC_INVALID, "standard input holds the jobs; give --%s a file",
                       name);
    d->own_keys |= UINT64_C(1) << (option - tc_option_table);
    d->settings[d->count] = (tc_setting){name, value};
    d->count += !is_off;
    return TC_OK;
}

/* The cell of a switch says yes or no, unless it has a value for it. */
static tc_status take_options(definition *d, const tc_arguments *typed)
{
    for (size_t i = 0; i < d->file->width; i++) {
        const char *cell = d->file->cells[i];
        const bool is_switch = cell && !d->file->columns[i]->argument;
        if (cell)
            TC_TRY(take_option(d, d->file->columns[i]->name,
                               is_switch && tc_is_title(cell, "yes true 1") ? NULL : cell,
                               is_switch && tc_is_title(cell, "no false 0")));
    }
    for (size_t i = 0; i < typed->setting_count; i++)
        TC_TRY(take_option(d, typed->settings[i].name, typed->settings[i].value, false));
    for (size_t i = 0; i < typed->other_count; i++)
        TC_TRY(take_option(d, typed->others[i].name, typed->others[i].value, false));
    return TC_OK;
}

/* Any `sizes` are m and n, or n alone. Unlike tc_problem_new(), it does not keep the user's words,
 * which only a checkpoint needs. */
static tc_status make_problem(const definition *d, const char *sizes)
{
    tc_span parts[3];
    const size_t given = sizes ? tc_span_split_sizes(parts, tc_span_of(sizes)) : 0;
    TC_SCOPED(tc_free_at) char *m = given == 2 ? tc_span_duplicate(parts[0]) : NULL;
    if (given > 2 || (given == 2 && !m))
        return given > 2 ? tc_fail(d->error, TC_INVALID, "%s should be n, or m and n",
                                   tc_quote(sizes).text)
                         : tc_out_of_memory(d->error);
    d->settings[d->count] = (tc_setting){"n", given ? parts[given - 1].start : NULL};
    d->settings[d->count + 1] = (tc_setting){"m", m};
    tc_settings sorted;
    TC_TRY(tc_settings_sort(&sorted, d->settings, d->count + given, d->error));
    if (m && sorted.value[TC_KEY_BOARD] && tc_is_oeis_id(sorted.value[TC_KEY_BOARD]))
        return tc_fail(d->error, TC_INVALID, "%s should be one index", tc_quote(sizes).text);
    return tc_settings_build(&d->job->problem, &sorted, NULL, d->error);
}

/* Each of the line's sizes must be of use as m or n. */
static tc_status make_member(const definition *d, const char *sizes)
{
    TC_TRY(make_problem(d, sizes));
    const tc_problem *made = d->job->problem;
    const unsigned unused = made->entry ? 0 : made->given & ~made->uses;
    if (unused)
        return tc_fail(d->error, TC_INVALID, "the board is %s, which has no %s",
                       tc_quote(made->label).text,
                       unused >> TC_VAR_N & 1 ? "n for the line's size"
                                              : "m for the line's first size; give n alone");
    if (tc_problem_is_family(made))
        return tc_fail(d->error, TC_INVALID, "%s needs the line to give %s",
                       tc_quote(made->label).text,
                       !made->entry && made->uses >> TC_VAR_M & 1 ? "m and n" : "n");
    return TC_OK;
}

/* Options may use the sizes of a rectangle as m and n. */
static tc_status make_board(const definition *d, const char *board)
{
    if (!board)
        return tc_fail(d->error, TC_INVALID, "a board is missing, such as 8x8");
    TC_TRY(make_problem(d, NULL));
    const tc_problem *made = d->job->problem;
    if (!tc_problem_is_family(made))
        return TC_OK;
    if (made->entry || strpbrk(board, "mnN:"))
        return tc_fail(d->error, TC_INVALID, "%s %s, or use seq", tc_quote(board).text,
                       made->entry ? "needs an index; give one" : "depends on n; give sizes");
    tc_problem_free(d->job->problem);
    d->job->problem = NULL;
    return make_problem(d, board);
}

/* A line's settings replace those of the whole batch, but holes add up. */
tc_status tc_define_job(tc_job_entry *job, const tc_job_file *file, const tc_setting *defaults,
                        size_t count, tc_error *error)
{
    TC_SCOPED(tc_free_at) tc_arguments *typed = NULL;
    TC_TRY(tc_arguments_split(&typed, file->command.text, error));
    const char *const *words = typed->operands;
    if (typed->operand_count == 3 && tc_is_digit(*words[1]) && !strpbrk(*words, "xX:"))
        return tc_fail(error, TC_INVALID,
                       "three numbers are ambiguous; name them with a header or --columns m,n,mod, "
                       "or write a box as 2x3x4");
    TC_TRY(tc_arguments_add_board(typed, 0, typed->operand_count, error));
    TC_TRY_SCRATCH(tc_setting, all, count + file->width + typed->setting_count + 3, error);
    definition d = {job, file, all, .is_member = file->of_family, .error = error};
    const char *board = typed->operand_count ? typed->board : NULL;
    typed->setting_count -= board != NULL;
    TC_TRY(take_options(&d, typed));
    for (size_t i = 0; i < count; i++) {
        const tc_option *option = tc_option_find(defaults[i].name, strlen(defaults[i].name));
        const ptrdiff_t key = option ? option - tc_option_table : TC_KEYS;
        if (key >= TC_KEYS || key == TC_KEY_HOLE || !(d.own_keys >> key & 1))
            all[d.count++] = defaults[i];
    }
    if (board && !d.is_member)
        all[d.count++] = (tc_setting){"board", board};
    TC_TRY(d.is_member ? make_member(&d, board) : make_board(&d, board));
    /* A member of a family goes by the line's own words. */
    if (!board || (!d.is_member && !job->problem->entry))
        return TC_OK;
    tc_buffer label = {0};
    tc_buffer_format(&label, "%s%s%s", board, d.is_member ? "" : " ", d.is_member ? "" : words[1]);
    return tc_buffer_take(&label, &job->label, error);
}
