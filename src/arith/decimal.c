/* Large integers in decimal, by halving: x = q 10^k + r, until the pieces are short enough for GMP.
 * Since 10^k = 2^k 5^k, only a power of 5 is divided by. */
#include "arith/arith.h"

/* In digits: the longest piece left to GMP, and the shortest number that pays for halving. */
enum { PIECE = 8192, SHORTEST_HALVED = 40000, MAX_LEVELS = 48 };

/* Level i cuts off `digits` digits, which is twice what level i - 1 does. */
typedef struct level {
    size_t digits;
    size_t quotient_bits; /* bounds a quotient, which is below 10^digits */
    mpz_t power;          /* 5^digits */
    mpz_t reciprocal;     /* to quotient_bits */
} level;

/* Barrett's division, in place. The guess is off by a few at most, so what it leaves is known from
 * a few more bits than the divisor has. A last, exact division corrects it. */
static void divide(mpz_ptr quotient, mpz_ptr rest, const level *by, tc_simd simd)
{
    const size_t bits = mpz_sizeinbase(by->power, 2), kept = bits + 32;
    TC_INTEGER(excess);
    mpz_tdiv_q_2exp(quotient, rest, bits);
    tc_multiply(quotient, quotient, by->reciprocal, simd);
    mpz_tdiv_q_2exp(quotient, quotient, by->quotient_bits);
    mpz_tdiv_r_2exp(excess, quotient, kept);
    tc_multiply(excess, excess, by->power, simd);
    mpz_sub(rest, rest, excess);
    (mpz_tstbit(rest, kept - 1) ? mpz_cdiv_r_2exp : mpz_fdiv_r_2exp)(rest, rest, kept);
    mpz_fdiv_qr(excess, rest, rest, by->power);
    mpz_add(quotient, quotient, excess);
}

/* Writes a number as exactly `length` digits, using the first `depth` levels. It is spoiled. */
static void write_piece(char *text, size_t length, mpz_ptr value, const level *levels, size_t depth,
                        tc_simd simd)
{
    while (depth && length <= levels[depth - 1].digits)
        depth--;
    if (!depth) {
        char digits[PIECE + 3];
        const size_t used = mpz_sgn(value) ? strlen(mpz_get_str(digits, 10, value)) : 0;
        memset(text, '0', length - used);
        memcpy(text + length - used, digits, used);
        return;
    }
    const level *by = levels + depth - 1;
    TC_INTEGER(upper);
    TC_INTEGER(lower);
    mpz_tdiv_r_2exp(lower, value, by->digits);
    mpz_tdiv_q_2exp(value, value, by->digits);
    divide(upper, value, by, simd);
    mpz_mul_2exp(value, value, by->digits);
    mpz_add(lower, lower, value);
    mpz_realloc2(value, 1);
    TC_OMP(task shared(upper))
    write_piece(text, length - by->digits, upper, levels, depth - 1, simd);
    write_piece(text + length - by->digits, by->digits, lower, levels, depth - 1, simd);
    TC_OMP(taskwait)
}

/* Pieces come out equal but for the first few, which lack under 2^depth digits in all. The
 * reciprocal of a power is that of its square, times the power. */
static void find_levels(level *levels, size_t depth, size_t length, tc_simd simd)
{
    for (level *at = levels; at < levels + depth; at++) {
        at->digits = (((length - 1) >> depth) + 1) << (at - levels);
        at->quotient_bits = at->digits * 3322 / 1000 + 2;
        mpz_inits(at->power, at->reciprocal, NULL);
        if (at == levels)
            mpz_ui_pow_ui(at->power, 5, at->digits);
        else
            tc_multiply(at->power, at[-1].power, at[-1].power, simd);
    }
    level *top = levels + depth - 1;
    tc_reciprocal(top->reciprocal, top->power, top->quotient_bits, simd);
    for (level *above = top; above > levels; above--) {
        level *at = above - 1;
        const size_t kept = at->quotient_bits + 8;
        mpz_tdiv_q_2exp(at->reciprocal, above->reciprocal, above->quotient_bits - kept);
        tc_multiply(at->reciprocal, at->reciprocal, at->power, simd);
        mpz_tdiv_q_2exp(at->reciprocal, at->reciprocal,
                        mpz_sizeinbase(above->power, 2) - mpz_sizeinbase(at->power, 2) + 8);
    }
}

/* Writes the size of the value as exactly `length` digits, which are more than a piece. */
static void write_by_halving(char *text, size_t length, mpz_srcptr value, tc_simd simd)
{
    level levels[MAX_LEVELS];
    const size_t depth = tc_bit_length((length - 1) / PIECE);
    TC_INTEGER(size);
    mpz_abs(size, value);
    find_levels(levels, depth, length, simd);
    write_piece(text, length, size, levels, depth, simd);
    for (size_t i = 0; i < depth; i++)
        mpz_clears(levels[i].power, levels[i].reciprocal, NULL);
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

void tc_buffer_add_integer(tc_buffer *buffer, mpz_srcptr value, unsigned threads)
{
    /* GMP's length may be one too many, and it asks for room for a sign and a NUL besides. */
    const size_t start = buffer->length, length = mpz_sizeinbase(value, 10);
    char *text = tc_buffer_extend(buffer, length + 1);
    if (!text)
        return;
    const size_t sign = mpz_sgn(value) < 0;
    size_t written = sign + length;
    const tc_simd simd = length >= SHORTEST_HALVED ? tc_simd_available() : TC_SIMD_NONE;
    const bool halved = length >= SHORTEST_HALVED && (simd != TC_SIMD_NONE || threads > 1);
    text[0] = '-';
    if (halved)
        TC_WITH_TEAM(threads, write_by_halving(text + sign, length, value, simd));
    /* GMP's own conversion shares no code with ours, so it also mends a failed one. */
    if (!halved || !digits_agree(text + sign, length, value)) {
        mpz_get_str(text, 10, value);
        written -= text[written - 1] == '\0';
    } else if (text[sign] == '0') {
        memmove(text + sign, text + sign + 1, --written - sign);
    }
    tc_buffer_truncate(buffer, start + written);
}
