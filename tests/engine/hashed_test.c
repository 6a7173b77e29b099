/* The frontier engine against the enumerator, published values, and its own other routes. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/base.h"
#include "engine/hashed/hashed.h"
#include "problem/task.h"
#include "support/support.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PICK(random, array) ((array)[tc_random_below((random), COUNT_OF(array))])

static const tc_engine *const frontier = &tc_transfer_hashed_engine;

static const char *const tile_sets[] = {
    "domino",
    "domino --by horizontal",
    "trominoes",
    "L3,monomino:0..1",
    "L3,domino --by L3",
    "tetrominoes",
    "squares",
    "domino,2x2",
    "1x1:2..4,1x2,1x3:0..2",
    "L4,T4:1..2,domino --orient rotate",
    "L4:0..1,J4:0..1,domino --orient rotate",
    "S4,1x2,2x1,1x1:0..2 --orient fixed",
    "pentominoes:0..1,1x1:0..4",
    "hexominoes,1x1:0..2",
};
static const char *const wraps[] = {"cylinder", "torus", "mobius", "klein"};
static const char *const moduli[] = {"1",
                                     "6",
                                     "1000000007",
                                     "9223372036854775807",
                                     "9223372036854775808",
                                     "18446744073709551615",
                                     "1000000000000000000000000000057"};

static tc_machine any_machine(tc_random *random)
{
    return test_machine((tc_simd)test_between(random, TC_SIMD_NONE, tc_simd_available()),
                        (unsigned)test_between(random, 1, 3));
}

static tc_machine best_machine(void)
{
    return test_machine(tc_simd_available(), 1);
}

/* Small enough to enumerate. */
static void random_rectangle(tc_task *task, tc_random *random, const char *options)
{
    const uint64_t rows = test_between(random, 1, 5), cols = test_between(random, 1, 20 / rows);
    test_task(task, "%" PRIu64 "x%" PRIu64 " --tiles %s %s", rows, cols, PICK(random, tile_sets),
              options);
}

static void agrees_with_enumeration(const tc_task *task, tc_random *random)
{
    const tc_query query = {.task = task, .alternate = tc_random_below(random, 4) == 0};
    test_engines_agree(frontier, &tc_backtrack_engine, &query, any_machine(random));
}

static void run_query(tc_integers *values, const tc_query *query, tc_machine machine)
{
    ck_assert_int_eq(test_run_engine(values, frontier, query, machine), TC_OK);
}

static void expect_count(const char *problem, tc_query query, tc_machine machine,
                         const char *decimal)
{
    tc_task task;
    tc_integers values;
    test_task(&task, "%s", problem);
    query.task = &task;
    run_query(&values, &query, machine);
    test_assert_integer(values.values, decimal);
    tc_integers_clear(&values);
    tc_task_clear(&task);
}

START_TEST(rectangles_and_damaged_boards_agree_with_enumeration)
{
    tc_random random = test_random(1);
    for (unsigned round = 0; round < test_rounds(300); round++) {
        tc_task task;
        random_rectangle(&task, &random, "");
        if (round % 2)
            test_damage_board(&task, &random, 8, 8);
        agrees_with_enumeration(&task, &random);
        tc_task_clear(&task);
    }
}
END_TEST

START_TEST(wrapped_boards_agree_with_enumeration)
{
    tc_random random = test_random(2);
    for (unsigned round = 0; round < test_rounds(200); round++) {
        tc_task task;
        const uint64_t rows = test_between(&random, 1, 6);
        test_task(&task, "%" PRIu64 "x%" PRIu64 " --tiles %s --wrap %s", rows,
                  test_between(&random, 1, 12 / rows), PICK(&random, tile_sets),
                  PICK(&random, wraps));
        agrees_with_enumeration(&task, &random);
        tc_task_clear(&task);
    }
}
END_TEST

