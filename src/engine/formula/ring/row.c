/* Counts a row in blocks of lengths. Each block takes as many primes as its last count needs, and
 * one shared CRT. */
#include "engine/formula/ring/row.h"

#include <math.h>

#include "arith/crt.h"
#include "arith/lanes.h"
#include "arith/montgomery.h"
#include "base/memory.h"

enum { MAX_WIDTH = 1 << 16, MAX_PRIMES = 1 << 24, BLOCK_RESIDUES = 1 << 20 };

typedef struct row_state {
    const tc_row *row;
    const tc_run *run;
    tc_prime_family family;
    tc_prime_source *source;
    double growth;
    size_t found; /* primes so far, in whole windows */
    uint64_t *primes, *roots, *residues;
    tc_integers values; /* a block's, and then the product of its primes */
} row_state;

/* F(n + 1) at a is at most x^n, where x - 1/x = a. So a count has at most n times this many bits,
 * with a margin far above the rounding of 2^15 terms. */
static double bits_per_column(uint64_t width)
{
    double sum = 0;
    for (uint64_t j = 1; j <= width / 2; j++)
        sum += asinh(cos((double)j * M_PI / (double)(width + 1)));
    return sum / M_LN2 * (1 + 1e-6);
}

static size_t primes_for(const row_state *state, uint64_t term)
{
    const double bits = state->growth * (double)tc_row_length(state->row, term);
    return tc_primes_for_bits(&state->family, (uint64_t)bits + 2);
}

static size_t round_up(size_t count, size_t unit)
{
    return (count + unit - 1) / unit * unit;
}

/* Even blocks, short enough that the first terms of one need most of its primes. */
static double block_terms(const tc_row *row, double primes)
{
    const double most =
        fmax(1, fmin(row->terms < 1024 ? 64 : TC_ROW_MAX_TERMS, BLOCK_RESIDUES / primes));
    return ceil((double)row->terms / ceil((double)row->terms / floor(most)));
}

static bool has_order(uint64_t form, uint64_t order, const tc_montgomery *ring)
{
    for (uint64_t rest = order, p = 2; rest > 1; p++) {
        p = p * p > rest ? rest : p;
        if (rest % p == 0 && tc_montgomery_pow(form, order / p, ring) == ring->one)
            return false;
        while (rest % p == 0)
            rest /= p;
    }
    return true;
}

/* w + 1/w for some w of the given order, which divides prime - 1. */
static uint64_t find_root(uint64_t prime, uint64_t order)
{
    const tc_montgomery ring = tc_montgomery_of(prime);
    for (uint64_t base = 2;; base++) {
        const uint64_t w =
            tc_montgomery_pow(tc_montgomery_enter(base, &ring), prime / order, &ring);
        if (has_order(w, order, &ring))
            return tc_montgomery_leave(tc_add_mod(w, tc_montgomery_pow(w, order - 1, &ring), prime),
                                       &ring);
    }
}

static tc_status find_primes(row_state *state, size_t count)
{
    const size_t per_window = state->family.per_window;
    for (; state->found < count; state->found += per_window) {
        TC_TRY(tc_primes_in_window(state->source, state->found / per_window, per_window,
                                   state->primes + state->found, state->run->error));
        for (size_t i = state->found; i < state->found + per_window; i++)
            state->roots[i] = find_root(state->primes[i], state->family.step);
    }
    return TC_OK;
}

/* For one prime, and all the terms of a block. */
static double kernel_seconds(double width, double terms, double last, tc_simd simd)
{
    static const double per_product[] = {1.6e-9, 6e-10, 3e-10};
    return terms * 1.5e-9 +
           floor(width / 2) * (2 * terms + 5 * log2(last + 2) + 10) * per_product[simd];
}

static tc_status find_residues(const row_state *state, const tc_row *block, size_t count,
                               double fraction)
{
    const tc_machine *machine = &state->run->machine;
    const tc_row_kernel *kernel = TC_KERNEL(machine->simd, &tc_row);
    const double each = kernel_seconds((double)block->width, (double)block->terms,
                                       (double)block->first, machine->simd);
    const size_t between_ticks =
        round_up((size_t)(0.02 / each) + 1, TC_ROW_MAX_LANES * (size_t)machine->threads);
    for (size_t start = 0; start < count; start += between_ticks) {
        const size_t end = count - start < between_ticks ? count : start + between_ticks;
        TC_OMP(parallel for num_threads(machine->threads) if (each * (double)(end - start) > 5e-4))
        for (size_t i = start; i < end; i += kernel->lanes)
            kernel->residues(state->residues + i * block->terms, block, state->primes + i,
                             state->roots + i);
        TC_TRY(tc_run_tick(state->run, fraction));
    }
    return TC_OK;
}

