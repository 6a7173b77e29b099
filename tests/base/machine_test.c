/* The shares of a machine that several processes get. */
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/base.h"
#include "support/support.h"

#if defined(CPU_COUNT) && defined(_OPENMP)
enum { LAUNCHER_CORES = 12 };

/* Stands in for the system's call, so that the launcher's cores differ from the host's. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): those are reserved. */
int sched_getaffinity(pid_t process, size_t size, cpu_set_t *allowed)
{
    CPU_ZERO_S(size, allowed);
    for (size_t core = 0; core < (process == getppid() ? LAUNCHER_CORES : 1); core++)
        CPU_SET_S(core, size, allowed);
    return 0;
}

START_TEST(processes_divide_the_cores_of_their_launcher)
{
    const uint64_t quota = tc_cgroup_cores("");
    const uint64_t share = (quota < LAUNCHER_CORES ? quota : LAUNCHER_CORES) / 2;
    omp_set_num_threads(64);
    ck_assert_uint_eq(tc_cores_among(2), share ? share : 1);
    ck_assert_uint_eq(tc_cores_among(100), 1);
    omp_set_num_threads(1);
    ck_assert_uint_eq(tc_cores_among(2), 1);
}
END_TEST
#endif

START_TEST(processes_divide_the_memory_but_not_the_cap_on_addresses)
{
    const uint64_t alone = tc_memory_available(1, 1);
    ck_assert_uint_lt(tc_memory_available(1, 1000), alone / 100);

    const uint64_t room = (uint64_t)32 << 20;
    struct rlimit before;
    ck_assert_int_eq(getrlimit(RLIMIT_AS, &before), 0);
    const rlim_t used = 1024 * tc_system_figure("/proc/self", "status", "VmSize:");
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){used + room, before.rlim_max}), 0);
    const uint64_t each = tc_memory_available(1, 4);
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &before), 0);
    ck_assert_uint_gt(each, room / 2);
    ck_assert_uint_le(each, room);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("machine");
    TCase *tests = tcase_create("machine");
#if defined(CPU_COUNT) && defined(_OPENMP)
    tcase_add_test(tests, processes_divide_the_cores_of_their_launcher);
#endif
    tcase_add_test(tests, processes_divide_the_memory_but_not_the_cap_on_addresses);
    suite_add_tcase(suite, tests);
    return suite;
}
