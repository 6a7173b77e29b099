/* Reads expressions. A chain is read by precedence climbing over the table of signs.
 *
 *   chain  = signed {sign signed}        atom = number | variable | "(" chain ")"
 *   signed = {"-" | "+" | "!"} power          | function "(" arguments ")"
 *   power  = atom ["^" signed]
 *
 * A product's "*" may be left out, but only before a name or a bracket. */
#include "text/read/problem_reader.h"

enum { MAX_DEPTH = 64, MAX_HEIGHT = 4000 };

/* Functions come first, so that "min" is not m followed by more. */
static const struct word {
    const char *name;
    tc_operator op;
    unsigned detail; /* its arguments, or which variable it is */
} words[] = {{"floor", TC_OP_FLOOR, 1},
             {"ceil", TC_OP_CEIL, 1},
             {"abs", TC_OP_ABS, 1},
             {"min", TC_OP_MIN, 2},
             {"max", TC_OP_MAX, 2},
             {"binomial", TC_OP_BINOMIAL, 2},
             {"if", TC_OP_IF, 3},
             {"area", TC_OP_VARIABLE, TC_VAR_AREA},
             {"n", TC_OP_VARIABLE, TC_VAR_N},
             {"N", TC_OP_VARIABLE, TC_VAR_N},
             {"m", TC_OP_VARIABLE, TC_VAR_M},
             {"r", TC_OP_VARIABLE, TC_VAR_R},
             {"c", TC_OP_VARIABLE, TC_VAR_C},
             {"l", TC_OP_VARIABLE, TC_VAR_L},
             {"h", TC_OP_VARIABLE, TC_VAR_H},
             {"w", TC_OP_VARIABLE, TC_VAR_W},
             {"d", TC_OP_VARIABLE, TC_VAR_D},
             {NULL}};

/* How tightly a sign binds. A chain at the last level has no sign at all. */
typedef enum precedence { LOGIC, TEST, SUM, PRODUCT, SIGNED } precedence;

static const struct sign {
    const char *text;
    tc_operator op;
    precedence level;
} signs[] = {{"&&", TC_OP_AND, LOGIC},
             {"||", TC_OP_OR, LOGIC},
             {"==", TC_OP_EQUAL, TEST},
             {"!=", TC_OP_UNEQUAL, TEST},
             {"<=", TC_OP_AT_MOST, TEST},
             {">=", TC_OP_AT_LEAST, TEST},
             {"<", TC_OP_LESS, TEST},
             {">", TC_OP_GREATER, TEST},
             {"+", TC_OP_ADD, SUM},
             {"-", TC_OP_SUBTRACT, SUM},
             {"%", TC_OP_MODULO, PRODUCT},
             {"*", TC_OP_MULTIPLY, PRODUCT},
             {NULL}};

/* Each reader leaves what it has read as the last term. */
typedef struct parser {
    tc_span whole;
    const char *at;
    unsigned allowed, depth;
    tc_arena *arena;
    tc_error *error;
    tc_expression *made;
} parser;

static tc_status read_chain(parser *p, precedence least);

static uint32_t column_of(const parser *p)
{
    return (uint32_t)(p->at - p->whole.start) + 1;
}

static tc_status refuse(const parser *p, const char *cause)
{
    return tc_fail(p->error, TC_INVALID, "%s %s (at character %u)", p->made->quoted, cause,
                   (unsigned)column_of(p));
}

/* Whether one of these comes next, with no blank before it. */
static bool touches(const parser *p, const char *characters)
{
    return p->at < p->whole.end && *p->at && strchr(characters, *p->at);
}

static tc_status refuse_malformed(const parser *p)
{
    if (touches(p, "/"))
        return refuse(p, "has a division; only whole numbers can be used, so write floor(a/b) or "
                         "ceil(a/b), with any sum in brackets");
    if (touches(p, "="))
        return refuse(p, "has a single =; a test is written a==b");
    if (p->allowed & TC_OF_PLACE)
        return refuse(p, "is not an expression such as r+c>2 or floor(n/2)");
    return refuse(p, p->allowed ? "is not a number such as 8 or 10^9+7, nor a form such as 2n+1"
                                : "is not a number such as 8, 1e18 or 10^9+7");
}

/* The next character that is not a blank, or NUL at the end. */
static char peek(parser *p)
{
    while (p->at < p->whole.end && tc_is_blank(*p->at))
        p->at++;
    return p->at < p->whole.end ? *p->at : '\0';
}

static bool is_next(parser *p, const char *text)
{
    return peek(p) == *text && (size_t)(p->whole.end - p->at) >= strlen(text) &&
           !memcmp(p->at, text, strlen(text));
}

static bool accept(parser *p, const char *text)
{
    const bool found = is_next(p, text);
    p->at += found ? strlen(text) : 0;
    return found;
}

