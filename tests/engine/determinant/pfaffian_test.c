/* The Pfaffian on a cover, under weights, statistics and symmetries: against the sweep on small
 * boards, and against the products for the symmetry classes of plane partitions on large ones. */
#include <math.h>
#include <string.h>

#include "base/base.h"
#include "engine/determinant/determinant.h"
#include "engine/determinant/regions.h"

#define PICK(random, array) ((array)[tc_random_below(random, sizeof(array) / sizeof *(array))])

static const char *const statistics[] = {"",
                                         "--by 'h==1'",
                                         "--by 'r*h-c' --by 'w==2'",
                                         "--by '3*(r+c)%7'",
                                         "--total 'r*r*h-7*c'",
                                         "--min 'r*c*h%5-2'",
                                         "--max '(r-3)^2*w'",
                                         "--at-min 'h==1'",
                                         "--at-max '(r*c+h)%3'"};

/* Some of them are 0 modulo the primes, small or large, and many make pivots vanish. */
static const char *const colours[] = {"1", "h", "(r*7+c*h)%5", "1+(r+c)%3*10^20",
                                      "1+(r*c%4==1)*(2^50-28)"};
static const char *const signs[] = {"3-2*h", "(-1)^(r*c)", "(r+2*c*h)%5-2"};

static const uint64_t primes[] = {2, 5, 13, 509, 1009, 998244353, 18446744073709551557U};

typedef struct trials {
    unsigned round, tileable;
} trials;

/* As the planner would, but by the query's route. */
static void count_by_route(tc_integers *values, tc_query query, tc_machine machine)
{
    tc_error error = {""};
    const tc_run run = {.machine = machine, .error = &error};
    tc_shared_cover shared = {query.task, .budget.run = &run};
    tc_survey survey = {&shared, .budget.run = &run};
    query.survey = &survey;
    ck_assert_int_eq(tc_integers_init(values, tc_task_width(query.task), NULL), TC_OK);
    ck_assert_msg(tc_planar_engine.survey_cover(&(tc_cost){0}, &survey, &query) == TC_OK &&
                      tc_planar_engine.count(values->values, &query, &run) == TC_OK,
                  "%s", error.message);
    tc_budget_clear(&survey.budget);
    tc_budget_clear(&shared.budget);
}

/* Takes the kernels, the two eliminations and a modulus in turn. */
static void compare_with_the_sweep(trials *done, tc_task *task, tc_random *random)
{
    mpz_t modulus;
    mpz_init_set_ui(modulus, PICK(random, primes));
    tc_query query = {task, modulus, .route = tc_random_below(random, 2) ? TC_ROUTE_FRONTS : 0};
    if (tc_random_below(random, 2) || tc_accept_pfaffian_query(&query, NULL) != TC_OK)
        query.modulus = NULL;
    tc_integers found, expected;
    count_by_route(&found, query, machine_for_round(done->round++));
    ck_assert_int_eq(
        test_run_engine(&expected, &tc_transfer_indexed_engine, &(tc_query){task}, best_machine()),
        TC_OK);
    bool tileable = false;
    for (size_t k = 0; k < found.length; k++) {
        tileable |= mpz_sgn(expected.values + k) != 0;
        if (query.modulus)
            mpz_mod(expected.values + k, expected.values + k, modulus);
        ck_assert_msg(mpz_cmp(found.values + k, expected.values + k) == 0,
                      "value %zu differs in round %u", k, done->round);
    }
    done->tileable += tileable;
    tc_integers_clear(&expected);
    tc_integers_clear(&found);
    mpz_clear(modulus);
    tc_task_clear(task);
}

static void expect_enough(const trials *done)
{
    ck_assert_uint_gt(done->tileable, done->round / 5);
}

/* Random scores on triangles make blossoms within blossoms, and make some of them expand. */
START_TEST(extremes_among_odd_cycles_agree_with_the_sweep)
{
    static const char *const boards[] = {"7x10 --lattice hexagonal", "6x6 --lattice hexagonal",
                                         "5x6 --wrap torus", "4x8 --wrap mobius"};
    tc_random random = test_random(9);
    trials done = {0};
    while (done.round < test_rounds(200)) {
        tc_task task;
        test_task(&task, "%s --at-%s '(r*%u+c*%u+h*w)^3%%1009%%%u'", PICK(&random, boards),
                  done.round % 2 ? "min" : "max", (unsigned)test_between(&random, 1, 1000),
                  (unsigned)test_between(&random, 1, 1000),
                  (unsigned)test_between(&random, 2, done.round % 3 ? 6 : 200));
        compare_with_the_sweep(&done, &task, &random);
    }
    expect_enough(&done);
}
END_TEST

