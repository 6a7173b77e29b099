/* Compiles moves to row additions, in an order that stays within the first-level cache. */
#include "engine/arrays/arrays.h"

/* This many bits span at most 256 rows of one grade, which is 16 KiB. */
enum { PLAIN_WINDOW_BITS = 8, GRADED_WINDOW_BITS = 10 };

/* A local mask is one side's part with the shared bits above it, and names a row of a band. */
typedef struct compiler {
    const tc_mask_format *format;
    unsigned side;
    uint64_t all;
    uint32_t *place; /* by local mask */
    uint8_t *grade;  /* likewise */
    tc_row_addition *additions;
    size_t next[TC_GRADES];
} compiler;

static uint64_t local_mask(const compiler *c, uint64_t mask)
{
    return tc_mask_side(c->format, c->side, mask) | tc_mask_shared(c->format, mask)
                                                        << c->format->side[c->side];
}

/* A band holds its blocks in the order of their shared parts. */
static void place_rows(const compiler *c, const tc_mask_vector *vector)
{
    size_t first_row[TC_GRADES] = {0};
    uint64_t local = 0;
    for (uint64_t shared = 0; shared <= tc_low_bits(c->format->shared); shared++) {
        for (uint64_t part = 0; part <= tc_low_bits(c->format->side[c->side]); part++, local++) {
            const int grade = tc_mask_grade(c->format, local);
            c->grade[local] = (uint8_t)grade;
            c->place[local] = (uint32_t)tc_scratch_place(first_row[grade] + vector->rank[part]);
        }
        const int shared_grade = tc_mask_grade(c->format, shared);
        for (int grade = 0; grade < TC_GRADES; grade++)
            first_row[grade] += TC_LANES * tc_mask_patches(vector, c->side, grade - shared_grade);
    }
}

/* Counts up through the subsets of `set`, and back to 0. */
static uint64_t next_subset(uint64_t subset, uint64_t set)
{
    return (subset - set) & set;
}

static void emit_move(compiler *c, const tc_mask_move *move, uint64_t window, uint64_t outside)
{
    const uint64_t bits = local_mask(c, move->bits), fixed = outside | local_mask(c, move->from);
    uint64_t inside = 0;
    do {
        const uint64_t from = fixed | inside;
        const size_t at = c->next[c->grade[from]]++;
        if (c->additions)
            c->additions[at] = (tc_row_addition){c->place[from ^ bits], c->place[from]};
        inside = next_subset(inside, window & ~bits);
    } while (inside);
}

/* Takes as many moves as one window of bits holds, and returns their number. */
static size_t fill_window(const compiler *c, uint64_t *window, const tc_mask_move *moves,
                          size_t count)
{
    const int most = c->format->graded ? GRADED_WINDOW_BITS : PLAIN_WINDOW_BITS;
    size_t taken = 0;
    *window = 0;
    while (taken < count &&
           __builtin_popcountll(*window | local_mask(c, moves[taken].bits)) <= most)
        *window |= local_mask(c, moves[taken++].bits);
    while (*window != c->all && __builtin_popcountll(*window) < most)
        *window |= *window + 1;
    return taken;
}

/* Only counts, while there is nowhere to write. */
static void emit_moves(compiler *c, const tc_mask_move *moves, size_t count)
{
    for (size_t first = 0; first < count;) {
        uint64_t window, outside = 0;
        const size_t end = first + fill_window(c, &window, moves + first, count - first);
        do {
            for (size_t i = first; i < end; i++)
                emit_move(c, moves + i, window, outside);
            outside = next_subset(outside, c->all & ~window);
        } while (outside);
        first = end;
    }
}

tc_status tc_mask_program_compile(tc_mask_program *program, const tc_mask_vector *vector,
                                  const tc_mask_move *moves, size_t count)
{
    const tc_mask_format *format = vector->format;
    tc_budget *budget = vector->budget;
    compiler c = {format, vector->side, tc_low_bits(format->side[vector->side] + format->shared)};
    TC_TRY_RESERVE(budget, c.place, c.all + 1);
    TC_TRY_RESERVE(budget, c.grade, c.all + 1);
    place_rows(&c, vector);
    emit_moves(&c, moves, count);
    for (int grade = 0; grade < TC_GRADES; grade++)
        program->start[grade + 1] = program->start[grade] + c.next[grade];
    memcpy(c.next, program->start, sizeof c.next);
    TC_TRY_RESERVE(budget, program->additions, program->start[TC_GRADES]);
    c.additions = program->additions;
    emit_moves(&c, moves, count);
    tc_budget_free(budget, c.place);
    tc_budget_free(budget, c.grade);
    return TC_OK;
}
