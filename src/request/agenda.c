/* A request as a numbered list of jobs. */
#include "request/request.h"

#include <stdio.h>

#define MAX_JOBS ((uint64_t)1 << 60)

/* Half a symmetric table is kept until its twin is due, so a larger one is counted in full. */
#define MAX_SYMMETRIC_JOBS ((uint64_t)1 << 24)

static uint64_t value_at(tc_range range, uint64_t position)
{
    return range.first + position * range.step;
}

static bool position_of(uint64_t *position, tc_range range, uint64_t value)
{
    *position = (value - range.first) / range.step;
    return value >= range.first && value <= range.last && value_at(range, *position) == value;
}

static tc_layout layout_of(const tc_agenda *agenda)
{
    return (tc_layout){.request = agenda->request, .rows = agenda->rows, .cols = agenda->cols};
}

/* How many jobs of its row are wanted, from this one on. */
static uint64_t rest_of_row(const tc_agenda *agenda, uint64_t index)
{
    const tc_layout layout = layout_of(agenda);
    const uint64_t row = tc_layout_row_of(&layout, index),
                   start = tc_layout_row_start(&layout, row);
    const uint64_t rows = tc_range_length(agenda->rows), cols = tc_range_length(agenda->cols),
                   side = rows < cols ? rows : cols;
    const uint64_t end = !agenda->antidiagonals ? tc_layout_row_start(&layout, row + 1)
                                                : start + (row < side ? side - row : 0);
    return end > index ? end - index : 0;
}

static tc_status make_task(tc_agenda_job *job, const tc_agenda *agenda, const tc_problem *problem,
                           tc_task_choice choice, tc_error *error)
{
    tc_run run = agenda->limits;
    run.error = error;
    if (job->options) {
        run.time_limit = job->options->time_limit;
        if (job->options->memory && job->options->memory < run.machine.memory)
            run.machine.memory = job->options->memory;
    }
    return tc_make_task(&job->task, problem, choice, &run);
}

static tc_status check_range(tc_range range, tc_error *error)
{
    if (range.step == 0 || range.first > range.last)
        return tc_fail(error, TC_INVALID, "a range must rise, by a step of 1 or more");
    if (tc_range_length(range) - 1 >= MAX_JOBS)
        return tc_fail(error, TC_LIMIT, "a range may hold at most 2^60 numbers");
    return TC_OK;
}

static tc_status prepare_sequence(tc_agenda *agenda, tc_error *error)
{
    const tc_problem *family = agenda->problem;
    if (!tc_problem_is_family(family))
        return tc_fail(error, TC_INVALID, "%.100s does not depend on n; a family is like 2nx2n",
                       tc_problem_label(family));
    TC_TRY(check_range(agenda->rows, error));
    if (agenda->rows.first < tc_problem_first_index(family))
        return tc_fail(
            error, TC_INVALID, "%.100s has no term at n = %" PRIu64 "; start the range at %" PRIu64,
            tc_problem_label(family), agenda->rows.first, tc_problem_first_index(family));
    agenda->count = tc_range_length(agenda->rows);
    return TC_OK;
}

static tc_status prepare_table(tc_agenda *agenda, tc_error *error)
{
    TC_TRY(check_range(agenda->rows, error));
    TC_TRY(check_range(agenda->cols, error));
    if (tc_range_length(agenda->rows) > MAX_JOBS / tc_range_length(agenda->cols))
        return tc_fail(error, TC_LIMIT, "a table may hold at most 2^60 boards");
    if (agenda->request == TC_TRIANGLE && tc_range_length(agenda->rows) > TC_MAX_TRIANGLE_ROWS)
        return tc_fail(error, TC_LIMIT, "a triangle may have at most 2^20 rows");
    const tc_layout layout = layout_of(agenda);
    agenda->count = tc_layout_jobs(&layout);
    if (!agenda->count)
        return tc_fail(error, TC_INVALID,
                       "--triangle keeps n <= m, and these ranges have no such entry");
    /* The last rectangle has every hole and every tile that any other has. In a family, each entry
     * answers for itself. */
    const bool rectangles = !agenda->problem->has_board && !agenda->problem->text;
    if (!rectangles && (!agenda->problem->has_board || tc_problem_is_family(agenda->problem)) &&
        !agenda->problem->entry)
        return TC_OK;
    TC_SCOPED(tc_agenda_job_clear) tc_agenda_job last = {0};
    const tc_task_choice corner = {.m = value_at(agenda->rows, tc_range_length(agenda->rows) - 1),
                                   .n = value_at(agenda->cols, tc_range_length(agenda->cols) - 1),
                                   .in_table = true};
    TC_TRY(make_task(&last, agenda, agenda->problem, corner, error));
    const tc_board *board = &last.task.board;
    const tc_features transposable = TC_WRAP | TC_OTHER_TILES | TC_COPIES | TC_TALLIES |
                                     TC_LOCAL_RULES | TC_UP_TO_SYMMETRY | TC_CROSSINGS | TC_NAMES;
    agenda->symmetric =
        tc_task_is_within(&last.task, transposable) && agenda->count <= MAX_SYMMETRIC_JOBS &&
        agenda->request == TC_TABLE && rectangles && !agenda->problem->uses &&
        !agenda->problem->hole_count &&
        (!agenda->antidiagonals ||
         (agenda->rows.first == agenda->cols.first && agenda->rows.step == agenda->cols.step)) &&
        board->join[TC_ROW] == board->join[TC_COL] && tc_task_allows_transposing(&last.task);
    return TC_OK;
}