START_TEST(damaged_boards_agree_with_the_sweep_on_every_surface)
{
    tc_random random = test_random(1 + (unsigned)_i);
    trials done = {0};
    while (done.round < test_rounds(150)) {
        tc_task task;
        const unsigned rows = (unsigned)test_between(&random, 1, 6);
        const unsigned cols = (unsigned)test_between(&random, 2, 6);
        test_task(&task, "%ux%u%s %s --weight '%s'", rows, cols + rows * cols % 2,
                  surface_options[_i], PICK(&random, statistics),
                  done.round % 2 ? PICK(&random, colours) : PICK(&random, signs));
        if (done.round % 4 > 1)
            test_damage_board(&task, &random, 4, 8);
        compare_with_the_sweep(&done, &task, &random);
    }
    expect_enough(&done);
}
END_TEST

#ifdef HAVE_PLANARITY
START_TEST(other_lattices_and_loops_agree_with_the_sweep)
{
    static const char *const regions[] = {"hexagon:3x2x4", "4x6 --lattice hexagonal",
                                          "hexagon:3 --lattice hexagonal", "4x1x6",
                                          "5x6 --tiles domino,1x1 --weight '1x1:r==1||c==6'"};
    tc_random random = test_random(10);
    trials done = {0};
    while (done.round < test_rounds(200)) {
        tc_task task;
        test_task(&task, "%s --where '(r*%u+c)%%%u>0' %s --weight '%s'", PICK(&random, regions),
                  (unsigned)test_between(&random, 1, 40), (unsigned)test_between(&random, 20, 200),
                  PICK(&random, statistics),
                  done.round % 2 ? PICK(&random, colours) : PICK(&random, signs));
        compare_with_the_sweep(&done, &task, &random);
    }
    expect_enough(&done);
}
END_TEST

/* Each new vertex goes into a random triangle, which keeps the graph planar and makes hubs. Some
 * edges are left out, and some are there twice. */
static void write_planar_graph(tc_buffer *edges, unsigned vertices, tc_random *random)
{
    unsigned triangles[32][3] = {{0, 1, 2}}, count = 1;
    for (unsigned v = 3; v < vertices; v++) {
        unsigned *split = triangles[tc_random_below(random, count)];
        for (unsigned i = 0; i < 3; i++) {
            for (uint64_t copies = (tc_random_below(random, 8) + 3) / 5 + (i == 0); copies--;) {
                char edge[32];
                snprintf(edge, sizeof edge, "v%u v%u %u\n", split[i], v,
                         (unsigned)test_between(random, 1, 9));
                tc_buffer_add_text(edges, edge);
            }
            if (i < 2)
                memcpy(triangles[count++], (unsigned[]){split[i], split[i + 1], v},
                       sizeof *triangles);
        }
        split[1] = v;
    }
}

START_TEST(planar_graphs_with_repeated_edges_agree_with_the_sweep)
{
    tc_random random = test_random(12);
    trials done = {0};
    while (done.round < test_rounds(100)) {
        tc_buffer edges = {0};
        write_planar_graph(&edges, 2 * (unsigned)test_between(&random, 2, 8), &random);
        tc_task task;
        test_task(&task, "--graph 'text:%s'", edges.text);
        compare_with_the_sweep(&done, &task, &random);
        tc_buffer_clear(&edges);
    }
    expect_enough(&done);
}
END_TEST

/* Any spoke leaves a path, which has one matching. The hub's row is long, but its front is not. */
START_TEST(a_wheel_has_a_matching_for_each_spoke)
{
    enum { SPOKES = 2999 };
    tc_buffer line = {0};
    tc_buffer_add_text(&line, "--method determinant --memory 32M --graph 'text:");
    for (unsigned v = 0; v < SPOKES; v++)
        tc_buffer_format(&line, "hub v%u\nv%u v%u\n", v, v, (v + 1) % SPOKES);
    tc_buffer_add_text(&line, "'");
    char *digits;
    tc_error error = {""};
    ck_assert_msg(tc_count_text(&digits, line.text, &error) == TC_OK, "%s", error.message);
    ck_assert_str_eq(digits, "2999");
    tc_free(digits);
    tc_buffer_clear(&line);
}
END_TEST

