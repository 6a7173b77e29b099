/* What a piece is worth, in weight and scores, where that goes by its place. Nothing is tabulated:
 * the user's expressions are evaluated at each real placement. */
#include "base/memory.h"
#include "base/thresholds.h"
#include "problem/private.h"

static tc_status evaluate_at(mpz_t value, const tc_expression *expression, const tc_shape *shape,
                             tc_point offset, tc_budget *budget)
{
    tc_bindings at = shape->by_place->at;
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        at.value[TC_VAR_R + axis] += offset.at[axis];
    return tc_expression_value(value, expression, &at, budget);
}

tc_status tc_shape_weight(mpz_t weight, const tc_shape *shape, tc_point offset, tc_budget *budget)
{
    const tc_by_place *varying = shape->by_place;
    const size_t factors = varying ? varying->factor_count : 0;
    tc_status status = TC_OK;
    mpz_t factor;
    mpz_init(factor);
    if (factors)
        status = evaluate_at(weight, varying->factors[0], shape, offset, budget);
    else
        mpz_set_ui(weight, 1);
    for (size_t i = 1; i < factors && status == TC_OK; i++) {
        status = evaluate_at(factor, varying->factors[i], shape, offset, budget);
        mpz_mul(weight, weight, factor);
    }
    mpz_clear(factor);
    if (shape->weight)
        mpz_mul(weight, weight, shape->weight);
    if (factors && varying->is_levelled)
        mpz_set_ui(weight, mpz_sgn(weight) != 0);
    return status;
}

tc_status tc_shape_score(int32_t *score, const tc_shape *shape, size_t statistic, tc_point offset,
                         tc_budget *budget)
{
    const tc_expression *expression = shape->by_place ? shape->by_place->scores[statistic] : NULL;
    *score = shape->score[statistic];
    if (!expression)
        return TC_OK;
    mpz_t value;
    mpz_init(value);
    tc_status status = evaluate_at(value, expression, shape, offset, budget);
    if (status == TC_OK && mpz_cmpabs_ui(value, TC_MAX_SCORE) > 0)
        status = tc_fail(budget->run->error, TC_INVALID,
                         "%s is past the limit of 2^31-1 for one piece", expression->quoted);
    *score = status == TC_OK ? (int32_t)mpz_get_si(value) : 0;
    mpz_clear(value);
    return status;
}

tc_status tc_shape_worth(tc_worth *worth, const tc_shape *shape, size_t statistics, tc_point offset,
                         tc_budget *budget)
{
    TC_TRY(tc_shape_weight(worth->weight, shape, offset, budget));
    for (size_t i = 0; i < statistics; i++) {
        worth->score[i] = 0;
        if (mpz_sgn(worth->weight))
            TC_TRY(tc_shape_score(&worth->score[i], shape, i, offset, budget));
    }
    return TC_OK;
}

tc_domain tc_domain_of(const tc_expression *const *factors, size_t count, const tc_board *board)
{
    tc_domain domain = {.box.size = {1, 1, 1}, .repeats = {true, true, true}};
    uint64_t *size = domain.box.size;
    for (size_t i = 0; i < count; i++) {
        for (unsigned axis = 0; axis < TC_AXES; axis++) {
            const uint64_t period = tc_expression_period(factors[i], TC_VAR_R + axis);
            domain.repeats[axis] &= period != 0;
            if (!domain.repeats[axis])
                size[axis] = board->size[axis];
            else
                size[axis] = period % size[axis] ? period * size[axis] : period;
        }
        const bool is_large = tc_box_volume(size) > tc_threshold(TC_SMALL_PERIOD);
        for (unsigned axis = 0; is_large && axis < TC_AXES; axis++)
            if (size[axis] > 1 && size[axis] > board->size[axis]) {
                size[axis] = board->size[axis];
                domain.repeats[axis] = false;
            }
    }
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        size[axis] += !size[axis];
    return domain;
}

bool tc_domain_has(const tc_domain *domain, const tc_board *board, const tc_shape *shape,
                   tc_point offset)
{
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        if (!domain->repeats[axis] && board->join[axis] == TC_JOIN_NONE &&
            offset.at[axis] + shape->extent[axis] > board->size[axis])
            return false;
    return true;
}

typedef struct survey {
    const tc_task *task;
    tc_shape *shape;
    tc_budget *budget;
    tc_worth worth;
    bool has_doubts; /* an expression has no value at some place, where perhaps no piece can lie */
} survey;

/* Looks at a statistic, or with TC_MAX_STATISTICS at the weight, over its whole domain. That holds
 * every real placement, and of a longer strip too if it repeats. */
