/* Numbers, boards, tiles and placements as users write them. */
#include <string.h>

#include "problem/problem.h"
#include "store/store.h"
#include "text/read/readers.h"

START_TEST(numbers_are_exact)
{
    static const char *const cases[][2] = {{"010", "10"},
                                           {"1e18", "1000000000000000000"},
                                           {"10^9+7", "1000000007"},
                                           {" 10^9 + 7 ", "1000000007"},
                                           {"119*2^23+1", "998244353"},
                                           {"2^3^2", "512"},
                                           {"01234567890123456789000000000000000000000987654321",
                                            "1234567890123456789000000000000000000000987654321"},
                                           {"2(3+4)-1-2", "11"},
                                           {"1^10^30", "1"},
                                           {"2^64", "18446744073709551616"},
                                           {"99999999999999999999", "99999999999999999999"}};
    mpz_t value;
    mpz_init(value);
    for (size_t i = 0; i < COUNT(cases); i++) {
        ck_assert_int_eq(tc_parse_integer(value, cases[i][0], NULL), TC_OK);
        test_assert_integer(value, cases[i][1]);
    }
    ck_assert_int_eq(tc_parse_integer(value, "9^9^9", NULL), TC_LIMIT);
    ck_assert_int_eq(tc_parse_integer(value, "1e999999999999", NULL), TC_LIMIT);
    mpz_clear(value);
}
END_TEST

START_TEST(a_bad_size_is_never_wrapped_or_cut)
{
    static const char *const cases[][2] = {
        {"", "missing"},        {"-1", "negative"},
        {"3-4", "negative"},    {"2.5", "whole"},
        {"1e-3", "whole"},      {"2^-1", "whole"},
        {"7/2", "whole"},       {"1 2", "not a number"},
        {"n", "not a number"},  {"2n", "not a number"},
        {"(2", "bracket"},      {"2^64", "too large"},
        {"9^9^9", "too large"}, {"18446744073709551616", "too large"}};
    uint64_t value;
    tc_error error;
    for (size_t i = 0; i < COUNT(cases); i++) {
        ck_assert_int_eq(tc_parse_uint64(&value, cases[i][0], &error), TC_INVALID);
        assert_mentions(error.message, cases[i][1]);
    }
    char deep[1000] = "";
    memset(deep, '(', sizeof deep - 1);
    ck_assert_int_eq(tc_parse_uint64(&value, deep, &error), TC_INVALID);
    assert_mentions(error.message, "nested");
    ck_assert_int_eq(tc_parse_uint64(&value, "2^64-1", NULL), TC_OK);
    ck_assert_uint_eq(value, UINT64_MAX);
}
END_TEST

START_TEST(ranges_and_byte_sizes_read_as_written)
{
    static const char *const bad_ranges[] = {"5..4", "1..5:0", "..5", "1..", "1..5:", "1...5"};
    static const char *const bad_sizes[] = {"", "G", "1.5G", "-1M", "8Q", "2^60K"};
    tc_range range;
    uint64_t bytes;
    ck_assert_int_eq(tc_parse_range(&range, "2..1e3:7", NULL), TC_OK);
    ck_assert(range.first == 2 && range.last == 1000 && range.step == 7);
    ck_assert_int_eq(tc_parse_range(&range, "9", NULL), TC_OK);
    ck_assert(range.first == 9 && range.last == 9 && range.step == 1);
    for (size_t i = 0; i < COUNT(bad_ranges); i++)
        ck_assert_int_eq(tc_parse_range(&range, bad_ranges[i], NULL), TC_INVALID);
    ck_assert(tc_parse_bytes(&bytes, "512M", NULL) == TC_OK && bytes == 512 << 20);
    ck_assert(tc_parse_bytes(&bytes, "8GiB", NULL) == TC_OK && bytes == (uint64_t)8 << 30);
    ck_assert(tc_parse_bytes(&bytes, "100", NULL) == TC_OK && bytes == 100);
    for (size_t i = 0; i < COUNT(bad_sizes); i++)
        ck_assert_int_eq(tc_parse_bytes(&bytes, bad_sizes[i], NULL), TC_INVALID);
}
END_TEST

static void describe(tc_buffer *text, const char *line)
{
    tc_problem *problem = parse_problem(line);
    tc_task task;
    ck_assert_int_eq(test_make_task(&task, problem, 3, NULL), TC_OK);
    tc_task_describe(text, &task);
    tc_task_clear(&task);
    tc_problem_free(problem);
}

