/* The one table of options, and the list of commands. */
#include "cli/cli.h"

const tc_command *const tc_commands[] = {
    &tc_count_command,         &tc_list_command,  &tc_sample_command,    &tc_placements_command,
    &tc_seq_command,           &tc_table_command, &tc_catalogue_command, &tc_recurrence_command,
    &tc_probabilities_command, &tc_merge_command, &tc_selftest_command,  NULL};

enum {
    DRAWING = FOR_LIST | FOR_SAMPLE,
    ONE_BOARD = FOR_COUNT | DRAWING | FOR_PLACEMENTS | FOR_PROBABILITIES,
    REQUESTS = FOR_COUNT | FOR_SEQ | FOR_TABLE | FOR_BATCH,
    COUNTING = REQUESTS | FOR_VERIFY,
    PROBLEMS = ONE_BOARD | COUNTING | FOR_RECURRENCE,
    WORKING = PROBLEMS & ~FOR_PLACEMENTS,
    CHOOSING = COUNTING | FOR_RECURRENCE | FOR_LIST
};

const tc_option tc_cli_options[OPTION_COUNT] = {
    [OPTION_REGION] = {"region", "FILE", ONE_BOARD, "the board is a picture; - is standard input"},
    [OPTION_CELLS] = {"cells", "CHARS", PROBLEMS, "the characters of a picture that are cells"},
    [OPTION_HOLE] = {"hole", "R,C", PROBLEMS, "remove a cell, counted from 1,1; repeatable"},
    [OPTION_WRAP] = {"wrap", "SURFACE", PROBLEMS, "cylinder, torus, mobius or klein"},
    [OPTION_TILES] = {"tiles", "LIST", PROBLEMS, "such as 1x1,2x2 or L3 or pentominoes:1 or @FILE"},
    [OPTION_ORIENT] = {"orient", "HOW", PROBLEMS, "all (turn and flip), rotate or fixed"},
    [OPTION_MOD] = {"mod", "M", COUNTING, "count modulo any M >= 1"},
    [OPTION_UP_TO_SYMMETRY] = {"up-to-symmetry", NULL, COUNTING | FOR_RECURRENCE,
                               "count classes under rotation and reflection"},
    [OPTION_FAULT_FREE] = {"fault-free", NULL, COUNTING | FOR_RECURRENCE,
                           "count tilings that no grid line crosses uncut"},
    [OPTION_BY] = {"by", "TILE", COUNTING, "split by copies of TILE, or by \"horizontal\""},
    [OPTION_METHOD] = {"method", "NAME", CHOOSING,
                       "auto, transfer, formula, determinant, backtrack or recurrence"},
    [OPTION_CHECK] = {"check", NULL, REQUESTS, "recount by the other methods"},
    [OPTION_ALTERNATE_SWEEP] = {"alternate-sweep", NULL, COUNTING,
                                "make the transfer method sweep another way"},
    [OPTION_EXPLAIN] = {"explain", NULL, REQUESTS, "predict the method and cost; count nothing"},
    [OPTION_THREADS] = {"threads", "N", WORKING | FOR_MERGE | FOR_SELFTEST,
                        "default: the cores this process may use"},
    [OPTION_MEMORY] = {"memory", "SIZE", WORKING | FOR_MERGE,
                       "such as 512M or 8G; default: most of what is free"},
    [OPTION_TIME_LIMIT] = {"time-limit", "SECONDS", CHOOSING,
                           "refuse a count that takes longer; 0: no limit"},
    [OPTION_SHARD] = {"shard", "K/N", REQUESTS, "do part K of N, for tilecount merge"},
    [OPTION_CHECKPOINT] = {"checkpoint", "DIR", REQUESTS & ~FOR_BATCH,
                           "save finished work in DIR, and resume from it"},
    [OPTION_COLUMNS] = {"columns", "NAMES", FOR_BATCH, "name the columns, as in m,n,mod"},
    [OPTION_FORMAT] = {"format", "NAME", PROBLEMS | FOR_CATALOGUE, "how to print; see above"},
    [OPTION_FROM] = {"from", "N", FOR_SEQ | FOR_TABLE | FOR_VERIFY, "the index of the first term"},
    [OPTION_START] = {"start", "K", FOR_LIST, "begin at the K-th tiling, from 1"},
    [OPTION_LIMIT] = {"limit", "K", DRAWING, "draw K tilings at most"},
    [OPTION_SEED] = {"seed", "N", FOR_SAMPLE, "the same seed gives the same tilings"},
    [OPTION_PROGRESS] = {"progress", NULL, WORKING | FOR_MERGE | FOR_SELFTEST,
                         "show progress, even off a terminal"},
    [OPTION_NO_PROGRESS] = {"no-progress", NULL, FOR_ALL, "never show progress"},
    [OPTION_HELP] = {"help", NULL, FOR_ALL, "describe the command"},
    [OPTION_VERSION] = {"version", NULL, FOR_ALL, "name the version, GMP and the vector kernel"},
};
