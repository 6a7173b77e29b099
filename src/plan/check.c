/* Recounts by the methods that did not make a count. */
#include <stdio.h>

#include "plan/plan.h"

enum { FRESH_PRIMES = 2 };

/* A guess may be this many times too high, so the cover is surveyed all the same. */
#define GUESS_ERROR 1e4

/* Of the patience, for a recount that goes without the count's reductions. */
#define DIRECT_SHARE 0.1

/* Comparable time: a few times the count's own, and never less than a moment. The first witness
 * is worth waiting longer for. */
static double patience(const tc_claim *claim, bool briefly)
{
    if (!briefly)
        return 3 + 10 * claim->seconds;
    return (claim->one_of_many ? 0.02 : 1) + 3 * claim->seconds;
}

static tc_status compare(const tc_integers *recount, const tc_claim *claim, mpz_srcptr modulus,
                         const char *method, const tc_work *work)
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
        return tc_fail(work->error, TC_MISMATCH, "%s and %s disagree on %s%s; trust neither",
                       tc_method_of(claim->used, work), method, tc_task_name(claim->task).text,
                       figures);
    }
    return TC_OK;
}

/* One way to recount. */
typedef struct witness {
    const char *method;
    tc_rows barred; /* engines */
    bool alternate;
    tc_ways used;
} witness;

/* Leaves the work as the plan needs it. A recount that shares no reduction with the count is the
 * better witness, if it costs little. And an engine must run, even where the answer is plain. */
static tc_status plan_recount(tc_plan *plan, const tc_query *query, const tc_claim *claim,
                              tc_work *work)
{
    tc_work direct = *work;
    direct.barred.reductions |= claim->used.reductions;
    if (claim->used.reductions && tc_plan_by_method(plan, query, &direct) == TC_OK &&
        plan->cost.seconds < DIRECT_SHARE * work->time_limit)
        *work = direct;
    else
        TC_TRY(tc_plan_by_method(plan, query, work));
    work->uninspected = !plan->cost.engines;
    return work->uninspected ? tc_plan_by_method(plan, query, work) : TC_OK;
}

/* TC_UNCHECKED when the witness cannot do it in `seconds`. */
static tc_status recount(const tc_claim *claim, mpz_srcptr modulus, witness *by, double seconds,
                         const tc_work *work)
{
    tc_work other = tc_work_part(work, 0, 1);
    other.method = by->method;
    other.barred.engines |= by->barred;
    other.used = &by->used;
    other.alternate = by->alternate;
    other.checkpoint = NULL;
    /* The user's own limit holds for each recount. */
    const double allowed = tc_work_time_allowed(work);
    other.time_limit = seconds = fmin(seconds, allowed);
    const tc_query query = {.task = claim->task, .modulus = modulus};
    tc_plan plan;
    if (plan_recount(&plan, &query, claim, &other) != TC_OK ||
        !tc_plan_is_feasible(&plan, &other) ||
        plan.cost.seconds > (plan.contenders ? GUESS_ERROR : 30) * seconds)
        return TC_UNCHECKED;
    other.time_limit = fmin(allowed, plan.cost.rough ? seconds : 3 * seconds);
    tc_work_begin(&other);

    TC_TRY_INTEGERS(values, tc_task_width(claim->task), work->error);
    const tc_status status =
        tc_work_verdict(&other, tc_plan_count(values.values, &plan, &query, &other), claim->task);
    if (status == TC_OK)
        return compare(&values, claim, modulus, by->method, work);
    return status == TC_LIMIT || status == TC_UNSUPPORTED ? TC_UNCHECKED : status;
}

/* The primes differ from run to run. */
static tc_status recount_modulo_primes(const tc_claim *claim, witness *by, int primes,
                                       const tc_work *work)
{
    tc_random random = tc_random_seeded((uint64_t)(tc_clock() * 1e9));
    TC_INTEGER(modulus);
    for (int i = 0; i < primes; i++) {
        mpz_set_ui(modulus, tc_random_word(&random) >> 5 | (uint64_t)1 << 60);
        mpz_nextprime(modulus, modulus);
        TC_TRY(recount(claim, modulus, by, patience(claim, false), work));
    }
    return TC_OK;
}

/* A reduction that both counts went through has been checked by neither. */
static void add_witness(tc_witnesses *agreed, const char *name, const char *manner,
                        tc_rows shared_reductions, const tc_work *work)
{
    size_t length = strlen(agreed->text);
    snprintf(agreed->text + length, sizeof agreed->text - length, "%s%s%s", length ? ", " : "",
             name, manner);
    for (size_t i = 0; shared_reductions >> i; i++) {
        length = strlen(agreed->text);
        if (shared_reductions >> i & 1)
            snprintf(agreed->text + length, sizeof agreed->text - length, " (%s not checked)",
                     work->reductions[i]->name);
    }
}

