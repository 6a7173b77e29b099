/* Boards, tasks, families and canvases, set against the enumerator and against plain loops. */
#include <string.h>

#include "base/base.h"
#include "problem/problem.h"
#include "store/store.h"
#include "support/support.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const char *const tile_lists[] = {
    "domino",       "L3",          "T4,domino",        "L4",           "S4,O4,I4",
    "1x3,2x2",      "L3:1..2,1x2", "monomino:0..1,I3", "2x3:0..1,1x4", "domino:2,L3:0..2",
    "squares:0..2", "P5,1x6",      "1x1:0,domino"};
static const char *const orients[] = {"all", "rotate", "fixed"};
static const char *const wraps[] = {"", "--wrap cylinder", "--wrap torus", "--wrap mobius",
                                    "--wrap klein"};

static const char *pick(tc_random *random, const char *const *choices, size_t count)
{
    return choices[tc_random_below(random, count)];
}

static void random_task(tc_task *task, tc_random *random, bool may_wrap)
{
    const unsigned rows = (unsigned)test_between(random, 1, 4);
    const unsigned cols = (unsigned)test_between(random, 1, 4);
    char holes[64] = "";
    for (size_t i = tc_random_below(random, 3), at = 0; i > 0; i--)
        at += (size_t)snprintf(holes + at, sizeof holes - at, " --hole %u,%u",
                               (unsigned)test_between(random, 1, rows),
                               (unsigned)test_between(random, 1, cols));
    const char *tiles = pick(random, tile_lists, COUNT(tile_lists));
    const char *orient = pick(random, orients, COUNT(orients));
    test_task(task, "%ux%u%s --tiles %s --orient %s %s", rows, cols, holes, tiles, orient,
              may_wrap ? pick(random, wraps, COUNT(wraps)) : "");
    if (!tc_random_below(random, 4))
        test_damage_board(task, random, 10, 15);
}

static uint64_t enumerate(const tc_task *task)
{
    tc_integers values;
    ck_assert_int_eq(test_run_engine(&values, &tc_backtrack_engine, &(tc_query){.task = task},
                                     test_machine(TC_SIMD_NONE, 1)),
                     TC_OK);
    const uint64_t count = mpz_get_ui(values.values);
    tc_integers_clear(&values);
    return count;
}

static void assert_described(const tc_task *task, const char *expected)
{
    tc_buffer text = {0};
    tc_task_describe(&text, task);
    ck_assert_str_eq(text.text, expected);
    tc_buffer_clear(&text);
}

static tc_problem *parse(const char *line)
{
    tc_problem *problem;
    tc_error error;
    ck_assert_msg(tc_problem_parse(&problem, line, &error) == TC_OK, "%s", error.message);
    return problem;
}

START_TEST(an_impossible_task_has_no_tiling)
{
    tc_random random = test_random(1);
    unsigned impossible = 0;
    for (unsigned round = 0; round < test_rounds(3000); round++) {
        tc_task task;
        random_task(&task, &random, true);
        if (tc_task_is_impossible(&task)) {
            impossible++;
            ck_assert_uint_eq(enumerate(&task), 0);
        }
        tc_task_clear(&task);
    }
    ck_assert_uint_gt(impossible, 500);
}
END_TEST

