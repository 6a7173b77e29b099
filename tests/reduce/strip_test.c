/* A strip's transfer matrix, against counts of single boards that know nothing of it. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "reduce/reductions.h"
#include "reduce/strip/strip.h"
#include "support/requests.h"

#define PICK(random, choices)                                                                      \
    (choices)[tc_random_below(random, sizeof(choices) / sizeof *(choices))]

typedef struct kind_of_strip {
    const char *boards[8], *tiles[11], *shapes[14];
} kind_of_strip;

static const kind_of_strip kinds[] = {
    {{"1xn", "2xn", "3xn", "2x2n+1", "3xn+2", "2x3n"},
     {"domino", "1x1,domino", "domino,L3", "squares", "1x1,1x3", "1x1:1..2,domino", "1x1,L3:fixed",
      "domino,2x2:2..2,1x1", "1x1,@{#.#}", "bars", "rectangles"},
     {"--wrap cylinder", "--wrap torus", "--wrap mobius", "--wrap klein", "--hole 1,1",
      "--hole 1,n", "--hole 1,2 --hole 1,n-1", "--where r>1||c%2==0", "--where r+c>3",
      "--where c%3>0", "--where c>2"}},
    {{"2x2n+1", "1x4n", "2x4n+1"},
     {"domino", "1x1,domino", "1x1,2x2"},
     {"--hole 1,n+1", "--hole 1,n --hole 1,2n", "--hole 1,n+1 --hole 1,1"}},
    {{"nx1", "nx2", "2n+1x2", "nx3"},
     {"domino", "1x1,domino", "domino,L3", "1x1,L3:fixed"},
     {"--wrap cylinder", "--wrap torus", "--wrap mobius", "--wrap klein", "--hole n,1",
      "--where r%2==0||c>1"}},
    {{"2x2xn", "2xnx1", "nx2x2"}, {"domino", "1x1x1,2x2x1", "domino,1x1x1:0..1"}, {"--hole 1,1,1"}},
    {{"1xn --lattice triangular", "2xn --lattice triangular", "nx2 --lattice triangular",
      "2xn --lattice hexagonal", "nx2 --lattice hexagonal", "3xn --lattice hexagonal"},
     {"domino", "monomino,domino", "monomino,triangle(2)", "monomino,bar(3)"},
     {"--where r>1||c%4>1", "--hole 1,3", "--hole 2,1"}},
    {{"--graph graph6:Bw --layers n", "--graph graph6:C{ --layers n+1"},
     {"domino", "monomino,domino"},
     {"--wrap cylinder"}}};

static const char *const rules[] = {"--up-to-symmetry",
                                    "--up-to-symmetry",
                                    "--up-to-symmetry=rotations",
                                    "--symmetric left-right",
                                    "--symmetric top-bottom",
                                    "--symmetric half-turn",
                                    "--fault-free",
                                    "--fault-free=vertical",
                                    "--fault-free=horizontal",
                                    "--tatami",
                                    "--maximal",
                                    "--weight 2",
                                    "--weight 3-10^30*(r%2)",
                                    "--weight 1+c%2",
                                    "--weight (r+c)%3",
                                    "--weight 1-2*(l%2)*h",
                                    "--weight 1+(c<3)"};

static const char *const tallies[] = {"",
                                      "",
                                      "",
                                      "--by pieces",
                                      "--by h-2",
                                      "--by c%2",
                                      "--by crossings",
                                      "--by pieces --by w>1",
                                      "--total pieces",
                                      "--total r-2",
                                      "--min pieces",
                                      "--at-max h",
                                      "--at-min crossings"};

static const char *const moduli[] = {"",           "",          "", "--mod 2", "--mod 10^9+7",
                                     "--mod 6^30", "--mod 6^20"};

static const char *pick_given(tc_random *random, const char *const *choices, size_t most)
{
    while (!choices[most - 1])
        most--;
    return choices[tc_random_below(random, most)];
}
#define PICK_GIVEN(random, choices) pick_given(random, choices, sizeof(choices) / sizeof *(choices))

/* NULL where the options do not go together. */
static tc_problem *random_family(char line[static 300], tc_random *random, bool is_exact)
{
    const kind_of_strip *kind = tc_random_below(random, 3) ? &PICK(random, kinds) : kinds;
    const char *words[8] = {PICK_GIVEN(random, kind->boards), PICK_GIVEN(random, kind->tiles)};
    for (size_t i = 2; i < 6; i++)
        words[i] = tc_random_below(random, 3 + i % 2) > 1 - (i % 2) ? ""
                   : i < 4 ? PICK_GIVEN(random, kind->shapes)
                           : PICK(random, rules);
    words[6] = PICK(random, tallies);
    words[7] = is_exact ? "" : PICK(random, moduli);
    snprintf(line, 300, "%s --tiles %s %s %s %s %s %s %s", words[0], words[1], words[2], words[3],
             words[4], words[5], words[6], words[7]);
    tc_problem *family;
    return tc_problem_parse(&family, line, NULL) == TC_OK ? family : NULL;
}

