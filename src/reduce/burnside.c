/* Tilings up to symmetry: the mean, over the group, of the tilings that each symmetry fixes. */
#include <string.h>

#include "base/memory.h"
#include "reduce/reductions.h"

static bool conjugate(const tc_symmetry *a, const tc_symmetry *b, const tc_symmetry *group,
                      size_t order)
{
    for (size_t i = 0; i < order; i++) {
        const tc_symmetry left = tc_symmetry_compose(&group[i], a),
                          right = tc_symmetry_compose(b, &group[i]);
        if (memcmp(&left, &right, sizeof left) == 0)
            return true;
    }
    return false;
}

tc_status tc_find_classes(tc_conjugacy_classes *found, const tc_task *task, const tc_run *run)
{
    tc_symmetry group[TC_MAX_SYMMETRIES] = {0};
    *found = (tc_conjugacy_classes){.order = 1};
    if (task->up_to_symmetry)
        TC_TRY(tc_task_symmetries(group, &found->order, task, run));
    for (size_t i = 0; i < found->order; i++) {
        size_t c = 0;
        while (c < found->count && !conjugate(&group[i], &found->member[c], group, found->order))
            c++;
        if (c == found->count)
            found->member[found->count++] = group[i];
        found->size[c]++;
    }
    return TC_OK;
}

static tc_status find_classes(tc_conjugacy_classes *found, const tc_task *task, const tc_work *work)
{
    tc_work timed = *work;
    tc_work_begin(&timed);
    const tc_run run = tc_work_run(&timed);
    return tc_work_verdict(&timed, tc_find_classes(found, task, &run), task);
}

tc_task tc_fixed_by(const tc_task *task, const tc_conjugacy_classes *group, size_t class)
{
    tc_task fixed = *task;
    fixed.up_to_symmetry = false;
    fixed.rotations_only = fixed.keeps_axes = false;
    if (class > 0)
        fixed.symmetry[fixed.invariant++] = group->member[class];
    return fixed;
}

/* The sum is divided by the order g. Unless g has an inverse modulo M, it is taken modulo gM. */
static mpz_srcptr widen_modulus(mpz_t wide, mpz_srcptr modulus, size_t order)
{
    if (modulus)
        mpz_mul_ui(wide, modulus, mpz_gcd_ui(NULL, modulus, order) == 1 ? 1 : order);
    return modulus ? wide : NULL;
}

/* The value of an extreme needs only the identity. */
static size_t classes_needed(const tc_conjugacy_classes *group, const tc_task *task)
{
    return task->tally == TC_TALLY_MIN || task->tally == TC_TALLY_MAX ? 1 : group->count;
}

static bool applies(const tc_query *query)
{
    return query->task->up_to_symmetry;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_work *work)
{
    tc_conjugacy_classes group;
    TC_TRY(find_classes(&group, query->task, work));
    mpz_t wide;
    mpz_init(wide);
    tc_status status = TC_OK;
    for (size_t c = 0; status == TC_OK && c < classes_needed(&group, query->task); c++) {
        const tc_task fixed = tc_fixed_by(query->task, &group, c);
        const tc_query term = {.task = &fixed,
                               .modulus = widen_modulus(wide, query->modulus, group.order)};
        tc_plan part;
        status = tc_plan_best(&part, &term, work);
        if (status == TC_OK)
            tc_cost_add(cost, &part.cost);
    }
    mpz_clear(wide);
    return status;
}

/* The identity's tilings include all the others, so its extreme is that of the classes. */
static void add_class(mpz_ptr sums, const tc_integers *term, unsigned long size, bool is_identity,
                      tc_tally tally)
{
    const bool is_extreme = tc_tally_is_extreme(tally);
    if (is_extreme && is_identity) {
        mpz_set(sums + TC_EXTREME_BEST, term->values + TC_EXTREME_BEST);
        mpz_set(sums + TC_EXTREME_EXISTS, term->values + TC_EXTREME_EXISTS);
    }
    if (is_extreme && mpz_cmp(sums + TC_EXTREME_BEST, term->values + TC_EXTREME_BEST) != 0)
        return;
    for (size_t k = 0; k < (is_extreme ? 1 : term->length); k++)
        mpz_addmul_ui(sums + k, term->values + k, size);
}

static tc_status add_up(mpz_ptr sums, tc_integers *term, const tc_conjugacy_classes *group,
                        const tc_task *task, mpz_srcptr modulus, const tc_work *work)
{
    const size_t classes = classes_needed(group, task);
    for (size_t c = 0; c < classes; c++) {
        const tc_task fixed = tc_fixed_by(task, group, c);
        tc_work part =
            tc_work_part(work, (double)c / (double)classes, (double)(c + 1) / (double)classes);
        TC_TRY(tc_evaluate(term->values, &fixed, modulus, &part));
        add_class(sums, term, group->size[c], c == 0, task->tally);
    }
    const bool has_inverse = modulus && mpz_gcd_ui(NULL, modulus, group->order) == 1;
    for (size_t k = 0; k < (tc_tally_is_extreme(task->tally) ? 1 : term->length); k++) {
        while (has_inverse && !mpz_divisible_ui_p(sums + k, group->order))
            mpz_add(sums + k, sums + k, modulus);
        if (mpz_fdiv_q_ui(sums + k, sums + k, group->order) != 0)
            return tc_fail(work->error, TC_MISMATCH,
                           "the symmetric counts of %s do not sum to a multiple of the group's "
                           "order, so one was computed wrongly",
                           tc_task_name(task).text);
    }
    return TC_OK;
}

static tc_status count_classes(mpz_ptr values, const tc_query *query, tc_work *work)
{
    tc_conjugacy_classes group;
    TC_TRY(find_classes(&group, query->task, work));
    tc_integers term;
    TC_TRY(tc_integers_init(&term, tc_task_width(query->task), work->error));
    mpz_t wide;
    mpz_init(wide);
    const tc_status status = add_up(values, &term, &group, query->task,
                                    widen_modulus(wide, query->modulus, group.order), work);
    mpz_clear(wide);
    tc_integers_clear(&term);
    return status;
}

const tc_reduction tc_burnside_reduction = {.name = "Burnside's lemma",
                                            .supports = TC_COVERED | TC_WEIGHTS | TC_TALLIES |
                                                        TC_UP_TO_SYMMETRY,
                                            .applies = applies,
                                            .estimate = estimate,
                                            .count = count_classes};