tc_status tc_agenda_prepare(tc_agenda *agenda, tc_error *error)
{
    if (agenda->request == TC_SEQUENCE)
        return prepare_sequence(agenda, error);
    return tc_request_has_columns(agenda->request) ? prepare_table(agenda, error) : TC_OK;
}

static tc_status sequence_job(tc_agenda_job *job, const tc_agenda *agenda, const tc_problem *family,
                              tc_error *error)
{
    const tc_entry *entry = family->entry;
    job->is_root = entry && entry->is_root;
    job->convention = entry && job->n >= entry->offset ? tc_entry_convention(entry, job->n) : NULL;
    return job->convention ? TC_OK
                           : make_task(job, agenda, family, (tc_task_choice){job->n}, error);
}

tc_status tc_agenda_job_at(tc_agenda_job *job, const tc_agenda *agenda, uint64_t index,
                           tc_error *error)
{
    *job = (tc_agenda_job){0};
    const tc_problem *problem = agenda->problem;
    if (agenda->request == TC_BATCH) {
        const tc_job *given = &agenda->jobs[index];
        if (!given->problem)
            return tc_fail(error, TC_INVALID, "%s", given->message ? given->message : "a bad job");
        problem = given->problem;
        job->options = given->options;
    }
    job->modulus = tc_problem_modulus(problem);
    if (agenda->request == TC_SEQUENCE) {
        job->n = value_at(agenda->rows, index);
        return sequence_job(job, agenda, problem, error);
    }
    if (tc_request_has_columns(agenda->request)) {
        const tc_layout layout = layout_of(agenda);
        uint64_t m;
        tc_layout_place(&layout, index, &m, &job->n);
        job->is_left_out = agenda->antidiagonals && !rest_of_row(agenda, index);
        return job->is_left_out
                   ? TC_OK
                   : make_task(job, agenda, problem, (tc_task_choice){job->n, m, true}, error);
    }
    if (problem->entry && tc_problem_given_index(problem, &job->n))
        return sequence_job(job, agenda, problem, error);
    const tc_task_form form = tc_problem_is_family(problem) ? TC_ONLY_TASK : TC_AS_SUITS;
    return make_task(job, agenda, problem, (tc_task_choice){.form = form}, error);
}

void tc_agenda_job_clear(tc_agenda_job *job)
{
    tc_task_clear(&job->task);
}

const char *tc_agenda_label(tc_name *room, const tc_agenda *agenda, uint64_t index)
{
    if (agenda->request == TC_BATCH) {
        const tc_job *given = &agenda->jobs[index];
        if (given->label)
            return given->label;
        return given->problem ? tc_problem_label(given->problem) : "";
    }
    if (!tc_request_has_columns(agenda->request) || agenda->problem->has_board)
        return tc_problem_label(agenda->problem);
    const tc_layout layout = layout_of(agenda);
    uint64_t m, n;
    tc_layout_place(&layout, index, &m, &n);
    snprintf(room->text, sizeof room->text, "%" PRIu64 "x%" PRIu64, m, n);
    return room->text;
}

uint64_t tc_agenda_twin(const tc_agenda *agenda, uint64_t index)
{
    const uint64_t width = agenda->symmetric ? tc_range_length(agenda->cols) : 0;
    if (!width)
        return index;
    uint64_t row, col;
    const bool present = position_of(&row, agenda->rows, value_at(agenda->cols, index % width)) &&
                         position_of(&col, agenda->cols, value_at(agenda->rows, index / width));
    return present ? row * width + col : index;
}

