/* The problem and the options of one line of a batch. */
#include "base/memory.h"
#include "problem/definition.h"
#include "text/read/batches/batches.h"

/* Unlike tc_problem_new(), it does not keep the user's words, which only a checkpoint needs. */
static tc_status make_problem(tc_problem **problem, const tc_setting *settings, size_t count,
                              tc_error *error)
{
    tc_settings sorted;
    *problem = NULL;
    TC_TRY(tc_settings_sort(&sorted, settings, count, error));
    return tc_settings_build(problem, &sorted, error);
}

static const char *value_of(const tc_setting *settings, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (*settings[i].name == *name && strcmp(settings[i].name, name) == 0)
            return settings[i].value ? settings[i].value : "";
    return NULL;
}

static bool turns_off(const tc_job_file *file, const char *name)
{
    for (size_t i = 0; i < TC_MAX_COLUMNS && file->switched_off >> i; i++)
        if (file->switched_off >> i & 1 && strcmp(file->columns[i]->name, name) == 0)
            return true;
    return false;
}

/* Gives a family the line's sizes as its m and n, or its one size as n. `all` has room for them. */
static tc_status choose_member(tc_problem **problem, tc_setting *all, size_t count, char *sizes,
                               tc_error *error)
{
    tc_span parts[3];
    const size_t given = tc_span_split_sizes(parts, tc_span_of(sizes));
    const char *board = value_of(all, count, "board");
    if (given > 2 || (given == 2 && board && tc_is_oeis_id(board)))
        return tc_fail(error, TC_INVALID, "%s should be %s", tc_span_quote(tc_span_of(sizes)).text,
                       given > 2 ? "n, or m and n" : "one index");
    char *m = tc_span_duplicate(parts[0]);
    all[count] = (tc_setting){"n", parts[given - 1].start};
    all[count + 1] = (tc_setting){"m", m};
    const tc_status status =
        m ? make_problem(problem, all, count + given, error) : tc_out_of_memory(error);
    tc_free(m);
    return status;
}

/* The board is given otherwise, so each of the line's sizes must be of use as m or n. */
static tc_status build_member(tc_problem **problem, tc_setting *all, size_t count, char *sizes,
                              tc_error *error)
{
    TC_TRY(sizes ? choose_member(problem, all, count, sizes, error)
                 : make_problem(problem, all, count, error));
    const tc_problem *made = *problem;
    const unsigned unused = made->entry ? 0 : made->given & ~made->uses;
    if (unused)
        return tc_fail(error, TC_INVALID, "the board is %s, which has no %s for the line's %s",
                       tc_span_quote(tc_span_of(made->label)).text,
                       unused >> TC_VAR_N & 1 ? "n" : "m",
                       unused >> TC_VAR_N & 1 ? "size" : "first size; give n alone");
    if (tc_problem_is_family(made))
        return tc_fail(error, TC_INVALID, "%s needs the line to give %s",
                       tc_span_quote(tc_span_of(made->label)).text,
                       !made->entry && made->uses >> TC_VAR_M & 1 ? "m and n" : "n");
    return TC_OK;
}

/* Options may use the sizes of a rectangle as m and n. */
static tc_status build_board(tc_problem **problem, tc_setting *all, size_t count, char *board,
                             tc_error *error)
{
    if (!board)
        return tc_fail(error, TC_INVALID, "a board is missing, such as 8x8");
    TC_TRY(make_problem(problem, all, count, error));
    if (!tc_problem_is_family(*problem))
        return TC_OK;
    if ((*problem)->entry || strpbrk(board, "mnN:"))
        return tc_fail(error, TC_INVALID, "%s %s, or use seq",
                       tc_span_quote(tc_span_of(board)).text,
                       (*problem)->entry ? "needs an index; give one" : "depends on n; give sizes");
    tc_problem_free(*problem);
    *problem = NULL;
    return choose_member(problem, all, count, board, error);
}

static tc_status take_options(tc_job_entry *job, const tc_job_file *file, const tc_arguments *own,
                              tc_error *error)
{
    if (!(job->has_options = own->other_count || file->switched_off))
        return TC_OK;
    job->options = *file->options;
    job->options.check &= !turns_off(file, "check");
    job->options.alternate &= !turns_off(file, "alternate-sweep");
    for (const tc_setting *other = own->others; other < own->others + own->other_count; other++) {
        if (tc_option_find(other->name, strlen(other->name))->group != TC_OF_JOB)
            return tc_fail(error, TC_INVALID, "--%s does not apply to one line", other->name);
        TC_TRY(tc_options_set(&job->options, other->name, other->value, error));
    }
    return TC_OK;
}

/* A line's settings replace those of the whole batch, but holes add up. */
static tc_status build(tc_job_entry *job, const tc_job_file *file, tc_arguments *own,
                       tc_setting *all, size_t count, tc_error *error)
{
    const char *const *words = own->operands;
    const size_t defaults = count;
    bool is_member = file->of_family;
    if (own->operand_count == 3 && tc_is_digit(*words[1]) && !strpbrk(*words, "xX:"))
        return tc_fail(error, TC_INVALID,
                       "three numbers are ambiguous; name them with a header or --columns m,n,mod, "
                       "or write a box as 2x3x4");
    for (const tc_setting *at = own->settings; at < own->settings + own->setting_count; at++) {
        is_member |= tc_names_board_file(at->name);
        if (tc_names_board_file(at->name) && !strcmp(at->value, "-") && file->is_standard_input)
            return tc_fail(error, TC_INVALID, "standard input holds the jobs; give --%s a file",
                           at->name);
    }
    TC_TRY(tc_arguments_add_board(own, 0, own->operand_count, error));
    char *board = own->operand_count ? own->board : NULL;
    own->setting_count -= board && is_member;
    count = 0;
    for (size_t i = 0; i < defaults; i++)
        if (!strcmp(all[i].name, "hole") ||
            (!turns_off(file, all[i].name) &&
             !value_of(own->settings, own->setting_count, all[i].name)))
            all[count++] = all[i];
    memcpy(all + count, own->settings, own->setting_count * sizeof *all);
    TC_TRY((is_member ? build_member : build_board)(&job->problem, all, count + own->setting_count,
                                                    board, error));
    /* A member of a family goes by the line's own words. */
    if (!board || (!is_member && !job->problem->entry))
        return TC_OK;
    tc_buffer label = {0};
    tc_buffer_format(&label, "%s%s%s", board, is_member ? "" : " ", is_member ? "" : words[1]);
    return tc_buffer_take(&label, &job->label, error);
}

tc_status tc_define_job(tc_job_entry *job, const tc_job_file *file, const tc_setting *defaults,
                        size_t count, tc_error *error)
{
    tc_arguments *own;
    TC_TRY(tc_arguments_split(&own, file->command.text, error));
    tc_setting *all = tc_alloc(count + own->setting_count + 4, sizeof *all);
    tc_status status = all ? take_options(job, file, own, error) : tc_out_of_memory(error);
    for (size_t i = 0; all && i < count; i++)
        all[i] = defaults[i];
    if (status == TC_OK)
        status = build(job, file, own, all, count, error);
    tc_free(all);
    tc_free(own);
    return status;
}
