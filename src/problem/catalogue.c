/* The OEIS sequences that the product can count. The build makes the rows from catalogue.tsv. */
#include "problem/problem.h"

static const tc_entry entries[] = {
#define ENTRY(...) {__VA_ARGS__},
#include "problem/catalogue_rows.h"
};

enum { ENTRIES = sizeof entries / sizeof *entries };

const tc_entry *tc_entry_at(size_t position)
{
    return position < ENTRIES ? &entries[position] : NULL;
}

bool tc_is_oeis_id(const char *text)
{
    return (text[0] == 'A' || text[0] == 'a') && text[1] &&
           !text[1 + strspn(text + 1, "0123456789")];
}

/* The ids of the catalogue have six digits, but the user's may have fewer or more zeros. */
const tc_entry *tc_entry_find(const char *id)
{
    if (!tc_is_oeis_id(id))
        return NULL;
    const char *digits = id + 1 + strspn(id + 1, "0"), last = id[strlen(id) - 1];
    for (const tc_entry *entry = entries; entry < entries + ENTRIES; entry++)
        if (entry->id[6] == last && !strcmp(digits, entry->id + 1 + strspn(entry->id + 1, "0")))
            return entry;
    return NULL;
}

void tc_entry_place(const tc_entry *entry, uint64_t index, uint64_t *m, uint64_t *n)
{
    __extension__ typedef unsigned __int128 wide;
    *m = 0;
    *n = index;
    if (entry->order == TC_ORDER_SEQUENCE)
        return;
    const uint64_t position = index - entry->offset;
    wide line = (wide)sqrt(2 * (double)position) + 2;
    while (line * (line + 1) / 2 > position)
        line--;
    const uint64_t along = (uint64_t)(position - line * (line + 1) / 2),
                   back = (uint64_t)line - along;
    *m = entry->first_m + (entry->order == TC_ORDER_TRIANGLE ? (uint64_t)line
                           : entry->order == TC_ORDER_RISING ? along
                                                             : back);
    *n = entry->first_n + (entry->order == TC_ORDER_RISING ? back : along);
}

void tc_problem_without_entry(tc_problem *view, const tc_problem *problem)
{
    *view = *problem;
    view->entry = NULL;
    if (problem->entry)
        view->given = 0;
}

bool tc_entry_rows(tc_problem *view, const tc_problem *problem)
{
    static const mp_limb_t zero = 0;
    if (!problem->entry || problem->entry->order != TC_ORDER_SPLIT)
        return false;
    tc_problem_without_entry(view, problem);
    mpz_roinit_n(view->modulus, &zero, 0);
    view->first_board = problem->entry->first_n;
    return true;
}

const char *tc_entry_convention(const tc_entry *entry, uint64_t index)
{
    const char *term = entry->conventions;
    for (uint64_t n = entry->offset; term && n < index; n++) {
        term = strchr(term, ',');
        term = term ? term + 1 : NULL;
    }
    return term;
}

void tc_convention_value(mpz_t term, const char *convention, mpz_srcptr modulus)
{
    gmp_sscanf(convention, "%Zd", term);
    if (modulus)
        mpz_mod(term, term, modulus);
}

tc_status tc_entry_root(mpz_t term, mpz_srcptr count, uint64_t n, mpz_srcptr modulus,
                        tc_error *error)
{
    mpz_fdiv_q_2exp(term, count, n);
    if (!mpz_divisible_2exp_p(count, n) || !mpz_root(term, term, 2))
        return tc_fail(error, TC_MISMATCH, "the count at n = %" PRIu64 " is not 2^n times a square",
                       n);
    if (modulus)
        mpz_mod(term, term, modulus);
    return TC_OK;
}