typedef struct fixture {
    tc_error error;
    atomic_bool cancelled;
    tc_work work, direct;
    tc_run run;
} fixture;

static void set_up(fixture *it)
{
    it->work = tc_work_start(NULL, tc_reductions, &it->cancelled, &it->error);
    it->work.machine.threads = 1;
    it->direct = it->work;
    it->direct.barred.reductions = tc_reduction_row(&it->work, &tc_strip_reduction);
    it->run = tc_work_run(&it->work);
}

static void assert_is_count(const tc_integers *found, const tc_task *task, mpz_srcptr modulus,
                            fixture *it, const char *line, uint64_t n)
{
    tc_integers expected;
    ck_assert_int_eq(tc_integers_init(&expected, found->length, NULL), TC_OK);
    ck_assert_msg(tc_evaluate(expected.values, task, modulus, &it->direct) == TC_OK, "%s: %s", line,
                  it->error.message);
    for (size_t k = 0; k < found->length; k++)
        if (mpz_cmp(found->values + k, expected.values + k) != 0)
            ck_abort_msg("%s at n = %" PRIu64 ", value %zu", line, n, k);
    tc_integers_clear(&expected);
}

/* Only a matrix that is too large, or a board that lacks cells or the symmetry, is an excuse. */
static bool is_prepared(tc_strip_counter *counter, uint64_t first, uint64_t count, fixture *it,
                        const char *line)
{
    tc_cost cost;
    mpz_t n;
    mpz_init_set_ui(n, first);
    const tc_status status = tc_strip_prepare(&cost, counter, (tc_strip_terms){n, 1, count},
                                              first < 1000 ? 0.002 : 1, &it->work);
    mpz_clear(n);
    ck_assert_msg(status == TC_OK || status == TC_INVALID || strstr(it->error.message, "matrix") ||
                      strstr(it->error.message, "cells do not go on") ||
                      strstr(it->error.message, "does not have that symmetry"),
                  "%s: %s", line, it->error.message);
    return status == TC_OK;
}

static void compare_term(tc_strip_counter *counter, uint64_t n, const tc_task *task, fixture *it,
                         const char *line)
{
    tc_integers found;
    mpz_t index;
    mpz_init_set_ui(index, n);
    ck_assert_int_eq(tc_integers_init(&found, tc_task_width(task), NULL), TC_OK);
    ck_assert_msg(tc_strip_count(found.values, counter, index, task, &it->work) == TC_OK, "%s: %s",
                  line, it->error.message);
    assert_is_count(&found, task, counter->modulus, it, line, n);
    tc_integers_clear(&found);
    mpz_clear(index);
}

/* The same board, taken by itself. */
static void compare_as_task(const tc_task *task, mpz_srcptr modulus, fixture *it, const char *line)
{
    tc_strip_counter counter = {.modulus = modulus};
    mpz_t n;
    mpz_init(n);
    if (tc_strip_of_task(&counter.strip, n, task, &it->error) == TC_OK &&
        mpz_cmp_ui(n, counter.strip.from) >= 0 && is_prepared(&counter, mpz_get_ui(n), 1, it, line))
        compare_term(&counter, mpz_get_ui(n), task, it, line);
    mpz_clear(n);
    tc_strip_counter_clear(&counter);
}