/* A box, the complete graph on six vertices, and monominoes on no one face. */
START_TEST(what_is_not_planar_is_declined_before_the_count)
{
    static const char *const lines[] = {"4x4x4 --weight 2", "--graph 'graph6:E~~w'",
                                        "4x4 --tiles domino,1x1 --weight r"};
    tc_task task;
    test_task(&task, "%s", lines[_i]);
    const tc_run run = {.machine = best_machine()};
    tc_shared_cover shared = {&task, .budget.run = &run};
    tc_survey survey = {&shared, .budget.run = &run};
    tc_cost cost;
    tc_status status = tc_planar_engine.estimate(&cost, &(tc_query){&task}, &run.machine, NULL);
    if (status == TC_OK)
        status = tc_planar_engine.survey_cover(&cost, &survey, &(tc_query){&task});
    ck_assert_int_eq(status, TC_UNSUPPORTED);
    tc_budget_clear(&survey.budget);
    tc_budget_clear(&shared.budget);
    tc_task_clear(&task);
}
END_TEST

/* Asks for the tilings that any two of the board's motions fix. */
static void fix_by(tc_task *task, size_t one, size_t other)
{
    tc_task bare = {.board = task->board, .tiles = task->tiles};
    tc_symmetry group[TC_MAX_SYMMETRIES];
    size_t order;
    const tc_run run = {.machine = best_machine()};
    ck_assert_int_eq(tc_task_symmetries(group, &order, &bare, &run), TC_OK);
    task->invariant = 2;
    task->symmetry[0] = group[one % order];
    task->symmetry[1] = group[other % order];
}

START_TEST(symmetric_counts_agree_with_the_sweep)
{
    static const char *const regions[] = {
        "8x8",           "7x8",
        "6x9",           "9x9 --hole 5,5",
        "aztec:4",       "8x8 --where 'abs(2*r-9)+abs(2*c-9)!=4'",
        "hexagon:3",     "hexagon:4",
        "hexagon:3x3x4", "hexagon:4 --lattice hexagonal --hole 4,7"};
    tc_random random = test_random(11);
    trials done = {0};
    while (done.round < test_rounds(300)) {
        tc_task task;
        test_task(&task, "%s %s --weight %u", PICK(&random, regions), PICK(&random, statistics),
                  1 + done.round % 2);
        const size_t motion = tc_random_below(&random, 24);
        fix_by(&task, motion, done.round % 4 ? motion : tc_random_below(&random, 24));
        compare_with_the_sweep(&done, &task, &random);
    }
    expect_enough(&done);
}
END_TEST

static void scale(mpq_t product, unsigned long above, unsigned long below)
{
    mpz_mul_ui(mpq_numref(product), mpq_numref(product), above);
    mpz_mul_ui(mpq_denref(product), mpq_denref(product), below);
}

/* Multiplies by above! / below!. */
static void scale_by_factorials(mpq_t product, unsigned long above, unsigned long below)
{
    for (unsigned long i = 1; i <= above || i <= below; i++)
        scale(product, i <= above ? i : 1, i <= below ? i : 1);
}

/* The plane partitions in a cube of side n = 2a: all; symmetric (S), cyclically (CS) or totally
 * symmetric (TS); self-complementary (SC), transpose-complementary (TC), and the joint classes. */
enum { ALL, S, CS, TS, SC, TC, SSC, CSTC, CSSC, TSSC, CLASSES };

static void count_plane_partitions(mpq_t counts[CLASSES], unsigned long a)
{
    const unsigned long n = 2 * a;
    for (unsigned long i = 1; i <= n; i++) {
        scale(counts[CS], 3 * i - 1, 3 * i - 2);
        for (unsigned long j = 1; j <= n; j++) {
            scale(counts[ALL], i + j + n - 1, i + j - 1);
            if (i <= a && j <= a)
                scale(counts[SSC], i + j + a - 1, i + j - 1);
        }
        for (unsigned long j = i; j <= n; j++) {
            scale(counts[S], i + j + n - 1, i + j - 1);
            scale(counts[CS], n + i + j - 1, 2 * i + j - 1);
            scale(counts[TS], i + j + n - 1, i + 2 * j - 2);
            if (j <= n - 2)
                scale(counts[TC], n + i + j + 1, i + j + 1);
        }
    }
    scale_by_factorials(counts[TC], a + n - 1, n - 1);
    scale_by_factorials(counts[TC], 0, a);
    for (unsigned long i = 0; i < a; i++) {
        scale(counts[CSTC], 3 * i + 1, 1);
        scale_by_factorials(counts[CSTC], 6 * i, 4 * i + 1);
        scale_by_factorials(counts[CSTC], 2 * i, 4 * i);
        scale_by_factorials(counts[TSSC], 3 * i + 1, a + i);
    }
    for (size_t k = 0; k < CLASSES; k++)
        mpq_canonicalize(counts[k]);
    mpq_mul(counts[SC], counts[SSC], counts[SSC]);
    mpq_mul(counts[CSSC], counts[TSSC], counts[TSSC]);
}

