/* The writers of results, the readers of batches and terms, and verification. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/base.h"
#include "support/support.h"
#include "text/read/terms/terms.h"

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

static tc_status collect(void *context, const char *bytes, size_t length)
{
    ck_assert_msg(bytes[length - 1] == '\n', "a write ends in the middle of a line");
    tc_buffer_add(context, bytes, length);
    return TC_OK;
}

static const char *text_of(const tc_buffer *buffer)
{
    return buffer->text ? buffer->text : "";
}

/* ---- Writers ---- */

/* Results are given as "1;2 0 3;-": jobs between semicolons, and "-" for one that failed. */
static void add_results(tc_writer *writer, const char *label, const char *results)
{
    mpz_t values[4];
    for (const char *at = results; *at; at += *at == ';') {
        tc_result result = {.label = label, .message = "why", .values = values[0]};
        for (char *end; *at && *at != ';' && *at != '-'; at = end)
            mpz_init_set_ui(values[result.length++], strtoul(at, &end, 10));
        result.status = *at == '-' ? TC_INVALID : TC_OK;
        at += *at == '-';
        ck_assert_int_eq(tc_writer_add(writer, &result, NULL), TC_OK);
        for (size_t k = 0; k < result.length; k++)
            mpz_clear(values[k]);
    }
}

static void assert_written(tc_layout layout, const char *label, const char *results,
                           const char *expected)
{
    tc_buffer output = {0};
    tc_writer *writer;
    ck_assert_int_eq(tc_writer_open(&writer, &layout, NULL, NULL, collect, &output, NULL), TC_OK);
    add_results(writer, label, results);
    ck_assert_int_eq(tc_writer_finish(writer, NULL), TC_OK);
    ck_assert_str_eq(text_of(&output), expected);
    tc_writer_free(writer);
    tc_buffer_clear(&output);
}

static const struct {
    tc_request request;
    tc_format format;
    bool split;
    const char *results, *expected;
} layouts[] = {
    {TC_COUNT, TC_FORMAT_PLAIN, false, "36", "36\n"},
    {TC_COUNT, TC_FORMAT_CSV, false, "36", "board,count\n4x4,36\n"},
    {TC_COUNT, TC_FORMAT_JSON, false, "36", "{\"board\":\"4x4\",\"count\":\"36\"}\n"},
    {TC_COUNT, TC_FORMAT_PLAIN, true, "1 0 9", "0 1\n2 9\n"},
    {TC_COUNT, TC_FORMAT_TSV, true, "0 5", "board\tk\tcount\n4x4\t1\t5\n"},
    {TC_SEQUENCE, TC_FORMAT_PLAIN, false, "5;0", "2 5\n3 0\n"},
    {TC_SEQUENCE, TC_FORMAT_OEIS, false, "5;0", "5, 0\n"},
    {TC_SEQUENCE, TC_FORMAT_CSV, false, "5;0", "n,count\n2,5\n3,0\n"},
    {TC_SEQUENCE, TC_FORMAT_BFILE, true, "1;1 0 2", "7 1\n8 1\n9 0\n10 2\n"},
    {TC_SEQUENCE, TC_FORMAT_CSV, true, "1;0 2", "n,k,count\n2,0,1\n3,0,0\n3,1,2\n"},
    {TC_TABLE, TC_FORMAT_PLAIN, false, "1;20;-;4",
     "m\\n      5   6\n  2      1  20\n  3  error   4\n"},
    {TC_TABLE, TC_FORMAT_CSV, false, "1;2;3;4", "m,n,count\n2,5,1\n2,6,2\n3,5,3\n3,6,4\n"},
    {TC_TABLE, TC_FORMAT_BFILE, false, "1;2;3;4", "7 1\n8 2\n9 3\n"},
    {TC_TABLE, TC_FORMAT_OEIS, false, "1;2;-;4", "1, 2\n"},
    {TC_TABLE, TC_FORMAT_PLAIN, true, "0 1;2", "2 5 1 1\n2 6 0 2\n"},
    {TC_TABLE, TC_FORMAT_MARKDOWN, false, "1;2;3;4",
     "| m\\\\n | 5 | 6 |\n| ---: | ---: | ---: |\n| 2 | 1 | 2 |\n| 3 | 3 | 4 |\n"},
    {TC_TABLE, TC_FORMAT_LATEX, false, "1;2;3;4",
     "\\begin{tabular}{rrr}\nm\\textbackslash{}n & 5 & 6 \\\\\n\\hline\n2 & 1 & 2 \\\\\n"
     "3 & 3 & 4 \\\\\n\\end{tabular}\n"},
    {TC_BATCH, TC_FORMAT_PLAIN, false, "1;-;2 0 3", "1\nerror\n2 0 3\n"},
    {TC_BATCH, TC_FORMAT_PLAIN, true, "1 0 1;2", "1 0 1\n2\n"},
    {TC_BATCH, TC_FORMAT_JSON, false, "-",
     "{\"board\":\"4x4\",\"count\":\"error\",\"message\":\"why\"}\n"},
};