static const struct word *next_word(parser *p)
{
    for (const struct word *word = words; word->name && tc_is_letter((uint8_t)peek(p)); word++)
        if (is_next(p, word->name))
            return word;
    return NULL;
}

static const struct sign *next_sign(parser *p)
{
    static const struct sign unwritten = {"", TC_OP_MULTIPLY, PRODUCT};
    for (const struct sign *sign = signs; sign->text && peek(p); sign++)
        if (is_next(p, sign->text))
            return sign;
    return peek(p) == '(' || next_word(p) ? &unwritten : NULL;
}

static uint32_t last(const parser *p)
{
    return (uint32_t)p->made->count - 1;
}

static tc_status add_term(parser *p, tc_operation term)
{
    tc_expression *made = p->made;
    made->terms = tc_arena_extend(p->arena, made->terms, made->count, sizeof term);
    TC_INTEGER(zero);
    term.number = tc_arena_integer(p->arena, term.number ? term.number : zero);
    if (!made->terms || !term.number)
        return tc_out_of_memory(p->error);
    for (unsigned i = 0; i < term.arity; i++) {
        const tc_operation *operand = &made->terms[term.operands[i]];
        term.uses |= operand->uses;
        term.height = operand->height < term.height ? term.height : operand->height + 1;
    }
    made->terms[made->count++] = term;
    return term.height > MAX_HEIGHT ? refuse(p, "has more than 4000 operations in a row") : TC_OK;
}

static tc_status add_small_number(parser *p, mp_limb_t number)
{
    return add_term(p, (tc_operation){.number = mpz_roinit_n((mpz_t){{0}}, &number, 1)});
}

/* Joins an earlier term to the last. */
static tc_status join(parser *p, tc_operator op, uint32_t left, uint32_t column)
{
    return add_term(p,
                    (tc_operation){op, .arity = 2, .operands = {left, last(p)}, .column = column});
}

/* Reads the operand that follows a sign, and joins the last term to it. */
static tc_status read_right(parser *p, tc_operator op, precedence least)
{
    const uint32_t left = last(p), column = column_of(p) - 1;
    TC_TRY(read_chain(p, least));
    return join(p, op, left, column);
}

static tc_status read_digits(parser *p)
{
    tc_span digits = {p->at, p->at};
    while (p->at < p->whole.end && tc_is_digit(*p->at))
        digits.end = ++p->at;
    if (!tc_span_length(digits))
        return refuse_malformed(p);
    if (touches(p, "."))
        return refuse(p, "has a decimal point; only whole numbers can be used");
    TC_SCOPED(tc_free_at) char *text = tc_span_duplicate(digits);
    if (!text)
        return tc_out_of_memory(p->error);
    TC_INTEGER(number);
    mpz_set_str(number, text, 10);
    return add_term(p, (tc_operation){.number = number});
}

/* 3e8 is 3*10^8. */
static tc_status read_number(parser *p)
{
    TC_TRY(read_digits(p));
    if (!touches(p, "eE"))
        return TC_OK;
    p->at++;
    if (touches(p, "-"))
        return refuse(p, "has a negative exponent; only whole numbers can be used");
    p->at += touches(p, "+");
    const uint32_t mantissa = last(p);
    TC_TRY(add_small_number(p, 10));
    TC_TRY(read_digits(p));
    TC_TRY(join(p, TC_OP_POWER, mantissa + 1, 0));
    return join(p, TC_OP_MULTIPLY, mantissa, 0);
}

static tc_status close_bracket(parser *p)
{
    if (accept(p, ")"))
        return TC_OK;
    return peek(p) ? refuse_malformed(p) : refuse(p, "has a bracket that is not closed");
}

static tc_status read_variable(parser *p, const struct word *word)
{
    const tc_operation term = {TC_OP_VARIABLE, .uses = 1U << word->detail, .column = column_of(p)};
    if (p->allowed & term.uses) {
        accept(p, word->name);
        return add_term(p, term);
    }
    if (p->allowed & TC_OF_PLACE)
        return refuse(p, "uses the size of a piece, and only --weight and statistics have one");
    return refuse_malformed(p);
}

static tc_status read_function(parser *p, const struct word *word)
{
    tc_operation term = {word->op, .arity = word->detail};
    accept(p, word->name);
    if (!accept(p, "("))
        return refuse(p, "needs brackets after a function's name");
    if (term.op == TC_OP_FLOOR || term.op == TC_OP_CEIL) {
        TC_TRY(read_chain(p, PRODUCT));
        TC_TRY(accept(p, "/") ? read_right(p, term.op, SIGNED) : TC_OK);
        if (peek(p) && peek(p) != ')')
            return refuse(p, "is ambiguous; write floor(a/b) or ceil(a/b), with brackets round a "
                             "sum in a, and round all of b");
        return close_bracket(p);
    }
    for (unsigned i = 0; i < term.arity; i++) {
        TC_TRY(read_chain(p, LOGIC));
        term.operands[i] = last(p);
        if (i + 1 < term.arity ? !accept(p, ",") && peek(p) != '/' : peek(p) == ',')
            return refuse(p, "gives a function the wrong number of arguments");
    }
    TC_TRY(close_bracket(p));
    return add_term(p, term);
}