START_TEST(area_and_colour_settle_boards_of_any_size)
{
    static const struct {
        const char *line;
        bool impossible;
    } cases[] = {
        {"2^64-1x2^64-1", true},
        {"2^64-1x2^64-2", false},
        {"10^18x10^18 --hole 1,1 --hole 10^18,10^18", true},
        {"10^18x10^18 --hole 1,1 --hole 1,10^18", false},
        {"aztec:10^18 --hole 1,10^18 --hole 2,10^18+1", true},
        {"10^9x10^9x10^9 --tiles L3", true},
        {"10^9x10^9 --tiles L3,monomino:0..1", false},
        {"10^9x2*10^9 --tiles L3,monomino:0..1", true},
        {"100x100 --tiles pentominoes:0..100", true},
        {"1x7 --tiles 1x3,1x5", true},
        {"1x8 --tiles 1x3,1x5", false},
        {"0x5", false},
        {"0x5 --tiles domino:1", true},
        {"8x8 --tiles 10^9x10^9", true},
        {"8x8 --tiles domino,10^9x10^9", false},
        {"8x8 --tiles domino,10^9x10^9:1", true},
        {"2x3 --wrap cylinder --hole 1,1 --hole 1,3", false},
        {"2x4 --wrap cylinder --hole 1,1 --hole 1,3", true},
        {"4x4 --wrap mobius --hole 1,1 --hole 1,3", false},
        {"4x3 --wrap mobius --hole 1,1 --hole 1,3", true},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        tc_task task;
        test_task(&task, "%s", cases[i].line);
        ck_assert_msg(tc_task_is_impossible(&task) == cases[i].impossible, "%s", cases[i].line);
        tc_task_clear(&task);
    }
}
END_TEST

START_TEST(the_width_is_one_more_than_the_most_marked_pieces)
{
    static const struct {
        const char *line;
        uint64_t width;
    } cases[] = {{"4x4", 1},
                 {"4x4 --by horizontal", 9},
                 {"5x5 --tiles 1x1,2x2,3x3:1 --by 2x2", 5},
                 {"5x5 --tiles 1x1,2x2:1..2 --by 2x2", 3},
                 {"4x4 --tiles squares --by 3x3", 2},
                 {"3x3 --tiles 1x1:0..2,L3 --by 1x1,L3", 5},
                 {"2^63x2^63 --by domino", UINT64_MAX}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        tc_task task;
        test_task(&task, "%s", cases[i].line);
        ck_assert_msg(tc_task_width(&task) == cases[i].width, "%s", cases[i].line);
        tc_task_clear(&task);
    }
}
END_TEST

START_TEST(turning_a_task_keeps_its_counts)
{
    tc_random random = test_random(2);
    for (unsigned round = 0; round < test_rounds(600); round++) {
        tc_task task, image;
        random_task(&task, &random, false);
        ck_assert_int_eq(tc_task_copy(&image, &task, NULL), TC_OK);
        test_transpose(&image);
        ck_assert_uint_eq(enumerate(&image), enumerate(&task));
        tc_task_clear(&task);
        tc_task_clear(&image);
    }
}
END_TEST

START_TEST(symmetries_preserve_board_tiles_copies_and_marks)
{
    static const struct {
        const char *line;
        size_t order;
    } cases[] = {{"4x4", 8},
                 {"4x6", 4},
                 {"4x4 --by horizontal", 4},
                 {"4x4 --hole 1,1", 2},
                 {"4x4 --tiles L4 --orient rotate", 4},
                 {"4x4 --tiles L4,J4 --orient rotate", 8},
                 {"4x4 --tiles L4:1,J4:3 --orient rotate", 4},
                 {"4x4 --tiles L3 --orient fixed", 2},
                 {"aztec:3", 8},
                 {"3x3x3", 48},
                 {"2x2x3", 16},
                 {"3x2 --hole 1,1 --hole 1,2 --up-to-symmetry", 8},
                 {"1x10^18 --hole 1,1 --up-to-symmetry", 4},
                 {"aztec:1 --hole 1,1 --hole 1,2 --up-to-symmetry", 4}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        tc_task task;
        tc_symmetry group[TC_MAX_SYMMETRIES];
        size_t order;
        test_task(&task, "%s", cases[i].line);
        ck_assert_int_eq(
            tc_task_symmetries(group, &order, &task, &(tc_run){.machine.memory = UINT64_MAX}),
            TC_OK);
        ck_assert_msg(order == cases[i].order, "%s has %zu", cases[i].line, order);
        tc_task_clear(&task);
    }
}
END_TEST

