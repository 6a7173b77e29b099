/* Samples, ranks and probabilities of domino tilings, against the backtracker's full lists. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/determinant/positions.h"
#include "engine/determinant/ranking.h"
#include "engine/determinant/regions.h"
#include "engine/sampler/samplers.h"
#include "problem/family.h"
#include "problem/tiling.h"

/* As the command does: by the sampler where it can, and else by rank. */
static tc_status sample_dominoes(const tc_task *task, tc_random *random, uint64_t count,
                                 const tc_run *run, tc_placements_fn receive, void *context)
{
    const tc_status status =
        tc_task_is_within(task, tc_sampler_engine.draws)
            ? tc_sampler_engine.sample(task, random, count, run, receive, context)
            : TC_UNSUPPORTED;
    return status == TC_UNSUPPORTED
               ? tc_determinant_engine.sample(task, random, count, run, receive, context)
               : status;
}

enum { MOST_TILINGS = 4096, MOST_CELLS = 400 };

/* Every tiling of a small board, by a hash of its links. */
typedef struct census {
    tc_problem *problem;
    tc_task task;
    tc_canvas *canvas;
    size_t length;
    uint64_t hashes[MOST_TILINGS];
    unsigned drawn[MOST_TILINGS];
    unsigned long uses[MOST_CELLS][2]; /* for each cell and axis, by the tilings listed */
    uint64_t last;                     /* the hash of the last tiling drawn */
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
    if (c->length == MOST_TILINGS || tiling->rows * tiling->cols > MOST_CELLS)
        return TC_LIMIT;
    c->hashes[c->length++] = hash_links(tiling);
    for (size_t cell = 0; cell < tiling->rows * tiling->cols; cell++) {
        c->uses[cell][TC_ROW] += (tiling->links[cell] & TC_LINK_DOWN) != 0;
        c->uses[cell][TC_COL] += (tiling->links[cell] & TC_LINK_RIGHT) != 0;
    }
    return TC_OK;
}

static tc_status note_drawn(void *context, const tc_placement *placements, size_t count)
{
    census *c = context;
    const tc_tiling *tiling = tc_canvas_paint(c->canvas, placements, count, &(tc_run){0});
    if (!tiling)
        return TC_MISMATCH;
    c->last = hash_links(tiling);
    for (size_t i = 0; i < c->length; i++)
        c->drawn[i] += c->hashes[i] == c->last;
    return TC_OK;
}

