/* Applies a transfer matrix to its end vector, step by step, for any tally. */
#include "base/memory.h"
#include "reduce/strip/transfer_matrix.h"

/* Adds counts of 0 up to a length. False when memory ran out. */
static bool lengthen(tc_score_counts *value, size_t length)
{
    if (length > value->capacity) {
        const size_t capacity = length + length / 2;
        mpz_ptr counts = tc_alloc(capacity, sizeof *counts);
        if (!counts)
            return false;
        for (size_t i = 0; i < capacity; i++) {
            mpz_init(counts + i);
            if (i < value->capacity) {
                mpz_swap(counts + i, value->counts + i);
                mpz_clear(value->counts + i);
            }
        }
        tc_free(value->counts);
        value->counts = counts;
        value->capacity = capacity;
    }
    while (value->length < length)
        mpz_set_ui(value->counts + value->length++, 0);
    return true;
}

static bool evaluate(tc_score_counts *sum, const tc_linear_form *form,
                     const tc_matrix_powers *powers)
{
    const tc_tally tally = powers->matrix->tally;
    const bool is_counted = tally != TC_TALLY_MIN && tally != TC_TALLY_MAX;
    sum->length = 0;
    for (const tc_arc *arc = form->arcs; arc != TC_END(form->arcs, form->count); arc++) {
        const tc_score_counts *term = &powers->values[arc->node];
        const size_t shift = tally == TC_TALLY_SPLIT ? (size_t)arc->score : 0;
        if (!term->length)
            continue;
        if (tc_tally_is_extreme(tally)) {
            const int64_t score = term->best + arc->score;
            if (sum->length && score < sum->best)
                continue;
            sum->length = sum->length && score == sum->best;
            sum->best = score;
        }
        if (sum->length < shift + term->length && !lengthen(sum, shift + term->length))
            return false;
        const bool is_unit = mpz_cmp_ui(arc->weight, 1) == 0;
        for (size_t i = 0; is_counted && i < term->length; i++) {
            mpz_ptr count = sum->counts + shift + i;
            if (!is_unit)
                mpz_addmul(count, term->counts + i, arc->weight);
            else if (mpz_sgn(term->counts + i))
                mpz_add(count, count, term->counts + i);
        }
    }
    /* A remainder is taken only once the number has grown by a limb. */
    for (size_t i = 0; powers->modulus && i < sum->length; i++)
        if (mpz_size(sum->counts + i) > mpz_size(powers->modulus) + 1)
            mpz_mod(sum->counts + i, sum->counts + i, powers->modulus);
    return true;
}

/* Evaluates the forms of the states, or of the other nodes. */
static bool evaluate_all(const tc_matrix_powers *powers, bool states)
{
    const tc_transfer_matrix *matrix = powers->matrix;
    for (size_t i = 1; i < matrix->node_count; i++)
        if ((matrix->nodes[i].next != 0) == states &&
            !evaluate(&powers->values[i], &matrix->nodes[i].form, powers))
            return false;
    return true;
}

static bool begin(tc_matrix_powers *powers, size_t nodes)
{
    powers->values = tc_alloc_zero(nodes + 1, sizeof *powers->values);
    if (!powers->values)
        return false;
    powers->count = nodes + 1;
    if (!lengthen(powers->values, 1))
        return false;
    mpz_set_ui(powers->values->counts, 1);
    return !nodes || evaluate_all(powers, true);
}

tc_status tc_matrix_power(const tc_score_counts **value, tc_matrix_powers *powers, uint64_t k,
                          const tc_run *run)
{
    const tc_transfer_matrix *matrix = powers->matrix;
    if (!powers->values && !begin(powers, matrix->radix ? 0 : matrix->node_count))
        return tc_out_of_memory(run->error);
    *value = &powers->values[powers->count - 1];
    if (matrix->radix)
        return tc_digits_power(powers->values->counts, powers, k, run);
    tc_meter meter = {0};
    while (powers->k < k) {
        if (!evaluate_all(powers, false))
            return tc_out_of_memory(run->error);
        size_t size = 1;
        for (size_t i = 1; i < matrix->node_count; i++) {
            if (!matrix->nodes[i].next)
                continue;
            const tc_score_counts fresh = powers->values[matrix->nodes[i].next];
            powers->values[matrix->nodes[i].next] = powers->values[i];
            powers->values[i] = fresh;
            size = fresh.length ? fresh.length * (4 + mpz_size(fresh.counts) / 4) : size;
        }
        powers->k++;
        TC_TRY(tc_meter_add(&meter, run, (1 + matrix->arcs) * size, (double)powers->k / (double)k));
    }
    tc_score_counts *sum = &powers->values[matrix->node_count];
    return evaluate(sum, &(tc_linear_form){matrix->start, matrix->start_count}, powers)
               ? TC_OK
               : tc_out_of_memory(run->error);
}

void tc_matrix_powers_clear(tc_matrix_powers *powers)
{
    for (size_t i = 0; i < powers->count; i++) {
        for (size_t j = 0; j < powers->values[i].capacity; j++)
            mpz_clear(powers->values[i].counts + j);
        tc_free(powers->values[i].counts);
    }
    tc_free(powers->values);
    tc_budget_clear(&powers->digits.budget);
    *powers = (tc_matrix_powers){.matrix = powers->matrix, .modulus = powers->modulus};
}
