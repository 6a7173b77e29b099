/* The probabilities of dominoes, against counts of what each domino leaves. */
#include <string.h>

#include "base/base.h"
#include "engine/determinant/regions.h"

static tc_problem *problem_of(const char *text)
{
    tc_problem *problem;
    ck_assert_int_eq(tc_problem_parse(&problem, text, NULL), TC_OK);
    return problem;
}

typedef struct weighted_region {
    const char *board, *weight;
    tc_task task;
    unsigned compared;
} weighted_region;

/* The tilings that use a domino are those that are lost when its weight is 0. */
static tc_status compare_with_the_rest(void *context, const tc_placement *piece, mpz_ptr tilings)
{
    weighted_region *region = context;
    const tc_shape *shape = &region->task.tiles.tiles[0].shapes[piece->shape];
    tc_task rest;
    test_task(&rest, "%s --weight '(%s)*!(r==%u && c==%u && h==%u)'", region->board, region->weight,
              (unsigned)piece->offset.at[TC_ROW] + 1, (unsigned)piece->offset.at[TC_COL] + 1,
              (unsigned)shape->extent[TC_ROW]);
    mpz_t all, others;
    mpz_inits(all, others, NULL);
    count_by(all, &tc_transfer_indexed_engine, &region->task, best_machine());
    count_by(others, &tc_transfer_indexed_engine, &rest, best_machine());
    mpz_sub(all, all, others);
    ck_assert_int_eq(mpz_cmp(all, tilings), 0);
    region->compared++;
    mpz_clears(all, others, NULL);
    tc_task_clear(&rest);
    return TC_OK;
}

/* One of a whole torus's Pfaffians is 0, and one weight is the first of the primes. */
static const weighted_region regions[] = {{"7x7 --hole 4,4", "1000+r*h"},
                                          {"4x4 --wrap torus", "1"},
                                          {"2x5 --wrap torus", "1"},
                                          {"4x4 --wrap torus", "1+(r==2&&c==2)"},
                                          {"4x5 --wrap mobius", "c"},
                                          {"4x4 --wrap klein", "1"},
                                          {"4x6", "1+(r==c)*(2^50-28)"},
                                          {"hexagon:3x2x4", "2+r+c"},
                                          {"4x5 --lattice hexagonal", "2+r*c%5"}};

START_TEST(uses_count_the_tilings_that_need_a_domino)
{
    weighted_region region = regions[_i];
    test_task(&region.task, "%s --weight '%s'", region.board, region.weight);
    for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++) {
        mpz_t total;
        mpz_init(total);
        const tc_run run = {.machine = test_machine(simd, 1)};
        ck_assert_int_eq(
            tc_planar_engine.uses(total, &region.task, &run, compare_with_the_rest, &region),
            TC_OK);
        mpz_clear(total);
    }
    ck_assert_uint_ge(region.compared, 20);
    tc_task_clear(&region.task);
}
END_TEST

/* This board is large enough for several batches of primes, on two threads. */
START_TEST(a_position_counts_the_tilings_of_what_it_leaves)
{
    tc_problem *problem = problem_of("37x37 --hole 19,19");
    tc_options *options = tc_options_new();
    tc_options_set_threads(options, 2);
    tc_probabilities *found;
    ck_assert_int_eq(tc_probabilities_find(&found, problem, options, NULL), TC_OK);
    tc_random random = test_random(200);
    mpz_t count;
    mpz_init(count);
    for (unsigned round = 0; round < test_rounds(10); round++) {
        const tc_position *at = &found->positions[tc_random_below(&random, found->length)];
        tc_task rest;
        test_task(&rest, "37x37 --hole 19,19 --hole %zu,%zu --hole %zu,%zu", at->row + 1,
                  at->col + 1, at->row + 2 - at->horizontal, at->col + 1 + at->horizontal);
        count_by(count, &tc_determinant_engine, &rest, best_machine());
        ck_assert(mpz_cmp(count, at->tilings) == 0);
        tc_task_clear(&rest);
    }
    mpz_clear(count);
    tc_probabilities_free(found);
    tc_options_free(options);
    tc_problem_free(problem);
}
END_TEST

