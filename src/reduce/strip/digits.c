/* Steps of a matrix whose weights are small, on vectors of digits.
 *
 * A number is a row of signed digits in doubles, each below 2^(radix + 1) in size. A step is
 * linear, so it is applied to one block of digits at a time, and the carries are passed on
 * afterwards. No row sums weights of more than G in all over its paths from the inputs, and
 * 2^radix G < 2^52. So every partial sum is an integer that a double holds, and nothing is rounded.
 *
 * Under a modulus below 2^radix a number is a single digit, whose carry is dropped.
 */
#include "arith/arith.h"
#include "arith/lanes.h"

#define VECTOR_BYTES 16
#define SHIFT_IN(below, v) (below)[1], (v)[0]
#define KERNEL tc_run_block_portable
#include "reduce/strip/digits_body.h"

enum { DIGITS = TC_BLOCK_DIGITS };

/* Adds blocks of zeros. */
static tc_status lengthen(tc_digits *vector, size_t length)
{
    tc_budget *budget = &vector->budget;
    for (; vector->length < length; vector->length++) {
        TC_TRY(tc_budget_reserve(budget, (void *)&vector->blocks, length, sizeof(void *)));
        TC_TRY_RESERVE(budget, vector->words, length * DIGITS);
        TC_TRY_ARRAY(budget, tc_digit_block, block, vector->start.slots);
        vector->blocks[vector->length] = block;
    }
    return TC_OK;
}

/* Runs the start circuit backwards, which leaves the entries of u in its first slots. */
static void multiply_out(mpz_ptr entries, const tc_circuit *start)
{
    TC_INTEGER(factor);
    mpz_set_ui(entries + *start->outputs, 1);
    for (size_t row = start->row_count; row-- > 0;) {
        mpz_set_ui(factor, 0);
        mpz_swap(factor, entries + start->rows[row].slot);
        for (size_t i = row ? start->rows[row - 1].end : 0; i < start->rows[row].end; i++) {
            const tc_arc *arc = &start->arcs[i];
            if (arc->weight > 0)
                mpz_addmul_ui(entries + arc->slot, factor, (unsigned long)arc->weight);
            else
                mpz_submul_ui(entries + arc->slot, factor, (unsigned long)-arc->weight);
        }
    }
}

/* The head of a strip may be many slices, whose weights would pass G. So u is written in a base
 * 2^bits of its own, and row j of the start circuit is the product with its digit j. */
static tc_status split_start(tc_digits *vector)
{
    const tc_matrix *matrix = vector->matrix;
    const size_t inputs = matrix->start.inputs;
    tc_circuit *start = &vector->start;
    TC_TRY_INTEGERS(entries, matrix->start.slots, vector->budget.run->error);
    multiply_out(entries.values, &matrix->start);
    double weight = 0;
    for (size_t s = 0; s < inputs; s++) {
        if (vector->modulus)
            mpz_tdiv_r(entries.values + s, entries.values + s, vector->modulus);
        weight += mpz_sizeinbase(entries.values + s, 2) < 32 ? fabs(mpz_get_d(entries.values + s))
                                                             : 0x1p32;
    }
    vector->start_bits = TC_EXACT_BITS - matrix->radix;
    if (weight >= ldexp(1, (int)vector->start_bits))
        vector->start_bits -= tc_bit_length(inputs);
    *start = (tc_circuit){.inputs = inputs, .slots = matrix->states};
    for (bool more = true; more; start->output_count++) {
        TC_TRY_RESERVE(&vector->budget, start->outputs, start->output_count + 1);
        TC_TRY_RESERVE(&vector->budget, start->arcs, start->arc_count + inputs);
        more = false;
        for (uint32_t s = 0; s < inputs; s++) {
            mpz_ptr rest = entries.values + s;
            const double sign = mpz_sgn(rest);
            const uint64_t digit = mpz_tdiv_q_ui(rest, rest, (uint64_t)1 << vector->start_bits);
            if (digit)
                start->arcs[start->arc_count++] = (tc_arc){s, 0, sign * (double)digit};
            more |= mpz_sgn(rest) != 0;
        }
        TC_TRY(tc_circuit_add_row(&start->outputs[start->output_count], start, NULL, 0,
                                  &vector->budget));
    }
    return TC_OK;
}