static tc_status survey_domain(survey *work, size_t statistic)
{
    tc_by_place *varying = work->shape->by_place;
    const tc_board *board = &work->task->board;
    const bool of_weight = statistic == TC_MAX_STATISTICS;
    const tc_domain domain = of_weight
                                 ? tc_domain_of(varying->factors, varying->factor_count, board)
                                 : tc_domain_of(&varying->scores[statistic], 1, board);
    const uint64_t places = tc_board_volume(&domain.box);
    if (places > TC_MAX_DRAWN_CELLS)
        return tc_fail(work->budget->run->error, TC_LIMIT,
                       "a weight or statistic would differ at over 2^28 places");
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        varying->period[axis] = domain.repeats[axis] ? varying->period[axis] : 0;
    for (size_t i = 0; i < places; i++) {
        const tc_point offset = tc_board_point(&domain.box, i);
        if (!tc_domain_has(&domain, board, work->shape, offset))
            continue;
        int32_t score = 0;
        const tc_status status =
            of_weight ? tc_shape_weight(work->worth.weight, work->shape, offset, work->budget)
                      : tc_shape_score(&score, work->shape, statistic, offset, work->budget);
        if (status == TC_INVALID) {
            work->has_doubts = true;
        } else if (status != TC_OK) {
            return status;
        } else if (of_weight) {
            varying->may_be_negative |= mpz_sgn(work->worth.weight) < 0;
        } else if (score < varying->least[statistic]) {
            varying->least[statistic] = score;
        } else if (score > varying->most[statistic]) {
            varying->most[statistic] = score;
        }
    }
    return TC_OK;
}

static tc_status check_placement(void *context, const tc_shape *shape, tc_point offset)
{
    survey *work = context;
    const tc_task *task = work->task;
    TC_TRY(tc_shape_worth(&work->worth, shape, task->statistics, offset, work->budget));
    if ((task->up_to_symmetry || task->invariant) && mpz_sgn(work->worth.weight) < 0)
        return tc_fail(work->budget->run->error, TC_INVALID,
                       "under a symmetry a weight is a number of colours, so none may be negative");
    return TC_OK;
}

static void join_periods(tc_by_place *varying, const tc_expression *expression)
{
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        varying->period[axis] = tc_joint_period(varying->period[axis],
                                                tc_expression_period(expression, TC_VAR_R + axis));
}

static tc_status survey_shape(survey *work, const tc_tile *tile)
{
    const tc_task *task = work->task;
    const tc_shape *shape = work->shape;
    tc_by_place *varying = shape->by_place;
    bool is_natural = !shape->weight || mpz_sgn(shape->weight) >= 0;
    for (size_t i = 0; varying && i < varying->factor_count; i++) {
        join_periods(varying, varying->factors[i]);
        is_natural &= tc_expression_is_natural(varying->factors[i]);
    }
    if (varying && !is_natural)
        TC_TRY(survey_domain(work, TC_MAX_STATISTICS));
    for (size_t i = 0; varying && i < task->statistics; i++)
        if (varying->scores[i]) {
            join_periods(varying, varying->scores[i]);
            TC_TRY(survey_domain(work, i));
        }
    const bool negative = varying ? varying->may_be_negative : !is_natural;
    if (!work->has_doubts && !(negative && (task->up_to_symmetry || task->invariant)))
        return TC_OK;
    return tc_each_placement(task, tile, shape, varying ? varying->period : (uint64_t[]){1, 1, 1},
                             work->budget, check_placement, work);
}

tc_status tc_shape_survey(tc_shape *shape, const tc_tile *tile, const tc_task *task,
                          tc_budget *budget)
{
    survey work = {.task = task, .shape = shape, .budget = budget};
    mpz_init(work.worth.weight);
    const tc_status status = survey_shape(&work, tile);
    mpz_clear(work.worth.weight);
    return status;
}

static tc_status refuse_colours(void *context, const tc_shape *shape, tc_point offset)
{
    survey *work = context;
    TC_TRY(tc_shape_weight(work->worth.weight, shape, offset, work->budget));
    if (mpz_cmp_ui(work->worth.weight, 1) <= 0)
        return TC_OK;
    return tc_fail(work->budget->run->error, TC_UNSUPPORTED,
                   "list draws no colours, so up to symmetry it takes only weights of 0 or 1");
}

tc_status tc_task_level_weights(tc_task *task, const tc_run *run)
{
    if (!tc_tiles_are_weighted(&task->tiles))
        return TC_OK;
    tc_budget budget = {.run = run};
    survey work = {.budget = &budget};
    tc_status status = TC_OK;
    mpz_init(work.worth.weight);
    task->tiles.source.problem = NULL;
    for (tc_tile *tile = task->tiles.tiles; tile < task->tiles.tiles + task->tiles.count; tile++)
        for (size_t s = 0; s < tile->shape_count && status == TC_OK; s++) {
            tc_shape *shape = &tile->shapes[s];
            if (task->up_to_symmetry)
                status = tc_each_placement(task, tile, shape, (uint64_t[]){0, 0, 0}, &budget,
                                           refuse_colours, &work);
            if (shape->weight)
                mpz_set_ui(shape->weight, mpz_sgn(shape->weight) != 0);
            if (shape->by_place)
                shape->by_place->is_levelled = true;
        }
    mpz_clear(work.worth.weight);
    return status;
}