/* Any two of a hexagon's twelve motions generate the group of one class. */
START_TEST(a_large_hexagon_gives_the_ten_classes_of_plane_partitions)
{
    enum { HALF_SIDE = 8, MOTIONS = 12 };
    mpq_t counts[CLASSES];
    for (size_t k = 0; k < CLASSES; k++) {
        mpq_init(counts[k]);
        mpq_set_ui(counts[k], 1, 1);
    }
    count_plane_partitions(counts, HALF_SIDE);
    tc_task task;
    test_task(&task, "hexagon:%u", 2 * HALF_SIDE);
    mpz_t count;
    mpz_init(count);
    unsigned seen = 0;
    for (unsigned one = 0; one < MOTIONS; one++)
        for (unsigned other = 0; other <= one; other++) {
            fix_by(&task, one, other);
            count_by(count, &tc_planar_engine, &task, machine_for_round(one + other));
            size_t k = 0;
            while (k < CLASSES && mpq_cmp_z(counts[k], count) != 0)
                k++;
            ck_assert_msg(k < CLASSES, "motions %u and %u give no class", one, other);
            seen |= 1U << k;
        }
    ck_assert_uint_eq(seen, (1U << CLASSES) - 1);
    for (size_t k = 0; k < CLASSES; k++)
        mpq_clear(counts[k]);
    mpz_clear(count);
    tc_task_clear(&task);
}
END_TEST
#endif

/* Their fronts fill the panel many times, and are wider than its bands. */
START_TEST(the_two_eliminations_agree_on_large_boards)
{
    static const char *const boards[] = {"44x46 --weight '(-1)^(r*c)*h'",
                                         "20x22 --wrap torus --weight '(r+c*h)%3-1+h'",
                                         "hexagon:9x10x11 --by 'h==2' --weight 'c'"};
    tc_task task;
    test_task(&task, "%s", boards[_i]);
    tc_integers found, expected;
    ck_assert_int_eq(
        test_run_engine(&expected, &tc_planar_engine, &(tc_query){&task}, best_machine()), TC_OK);
    for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++) {
        count_by_route(&found, (tc_query){&task, .route = TC_ROUTE_FRONTS}, test_machine(simd, 2));
        bool tileable = false;
        for (size_t k = 0; k < found.length; k++) {
            ck_assert(mpz_cmp(found.values + k, expected.values + k) == 0);
            tileable |= mpz_sgn(found.values + k) != 0;
        }
        ck_assert(tileable);
        tc_integers_clear(&found);
    }
    tc_integers_clear(&expected);
    tc_task_clear(&task);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pfaffian");
    TCase *tests = tcase_create("pfaffian");
    tcase_add_loop_test(tests, damaged_boards_agree_with_the_sweep_on_every_surface, 0, SURFACES);
    tcase_add_loop_test(tests, the_two_eliminations_agree_on_large_boards, 0, 3);
    tcase_add_test(tests, extremes_among_odd_cycles_agree_with_the_sweep);
#ifdef HAVE_PLANARITY
    tcase_add_test(tests, other_lattices_and_loops_agree_with_the_sweep);
    tcase_add_test(tests, planar_graphs_with_repeated_edges_agree_with_the_sweep);
    tcase_add_test(tests, a_wheel_has_a_matching_for_each_spoke);
    tcase_add_loop_test(tests, what_is_not_planar_is_declined_before_the_count, 0, 3);
    tcase_add_test(tests, symmetric_counts_agree_with_the_sweep);
    tcase_add_test(tests, a_large_hexagon_gives_the_ten_classes_of_plane_partitions);
#else
    puts("SKIP: symmetries and graphs need the planarity library");
#endif
    suite_add_tcase(suite, tests);
    return suite;
}
