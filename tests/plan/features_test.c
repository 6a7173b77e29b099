/* A feature that nothing has declared is refused everywhere. The linker adds one to every task. */
#include <string.h>

#include "plan/plan.h"
#include "reduce/reductions.h"
#include "support/requests.h"

enum { UNKNOWN = 1 << 28 };

static tc_features added;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
tc_features __real_tc_task_features(const tc_task *task);
tc_features __wrap_tc_task_features(const tc_task *task);

tc_features __wrap_tc_task_features(const tc_task *task)
{
    return __real_tc_task_features(task) | added;
}

/* Its own call of tc_task_features() is within one file, where the linker cannot reach. */
tc_status __real_tc_require_features(const tc_task *task, tc_features supported, const char *who,
                                     tc_error *error);
tc_status __wrap_tc_require_features(const tc_task *task, tc_features supported, const char *who,
                                     tc_error *error);

tc_status __wrap_tc_require_features(const tc_task *task, tc_features supported, const char *who,
                                     tc_error *error)
{
    return added & ~supported ? TC_UNSUPPORTED
                              : __real_tc_require_features(task, supported, who, error);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static tc_status expect_refusal(void *refusals, const tc_result *result)
{
    ck_assert_msg(result->status == TC_UNSUPPORTED, "%s was answered by %s", result->label,
                  result->method);
    ck_assert_msg(strstr(result->message, "an unknown feature"), "%s", result->message);
    ++*(unsigned *)refusals;
    return TC_OK;
}

static tc_status expect_no_tiling(void *context, const tc_tiling *tiling)
{
    (void)context, (void)tiling;
    ck_abort_msg("a tiling was shown");
    return TC_MISMATCH;
}

START_TEST(nothing_declares_the_unknown_feature)
{
    for (const tc_engine *const *row = tc_engines; *row; row++) {
        ck_assert_msg(!(((*row)->supports | (*row)->draws) & UNKNOWN), "%s", (*row)->name);
        ck_assert_msg((*row)->kin, "%s has no family", (*row)->name);
    }
    for (const tc_reduction *const *row = tc_reductions; *row; row++)
        ck_assert_msg(!((*row)->supports & UNKNOWN), "%s", (*row)->name);
}
END_TEST

/* Without the feature each is answered by a different engine, reduction or shortcut. */
static const char *const problems[] = {"8x8",
                                       "3x3",
                                       "0x0",
                                       "1x8",
                                       "3x100",
                                       "aztec:3",
                                       "4x4 --wrap torus",
                                       "6x6 --hole 1,1 --hole 1,2",
                                       "4x4 --tiles monomino,domino",
                                       "4x6 --tiles L3",
                                       "4x4 --by horizontal",
                                       "4x4 --up-to-symmetry",
                                       "6x8 --fault-free",
                                       "4x10^18 --tiles L3,1x1 --mod 7",
                                       "3x20 --tiles pentominoes:1",
                                       "5x5 --tiles domino,monomino:1"};

START_TEST(no_method_counts_it)
{
    static const char *const methods[] = {NULL,          "formula",  "recurrence",
                                          "determinant", "transfer", "backtrack"};
    tc_problem *problem = make_problem("%s", problems[_i]);
    added = UNKNOWN;
    unsigned refusals = 0;
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) {
        const tc_options options = {.method = methods[i]};
        ck_assert_int_eq(tc_solve(problem, &options, expect_refusal, &refusals, NULL), TC_OK);
    }
    ck_assert_uint_eq(refusals, sizeof methods / sizeof *methods);
    tc_problem_free(problem);
}
END_TEST

START_TEST(no_sweep_or_transposition_fills_a_table)
{
    tc_problem *family = make_problem("4xn"), *boardless = make_problem("--tiles domino");
    const tc_range sides = {0, 39, 1};
    added = UNKNOWN;
    unsigned refusals = 0;
    ck_assert_int_eq(tc_sequence(family, sides, NULL, expect_refusal, &refusals, NULL), TC_OK);
    ck_assert_int_eq(tc_table(boardless, sides, sides, NULL, expect_refusal, &refusals, NULL),
                     TC_OK);
    ck_assert_uint_eq(refusals, 40 + 40 * 40);
    tc_problem_free(family);
    tc_problem_free(boardless);
}
END_TEST

START_TEST(nothing_draws_it)
{
    tc_problem *problem = make_problem("%s", problems[_i]);
    /* A drawing takes no modulus or statistic, whatever the features. */
    const bool has_idle_option = strstr(problems[_i], "--mod") || strstr(problems[_i], "--by");
    const tc_status refusal = has_idle_option ? TC_INVALID : TC_UNSUPPORTED;
    added = UNKNOWN;
    ck_assert_int_eq(tc_list(problem, NULL, 1, NULL, expect_no_tiling, NULL, NULL), refusal);
    const tc_status sampled = tc_sample(problem, 1, 1, NULL, expect_no_tiling, NULL, NULL);
    ck_assert_int_eq(sampled, strstr(problems[_i], "--up-to-symmetry") ? TC_INVALID : refusal);
    tc_probabilities *probabilities;
    ck_assert_int_ne(tc_probabilities_find(&probabilities, problem, NULL, NULL), TC_OK);
    tc_problem_free(problem);
}
END_TEST

START_TEST(no_recurrence_is_proved_for_it)
{
    tc_problem *family = make_problem("3xn");
    added = UNKNOWN;
    tc_recurrence *recurrence;
    ck_assert_int_eq(tc_recurrence_find(&recurrence, family, NULL, NULL), TC_UNSUPPORTED);
    tc_problem_free(family);
}
END_TEST

static void add_nothing(void)
{
    added = 0;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("features");
    TCase *tests = tcase_create("features");
    const int count = sizeof problems / sizeof *problems;
    tcase_add_checked_fixture(tests, add_nothing, NULL);
    tcase_add_test(tests, nothing_declares_the_unknown_feature);
    tcase_add_loop_test(tests, no_method_counts_it, 0, count);
    tcase_add_test(tests, no_sweep_or_transposition_fills_a_table);
    tcase_add_loop_test(tests, nothing_draws_it, 0, count);
    tcase_add_test(tests, no_recurrence_is_proved_for_it);
    suite_add_tcase(suite, tests);
    return suite;
}
