/* What the fuzz targets for the problem readers share. */
#ifndef TESTS_FUZZ_PROBLEM_CHECKS_H
#define TESTS_FUZZ_PROBLEM_CHECKS_H

#include <stdlib.h>
#include <string.h>

#include "problem/problem.h"
#include "text/span.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool holds)
{
    if (!holds)
        abort();
}

/* For tc_free(). */
static inline char *input_text(const uint8_t *data, size_t size)
{
    char *text = tc_span_duplicate((tc_span){(const char *)data, (const char *)data + size});
    require(text != NULL);
    return text;
}

/* A failure comes with one line. */
static inline bool succeeded(tc_status status, const tc_error *error)
{
    require(status == TC_OK || ((status == TC_INVALID || status == TC_LIMIT) && error->message[0] &&
                                !strchr(error->message, '\n')));
    return status == TC_OK;
}

/* Transposing keeps what area and colour say, and a group's order divides 48. */
static inline void check_task(const tc_task *task)
{
    require(tc_task_is_impossible(task) || tc_task_width(task) > 0);
    tc_symmetry group[TC_MAX_SYMMETRIES];
    size_t order;
    if (tc_task_symmetries(group, &order, task, &(tc_run){.machine.memory = UINT64_MAX}) == TC_OK)
        require(order && TC_MAX_SYMMETRIES % order == 0);
}

static inline void check_settings(const tc_setting *settings, size_t count)
{
    enum { SMALL = 1 << 12 };
    tc_problem *problem;
    tc_error error = {""};
    if (!succeeded(tc_problem_new(&problem, settings, count, &error), &error))
        return;
    char *gallery;
    require(tc_problem_draw_tiles(&gallery, problem, NULL) == TC_OK);
    tc_free(gallery);
    const uint64_t first = problem->first_board, indices[] = {first, first + 3, UINT64_MAX};
    for (size_t i = 0; i < sizeof indices / sizeof *indices; i++) {
        tc_task task;
        const tc_run run = tc_run_without_limits(&error);
        if (!succeeded(tc_make_task(&task, problem, (tc_task_choice){indices[i]}, &run), &error))
            continue;
        if (task.board.outline != TC_OUTLINE_PICTURE || tc_board_volume(&task.board) < SMALL)
            check_task(&task);
        tc_task_clear(&task);
    }
    tc_problem_free(problem);
}

#endif
