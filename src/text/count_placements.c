/* tc_count_placements(): a block on a plain board by arithmetic on sizes of any length, and all
 * else through the problem that the settings describe. */
#include "text/read/problem_reader.h"

/* Reads a text such as AxB or AxBxC, and sets how many sizes it has. That is 0 for any other text,
 * and the problem's reader then says what is wrong with it. */
static tc_status read_sizes(size_t *count, mpz_ptr sizes, const char *text, tc_error *error)
{
    tc_span parts[TC_AXES] = {[TC_LAYER] = tc_span_of("1")};
    *count = tc_span_split_sizes(parts, tc_span_of(text));
    tc_status status = *count == 2 || *count == TC_AXES ? TC_OK : TC_INVALID;
    for (unsigned axis = 0; status == TC_OK && axis < TC_AXES; axis++)
        status = tc_read_integer(sizes + axis, parts[axis], error);
    if (status != TC_INVALID)
        return status;
    *count = 0;
    return TC_OK;
}

/* Each orientation is met once for every turn that leaves the block as it is. */
static void count_block(mpz_t count, mpz_srcptr block, mpz_srcptr board, size_t turns)
{
    TC_INTEGER(product);
    TC_INTEGER(slack);
    unsigned long repeats = 0;
    mpz_set_ui(count, 0);
    for (size_t turn = 0; turn < turns; turn++) {
        bool same = true;
        mpz_set_ui(product, 1);
        for (unsigned axis = 0; axis < TC_AXES; axis++) {
            same &= !mpz_cmp(block + tc_axis_orders[turn][axis], block + axis);
            mpz_sub(slack, board + axis, block + tc_axis_orders[turn][axis]);
            if (mpz_sgn(slack) < 0)
                mpz_set_ui(product, 0);
            mpz_addmul(product, product, slack);
        }
        mpz_add(count, count, product);
        repeats += same;
    }
    mpz_divexact_ui(count, count, repeats);
}

static tc_status count_on_problem(mpz_t count, const tc_problem *problem, tc_error *error)
{
    const tc_tile_item *item = problem->tiles.items;
    if (tc_problem_is_family(problem))
        return tc_fail(error, TC_INVALID, "placements need one board, and %s is a family",
                       problem->label);
    if (!item ||
        (problem->is_settled ? problem->settled.count != 1
                             : problem->tiles.count != 1 || item->kind >= TC_TILES_POLYFORMS))
        return tc_fail(error, TC_INVALID,
                       "placements are of one tile; name one, such as L3 or 2x3");
    if (tc_item_is_limited(item))
        return tc_fail(error, TC_INVALID, "placements are of one piece; leave out the copies");
    TC_SCOPED(tc_task_clear) tc_task task = {0};
    TC_TRY(tc_only_task(&task, problem, error));
    return tc_task_count_positions(count, &task, error);
}

static tc_status count_exactly(mpz_t count, tc_settings settings, tc_error *error)
{
    enum { PLAIN = 1 << TC_KEY_BOARD | 1 << TC_KEY_TILES | 1 << TC_KEY_ORIENT | 1 << TC_KEY_MOD };
    const char **value = settings.value, *tile = value[TC_KEY_TILES];
    value[TC_KEY_MOD] = NULL;
    value[TC_KEY_TILES] = tile = tile ? tile : "domino";
    if (!value[TC_KEY_ORIENT])
        value[TC_KEY_ORIENT] = value[TC_KEY_GRAPH] ? "all" : "fixed";
    tc_orient orient;
    TC_TRY(tc_read_orient(&orient, value[TC_KEY_ORIENT], error));
    TC_TRY_INTEGERS(sizes, TC_AXES + TC_AXES, error);
    mpz_ptr block = sizes.values, board = sizes.values + TC_AXES;
    if (value[TC_KEY_BOARD] && !(settings.keys & ~(uint64_t)PLAIN)) {
        size_t own, axes;
        TC_TRY(read_sizes(&own, block, strcmp(tile, "domino") ? tile : "1x2", error));
        TC_TRY(read_sizes(&axes, board, value[TC_KEY_BOARD], error));
        if (own && own <= axes && mpz_sgn(block) && mpz_sgn(block + 1) && mpz_sgn(block + 2)) {
            count_block(count, block, board, tc_block_turns(orient, axes == TC_AXES));
            return TC_OK;
        }
    }
    tc_problem *problem;
    TC_TRY(tc_settings_build(&problem, &settings, NULL, error));
    const tc_status status = count_on_problem(count, problem, error);
    tc_problem_free(problem);
    return status;
}

tc_status tc_count_placements(mpz_t count, const tc_setting *settings, size_t length,
                              tc_error *error)
{
    tc_settings sorted;
    TC_TRY(tc_settings_sort(&sorted, settings, length, error));
    TC_TRY(tc_keys_check(sorted.keys, "placements", error));
    const char *written = sorted.value[TC_KEY_MOD];
    TC_INTEGER(modulus);
    TC_TRY(written ? tc_read_modulus(modulus, written, error) : TC_OK);
    TC_TRY(count_exactly(count, sorted, error));
    if (written)
        mpz_mod(count, count, modulus);
    return TC_OK;
}
