/* The array engine, against the backtracker and a plain sweep over GMP integers. */
#include <math.h>

#include "base/base.h"
#include "engine/arrays/arrays.h"
#include "engine/arrays/plain_sweep.h"
#include "support/support.h"

static const char *const TILES[] = {"domino", "monomino,domino"};
static const tc_engine *const ENGINE = &tc_transfer_arrays_engine;

static void run_once(mpz_t count, const tc_engine *engine, const tc_query *query,
                     tc_machine machine)
{
    tc_integers values;
    ck_assert_int_eq(test_run_engine(&values, engine, query, machine), TC_OK);
    mpz_set(count, values.values);
    tc_integers_clear(&values);
}

static void expect(mpz_srcptr exact, const tc_engine *engine, tc_query query, tc_machine machine)
{
    mpz_t found, wanted;
    mpz_init(found);
    mpz_init_set(wanted, exact);
    if (query.modulus)
        mpz_mod(wanted, wanted, query.modulus);
    run_once(found, engine, &query, machine);
    ck_assert_msg(!mpz_cmp(found, wanted),
                  "%s is wrong on %s: simd %d, modulus %d, residues %d, alternate %d", engine->name,
                  tc_task_name(query.task).text, machine.simd, query.modulus != NULL,
                  (int)query.shards, query.alternate);
    mpz_clears(found, wanted, NULL);
}

/* Every kernel, arithmetic and direction. Returns whether there is a tiling. */
static bool expect_every_route(tc_task *task, const tc_engine *reference, tc_random *random)
{
    const tc_engine *engine = ENGINE;
    mpz_t exact, modulus;
    mpz_inits(exact, modulus, NULL);
    run_once(exact, reference, &(tc_query){.task = task}, test_machine(TC_SIMD_NONE, 1));
    for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++) {
        const tc_machine machine = test_machine(simd, 1);
        const bool alternate = test_between(random, 0, 1);
        mpz_set_ui(modulus, test_between(random, 1, (uint64_t)1 << test_between(random, 0, 63)));
        expect(exact, engine, (tc_query){.task = task}, machine);
        expect(exact, engine, (tc_query){.task = task, .alternate = true}, machine);
        expect(exact, engine, (tc_query){task, modulus, NULL, false, alternate}, machine);
        expect(exact, engine, (tc_query){task, NULL, NULL, true, !alternate}, machine);
    }
    const bool tileable = mpz_sgn(exact);
    mpz_clears(exact, modulus, NULL);
    tc_task_clear(task);
    return tileable;
}

START_TEST(every_small_rectangle_agrees_with_the_plain_sweep)
{
    tc_random random = test_random(1);
    for (unsigned rows = 1; rows <= 8; rows++)
        for (unsigned columns = 1; columns <= 9; columns++) {
            tc_task task;
            test_task(&task, "%ux%u --tiles %s", rows, columns, TILES[_i]);
            expect_every_route(&task, &plain_engine, &random);
        }
}
END_TEST

START_TEST(boards_with_holes_and_walls_agree_with_the_backtracker)
{
    tc_random random = test_random(2);
    unsigned tileable = 0;
    for (unsigned round = 0; round < test_rounds(120); round++) {
        tc_task task;
        test_task(&task, "%ux%u --tiles %s", (unsigned)test_between(&random, 2, _i ? 4 : 6),
                  (unsigned)test_between(&random, 3, _i ? 4 : 6), TILES[_i]);
        test_damage_board(&task, &random, round % 3 * 6, round % 2 * 10);
        tileable += expect_every_route(&task, &tc_backtrack_engine, &random);
    }
    ck_assert_uint_ge(tileable, 20);
}
END_TEST