START_TEST(probabilities_are_refused_with_the_cause)
{
    static const struct {
        const char *text, *cause;
        tc_status status;
    } cases[] = {{"3x3", "has no tilings", TC_INVALID},
                 {"6x6 --hole 1,2 --hole 2,1 --hole 3,3 --hole 4,4", "has no tilings", TC_INVALID},
                 {"6x6 --tiles L3", "only for dominoes", TC_INVALID},
                 {"6x6 --mod 7", "--mod", TC_INVALID},
                 {"6x6 --fault-free", "--fault-free", TC_INVALID},
                 {"2nx2n", "one board", TC_INVALID},
                 {"10^6x10^6", "the limit is", TC_LIMIT}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tc_problem *problem = problem_of(cases[i].text);
        tc_probabilities *found;
        tc_error error;
        ck_assert_int_eq(tc_probabilities_find(&found, problem, NULL, &error), cases[i].status);
        ck_assert_ptr_nonnull(strstr(error.message, cases[i].cause));
        tc_problem_free(problem);
    }
}
END_TEST

static tc_status keep_text(void *context, const char *bytes, size_t length)
{
    tc_buffer_add(context, bytes, length);
    return TC_OK;
}

START_TEST(probabilities_are_written_as_reduced_fractions)
{
    static const struct {
        tc_format format;
        const char *part;
    } cases[] = {
        {TC_FORMAT_PLAIN, "1 1 horizontal 1/2 0.500000000000\n1 1 vertical 1/2 0.500000000000\n"},
        {TC_FORMAT_CSV, "row,col,direction,numerator,denominator,probability\n1,1,horizontal,1,2,"},
        {TC_FORMAT_TSV, "\n1\t2\thorizontal\t1\t6\t0.166666666667\n"},
        {TC_FORMAT_JSON, "\n{\"row\":1,\"col\":2,\"direction\":\"vertical\",\"numerator\":\"1\","
                         "\"denominator\":\"3\",\"probability\":0.333333333333}\n"},
        {TC_FORMAT_SVG, "<path fill=\"#21918c\" d=\"M50 50 100 14 150 50 100 86z\"/>"}};
    tc_problem *problem = problem_of("4x4");
    tc_probabilities *found;
    ck_assert_int_eq(tc_probabilities_find(&found, problem, NULL, NULL), TC_OK);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tc_buffer text = {0};
        ck_assert_int_eq(tc_probabilities_report(found, cases[i].format, keep_text, &text, NULL),
                         TC_OK);
        ck_assert_ptr_nonnull(strstr(text.text, cases[i].part));
        tc_buffer_clear(&text);
    }
    ck_assert_int_eq(tc_probabilities_report(found, TC_FORMAT_BFILE, keep_text, NULL, NULL),
                     TC_INVALID);
    tc_probabilities_free(found);
    tc_problem_free(problem);
}
END_TEST

START_TEST(probabilities_heed_the_time_limit)
{
    tc_problem *problem = problem_of("200x200");
    tc_options *options = tc_options_new();
    tc_options_set_time_limit(options, 1e-3);
    tc_probabilities *found;
    tc_error error;
    ck_assert_int_eq(tc_probabilities_find(&found, problem, options, &error), TC_LIMIT);
    ck_assert_ptr_nonnull(strstr(error.message, "limit"));
    tc_options_free(options);
    tc_problem_free(problem);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("probabilities");
    TCase *tests = tcase_create("probabilities");
    tcase_add_loop_test(tests, uses_count_the_tilings_that_need_a_domino, 0,
                        (int)(sizeof regions / sizeof *regions));
    tcase_add_test(tests, a_position_counts_the_tilings_of_what_it_leaves);
    tcase_add_test(tests, probabilities_are_refused_with_the_cause);
    tcase_add_test(tests, probabilities_are_written_as_reduced_fractions);
    tcase_add_test(tests, probabilities_heed_the_time_limit);
    suite_add_tcase(suite, tests);
    return suite;
}
