/* Reads shard files, and vouches that each is whole. */
#include "store/shard_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "store/layout.h"
#include "store/old_faults.h"
#include "store/shard.h"

typedef struct reader {
    tc_shard_files *set;
    tc_lines *lines;
    tc_shard_file *file; /* the shard being read, or NULL between shards */
    uint64_t records;    /* of that shard so far */
    tc_error *error;
} reader;

static tc_status damaged(const reader *state, const char *cause)
{
    return tc_fail(state->error, TC_INVALID,
                   "%s:%" PRIu64 ": the shard is damaged (%s); run it again",
                   tc_lines_name(state->lines), tc_lines_number(state->lines), cause);
}

static tc_status begin(reader *state, char *line)
{
    const char *name = tc_lines_name(state->lines);
    if (strncmp(line, TC_SHARD_MAGIC " ", sizeof TC_SHARD_MAGIC) != 0)
        return tc_fail(state->error, TC_INVALID,
                       "%s:%" PRIu64 ": this is not a shard, or its first line is damaged; give "
                       "what --shard K/N printed",
                       name, tc_lines_number(state->lines));
    tc_shard_files *set = state->set;
    tc_shard_file *files = tc_grow(set->files, &set->capacity, set->count + 1, sizeof *files);
    if (!files)
        return tc_out_of_memory(state->error);
    set->files = files;
    state->file = &files[set->count++];
    *state->file = (tc_shard_file){.name = tc_duplicate_text(name), .checksum = TC_HASH_START};
    state->records = 0;
    return state->file->name ? TC_OK : tc_out_of_memory(state->error);
}

static tc_status take_heading(reader *state, tc_fields *fields)
{
    tc_shard_file *file = state->file;
    const uint64_t version = tc_field_number(fields);
    file->is_old = version == TC_OLD_SHARD_VERSION;
    if (version != TC_SHARD_VERSION && !file->is_old)
        return tc_fail(state->error, TC_INVALID,
                       "%s has shard format %" PRIu64 "; it needs a later tilecount", file->name,
                       version);
    file->part = tc_field_number(fields);
    file->parts = tc_field_number(fields);
    fields->bad = fields->bad || file->part < 1 || file->part > file->parts;
    return TC_OK;
}

static tc_range take_range(tc_fields *fields)
{
    tc_range range;
    range.first = tc_field_number(fields);
    range.last = tc_field_number(fields);
    range.step = tc_field_number(fields);
    return range;
}

static void take_layout(tc_layout *layout, tc_fields *fields, bool is_old)
{
    const uint64_t request = tc_field_number(fields);
    const uint64_t format = tc_field_number(fields);
    fields->bad = fields->bad || request > TC_TRIANGLE || format > TC_FORMAT_SVG;
    layout->request = fields->bad ? TC_COUNT : (tc_request)request;
    layout->format = fields->bad ? TC_FORMAT_PLAIN : (tc_format)format;
    layout->split = tc_field_number(fields) != 0;
    layout->rows = take_range(fields);
    layout->cols = take_range(fields);
    layout->from = tc_field_number(fields);
    if (is_old)
        return;
    layout->grid = tc_field_number(fields) != 0;
    layout->significant = tc_field_number(fields);
    if (!memccpy(layout->k, tc_field_word(fields), '\0', sizeof layout->k))
        fields->bad = true;
}

/* 0 for a range that is none. */
static uint64_t length_of(tc_range range)
{
    return range.step && range.first <= range.last ? (range.last - range.first) / range.step + 1
                                                   : 0;
}

static bool jobs_fill_layout(const tc_shard_file *file)
{
    const tc_layout *layout = &file->layout;
    uint64_t jobs = layout->request == TC_COUNT ? 1 : length_of(layout->rows);
    if (tc_request_has_columns(layout->request) &&
        __builtin_mul_overflow(jobs, length_of(layout->cols), &jobs))
        return false;
    if (layout->request == TC_TRIANGLE && jobs)
        jobs = length_of(layout->rows) > TC_MAX_TRIANGLE_ROWS
                   ? 0
                   : tc_layout_row_start(layout, length_of(layout->rows));
    return layout->request == TC_BATCH || (jobs > 0 && jobs == file->jobs);
}