START_TEST(the_description_in_stored_files_keeps_its_form)
{
    tc_task task;
    test_task(&task, "3x4 --hole 2,3 --hole 1,1 --hole 2,3 --wrap klein --by horizontal");
    assert_described(&task, "box=3x4 joins=plain,twisted hole=0,0 hole=1,2 "
                            "tile=(0,0;0,1)*(0,0;1,0) split");
    tc_task_clear(&task);
    test_task(&task, "aztec:2 --wrap cylinder --tiles 1x1:2..3");
    assert_described(&task, "picture=4x4 joins=open,plain cells=1.2a1.8a1.2a1. tile=(0,0):2..3");
    tc_task_clear(&task);
    test_task(&task, "1x2x3 --tiles 1x1 --fault-free --up-to-symmetry");
    assert_described(&task, "box=1x2x3 tile=(0,0,0) fault-free up-to-symmetry");
    tc_task_clear(&task);
}
END_TEST

START_TEST(positions_by_arithmetic_equal_those_tried_one_by_one)
{
    static const char *const tiles[] = {"1x1", "1x2", "2x3", "L3", "S4", "F5", "U5", "1x7"};
    tc_random random = test_random(3);
    mpz_t fast, slow;
    mpz_inits(fast, slow, NULL);
    for (unsigned round = 0; round < test_rounds(600); round++) {
        tc_task task;
        const unsigned side = (unsigned)test_between(&random, 1, 5);
        const char *tile = pick(&random, tiles, COUNT(tiles));
        if (round % 4 == 0)
            test_task(&task, "aztec:%u --tiles %s", side - 1, tile);
        else if (round % 4 == 1)
            test_task(&task, "aztec:%u --hole 1,%u --hole 2,%u --tiles %s", side, side, side, tile);
        else if (round % 4 == 2)
            test_task(&task, "3x%ux4 --hole 2,1,2 --hole 2,%u,3 --tiles %s", side, side, tile);
        else
            random_task(&task, &random, true);
        ck_assert_int_eq(tc_task_count_positions(fast, &task, NULL), TC_OK);
        ck_assert_int_eq(tc_board_redraw(&task.board, NULL), TC_OK);
        ck_assert_int_eq(tc_task_count_positions(slow, &task, NULL), TC_OK);
        ck_assert_uint_eq(mpz_get_ui(fast), mpz_get_ui(slow));
        tc_task_clear(&task);
    }
    mpz_clears(fast, slow, NULL);
}
END_TEST

START_TEST(a_family_starts_at_its_first_board)
{
    static const struct {
        const char *line;
        uint64_t first;
    } cases[] = {{"2nx2n", 0},
                 {"3x2n-5", 3},
                 {"3x2(n-4)", 4},
                 {"nxn --hole 3,n-4", 5},
                 {"aztec:n --hole 1,7", 6},
                 {"aztec:n --hole 3,3", 2},
                 {"1xn-10^18", 1000000000000000000},
                 {"A001835", 1}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        tc_problem *problem = parse(cases[i].line);
        const uint64_t first = cases[i].first;
        tc_task task;
        ck_assert_msg(problem->first_board == first, "%s", cases[i].line);
        ck_assert_int_eq(test_make_task(&task, problem, first, NULL), TC_OK);
        tc_task_clear(&task);
        /* Before 0 comes 2^64 - 1, where the sides overflow. */
        ck_assert_int_eq(test_make_task(&task, problem, first - 1, NULL), TC_INVALID);
        tc_problem_free(problem);
    }
}
END_TEST

START_TEST(a_strip_has_the_same_tiles_at_every_n)
{
    tc_problem *strip = parse("4x3n+1 --tiles squares --hole 1,2n+1");
    unsigned axis;
    uint64_t growth;
    tc_task task;
    ck_assert(tc_problem_is_strip(strip, 0, &axis, &growth));
    ck_assert(axis == TC_COL && growth == 3);

    ck_assert_int_eq(test_make_task(&task, strip, 0, NULL), TC_OK);
    ck_assert_uint_eq(task.tiles.count, 4);
    tc_task_clear(&task);
    tc_problem_free(strip);
    static const char *const others[] = {"nxn", "aztec:n", "4x9-n", "1xn --tiles 1x1,1xn"};
    for (size_t i = 0; i < COUNT(others); i++) {
        tc_problem *other = parse(others[i]);
        ck_assert_msg(!tc_problem_is_strip(other, 0, &axis, &growth), "%s", others[i]);
        tc_problem_free(other);
    }
}
END_TEST

