/* Steps of a matrix whose weights are small, on vectors of digits.
 *
 * A number is a row of signed digits in doubles, each below 2^(radix + 1) in size. A step is
 * linear, so it is applied to one block of digits at a time, and the carries are passed on
 * afterwards. No node sums weights of more than G in all over its paths from the states, and
 * 2^radix G < 2^52. So every partial sum is an integer that a double holds, and nothing is rounded.
 */
#include <math.h>

#include "arith/lanes.h"
#include "base/memory.h"

#define VECTOR_BYTES 16
#define KERNEL tc_step_digits_portable
#include "reduce/strip/digits_body.h"

/* A weight then fits a float, and a carry is far less than a digit. */
enum { MOST_GROWTH_BITS = 24, DIGITS = TC_BLOCK_DIGITS };

static double growth_of(const tc_linear_form *form, const double *growth)
{
    double sum = 0;
    for (size_t i = 0; i < form->count; i++)
        sum += mpz_sizeinbase(form->arcs[i].weight, 2) > MOST_GROWTH_BITS
                   ? 1U << MOST_GROWTH_BITS
                   : fabs(mpz_get_d(form->arcs[i].weight)) * growth[form->arcs[i].node];
    return fmin(sum, 1U << MOST_GROWTH_BITS);
}

unsigned tc_digit_radix(const tc_transfer_matrix *matrix)
{
    double *growth = tc_alloc(matrix->node_count, sizeof *growth), most = 1;
    if (!growth)
        return 0;
    for (size_t i = 0; i < matrix->node_count; i++)
        growth[i] = 1;
    for (size_t i = 1; i < matrix->node_count; i++)
        if (!matrix->nodes[i].next)
            most = fmax(most, growth[i] = growth_of(&matrix->nodes[i].form, growth));
    most = fmax(most, growth_of(&(tc_linear_form){matrix->start, matrix->start_count}, growth));
    tc_free(growth);
    return most < 1U << MOST_GROWTH_BITS ? (unsigned)(51 - ilogb(most)) : 0;
}

static void add_row(tc_digits *work, size_t *made, const uint32_t *places, uint32_t place,
                    const tc_linear_form *form)
{
    work->sizes[place] = (uint32_t)form->count;
    for (size_t i = 0; i < form->count; i++)
        work->arcs[(*made)++] =
            (tc_small_arc){places[form->arcs[i].node], (float)mpz_get_d(form->arcs[i].weight)};
}

/* Numbers the states first, then the other nodes in their order, and last the count. */
static tc_status compile(tc_digits *work, const tc_transfer_matrix *matrix)
{
    tc_budget *budget = &work->budget;
    uint32_t *places = tc_budget_alloc(budget, matrix->node_count, sizeof *places);
    if (!places || !TC_BUDGET_RESERVE(budget, work->values, matrix->node_count) ||
        !TC_BUDGET_RESERVE(budget, work->sizes, matrix->node_count) ||
        !TC_BUDGET_RESERVE(budget, work->arcs, matrix->arcs + matrix->start_count) ||
        !TC_BUDGET_RESERVE(budget, work->next, matrix->node_count))
        return TC_LIMIT;
    for (size_t i = 1; i < matrix->node_count; i++)
        if (matrix->nodes[i].next)
            places[i] = (uint32_t)work->states++;
    uint32_t place = (uint32_t)work->states;
    for (size_t i = 1; i < matrix->node_count; i++)
        if (!matrix->nodes[i].next)
            add_row(work, &work->step_arcs, places, places[i] = place++, &matrix->nodes[i].form);
    add_row(work, &(size_t){work->step_arcs}, places, work->count_node = place,
            &(tc_linear_form){matrix->start, matrix->start_count});
    for (size_t i = 1; i < matrix->node_count; i++)
        if (matrix->nodes[i].next)
            work->next[places[i]] = places[matrix->nodes[i].next];
    return TC_BUDGET_RESERVE(budget, work->carries, work->states) ? TC_OK : TC_LIMIT;
}

/* Adds blocks of zeros. */
static tc_status lengthen(tc_digits *work, size_t blocks)
{
    if (blocks > work->room) {
        if (!tc_budget_reserve(&work->budget, (void *)&work->blocks, blocks, sizeof(void *)) ||
            !TC_BUDGET_RESERVE(&work->budget, work->words, (blocks + 1) * DIGITS))
            return TC_LIMIT;
        for (; work->room < blocks; work->room++)
            if (!TC_BUDGET_RESERVE(&work->budget, work->blocks[work->room], work->states + 1))
                return TC_LIMIT;
    }
    for (; work->length < blocks; work->length++)
        for (size_t s = 0; s < work->states; s++)
            work->blocks[work->length][s] = (tc_digit_block){{0}};
    return TC_OK;
}

