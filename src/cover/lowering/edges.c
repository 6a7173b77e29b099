/* Bars and rectangles of every size, without listing them.
 *
 * Such a tiling is a choice, for each edge between two cells, of joined or cut, and whether it is
 * allowed shows locally. So a placement is one allowed pattern of the edges at a cell. Two patterns
 * must agree on the edge that they share, which is an item: the earlier one covers it if it is
 * joined, and the later one if it is cut. A cut across w cells then has 2^w states, not about w^w.
 */
#include "cover/lowering/draft.h"

/* For each axis, the items that a cell shares with the cells before and after it; 0 for none. */
typedef struct sides {
    uint32_t before[TC_AXES], after[TC_AXES];
    uint32_t line[TC_AXES]; /* the fault line that a piece cuts if the edge after is joined */
} sides;

bool tc_model_has_edges(const tc_task *task)
{
    tc_task plain = *task;
    plain.fault_free = 0;
    plain.tatami &= task->tiles.every != TC_EVERY_RECTANGLE;
    return tc_task_is_local(&plain);
}

/* The joined edges are sets of axes, as bits. If it `starts`, a piece has its first cell here. */
static tc_status add_pattern(tc_draft *draft, uint32_t site, const sides *edges,
                             unsigned joined_before, unsigned joined_after, bool starts)
{
    const int32_t *scores = starts ? draft->task->tiles.tiles[0].shapes->score : NULL;
    const tc_cover_placement pattern = {(uint32_t)draft->covered_count,
                                        .score = tc_draft_score(draft, scores, 1)};
    TC_TRY(tc_draft_cover(draft, site));
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        if (edges->before[axis] && !(joined_before >> axis & 1))
            TC_TRY(tc_draft_cover(draft, edges->before[axis]));
        if (edges->after[axis] && joined_after >> axis & 1)
            TC_TRY(tc_draft_cover(draft, edges->after[axis]));
        if (edges->line[axis] && joined_after >> axis & 1)
            TC_TRY(tc_draft_cover(draft, edges->line[axis]));
    }
    return tc_draft_add_placement(draft, pattern);
}

/* A cell of a bar is joined along one axis at most. */
static tc_status add_bar_patterns(tc_draft *draft, uint32_t site, const sides *edges)
{
    TC_TRY(add_pattern(draft, site, edges, 0, 0, true));
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        for (unsigned ends = 1; ends < 4; ends++) {
            const unsigned back = ends & 1, on = ends >> 1;
            if ((!back || edges->before[axis]) && (!on || edges->after[axis]))
                TC_TRY(add_pattern(draft, site, edges, back << axis, on << axis, !back));
        }
    return TC_OK;
}

/* For rectangles a cell stands for the point at its top left, and its edges are the four that meet
 * there: along TC_ROW the one above the point and the one below. Pieces are rectangles just when
 * no point has one cut alone, or two at a right angle. The board's rim is all cuts. */
static tc_status add_point_patterns(tc_draft *draft, uint32_t site, const sides *edges,
                                    tc_point cell)
{
    const unsigned on_rim =
        (cell.at[TC_COL] ? 0 : 1U << TC_ROW) | (cell.at[TC_ROW] ? 0 : 1U << TC_COL);
    for (unsigned before = 0; before < (on_rim ? 1 : 4); before++)
        for (unsigned after = 0; after < 4; after++) {
            const int cuts = 4 - __builtin_popcount(before) - __builtin_popcount(after);
            const bool is_allowed =
                cuts != 1 && (cuts != 2 || before == after) && (cuts != 4 || !draft->task->tatami);
            if (on_rim ? !(after & on_rim) : is_allowed)
                TC_TRY(add_pattern(draft, site, edges, before, after, !after));
        }
    return TC_OK;
}

/* The next cell along an axis, if it shares an edge with this one; or else TC_NO_SITE. */
static uint32_t partner(const tc_draft *draft, tc_point cell, unsigned axis)
{
    const tc_board *board = &draft->task->board;
    const bool points = draft->task->tiles.every == TC_EVERY_RECTANGLE;
    const bool walled = draft->flags[tc_board_index(board, cell)] & tc_side(axis, true);
    if (walled || ++cell.at[axis] == board->size[axis] || (points && !cell.at[1 - axis]))
        return TC_NO_SITE;
    return draft->site_of[tc_board_index(board, cell)];
}

tc_status tc_draft_add_edges(tc_draft *draft)
{
    TC_TRY_ARRAY(&draft->step, sides, edges, draft->sites);
    const bool points = draft->task->tiles.every == TC_EVERY_RECTANGLE;
    size_t first_lines[TC_AXES] = {0};
    TC_TRY(tc_draft_add_lines(first_lines, draft));
    for (uint32_t site = 0; site < draft->sites; site++) {
        const tc_point cell = tc_board_point(&draft->task->board, draft->cell_of[site]);
        for (unsigned axis = 0; axis < TC_AXES; axis++) {
            /* An edge that leaves a point runs along the line before its cell. */
            const unsigned across = points && axis != TC_LAYER ? 1 - axis : axis;
            if (first_lines[across] && cell.at[across] >= points)
                edges[site].line[axis] = (uint32_t)(first_lines[across] + cell.at[across] - points);
            const uint32_t next = partner(draft, cell, axis);
            if (next == TC_NO_SITE)
                continue;
            const uint32_t later = draft->place[next] > draft->place[site] ? next : site;
            edges[site].after[axis] = edges[next].before[axis] =
                (uint32_t)(draft->sites + draft->rule_count);
            /* An edge that runs to the rim may be joined or cut, so a strip may end on either. */
            const tc_cover_item edge = {
                .least = 1, .most = 1, .lane = draft->lane[later], .loose = points};
            TC_TRY(tc_draft_add_rule(draft, (tc_rule_item){TC_RULE_STOP, edge}));
        }
        TC_TRY(points ? add_point_patterns(draft, site, &edges[site], cell)
                      : add_bar_patterns(draft, site, &edges[site]));
    }
    return tc_draft_arrange(draft);
}