static census *census_of(tc_problem *problem, bool listed)
{
    census *c = tc_alloc_zero(1, sizeof *c);
    ck_assert_ptr_nonnull(c);
    c->problem = problem;
    ck_assert_int_eq(tc_problem_task(&c->task, problem, 0, NULL), TC_OK);
    ck_assert_int_eq(tc_canvas_new(&c->canvas, &c->task, NULL), TC_OK);
    if (listed)
        ck_assert_int_eq(tc_list(problem, NULL, UINT64_MAX, NULL, note_listed, c, NULL), TC_OK);
    return c;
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

static void census_free(census *c)
{
    tc_canvas_free(c->canvas);
    tc_task_clear(&c->task);
    tc_problem_free(c->problem);
    tc_free(c);
}

static tc_status draw(census *c, uint64_t salt, uint64_t count, tc_machine machine)
{
    tc_random random = test_random(salt);
    const tc_run run = {.machine = machine};
    return sample_dominoes(&c->task, &random, count, &run, note_drawn, c);
}

static const char *const small_boards[] = {
    /* By spanning trees. */
    "1x6", "2x1", "2x7", "4x4", "4x5", "5x4", "3x8",
    /* By shuffling. */
    "aztec:1", "aztec:2", "aztec:3",
    /* By coupling: notches, a wall from the edge, two parts, and forced dominoes. */
    "5x5 --hole 1,1", "4x6 --hole 1,3 --hole 1,4", "aztec:3 --hole 1,3 --hole 1,4",
    "VVXX\nAAXX\nXXXX\nXXXX\n", "XXXX XX\nXXXX XX\nXXXX XX\n", "XX\n XXXX\n XXXX\n XXXXXX\n",
    /* By coupling with rings: holes of each parity, a loose wall, and holes that touch. */
    "3x3 --hole 2,2", "5x5 --hole 3,3", "4x5 --hole 2,2 --hole 3,4", "5x6 --hole 3,3 --hole 3,4",
    "XXXX\nXVXX\nXAXX\nXXXX\n", "X XXX\nXXXXX\nXX XX\nXXX X\nXXXXX\n",
    /* The border turns only round the face that is left once four unusable edges are dropped. */
    "XXVX\nXXX<\n>XXX\nXAXX\n"};

/* Pearson's statistic has mean n - 1 and variance 2 (n - 1); the margin fails one seed in 10^5. */
START_TEST(samples_are_uniform)
{
    census *c = census_of(problem_of(small_boards[_i]), true);
    const unsigned each = test_rounds(150);
    ck_assert_int_eq(draw(c, (unsigned)_i, each * c->length, best_machine()), TC_OK);
    double statistic = 0;
    size_t total = 0;
    for (size_t i = 0; i < c->length; i++) {
        statistic += pow((double)c->drawn[i] - each, 2) / each;
        total += c->drawn[i];
    }
    ck_assert_uint_eq(total, each * c->length);
    ck_assert_double_le(statistic, (double)c->length + 5 * sqrt(2 * (double)c->length) + 12);
    census_free(c);
}
END_TEST

/* Were a face missed or misread, the two extreme tilings would never meet. */
static bool stop_at_first_tick(void *context, double fraction)
{
    (void)context, (void)fraction;
    return false;
}

START_TEST(coupling_ends_on_damaged_boards)
{
    tc_random random = test_random(90);
    const tc_run run = {.machine = best_machine(), .tick = stop_at_first_tick};
    unsigned drawn = 0;
    for (unsigned round = 0; round < test_rounds(1500); round++) {
        census c = {0};
        random_small_region(&c.task, &random, 0, 9, "");
        ck_assert_int_eq(tc_canvas_new(&c.canvas, &c.task, NULL), TC_OK);
        const tc_status status = sample_dominoes(&c.task, &random, 1, &run, note_drawn, &c);
        ck_assert(status == TC_OK || status == TC_INVALID || status == TC_UNSUPPORTED);
        drawn += status == TC_OK;
        tc_canvas_free(c.canvas);
        tc_task_clear(&c.task);
    }
    ck_assert_uint_gt(drawn, test_rounds(300));
}
END_TEST

/* How often each domino was drawn, on a board too large to list. */
typedef struct tally {
    size_t rows;
    unsigned *uses;
} tally;

static tc_status tally_dominoes(void *context, const tc_placement *placements, size_t count)
{
    const tally *t = context;
    for (size_t i = 0; i < count; i++) {
        const uint64_t *at = placements[i].offset.at;
        t->uses[2 * (at[TC_COL] * t->rows + at[TC_ROW]) + (placements[i].shape == 0)]++;
    }
    return TC_OK;
}

static const struct {
    const char *text;
    unsigned samples;
} larger_boards[] = {
    {"11x14", 3000},
    {"aztec:8", 3000},
    {"9x9 --hole 1,1", 2000},
    {"133x3 --hole 1,1", 1000},
    {"9x9 --hole 5,5", 1000},
    {"13x13 --hole 7,5 --hole 7,6 --hole 7,7 --hole 7,8 --hole 7,9 --hole 7,10 --hole 7,11", 150}};

START_TEST(samples_use_each_domino_as_often_as_they_should)
{
    census *c = census_of(problem_of(larger_boards[_i].text), false);
    const unsigned samples = test_rounds(larger_boards[_i].samples);
    tc_probabilities *exact;
    ck_assert_int_eq(tc_probabilities_find(&exact, c->problem, NULL, NULL), TC_OK);
    tally t = {exact->rows, tc_alloc_zero(2 * exact->rows * exact->cols, sizeof *t.uses)};
    ck_assert_ptr_nonnull(t.uses);
    tc_random random = test_random(100 + (unsigned)_i);
    const tc_run run = {.machine = best_machine()};
    ck_assert_int_eq(sample_dominoes(&c->task, &random, samples, &run, tally_dominoes, &t), TC_OK);
    for (size_t i = 0; i < exact->length; i++) {
        const tc_position *at = &exact->positions[i];
        ck_assert(at->end_row == at->row + !at->horizontal &&
                  at->end_col == at->col + at->horizontal);
        const double p = mpz_get_d(at->tilings) / mpz_get_d(exact->tilings);
        const unsigned uses = t.uses[2 * (at->col * t.rows + at->row) + at->horizontal];
        ck_assert_double_le(fabs(uses - p * samples), 5.5 * sqrt(samples * p * (1 - p)) + 3);
    }
    tc_free(t.uses);
    tc_probabilities_free(exact);
    census_free(c);
}
END_TEST

static const char *const large_boards[] = {"100x101", "aztec:60", "65x41 --hole 1,1",
                                           "21x21 --hole 11,11", "13x14 --wrap klein"};

START_TEST(a_sample_depends_on_the_seed_alone)
{
    census *c = census_of(problem_of(large_boards[_i]), false);
    ck_assert_int_eq(draw(c, 1, 1, test_machine(TC_SIMD_NONE, 1)), TC_OK);
    const uint64_t first = c->last;
    ck_assert_int_eq(draw(c, 1, 1, test_machine(tc_simd_available(), 2)), TC_OK);
    ck_assert_uint_eq(c->last, first);
    ck_assert_int_eq(draw(c, 2, 1, best_machine()), TC_OK);
    ck_assert_uint_ne(c->last, first);
    census_free(c);
}
END_TEST

START_TEST(the_sampler_declines_or_finds_no_tilings)
{
    static const struct {
        const char *text;
        tc_status status;
    } cases[] = {{"3x3", TC_INVALID},
                 {"8x8 --hole 1,1 --hole 8,8", TC_INVALID},
                 {"13x13 --wrap torus", TC_INVALID},
                 {"6x6 --tiles L3", TC_UNSUPPORTED},
                 {"4x40 --wrap mobius", TC_UNSUPPORTED},
                 {"10000x10000", TC_LIMIT}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tc_task task;
        test_task(&task, "%s", cases[i].text);
        tc_random random = test_random(0);
        const tc_run run = {.machine = best_machine()};
        ck_assert_int_eq(sample_dominoes(&task, &random, 1, &run, NULL, NULL), cases[i].status);
        tc_task_clear(&task);
    }
}
END_TEST

static const char *const listed_boards[] = {"4x5",
                                            "5x5 --hole 3,3",
                                            "AVVA\nVAAV\n",
                                            "4x3 --wrap cylinder",
                                            "3x2 --wrap cylinder",
                                            "2x2 --wrap torus",
                                            "4x4 --wrap torus",
                                            "4x4 --wrap torus --hole 1,1 --hole 2,3",
                                            "4x4 --wrap torus --hole 1,1 --hole 1,4",
                                            "3x5 --wrap torus --hole 2,2",
                                            "4x1 --wrap mobius",
                                            "4x4 --wrap mobius",
                                            "4x3 --wrap klein",
                                            "4x4 --wrap klein --hole 1,1 --hole 3,3"};

static uint64_t hash_ranked(census *c, const tc_ranking *ranking, size_t rank, const tc_run *run)
{
    uint8_t partner[MOST_CELLS];
    tc_placement placements[MOST_CELLS];
    mpz_t big_rank;
    mpz_init_set_ui(big_rank, rank);
    ck_assert_int_eq(tc_ranking_find(partner, ranking, big_rank, run), TC_OK);
    mpz_clear(big_rank);
    size_t count = 0;
    for (size_t cell = 0; cell < tc_board_volume(&c->task.board); cell++)
        if (partner[cell] < 2)
            placements[count++] = tc_domino_at(&c->task, cell, partner[cell]);
    ck_assert_int_eq(note_drawn(c, placements, count), TC_OK);
    return c->last;
}

START_TEST(ranks_follow_the_listing)
{
    census *c = census_of(problem_of(listed_boards[_i]), true);
    const tc_run run = {.machine = machine_for_round((unsigned)_i)};
    tc_domino_graph graph;
    tc_ranking ranking;
    ck_assert_int_eq(tc_domino_graph_init(&graph, &c->task, NULL), TC_OK);
    ck_assert_int_eq(tc_ranking_init(&ranking, &graph, &c->task, &run), TC_OK);
    ck_assert(mpz_cmp_ui(ranking.total, c->length) == 0);
    for (size_t rank = 0; rank < c->length; rank++)
        ck_assert_uint_eq(hash_ranked(c, &ranking, rank, &run), c->hashes[rank]);
    tc_ranking_clear(&ranking);
    tc_domino_graph_clear(&graph);
    census_free(c);
}
END_TEST

/* The backtracker reaches the first tilings of a board that is wide enough for the engine. */
START_TEST(unranking_agrees_with_the_start_of_the_listing)
{
    census *c = census_of(problem_of("13x14 --hole 1,1 --hole 2,1"), false);
    ck_assert_int_eq(tc_list(c->problem, NULL, 100, NULL, note_listed, c, NULL), TC_OK);
    const tc_run run = {.machine = best_machine()};
    mpz_t rank;
    mpz_init(rank);
    for (size_t i = 0; i < 100; i += 33) {
        mpz_set_ui(rank, i);
        ck_assert_int_eq(tc_determinant_engine.unrank(&c->task, rank, &run, note_drawn, c), TC_OK);
        ck_assert_uint_eq(c->last, c->hashes[i]);
    }
    count_by(rank, &tc_determinant_engine, &c->task, run.machine);
    ck_assert_int_eq(tc_determinant_engine.unrank(&c->task, rank, &run, note_drawn, c), TC_INVALID);
    mpz_clear(rank);
    census_free(c);
}
END_TEST

static tc_status compare_use(void *context, const tc_placement *piece, mpz_ptr tilings)
{
    census *c = context;
    const bool horizontal = c->task.tiles.tiles[0].shapes[piece->shape].extent[TC_COL] == 2;
    ck_assert(mpz_cmp_ui(tilings,
                         c->uses[tc_board_index(&c->task.board, piece->offset)][horizontal]) == 0);
    c->last++;
    return TC_OK;
}

START_TEST(positions_are_counted_as_in_the_listing)
{
    census *c = census_of(problem_of(listed_boards[_i]), true);
    for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++) {
        mpz_t total;
        mpz_init(total);
        c->last = 0;
        const tc_run run = {.machine = test_machine(simd, 1)};
        ck_assert_int_eq(tc_determinant_engine.uses(total, &c->task, &run, compare_use, c), TC_OK);
        ck_assert(mpz_cmp_ui(total, c->length) == 0);
        ck_assert_uint_gt(c->last, 0);
        mpz_clear(total);
    }
    census_free(c);
}
END_TEST