START_TEST(boxes_diamonds_and_wide_frontiers_agree_with_enumeration)
{
    static const char *const problems[] = {"2x3x4",
                                           "2x2x6 --tiles L3",
                                           "3x2x2 --tiles 1x1,1x2 --by 1x1",
                                           "2x3x4 --fault-free",
                                           "aztec:3 --tiles domino,2x2",
                                           "aztec:3 --tiles trominoes",
                                           "8x3 --wrap cylinder",
                                           "18x18 --tiles 6x9,6x6,9x9",
                                           "24x24 --tiles 6x12",
                                           "16x16 --tiles 8x8,4x8:2..4 --by 8x8",
                                           "20x24 --tiles 8x4 --fault-free",
                                           "2x300 --tiles 2x100,1x150 --orient fixed"};
    tc_random random = test_random(3);
    for (size_t i = 0; i < COUNT_OF(problems); i++) {
        tc_task task;
        test_task(&task, "%s", problems[i]);
        agrees_with_enumeration(&task, &random);
        tc_task_clear(&task);
    }
}
END_TEST

START_TEST(fault_free_tilings_agree_with_enumeration)
{
    tc_random random = test_random(4);
    for (unsigned round = 0; round < test_rounds(120); round++) {
        tc_task task;
        random_rectangle(&task, &random, "--fault-free");
        agrees_with_enumeration(&task, &random);
        tc_task_clear(&task);
    }
}
END_TEST

static void every_symmetry_agrees(tc_task *task, tc_random *random)
{
    tc_symmetry group[TC_MAX_SYMMETRIES];
    size_t order;
    ck_assert_int_eq(
        tc_task_symmetries(group, &order, task, &(tc_run){.machine.memory = UINT64_MAX}), TC_OK);
    task->invariant = 1;
    for (size_t i = 1; i < order; i++) {
        task->symmetry[0] = group[i];
        agrees_with_enumeration(task, random);
    }
    tc_task_clear(task);
}

START_TEST(invariant_tilings_agree_with_enumeration)
{
    tc_random random = test_random(5);
    tc_task task;
    for (unsigned round = 0; round < test_rounds(40); round++) {
        random_rectangle(&task, &random, round % 3 ? "" : "--fault-free");
        every_symmetry_agrees(&task, &random);
    }
    for (size_t i = 0; i < COUNT_OF(tile_sets); i++) {
        test_task(&task, "4x4 --tiles %s", tile_sets[i]);
        every_symmetry_agrees(&task, &random);
    }
    test_task(&task, "2x2x2 --tiles 1x1,1x2,L3");
    every_symmetry_agrees(&task, &random);
}
END_TEST

START_TEST(totals_and_extremes_agree_with_enumeration)
{
    static const char *const tallies[] = {"--total r-2", "--total 10^8*(c-r)", "--min r*h-3",
                                          "--max c-r",   "--at-min r-c",       "--at-max h"};
    static const char *const weights[] = {"", "--weight 1-2*(c%2)", "--weight 10^20-r"};
    tc_random random = test_random(6);
    TC_INTEGER(modulus);
    for (unsigned round = 0; round < test_rounds(200); round++) {
        tc_task task;
        test_task(&task, "%" PRIu64 "x%" PRIu64 " --tiles %s %s %s", test_between(&random, 1, 3),
                  test_between(&random, 1, 4), round % 2 ? "1x1,domino" : "L3:1,domino,1x1:0..2",
                  PICK(&random, tallies), PICK(&random, weights));
        mpz_set_str(modulus, PICK(&random, moduli), 10);
        test_engines_agree(
            frontier, &tc_backtrack_engine,
            &(tc_query){.task = &task,
                        .modulus = round % 3 || task.tally != TC_TALLY_TOTAL ? NULL : modulus},
            any_machine(&random));
        tc_task_clear(&task);
    }
}
END_TEST

/* Exact sums outgrow their limbs, and the two orders of sweep share no states. */
START_TEST(long_strips_agree_on_every_order_kernel_and_modulus)
{
    static const char *const problems[] = {"1x900 --tiles 1x1,1x2,1x70", "5x402",
                                           "3x900 --tiles 1x1,1x2,L3", "200x4 --tiles tetrominoes",
                                           "5x98 --tiles L3,1x1:1..4"};
    tc_task task;
    tc_integers exact, other;
    mpz_t modulus, reduced;
    mpz_inits(modulus, reduced, NULL);
    test_task(&task, "%s", problems[_i]);
    run_query(&exact, &(tc_query){.task = &task, .alternate = true}, best_machine());
    ck_assert_uint_gt(mpz_sizeinbase(exact.values, 2), 128);
    for (unsigned simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++) {
        run_query(&other, &(tc_query){.task = &task}, test_machine((tc_simd)simd, 1));
        ck_assert_int_eq(mpz_cmp(other.values, exact.values), 0);
        tc_integers_clear(&other);
    }
    for (size_t i = 0; i < 2 * COUNT_OF(moduli); i++) {
        mpz_set_str(modulus, moduli[i / 2], 10);
        mpz_mod(reduced, exact.values, modulus);
        run_query(&other, &(tc_query){.task = &task, .modulus = modulus, .alternate = i % 2},
                  best_machine());
        ck_assert_int_eq(mpz_cmp(other.values, reduced), 0);
        tc_integers_clear(&other);
    }
    mpz_clears(modulus, reduced, NULL);
    tc_integers_clear(&exact);
    tc_task_clear(&task);
}
END_TEST

