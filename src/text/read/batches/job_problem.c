/* The problem of one line of a batch. */
#include "text/read/batches/job_problem.h"

#include "base/error.h"
#include "base/memory.h"
#include "problem/definition.h"
#include "text/read/batches/job_options.h"
#include "text/read/settings.h"

static const char *value_of(const tc_setting *settings, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (*settings[i].name == *name && strcmp(settings[i].name, name) == 0)
            return settings[i].value ? settings[i].value : "";
    return NULL;
}

static const tc_setting *board_file_of(const tc_setting *settings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (tc_option_is_board_file(settings[i].name))
            return &settings[i];
    return NULL;
}

bool tc_job_defaults_have_board(const tc_job_defaults *defaults)
{
    return value_of(defaults->settings, defaults->count, "board") ||
           board_file_of(defaults->settings, defaults->count);
}

/* ---- Members of a family ---- */

/* Gives a family the line's sizes as its m and n, or its one size as n. */
static tc_status choose_member(tc_problem **problem, tc_setting *all, size_t count,
                               const char *sizes, tc_error *error)
{
    tc_span parts[3];
    const size_t given = tc_span_split_sizes(parts, tc_span_of(sizes));
    if (given != 1 && given != 2)
        return tc_fail(error, TC_INVALID, "%s should be n, or m and n",
                       tc_span_quote(tc_span_of(sizes)).text);
    const char *board = value_of(all, count, "board");
    if (given == 2 && board && tc_is_oeis_id(board))
        return tc_fail(error, TC_INVALID, "a term of %.60s has one index, and the line gives two",
                       board);
    char *m = tc_span_duplicate(parts[0]), *n = tc_span_duplicate(parts[given - 1]);
    all[count] = (tc_setting){"n", n};
    all[count + 1] = (tc_setting){"m", m};
    const tc_status status =
        m && n ? tc_problem_new(problem, all, count + given, error) : tc_out_of_memory(error);
    tc_free(m);
    tc_free(n);
    return status;
}

/* The board is given otherwise, so each of the line's sizes must be of use as m or n. */
static tc_status build_member(tc_problem **problem, tc_setting *all, size_t count,
                              const char *sizes, tc_error *error)
{
    TC_TRY(*sizes ? choose_member(problem, all, count, sizes, error)
                  : tc_problem_new(problem, all, count, error));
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

/* ---- Boards of the line's own ---- */

static tc_status build_term(tc_problem **problem, tc_setting *all, size_t count, const char *term,
                            tc_error *error)
{
    char *id = tc_span_duplicate((tc_span){term, term + 1 + strspn(term + 1, "0123456789")});
    if (!id)
        return tc_out_of_memory(error);
    all[count] = (tc_setting){"board", id};
    const tc_status status = build_member(problem, all, count + 1, tc_index_of_term(term), error);
    tc_free(id);
    return status;
}

/* Options may use the sizes of a rectangle as m and n. */
static tc_status build_board(tc_problem **problem, tc_setting *all, size_t count, const char *board,
                             tc_error *error)
{
    all[count++] = (tc_setting){"board", board};
    TC_TRY(tc_problem_new(problem, all, count, error));
    if (!tc_problem_is_family(*problem))
        return TC_OK;
    if ((*problem)->entry)
        return tc_fail(error, TC_INVALID, "%s needs an index after it; for a range, use seq",
                       tc_span_quote(tc_span_of(board)).text);
    if (strpbrk(board, "mnN:"))
        return tc_fail(error, TC_INVALID, "%s depends on n; give sizes, or use seq",
                       tc_span_quote(tc_span_of(board)).text);
    tc_problem_free(*problem);
    *problem = NULL;
    return choose_member(problem, all, count, board, error);
}

/* A line's settings replace those of the whole batch, but holes add up. */
static tc_status build(tc_problem **problem, const tc_job_defaults *defaults,
                       const tc_job_lines *reader, const tc_setting *own, size_t own_count,
                       tc_error *error)
{
    const char *board = reader->board.text, *stray = value_of(own, own_count, "board");
    const tc_setting *file = board_file_of(own, own_count);
    const bool is_member = file || reader->state.columns.of_family;
    if (stray)
        return tc_fail(error, TC_INVALID, "unexpected %s among the options; the board comes first",
                       tc_span_quote(tc_span_of(stray)).text);
    if (!is_member && !*board)
        return tc_fail(error, TC_INVALID, "a board is missing, such as 8x8");
    if (file && file->value && defaults->reads_stdin && strcmp(file->value, "-") == 0)
        return tc_fail(error, TC_INVALID, "standard input holds the jobs; give --%s a file",
                       file->name);
    tc_setting *all = tc_alloc(own_count + defaults->count + 3, sizeof *all);
    if (!all)
        return tc_out_of_memory(error);
    size_t count = 0;
    for (; count < own_count; count++)
        all[count] = own[count];
    for (size_t i = 0; i < defaults->count; i++) {
        const char *name = defaults->settings[i].name;
        if (strcmp(name, "hole") == 0 ||
            (!value_of(own, own_count, name) && !tc_job_lines_turn_off(reader, name)))
            all[count++] = defaults->settings[i];
    }
    const tc_status status = is_member ? build_member(problem, all, count, board, error)
                             : tc_index_of_term(board)
                                 ? build_term(problem, all, count, board, error)
                                 : build_board(problem, all, count, board, error);
    tc_free(all);
    return status;
}

tc_status tc_job_problem(tc_problem **problem, const tc_job_defaults *defaults,
                         const tc_job_lines *reader, tc_error *error)
{
    if (!reader->options.length)
        return build(problem, defaults, reader, NULL, 0, error);
    tc_arguments *own;
    TC_TRY(tc_arguments_of_problem(&own, reader->options.text, error));
    const tc_status status =
        build(problem, defaults, reader, own->settings, own->setting_count, error);
    tc_free(own);
    return status;
}
