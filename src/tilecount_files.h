/* libtilecount's files and formats. Include <tilecount.h>. SPDX-License-Identifier: MIT */
#ifndef TILECOUNT_FILES_H
#define TILECOUNT_FILES_H

/* ---- Command lines ---- */

/* The first three groups are settings of a problem, and the next two are for tc_options_set(). */
typedef enum tc_option_group {
    TC_OF_BOARD,
    TC_OF_TILES,
    TC_OF_ANSWER,
    TC_OF_JOB,
    TC_OF_RUN,
    TC_OF_OUTPUT,
    TC_OF_COMMAND
} tc_option_group;

typedef struct tc_option { /* NOLINT(clang-analyzer-optin.performance.Padding): in reading order */
    const char *name, *argument; /* a switch has no argument */
    tc_option_group group;
    const char *commands, *help; /* those that use it; no help if it is a setting alone */
    bool is_common, repeats, may_have_value;
} tc_option;

/* NULL past the last option, or for an unknown name. */
TC_API const tc_option *tc_option_at(size_t position);
TC_API const tc_option *tc_option_find(const char *name, size_t length);

/* Refuses an option that the command, such as "sample", does not use. */
TC_API tc_status tc_option_check(const tc_option *option, const char *command, tc_error *error);

/* Words sorted by the table of options: one block for tc_free(), which borrows the words. */
typedef struct tc_arguments {
    const char **operands;         /* ends with NULL */
    tc_setting *settings, *others; /* those of the problem, with room for three more; the rest */
    size_t operand_count, setting_count, other_count;
    char *board;
} tc_arguments;
TC_API tc_status tc_arguments_sort(tc_arguments **arguments, const char *const *words, size_t count,
                                   tc_error *error);

/* Once, adds the settings that some operands spell, such as "8 8", "8 x 8" or "A004003 3". */
TC_API tc_status tc_arguments_add_board(tc_arguments *arguments, size_t first, size_t count,
                                        tc_error *error);

/* Integers such as 1e18 and 10^9+7; "A..B", "A..B:STEP" or one number; "512M"; and "0.5". */
TC_API tc_status tc_parse_integer(mpz_t value, const char *text, tc_error *error);
TC_API tc_status tc_parse_uint64(uint64_t *value, const char *text, tc_error *error);
TC_API tc_status tc_parse_range(tc_range *range, const char *text, tc_error *error);
TC_API tc_status tc_parse_bytes(uint64_t *bytes, const char *text, tc_error *error);
TC_API tc_status tc_parse_seconds(double *seconds, const char *text, tc_error *error);

/* ---- Layouts of results ---- */

/* Receives output. Any status but TC_OK stops the caller, which returns it. */
typedef tc_status (*tc_write_fn)(void *context, const char *bytes, size_t length);

typedef enum tc_format {
    TC_FORMAT_PLAIN,
    TC_FORMAT_CSV,
    TC_FORMAT_TSV,
    TC_FORMAT_JSON,
    TC_FORMAT_BFILE,
    TC_FORMAT_OEIS,
    TC_FORMAT_MARKDOWN,
    TC_FORMAT_LATEX,
    TC_FORMAT_SVG,
    TC_FORMAT_LINES
} tc_format;

typedef enum tc_request { TC_COUNT, TC_SEQUENCE, TC_TABLE, TC_BATCH, TC_TRIANGLE } tc_request;

/* All that is needed to print a request's results. */
typedef struct tc_layout {
    tc_request request;
    tc_format format;
    bool split;          /* "by" was given for the whole request */
    tc_range rows, cols; /* a table's sides; a sequence has its n in `rows` */
    uint64_t from;       /* the first index of a table or triangle written as a b-file */
    bool grid;
    uint64_t significant; /* 0 prints every digit */
    char k[64];           /* such as "0..2n:2"; or empty */
} tc_layout;

/* Sets "format", "grid", "significant" or "k" as the command line would. */
TC_API tc_status tc_layout_set(tc_layout *layout, const char *name, const char *value,
                               tc_error *error);

/* The m and n of a result of a table or triangle. */
TC_API void tc_layout_place(const tc_layout *layout, uint64_t index, uint64_t *m, uint64_t *n);

/* A name is that of the constant in lower case, such as "csv". */
TC_API tc_status tc_parse_format(tc_format *format, const char *text, tc_error *error);

