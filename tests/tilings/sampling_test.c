/* Samples and ranks, against the enumerator's full lists and the exact probabilities. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/base.h"
#include "reduce/reductions.h"
#include "support/support.h"
#include "tilings/tilings.h"

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

enum { MOST_TILINGS = 4200 };

/* Every tiling of a small board, by a hash of its links. */
typedef struct census {
    tc_canvas *canvas;
    size_t length;
    uint64_t hashes[MOST_TILINGS];
    unsigned drawn[MOST_TILINGS];
    uint64_t last; /* the hash of the last tiling drawn */
} census;

static uint64_t hash_links(const tc_tiling *tiling)
{
    uint64_t hash = 0;
    for (size_t cell = 0; cell < tiling->rows * tiling->cols; cell++)
        hash = tc_mix(hash + 1 + tiling->links[cell]);
    return hash;
}

static tc_status note_listed(void *context, const tc_tiling *tiling)
{
    census *c = context;
    if (c->length == MOST_TILINGS)
        return TC_LIMIT;
    c->hashes[c->length++] = hash_links(tiling);
    return TC_OK;
}

static tc_status note_drawn(void *context, const tc_tiling *tiling)
{
    census *c = context;
    c->last = hash_links(tiling);
    for (size_t i = 0; i < c->length; i++)
        c->drawn[i] += c->hashes[i] == c->last;
    return TC_OK;
}

/* A command line, or a picture if it has several lines. */
static tc_problem *problem_of(const char *text)
{
    tc_problem *problem;
    const tc_setting picture = {"picture", text};
    ck_assert_int_eq(strchr(text, '\n') ? tc_problem_new(&problem, &picture, 1, NULL)
                                        : tc_problem_parse(&problem, text, NULL),
                     TC_OK);
    return problem;
}

static void list_all(census *c, const char *text)
{
    tc_problem *problem = problem_of(text);
    ck_assert_int_eq(tc_list(problem, NULL, UINT64_MAX, NULL, note_listed, c, NULL), TC_OK);
    tc_problem_free(problem);
}

static tc_status draw(const char *text, uint64_t salt, uint64_t count, tc_tiling_fn receive,
                      void *context)
{
    tc_problem *problem = problem_of(text);
    tc_random random = test_random(salt);
    const tc_status status =
        tc_sample(problem, tc_random_word(&random), count, NULL, receive, context, NULL);
    tc_problem_free(problem);
    return status;
}

/* Each way is the same code at every size. */
static const char *const small_boards[] = {
    /* By spanning trees. */
    "1x6", "2x1", "2x7", "4x4", "4x5", "5x4", "3x8",
    /* By shuffles. The thin hexagons have paths past the first word, and long blocks. */
    "aztec:1", "aztec:2", "aztec:3", "aztec:4", "hexagon:1", "hexagon:2", "hexagon:3",
    "hexagon:2x3x4", "hexagon:4x3x2", "hexagon:1x5x4", "hexagon:6x2x2", "hexagon:5x3x2",
    "hexagon:70x1x1", "hexagon:1x1x70", "hexagon:1x66x1", "hexagon:25x2x1", "hexagon:0x2x3",
    "hexagon:2x3x0",
    /* By coupling: notches, a wall from the edge, two parts, and forced dominoes. */
    "5x5 --hole 1,1", "4x6 --hole 1,3 --hole 1,4", "aztec:3 --hole 1,3 --hole 1,4",
    "VVXX\nAAXX\nXXXX\nXXXX\n", "XXXX XX\nXXXX XX\nXXXX XX\n", "XX\n XXXX\n XXXX\n XXXXXX\n",
    /* By coupling with rings: holes of each parity, a loose wall, and holes that touch. */
    "3x3 --hole 2,2", "5x5 --hole 3,3", "4x5 --hole 2,2 --hole 3,4", "5x6 --hole 3,3 --hole 3,4",
    "XXXX\nXVXX\nXAXX\nXXXX\n", "X XXX\nXXXXX\nXX XX\nXXX X\nXXXXX\n",
    /* The border turns only round the face that is left once four unusable edges are dropped. */
    "XXVX\nXXX<\n>XXX\nXAXX\n",
    /* By rank. */
    "4x4 --wrap torus", "3x4 --tiles trominoes", "5x6 --fault-free"};