static tc_status count_blocks(row_state *state, tc_term_fn receive, void *context)
{
    const tc_row *row = state->row;
    const size_t most = state->values.length - 1;
    for (uint64_t done = 0; done < row->terms;) {
        const tc_row block = {row->width, tc_row_length(row, done), row->step,
                              row->terms - done < most ? row->terms - done : most};
        const size_t count = primes_for(state, done + block.terms - 1);
        /* A term's cost grows about as its length. */
        const double fraction =
            (double)done / (double)row->terms * ((double)row->first + (double)block.first + 1) /
            ((double)row->first + (double)tc_row_length(row, row->terms - 1) + 1);
        TC_TRY(find_primes(state, count));
        TC_TRY(find_residues(state, &block, count, fraction));
        TC_TRY(tc_crt(state->values.values, state->values.values + most, block.terms, state->primes,
                      state->residues, count, &state->run->machine, state->run->error));
        for (size_t i = 0; i < block.terms; i++)
            TC_TRY(receive(context, state->values.values + i));
        done += block.terms;
    }
    return TC_OK;
}

tc_status tc_row_count(const tc_row *row, const tc_run *run, tc_term_fn receive, void *context)
{
    row_state state = {.row = row,
                       .run = run,
                       .family = {TC_ROW_PRIME_BITS, 2 * (row->width + 1), 1},
                       .growth = bits_per_column(row->width)};
    const size_t needed = primes_for(&state, row->terms - 1);
    /* Whole vectors, so that a kernel's last lanes hold real primes too. */
    state.family.per_window =
        round_up(needed < 256 ? needed : 256, TC_KERNEL(run->machine.simd, &tc_row)->lanes);
    const size_t primes = round_up(needed, state.family.per_window);
    const size_t terms = (size_t)block_terms(row, (double)primes);
    state.primes = tc_alloc(primes, (2 + terms) * sizeof *state.primes);
    if (!state.primes)
        return tc_out_of_memory(run->error);
    state.roots = state.primes + primes;
    state.residues = state.roots + primes;
    tc_status status = tc_integers_init(&state.values, terms + 1, run->error);
    if (status == TC_OK)
        status = tc_prime_source_new(&state.source, &state.family, run->machine.simd, run->error);
    if (status == TC_OK) {
        status = count_blocks(&state, receive, context);
        tc_prime_source_free(state.source);
    }
    tc_integers_clear(&state.values);
    tc_free(state.primes);
    return status;
}

/* Of a block that ends at this length. */
static double block_seconds(const tc_row *row, double terms, double length,
                            const tc_machine *machine)
{
    const double width = (double)row->width,
                 primes = tc_row_bits(width, length) / TC_ROW_PRIME_BITS + 1;
    const double kernel = (primes + 4) * kernel_seconds(width, terms, length, machine->simd);
    return (kernel > 5e-4 ? kernel / machine->threads : kernel) +
           tc_crt_seconds(primes, terms, machine);
}

tc_cost tc_row_cost(const tc_row *row, const tc_machine *machine)
{
    const double last = (double)tc_row_length(row, row->terms - 1);
    const double primes = tc_row_bits((double)row->width, last) / TC_ROW_PRIME_BITS + 1;
    if (row->width < 2 || row->width > MAX_WIDTH || primes > MAX_PRIMES)
        return (tc_cost){.seconds = INFINITY, .bytes = INFINITY};
    const double terms = block_terms(row, primes), blocks = ceil((double)row->terms / terms);
    const double first = (double)row->first + (terms - 1) * (double)row->step;
    /* Simpson's rule. */
    const double mean = (block_seconds(row, terms, first, machine) +
                         4 * block_seconds(row, terms, (first + last) / 2, machine) +
                         block_seconds(row, terms, last, machine)) /
                        6;
    return (tc_cost){.seconds = 1e-5 + (primes + 4) * 4e-6 + blocks * mean,
                     .bytes = tc_crt_bytes(primes, terms) + 8 * primes * (terms + 1),
                     .vectorised = machine->simd != TC_SIMD_NONE};
}
