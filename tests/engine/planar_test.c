/* Perfect matchings by the Pfaffian and by MacMahon's product, against sweeps and each other. */
#include "base/base.h"
#include "engine/determinant/determinant.h"
#include "support/support.h"

#ifdef HAVE_PLANARITY
START_TEST(the_planar_engine_agrees_with_the_sweep)
{
    static const char *const regions[] = {
        "8x9",           "6x8 --wrap cylinder",     "2x1x17",
        "hexagon:4x3x5", "7x8 --lattice hexagonal", "hexagon:5 --lattice hexagonal"};
    tc_random random = test_random(4);
    unsigned tileable = 0;
    for (unsigned round = 0; round < test_rounds(200); round++) {
        tc_task task;
        const char *region =
            regions[test_between(&random, 0, sizeof regions / sizeof *regions - 1)];
        const unsigned step = (unsigned)test_between(&random, 1, 40),
                       gap = (unsigned)test_between(&random, 9, 60);
        test_task(&task, "%s --where '(r*%u+c)%%%u>0' --weight '1+(r*%u+c*h)%%5*10^%u'", region,
                  step, gap, step, round % 12);
        const tc_query query = {.task = &task};
        test_engines_agree(&tc_planar_engine, &tc_transfer_indexed_engine, &query,
                           test_machine(round % 2 ? tc_simd_available() : TC_SIMD_NONE, 2));
        tc_integers count;
        ck_assert_int_eq(
            test_run_engine(&count, &tc_planar_engine, &query, test_machine(TC_SIMD_NONE, 1)),
            TC_OK);
        tileable += mpz_sgn(count.values) != 0;
        tc_integers_clear(&count);
        tc_task_clear(&task);
    }
    ck_assert_uint_gt(tileable, 30);
}
END_TEST

START_TEST(a_large_hexagon_agrees_with_the_product)
{
    tc_task task;
    test_task(&task, "hexagon:36x30x33");
    for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++)
        test_engines_agree(&tc_planar_engine, &tc_formula_directions_engine, &(tc_query){&task},
                           test_machine(simd, 2));
    tc_task_clear(&task);
}
END_TEST

typedef struct shares {
    mpz_srcptr total;
    double of_placement[64];
    size_t count;
} shares;

static tc_status keep_share(void *context, const tc_placement *piece, mpz_ptr tilings)
{
    (void)piece;
    shares *kept = context;
    ck_assert_uint_lt(kept->count, 64);
    kept->of_placement[kept->count++] = mpz_get_d(tilings) / mpz_get_d(kept->total);
    return TC_OK;
}

typedef struct edge_counts {
    const tc_pair_graph *graph;
    unsigned hits[64];
} edge_counts;

static tc_status count_edges(void *context)
{
    edge_counts *counts = context;
    for (size_t v = 0; v < counts->graph->vertices; v++)
        counts->hits[counts->graph->mates[v] / 2] += counts->graph->mates[v] % 2;
    return TC_OK;
}

/* Each edge's share of the samples, against its probability from the Pfaffians. */
START_TEST(twists_draw_each_edge_as_often_as_the_pfaffians_say)
{
    enum { SAMPLES = 4000 };
    static const char *const regions[] = {"hexagon:2x3x2", "5x5 --hole 3,3",
                                          "4x7 --hole 1,4 --hole 2,4 --hole 3,4 --hole 4,6"};
    tc_task task;
    test_task(&task, "%s", regions[_i]);
    const tc_run run = {.machine = test_machine(TC_SIMD_NONE, 1)};
    mpz_t total;
    mpz_init(total);
    shares exact = {total};
    ck_assert(tc_planar_engine.uses(total, &task, &run, keep_share, &exact) == TC_OK &&
              exact.count > 0);
    tc_budget budget = {.run = &run};
    tc_cover cover = {0};
    tc_pair_graph graph = {&task, &budget};
    const tc_lowering how = {.order = TC_SWEEP_LISTING, .whole_pieces = true};
    uint64_t bits;
    if (task.board.lattice == TC_LATTICE_SQUARE)
        ck_assert(tc_pair_graph_of_squares(&graph, &bits) == TC_OK);
    else
        ck_assert(tc_cover_lower(&cover, &task, how, &budget) == TC_OK &&
                  tc_pair_graph_of_cover(&graph, &cover) == TC_OK);
    bool found;
    ck_assert(tc_match_vertices(&found, &graph) == TC_OK && found);
    tc_random random = test_random(7);
    edge_counts drawn = {&graph};
    ck_assert(tc_sample_by_twists(&graph, &random, SAMPLES, count_edges, &drawn) == TC_OK);
    /* Five standard deviations, at the most. */
    for (size_t p = 0; p < exact.count; p++)
        ck_assert_double_eq_tol((double)drawn.hits[p] / SAMPLES, exact.of_placement[p], 0.04);
    tc_budget_clear(&budget);
    mpz_clear(total);
    tc_task_clear(&task);
}
END_TEST

#endif

Suite *test_suite(void)
{
    Suite *suite = suite_create("planar");
    TCase *tests = tcase_create("planar");
#ifdef HAVE_PLANARITY
    tcase_add_test(tests, the_planar_engine_agrees_with_the_sweep);
    tcase_add_test(tests, a_large_hexagon_agrees_with_the_product);
    tcase_add_loop_test(tests, twists_draw_each_edge_as_often_as_the_pfaffians_say, 0, 3);
#else
    puts("SKIP: the planar engine needs the planarity library");
#endif
    suite_add_tcase(suite, tests);
    return suite;
}
