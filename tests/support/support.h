/* What every suite shares. Each test program defines test_suite(); main() is here. A suite
 * fails if it outlasts TILECOUNT_TEST_SECONDS, which is 600 by default, for each round. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <check.h>
#include <stdio.h>

#include "engine/engine.h"

Suite *test_suite(void);

/* A stream for one test. TILECOUNT_TEST_SEED changes it, and a failed run prints the seed. */
tc_random test_random(uint64_t salt);

/* `base` times TILECOUNT_TEST_ROUNDS, which is 1 by default. */
unsigned test_rounds(unsigned base);

/* Uniform in [low, high]. */
uint64_t test_between(tc_random *random, uint64_t low, uint64_t high);

/* A task from a command line, such as "4x5 --tiles L3 --hole 1,1"; it must be valid. */
void test_task(tc_task *task, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Redraws the board as a picture, losing each cell and gaining each inner wall by these chances
 * in 100. */
void test_damage_board(tc_task *task, tc_random *random, unsigned holes, unsigned walls);

/* Exchanges a task's rows and columns. */
void test_transpose(tc_task *task);

/* With 1 GiB. Loop `simd` from TC_SIMD_NONE to tc_simd_available() to run every kernel. */
tc_machine test_machine(tc_simd simd, unsigned threads);

/* Runs one engine by the route that its estimate picks: tc_task_width() values, or the terms of
 * a series. Only on TC_OK do the values need tc_integers_clear(). */
tc_status test_run_engine(tc_integers *values, const tc_engine *engine, const tc_query *query,
                          tc_machine machine);

/* Fails unless both engines accept the query and agree. The reference counts board by board,
 * exactly, on portable code. */
void test_engines_agree(const tc_engine *engine, const tc_engine *reference, const tc_query *query,
                        tc_machine machine);

void test_assert_integer(mpz_srcptr value, const char *decimal);

/* A file of reference values, or NULL after saying that the test is skipped. Its suite then ends
 * as skipped too, unless another test fails. */
FILE *test_open_cases(const char *name);

/* The task at n, with no limits. */
tc_status test_make_task(tc_task *task, const tc_problem *problem, uint64_t n, tc_error *error);

#endif