/* Prints a request's results in whole lines, each as soon as the layout allows. Opening refuses a
 * layout that cannot be printed, and writes nothing. Under tc_options_set_explain() it prints
 * what the jobs would cost instead, with the tiles of `problem` unless that is NULL. */
typedef struct tc_writer tc_writer;
TC_API tc_status tc_writer_open(tc_writer **writer, const tc_layout *layout,
                                const tc_problem *problem, const tc_options *options,
                                tc_write_fn write, void *context, tc_error *error);

/* Takes every result in order. A failed job of a table or batch reads "error". */
TC_API tc_status tc_writer_add(tc_writer *writer, const tc_result *result, tc_error *error);
TC_API tc_status tc_writer_finish(tc_writer *writer, tc_error *error);
TC_API void tc_writer_free(tc_writer *writer);

/* Lists the entries whose id, title or definition has each of the words, in either case, as plain
 * text, CSV, TSV, JSON, Markdown or LaTeX. */
TC_API tc_status tc_catalogue_search(const char *const *words, size_t count, tc_format format,
                                     tc_write_fn write, void *context, tc_error *error);

/* ---- Other things as text ---- */

/* Writes it in the input format of Knuth's DLX1, or refuses what that cannot hold. */
TC_API tc_status tc_export(const tc_problem *problem, tc_write_fn write, void *context,
                           tc_error *error);

/* Draws each tile, with its number of orientations and copies. */
TC_API tc_status tc_problem_draw_tiles(char **text, const tc_problem *problem, tc_error *error);

/* As plain text in the style of an OEIS entry, or as JSON. */
TC_API tc_status tc_recurrence_report(const tc_recurrence *recurrence, const tc_problem *family,
                                      tc_format format, tc_write_fn write, void *context,
                                      tc_error *error);

/* Exact fractions as plain text, CSV, TSV or JSON, or an SVG heat map. */
TC_API tc_status tc_probabilities_report(const tc_probabilities *found, tc_format format,
                                         tc_write_fn write, void *context, tc_error *error);

/* Draws tilings as text (plain, with ANSI colours on request; or lines), as JSON, or on one
 * SVG sheet, which needs the number of boards first and refuses too many with TC_LIMIT. */
typedef struct tc_sheet tc_sheet;
TC_API tc_status tc_sheet_open(tc_sheet **sheet, tc_format format, bool colour, uint64_t boards,
                               tc_write_fn write, void *context, tc_error *error);
/* Makes the next call, which lays out the board, heed these limits on time and memory. */
TC_API void tc_sheet_set_limits(tc_sheet *sheet, const tc_options *options);
/* Tells the sheet the lattice and the names, without which it draws squares. With `by_name`, a
 * piece is drawn with its tile's letter if every tile has its own; and even without it, where two
 * tiles have one shape. The problem must outlive the sheet. */
TC_API tc_status tc_sheet_set_problem(tc_sheet *sheet, const tc_problem *problem, bool by_name,
                                      tc_error *error);
TC_API tc_status tc_sheet_add(tc_sheet *sheet, const tc_tiling *tiling, tc_error *error);
TC_API tc_status tc_sheet_finish(tc_sheet *sheet, tc_error *error);
TC_API void tc_sheet_free(tc_sheet *sheet);

/* ---- Files of jobs ---- */

typedef struct tc_batch tc_batch;

/* "-" is standard input. `columns`, such as "m,n,mod", may be NULL. Each job starts from
 * `settings` and `options`, which must outlive the reader. If the settings have a board, it is a
 * family, and a line gives n, or m and n. */
TC_API tc_status tc_batch_open(tc_batch **batch, const char *path, const char *columns,
                               const tc_setting *settings, size_t length, const tc_options *options,
                               tc_error *error);

/* Gives the next jobs, valid until the next call, and none at the end. It waits for no more input
 * once it has a job, except under a shard, whose parts must all group the jobs alike. */
TC_API tc_status tc_batch_read(tc_batch *batch, const tc_job **jobs, size_t *count,
                               tc_error *error);

/* Where one of those jobs was written, such as "jobs.txt:7"; valid until the next call. */
TC_API const char *tc_batch_place(tc_batch *batch, size_t job);

/* After this call, the header, or NULL if there is none, and the row of each job can be had as they
 * were written, with the separator that leads to one more column. */
TC_API void tc_batch_keep_rows(tc_batch *batch);
TC_API const char *tc_batch_header(const tc_batch *batch);
TC_API const char *tc_batch_row(const tc_batch *batch, size_t job);
TC_API void tc_batch_free(tc_batch *batch);

