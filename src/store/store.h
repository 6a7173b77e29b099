/* Work that outlives a run: checkpoints and shards. doc/long-runs.md gives the formats, which every
 * release must read. "Old" work is that of releases 1.0.0 and 1.1.0. */
#ifndef TC_STORE_STORE_H
#define TC_STORE_STORE_H

#include "base/lines.h"
#include "base/snapshot.h"
#include "engine/engine.h"
#include "problem/problem.h"

/* ---- task_key.c ---- */

/* All its conditions as one line of ASCII, equal for equal tasks. */
void tc_task_describe(tc_buffer *text, const tc_task *task);

/* ---- layout.c: how the jobs of a table or a triangle are numbered, in files too ---- */

static inline bool tc_request_has_columns(tc_request request)
{
    return request == TC_TABLE || request == TC_TRIANGLE;
}

/* The most rows of a triangle. */
enum { TC_MAX_TRIANGLE_ROWS = 1 << 20 };

/* 0 for a range that is none, or that has all 2^64 numbers. */
static inline uint64_t tc_range_length(tc_range range)
{
    return range.step && range.first <= range.last ? (range.last - range.first) / range.step + 1
                                                   : 0;
}

/* Of any request but a batch; 0 if its ranges are none, or too long. */
uint64_t tc_layout_jobs(const tc_layout *layout);

/* How many jobs come before a row, from 0. The product must fit a word. */
uint64_t tc_layout_row_start(const tc_layout *layout, uint64_t row);

/* The row that holds a job. */
uint64_t tc_layout_row_of(const tc_layout *layout, uint64_t index);

/* ---- record.c: a line of fields apart by single spaces, the last a checksum of the rest ---- */

/* A result of which nothing is known yet. */
static inline tc_result tc_blank_result(void)
{
    return (tc_result){.label = "",
                       .message = "",
                       .method = "",
                       .kernel = "none",
                       .agreed = "",
                       .engine = "",
                       .seconds = -1,
                       .bytes = -1,
                       .digits = -1};
}

/* 64-bit FNV-1a, continued from `hash`. It catches every change of one byte. */
#define TC_HASH_START 0xcbf29ce484222325U
uint64_t tc_hash(uint64_t hash, const char *bytes, size_t length);

tc_buffer tc_record_start(const char *keyword);
void tc_record_add_number(tc_buffer *record, uint64_t number);
void tc_record_add_numbers(tc_buffer *record, const uint64_t *numbers, size_t count);
void tc_record_add_text(tc_buffer *record, const char *text);
void tc_record_add_message(tc_buffer *record, const tc_result *result); /* with its ranges */
void tc_record_add_result(tc_buffer *record, const tc_result *result);
void tc_record_seal(tc_buffer *record);

/* Reads fields in turn, in place. A field that is missing or malformed reads as 0 or "", and
 * sets `bad`. */
typedef struct tc_fields {
    char *next;
    bool bad;
} tc_fields;

/* Takes the checksum off a line; `bad` unless it is sound. */
tc_fields tc_record_open(char *line);

uint64_t tc_field_number(tc_fields *fields);
const char *tc_field_word(tc_fields *fields);
void tc_field_message(tc_fields *fields, tc_result *result);

/* A result that was read back. It starts zeroed, and needs clearing even on failure. */
typedef struct tc_saved_result {
    tc_result result; /* its strings point into the fields */
    tc_integers values;
    char *line; /* those fields, if they are a copy */
} tc_saved_result;

tc_status tc_field_result(tc_fields *fields, tc_saved_result *saved, tc_error *error);
void tc_saved_result_clear(tc_saved_result *saved);

/* Reads what follows a window's factor and number, expecting its count and width. */
void tc_field_residues(tc_fields *fields, const tc_window *window);

/* Whether every field was good and none is left. */
bool tc_fields_are_done(const tc_fields *fields);

/* ---- checkpoint.c: a journal of finished work, from which an interrupted request resumes ---- */

#define TC_CHECKPOINT_FILE "tilecount.checkpoint"

typedef enum tc_verdict {
    TC_SOUND,           /* our problem, over any range */
    TC_RESULTS_SPOILED, /* ours, but only its unfinished work can be trusted */
    TC_SPOILED,         /* ours, but the release that saved it may have counted it wrongly */
    TC_FOREIGN
} tc_verdict;

