/* Shards, merged in memory, against the whole request; and what a merge must catch. */
#include <string.h>

#include "request/request.h"
#include "support/requests.h"

typedef struct request {
    const char *problem, *method;
    tc_layout layout;
} request;

static void run(tc_buffer *results, const request *what, const tc_options *options)
{
    tc_problem *problem = make_problem("%s", what->problem);
    const tc_layout *layout = &what->layout;
    tc_error error;
    tc_status status;
    if (layout->request == TC_COUNT)
        status = tc_solve(problem, options, record_result, results, &error);
    else if (layout->request == TC_SEQUENCE)
        status = tc_sequence(problem, layout->rows, options, record_result, results, &error);
    else
        status =
            tc_table(problem, layout->rows, layout->cols, options, record_result, results, &error);
    ck_assert_msg(status == TC_OK, "%s: %s", what->problem, error.message);
    tc_problem_free(problem);
}

/* The parts come last first, each with its own number of threads. */
static tc_buffer write_shards(const request *what, uint64_t parts)
{
    tc_buffer files = {0}, ignored = {0};
    for (uint64_t part = parts; part > 0; part--) {
        tc_options options = {.method = what->method, .threads = 1 + (unsigned)(part % 3)};
        ck_assert_int_eq(
            tc_shard_open(&options.shard, part, parts, &what->layout, record_bytes, &files, NULL),
            TC_OK);
        run(&ignored, what, &options);
        ck_assert_int_eq(tc_shard_finish(options.shard, NULL), TC_OK);
        tc_shard_free(options.shard);
    }
    tc_buffer_clear(&ignored);
    return files;
}

static const tc_run unlimited = {.machine = {.threads = 1, .memory = UINT64_MAX}};

static tc_status read_shards(tc_shard_files *set, const tc_buffer *files)
{
    tc_lines *lines;
    ck_assert_int_eq(tc_lines_from_bytes(&lines, "parts", files->text, files->length, NULL), TC_OK);
    const tc_status status = tc_shard_files_read(set, lines, NULL);
    tc_lines_free(lines);
    return status;
}

static tc_status merge(tc_buffer *results, tc_shard_files *set)
{
    tc_layout layout;
    const tc_status status = tc_merge_files(set, NULL, &layout, record_result, results, NULL);
    tc_budget_clear(&set->budget);
    return status;
}

static const request requests[] = {
    {"268x1201", "formula", {.request = TC_COUNT}},
    {"104x104", "formula", {.request = TC_COUNT}},
    {"14x30", "transfer", {.request = TC_COUNT}},
    {"10x12 --tiles monomino,domino", NULL, {.request = TC_COUNT}},
    {"6x8 --tiles trominoes --by L3 --weight L3:2^40", "transfer-indexed", {.request = TC_COUNT}},
    {"31x31 --hole 16,16", NULL, {.request = TC_COUNT}},
    {"8x10^9 --mod 10^9+7", NULL, {.request = TC_COUNT}},
    {"8x8 --up-to-symmetry", NULL, {.request = TC_COUNT}},
    {"7x7", NULL, {.request = TC_COUNT}},
    {"60x60", "transfer", {.request = TC_COUNT}},
    {"2nx2n", NULL, {.request = TC_SEQUENCE, .rows = {0, 20, 1}}},
    {"6xn", NULL, {.request = TC_SEQUENCE, .rows = {0, 300, 1}}},
    {"4xn --tiles tetrominoes", NULL, {.request = TC_SEQUENCE, .rows = {0, 12, 2}}},
    {"A001835", NULL, {.request = TC_SEQUENCE, .rows = {0, 9, 1}}},
    {"", NULL, {.request = TC_TABLE, .rows = {1, 12, 1}, .cols = {0, 14, 2}}},
};

START_TEST(merged_shards_give_the_whole_result)
{
    static const uint64_t counts[] = {1, 3, 25};
    const request *what = &requests[_i];
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        tc_buffer files = write_shards(what, counts[i]), found = {0}, expected = {0};
        tc_shard_files set = {.budget.run = &unlimited};
        ck_assert_int_eq(read_shards(&set, &files), TC_OK);
        ck_assert_int_eq(merge(&found, &set), TC_OK);
        run(&expected, what, &(tc_options){.method = what->method});
        assert_same_record(&found, &expected, what->problem);
        tc_buffer_clear(&files);
    }
}
END_TEST

START_TEST(the_spare_modulus_catches_any_wrong_residue)
{
    tc_buffer files = write_shards(&requests[_i], 2), results = {0};
    size_t tried = 0;
    for (size_t wanted = 0; wanted == tried; wanted++) {
        tc_shard_files set = {.budget.run = &unlimited};
        ck_assert_int_eq(read_shards(&set, &files), TC_OK);
        size_t seen = 0;
        for (size_t i = 0; i < set.record_count; i++)
            if (set.records[i].kind == TC_WINDOW && seen++ == wanted) {
                char *line = set.records[i].fields.next;
                /* The last digit of the last residue: an even one rises, an odd one falls. */
                line[strlen(line) - 1] ^= 1;
                tried++;
            }
        ck_assert_int_eq(merge(&results, &set), tried > wanted ? TC_MISMATCH : TC_OK);
    }
    ck_assert_uint_gt(tried, 0);
    tc_buffer_clear(&files);
    tc_buffer_clear(&results);
}
END_TEST

START_TEST(no_changed_byte_or_lost_end_goes_unnoticed)
{
    tc_buffer files = write_shards(&(request){"20x22", "formula", {.request = TC_COUNT}}, 2);
    for (size_t i = 0; i + 1 < files.length; i++)
        for (int cut = 0; cut < 2; cut++) {
            tc_buffer damaged = files, results = {0};
            files.text[i] ^= (char)(cut ? 0 : 4);
            damaged.length = cut ? i : files.length;
            tc_shard_files set = {.budget.run = &unlimited};
            const tc_status status = read_shards(&set, &damaged);
            if (status == TC_OK)
                ck_assert_int_eq(merge(&results, &set), TC_INVALID);
            else
                tc_budget_clear(&set.budget);
            ck_assert(status == TC_OK || status == TC_INVALID);
            files.text[i] ^= (char)(cut ? 0 : 4);
        }
    tc_buffer_clear(&files);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("shard");
    TCase *tests = tcase_create("shard");
    tcase_add_loop_test(tests, merged_shards_give_the_whole_result, 0,
                        sizeof requests / sizeof *requests);
    tcase_add_loop_test(tests, the_spare_modulus_catches_any_wrong_residue, 0, 6);
    tcase_add_test(tests, no_changed_byte_or_lost_end_goes_unnoticed);
    suite_add_tcase(suite, tests);
    return suite;
}