/* ---- Files of graphs ---- */

typedef struct tc_graphs tc_graphs;

/* Opens the file of the setting "graph". The settings must outlive the reader. */
TC_API tc_status tc_graphs_open(tc_graphs **graphs, const tc_setting *settings, size_t count,
                                tc_error *error);

/* Whether it holds any number of graphs but one. */
TC_API bool tc_graphs_are_many(const tc_graphs *graphs);

/* The problem of its one graph; if they are many, that of a single vertex with the same options. */
TC_API tc_status tc_graphs_problem(tc_problem **problem, tc_graphs *graphs, tc_error *error);

/* Counts each of many graphs as it is read. A result's label is the number of its line. */
TC_API tc_status tc_graphs_solve(tc_graphs *graphs, const tc_options *options, tc_result_fn receive,
                                 void *context, tc_error *error);
TC_API void tc_graphs_free(tc_graphs *graphs);

/* ---- Files of terms ---- */

typedef struct tc_terms tc_terms;

/* Reads a b-file, an OEIS entry in internal format or JSON, or a list; "-" is standard input.
 * `from` is the index of a list's first term; if NULL, the list starts where the family does. */
TC_API tc_status tc_terms_read(tc_terms **terms, const char *path, const uint64_t *from,
                               tc_error *error);

/* The same from text, such as "1, 3, 11, 41". */
TC_API tc_status tc_terms_parse(tc_terms **terms, const char *text, tc_error *error);

/* Terms that are set against a family in m and n run along its antidiagonals, or after this call
 * by the rows of its triangle. Both m and n start at the first index. */
TC_API void tc_terms_set_triangle(tc_terms *terms, bool triangle);

/* The values of k in each row of a triangle, as --k gives them: "0..2n:2". */
TC_API tc_status tc_terms_set_k(tc_terms *terms, const char *range, tc_error *error);

/* The OEIS id in the file's name or text, or NULL. */
TC_API const char *tc_terms_id(const tc_terms *terms);
TC_API void tc_terms_free(tc_terms *terms);

/* Recounts the terms and writes a report as plain text or JSON. The verdict is TC_OK, TC_MISMATCH
 * or TC_UNCHECKED; a term past the options' time or memory limit is unchecked. */
TC_API tc_status tc_verify(const tc_terms *terms, const tc_problem *family,
                           const tc_options *options, tc_format format, tc_write_fn write,
                           void *context, tc_error *error);

/* Whether the file is the stripped file of all OEIS, which only tc_verify_all() takes. */
TC_API bool tc_terms_are_many(const tc_terms *terms);

/* Verifies each catalogued entry in that file, or just any `id`. */
TC_API tc_status tc_verify_all(tc_terms *terms, const char *id, const tc_options *options,
                               tc_format format, tc_write_fn write, void *context, tc_error *error);

/* Writes a line for each catalogued id and simple family that gives the terms. TC_MISMATCH if there
 * is none. */
TC_API tc_status tc_identify(const tc_terms *terms, const tc_options *options, tc_write_fn write,
                             void *context, tc_error *error);

/* The same, but it also searches OEIS's stripped file at this path, unless that is NULL. */
TC_API tc_status tc_identify_in(const tc_terms *terms, const char *stripped,
                                const tc_options *options, tc_write_fn write, void *context,
                                tc_error *error);

/* ---- Shards ---- */

typedef struct tc_shard tc_shard;

/* Starts part `part` of `parts`, from 1. While options hold it, tc_solve(), tc_sequence(),
 * tc_table() and tc_solve_all() do only its share, and write to it as well as to `receive`, which
 * hears only of jobs done whole. Every part must make the same calls with the same jobs. */
TC_API tc_status tc_shard_open(tc_shard **shard, uint64_t part, uint64_t parts,
                               const tc_layout *layout, tc_write_fn write, void *context,
                               tc_error *error);
TC_API void tc_options_set_shard(tc_options *options, tc_shard *shard);

/* Writes the last line, without which a merge refuses the file. */
TC_API tc_status tc_shard_finish(tc_shard *shard, tc_error *error);
TC_API void tc_shard_free(tc_shard *shard);

/* Checks a full set of shard files, fills in `layout`, and then gives the results that the
 * unsharded request would. The name "-" is standard input. */
TC_API tc_status tc_merge(const char *const *paths, size_t count, const tc_options *options,
                          tc_layout *layout, tc_result_fn receive, void *context, tc_error *error);

#endif