START_TEST(each_layout_has_its_form)
{
    const tc_layout layout = {layouts[_i].request, layouts[_i].format, layouts[_i].split,
                              {2, 3, 1},           {5, 6, 1},          7};
    assert_written(layout, "4x4", layouts[_i].results, layouts[_i].expected);
}
END_TEST

START_TEST(a_label_stays_text)
{
    const char *label = "=a,\"b\"\n|_\xff\xc3\x97";
    tc_layout layout = {.request = TC_BATCH, .format = TC_FORMAT_CSV};
    assert_written(layout, label, "1", "board,count\n\"'=a,\"\"b\"\" |_?\xc3\x97\",1\n");
    layout.format = TC_FORMAT_JSON;
    assert_written(layout, label, "1",
                   "{\"board\":\"=a,\\\"b\\\"\\u000a|_?\xc3\x97\",\"count\":\"1\"}\n");
    layout.format = TC_FORMAT_MARKDOWN;
    assert_written(layout, "a|<b>", "1",
                   "| board | count |\n| ---: | ---: |\n| a\\|\\<b\\> | 1 |\n");
    layout.format = TC_FORMAT_LATEX;
    assert_written(layout, "\\x{10^9}%", "1",
                   "\\begin{tabular}{rr}\nboard & count \\\\\n\\hline\n"
                   "\\textbackslash{}x\\{10\\textasciicircum{}9\\}\\% & 1 \\\\\n\\end{tabular}\n");
}
END_TEST

START_TEST(a_recurrence_reads_as_in_an_oeis_entry)
{
    tc_problem *family;
    tc_recurrence *recurrence;
    tc_buffer output = {0};
    ck_assert_int_eq(tc_problem_parse(&family, "4xn", NULL), TC_OK);
    ck_assert_int_eq(tc_recurrence_find(&recurrence, family, NULL, NULL), TC_OK);
    ck_assert_int_eq(
        tc_recurrence_report(recurrence, family, TC_FORMAT_PLAIN, collect, &output, NULL), TC_OK);
    ck_assert_int_eq(
        tc_recurrence_report(recurrence, family, TC_FORMAT_JSON, collect, &output, NULL), TC_OK);
    ck_assert(strstr(text_of(&output), "a(n) = a(n-1) + 5*a(n-2) + a(n-3) - a(n-4) for n >= 4.\n"
                                       "G.f.: (1 - x^2)/(1 - x - 5*x^2 - x^3 + x^4).\n"));
    ck_assert(strstr(text_of(&output), "{\"order\":4,\"signature\":[\"1\",\"5\",\"1\",\"-1\"],"));
    tc_buffer_clear(&output);
    tc_recurrence_free(recurrence);
    tc_problem_free(family);
}
END_TEST

/* ---- Batches ---- */

static tc_status collect_count(void *context, const tc_result *result)
{
    char digits[64] = "error";
    if (result->status == TC_OK)
        gmp_snprintf(digits, sizeof digits, "%Zd", result->values);
    tc_buffer_format(context, "%s ", digits);
    return TC_OK;
}

/* The counts, and then "!" if the file as a whole is at fault. */
static void run_batch(tc_buffer *output, const char *text, const char *columns)
{
    char path[] = "/tmp/tilecount-jobs-XXXXXX";
    const int file = mkstemp(path);
    ck_assert(file >= 0 && write(file, text, strlen(text)) == (ssize_t)strlen(text));
    close(file);
    const tc_setting modulus = {"mod", "100000"};
    tc_batch *batch;
    ck_assert_int_eq(tc_batch_open(&batch, path, columns, &modulus, 1, NULL, NULL), TC_OK);
    unlink(path);
    const tc_job *jobs;
    size_t count;
    tc_status status;
    while ((status = tc_batch_read(batch, &jobs, &count, NULL)) == TC_OK && count)
        ck_assert_int_eq(tc_solve_all(jobs, count, NULL, collect_count, output, NULL), TC_OK);
    tc_buffer_add_text(output, status == TC_OK ? "" : "!");
    tc_batch_free(batch);
}

