/* Fault-free tilings from plain rectangle counts.
 *
 * Force faults along some of the long lines, which leaves strips of heights h1, h2, ...: at
 * length w there are A(w) = T(h1, w) T(h2, w) ... such tilings. Each is a row of blocks with no
 * cross fault, so A(x) = 1 / (1 - F(x)), and F(n) counts those with none. Inclusion-exclusion over
 * the forced lines does the rest, and only the heights matter, not their order. */
#include "reduce/reductions.h"
#include "reduce/strip/strip.h"

/* The partitions of this many would never be summed. */
enum { MAX_HEIGHT = 200 };

typedef struct summation {
    size_t length;
    mpz_srcptr modulus;
    mpz_ptr strips;   /* T(h, w) at (h - 1) * (length + 1) + w */
    mpz_ptr products; /* A(w) over the first d strips at d * (length + 1) + w */
    mpz_ptr blocks;   /* F(w) */
    mpz_ptr orders;   /* the signed number of ways to stack the first d strips */
    mpz_ptr total;
    double visited, partitions;
    tc_work work;
} summation;

static uint64_t length_of(const tc_task *task)
{
    return task->board.size[tc_board_longest_axis(&task->board)];
}

static uint64_t height_of(const tc_task *task)
{
    return task->board.size[1 - tc_board_longest_axis(&task->board)];
}

static bool applies(const tc_query *query)
{
    const tc_task *task = query->task;
    return task->fault_free && height_of(task) <= MAX_HEIGHT && length_of(task) < UINT32_MAX;
}

/* Hardy and Ramanujan's estimate. */
static double partitions_of(double n)
{
    return 1 + exp(2.565 * sqrt(n)) / (7.5 * n);
}

/* The plain rectangles of a height, with n for their length. It borrows the task's memory. */
static tc_strip strip_of(const tc_task *task, uint64_t height)
{
    tc_strip strip = {.task = *task, .axis = tc_board_longest_axis(&task->board), .growth = 1};
    strip.task.fault_free = 0;
    strip.task.board.size[strip.axis] = 0;
    strip.task.board.size[1 - strip.axis] = height;
    return strip;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_work *work)
{
    const tc_task *task = query->task;
    const uint64_t length = length_of(task), height = height_of(task);
    for (uint64_t h = 1; h <= height; h++) {
        const tc_strip strip = strip_of(task, h);
        tc_plan part;
        TC_TRY(tc_strip_plan_by_engines(&part, &strip, (tc_range){.last = length, .step = 1},
                                        query->modulus, work));
        tc_cost_add(cost, &part.cost);
    }
    const double limbs = 1 + cost->bits / 128, n = (double)length;
    cost->seconds += partitions_of((double)height) * n * n * (6e-9 + 2e-10 * pow(limbs, 1.6));
    cost->bytes += (2 * (double)height + 2) * (n + 1) * (32 + 8 * limbs);
    return TC_OK;
}

static void reduce(mpz_t value, const summation *sum)
{
    if (sum->modulus)
        mpz_mod(value, value, sum->modulus);
}

static tc_status add_partition(summation *sum, size_t depth)
{
    mpz_srcptr all = sum->products + depth * (sum->length + 1);
    mpz_ptr blocks = sum->blocks;
    for (size_t w = 1; w <= sum->length; w++) {
        mpz_set(blocks + w, all + w);
        for (size_t first = 1; first < w; first++)
            mpz_submul(blocks + w, blocks + first, all + w - first);
        reduce(blocks + w, sum);
        if (w % 64 == 1)
            TC_TRY(tc_work_tick(&sum->work, sum->visited / sum->partitions));
    }
    sum->visited++;
    mpz_addmul(sum->total, blocks + sum->length, sum->orders + depth);
    return TC_OK;
}

/* Stacks strips no higher than the last, `repeats` of which have that height already. */
static tc_status stack(summation *sum, size_t depth, size_t left, size_t last, size_t repeats)
{
    if (left == 0)
        return add_partition(sum, depth);
    const size_t row = sum->length + 1;
    mpz_ptr below = sum->products + depth * row, orders = sum->orders + depth;
    for (size_t h = left < last ? left : last; h > 0; h--) {
        mpz_srcptr strip = sum->strips + (h - 1) * row;
        for (size_t w = 1; w < row; w++) {
            mpz_mul(below + row + w, below + w, strip + w);
            reduce(below + row + w, sum);
        }
        const size_t alike = h == last ? repeats + 1 : 1;
        mpz_mul_si(orders + 1, orders, -(long)(depth + 1));
        mpz_divexact_ui(orders + 1, orders + 1, alike);
        TC_TRY(stack(sum, depth + 1, left - h, h, alike));
    }
    return TC_OK;
}

static tc_status count(mpz_ptr values, const tc_query *query, tc_work *work)
{
    const tc_task *task = query->task;
    const size_t height = height_of(task), length = length_of(task), row = length + 1;
    TC_TRY_INTEGERS(room, (2 * height + 2) * row + height + 1, work->error);
    summation sum = {.length = length,
                     .modulus = query->modulus,
                     .strips = room.values,
                     .products = room.values + height * row,
                     .blocks = room.values + (2 * height + 1) * row,
                     .orders = room.values + (2 * height + 2) * row,
                     .total = values,
                     .partitions = partitions_of((double)height),
                     .work = tc_work_part(work, 0.2, 1)};
    for (size_t h = 1; h <= height; h++) {
        const tc_strip strip = strip_of(task, h);
        const tc_work part = tc_work_turn(work, h - 1, 5 * height);
        TC_TRY(tc_strip_count_by_engines(sum.strips + (h - 1) * row, &strip,
                                         (tc_range){.last = length, .step = 1}, sum.modulus,
                                         &part));
    }
    for (size_t w = 0; w < row; w++)
        mpz_set_ui(sum.products + w, 1);
    mpz_set_si(sum.orders, -1);
    return stack(&sum, 0, height, height, 0);
}

const tc_reduction tc_fault_free_reduction = {.name = "inclusion-exclusion over the fault lines",
                                              .supports =
                                                  TC_OTHER_TILES | TC_UNLISTED | TC_FAULT_FREE,
                                              .applies = applies,
                                              .estimate = estimate,
                                              .count = count};
