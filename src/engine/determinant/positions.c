/* The tilings that use each domino, from the gradient of the Pfaffian. */
#include "engine/determinant/positions.h"

#include <stdlib.h>

#include "arith/crt.h"
#include "base/memory.h"
#include "engine/determinant/determinant_cost.h"
#include "engine/determinant/exact_values.h"

/* The matrix, the residues, the integers and the list of positions. */
static double shared_bytes(const tc_forecast *f)
{
    return f->shared_bytes + tc_crt_bytes(f->primes, 2 * f->cells) +
           2 * f->cells * sizeof(tc_position);
}

double tc_count_positions_bytes(const tc_task *task, const tc_machine *machine)
{
    const tc_forecast f = tc_elimination_forecast(&task->board, TC_GOAL_EDGES, machine->simd);
    return shared_bytes(&f) + f.worker_bytes;
}

/* Every tiling covers each cell once, which confirms the whole computation. */
static bool cells_add_up(const tc_kasteleyn *matrix, mpz_srcptr values)
{
    mpz_t sum;
    mpz_init(sum);
    bool agreed = true;
    for (size_t v = 0; v < matrix->size && agreed; v++) {
        mpz_add(sum, values + 2 * v, values + 2 * v + 1);
        for (unsigned axis = 0; axis < 2; axis++) {
            const size_t before = matrix->vertices[v].next[axis ^ 2];
            if (before != TC_NO_VERTEX)
                mpz_add(sum, sum, values + 2 * before + axis);
        }
        agreed = mpz_cmp(sum, values + 2 * matrix->size) == 0;
    }
    mpz_clear(sum);
    return agreed;
}

int tc_position_compare(const void *one, const void *other)
{
    const tc_position *a = one, *b = other;
    if (a->row != b->row)
        return a->row < b->row ? -1 : 1;
    if (a->col != b->col)
        return a->col < b->col ? -1 : 1;
    return b->horizontal - a->horizontal;
}

static tc_status list_positions(tc_probabilities *found, const tc_kasteleyn *matrix, mpz_ptr values,
                                tc_error *error)
{
    if (!cells_add_up(matrix, values))
        return tc_fail(error, TC_MISMATCH, "the dominoes on a cell do not add up to the count");
    mpz_swap(found->tilings, values + 2 * matrix->size);
    if (mpz_sgn(found->tilings) == 0)
        return TC_OK;
    found->positions = tc_alloc(2 * matrix->size, sizeof *found->positions);
    if (!found->positions)
        return tc_out_of_memory(error);
    for (size_t edge = 0; edge < 2 * matrix->size; edge++) {
        const tc_vertex *vertex = &matrix->vertices[edge / 2];
        if (vertex->next[edge % 2] == TC_NO_VERTEX)
            continue;
        tc_position *position = &found->positions[found->length++];
        position->row = vertex->cell % found->rows;
        position->col = vertex->cell / found->rows;
        position->horizontal = edge % 2 == TC_COL;
        mpz_init(position->tilings);
        mpz_swap(position->tilings, values + edge);
    }
    qsort(found->positions, found->length, sizeof *found->positions, tc_position_compare);
    return TC_OK;
}

static tc_status solve(tc_probabilities *found, const tc_elimination *elimination,
                       const tc_run *run)
{
    const uint64_t bits = tc_elimination_bits(elimination);
    uint64_t *primes;
    tc_integers values = {0};
    tc_status status = tc_elimination_primes(&primes, bits, run);
    if (status == TC_OK)
        status = tc_integers_init(&values, tc_elimination_values(elimination), run->error);
    if (status == TC_OK)
        status = tc_elimination_exact(values.values, elimination, primes, bits, run);
    if (status == TC_OK)
        status = list_positions(found, &elimination->matrix, values.values, run->error);
    tc_integers_clear(&values);
    tc_free(primes);
    return status;
}

tc_status tc_count_positions(tc_probabilities *found, const tc_task *task, const tc_run *run)
{
    const tc_forecast f = tc_elimination_forecast(&task->board, TC_GOAL_EDGES, run->machine.simd);
    tc_run fitted = *run;
    fitted.machine.threads = tc_workers_that_fit(shared_bytes(&f), f.worker_bytes, &run->machine);
    found->rows = task->board.size[TC_ROW];
    found->cols = task->board.size[TC_COL];
    tc_domino_graph graph;
    tc_elimination elimination = {0};
    tc_status status = tc_domino_graph_init(&graph, task, run->error);
    if (status == TC_OK)
        status = tc_elimination_init(&elimination, &graph, f.axis, TC_GOAL_EDGES, run);
    if (status == TC_OK && !elimination.schedule.singular)
        status = solve(found, &elimination, &fitted);
    tc_elimination_clear(&elimination);
    tc_domino_graph_clear(&graph);
    return status;
}
