/* The recurrence and generating function of a family, in the form that OEIS uses. */
#include <inttypes.h>

#include "arith/linear_recurrence.h"
#include "arith/modular.h"
#include "base/memory.h"
#include "problem/definition.h"
#include "reduce/reductions.h"
#include "reduce/strip.h"

/* The numerator starts with this many zeros. */
#define MAX_OFFSET ((uint64_t)1 << 20)

typedef struct subject {
    tc_task base;
    uint64_t *speeds;
    tc_board motif;
    tc_strip strip;
} subject;

/* Holes as written may coincide in the first board, so each is taken on its own. */
static tc_status take_holes(subject *it, const tc_problem *family, uint64_t n, tc_error *error)
{
    tc_board *board = &it->base.board;
    tc_free(board->holes);
    board->hole_count = tc_problem_hole_count(family);
    board->holes = tc_alloc(board->hole_count, sizeof *board->holes);
    it->speeds = tc_alloc_zero(board->hole_count, sizeof *it->speeds);
    if (!board->holes || !it->speeds)
        return tc_out_of_memory(error);
    it->strip.speeds = it->speeds;
    for (size_t i = 0; i < board->hole_count; i++) {
        for (unsigned axis = 0; axis < TC_AXES; axis++) {
            tc_linear place;
            if (!tc_quantity_is_linear(&place, &family->holes[i].at[axis], 0))
                return tc_fail(error, TC_INVALID,
                               "a recurrence needs holes that move evenly with n");
            const int64_t speed = place.slope;
            board->holes[i].at[axis] = (uint64_t)(place.constant + (tc_signed_wide)speed * n - 1);
            it->speeds[i] = axis == it->strip.axis ? (uint64_t)speed : it->speeds[i];
            if (speed < 0 || (uint64_t)speed > (axis == it->strip.axis ? it->strip.growth : 0))
                return tc_fail(error, TC_INVALID, "a hole leaves %.100s as n grows",
                               tc_problem_label(family));
        }
    }
    return TC_OK;
}

/* A short board leaves out the tiles that do not fit it, so they are taken from a long one. */
static tc_status take_tiles(subject *it, const tc_problem *family, uint64_t n, tc_error *error)
{
    tc_problem whole = *family;
    whole.condition_count = 0;
    tc_task far;
    TC_TRY(tc_strip_task(&far, &whole, n + MAX_OFFSET, error));
    const tc_tiles own = it->base.tiles;
    it->base.tiles = far.tiles;
    far.tiles = own;
    bool complete = true;
    for (const tc_tile_item *item = family->tiles.items;
         item != TC_END(family->tiles.items, family->tiles.count); item++)
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            complete &= item->size[axis].constant < MAX_OFFSET;
    tc_task_clear(&far);
    return complete ? TC_OK
                    : tc_fail(error, TC_LIMIT,
                              "a recurrence takes no tile of 2^20 cells or more in length");
}

/* The cells that --where keeps, over one period. */
static tc_status take_motif(subject *it, const tc_problem *family, uint64_t n, tc_error *error)
{
    uint64_t period = 1;
    for (size_t i = 0; i < family->condition_count && period; i++) {
        const uint64_t own = tc_expression_period(family->conditions[i], TC_VAR_R + it->strip.axis);
        period = own && period <= UINT16_MAX ? period / tc_gcd(period, own) * own : 0;
    }
    if (!period || family->hole_count)
        return tc_fail(error, TC_UNSUPPORTED, "%s, so no recurrence is proved",
                       period ? "--where is mixed with --hole"
                              : "--where is not proved to repeat along the strip");
    const tc_run run = tc_run_without_limits(error);
    TC_TRY(tc_problem_board(&it->motif, &(tc_point){{0}}, family, &(tc_bindings){{n + period}},
                            &(tc_budget){.run = &run}));
    it->motif.period = period;
    it->strip.motif = &it->motif;
    return TC_OK;
}

static tc_status take_family(subject *it, const tc_problem *family, uint64_t n, tc_error *error)
{
    if (tc_problem_modulus(family) || tc_problem_is_split(family))
        return tc_fail(error, TC_INVALID,
                       "a recurrence is of exact counts; leave out --mod and --by");
    if (family->entry && family->entry->is_root)
        return tc_fail(error, TC_INVALID, "%s is a root of counts, and has no recurrence",
                       family->entry->id);
    it->strip.base = &it->base;
    const bool is_strip = tc_problem_is_strip(family, 0, &it->strip.axis, &it->strip.growth);
    if (!is_strip && tc_lattice_is_staggered(family->board.lattice))
        return tc_fail(error, TC_UNSUPPORTED,
                       "on triangles or hexagons a recurrence is proved only for a whole "
                       "parallelogram at most 16 wide, such as 4xn, with no symmetry and nothing "
                       "that depends on a place or on n");
    if (!is_strip)
        return tc_fail(error, TC_INVALID,
                       "%.100s is not a strip; a recurrence needs exactly one side to grow with n, "
                       "as in 4xn, and no tile or weight that depends on n",
                       tc_problem_label(family));
    if (n > MAX_OFFSET)
        return tc_fail(error, TC_LIMIT,
                       "the first board is at n = %" PRIu64 ", and the limit is %" PRIu64, n,
                       MAX_OFFSET);
    TC_TRY(tc_strip_task(&it->base, family, n, error));
    TC_TRY(family->condition_count ? take_motif(it, family, n, error)
                                   : take_holes(it, family, n, error));
    return take_tiles(it, family, n, error);
}

