/* Tilings drawn as text, JSON and SVG. */
#include <string.h>

#include "base/base.h"
#include "text/read/readers.h"

static tc_status keep(void *context, const char *bytes, size_t length)
{
    tc_buffer_add(context, bytes, length);
    return TC_OK;
}

static tc_status add_to_sheet(void *context, const tc_tiling *tiling)
{
    return tc_sheet_add(context, tiling, NULL);
}

/* Lists `limit` tilings on a sheet that expects `boards`. */
static tc_status draw(tc_buffer *text, const char *line, tc_format format, bool colour,
                      uint64_t limit, uint64_t boards)
{
    tc_problem *problem = parse_problem(line);
    tc_sheet *sheet;
    tc_status status = tc_sheet_open(&sheet, format, colour, boards, keep, text, NULL);
    if (status == TC_OK)
        status = tc_list(problem, NULL, limit, NULL, add_to_sheet, sheet, NULL);
    if (status == TC_OK)
        status = tc_sheet_finish(sheet, NULL);
    tc_sheet_free(sheet);
    tc_problem_free(problem);
    return status;
}

START_TEST(boards_are_drawn_in_the_documented_forms)
{
    static const struct {
        const char *line;
        tc_format format;
        bool colour;
        uint64_t limit;
        const char *expected;
    } cases[] = {
        {"2x3", TC_FORMAT_PLAIN, false, 3, "<>A\n<>V\n\nA<>\nV<>\n\nAAA\nVVV\n\n"},
        {"3x3 --hole 2,2", TC_FORMAT_PLAIN, false, 1, "<>A\nA V\nV<>\n\n"},
        {"1x4 --wrap cylinder --hole 1,2 --hole 1,3", TC_FORMAT_PLAIN, false, 1, ">  <\n\n"},
        {"3x0", TC_FORMAT_PLAIN, false, 1, "\n"},
        {"2x2 --tiles L3,1x1:1 --orient fixed", TC_FORMAT_PLAIN, false, 1, "AB\nAA\n\n"},
        {"1x2x2 --tiles 1x1x2 --orient fixed", TC_FORMAT_PLAIN, false, 1, "AB | AB\n\n"},
        {"1x2", TC_FORMAT_PLAIN, true, 1, "\033[38;5;16;48;5;117m<>\033[0m\n\n"},
        {"2x2 --hole 1,2 --tiles L3", TC_FORMAT_JSON, true, 1,
         "{\"rows\":2,\"cols\":2,\"layers\":1,\"picture\":[\"A \",\"AA\"],"
         "\"pieces\":[[0,null],[0,0]],\"tiles\":[0]}\n"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        tc_buffer text = {0};
        ck_assert_int_eq(draw(&text, cases[i].line, cases[i].format, cases[i].colour,
                              cases[i].limit, cases[i].limit),
                         TC_OK);
        ck_assert_str_eq(text.text, cases[i].expected);
        tc_buffer_clear(&text);
    }
}
END_TEST

START_TEST(neighbours_differ_when_pieces_outnumber_letters)
{
    enum { SIDE = 9, LINE = SIDE + 1 };
    tc_buffer text = {0};
    ck_assert_int_eq(draw(&text, "9x9 --tiles 1x1 --wrap torus", TC_FORMAT_PLAIN, false, 1, 1),
                     TC_OK);
    for (size_t row = 0; row < SIDE; row++) {
        for (size_t col = 0; col < SIDE; col++) {
            const char letter = text.text[row * LINE + col];
            ck_assert_int_ne(letter, text.text[row * LINE + (col + 1) % SIDE]);
            ck_assert_int_ne(letter, text.text[(row + 1) % SIDE * LINE + col]);
        }
    }
    tc_buffer_clear(&text);
}
END_TEST

START_TEST(svg_colours_dominoes_by_direction_and_parity_and_outlines_them)
{
    tc_buffer text = {0};
    ck_assert_int_eq(draw(&text, "2x2", TC_FORMAT_SVG, false, 2, 2), TC_OK);
    assert_mentions(text.text, "viewBox=\"0 0 7 4\"");
    assert_mentions(text.text, "translate(1 1)\">\n<path fill=\"#56b4e9\" d=\"m0 0v1h2v-1z\"/>\n"
                               "<path fill=\"#f0e442\" d=\"m0 1v1h2v-1z\"/>");
    assert_mentions(text.text, "translate(4 1)\">\n<path fill=\"#d55e00\" d=\"m0 0h1v2h-1z\"/>\n"
                               "<path fill=\"#0072b2\" d=\"m1 0h1v2h-1z\"/>");
    assert_mentions(text.text, "d=\"m0 0v2m1-2v2m1-2v2m-2-2h2m-2 2h2\"/>\n</g>\n</svg>\n");
    tc_buffer_clear(&text);
    ck_assert_int_eq(draw(&text, "3x3", TC_FORMAT_SVG, false, 1, 0), TC_OK);
    assert_mentions(text.text, "No tilings");
    tc_buffer_clear(&text);
}
END_TEST

START_TEST(svg_fills_and_outlines_each_lozenge)
{
    tc_buffer text = {0};
    tc_problem *problem = parse_problem("1x1 --lattice triangular");
    tc_sheet *sheet;
    ck_assert_int_eq(tc_sheet_open(&sheet, TC_FORMAT_SVG, false, 1, keep, &text, NULL), TC_OK);
    ck_assert_int_eq(tc_sheet_set_problem(sheet, problem, true, NULL), TC_OK);
    ck_assert_int_eq(tc_list(problem, NULL, 1, NULL, add_to_sheet, sheet, NULL), TC_OK);
    assert_mentions(text.text, "fill=\"#3b6ea5\" d=\"m1 0l1 1l-2 0l1 -1m0 0l2 0l-1 1l-1 -1\"");
    assert_mentions(text.text, "d=\"m2 1l-2 0m0 0l1 -1m0 0l2 0m0 0l-1 1\"");
    tc_sheet_free(sheet);
    tc_problem_free(problem);
    tc_buffer_clear(&text);
}
END_TEST

START_TEST(a_sheet_too_large_is_refused_before_any_output)
{
    tc_buffer text = {0};
    ck_assert_int_eq(draw(&text, "2x2", TC_FORMAT_SVG, false, 1, 10001), TC_LIMIT);
    ck_assert_int_eq(draw(&text, "2x60", TC_FORMAT_SVG, false, 1, 10000), TC_LIMIT);
    ck_assert_int_eq(draw(&text, "2x2", TC_FORMAT_CSV, false, 1, 1), TC_INVALID);
    ck_assert_uint_eq(text.length, 0);
}
END_TEST

void add_sheet_tests(TCase *tests)
{
    tcase_add_test(tests, boards_are_drawn_in_the_documented_forms);
    tcase_add_test(tests, neighbours_differ_when_pieces_outnumber_letters);
    tcase_add_test(tests, svg_colours_dominoes_by_direction_and_parity_and_outlines_them);
    tcase_add_test(tests, svg_fills_and_outlines_each_lozenge);
    tcase_add_test(tests, a_sheet_too_large_is_refused_before_any_output);
}
