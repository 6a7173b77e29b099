/* The enumerator's order, and jumping about in it. */
#include <stdlib.h>
#include <string.h>

#include "support/requests.h"

/* A line for each tiling: the links of each cell as a letter. */
static tc_status record_tiling(void *buffer, const tc_tiling *tiling)
{
    for (size_t cell = 0; cell < tiling->rows * tiling->cols * tiling->layers; cell++)
        tc_buffer_add(buffer, &(char){(char)('0' + tiling->links[cell])}, 1);
    tc_buffer_add_text(buffer, "\n");
    return TC_OK;
}

static tc_buffer list(const tc_problem *problem, mpz_srcptr start, uint64_t limit)
{
    tc_buffer boards = {0};
    tc_buffer_add_text(&boards, "");
    tc_error error;
    ck_assert_msg(tc_list(problem, start, limit, NULL, record_tiling, &boards, &error) == TC_OK,
                  "%s", error.message);
    return boards;
}

static tc_buffer list_from(const tc_problem *problem, size_t start, uint64_t limit)
{
    mpz_t first;
    mpz_init_set_ui(first, start);
    const tc_buffer boards = list(problem, first, limit);
    mpz_clear(first);
    return boards;
}

/* A second generator: three rows of known lengths, of which the shortest grows next. */
static void grow_rows(tc_buffer *boards, char *cells, size_t cols, size_t length[3])
{
    size_t row = length[1] < length[0] ? 1 : 0;
    row = length[2] < length[row] ? 2 : row;
    const size_t col = length[row];
    if (col == cols) {
        tc_buffer_format(boards, "%.*s\n", (int)(3 * cols), cells);
        return;
    }
    char *cell = cells + 3 * col + row;
    if (col + 2 <= cols) {
        cell[0] = '0' + TC_LINK_RIGHT, cell[3] = '0' + TC_LINK_LEFT;
        length[row] += 2;
        grow_rows(boards, cells, cols, length);
        length[row] -= 2;
    }
    if (row < 2 && length[row + 1] == col) {
        cell[0] = '0' + TC_LINK_DOWN, cell[1] = '0' + TC_LINK_UP;
        length[row]++, length[row + 1]++;
        grow_rows(boards, cells, cols, length);
        length[row]--, length[row + 1]--;
    }
}

START_TEST(three_rows_list_as_a_second_generator_does)
{
    for (size_t cols = 1; cols <= 12; cols++) {
        tc_buffer expected = {0};
        tc_buffer_add_text(&expected, "");
        grow_rows(&expected, (char[36]){0}, cols, (size_t[3]){0});
        if (cols == 8)
            ck_assert_uint_eq(expected.length, (size_t)153 * 25);
        tc_problem *problem = make_problem("3x%zu", cols);
        tc_buffer found = list(problem, NULL, UINT64_MAX);
        assert_same_record(&found, &expected, "three rows");
        tc_problem_free(problem);
    }
}
END_TEST

START_TEST(the_enumerator_finds_published_counts)
{
    static const char *const cases[][2] = {
        {"6x6", "6728"},
        {"aztec:5", "32768"},
        {"4x4 --wrap torus", "272"},
        {"4x6 --wrap mobius", "539"},
        {"4x6 --wrap klein", "2704"},
        {"3x3x2", "229"},
        {"5x5 --tiles 1x1:4,2x2:3,3x3:1", "32"},
        {"6x6 --up-to-symmetry", "930"},
        {"5x6 --fault-free", "6"},
        {"4x4 --tiles tetrominoes", "117"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tc_buffer found = {0}, expected = {0};
        record_count(&found, "backtrack", make_problem("%s", cases[i][0]));
        tc_buffer_format(&expected, "0: %s\n", cases[i][1]);
        assert_same_record(&found, &expected, cases[i][0]);
    }
}
END_TEST

START_TEST(a_jump_lands_where_the_walk_does)
{
    /* The tall boards are ranked by recounting, the others by an engine. */
    static const char *const problems[] = {"6x6",
                                           "18x2",
                                           "16x3 --hole 1,1 --hole 5,2",
                                           "4x5 --wrap klein --tiles domino,1x1:2",
                                           "4x5 --tiles L3,1x1:2..5",
                                           "2x2x6",
                                           "6x4 --wrap torus"};
    tc_random random = test_random(1);
    for (size_t i = 0; i < sizeof problems / sizeof *problems; i++) {
        tc_problem *problem = make_problem("%s", problems[i]);
        tc_buffer all = list(problem, NULL, UINT64_MAX);
        const size_t line = strcspn(all.text, "\n") + 1, count = all.length / line;
        ck_assert_msg(count > 1100, "%s has only %zu", problems[i], count);
        const size_t starts[] = {2,     1001,     1002, test_between(&random, 1002, count),
                                 count, count + 1};
        for (size_t j = 0; j < sizeof starts / sizeof *starts; j++) {
            tc_buffer found = list_from(problem, starts[j], 3), expected = {0};
            tc_buffer_format(&expected, "%.*s", (int)(3 * line), all.text + (starts[j] - 1) * line);
            assert_same_record(&found, &expected, problems[i]);
        }
        tc_buffer_clear(&all);
        tc_problem_free(problem);
    }
}
END_TEST

START_TEST(the_last_tiling_of_a_large_board_is_all_vertical)
{
    tc_problem *problem = make_problem("16x16");
    mpz_t count;
    mpz_init(count);
    ck_assert_int_eq(tc_count(count, problem, NULL, NULL), TC_OK);
    tc_buffer found = list(problem, count, 2), expected = {0};
    for (int domino = 0; domino < 128; domino++)
        tc_buffer_format(&expected, "%d%d", TC_LINK_DOWN, TC_LINK_UP);
    tc_buffer_add_text(&expected, "\n");
    assert_same_record(&found, &expected, "16x16");
    mpz_clear(count);
    tc_problem_free(problem);
}
END_TEST

START_TEST(a_walk_among_dead_ends_is_rescued)
{
    /* The last cell is walled in by holes, which the walk would learn 10^30 times over. */
    tc_problem *problem = make_problem("12x24 --hole 12,23 --hole 11,24 --hole 1,1 --hole 1,3");
    tc_buffer found = list(problem, NULL, 1);
    ck_assert_uint_eq(found.length, 0);
    tc_buffer_clear(&found);
    tc_problem_free(problem);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("listing");
    TCase *tests = tcase_create("listing");
    tcase_add_test(tests, three_rows_list_as_a_second_generator_does);
    tcase_add_test(tests, the_enumerator_finds_published_counts);
    tcase_add_test(tests, a_jump_lands_where_the_walk_does);
    tcase_add_test(tests, the_last_tiling_of_a_large_board_is_all_vertical);
    tcase_add_test(tests, a_walk_among_dead_ends_is_rescued);
    suite_add_tcase(suite, tests);
    return suite;
}
