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

#define MAGIC "tilecount-checkpoint"
enum { FORMAT = 1, NAME_WORDS = 4 };
enum { RESULT, WINDOW };

/* A sound record of an earlier run. */
typedef struct entry {
    uint64_t name[NAME_WORDS]; /* RESULT and the index, or WINDOW, key, factor and number */
    const char *line;
} entry;

struct tc_checkpoint {
    tc_journal journal;
    uint64_t owner; /* the problem's hash, which every record repeats */
    tc_buffer contents;
    entry *entries; /* sorted */
    size_t count, capacity;
    size_t damaged;
    bool has_header;
    tc_snapshot_folder snapshots;
};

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

static tc_status foreign(const tc_checkpoint *checkpoint, const char *problem, tc_error *error)
{
    return tc_fail(error, TC_INVALID,
                   "the checkpoint in %s is of another problem%s%.300s; give another directory",
                   checkpoint->journal.directory, *problem ? ": " : "", problem);
}

static tc_status take_header(tc_checkpoint *checkpoint, tc_fields *fields, const char *problem,
                             tc_error *error)
{
    const uint64_t version = tc_field_number(fields);
    if (version != FORMAT)
        return tc_fail(error, TC_INVALID,
                       "the checkpoint in %s has format %" PRIu64 "; it needs a later tilecount",
                       checkpoint->journal.directory, version);
    const char *theirs = tc_field_text(fields);
    checkpoint->has_header = true;
    return strcmp(theirs, problem) == 0 ? TC_OK : foreign(checkpoint, theirs, error);
}

static tc_status take_fields(tc_checkpoint *checkpoint, tc_fields *fields, const char *line,
                             const char *problem, tc_error *error)
{
    const char *keyword = tc_field_text(fields);
    if (strcmp(keyword, MAGIC) == 0)
        return take_header(checkpoint, fields, problem, error);
    const bool is_window = strcmp(keyword, "window") == 0;
    const uint64_t owner = tc_field_number(fields);
    entry record = {{is_window ? WINDOW : RESULT}, line};
    for (size_t i = 1; i < (is_window ? NAME_WORDS : 2); i++)
        record.name[i] = tc_field_number(fields);
    if (fields->bad || (!is_window && strcmp(keyword, "result") != 0)) {
        checkpoint->damaged++;
        return TC_OK;
    }
    if (owner != checkpoint->owner)
        return foreign(checkpoint, "", error);
    entry *entries =
        tc_grow(checkpoint->entries, &checkpoint->capacity, checkpoint->count + 1, sizeof *entries);
    if (!entries)
        return tc_out_of_memory(error);
    checkpoint->entries = entries;
    entries[checkpoint->count++] = record;
    return TC_OK;
}

/* Splits the journal by hand, since a crash can leave NUL bytes in it. */
static tc_status take_lines(tc_checkpoint *checkpoint, const char *problem, tc_error *error)
{
    tc_status status = TC_OK;
    for (size_t start = 0; status == TC_OK && start < checkpoint->contents.length;) {
        char *line = checkpoint->contents.text + start;
        const char *newline = memchr(line, '\n', checkpoint->contents.length - start);
        size_t length = newline ? (size_t)(newline - line) : checkpoint->contents.length - start;
        start += length + 1;
        while (length && (line[length - 1] == '\r' || line[length - 1] == ' '))
            length--;
        line[length] = '\0';
        if (length == 0)
            continue;
        char *copy = tc_duplicate_text(line);
        if (!copy)
            return tc_out_of_memory(error);
        tc_fields fields = tc_record_open(copy);
        status = take_fields(checkpoint, &fields, line, problem, error);
        tc_free(copy);
    }
    return status;
}

static tc_status rewrite(tc_checkpoint *checkpoint, const char *problem, tc_error *error)
{
    tc_buffer contents = {0};
    tc_buffer_add_text(&contents, MAGIC);
    tc_record_add_number(&contents, FORMAT);
    tc_record_add_text(&contents, problem);
    tc_record_seal(&contents);
    for (size_t i = 0; i < checkpoint->count; i++) {
        tc_buffer_add_text(&contents, checkpoint->entries[i].line);
        tc_buffer_add_text(&contents, "\n");
    }
    const tc_status status = tc_journal_replace(&checkpoint->journal, &contents, error);
    tc_buffer_clear(&contents);
    return status;
}

static tc_status load(tc_checkpoint *checkpoint, const char *directory, const char *problem,
                      tc_error *error)
{
    const tc_buffer *contents = &checkpoint->contents;
    TC_TRY(tc_journal_open(&checkpoint->journal, directory, TC_CHECKPOINT_FILE,
                           &checkpoint->contents, error));
    const bool whole = contents->length && contents->text[contents->length - 1] == '\n';
    TC_TRY(take_lines(checkpoint, problem, error));
    if (checkpoint->damaged || !checkpoint->has_header || !whole)
        TC_TRY(rewrite(checkpoint, problem, error));
    if (checkpoint->count)
        qsort(checkpoint->entries, checkpoint->count, sizeof(entry), compare_entries);
    return tc_snapshot_folder_init(&checkpoint->snapshots, checkpoint->journal.folder, directory,
                                   &checkpoint->damaged, error);
}

tc_status tc_checkpoint_open(tc_checkpoint **checkpoint, const char *directory, const char *problem,
                             size_t *damaged, tc_error *error)
{
    *checkpoint = tc_alloc_zero(1, sizeof **checkpoint);
    if (!*checkpoint)
        return tc_out_of_memory(error);
    (*checkpoint)->owner = tc_hash(TC_HASH_START, problem, strlen(problem));
    const tc_status status = load(*checkpoint, directory, problem, error);
    *damaged = (*checkpoint)->damaged;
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
    tc_buffer_clear(&checkpoint->contents);
    tc_free(checkpoint->entries);
    tc_free(checkpoint);
    return status;
}

bool tc_checkpoint_has_old_snapshots(const tc_checkpoint *checkpoint)
{
    return checkpoint->snapshots.inherited > 0;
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
    tc_record_add_number(&record, checkpoint->owner);
    return record;
}

static tc_status save(tc_checkpoint *checkpoint, tc_buffer *record, tc_error *error)
{
    tc_record_seal(record);
    tc_status status;
    TC_OMP(critical(tc_checkpoint_journal))
    status = tc_journal_append(&checkpoint->journal, record, error);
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

static tc_fields fields_after(char *line, size_t skipped)
{
    tc_fields fields = tc_record_open(line);
    while (skipped--)
        tc_field_text(&fields);
    return fields;
}

tc_status tc_checkpoint_load_result(const tc_checkpoint *checkpoint, uint64_t index,
                                    tc_saved_result *saved, bool *found, tc_error *error)
{
    *saved = (tc_saved_result){0};
    *found = false;
    const entry *record = find(checkpoint, (entry){.name = {RESULT, index}});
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