tc_status tc_digits_begin(tc_digits *vector, const tc_matrix *matrix, mpz_srcptr modulus)
{
    vector->matrix = matrix;
    vector->modulus = modulus;
    TC_TRY(split_start(vector));
    if (!modulus || mpz_sizeinbase(modulus, 2) > matrix->radix)
        return lengthen(vector, 1);
    TC_TRY_RESERVE(&vector->budget, vector->residues, matrix->slots + 2 * vector->start.slots);
    return TC_OK;
}

tc_status tc_digits_set(tc_digits *vector, size_t state, mpz_srcptr value)
{
    if (vector->residues) {
        vector->residues[state] = (double)mpz_fdiv_ui(value, mpz_get_ui(vector->modulus));
        return TC_OK;
    }
    const unsigned radix = vector->matrix->radix;
    size_t count = 0;
    TC_TRY(lengthen(vector, mpz_sizeinbase(value, 2) / radix / DIGITS + 1));
    mpz_export(vector->words, &count, -1, sizeof *vector->words, 0, 64 - radix, value);
    for (size_t i = 0; i < vector->length * DIGITS; i++)
        vector->blocks[i / DIGITS][state].digit[i % DIGITS] =
            i < count ? mpz_sgn(value) * (double)vector->words[i] : 0;
    return TC_OK;
}

static void read_state(mpz_t value, const tc_digits *vector, size_t state)
{
    const unsigned radix = vector->matrix->radix;
    const size_t count = vector->length * DIGITS;
    int64_t carry = 0;
    for (size_t i = 0; i < count; i++, carry >>= radix) {
        carry += (int64_t)vector->blocks[i / DIGITS][state].digit[i % DIGITS];
        vector->words[i] = (uint64_t)carry & (((uint64_t)1 << radix) - 1);
    }
    mpz_import(value, count, -1, sizeof *vector->words, 0, 64 - radix, vector->words);
    if (carry) {
        TC_INTEGER(top);
        mpz_set_si(top, carry);
        mpz_mul_2exp(top, top, count * radix);
        mpz_add(value, value, top);
    }
}

/* One run of a circuit. Each thread takes a share of the blocks. */
typedef struct digit_run {
    const tc_digits *vector;
    const tc_circuit *circuit;
    size_t first_output, shares;
} digit_run;

static size_t first_block(const digit_run *run, size_t share)
{
    return share * run->vector->length / run->shares;
}

static tc_status run_share(void *context, size_t share)
{
    const digit_run *run = context;
    const tc_digits *vector = run->vector;
    const tc_matrix *matrix = vector->matrix;
    tc_run_block_fn *kernel = TC_KERNEL(vector->budget.run->machine.simd, tc_run_block);
    tc_digit_block *slots = vector->slots + tc_budget_worker(&vector->budget) * matrix->slots;
    double *carries = vector->carries + share * run->circuit->output_count;
    /* A count leaves its inputs as they are, so it needs no copy of them. */
    const bool in_place = run->circuit == &vector->start;
    memset(carries, 0, run->circuit->output_count * sizeof *carries);
    for (size_t b = first_block(run, share); b < first_block(run, share + 1); b++) {
        tc_digit_block *block = vector->blocks[b];
        if (!in_place)
            memcpy(slots, block, run->circuit->inputs * sizeof *slots);
        kernel(block + run->first_output, carries, run->circuit, in_place ? block : slots,
               matrix->radix);
    }
    return TC_OK;
}

