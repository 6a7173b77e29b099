/* How a count is to be done. */
#include "plan/plan.h"

#include <stdarg.h>
#include <unistd.h>

enum { MAX_THREADS = 1024 };

tc_options *tc_options_new(void)
{
    return tc_alloc_zero(1, sizeof(tc_options));
}

void tc_options_free(tc_options *options)
{
    tc_free(options);
}

tc_status tc_options_set_method(tc_options *options, const char *name, tc_error *error)
{
    if (strcmp(name, "auto") == 0) {
        options->method = NULL;
        return TC_OK;
    }
    tc_error known = {"auto"};
    for (const tc_engine *const *engine = tc_engines; *engine; engine++) {
        const tc_engine *own = *engine;
        if (own->role == TC_ROLE_HELPER)
            continue;
        if (tc_engine_serves(own, name)) {
            options->method = strcmp(name, own->method) == 0 ? own->method : own->name;
            return TC_OK;
        }
        if (tc_engine_opens_method(engine))
            tc_set_message(&known, "%s, %s", known.message, own->method);
    }
    return tc_fail(error, TC_INVALID, "unknown method \"%.60s\"; the methods are %s", name,
                   known.message);
}

void tc_options_set_threads(tc_options *options, unsigned threads)
{
    options->threads = threads;
}

void tc_options_set_memory(tc_options *options, uint64_t bytes)
{
    options->memory = bytes;
}

void tc_options_set_time_limit(tc_options *options, double seconds)
{
    options->time_limit = seconds;
}

void tc_options_set_check(tc_options *options, bool check)
{
    options->check = check;
}

void tc_options_set_explain(tc_options *options, bool explain)
{
    options->explain = explain;
}

void tc_options_set_alternate_sweep(tc_options *options, bool alternate)
{
    options->alternate = alternate;
}

void tc_options_set_antidiagonals(tc_options *options, bool antidiagonals)
{
    options->antidiagonals = antidiagonals;
}

void tc_options_set_checkpoint(tc_options *options, const char *directory)
{
    options->checkpoint = directory;
}

void tc_options_set_shard(tc_options *options, tc_shard *shard)
{
    options->shard = shard;
}

void tc_options_set_cluster(tc_options *options, const tc_cluster *cluster)
{
    options->cluster = cluster && cluster->processes > 1 ? cluster : NULL;
    if (cluster && cluster->swap && cluster->neighbours &&
        tc_cores_allowed(getpid()) < tc_cores_allowed(getppid()) / cluster->neighbours)
        tc_note(options, "the ranks are bound to fewer cores than they could have; "
                         "mpirun --bind-to none frees them");
}

void tc_options_set_progress(tc_options *options, tc_progress_fn progress, void *context)
{
    options->progress = progress;
    options->progress_context = context;
}

void tc_options_set_notes(tc_options *options, tc_note_fn note, void *context)
{
    options->note = note;
    options->note_context = context;
}

const tc_options *tc_options_or_default(const tc_options *options)
{
    static const tc_options defaults;
    return options ? options : &defaults;
}

static unsigned neighbours_of(const tc_options *options)
{
    return options && options->cluster && options->cluster->neighbours
               ? options->cluster->neighbours
               : 1;
}

unsigned tc_options_threads(const tc_options *options)
{
    const unsigned wanted =
        options && options->threads ? options->threads : tc_cores_among(neighbours_of(options));
    return tc_threads_that_fit(wanted < MAX_THREADS ? wanted : MAX_THREADS);
}

tc_run tc_options_run(const tc_options *options, tc_error *error)
{
    options = tc_options_or_default(options);
    const unsigned threads = tc_options_threads(options);
    uint64_t memory = options->memory ? tc_memory_cap(threads)
                                      : tc_memory_available(threads, neighbours_of(options));
    if (options->memory && options->memory < memory)
        memory = options->memory;
    return (tc_run){
        .machine = {threads, memory, tc_simd_available(), options->cluster, options->tick_shift},
        .error = error,
        .tick = options->progress,
        .context = options->progress_context};
}

void tc_note(const tc_options *options, const char *format, ...)
{
    if (!options || !options->note)
        return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    tc_vformat(message, sizeof message, format, arguments);
    va_end(arguments);
    options->note(options->note_context, message);
}
