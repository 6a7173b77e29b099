/* A file of many graphs, each counted as it is read. */
#include "base/memory.h"
#include "plan/options.h"
#include "problem/definition.h"
#include "request/request.h"
#include "request/small_graph.h"
#include "text/read/graphs/graphs.h"
#include "text/read/settings.h"

struct tc_graphs {
    tc_settings settings;
    tc_graph_file file;
    tc_graph graph; /* in hand, with its status, label and any message */
    tc_buffer notes;
    tc_status status;
    tc_error cause;
    uint64_t line;
    bool has_graph;
};

/* Fails only if the file can be read no further. */
static tc_status take_next(tc_graphs *graphs, tc_error *error)
{
    graphs->has_graph = graphs->file.line != NULL;
    if (!graphs->has_graph)
        return TC_OK;
    graphs->graph.set_count = graphs->graph.member_count = 0;
    graphs->line = tc_lines_number(graphs->file.lines);
    graphs->status =
        tc_graph_file_read(&graphs->file, &graphs->graph, &graphs->notes, &graphs->cause);
    if (graphs->status != TC_OK && graphs->file.format != TC_GRAPH6)
        return tc_fail(error, graphs->status, "%s", graphs->cause.message);
    return graphs->file.line ? tc_graph_file_advance(&graphs->file, error) : TC_OK;
}

tc_status tc_graphs_open(tc_graphs **graphs, const tc_setting *settings, size_t count,
                         tc_error *error)
{
    tc_graphs *fresh = *graphs = tc_alloc_zero(1, sizeof *fresh);
    if (!fresh)
        return tc_out_of_memory(error);
    const char *const *value = fresh->settings.value;
    tc_status status = tc_settings_sort(&fresh->settings, settings, count, error);
    if (status == TC_OK && !value[TC_KEY_GRAPH])
        status = tc_fail(error, TC_INVALID, "--graph is missing");
    if (status == TC_OK)
        status = tc_graph_file_open(&fresh->file, value[TC_KEY_GRAPH], value[TC_KEY_GRAPH_FORMAT],
                                    error);
    if (status == TC_OK)
        status = take_next(fresh, error);
    if (status != TC_OK) {
        tc_graphs_free(fresh);
        *graphs = NULL;
    }
    return status;
}

void tc_graphs_free(tc_graphs *graphs)
{
    if (!graphs)
        return;
    tc_lines_free(graphs->file.lines);
    tc_graph_clear(&graphs->graph);
    tc_buffer_clear(&graphs->notes);
    tc_free(graphs);
}

bool tc_graphs_are_many(const tc_graphs *graphs)
{
    return graphs->file.line || !graphs->has_graph;
}

tc_status tc_graphs_problem(tc_problem **problem, tc_graphs *graphs, tc_error *error)
{
    *problem = NULL;
    if (tc_graphs_are_many(graphs)) {
        tc_settings any = graphs->settings;
        any.value[TC_KEY_HOLE] = NULL;
        return tc_settings_build_on(problem, &any, &(tc_graph){.vertices = 1}, error);
    }
    if (graphs->status != TC_OK)
        return tc_fail(error, graphs->status, "%s", graphs->cause.message);
    TC_TRY(tc_settings_build_on(problem, &graphs->settings, &graphs->graph, error));
    if (graphs->notes.length)
        tc_buffer_add_text(&(*problem)->notes, graphs->notes.text);
    return TC_OK;
}

typedef struct relay {
    tc_result_fn receive;
    void *context;
    uint64_t index;
    char label[32];
} relay;

static tc_status pass_on(void *context, const tc_result *result)
{
    const relay *to = context;
    tc_result own = *result;
    own.index = to->index;
    own.label = to->label;
    return to->receive(to->context, &own);
}

static void write_label(relay *to, uint64_t line)
{
    size_t length = 0;
    for (uint64_t rest = line; rest; rest /= 10)
        length++;
    for (to->label[length] = '\0'; length; line /= 10)
        to->label[--length] = (char)('0' + line % 10);
}

/* Whether nothing is asked but the number of perfect matchings, or of all matchings. */
static bool is_plain(const tc_graphs *graphs, const tc_options *options, bool *monomers)
{
    const char *const *value = graphs->settings.value;
    for (tc_key key = 0; key < TC_KEYS; key++)
        if (value[key] && key != TC_KEY_GRAPH && key != TC_KEY_GRAPH_FORMAT && key != TC_KEY_TILES)
            return false;
    *monomers = value[TC_KEY_TILES] && (tc_same_word(value[TC_KEY_TILES], "monomino,domino") ||
                                        tc_same_word(value[TC_KEY_TILES], "domino,monomino"));
    return (*monomers || !value[TC_KEY_TILES] || tc_same_word(value[TC_KEY_TILES], "domino")) &&
           !options->method && !options->check && !options->explain && !options->alternate;
}

static tc_status solve_one(tc_graphs *graphs, const tc_options *options, relay *to, tc_error *error)
{
    tc_problem *problem = NULL;
    if (graphs->status == TC_OK)
        graphs->status =
            tc_settings_build_on(&problem, &graphs->settings, &graphs->graph, &graphs->cause);
    const tc_result failed = {.status = graphs->status,
                              .message = graphs->cause.message,
                              .method = "",
                              .kernel = "",
                              .agreed = "",
                              .engine = ""};
    const tc_status status = problem ? tc_solve(problem, options, pass_on, to, error)
                                     : tc_deliver(pass_on, to, &failed, error);
    tc_problem_free(problem);
    return status;
}

tc_status tc_graphs_solve(tc_graphs *graphs, const tc_options *options, tc_result_fn receive,
                          void *context, tc_error *error)
{
    tc_options own = *tc_options_or_default(options);
    if (own.shard || own.checkpoint)
        return tc_fail(error, TC_INVALID,
                       "a file of many graphs takes no --shard or --checkpoint; split the file, as "
                       "nauty's res/mod does");
    own.progress = NULL;
    bool monomers = false;
    const bool plain = is_plain(graphs, &own, &monomers);
    for (relay to = {receive, context}; graphs->has_graph; to.index++) {
        mp_limb_t count;
        mpz_t view;
        write_label(&to, graphs->line);
        if (plain && graphs->status == TC_OK &&
            tc_count_small_graph(&count, &graphs->graph, monomers))
            TC_TRY(tc_deliver(receive, context,
                              &(tc_result){to.index, TC_OK, to.label, "", 1,
                                           mpz_roinit_n(view, &count, 1), "backtrack", "none", "",
                                           -1, -1, -1, .engine = "backtrack"},
                              error));
        else
            TC_TRY(solve_one(graphs, &own, &to, error));
        TC_TRY(take_next(graphs, error));
    }
    return TC_OK;
}