/* This board is large enough for several batches of primes, on two threads. */
START_TEST(a_position_counts_the_tilings_of_what_it_leaves)
{
    tc_problem *problem = problem_of("37x37 --hole 19,19");
    tc_options *options = tc_options_new();
    tc_options_set_threads(options, 2);
    tc_probabilities *found;
    ck_assert_int_eq(tc_probabilities_find(&found, problem, options, NULL), TC_OK);
    tc_random random = test_random(200);
    mpz_t count;
    mpz_init(count);
    for (unsigned round = 0; round < test_rounds(10); round++) {
        const tc_position *at = &found->positions[tc_random_below(&random, found->length)];
        tc_task rest;
        test_task(&rest, "37x37 --hole 19,19 --hole %zu,%zu --hole %zu,%zu", at->row + 1,
                  at->col + 1, at->row + 2 - at->horizontal, at->col + 1 + at->horizontal);
        count_by(count, &tc_determinant_engine, &rest, best_machine());
        ck_assert(mpz_cmp(count, at->tilings) == 0);
        tc_task_clear(&rest);
    }
    mpz_clear(count);
    tc_probabilities_free(found);
    tc_options_free(options);
    tc_problem_free(problem);
}
END_TEST

START_TEST(probabilities_are_refused_with_the_cause)
{
    static const struct {
        const char *text, *cause;
        tc_status status;
    } cases[] = {{"3x3", "has no tilings", TC_INVALID},
                 {"6x6 --hole 1,2 --hole 2,1 --hole 3,3 --hole 4,4", "has no tilings", TC_INVALID},
                 {"6x6 --tiles L3", "only for dominoes", TC_INVALID},
                 {"6x6 --mod 7", "--mod", TC_INVALID},
                 {"6x6 --fault-free", "--fault-free", TC_INVALID},
                 {"2nx2n", "one board", TC_INVALID},
                 {"10^6x10^6", "the limit is", TC_LIMIT}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tc_problem *problem = problem_of(cases[i].text);
        tc_probabilities *found;
        tc_error error;
        ck_assert_int_eq(tc_probabilities_find(&found, problem, NULL, &error), cases[i].status);
        ck_assert_ptr_nonnull(strstr(error.message, cases[i].cause));
        tc_problem_free(problem);
    }
}
END_TEST

