/* A journal of finished work, from which an interrupted request resumes. */
#include "store/checkpoint.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/machine.h"
#include "base/memory.h"
#include "store/journal.h"
#include "store/layout.h"

#define MAGIC "tilecount-checkpoint"
enum { OLD_FORMAT = 1, FORMAT = 3, NAME_WORDS = 4 };
enum { RESULT, WINDOW };

/* A sound record of an earlier run. */
typedef struct entry {
    uint64_t name[NAME_WORDS]; /* RESULT, m and n; or WINDOW, key, factor and number */
    const char *line;
} entry;

/* The records under one heading. */
typedef struct section {
    uint64_t owner; /* a hash of the heading, which each of them repeats */
    tc_layout layout;
    bool is_old;
    tc_verdict verdict;
} section;

struct tc_checkpoint {
    tc_journal journal;
    section own;
    tc_buffer heading; /* ours, until it is written before our first record */
    tc_buffer contents;
    entry *entries; /* sorted */
    size_t count, capacity;
    tc_old_work old;
    tc_snapshot_folder snapshots;
};

/* The journal is read whole before anything is written. */
typedef struct reader {
    tc_checkpoint *checkpoint;
    tc_heading ours;
    tc_judge_fn judge;
    void *context;
    section *sections;
    size_t count, capacity;
    tc_buffer kept; /* the journal as it should be */
    size_t damaged;
    bool is_spoiled;
    tc_error *error;
} reader;

static int compare_names(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    for (size_t i = 0; i < NAME_WORDS; i++)
        if (a->name[i] != b->name[i])
            return a->name[i] < b->name[i] ? -1 : 1;
    return 0;
}

/* Of two records of the same work, the later comes first. */
static int compare_entries(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    const int order = compare_names(a, b);
    return order ? order : (a->line < b->line) - (a->line > b->line);
}

static const char *read_range(tc_range *range, const char *text)
{
    char *end;
    range->first = strtoull(text, &end, 10);
    range->last = strtoull(end + strspn(end, "."), &end, 10);
    range->step = strtoull(end + (*end == ':'), &end, 10);
    return end;
}

/* A problem's text starts like "count", "seq 0..9:1" or "table 1..4:1 2..8:2". */
static tc_layout layout_in(const char *problem)
{
    tc_layout layout = {.request = TC_COUNT};
    for (tc_request request = TC_SEQUENCE; request <= TC_TRIANGLE; request++) {
        const char *name = tc_request_name(request);
        if (strncmp(problem, name, strlen(name)) != 0)
            continue;
        layout.request = request;
        const char *rest = read_range(&layout.rows, problem + strlen(name));
        if (tc_request_has_columns(request))
            read_range(&layout.cols, rest);
    }
    return layout;
}

static section section_of(const tc_heading *heading)
{
    const uint64_t hash = tc_hash(TC_HASH_START, heading->problem, strlen(heading->problem));
    return (section){.owner = heading->is_old ? hash : hash + FORMAT,
                     .layout = layout_in(heading->problem),
                     .is_old = heading->is_old};
}

static entry name_result(const tc_layout *layout, uint64_t index)
{
    entry result = {.name = {RESULT, 0, layout->rows.first + index * layout->rows.step}};
    if (tc_request_has_columns(layout->request))
        tc_layout_place(layout, index, &result.name[1], &result.name[2]);
    return result;
}

static tc_status foreign(const reader *state, const tc_heading *theirs)
{
    const char *directory = state->checkpoint->journal.directory;
    if (theirs && *theirs->words)
        return tc_fail(
            state->error, TC_INVALID,
            "the checkpoint in %s is of another problem, \"%.200s\"; give another directory",
            directory, theirs->words);
    return tc_fail(state->error, TC_INVALID,
                   "the checkpoint in %s is of another problem%s; give another directory",
                   directory, theirs ? ", which an earlier release saved" : "");
}

static const section *find_section(const reader *state, uint64_t owner)
{
    for (size_t i = 0; i < state->count; i++)
        if (state->sections[i].owner == owner)
            return &state->sections[i];
    return NULL;
}

static tc_buffer heading_record(const tc_heading *heading)
{
    tc_buffer record = {0};
    tc_buffer_add_text(&record, MAGIC);
    tc_record_add_number(&record, heading->is_old ? OLD_FORMAT : FORMAT);
    tc_record_add_text(&record, heading->problem);
    if (!heading->is_old)
        tc_record_add_text(&record, heading->words);
    tc_record_seal(&record);
    return record;
}

