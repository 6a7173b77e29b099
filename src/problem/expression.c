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
} evaluation;

static tc_status refuse(const evaluation *e, const tc_operation *term, const char *cause)
{
    return tc_fail(e->error, TC_INVALID, "%s %s (at character %u)", e->expression->quoted, cause,
                   (unsigned)term->column);
}

/* The size of a result is checked before it is computed. */
static tc_status check_bits(const evaluation *e, double bits)
{
    if (bits <= e->most_bits)
        return TC_OK;
    if (e->most_bits == TC_MAX_WORD_BITS)
        return tc_fail(e->error, TC_INVALID, "%s is too large: the limit is 2^64-1",
                       e->expression->quoted);
    return tc_fail(e->error, TC_LIMIT, "%s is too large: the limit is 2^26 bits",
                   e->expression->quoted);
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

static tc_status choose(const evaluation *e, mpz_t top, mpz_t bottom)
{
    if (mpz_sgn(bottom) < 0 || (mpz_sgn(top) >= 0 && mpz_cmp(bottom, top) > 0)) {
        mpz_set_ui(top, 0);
        return TC_OK;
    }
    mpz_t rest;
    mpz_init(rest);
    mpz_sub(rest, top, bottom);
    if (mpz_sgn(top) >= 0 && mpz_cmp(rest, bottom) < 0)
        mpz_set(bottom, rest);
    const double bits =
        mpz_fits_uint_p(bottom) ? mpz_get_d(bottom) * fmax(bits_of(top), bits_of(rest)) : HUGE_VAL;
    mpz_clear(rest);
    TC_TRY(check_bits(e, mpz_sgn(top) >= 0 && mpz_fits_uint_p(top) ? fmin(bits, mpz_get_d(top))
                                                                   : bits));
    mpz_bin_ui(top, top, mpz_get_ui(bottom));
    return TC_OK;
}

/* Leaves the result in `a`. */
static tc_status combine(const evaluation *e, const tc_operation *term, mpz_t a, mpz_t b)
{
    /* For each comparison, whether it holds when a is less, equal and greater, as bits. */
    static const uint8_t outcomes[] = {2, 5, 1, 3, 4, 6};
    const int order = mpz_cmp(a, b);
    switch (term->op) {
    case TC_OP_ADD:
    case TC_OP_SUBTRACT:
        (term->op == TC_OP_ADD ? mpz_add : mpz_sub)(a, a, b);
        return TC_OK;
    case TC_OP_MULTIPLY:
        TC_TRY(check_bits(e, (double)(mpz_sizeinbase(a, 2) + mpz_sizeinbase(b, 2) - 2)));
        mpz_mul(a, a, b);
        return TC_OK;
    case TC_OP_POWER:
        return raise_to(e, term, a, b);
    case TC_OP_MODULO:
    case TC_OP_FLOOR:
    case TC_OP_CEIL:
        if (!mpz_sgn(b))
            return refuse(e, term, "divides by zero");
        (term->op == TC_OP_MODULO  ? mpz_mod
         : term->op == TC_OP_FLOOR ? mpz_fdiv_q
                                   : mpz_cdiv_q)(a, a, b);
        return TC_OK;
    case TC_OP_MIN:
    case TC_OP_MAX:
        if ((order > 0) == (term->op == TC_OP_MIN))
            mpz_swap(a, b);
        return TC_OK;
    case TC_OP_BINOMIAL:
        return choose(e, a, b);
    default:
        mpz_set_ui(a, outcomes[term->op - TC_OP_EQUAL] >> (1 + (order > 0) - (order < 0)) & 1);
        return TC_OK;
    }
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
    if (term->op < TC_OP_ADD || term->op >= TC_OP_AND)
        return TC_OK;
    mpz_t other;
    mpz_init(other);
    tc_status status = evaluate(e, other, term->operands[1]);
    if (status == TC_OK)
        status = combine(e, term, value, other);
    mpz_clear(other);
    return status;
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

static uint64_t joint_period(uint64_t a, uint64_t b)
{
    enum { LONGEST = 1 << 16 };
    const uint64_t both = a && b && b <= LONGEST ? a / tc_gcd(a, b) * b : 0;
    return both <= LONGEST ? both : 0;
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
    for (unsigned i = 0; i < (term->op < TC_OP_ADD ? 1U : term->op < TC_OP_IF ? 2U : 3U); i++)
        period =
            joint_period(period, period_of(expression, operands[i], bit, polynomial ? modulus : 0));
    return period;
}

uint64_t tc_expression_period(const tc_expression *expression, tc_variable variable)
{
    return period_of(expression, (uint32_t)expression->count - 1, 1U << variable, 0);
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
