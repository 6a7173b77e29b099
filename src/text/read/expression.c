/* Expressions by recursive descent:
 *
 *   logic   = test {"&&" test} | test {"||" test}       signed = {"-" | "+" | "!"} power
 *   test    = sum [comparison sum]                      power  = atom ["^" signed]
 *   sum     = product {("+" | "-") product}             atom   = number | variable | "(" logic ")"
 *   product = signed {("*" | "%" | nothing) signed}            | function "(" arguments ")"
 *
 * A product's "*" may be left out only before a name or a bracket. */
#include "text/read/problem_reader.h"

#include "base/memory.h"

enum { MAX_DEPTH = 64, MAX_HEIGHT = 4000 };

/* Functions come first, so that "min" is not m followed by more. */
static const struct {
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
             {"d", TC_OP_VARIABLE, TC_VAR_D}};

enum { WORDS = sizeof words / sizeof *words };

/* Each reader leaves what it has read as the last term. */
typedef struct parser {
    tc_span whole;
    const char *at;
    unsigned allowed, depth;
    tc_expression *made;
    tc_error *error;
} parser;

static tc_status read_logic(parser *p);
static tc_status read_signed(parser *p);
static tc_status read_product(parser *p);

static uint32_t column_of(const parser *p)
{
    return (uint32_t)(p->at - p->whole.start) + 1;
}

static tc_status refuse(const parser *p, const char *cause)
{
    return tc_fail(p->error, TC_INVALID, "%s %s (at character %u)", p->made->quoted, cause,
                   (unsigned)column_of(p));
}

