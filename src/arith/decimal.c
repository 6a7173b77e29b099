/* Large integers in decimal, by halving: x = q 10^k + r, until the pieces are short enough for GMP.
 * Since 10^k = 2^k 5^k, only a power of 5 is divided by. */
#include "arith/decimal.h"

#include <string.h>

#include "arith/fork.h"
#include "arith/modular.h"
#include "arith/multiply.h"

/* In digits: the longest piece left to GMP, and the shortest number that pays for halving. */
enum { PIECE = 8192, SHORTEST_HALVED = 40000, MAX_LEVELS = 48 };

/* Level i cuts off `digits` digits, which is twice what level i - 1 does. */
typedef struct level {
    size_t digits;
    size_t quotient_bits; /* bounds a quotient, which is below 10^digits */
    mpz_t power;          /* 5^digits */
    mpz_t reciprocal;     /* to quotient_bits, with vector products only */
} level;

typedef struct converter {
    level levels[MAX_LEVELS];
    size_t depth;
    tc_simd simd;
    unsigned threads;
} converter;

/* A number to write as exactly `length` digits, using the levels below `depth`. It is spoiled. */
typedef struct piece {
    converter *converter;
    mpz_ptr value;
    char *text;
    size_t length, depth;
} piece;

/* Barrett's division, in place. The guess is off by a few at most, and the last, exact division
 * makes the result right whatever it is. */
static void divide(mpz_ptr quotient, mpz_ptr rest, const level *by, tc_simd simd)
{
    mpz_t excess;
    mpz_init(excess);
    if (simd != TC_SIMD_NONE) {
        mpz_tdiv_q_2exp(quotient, rest, mpz_sizeinbase(by->power, 2));
        tc_multiply(quotient, quotient, by->reciprocal, simd);
        mpz_tdiv_q_2exp(quotient, quotient, by->quotient_bits);
        tc_multiply(excess, quotient, by->power, simd);
        mpz_sub(rest, rest, excess);
    }
    mpz_fdiv_qr(excess, rest, rest, by->power);
    mpz_add(quotient, quotient, excess);
    mpz_clear(excess);
}

static void write_short(const piece *p)
{
    char digits[PIECE + 3];
    const size_t length = mpz_sgn(p->value) ? strlen(mpz_get_str(digits, 10, p->value)) : 0;
    memset(p->text, '0', p->length - length);
    memcpy(p->text + p->length - length, digits, length);
}

static void write_piece(void *job)
{
    const piece *p = job;
    if (!p->depth) {
        write_short(p);
        return;
    }
    const level *by = p->converter->levels + p->depth - 1;
    if (p->length <= by->digits) {
        write_piece(&(piece){p->converter, p->value, p->text, p->length, p->depth - 1});
        return;
    }
    mpz_t upper, lower;
    mpz_inits(upper, lower, NULL);
    mpz_tdiv_r_2exp(lower, p->value, by->digits);
    mpz_tdiv_q_2exp(p->value, p->value, by->digits);
    divide(upper, p->value, by, p->converter->simd);
    mpz_mul_2exp(p->value, p->value, by->digits);
    mpz_add(lower, lower, p->value);
    mpz_realloc2(p->value, 1);
    const size_t kept = p->length - by->digits;
    piece left = {p->converter, upper, p->text, kept, p->depth - 1};
    piece right = {p->converter, lower, p->text + kept, by->digits, p->depth - 1};
    tc_fork(write_piece, &right, &left, p->converter->threads > 1);
    mpz_clears(upper, lower, NULL);
}

/* The reciprocal of a power is that of its square, times the power. */
static void find_reciprocals(converter *c)
{
    level *top = c->levels + c->depth - 1;
    tc_reciprocal(top->reciprocal, top->power, top->quotient_bits, c->simd);
    for (level *at = top; at-- > c->levels;) {
        const level *above = at + 1;
        const size_t kept = at->quotient_bits + 8;
        mpz_tdiv_q_2exp(at->reciprocal, above->reciprocal, above->quotient_bits - kept);
        tc_multiply(at->reciprocal, at->reciprocal, at->power, c->simd);
        mpz_tdiv_q_2exp(at->reciprocal, at->reciprocal,
                        mpz_sizeinbase(above->power, 2) - mpz_sizeinbase(at->power, 2) + 8);
    }
}

