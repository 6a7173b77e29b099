/* What the parts of the tilecount command share. */
#ifndef TC_CLI_CLI_H
#define TC_CLI_CLI_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tilecount.h"

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const tc_status tried_ = (call);                                                           \
        if (tried_ != TC_OK)                                                                       \
            return tried_;                                                                         \
    } while (0)

/* ---- One run of a command: invoke.c and configure.c ---- */

enum { MAX_WITNESSES = 16 };

/* It owns all that a command opens, and frees that at the end. */
typedef struct tc_cli {
    const struct tc_command *command;
    tc_arguments *line; /* its operands leave out the command's name */
    tc_problem *problem;
    tc_options *options;
    tc_cluster cluster;
    tc_layout layout;
    tc_error error;

    tc_batch *batch;
    tc_graphs *graphs;
    tc_terms *terms;
    tc_writer *writer;
    tc_shard *shard;
    tc_sheet *sheet;
    tc_recurrence *recurrence;
    tc_probabilities *probabilities;
    mpz_t count, start;

    /* What has come to the callbacks so far. */
    uint64_t results, confirmed, drawn;
    tc_status verdict; /* the gravest status of any job */
    tc_status stopped; /* what a callback stopped the run with */
    tc_error failure;  /* and why; empty if that has been said */
    bool printed;      /* the writer has had a result */
    bool keeps_rows;
    const char *row; /* what then precedes the count in hand */
    struct {
        char name[160];
        uint64_t results;
    } witnesses[MAX_WITNESSES]; /* the methods that took part in --check */
} tc_cli;

typedef struct tc_command {
    const char *name;
    size_t least_operands, most_operands; /* 0 is any number, unless `operands` is empty */
    bool reads_files;                     /* that its operands name */
    const char *operands, *summary, *description, *formats, *examples;
    /* Any message is left in its error; an empty one has been printed already. */
    tc_status (*run)(tc_cli *cli);
} tc_command;

extern const tc_command tc_count_command, tc_list_command, tc_placements_command, tc_seq_command,
    tc_table_command, tc_batch_command, tc_verify_command, tc_catalogue_command,
    tc_recurrence_command, tc_probabilities_command, tc_sample_command, tc_merge_command,
    tc_selftest_command, tc_solve_command, tc_export_command, tc_identify_command;

/* Ends with NULL. */
extern const tc_command *const tc_commands[];
const tc_command *cli_command_named(const char *name);

/* Runs a command line, and returns the exit status. The cluster may be NULL. */
int tc_cli_main(int argc, char **argv, const tc_cluster *cluster);

/* Checks the line against its command, fills in `options` and `layout`, and opens --output. */
tc_status cli_configure(tc_cli *cli);

/* Sets the message; the arguments may include the present one. */
void cli_set_message(tc_cli *cli, const char *format, ...) __attribute__((format(printf, 2, 3)));
#define cli_fail(cli, status, ...) (cli_set_message((cli), __VA_ARGS__), (status))
#define cli_refuse(cli, ...) cli_fail((cli), TC_INVALID, __VA_ARGS__)

/* The last value given to an option; "" for a switch, and NULL if it is absent. */
const char *cli_option(const tc_cli *cli, const char *name);

/* Leaves `value` alone when the option is absent. */
tc_status cli_number(tc_cli *cli, const char *name, uint64_t *value);

/* The number in the first `length` characters of some text. */
tc_status cli_leading_number(tc_cli *cli, const char *text, size_t length, uint64_t *value);

/* Whether --region, --graph or --exact-cover stands for the board. */
bool cli_has_board_file(const tc_cli *cli);

/* Makes `problem` from the settings so far; or takes one that was made. Both print its notes. */
tc_status cli_make_problem(tc_cli *cli);
void cli_adopt_problem(tc_cli *cli);

/* Makes `problem` from all the operands, as one board; or from some of them, as a family. */
tc_status cli_read_board(tc_cli *cli);
tc_status cli_read_family(tc_cli *cli, size_t first, size_t count);

/* help.c: describes one command, or with NULL all of them. */
void cli_help(const tc_command *command);

/* slips.c: adds the line that was meant, if it can tell, to the message about a refused line. */
void cli_suggest(tc_cli *cli, char **words);

/* ---- report.c: prints results or a shard file, and explains failures ---- */

tc_status cli_open_report(tc_cli *cli);

/* A tc_result_fn. It opens the report if need be, since a merge learns its layout late. */
tc_status cli_report(void *context, const tc_result *result);

/* Prints `count`, which is already known, as the count command would. */
tc_status cli_report_count(tc_cli *cli, const char *label);

/* Ends any report. Takes the status of the run, and returns that of the command. */
tc_status cli_close_report(tc_cli *cli, tc_status status);

/* ---- output.c: standard output, which only ever holds whole lines, and standard error ---- */

/* Makes SIGINT and SIGTERM wait for a write that is under way. */
void cli_guard_output(void);

/* Two tc_write_fn, which let whole lines share calls to write(), since one costs as much as a small
 * job: in pieces that a pipe takes whole, or in large ones. No line waits on a terminal, over a
 * hundredth of a second of computing, or past a message or a fatal signal. */
tc_status cli_write(void *context, const char *bytes, size_t length);
tc_status cli_write_bulk(void *context, const char *bytes, size_t length);
tc_status cli_flush(void);

/* For short lines. A failure shows in cli_output_error(): the first errno, or 0. */
void cli_print(const char *format, ...) __attribute__((format(printf, 1, 2)));
int cli_output_error(void);

/* Whether a file is a terminal that understands colours and erasing. */
bool cli_is_screen(int file);

/* One line on standard error. */
void cli_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* ---- progress_bar.c ---- */

/* Unless forced, it shows only on a terminal, after a second. Off a terminal it prints lines. */
void cli_bar_attach(tc_options *options, bool forced);

/* Says that fractions now measure a new stage, described by `title`. */
void cli_bar_begin_stage(const char *title);

/* Clears the bar off the terminal, if it is there. Safe in a signal handler. */
void cli_bar_erase(void);

/* A forced bar ends by showing that the work is done. */
void cli_bar_finish(bool done);

#endif
