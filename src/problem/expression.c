/* Evaluates an expression, and reads off what its form proves. */
#include "problem/expression.h"

#include "arith/arith.h"

typedef struct evaluation {
    const tc_expression *expression;
    const tc_bindings *bindings;
    unsigned most_bits;
    tc_error *error;
    tc_budget *budget; /* may be NULL */
} evaluation;

static const tc_operation *whole(const tc_expression *expression)
{
    return &expression->terms[expression->count - 1];
}

static const tc_operation *operand(const tc_expression *expression, const tc_operation *term,
                                   unsigned number)
{
    return &expression->terms[term->operands[number]];
}

static bool divides(tc_operator op)
{
    return op == TC_OP_MODULO || op == TC_OP_FLOOR || op == TC_OP_CEIL;
}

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

/* A sign such as (-1)^(r-c) may have any exponent. */
static tc_status raise_to(const evaluation *e, const tc_operation *term, mpz_t base,
                          mpz_srcptr exponent)
{
    if (mpz_sgn(exponent) < 0 && !(term->uses && mpz_cmpabs_ui(base, 1) == 0))
        return refuse(e, term, "has a negative exponent; only whole numbers can be used");
    unsigned long times = mpz_get_ui(exponent);
    if (mpz_cmpabs_ui(base, 1) > 0)
        TC_TRY(check_bits(e, mpz_fits_uint_p(exponent) ? fmax(0, tc_log2(base)) * (double)times
                                                       : HUGE_VAL));
    else if (mpz_sgn(exponent))
        times = 2 - times % 2;
    mpz_pow_ui(base, base, times);
    return TC_OK;
}

static tc_status choose(const evaluation *e, mpz_t top, mpz_srcptr bottom)
{
    const bool is_natural = mpz_sgn(top) >= 0, is_word = mpz_fits_ulong_p(top);
    if (mpz_sgn(bottom) < 0 || (is_natural && mpz_cmp(bottom, top) > 0)) {
        mpz_set_ui(top, 0);
        return TC_OK;
    }
    TC_INTEGER(rest);
    mpz_sub(rest, top, bottom);
    mpz_srcptr factors = is_natural && mpz_cmp(rest, bottom) < 0 ? rest : bottom;
    const double each = fmax(0, fmax(tc_log2(top), tc_log2(rest)));
    const double bits = mpz_fits_uint_p(factors) ? mpz_get_d(factors) * each : HUGE_VAL;
    TC_TRY(check_bits(e, is_word ? fmin(bits, mpz_get_d(top)) : bits));
    if (is_word)
        mpz_bin_uiui(top, mpz_get_ui(top), mpz_get_ui(factors));
    else
        mpz_bin_ui(top, top, mpz_get_ui(factors));
    return TC_OK;
}

/* An operation on two values. It leaves the result in `a`. */
static tc_status combine(const evaluation *e, const tc_operation *term, mpz_t a, mpz_srcptr b)
{
    static void (*const arithmetic[])(mpz_ptr, mpz_srcptr, mpz_srcptr) = {
        [TC_OP_ADD] = mpz_add,    [TC_OP_SUBTRACT] = mpz_sub, [TC_OP_MULTIPLY] = mpz_mul,
        [TC_OP_MODULO] = mpz_mod, [TC_OP_FLOOR] = mpz_fdiv_q, [TC_OP_CEIL] = mpz_cdiv_q};
    /* Whether a comparison holds where a is below, at and above b. */
    static const bool holds[][3] = {
        [TC_OP_EQUAL] = {0, 1, 0},   [TC_OP_UNEQUAL] = {1, 0, 1}, [TC_OP_LESS] = {1, 0, 0},
        [TC_OP_AT_MOST] = {1, 1, 0}, [TC_OP_GREATER] = {0, 0, 1}, [TC_OP_AT_LEAST] = {0, 1, 1}};
    const tc_operator op = term->op;
    if (divides(op) && !mpz_sgn(b))
        return refuse(e, term, "divides by zero");
    if (op == TC_OP_MULTIPLY)
        TC_TRY(check_bits(e, (double)(mpz_sizeinbase(a, 2) + mpz_sizeinbase(b, 2) - 2)));
    if (op == TC_OP_POWER)
        return raise_to(e, term, a, b);
    if (op == TC_OP_BINOMIAL)
        return choose(e, a, b);
    if (op <= TC_OP_CEIL && arithmetic[op]) {
        arithmetic[op](a, a, b);
        return TC_OK;
    }
    const int order = mpz_cmp(a, b);
    if (op >= TC_OP_EQUAL)
        mpz_set_ui(a, holds[op][(order >= 0) + (order > 0)]);
    else if (op == TC_OP_MIN ? order > 0 : order < 0)
        mpz_set(a, b);
    return TC_OK;
}

