/* Seeded random pairs of options, on every kind of board, against the enumerator. */
#include <string.h>

#include "plan/plan.h"
#include "problem/problem.h"
#include "support/requests.h"

#define COUNT(items) (sizeof(items) / sizeof *(items))
#define PICK(random, items) ((items)[test_between((random), 0, COUNT(items) - 1)])

static const char *const boards[] = {"3x4",
                                     "4x4",
                                     "2x6",
                                     "3x5",
                                     "1x6",
                                     "3x3",
                                     "aztec:2",
                                     "2x2x3",
                                     "4x4 --hole 1,1 --hole 4,4",
                                     "3x4 --wrap cylinder",
                                     "3x3 --wrap torus",
                                     "2x4 --wrap torus",
                                     "3x4 --wrap mobius",
                                     "3x4 --wrap klein",
                                     "hexagon:2x1x2",
                                     "triangle:4",
                                     "2x3 --lattice triangular",
                                     "3x4 --lattice hexagonal",
                                     "triangle:4 --lattice hexagonal",
                                     "--graph graph6:Dhc --layers 2",
                                     "--graph graph6:C~ --layers 3 --wrap cylinder"};
static const char *const tiles[] = {"domino",
                                    "monomino,domino",
                                    "domino,polyforms(3)",
                                    "monomino:0..2,domino",
                                    "a=monomino:1..2,b=monomino:1,domino",
                                    "domino:fixed,monomino",
                                    "bars",
                                    "rectangles",
                                    "squares",
                                    "L3:rotate,monomino,2x2:0..1",
                                    "domino,L4,T4",
                                    "monomino,triangle(2)",
                                    "bar(3),domino"};
static const char *const rules[] = {"",
                                    "--weight 2",
                                    "--weight area+r",
                                    "--weight 'c-2'",
                                    "--weight 'h<=w'",
                                    "--where 'r+c>2'",
                                    "--tatami",
                                    "--maximal",
                                    "--fault-free",
                                    "--fault-free=vertical",
                                    "--fault-free=horizontal",
                                    "--up-to-symmetry",
                                    "--up-to-symmetry=rotations",
                                    "--symmetric left-right",
                                    "--symmetric half-turn",
                                    "--symmetric diagonal",
                                    "--symmetric quarter-turn",
                                    "--mod 1000",
                                    "--mod 2^89-1",
                                    "--by pieces",
                                    "--by 'r-c'",
                                    "--by pieces --by 'h==1'",
                                    "--by crossings",
                                    "--total pieces",
                                    "--total 'r*w'",
                                    "--total crossings",
                                    "--min pieces",
                                    "--max 'h-w'",
                                    "--at-min pieces",
                                    "--at-max crossings",
                                    "--at-max 'area==2'"};

/* NULL if the options do not go together. */
static tc_problem *random_problem(char line[256], tc_random *random, const char *board)
{
    const char *set = PICK(random, tiles), *first = PICK(random, rules),
               *second = PICK(random, rules);
    snprintf(line, 256, "%s --tiles '%s' %s %s", board, set, first, second);
    tc_problem *problem;
    return tc_problem_parse(&problem, line, NULL) == TC_OK ? problem : NULL;
}

static tc_status keep_status(void *status, const tc_result *result)
{
    *(tc_status *)status = result->status;
    return TC_OK;
}

static bool is_answered(const tc_problem *problem, const char *method)
{
    tc_options options = *tc_options_or_default(NULL);
    options.method = method;
    tc_status status = TC_INVALID;
    return tc_solve(problem, &options, keep_status, &status, NULL) == TC_OK && status == TC_OK;
}

START_TEST(the_planner_agrees_with_the_enumerator)
{
    tc_random random = test_random(1);
    unsigned compared = 0;
    for (unsigned round = 0; round < test_rounds(1500); round++) {
        char line[256];
        tc_problem *problem = random_problem(line, &random, PICK(&random, boards));
        if (problem && is_answered(problem, "backtrack")) {
            tc_buffer found = {0}, expected = {0};
            record_count(&found, NULL, make_problem("%s", line));
            record_count(&expected, "backtrack", make_problem("%s", line));
            assert_same_record(&found, &expected, line);
            compared++;
        }
        tc_problem_free(problem);
    }
    ck_assert_uint_gt(compared, 400);
}
END_TEST

static bool takes(const tc_engine *engine, const tc_query *query)
{
    tc_integers values;
    if (!tc_task_is_within(query->task, engine->supports) ||
        test_run_engine(&values, engine, query, test_machine(TC_SIMD_NONE, 1)) != TC_OK)
        return false;
    tc_integers_clear(&values);
    return true;
}

