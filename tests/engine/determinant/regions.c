/* Random boards for the determinant engine's tests. */
#include "engine/determinant/regions.h"

#include "base/base.h"

const char *const surface_options[SURFACES] = {"", " --wrap cylinder", " --wrap torus",
                                               " --wrap mobius", " --wrap klein"};

static void maybe_transpose(tc_task *task, tc_random *random)
{
    if (tc_random_below(random, 2))
        return;
    test_transpose(task);
}

static bool has_cells(const tc_board *board)
{
    for (size_t cell = 0; cell < tc_board_volume(board); cell++)
        if (tc_board_cell(board, tc_board_point(board, cell)))
            return true;
    return false;
}

void random_small_region(tc_task *task, tc_random *random, unsigned surface, uint64_t side,
                         const char *options)
{
    /* Boards that fail on area or colours alone are mostly passed over. */
    for (;; tc_task_clear(task)) {
        const unsigned rows = (unsigned)test_between(random, 1, side);
        const unsigned cols = (unsigned)test_between(random, 1, side);
        test_task(task, "%ux%u%s %s", rows, cols, surface_options[surface], options);
        const unsigned holes = (unsigned)test_between(random, 0, 25);
        test_damage_board(task, random, holes, (unsigned)test_between(random, 0, 10));
        if (has_cells(&task->board) &&
            (!tc_task_is_impossible(task) || tc_random_below(random, 20) == 0))
            break;
    }
    maybe_transpose(task, random);
}

void random_pierced_region(tc_task *task, tc_random *random, unsigned surface, unsigned rows,
                           unsigned cols, unsigned pairs)
{
    test_task(task, "%ux%u%s", rows, cols, surface_options[surface]);
    test_damage_board(task, random, 0, 4);
    for (unsigned hole = 0; hole < 2 * pairs + rows * cols % 2;) {
        const size_t row = test_between(random, 1, rows - 2);
        const size_t col = test_between(random, 1, cols - 2);
        uint8_t *cell = &task->board.picture[col * rows + row];
        if (*cell && (row + col) % 2 == hole % 2)
            *cell = 0, hole++;
    }
    maybe_transpose(task, random);
}

void count_by(mpz_t count, const tc_engine *engine, const tc_task *task, tc_machine machine)
{
    tc_integers values;
    ck_assert_int_eq(test_run_engine(&values, engine, &(tc_query){.task = task}, machine), TC_OK);
    mpz_set(count, values.values);
    tc_integers_clear(&values);
}

tc_machine machine_for_round(unsigned round)
{
    const unsigned levels = (unsigned)tc_simd_available() + 1;
    return test_machine((tc_simd)(round % levels), round / levels % 8 == 7 ? 2 : 1);
}

tc_machine best_machine(void)
{
    return test_machine(tc_simd_available(), 1);
}
