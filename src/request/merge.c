/* Puts a full set of shards together. It needs no engine, so old shards outlive a method. */
#include "request/request.h"

typedef tc_shard_record record;

typedef struct merger {
    record *next, *end; /* sorted */
    size_t bytes;       /* of all the records: no list in them is longer */
    tc_machine machine;
    tc_result_fn receive;
    void *context;
    tc_error *error;
} merger;

static tc_status malformed(const merger *state, const record *culprit)
{
    return tc_fail(state->error, TC_INVALID, "%s: the shard's records do not fit the others'",
                   culprit->file);
}

static tc_status incomplete(const merger *state)
{
    return tc_fail(state->error, TC_INVALID,
                   "the shards leave some of the work out, as they were not all divided alike; run "
                   "them all with this release and one --memory");
}

static int compare_records(const void *left, const void *right)
{
    const record *a = left, *b = right;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->major != b->major)
        return a->major < b->major ? -1 : 1;
    return TC_COMPARE(a->minor, b->minor);
}

static bool are_equal(const tc_result *a, const tc_result *b)
{
    bool equal = a->length == b->length;
    for (size_t k = 0; equal && k < a->length; k++)
        equal = mpz_cmp(a->values + k, b->values + k) == 0;
    return equal;
}

/* Shards of two releases may both have a job. A count is then preferred to a failure, and two
 * counts must agree. */
static tc_status merge_job(merger *state, const tc_layout *layout, uint64_t index)
{
    TC_SCOPED(tc_saved_result_clear) tc_saved_result best = {{.status = TC_LIMIT}}, other = {0};
    for (; state->next != state->end && state->next->major == index; state->next++) {
        record *job = state->next;
        tc_saved_result *saved = tc_was_counted(best.result.status) ? &other : &best;
        TC_TRY(tc_field_result(&job->fields, saved, state->error));
        /* Only a least or greatest value can be missing from a job that was done. */
        const bool was_counted = tc_was_counted(saved->result.status);
        if (!tc_fields_are_done(&job->fields) ||
            (was_counted && layout->split && !saved->values.length))
            return malformed(state, job);
        if (saved == &other && was_counted && !are_equal(&best.result, &other.result))
            return tc_fail(state->error, TC_MISMATCH,
                           "%s and another shard disagree on %s, so one was computed wrongly",
                           job->file, best.result.label);
    }
    return tc_deliver(state->receive, state->context, &best.result, state->error);
}

static tc_status merge_results(merger *state, const tc_layout *layout, uint64_t jobs)
{
    while (state->next != state->end && state->next->kind != TC_RESULT)
        state->next++;
    uint64_t covered = 0;
    for (const record *job = state->next; job != state->end; job++)
        covered += job->major == covered;
    if (covered != jobs || (jobs && state->end[-1].major >= jobs))
        return incomplete(state);
    for (uint64_t index = 0; index < jobs; index++)
        TC_TRY(merge_job(state, layout, index));
    return TC_OK;
}

static tc_status fill_table(merger *state, const tc_residues *table, uint64_t factor)
{
    for (uint64_t number = 0; number < tc_residues_windows(table); number++) {
        record *found = state->next;
        if (found == state->end || found->kind != TC_WINDOW || found->major != factor ||
            found->minor != number)
            return incomplete(state);
        /* Shards of two releases may both have it. */
        while (state->next != state->end && compare_records(state->next, found) == 0)
            state->next++;
        const tc_window window = tc_residues_window(table, factor, number);
        tc_field_residues(&found->fields, &window);
        if (!tc_fields_are_done(&found->fields))
            return malformed(state, found);
    }
    return TC_OK;
}

static bool is_sound(const tc_factor *factor, size_t width)
{
    if (factor->conductor)
        return width == 1 && factor->squared == 0 &&
               tc_period_field_exists(factor->conductor, factor->columns);
    return width == 1 ? factor->columns >= 1 && factor->squared <= factor->columns
                      : factor->columns == 1 && factor->squared == 0;
}