/* Two holes of unlike colours, far apart, change the grade of the columns between them. */
START_TEST(long_boards_with_holes_agree_with_the_plain_sweep)
{
    tc_random random = test_random(3);
    unsigned tileable = 0;
    for (unsigned round = 0; round < test_rounds(8); round++) {
        const unsigned rows = (unsigned)test_between(&random, 7, 10);
        const unsigned top = (unsigned)test_between(&random, 1, rows);
        const unsigned low = (unsigned)test_between(&random, 1, rows);
        tc_task task;
        test_task(&task, "%ux40 --hole %u,%u --hole %u,%u --tiles %s", rows, top, 3 + top % 2, low,
                  34 + low % 2, TILES[_i]);
        test_damage_board(&task, &random, 0, round % 2 * 3);
        tileable += expect_every_route(&task, &plain_engine, &random);
    }
    ck_assert_uint_ge(tileable, 4);
}
END_TEST

/* Copies the left half of a picture to the right, in mirror image. */
static void mirror_picture(tc_board *board)
{
    for (size_t i = 0; i < tc_board_volume(board); i++) {
        tc_point cell = tc_board_point(board, i);
        cell.at[TC_COL] = board->size[TC_COL] - 1 - cell.at[TC_COL];
        const size_t twin = tc_board_index(board, cell);
        const uint8_t flags = board->picture[i], left = flags & TC_WALL_LEFT;
        const int right = twin == i ? left << 1 : flags & TC_WALL_RIGHT;
        const uint8_t rest = flags & (TC_CELL_PRESENT | TC_WALL_UP | TC_WALL_DOWN);
        if (twin >= i)
            board->picture[twin] = (uint8_t)(rest | left << 1 | right >> 1);
    }
}

START_TEST(half_a_sweep_counts_a_mirrored_picture)
{
    tc_random random = test_random(4);
    unsigned tileable = 0;
    for (unsigned round = 0; round < test_rounds(60); round++) {
        tc_task task;
        test_task(&task, "6x%u --tiles %s", 7 + round % 2, TILES[_i]);
        test_damage_board(&task, &random, round % 3 * 3, 8);
        mirror_picture(&task.board);
        tc_board_columns columns;
        ck_assert_int_eq(tc_columns_init(&columns, &(tc_query){.task = &task}, NULL), TC_OK);
        ck_assert(tc_columns_are_mirrored(&columns));
        tileable += expect_every_route(&task, &plain_engine, &random);
    }
    ck_assert_uint_ge(tileable, 10);
}
END_TEST

START_TEST(aztec_diamonds_have_a_power_of_two)
{
    mpz_t power;
    mpz_init(power);
    for (unsigned order = 1; order <= 9; order++) {
        tc_task task;
        test_task(&task, "aztec:%u", order);
        mpz_ui_pow_ui(power, 2, order * (order + 1) / 2);
        expect(power, ENGINE, (tc_query){.task = &task}, test_machine(tc_simd_available(), 2));
        tc_task_clear(&task);
    }
    mpz_clear(power);
}
END_TEST

START_TEST(boxes_agree_with_the_backtracker)
{
    static const char *const boxes[][6] = {
        {"2x2x2", "3x4x3", "4x3x2", "2x5x3", "1x3x4", "3x3x4 --hole 1,1,1 --hole 2,3,3"},
        {"2x2x2", "3x2x3", "2x4x2", "2x3x3", "3x1x4", "3x3x2 --hole 2,2,1"}};
    tc_random random = test_random(5);
    for (size_t i = 0; i < 6; i++) {
        tc_task task;
        test_task(&task, "%s --tiles %s", boxes[_i][i], TILES[_i]);
        ck_assert(expect_every_route(&task, &tc_backtrack_engine, &random));
    }
}
END_TEST

START_TEST(a_series_gives_each_length)
{
    mpz_t modulus;
    mpz_init_set_ui(modulus, 1000000);
    const tc_series all[] = {{TC_COL, 0, 1, 25}, {TC_COL, 3, 7, 4}, {TC_ROW, 1, 2, 4}};
    for (size_t i = 0; i < 12; i++) {
        const tc_series *series = all + i % 3;
        tc_task task;
        test_task(&task, "7x%u --tiles %s", series->axis == TC_COL ? 24 : 10, TILES[_i]);
        const tc_query query = {&task, i % 2 ? modulus : NULL, series, false, i >= 6};
        test_engines_agree(ENGINE, &plain_engine, &query, test_machine(tc_simd_available(), 1));
        tc_task_clear(&task);
    }
    mpz_clear(modulus);
}
END_TEST

