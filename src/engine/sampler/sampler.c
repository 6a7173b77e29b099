/* The samplers draw uniform tilings of whole boards without counting them. A rectangle is a
 * spanning tree in disguise. An Aztec diamond or a hexagon grows from nothing, by shuffles that
 * keep it uniform. The board alone picks the way. */
#include "engine/sampler/sampler.h"

#include "problem/task.h"

tc_sampler tc_choose_sampler(const tc_task *task)
{
    const tc_board *board = &task->board;
    const double rows = (double)board->size[TC_ROW], cols = (double)board->size[TC_COL];
    const double cells = rows * cols;
    const tc_shape *shapes[TC_DIRECTIONS];
    int64_t sides[3];
    tc_sampler way = {.name = "shuffle",
                      .cost = {.seconds = 1e-5 + 1e-8 * cells, .bytes = 12 * cells}};
    if (tc_task_is_within(task, 0)) {
        way.draw = tc_sample_rectangle;
        way.name = "spanning tree";
        way.cost.seconds += 3e-9 * cells * log2(fmin(rows, cols) + 1);
    } else if (tc_task_is_within(task, TC_DIAMOND)) {
        way.draw = tc_shuffle_aztec;
        way.cost.seconds += 2e-12 * cells * rows;
    } else if (tc_task_is_within(task, TC_HOLES | TC_STAGGERED | TC_OTHER_TILES) &&
               board->outline == TC_OUTLINE_FIGURE && tc_board_is_hexagon(sides, board) &&
               task->tiles.count == 1 && tc_task_directions(shapes, task)) {
        way.draw = tc_shuffle_hexagon;
        way.cost.seconds += rows * fmin((double)sides[1], (double)sides[2]) *
                            (2e-9 * (double)sides[0] + 5e-11 * rows);
    }
    return way;
}
