/* The interface of release 1.0.0, held against today's header while this file compiles: a program
 * built then must still compile, link and find each field where it was. Never edit a line here. */
#include <stddef.h>
#include <stdio.h>

#include "tilecount.h"

/* A type name cannot stand in parentheses. NOLINTBEGIN(bugprone-macro-parentheses) */
#define HAS_TYPE(value, ...) _Generic((value), __VA_ARGS__ : 1, default : 0)
#define VALUE(name, value) _Static_assert((name) == (value), #name " has another value")
#define CALLBACK(name, result, ...)                                                                \
    _Static_assert(HAS_TYPE((name)0, result(*)(__VA_ARGS__)), #name " has another type")
#define SIZE(type, bytes) _Static_assert(sizeof(type) == (bytes), #type " has another size")
#define FIELD(type, name, offset, ...)                                                             \
    _Static_assert(offsetof(type, name) == (offset) && HAS_TYPE(&((type *)0)->name, __VA_ARGS__),  \
                   #type "." #name " has moved, or has another type")
/* Compiles only if the function has this type, and links only if it is defined. */
#define FUNCTION(name, result, ...) (void (*)(void)) _Generic(&name, result(*)(__VA_ARGS__) : name)
/* NOLINTEND(bugprone-macro-parentheses) */

VALUE(TC_OK, 0);
VALUE(TC_MISMATCH, 1);
VALUE(TC_INVALID, 2);
VALUE(TC_LIMIT, 3);
VALUE(TC_IO, 4);
VALUE(TC_UNCHECKED, 5);
VALUE(TC_UNSUPPORTED, 6);
VALUE(TC_CANCELLED, 7);
SIZE(tc_status, 4);

VALUE(TC_FORMAT_PLAIN, 0);
VALUE(TC_FORMAT_CSV, 1);
VALUE(TC_FORMAT_TSV, 2);
VALUE(TC_FORMAT_JSON, 3);
VALUE(TC_FORMAT_BFILE, 4);
VALUE(TC_FORMAT_OEIS, 5);
VALUE(TC_FORMAT_MARKDOWN, 6);
VALUE(TC_FORMAT_LATEX, 7);
VALUE(TC_FORMAT_SVG, 8);
SIZE(tc_format, 4);

VALUE(TC_COUNT, 0);
VALUE(TC_SEQUENCE, 1);
VALUE(TC_TABLE, 2);
VALUE(TC_BATCH, 3);
SIZE(tc_request, 4);

VALUE(TC_LINK_UP, 1);
VALUE(TC_LINK_DOWN, 2);
VALUE(TC_LINK_LEFT, 4);
VALUE(TC_LINK_RIGHT, 8);
VALUE(TC_LINK_FRONT, 16);
VALUE(TC_LINK_BACK, 32);

VALUE(TC_NO_PIECE, UINT32_MAX);

CALLBACK(tc_write_fn, tc_status, void *, const char *, size_t);
CALLBACK(tc_progress_fn, bool, void *, double);
CALLBACK(tc_note_fn, void, void *, const char *);
CALLBACK(tc_result_fn, tc_status, void *, const tc_result *);
CALLBACK(tc_tiling_fn, tc_status, void *, const tc_tiling *);

/* A structure with no SIZE is one that the library hands out singly: it may grow at its end. */
FIELD(tc_error, message, 0, char (*)[1024]);
SIZE(tc_error, 1024);

FIELD(tc_range, first, 0, uint64_t *);
FIELD(tc_range, last, 8, uint64_t *);
FIELD(tc_range, step, 16, uint64_t *);
SIZE(tc_range, 24);

FIELD(tc_setting, name, 0, const char **);
FIELD(tc_setting, value, 8, const char **);
SIZE(tc_setting, 16);

FIELD(tc_catalogue_entry, id, 0, const char **);
FIELD(tc_catalogue_entry, title, 8, const char **);
FIELD(tc_catalogue_entry, definition, 16, const char **);
FIELD(tc_catalogue_entry, offset, 24, uint64_t *);
FIELD(tc_catalogue_entry, conventions, 32, const char **);
FIELD(tc_catalogue_entry, is_table, 40, bool *);
FIELD(tc_catalogue_entry, is_root, 41, bool *);

FIELD(tc_result, index, 0, uint64_t *);
FIELD(tc_result, status, 8, tc_status *);
FIELD(tc_result, label, 16, const char **);
FIELD(tc_result, message, 24, const char **);
FIELD(tc_result, length, 32, size_t *);
FIELD(tc_result, values, 40, mpz_srcptr *);
FIELD(tc_result, method, 48, const char **);
FIELD(tc_result, kernel, 56, const char **);
FIELD(tc_result, agreed, 64, const char **);
FIELD(tc_result, seconds, 72, double *);
FIELD(tc_result, bytes, 80, double *);
FIELD(tc_result, digits, 88, double *);

FIELD(tc_job, problem, 0, const tc_problem **);
FIELD(tc_job, options, 8, const tc_options **);
FIELD(tc_job, label, 16, const char **);
FIELD(tc_job, message, 24, const char **);
SIZE(tc_job, 32);

FIELD(tc_layout, request, 0, tc_request *);
FIELD(tc_layout, format, 4, tc_format *);
FIELD(tc_layout, split, 8, bool *);
FIELD(tc_layout, rows, 16, tc_range *);
FIELD(tc_layout, cols, 40, tc_range *);
FIELD(tc_layout, from, 64, uint64_t *);
SIZE(tc_layout, 72);

FIELD(tc_integers, length, 0, size_t *);
FIELD(tc_integers, values, 8, mpz_ptr *);
SIZE(tc_integers, 16);

FIELD(tc_recurrence, from, 0, uint64_t *);
FIELD(tc_recurrence, offset, 8, uint64_t *);
FIELD(tc_recurrence, bound, 16, uint64_t *);
FIELD(tc_recurrence, signature, 24, tc_integers *);
FIELD(tc_recurrence, initial, 40, tc_integers *);
FIELD(tc_recurrence, numerator, 56, tc_integers *);
FIELD(tc_recurrence, denominator, 72, tc_integers *);

FIELD(tc_tiling, rows, 0, size_t *);
FIELD(tc_tiling, cols, 8, size_t *);
FIELD(tc_tiling, layers, 16, size_t *);
FIELD(tc_tiling, dominoes, 24, bool *);
FIELD(tc_tiling, pieces, 32, size_t *);
FIELD(tc_tiling, piece, 40, const uint32_t **);
FIELD(tc_tiling, links, 48, const uint8_t **);
FIELD(tc_tiling, tile, 56, const uint32_t **);

FIELD(tc_position, row, 0, size_t *);
FIELD(tc_position, col, 8, size_t *);
FIELD(tc_position, horizontal, 16, bool *);
FIELD(tc_position, tilings, 24, mpz_t *);
SIZE(tc_position, 40);

FIELD(tc_probabilities, rows, 0, size_t *);
FIELD(tc_probabilities, cols, 8, size_t *);
FIELD(tc_probabilities, tilings, 16, mpz_t *);
FIELD(tc_probabilities, length, 32, size_t *);
FIELD(tc_probabilities, positions, 40, tc_position **);

static void (*const volatile functions[])(void) = {
    FUNCTION(tc_version, const char *, void),
    FUNCTION(tc_kernel, const char *, void),
    FUNCTION(tc_free, void, void *),
    FUNCTION(tc_count_dominoes, tc_status, mpz_ptr, uint64_t, uint64_t),
    FUNCTION(tc_count_text, tc_status, char **, const char *, tc_error *),
    FUNCTION(tc_parse_integer, tc_status, mpz_ptr, const char *, tc_error *),
    FUNCTION(tc_parse_uint64, tc_status, uint64_t *, const char *, tc_error *),
    FUNCTION(tc_parse_range, tc_status, tc_range *, const char *, tc_error *),
    FUNCTION(tc_parse_bytes, tc_status, uint64_t *, const char *, tc_error *),
    FUNCTION(tc_parse_seconds, tc_status, double *, const char *, tc_error *),
    FUNCTION(tc_problem_new, tc_status, tc_problem **, const tc_setting *, size_t, tc_error *),
    FUNCTION(tc_problem_parse, tc_status, tc_problem **, const char *, tc_error *),
    FUNCTION(tc_problem_free, void, tc_problem *),
    FUNCTION(tc_problem_is_family, bool, const tc_problem *),
    FUNCTION(tc_problem_is_split, bool, const tc_problem *),
    FUNCTION(tc_problem_first_index, uint64_t, const tc_problem *),
    FUNCTION(tc_problem_label, const char *, const tc_problem *),
    FUNCTION(tc_problem_draw_tiles, tc_status, char **, const tc_problem *, tc_error *),
    FUNCTION(tc_count_placements, tc_status, mpz_ptr, const tc_setting *, size_t, tc_error *),
    FUNCTION(tc_catalogue_at, const tc_catalogue_entry *, size_t),
    FUNCTION(tc_catalogue_find, const tc_catalogue_entry *, const char *),
    FUNCTION(tc_options_new, tc_options *, void),
    FUNCTION(tc_options_free, void, tc_options *),
    FUNCTION(tc_options_set_method, tc_status, tc_options *, const char *, tc_error *),
    FUNCTION(tc_options_set_threads, void, tc_options *, unsigned),
    FUNCTION(tc_options_set_memory, void, tc_options *, uint64_t),
    FUNCTION(tc_options_set_time_limit, void, tc_options *, double),
    FUNCTION(tc_options_set_check, void, tc_options *, bool),
    FUNCTION(tc_options_set_explain, void, tc_options *, bool),
    FUNCTION(tc_options_set_alternate_sweep, void, tc_options *, bool),
    FUNCTION(tc_options_set_checkpoint, void, tc_options *, const char *),
    FUNCTION(tc_options_set_progress, void, tc_options *, tc_progress_fn, void *),
    FUNCTION(tc_options_set_notes, void, tc_options *, tc_note_fn, void *),
    FUNCTION(tc_count, tc_status, mpz_ptr, const tc_problem *, const tc_options *, tc_error *),
    FUNCTION(tc_solve, tc_status, const tc_problem *, const tc_options *, tc_result_fn, void *,
             tc_error *),
    FUNCTION(tc_sequence, tc_status, const tc_problem *, tc_range, const tc_options *, tc_result_fn,
             void *, tc_error *),
    FUNCTION(tc_table, tc_status, const tc_problem *, tc_range, tc_range, const tc_options *,
             tc_result_fn, void *, tc_error *),
    FUNCTION(tc_solve_all, tc_status, const tc_job *, size_t, const tc_options *, tc_result_fn,
             void *, tc_error *),
    FUNCTION(tc_selftest, tc_status, const tc_options *, tc_error *),
    FUNCTION(tc_parse_format, tc_status, tc_format *, const char *, tc_error *),
    FUNCTION(tc_writer_open, tc_status, tc_writer **, const tc_layout *, const tc_problem *,
             const tc_options *, tc_write_fn, void *, tc_error *),
    FUNCTION(tc_writer_add, tc_status, tc_writer *, const tc_result *, tc_error *),
    FUNCTION(tc_writer_finish, tc_status, tc_writer *, tc_error *),
    FUNCTION(tc_writer_free, void, tc_writer *),
    FUNCTION(tc_catalogue_write, tc_status, tc_format, tc_write_fn, void *, tc_error *),
    FUNCTION(tc_batch_open, tc_status, tc_batch **, const char *, const char *, const tc_setting *,
             size_t, const tc_options *, tc_error *),
    FUNCTION(tc_batch_read, tc_status, tc_batch *, const tc_job **, size_t *, tc_error *),
    FUNCTION(tc_batch_place, const char *, tc_batch *, size_t),
    FUNCTION(tc_batch_free, void, tc_batch *),
    FUNCTION(tc_terms_read, tc_status, tc_terms **, const char *, const uint64_t *, tc_error *),
    FUNCTION(tc_terms_id, const char *, const tc_terms *),
    FUNCTION(tc_terms_free, void, tc_terms *),
    FUNCTION(tc_verify, tc_status, const tc_terms *, const tc_problem *, const tc_options *,
             tc_format, tc_write_fn, void *, tc_error *),
    FUNCTION(tc_shard_open, tc_status, tc_shard **, uint64_t, uint64_t, const tc_layout *,
             tc_write_fn, void *, tc_error *),
    FUNCTION(tc_options_set_shard, void, tc_options *, tc_shard *),
    FUNCTION(tc_shard_finish, tc_status, tc_shard *, tc_error *),
    FUNCTION(tc_shard_free, void, tc_shard *),
    FUNCTION(tc_merge, tc_status, const char *const *, size_t, const tc_options *, tc_layout *,
             tc_result_fn, void *, tc_error *),
    FUNCTION(tc_recurrence_find, tc_status, tc_recurrence **, const tc_problem *,
             const tc_options *, tc_error *),
    FUNCTION(tc_recurrence_free, void, tc_recurrence *),
    FUNCTION(tc_recurrence_write, tc_status, const tc_recurrence *, tc_format, tc_write_fn, void *,
             tc_error *),
    FUNCTION(tc_list, tc_status, const tc_problem *, mpz_srcptr, uint64_t, const tc_options *,
             tc_tiling_fn, void *, tc_error *),
    FUNCTION(tc_sample, tc_status, const tc_problem *, uint64_t, uint64_t, const tc_options *,
             tc_tiling_fn, void *, tc_error *),
    FUNCTION(tc_sheet_open, tc_status, tc_sheet **, tc_format, bool, uint64_t, tc_write_fn, void *,
             tc_error *),
    FUNCTION(tc_sheet_add, tc_status, tc_sheet *, const tc_tiling *, tc_error *),
    FUNCTION(tc_sheet_finish, tc_status, tc_sheet *, tc_error *),
    FUNCTION(tc_sheet_free, void, tc_sheet *),
    FUNCTION(tc_probabilities_find, tc_status, tc_probabilities **, const tc_problem *,
             const tc_options *, tc_error *),
    FUNCTION(tc_probabilities_free, void, tc_probabilities *),
    FUNCTION(tc_probabilities_write, tc_status, const tc_probabilities *, tc_format, tc_write_fn,
             void *, tc_error *),
};

int main(void)
{
    size_t linked = 0;
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        linked += functions[i] != NULL;
    printf("%zu functions of release 1.0.0 keep their types\n", linked);
    return linked != sizeof functions / sizeof *functions;
}