/* The carries out of each share go into the next one afterwards, and the last into a new block. */
static tc_status run_circuit(tc_digits *vector, const tc_circuit *circuit, size_t first_output)
{
    const tc_matrix *matrix = vector->matrix;
    tc_budget *budget = &vector->budget;
    const size_t length = vector->length, work = circuit->arc_count * length / 8;
    const size_t threads = work < TC_WORK_WORTH_THREADS ? 1 : budget->run->machine.threads;
    digit_run run = {vector, circuit, first_output, length < threads ? length : threads};
    TC_TRY_RESERVE(budget, vector->slots, (run.shares > 1 ? threads : 1) * matrix->slots);
    TC_TRY_RESERVE(budget, vector->carries, run.shares * circuit->output_count);
    TC_TRY(tc_budget_share(budget, run.shares, work, run_share, &run));
    for (size_t share = 0; share < run.shares; share++) {
        const size_t b = (share + 1) * length / run.shares;
        const double *carries = vector->carries + share * circuit->output_count;
        for (size_t i = 0; i < circuit->output_count; i++) {
            if (carries[i] == 0)
                continue;
            TC_TRY(lengthen(vector, b + 1));
            vector->blocks[b][first_output + i].digit[0] += carries[i];
        }
    }
    return TC_OK;
}

/* Returns the outputs. Each quotient is out by at most 1, so a remainder is below
 * twice the modulus in size, as a digit must be. */
static const double *run_on_residues(const tc_digits *vector, const tc_circuit *circuit)
{
    const double modulus = mpz_get_d(vector->modulus), inverse = 1 / modulus;
    double *slots = vector->residues, *outputs = slots + circuit->slots;
    const tc_arc *arc = circuit->arcs;
    for (size_t i = 0; i < circuit->row_count; i++) {
        double sum = 0;
        for (const tc_arc *end = circuit->arcs + circuit->rows[i].end; arc < end; arc++)
            sum += arc->weight * slots[arc->slot];
        slots[circuit->rows[i].slot] = sum;
    }
    for (size_t i = 0; i < circuit->output_count; i++) {
        const int64_t sum = (int64_t)slots[circuit->outputs[i]];
        outputs[i] = (double)(sum - (int64_t)((double)sum * inverse) * (int64_t)modulus);
    }
    return outputs;
}

/* Remainders are taken only once the numbers have outgrown the modulus by a block. */
tc_status tc_digits_step(tc_digits *vector, const tc_circuit *step)
{
    mpz_srcptr modulus = vector->modulus;
    if (vector->residues) {
        memmove(vector->residues, run_on_residues(vector, step),
                step->output_count * sizeof *vector->residues);
        return TC_OK;
    }
    TC_TRY(run_circuit(vector, step, 0));
    const size_t needed =
        modulus ? mpz_sizeinbase(modulus, 2) * 3 / 2 / vector->matrix->radix / DIGITS + 1
                : SIZE_MAX;
    if (vector->length <= needed)
        return TC_OK;
    TC_INTEGER(value);
    for (size_t s = 0; s < step->output_count; s++) {
        read_state(value, vector, s);
        mpz_mod(value, value, modulus);
        TC_TRY(tc_digits_set(vector, s, value));
    }
    while (vector->length > needed)
        tc_budget_free(&vector->budget, vector->blocks[--vector->length]);
    return TC_OK;
}

tc_status tc_digits_count(mpz_t count, tc_digits *vector)
{
    const tc_circuit *start = &vector->start;
    const double *residues = vector->residues ? run_on_residues(vector, start) : NULL;
    if (!residues)
        TC_TRY(run_circuit(vector, start, vector->matrix->states));
    TC_INTEGER(product);
    mpz_set_ui(count, 0);
    for (size_t j = start->output_count; j-- > 0;) {
        if (residues)
            mpz_set_d(product, residues[j]);
        else
            read_state(product, vector, start->outputs[j]);
        mpz_mul_2exp(count, count, vector->start_bits);
        mpz_add(count, count, product);
    }
    return TC_OK;
}