static tc_status add_section(reader *state, tc_heading heading, tc_verdict verdict)
{
    section *sections =
        tc_grow(state->sections, &state->capacity, state->count + 1, sizeof *sections);
    if (!sections)
        return tc_out_of_memory(state->error);
    state->sections = sections;
    sections[state->count] = section_of(&heading);
    sections[state->count++].verdict = verdict;
    state->is_spoiled |= verdict == TC_SPOILED;
    if (verdict == TC_SPOILED)
        return TC_OK;
    state->checkpoint->old.exists |= heading.is_old;
    tc_buffer record = heading_record(&heading);
    state->kept.failed |= record.failed;
    tc_buffer_add(&state->kept, record.text, record.length);
    tc_buffer_clear(&record);
    return TC_OK;
}

static tc_status take_heading(reader *state, tc_heading heading)
{
    tc_verdict verdict;
    heading.layout = layout_in(heading.problem);
    TC_TRY(state->judge(state->context, &heading, &verdict));
    return verdict == TC_FOREIGN ? foreign(state, &heading) : add_section(state, heading, verdict);
}

static tc_status read_heading(reader *state, tc_fields *fields)
{
    const uint64_t version = tc_field_number(fields);
    if (version != OLD_FORMAT && version != FORMAT)
        return tc_fail(state->error, TC_INVALID,
                       "the checkpoint in %s has format %" PRIu64 "; it needs a later tilecount",
                       state->checkpoint->journal.directory, version);
    tc_heading heading = {.problem = tc_field_word(fields), .is_old = version == OLD_FORMAT};
    heading.words = heading.is_old ? "" : tc_field_word(fields);
    return take_heading(state, heading);
}

/* A record whose heading was damaged is still known if that heading was the same as ours. */
static tc_status restore_heading(reader *state, uint64_t owner)
{
    tc_heading old = state->ours;
    old.is_old = true;
    if (owner == section_of(&old).owner)
        return take_heading(state, old);
    if (owner == state->checkpoint->own.owner)
        return add_section(state, state->ours, TC_SOUND);
    return state->count ? TC_OK : foreign(state, NULL);
}

static tc_status add_entry(reader *state, entry record, const section *under)
{
    tc_checkpoint *checkpoint = state->checkpoint;
    const uint64_t index = record.name[1];
    if (record.name[0] == RESULT)
        memcpy(record.name, name_result(&under->layout, index).name, sizeof record.name);
    if (under->is_old && record.name[0] == WINDOW)
        checkpoint->old.has_windows = true;
    else if (under->is_old && index >= checkpoint->old.jobs_passed)
        checkpoint->old.jobs_passed = index + 1;
    entry *entries =
        tc_grow(checkpoint->entries, &checkpoint->capacity, checkpoint->count + 1, sizeof *entries);
    if (!entries)
        return tc_out_of_memory(state->error);
    checkpoint->entries = entries;
    entries[checkpoint->count++] = record;
    tc_buffer_add_text(&state->kept, record.line);
    tc_buffer_add_text(&state->kept, "\n");
    return TC_OK;
}

static tc_status take_fields(reader *state, tc_fields *fields, const char *line)
{
    const char *keyword = tc_field_word(fields);
    if (strcmp(keyword, MAGIC) == 0)
        return read_heading(state, fields);
    const bool is_window = strcmp(keyword, "window") == 0;
    const uint64_t owner = tc_field_number(fields);
    entry record = {{is_window ? WINDOW : RESULT}, line};
    for (size_t i = 1; i < (is_window ? NAME_WORDS : 2); i++)
        record.name[i] = tc_field_number(fields);
    const bool is_sound = !fields->bad && (is_window || strcmp(keyword, "result") == 0);
    if (is_sound && !find_section(state, owner))
        TC_TRY(restore_heading(state, owner));
    const section *under = is_sound ? find_section(state, owner) : NULL;
    state->damaged += !under;
    if (!under || under->verdict == TC_SPOILED)
        return TC_OK;
    if (under->verdict == TC_RESULTS_SPOILED && !is_window) {
        state->checkpoint->old.lost_results = true;
        return TC_OK;
    }
    return add_entry(state, record, under);
}