static tc_status take_end(reader *state, tc_fields *fields, uint64_t checksum)
{
    tc_shard_file *file = state->file;
    state->file = NULL;
    file->jobs = tc_field_number(fields);
    file->fingerprint = tc_field_number(fields);
    if (tc_field_number(fields) != checksum)
        return damaged(state, "lines are missing or out of order");
    fields->bad = fields->bad || !jobs_fill_layout(file);
    return file->body.failed ? tc_out_of_memory(state->error) : TC_OK;
}

static bool has_keyword(const tc_fields *fields, const char *keyword)
{
    const size_t length = strlen(keyword);
    return strncmp(fields->next, keyword, length) == 0 && fields->next[length] == ' ';
}

static tc_status take_line(reader *state, char *line)
{
    if (!state->file)
        TC_TRY(begin(state, line));
    tc_shard_file *file = state->file;
    const uint64_t checksum = file->checksum, position = state->records++;
    file->checksum = tc_hash(tc_hash(checksum, line, strlen(line)), "\n", 1);
    tc_fields fields = tc_record_open(line);
    if (fields.bad)
        return damaged(state, "a wrong checksum");
    const bool is_end = has_keyword(&fields, "end"), is_problem = has_keyword(&fields, "problem");
    if (position > 1 && !is_end && !is_problem) {
        tc_buffer_add(&file->body, line, strlen(line) + 1);
        return TC_OK;
    }
    const char *keyword = tc_field_word(&fields);
    if (position == 0) {
        TC_TRY(take_heading(state, &fields));
    } else if (position == 1) {
        fields.bad = strcmp(keyword, "layout") != 0;
        take_layout(&file->layout, &fields, file->is_old);
    } else if (is_end) {
        TC_TRY(take_end(state, &fields, checksum));
    } else {
        tc_free(file->problem);
        file->problem = tc_duplicate_text(tc_field_word(&fields));
        if (!file->problem)
            return tc_out_of_memory(state->error);
    }
    return tc_fields_are_done(&fields) ? TC_OK : damaged(state, "a malformed line");
}

tc_status tc_shard_files_read(tc_shard_files *set, tc_lines *lines, tc_error *error)
{
    reader state = {.set = set, .lines = lines, .error = error};
    const size_t before = set->count;
    for (;;) {
        char *line;
        TC_TRY(tc_lines_next(lines, &line, error));
        if (!line)
            break;
        if (*line)
            TC_TRY(take_line(&state, line));
    }
    if (state.file)
        return tc_fail(error, TC_INVALID,
                       "%s: shard %" PRIu64 "/%" PRIu64 " is cut short; run it again",
                       tc_lines_name(lines), state.file->part, state.file->parts);
    if (set->count == before)
        return tc_fail(error, TC_INVALID, "%s is empty, not a shard; run it again",
                       tc_lines_name(lines));
    return TC_OK;
}

static void clear_file(tc_shard_file *file)
{
    tc_free(file->name);
    tc_free(file->problem);
    tc_buffer_clear(&file->body);
}

static bool same_run(const tc_shard_file *a, const tc_shard_file *b)
{
    if (a->parts != b->parts || a->jobs != b->jobs)
        return false;
    if (a->is_old == b->is_old)
        return a->fingerprint == b->fingerprint;
    /* An old fingerprint also tells how the jobs were dealt. The problem's text has the ranges. */
    return a->problem && b->problem && strcmp(a->problem, b->problem) == 0;
}

/* Blames a file that differs from most, found by a majority vote. */
static tc_status refuse_foreign(const tc_shard_files *set, tc_error *error)
{
    const tc_shard_file *usual = set->files, *end = set->files + set->count;
    size_t lead = 0;
    for (const tc_shard_file *file = set->files; file < end; file++) {
        usual = lead ? usual : file;
        lead = same_run(file, usual) ? lead + 1 : lead - 1;
    }
    for (const tc_shard_file *file = set->files; file < end; file++) {
        if (file->parts != usual->parts)
            return tc_fail(error, TC_INVALID,
                           "%s is a foreign shard: one of %" PRIu64 ", but %s is one of %" PRIu64,
                           file->name, file->parts, usual->name, usual->parts);
        if (!same_run(file, usual))
            return tc_fail(error, TC_INVALID,
                           "%s is a foreign shard: its problem, method, format or release is not "
                           "that of %s",
                           file->name, usual->name);
    }
    return TC_OK;
}