static tc_status copy_integers(tc_integers *copy, mpz_srcptr values, size_t length, tc_error *error)
{
    TC_TRY(tc_integers_init(copy, length, error));
    for (size_t i = 0; i < length; i++)
        mpz_set(copy->values + i, values + i);
    return TC_OK;
}

/* The recurrence holds from term `known` on, and perhaps from earlier. */
static tc_status publish(tc_recurrence *result, const tc_integers *signature, mpz_srcptr terms,
                         size_t known, tc_error *error)
{
    /* A last coefficient of 0 only delays the start. */
    size_t order = signature->length;
    while (order > 0 && mpz_sgn(signature->values + order - 1) == 0)
        order--;
    TC_TRY(copy_integers(&result->signature, signature->values, order, error));
    TC_TRY(tc_integers_init(&result->denominator, order + 1, error));
    mpz_set_ui(result->denominator.values, 1);
    for (size_t i = 0; i < order; i++)
        mpz_neg(result->denominator.values + i + 1, signature->values + i);

    /* The numerator is what the recurrence leaves over. */
    mpz_t residual;
    mpz_init(residual);
    for (; known > 0; known--) {
        tc_recurrence_residual(residual, &result->signature, terms, known - 1);
        if (mpz_sgn(residual) != 0)
            break;
    }
    mpz_clear(residual);
    TC_TRY(tc_integers_init(&result->numerator, known ? result->offset + known : 1, error));
    for (size_t k = 0; k < known; k++)
        tc_recurrence_residual(result->numerator.values + result->offset + k, &result->signature,
                               terms, k);
    const size_t initial = known > order ? known : order;
    result->from = result->offset + initial;
    return copy_integers(&result->initial, terms, initial, error);
}

/* Puts an entry's conventional terms before, or in place of, those that were counted. */
static tc_status add_conventions(tc_integers *terms, size_t *known, tc_recurrence *result,
                                 const tc_entry *entry, tc_error *error)
{
    const size_t before = result->offset - entry->offset;
    size_t given = 0;
    while (tc_entry_convention(entry, entry->offset + given))
        given++;
    tc_integers all;
    TC_TRY(tc_integers_init(&all, before + terms->length, error));
    for (size_t k = 0; k < all.length; k++)
        if (k < given)
            gmp_sscanf(tc_entry_convention(entry, entry->offset + k), "%Zd", all.values + k);
        else if (k >= before)
            mpz_swap(all.values + k, terms->values + k - before);
    tc_integers_clear(terms);
    *terms = all;
    *known += given > before ? given : before;
    result->offset = entry->offset;
    return *known <= all.length
               ? TC_OK
               : tc_fail(error, TC_UNSUPPORTED,
                         "%s has too many conventional terms for a recurrence", entry->id);
}

static tc_status find(tc_recurrence *result, const tc_strip *strip, const tc_entry *entry,
                      const tc_work *work)
{
    tc_order_bound bound;
    TC_TRY(tc_strip_order_bound(&bound, strip, work));
    result->bound = bound.order;
    tc_integers signature, terms;
    tc_status status = tc_strip_recurrence(&signature, &terms, strip, &bound, NULL, work);
    size_t known = bound.from + signature.length;
    if (status == TC_OK && entry && entry->conventions)
        status = add_conventions(&terms, &known, result, entry, work->error);
    if (status == TC_OK)
        status = publish(result, &signature, terms.values, known, work->error);
    tc_integers_clear(&signature);
    tc_integers_clear(&terms);
    return status;
}

tc_status tc_recurrence_find(tc_recurrence **recurrence, const tc_problem *family,
                             const tc_options *options, tc_error *error)
{
    *recurrence = NULL;
    TC_TRY(tc_keys_check(family->keys, "recurrence", error));
    tc_recurrence *result = *recurrence = tc_alloc_zero(1, sizeof *result);
    if (!result)
        return tc_out_of_memory(error);
    tc_error scratch;
    atomic_bool cancelled;
    tc_work work = tc_work_start(options, tc_reductions, &cancelled, error ? error : &scratch);
    tc_work_begin(&work);
    result->offset = tc_problem_first_board(family);
    subject it = {0};
    tc_status status = take_family(&it, family, result->offset, error);
    if (status == TC_OK &&
        (status = find(result, &it.strip, family->entry, &work)) == TC_CANCELLED &&
        tc_work_verdict(&work, status, &it.base) == TC_LIMIT)
        status = tc_fail(error, TC_LIMIT, "the recurrence of %s takes longer than the limit of %s",
                         tc_problem_label(family), tc_show_seconds(work.time_limit).text);
    tc_task_clear(&it.base);
    tc_board_clear(&it.motif);
    tc_free(it.speeds);
    if (status != TC_OK) {
        tc_recurrence_free(result);
        *recurrence = NULL;
    }
    return status;
}

void tc_recurrence_free(tc_recurrence *recurrence)
{
    if (!recurrence)
        return;
    tc_integers_clear(&recurrence->signature);
    tc_integers_clear(&recurrence->initial);
    tc_integers_clear(&recurrence->numerator);
    tc_integers_clear(&recurrence->denominator);
    tc_free(recurrence);
}