/* Splits the journal by hand, since a crash can leave NUL bytes in it. */
static tc_status take_lines(reader *state)
{
    const tc_buffer *contents = &state->checkpoint->contents;
    tc_status status = TC_OK;
    for (size_t start = 0; status == TC_OK && start < contents->length;) {
        char *line = contents->text + start;
        const char *newline = memchr(line, '\n', contents->length - start);
        size_t length = newline ? (size_t)(newline - line) : contents->length - start;
        start += length + 1;
        while (length && (line[length - 1] == '\r' || line[length - 1] == ' '))
            length--;
        line[length] = '\0';
        if (length == 0)
            continue;
        char *copy = tc_duplicate_text(line);
        if (!copy)
            return tc_out_of_memory(state->error);
        tc_fields fields = tc_record_open(copy);
        status = take_fields(state, &fields, line);
        tc_free(copy);
    }
    return status;
}

static tc_status load(reader *state, const char *directory)
{
    tc_checkpoint *checkpoint = state->checkpoint;
    TC_TRY(tc_journal_open(&checkpoint->journal, directory, TC_CHECKPOINT_FILE,
                           &checkpoint->contents, state->error));
    TC_TRY(take_lines(state));
    const bool was_empty = state->kept.length == 0;
    if (was_empty)
        TC_TRY(add_section(state, state->ours, TC_SOUND));
    else if (!find_section(state, checkpoint->own.owner))
        checkpoint->heading = heading_record(&state->ours);
    /* The snapshots of spoiled work go first, so that a kill cannot leave them under our heading.
     */
    TC_TRY(tc_snapshot_folder_init(&checkpoint->snapshots, checkpoint->journal.folder, directory,
                                   state->is_spoiled, &state->damaged, state->error));
    if (state->damaged || state->is_spoiled || was_empty ||
        state->kept.length != checkpoint->contents.length)
        TC_TRY(tc_journal_replace(&checkpoint->journal, &state->kept, state->error));
    if (checkpoint->count)
        qsort(checkpoint->entries, checkpoint->count, sizeof(entry), compare_entries);
    return TC_OK;
}

tc_status tc_checkpoint_open(tc_checkpoint **checkpoint, const char *directory, tc_heading ours,
                             tc_judge_fn judge, void *context, size_t *damaged, tc_error *error)
{
    *checkpoint = tc_alloc_zero(1, sizeof **checkpoint);
    if (!*checkpoint)
        return tc_out_of_memory(error);
    (*checkpoint)->own = section_of(&ours);
    reader state = {.checkpoint = *checkpoint,
                    .ours = ours,
                    .judge = judge,
                    .context = context,
                    .error = error};
    const tc_status status = load(&state, directory);
    *damaged = state.damaged;
    tc_free(state.sections);
    tc_buffer_clear(&state.kept);
    if (status != TC_OK) {
        (void)tc_checkpoint_close(*checkpoint, NULL);
        *checkpoint = NULL;
    }
    return status;
}

tc_status tc_checkpoint_close(tc_checkpoint *checkpoint, tc_error *error)
{
    if (!checkpoint)
        return TC_OK;
    const tc_status status = tc_journal_close(&checkpoint->journal, error);
    tc_buffer_clear(&checkpoint->heading);
    tc_buffer_clear(&checkpoint->contents);
    tc_free(checkpoint->entries);
    tc_free(checkpoint);
    return status;
}

tc_old_work tc_checkpoint_old_work(const tc_checkpoint *checkpoint)
{
    if (!checkpoint)
        return (tc_old_work){0};
    tc_old_work old = checkpoint->old;
    old.has_snapshots = old.exists && checkpoint->snapshots.inherited > 0;
    return old;
}

tc_snapshot_folder *tc_checkpoint_snapshots(tc_checkpoint *checkpoint)
{
    return &checkpoint->snapshots;
}

tc_status tc_checkpoint_tend(tc_checkpoint *checkpoint, tc_error *error)
{
    return tc_journal_sync_if_due(&checkpoint->journal, error);
}

static tc_buffer start_record(const tc_checkpoint *checkpoint, const char *keyword)
{
    tc_buffer record = {0};
    tc_buffer_add_text(&record, keyword);
    tc_record_add_number(&record, checkpoint->own.owner);
    return record;
}