/* The head of each makes a start vector of several digits, with signs in the last. */
START_TEST(a_heavy_start_vector_keeps_its_digits)
{
    static const char *const lines[] = {
        "4xn --tiles 1x1,domino --where c>30||r>1", "3xn --tiles domino,L3 --hole 2,40 --total L3",
        "3xn --tiles 1x1,domino --hole 2,40 --mod 10^9+7",
        "3xn --tiles 1x1,domino --hole 2,60 --mod 10^30+57",
        "3xn --tiles 1x1,domino --hole 2,40 --weight horizontal:-3"};
    fixture it;
    set_up(&it);
    tc_problem *family;
    ck_assert_int_eq(tc_problem_parse(&family, lines[_i], NULL), TC_OK);
    tc_strip_counter counter = {.modulus = tc_problem_modulus(family)};
    ck_assert_int_eq(tc_strip_of_family(&counter.strip, family, (tc_task_choice){0}, &it.run),
                     TC_OK);
    ck_assert(is_prepared(&counter, counter.strip.from, 4, &it, lines[_i]));
    for (uint64_t n = counter.strip.from; n < counter.strip.from + 4; n++) {
        tc_task task;
        ck_assert_int_eq(tc_make_task(&task, family, (tc_task_choice){n}, &it.run), TC_OK);
        compare_term(&counter, n, &task, &it, lines[_i]);
        tc_task_clear(&task);
    }
    ck_assert_uint_gt(counter.phases->sum.summands->powers.digits.start.output_count, 1);
    tc_strip_counter_clear(&counter);
    tc_problem_free(family);
}
END_TEST

START_TEST(the_matrix_gives_the_count_of_each_board)
{
    tc_random random = test_random(1 + (uint64_t)_i);
    unsigned compared = 0;
    char line[300];
    fixture it;
    set_up(&it);
    setenv(
        "TILECOUNT_THRESHOLDS",
        (const char *[]){"", "dense_arcs=0,sieved_states=0", "digit_steps=0,sieved_states=0"}[_i],
        1);
    for (unsigned round = 0; round < test_rounds(200); round++) {
        tc_problem *family = random_family(line, &random, false);
        tc_strip_counter counter = {.modulus = family ? tc_problem_modulus(family) : NULL};
        const tc_strip *strip = &counter.strip;
        const uint64_t count = 14;
        if (family &&
            tc_strip_of_family(&counter.strip, family, (tc_task_choice){0}, &it.run) == TC_OK &&
            is_prepared(&counter, strip->from, count, &it, line)) {
            compared++;
            for (uint64_t i = 0; i < count; i += i < 3 ? 1 : 5) {
                tc_task task;
                ck_assert_int_eq(
                    tc_make_task(&task, family, (tc_task_choice){strip->from + i}, &it.run), TC_OK);
                compare_term(&counter, strip->from + i, &task, &it, line);
                if (i + 1 == count)
                    compare_as_task(&task, counter.modulus, &it, line);
                tc_task_clear(&task);
            }
        }
        tc_strip_counter_clear(&counter);
        tc_problem_free(family);
    }
    unsetenv("TILECOUNT_THRESHOLDS");
    ck_assert_uint_ge(compared, test_rounds(200) / 3);
}
END_TEST

/* These pass several blocks of digits, and some are negative. */
START_TEST(every_kernel_takes_the_same_steps)
{
    static const char *const lines[] = {"5xn --tiles 1x1,domino,L3",
                                        "3xn --tiles 1x1,2x2 --weight -7",
                                        "4xn --tiles 1x1,L3 --total h-2 --mod 3^500",
                                        "3xn --tiles squares --up-to-symmetry --mod 2^64",
                                        "7xn --tiles 1x1,L3 --weight 1-2*(r%2) --mod 10^9",
                                        "6xn --tiles tetrominoes,1x1:4",
                                        "6xn --tiles 1x1,domino --weight (r+c)%7-9 --mod 2^63-25",
                                        "8xn --tiles 1x1,domino --where (r+2*c)%7!=0 --mod 1000"};
    fixture it;
    set_up(&it);
    unsetenv("TILECOUNT_THRESHOLDS");
    tc_problem *family = make_problem("%s", lines[_i]);
    for (int simd = (int)it.work.machine.simd; simd >= TC_SIMD_NONE; simd--) {
        tc_strip_counter counter = {.modulus = tc_problem_modulus(family)};
        tc_task task;
        it.work.machine.simd = (tc_simd)simd;
        it.work.machine.threads = 1 + (unsigned)simd;
        ck_assert_int_eq(tc_strip_of_family(&counter.strip, family, (tc_task_choice){0}, &it.run),
                         TC_OK);
        ck_assert(is_prepared(&counter, 1000, 7, &it, lines[_i]));
        for (uint64_t i = 0; i < counter.strip.period; i++) {
            const tc_matrix *matrix = &counter.phases[i].sum.summands->matrix;
            ck_assert(matrix->radix || tc_steps_on_words(matrix, counter.modulus));
            counter.phases[i].by_recurrence = false;
        }
        ck_assert_int_eq(tc_make_task(&task, family, (tc_task_choice){1001}, &it.run), TC_OK);
        compare_term(&counter, 1001, &task, &it, lines[_i]);
        tc_task_clear(&task);
        tc_strip_counter_clear(&counter);
    }
    tc_problem_free(family);
}
END_TEST