/* Pearson's statistic has mean n - 1 and variance 2 (n - 1); the margin fails one seed in 10^5. */
START_TEST(samples_are_uniform)
{
    static census c;
    c = (census){0};
    list_all(&c, small_boards[_i]);
    const unsigned each = test_rounds(c.length > 200 ? 40 : 150);
    ck_assert_int_eq(draw(small_boards[_i], (unsigned)_i, each * c.length, note_drawn, &c), TC_OK);
    double statistic = 0;
    size_t total = 0;
    for (size_t i = 0; i < c.length; i++) {
        statistic += pow((double)c.drawn[i] - each, 2) / each;
        total += c.drawn[i];
    }
    ck_assert_uint_eq(total, each * c.length);
    ck_assert_double_le(statistic, (double)c.length + 5 * sqrt(2 * (double)c.length) + 12);
}
END_TEST

/* Were a face missed or misread, the two extreme tilings would never meet. */
static bool stop_at_first_tick(void *context, double fraction)
{
    (void)context, (void)fraction;
    return false;
}

static tc_status paint(void *canvas, const tc_placement *pieces, size_t count)
{
    return tc_canvas_paint(canvas, pieces, count, &(tc_run){0}) ? TC_OK : TC_MISMATCH;
}

START_TEST(coupling_ends_on_damaged_boards)
{
    tc_random random = test_random(90);
    const tc_run run = {.machine = test_machine(TC_SIMD_NONE, 1), .tick = stop_at_first_tick};
    unsigned drawn = 0;
    for (unsigned round = 0; round < test_rounds(3000); round++) {
        tc_task task;
        tc_canvas *canvas;
        test_task(&task, "%dx%d", (int)test_between(&random, 1, 9),
                  (int)test_between(&random, 1, 9));
        test_damage_board(&task, &random, round % 4 * 3, round % 3 * 4);
        ck_assert_int_eq(tc_canvas_new(&canvas, &task, NULL), TC_OK);
        const tc_status status = tc_planar_engine.sample(&task, &random, 1, &run, paint, canvas);
        ck_assert(status == TC_OK || status == TC_INVALID || status == TC_UNSUPPORTED);
        drawn += status == TC_OK;
        tc_canvas_free(canvas);
        tc_task_clear(&task);
    }
    ck_assert_uint_gt(drawn, test_rounds(300));
}
END_TEST

START_TEST(the_canvas_refuses_links_that_are_no_tiling)
{
    enum { U = TC_LINK_UP, D = TC_LINK_DOWN, L = TC_LINK_LEFT, R = TC_LINK_RIGHT };
    static const uint8_t links[][4] = {{D, U, D, U}, {R, R, L, L}, {D, U, 0, 0}, {R, D, U, L},
                                       {D, U, D, D}, {L, R, R, L}, {D, U, L, L}};
    tc_task task;
    tc_canvas *canvas;
    test_task(&task, "2x2");
    ck_assert_int_eq(tc_canvas_new(&canvas, &task, NULL), TC_OK);
    for (int i = 0; i < LENGTH(links); i++)
        ck_assert((tc_canvas_paint_pairs(canvas, links[i]) != NULL) == (i < 2));
    tc_canvas_free(canvas);
    tc_task_clear(&task);
}
END_TEST

/* How often each piece was drawn, by its first cell, on a board too large to list. */
static tc_status tally_pieces(void *context, const tc_tiling *tiling)
{
    unsigned *uses = context;
    for (size_t cell = 0; cell < tiling->rows * tiling->cols; cell++) {
        uses[2 * cell] += tiling->links[cell] == TC_LINK_DOWN;
        uses[2 * cell + 1] += tiling->links[cell] == TC_LINK_RIGHT;
    }
    return TC_OK;
}

static const struct {
    const char *text;
    unsigned samples;
} larger_boards[] = {{"11x14", 3000},
                     {"aztec:8", 3000},
                     {"hexagon:9x8x7", 3000},
                     {"hexagon:66x3x4", 2000},
                     {"hexagon:3x64x5", 2000},
                     {"9x9 --hole 1,1", 2000},
                     {"9x9 --hole 5,5", 1000},
                     {"133x3 --hole 1,1", 1000},
                     {"14x14 --wrap torus --hole 1,1 --hole 5,6", 400},
                     {"14x15 --wrap klein", 200},
                     {"22x25 --where '(r%4!=2)+(c%5<2)+(c%5>3)>0'", 300},
                     {"24x24 --where 'abs(2*r-25)+abs(2*c-23)>6'", 200}};