START_TEST(a_canvas_takes_only_an_exact_cover)
{
    tc_task task;
    tc_canvas *canvas;
    test_task(&task, "2x2 --wrap mobius");
    ck_assert_int_eq(tc_canvas_new(&canvas, &task, NULL), TC_OK);
    const tc_placement crossing[] = {{0, 0, {{0, 1, 0}}}, {0, 0, {{1, 1, 0}}}, {0, 0, {{1, 1, 0}}}};
    const tc_tiling *tiling = tc_canvas_paint(canvas, crossing, 2, &(tc_run){0});
    ck_assert_ptr_nonnull(tiling);
    ck_assert_mem_eq(tiling->piece, ((uint32_t[]){0, 1, 1, 0}), 4 * sizeof(uint32_t));
    ck_assert_mem_eq(tiling->links,
                     ((uint8_t[]){TC_LINK_LEFT, TC_LINK_LEFT, TC_LINK_RIGHT, TC_LINK_RIGHT}), 4);
    ck_assert_ptr_null(tc_canvas_paint(canvas, crossing, 1, &(tc_run){0}));
    ck_assert_ptr_null(tc_canvas_paint(canvas, crossing + 1, 2, &(tc_run){0}));
    tc_canvas_free(canvas);
    tc_task_clear(&task);
    test_task(&task, "2x2 --tiles 100x100:1");
    ck_assert_int_eq(tc_canvas_new(&canvas, &task, NULL), TC_OK);
    ck_assert_ptr_null(tc_canvas_paint(canvas, NULL, 0, &(tc_run){0}));
    tc_canvas_free(canvas);
    tc_task_clear(&task);
}
END_TEST

START_TEST(a_wall_faces_the_other_way_past_a_twist)
{
    /* The L's foot crosses the twist to (2, 0), and its stem goes on upwards there. */
    tc_task task;
    size_t cells[3] = {0};
    test_task(&task, "3x2 --wrap mobius --tiles L3");
    ck_assert_int_eq(tc_board_redraw(&task.board, NULL), TC_OK);
    tc_placement placement = {.offset = {{0, 1, 0}}};
    while (tc_shape_has(&task.tiles.tiles->shapes[placement.shape], 3, (tc_point){{1, 0, 0}}))
        placement.shape++;
    uint8_t *flags = task.board.picture;
    flags[0] |= TC_WALL_DOWN;
    flags[1] |= TC_WALL_UP;
    ck_assert(tc_place(cells, &task.board, flags, &task.tiles, &placement));
    ck_assert(cells[0] == 3 && cells[1] == 2 && cells[2] == 1);
    flags[1] |= TC_WALL_DOWN;
    flags[2] |= TC_WALL_UP;
    ck_assert(!tc_place(cells, &task.board, flags, &task.tiles, &placement));
    tc_task_clear(&task);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("problem");
    TCase *tests = tcase_create("problem");
    tcase_add_test(tests, an_impossible_task_has_no_tiling);
    tcase_add_test(tests, area_and_colour_settle_boards_of_any_size);
    tcase_add_test(tests, the_width_is_one_more_than_the_most_marked_pieces);
    tcase_add_test(tests, turning_a_task_keeps_its_counts);
    tcase_add_test(tests, symmetries_preserve_board_tiles_copies_and_marks);
    tcase_add_test(tests, the_description_in_stored_files_keeps_its_form);
    tcase_add_test(tests, positions_by_arithmetic_equal_those_tried_one_by_one);
    tcase_add_test(tests, a_family_starts_at_its_first_board);
    tcase_add_test(tests, a_strip_has_the_same_tiles_at_every_n);
    tcase_add_test(tests, a_canvas_takes_only_an_exact_cover);
    tcase_add_test(tests, a_wall_faces_the_other_way_past_a_twist);
    suite_add_tcase(suite, tests);
    return suite;
}