static tc_status keep_text(void *context, const char *bytes, size_t length)
{
    tc_buffer_add(context, bytes, length);
    return TC_OK;
}

START_TEST(probabilities_are_written_as_reduced_fractions)
{
    static const struct {
        tc_format format;
        const char *part;
    } cases[] = {
        {TC_FORMAT_PLAIN, "1 1 horizontal 1/2 0.500000000000\n1 1 vertical 1/2 0.500000000000\n"},
        {TC_FORMAT_CSV, "row,col,direction,numerator,denominator,probability\n1,1,horizontal,1,2,"},
        {TC_FORMAT_TSV, "\n1\t2\thorizontal\t1\t6\t0.166666666667\n"},
        {TC_FORMAT_JSON, "\n{\"row\":1,\"col\":2,\"direction\":\"vertical\",\"numerator\":\"1\","
                         "\"denominator\":\"3\",\"probability\":0.333333333333}\n"},
        {TC_FORMAT_SVG, "<path fill=\"#21918c\" d=\"M50 50l50 -36 50 36 -50 36z\"/>"}};
    tc_problem *problem = problem_of("4x4");
    tc_probabilities *found;
    ck_assert_int_eq(tc_probabilities_find(&found, problem, NULL, NULL), TC_OK);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tc_buffer text = {0};
        ck_assert_int_eq(tc_probabilities_report(found, cases[i].format, keep_text, &text, NULL),
                         TC_OK);
        ck_assert_ptr_nonnull(strstr(text.text, cases[i].part));
        tc_buffer_clear(&text);
    }
    ck_assert_int_eq(tc_probabilities_report(found, TC_FORMAT_BFILE, keep_text, NULL, NULL),
                     TC_INVALID);
    tc_probabilities_free(found);
    tc_problem_free(problem);
}
END_TEST

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