START_TEST(samples_use_each_piece_as_often_as_they_should)
{
    tc_problem *problem = problem_of(larger_boards[_i].text);
    const unsigned samples = test_rounds(larger_boards[_i].samples);
    tc_probabilities *exact;
    ck_assert_int_eq(tc_probabilities_find(&exact, problem, NULL, NULL), TC_OK);
    unsigned *uses = tc_alloc_zero(2 * exact->rows * exact->cols, sizeof *uses);
    ck_assert_ptr_nonnull(uses);
    ck_assert_int_eq(draw(larger_boards[_i].text, 100 + (unsigned)_i, samples, tally_pieces, uses),
                     TC_OK);
    for (size_t i = 0; i < exact->length; i++) {
        const tc_position *at = &exact->positions[i];
        const double p = mpz_get_d(at->tilings) / mpz_get_d(exact->tilings);
        const unsigned used =
            uses[2 * (at->col * exact->rows + at->row) + (at->end_row == at->row)];
        ck_assert_double_le(fabs(used - p * samples), 5.5 * sqrt(samples * p * (1 - p)) + 3);
    }
    tc_free(uses);
    tc_probabilities_free(exact);
    tc_problem_free(problem);
}
END_TEST

static tc_status add_square_deviation(void *context, const tc_tiling *tiling)
{
    const double order = (double)tiling->rows / 2, tosses = order * (order + 1) / 2;
    double flat = 0;
    for (size_t cell = 0; cell < tiling->rows * tiling->cols; cell++)
        flat += tiling->links[cell] == TC_LINK_RIGHT;
    *(double *)context += pow(flat - tosses, 2) / tosses;
    return TC_OK;
}

/* Half the number of flat dominoes is binomial, so the sum is Pearson's statistic. */
START_TEST(a_diamond_of_several_words_has_a_binomial_number_of_flat_dominoes)
{
    enum { SAMPLES = 400 };
    double statistic = 0;
    ck_assert_int_eq(draw("aztec:130", 1, SAMPLES, add_square_deviation, &statistic), TC_OK);
    ck_assert_double_le(fabs(statistic - SAMPLES), 5 * sqrt(2 * SAMPLES));
}
END_TEST

static const char *const large_boards[] = {
    "100x101",          "aztec:64",           "hexagon:40x64x30",
    "65x41 --hole 1,1", "21x21 --hole 11,11", "13x14 --wrap klein"};

START_TEST(a_sample_depends_on_the_seed_alone)
{
    static census c;
    tc_problem *problem = problem_of(large_boards[_i]);
    tc_options *options = tc_options_new();
    uint64_t hashes[3];
    for (unsigned i = 0; i < 3; i++) {
        tc_options_set_threads(options, 1 + i % 2);
        ck_assert_int_eq(tc_sample(problem, i / 2, 1, options, note_drawn, &c, NULL), TC_OK);
        hashes[i] = c.last;
    }
    ck_assert(hashes[0] == hashes[1] && hashes[0] != hashes[2]);
    tc_options_free(options);
    tc_problem_free(problem);
}
END_TEST

static const char *const boards_near_a_choice[] = {
    "12x12 --weight r+c", "14x14 --wrap torus", "8x8 --wrap torus",
    "20x20 --where 'abs(2*r-21)+abs(2*c-19)>6'", "5x6 --tiles pentominoes:0..1"};

START_TEST(a_limit_may_refuse_a_sample_but_never_changes_it)
{
    static census c;
    tc_problem *problem = problem_of(boards_near_a_choice[_i]);
    tc_options *options = tc_options_new();
    ck_assert_int_eq(tc_sample(problem, 1, 1, options, note_drawn, &c, NULL), TC_OK);
    const uint64_t unlimited = c.last;
    for (unsigned bits = 15; bits < 27; bits++) {
        tc_options_set_memory(options, (uint64_t)1 << bits);
        const tc_status status = tc_sample(problem, 1, 1, options, note_drawn, &c, NULL);
        ck_assert(status == TC_LIMIT || (status == TC_OK && c.last == unlimited));
    }
    tc_options_free(options);
    tc_problem_free(problem);
}
END_TEST

START_TEST(boards_without_tilings_or_past_the_limits_are_refused)
{
    static const struct {
        const char *text;
        tc_status status;
    } cases[] = {{"3x3", TC_INVALID},
                 {"8x8 --hole 1,2 --hole 2,1 --hole 3,3 --hole 4,4", TC_INVALID},
                 {"13x13 --wrap torus", TC_INVALID},
                 {"16x16 --wrap torus --hole 1,1 --hole 3,3", TC_INVALID},
                 {"100000x100000", TC_LIMIT}};
    for (int i = 0; i < LENGTH(cases); i++)
        ck_assert_int_eq(draw(cases[i].text, 0, 1, NULL, NULL), cases[i].status);
}
END_TEST

static tc_status note_forecast(void *context, const tc_result *result)
{
    snprintf(context, 80, "%s%s", result->method,
             result->status == TC_LIMIT ? ", past a limit" : "");
    return result->seconds == 0 ? TC_MISMATCH : TC_OK;
}