static bool agrees_on_every_kernel(const tc_engine *engine, const tc_problem *problem)
{
    tc_task task = {0};
    const tc_query query = {.task = &task, .modulus = tc_problem_modulus(problem)};
    const bool taken = test_make_task(&task, problem, 0, NULL) == TC_OK && takes(engine, &query) &&
                       takes(&tc_backtrack_engine, &(tc_query){.task = &task});
    for (tc_simd simd = TC_SIMD_NONE; taken && simd <= tc_simd_available(); simd++)
        test_engines_agree(engine, &tc_backtrack_engine, &query, test_machine(simd, 2));
    tc_task_clear(&task);
    return taken;
}

START_TEST(each_sweep_agrees_with_the_enumerator)
{
    const tc_engine *engine = _i ? &tc_transfer_hashed_engine : &tc_transfer_indexed_engine;
    tc_random random = test_random(2);
    unsigned compared = 0;
    for (unsigned round = 0; round < test_rounds(1000); round++) {
        char line[256];
        tc_problem *problem = random_problem(line, &random, PICK(&random, boards));
        compared += problem && agrees_on_every_kernel(engine, problem);
        tc_problem_free(problem);
    }
    ck_assert_uint_gt(compared, 150);
}
END_TEST

START_TEST(a_series_agrees_with_its_boards)
{
    static const char *const strips[] = {"2xn",
                                         "nx3",
                                         "3xn --hole 1,n",
                                         "2x2xn",
                                         "nx2 --wrap cylinder",
                                         "--graph graph6:Bw --layers n"};
    tc_random random = test_random(3);
    unsigned compared = 0;
    for (unsigned round = 0; round < test_rounds(400); round++) {
        char line[256];
        tc_problem *family = random_problem(line, &random, PICK(&random, strips));
        tc_buffer found = {0}, expected = {0};
        bool whole = family && tc_sequence(family, (tc_range){1, 7, 1}, NULL, record_result, &found,
                                           NULL) == TC_OK;
        for (uint64_t n = 1; whole && n <= 7; n++)
            whole = tc_sequence(family, (tc_range){n, n, 1}, NULL, record_result, &expected,
                                NULL) == TC_OK;
        if (whole)
            assert_same_record(&found, &expected, line);
        compared += whole;
        tc_buffer_clear(&found);
        tc_buffer_clear(&expected);
        tc_problem_free(family);
    }
    ck_assert_uint_gt(compared, 100);
}
END_TEST

START_TEST(the_puzzle_engine_agrees_with_the_enumerator)
{
    static const char *const puzzles[] = {"3x5", "4x4 --hole 1,2", "2x2x4 --hole 1,1,1",
                                          "3x5 --wrap cylinder"};
    static const char *const extras[] = {"", "--weight r+1", "--fault-free",
                                         "--fault-free=vertical", "--tatami"};
    tc_random random = test_random(5);
    unsigned compared = 0;
    for (unsigned round = 0; round < test_rounds(40); round++) {
        char line[256];
        const char *board = PICK(&random, puzzles);
        snprintf(line, sizeof line,
                 "%s --tiles a=1x1:1,domino:1,L3:0..1,I3:0..1,L4:1,T4:0..1,b=1x2:0..1 %s", board,
                 PICK(&random, extras));
        tc_problem *problem;
        if (tc_problem_parse(&problem, line, NULL) == TC_OK) {
            compared += agrees_on_every_kernel(&tc_puzzle_engine, problem);
            tc_problem_free(problem);
        }
    }
    ck_assert_uint_gt(compared, 20);
}
END_TEST

static tc_status count_tiling(void *count, const tc_tiling *tiling)
{
    (void)tiling;
    ++*(uint64_t *)count;
    return TC_OK;
}

START_TEST(solve_finds_a_tiling_just_where_list_does)
{
    tc_random random = test_random(6);
    unsigned compared = 0;
    mpz_t total;
    mpz_init(total);
    for (unsigned round = 0; round < test_rounds(1000); round++) {
        char line[256];
        tc_problem *problem = random_problem(line, &random, PICK(&random, boards));
        uint64_t found = 0;
        if (problem && tc_count_listed(total, problem, NULL, NULL) == TC_OK &&
            !tc_problem_modulus(problem) &&
            tc_find_tiling(problem, NULL, count_tiling, &found, NULL) == TC_OK) {
            ck_assert_msg(found == (uint64_t)mpz_sgn(total), "%s", line);
            compared++;
        }
        tc_problem_free(problem);
    }
    mpz_clear(total);
    ck_assert_uint_gt(compared, 50);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("options");
    TCase *tests = tcase_create("options");
    tcase_add_test(tests, the_planner_agrees_with_the_enumerator);
    tcase_add_loop_test(tests, each_sweep_agrees_with_the_enumerator, 0, 2);
    tcase_add_test(tests, a_series_agrees_with_its_boards);
    tcase_add_test(tests, the_puzzle_engine_agrees_with_the_enumerator);
    tcase_add_test(tests, solve_finds_a_tiling_just_where_list_does);
    suite_add_tcase(suite, tests);
    return suite;
}
