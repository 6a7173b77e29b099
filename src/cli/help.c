/* --help, from the tables of commands and options. */
#include "cli/cli.h"

enum { COMMON = -1 };

/* An option that count lacks is much of the point of the command that has it. */
static int heading_of(const tc_option *option, const tc_command *command)
{
    if (option->is_common || (command && tc_option_check(option, "count", NULL) != TC_OK))
        return COMMON;
    return (int)(option->group == TC_OF_RUN ? TC_OF_JOB : option->group);
}

static void print_options(const tc_command *command, int heading, const char *title)
{
    const tc_option *option;
    for (size_t i = 0; (option = tc_option_at(i)); i++) {
        if (!option->help || heading_of(option, command) != heading ||
            (command && tc_option_check(option, command->name, NULL) != TC_OK))
            continue;
        if (title)
            cli_print("\n%s:\n", title);
        title = NULL;
        cli_print("  --%s %-*s %s\n", option->name, 19 - (int)strlen(option->name),
                  option->argument ? option->argument : "", option->help);
    }
}

static void print_overview(void)
{
    cli_print("Usage: tilecount [COMMAND] ARGUMENTS [OPTIONS]\n"
              "Counts the tilings of a board exactly. The default tile is the domino.\n\n"
              "Commands:\n");
    for (const tc_command *const *command = tc_commands; *command; command++)
        cli_print("  %-14s %s\n", (*command)->name, (*command)->summary);
    cli_print("\nA board is MxN, AxBxC, aztec:N, hexagon:N or triangle:N. A family has sizes in\n"
              "n, as 3x2n has, or is an OEIS id. Numbers may be written 1e18 or 10^9+7.\n"
              "Formats: plain, csv, tsv, json, bfile, oeis, markdown, latex, svg, lines.\n");
    print_options(NULL, COMMON, "Common options");
    cli_print("\nExamples:\n"
              "  tilecount 8x8\n"
              "  tilecount 3x10^18 --mod 10^9+7\n"
              "  tilecount 6x10 --tiles pentominoes:1 --up-to-symmetry\n"
              "  tilecount seq 2nx2n 0..44\n"
              "  tilecount sample aztec:20 --seed 7 --format svg\n"
              "\nExit status: 0 done, 1 mismatch, 2 bad input, 3 past a limit, 4 a read or write\n"
              "failed, 5 something could not be checked.\n"
              "For every option see tilecount COMMAND --help, and man tilecount.\n");
}

void cli_help(const tc_command *command)
{
    static const char *const titles[] = {
        [TC_OF_BOARD] = "The board",          [TC_OF_TILES] = "Tiles and rules",
        [TC_OF_ANSWER] = "Statistics",        [TC_OF_JOB] = "How it is counted",
        [TC_OF_OUTPUT] = "How it is printed", [TC_OF_COMMAND] = "Other options"};
    if (!command) {
        print_overview();
        return;
    }
    cli_print("Usage: tilecount %s %s%s[OPTIONS]\n%s", command->name, command->operands,
              *command->operands ? " " : "", command->description);
    if (command->formats)
        cli_print("Formats: %s.\n", command->formats);
    print_options(command, COMMON, "Common options");
    for (int group = TC_OF_BOARD; group <= TC_OF_COMMAND; group++)
        print_options(command, group, titles[group]);
    cli_print("\nExamples:\n%s", command->examples);
}
