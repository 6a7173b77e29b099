/* What a checkpoint's journal holds: it is read and repaired once, and then looked up. */
#include "store/store.h"

#define MAGIC "tilecount-checkpoint"
enum { OLD_FORMAT = 1, FORMAT = 3, NAME_WORDS = 4 };
enum { RESULT, WINDOW };

/* A sound record of an earlier run. */
typedef struct tc_journal_entry {
    uint64_t name[NAME_WORDS]; /* RESULT, m and n; or WINDOW, key, factor and number */
    const char *rest;          /* a result's fields, or a window's after its number */
} entry;

/* The journal is read whole before anything is written. */
typedef struct reader {
    tc_checkpoint *checkpoint;
    tc_judge_fn judge;
    void *context;
    tc_heading *headings;
    size_t count, capacity;
    tc_buffer kept; /* the journal as it should be */
    bool is_spoiled;
    tc_error *error;
} reader;

/* Of two records of the same work, the later comes first. */
static int compare_entries(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    for (size_t i = 0; i < NAME_WORDS; i++)
        if (a->name[i] != b->name[i])
            return a->name[i] < b->name[i] ? -1 : 1;
    return TC_COMPARE(b->rest, a->rest);
}

/* Sets the ranges and the owner. A problem starts like "count", "seq 0..9:1" or
 * "table 1..4:1 2..8:2". */
static void complete_heading(tc_heading *heading)
{
    const char *const format =
        "%*s %" SCNu64 "..%" SCNu64 ":%" SCNu64 " %" SCNu64 "..%" SCNu64 ":%" SCNu64;
    tc_range rows = {0}, cols = {0};
    sscanf(heading->problem, format, &rows.first, &rows.last, &rows.step, &cols.first, &cols.last,
           &cols.step);
    heading->layout = (tc_layout){.request = heading->layout.request, .rows = rows, .cols = cols};
    heading->owner = tc_hash(TC_HASH_START, heading->problem, strlen(heading->problem)) +
                     (heading->is_old ? 0 : FORMAT);
}

static entry name_result(const tc_layout *layout, uint64_t index)
{
    entry result = {.name = {RESULT, 0, layout->rows.first + index * layout->rows.step}};
    if (tc_request_has_columns(layout->request))
        tc_layout_place(layout, index, &result.name[1], &result.name[2]);
    return result;
}

static void add_heading(tc_buffer *text, const tc_heading *heading)
{
    TC_SCOPED(tc_buffer_clear) tc_buffer record = tc_record_start(MAGIC);
    tc_record_add_number(&record, heading->is_old ? OLD_FORMAT : FORMAT);
    tc_record_add_text(&record, heading->problem);
    if (!heading->is_old)
        tc_record_add_text(&record, heading->words);
    tc_record_seal(&record);
    tc_buffer_add(text, record.text, record.length);
    text->failed |= record.failed;
}

/* ---- Reading ---- */

static tc_status foreign(const reader *state, const tc_heading *theirs)
{
    tc_error whose = {""};
    if (theirs && theirs->is_old)
        tc_set_message(&whose, ", which an earlier release saved");
    else if (theirs)
        tc_set_message(&whose, ", \"%.200s\"", theirs->words);
    return tc_fail(state->error, TC_INVALID,
                   "the checkpoint in %s is of another problem%s; give another directory",
                   state->checkpoint->folder.directory, whose.message);
}

static const tc_heading *find_heading(const reader *state, uint64_t owner)
{
    for (size_t i = 0; i < state->count; i++)
        if (state->headings[i].owner == owner)
            return &state->headings[i];
    return NULL;
}

static tc_status take_heading(reader *state, tc_heading next)
{
    if (next.owner != state->checkpoint->own.owner)
        TC_TRY(state->judge(state->context, &next));
    if (next.verdict == TC_FOREIGN)
        return foreign(state, &next);
    if (!TC_RESERVE(state->headings, state->capacity, state->count + 1))
        return tc_out_of_memory(state->error);
    state->headings[state->count++] = next;
    state->is_spoiled |= next.verdict == TC_SPOILED;
    if (next.verdict != TC_SPOILED) {
        state->checkpoint->old.exists |= next.is_old;
        add_heading(&state->kept, &next);
    }
    return TC_OK;
}

