/* What the parts of the tilecount command share. */
#ifndef TC_CLI_CLI_H
#define TC_CLI_CLI_H

#include "tilecount.h"

/* ---- Commands ---- */

/* One bit a command, so that an option can say which ones take it. */
enum {
    FOR_COUNT = 1 << 0,
    FOR_LIST = 1 << 1,
    FOR_PLACEMENTS = 1 << 2,
    FOR_SEQ = 1 << 3,
    FOR_TABLE = 1 << 4,
    FOR_BATCH = 1 << 5,
    FOR_VERIFY = 1 << 6,
    FOR_CATALOGUE = 1 << 7,
    FOR_RECURRENCE = 1 << 8,
    FOR_PROBABILITIES = 1 << 9,
    FOR_SAMPLE = 1 << 10,
    FOR_MERGE = 1 << 11,
    FOR_SELFTEST = 1 << 12,
    FOR_SOLVE = 1 << 13,
    FOR_EXPORT = 1 << 14,
    FOR_IDENTIFY = 1 << 15,
    FOR_ALL = (1 << 16) - 1
};

#define FORMAT_BIT(format) (1u << (format))
#define PLAIN_OR_JSON (FORMAT_BIT(TC_FORMAT_PLAIN) | FORMAT_BIT(TC_FORMAT_JSON))

typedef struct tc_invocation tc_invocation;

typedef struct tc_command {
    const char *name;
    unsigned bit;
    unsigned formats; /* FORMAT_BITs; 0 leaves the choice to the library's writer */
    size_t least_operands, most_operands;
    const char *operands, *summary, *description, *examples;
    /* Any message is left in the invocation's error; an empty one has been printed already. */
    tc_status (*run)(tc_invocation *invocation);
} tc_command;

extern const tc_command tc_count_command, tc_list_command, tc_placements_command, tc_seq_command,
    tc_table_command, tc_batch_command, tc_verify_command, tc_catalogue_command,
    tc_recurrence_command, tc_probabilities_command, tc_sample_command, tc_merge_command,
    tc_selftest_command, tc_solve_command, tc_export_command, tc_identify_command;

/* Ends with NULL. */
extern const tc_command *const tc_commands[];

/* ---- Options ---- */

typedef enum tc_option_id {
    OPTION_REGION,
    OPTION_CELLS,
    OPTION_SOLID,
    OPTION_LATTICE,
    OPTION_GRAPH,
    OPTION_GRAPH_FORMAT,
    OPTION_LAYERS,
    OPTION_EXACT_COVER,
    OPTION_HOLE,
    OPTION_WHERE,
    OPTION_WRAP,
    OPTION_TILES,
    OPTION_ORIENT,
    OPTION_WEIGHT,
    OPTION_MOD,
    OPTION_TATAMI,
    OPTION_MAXIMAL,
    OPTION_SYMMETRIC,
    OPTION_UP_TO_SYMMETRY,
    OPTION_FAULT_FREE,
    OPTION_TOTAL,
    OPTION_MIN,
    OPTION_MAX,
    OPTION_AT_MIN,
    OPTION_AT_MAX,
    OPTION_BY,
    OPTION_METHOD,
    OPTION_CHECK,
    OPTION_ALTERNATE_SWEEP,
    OPTION_EXPLAIN,
    OPTION_RANKS,
    OPTION_THREADS,
    OPTION_MEMORY,
    OPTION_TIME_LIMIT,
    OPTION_SHARD,
    OPTION_CHECKPOINT,
    OPTION_COLUMNS,
    OPTION_BOARD,
    OPTION_KEEP_COLUMNS,
    OPTION_TRIANGLE,
    OPTION_MAX_DIGITS,
    OPTION_FORMAT,
    OPTION_FROM,
    OPTION_START,
    OPTION_LIMIT,
    OPTION_SEED,
    OPTION_PROGRESS,
    OPTION_NO_PROGRESS,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
} tc_option_id;

/* The options up to this one describe the problem, and go to the library as settings. */
#define LAST_PROBLEM_OPTION OPTION_BY

typedef struct tc_cli_option {
    const char *name;
    const char *argument; /* NULL for a switch */
    const char *help;
    unsigned commands;
    bool is_common;      /* shown on the first screen of help */
    bool may_have_value; /* a switch that also takes =VALUE */
} tc_cli_option;

extern const tc_cli_option tc_cli_options[OPTION_COUNT];

/* ---- One run of the command ---- */

struct tc_invocation {
    const tc_command *command;
    bool command_named;
    const char **operands; /* ends with NULL */
    size_t operand_count;
    const char *values[OPTION_COUNT]; /* NULL if absent, "" for a switch; the last one given */
    tc_setting *settings;             /* with room for a board and a tile more */
    size_t setting_count;
    char *board;
    tc_problem *problem;
    tc_options *options;
    tc_cluster cluster;
    tc_format format;
    tc_error error;
};

/* Runs a command line, and returns the exit status. The cluster may be NULL. */
int tc_cli_main(int argc, char **argv, const tc_cluster *cluster);

/* Sorts the words into command, operands, options and settings. */
tc_status tc_cli_parse(tc_invocation *invocation, int argc, char **argv);

/* Checks the line against its command, and fills in `options` and `format`. */
tc_status tc_cli_configure(tc_invocation *invocation);

void tc_cli_release(tc_invocation *invocation);

/* Sets the message; the arguments may include the present one. */
void tc_cli_set_message(tc_invocation *invocation, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
#define tc_cli_fail(invocation, status, ...)                                                       \
    (tc_cli_set_message((invocation), __VA_ARGS__), (status))

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const tc_status tried_ = (call);                                                           \
        if (tried_ != TC_OK)                                                                       \
            return tried_;                                                                         \
    } while (0)

/* Passes a parser's status on, naming the option in its message. */
tc_status tc_cli_blame(tc_invocation *invocation, tc_option_id option, tc_status status);

/* Leaves `value` alone when the option is absent. */
tc_status tc_cli_number(tc_invocation *invocation, tc_option_id option, uint64_t *value);

/* Adds the board that `count` words spell to the settings. With none, --region must give it. */
tc_status tc_cli_add_board(tc_invocation *invocation, const char *const *words, size_t count);

/* Makes `problem` from the settings so far. */
tc_status tc_cli_make_problem(tc_invocation *invocation);

/* Prints its notes. */
void tc_cli_tell_notes(const tc_problem *problem);

/* Makes `problem` from all the operands, as one board and not a family. */
tc_status tc_cli_read_board(tc_invocation *invocation);

/* Makes `problem` from `count` words, as a family. */
tc_status tc_cli_read_family(tc_invocation *invocation, const char *const *words, size_t count);

tc_status tc_cli_help(const tc_invocation *invocation);
tc_status tc_cli_version(void);

#endif
