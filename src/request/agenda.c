/* A request as a numbered list of jobs. */
#include "request/agenda.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "arith/decimal.h"
#include "problem/family.h"

#define MAX_JOBS ((uint64_t)1 << 60)

/* Half a symmetric table is kept until its twin is due, so a larger one is counted in full. */
#define MAX_SYMMETRIC_JOBS ((uint64_t)1 << 24)

static uint64_t length_of(tc_range range)
{
    return (range.last - range.first) / range.step + 1;
}

static uint64_t value_at(tc_range range, uint64_t position)
{
    return range.first + position * range.step;
}

static bool position_of(uint64_t *position, tc_range range, uint64_t value)
{
    *position = (value - range.first) / range.step;
    return value >= range.first && value <= range.last && value_at(range, *position) == value;
}

static tc_status check_range(tc_range range, tc_error *error)
{
    if (range.step == 0 || range.first > range.last)
        return tc_fail(error, TC_INVALID, "a range must rise, by a step of 1 or more");
    if (length_of(range) - 1 >= MAX_JOBS)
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
    agenda->count = length_of(agenda->rows);
    return TC_OK;
}

static tc_status prepare_table(tc_agenda *agenda, tc_error *error)
{
    TC_TRY(check_range(agenda->rows, error));
    TC_TRY(check_range(agenda->cols, error));
    if (length_of(agenda->rows) > MAX_JOBS / length_of(agenda->cols))
        return tc_fail(error, TC_LIMIT, "a table may hold at most 2^60 boards");
    agenda->count = length_of(agenda->rows) * length_of(agenda->cols);
    /* The last board has every hole and every tile that any other has. */
    tc_item last;
    const tc_status status = tc_agenda_item(&last, agenda, agenda->count - 1, error);
    const tc_board *board = &last.task.board;
    const tc_features transposable =
        TC_WRAP | TC_OTHER_TILES | TC_COPIES | TC_SPLIT | TC_FAULT_FREE | TC_UP_TO_SYMMETRY;
    agenda->symmetric =
        status == TC_OK && tc_task_is_within(&last.task, transposable) &&
        agenda->count <= MAX_SYMMETRIC_JOBS && tc_problem_hole_count(agenda->problem) == 0 &&
        board->join[TC_ROW] == board->join[TC_COL] && tc_task_allows_transposing(&last.task);
    tc_task_clear(&last.task);
    return status;
}

tc_status tc_agenda_prepare(tc_agenda *agenda, tc_error *error)
{
    if (agenda->request == TC_SEQUENCE)
        return prepare_sequence(agenda, error);
    return agenda->request == TC_TABLE ? prepare_table(agenda, error) : TC_OK;
}

static tc_status sequence_item(tc_item *item, const tc_problem *family, tc_error *error)
{
    const tc_catalogue_entry *entry = tc_problem_entry(family);
    item->is_root = entry && entry->is_root;
    if (entry && entry->conventions) {
        const char *term = entry->conventions;
        for (uint64_t n = entry->offset; term && n < item->n; n++) {
            term = strchr(term, ',');
            term = term ? term + 1 : NULL;
        }
        item->convention = term;
    }
    return item->convention ? TC_OK : tc_problem_task(&item->task, family, item->n, error);
}

tc_status tc_agenda_item(tc_item *item, const tc_agenda *agenda, uint64_t index, tc_error *error)
{
    *item = (tc_item){0};
    const tc_problem *problem = agenda->problem;
    if (agenda->request == TC_BATCH) {
        const tc_job *job = &agenda->jobs[index];
        if (!job->problem)
            return tc_fail(error, TC_INVALID, "%s", job->message ? job->message : "a bad job");
        problem = job->problem;
        item->options = job->options;
    }
    item->modulus = tc_problem_modulus(problem);
    if (agenda->request == TC_SEQUENCE) {
        item->n = value_at(agenda->rows, index);
        return sequence_item(item, problem, error);
    }
    if (agenda->request == TC_TABLE) {
        const uint64_t width = length_of(agenda->cols);
        return tc_problem_task_on(&item->task, problem, value_at(agenda->rows, index / width),
                                  value_at(agenda->cols, index % width), error);
    }
    return tc_only_task(&item->task, problem, error);
}