static void expect_sieved(mpz_srcptr expected, const tc_task *task, const char *threshold,
                          tc_machine machine)
{
    tc_integers found;
    setenv("TILECOUNT_THRESHOLDS", threshold, 1);
    run_query(&found, &(tc_query){.task = task}, machine);
    unsetenv("TILECOUNT_THRESHOLDS");
    ck_assert_int_eq(mpz_cmp(found.values, expected), 0);
    tc_integers_clear(&found);
}

/* Boards with enough states for the sieve, and tiles that strand cells often. */
START_TEST(the_sieve_keeps_every_live_state)
{
    static const char *const tiles[] = {"X5", "S4", "T4", "L3", "W5", "U5", "2x2", "1x3", "L4"};
    static const char *const fillers[] = {"1x1:0..3", "1x1:2..9", "1x2:0..3", "1x2", "I4"};
    tc_random random = test_random(9);
    for (unsigned round = 0; round < test_rounds(20); round++) {
        tc_task task;
        tc_integers usual;
        test_task(&task, "%" PRIu64 "x%" PRIu64 " --tiles %s,%s", test_between(&random, 8, 22),
                  test_between(&random, 4, 6), PICK(&random, tiles), PICK(&random, fillers));
        run_query(&usual, &(tc_query){.task = &task}, any_machine(&random));
        expect_sieved(usual.values, &task, "sieved_states=1000000000", best_machine());
        expect_sieved(usual.values, &task, "sieved_states=0", any_machine(&random));
        tc_integers_clear(&usual);
        tc_task_clear(&task);
    }
    /* No X reaches the corners just past a strip's end, and they need no monominoes. */
    expect_count("10x12 --tiles X5,1x1:0..35", (tc_query){0}, best_machine(), "4");
    expect_count("10x12 --tiles X5,1x1:0..35", (tc_query){.alternate = true}, best_machine(), "4");
}
END_TEST

START_TEST(published_counts_hold_on_every_kernel_and_on_threads)
{
    for (unsigned simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++) {
        const tc_machine machine = test_machine((tc_simd)simd, 1 + simd % 2);
        expect_count("8x8 --tiles tetrominoes", (tc_query){0}, machine, "19077209438");
        expect_count("3x20 --tiles pentominoes:1", (tc_query){0}, machine, "8");
    }
    const tc_machine pair = test_machine(tc_simd_available(), 2);
    expect_count("15x15 --tiles L3", (tc_query){0}, pair, "458324092996867592192");
    expect_count("15x15 --tiles L3", (tc_query){.alternate = true}, pair, "458324092996867592192");
    expect_count("8x8 --fault-free", (tc_query){0}, pair, "25506");
    expect_count("10x10 --tiles squares", (tc_query){0}, pair, "1500957422222");
    expect_count("aztec:8 --tiles domino,2x2", (tc_query){0}, pair, "162860556763865");
}
END_TEST

START_TEST(a_sweep_stops_at_its_memory)
{
    tc_machine machine = best_machine();
    machine.memory = 2 << 20;
    expect_count("15x15 --tiles L3", (tc_query){0}, machine, "458324092996867592192");

    tc_task task;
    tc_error error;
    test_task(&task, "24x24 --tiles L3");
    const tc_run run = {.machine = machine, .error = &error};
    tc_budget budget = {.run = &run};
    tc_cover cover;
    tc_hashed_sweep *sweep;
    ck_assert_int_eq(tc_cover_lower(&cover, &task, (tc_lowering){TC_SWEEP_BEST}, &budget), TC_OK);
    ck_assert_int_eq(tc_hashed_begin(&sweep, &cover, NULL, &budget), TC_OK);
    ck_assert_int_eq(tc_hashed_go_on(&(tc_hashed_progress){0}, sweep, 1e9), TC_LIMIT);
    ck_assert_ptr_nonnull(strstr(error.message, "of 576 cells"));
    tc_budget_clear(&budget);
    tc_task_clear(&task);
}
END_TEST