/* Each range that has been asked adds a heading to the journal, and numbers its results in its own
 * way. They are looked up by m and n, so any range can use them all. */
typedef struct tc_heading {
    const char *problem; /* as tc_agenda_describe() writes it, with the method and the shard */
    const char *words;   /* as the user did; may be "" */
    tc_layout layout;    /* only its request, and the ranges, which come from `problem` */
    bool is_old;
    uint64_t owner; /* a hash of the heading, which each of its records repeats */
    tc_verdict verdict;
} tc_heading;

/* Sets the verdict on a heading that is not our own. */
typedef tc_status (*tc_judge_fn)(void *context, tc_heading *heading);

/* The old releases planned and dealt their work otherwise. */
typedef struct tc_old_work {
    bool exists, has_windows, has_snapshots; /* the last, until those have been finished */
    bool lost_results;                       /* they were spoiled, and have been dropped */
    uint64_t jobs_passed; /* one more than the index of the last saved result; or 0 */
} tc_old_work;

/* Once it is open, threads may use it at once. */
typedef struct tc_checkpoint {
    tc_snapshot_folder folder;
    int lock;              /* a descriptor, or -1 */
    FILE *journal;         /* NULL until there is one */
    size_t length;         /* of the journal */
    _Atomic double synced; /* by tc_clock() */
    atomic_bool unsynced;
    atomic_int sync_failure; /* an errno, or 0 */

    tc_heading own;
    tc_buffer unwritten; /* that heading, if it must be added before the first record */
    tc_buffer contents;  /* of the journal, as earlier runs left it */
    struct tc_journal_entry *entries; /* its sound records, sorted */
    size_t count, capacity, damaged;  /* the last counts the records and snapshots that were not */
    tc_old_work old;
} tc_checkpoint;

/* Locks the directory, making it if need be. A journal of another problem, or one in use, is
 * TC_INVALID and stays untouched. Spoiled and damaged work is dropped. It needs closing even on
 * failure. */
tc_status tc_checkpoint_open(tc_checkpoint *checkpoint, const char *directory, tc_heading ours,
                             tc_judge_fn judge, void *context, tc_error *error);

/* All false for NULL. */
tc_old_work tc_checkpoint_old_work(const tc_checkpoint *checkpoint);

tc_status tc_checkpoint_save_result(tc_checkpoint *checkpoint, const tc_result *result,
                                    tc_error *error);
bool tc_checkpoint_has_result(const tc_checkpoint *checkpoint, uint64_t index);
tc_status tc_checkpoint_load_result(const tc_checkpoint *checkpoint, uint64_t index,
                                    tc_saved_result *saved, bool *found, tc_error *error);

/* Whether an earlier run saved any window under this key. */
bool tc_checkpoint_has_windows(const tc_checkpoint *checkpoint, uint64_t key);

/* Fills in the window's primes and residues, if an earlier run saved them. */
tc_status tc_checkpoint_load_window(const tc_checkpoint *checkpoint, uint64_t key,
                                    const tc_window *window, bool *found, tc_error *error);

/* ---- journal.c: a checkpoint's file, which is replaced atomically or grows by whole records ----
 */

/* Starts the checkpoint, takes its lock, and reads its `contents`. */
tc_status tc_journal_open(tc_checkpoint *checkpoint, const char *directory, tc_error *error);

/* A crash leaves the old contents or the new. */
tc_status tc_journal_replace(tc_checkpoint *checkpoint, const tc_buffer *contents, tc_error *error);

/* Seals the record and adds it. A failed write leaves none of it. */
tc_status tc_journal_append(tc_checkpoint *checkpoint, tc_buffer *record, tc_error *error);

/* Puts on the disk any record that has waited for some seconds. Call it while counting. A failure
 * sticks. */
tc_status tc_checkpoint_tend(tc_checkpoint *checkpoint, tc_error *error);

/* TC_IO if the last records may not have reached the disk. Safe on NULL. */
tc_status tc_checkpoint_close(tc_checkpoint *checkpoint, tc_error *error);

/* ---- shard.c: the file of one part of a request that is spread over several runs ---- */

#define TC_SHARD_MAGIC "tilecount-shard"
enum { TC_OLD_SHARD_VERSION = 1, TC_SHARD_VERSION = 2 };

