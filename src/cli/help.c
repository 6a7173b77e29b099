/* --help and --version, from the tables of commands and options. */
#include <stdio.h>

#include "cli/cli.h"
#include "cli/output.h"

static void print_options(unsigned commands)
{
    tc_cli_print("\nOptions:\n");
    for (const tc_cli_option *option = tc_cli_options; option < tc_cli_options + OPTION_COUNT;
         option++) {
        char form[48];
        snprintf(form, sizeof form, "--%s %s", option->name,
                 option->argument ? option->argument : "");
        if (commands ? option->commands & commands : option->is_common)
            tc_cli_print("  %-22s %s\n", form, option->help);
    }
}

static void print_overview(void)
{
    tc_cli_print("Usage: tilecount [COMMAND] ARGUMENTS [OPTIONS]\n"
                 "Counts the tilings of a board exactly.\n\nCommands:\n");
    for (const tc_command *const *command = tc_commands; *command; command++)
        tc_cli_print("  %-14s %s\n", (*command)->name, (*command)->summary);
    tc_cli_print(
        "\nA board is MxN, AxBxC, aztec:N, hexagon:N or triangle:N. A family has sizes in\n"
        "n, as 3x2n has, or is an OEIS id. Numbers may be written 1e18 or 10^9+7.\n"
        "Formats: plain, csv, tsv, json, bfile, oeis, markdown, latex, svg.\n");
    print_options(0);
    tc_cli_print("\nExamples:\n"
                 "  tilecount 8x8\n"
                 "  tilecount 3x10^18 --mod 10^9+7\n"
                 "  tilecount 6x10 --tiles pentominoes:1 --up-to-symmetry\n"
                 "  tilecount seq 2nx2n 0..44\n"
                 "  tilecount sample aztec:20 --seed 7 --format svg\n");
    tc_cli_print(
        "\nExit status: 0 done, 1 mismatch, 2 bad input, 3 past a limit, 4 a read or write\n"
        "failed, 5 something could not be checked.\n"
        "For every option see tilecount COMMAND --help, and man tilecount.\n");
}

tc_status tc_cli_help(const tc_invocation *invocation)
{
    const tc_command *command = invocation->command;
    if (!invocation->command_named) {
        print_overview();
        return TC_OK;
    }
    tc_cli_print("Usage: tilecount %s %s%s[OPTIONS]\n%s", command->name, command->operands,
                 *command->operands ? " " : "", command->description);
    print_options(command->bit);
    tc_cli_print("\nExamples:\n%s", command->examples);
    return TC_OK;
}

tc_status tc_cli_version(void)
{
    tc_cli_print("tilecount %s\nGMP %s\nvector kernel: %s\n", tc_version(), gmp_version,
                 tc_kernel());
    return TC_OK;
}