START_TEST(hopeless_boards_look_hopeless)
{
    static const char *const problems[] = {"4x10^18 --tiles tetrominoes", "60x60 --tiles L3",
                                           "10^18x10^18", "aztec:100", "20x20x20"};
    const tc_machine machine = best_machine();
    for (size_t i = 0; i < COUNT_OF(problems); i++) {
        tc_task task;
        tc_cost cost;
        test_task(&task, "%s", problems[i]);
        ck_assert_int_eq(frontier->estimate(&cost, &(tc_query){.task = &task}, &machine, NULL),
                         TC_OK);
        ck_assert(cost.seconds > 1e9 && cost.bytes > 1e12);
        tc_task_clear(&task);
    }
}
END_TEST

/* Tilings as hashes of their placements. */
typedef struct album {
    tc_canvas *canvas;
    size_t count;
    uint64_t hashes[4000];
} album;

static tc_status keep_tiling(void *context, const tc_placement *placements, size_t count)
{
    album *kept = context;
    ck_assert_ptr_nonnull(tc_canvas_paint(kept->canvas, placements, count, &(tc_run){0}));
    uint64_t hash = 0;
    for (const tc_placement *piece = placements; piece < placements + count; piece++)
        hash += tc_mix(1 + piece->tile + 100 * piece->shape + 10000 * piece->offset.at[TC_ROW] +
                       1000000 * piece->offset.at[TC_COL]);
    kept->hashes[kept->count++] = hash;
    return TC_OK;
}

static tc_status next_rank(void *context, mpz_t rank, mpz_srcptr tilings)
{
    mpz_set_ui(rank, (*(uint64_t *)context)++);
    return mpz_cmp(rank, tilings) < 0 ? TC_OK : TC_INVALID;
}

static tc_status random_rank(void *random, mpz_t rank, mpz_srcptr tilings)
{
    tc_random_integer_below(random, rank, tilings);
    return TC_OK;
}

static void unrank_all(const tc_task *task, tc_placements_fn receive, void *context)
{
    const tc_run run = {.machine = best_machine()};
    uint64_t asked = 0;
    const tc_ranks ranks = {UINT64_MAX, true, next_rank, &asked};
    ck_assert_int_eq(frontier->unrank(task, &ranks, &run, receive, context), TC_INVALID);
    ck_assert_uint_gt(asked, 2);
}

static const char *const few_tilings[] = {"4x4", "3x4 --tiles trominoes", "2x4 --wrap torus",
                                          "3x3 --tiles L3,1x1:0..3", "5x6 --fault-free"};

START_TEST(samples_are_uniform_over_the_ranked_tilings)
{
    tc_task task;
    album ranked = {0}, drawn = {0};
    test_task(&task, "%s", few_tilings[_i]);
    ck_assert_int_eq(tc_canvas_new(&ranked.canvas, &task, NULL), TC_OK);
    drawn.canvas = ranked.canvas;
    unrank_all(&task, keep_tiling, &ranked);
    tc_integers total;
    ck_assert_int_eq(
        test_run_engine(&total, &tc_backtrack_engine, &(tc_query){.task = &task}, best_machine()),
        TC_OK);
    ck_assert_int_eq(mpz_cmp_ui(total.values, ranked.count), 0);
    tc_integers_clear(&total);

    tc_random random = test_random(7);
    const tc_run run = {.machine = best_machine()};
    const tc_ranks ranks = {COUNT_OF(drawn.hashes), false, random_rank, &random};
    ck_assert_int_eq(frontier->unrank(&task, &ranks, &run, keep_tiling, &drawn), TC_OK);
    const double expected = (double)drawn.count / (double)ranked.count;
    double chi_square = 0;
    size_t matched = 0;
    for (size_t i = 0; i < ranked.count; i++) {
        size_t seen = 0;
        for (size_t j = 0; j < drawn.count; j++)
            seen += drawn.hashes[j] == ranked.hashes[i];
        chi_square += ((double)seen - expected) * ((double)seen - expected) / expected;
        matched += seen;
    }
    ck_assert_uint_eq(matched, drawn.count);
    ck_assert_double_lt(chi_square, 2.0 * (double)ranked.count + 50);
    tc_canvas_free(drawn.canvas);
    tc_task_clear(&task);
}
END_TEST

