/* A file of many graphs, each counted as it is read. */
#include "problem/problem.h"
#include "request/request.h"
#include "text/read/graphs/graphs.h"
#include "text/read/settings.h"

struct tc_graphs {
    tc_settings settings;
    tc_graph_file file;
    tc_buffer notes;

    /* The graph in hand; or, with another status than TC_OK, why there is none on its line. */
    tc_graph graph;
    tc_status status;
    tc_error cause;
    tc_buffer label;
    uint64_t index;
    bool has_graph;

    tc_result_fn receive;
    void *context;
};

/* Fails only if the file can be read no further. */
static tc_status take_next(tc_graphs *graphs, tc_error *error)
{
    if (!(graphs->has_graph = graphs->file.line != NULL))
        return TC_OK;
    graphs->graph.set_count = graphs->graph.member_count = 0;
    tc_buffer_truncate(&graphs->label, 0);
    tc_add_number(&graphs->label, tc_lines_number(graphs->file.lines));
    graphs->status = tc_read_graph6(&graphs->graph, &graphs->file, &graphs->cause);
    return graphs->label.failed ? tc_out_of_memory(error)
                                : tc_graph_file_advance(&graphs->file, error);
}

static tc_status begin(tc_graphs *graphs, const tc_setting *settings, size_t count, tc_error *error)
{
    const char *const *value = graphs->settings.value;
    TC_TRY(tc_settings_sort(&graphs->settings, settings, count, error));
    if (!value[TC_KEY_GRAPH])
        return tc_fail(error, TC_INVALID, "--graph is missing");
    TC_TRY(
        tc_graph_file_open(&graphs->file, value[TC_KEY_GRAPH], value[TC_KEY_GRAPH_FORMAT], error));
    if (graphs->file.format == TC_GRAPH6)
        return take_next(graphs, error);
    graphs->has_graph = true;
    return tc_read_graph_table(&graphs->graph, &graphs->file, &graphs->notes, error);
}

tc_status tc_graphs_open(tc_graphs **graphs, const tc_setting *settings, size_t count,
                         tc_error *error)
{
    if (!(*graphs = tc_alloc_zero(1, sizeof **graphs)))
        return tc_out_of_memory(error);
    const tc_status status = begin(*graphs, settings, count, error);
    if (status != TC_OK) {
        tc_graphs_free(*graphs);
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
    tc_buffer_clear(&graphs->label);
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
        return tc_settings_build(problem, &any, &(tc_graph){.vertices = 1}, error);
    }
    if (graphs->status != TC_OK)
        return tc_fail(error, graphs->status, "%s", graphs->cause.message);
    TC_TRY(tc_settings_build(problem, &graphs->settings, &graphs->graph, error));
    tc_buffer_add(&(*problem)->notes, graphs->notes.text, graphs->notes.length);
    return TC_OK;
}

/* Gives a result the place of the graph in hand. */
static tc_status pass_on(void *context, const tc_result *result)
{
    const tc_graphs *graphs = context;
    tc_result own = *result;
    own.index = graphs->index;
    own.label = graphs->label.text;
    return graphs->receive(graphs->context, &own);
}

/* Whether nothing is asked but the number of perfect matchings, or of all matchings. */
static bool is_plain(const tc_settings *settings, const tc_options *options, bool *monomers)
{
    const uint64_t allowed = 1 << TC_KEY_GRAPH | 1 << TC_KEY_GRAPH_FORMAT | 1 << TC_KEY_TILES;
    const char *tiles = settings->value[TC_KEY_TILES] ? settings->value[TC_KEY_TILES] : "domino";
    *monomers = tc_same_word(tiles, "monomino,domino") || tc_same_word(tiles, "domino,monomino");
    return !(settings->keys & ~allowed) && (*monomers || tc_same_word(tiles, "domino")) &&
           !options->method && !options->check && !options->explain && !options->alternate;
}

static tc_status solve_one(tc_graphs *graphs, const tc_options *options, tc_error *error)
{
    tc_problem *problem = NULL;
    if (graphs->status == TC_OK)
        graphs->status =
            tc_settings_build(&problem, &graphs->settings, &graphs->graph, &graphs->cause);
    tc_result failed = tc_blank_result();
    failed.status = graphs->status;
    failed.message = graphs->cause.message;
    const tc_status status = problem ? tc_solve(problem, options, pass_on, graphs, error)
                                     : tc_deliver(pass_on, graphs, &failed, error);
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
    graphs->receive = receive;
    graphs->context = context;
    bool monomers;
    const bool plain = is_plain(&graphs->settings, &own, &monomers);
    mpz_t view;
    tc_result small = tc_blank_result();
    small.length = 1;
    small.values = view;
    small.method = small.engine = "backtrack";
    for (mp_limb_t count; graphs->has_graph; graphs->index++) {
        if (plain && graphs->status == TC_OK &&
            tc_count_small_graph(&count, &graphs->graph, monomers)) {
            mpz_roinit_n(view, &count, 1);
            TC_TRY(tc_deliver(pass_on, graphs, &small, error));
        } else {
            TC_TRY(solve_one(graphs, &own, error));
        }
        TC_TRY(take_next(graphs, error));
    }
    return TC_OK;
}
