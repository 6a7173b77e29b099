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

typedef struct inquiry {
    const tc_terms *terms;
    int64_t base;
    size_t first_wrong;
    tc_recount *recount;
    const tc_entry *order;
    tc_error *error;
} inquiry;

static int64_t index_at(const inquiry *q, size_t position)
{
    return q->base + q->terms->items[position].index;
}

/* The index across from this one on its antidiagonal. */
static int64_t mirror(const inquiry *q, int64_t index)
{
    uint64_t m, n;
    tc_entry_place(q->order, (uint64_t)index, &m, &n);
    const int64_t across = (int64_t)(n - q->order->first_n) - (int64_t)(m - q->order->first_m);
    return q->order->order == TC_ORDER_RISING ? index + across : index - across;
}

/* Whether each term from `start` on is a(n + shift), or for a shift of 0 its mirror image, as far
 * as those can be counted. It takes a few terms, one of them above 1, to rule out chance. */
static tc_status fits_shift(const inquiry *q, size_t start, int64_t shift, bool *fits)
{
    size_t matches = 0;
    bool telling = false;
    *fits = false;
    for (size_t i = start; i < q->terms->length; i++) {
        const tc_term *term = &q->terms->items[i];
        if (!term->known || index_at(q, i) + shift < q->recount->first)
            continue;
        const tc_term *truth;
        TC_TRY(tc_recount_term(q->recount,
                               shift ? index_at(q, i) + shift : mirror(q, index_at(q, i)), &truth,
                               q->error));
        if (!truth)
            break;
        if (!tc_term_agrees(term, truth, tc_problem_modulus(q->recount->family)))
            return TC_OK;
        matches++;
        telling |= i >= q->first_wrong && mpz_cmp_ui(truth->value, 1) > 0;
    }
    *fits = telling && matches >= 2;
    return TC_OK;
}

static tc_status find_shift(tc_error *cause, const inquiry *q, size_t start)
{
    bool fits = false;
    int64_t shift = 0;
    while (!fits && shift != -MAX_SHIFT) {
        shift = shift > 0 ? -shift : 1 - shift;
        TC_TRY(fits_shift(q, start, shift, &fits));
    }
    if (fits && start == 0)
        tc_set_message(cause,
                       "the offset is shifted: the file's a(n) is the family's a(n%+" PRId64 ")",
                       shift);
    else if (fits)
        tc_set_message(cause,
                       "the terms are shifted from n = %" PRId64 " on, as by one lost or "
                       "repeated: the file's a(n) is the family's a(n%+" PRId64 ")",
                       index_at(q, start), shift);
    return TC_OK;
}

/* Whether the file's non-zero terms are the family's, in order from index `n`. `balance` is how
 * many more zeros the family has among them. */
static tc_status fits_without_zeros(const inquiry *q, int64_t n, bool *fits, int64_t *balance)
{
    size_t matches = 0;
    *fits = false;
    *balance = 0;
    for (size_t i = 0; i < q->terms->length; i++) {
        const tc_term *term = &q->terms->items[i];
        if (term->known && mpz_sgn(term->value) == 0) {
            *balance -= matches > 0;
            continue;
        }
        const tc_term *truth;
        TC_TRY(tc_recount_term(q->recount, n++, &truth, q->error));
        for (int zeros = 0; truth && !mpz_sgn(truth->value) && zeros < MAX_ZEROS_IN_A_ROW;
             zeros++) {
            TC_TRY(tc_recount_term(q->recount, n++, &truth, q->error));
            *balance += matches > 0;
        }
        if (!truth)
            break;
        if (term->known && !tc_term_agrees(term, truth, tc_problem_modulus(q->recount->family)))
            return TC_OK;
        matches += term->known;
    }
    *fits = matches >= 2 && *balance != 0;
    return TC_OK;
}

static tc_status find_lost_zeros(tc_error *cause, const inquiry *q)
{
    const int64_t first = q->recount->first, written = index_at(q, 0);
    const int64_t starts[] = {first, first + 1, written > first ? written : first + 2};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        bool fits;
        int64_t balance;
        TC_TRY(fits_without_zeros(q, starts[i], &fits, &balance));
        if (fits) {
            tc_set_message(cause, "%s",
                           balance > 0 ? "zeros are left out: the file has only the family's "
                                         "non-zero terms, as 3x2n has those of 3xn"
                                       : "zeros are put in: the file's non-zero terms are the "
                                         "family's, as those of 3xn are 3x2n's");
            break;
        }
    }
    return TC_OK;
}

tc_status tc_diagnose(tc_error *cause, const tc_terms *terms, int64_t base, size_t first_wrong,
                      tc_recount *recount, tc_error *error)
{
    const tc_entry *entry = tc_problem_entry(recount->family);
    const inquiry q = {terms, base, first_wrong, recount, entry ? entry : &recount->reading, error};
    const tc_order order = q.order->order;
    cause->message[0] = '\0';
    bool mirrored = false;
    if (order == TC_ORDER_RISING || order == TC_ORDER_FALLING)
        TC_TRY(fits_shift(&q, 0, 0, &mirrored));
    if (mirrored)
        tc_set_message(
            cause, "the antidiagonals run the other way: the file's T(m,n) is the family's T(n,m)");
    else
        TC_TRY(find_shift(cause, &q, 0));
    if (!cause->message[0])
        TC_TRY(find_lost_zeros(cause, &q));
    if (!cause->message[0] && first_wrong && first_wrong + 1 < terms->length)
        TC_TRY(find_shift(cause, &q, first_wrong));
    return TC_OK;
}
