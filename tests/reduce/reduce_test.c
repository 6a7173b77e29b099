/* Counts that are built from other counts, against direct ones. */
#include <inttypes.h>
#include <string.h>

#include "problem/problem.h"
#include "reduce/reductions.h"
#include "support/requests.h"

static const char *pick(tc_random *random, const char *const *choices, size_t count)
{
    return choices[tc_random_below(random, count)];
}
#define PICK(random, choices) pick(random, choices, sizeof(choices) / sizeof *(choices))

static const char *const moduli[] = {"", "", "--mod 8", "--mod 10^9+7", "--mod 6^40", "--mod 35"};

/* Uses the reduction even where the planner would not. */
static void compare_reduction(const tc_reduction *reduction, const char *line, const char *method)
{
    tc_problem *problem = make_problem("%s", line);
    tc_task task;
    ck_assert_int_eq(test_make_task(&task, problem, 0, NULL), TC_OK);
    const tc_query query = {.task = &task, .modulus = tc_problem_modulus(problem)};
    tc_error error;
    atomic_bool cancelled;
    tc_work work = tc_work_start(NULL, tc_reductions, &cancelled, &error);
    tc_integers found, expected;
    ck_assert_int_eq(tc_integers_init(&found, tc_task_width(&task), NULL), TC_OK);
    ck_assert_int_eq(tc_integers_init(&expected, found.length, NULL), TC_OK);
    ck_assert(reduction->applies(&query) || reduction == &tc_few_pieces_reduction);
    const tc_plan plan = {.reduction = reduction};
    ck_assert_msg(tc_plan_count(found.values, &plan, &query, &work) == TC_OK, "%s: %s", line,
                  error.message);
    work.method = method;
    work.barred.reductions = tc_reduction_row(&work, reduction);
    ck_assert_msg(tc_evaluate(expected.values, &task, query.modulus, &work) == TC_OK, "%s: %s",
                  line, error.message);
    for (size_t k = 0; k < found.length; k++)
        ck_assert_msg(mpz_cmp(found.values + k, expected.values + k) == 0, "%s at %zu", line, k);
    tc_integers_clear(&found);
    tc_integers_clear(&expected);
    tc_task_clear(&task);
    tc_problem_free(problem);
}

START_TEST(burnside_counts_the_classes_that_the_enumerator_finds)
{
    static const char *const variants[] = {"",
                                           "--by horizontal",
                                           "--tiles trominoes,1x1:0..2 --by L3",
                                           "--tiles squares",
                                           "--tiles squares --at-min pieces",
                                           "--tiles domino,L3 --max L3",
                                           "--tiles L4,J4,domino:0..2 --orient rotate",
                                           "--tiles L4:1,J4:1,1x1 --orient rotate",
                                           "--tiles L3,1x1 --orient fixed",
                                           "--hole 1,1 --hole 1,2",
                                           "--tiles domino,I3 --fault-free"};
    tc_random random = test_random(2);
    char line[200];
    for (unsigned round = 0; round < test_rounds(120); round++) {
        const uint64_t rows = test_between(&random, 2, 4), cols = test_between(&random, 2, 5);
        const char *variant = PICK(&random, variants);
        snprintf(line, sizeof line, "%" PRIu64 "x%" PRIu64 " --up-to-symmetry %s %s", rows, cols,
                 variant, strstr(variant, "--max") ? "" : PICK(&random, moduli));
        compare_reduction(&tc_burnside_reduction, line, "backtrack");
    }
    compare_reduction(&tc_burnside_reduction, "2x2x2 --tiles 1x1,domino --up-to-symmetry",
                      "backtrack");
    compare_reduction(&tc_burnside_reduction, "3x3x2 --up-to-symmetry", "backtrack");
    compare_reduction(&tc_burnside_reduction, "aztec:4 --up-to-symmetry", "backtrack");
}
END_TEST

