/* Exact integer expressions, by recursive descent:
 *
 *   sum = ["-"] product {("+" | "-") product}     power = atom ["^" power]
 *   product = power {["*"] power}                 atom = digits ["e" digits] | "n" | "(" sum ")"
 *
 * A product's "*" may be left out only before n or a bracket. */
#include "text/read/expression.h"

#include <math.h>

#include "base/error.h"

enum { MAX_DEPTH = 64, MAX_INTEGER_BITS = 1 << 26, MAX_WORD_BITS = 1 << 12 };

typedef struct value {
    mpz_t constant, slope;
} value;

typedef struct parser {
    tc_span whole;
    const char *at;
    bool allows_n, is_word;
    unsigned depth;
    tc_error *error;
} parser;

static tc_status read_sum(parser *p, value *sum);

static void value_init(value *v)
{
    mpz_inits(v->constant, v->slope, NULL);
}

static void value_clear(value *v)
{
    mpz_clears(v->constant, v->slope, NULL);
}

static tc_status refuse(const parser *p, const char *reason)
{
    return tc_fail(p->error, TC_INVALID, "%s %s", tc_span_quote(p->whole).text, reason);
}

static tc_status refuse_malformed(const parser *p)
{
    return refuse(p, p->allows_n ? "is not a number such as 8 or 10^9+7, nor a form such as 2n+1"
                                 : "is not a number such as 8, 1e18 or 10^9+7");
}

static tc_status refuse_large(const parser *p)
{
    if (p->is_word)
        return refuse(p, "is too large: the limit is 2^64-1");
    return tc_fail(p->error, TC_LIMIT, "%s is too large: the limit is 2^26 bits",
                   tc_span_quote(p->whole).text);
}

static tc_status check_bits(const parser *p, double bits)
{
    return bits > (p->is_word ? MAX_WORD_BITS : MAX_INTEGER_BITS) ? refuse_large(p) : TC_OK;
}

/* The next character that is not a blank, or NUL at the end. */
static char peek(parser *p)
{
    while (p->at < p->whole.end && tc_is_blank(*p->at))
        p->at++;
    return p->at < p->whole.end ? *p->at : '\0';
}

static bool accept(parser *p, char c)
{
    const bool found = peek(p) == c;
    p->at += found;
    return found;
}

