/* Tilings up to symmetry: the mean, over the group, of the tilings that each symmetry fixes. */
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

tc_task tc_fixed_by(const tc_task *task, const tc_conjugacy_classes *group, size_t class)
{
    tc_task fixed = *task;
    fixed.up_to_symmetry = false;
    fixed.rotations_only = fixed.keeps_axes = false;
    if (class > 0)
        fixed.symmetry[fixed.invariant++] = group->member[class];
    return fixed;
}

static bool applies(const tc_query *query)
{
    return query->task->up_to_symmetry;
}

/* Finds the classes that the query needs: for the value of an extreme, only the identity. The sum
 * is divided by the order g, so unless g has an inverse modulo M it is taken modulo gM. */
static tc_status begin(tc_conjugacy_classes *group, mpz_t modulus, const tc_query *query,
                       const tc_work *work)
{
    const tc_task *task = query->task;
    tc_work timed = *work;
    tc_work_begin(&timed);
    const tc_run run = tc_work_run(&timed);
    TC_TRY(tc_work_verdict(&timed, tc_find_classes(group, task, &run), task));
    if (tc_tally_is_value(task->tally))
        group->count = 1;
    if (query->modulus)
        mpz_mul_ui(modulus, query->modulus,
                   mpz_gcd_ui(NULL, query->modulus, group->order) == 1 ? 1 : group->order);
    return TC_OK;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_work *work)
{
    tc_conjugacy_classes group;
    TC_INTEGER(modulus);
    TC_TRY(begin(&group, modulus, query, work));
    for (size_t c = 0; c < group.count; c++) {
        const tc_task fixed = tc_fixed_by(query->task, &group, c);
        TC_TRY(tc_price_part(cost, &fixed, query->modulus ? modulus : NULL, work));
    }
    return TC_OK;
}

static tc_status count(mpz_ptr sums, const tc_query *query, tc_work *work)
{
    const tc_task *task = query->task;
    const bool is_extreme = tc_tally_is_extreme(task->tally);
    const size_t width = tc_task_width(task), counts = is_extreme ? 1 : width;
    tc_conjugacy_classes group;
    TC_INTEGER(modulus);
    TC_TRY(begin(&group, modulus, query, work));
    TC_TRY_INTEGERS(term, width, work->error);
    for (size_t c = 0; c < group.count; c++) {
        const tc_task fixed = tc_fixed_by(task, &group, c);
        tc_work part = tc_work_turn(work, c, group.count);
        /* The identity's tilings include all the others, so its extreme is that of the classes. */
        TC_TRY(tc_evaluate(c ? term.values : sums, &fixed, query->modulus ? modulus : NULL, &part));
        if (is_extreme && mpz_cmp(sums + TC_EXTREME_BEST, term.values + TC_EXTREME_BEST) != 0)
            continue;
        for (size_t k = 0; k < counts; k++)
            mpz_addmul_ui(sums + k, term.values + k, group.size[c]);
    }
    const bool has_inverse = query->modulus && mpz_cmp(modulus, query->modulus) == 0;
    for (size_t k = 0; k < counts; k++) {
        while (has_inverse && !mpz_divisible_ui_p(sums + k, group.order))
            mpz_add(sums + k, sums + k, modulus);
        if (mpz_fdiv_q_ui(sums + k, sums + k, group.order) != 0)
            return tc_fail(work->error, TC_MISMATCH,
                           "the symmetric counts of %s do not sum to a multiple of the group's "
                           "order, so one was computed wrongly",
                           tc_task_name(task).text);
    }
    return TC_OK;
}

const tc_reduction tc_burnside_reduction = {.name = "Burnside's lemma",
                                            .supports = TC_COVERED | TC_WEIGHTS | TC_TALLIES |
                                                        TC_UP_TO_SYMMETRY,
                                            .applies = applies,
                                            .estimate = estimate,
                                            .count = count};
