/* Evaluates an expression, and reads off what its form proves. */
#include "problem/expression.h"

#include <math.h>

#include "arith/modular.h"
#include "base/error.h"
#include "base/memory.h"

void tc_expression_free(tc_expression *expression)
{
    if (!expression)
        return;
    for (size_t i = 0; i < expression->count; i++)
        mpz_clear(expression->terms[i].number);
    tc_free(expression->terms);
    tc_free(expression);
}

typedef struct evaluation {
    const tc_expression *expression;
    const tc_bindings *bindings;
    unsigned most_bits;
    tc_error *error;
    tc_budget *budget; /* may be NULL */
} evaluation;

static tc_status refuse(const evaluation *e, const tc_operation *term, const char *cause)
{
    return tc_fail(e->error, TC_INVALID, "%s %s (at character %u)", e->expression->quoted, cause,
                   (unsigned)term->column);
}

/* The size of a result is checked before it is computed. */
static tc_status check_bits(const evaluation *e, double bits)
{
    const char *text = e->expression->quoted;
    if (bits > e->most_bits && e->most_bits == TC_MAX_WORD_BITS)
        return tc_fail(e->error, TC_INVALID, "%s is too large: the limit is 2^64-1", text);
    if (bits > e->most_bits)
        return tc_fail(e->error, TC_LIMIT, "%s is too large: the limit is 2^26 bits", text);
    if (!e->budget || bits < 64)
        return TC_OK;
    const double memory = (double)e->budget->run->machine.memory;
    if (bits / 8 > memory)
        return tc_fail(e->error, TC_LIMIT, "%s needs %s and the limit is %s", text,
                       tc_show_bytes(bits / 8).text, tc_show_bytes(memory).text);
    return tc_budget_tick(e->budget, (uint64_t)bits, -1);
}

static double bits_of(mpz_srcptr number)
{
    long scale;
    const double mantissa = mpz_get_d_2exp(&scale, number);
    return mpz_sgn(number) ? (double)scale + log2(fabs(mantissa)) : 0;
}

static tc_status raise_to(const evaluation *e, const tc_operation *term, mpz_t base,
                          mpz_srcptr exponent)
{
    if (mpz_sgn(exponent) < 0 && !(term->uses && mpz_cmpabs_ui(base, 1) == 0))
        return refuse(e, term, "has a negative exponent; only whole numbers can be used");
    if (mpz_cmpabs_ui(base, 1) <= 0) {
        mpz_pow_ui(base, base, !mpz_sgn(exponent) ? 0 : mpz_odd_p(exponent) ? 1 : 2);
        return TC_OK;
    }
    TC_TRY(
        check_bits(e, mpz_fits_uint_p(exponent) ? bits_of(base) * mpz_get_d(exponent) : HUGE_VAL));
    mpz_pow_ui(base, base, mpz_get_ui(exponent));
    return TC_OK;
}

static tc_status choose(const evaluation *e, mpz_t top, mpz_srcptr bottom)
{
    const bool is_natural = mpz_sgn(top) >= 0;
    if (mpz_sgn(bottom) < 0 || (is_natural && mpz_cmp(bottom, top) > 0)) {
        mpz_set_ui(top, 0);
        return TC_OK;
    }
    mpz_t rest;
    mpz_init(rest);
    mpz_sub(rest, top, bottom);
    mpz_srcptr fewer = is_natural && mpz_cmp(rest, bottom) < 0 ? rest : bottom;
    const unsigned long factors = mpz_get_ui(fewer);
    const double bits =
        mpz_fits_uint_p(fewer) ? (double)factors * fmax(bits_of(top), bits_of(rest)) : HUGE_VAL;
    mpz_clear(rest);
    const bool is_word = mpz_fits_ulong_p(top);
    TC_TRY(check_bits(e, is_word ? fmin(bits, mpz_get_d(top)) : bits));
    if (is_word)
        mpz_bin_uiui(top, mpz_get_ui(top), factors);
    else
        mpz_bin_ui(top, top, factors);
    return TC_OK;
}

static bool holds(tc_operator test, int order)
{
    switch (test) {
    case TC_OP_EQUAL:
        return order == 0;
    case TC_OP_UNEQUAL:
        return order != 0;
    case TC_OP_LESS:
        return order < 0;
    case TC_OP_AT_MOST:
        return order <= 0;
    case TC_OP_GREATER:
        return order > 0;
    default:
        return order >= 0;
    }
}

