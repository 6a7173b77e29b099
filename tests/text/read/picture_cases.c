/* Text files, regions and drawn tiles, however they were saved. */
#include <string.h>
#include <unistd.h>

#include "problem/problem.h"
#include "store/store.h"
#include "text/read/picture.h"
#include "text/read/readers.h"

typedef struct bytes {
    const char *data;
    size_t length;
} bytes;

#define BYTES(literal)                                                                             \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

static void assert_next(tc_lines *lines, const char *expected)
{
    char *line;
    ck_assert_int_eq(tc_lines_next(lines, &line, NULL), TC_OK);
    ck_assert_pstr_eq(line, expected);
}

START_TEST(every_way_of_saving_gives_the_same_lines)
{
    static const bytes files[] = {BYTES("a\n\n\xc3\x97\n"),
                                  BYTES("a\r\n\r\n\xc3\x97"),
                                  BYTES("a\r\r\xc3\x97\r"),
                                  BYTES("a\r\r\n\r\r\n\xc3\x97\r\r\n"),
                                  BYTES("\xef\xbb\xbf"
                                        "a \t\n \n\xc3\x97\xc2\xa0\n"),
                                  BYTES("a\n\n\xd7\n"),
                                  BYTES("\xff\xfe"
                                        "a\0\r\0\n\0\n\0\xd7\0"),
                                  BYTES("\xfe\xff\0a\0\n\0\n\0\xd7\0\n"),
                                  BYTES("a\n\n\xd7")};
    for (size_t i = 0; i < COUNT(files); i++) {
        tc_lines *lines;
        ck_assert_int_eq(tc_lines_from_bytes(&lines, "f", files[i].data, files[i].length, NULL),
                         TC_OK);
        assert_next(lines, "a");
        assert_next(lines, "");
        assert_next(lines, "\xc3\x97");
        ck_assert_uint_eq(tc_lines_number(lines), 3);
        assert_next(lines, NULL);
        tc_lines_free(lines);
    }
}
END_TEST

START_TEST(lines_may_be_longer_than_a_read)
{
    enum { LENGTH = 100001 };
    tc_buffer file = {0};
    tc_buffer_add(&file, "\xff\xfe", 2);
    for (size_t i = 0; i < LENGTH; i++)
        tc_buffer_add(&file, "\x3d\xd8\xe6\xdf", 4); /* U+1F7E6, which straddles each read */
    tc_buffer_add(&file, "\n\0z\0", 4);
    tc_lines *lines;
    char *line;
    ck_assert_int_eq(tc_lines_from_bytes(&lines, "f", file.text, file.length, NULL), TC_OK);
    ck_assert_int_eq(tc_lines_next(lines, &line, NULL), TC_OK);
    ck_assert_uint_eq(strlen(line), 4 * (size_t)LENGTH);
    ck_assert_uint_eq(strspn(line, "\xf0\x9f\x9f\xa6"), 4 * (size_t)LENGTH);
    assert_next(lines, "z");
    tc_lines_free(lines);
    tc_buffer_clear(&file);
}
END_TEST

START_TEST(a_line_from_a_pipe_is_given_without_waiting_for_more)
{
    int ends[2];
    char path[32];
    tc_lines *lines;
    ck_assert_int_eq(pipe(ends), 0);
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    ck_assert_int_eq(tc_lines_open(&lines, path, NULL), TC_OK);
    ck_assert(!tc_lines_ready(lines));
    ck_assert_int_eq(write(ends[1], "8 8\r", 4), 4);
    ck_assert(tc_lines_ready(lines));
    assert_next(lines, "8 8");
    ck_assert_int_eq(write(ends[1], "\n2 ", 3), 3);
    ck_assert(!tc_lines_ready(lines));
    close(ends[1]);
    assert_next(lines, "2");
    assert_next(lines, NULL);
    tc_lines_free(lines);
    close(ends[0]);
}
END_TEST

START_TEST(what_is_not_a_text_file_is_named)
{
    tc_lines *lines;
    tc_error error;
    char *line;
    ck_assert_int_eq(tc_lines_open(&lines, "no/such/file", &error), TC_IO);
    assert_mentions(error.message, "no/such/file");
    ck_assert_int_eq(tc_lines_open(&lines, ".", NULL), TC_OK);
    ck_assert_int_eq(tc_lines_next(lines, &line, NULL), TC_IO);
    tc_lines_free(lines);
    ck_assert_int_eq(tc_lines_from_bytes(&lines, "f", "ab\nc\0d", 6, NULL), TC_OK);
    assert_next(lines, "ab");
    ck_assert_int_eq(tc_lines_next(lines, &line, &error), TC_INVALID);
    assert_mentions(error.message, "f:2: a NUL");
    tc_lines_free(lines);
}
END_TEST

static tc_status read_picture(tc_problem **problem, const char *picture, const char *cells,
                              tc_error *error)
{
    const tc_setting settings[] = {{"picture", picture}, {"cells", cells}};
    return tc_problem_new(problem, settings, cells ? 2 : 1, error);
}

static void assert_board(const char *picture, const char *cells, const char *expected)
{
    tc_problem *problem;
    tc_error error;
    tc_task task;
    tc_buffer text = {0};
    ck_assert_msg(read_picture(&problem, picture, cells, &error) == TC_OK, "%s", error.message);
    ck_assert_int_eq(test_make_task(&task, problem, 0, NULL), TC_OK);
    tc_task_describe(&text, &task);
    assert_mentions(text.text, expected);
    tc_buffer_clear(&text);
    tc_task_clear(&task);
    tc_problem_free(problem);
}