static tc_status write_state(tc_digits *work, size_t state, mpz_srcptr value)
{
    size_t count = 0;
    TC_TRY(lengthen(work, mpz_sizeinbase(value, 2) / work->radix / DIGITS + 1));
    mpz_export(work->words, &count, -1, sizeof *work->words, 0, 64 - work->radix, value);
    for (size_t i = 0; i < work->length * DIGITS; i++)
        work->blocks[i / DIGITS][state].digit[i % DIGITS] =
            i < count ? mpz_sgn(value) * (double)work->words[i] : 0;
    return TC_OK;
}

/* The count is kept after the states. Its digits may be of any size, so it may have one more. */
static void read_state(mpz_t value, const tc_digits *work, size_t state)
{
    const size_t count = work->length * DIGITS;
    const int64_t base = (int64_t)1 << work->radix;
    int64_t carry = 0;
    for (size_t i = 0; i < count; i++) {
        carry += (int64_t)work->blocks[i / DIGITS][state].digit[i % DIGITS];
        work->words[i] = (uint64_t)carry & (uint64_t)(base - 1);
        carry = (carry - (int64_t)work->words[i]) >> work->radix;
    }
    size_t used = count;
    while (used && !work->words[used - 1])
        used--;
    mpz_import(value, used, -1, sizeof *work->words, 0, 64 - work->radix, work->words);
    if (carry) {
        mpz_t top;
        mpz_init_set_si(top, carry);
        mpz_mul_2exp(top, top, count * work->radix);
        mpz_add(value, value, top);
        mpz_clear(top);
    }
}

static tc_status step(tc_digits *work, tc_step_digits_fn *kernel)
{
    bool overflows = false;
    for (size_t s = 0; s < work->states; s++)
        work->carries[s] = 0;
    for (size_t b = 0; b < work->length; b++)
        kernel(work, work->blocks[b], true);
    for (size_t s = 0; s < work->states; s++)
        overflows |= work->carries[s] != 0;
    if (!overflows)
        return TC_OK;
    TC_TRY(lengthen(work, work->length + 1));
    for (size_t s = 0; s < work->states; s++)
        work->blocks[work->length - 1][s].digit[0] = work->carries[s];
    return TC_OK;
}

/* Remainders are taken only once the numbers have outgrown the modulus by a block. */
static tc_status reduce(tc_digits *work, mpz_t room, mpz_srcptr modulus)
{
    const size_t needed = (mpz_sizeinbase(modulus, 2) * 3 / 2) / work->radix / DIGITS + 1;
    if (work->length <= needed)
        return TC_OK;
    for (size_t s = 0; s < work->states; s++) {
        read_state(room, work, s);
        mpz_mod(room, room, modulus);
        TC_TRY(write_state(work, s, room));
    }
    work->length = needed;
    return TC_OK;
}

tc_status tc_digits_power(mpz_t count, tc_matrix_powers *powers, uint64_t k, const tc_run *run)
{
    const tc_transfer_matrix *matrix = powers->matrix;
    tc_step_digits_fn *kernel = TC_KERNEL(run->machine.simd, tc_step_digits);
    tc_digits *work = &powers->digits;
    work->budget.run = run;
    if (!work->radix) {
        work->radix = matrix->radix;
        TC_TRY(compile(work, matrix));
        TC_TRY(lengthen(work, 1));
        for (size_t i = 1, state = 0; i < matrix->node_count; i++) {
            const tc_linear_form *end = &matrix->nodes[i].form;
            if (matrix->nodes[i].next && end->count)
                TC_TRY(write_state(work, state, end->arcs->weight));
            state += matrix->nodes[i].next != 0;
        }
    }
    for (; powers->k < k; powers->k++) {
        TC_TRY(step(work, kernel));
        if (powers->modulus)
            TC_TRY(reduce(work, count, powers->modulus));
        TC_TRY(tc_budget_tick(&work->budget, (8 + matrix->arcs) * work->length,
                              (double)powers->k / (double)k));
    }
    for (size_t b = 0; b < work->length; b++)
        kernel(work, work->blocks[b], false);
    read_state(count, work, work->states);
    return TC_OK;
}
