/* tilecount selftest: cross-checks the methods and kernels on this machine. */
#include "cli/cli.h"

static void print_line(void *context, const char *message)
{
    (void)context;
    tc_cli_print("%s\n", message);
}

static tc_status run(tc_invocation *invocation)
{
    tc_options_set_notes(invocation->options, print_line, NULL);
    TRY(tc_selftest(invocation->options, &invocation->error));
    print_line(NULL, "selftest passed");
    return TC_OK;
}

const tc_command tc_selftest_command = {
    .name = "selftest",
    .operands = "",
    .summary = "cross-check every method and kernel on this machine",
    .description = "Sets every method and vector kernel against the others, in seconds.\n"
                   "The exit status is 1 if any two disagree.\n",
    .examples = "  tilecount selftest\n",
    .run = run};
