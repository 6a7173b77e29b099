/* Exact integer expressions, as trees. The reader is text/read/expression.c. */
#ifndef TC_PROBLEM_EXPRESSION_H
#define TC_PROBLEM_EXPRESSION_H

#include "base/base.h"

/* The three of a place, and the three of a box, are in the order of the axes. */
typedef enum tc_variable {
    TC_VAR_N,
    TC_VAR_M,
    TC_VAR_R,
    TC_VAR_C,
    TC_VAR_L,
    TC_VAR_H,
    TC_VAR_W,
    TC_VAR_D,
    TC_VAR_AREA,
    TC_VARIABLES
} tc_variable;

/* Sets of variables, as bits. */
enum {
    TC_OF_FAMILY = 1 << TC_VAR_N | 1 << TC_VAR_M,
    TC_OF_PLACE = 7 << TC_VAR_R,
    TC_OF_SIZE = 15 << TC_VAR_H
};

typedef struct tc_bindings {
    uint64_t value[TC_VARIABLES];
} tc_bindings;

/* By their number of operands. Those from TC_OP_EQUAL to TC_OP_OR are tests, worth 1 or 0. */
typedef enum tc_operator {
    TC_OP_NUMBER,
    TC_OP_VARIABLE,
    TC_OP_NEGATE,
    TC_OP_ABS,
    TC_OP_ADD,
    TC_OP_SUBTRACT,
    TC_OP_MULTIPLY,
    TC_OP_POWER,
    TC_OP_MODULO,
    TC_OP_FLOOR,
    TC_OP_CEIL,
    TC_OP_MIN,
    TC_OP_MAX,
    TC_OP_BINOMIAL,
    TC_OP_EQUAL,
    TC_OP_UNEQUAL,
    TC_OP_LESS,
    TC_OP_AT_MOST,
    TC_OP_GREATER,
    TC_OP_AT_LEAST,
    TC_OP_AND,
    TC_OP_OR,
    TC_OP_IF
} tc_operator;

typedef struct tc_operation {
    tc_operator op;
    unsigned uses;               /* the variables in it; for a variable, that one */
    unsigned height;             /* of its tree, which bounds the recursion */
    uint32_t arity, operands[3]; /* earlier terms */
    uint32_t column;             /* in the text, from 1 */
    mpz_srcptr number;           /* 0 for any other term */
} tc_operation;

/* Its last term is the whole. It lives in the arena into which it was read. */
typedef struct tc_expression {
    char quoted[72]; /* its text, for messages */
    tc_operation *terms;
    size_t count;
} tc_expression;

enum { TC_MAX_INTEGER_BITS = 1 << 26, TC_MAX_WORD_BITS = 1 << 12 };

static inline unsigned tc_expression_uses(const tc_expression *expression)
{
    return expression ? expression->terms[expression->count - 1].uses : 0;
}

/* No number on the way may pass `most_bits`, which is one of the two limits above. */
tc_status tc_expression_evaluate(mpz_t value, const tc_expression *expression,
                                 const tc_bindings *bindings, unsigned most_bits, tc_error *error);

/* The same with the larger limit, for an expression that is evaluated at many places. It keeps
 * within the budget's memory and time. */
tc_status tc_expression_value(mpz_t value, const tc_expression *expression,
                              const tc_bindings *bindings, tc_budget *budget);

/* Whether its form proves that it has a value everywhere, and never a negative one. */
bool tc_expression_is_natural(const tc_expression *expression);

/* Whether it is written as a sum of a constant and a multiple of n, or is NULL. */
bool tc_expression_is_linear(const tc_expression *expression);

/* A period in the variable that its form proves; 0 if there is none. */
uint64_t tc_expression_period(const tc_expression *expression, tc_variable variable);

/* A period of both; 0 if either is 0, or it would pass 2^32. */
uint64_t tc_joint_period(uint64_t a, uint64_t b);

__extension__ typedef __int128 tc_signed_wide;

/* A size, a coordinate or a number of copies: an expression or, without one, a constant. */
typedef struct tc_quantity {
    tc_signed_wide constant;
    const tc_expression *expression;
} tc_quantity;

/* The value is clamped to 2^100 in size. */
tc_status tc_quantity_at(tc_signed_wide *value, const tc_quantity *quantity, const tc_bindings *at,
                         tc_error *error);

/* constant + slope * n. With |constant| < 2^64, its value at any 64-bit n fits the wide type. */
typedef struct tc_linear {
    tc_signed_wide constant;
    int64_t slope;
} tc_linear;

/* False unless it has that form at this m. */
bool tc_quantity_is_linear(tc_linear *linear, const tc_quantity *quantity, uint64_t m);

#endif
