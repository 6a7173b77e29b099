/* A problem as the user gave it, whose sizes and holes may be linear in n. */
#ifndef TC_PROBLEM_FAMILY_H
#define TC_PROBLEM_FAMILY_H

#include "problem/task.h"

bool tc_problem_has_board(const tc_problem *problem);

/* NULL for an exact count. */
mpz_srcptr tc_problem_modulus(const tc_problem *problem);

/* The catalogue's entry if the board was an OEIS id, or NULL. */
const tc_catalogue_entry *tc_problem_entry(const tc_problem *problem);

/* The least n at which every size is non-negative and every hole is on the board. */
uint64_t tc_problem_first_board(const tc_problem *problem);

/* The board at n, which a fixed board ignores; for a catalogued table, the n-th board by
 * antidiagonals. TC_INVALID where there is none. */
tc_status tc_problem_task(tc_task *task, const tc_problem *problem, uint64_t n, tc_error *error);

/* The task of a problem that must not be a family. It needs tc_task_clear() even on failure. */
tc_status tc_only_task(tc_task *task, const tc_problem *problem, tc_error *error);

/* A problem that has no board, on rows x cols. */
tc_status tc_problem_task_on(tc_task *task, const tc_problem *problem, uint64_t rows, uint64_t cols,
                             tc_error *error);

/* Whether the family is a rectangle or box in which exactly one side grows with n. If so, gives
 * that axis and how much it grows from one n to the next. Holes may move. */
bool tc_problem_is_strip(const tc_problem *problem, unsigned *axis, uint64_t *growth);

/* The holes of a strip as written: how far hole i moves along `axis` from one n to the next. */
size_t tc_problem_hole_count(const tc_problem *problem);
int64_t tc_problem_hole_speed(const tc_problem *problem, size_t hole, unsigned axis);

#endif