START_TEST(inclusion_exclusion_counts_the_fault_free_tilings)
{
    static const char *const tiles[] = {"domino",      "trominoes",  "tetrominoes",
                                        "1x1,2x2,1x3", "domino,2x2", "L3,domino --orient fixed"};
    tc_random random = test_random(3);
    char line[200];
    for (unsigned round = 0; round < test_rounds(60); round++) {
        const uint64_t rows = test_between(&random, 1, 5), cols = test_between(&random, 1, 5);
        const char *set = PICK(&random, tiles);
        snprintf(line, sizeof line, "%" PRIu64 "x%" PRIu64 " --fault-free --tiles %s %s", rows,
                 cols, set, PICK(&random, moduli));
        compare_reduction(&tc_fault_free_reduction, line, "backtrack");
    }
    compare_reduction(&tc_fault_free_reduction, "7x6 --fault-free", "backtrack");
    compare_reduction(&tc_fault_free_reduction, "10x10 --fault-free", "transfer");
}
END_TEST

START_TEST(clusters_give_the_count_of_a_few_pieces)
{
    static const char *const tiles[] = {"2x2:2",
                                        "domino:3",
                                        "2x2:0..2",
                                        "2x2:0..2 --by 1x1",
                                        "domino:0..1,2x2:1 --by 2-area --by domino",
                                        "domino:1..2 --total 3-2*area",
                                        "domino:0..2,2x2:0..1 --at-max area-1",
                                        "domino:1..2,L3:0..1 --at-min 3-area",
                                        "L3:2 --orient fixed",
                                        "domino:1,L3:1..1",
                                        "white=2x2:1,black=2x2:1",
                                        "dot=1x1:2,domino:1",
                                        "1x3:fixed:2 --weight 1x3:-3",
                                        "@{#./.#}:fixed:1..2",
                                        "S4:fixed:1"};
    static const char *const wraps[] = {
        "", "", "--wrap cylinder", "--wrap torus", "--wrap mobius", "--wrap klein"};
    tc_random random = test_random(5);
    char line[200];
    for (unsigned round = 0; round < test_rounds(60); round++) {
        const uint64_t sides[2] = {test_between(&random, 1, 6), test_between(&random, 7, 9)};
        const size_t first = tc_random_below(&random, 2);
        const char *set = PICK(&random, tiles), *wrap = PICK(&random, wraps);
        snprintf(line, sizeof line, "%" PRIu64 "x%" PRIu64 " --tiles 1x1,%s %s %s", sides[first],
                 sides[1 - first], set, wrap, PICK(&random, moduli));
        compare_reduction(&tc_few_pieces_reduction, line, "backtrack");
    }
    compare_reduction(&tc_few_pieces_reduction, "4x5x6 --tiles 1x1x1,2x2x2:2", "backtrack");
    compare_reduction(&tc_few_pieces_reduction, "8x9 --tiles 1x1,2x2:5", "transfer");
}
END_TEST

START_TEST(a_jump_along_a_strip_lands_on_the_swept_count)
{
    static const char *const strips[] = {
        "3x20001 --tiles trominoes --mod 10^9+7",
        "20004x4 --tiles tetrominoes --mod 2^70",
        "2x2x20000 --mod 1",
        "6x3000 --tiles tetrominoes --mod 2^64-1",
        "2x20001 --up-to-symmetry --mod 1000",
        "3x20000 --tiles 1x1,2x2 --mod 2",
        "3x20001 --tiles domino,1x1:1..3 --mod 10^18",
        "3x20002 --hole 2,2 --hole 1,20002 --mod 998244353",
        "3x20000 --wrap cylinder --mod 100",
        "20000x3 --wrap cylinder --mod 2^61-1",
        "2x20001 --wrap mobius --tiles domino,1x1 --mod 1009",
        "3x20000 --tiles domino,L3 --fault-free --mod 10007",
    };
    for (size_t i = 0; i < sizeof strips / sizeof *strips; i++)
        compare_reduction(&tc_strip_reduction, strips[i], "transfer");
}
END_TEST

