/* A cover as the matrix of a graph, and a bound on its matchings. */
#include <math.h>

#include "base/memory.h"
#include "engine/dense/dense.h"

enum { MOST_VERTICES = 2 * TC_DENSE_MOST_ORDER };

static mpz_ptr weight_at(const tc_dense_matrix *matrix, size_t from, size_t to)
{
    return matrix->weights.values + from * matrix->vertices + to;
}

/* Gives a component the sides 1 and -1. False if it has an odd cycle or a loop. */
static bool two_colour(int *sides, const tc_dense_matrix *matrix, size_t vertex, int side)
{
    if (sides[vertex])
        return sides[vertex] == side;
    sides[vertex] = side;
    for (size_t other = 0; other < matrix->vertices; other++)
        if (mpz_sgn(weight_at(matrix, vertex, other)) && !two_colour(sides, matrix, other, -side))
            return false;
    return true;
}

/* A column with an even sum may come to 0, which prunes Glynn's sum once its last entry has a sign.
 * So the rows are chosen from the last, each to meet the fewest of those that no later row meets.
 */
static void arrange_permanent(tc_dense_matrix *matrix, const int *sides)
{
    uint64_t meets[MOST_VERTICES] = {0}, unmet = UINT64_MAX;
    for (size_t vertex = 0, rows = 0, columns = 0; vertex < matrix->vertices; vertex++)
        if (sides[vertex] > 0)
            matrix->rows[rows++] = (uint8_t)vertex;
        else
            matrix->columns[columns++] = (uint8_t)vertex;
    uint8_t *rows = matrix->rows;
    for (size_t i = 0; i < matrix->order; i++)
        for (size_t j = 0; j < matrix->order; j++) {
            meets[rows[i]] |= (uint64_t)(mpz_sgn(tc_dense_entry(matrix, i, j)) != 0) << j;
            unmet ^= (uint64_t)mpz_odd_p(tc_dense_entry(matrix, i, j)) << j;
        }
    for (size_t last = matrix->order; last-- > 0; unmet &= ~meets[rows[last]])
        for (size_t i = 0; i < last; i++)
            if (__builtin_popcountll(meets[rows[i]] & unmet) <
                __builtin_popcountll(meets[rows[last]] & unmet)) {
                const uint8_t better = rows[i];
                rows[i] = rows[last];
                rows[last] = better;
            }
}

/* The padding has just one matching: it is single edges, and a loop if the vertices are odd. */
static void fill_weights(tc_dense_matrix *matrix, const tc_cover *cover, mpz_srcptr modulus)
{
    for (size_t vertex = cover->stops; vertex < matrix->vertices; vertex++)
        mpz_set_ui(weight_at(matrix, vertex, (vertex ^ 1) < cover->stops ? vertex : vertex ^ 1), 1);
    for (size_t p = 0; p < cover->placement_count; p++) {
        const tc_cover_placement *placement = &cover->placements[p];
        const uint32_t *ends = tc_cover_items_of(cover, placement);
        mpz_ptr weight = weight_at(matrix, ends[0], ends[placement->size - 1]);
        mpz_add(weight, weight, cover->weights + placement->weight);
        if (modulus)
            mpz_tdiv_r(weight, weight, modulus);
        mpz_set(weight_at(matrix, ends[placement->size - 1], ends[0]), weight);
        matrix->has_loops |= placement->size == 1;
    }
}

tc_status tc_dense_matrix_of(tc_dense_matrix *matrix, const tc_cover *cover, mpz_srcptr modulus,
                             tc_budget *budget)
{
    tc_error *error = budget->run->error;
    bool is_graph = cover->stops <= MOST_VERTICES;
    double bytes = 0;
    for (size_t item = 0; item < cover->item_count; item++)
        is_graph &= tc_cover_is_exclusive(cover, item);
    for (size_t p = 0; p < cover->placement_count; p++) {
        is_graph &= cover->placements[p].size <= 2;
        bytes += 16 * (double)(mpz_size(cover->weights + cover->placements[p].weight) + 3);
    }
    if (!is_graph)
        return tc_fail(error, TC_UNSUPPORTED, "it counts only the matchings of a small graph");
    const size_t vertices = matrix->vertices = cover->stops < TC_DENSE_LEAST_ORDER
                                                   ? TC_DENSE_LEAST_ORDER
                                                   : cover->stops + cover->stops % 2;
    TC_TRY(tc_budget_charge(budget, bytes + (double)(vertices * vertices * sizeof(mpz_t))));
    TC_TRY(tc_integers_init(&matrix->weights, vertices * vertices, error));
    fill_weights(matrix, cover, modulus);

    int sides[MOST_VERTICES] = {0}, balance = 0;
    matrix->is_bipartite = true;
    for (size_t vertex = 0; vertex < vertices; balance += sides[vertex++])
        matrix->is_bipartite &= sides[vertex] || two_colour(sides, matrix, vertex, 1);
    if (matrix->is_bipartite ? balance != 0 : cover->stops % 2 && !matrix->has_loops)
        return TC_OK;
    matrix->order = matrix->is_bipartite ? vertices / 2 : vertices;
    if (matrix->order > TC_DENSE_MOST_ORDER)
        return tc_fail(error, TC_UNSUPPORTED, "it takes at most %d vertices, or as many a side",
                       TC_DENSE_MOST_ORDER);
    for (size_t i = 0; i < matrix->order; i++)
        matrix->rows[i] = matrix->columns[i] = (uint8_t)i;
    if (matrix->is_bipartite)
        arrange_permanent(matrix, sides);
    return TC_OK;
}

/* Let a vertex have d edges, the heaviest of size w. Without weights, the perfect matchings are at
 * most the product of the (d!)^(1/2d), by the theorem of Bregman, and of Kahn and Lovasz. An edge
 * weighs at most the geometric mean of the w at its ends. With loops, let each vertex in turn take
 * its loop or a later vertex, in at most as many ways as it has of those; a loop pays its w alone.
 * Every rounding here is far below the margin that is added. */
uint64_t tc_dense_bound(const tc_dense_matrix *matrix)
{
    double bits = 0;
    for (size_t vertex = 0; vertex < matrix->vertices; vertex++) {
        double degree = 0, later = 0, factorial = 0, heaviest = 0;
        for (size_t other = 0; other < matrix->vertices; other++) {
            mpz_srcptr weight = weight_at(matrix, vertex, other);
            if (!mpz_sgn(weight))
                continue;
            factorial += log2(++degree);
            later += other >= vertex;
            if (mpz_cmpabs_ui(weight, 1) > 0)
                heaviest =
                    fmax(heaviest, (double)mpz_sizeinbase(weight, 2) * (other == vertex ? 1 : 0.5));
        }
        bits +=
            heaviest + (matrix->has_loops ? log2(fmax(later, 1)) : factorial / fmax(2 * degree, 1));
    }
    return (uint64_t)(bits * (1 + 1e-6)) + 1;
}
