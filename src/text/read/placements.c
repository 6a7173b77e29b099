/* tc_count_placements(): a block on a plain board by arithmetic on sizes of any length, and all
 * else through the problem that the settings describe. */
#include "text/read/problem_reader.h"

typedef struct sizes {
    mpz_t along[TC_AXES];
    size_t count;
} sizes;

/* False unless the text is AxB or AxBxC; the problem's reader then says what is wrong with it. */
static bool read_sizes(sizes *found, const char *text)
{
    tc_span parts[TC_AXES];
    found->count = tc_span_split_sizes(parts, tc_span_of(text));
    bool valid = found->count == 2 || found->count == TC_AXES;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        mpz_init_set_ui(found->along[axis], 1);
        if (valid && axis < found->count)
            valid = tc_read_integer(found->along[axis], parts[axis], NULL) == TC_OK;
    }
    return valid;
}

static bool is_new_turn(const sizes *block, size_t turn)
{
    for (size_t earlier = 0; earlier < turn; earlier++) {
        bool same = true;
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            same &= !mpz_cmp(block->along[tc_axis_orders[turn][axis]],
                             block->along[tc_axis_orders[earlier][axis]]);
        if (same)
            return false;
    }
    return true;
}

static void count_block(mpz_t count, const sizes *block, const sizes *board, tc_orient orient)
{
    mpz_t product, slack;
    mpz_inits(product, slack, NULL);
    mpz_set_ui(count, 0);
    for (size_t turn = 0; turn < tc_block_turns(orient, board->count == TC_AXES); turn++) {
        mpz_set_ui(product, is_new_turn(block, turn));
        for (unsigned axis = 0; axis < TC_AXES; axis++) {
            mpz_sub(slack, board->along[axis], block->along[tc_axis_orders[turn][axis]]);
            if (mpz_sgn(slack) < 0)
                mpz_set_ui(product, 0);
            mpz_addmul(product, product, slack);
        }
        mpz_add(count, count, product);
    }
    mpz_clears(product, slack, NULL);
}

static bool try_plain_block(mpz_t count, const char *const *value, tc_orient orient)
{
    if (!value[TC_KEY_BOARD] || value[TC_KEY_PICTURE] || value[TC_KEY_REGION] ||
        value[TC_KEY_HOLE] || value[TC_KEY_WRAP] || value[TC_KEY_WHERE] || value[TC_KEY_LATTICE] ||
        value[TC_KEY_GRAPH] || value[TC_KEY_GRAPH_FORMAT] || value[TC_KEY_LAYERS] ||
        value[TC_KEY_EXACT_COVER])
        return false;
    sizes block, board;
    bool plain =
        read_sizes(&block, strcmp(value[TC_KEY_TILES], "domino") ? value[TC_KEY_TILES] : "1x2");
    plain &= read_sizes(&board, value[TC_KEY_BOARD]) && block.count <= board.count;
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        plain &= mpz_sgn(block.along[axis]) > 0;
    if (plain)
        count_block(count, &block, &board, orient);
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        mpz_clears(block.along[axis], board.along[axis], NULL);
    return plain;
}

static tc_status count_on_problem(mpz_t count, const tc_problem *problem, tc_error *error)
{
    if (tc_problem_is_family(problem))
        return tc_fail(error, TC_INVALID, "placements need one board, and %s is a family",
                       problem->label);
    const tc_tile_item *item = problem->tiles.items;
    if (!item ||
        (problem->is_settled ? problem->settled.count != 1
                             : problem->tiles.count != 1 || item->kind >= TC_TILES_POLYFORMS))
        return tc_fail(error, TC_INVALID,
                       "placements are of one tile; name one, such as L3 or 2x3");
    if (item->most.constant != TC_UNLIMITED)
        return tc_fail(error, TC_INVALID, "placements are of one piece; leave out the copies");
    tc_task task;
    TC_TRY(tc_only_task(&task, problem, error));
    const tc_status status = tc_task_count_positions(count, &task, error);
    tc_task_clear(&task);
    return status;
}

static tc_status count_exactly(mpz_t count, tc_settings settings, tc_error *error)
{
    const char **value = settings.value;
    tc_orient orient;
    value[TC_KEY_MOD] = NULL;
    value[TC_KEY_TILES] = value[TC_KEY_TILES] ? value[TC_KEY_TILES] : "domino";
    value[TC_KEY_ORIENT] = value[TC_KEY_ORIENT]  ? value[TC_KEY_ORIENT]
                           : value[TC_KEY_GRAPH] ? "all"
                                                 : "fixed";
    TC_TRY(tc_read_orient(&orient, value[TC_KEY_ORIENT], error));
    if (try_plain_block(count, value, orient))
        return TC_OK;
    tc_problem *problem;
    TC_TRY(tc_settings_build(&problem, &settings, error));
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
    mpz_t modulus;
    mpz_init(modulus);
    tc_status status = written ? tc_read_modulus(modulus, written, error) : TC_OK;
    if (status == TC_OK)
        status = count_exactly(count, sorted, error);
    if (status == TC_OK && written)
        mpz_mod(count, count, modulus);
    mpz_clear(modulus);
    return status;
}