/* The engines that share counting code with what was used. */
static tc_rows relatives(tc_ways used, const tc_work *work)
{
    tc_rows engines = used.engines, found = 0;
    for (size_t i = 0; used.reductions >> i; i++)
        if (used.reductions >> i & 1)
            engines |= tc_engine_row(work->reductions[i]->kin);
    for (size_t i = 0; tc_engines[i]; i++)
        for (size_t j = 0; engines >> j; j++)
            if (engines >> j & 1 && strcmp(tc_engines[i]->kin, tc_engines[j]->kin) == 0)
                found |= 1U << i;
    return found;
}

static bool uses_method(tc_rows engines, const char *method)
{
    for (size_t i = 0; engines >> i; i++)
        if (engines >> i & 1 && strcmp(tc_engines[i]->method, method) == 0)
            return true;
    return false;
}

/* The rounds of a check, of which the first that finds a witness is the last. Only one count among
 * many begins briefly, since a slow witness would be waited for again and again. */
typedef enum check_round { BRIEFLY, IN_FULL, BY_PRIMES } check_round;

/* Tries each method that had no part in the count; or, if `own`, other engines of those that had.
 */
static tc_status try_methods(tc_witnesses *agreed, const tc_claim *claim, bool own,
                             check_round round, const tc_work *work)
{
    const bool by_primes = round == BY_PRIMES;
    for (const tc_engine *const *row = tc_engines; *row; row++) {
        witness by = {.method = (*row)->method, .barred = relatives(claim->used, work)};
        const bool confirmed = agreed->text[0] != '\0';
        if (!tc_engine_opens_method(row) || uses_method(claim->used.engines, by.method) != own ||
            ((by_primes || own) && confirmed))
            continue;
        const tc_status status =
            by_primes ? recount_modulo_primes(claim, &by, FRESH_PRIMES, work)
                      : recount(claim, claim->modulus, &by,
                                patience(claim, confirmed || round == BRIEFLY), work);
        if (status != TC_OK && status != TC_UNCHECKED)
            return status;
        /* A witness is an engine that really ran. */
        if (status != TC_OK || !by.used.engines)
            continue;
        char name[64];
        snprintf(name, sizeof name, own ? "%s (%s)" : "%s", by.method,
                 tc_engines[__builtin_ctz(by.used.engines)]->kin);
        add_witness(agreed, name, by_primes ? " modulo fresh primes" : "",
                    by.used.reductions & claim->used.reductions, work);
    }
    return TC_OK;
}

/* Past the reach of a second engine, the same one sweeps the cells in another order. */
static tc_status try_another_order(tc_witnesses *agreed, const tc_claim *claim, const tc_work *work)
{
    witness again = {.method = tc_method_of(claim->used, work),
                     .barred = ~relatives(claim->used, work),
                     .alternate = !work->alternate};
    TC_TRY(claim->modulus ? recount(claim, claim->modulus, &again, patience(claim, false), work)
                          : recount_modulo_primes(claim, &again, 1, work));
    if (!again.used.engines)
        return TC_UNCHECKED;
    add_witness(agreed, "only the same engine in another order",
                claim->modulus ? " (a weaker check)" : " modulo a fresh prime (a weaker check)",
                again.used.reductions & claim->used.reductions, work);
    return TC_OK;
}

tc_status tc_check(tc_witnesses *agreed, const tc_claim *claim, const tc_work *work)
{
    agreed->text[0] = '\0';
    /* A count of a few words is no slower than its remainders. */
    const bool is_long = !claim->modulus && (tc_task_width(claim->task) > 1 ||
                                             mpz_size(claim->values) > 2 * FRESH_PRIMES);
    for (check_round round = claim->one_of_many ? BRIEFLY : IN_FULL;
         round <= (is_long ? BY_PRIMES : IN_FULL); round++)
        for (int own = 0; own < 2 && !agreed->text[0]; own++)
            TC_TRY(try_methods(agreed, claim, own, round, work));
    const tc_status status = agreed->text[0] ? TC_OK : try_another_order(agreed, claim, work);
    if (status != TC_UNCHECKED)
        return status;
    return tc_fail(work->error, TC_UNCHECKED, "no method but %s can count %s in comparable time",
                   tc_method_of(claim->used, work), tc_task_name(claim->task).text);
}