static int compare_parts(const void *left, const void *right)
{
    const tc_shard_file *a = left, *b = right;
    return a->part != b->part ? (a->part > b->part) - (a->part < b->part) : a->is_old - b->is_old;
}

static tc_status refuse_missing(const tc_shard_files *set, uint64_t missing, tc_error *error)
{
    const uint64_t parts = set->files[0].parts;
    tc_error list = {""};
    uint64_t part = 1, named = 0;
    for (size_t i = 0; named < missing && named < 12; part++)
        if (i < set->count && set->files[i].part == part)
            i += i + 1 < set->count && set->files[i + 1].part == part ? 2 : 1;
        else
            tc_set_message(&list, "%s%s%" PRIu64 "/%" PRIu64, list.message, named++ ? ", " : "",
                           part, parts);
    if (named < missing)
        tc_set_message(&list, "%s and %" PRIu64 " more", list.message, missing - named);
    return tc_fail(error, TC_INVALID,
                   missing == 1 ? "shard %s is missing" : "shards %s are missing", list.message);
}

/* Drops the files of one release, if the other's are a full set. */
static bool keep_release(tc_shard_files *set, bool old)
{
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++)
        kept += set->files[i].is_old == old;
    if (kept < set->files[0].parts)
        return false;
    kept = 0;
    for (size_t i = 0; i < set->count; i++)
        if (set->files[i].is_old == old)
            set->files[kept++] = set->files[i];
        else
            clear_file(&set->files[i]);
    set->count = kept;
    return true;
}

/* A new shard with the same text shows that the old ones did not misread the command. */
static tc_status refuse_spoiled(tc_shard_files *set, tc_error *error)
{
    const tc_shard_file *old = NULL;
    bool has_new = false;
    for (size_t i = set->count; i-- > 0;) {
        old = set->files[i].is_old ? &set->files[i] : old;
        has_new |= !set->files[i].is_old;
    }
    tc_old_fault fault = {TC_NO_FAULT};
    if (old && old->problem)
        TC_TRY(tc_find_old_fault(&fault, old->problem, error));
    /* One count in lines of "k count" never shows its zeros. */
    if (!fault.cause || (fault.kind == TC_SHORT_ROWS && old->layout.request == TC_COUNT &&
                         old->layout.format == TC_FORMAT_PLAIN))
        return TC_OK;
    if (keep_release(set, false))
        return TC_OK;
    if (fault.kind == TC_MISREAD && has_new) {
        keep_release(set, true);
        return TC_OK;
    }
    return tc_fail(
        error, TC_INVALID, "%s may be wrong, since the release that made it %s; %s", old->name,
        fault.cause,
        fault.kind == TC_MISREAD
            ? "run any one shard again and merge it with these, which shows whether it is"
            : "run the shards again");
}

tc_status tc_shard_files_complete(tc_shard_files *set, tc_error *error)
{
    if (set->count == 0)
        return tc_fail(error, TC_INVALID, "merge needs the shard files");
    TC_TRY(refuse_foreign(set, error));
    tc_shard_file *files = set->files;
    qsort(files, set->count, sizeof *files, compare_parts);
    for (size_t i = 1; i < set->count; i++)
        if (compare_parts(files + i, files + i - 1) == 0 &&
            files[i].checksum != files[i - 1].checksum)
            return tc_fail(error, TC_INVALID,
                           "%s and %s are both shard %" PRIu64 "/%" PRIu64 ", but they differ",
                           files[i - 1].name, files[i].name, files[i].part, files[i].parts);
    size_t kept = 1;
    uint64_t missing = files[0].parts - 1;
    for (size_t i = 1; i < set->count; i++) {
        missing -= files[i].part != files[kept - 1].part;
        if (compare_parts(files + i, files + kept - 1) == 0)
            clear_file(&files[i]);
        else
            files[kept++] = files[i];
    }
    set->count = kept;
    return missing ? refuse_missing(set, missing, error) : refuse_spoiled(set, error);
}

void tc_shard_files_clear(tc_shard_files *set)
{
    for (size_t i = 0; i < set->count; i++)
        clear_file(&set->files[i]);
    tc_free(set->files);
}
