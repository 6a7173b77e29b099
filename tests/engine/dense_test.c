/* Permanents and hafnians against the hashed sweep, which shares no counting code with them. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/base.h"
#include "support/support.h"

static const char *const moduli[] = {
    NULL, NULL, NULL, "5", "9", "16777213", "16777259", "998244353", "17592186044415"};

/* Its weights have up to `bits` bits, and either sign. */
static void random_graph(tc_task *task, tc_random *random, unsigned vertices, bool bipartite,
                         unsigned bits, const char *tiles)
{
    tc_buffer lines = {0};
    unsigned edges = 0;
    const uint64_t density = test_between(random, 30, 100);
    for (unsigned i = 0; i < vertices; i++)
        for (unsigned j = i + 1; j < vertices; j += 1 + bipartite) {
            if (tc_random_below(random, 100) >= density)
                continue;
            const int64_t size = (int64_t)test_between(random, 1, (uint64_t)1 << bits);
            tc_buffer_format(&lines, "%u %u %" PRId64 "\n", i, j,
                             bits && tc_random_below(random, 3) == 0 ? -size : size);
            edges++;
        }
    char path[] = "dense_test_XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "%u %u\n%s", vertices, edges, edges ? lines.text : "");
    ck_assert_int_eq(fclose(file), 0);
    test_task(task, "--graph %s --graph-format pairs --tiles %s", path, tiles);
    ck_assert_int_eq(remove(path), 0);
    tc_buffer_clear(&lines);
}

static void agree_on_every_kernel(const tc_task *task, const char *decimal)
{
    mpz_t modulus;
    mpz_init_set_str(modulus, decimal ? decimal : "1", 10);
    const tc_query query = {.task = task, .modulus = decimal ? modulus : NULL};
    for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++)
        test_engines_agree(&tc_dense_engine, &tc_transfer_hashed_engine, &query,
                           test_machine(simd, 1 + simd % 2));
    mpz_clear(modulus);
}

START_TEST(random_graphs_agree_with_a_sweep)
{
    static const unsigned bits[] = {0, 0, 2, 20, 40, 43, 62};
    static const char *const tiles[] = {"domino", "domino", "domino,monomino",
                                        "domino,a=monomino,b=monomino --weight a:-3"};
    tc_random random = test_random(1);
    for (unsigned round = 0; round < test_rounds(120); round++) {
        const bool bipartite = round % 2;
        tc_task task;
        random_graph(&task, &random, (unsigned)test_between(&random, 2, 20), bipartite,
                     bits[tc_random_below(&random, 7)], tiles[tc_random_below(&random, 4)]);
        agree_on_every_kernel(&task, moduli[tc_random_below(&random, 9)]);
        tc_task_clear(&task);
    }
}
END_TEST

/* The first two are permanents. One has an order that is no multiple of a vector's lanes. */
START_TEST(sums_of_many_shares_agree_with_a_sweep)
{
    static const char *const boards[] = {"6x8 --wrap torus", "2x23",
                                         "5x6 --wrap torus --weight r+c",
                                         "4x7 --tiles domino,1x1 --hole 2,2"};
    tc_task task;
    test_task(&task, "%s", boards[_i]);
    agree_on_every_kernel(&task, NULL);
    tc_task_clear(&task);
}
END_TEST

/* The planner then reduces the exact count. */
START_TEST(a_modulus_that_no_sum_can_take_still_gives_the_count)
{
    static const char *const lines[][2] = {
        {"2", "1"}, {"3", "2"}, {"1000", "667"}, {"2^61-1", "4667"}};
    char *digits, line[96];
    snprintf(line, sizeof line, "4x8 --weight 1+2*(r==1&&c==2) --method dense --mod %s",
             lines[_i][0]);
    ck_assert_int_eq(tc_count_text(&digits, line, NULL), TC_OK);
    ck_assert_str_eq(digits, lines[_i][1]);
    tc_free(digits);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("dense");
    TCase *tests = tcase_create("dense");
    tcase_add_test(tests, random_graphs_agree_with_a_sweep);
    tcase_add_loop_test(tests, sums_of_many_shares_agree_with_a_sweep, 0, 4);
    tcase_add_loop_test(tests, a_modulus_that_no_sum_can_take_still_gives_the_count, 0, 4);
    suite_add_tcase(suite, tests);
    return suite;
}