START_TEST(moduli_round_a_word_and_many_limbs_are_exact)
{
    static const char *const moduli[] = {"1", "9223372036854775807", "9223372036854775808",
                                         "9223372036854775809", "100000000000000000000000000"};
    tc_task task;
    test_task(&task, "6x1001 --tiles %s", TILES[_i]);
    mpz_t exact, modulus;
    mpz_inits(exact, modulus, NULL);
    run_once(exact, &plain_engine, &(tc_query){.task = &task}, test_machine(TC_SIMD_NONE, 1));
    for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++)
        for (size_t i = 0; i < sizeof moduli / sizeof *moduli; i++) {
            mpz_set_str(modulus, moduli[i], 10);
            expect(exact, ENGINE, (tc_query){&task, modulus, NULL, false, false},
                   test_machine(simd, 1));
        }
    mpz_clears(exact, modulus, NULL);
    tc_task_clear(&task);
}
END_TEST

/* Large enough for teams, for several batches and windows, and for both depths of pass. */
START_TEST(wide_boards_agree_on_every_kernel_and_on_several_threads)
{
    static const char *const boards[] = {"20x20", "20x21 --hole 3,3 --hole 9,12",
                                         "19x24 --tiles monomino,domino",
                                         "16x17 --tiles monomino,domino --hole 4,4"};
    tc_task task;
    test_task(&task, "%s", boards[_i]);
    const tc_engine *engine = ENGINE;
    mpz_t exact, modulus;
    mpz_init(exact);
    mpz_init_set_ui(modulus, ((uint64_t)1 << 61) - 1);
    run_once(exact, engine, &(tc_query){.task = &task}, test_machine(tc_simd_available(), 1));
    ck_assert(mpz_sgn(exact));
    if (_i == 0)
        test_assert_integer(exact, "1269984011256235834242602753102293934298576249856");
    for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++)
        expect(exact, engine, (tc_query){.task = &task}, test_machine(simd, 3));
    expect(exact, engine, (tc_query){&task, modulus, NULL, false, true},
           test_machine(tc_simd_available(), 2));
    mpz_clears(exact, modulus, NULL);
    tc_task_clear(&task);
}
END_TEST

static tc_array_route route_for(const tc_task *task, const tc_machine *machine)
{
    tc_array_route route;
    const tc_query query = {.task = task};
    ck_assert_int_eq(tc_array_route_choose(&route, &query, &(tc_run){*machine}), TC_OK);
    return route;
}

START_TEST(each_route_keeps_within_the_memory_that_made_it_the_choice)
{
    tc_task task;
    test_task(&task, "%s --tiles %s", _i ? "14x21" : "18x19", TILES[_i]);
    tc_machine machine = test_machine(tc_simd_available(), 1);
    mpz_t exact;
    mpz_init(exact);
    run_once(exact, ENGINE, &(tc_query){.task = &task}, machine);
    bool seen[2][3] = {{false}};
    for (machine.memory = 16 << 20;; machine.memory -= machine.memory / 7) {
        const tc_array_route route = route_for(&task, &machine);
        if (route.cost.bytes > (double)machine.memory)
            break;
        seen[route.modular][route.scheme] = true;
        expect(exact, ENGINE, (tc_query){.task = &task}, machine);
    }
    ck_assert(seen[false][TC_ARRAY_MIRRORED] && seen[true][TC_ARRAY_MIRRORED]);
    ck_assert(seen[true][TC_ARRAY_WHOLE]);

    machine.memory /= 8;
    const tc_run run = {.machine = machine};
    ck_assert_int_eq(ENGINE->count(exact, &(tc_query){&task, exact, NULL, false, false}, &run),
                     TC_LIMIT);
    mpz_clear(exact);
    tc_task_clear(&task);
}
END_TEST