START_TEST(every_convention_draws_the_same_region)
{
    static const char *const cases[][2] = {
        {"###\n #\n", NULL},
        {"\n\n   AAA\n    A  \n\n", NULL},
        {"\xe2\x96\x88\xe2\x96\x88\xe2\x96\x88\r\n\xc2\xa0\xe2\x96\x88", NULL},
        {"\xe2\xac\x9b\xef\xb8\x8f\xe2\xac\x9b\xe2\xac\x9b\n\xe2\xac\x9c\xe2\xac\x9b",
         "\xe2\xac\x9b"},
        {"% a T\nXXX\n X", NULL},
        {"2 3\n...\n#.#", "."},
        {"%%%%%\n%XXX%\n%%X%%", "X"},
        {"abc\n.d.", "abcd"},
        {"#,#,#\n,#,\n,,", NULL},
        {"sep=;\n\"x\";\"x\";\"x\"\n\"\";\"x\";\"\"", NULL},
        {"#\t#\t#\n\t#\t", NULL},
        {"1.0, 1.0, 1.0\n0.0, 1.0, 0.0", "1"},
        {"# # #\n. # .", "#"},
        {" 1  1  1\n 0  1  0", "1"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_board(cases[i][0], cases[i][1], "picture=2x3 cells=1a1.3a1. ");
    assert_board("..\n..\n..", NULL, "box=3x2 ");
    assert_board("#  #", NULL, "picture=1x4 cells=1a2.1a ");
}
END_TEST

START_TEST(vax_letters_are_walls_on_both_their_cells)
{
    assert_board("VX\nX<", NULL, "picture=2x2 cells=1c1j1a1e ");
    assert_board("VX\nX<", "VX<", "box=2x2 ");
    tc_problem *problem;
    mpz_t count;
    mpz_init(count);
    ck_assert_int_eq(read_picture(&problem, "AVVA\nVAAV", NULL, NULL), TC_OK);
    ck_assert_int_eq(tc_count(count, problem, NULL, NULL), TC_OK);
    test_assert_integer(count, "2");
    mpz_clear(count);
    tc_problem_free(problem);
}
END_TEST

START_TEST(an_unclear_picture_is_refused_with_its_cause)
{
    static const char *const cases[][3] = {
        {"#..\n...", NULL, "--cells '#' (1 cell), --cells '.' (5 cells), --cells '#.' (6 cells)"},
        {"# # #", NULL, "islands"},
        {"# # #\n# # #", "#", "islands"},
        {" # . #\n# # #", "#", "uneven"},
        {"\t##\n    ##", NULL, "tabs are mixed with spaces"},
        {"\t##\n##", NULL, "one character a cell"},
        {"board,\n#,#", "#", "picture:1: field 1"},
        {"# my board\n##", "#", "words"},
        {"0,1,2\n1,1,0\n1,1,0", "1", "labels"},
        {"0,1,1\n1,1,0\n2,1,0", "1", "labels"},
        {"1,0\n\n1,1", "1", "picture:2: this empty line"},
        {"\n \n", NULL, "empty"},

        {"##", "# ", "no blanks"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        tc_problem *problem;
        tc_error error;
        ck_assert_msg(read_picture(&problem, cases[i][0], cases[i][1], &error) == TC_INVALID, "%s",
                      cases[i][0]);
        assert_mentions(error.message, cases[i][2]);
    }
}
END_TEST

START_TEST(a_tile_file_has_blank_lines_between_its_tiles)
{
    static const struct {
        const char *file, *cells;
        tc_status status;
    } cases[] = {{"\nL\nLL\n\n\n VV\nVV\n", NULL, TC_OK},
                 {"#.\n##\n\n.##\n##.", "#", TC_OK},
                 {"#,,\n#,#,\n,,\n,#,#\n#,#,", ".", TC_OK},
                 {"#.\n##", NULL, TC_INVALID},
                 {"\n", NULL, TC_INVALID}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        tc_arena arena = {0};
        tc_tile_list list = {.arena = &arena};
        tc_lines *lines;
        ck_assert_int_eq(
            tc_lines_from_bytes(&lines, "f", cases[i].file, strlen(cases[i].file), NULL), TC_OK);
        const tc_picture_style style = {.cells = cases[i].cells};
        ck_assert_int_eq(tc_read_drawn_tiles(&list, lines, &(tc_tile_item){.orient = TC_ORIENT_ALL},
                                             &style, NULL),
                         cases[i].status);
        if (cases[i].status == TC_OK) {
            ck_assert_uint_eq(list.count, 2);
            ck_assert(list.items[0].area == 3 && list.items[1].area == 4);
        }
        tc_lines_free(lines);
        tc_arena_clear(&arena);
    }
}
END_TEST

void add_picture_tests(TCase *tests)
{
    tcase_add_test(tests, every_way_of_saving_gives_the_same_lines);
    tcase_add_test(tests, lines_may_be_longer_than_a_read);
    tcase_add_test(tests, a_line_from_a_pipe_is_given_without_waiting_for_more);
    tcase_add_test(tests, what_is_not_a_text_file_is_named);
    tcase_add_test(tests, every_convention_draws_the_same_region);
    tcase_add_test(tests, vax_letters_are_walls_on_both_their_cells);
    tcase_add_test(tests, an_unclear_picture_is_refused_with_its_cause);
    tcase_add_test(tests, a_tile_file_has_blank_lines_between_its_tiles);
}