/* The last tiling as the choices that made it, a byte each for tile, shape and cell of the shape.
 */
typedef struct choices {
    const tc_task *task;
    uint8_t *flags;
    uint8_t last[64];
} choices;

static tc_status expect_later(void *context, const tc_placement *placements, size_t count)
{
    choices *listing = context;
    const tc_tiles *tiles = &listing->task->tiles;
    uint8_t made[sizeof listing->last] = {0};
    for (size_t i = 0; i < count; i++) {
        size_t cells[4];
        ck_assert(tc_place(cells, &listing->task->board, listing->flags, tiles, &placements[i]));
        made[3 * i] = (uint8_t)(placements[i].tile + 1);
        made[3 * i + 1] = (uint8_t)placements[i].shape;
        for (uint8_t j = 1; j < (uint8_t)tiles->tiles[placements[i].tile].area; j++)
            if (cells[j] < cells[made[3 * i + 2]])
                made[3 * i + 2] = j;
    }
    ck_assert_int_gt(memcmp(made, listing->last, sizeof made), 0);
    memcpy(listing->last, made, sizeof made);
    return TC_OK;
}

START_TEST(ranks_follow_the_listing_order)
{
    tc_task task;
    test_task(&task, "%s", few_tilings[_i]);
    choices listing = {.task = &task};
    ck_assert_int_eq(tc_board_draw(&listing.flags, &task.board, NULL), TC_OK);
    unrank_all(&task, expect_later, &listing);
    tc_free(listing.flags);
    tc_task_clear(&task);
}
END_TEST

START_TEST(a_tile_that_occurs_once_stands_for_its_images)
{
    static const char *const boards[] = {
        "4x4", "3x5", "aztec:2", "4x4 --hole 1,1", "3x4 --hole 2,1", "3x4 --wrap cylinder"};
    static const char *const tiles[] = {"L4:1,1x1,domino --by horizontal",
                                        "T4:1,domino:1,1x1",
                                        "domino:1,1x1",
                                        "L4:1,J4:1,1x1 --orient rotate",
                                        "L4:1,1x2,1x1 --orient rotate",
                                        "S4:1,I3,1x1 --by S4"};
    for (size_t b = 0; b < sizeof boards / sizeof *boards; b++)
        for (size_t t = 0; t < sizeof tiles / sizeof *tiles; t++) {
            tc_task task;
            test_task(&task, "%s --tiles %s", boards[b], tiles[t]);
            test_engines_agree(&tc_transfer_hashed_engine, &tc_backtrack_engine,
                               &(tc_query){.task = &task}, test_machine(tc_simd_available(), 1));
            tc_task_clear(&task);
        }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("frontier");
    TCase *tests = tcase_create("frontier");
    tcase_add_test(tests, a_tile_that_occurs_once_stands_for_its_images);
    tcase_add_test(tests, rectangles_and_damaged_boards_agree_with_enumeration);
    tcase_add_test(tests, wrapped_boards_agree_with_enumeration);
    tcase_add_test(tests, boxes_diamonds_and_wide_frontiers_agree_with_enumeration);
    tcase_add_test(tests, fault_free_tilings_agree_with_enumeration);
    tcase_add_test(tests, invariant_tilings_agree_with_enumeration);
    tcase_add_test(tests, totals_and_extremes_agree_with_enumeration);
    tcase_add_loop_test(tests, long_strips_agree_on_every_order_kernel_and_modulus, 0, 5);
    tcase_add_test(tests, the_sieve_keeps_every_live_state);
    tcase_add_test(tests, published_counts_hold_on_every_kernel_and_on_threads);
    tcase_add_test(tests, a_sweep_stops_at_its_memory);
    tcase_add_test(tests, hopeless_boards_look_hopeless);
    tcase_add_loop_test(tests, samples_are_uniform_over_the_ranked_tilings, 0,
                        COUNT_OF(few_tilings));
    tcase_add_loop_test(tests, ranks_follow_the_listing_order, 0, COUNT_OF(few_tilings));
    suite_add_tcase(suite, tests);
    return suite;
}
