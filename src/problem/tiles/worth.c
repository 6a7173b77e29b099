/* What a piece is worth, in weight and scores, where that goes by its place. Nothing is tabulated:
 * the user's expressions are evaluated at each real placement. */
#include "problem/private.h"

void tc_worth_clear(tc_worth *worth)
{
    mpz_clear(worth->weight);
}

tc_status tc_shape_scale(tc_shape *shape, mpz_srcptr factor, tc_arena *arena, tc_error *error)
{
    TC_INTEGER(product);
    if (shape->weight)
        mpz_mul(product, shape->weight, factor);
    mpz_srcptr weight = shape->weight ? product : factor;
    const bool is_one = mpz_cmp_ui(weight, 1) == 0;
    shape->weight = is_one ? NULL : tc_arena_integer(arena, weight);
    return is_one || shape->weight ? TC_OK : tc_out_of_memory(error);
}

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
    if (!varying || !varying->factor_count) {
        mpz_set(weight, tc_weight_or_one(shape));
        return TC_OK;
    }
    TC_TRY(evaluate_at(weight, varying->factors[0], shape, offset, budget));
    TC_INTEGER(factor);
    for (size_t i = 1; i < varying->factor_count; i++) {
        TC_TRY(evaluate_at(factor, varying->factors[i], shape, offset, budget));
        mpz_mul(weight, weight, factor);
    }
    if (shape->weight)
        mpz_mul(weight, weight, shape->weight);
    if (varying->is_levelled)
        mpz_set_ui(weight, mpz_sgn(weight) != 0);
    return TC_OK;
}

tc_status tc_shape_score(int32_t *score, const tc_shape *shape, size_t statistic, tc_point offset,
                         tc_budget *budget)
{
    const tc_expression *expression = shape->by_place ? shape->by_place->scores[statistic] : NULL;
    *score = shape->score[statistic];
    if (!expression)
        return TC_OK;
    TC_INTEGER(value);
    TC_TRY(evaluate_at(value, expression, shape, offset, budget));
    if (mpz_cmpabs_ui(value, TC_MAX_SCORE) > 0)
        return tc_fail(budget->run->error, TC_INVALID,
                       "%s is past the limit of 2^31-1 for one piece", expression->quoted);
    *score = (int32_t)mpz_get_si(value);
    return TC_OK;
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

/* ---- Before a count ---- */

typedef struct survey {
    const tc_task *task;
    const tc_shape *shape;
    tc_budget *budget;
    tc_worth *worth;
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
            of_weight ? tc_shape_weight(work->worth->weight, work->shape, offset, work->budget)
                      : tc_shape_score(&score, work->shape, statistic, offset, work->budget);
        if (status == TC_INVALID)
            work->has_doubts = true;
        else if (status != TC_OK)
            return status;
        else if (of_weight)
            varying->may_be_negative |= mpz_sgn(work->worth->weight) < 0;
        else if (score < varying->least[statistic])
            varying->least[statistic] = score;
        else if (score > varying->most[statistic])
            varying->most[statistic] = score;
    }
    return TC_OK;
}

static tc_status check_placement(void *context, tc_point offset)
{
    const survey *work = context;
    const tc_task *task = work->task;
    TC_TRY(tc_shape_worth(work->worth, work->shape, task->statistics, offset, work->budget));
    if ((task->up_to_symmetry || task->invariant) && mpz_sgn(work->worth->weight) < 0)
        return tc_fail(work->budget->run->error, TC_INVALID,
                       "under a symmetry a weight is a number of colours, so none may be negative");
    return TC_OK;
}

tc_status tc_shape_survey(const tc_shape *shape, size_t area, const tc_task *task,
                          tc_budget *budget)
{
    TC_SCOPED(tc_worth_clear) tc_worth worth = {0};
    mpz_init(worth.weight);
    survey work = {task, shape, budget, &worth};
    const tc_by_place *varying = shape->by_place;
    bool is_natural = mpz_sgn(tc_weight_or_one(shape)) >= 0;
    for (size_t i = 0; varying && i < varying->factor_count; i++)
        is_natural &= tc_expression_is_natural(varying->factors[i]);
    if (varying && !is_natural)
        TC_TRY(survey_domain(&work, TC_MAX_STATISTICS));
    for (size_t i = 0; varying && i < task->statistics; i++)
        if (varying->scores[i])
            TC_TRY(survey_domain(&work, i));
    const bool negative = varying ? varying->may_be_negative : !is_natural;
    if (!work.has_doubts && !(negative && (task->up_to_symmetry || task->invariant)))
        return TC_OK;
    const uint64_t *period = varying ? varying->period : (uint64_t[]){1, 1, 1};
    return tc_each_offset(&task->board, shape, area, period, budget, check_placement, &work);
}

static tc_status refuse_colours(void *context, tc_point offset)
{
    const survey *work = context;
    TC_INTEGER(weight);
    TC_TRY(tc_shape_weight(weight, work->shape, offset, work->budget));
    if (mpz_cmp_ui(weight, 1) <= 0)
        return TC_OK;
    return tc_fail(work->budget->run->error, TC_UNSUPPORTED,
                   "list draws no colours, so up to symmetry it takes only weights of 0 or 1");
}

tc_status tc_task_level_weights(tc_task *task, const tc_run *run)
{
    if (!(tc_task_features(task) & TC_WEIGHTS))
        return TC_OK;
    TC_SCOPED(tc_tiles_clear) tc_tiles weighted = task->tiles;
    TC_TRY(tc_tiles_copy(&task->tiles, &weighted, run->error));
    tc_budget budget = {.run = run};
    for (tc_tile *tile = task->tiles.tiles; tile < task->tiles.tiles + task->tiles.count; tile++)
        for (tc_shape *shape = tile->shapes; shape < tile->shapes + tile->shape_count; shape++) {
            if (task->up_to_symmetry)
                TC_TRY(tc_each_offset(&task->board, shape, tile->area, (uint64_t[]){0, 0, 0},
                                      &budget, refuse_colours, &(survey){task, shape, &budget}));
            if (shape->weight && mpz_sgn(shape->weight))
                shape->weight = NULL;
            if (shape->by_place)
                shape->by_place->is_levelled = true;
        }
    return TC_OK;
}