/* Leaves the result in `a`. */
static tc_status combine(const evaluation *e, const tc_operation *term, mpz_t a, mpz_srcptr b)
{
    const tc_operator op = term->op;
    if (op >= TC_OP_MODULO && op <= TC_OP_CEIL && !mpz_sgn(b))
        return refuse(e, term, "divides by zero");
    if (op == TC_OP_MULTIPLY)
        TC_TRY(check_bits(e, (double)(mpz_sizeinbase(a, 2) + mpz_sizeinbase(b, 2) - 2)));
    static void (*const arithmetic[])(mpz_ptr, mpz_srcptr, mpz_srcptr) = {
        [TC_OP_ADD] = mpz_add,    [TC_OP_SUBTRACT] = mpz_sub, [TC_OP_MULTIPLY] = mpz_mul,
        [TC_OP_MODULO] = mpz_mod, [TC_OP_FLOOR] = mpz_fdiv_q, [TC_OP_CEIL] = mpz_cdiv_q};
    if (op == TC_OP_POWER)
        return raise_to(e, term, a, b);
    if (op == TC_OP_BINOMIAL)
        return choose(e, a, b);
    if (op <= TC_OP_CEIL)
        arithmetic[op](a, a, b);
    else if (op >= TC_OP_EQUAL)
        mpz_set_ui(a, holds(op, mpz_cmp(a, b)));
    else if (op == TC_OP_MIN ? mpz_cmp(b, a) < 0 : mpz_cmp(b, a) > 0)
        mpz_set(a, b);
    return TC_OK;
}

static tc_status evaluate(const evaluation *e, mpz_t value, uint32_t index);

/* Most right operands are a number or a variable, which need no memory. */
static tc_status combine_with_right(const evaluation *e, const tc_operation *term, mpz_t value)
{
    const tc_operation *right = &e->expression->terms[term->operands[1]];
    mpz_t other;
    if (right->op == TC_OP_NUMBER)
        return combine(e, term, value, right->number);
    if (right->op == TC_OP_VARIABLE) {
        const mp_limb_t word = e->bindings->value[__builtin_ctz(right->uses)];
        return combine(e, term, value, mpz_roinit_n(other, &word, 1));
    }
    mpz_init(other);
    tc_status status = evaluate(e, other, term->operands[1]);
    if (status == TC_OK)
        status = combine(e, term, value, other);
    mpz_clear(other);
    return status;
}

static tc_status evaluate(const evaluation *e, mpz_t value, uint32_t index)
{
    const tc_operation *term = &e->expression->terms[index];
    if (term->op == TC_OP_NUMBER)
        mpz_set(value, term->number);
    else if (term->op == TC_OP_VARIABLE)
        mpz_set_ui(value, e->bindings->value[__builtin_ctz(term->uses)]);
    else
        TC_TRY(evaluate(e, value, term->operands[0]));
    if (term->op == TC_OP_IF)
        return evaluate(e, value, term->operands[mpz_sgn(value) ? 1 : 2]);
    if ((term->op == TC_OP_AND && mpz_sgn(value)) || (term->op == TC_OP_OR && !mpz_sgn(value)))
        TC_TRY(evaluate(e, value, term->operands[1]));
    if (term->op == TC_OP_AND || term->op == TC_OP_OR || term->op == TC_OP_NOT)
        mpz_set_ui(value, (mpz_sgn(value) != 0) != (term->op == TC_OP_NOT));
    if (term->op == TC_OP_NEGATE || (term->op == TC_OP_ABS && mpz_sgn(value) < 0))
        mpz_neg(value, value);
    return term->op < TC_OP_ADD || term->op >= TC_OP_AND ? TC_OK
                                                         : combine_with_right(e, term, value);
}

tc_status tc_expression_value(mpz_t value, const tc_expression *expression,
                              const tc_bindings *bindings, tc_budget *budget)
{
    const evaluation e = {expression, bindings, TC_MAX_INTEGER_BITS, budget->run->error, budget};
    TC_TRY(tc_budget_tick(budget, 4 * expression->count, -1));
    return evaluate(&e, value, (uint32_t)expression->count - 1);
}

tc_status tc_expression_evaluate(mpz_t value, const tc_expression *expression,
                                 const tc_bindings *bindings, unsigned most_bits, tc_error *error)
{
    return evaluate(&(evaluation){expression, bindings, most_bits, error}, value,
                    (uint32_t)expression->count - 1);
}

static bool is_linear(const tc_operation *terms, uint32_t index, unsigned bit)
{
    const tc_operation *term = &terms[index];
    if (!(term->uses & bit) || term->op == TC_OP_VARIABLE)
        return true;
    const uint32_t a = term->operands[0], b = term->operands[1];
    if (term->op == TC_OP_NEGATE)
        return is_linear(terms, a, bit);
    const bool scales = term->op == TC_OP_MULTIPLY && !(terms[a].uses & terms[b].uses & bit);
    return (scales || term->op == TC_OP_ADD || term->op == TC_OP_SUBTRACT) &&
           is_linear(terms, a, bit) && is_linear(terms, b, bit);
}

bool tc_expression_is_linear(const tc_expression *expression, tc_variable variable)
{
    return is_linear(expression->terms, (uint32_t)expression->count - 1, 1U << variable);
}

uint64_t tc_joint_period(uint64_t a, uint64_t b)
{
    uint64_t both;
    const bool known = a && b && !__builtin_mul_overflow(a / tc_gcd(a, b), b, &both);
    return known && both <= UINT32_MAX ? both : 0;
}

/* Within one expression, a longer period is not worth knowing. */
static uint64_t joint_period(uint64_t a, uint64_t b)
{
    enum { LONGEST = 1 << 16 };
    return tc_joint_period(a, b) <= LONGEST ? tc_joint_period(a, b) : 0;
}