/* Pieces come out equal but for the first few, which lack under 2^depth digits in all. */
static void find_levels(converter *c, size_t length)
{
    while ((length - 1) >> c->depth >= PIECE)
        c->depth++;
    for (size_t i = 0; i < c->depth; i++) {
        level *at = c->levels + i;
        at->digits = (((length - 1) >> c->depth) + 1) << i;
        at->quotient_bits = at->digits * 3322 / 1000 + 2;
        mpz_inits(at->power, at->reciprocal, NULL);
        if (i)
            tc_multiply(at->power, at[-1].power, at[-1].power, c->simd);
        else
            mpz_ui_pow_ui(at->power, 5, at->digits);
    }
    if (c->simd != TC_SIMD_NONE)
        find_reciprocals(c);
}

/* The first piece is the whole number. */
static void write_whole(void *job)
{
    piece *whole = job;
    find_levels(whole->converter, whole->length);
    whole->depth = whole->converter->depth;
    write_piece(whole);
}

/* Writes the size of the value as exactly `length` digits. */
static void write_by_halving(char *text, size_t length, mpz_srcptr value, unsigned threads,
                             tc_simd simd)
{
    converter c = {.simd = simd, .threads = threads};
    mpz_t size;
    mpz_init(size);
    mpz_abs(size, value);
    tc_run_with_team(write_whole, &(piece){&c, size, text, length}, threads);
    mpz_clear(size);
    for (size_t i = 0; i < c.depth; i++)
        mpz_clears(c.levels[i].power, c.levels[i].reciprocal, NULL);
}

static bool pays_to_halve(mpz_srcptr value)
{
    return mpz_sizeinbase(value, 10) >= SHORTEST_HALVED;
}

/* Whether the digits and the value agree modulo the spare modulus. */
static bool digits_agree(const char *digits, size_t length, mpz_srcptr value)
{
    uint64_t residue = 0;
    for (size_t at = 0, end = length % 18; end <= length; end += 18) {
        uint64_t group = 0;
        for (; at < end; at++)
            group = 10 * group + (uint64_t)(digits[at] - '0');
        residue = (11 * residue + group) % TC_SPARE_MODULUS;
    }
    return residue == mpz_tdiv_ui(value, TC_SPARE_MODULUS);
}

void tc_buffer_add_integer_by(tc_buffer *buffer, mpz_srcptr value, unsigned threads, tc_simd simd)
{
    /* GMP's length may be one too many, and it asks for room for a sign and a NUL besides. */
    const size_t start = buffer->length, length = mpz_sizeinbase(value, 10);
    char *text = tc_buffer_extend(buffer, length + 1);
    if (!text)
        return;
    const size_t sign = mpz_sgn(value) < 0;
    size_t written = sign + length;
    const bool halved = pays_to_halve(value) && (simd != TC_SIMD_NONE || threads > 1);
    text[0] = '-';
    if (halved)
        write_by_halving(text + sign, length, value, threads, simd);
    /* GMP's own conversion shares no code with ours, so it also mends a failed one. */
    if (!halved || !digits_agree(text + sign, length, value)) {
        mpz_get_str(text, 10, value);
        written -= text[written - 1] == '\0';
    } else if (text[sign] == '0') {
        memmove(text + sign, text + sign + 1, --written - sign);
    }
    tc_buffer_truncate(buffer, start + written);
}

void tc_buffer_add_integer(tc_buffer *buffer, mpz_srcptr value, unsigned threads)
{
    tc_buffer_add_integer_by(buffer, value, threads,
                             pays_to_halve(value) ? tc_simd_available() : TC_SIMD_NONE);
}