static tc_status read_heading(reader *state, tc_fields *fields)
{
    const uint64_t version = tc_field_number(fields);
    if (version != OLD_FORMAT && version != FORMAT)
        return tc_fail(state->error, TC_INVALID,
                       "the checkpoint in %s has format %" PRIu64 "; it needs a later tilecount",
                       state->checkpoint->folder.directory, version);
    tc_heading heading = state->checkpoint->own;
    heading.is_old = version == OLD_FORMAT;
    heading.problem = tc_field_word(fields);
    heading.words = heading.is_old ? "" : tc_field_word(fields);
    complete_heading(&heading);
    return take_heading(state, heading);
}

/* A record whose heading was damaged is still known if that heading was the same as ours. */
static tc_status restore_heading(reader *state, uint64_t owner)
{
    tc_heading ours = state->checkpoint->own;
    ours.is_old = owner != ours.owner;
    complete_heading(&ours);
    if (owner == ours.owner)
        return take_heading(state, ours);
    return state->count ? TC_OK : foreign(state, NULL);
}

/* A result comes with its index in place of m and n. */
static tc_status add_entry(reader *state, entry record, const tc_heading *under)
{
    tc_checkpoint *checkpoint = state->checkpoint;
    const uint64_t index = record.name[1];
    if (record.name[0] == RESULT)
        memcpy(record.name, name_result(&under->layout, index).name, sizeof record.name);
    if (under->is_old && record.name[0] == WINDOW)
        checkpoint->old.has_windows = true;
    else if (under->is_old && index >= checkpoint->old.jobs_passed)
        checkpoint->old.jobs_passed = index + 1;
    if (!TC_RESERVE(checkpoint->entries, checkpoint->capacity, checkpoint->count + 1))
        return tc_out_of_memory(state->error);
    checkpoint->entries[checkpoint->count++] = record;
    return TC_OK;
}

/* Reading the fields cuts the line up, so it is kept from a copy. */
static tc_status take_line(reader *state, char *line)
{
    TC_SCOPED(tc_free_at) char *whole = tc_duplicate_text(line);
    if (!whole)
        return tc_out_of_memory(state->error);
    tc_fields fields = tc_record_open(line);
    const char *keyword = tc_field_word(&fields);
    if (strcmp(keyword, MAGIC) == 0)
        return read_heading(state, &fields);
    const bool is_window = strcmp(keyword, "window") == 0;
    const uint64_t owner = tc_field_number(&fields);
    entry record = {{is_window ? WINDOW : RESULT, strtoull(fields.next, NULL, 10)}};
    for (size_t i = 1; is_window && i < NAME_WORDS; i++)
        record.name[i] = tc_field_number(&fields);
    record.rest = fields.next;
    const bool is_sound = !fields.bad && (is_window || strcmp(keyword, "result") == 0);
    if (is_sound && !find_heading(state, owner))
        TC_TRY(restore_heading(state, owner));
    const tc_heading *under = is_sound ? find_heading(state, owner) : NULL;
    const bool is_lost = under && under->verdict == TC_RESULTS_SPOILED && !is_window;
    state->checkpoint->damaged += !under;
    state->checkpoint->old.lost_results |= is_lost;
    if (!under || under->verdict == TC_SPOILED || is_lost)
        return TC_OK;
    tc_buffer_add_text(&state->kept, whole);
    tc_buffer_add_text(&state->kept, "\n");
    return add_entry(state, record, under);
}

/* Splits the journal by hand, since a crash can leave NUL bytes in it. */
static tc_status take_lines(reader *state)
{
    const tc_buffer *contents = &state->checkpoint->contents;
    for (size_t start = 0; start < contents->length;) {
        char *line = contents->text + start;
        const char *newline = memchr(line, '\n', contents->length - start);
        size_t length = newline ? (size_t)(newline - line) : contents->length - start;
        start += length + 1;
        while (length && (line[length - 1] == '\r' || line[length - 1] == ' '))
            length--;
        line[length] = '\0';
        if (length)
            TC_TRY(take_line(state, line));
    }
    return TC_OK;
}

static void reader_clear(reader *state)
{
    tc_free(state->headings);
    tc_buffer_clear(&state->kept);
}

