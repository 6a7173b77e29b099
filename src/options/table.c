/* The one table of options, and which commands use each. */
#include "options/table.h"

#include "base/base.h"

#define REQUESTS " count seq table batch"
#define COUNTS REQUESTS " verify"
#define DRAWINGS " list sample solve"
#define RULES COUNTS DRAWINGS " recurrence"
#define WORK RULES " probabilities"
#define PROBLEMS WORK " placements export"
#define ONE_BOARD DRAWINGS " count probabilities placements export"
#define ALL PROBLEMS " identify catalogue merge selftest"

/* clang-format off */
const tc_option tc_option_table[] = {
    [TC_KEY_BOARD] = {"board", "FAMILY", TC_OF_BOARD, " batch",
        "each line gives n, or m and n, of this family"},
    [TC_KEY_PICTURE] = {"picture", "TEXT", TC_OF_BOARD, ONE_BOARD " seq table verify"},
    [TC_KEY_M] = {"m", "N", TC_OF_BOARD, ONE_BOARD},
    [TC_KEY_N] = {"n", "N", TC_OF_BOARD, ONE_BOARD},
    [TC_KEY_REGION] = {"region", "FILE", TC_OF_BOARD, ONE_BOARD " seq table verify",
        "the board is a picture; - is standard input", .is_common = true},
    [TC_KEY_CELLS] = {"cells", "CHARS", TC_OF_BOARD, PROBLEMS,
        "the characters of a picture that are cells"},
    [TC_KEY_SOLID] = {"solid", NULL, TC_OF_BOARD, PROBLEMS,
        "under --cells, | and / part a picture's layers"},
    [TC_KEY_LATTICE] = {"lattice", "NAME", TC_OF_BOARD, PROBLEMS, "square, triangular or hexagonal"},
    [TC_KEY_GRAPH] = {"graph", "FILE", TC_OF_BOARD, PROBLEMS,
        "the cells are a graph's vertices", .is_common = true},
    [TC_KEY_GRAPH_FORMAT] = {"graph-format", "NAME", TC_OF_BOARD, PROBLEMS,
        "graph6, sparse6, dimacs, matrix, biadjacency, edges, pairs or adjacency"},
    [TC_KEY_LAYERS] = {"layers", "N", TC_OF_BOARD, PROBLEMS, "the graph times a path of N vertices"},
    [TC_KEY_EXACT_COVER] = {"exact-cover", "FILE", TC_OF_BOARD, DRAWINGS " count export",
        "a problem in the format of Knuth's DLX1"},
    [TC_KEY_HOLE] = {"hole", "R,C", TC_OF_BOARD, PROBLEMS,
        "remove a cell, counted from 1,1; repeatable", .is_common = true, .repeats = true},
    [TC_KEY_WHERE] = {"where", "TEST", TC_OF_BOARD, PROBLEMS,
        "keep the cells that pass, as in 'r+c>2'", .repeats = true},
    [TC_KEY_WRAP] = {"wrap", "SURFACE", TC_OF_BOARD, PROBLEMS,
        "cylinder, torus, mobius or klein", .is_common = true},
    [TC_KEY_TILES] = {"tiles", "LIST", TC_OF_TILES, PROBLEMS,
        "such as 1x1,2x2 or L3 or pentominoes:1; default: domino", .is_common = true},
    [TC_KEY_ORIENT] = {"orient", "HOW", TC_OF_TILES, PROBLEMS, "all (turn and flip), rotate or fixed"},
    [TC_KEY_MOD] = {"mod", "M", TC_OF_ANSWER, COUNTS " placements",
        "count modulo any M >= 1", .is_common = true},
    [TC_KEY_BY] = {"by", "STAT", TC_OF_ANSWER, COUNTS " recurrence",
        "split by a tile, pieces, horizontal, crossings or EXPR", .is_common = true, .repeats = true},
    [TC_KEY_TOTAL] = {"total", "STAT", TC_OF_ANSWER, COUNTS " recurrence",
        "the sum of STAT over all tilings"},
    [TC_KEY_MIN] = {"min", "STAT", TC_OF_ANSWER, COUNTS, "the least value of STAT"},
    [TC_KEY_MAX] = {"max", "STAT", TC_OF_ANSWER, COUNTS, "the greatest value of STAT"},
    [TC_KEY_AT_MIN] = {"at-min", "STAT", TC_OF_ANSWER, COUNTS, "count the tilings where it is least"},
    [TC_KEY_AT_MAX] = {"at-max", "STAT", TC_OF_ANSWER, COUNTS, "count the tilings where it is greatest"},
    [TC_KEY_WEIGHT] = {"weight", "[TILE:]EXPR", TC_OF_TILES, WORK,
        "each piece counts EXPR times", .repeats = true},
    [TC_KEY_SYMMETRIC] = {"symmetric", "HOW", TC_OF_TILES, RULES,
        "left-right, top-bottom, diagonal, half-turn or quarter-turn"},
    [TC_KEY_UP_TO_SYMMETRY] = {"up-to-symmetry", NULL, TC_OF_TILES, COUNTS " list solve recurrence",
        "count classes; =rotations or =rectangle takes fewer motions", .is_common = true,
        .may_have_value = true},
    [TC_KEY_FAULT_FREE] = {"fault-free", NULL, TC_OF_TILES, RULES,
        "no grid line is uncut; or =vertical, =horizontal", .may_have_value = true},
    [TC_KEY_TATAMI] = {"tatami", NULL, TC_OF_TILES, RULES, "no four pieces meet at a point"},
    [TC_KEY_MAXIMAL] = {"maximal", NULL, TC_OF_TILES, RULES, "packings to which no piece can be added"},

    {"method", "NAME", TC_OF_JOB, COUNTS " recurrence list",
        "auto, transfer, formula, determinant, dense, puzzle, backtrack or recurrence"},
    {"check", NULL, TC_OF_JOB, REQUESTS, "recount by the other methods", .is_common = true},
    {"alternate-sweep", NULL, TC_OF_JOB, COUNTS, "make the transfer method sweep another way"},
    {"memory", "SIZE", TC_OF_JOB, WORK " merge", "such as 512M or 8G; default: most of what is free"},
    {"time-limit", "SECONDS", TC_OF_JOB, WORK, "refuse a count that takes longer; 0: no limit"},
    {"threads", "N", TC_OF_RUN, WORK " identify merge selftest",
        "default: the cores this process may use"},
    {"explain", NULL, TC_OF_RUN, REQUESTS " recurrence sample", "predict the method and cost; count nothing",
        .is_common = true},
    {"checkpoint", "DIR", TC_OF_RUN, " count seq table", "save finished work in DIR, and resume from it"},

    {"format", "NAME", TC_OF_OUTPUT, WORK " placements catalogue", "how to print; see above",
        .is_common = true},
    {"significant", "D", TC_OF_OUTPUT, REQUESTS " placements", "round each count to D digits, as 5.306e16"},
    {"grid", NULL, TC_OF_OUTPUT, " seq table", "print a table, or a --by triangle, a row to a line"},
    {"k", "RANGE", TC_OF_OUTPUT, " seq verify", "with --by, the k of each row, as 0..n or 0..2n:2"},

    {"from", "N", TC_OF_COMMAND, " seq table verify recurrence", "the index of the first term"},
    {"columns", "NAMES", TC_OF_COMMAND, " batch", "name the columns, as in m,n,mod"},
    {"keep-columns", NULL, TC_OF_COMMAND, " batch", "print each row as it came, with its count added"},
    {"triangle", NULL, TC_OF_COMMAND, " table verify", "keep n <= m; a b-file is read by rows"},
    {"in", "FILE", TC_OF_COMMAND, " identify", "also search OEIS's stripped file"},
    {"max-digits", "N", TC_OF_COMMAND, " seq", "stop before a longer term; without an end, 1000"},
    {"start", "K", TC_OF_COMMAND, " list", "begin at the K-th tiling, from 1"},
    {"limit", "K", TC_OF_COMMAND, " list sample", "draw K tilings at most"},
    {"seed", "N", TC_OF_COMMAND, " sample", "the same seed gives the same tilings"},
    {"output", "FILE", TC_OF_COMMAND, ALL, "write to FILE, not to standard output"},
    {"shard", "K/N", TC_OF_COMMAND, REQUESTS, "do part K of N, for tilecount merge"},
    {"ranks", "K", TC_OF_COMMAND, REQUESTS, "with --explain: predict for K ranks of tilecount-mpi"},
    {"progress", NULL, TC_OF_COMMAND, WORK " merge selftest", "show progress, even off a terminal"},
    {"no-progress", NULL, TC_OF_COMMAND, ALL, "never show progress"},
    {"help", NULL, TC_OF_COMMAND, ALL, "describe the command"},
    {"version", NULL, TC_OF_COMMAND, ALL, "name the version, GMP and the vector kernel"},
    {NULL}};
/* clang-format on */

const tc_option *tc_option_at(size_t position)
{
    const size_t rows = sizeof tc_option_table / sizeof *tc_option_table - 1;
    return position < rows ? &tc_option_table[position] : NULL;
}

const tc_option *tc_option_find(const char *name, size_t length)
{
    for (const tc_option *option = tc_option_table; length && option->name; option++)
        if (*option->name == *name && !strncmp(option->name, name, length) && !option->name[length])
            return option;
    return NULL;
}

tc_status tc_option_check(const tc_option *option, const char *command, tc_error *error)
{
    const size_t length = strlen(command);
    for (const char *at = option->commands; (at = strchr(at, ' '));)
        if (!strncmp(++at, command, length) && (at[length] == ' ' || !at[length]))
            return TC_OK;
    return tc_fail(error, TC_INVALID, "--%s does not apply to %s; see tilecount %s --help",
                   option->name, command, command);
}

tc_status tc_keys_check(uint64_t keys, const char *command, tc_error *error)
{
    /* The keys before this one only spell the board. */
    for (tc_key key = TC_KEY_REGION; key < TC_KEYS; key++)
        if (keys >> key & 1)
            TC_TRY(tc_option_check(&tc_option_table[key], command, error));
    return TC_OK;
}