static tc_status read_power(parser *p)
{
    const struct word *word = next_word(p);
    if (word) {
        TC_TRY(word->op == TC_OP_VARIABLE ? read_variable(p, word) : read_function(p, word));
    } else if (accept(p, "(")) {
        TC_TRY(read_chain(p, LOGIC));
        TC_TRY(close_bracket(p));
    } else {
        TC_TRY(read_number(p));
    }
    return accept(p, "^") ? read_right(p, TC_OP_POWER, SIGNED) : TC_OK;
}

static tc_status read_signed(parser *p)
{
    /* !x is 0 == x. */
    if (accept(p, "!")) {
        TC_TRY(add_small_number(p, 0));
        return read_right(p, TC_OP_EQUAL, SIGNED);
    }
    const bool negative = accept(p, "-");
    if (!negative && !accept(p, "+"))
        return read_power(p);
    if (peek(p) == '-' || peek(p) == '+')
        return refuse_malformed(p);
    TC_TRY(read_chain(p, SIGNED));
    return negative ? add_term(p, (tc_operation){TC_OP_NEGATE, .arity = 1, .operands = {last(p)}})
                    : TC_OK;
}

/* Reads on as long as the signs bind at least so tightly. */
static tc_status read_chain(parser *p, precedence least)
{
    if (++p->depth > MAX_DEPTH)
        return refuse(p, "is nested more than 64 deep");
    TC_TRY(read_signed(p));
    p->depth--;
    for (const struct sign *sign, *before = NULL; (sign = next_sign(p)) && sign->level >= least;
         before = sign) {
        if (before && before->level == TEST && sign->level == TEST)
            return refuse(p, "is ambiguous; write a<b<c as a<b && b<c");
        if (before && before->level == LOGIC && sign != before)
            return refuse(p, "is ambiguous; where && and || meet, put brackets round one");
        p->at += strlen(sign->text);
        TC_TRY(read_right(p, sign->op, sign->level + 1));
    }
    return TC_OK;
}

tc_status tc_read_expression(const tc_expression **expression, tc_span text, unsigned allowed,
                             tc_arena *arena, tc_error *error)
{
    parser p = {text, text.start, allowed, .arena = arena, error};
    if (!peek(&p))
        return tc_fail(error, TC_INVALID, "a number is missing");
    if (!(p.made = tc_arena_alloc(arena, 1, sizeof *p.made)))
        return tc_out_of_memory(error);
    memcpy(p.made->quoted, tc_span_quote(text).text, sizeof p.made->quoted);
    TC_TRY(read_chain(&p, LOGIC));
    if (peek(&p) || p.at != text.end)
        return refuse_malformed(&p);
    *expression = p.made;
    return TC_OK;
}

/* A graph's layers are kept as the columns of a board, so there l stands for c, and d for w. */
tc_status tc_read_placed_expression(const tc_expression **expression, tc_span text,
                                    unsigned allowed, const tc_problem_reader *reader)
{
    enum { OF_LAYERS = 1 << TC_VAR_L | 1 << TC_VAR_D, ANYWHERE = TC_OF_FAMILY | 1 << TC_VAR_AREA };
    tc_problem *problem = reader->problem;
    TC_TRY(tc_read_expression(expression, text, allowed, &problem->arena, reader->error));
    for (size_t i = 0; problem->board.lattice == TC_LATTICE_NONE && i < (*expression)->count; i++) {
        tc_operation *term = &(*expression)->terms[i];
        if (term->uses & ~(ANYWHERE | (problem->has_layers ? OF_LAYERS : 0U)))
            return tc_fail(reader->error, TC_INVALID,
                           "%s uses a variable that has no meaning on a graph, which has only "
                           "area, and with --layers l and d (at character %u)",
                           (*expression)->quoted, (unsigned)term->column);
        term->uses = (term->uses & ANYWHERE) | (term->uses & OF_LAYERS) >> 1;
    }
    problem->rules_use |= tc_expression_uses(*expression);
    return TC_OK;
}

bool tc_is_reserved_word(tc_span text)
{
    for (const struct word *word = words; word->name; word++)
        if (tc_span_length(text) == strlen(word->name) &&
            !memcmp(text.start, word->name, tc_span_length(text)))
            return true;
    return false;
}
