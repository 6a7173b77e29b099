/* The search against the enumerator, wherever it changes to the leaves and however it is divided.
 */
#include <stdlib.h>

#include "support/support.h"

#define PICK(random, list) ((list)[tc_random_below(random, sizeof(list) / sizeof *(list))])

START_TEST(every_route_agrees_with_the_enumerator)
{
    static const char *const boards[] = {
        "3x5", "3x3", "4x4", "4x4 --hole 1,2", "2x2x3", "1x3x3", "3x4 --wrap cylinder"};
    static const char *const tiles[] = {"a=1x1:1,domino:1,L3:0..1,I3:0..1,L4:1,T4:0..1,b=1x2:0..1",
                                        "domino,L3",
                                        "1x1:1,domino",
                                        "1x1:2..3,L3,domino:0..2",
                                        "L3:1..9,domino,1x1:0..1",
                                        "L3:1,tetrominoes:0..1,domino"};
    static const char *const extras[] = {
        "",          "", "--weight 3", "--weight r-2", "--by domino", "--total c-2", "--min domino",
        "--at-max r"};
    static const char *const rules[] = {"--fault-free", "--tatami", "--maximal"};
    tc_random random = test_random(1);
    for (unsigned round = 0; round < test_rounds(150); round++) {
        char thresholds[64];
        snprintf(thresholds, sizeof thresholds, "leaf_depth=%d,fewest_subtrees=%d",
                 (int)test_between(&random, 0, 4), 1 << test_between(&random, 0, 7));
        ck_assert_int_eq(setenv("TILECOUNT_THRESHOLDS", round % 5 ? thresholds : "", 1), 0);
        const bool has_rule = round % 4 == 0;
        tc_task task;
        test_task(&task, "%s --tiles %s %s %s",
                  has_rule ? boards[round / 4 % 2] : PICK(&random, boards),
                  has_rule && round % 3 == 2 ? tiles[1] : PICK(&random, tiles),
                  PICK(&random, extras), has_rule ? rules[round % 3] : "");
        for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available() && simd <= TC_SIMD_AVX2;
             simd++)
            test_engines_agree(&tc_puzzle_engine, &tc_backtrack_engine, &(tc_query){.task = &task},
                               test_machine(simd, 1 + round % 3));
        tc_task_clear(&task);
    }
    ck_assert_int_eq(unsetenv("TILECOUNT_THRESHOLDS"), 0);
}
END_TEST

/* These have nodes of more than two words, more than 64 placements at an anchor, a centre that 48
 * motions fix, and batches that overflow. */
START_TEST(larger_puzzles_agree_with_a_sweep)
{
    static const char *const puzzles[] = {"3x45 --tiles 3x5,1x15,3x3:0..5",
                                          "2x3x3 --tiles 'polyforms(4):0..2,domino:1' --orient all",
                                          "3x3x3 --tiles L3", "5x8 --tiles pentominoes:0..1"};
    tc_task task;
    test_task(&task, "%s", puzzles[_i]);
    test_engines_agree(&tc_puzzle_engine, &tc_transfer_hashed_engine, &(tc_query){.task = &task},
                       test_machine(tc_simd_available(), 2));
    tc_task_clear(&task);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("puzzle");
    TCase *tests = tcase_create("puzzle");
    tcase_add_test(tests, every_route_agrees_with_the_enumerator);
    tcase_add_loop_test(tests, larger_puzzles_agree_with_a_sweep, 0, 4);
    suite_add_tcase(suite, tests);
    return suite;
}
