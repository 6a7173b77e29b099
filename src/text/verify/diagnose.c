/* Innocent causes of wrong terms. */

#include <inttypes.h>

#include "problem/catalogue.h"
#include "problem/family.h"
#include "request/verify/verify.h"

#define DOUBLE_BITS 53
#define DOUBLE_RANGE 1024
#define MAX_SHIFT 8
#define MAX_ZEROS_IN_A_ROW 64

/* ---- Rounding ---- */

/* A double is printed in full, or to at most 17 digits and then zeros, and its first 15 digits are
 * right. A term such as 5.3061E+16 is right but for the zeros that its exponent stands for. */
bool tc_is_rounded(const tc_term *found, mpz_srcptr expected)
{
    mpz_t distance, unit, digits;
    mpz_inits(distance, unit, digits, NULL);
    mpz_sub(distance, found->value, expected);
    mpz_ui_pow_ui(unit, 10, found->padded);
    const bool is_cut = found->padded && mpz_cmpabs(distance, unit) <= 0;
    mpz_set_ui(unit, 10);
    const size_t bits = mpz_sizeinbase(found->value, 2),
                 zeros = bits > DOUBLE_RANGE ? 0 : mpz_remove(digits, found->value, unit);
    const bool is_double = (zeros && mpz_cmpabs_d(digits, 1e17) < 0) ||
                           (bits > DOUBLE_BITS && bits <= DOUBLE_RANGE &&
                            mpz_scan1(found->value, 0) >= bits - DOUBLE_BITS);
    mpz_mul_ui(distance, distance, 100000000000000);
    const bool is_near = mpz_cmpabs(distance, expected) <= 0;
    mpz_clears(distance, unit, digits, NULL);
    return is_cut || (is_double && is_near);
}

/* ---- Terms in the wrong places ---- */

/* The index across from this one on its antidiagonal. */
static int64_t mirror(const tc_entry *order, int64_t index)
{
    uint64_t m, n;
    tc_entry_place(order, (uint64_t)index, &m, &n);
    const int64_t across = (int64_t)(n - order->first_n) - (int64_t)(m - order->first_m);
    return order->order == TC_ORDER_RISING ? index + across : index - across;
}

static const tc_entry *order_of(const tc_recount *recount)
{
    return tc_problem_entry(recount->family) ? tc_problem_entry(recount->family)
                                             : &recount->reading;
}

/* Whether each term from `start` on is a(n + shift), or for a shift of 0 its mirror image, as far
 * as those can be counted. It takes a few terms, one of them above 1, to rule out chance. */
static tc_status fits_shift(tc_sequence_audit *a, size_t start, int64_t shift, bool *fits)
{
    size_t matches = 0;
    bool telling = false;
    *fits = false;
    for (size_t i = start; i < a->terms->length; i++) {
        const tc_term *term = &a->terms->items[i];
        if (!term->known || tc_index_at(a, i) + shift < a->recount.first)
            continue;
        const tc_term *truth;
        TC_TRY(tc_recount_term(&a->recount,
                               shift ? tc_index_at(a, i) + shift
                                     : mirror(order_of(&a->recount), tc_index_at(a, i)),
                               &truth));
        if (!truth)
            break;
        if (!tc_term_agrees(term, truth, tc_problem_modulus(a->recount.family)))
            return TC_OK;
        matches++;
        telling |= i >= a->first_wrong && mpz_cmp_ui(truth->value, 1) > 0;
    }
    *fits = telling && matches >= 2;
    return TC_OK;
}

static tc_status find_shift(tc_error *cause, tc_sequence_audit *a, size_t start)
{
    bool fits = false;
    int64_t shift = 0;
    while (!fits && shift != -MAX_SHIFT) {
        shift = shift > 0 ? -shift : 1 - shift;
        TC_TRY(fits_shift(a, start, shift, &fits));
    }
    if (fits && start == 0)
        tc_set_message(cause,
                       "the offset is shifted: the file's a(n) is the family's a(n%+" PRId64 ")",
                       shift);
    else if (fits)
        tc_set_message(cause,
                       "the terms are shifted from n = %" PRId64 " on, as by one lost or "
                       "repeated: the file's a(n) is the family's a(n%+" PRId64 ")",
                       tc_index_at(a, start), shift);
    return TC_OK;
}

/* Whether the file's non-zero terms are the family's, in order from index `n`. `balance` is how
 * many more zeros the family has among them. */
static tc_status fits_without_zeros(tc_sequence_audit *a, int64_t n, bool *fits, int64_t *balance)
{
    size_t matches = 0;
    *fits = false;
    *balance = 0;
    for (size_t i = 0; i < a->terms->length; i++) {
        const tc_term *term = &a->terms->items[i];
        if (term->known && mpz_sgn(term->value) == 0) {
            *balance -= matches > 0;
            continue;
        }
        const tc_term *truth;
        int zeros = -1;
        do
            TC_TRY(tc_recount_term(&a->recount, n++, &truth));
        while (++zeros < MAX_ZEROS_IN_A_ROW && truth && !mpz_sgn(truth->value));
        *balance += matches ? zeros : 0;
        if (!truth)
            break;
        if (term->known && !tc_term_agrees(term, truth, tc_problem_modulus(a->recount.family)))
            return TC_OK;
        matches += term->known;
    }
    *fits = matches >= 2 && *balance != 0;
    return TC_OK;
}

static tc_status find_lost_zeros(tc_error *cause, tc_sequence_audit *a)
{
    const int64_t first = a->recount.first, written = tc_index_at(a, 0);
    const int64_t starts[] = {first, first + 1, written > first ? written : first + 2};
    bool fits = false;
    int64_t balance = 0;
    for (size_t i = 0; i < sizeof starts / sizeof *starts && !fits; i++)
        TC_TRY(fits_without_zeros(a, starts[i], &fits, &balance));
    if (fits)
        tc_set_message(cause, "%s",
                       balance > 0 ? "zeros are left out: the file has only the family's non-zero "
                                     "terms, as 3x2n has those of 3xn"
                                   : "zeros are put in: the file's non-zero terms are the "
                                     "family's, as those of 3xn are 3x2n's");
    return TC_OK;
}

tc_status tc_diagnose(tc_error *cause, tc_sequence_audit *a)
{
    const tc_order order = order_of(&a->recount)->order;
    bool mirrored = false;
    if (order == TC_ORDER_RISING || order == TC_ORDER_FALLING)
        TC_TRY(fits_shift(a, 0, 0, &mirrored));
    tc_set_message(
        cause, "%s",
        mirrored ? "the antidiagonals run the other way: the file's T(m,n) is the family's T(n,m)"
                 : "");
    if (!mirrored)
        TC_TRY(find_shift(cause, a, 0));
    if (!cause->message[0])
        TC_TRY(find_lost_zeros(cause, a));
    if (!cause->message[0] && a->first_wrong && a->first_wrong + 1 < a->terms->length)
        TC_TRY(find_shift(cause, a, a->first_wrong));
    return TC_OK;
}
