/* Kasteleyn's signs, read off a flat board, and the sum of Pfaffians that a wrapped one needs.
 *
 * Number the cells line by line, and draw a ray from each towards the start of its line. A matching
 * has the sign (-1)^c in the Pfaffian, where c counts the crossings of its edges when each is drawn
 * so as to meet no ray. To pull an edge over a cell changes c by 1, and also the rays that it
 * meets. So give each edge, as it lies on the board, a minus sign for each other cell's ray that it
 * meets: a matching is then left with a sign for each of its crossings on the board.
 *
 * There are none in the plane. Edges over a seam are led round the outside of the board, and with h
 * of them over the major seam and v over the minor one they cross h v times, and h (h - 1) / 2 more
 * under a twist. */
#include "engine/determinant/determinant.h"

static bool are_neighbours(const tc_board *board, const tc_point *cells)
{
    const long long down = llabs((long long)(cells[0].at[TC_ROW] - cells[1].at[TC_ROW]));
    const long long across = llabs((long long)(cells[0].at[TC_COL] - cells[1].at[TC_COL]));
    /* Triangles are part of the square lattice, and no two edges of that cross. */
    return board->lattice == TC_LATTICE_HEXAGONAL ? down < 2 && down + across == 2
                                                  : down + across == 1;
}

bool tc_can_draw_edges(const tc_task *task)
{
    if (task->invariant || task->board.solid || task->board.lattice == TC_LATTICE_NONE)
        return false;
    for (size_t t = 0; t < task->tiles.count; t++) {
        const tc_tile *tile = &task->tiles.tiles[t];
        for (size_t s = 0; s < tile->shape_count; s++)
            if (tile->area != 2 || !are_neighbours(&task->board, tile->shapes[s].cells))
                return false;
    }
    return true;
}

unsigned tc_pfaffians_needed(tc_join one, tc_join other)
{
    if (one != TC_JOIN_NONE && other != TC_JOIN_NONE)
        return 4;
    return one == TC_JOIN_TWISTED || other == TC_JOIN_TWISTED ? 2 : 1;
}

tc_status tc_board_drawing_init(tc_board_drawing *drawing, tc_pair_graph *graph,
                                const uint32_t *vertex_at)
{
    const tc_board *board = &graph->task->board;
    const unsigned major = board->join[TC_ROW] == TC_JOIN_TWISTED ? TC_ROW : TC_COL;
    *drawing = (tc_board_drawing){graph, vertex_at, major};
    TC_TRY_RESERVE(graph->budget, drawing->odd_after, tc_board_volume(board));
    TC_TRY_RESERVE(graph->budget, drawing->odd_before, board->size[major] + 1);
    for (size_t line = 0; line < board->size[major]; line++) {
        bool odd = false;
        for (size_t place = board->size[!major]; place-- > 0;) {
            const size_t cell = tc_cell_in_line(board, major, line, place);
            drawing->odd_after[cell] = odd;
            odd ^= vertex_at[cell] != 0;
        }
        drawing->odd_before[line + 1] = drawing->odd_before[line] ^ odd;
    }
    return TC_OK;
}

/* A step to the next line passes the cells that come later in this one, and a step over the minor
 * seam is led back round the earlier lines. An edge over a seam runs from its later end. */
tc_status tc_draw_edge(const tc_board_drawing *drawing, const tc_point *from, const tc_point *to,
                       tc_edge_kind kind, uint32_t placement)
{
    tc_pair_graph *graph = drawing->graph;
    const tc_board *board = &graph->task->board;
    const unsigned axis = from->at[TC_COL] != to->at[TC_COL] ? TC_COL : TC_ROW;
    const size_t cell = tc_board_index(board, *from);
    size_t next = tc_board_index(board, *to);
    const bool is_major = axis == drawing->major;
    bool negative = is_major && drawing->odd_after[cell];
    /* Two hexagons side by side have a gap between them. */
    if (to->at[TC_COL] == from->at[TC_COL] + 2)
        negative ^= drawing->odd_after[cell + board->size[TC_ROW]];
    if (to->at[axis] == board->size[axis]) {
        tc_point beyond = *to;
        tc_board_locate(board, &beyond);
        next = tc_board_index(board, beyond);
        negative ^= is_major || !drawing->odd_before[from->at[!axis]];
        if (is_major)
            graph->major_join = board->join[axis];
        else
            graph->minor_join = board->join[axis];
        if (tc_pfaffians_needed(board->join[TC_ROW], board->join[TC_COL]) > 1)
            kind.seam = is_major ? TC_MAJOR_SEAM : TC_MINOR_SEAM;
    }
    const uint32_t tail = drawing->vertex_at[cell] - 1, head = drawing->vertex_at[next] - 1;
    return tc_add_pair_edge(graph, (tc_pair_edge){{tail, head}, negative, placement}, kind);
}

static uint64_t root_of_minus_one(uint64_t prime)
{
    for (uint64_t base = 2;; base++) {
        const uint64_t root = tc_pow_mod(base, (prime - 1) / 4, prime);
        if (tc_mul_mod(root, root, prime) == prime - 1)
            return root;
    }
}

/* In each sum, the coefficients times x^h y^v add up to the sign of those crossings. */
void tc_pfaffian_terms(tc_pfaffian_term terms[TC_MAX_PFAFFIANS], const tc_pair_graph *graph,
                       uint64_t prime)
{
    const unsigned count = tc_pfaffians_needed(graph->major_join, graph->minor_join);
    if (count == 1) {
        terms[0] = (tc_pfaffian_term){1, 1, 1};
        return;
    }
    const bool twisted = graph->major_join == TC_JOIN_TWISTED;
    const uint64_t half = prime / 2 + 1, x = twisted ? root_of_minus_one(prime) : 1;
    const uint64_t half_x = tc_mul_mod(half, x, prime);
    if (count == 2) {
        terms[0] = (tc_pfaffian_term){tc_sub_mod(half, half_x, prime), x, 1};
        terms[1] = (tc_pfaffian_term){tc_add_mod(half, half_x, prime), prime - x, 1};
        return;
    }
    const uint64_t third = twisted ? prime - half_x : half;
    terms[0] = (tc_pfaffian_term){half, x, 1};
    terms[1] = (tc_pfaffian_term){half, prime - x, 1};
    terms[2] = (tc_pfaffian_term){third, x, prime - 1};
    terms[3] = (tc_pfaffian_term){prime - third, prime - x, prime - 1};
}

tc_status tc_find_common_sign(bool *negative, const tc_pair_graph *graph)
{
    TC_TRY_ARRAY(graph->budget, uint32_t, sequence, graph->vertices);
    size_t listed = 0, signs = 0, h = 0, v = 0;
    for (uint32_t vertex = 0; vertex < graph->vertices; vertex++) {
        const uint32_t dart = graph->mates[vertex];
        if (dart % 2)
            continue;
        sequence[listed++] = vertex;
        sequence[listed++] = tc_dart_head(graph, dart);
        signs += tc_dart_entry(graph, dart) % 2;
        h += tc_dart_kind(graph, dart)->seam == TC_MAJOR_SEAM;
        v += tc_dart_kind(graph, dart)->seam == TC_MINOR_SEAM;
    }
    signs += h * v + (graph->major_join == TC_JOIN_TWISTED ? h * (h - 1) / 2 : 0);
    *negative = (signs + tc_sort_permutation(sequence, listed)) % 2;
    tc_budget_free(graph->budget, sequence);
    return TC_OK;
}
