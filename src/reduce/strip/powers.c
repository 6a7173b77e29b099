/* Applies a transfer matrix to its end vector, step by step, for any tally. */
#include "arith/arith.h"
#include "reduce/strip/matrix.h"

static const tc_arc unit = {.weight = 1};

/* Adds counts of 0 up to a length. False when memory ran out. */
static bool lengthen(tc_score_counts *value, size_t length)
{
    size_t ready = value->capacity;
    if (length > ready && !TC_RESERVE(value->counts, value->capacity, length))
        return false;
    while (ready < value->capacity)
        mpz_init(value->counts + ready++);
    while (value->length < length)
        mpz_set_ui(value->counts + value->length++, 0);
    return true;
}

void tc_score_counts_clear(tc_score_counts *value)
{
    tc_integers_clear(&(tc_integers){value->capacity, value->counts});
    *value = (tc_score_counts){0};
}

bool tc_score_counts_add(tc_score_counts *sum, const tc_score_counts *term, const tc_arc *arc,
                         tc_tally tally)
{
    if (!term->length)
        return true;
    if (tc_tally_is_extreme(tally)) {
        const int64_t score = term->best + arc->score;
        if (sum->length && score < sum->best)
            return true;
        sum->length = sum->length && score == sum->best;
        sum->best = score;
    }
    const size_t shift = tally == TC_TALLY_SPLIT ? (size_t)arc->score : 0;
    if (sum->length < shift + term->length && !lengthen(sum, shift + term->length))
        return false;
    const unsigned long size = (unsigned long)fabs(arc->weight);
    for (size_t i = 0; !tc_tally_is_value(tally) && i < term->length; i++) {
        mpz_ptr count = sum->counts + shift + i;
        if (!mpz_sgn(term->counts + i))
            continue;
        if (arc->weight == 1)
            mpz_add(count, count, term->counts + i);
        else if (arc->weight > 0)
            mpz_addmul_ui(count, term->counts + i, size);
        else
            mpz_submul_ui(count, term->counts + i, size);
    }
    return true;
}

/* Leaves the outputs in their slots. A remainder is taken only once a number has grown by a limb.
 */
static bool run_rows(const tc_matrix_powers *powers, const tc_circuit *circuit)
{
    const tc_arc *arc = circuit->arcs;
    for (const tc_circuit_row *row = circuit->rows; row < circuit->rows + circuit->row_count;
         row++) {
        tc_score_counts *sum = &powers->values[row->slot];
        for (sum->length = 0; arc < circuit->arcs + row->end; arc++)
            if (!tc_score_counts_add(sum, &powers->values[arc->slot], arc, powers->matrix->tally))
                return false;
        for (size_t i = 0; powers->modulus && i < sum->length; i++)
            if (mpz_size(sum->counts + i) > mpz_size(powers->modulus) + 1)
                mpz_mod(sum->counts + i, sum->counts + i, powers->modulus);
    }
    return true;
}

static void swap(tc_score_counts *a, tc_score_counts *b)
{
    const tc_score_counts old = *a;
    *a = *b;
    *b = old;
}

/* Makes the outputs the next inputs. Where several are in one slot, the later ones are copies. */
static bool advance(const tc_matrix_powers *powers, const tc_circuit *circuit)
{
    tc_score_counts *values = powers->values, *outputs = values + powers->matrix->slots;
    if (!run_rows(powers, circuit))
        return false;
    for (size_t i = 0; i < circuit->output_count; i++) {
        const uint32_t slot = circuit->outputs[i], first = powers->first_output[slot];
        outputs[i].length = 0;
        if (first >= i || circuit->outputs[first] != slot) {
            swap(&outputs[i], &values[slot]);
            powers->first_output[slot] = (uint32_t)i;
        } else if (!tc_score_counts_add(&outputs[i], &outputs[first], &unit,
                                        powers->matrix->tally)) {
            return false;
        }
    }
    for (size_t i = 0; i < circuit->output_count; i++)
        swap(&values[i], &outputs[i]);
    return true;
}

/* The same on words, but the outputs are left after the slots. A slot is below 2^63 in size, and so
 * are the weights of a row in all, so no sum overflows. An output is made small, so that few sums
 * need a division; its quotient errs low. */