/* The value at y = 3 of entry `index` of a list, over 3^least. */
static void entry_at(mpz_t value, const tc_recurrence *found, const tc_integers *list, size_t index)
{
    mpz_set_ui(value, 0);
    for (size_t j = found->width; (index + 1) * found->width <= list->length && j-- > 0;) {
        mpz_mul_ui(value, value, 3);
        mpz_add(value, value, list->values + index * found->width + j);
    }
}

/* The count at n with y = 3, times 3^LIFT, which no statistic here outweighs. */
enum { LIFT = 2000 };
static void count_at(mpz_t value, const tc_problem *family, uint64_t n, fixture *it)
{
    tc_task task;
    tc_integers values;
    ck_assert_int_eq(tc_make_task(&task, family, (tc_task_choice){n}, &it->run), TC_OK);
    ck_assert_int_eq(tc_integers_init(&values, tc_task_width(&task), NULL), TC_OK);
    ck_assert_int_eq(tc_evaluate(values.values, &task, NULL, &it->direct), TC_OK);
    const int64_t least = task.tally == TC_TALLY_SPLIT ? tc_task_range(&task, 0).least : 0;
    for (size_t j = values.length; j-- > 1;)
        mpz_addmul_ui(values.values + j - 1, values.values + j, 3);
    mpz_ui_pow_ui(value, 3, (unsigned long)(LIFT + least));
    mpz_mul(value, value, values.values);
    tc_integers_clear(&values);
    tc_task_clear(&task);
}

/* The denominator times the series is the numerator, some way past the terms that are given. */
static void assert_generates(const tc_recurrence *found, const tc_problem *family, fixture *it,
                             const char *line)
{
    tc_integers room;
    const size_t terms = found->from + 6;
    ck_assert_int_eq(tc_integers_init(&room, terms + 3, NULL), TC_OK);
    mpz_ptr sum = room.values + terms, entry = sum + 1, lift = sum + 2;
    mpz_ui_pow_ui(lift, 3, LIFT);
    for (size_t n = found->offset; n < terms; n++) {
        count_at(room.values + n, family, n, it);
        entry_at(entry, found, &found->numerator, n);
        mpz_mul(sum, entry, lift);
        for (size_t i = 0; i <= n; i++) {
            entry_at(entry, found, &found->denominator, i);
            mpz_submul(sum, entry, room.values + n - i);
        }
        if (mpz_sgn(sum) != 0)
            ck_abort_msg("%s from %" PRIu64 ", at n = %zu", line, found->offset, n);
    }
    tc_integers_clear(&room);
}

START_TEST(the_generating_function_gives_the_count_of_each_board)
{
    tc_random random = test_random(3);
    tc_options *forecast = tc_options_new();
    tc_options_set_explain(forecast, true);
    tc_options_set_memory(forecast, 1 << 22);
    unsigned compared = 0;
    char line[300];
    fixture it;
    set_up(&it);
    for (unsigned round = 0; round < test_rounds(150); round++) {
        tc_problem *family = random_family(line, &random, true);
        tc_recurrence *found = NULL;
        if (family && tc_recurrence_find(&found, family, forecast, NULL) == TC_OK &&
            found->bound < 40) {
            const uint64_t offset = found->offset + 3 * tc_random_below(&random, 2);
            tc_recurrence_free(found);
            const tc_status status =
                tc_recurrence_find_from(&found, family, offset, NULL, &it.error);
            ck_assert_msg(status == TC_OK || status == TC_INVALID, "%s: %s", line,
                          it.error.message);
            compared += status == TC_OK;
            if (status == TC_OK)
                assert_generates(found, family, &it, line);
        }
        tc_recurrence_free(found);
        tc_problem_free(family);
    }
    tc_options_free(forecast);
    ck_assert_uint_ge(compared, test_rounds(150) / 6);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("strip");
    TCase *tests = tcase_create("strip");
    tcase_add_loop_test(tests, the_matrix_gives_the_count_of_each_board, 0, 3);
    tcase_add_loop_test(tests, every_kernel_takes_the_same_steps, 0, 8);
    tcase_add_loop_test(tests, a_heavy_start_vector_keeps_its_digits, 0, 5);
    tcase_add_test(tests, the_generating_function_gives_the_count_of_each_board);
    suite_add_tcase(suite, tests);
    return suite;
}
