/* The count with all the norms of a part found together. */
#include "engine/formula/product/together.h"

#include "arith/crt.h"
#include "arith/multiply.h"
#include "base/memory.h"
#include "engine/formula/product/norms.h"
#include "engine/formula/product/tower.h"

/* In modular products: a thread's task, and the least work that pays for a team. */
#define TASK_PRODUCTS 4e6
#define TEAM_PRODUCTS 3e6
enum { TASKS_PER_TICK = 16 };

typedef struct counter {
    const tc_run *run;
    tc_prime_family family;
    uint64_t *primes; /* every part takes as many as it needs from the front */
    uint64_t *residues;
    tc_integers norms; /* of all the parts, the squared ones first */
    size_t next_squared, next_single;
    double work, work_done;
} counter;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* With a spare, which shows a wrong residue as a norm above its bound. */
static size_t primes_for(const counter *c, const tc_part *part)
{
    return tc_primes_for_bits(&c->family, part->bits) + 1;
}

static double work_of(const counter *c, const tc_part *part)
{
    return (double)primes_for(c, part) * tc_part_products(part, (double)tc_part_columns(part));
}

static tc_status find_primes(counter *c, size_t count)
{
    const tc_prime_family *family = &c->family;
    tc_prime_source *source = NULL;
    TC_TRY(tc_prime_source_new(&source, family, c->run->machine.simd, c->run->error));
    tc_status status = TC_OK;
    for (size_t first = 0; first < count && status == TC_OK; first += family->per_window) {
        status = tc_primes_in_window(source, first / family->per_window,
                                     smaller(family->per_window, count - first), c->primes + first,
                                     c->run->error);
        if (status == TC_OK)
            status = tc_run_tick(c->run, 0);
    }
    tc_prime_source_free(source);
    return status;
}

/* A part's table of residues, cut into tasks of `height` primes and `width` columns. */
typedef struct grid {
    const tc_part *part;
    size_t primes, height, width, across, tasks;
} grid;

static grid grid_of(const counter *c, const tc_part *part)
{
    grid cut = {.part = part, .primes = primes_for(c, part)};
    cut.width = smaller(tc_part_columns(part), 128 + (size_t)(TASK_PRODUCTS / 8 / part->degree));
    cut.height =
        8 + 8 * (size_t)(TASK_PRODUCTS / 8 / (tc_part_products(part, (double)cut.width) + 500));
    cut.across = (tc_part_columns(part) + cut.width - 1) / cut.width;
    cut.tasks = (cut.primes + cut.height - 1) / cut.height * cut.across;
    return cut;
}

static bool run_task(const counter *c, const grid *cut, size_t task)
{
    const size_t row = task / cut->across * cut->height, column = task % cut->across * cut->width;
    const size_t stride = tc_part_columns(cut->part);
    const tc_norms norms = {cut->part, column, smaller(cut->width, stride - column)};
    return tc_norms_modulo(c->residues + row * stride + column, stride, &norms, c->primes + row,
                           smaller(cut->height, cut->primes - row), c->run->machine.simd);
}

static tc_status find_residues(counter *c, const tc_part *part)
{
    const grid cut = grid_of(c, part);
    const unsigned threads = work_of(c, part) < TEAM_PRODUCTS ? 1 : c->run->machine.threads;
    for (size_t first = 0, end = 0; first < cut.tasks; first = end) {
        end = smaller(first + (size_t)TASKS_PER_TICK * threads, cut.tasks);
        bool done = true;
        TC_OMP(parallel for num_threads(threads) if (threads > 1) schedule(dynamic) reduction(&& : done))
        for (size_t task = first; task < end; task++)
            done = run_task(c, &cut, task) && done;
        if (!done)
            return tc_out_of_memory(c->run->error);
        c->work_done += work_of(c, part) * (double)(end - first) / (double)cut.tasks;
        TC_TRY(tc_run_tick(c->run, 0.7 * c->work_done / c->work));
    }
    return TC_OK;
}

/* Gives the integers their signs, and checks them against the bound. */
static tc_status rebuild_columns(mpz_ptr values, const counter *c, const tc_part *part)
{
    const size_t columns = tc_part_columns(part);
    mpz_ptr modulus = values + columns;
    TC_TRY(tc_crt(values, modulus, columns, c->primes, c->residues, primes_for(c, part),
                  &c->run->machine, c->run->error));
    for (mpz_ptr value = values; value < modulus; value++) {
        if (part->cosets && mpz_sizeinbase(value, 2) > part->bits)
            mpz_sub(value, value, modulus);
        if (mpz_sizeinbase(value, 2) > part->bits)
            return tc_fail(c->run->error, TC_MISMATCH,
                           "the spare modulus disagrees with the others, so a residue was computed "
                           "wrongly; run again on another machine");
    }
    return TC_OK;
}

static tc_status find_norms(counter *c, const tc_part *part)
{
    TC_TRY(find_residues(c, part));
    tc_integers found = {0};
    TC_TRY(tc_integers_init(&found, tc_part_columns(part) + 1, c->run->error));
    tc_status status = rebuild_columns(found.values, c, part);
    if (status == TC_OK && part->cosets)
        status =
            tc_tower_norm(found.values, found.values, part, c->run->machine.simd, c->run->error);
    for (size_t j = 0; j < part->norms && status == TC_OK; j++) {
        const size_t place = j < part->squared ? c->next_squared++ : c->next_single++;
        mpz_swap(c->norms.values + place, found.values + j);
    }
    tc_integers_clear(&found);
    return status;
}

static tc_status multiply_norms(mpz_t count, const counter *c)
{
    const tc_machine *machine = &c->run->machine;
    const size_t squared = c->next_squared, singles = c->next_single - squared;
    tc_multiply_all(count, c->norms.values + squared, singles, machine);
    if (!squared)
        return TC_OK;
    mpz_ptr root = c->norms.values + c->next_single;
    tc_multiply_all(root, c->norms.values, squared, machine);
    TC_TRY(tc_run_tick(c->run, 0.9));
    tc_multiply(root, root, root, machine->simd);
    tc_multiply(count, count, root, machine->simd);
    return TC_OK;
}

static uint64_t most_bits(const tc_parts *parts)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < parts->count; i++)
        bits = parts->items[i].bits > bits ? parts->items[i].bits : bits;
    return bits;
}

tc_status tc_count_together(mpz_t count, const tc_parts *parts, const tc_run *run)
{
    counter c = {.run = run, .family = tc_product_family(parts->order, most_bits(parts), 0)};
    size_t norms = 0, primes = 0, residues = 0;
    for (const tc_part *part = parts->items; part < parts->items + parts->count; part++) {
        const size_t own = primes_for(&c, part);
        norms += part->norms, c.next_single += part->squared, c.work += work_of(&c, part);
        primes = own > primes ? own : primes;
        const size_t table = own * tc_part_columns(part);
        residues = table > residues ? table : residues;
    }
    c.primes = tc_alloc(primes + residues, sizeof *c.primes);
    if (!c.primes)
        return tc_out_of_memory(run->error);
    c.residues = c.primes + primes;
    tc_status status = tc_integers_init(&c.norms, norms + 1, run->error);
    if (status == TC_OK)
        status = find_primes(&c, primes);
    for (size_t i = 0; i < parts->count && status == TC_OK; i++)
        status = find_norms(&c, parts->items + i);
    tc_free(c.primes);
    if (status == TC_OK)
        status = multiply_norms(count, &c);
    tc_integers_clear(&c.norms);
    return status;
}
