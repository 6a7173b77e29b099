/* The sampler draws uniform tilings without counting them. A whole rectangle is a spanning tree in
 * disguise. A whole Aztec diamond or hexagon grows from nothing, by shuffles that keep it uniform.
 * On other regions, random turns of dominoes are run from far enough in the past that the start is
 * forgotten. The board alone picks the way. */
#include "engine/sampler/sampler.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "problem/directions.h"

typedef enum way { NO_WAY, SPANNING_TREE, AZTEC_SHUFFLE, HEXAGON_SHUFFLE, COUPLING } way;

static way way_of(const tc_task *task)
{
    const tc_board *board = &task->board;
    if (!tc_task_is_within(task, TC_HOLES | TC_DIAMOND | TC_STAGGERED | TC_OTHER_TILES))
        return NO_WAY;
    const tc_shape *shapes[TC_DIRECTIONS];
    int64_t sides[3];
    if (board->outline == TC_OUTLINE_FIGURE && tc_board_is_hexagon(sides, board) &&
        task->tiles.count == 1 && tc_task_directions(shapes, task))
        return HEXAGON_SHUFFLE;
    if (board->lattice != TC_LATTICE_SQUARE || !tc_task_has_plain_dominoes(task))
        return NO_WAY;
    if (board->outline == TC_OUTLINE_PICTURE || board->hole_count)
        return COUPLING;
    return board->outline == TC_OUTLINE_AZTEC ? AZTEC_SHUFFLE : SPANNING_TREE;
}

/* The bytes include the picture that is made from a tiling. A coupling keeps nine planes of bits,
 * and gives even a short column two words in each. */
const char *tc_sampler_cost(tc_cost *cost, const tc_task *task)
{
    const double rows = (double)task->board.size[TC_ROW], cols = (double)task->board.size[TC_COL];
    const double cells = rows * cols, width = fmin(rows, cols);
    const int64_t *sides = task->board.sides;
    *cost = (tc_cost){.seconds = 1e-5 + 1e-8 * cells, .bytes = 12 * cells};
    switch (way_of(task)) {
    case SPANNING_TREE:
        cost->seconds += 3e-9 * cells * log2(width + 1);
        return "spanning tree";
    case AZTEC_SHUFFLE:
        cost->seconds += 2e-12 * cells * rows;
        return "shuffle";
    case HEXAGON_SHUFFLE:
        cost->seconds += rows * fmin((double)sides[1], (double)sides[2]) *
                         (4e-9 * (double)sides[0] + 5e-11 * rows);
        return "shuffle";
    default:
        cost->seconds += 1e-10 * cells * width * width * log2(cells + 1);
        cost->bytes += 12 * cells + 9 * 2 * 8 * cols;
        cost->rough = true;
        return "coupling from the past";
    }
}

typedef struct sampler {
    const tc_task *task;
    const tc_run *run;
    way way;
    size_t volume;
    uint8_t *cells; /* partners, and then links */
    tc_domino_graph graph;
    tc_coupling *coupling;
} sampler;

static tc_status prepare(sampler *s)
{
    tc_cost cost;
    const char *name = tc_sampler_cost(&cost, s->task);
    const double memory = (double)s->run->machine.memory, seconds = tc_run_seconds_left(s->run);
    if (cost.bytes > memory)
        return tc_fail(s->run->error, TC_LIMIT, "a tiling of %s needs %s and the limit is %s",
                       tc_task_name(s->task).text, tc_show_bytes(cost.bytes).text,
                       tc_show_bytes(memory).text);
    if (!cost.rough && cost.seconds > 2 * seconds)
        return tc_fail(s->run->error, TC_LIMIT,
                       "a tiling of %s by %s would take %s and the limit is %s",
                       tc_task_name(s->task).text, name, tc_show_seconds(cost.seconds).text,
                       tc_show_seconds(s->run->time_limit).text);
    TC_TRY(tc_board_check_drawable(&s->task->board, s->run->error));
    s->volume = tc_board_volume(&s->task->board);
    s->cells = tc_alloc(s->volume, 1);
    if (!s->cells)
        return tc_out_of_memory(s->run->error);
    bool tileable = s->way != SPANNING_TREE || s->volume % 2 == 0;
    if (s->way == COUPLING) {
        TC_TRY(tc_domino_graph_init(&s->graph, &s->task->board, s->run->error));
        TC_TRY(tc_find_matching(&tileable, s->cells, &s->graph, s->run));
    }
    if (!tileable)
        return tc_fail(s->run->error, TC_INVALID, "it has no tiling");
    if (s->way != COUPLING)
        return TC_OK;
    TC_TRY(tc_coupling_new(&s->coupling, &s->graph, s->cells, s->run));
    return s->coupling ? TC_OK : TC_UNSUPPORTED;
}

static tc_status draw(const sampler *s, tc_random *random)
{
    static const uint8_t link_on[TC_SIDES + 1] = {[TC_SIDE_DOWN] = TC_LINK_DOWN,
                                                  [TC_SIDE_RIGHT] = TC_LINK_RIGHT,
                                                  [TC_SIDE_UP] = TC_LINK_UP,
                                                  [TC_SIDE_LEFT] = TC_LINK_LEFT};
    const tc_board *board = &s->task->board;
    const size_t rows = board->size[TC_ROW], cols = board->size[TC_COL];
    memset(s->cells, 0, s->volume);
    if (s->way == AZTEC_SHUFFLE)
        return tc_shuffle_aztec(s->cells, rows / 2, random, s->run);
    if (s->way == HEXAGON_SHUFFLE)
        return tc_shuffle_hexagon(s->cells, board->sides, random, s->run);
    TC_TRY(s->way == COUPLING ? tc_coupling_sample(s->cells, s->coupling, random, s->run)
                              : tc_sample_rectangle(s->cells, rows, cols, random, s->run));
    for (size_t cell = 0; cell < s->volume; cell++)
        s->cells[cell] = link_on[s->cells[cell]];
    return TC_OK;
}

tc_status tc_sample_pairs(const tc_task *task, tc_random *random, uint64_t count, const tc_run *run,
                          tc_links_fn receive, void *context)
{
    sampler s = {task, run, way_of(task)};
    tc_status status = s.way == NO_WAY ? TC_UNSUPPORTED : prepare(&s);
    tc_meter meter = {0};
    for (uint64_t i = 0; i < count && status == TC_OK; i++) {
        status = draw(&s, random);
        if (status == TC_OK)
            status = receive(context, s.cells);
        if (status == TC_OK)
            status = tc_meter_add(&meter, run, 8 * s.volume + 64, (double)i / (double)count);
    }
    tc_coupling_free(s.coupling);
    tc_free(s.graph.sides);
    tc_free(s.cells);
    return status;
}