/* The count is about as long as its residues, which are already in memory. */
static tc_status merge_factor(tc_assembly *assembly, merger *state, record *factors)
{
    tc_fields *fields = &factors->fields;
    tc_factor factor;
    factor.bits = tc_field_number(fields);
    factor.columns = tc_field_number(fields);
    factor.squared = tc_field_number(fields);
    const uint64_t conductor = tc_field_number(fields);
    factor.is_signed = conductor == TC_STORED_SIGNED;
    factor.conductor = factor.is_signed ? 0 : conductor;
    const uint64_t primes = tc_field_number(fields);
    const uint64_t per_window = tc_field_number(fields);
    if (fields->bad || !is_sound(&factor, assembly->width) || primes == 0 || per_window == 0 ||
        primes > state->bytes / assembly->width / factor.columns)
        return malformed(state, factors);
    TC_SCOPED(tc_residues_clear) tc_residues table = {0};
    TC_TRY(tc_residues_init(&table, primes, assembly->width * factor.columns, per_window,
                            state->error));
    TC_TRY(fill_table(state, &table, assembly->count));
    return tc_assembly_add(assembly, &factor, &table, state->error);
}

/* One board may have been written in two ways. */
static const char *after_label(const record *factors)
{
    return factors->fields.next + strcspn(factors->fields.next, " ");
}

static tc_status merge_residues(merger *state)
{
    /* Every shard repeats this record. */
    record *factors = state->next;
    for (; state->next != state->end && state->next->kind == TC_FACTORS; state->next++)
        if (strcmp(after_label(state->next), after_label(factors)) != 0)
            return incomplete(state);
    tc_result result = tc_blank_result();
    result.kernel = tc_kernel();
    result.label = tc_field_word(&factors->fields);
    result.method = tc_field_word(&factors->fields);
    const uint64_t width = tc_field_number(&factors->fields);
    const uint64_t count = tc_field_number(&factors->fields);
    if (width == 0 || width > state->bytes || count == 0 || count > state->bytes / width)
        return malformed(state, factors);

    TC_SCOPED(tc_assembly_clear) tc_assembly assembly = {0};
    TC_SCOPED(tc_integers_clear) tc_integers values = {0};
    TC_TRY(tc_assembly_init(&assembly, width, count, &state->machine, state->error));
    TC_TRY(tc_integers_init(&values, width, state->error));
    while (assembly.count < count)
        TC_TRY(merge_factor(&assembly, state, factors));
    /* The parts of a sum end with the name of their division. */
    const bool is_sum = !tc_fields_are_done(&factors->fields) && *tc_field_word(&factors->fields);
    if (!tc_fields_are_done(&factors->fields))
        tc_field_message(&factors->fields, &result);
    if (state->next != state->end || !tc_fields_are_done(&factors->fields) ||
        (width > 1 && count > 1 && !is_sum))
        return malformed(state, factors);
    TC_TRY(tc_assembly_finish(values.values, &assembly, is_sum, state->error));
    result.values = values.values;
    result.length = tc_trimmed_length(values.values, width);
    return tc_deliver(state->receive, state->context, &result, state->error);
}

tc_status tc_merge_files(tc_shard_files *set, const tc_options *options, tc_layout *layout,
                         tc_result_fn receive, void *context, tc_error *error)
{
    TC_TRY(tc_shard_files_complete(set, error));
    *layout = set->files[0].layout;
    merger state = {set->records,
                    TC_END(set->records, set->record_count),
                    set->budget.used,
                    tc_options_run(options, error).machine,
                    receive,
                    context,
                    error};
    if (set->record_count)
        qsort(set->records, set->record_count, sizeof(record), compare_records);
    /* One shard may have a count whole that others have split. */
    if (layout->request == TC_COUNT && set->record_count && state.next->kind == TC_FACTORS &&
        state.end[-1].kind != TC_RESULT)
        return merge_residues(&state);
    return merge_results(&state, layout, set->files[0].jobs);
}

tc_status tc_merge(const char *const *paths, size_t count, const tc_options *options,
                   tc_layout *layout, tc_result_fn receive, void *context, tc_error *error)
{
    const tc_run run = tc_run_without_limits(error);
    tc_shard_files set = {.budget.run = &run};
    tc_status status = TC_OK;
    for (size_t i = 0; status == TC_OK && i < count; i++) {
        tc_lines *lines = NULL;
        status = tc_lines_open(&lines, paths[i], error);
        if (status == TC_OK)
            status = tc_shard_files_read(&set, lines, error);
        tc_lines_free(lines);
    }
    if (status == TC_OK)
        status = tc_merge_files(&set, options, layout, receive, context, error);
    tc_budget_clear(&set.budget);
    return status;
}
