/* Recounts by the methods that did not make a count. */
#include "plan/check.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "plan/engines.h"

enum { FRESH_PRIMES = 2 };

/* Comparable time: a few times the count's own, and never less than a moment. The first witness
 * is worth waiting longer for. */
static double patience(const tc_claim *claim, bool confirmed)
{
    if (!confirmed)
        return 3 + 10 * claim->seconds;
    return (claim->one_of_many ? 0.02 : 1) + 3 * claim->seconds;
}

static tc_status compare(const tc_integers *recount, const tc_claim *claim, mpz_srcptr modulus,
                         const char *method, tc_error *error)
{
    for (size_t k = 0; k < recount->length; k++) {
        mpz_srcptr ours = claim->values + k, theirs = recount->values + k;
        if (modulus ? mpz_congruent_p(ours, theirs, modulus) : mpz_cmp(ours, theirs) == 0)
            continue;
        char figures[200] = "";
        if (modulus == claim->modulus && mpz_size(ours) <= 3 && mpz_size(theirs) <= 3)
            gmp_snprintf(figures, sizeof figures, ": %Zd against %Zd", ours, theirs);
        else if (modulus != claim->modulus)
            gmp_snprintf(figures, sizeof figures, " modulo %Zd", modulus);
        return tc_fail(error, TC_MISMATCH, "%s and %s disagree on %s%s; trust neither",
                       claim->method, method, tc_task_name(claim->task).text, figures);
    }
    return TC_OK;
}

/* TC_UNCHECKED when the method cannot do it in `seconds`. */
static tc_status recount(const tc_claim *claim, mpz_srcptr modulus, const char *method,
                         double seconds, const tc_work *work)
{
    tc_work other = tc_work_part(work, 0, 1);
    other.method = method;
    other.alternate = other.portable = false;
    other.checkpoint = NULL;
    other.time_limit = seconds;
    const tc_query query = {.task = claim->task, .modulus = modulus};
    tc_plan plan;
    if (tc_plan_by_method(&plan, &query, &other) != TC_OK || !tc_plan_is_feasible(&plan, &other) ||
        plan.cost.seconds > 30 * seconds)
        return TC_UNCHECKED;
    other.time_limit = plan.cost.rough ? seconds : 3 * seconds;
    tc_work_begin(&other);

    tc_integers values;
    TC_TRY(tc_integers_init(&values, tc_task_width(claim->task), work->error));
    tc_status status = tc_plan_count(values.values, &plan, &query, &other);
    status = tc_work_verdict(&other, status, claim->task);
    if (status == TC_OK)
        status = compare(&values, claim, modulus, method, work->error);
    tc_integers_clear(&values);
    return status == TC_LIMIT || status == TC_UNSUPPORTED ? TC_UNCHECKED : status;
}

/* The primes differ from run to run. */
static tc_status recount_modulo_primes(const tc_claim *claim, const char *method,
                                       const tc_work *work)
{
    tc_random random = tc_random_seeded((uint64_t)(tc_clock() * 1e9));
    mpz_t modulus;
    mpz_init(modulus);
    tc_status status = TC_OK;
    for (int i = 0; status == TC_OK && i < FRESH_PRIMES; i++) {
        uint64_t prime;
        do
            prime = tc_random_word(&random) >> 4 | (uint64_t)1 << 60 | 1;
        while (!tc_is_prime(prime));
        mpz_set_ui(modulus, prime);
        status = recount(claim, modulus, method, patience(claim, false), work);
    }
    mpz_clear(modulus);
    return status;
}

static void add_witness(tc_name *agreed, const char *method, const char *manner)
{
    const size_t length = strlen(agreed->text);
    snprintf(agreed->text + length, sizeof agreed->text - length, "%s%s%s", length ? ", " : "",
             method, manner);
}

tc_status tc_check(tc_name *agreed, const tc_claim *claim, const tc_work *work)
{
    agreed->text[0] = '\0';
    /* First in full; then, if nothing could, by remainders. */
    for (int by_primes = 0; by_primes <= !claim->modulus && !agreed->text[0]; by_primes++)
        for (const tc_engine *const *row = tc_engines; *row; row++) {
            const char *method = (*row)->method;
            const bool confirmed = agreed->text[0] != '\0';
            if (!tc_engine_opens_method(row) || strcmp(method, claim->method) == 0 ||
                (by_primes && confirmed))
                continue;
            const tc_status status = by_primes ? recount_modulo_primes(claim, method, work)
                                               : recount(claim, claim->modulus, method,
                                                         patience(claim, confirmed), work);
            if (status == TC_OK)
                add_witness(agreed, method, by_primes ? " modulo fresh primes" : "");
            else if (status != TC_UNCHECKED)
                return status;
        }
    if (agreed->text[0])
        return TC_OK;
    return tc_fail(work->error, TC_UNCHECKED, "no method but %s can count %s in comparable time",
                   claim->method, tc_task_name(claim->task).text);
}