static unsigned arity(tc_operator op)
{
    return op < TC_OP_NEGATE ? 0 : op < TC_OP_ADD ? 1 : op < TC_OP_IF ? 2 : 3;
}

/* The size of a term that has no variables; 0 for any other. */
static uint64_t constant_size(const tc_expression *expression, uint32_t index)
{
    mpz_t value;
    mpz_init(value);
    const bool known =
        !expression->terms[index].uses &&
        evaluate(&(evaluation){expression, &(tc_bindings){{0}}, TC_MAX_WORD_BITS, NULL}, value,
                 index) == TC_OK;
    const uint64_t size = known && mpz_size(value) == 1 ? mpz_get_ui(value) : 0;
    mpz_clear(value);
    return size;
}

/* With a modulus, a period of the term's remainder: a polynomial repeats modulo any number. */
static uint64_t period_of(const tc_expression *expression, uint32_t index, unsigned bit,
                          uint64_t modulus)
{
    const tc_operation *term = &expression->terms[index];
    const uint32_t *operands = term->operands;
    if (!(term->uses & bit))
        return 1;
    if (term->op == TC_OP_VARIABLE)
        return joint_period(1, modulus);
    if (term->op == TC_OP_MODULO && constant_size(expression, operands[1]))
        return period_of(expression, operands[0], bit, constant_size(expression, operands[1]));
    if (term->op == TC_OP_POWER && constant_size(expression, operands[0]) == 1)
        return period_of(expression, operands[1], bit, 2);
    const bool polynomial = term->op == TC_OP_NEGATE ||
                            (term->op >= TC_OP_ADD && term->op <= TC_OP_MULTIPLY) ||
                            (term->op == TC_OP_POWER && constant_size(expression, operands[1]));
    uint64_t period = 1;
    for (unsigned i = 0; i < arity(term->op); i++)
        period =
            joint_period(period, period_of(expression, operands[i], bit, polynomial ? modulus : 0));
    return period;
}

uint64_t tc_expression_period(const tc_expression *expression, tc_variable variable)
{
    return period_of(expression, (uint32_t)expression->count - 1, 1U << variable, 0);
}

/* What the form of a term proves of its value at every place; each says more than the last. */
typedef enum guarantee { NOTHING, AN_INTEGER, NOT_NEGATIVE } guarantee;

static guarantee guarantee_of(const tc_expression *expression, uint32_t index)
{
    const tc_operation *term = &expression->terms[index];
    const tc_operator op = term->op;
    guarantee weakest = NOT_NEGATIVE, last = NOT_NEGATIVE;
    for (unsigned i = 0; i < arity(op); i++) {
        last = guarantee_of(expression, term->operands[i]);
        weakest = last < weakest ? last : weakest;
    }
    const bool divides = op >= TC_OP_MODULO && op <= TC_OP_CEIL;
    if (weakest == NOTHING || (op == TC_OP_POWER && last != NOT_NEGATIVE) ||
        (divides && !constant_size(expression, term->operands[1])))
        return NOTHING;
    if (op == TC_OP_NEGATE || op == TC_OP_SUBTRACT)
        return AN_INTEGER;
    const bool is_test = op == TC_OP_NOT || (op >= TC_OP_EQUAL && op <= TC_OP_OR);
    return is_test || op == TC_OP_ABS || op == TC_OP_MODULO ? NOT_NEGATIVE : weakest;
}

bool tc_expression_is_natural(const tc_expression *expression)
{
    return guarantee_of(expression, (uint32_t)expression->count - 1) == NOT_NEGATIVE;
}

tc_status tc_quantity_at(tc_signed_wide *value, const tc_quantity *quantity, const tc_bindings *at,
                         tc_error *error)
{
    enum { CLAMP_BITS = 100 };
    *value = quantity->constant;
    if (!quantity->expression)
        return TC_OK;
    mpz_t exact;
    mpz_init(exact);
    const tc_status status =
        tc_expression_evaluate(exact, quantity->expression, at, TC_MAX_WORD_BITS, error);
    *value = mpz_sizeinbase(exact, 2) > CLAMP_BITS
                 ? (tc_signed_wide)1 << CLAMP_BITS
                 : (tc_signed_wide)mpz_getlimbn(exact, 1) << 64 | mpz_getlimbn(exact, 0);
    *value *= mpz_sgn(exact);
    mpz_clear(exact);
    return status;
}

bool tc_quantity_is_linear(tc_linear *linear, const tc_quantity *quantity, uint64_t m)
{
    tc_signed_wide first, second;
    if ((quantity->expression && !tc_expression_is_linear(quantity->expression, TC_VAR_N)) ||
        tc_quantity_at(&first, quantity, &(tc_bindings){{0, m}}, NULL) != TC_OK ||
        tc_quantity_at(&second, quantity, &(tc_bindings){{1, m}}, NULL) != TC_OK)
        return false;
    *linear = (tc_linear){first, (int64_t)(second - first)};
    return linear->slope == second - first && first <= UINT64_MAX && -first <= UINT64_MAX;
}