/* The short boards of a parallelogram are not straightened, so they start no run. */
static bool may_start_run(const tc_problem *problem, uint64_t m, uint64_t n)
{
    unsigned axis;
    return !tc_lattice_is_staggered(tc_problem_lattice(problem)) ||
           !tc_problem_is_strip(problem, m, &axis, &(uint64_t){0}) ||
           tc_is_straightened_at(problem, n);
}

uint64_t tc_agenda_run(const tc_agenda *agenda, uint64_t index, tc_task_choice *first,
                       uint64_t *step)
{
    const tc_problem *problem = agenda->problem;
    if (!problem || agenda->request == TC_COUNT)
        return 1;
    if (agenda->request == TC_SEQUENCE) {
        const tc_entry *entry = problem->entry;
        *first = (tc_task_choice){.n = value_at(agenda->rows, index)};
        *step = agenda->rows.step;
        const bool runs = first->n >= problem->first_board &&
                          !(entry && (entry->is_root || tc_entry_convention(entry, first->n))) &&
                          may_start_run(problem, 0, first->n);
        return runs ? agenda->count - index : 1;
    }
    const tc_layout layout = layout_of(agenda);
    const uint64_t left = rest_of_row(agenda, index);
    *first = (tc_task_choice){.in_table = true};
    *step = agenda->cols.step;
    tc_layout_place(&layout, index, &first->m, &first->n);
    if (!left || !may_start_run(problem, first->m, first->n))
        return 1;
    uint64_t length = agenda->symmetric ? 1 : left;
    while (length < left && tc_agenda_twin(agenda, index + length) >= index + length)
        length++;
    return length;
}

void tc_agenda_job_describe(tc_buffer *text, const tc_agenda_job *job)
{
    if (job->convention)
        tc_buffer_format(text, "convention %s", job->convention);
    else
        tc_task_describe(text, &job->task);
    if (job->is_root)
        tc_buffer_add_text(text, " root");
    if (job->modulus) {
        tc_buffer_add_text(text, " mod ");
        tc_buffer_add_integer(text, job->modulus, 1);
    }
}

static void describe_range(tc_buffer *text, tc_range range)
{
    tc_buffer_format(text, " %" PRIu64 "..%" PRIu64 ":%" PRIu64, range.first,
                     value_at(range, tc_range_length(range) - 1), range.step);
}

/* A board that is too large to draw is known by its box, and by the words of its --where. */
static tc_status describe_sample(tc_buffer *text, const tc_agenda *agenda, uint64_t index,
                                 tc_error *error)
{
    tc_problem whole = *agenda->problem;
    tc_agenda undrawn = *agenda;
    whole.condition_count = 0;
    undrawn.problem = &whole;
    TC_SCOPED(tc_agenda_job_clear) tc_agenda_job job = {0};
    tc_status status = tc_agenda_job_at(&job, &undrawn, index, error);
    if (agenda->problem->condition_count && whole.text &&
        tc_board_volume(&job.task.board) > TC_MAX_DRAWN_CELLS) {
        tc_buffer_format(text, "%s in ", whole.text);
    } else if (agenda->problem->condition_count) {
        tc_agenda_job_clear(&job);
        status = tc_agenda_job_at(&job, agenda, index, error);
    }
    if (status == TC_OK)
        tc_agenda_job_describe(text, &job);
    return status == TC_LIMIT ? status : TC_OK;
}

tc_status tc_agenda_describe(tc_buffer *text, const tc_agenda *agenda, tc_error *error)
{
    static const char *const names[] = {"count", "seq", "table", "batch", "triangle"};
    tc_buffer_add_text(text, names[agenda->request]);
    if (agenda->request != TC_COUNT)
        describe_range(text, agenda->rows);
    if (tc_request_has_columns(agenda->request))
        describe_range(text, agenda->cols);
    if (agenda->request != TC_COUNT && agenda->problem->text)
        tc_buffer_add_text(text, agenda->problem->text);
    /* Unless that text says more, sizes and holes are linear in n, and two boards fix them all. */
    const uint64_t samples[] = {0, 1, agenda->count - 1};
    for (size_t i = 0; i < 3 && i < agenda->count; i++) {
        tc_buffer_add_text(text, i ? "; " : ": ");
        TC_TRY(describe_sample(text, agenda, samples[i], error));
    }
    return TC_OK;
}