static tc_status save(tc_checkpoint *checkpoint, tc_buffer *record, tc_error *error)
{
    tc_record_seal(record);
    tc_status status = TC_OK;
    TC_OMP(critical(tc_checkpoint_journal))
    {
        if (checkpoint->heading.length || checkpoint->heading.failed)
            status = tc_journal_append(&checkpoint->journal, &checkpoint->heading, error);
        tc_buffer_clear(&checkpoint->heading);
        if (status == TC_OK)
            status = tc_journal_append(&checkpoint->journal, record, error);
    }
    tc_buffer_clear(record);
    return status;
}

tc_status tc_checkpoint_save_result(tc_checkpoint *checkpoint, const tc_result *result,
                                    tc_error *error)
{
    tc_buffer record = start_record(checkpoint, "result");
    tc_record_add_result(&record, result);
    return save(checkpoint, &record, error);
}

uint64_t tc_residues_key(const tc_count_name *name, const tc_factoring *factoring, size_t factor)
{
    const tc_factor *own = &factoring->factors[factor];
    char text[256];
    const int length = snprintf(
        text, sizeof text, " %.64s %d %zu %" PRIu64 " %" PRIu64 " %" PRIu64 " %u %" PRIu64 " %zu",
        factoring->name, name->alternate, factoring->count, own->bits, own->columns, own->conductor,
        own->primes.bits, own->primes.step, own->primes.per_window);
    return tc_hash(name->task, text, (size_t)length);
}

tc_status tc_checkpoint_save_window(tc_checkpoint *checkpoint, uint64_t key,
                                    const tc_window *window, tc_error *error)
{
    tc_buffer record = start_record(checkpoint, "window");
    tc_record_add_number(&record, key);
    tc_record_add_window(&record, window);
    return save(checkpoint, &record, error);
}

static const entry *find(const tc_checkpoint *checkpoint, entry wanted)
{
    const entry *found = NULL;
    if (checkpoint->count)
        found =
            bsearch(&wanted, checkpoint->entries, checkpoint->count, sizeof wanted, compare_names);
    while (found && found > checkpoint->entries && compare_names(found - 1, found) == 0)
        found--;
    return found;
}

bool tc_checkpoint_has_result(const tc_checkpoint *checkpoint, uint64_t index)
{
    return find(checkpoint, name_result(&checkpoint->own.layout, index)) != NULL;
}

/* Orders the entries by their kind and key alone. */
static int compare_keys(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    return compare_names(&(entry){.name = {a->name[0], a->name[1]}},
                         &(entry){.name = {b->name[0], b->name[1]}});
}

bool tc_checkpoint_has_windows(const tc_checkpoint *checkpoint, uint64_t key)
{
    const entry wanted = {.name = {WINDOW, key}};
    return checkpoint->count &&
           bsearch(&wanted, checkpoint->entries, checkpoint->count, sizeof wanted, compare_keys);
}

static tc_fields fields_after(char *line, size_t skipped)
{
    tc_fields fields = tc_record_open(line);
    while (skipped--)
        tc_field_word(&fields);
    return fields;
}

tc_status tc_checkpoint_load_result(const tc_checkpoint *checkpoint, uint64_t index,
                                    tc_saved_result *saved, bool *found, tc_error *error)
{
    *saved = (tc_saved_result){0};
    *found = false;
    const entry *record = find(checkpoint, name_result(&checkpoint->own.layout, index));
    if (!record)
        return TC_OK;
    saved->line = tc_duplicate_text(record->line);
    if (!saved->line)
        return tc_out_of_memory(error);
    tc_fields fields = fields_after(saved->line, 2);
    TC_TRY(tc_field_result(&fields, &saved->result, &saved->values, error));
    *found = tc_fields_are_done(&fields) && tc_was_counted(saved->result.status);
    return TC_OK;
}

void tc_saved_result_clear(tc_saved_result *saved)
{
    tc_integers_clear(&saved->values);
    tc_free(saved->line);
}

tc_status tc_checkpoint_load_window(const tc_checkpoint *checkpoint, uint64_t key,
                                    const tc_window *window, bool *found, tc_error *error)
{
    *found = false;
    const entry *record =
        find(checkpoint, (entry){.name = {WINDOW, key, window->factor, window->number}});
    if (!record)
        return TC_OK;
    char *line = tc_duplicate_text(record->line);
    if (!line)
        return tc_out_of_memory(error);
    tc_fields fields = fields_after(line, 5);
    tc_field_residues(&fields, window);
    *found = tc_fields_are_done(&fields);
    tc_free(line);
    return TC_OK;
}