static void advance(tc_column_sweep *sweep, uint64_t columns)
{
    while (sweep->done[0] < columns || sweep->done[1] < columns)
        ck_assert_int_eq(tc_column_sweep_pass(sweep, columns), TC_OK);
}

/* Gives every entry these two limbs, and sweeps four columns. */
static void sweep_constant(tc_column_sweep *sweep, const tc_array_route *route, tc_budget *budget,
                           uint64_t low, uint64_t high)
{
    ck_assert_int_eq(tc_column_sweep_init(sweep, route, false, budget), TC_OK);
    ck_assert_int_eq(tc_mask_vector_add_limb(&sweep->vector), TC_OK);
    for (size_t i = 0; i < sweep->vector.words; i++) {
        sweep->vector.planes[0][i] = low;
        sweep->vector.planes[1][i] = high;
    }
    /* As if one side were a column behind, so that the first pass has the full depth. */
    sweep->done[1] = sweep->entered = 1;
    advance(sweep, 4);
}

/* The sweep is linear, so full limbs must give the same multiple of what ones give. */
START_TEST(full_limbs_do_not_overflow)
{
    static const char *const boards[] = {"14x14", "10x10 --tiles monomino,domino",
                                         "3x4x4 --tiles monomino,domino"};
    tc_task task;
    test_task(&task, "%s", boards[_i]);
    mpz_t once, many;
    mpz_inits(once, many, NULL);
    for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++) {
        const tc_machine machine = test_machine(simd, 1);
        const tc_array_route route = route_for(&task, &machine);
        const tc_run run = {machine};
        tc_budget budget = {.run = &run};
        tc_column_sweep ones, full;
        sweep_constant(&ones, &route, &budget, 1, 0);
        sweep_constant(&full, &route, &budget, tc_low_bits(route.format.limb_bits),
                       tc_low_bits(route.format.limb_bits));
        for (uint64_t mask = 0; mask >> (unsigned)route.columns.sites == 0; mask++) {
            tc_mask_vector_get(once, &ones.vector, mask);
            tc_mask_vector_get(many, &full.vector, mask);
            mpz_add(many, many, once);
            mpz_mul_2exp(once, once, 2 * (mp_bitcnt_t)route.format.limb_bits);
            if (mpz_cmp(once, many))
                ck_abort_msg("an entry overflowed on %s", boards[_i]);
        }
        tc_budget_clear(&budget);
    }
    mpz_clears(once, many, NULL);
    tc_task_clear(&task);
}
END_TEST

/* The first pass has many shares, and only the first band of the first is not zero. */
START_TEST(a_carry_in_one_strip_adds_a_limb)
{
    tc_task task;
    test_task(&task, "22x22 --tiles monomino,domino");
    const tc_machine machine = test_machine(tc_simd_available(), 1);
    const tc_array_route route = route_for(&task, &machine);
    const tc_run run = {machine};
    tc_budget budget = {.run = &run};
    tc_column_sweep sweep;
    ck_assert_int_eq(tc_column_sweep_init(&sweep, &route, false, &budget), TC_OK);
    ck_assert_uint_gt(sweep.vector.words, 1 << 21);
    sweep.vector.planes[0][0] <<= route.format.limb_bits - 1;
    advance(&sweep, 1);
    mpz_t found, wanted;
    mpz_inits(found, wanted, NULL);
    tc_column_sweep_get_closed(found, &sweep);
    mpz_fib_ui(wanted, 23);
    mpz_mul_2exp(wanted, wanted, route.format.limb_bits - 1);
    ck_assert(!mpz_cmp(found, wanted));
    mpz_clears(found, wanted, NULL);
    tc_budget_clear(&budget);
    tc_task_clear(&task);
}
END_TEST

