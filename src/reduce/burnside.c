/* Tilings up to symmetry: the mean, over the group, of the tilings that each symmetry fixes. */
#include <string.h>

#include "base/memory.h"
#include "plan/plan.h"
#include "reduce/reductions.h"

/* Conjugate symmetries fix equally many tilings, so one of each class is counted. */
typedef struct classes {
    size_t order, count;
    tc_symmetry member[TC_MAX_SYMMETRIES]; /* the identity first */
    unsigned long size[TC_MAX_SYMMETRIES];
} classes;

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

static tc_status find_classes(classes *found, const tc_task *task, const tc_work *work)
{
    tc_symmetry group[TC_MAX_SYMMETRIES];
    *found = (classes){0};
    tc_work timed = *work;
    tc_work_begin(&timed);
    const tc_run run = tc_work_run(&timed);
    TC_TRY(tc_work_verdict(&timed, tc_task_symmetries(group, &found->order, task, &run), task));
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

/* Borrows the memory of `task`. */
static tc_task fixed_by(const tc_task *task, const classes *group, size_t c)
{
    tc_task fixed = *task;
    fixed.up_to_symmetry = false;
    fixed.rotations_only = fixed.keeps_axes = false;
    if (c > 0)
        fixed.symmetry[fixed.invariant++] = group->member[c];
    return fixed;
}

/* The sum is divided by the order g, so under a modulus M it is taken modulo gM. */
static mpz_srcptr widen_modulus(mpz_t wide, mpz_srcptr modulus, size_t order)
{
    if (modulus)
        mpz_mul_ui(wide, modulus, order);
    return modulus ? wide : NULL;
}

static bool applies(const tc_query *query)
{
    return query->task->up_to_symmetry;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_work *work)
{
    classes group;
    TC_TRY(find_classes(&group, query->task, work));
    mpz_t wide;
    mpz_init(wide);
    tc_status status = TC_OK;
    for (size_t c = 0; status == TC_OK && c < group.count; c++) {
        const tc_task fixed = fixed_by(query->task, &group, c);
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

static tc_status add_up(mpz_ptr sums, tc_integers *term, const classes *group, const tc_task *task,
                        mpz_srcptr modulus, const tc_work *work)
{
    for (size_t c = 0; c < group->count; c++) {
        const tc_task fixed = fixed_by(task, group, c);
        tc_work part = tc_work_part(work, (double)c / (double)group->count,
                                    (double)(c + 1) / (double)group->count);
        TC_TRY(tc_evaluate(term->values, &fixed, modulus, &part));
        for (size_t k = 0; k < term->length; k++)
            mpz_addmul_ui(sums + k, term->values + k, group->size[c]);
    }
    for (size_t k = 0; k < term->length; k++)
        if (mpz_fdiv_q_ui(sums + k, sums + k, group->order) != 0)
            return tc_fail(work->error, TC_MISMATCH,
                           "the symmetric counts of %s do not sum to a multiple of the group's "
                           "order, so one was computed wrongly",
                           tc_task_name(task).text);
    return TC_OK;
}

static tc_status count_classes(mpz_ptr values, const tc_query *query, tc_work *work)
{
    classes group;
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
                                            .supports = TC_COVERED | TC_WEIGHTS | TC_SPLIT |
                                                        TC_SCORES | TC_TOTAL | TC_UP_TO_SYMMETRY,
                                            .applies = applies,
                                            .estimate = estimate,
                                            .count = count_classes};