static tc_status evaluate(const evaluation *e, mpz_t value, const tc_operation *term)
{
    const tc_operator op = term->op;
    if (op == TC_OP_NUMBER)
        mpz_set(value, term->number);
    else if (op == TC_OP_VARIABLE)
        mpz_set_ui(value, e->bindings->value[__builtin_ctz(term->uses)]);
    else
        TC_TRY(evaluate(e, value, operand(e->expression, term, 0)));
    if (op == TC_OP_NEGATE || (op == TC_OP_ABS && mpz_sgn(value) < 0))
        mpz_neg(value, value);
    if (term->arity < 2)
        return TC_OK;

    /* These three evaluate only what they need. */
    const tc_operation *right = operand(e->expression, term, 1);
    if (op == TC_OP_IF)
        return evaluate(e, value, mpz_sgn(value) ? right : operand(e->expression, term, 2));
    if (op == TC_OP_AND || op == TC_OP_OR) {
        if ((mpz_sgn(value) != 0) == (op == TC_OP_AND))
            TC_TRY(evaluate(e, value, right));
        mpz_set_ui(value, mpz_sgn(value) != 0);
        return TC_OK;
    }
    /* Most right operands are a number or a variable, which need no memory. */
    if (right->op == TC_OP_NUMBER)
        return combine(e, term, value, right->number);
    if (right->op == TC_OP_VARIABLE) {
        const mp_limb_t word = e->bindings->value[__builtin_ctz(right->uses)];
        return combine(e, term, value, mpz_roinit_n((mpz_t){{0}}, &word, 1));
    }
    TC_INTEGER(other);
    TC_TRY(evaluate(e, other, right));
    return combine(e, term, value, other);
}

tc_status tc_expression_value(mpz_t value, const tc_expression *expression,
                              const tc_bindings *bindings, tc_budget *budget)
{
    const evaluation e = {expression, bindings, TC_MAX_INTEGER_BITS, budget->run->error, budget};
    TC_TRY(tc_budget_tick(budget, 4 * expression->count, -1));
    return evaluate(&e, value, whole(expression));
}

tc_status tc_expression_evaluate(mpz_t value, const tc_expression *expression,
                                 const tc_bindings *bindings, unsigned most_bits, tc_error *error)
{
    const evaluation e = {expression, bindings, most_bits, error};
    return evaluate(&e, value, whole(expression));
}

/* ---- What the form proves ---- */

static bool is_ring_operation(tc_operator op)
{
    return op == TC_OP_NEGATE || op == TC_OP_ADD || op == TC_OP_SUBTRACT || op == TC_OP_MULTIPLY;
}

static bool is_linear(const tc_expression *expression, const tc_operation *term)
{
    if (!(term->uses >> TC_VAR_N & 1) || term->op == TC_OP_VARIABLE)
        return true;
    const tc_operation *a = operand(expression, term, 0), *b = operand(expression, term, 1);
    const bool is_square = term->op == TC_OP_MULTIPLY && (a->uses & b->uses) >> TC_VAR_N & 1;
    return is_ring_operation(term->op) && !is_square && is_linear(expression, a) &&
           (term->arity == 1 || is_linear(expression, b));
}

bool tc_expression_is_linear(const tc_expression *expression)
{
    return !expression || is_linear(expression, whole(expression));
}

uint64_t tc_joint_period(uint64_t a, uint64_t b)
{
    uint64_t both;
    const bool known = a && b && !__builtin_mul_overflow(a / tc_gcd(a, b), b, &both);
    return known && both <= UINT32_MAX ? both : 0;
}

/* The size of an operand that has no variables; 0 for any other. */
static uint64_t constant_size(const tc_expression *expression, const tc_operation *term,
                              unsigned number)
{
    const evaluation e = {expression, &(tc_bindings){{0}}, TC_MAX_WORD_BITS};
    const tc_operation *part = operand(expression, term, number);
    TC_INTEGER(value);
    const bool known = !part->uses && evaluate(&e, value, part) == TC_OK;
    return known && mpz_size(value) == 1 ? mpz_get_ui(value) : 0;
}