/* Checks the recurrence and the generating function on terms counted one by one. */
static void assert_describes(const tc_recurrence *found, const char *family, size_t terms)
{
    tc_problem *problem = make_problem("%s", family);
    tc_integers counts;
    ck_assert_int_eq(tc_integers_init(&counts, found->offset + terms, NULL), TC_OK);
    tc_error error;
    atomic_bool cancelled;
    tc_work work = tc_work_start(NULL, tc_reductions, &cancelled, &error);
    mpz_t residual;
    mpz_init(residual);
    for (size_t n = found->offset; n < counts.length; n++) {
        tc_task task;
        ck_assert_int_eq(test_make_task(&task, problem, n, NULL), TC_OK);
        ck_assert_int_eq(tc_evaluate(counts.values + n, &task, NULL, &work), TC_OK);
        tc_task_clear(&task);
        mpz_set(residual, counts.values + n);
        for (size_t i = 1; i <= found->signature.length && i <= n; i++)
            mpz_submul(residual, found->signature.values + i - 1, counts.values + n - i);
        if (n < found->numerator.length)
            mpz_sub(residual, residual, found->numerator.values + n);
        ck_assert_msg(mpz_sgn(residual) == 0, "%s at %zu", family, n);
        if (n < found->from)
            ck_assert(mpz_cmp(counts.values + n, found->initial.values + n - found->offset) == 0);
    }
    ck_assert_uint_le(found->numerator.length, found->from ? found->from : 1);
    mpz_clear(residual);
    tc_integers_clear(&counts);
    tc_problem_free(problem);
}

START_TEST(recurrences_are_minimal_and_hold)
{
    /* An order of -1 is not known from elsewhere. */
    static const struct {
        const char *family;
        int order;
    } cases[] = {{"3x2n", 2},
                 {"4xn", 4},
                 {"3x2n-2", 2},
                 {"3x2n+1", 0},
                 {"0xn", 1},
                 {"nx8", 16},
                 {"2xn --tiles domino,L3", 3},
                 {"4xn --tiles tetrominoes", 35},
                 {"2xn --wrap cylinder", 4},
                 {"2xn --up-to-symmetry", 6},
                 {"1xn --tiles 1x1:2,domino", 6},
                 {"2xn --tiles domino:3", 0},
                 {"3xn --tiles squares", 3},
                 {"2x2n+1 --hole 1,n+1 --hole 2,1", -1},
                 {"3x2n --hole 1,1 --hole 1,2n", -1},
                 {"3xn --wrap klein", -1},
                 {"2xn --tiles domino,L3 --fault-free", -1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tc_problem *problem = make_problem("%s", cases[i].family);
        tc_recurrence *found;
        tc_error error;
        ck_assert_msg(tc_recurrence_find(&found, problem, NULL, &error) == TC_OK, "%s: %s",
                      cases[i].family, error.message);
        ck_assert_msg(cases[i].order < 0 || found->signature.length == (size_t)cases[i].order,
                      "%s has order %zu", cases[i].family, found->signature.length);
        assert_describes(found, cases[i].family, 2 * found->signature.length + 12);
        tc_recurrence_free(found);
        tc_problem_free(problem);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("reduction");
    TCase *tests = tcase_create("reduction");
    tcase_add_test(tests, burnside_counts_the_classes_that_the_enumerator_finds);
    tcase_add_test(tests, inclusion_exclusion_counts_the_fault_free_tilings);
    tcase_add_test(tests, clusters_give_the_count_of_a_few_pieces);
    tcase_add_test(tests, a_jump_along_a_strip_lands_on_the_swept_count);
    tcase_add_test(tests, recurrences_are_minimal_and_hold);
    suite_add_tcase(suite, tests);
    return suite;
}
