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
#include "arith/modular.h"
#include "engine/determinant/pair_graph.h"

unsigned tc_pfaffians_needed(tc_join one, tc_join other)
{
    if (one != TC_JOIN_NONE && other != TC_JOIN_NONE)
        return 4;
    return one == TC_JOIN_TWISTED || other == TC_JOIN_TWISTED ? 2 : 1;
}

tc_status tc_board_drawing_init(tc_board_drawing *drawing, tc_pair_graph *graph,
                                const tc_board *board, const uint32_t *vertex_at)
{
    const unsigned major = board->join[TC_ROW] == TC_JOIN_TWISTED ? TC_ROW : TC_COL;
    *drawing = (tc_board_drawing){graph, board, vertex_at, major};
    if (!TC_BUDGET_RESERVE(graph->budget, drawing->odd_after, tc_board_volume(board)) ||
        !TC_BUDGET_RESERVE(graph->budget, drawing->odd_before, board->size[major] + 1))
        return TC_LIMIT;
    graph->is_drawn = true;
    graph->major_join = board->join[major];
    graph->minor_join = board->join[!major];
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
tc_status tc_draw_edge(const tc_board_drawing *drawing, size_t from, size_t to, unsigned axis,
                       bool over_seam, tc_edge_kind kind, uint32_t placement)
{
    const tc_board *board = drawing->board;
    const size_t rows = board->size[TC_ROW];
    const bool is_major = axis == drawing->major;
    bool negative = is_major && drawing->odd_after[from];
    /* Two hexagons side by side have a gap between them. */
    if (board->lattice == TC_LATTICE_HEXAGONAL && to == from + 2 * rows)
        negative ^= drawing->odd_after[from + rows];
    if (over_seam) {
        negative ^= is_major || !drawing->odd_before[tc_board_point(board, from).at[!axis]];
        if (tc_pfaffians_needed(board->join[TC_ROW], board->join[TC_COL]) > 1)
            kind.seams = is_major ? TC_MAJOR_SEAM : TC_MINOR_SEAM;
    }
    const uint32_t tail = drawing->vertex_at[from] - 1, head = drawing->vertex_at[to] - 1;
    return tc_add_pair_edge(drawing->graph, (tc_pair_edge){{tail, head}, negative, placement},
                            kind);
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
    uint32_t *sequence = tc_budget_alloc(graph->budget, graph->vertices, sizeof *sequence);
    if (!sequence)
        return TC_LIMIT;
    size_t listed = 0, signs = 0, h = 0, v = 0;
    for (uint32_t vertex = 0; vertex < graph->vertices; vertex++) {
        if (graph->partner[vertex] < vertex)
            continue;
        const uint32_t dart = tc_matched_dart(graph, vertex);
        sequence[listed++] = vertex;
        sequence[listed++] = graph->partner[vertex];
        signs += tc_dart_entry(graph, dart) % 2;
        h += (tc_dart_kind(graph, dart)->seams & TC_MAJOR_SEAM) != 0;
        v += (tc_dart_kind(graph, dart)->seams & TC_MINOR_SEAM) != 0;
    }
    signs += h * v + (graph->major_join == TC_JOIN_TWISTED ? h * (h - 1) / 2 : 0);
    *negative = (signs + tc_sort_permutation(sequence, listed)) % 2;
    tc_budget_free(graph->budget, sequence);
    return TC_OK;
}