const char *tc_agenda_label(tc_name *room, const tc_agenda *agenda, uint64_t index)
{
    if (agenda->request == TC_BATCH) {
        const tc_job *job = &agenda->jobs[index];
        if (job->label)
            return job->label;
        return job->problem ? tc_problem_label(job->problem) : "";
    }
    if (agenda->request != TC_TABLE)
        return tc_problem_label(agenda->problem);
    const uint64_t width = length_of(agenda->cols);
    snprintf(room->text, sizeof room->text, "%" PRIu64 "x%" PRIu64,
             value_at(agenda->rows, index / width), value_at(agenda->cols, index % width));
    return room->text;
}

uint64_t tc_agenda_twin(const tc_agenda *agenda, uint64_t index)
{
    if (!agenda->symmetric)
        return index;
    const uint64_t width = length_of(agenda->cols);
    uint64_t row, col;
    const bool present = position_of(&row, agenda->rows, value_at(agenda->cols, index % width)) &&
                         position_of(&col, agenda->cols, value_at(agenda->rows, index / width));
    return present ? row * width + col : index;
}

uint64_t tc_agenda_run(const tc_agenda *agenda, uint64_t index, unsigned *axis, uint64_t *growth)
{
    const tc_problem *problem = agenda->problem;
    if (!problem || agenda->request == TC_COUNT || tc_problem_hole_count(problem) > 0)
        return 1;
    if (agenda->request == TC_SEQUENCE) {
        const bool runs = tc_problem_is_strip(problem, axis, growth) &&
                          value_at(agenda->rows, index) >= tc_problem_first_board(problem) &&
                          !__builtin_mul_overflow(*growth, agenda->rows.step, growth);
        return runs ? agenda->count - index : 1;
    }
    *axis = TC_COL;
    *growth = agenda->cols.step;
    const uint64_t width = length_of(agenda->cols), left = width - index % width;
    uint64_t length = agenda->symmetric ? 1 : left;
    while (length < left && tc_agenda_twin(agenda, index + length) >= index + length)
        length++;
    return length;
}

void tc_item_describe(tc_buffer *text, const tc_item *item)
{
    if (item->convention)
        tc_buffer_format(text, "convention %s", item->convention);
    else
        tc_task_describe(text, &item->task);
    if (item->is_root)
        tc_buffer_add_text(text, " root");
    if (item->modulus) {
        tc_buffer_add_text(text, " mod ");
        tc_buffer_add_integer(text, item->modulus, 1);
    }
}

static void describe_range(tc_buffer *text, tc_range range)
{
    tc_buffer_format(text, " %" PRIu64 "..%" PRIu64 ":%" PRIu64, range.first,
                     value_at(range, length_of(range) - 1), range.step);
}

void tc_agenda_describe(tc_buffer *text, const tc_agenda *agenda)
{
    static const char *const requests[] = {"count", "seq", "table", "batch"};
    tc_buffer_add_text(text, requests[agenda->request]);
    if (agenda->request == TC_BATCH)
        return;
    if (agenda->request != TC_COUNT)
        describe_range(text, agenda->rows);
    if (agenda->request == TC_TABLE)
        describe_range(text, agenda->cols);
    /* Sizes and holes are linear in n, so two boards fix them all. */
    const uint64_t samples[] = {0, 1, agenda->count - 1};
    for (size_t i = 0; i < 3 && i < agenda->count; i++) {
        tc_item item;
        const tc_status status = tc_agenda_item(&item, agenda, samples[i], NULL);
        tc_buffer_add_text(text, i ? "; " : ": ");
        if (status == TC_OK)
            tc_item_describe(text, &item);
        text->failed = text->failed || status == TC_LIMIT;
        tc_task_clear(&item.task);
    }
}