START_TEST(a_hopeless_board_gets_a_figure)
{
    static const char *const boards[] = {"60x60", "10^9x10^9", "aztec:10^6", "9x9x10",
                                         "5000x5000 --hole 1,1 --hole 1,2"};
    const tc_machine machine = test_machine(TC_SIMD_NONE, 2);
    for (size_t i = 0; i < sizeof boards / sizeof *boards; i++) {
        tc_task task;
        test_task(&task, "%s --tiles %s", boards[i], TILES[_i]);
        const tc_cost cost = route_for(&task, &machine).cost;
        ck_assert(cost.bytes > 1e17 && cost.seconds > 1e6 && isfinite(cost.bits));
        tc_task_clear(&task);
    }
}
END_TEST

START_TEST(other_problems_are_declined)
{
    static const char *const problems[] = {
        "4x4 --wrap cylinder",   "4x4 --tiles 1x2 --orient fixed",
        "4x4 --tiles monomino",  "4x4 --tiles monomino:2,domino",
        "4x4 --tiles domino,L3", "4x4 --tiles monomino,domino,L3",
        "4x4 --fault-free",      "4x4 --by horizontal"};
    const tc_machine machine = test_machine(TC_SIMD_NONE, 1);
    for (size_t i = 0; i < sizeof problems / sizeof *problems; i++) {
        tc_task task;
        tc_cost cost;
        test_task(&task, "%s", problems[i]);
        ck_assert(!tc_task_is_within(&task, ENGINE->supports) ||
                  ENGINE->estimate(&cost, &(tc_query){.task = &task}, &machine, NULL) ==
                      TC_UNSUPPORTED);
        tc_task_clear(&task);
    }
}
END_TEST

static bool stop_at_a_third(void *context, double fraction)
{
    *(double *)context = fraction;
    return fraction < 0.33;
}

START_TEST(a_tick_cancels_the_sweep_midway)
{
    tc_task task;
    test_task(&task, "16x%u --tiles %s", _i ? 40 : 200, TILES[_i]);
    double reached = 0;
    const tc_run run = {test_machine(tc_simd_available(), 1), NULL, stop_at_a_third, &reached};
    mpz_t count;
    mpz_init(count);
    ck_assert_int_eq(ENGINE->count(count, &(tc_query){.task = &task}, &run), TC_CANCELLED);
    ck_assert(reached < 0.7);
    mpz_clear(count);
    tc_task_clear(&task);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("array engine");
    TCase *tests = tcase_create("counts");
    tcase_add_loop_test(tests, every_small_rectangle_agrees_with_the_plain_sweep, 0, 2);
    tcase_add_loop_test(tests, boards_with_holes_and_walls_agree_with_the_backtracker, 0, 2);
    tcase_add_loop_test(tests, long_boards_with_holes_agree_with_the_plain_sweep, 0, 2);
    tcase_add_loop_test(tests, half_a_sweep_counts_a_mirrored_picture, 0, 2);
    tcase_add_test(tests, aztec_diamonds_have_a_power_of_two);
    tcase_add_loop_test(tests, boxes_agree_with_the_backtracker, 0, 2);
    tcase_add_loop_test(tests, a_series_gives_each_length, 0, 2);
    tcase_add_loop_test(tests, moduli_round_a_word_and_many_limbs_are_exact, 0, 2);
    tcase_add_loop_test(tests, wide_boards_agree_on_every_kernel_and_on_several_threads, 0, 4);
    tcase_add_loop_test(tests, each_route_keeps_within_the_memory_that_made_it_the_choice, 0, 2);
    tcase_add_loop_test(tests, full_limbs_do_not_overflow, 0, 3);
    tcase_add_test(tests, a_carry_in_one_strip_adds_a_limb);
    tcase_add_loop_test(tests, a_hopeless_board_gets_a_figure, 0, 2);
    tcase_add_loop_test(tests, other_problems_are_declined, 0, 2);
    tcase_add_loop_test(tests, a_tick_cancels_the_sweep_midway, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
