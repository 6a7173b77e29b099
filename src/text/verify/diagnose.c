/* Innocent causes of wrong terms. */
#include "text/verify/verify.h"

enum { DOUBLE_BITS = 53, DOUBLE_RANGE = 1024, MAX_SHIFT = 8, MAX_ZEROS_IN_A_ROW = 64 };

/* A double is printed in full, or to at most 17 digits and then zeros, and its first 15 digits are
 * right. A term such as 5.3061E+16 is right but for the zeros that its exponent stands for. */
bool tc_is_rounded(const tc_term *found, mpz_srcptr expected)
{
    TC_INTEGER(distance);
    TC_INTEGER(unit);
    mpz_sub(distance, found->value, expected);
    mpz_ui_pow_ui(unit, 10, found->padded);
    if (found->padded && mpz_cmpabs(distance, unit) <= 0)
        return true;
    const size_t bits = mpz_sizeinbase(found->value, 2);
    mpz_mul_ui(distance, distance, 100000000000000);
    if (bits > DOUBLE_RANGE || mpz_cmpabs(distance, expected) > 0)
        return false;
    mpz_set_ui(unit, 10);
    return (mpz_remove(distance, found->value, unit) && mpz_cmpabs_d(distance, 1e17) < 0) ||
           (bits > DOUBLE_BITS && mpz_scan1(found->value, 0) >= bits - DOUBLE_BITS);
}

static const tc_entry *order_of(const tc_recount *recount)
{
    return recount->family->entry ? recount->family->entry : &recount->reading;
}

/* The index across from this one on its antidiagonal. */
static int64_t mirror(const tc_entry *order, int64_t index)
{
    uint64_t m, n;
    tc_entry_place(order, (uint64_t)index, &m, &n);
    const int64_t across = (int64_t)(n - order->first_n) - (int64_t)(m - order->first_m);
    return order->order == TC_ORDER_RISING ? index + across : index - across;
}

/* Whether each term from `start` on is a(n + shift), or for a shift of 0 its mirror image, as far
 * as those can be counted. It takes a few terms, one of them above 1, to rule out chance. */
static tc_status fits_shift(bool *fits, tc_audit *a, size_t start, int64_t shift)
{
    size_t matches = 0;
    bool telling = false;
    for (size_t i = start; i < a->length; i++) {
        const tc_term *term = &a->terms[i], *truth;
        if (!term->known || term->index + shift < a->recount.first)
            continue;
        TC_TRY(tc_recount_term(
            &a->recount, shift ? term->index + shift : mirror(order_of(&a->recount), term->index),
            &truth));
        if (!truth)
            break;
        if (!tc_term_agrees(&a->recount, term, truth))
            return TC_OK;
        matches++;
        telling |= i >= a->first_wrong && mpz_cmp_ui(truth->value, 1) > 0;
    }
    *fits = telling && matches >= 2;
    return TC_OK;
}

/* Tries the shifts 1, -1, 2, -2 and so on. */
static tc_status find_shift(bool *fits, tc_audit *a, size_t start)
{
    int64_t shift = 0;
    while (!*fits && shift != -MAX_SHIFT) {
        shift = shift > 0 ? -shift : 1 - shift;
        TC_TRY(fits_shift(fits, a, start, shift));
    }
    tc_error cause = {"the offset is shifted"};
    if (start)
        tc_set_message(&cause,
                       "the terms are shifted from n = %" PRId64 " on, as by one lost or repeated",
                       a->terms[start].index);
    tc_set_message(&cause, "%s: the file's a(n) is the family's a(n%+" PRId64 ")", cause.message,
                   shift);
    return *fits ? tc_report_remark(a, "diagnosis", cause.message) : TC_OK;
}

/* Whether the file's non-zero terms are the family's, in order from index `n`. */
static tc_status find_lost_zeros(bool *fits, tc_audit *a, int64_t n)
{
    size_t matches = 0;
    int64_t balance = 0; /* how many more zeros the family has among them */
    for (const tc_term *term = a->terms, *truth; term < a->terms + a->length; term++) {
        if (term->known && mpz_sgn(term->value) == 0) {
            balance -= matches > 0;
            continue;
        }
        int zeros = -1;
        do
            TC_TRY(tc_recount_term(&a->recount, n++, &truth));
        while (++zeros < MAX_ZEROS_IN_A_ROW && truth && !mpz_sgn(truth->value));
        balance += matches ? zeros : 0;
        if (!truth)
            break;
        if (term->known && !tc_term_agrees(&a->recount, term, truth))
            return TC_OK;
        matches += term->known;
    }
    if (!(*fits = matches >= 2 && balance != 0))
        return TC_OK;
    const char *example = balance > 0 ? "as those of 3x2n are 3xn's" : "as those of 3xn are 3x2n's";
    tc_error cause;
    tc_set_message(&cause, "zeros are %s: the file's non-zero terms are the family's, %s",
                   balance > 0 ? "left out" : "put in",
                   tc_problem_is_split(a->recount.family)
                       ? "so say which k its rows have, as in --k 0..2n:2"
                       : example);
    return tc_report_remark(a, "diagnosis", cause.message);
}

tc_status tc_diagnose(tc_audit *a)
{
    const tc_order order = order_of(&a->recount)->order;
    const int64_t first = a->recount.first;
    const int64_t starts[] = {first, first + 1, a->first > first ? a->first : first + 2};
    bool fits = false;
    if (order == TC_ORDER_RISING || order == TC_ORDER_FALLING)
        TC_TRY(fits_shift(&fits, a, 0, 0));
    if (fits)
        return tc_report_remark(
            a, "diagnosis",
            "the antidiagonals run the other way: the file's T(m,n) is the family's T(n,m)");
    TC_TRY(find_shift(&fits, a, 0));
    for (size_t i = 0; i < sizeof starts / sizeof *starts && !fits; i++)
        TC_TRY(find_lost_zeros(&fits, a, starts[i]));
    if (!fits && a->first_wrong && a->first_wrong + 1 < a->length)
        return find_shift(&fits, a, a->first_wrong);
    return TC_OK;
}
