/* tilecount sample: exactly uniform random tilings. */
#include <time.h>
#include <unistd.h>

#include "cli/cli.h"

/* Short enough to type again, and different for runs that start together. */
static uint64_t choose_seed(void)
{
    uint64_t seed;
    if (getentropy(&seed, sizeof seed) != 0)
        seed = (uint64_t)time(NULL) * 1000003 + (uint64_t)getpid();
    return seed % UINT64_C(1000000000000);
}

static tc_status run(tc_invocation *invocation)
{
    uint64_t limit = 1, seed = choose_seed();
    TRY(tc_cli_number(invocation, "limit", &limit));
    TRY(tc_cli_number(invocation, "seed", &seed));
    TRY(tc_cli_read_board(invocation));
    tc_gallery gallery;
    TRY(tc_gallery_open(&gallery, invocation, limit));
    if (!tc_cli_option(invocation, "seed"))
        tc_cli_say("seed %" PRIu64 "; give it to --seed for the same tilings", seed);
    return tc_gallery_close(&gallery,
                            tc_sample(invocation->problem, seed, limit, invocation->options,
                                      tc_gallery_add, &gallery, &invocation->error));
}

const tc_command tc_sample_command = {
    .name = "sample",
    .most_operands = SIZE_MAX,
    .operands = "BOARD",
    .summary = "draw exactly uniform random tilings",
    .description = "Draws a tiling, or --limit of them, each exactly uniform among all tilings.\n"
                   "Without --seed it chooses one, and names it on standard error.\n",
    .formats = "plain, lines, json, svg",
    .examples = "  tilecount sample 8x8 --limit 3\n"
                "  tilecount sample aztec:40 --seed 7 --format svg > arctic.svg\n",
    .run = run};