static tc_status refuse_malformed(const parser *p)
{
    if (p->at < p->whole.end && *p->at == '/')
        return refuse(p, "has a division; only whole numbers can be used, so write floor(a/b) or "
                         "ceil(a/b), with any sum in brackets");
    if (p->at < p->whole.end && *p->at == '=')
        return refuse(p, "has a single =; a test is written a==b");
    return refuse(p, p->allowed & TC_OF_PLACE ? "is not an expression such as r+c>2 or floor(n/2)"
                     : p->allowed ? "is not a number such as 8 or 10^9+7, nor a form such as 2n+1"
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

static bool touches(const parser *p, const char *characters)
{
    return p->at < p->whole.end && *p->at && strchr(characters, *p->at);
}

static size_t next_word(parser *p)
{
    size_t word = 0;
    while (word < WORDS && !is_next(p, words[word].name))
        word++;
    return word;
}

static uint32_t last(const parser *p)
{
    return (uint32_t)p->made->count - 1;
}

static tc_status add_term(parser *p, tc_operation term, unsigned operands)
{
    tc_expression *made = p->made;
    tc_operation *terms = tc_grow(made->terms, &made->capacity, made->count + 1, sizeof *terms);
    if (!terms)
        return tc_out_of_memory(p->error);
    made->terms = terms;
    for (unsigned i = 0; i < operands; i++) {
        term.uses |= terms[term.operands[i]].uses;
        term.height = terms[term.operands[i]].height < term.height
                          ? term.height
                          : terms[term.operands[i]].height + 1;
    }
    terms[made->count] = term;
    mpz_init(terms[made->count++].number);
    return term.height > MAX_HEIGHT ? refuse(p, "has more than 4000 operations in a row") : TC_OK;
}

/* Reads the right operand, and joins it to the last term. */
static tc_status read_right(parser *p, tc_operator op, tc_status (*read)(parser *p))
{
    const uint32_t left = last(p), column = column_of(p) - 1;
    TC_TRY(read(p));
    return add_term(p, (tc_operation){.op = op, .operands = {left, last(p)}, .column = column}, 2);
}

/* The common case needs no big integers: up to 19 digits fit a word. */
static bool read_short_decimal(uint64_t *number, tc_span text)
{
    if (tc_span_length(text) < 1 || tc_span_length(text) > 19)
        return false;
    *number = 0;
    for (const char *at = text.start; at < text.end; at++) {
        if (!tc_is_digit(*at))
            return false;
        *number = *number * 10 + (uint64_t)(*at - '0');
    }
    return true;
}

static tc_status read_digits(parser *p)
{
    tc_span digits = {p->at, p->at};
    while (touches(p, "0123456789"))
        digits.end = ++p->at;
    if (!tc_span_length(digits))
        return refuse_malformed(p);
    if (touches(p, "."))
        return refuse(p, "has a decimal point; only whole numbers can be used");
    TC_TRY(add_term(p, (tc_operation){.op = TC_OP_NUMBER}, 0));
    char *text = tc_span_duplicate(digits);
    if (!text)
        return tc_out_of_memory(p->error);
    mpz_set_str(p->made->terms[last(p)].number, text, 10);
    tc_free(text);
    return TC_OK;
}

static tc_status read_power_of_ten(parser *p)
{
    TC_TRY(add_term(p, (tc_operation){.op = TC_OP_NUMBER}, 0));
    mpz_set_ui(p->made->terms[last(p)].number, 10);
    return read_right(p, TC_OP_POWER, read_digits);
}

static tc_status read_number(parser *p)
{
    TC_TRY(read_digits(p));
    if (!touches(p, "eE"))
        return TC_OK;
    p->at++;
    if (touches(p, "-"))
        return refuse(p, "has a negative exponent; only whole numbers can be used");
    p->at += touches(p, "+");
    return read_right(p, TC_OP_MULTIPLY, read_power_of_ten);
}

static tc_status close_bracket(parser *p)
{
    if (accept(p, ")"))
        return TC_OK;
    return peek(p) ? refuse_malformed(p) : refuse(p, "has a bracket that is not closed");
}

static tc_status read_quotient(parser *p, tc_operator op)
{
    TC_TRY(read_product(p));
    if (accept(p, "/"))
        TC_TRY(read_right(p, op, read_signed));
    if (peek(p) && peek(p) != ')')
        return refuse(p, "is ambiguous; write floor(a/b) or ceil(a/b), with brackets round a sum "
                         "in a, and round all of b");
    return close_bracket(p);
}

static tc_status read_word(parser *p, size_t word)
{
    tc_operation term = {.op = words[word].op, .column = column_of(p)};
    const unsigned detail = words[word].detail;
    if (term.op == TC_OP_VARIABLE && !(p->allowed >> detail & 1))
        return p->allowed & TC_OF_PLACE
                   ? refuse(p,
                            "uses the size of a piece, and only --weight and statistics have one")
                   : refuse_malformed(p);
    accept(p, words[word].name);
    if (term.op == TC_OP_VARIABLE) {
        term.uses = 1U << detail;
        return add_term(p, term, 0);
    }
    if (!accept(p, "("))
        return refuse(p, "needs brackets after a function's name");
    if (term.op == TC_OP_FLOOR || term.op == TC_OP_CEIL)
        return read_quotient(p, term.op);
    for (unsigned i = 0; i < detail; i++) {
        TC_TRY(read_logic(p));
        term.operands[i] = last(p);
        if (i + 1 < detail ? !accept(p, ",") && peek(p) != '/' : peek(p) == ',')
            return refuse(p, "gives a function the wrong number of arguments");
    }
    TC_TRY(close_bracket(p));
    return add_term(p, term, detail);
}

static tc_status read_power(parser *p)
{
    const size_t word = tc_is_digit(peek(p)) ? WORDS : next_word(p);
    if (word < WORDS) {
        TC_TRY(read_word(p, word));
    } else if (accept(p, "(")) {
        TC_TRY(read_logic(p));
        TC_TRY(close_bracket(p));
    } else {
        TC_TRY(read_number(p));
    }
    return accept(p, "^") ? read_right(p, TC_OP_POWER, read_signed) : TC_OK;
}

static tc_status read_signed(parser *p)
{
    if (++p->depth > MAX_DEPTH)
        return refuse(p, "is nested more than 64 deep");
    const char sign = peek(p);
    const bool has_sign = sign == '-' || sign == '+' || sign == '!';
    p->at += has_sign;
    if (has_sign && sign != '!' && (peek(p) == '-' || peek(p) == '+'))
        return refuse_malformed(p);
    TC_TRY(has_sign ? read_signed(p) : read_power(p));
    p->depth--;
    if (!has_sign || sign == '+')
        return TC_OK;
    return add_term(
        p, (tc_operation){.op = sign == '-' ? TC_OP_NEGATE : TC_OP_NOT, .operands = {last(p)}}, 1);
}

static tc_status read_product(parser *p)
{
    TC_TRY(read_signed(p));
    for (;;) {
        const bool remainder = accept(p, "%");
        if (!remainder && !accept(p, "*") && peek(p) != '(' && next_word(p) == WORDS)
            return TC_OK;
        TC_TRY(read_right(p, remainder ? TC_OP_MODULO : TC_OP_MULTIPLY, read_signed));
    }
}

static tc_status read_sum(parser *p)
{
    TC_TRY(read_product(p));
    while (peek(p) == '+' || peek(p) == '-')
        TC_TRY(read_right(p, *p->at++ == '+' ? TC_OP_ADD : TC_OP_SUBTRACT, read_product));
    return TC_OK;
}

static tc_status read_test(parser *p)
{
    static const struct {
        const char *sign;
        tc_operator op;
    } tests[] = {{"==", TC_OP_EQUAL},    {"!=", TC_OP_UNEQUAL}, {"<=", TC_OP_AT_MOST},
                 {">=", TC_OP_AT_LEAST}, {"<", TC_OP_LESS},     {">", TC_OP_GREATER}};
    TC_TRY(read_sum(p));
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
            if (pass && is_next(p, tests[i].sign))
                return refuse(p, "is ambiguous; write a<b<c as a<b && b<c");
            if (accept(p, tests[i].sign)) {
                TC_TRY(read_right(p, tests[i].op, read_sum));
                break;
            }
        }
    return TC_OK;
}

static tc_status read_logic(parser *p)
{
    TC_TRY(read_test(p));
    const bool all = is_next(p, "&&");
    while (accept(p, all ? "&&" : "||"))
        TC_TRY(read_right(p, all ? TC_OP_AND : TC_OP_OR, read_test));
    if (is_next(p, "&&") || is_next(p, "||"))
        return refuse(p, "is ambiguous; where && and || meet, put brackets round one");
    return TC_OK;
}

tc_status tc_read_expression(tc_expression **expression, tc_span text, unsigned allowed,
                             tc_error *error)
{
    parser p = {.whole = text, .at = text.start, .allowed = allowed, .error = error};
    *expression = NULL;
    if (!peek(&p))
        return tc_fail(error, TC_INVALID, "a number is missing");
    p.made = tc_alloc_zero(1, sizeof *p.made);
    if (!p.made)
        return tc_out_of_memory(error);
    memcpy(p.made->quoted, tc_span_quote(text).text, sizeof p.made->quoted);
    tc_status status = read_logic(&p);
    if (status == TC_OK && (peek(&p) || p.at != text.end))
        status = refuse_malformed(&p);
    if (status == TC_OK)
        *expression = p.made;
    else
        tc_expression_free(p.made);
    return status;
}

/* A graph's layers are kept as the columns of a board, so there l stands for c, and d for w. */
tc_status tc_read_placed_expression(tc_expression **expression, const tc_problem *problem,
                                    tc_span text, unsigned allowed, tc_error *error)
{
    enum { OF_LAYERS = 1 << TC_VAR_L | 1 << TC_VAR_D, ANYWHERE = TC_OF_FAMILY | 1 << TC_VAR_AREA };
    TC_TRY(tc_read_expression(expression, text, allowed, error));
    if (problem->board.lattice != TC_LATTICE_NONE)
        return TC_OK;
    const unsigned meaningful = ANYWHERE | (problem->has_layers ? OF_LAYERS : 0);
    for (tc_operation *term = (*expression)->terms;
         term < (*expression)->terms + (*expression)->count; term++) {
        if (term->uses & ~meaningful)
            return tc_fail(error, TC_INVALID,
                           "%s uses a variable that has no meaning on a graph, which has only "
                           "area, and with --layers l and d (at character %u)",
                           (*expression)->quoted, (unsigned)term->column);
        term->uses = (term->uses & ANYWHERE) | (term->uses & OF_LAYERS) >> 1;
    }
    return TC_OK;
}

/* Frees the expression. */
static tc_status take_constant(mpz_t value, tc_expression *expression, unsigned most_bits,
                               tc_error *error)
{
    tc_status status = tc_expression_evaluate(value, expression, NULL, most_bits, error);
    if (status == TC_OK && mpz_sgn(value) < 0)
        status =
            tc_fail(error, TC_INVALID, "%s is negative; it must be 0 or more", expression->quoted);
    if (status == TC_OK && most_bits == TC_MAX_WORD_BITS && !mpz_fits_ulong_p(value))
        status =
            tc_fail(error, TC_INVALID, "%s is too large: the limit is 2^64-1", expression->quoted);
    tc_expression_free(expression);
    return status;
}

tc_status tc_read_integer(mpz_t integer, tc_span text, tc_error *error)
{
    uint64_t number;
    if (read_short_decimal(&number, text)) {
        mpz_set_ui(integer, number);
        return TC_OK;
    }
    tc_expression *expression;
    TC_TRY(tc_read_expression(&expression, text, 0, error));
    mpz_t value;
    mpz_init(value);
    const tc_status status = take_constant(value, expression, TC_MAX_INTEGER_BITS, error);
    if (status == TC_OK)
        mpz_swap(integer, value);
    mpz_clear(value);
    return status;
}

static tc_status read_quantity(tc_quantity *quantity, tc_span text, unsigned allowed,
                               tc_error *error)
{
    uint64_t number;
    *quantity = (tc_quantity){0};
    if (read_short_decimal(&number, text)) {
        quantity->constant = number;
        return TC_OK;
    }
    tc_expression *expression;
    TC_TRY(tc_read_expression(&expression, text, allowed, error));
    if (tc_expression_uses(expression)) {
        quantity->expression = expression;
        return TC_OK;
    }
    mpz_t value;
    mpz_init(value);
    const tc_status status = take_constant(value, expression, TC_MAX_WORD_BITS, error);
    quantity->constant = mpz_get_ui(value);
    mpz_clear(value);
    return status;
}

tc_status tc_read_uint64(uint64_t *number, tc_span text, tc_error *error)
{
    tc_quantity quantity;
    TC_TRY(read_quantity(&quantity, text, 0, error));
    *number = (uint64_t)quantity.constant;
    return TC_OK;
}

tc_status tc_read_quantity(tc_quantity *quantity, tc_span text, tc_error *error)
{
    return read_quantity(quantity, text, TC_OF_FAMILY, error);
}

bool tc_is_reserved_word(tc_span word)
{
    for (size_t i = 0; i < WORDS; i++)
        if (tc_span_length(word) == strlen(words[i].name) &&
            !memcmp(word.start, words[i].name, tc_span_length(word)))
            return true;
    return false;
}
