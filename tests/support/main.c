/* Runs a suite, and gives it seeds and reference files. */
#include "support/support.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Automake's exit status for a test that was skipped. */
enum { EXIT_SKIPPED = 77 };

static bool any_skipped;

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
    if (!file) {
        printf("SKIP %s: %s is absent\n", tcase_name(), path);
        any_skipped = true;
    }
    return file;
}

static void time_out(int signal_number)
{
    (void)signal_number;
    const char *const parts[] = {"FAIL: out of time in ", tcase_name(), "\n"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (parts[i] && write(STDERR_FILENO, parts[i], strlen(parts[i])) < 0)
            break;
    _exit(EXIT_FAILURE);
}

/* Check keeps SIGALRM for itself, and answers it by killing the whole process group. */
static void start_timer(unsigned seconds)
{
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR2};
    timer_t timer;
    if (sigaction(SIGUSR2, &(struct sigaction){.sa_handler = time_out}, NULL) != 0 ||
        timer_create(CLOCK_MONOTONIC, &event, &timer) != 0 ||
        timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = seconds}, NULL) != 0)
        perror("this suite has no time-out");
}

int main(void)
{
    SRunner *runner = srunner_create(test_suite());
    /* Forking does not mix with OpenMP's threads. Check's own time-outs need it, so the suite has
     * a timer instead. */
    srunner_set_fork_status(runner, CK_NOFORK);
    start_timer(test_rounds((unsigned)setting("TILECOUNT_TEST_SECONDS", 600)));
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    if (!failed)
        return any_skipped ? EXIT_SKIPPED : EXIT_SUCCESS;
    printf("TILECOUNT_TEST_SEED=%" PRIu64 "\n", setting("TILECOUNT_TEST_SEED", 1));
    return EXIT_FAILURE;
}