/* Small boards take the same methods as large ones, so the tests of uniformity speak for both. */
START_TEST(a_forecast_names_the_method_that_would_draw)
{
    static const char *const cases[][2] = {{"100x100", "spanning tree"},
                                           {"hexagon:1", "shuffle"},
                                           {"aztec:1", "shuffle"},
                                           {"3x3 --hole 2,2", "coupling from the past"},
                                           {"hexagon:900", "shuffle"},
                                           {"aztec:10^6", "shuffle, past a limit"},
                                           {"21x21 --hole 1,1", "coupling from the past"},
                                           {"30x30 --wrap torus", "rank, by recounting"},
                                           {"6x9 --tiles L3", "rank"}};
    for (int i = 0; i < LENGTH(cases); i++) {
        char told[80];
        tc_problem *problem = problem_of(cases[i][0]);
        ck_assert_int_eq(tc_explain_sample(problem, 2, NULL, note_forecast, told, NULL), TC_OK);
        ck_assert_str_eq(told, cases[i][1]);
        tc_problem_free(problem);
    }
}
END_TEST

/* The board without its weights, and then the weights. */
static const char *const ranked_boards[][2] = {{"4x5", ""},
                                               {"5x5 --hole 3,3", ""},
                                               {"4x3 --wrap cylinder", ""},
                                               {"4x4 --wrap torus --hole 1,1 --hole 2,3", ""},
                                               {"4x3 --wrap klein", ""},
                                               {"hexagon:2x2x3", ""},
                                               {"3x3 --tiles L3,1x1:0..3", ""},
                                               {"3x4", "--weight '1+(r+c*h)%3'"},
                                               {"2x5", "--weight horizontal:3"}};

static tc_status next_rank(void *context, mpz_t rank, mpz_srcptr tilings)
{
    mpz_set_ui(rank, (*(uint64_t *)context)++);
    return mpz_cmp(rank, tilings) < 0 ? TC_OK : TC_INVALID;
}

static tc_status note_ranked(void *context, const tc_placement *pieces, size_t count)
{
    census *c = context;
    const tc_tiling *tiling = tc_canvas_paint(c->canvas, pieces, count, &(tc_run){0});
    return tiling ? note_listed(c, tiling) : TC_MISMATCH;
}

START_TEST(walks_and_recounts_both_follow_the_listing)
{
    static census listed, ranked[2];
    listed = ranked[0] = ranked[1] = (census){0};
    list_all(&listed, ranked_boards[_i][0]);
    tc_task task;
    test_task(&task, "%s %s", ranked_boards[_i][0], ranked_boards[_i][1]);
    atomic_bool cancelled = false;
    tc_error error;
    tc_work work = tc_work_start(NULL, tc_reductions, &cancelled, &error);
    for (int recounts = 0; recounts < 2; recounts++) {
        census *c = ranked + recounts;
        uint64_t rank = 0;
        const tc_ranks ranks = {MOST_TILINGS, true, next_rank, &rank};
        ck_assert_int_eq(tc_canvas_new(&c->canvas, &task, NULL), TC_OK);
        ck_assert_int_eq(
            tc_unrank(&(tc_ranking_plan){recounts}, &task, &ranks, &work, note_ranked, c),
            TC_INVALID);
        tc_canvas_free(c->canvas);
    }
    ck_assert_uint_eq(ranked[0].length, ranked[1].length);
    ck_assert_mem_eq(ranked[0].hashes, ranked[1].hashes, sizeof listed.hashes);
    if (ranked_boards[_i][1][0])
        ck_assert_uint_gt(ranked[0].length, listed.length);
    else
        ck_assert_mem_eq(ranked[0].hashes, listed.hashes, sizeof listed.hashes);
    tc_task_clear(&task);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("samples");
    TCase *all = tcase_create("all");
    tcase_add_loop_test(all, samples_are_uniform, 0, LENGTH(small_boards));
    tcase_add_test(all, coupling_ends_on_damaged_boards);
    tcase_add_test(all, the_canvas_refuses_links_that_are_no_tiling);
    tcase_add_loop_test(all, samples_use_each_piece_as_often_as_they_should, 0,
                        LENGTH(larger_boards));
    tcase_add_test(all, a_diamond_of_several_words_has_a_binomial_number_of_flat_dominoes);
    tcase_add_loop_test(all, a_sample_depends_on_the_seed_alone, 0, LENGTH(large_boards));
    tcase_add_loop_test(all, a_limit_may_refuse_a_sample_but_never_changes_it, 0,
                        LENGTH(boards_near_a_choice));
    tcase_add_test(all, boards_without_tilings_or_past_the_limits_are_refused);
    tcase_add_test(all, a_forecast_names_the_method_that_would_draw);
    tcase_add_loop_test(all, walks_and_recounts_both_follow_the_listing, 0, LENGTH(ranked_boards));
    suite_add_tcase(suite, all);
    return suite;
}