START_TEST(spellings_of_one_problem_agree)
{
    static const char *const cases[][2] = {
        {"3x8", "3 8"},
        {"3x8", "3X8"},
        {"3x8", "3\xc3\x97"
                "8"},
        {"3x8", "3 x 8 --tiles=2x1"},
        {"3x8", "--tiles 'domino, 1x2' \"3\"x8 --orient all --orient=all"},
        {"3x6", "3x2*n"},
        {"7x8 --hole 4,4", "2n+1x2(n+1) --hole n+1,n+1"},
        {"aztec:2", "aztec:n-1"},
        {"4x4 --tiles S4", "4x4 --tiles s4,Z4"},
        {"3x3 --tiles 1x1,2x2,3x3", "nxn --tiles squares"},
        {"3x3 --tiles 2x2,1x1,3x3 --by 2x2", "3x3 --tiles squares --by O4"},
        {"3x3x3 --tiles L4", "3x3x3 --tiles J4 --orient rotate"},
        {"3x3", "3x3 --tiles domino,2^64-1x2^64-1"},
        {"6x6", "A004003 --mod 7"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        tc_buffer first = {0}, second = {0};
        describe(&first, cases[i][0]);
        describe(&second, cases[i][1]);
        ck_assert_str_eq(first.text, second.text);
        tc_buffer_clear(&first);
        tc_buffer_clear(&second);
    }
}
END_TEST

START_TEST(a_bad_problem_is_refused_with_its_cause)
{
    static const char *const cases[][2] = {{"8*8", "8x8"},
                                           {"8", "second size"},
                                           {"8x", "missing"},
                                           {"8x-1", "negative"},
                                           {"2x3x4x5", "4 sizes"},
                                           {"8 8 8", "unexpected"},
                                           {"8x8 9x9", "unexpected"},
                                           {"aztec:2^63", "2^64-1"},
                                           {"8x8 --frob", "unknown option --frob"},
                                           {"8x8 --mod", "needs a value"},
                                           {"8x8 --mod 0", "1 or more"},
                                           {"8x8 --mod 5 --mod 7", "twice"},
                                           {"8x8 --fault-free=1", "vertical"},
                                           {"8x8 --tatami=1", "no value"},
                                           {"8x8 --tiles 'L3", "quote"},
                                           {"8x8 --region x", "one board"},
                                           {"8x8 --hole 9,1", "not a cell"},
                                           {"8x8 --hole 0,1", "from 1"},
                                           {"aztec:2 --hole 1,1", "not a cell"},
                                           {"8x8 --hole 1", "ROW,COLUMN"},
                                           {"2x2x2 --hole 1,1", "LAYER"},
                                           {"nxn --hole n+1,1", "any n"},
                                           {"8x8 --wrap sphere", "klein"},
                                           {"2x2x2 --wrap torus", "flat"},
                                           {"8x8 --wrap torus --up-to-symmetry", "--wrap"},
                                           {"8x8 --where 1<r<3", "ambiguous"},
                                           {"8x8 --where r/2", "floor"},
                                           {"8x8 --tatami --maximal", "--tatami"},
                                           {"8x8 --min pieces --mod 7", "--mod"},
                                           {"8x8 --tiles Q7", "pentominoes"},
                                           {"8x8 --tiles L3,", "missing"},
                                           {"8x8 --tiles 0x2", "no cells"},
                                           {"8x8 --tiles 2x2x2", "solid"},
                                           {"8x8 --tiles L3:3..2", "copies"},
                                           {"8x8 --tiles S4:1,Z4:1", "twice"},
                                           {"8x8 --tiles tetrominoes,T4:2", "twice"},

                                           {"8x8 --tiles squares:1", "every size"},
                                           {"8x8 --orient any", "rotate"},
                                           {"8x8 --by L3", "not among"},
                                           {"8x8 --by domino:1", "--tiles"},
                                           {"8x8 --tiles L3 --by horizontal", "dominoes"},
                                           {"A000001", "catalogue"},
                                           {"A004003 --tiles L3", "family"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        tc_problem *problem;
        tc_error error;
        ck_assert_msg(tc_problem_parse(&problem, cases[i][0], &error) == TC_INVALID, "%s",
                      cases[i][0]);
        assert_mentions(error.message, cases[i][1]);
        ck_assert_int_eq(tc_problem_parse(&problem, cases[i][0], NULL), TC_INVALID);
    }
}
END_TEST

START_TEST(tiles_too_large_to_store_are_refused_only_where_they_fit)
{
    static const char *const lines[] = {"10^9x10^9 --tiles 10^5x10^5", "10^9x10^9 --tiles squares"};
    for (size_t i = 0; i < COUNT(lines); i++) {
        tc_problem *problem = parse_problem(lines[i]);
        tc_task task;
        ck_assert_int_eq(test_make_task(&task, problem, 0, NULL), TC_LIMIT);
        tc_problem_free(problem);
    }
}
END_TEST

START_TEST(a_set_has_every_shape_that_orient_tells_apart)
{
    static const char *const sets[] = {"trominoes", "tetrominoes", "pentominoes", "hexominoes"};
    static const char *const orients[] = {"all", "rotate", "fixed"};
    static const size_t sizes[4][3] = {{2, 2, 6}, {5, 7, 19}, {12, 18, 63}, {35, 60, 216}};
    for (size_t i = 0; i < COUNT(sets) * COUNT(orients); i++) {
        tc_task task;
        size_t shapes = 0;
        test_task(&task, "9x9 --tiles %s:1 --orient %s", sets[i / 3], orients[i % 3]);
        for (size_t t = 0; t < task.tiles.count; t++)
            shapes += task.tiles.tiles[t].shape_count;
        ck_assert_uint_eq(task.tiles.count, sizes[i / 3][i % 3]);
        ck_assert_uint_eq(shapes, sizes[i / 3][2]);
        tc_task_clear(&task);
    }
}
END_TEST

START_TEST(tiles_are_drawn_with_their_orientations_and_copies)
{
    static const char *const cases[][2] = {
        {"--tiles F5:1 --orient fixed", "F5: 1 orientation, exactly 1 copy\n   ##\n  ##\n   #\n"},
        {"--tiles domino:0..2", "domino: 2 orientations, 0 to 2 copies\n  ##   #\n       #\n"},
        {"2x2x2 --tiles 70x70x9", "70x70x9: 3 orientations, any number of copies\n"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        tc_problem *problem = parse_problem(cases[i][0]);
        char *text;
        ck_assert_int_eq(tc_problem_draw_tiles(&text, problem, NULL), TC_OK);
        ck_assert_str_eq(text, cases[i][1]);
        tc_free(text);
        tc_problem_free(problem);
    }
}
END_TEST

START_TEST(placements_are_counted_at_any_size)
{
    static const char *const cases[][5] = {
        {"4x4", "7x7", "orient", "fixed", "16"},
        {"1x2", "3x3", "mod", "4", "2"},
        {"1x2", "3x3", "orient", "all", "12"},
        {"2x2", "3x3", "orient", "all", "4"},
        {"4x4", "3x9", "orient", "all", "0"},
        {"1x2", "2x2x2", "orient", "all", "12"},
        {"10^30x1", "2*10^30-1x10^10", "orient", "fixed",
         "10000000000000000000000000000000000000000"},
        {"L3", "3x3", "hole", "2,2", "1"},
        {"2x2", "10^10x10^10", "wrap", "torus", "100000000000000000000"},
        {"1x1", "aztec:10^9", "orient", "all", "2000000002000000000"}};
    mpz_t count;
    mpz_init(count);
    for (size_t i = 0; i < COUNT(cases); i++) {
        const tc_setting settings[] = {
            {"tiles", cases[i][0]}, {"board", cases[i][1]}, {cases[i][2], cases[i][3]}};
        ck_assert_int_eq(tc_count_placements(count, settings, 3, NULL), TC_OK);
        test_assert_integer(count, cases[i][4]);
    }
    static const char *const refused[][2] = {
        {"trominoes", "4x4"}, {"L3:2", "4x4"}, {"L3", "nxn"}, {"0x1", "4x4"}, {"1x1x2", "4x4"}};
    for (size_t i = 0; i < COUNT(refused); i++) {
        const tc_setting settings[] = {{"tiles", refused[i][0]}, {"board", refused[i][1]}};
        ck_assert_int_eq(tc_count_placements(count, settings, 2, NULL), TC_INVALID);
    }
    mpz_clear(count);
}
END_TEST

START_TEST(placements_of_4x4_follow_their_recurrence)
{
    mpz_t count;
    mpz_init(count);
    for (unsigned n = 4, expected = 1; n < 60; n++, expected += (n - 3) + (n - 4)) {
        char board[32];
        snprintf(board, sizeof board, "%ux%u", n, n);
        const tc_setting settings[] = {{"tiles", "4x4"}, {"board", board}};
        ck_assert_int_eq(tc_count_placements(count, settings, 2, NULL), TC_OK);
        ck_assert_uint_eq(mpz_get_ui(count), expected);
    }
    mpz_clear(count);
}
END_TEST

void add_syntax_tests(TCase *tests)
{
    tcase_add_test(tests, numbers_are_exact);
    tcase_add_test(tests, a_bad_size_is_never_wrapped_or_cut);
    tcase_add_test(tests, ranges_and_byte_sizes_read_as_written);
    tcase_add_test(tests, spellings_of_one_problem_agree);
    tcase_add_test(tests, a_bad_problem_is_refused_with_its_cause);
    tcase_add_test(tests, tiles_too_large_to_store_are_refused_only_where_they_fit);
    tcase_add_test(tests, a_set_has_every_shape_that_orient_tells_apart);
    tcase_add_test(tests, tiles_are_drawn_with_their_orientations_and_copies);
    tcase_add_test(tests, placements_are_counted_at_any_size);
    tcase_add_test(tests, placements_of_4x4_follow_their_recurrence);
}