static int64_t *run_on_words(const tc_matrix_powers *powers, const tc_circuit *circuit)
{
    const int64_t modulus = mpz_get_si(powers->modulus);
    const double inverse = (1 - 0x1p-40) / (double)modulus;
    int64_t *slots = powers->words, *outputs = slots + powers->matrix->slots;
    const tc_arc *const arcs = circuit->arcs, *arc = arcs;
    for (const tc_circuit_row *row = circuit->rows, *last = TC_END(row, circuit->row_count);
         row != last; row++) {
        tc_int128 sum = 0;
        for (const tc_arc *end = arcs + row->end; arc < end; arc++)
            sum += (tc_int128)(int64_t)arc->weight * slots[arc->slot];
        slots[row->slot] = (int64_t)(sum == (int64_t)sum ? sum : sum % modulus);
    }
    for (size_t i = 0; i < circuit->output_count; i++) {
        const int64_t sum = slots[circuit->outputs[i]];
        outputs[i] = sum - (int64_t)((double)sum * inverse) * modulus;
    }
    return outputs;
}

static void advance_on_words(const tc_matrix_powers *powers, const tc_circuit *circuit)
{
    memcpy(powers->words, run_on_words(powers, circuit), circuit->output_count * sizeof(int64_t));
}

static size_t value_count(const tc_matrix *matrix)
{
    return matrix->slots + matrix->states;
}

static tc_status begin(tc_matrix_powers *powers, const tc_run *run)
{
    const tc_matrix *matrix = powers->matrix;
    tc_score_counts *values = powers->values = tc_alloc_zero(value_count(matrix), sizeof *values);
    if (!values || !lengthen(values, 1))
        return tc_out_of_memory(run->error);
    if (tc_steps_on_words(matrix, powers->modulus)) {
        TC_TRY_RESERVE(&powers->digits.budget, powers->words, value_count(matrix));
        *powers->words = 1;
        advance_on_words(powers, &matrix->end);
        return TC_OK;
    }
    TC_TRY_RESERVE(&powers->digits.budget, powers->first_output, matrix->slots);
    mpz_set_ui(values->counts, 1);
    if (!advance(powers, &matrix->end))
        return tc_out_of_memory(run->error);
    if (matrix->radix)
        TC_TRY(tc_digits_begin(&powers->digits, matrix, powers->modulus));
    for (size_t s = 0; matrix->radix && s < matrix->end.output_count; s++)
        if (values[s].length)
            TC_TRY(tc_digits_set(&powers->digits, s, values[s].counts));
    return TC_OK;
}

/* Leaves u T^k v in the slot of the start circuit's output. */
static tc_status find_power(tc_matrix_powers *powers, uint64_t k, const tc_run *run)
{
    const tc_matrix *matrix = powers->matrix;
    tc_digits *digits = &powers->digits;
    digits->budget.run = run;
    if (!powers->values)
        TC_TRY(begin(powers, run));
    for (; powers->k < k; powers->k++) {
        const tc_circuit *step = &matrix->steps[powers->k % matrix->stages.count];
        const tc_score_counts *sample = powers->values;
        if (powers->words)
            advance_on_words(powers, step);
        else if (matrix->radix)
            TC_TRY(tc_digits_step(digits, step));
        else if (!advance(powers, step))
            return tc_out_of_memory(run->error);
        const size_t size = matrix->radix || !sample->length
                                ? digits->length
                                : sample->length * (4 + mpz_size(sample->counts) / 4);
        TC_TRY(tc_budget_tick(&digits->budget, (8 + step->arc_count) * (1 + size),
                              (double)powers->k / (double)k));
    }
    if (!powers->words && !matrix->radix)
        return run_rows(powers, &matrix->start) ? TC_OK : tc_out_of_memory(run->error);
    tc_score_counts *count = &powers->values[*matrix->start.outputs];
    if (!lengthen(count, 1))
        return tc_out_of_memory(run->error);
    if (!powers->words)
        return tc_digits_count(count->counts, digits);
    mpz_set_si(count->counts, *run_on_words(powers, &matrix->start));
    return TC_OK;
}

tc_status tc_matrix_add_power(tc_score_counts *sum, tc_matrix_powers *powers, uint64_t k,
                              unsigned long times, const tc_run *run)
{
    const tc_matrix *matrix = powers->matrix;
    if (!matrix->states || k % matrix->stages.count != matrix->stages.of_start)
        return TC_OK;
    if (k < powers->k)
        tc_matrix_powers_clear(powers);
    const tc_status status = find_power(powers, k, run);
    if (status != TC_OK) {
        tc_matrix_powers_clear(powers);
        return status;
    }
    return tc_score_counts_add(sum, &powers->values[*matrix->start.outputs],
                               &(tc_arc){.weight = (double)times}, matrix->tally)
               ? TC_OK
               : tc_out_of_memory(run->error);
}

void tc_matrix_powers_clear(tc_matrix_powers *powers)
{
    for (size_t i = 0; powers->values && i < value_count(powers->matrix); i++)
        tc_score_counts_clear(&powers->values[i]);
    tc_free(powers->values);
    tc_budget_clear(&powers->digits.budget);
    *powers = (tc_matrix_powers){.matrix = powers->matrix, .modulus = powers->modulus};
}