static const struct {
    const char *text, *columns, *expected;
} batches[] = {
    {"2 10\n10,4\n3;0\n4\t4\n2 x 3\naztec:2", NULL, "89 18061 1 36 3 8 "},
    {"2\n10 4\n\n# a comment\n2 10 # another\n", NULL, "18061 89 "},
    {"3\n10 4\n2 10\n", NULL, "18061 89 !"},
    {"2 2\n3\n", NULL, "2 error "},
    {"\xef\xbb\xbf"
     "Board sizes, 2024;;\r\n;;\r\n\"Rows\";\"COLS\";\r\n\"2\";10,0;\r\n",
     NULL, "89 "},
    {"2.0,1.0E+01,,\n2\xc2\xa0"
     "10\n",
     NULL, "89 89 "},
    {"2;1.000\n2;1,000\n2 2.5\n-2 2\n2x2 2\n2 2 2\n2xn\n", NULL,
     "error error error error error error error "},
    {"2024 results\n2 2\n", NULL, "error 2 "},
    {"m,n\nNaN,4\n2,2\n2,\n2,2,2\n", NULL, "error 2 error error "},
    {"name,mod,n,m\nfirst,7,10,2\nsecond,,10,2\n", NULL, "5 89 "},
    {"m n mod\n2 10 7 --tiles 1x2\n", "m,n,mod", "5 "},
    {"board,tiles\n2x2,\"1x1,2x2\"\n2x2,\n", NULL, "2 2 "},
    {"8x8\n8x8 --mod 7\n2,2,--tiles 1x1,2x2,1x2,\n\"2x2 --tiles '1x1, 1x2'\"\n", NULL,
     "88816 1 8 7 "},
    {"4x4 --method=backtrack --mod 5\n6x6 --tiles L3 --method formula\n4x4 --method\n4x4 --seed "
     "1\n",
     NULL, "1 error error error "},
    {"", NULL, ""},
};

START_TEST(a_batch_reads_as_its_writer_meant)
{
    tc_buffer output = {0};
    run_batch(&output, batches[_i].text, batches[_i].columns);
    ck_assert_str_eq(text_of(&output), batches[_i].expected);
    tc_buffer_clear(&output);
}
END_TEST

START_TEST(a_long_batch_loses_no_job_between_chunks)
{
    tc_buffer text = {0}, expected = {0}, output = {0};
    for (int job = 0; job < 2500; job++) {
        tc_buffer_format(&text, "1 %d\n", job % 3);
        tc_buffer_format(&expected, "%d ", job % 3 != 1);
    }
    run_batch(&output, text_of(&text), NULL);
    ck_assert(strcmp(text_of(&output), text_of(&expected)) == 0);
    tc_buffer_clear(&text);
    tc_buffer_clear(&expected);
    tc_buffer_clear(&output);
}
END_TEST

/* ---- Verification ---- */

/* `output` gets the report, or the error. A NULL family comes from the file. */
static tc_status run_verify(tc_buffer *output, const char *text, const char *family)
{
    tc_error error = {""};
    tc_lines *lines;
    tc_terms *terms = NULL;
    tc_problem *problem = NULL;
    ck_assert_int_eq(tc_lines_from_bytes(&lines, "file", text, strlen(text), NULL), TC_OK);
    tc_status status = tc_terms_scan(&terms, lines, NULL, &error);
    if (status == TC_OK)
        status = tc_problem_parse(&problem, family ? family : tc_terms_id(terms), &error);
    if (status == TC_OK)
        status = tc_verify(terms, problem, NULL, TC_FORMAT_PLAIN, collect, output, NULL);
    tc_buffer_add_text(output, error.message);
    tc_problem_free(problem);
    tc_terms_free(terms);
    tc_lines_free(lines);
    return status;
}

