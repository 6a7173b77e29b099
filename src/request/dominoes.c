/* The shortest way to a count: its task is written out, so nothing is parsed. */
#include "base/memory.h"
#include "reduce/reductions.h"

/* A small board is counted long before the system could be asked for its cores and free memory. */
enum { SMALL_SIDE = 64 };
static const tc_options for_small_boards = {.threads = 1, .memory = 32 << 20};

tc_status tc_count_dominoes(mpz_t count, uint64_t rows, uint64_t cols)
{
    const tc_task task = {.board.size = {rows, cols, 1}, .tiles = tc_plain_dominoes()};
    atomic_bool cancelled;
    tc_error error;
    const tc_options *options = rows < SMALL_SIDE && cols < SMALL_SIDE ? &for_small_boards : NULL;
    tc_work work = tc_work_start(options, tc_reductions, &cancelled, &error);
    TC_INTEGER(found);
    TC_TRY(tc_evaluate(found, &task, NULL, &work));
    mpz_swap(count, found);
    return TC_OK;
}
