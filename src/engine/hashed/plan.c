/* Which route a query takes, and roughly what that costs. */
#include "engine/hashed/hashed.h"

#include <math.h>

#include "arith/modular.h"
#include "base/memory.h"
#include "cover/guess.h"

/* A strip is long if it is this many times as long as its slices have cells. With a larger graph of
 * states than this, the indexed sweep may be quicker all the same. */
#define LONG_RATIO 16
#define MOST_UNSURVEYED_BYTES 1e9

tc_status tc_hashed_accept(const tc_task *task, tc_error *error)
{
    if ((task->invariant || task->fault_free) && tc_board_is_wrapped(&task->board))
        return tc_fail(error, TC_UNSUPPORTED, "it does not restrict tilings of a wrapped board");
    if (task->tiles.unlisted && !tc_task_is_local(task))
        return tc_fail(error, TC_UNSUPPORTED, "its tiles are too many to list one by one");
    return TC_OK;
}

/* Whether every slice across the axis has the same moves. */
static bool is_strip(const tc_task *task, unsigned axis)
{
    const tc_board *board = &task->board;
    return tc_task_is_within(task, TC_GRID_TILINGS | TC_NAMES | TC_GRAPH) &&
           !tc_task_is_local(task) && (board->lattice == TC_LATTICE_SQUARE || axis == TC_COL) &&
           board->outline == TC_OUTLINE_BOX && !board->hole_count && !tc_ends_meet(board, axis) &&
           tc_slice_cells(board, axis) > 0;
}

/* The fewest slices whose area is a multiple of `unit`. */
static uint64_t slices_for(const tc_board *board, unsigned axis, uint64_t unit)
{
    for (unsigned other = 0; other < TC_AXES; other++)
        if (other != axis)
            unit /= tc_gcd(unit, board->size[other]);
    return unit;
}

tc_status tc_hashed_any_length(tc_ring *strip, const tc_task *task, unsigned axis, uint64_t length,
                               tc_error *error)
{
    if (!is_strip(task, axis))
        return tc_fail(error, TC_UNSUPPORTED, "it follows only full strips with free ends");
    if (tc_tiles_reach(&task->tiles, axis) > length)
        return tc_fail(error, TC_UNSUPPORTED, "a tile is longer than the strip");
    uint64_t unit = 0;
    for (size_t t = 0; t < task->tiles.count; t++)
        unit = tc_gcd(unit, task->tiles.tiles[t].area);
    *strip = (tc_ring){axis, length, unit ? slices_for(&task->board, axis, unit) : 1, true};
    return TC_OK;
}

bool tc_hashed_choose_strip(tc_ring *strip, const tc_query *query)
{
    const tc_task *task = query->task;
    if (query->alternate || task->board.outline != TC_OUTLINE_BOX)
        return false;
    const unsigned axis = tc_sweep_axis(task);
    const uint64_t length = task->board.size[axis];
    if (!is_strip(task, axis) || tc_tiles_reach(&task->tiles, axis) > length)
        return false;
    /* A state's counters and covered cells fix its place modulo the other tiles' areas, so it
     * recurs only after that many cells. If all tiles are counted, it never does. */
    uint64_t unit = 0;
    for (const tc_tile *tile = task->tiles.tiles;
         tile != TC_END(task->tiles.tiles, task->tiles.count); tile++)
        if (!tc_tile_needs_counting(tile, tc_board_volume(&task->board)))
            unit = tc_gcd(unit, tile->area);
    if (!unit)
        return false;
    *strip = (tc_ring){axis, length, slices_for(&task->board, axis, unit), false};
    return length / 4 >= strip->period;
}

static double lanes_for(const tc_query *query, const tc_sweep_guess *view)
{
    return query->modulus ? (double)mpz_size(query->modulus) : 1 + floor(view->bits / 60);
}

/* The time to find a child in a table of `bytes`. */
static double hash_seconds(const tc_sweep_guess *view, double bytes)
{
    return (bytes < 1e6 ? 12e-9 : 18e-9) + 0.1e-9 * view->shapes;
}

static void price_stream(tc_cost *cost, const tc_sweep_guess *view, double lanes)
{
    const double table_bytes = view->states * 5 * 8 * (1 + lanes);
    const double edges = view->cells * view->states * view->degree;
    cost->bytes = table_bytes + view->cells * (64 + 48 * view->shapes);
    cost->seconds = edges * (hash_seconds(view, table_bytes) + 0.7e-9 * lanes) +
                    view->cells * (400e-9 + 250e-9 * view->shapes);
}

static void price_strip(tc_cost *cost, const tc_sweep_guess *view, double layers, double lanes,
                        const tc_machine *machine)
{
    static const double lane_seconds[] = {0.5e-9, 0.2e-9, 0.15e-9};
    const double nodes = layers * view->states;
    const double threads = view->states * lanes > 3e4 ? 0.25 + 0.75 * machine->threads : 1;
    const double edge_seconds = (1e-9 + lane_seconds[machine->simd] * lanes / 2) / threads;
    cost->bytes = nodes * fmax(24 + 6 * view->degree, 12 * lanes + 4 * view->degree) + 200 * layers;
    cost->seconds = nodes * view->degree * 3 * hash_seconds(view, 32 * view->states) +
                    layers * (1e-6 + 0.5e-6 * view->shapes) +
                    view->cells * (20e-9 + view->states * view->degree * edge_seconds);
    cost->vectorised = machine->simd != TC_SIMD_NONE;
}

tc_status tc_hashed_estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                             tc_error *error)
{
    const tc_task *task = query->task;
    TC_TRY(tc_hashed_accept(task, error));
    tc_ring strip;
    if (query->series && query->alternate)
        return tc_fail(error, TC_UNSUPPORTED, "it has only one way to sweep a series");
    if (query->series)
        TC_TRY(tc_hashed_any_length(&strip, task, query->series->axis,
                                    task->board.size[query->series->axis], error));
    const bool compiled = query->series || tc_hashed_choose_strip(&strip, query);
    tc_sweep_guess view = tc_guess_sweep(task, compiled ? strip.axis : tc_sweep_axis(task));
    const double lanes = lanes_for(query, &view);

    *cost = (tc_cost){.bits = view.bits, .rough = true};
    price_stream(cost, &view, lanes);
    if (compiled) {
        tc_cost graph = *cost;
        const double layers = tc_slice_cells(&task->board, strip.axis) * (double)strip.period;
        price_strip(&graph, &view, layers, lanes, machine);
        if (query->series || graph.bytes <= fmax((double)machine->memory, cost->bytes))
            *cost = graph;
        const double across = tc_slice_cells(&task->board, strip.axis);
        cost->replays = graph.bytes <= fmin((double)machine->memory, MOST_UNSURVEYED_BYTES) &&
                        (double)strip.length >= LONG_RATIO * across;
    }
    cost->seconds += 10e-6;
    cost->first_look = 2e-5 + view.lowering;
    /* The guess sees no rules, and each adds states. */
    if (!compiled &&
        !tc_task_is_within(task, TC_GRID_TILINGS | TC_SPLIT | TC_FAULT_FREE | TC_INVARIANT |
                                     TC_NAMES | TC_STAGGERED | TC_GRAPH | TC_SECONDARY))
        cost->seconds *= 8;
    return TC_OK;
}
