/* Reads shard files, and vouches that each is whole. */
#include "store/store.h"

typedef struct reader {
    tc_shard_files *set;
    tc_lines *lines;
    const char *name;
    tc_shard_file *file; /* the shard being read, or NULL between shards */
    uint64_t records;    /* of that shard so far */
    tc_error *error;
} reader;

static tc_status damaged(const reader *state, const char *cause)
{
    return tc_fail(state->error, TC_INVALID,
                   "%s:%" PRIu64 ": the shard is damaged (%s); run it again", state->name,
                   tc_lines_number(state->lines), cause);
}

static char *keep_text(tc_shard_files *set, const char *text)
{
    char *copy = tc_budget_alloc(&set->budget, strlen(text) + 1, 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

static tc_status begin(reader *state, const char *line)
{
    if (strncmp(line, TC_SHARD_MAGIC " ", sizeof TC_SHARD_MAGIC) != 0)
        return tc_fail(state->error, TC_INVALID,
                       "%s:%" PRIu64 ": this is not a shard, or its first line is damaged; give "
                       "what --shard K/N printed",
                       state->name, tc_lines_number(state->lines));
    tc_shard_files *set = state->set;
    TC_TRY_RESERVE(&set->budget, set->files, set->count + 1);
    state->file = &set->files[set->count++];
    *state->file = (tc_shard_file){.name = state->name, .checksum = TC_HASH_START};
    state->records = 0;
    return TC_OK;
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

static tc_status take_end(reader *state, tc_fields *fields, uint64_t checksum)
{
    tc_shard_file *file = state->file;
    state->file = NULL;
    file->jobs = tc_field_number(fields);
    file->fingerprint = tc_field_number(fields);
    if (tc_field_number(fields) != checksum)
        return damaged(state, "lines are missing or out of order");
    const uint64_t jobs = tc_layout_jobs(&file->layout);
    fields->bad |= file->layout.request != TC_BATCH && (!jobs || jobs != file->jobs);
    return TC_OK;
}

static tc_status take_work(reader *state, const char *keyword, tc_fields fields)
{
    tc_shard_record record = {TC_FACTORS, .file = state->name, .is_old = state->file->is_old};
    if (strcmp(keyword, "window") == 0) {
        record.kind = TC_WINDOW;
        record.major = tc_field_number(&fields);
        record.minor = tc_field_number(&fields);
    } else if (strcmp(keyword, "result") == 0) {
        record.kind = TC_RESULT;
        record.major = strtoull(fields.next, NULL, 10);
    }
    if (fields.bad || (record.kind == TC_FACTORS && strcmp(keyword, "factors") != 0))
        return damaged(state, "a malformed line");
    record.fields = fields;
    tc_shard_files *set = state->set;
    TC_TRY_RESERVE(&set->budget, set->records, set->record_count + 1);
    set->records[set->record_count++] = record;
    return TC_OK;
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
    const char *keyword = tc_field_word(&fields);
    if (position == 0) {
        TC_TRY(take_heading(state, &fields));
    } else if (position == 1) {
        fields.bad = strcmp(keyword, "layout") != 0;
        take_layout(&file->layout, &fields, file->is_old);
    } else if (strcmp(keyword, "end") == 0) {
        TC_TRY(take_end(state, &fields, checksum));
    } else if (strcmp(keyword, "problem") == 0) {
        file->problem = tc_field_word(&fields);
    } else {
        return take_work(state, keyword, fields);
    }
    return tc_fields_are_done(&fields) ? TC_OK : damaged(state, "a malformed line");
}

tc_status tc_shard_files_read(tc_shard_files *set, tc_lines *lines, tc_error *error)
{
    reader state = {set, lines, keep_text(set, tc_lines_name(lines)), .error = error};
    const size_t before = set->count;
    char *line = NULL;
    TC_TRY(state.name ? tc_lines_next(lines, &line, error) : TC_LIMIT);
    while (line) {
        if (*line)
            TC_TRY((line = keep_text(set, line)) ? take_line(&state, line) : TC_LIMIT);
        TC_TRY(tc_lines_next(lines, &line, error));
    }
    if (state.file)
        return tc_fail(error, TC_INVALID,
                       "%s: shard %" PRIu64 "/%" PRIu64 " is cut short; run it again", state.name,
                       state.file->part, state.file->parts);
    if (set->count == before)
        return tc_fail(error, TC_INVALID, "%s is empty, not a shard; run it again", state.name);
    return TC_OK;
}

/* ---- The set as a whole ---- */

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
    return a->part != b->part ? TC_COMPARE(a->part, b->part) : a->is_old - b->is_old;
}

/* The files are in order. A part may be there more than once. */
static tc_status refuse_missing(const tc_shard_files *set, tc_error *error)
{
    enum { MOST_NAMED = 12 };
    const uint64_t parts = set->files[0].parts;
    tc_error list = {""};
    uint64_t missing = 0;
    for (size_t i = 0; i <= set->count; i++) {
        const uint64_t after = i ? set->files[i - 1].part : 0;
        const uint64_t last = i < set->count ? set->files[i].part - 1 : parts;
        const uint64_t gap = last > after ? last - after : 0;
        for (uint64_t k = 0; k < gap && missing + k < MOST_NAMED; k++)
            tc_set_message(&list, "%s%s%" PRIu64 "/%" PRIu64, list.message, missing + k ? ", " : "",
                           after + 1 + k, parts);
        missing += gap;
    }
    if (missing > MOST_NAMED)
        tc_set_message(&list, "%s and %" PRIu64 " more", list.message, missing - MOST_NAMED);
    return !missing ? TC_OK
                    : tc_fail(error, TC_INVALID,
                              missing == 1 ? "shard %s is missing" : "shards %s are missing",
                              list.message);
}

/* Drops the records of one release, if the other's are a full set. */
static bool keep_release(tc_shard_files *set, bool old)
{
    uint64_t parts = 0;
    for (size_t i = 0; i < set->count; i++)
        parts += set->files[i].is_old == old && set->files[i].part == parts + 1;
    if (parts < set->files[0].parts)
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < set->record_count; i++)
        if (set->records[i].is_old == old)
            set->records[kept++] = set->records[i];
    set->record_count = kept;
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
    TC_TRY(refuse_missing(set, error));
    return refuse_spoiled(set, error);
}