static bool touches(const parser *p, const char *characters)
{
    return p->at < p->whole.end && *p->at && strchr(characters, *p->at);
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

/* One or more digits, half at a time. */
static void read_decimal(mpz_t number, tc_span digits)
{
    uint64_t word;
    if (read_short_decimal(&word, digits)) {
        mpz_set_ui(number, word);
        return;
    }
    const size_t low_length = tc_span_length(digits) / 2;
    mpz_t high, scale;
    mpz_inits(high, scale, NULL);
    read_decimal(high, (tc_span){digits.start, digits.end - low_length});
    read_decimal(number, (tc_span){digits.end - low_length, digits.end});
    mpz_ui_pow_ui(scale, 10, low_length);
    mpz_addmul(number, high, scale);
    mpz_clears(high, scale, NULL);
}

static tc_status read_digits(parser *p, mpz_t number)
{
    const char *start = p->at;
    while (p->at < p->whole.end && tc_is_digit(*p->at))
        p->at++;
    if (p->at == start)
        return refuse_malformed(p);
    if (touches(p, "."))
        return refuse(p, "has a decimal point; only whole numbers can be used");
    read_decimal(number, (tc_span){start, p->at});
    return TC_OK;
}

/* The size of the result is checked before it is computed. */
static tc_status raise_to(const parser *p, mpz_t base, const mpz_t exponent)
{
    if (mpz_sgn(exponent) < 0)
        return refuse(p, "has a negative exponent; only whole numbers can be used");
    if (mpz_cmpabs_ui(base, 1) <= 0) {
        mpz_pow_ui(base, base, !mpz_sgn(exponent) ? 0 : mpz_odd_p(exponent) ? 1 : 2);
        return TC_OK;
    }
    if (!mpz_fits_uint_p(exponent))
        return refuse_large(p);
    long scale;
    const double mantissa = mpz_get_d_2exp(&scale, base);
    TC_TRY(check_bits(p, ((double)scale + log2(fabs(mantissa))) * mpz_get_d(exponent)));
    mpz_pow_ui(base, base, mpz_get_ui(exponent));
    return TC_OK;
}

static double bits_of(const value *v)
{
    return fmax((double)mpz_sizeinbase(v->constant, 2), (double)mpz_sizeinbase(v->slope, 2));
}

static tc_status refuse_nonlinear(const parser *p)
{
    return refuse(p, "is not linear in n; a family has sizes such as 2n+1");
}

static tc_status multiply(const parser *p, value *product, const value *factor)
{
    if (mpz_sgn(product->slope) && mpz_sgn(factor->slope))
        return refuse_nonlinear(p);
    TC_TRY(check_bits(p, bits_of(product) + bits_of(factor) - 2));
    mpz_mul(product->slope, product->slope, factor->constant);
    mpz_addmul(product->slope, product->constant, factor->slope);
    mpz_mul(product->constant, product->constant, factor->constant);
    return TC_OK;
}

static tc_status read_literal(parser *p, value *literal)
{
    TC_TRY(read_digits(p, literal->constant));
    if (!touches(p, "eE"))
        return TC_OK;
    p->at++;
    if (touches(p, "-"))
        return refuse(p, "has a negative exponent; only whole numbers can be used");
    p->at += touches(p, "+");
    mpz_t exponent;
    value scale;
    mpz_init(exponent);
    value_init(&scale);
    mpz_set_ui(scale.constant, 10);
    tc_status status = read_digits(p, exponent);
    if (status == TC_OK)
        status = raise_to(p, scale.constant, exponent);
    if (status == TC_OK)
        status = multiply(p, literal, &scale);
    mpz_clear(exponent);
    value_clear(&scale);
    return status;
}

/* Each reader fills a value that starts as 0. */
static tc_status read_atom(parser *p, value *atom)
{
    if (p->allows_n && (accept(p, 'n') || accept(p, 'N'))) {
        mpz_set_ui(atom->slope, 1);
        return TC_OK;
    }
    if (!accept(p, '('))
        return read_literal(p, atom);
    TC_TRY(read_sum(p, atom));
    return accept(p, ')') ? TC_OK : refuse(p, "has a bracket that is not closed");
}

static tc_status read_power(parser *p, value *power)
{
    if (++p->depth > MAX_DEPTH)
        return refuse(p, "is nested more than 64 deep");
    tc_status status = read_atom(p, power);
    if (status == TC_OK && accept(p, '^')) {
        value exponent;
        value_init(&exponent);
        const bool negative = accept(p, '-');
        status = read_power(p, &exponent);
        if (negative)
            mpz_neg(exponent.constant, exponent.constant);
        if (status == TC_OK)
            status = mpz_sgn(power->slope) || mpz_sgn(exponent.slope)
                         ? refuse_nonlinear(p)
                         : raise_to(p, power->constant, exponent.constant);
        value_clear(&exponent);
    }
    p->depth--;
    return status;
}

static tc_status read_product(parser *p, value *product)
{
    tc_status status = read_power(p, product);
    while (status == TC_OK && (accept(p, '*') || touches(p, "nN("))) {
        value factor;
        value_init(&factor);
        status = read_power(p, &factor);
        if (status == TC_OK)
            status = multiply(p, product, &factor);
        value_clear(&factor);
    }
    return status;
}

static tc_status read_sum(parser *p, value *sum)
{
    tc_status status;
    do {
        const bool negative = accept(p, '-');
        if (!negative)
            accept(p, '+');
        value term;
        value_init(&term);
        status = read_product(p, &term);
        (negative ? mpz_sub : mpz_add)(sum->constant, sum->constant, term.constant);
        (negative ? mpz_sub : mpz_add)(sum->slope, sum->slope, term.slope);
        value_clear(&term);
    } while (status == TC_OK && (peek(p) == '+' || peek(p) == '-'));
    return status;
}

static tc_status read_whole(parser *p, value *result)
{
    if (!peek(p))
        return tc_fail(p->error, TC_INVALID, "a number is missing");
    TC_TRY(read_sum(p, result));
    if (peek(p) == '/')
        return refuse(p, "has a division; only whole numbers can be used");
    if (p->at != p->whole.end)
        return refuse_malformed(p);
    if (!mpz_sgn(result->slope) && mpz_sgn(result->constant) < 0)
        return refuse(p, "is negative; it must be 0 or more");
    return TC_OK;
}

tc_status tc_read_integer(mpz_t integer, tc_span text, tc_error *error)
{
    uint64_t number;
    if (read_short_decimal(&number, text)) {
        mpz_set_ui(integer, number);
        return TC_OK;
    }
    parser p = {.whole = text, .at = text.start, .error = error};
    value result;
    value_init(&result);
    const tc_status status = read_whole(&p, &result);
    if (status == TC_OK)
        mpz_swap(integer, result.constant);
    value_clear(&result);
    return status;
}

static tc_status read_words(tc_linear *linear, tc_span text, bool allows_n, tc_error *error)
{
    uint64_t number;
    if (read_short_decimal(&number, text)) {
        *linear = (tc_linear){.constant = number};
        return TC_OK;
    }
    parser p = {text, text.start, allows_n, true, 0, error};
    value result;
    value_init(&result);
    tc_status status = read_whole(&p, &result);
    if (status == TC_OK && mpz_sizeinbase(result.constant, 2) > 64)
        status = refuse_large(&p);
    if (status == TC_OK && mpz_sizeinbase(result.slope, 2) > 63)
        status = refuse(&p, "grows too fast: n may be multiplied by at most 2^63-1");
    if (status == TC_OK)
        *linear =
            (tc_linear){mpz_sgn(result.constant) * (tc_signed_wide)mpz_get_ui(result.constant),
                        mpz_get_si(result.slope)};
    value_clear(&result);
    return status;
}

tc_status tc_read_uint64(uint64_t *number, tc_span text, tc_error *error)
{
    tc_linear linear;
    TC_TRY(read_words(&linear, text, false, error));
    *number = (uint64_t)linear.constant;
    return TC_OK;
}

tc_status tc_read_linear(tc_linear *linear, tc_span text, tc_error *error)
{
    return read_words(linear, text, true, error);
}