tc_status tc_checkpoint_open(tc_checkpoint *checkpoint, const char *directory, tc_heading ours,
                             tc_judge_fn judge, void *context, tc_error *error)
{
    TC_TRY(tc_journal_open(checkpoint, directory, error));
    complete_heading(&ours);
    checkpoint->own = ours;
    TC_SCOPED(reader_clear) reader state = {checkpoint, judge, context, .error = error};
    TC_TRY(take_lines(&state));
    const bool was_empty = state.kept.length == 0;
    if (!find_heading(&state, ours.owner))
        add_heading(was_empty ? &state.kept : &checkpoint->unwritten, &ours);
    /* Spoiled snapshots go first, so that a kill cannot leave them under our heading. */
    TC_TRY(tc_tidy_snapshots(&checkpoint->folder, state.is_spoiled, &checkpoint->damaged, error));
    if (checkpoint->damaged || state.is_spoiled || was_empty ||
        state.kept.length != checkpoint->contents.length)
        TC_TRY(tc_journal_replace(checkpoint, &state.kept, error));
    if (checkpoint->count)
        qsort(checkpoint->entries, checkpoint->count, sizeof(entry), compare_entries);
    return TC_OK;
}

/* ---- Saving and recalling ---- */

tc_old_work tc_checkpoint_old_work(const tc_checkpoint *checkpoint)
{
    if (!checkpoint)
        return (tc_old_work){0};
    tc_old_work old = checkpoint->old;
    old.has_snapshots = old.exists && checkpoint->folder.inherited > 0;
    return old;
}

tc_status tc_checkpoint_save_result(tc_checkpoint *checkpoint, const tc_result *result,
                                    tc_error *error)
{
    TC_SCOPED(tc_buffer_clear) tc_buffer record = tc_record_start("result");
    tc_record_add_number(&record, checkpoint->own.owner);
    tc_record_add_result(&record, result);
    return tc_journal_append(checkpoint, &record, error);
}

/* The fields of the first entry that has these first words of a name, or NULL. */
static const char *find(const tc_checkpoint *checkpoint, entry wanted, size_t words)
{
    size_t low = 0;
    for (size_t high = checkpoint->count; low < high;) {
        const size_t middle = (low + high) / 2;
        wanted.rest = checkpoint->entries[middle].rest;
        if (compare_entries(&checkpoint->entries[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    const bool found = low < checkpoint->count && memcmp(checkpoint->entries[low].name, wanted.name,
                                                         words * sizeof *wanted.name) == 0;
    return found ? checkpoint->entries[low].rest : NULL;
}

bool tc_checkpoint_has_result(const tc_checkpoint *checkpoint, uint64_t index)
{
    return find(checkpoint, name_result(&checkpoint->own.layout, index), NAME_WORDS) != NULL;
}

bool tc_checkpoint_has_windows(const tc_checkpoint *checkpoint, uint64_t key)
{
    return find(checkpoint, (entry){.name = {WINDOW, key}}, 2) != NULL;
}

tc_status tc_checkpoint_load_result(const tc_checkpoint *checkpoint, uint64_t index,
                                    tc_saved_result *saved, bool *found, tc_error *error)
{
    const char *rest = find(checkpoint, name_result(&checkpoint->own.layout, index), NAME_WORDS);
    *saved = (tc_saved_result){.line = tc_duplicate_text(rest ? rest : "")};
    *found = false;
    if (!saved->line)
        return tc_out_of_memory(error);
    tc_fields fields = {saved->line};
    TC_TRY(tc_field_result(&fields, saved, error));
    *found = tc_fields_are_done(&fields) && tc_was_counted(saved->result.status);
    return TC_OK;
}

tc_status tc_checkpoint_load_window(const tc_checkpoint *checkpoint, uint64_t key,
                                    const tc_window *window, bool *found, tc_error *error)
{
    const entry wanted = {.name = {WINDOW, key, window->factor, window->number}};
    const char *rest = find(checkpoint, wanted, NAME_WORDS);
    TC_SCOPED(tc_free_at) char *line = tc_duplicate_text(rest ? rest : "");
    if (!line)
        return tc_out_of_memory(error);
    tc_fields fields = {line};
    tc_field_residues(&fields, window);
    *found = tc_fields_are_done(&fields);
    return TC_OK;
}