Suite *test_suite(void)
{
    Suite *suite = suite_create("domino samples and probabilities");
    TCase *samples = tcase_create("samples"), *probabilities = tcase_create("probabilities");
    tcase_add_loop_test(samples, samples_are_uniform, 0, LENGTH(small_boards));
    tcase_add_loop_test(samples, samples_use_each_domino_as_often_as_they_should, 0,
                        LENGTH(larger_boards));
    tcase_add_loop_test(samples, a_sample_depends_on_the_seed_alone, 0, LENGTH(large_boards));
    tcase_add_test(samples, coupling_ends_on_damaged_boards);
    tcase_add_test(samples, unranking_agrees_with_the_start_of_the_listing);
    tcase_add_test(samples, the_sampler_declines_or_finds_no_tilings);
    tcase_add_loop_test(samples, ranks_follow_the_listing, 0, LENGTH(listed_boards));
    tcase_add_loop_test(probabilities, positions_are_counted_as_in_the_listing, 0,
                        LENGTH(listed_boards));
    tcase_add_test(probabilities, a_position_counts_the_tilings_of_what_it_leaves);
    tcase_add_test(probabilities, probabilities_are_refused_with_the_cause);
    tcase_add_test(probabilities, probabilities_are_written_as_reduced_fractions);
    suite_add_tcase(suite, samples);
    suite_add_tcase(suite, probabilities);
    return suite;
}