/* In place of a conductor, which is never 1, this marks a factor that may be negative. */
enum { TC_STORED_SIGNED = 1 };

struct tc_shard {
    uint64_t part, parts; /* `part` is from 0 here, and from 1 in files and messages */
    tc_write_fn write;
    void *context;
    uint64_t jobs;          /* in the calls so far */
    uint64_t turn;          /* the part that is dealt the next job */
    uint64_t fingerprint;   /* of the layout and the jobs: the same in all parts */
    uint64_t checksum;      /* of the lines so far */
    bool has_done_its_part; /* of a single count, whose result is for the merge or another shard */
};

/* Adds to the fingerprint. */
void tc_shard_observe(tc_shard *shard, const char *text);

/* One thread at a time. The first seals the record, writes it and clears it. */
tc_status tc_shard_add(tc_shard *shard, tc_buffer *record, tc_error *error);
tc_status tc_shard_add_problem(tc_shard *shard, const char *problem, tc_error *error);
tc_status tc_shard_add_result(tc_shard *shard, const tc_result *result, tc_error *error);

/* ---- shard_file.c: reads shard files, and vouches that each is whole ---- */

typedef struct tc_shard_file {
    const char *name, *problem; /* the latter is NULL for a batch */
    uint64_t part, parts;       /* from 1 */
    bool is_old;                /* from release 1.0.0 or 1.1.0 */
    tc_layout layout;
    uint64_t jobs, fingerprint, checksum;
} tc_shard_file;

/* A record of work that a shard has done. */
typedef struct tc_shard_record {
    enum { TC_FACTORS, TC_WINDOW, TC_RESULT } kind;
    uint64_t major, minor; /* a window's factor and number, or a result's index */
    tc_fields fields;      /* what is left to read */
    const char *file;
    bool is_old;
} tc_shard_record;

/* Starts zeroed but for the run of its budget, which owns all that it holds. */
typedef struct tc_shard_files {
    tc_budget budget;
    tc_shard_file *files;
    tc_shard_record *records;
    size_t count, record_count;
} tc_shard_files;

/* Adds the shards in one input, which may hold several end to end. */
tc_status tc_shard_files_read(tc_shard_files *set, tc_lines *lines, tc_error *error);

/* Names what is missing, foreign or in conflict. It drops the records of one release if they may be
 * wrong and the other's are a full set. */
tc_status tc_shard_files_complete(tc_shard_files *set, tc_error *error);

/* ---- storage.c: keeps an engine's residues and snapshots. It never changes a plan ---- */

typedef struct tc_storage {
    tc_checkpoint *checkpoint; /* may be NULL, as may the shard */
    tc_shard *shard;
    const char *label, *method; /* of the count */
    const tc_cost *cost;

    /* tc_storage_attach() sets these. */
    const tc_task *task;
    bool alternate;
    uint64_t task_hash;
    tc_residue_store residues;
} tc_storage;

/* Gives the run of an engine the checkpoint and the shard. The storage must outlive it. */
tc_status tc_storage_attach(tc_storage *storage, tc_run *run, const char *engine,
                            const tc_query *asked);

/* Whether the checkpoint holds residues that an old sweep found for the whole count. If so, sets
 * the factor and the name that they are kept under. */
bool tc_find_old_residues(tc_factor *factor, const char **name, const tc_storage *storage);

/* ---- old_faults.c: which old work a fault of its release may have spoiled ---- */

typedef enum tc_fault_kind {
    TC_NO_FAULT,
    TC_MISREAD,    /* the count is right for the text, but the command may have meant another */
    TC_SHORT_ROWS, /* only finished results are wrong */
    TC_MISCOUNTED
} tc_fault_kind;

typedef struct tc_old_fault {
    tc_fault_kind kind;
    const char *cause; /* completes "release 1.1.0 ..." */
} tc_old_fault;

/* The worst fault that may have touched the work with this text. */
tc_status tc_find_old_fault(tc_old_fault *fault, const char *text, tc_error *error);

/* Sets `cause`, or else NULL, if `theirs` is how those releases misread the problem whose text is
 * now `ours`. */
tc_status tc_find_misreading(const char **cause, const char *theirs, const char *ours,
                             const tc_problem *problem, tc_error *error);

#endif
