/* The library under a caller's rounding mode, control groups and cancellation. */
#include <fenv.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/base.h"
#include "support/requests.h"

static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};

static tc_status record_in_mode(void *buffer, const tc_result *result)
{
    ck_assert_int_ne(fegetround(), FE_TONEAREST);
    return record_result(buffer, result);
}

START_TEST(a_rounding_mode_is_kept_and_changes_no_count)
{
    static const char *const lines[] = {
        "1000x1000 --mod 10^9+7", "300x302",   "41x41 --hole 21,21",   "30x30 --wrap torus",
        "9x9 --tiles trominoes",  "hexagon:9", "3x10^18 --mod 10^9+7", "2x10^5 --tiles domino,L3",
        "112x10^18 --mod 2^32-5"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        tc_buffer found = {0}, expected = {0};
        ck_assert_int_eq(fesetround(modes[_i]), 0);
        tc_problem *problem = make_problem("%s", lines[i]);
        ck_assert_int_eq(tc_solve(problem, NULL, record_in_mode, &found, NULL), TC_OK);
        ck_assert_int_eq(fegetround(), modes[_i]);
        fesetround(FE_TONEAREST);
        record_count(&expected, NULL, problem);
        assert_same_record(&found, &expected, lines[i]);
    }
}
END_TEST

static const char *const folders[] = {"proc",
                                      "proc/self",
                                      "sys",
                                      "sys/fs",
                                      "sys/fs/cgroup",
                                      "sys/fs/cgroup/a",
                                      "sys/fs/cgroup/a/b",
                                      "sys/fs/cgroup/cpu",
                                      "sys/fs/cgroup/cpu/a",
                                      "sys/fs/cgroup/memory",
                                      "sys/fs/cgroup/memory/a"};
static const char *const files[][2] = {
    {"sys/fs/cgroup/cpu.max", "max 100000\n"},
    {"sys/fs/cgroup/a/cpu.max", "250000 100000\n"},
    {"sys/fs/cgroup/a/b/cpu.max", "800000 100000\n"},
    {"sys/fs/cgroup/a/memory.max", "9000\n"},
    {"sys/fs/cgroup/a/b/memory.max", "max\n"},
    {"sys/fs/cgroup/a/b/memory.high", "5000\n"},
    {"sys/fs/cgroup/a/b/memory.stat", "anon 1000\nfile 3000\nshmem 500\n"},
    {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
    {"sys/fs/cgroup/cpu/a/cpu.cfs_quota_us", "100000\n"},
    {"sys/fs/cgroup/cpu/a/cpu.cfs_period_us", "50000\n"},
    {"sys/fs/cgroup/memory/a/memory.limit_in_bytes", "7000\n"},
    {"sys/fs/cgroup/memory/a/memory.stat", "total_rss 1000\ntotal_shmem 2000\n"}};

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

START_TEST(the_least_cap_of_a_group_and_its_parents_holds)
{
    char root[] = "cgroups-XXXXXX";
    ck_assert(mkdtemp(root) && chdir(root) == 0);
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        ck_assert_int_eq(mkdir(folders[i], 0700), 0);
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        write_file(files[i][0], files[i][1]);
    write_file("proc/self/cgroup", "0::/a/b\n");
    ck_assert(tc_cgroup_cores(".") == 3 && tc_cgroup_memory_room(".") == 3500);
    write_file("proc/self/cgroup", "5:cpuset:/x\n4:memory:/a\n3:cpu,cpuacct:/a\n");
    ck_assert(tc_cgroup_cores(".") == 2 && tc_cgroup_memory_room(".") == 4000);
    write_file("proc/self/cgroup", "0::/\n");
    ck_assert(tc_cgroup_cores(".") == UINT64_MAX && tc_cgroup_memory_room(".") == UINT64_MAX);
    remove("proc/self/cgroup");
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        remove(files[i][0]);
    for (size_t i = sizeof folders / sizeof *folders; i-- > 0;)
        rmdir(folders[i]);
    ck_assert(chdir("..") == 0 && rmdir(root) == 0);
}
END_TEST

static bool go_until_drawn(void *context, double fraction)
{
    (void)context;
    return fraction < 1;
}

static tc_status expect_no_tiling(void *context, const tc_tiling *tiling)
{
    (void)context, (void)tiling;
    return TC_MISMATCH;
}

START_TEST(a_large_sample_can_be_cancelled_after_its_walks)
{
    tc_options options = *tc_options_or_default(NULL);
    tc_options_set_progress(&options, go_until_drawn, NULL);
    tc_problem *problem = make_problem("2000x2000");
    ck_assert_int_eq(tc_sample(problem, 1, 1, &options, expect_no_tiling, NULL, NULL),
                     TC_CANCELLED);
    tc_problem_free(problem);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("caller");
    TCase *tests = tcase_create("caller");
    tcase_add_loop_test(tests, a_rounding_mode_is_kept_and_changes_no_count, 0, 3);
    tcase_add_test(tests, the_least_cap_of_a_group_and_its_parents_holds);
    tcase_add_test(tests, a_large_sample_can_be_cancelled_after_its_walks);
    suite_add_tcase(suite, tests);
    return suite;
}