/* With a modulus, a period of the term's remainder: a polynomial repeats modulo any number. */
static uint64_t period_of(const tc_expression *expression, const tc_operation *term, unsigned bit,
                          uint64_t modulus)
{
    enum { LONGEST = 1 << 16 }; /* a longer period is not worth knowing */
    if (!(term->uses & bit))
        return 1;
    const bool has_constant = term->op == TC_OP_MODULO || term->op == TC_OP_POWER;
    const uint64_t constant = has_constant ? constant_size(expression, term, 1) : 0;
    if (term->op == TC_OP_MODULO && constant)
        return period_of(expression, operand(expression, term, 0), bit, constant);
    if (term->op == TC_OP_POWER && constant_size(expression, term, 0) == 1)
        return period_of(expression, operand(expression, term, 1), bit, 2);
    /* Remainders pass through sums, products and constant powers, but through nothing else. */
    const uint64_t inner = is_ring_operation(term->op) || constant ? modulus : 0;
    uint64_t period = term->op == TC_OP_VARIABLE ? modulus : 1;
    for (unsigned i = 0; i < term->arity; i++)
        period = tc_joint_period(period,
                                 period_of(expression, operand(expression, term, i), bit, inner));
    return period <= LONGEST ? period : 0;
}

uint64_t tc_expression_period(const tc_expression *expression, tc_variable variable)
{
    return period_of(expression, whole(expression), 1U << variable, 0);
}

/* What the form of a term proves of its value at every place; each says more than the last. */
typedef enum guarantee { NOTHING, AN_INTEGER, NOT_NEGATIVE } guarantee;

static guarantee guarantee_of(const tc_expression *expression, const tc_operation *term)
{
    const tc_operator op = term->op;
    guarantee weakest = NOT_NEGATIVE, last = NOT_NEGATIVE;
    for (unsigned i = 0; i < term->arity; i++) {
        last = guarantee_of(expression, operand(expression, term, i));
        weakest = last < weakest ? last : weakest;
    }
    if (weakest == NOTHING || (op == TC_OP_POWER && last != NOT_NEGATIVE) ||
        (divides(op) && !constant_size(expression, term, 1)))
        return NOTHING;
    if (op == TC_OP_NEGATE || op == TC_OP_SUBTRACT)
        return AN_INTEGER;
    const bool is_test = op >= TC_OP_EQUAL && op <= TC_OP_OR;
    return is_test || op == TC_OP_ABS || op == TC_OP_MODULO ? NOT_NEGATIVE : weakest;
}

bool tc_expression_is_natural(const tc_expression *expression)
{
    return guarantee_of(expression, whole(expression)) == NOT_NEGATIVE;
}

/* ---- Quantities ---- */

tc_status tc_quantity_at(tc_signed_wide *value, const tc_quantity *quantity, const tc_bindings *at,
                         tc_error *error)
{
    enum { CLAMP_BITS = 100 };
    *value = quantity->constant;
    if (!quantity->expression)
        return TC_OK;
    TC_INTEGER(exact);
    TC_TRY(tc_expression_evaluate(exact, quantity->expression, at, TC_MAX_WORD_BITS, error));
    *value = mpz_sizeinbase(exact, 2) > CLAMP_BITS
                 ? (tc_signed_wide)1 << CLAMP_BITS
                 : (tc_signed_wide)mpz_getlimbn(exact, 1) << 64 | mpz_getlimbn(exact, 0);
    *value *= mpz_sgn(exact);
    return TC_OK;
}

bool tc_quantity_is_linear(tc_linear *linear, const tc_quantity *quantity, uint64_t m)
{
    tc_signed_wide first, second;
    if (!tc_expression_is_linear(quantity->expression) ||
        tc_quantity_at(&first, quantity, &(tc_bindings){{0, m}}, NULL) != TC_OK ||
        tc_quantity_at(&second, quantity, &(tc_bindings){{1, m}}, NULL) != TC_OK)
        return false;
    *linear = (tc_linear){first, (int64_t)(second - first)};
    return linear->slope == second - first && first <= UINT64_MAX && -first <= UINT64_MAX;
}
