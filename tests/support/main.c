/* Runs a suite, and gives it seeds and reference files. */
#include "support/support.h"

#include <inttypes.h>
#include <stdlib.h>

static uint64_t setting(const char *name, uint64_t otherwise)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

tc_random test_random(uint64_t salt)
{
    return tc_random_seeded(tc_mix(setting("TILECOUNT_TEST_SEED", 1)) + salt);
}

unsigned test_rounds(unsigned base)
{
    return base * (unsigned)setting("TILECOUNT_TEST_ROUNDS", 1);
}

uint64_t test_between(tc_random *random, uint64_t low, uint64_t high)
{
    return low + tc_random_below(random, high - low + 1);
}

tc_machine test_machine(tc_simd simd, unsigned threads)
{
    return (tc_machine){.threads = threads, .memory = (uint64_t)1 << 30, .simd = simd};
}

void test_assert_integer(mpz_srcptr value, const char *decimal)
{
    char found[1500];
    gmp_snprintf(found, sizeof found, "%Zd", value);
    ck_assert_str_eq(found, decimal);
}

FILE *test_open_cases(const char *name)
{
    const char *directory = getenv("TILECOUNT_CASES");
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", directory ? directory : "../shared/cases", name);
    FILE *file = fopen(path, "r");
    if (!file)
        printf("SKIP: %s is absent\n", path);
    return file;
}

int main(void)
{
    SRunner *runner = srunner_create(test_suite());
    /* Forking does not mix with OpenMP's threads. */
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    if (failed)
        printf("TILECOUNT_TEST_SEED=%" PRIu64 "\n", setting("TILECOUNT_TEST_SEED", 1));
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