static const struct {
    const char *family, *text;
    tc_status status;
    const char *expected;
} verifications[] = {
    {"3x2n", "# terms\n0 1\n1 3\n2 11", TC_OK, "3x2n, n = 0..2: 3 right\n"},
    {"3x2n", "Title\n\"count\";\"N\"\n11,0;2\n;\n41;3.0\n", TC_OK, "n = 2..3: 2 right\n"},
    {"3x2n", "1,3\n2,11\n", TC_OK, "n = 1..2: 2 right\n"},
    {"3x2n", "1, 3", TC_OK, "n = 0..1: 2 right\n"},
    {"3x2n", "[1, 3,\n11, 41, ...]\n", TC_OK, "n = 0..3: 4 right\n"},
    {"3x2n", "1\n3\n1.1E+01\n", TC_OK, "n = 0..2: 3 right\n"},
    {NULL, "A001835: 1, 1, 3, 11", TC_OK, "A001835, n = 0..3: 4 right\n"},
    {NULL,
     "Showing 1-1 of 1\n%I A004003\n%S A004003 2,36,\n%T A004003 6728\n%N A004003 2 X 2\n"
     "%O A004003 1,2\n",
     TC_OK, "A004003, n = 1..3: 3 right\n"},
    {"A099390", "0, 1, 1, 0, 2, 0", TC_OK, "6 right\n"},
    {"2xn --by horizontal", "1, 1, 1, 0, 1, 1, 0, 2", TC_OK, "8 right\n"},
    {"3x2n --mod 10", "3 41\n4 3\n", TC_OK, "2 right under the modulus\n"},
    {"1xn", "0 1\n1000000000000000000 1\n", TC_OK, "a(1) to a(999999999999999999) are missing"},
    {"3x2n", "0 1\n1 3\n1 3\n", TC_OK, "a(1) is on line 2 and again on line 3"},
    {"3x2n", "1 3\n1 4\n3 42\n", TC_MISMATCH, "a(3) is wrong: expected 41, found 42\n3x2n"},
    {"3x2n", "1, ?, 11", TC_UNCHECKED, "a(1) is unchecked: it is written as ?\n"},
    {"3x2n", "-1 0\n0 1\n", TC_UNCHECKED, "1 right, 1 unchecked\n"},
    {"2nx2n", "1 2\n1000000000 7\n", TC_UNCHECKED, "a(1000000000) is unchecked"},
    {"3x2n", "1 1\n2 3\n3 11\n4 41\n", TC_MISMATCH, "the file's a(n) is the family's a(n-1)"},
    {"3x2n", "3, 11, 41", TC_MISMATCH, "offset is shifted: the file's a(n) is the family's a(n+1)"},
    {"3x2n", "1, 3, 11, 153, 571, 2131", TC_MISMATCH, "shifted from n = 3 on"},
    {"3xn", "1, 3, 11, 41", TC_MISMATCH, "zeros are left out"},
    {"3x2n", "1, 0, 3, 0, 11", TC_MISMATCH, "zeros are put in"},
    {"2nx2n", "7 112202208776036179509248", TC_MISMATCH, "rounded by a double"},
    {"2nx2n", "7 112202208776036180000000", TC_MISMATCH, "rounded by a double"},
    {"2nx2n", "7 112202208776036000000000", TC_MISMATCH, "rounded by a double"},
    {"2nx2n", "5 2.58584E+11", TC_MISMATCH, "rounded by a double"},
    {"2nx2n", "7 112202208776036178000001", TC_MISMATCH, "000001; they first differ at digit 24\n"},
    {"3x2n", "", TC_INVALID, "has no terms"},
    {"3x2n", "version https://git-lfs.github.com/spec/v1\nsize 12\n", TC_INVALID, "Git LFS"},
    {"3x2n", "<!DOCTYPE html>\n404\n", TC_INVALID, "HTML"},
    {"3x2n", "0 1\n1\n", TC_INVALID, "file:2: a number stands alone"},
    {"3x2n", "0 1\n6 2 131\n", TC_INVALID, "file:2: there is a third field"},
    {"3x2n", "0 1\n1 3.5\n", TC_INVALID, "file:2: \"3.5\" is not a term"},
    {"3x2n", "n,count\nNaN,1\n1,3\n", TC_INVALID, "file:2: \"NaN\" is not an index"},
};

START_TEST(verification_finds_each_fault_and_its_cause)
{
    tc_buffer output = {0};
    const tc_status status = run_verify(&output, verifications[_i].text, verifications[_i].family);
    ck_assert_msg(status == verifications[_i].status &&
                      strstr(text_of(&output), verifications[_i].expected),
                  "status %d: %s", (int)status, text_of(&output));
    tc_buffer_clear(&output);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("results");
    TCase *tests = tcase_create("results");
    tcase_add_loop_test(tests, each_layout_has_its_form, 0, LENGTH(layouts));
    tcase_add_test(tests, a_label_stays_text);
    tcase_add_test(tests, a_recurrence_reads_as_in_an_oeis_entry);
    tcase_add_loop_test(tests, a_batch_reads_as_its_writer_meant, 0, LENGTH(batches));
    tcase_add_test(tests, a_long_batch_loses_no_job_between_chunks);
    tcase_add_loop_test(tests, verification_finds_each_fault_and_its_cause, 0,
                        LENGTH(verifications));
    suite_add_tcase(suite, tests);
    return suite;
}
