/* A problem as the user gave it, any part of which may depend on n, and in a table on m. */
#ifndef TC_PROBLEM_FAMILY_H
#define TC_PROBLEM_FAMILY_H

#include "problem/catalogue.h"
#include "problem/task.h"

/* NULL for an exact count. */
mpz_srcptr tc_problem_modulus(const tc_problem *problem);

/* The catalogue's entry if the board was an OEIS id, or NULL. */
const tc_entry *tc_problem_entry(const tc_problem *problem);

/* Whether n was given among its settings, and if so its value. */
bool tc_problem_given_index(const tc_problem *problem, uint64_t *n);

typedef enum tc_task_form {
    TC_AS_SUITS, /* for counting, so a long parallelogram may be straightened */
    TC_AS_STRIP, /* in the form that the longest boards have */
    TC_ONLY_TASK /* as it is drawn; the problem must not be a family */
} tc_task_form;

/* Which of a problem's tasks. A fixed board ignores n, and a catalogued table takes it as the
 * index of an entry, unless the task is `in_table`. */
typedef struct tc_task_choice {
    uint64_t n, m;
    bool in_table;
    tc_task_form form;
} tc_task_choice;

/* TC_INVALID where there is no such task. It keeps within the run's memory and time_limit. The task
 * borrows from the problem, and is left zeroed on failure. */
tc_status tc_make_task(tc_task *task, const tc_problem *problem, tc_task_choice choice,
                       const tc_run *run);

/* The same task with no shortcut: every shape that has no more cells than the board, and every
 * expression left to be evaluated at each piece. It needs clearing even on failure. */
tc_status tc_task_as_written(tc_task *written, const tc_task *task, tc_budget *budget);

/* Whether TC_AS_SUITS straightens this board. If so, it does every later one. */
bool tc_is_straightened_at(const tc_problem *problem, uint64_t n);

/* A shorthand, for a call that has no limits. */
static inline tc_status tc_only_task(tc_task *task, const tc_problem *problem, tc_error *error)
{
    const tc_run run = tc_run_without_limits(error);
    return tc_make_task(task, problem, (tc_task_choice){.form = TC_ONLY_TASK}, &run);
}

/* Whether, at this m, exactly one side of a box grows evenly with n, and only holes move with it.
 * If so, gives that axis and how much it grows from one n to the next. */
bool tc_problem_is_strip(const tc_problem *problem, uint64_t m, unsigned *axis, uint64_t *growth);

/* Whether it depends on m as well as n. */
bool tc_problem_is_table(const tc_problem *problem);

#endif
