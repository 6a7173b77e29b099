/* What the parts of the array sweep share. arrays.c gives the idea. */
#ifndef TC_ARRAYS_ARRAYS_H
#define TC_ARRAYS_ARRAYS_H

#include "base/snapshot.h"
#include "engine/engine.h"

/* ---- vector.c: natural numbers, or residues, that are indexed by bit masks ----
 *
 * A mask has three parts, from the low end: side 0, a few shared bits, and side 1. The masks with
 * one shared part and one grade on each side form a block: a matrix indexed by the two sides,
 * padded with zeros and stored as 8 x 8 patches. Work on one side and the shared bits treats all
 * values of the other side alike, so those fill the vector lanes. */

enum {
    TC_LANES = 8,
    TC_PATCH_WORDS = TC_LANES * TC_LANES,
    TC_MAX_SHARED_BITS = 6,
    TC_MAX_PASS_BITS = 24, /* a side with the shared bits */
    TC_GRADES = TC_MAX_PASS_BITS + 1
};

/* What the vectors of one sweep have in common. */
typedef struct tc_mask_format {
    unsigned side[2], shared; /* bits */
    bool graded; /* a mask's grade is its popcount, and a vector holds one grade; else it is 0 */
    unsigned limb_bits; /* of exact entries: from 32 to 63 */
    uint64_t modulus;   /* from 1 to 2^63, or 0 for exact entries */
} tc_mask_format;

static inline uint64_t tc_low_bits(unsigned count)
{
    return ((uint64_t)1 << count) - 1;
}

static inline int tc_mask_grade(const tc_mask_format *format, uint64_t mask)
{
    return format->graded ? __builtin_popcountll(mask) : 0;
}

static inline uint64_t tc_mask_side(const tc_mask_format *format, unsigned side, uint64_t mask)
{
    return side ? mask >> (format->side[0] + format->shared) : mask & tc_low_bits(format->side[0]);
}

static inline uint64_t tc_mask_shared(const tc_mask_format *format, uint64_t mask)
{
    return mask >> format->side[0] & tc_low_bits(format->shared);
}

static inline unsigned tc_mask_wider_side(const tc_mask_format *format)
{
    return format->side[1] > format->side[0];
}

/* In words: where a block starts, and how far apart its patches are along each side. */
typedef struct tc_mask_block {
    size_t start, stride[2];
} tc_mask_block;

/* Limb i of every entry lies in plane i. */
typedef struct tc_mask_vector {
    const tc_mask_format *format;
    tc_budget *budget; /* owns its memory; the meter is in words */
    int grade;         /* of every mask; no mask need have it */
    unsigned side;     /* patches have their rows along it, so the next pass works on it */
    size_t patches[2][TC_GRADES]; /* along each side, by that side's grade */
    uint32_t *rank;               /* of a side's part, among the parts of its grade */
    tc_mask_block *blocks;        /* by the shared part, and then the grade of side 0 */
    size_t words, limbs;
    uint64_t **planes; /* a plane past the limbs is zero, or NULL */
    uint64_t *scratch; /* for the passes */
} tc_mask_vector;

static inline size_t tc_mask_patches(const tc_mask_vector *vector, unsigned side, int grade)
{
    return grade >= 0 && grade < TC_GRADES ? vector->patches[side][grade] : 0;
}

/* With no limbs yet, which reads as zero. */
tc_status tc_mask_vector_init(tc_mask_vector *vector, const tc_mask_format *format, int grade,
                              tc_budget *budget);

/* Makes sure of a plane past the limbs. It takes no real memory until it is written. */
tc_status tc_mask_vector_reserve_limb(tc_mask_vector *vector);

/* Makes that plane the top limb. */
tc_status tc_mask_vector_add_limb(tc_mask_vector *vector);

/* Where the entry of a mask lies in each plane. The mask must have the vector's grade. */
size_t tc_mask_place(const tc_mask_vector *vector, uint64_t mask);

void tc_mask_vector_get(mpz_t entry, const tc_mask_vector *vector, uint64_t mask);

/* Keeps the masks that have `value` at `tested`, and flips their bits at `flipped`: either some of
 * the tested bits, or else every bit with none tested. */
typedef struct tc_mask_map {
    uint64_t tested, value, flipped;
} tc_mask_map;

/* Starts `image`. If that is the vector itself, it needs only one more plane meanwhile. */
tc_status tc_mask_vector_map(tc_mask_vector *image, const tc_mask_vector *vector, tc_mask_map map);

/* ---- program.c: commuting moves on one side, compiled to additions of rows ---- */

/* Adds the entry of each mask that has `from` at `bits` to that of the mask with `bits` flipped.
 * It keeps the grade. */
typedef struct tc_mask_move {
    uint64_t bits, from;
} tc_mask_move;

/* Where a band's row lies in scratch, in words. The gaps keep rows that are a power of two apart
 * out of each other's cache sets. */
static inline size_t tc_scratch_place(size_t row)
{
    return (row + row / 64) * TC_LANES;
}

typedef struct tc_row_addition {
    uint32_t to, from; /* places in scratch */
} tc_row_addition;

/* One list for each grade of the side with the shared bits. It suits a vector of any grade. */
typedef struct tc_mask_program {
    tc_row_addition *additions;
    size_t start[TC_GRADES + 1];
} tc_mask_program;

/* The moves touch only the vector's side and the shared bits, and neighbours in the list should
 * touch nearby bits. It replaces what the program held; a zeroed program holds nothing. */
tc_status tc_mask_program_compile(tc_mask_program *program, const tc_mask_vector *vector,
                                  const tc_mask_move *moves, size_t count);

/* ---- pass.c, and its kernels band*.c ---- */

/* Runs the programs, up to a NULL, and turns to the other side. Without a modulus they may
 * together sum at most 2^(64 - limb_bits) old entries into a new one. */
tc_status tc_mask_vector_pass(tc_mask_vector *vector, const tc_mask_program *const *programs);

/* The kernel looks this many patches ahead. */
enum { TC_PATCHES_AHEAD = 4 };

/* One line of patches along the side being worked on: it is copied to scratch rows, added there,
 * and written back with each patch transposed. */
typedef struct tc_band {
    const tc_mask_vector *vector;
    const tc_mask_program *const *programs;
    int grade;               /* of that side with the shared bits */
    const uint64_t *patches; /* their places; then as many of the next band, and TC_PATCHES_AHEAD */
    size_t count;
    uint64_t *rows, *carries; /* scratch */
} tc_band;

/* Each returns whether it carried into the plane past the limbs. */
bool tc_band_run_portable(const tc_band *band);
bool tc_band_run_avx2(const tc_band *band);
bool tc_band_run_avx512(const tc_band *band);

/* ---- dot.c ---- */

/* The two may be one vector; if not, `left` may be turned to its other side. The product is not
 * reduced. */
tc_status tc_mask_vector_dot(mpz_t product, tc_mask_vector *left, const tc_mask_vector *right);

/* ---- columns.c: a board as a line of columns, each a few dozen sites ---- */

/* A column of a box is a slice: site i lies at (i % width, i / width). A flat board has width 1. */
typedef struct tc_board_columns {
    const tc_board *board;
    unsigned along, narrow, wide; /* the axes */
    uint64_t length, width;
    double sites; /* past 63, only estimates may use the columns */
    double cells;
    bool monomers, full;
} tc_board_columns;

/* Masks of sites. */
typedef struct tc_column {
    uint64_t present;
    uint64_t joins_next;   /* a domino may cover sites i and i + 1 */
    uint64_t joins_across; /* or sites i and i + width */
    uint64_t walled[2];    /* from the column before, and from the one after */
} tc_column;

/* TC_UNSUPPORTED unless the query is a plain count of dominoes, with monomers or without,
 * on a board with no joined edges. */
tc_status tc_columns_init(tc_board_columns *columns, const tc_query *query, tc_error *error);

tc_column tc_column_at(const tc_board_columns *columns, uint64_t index);

/* Whether the board is surely the same from either end; a very long one is not examined. */
bool tc_columns_are_mirrored(const tc_board_columns *columns);

/* ---- route.c: the ways to run a query, and what each costs ---- */

typedef enum tc_array_scheme {
    TC_ARRAY_WHOLE,    /* from end to end */
    TC_ARRAY_MIRRORED, /* to the middle, which stands for both halves */
    TC_ARRAY_MEETING   /* from both ends to the middle */
} tc_array_scheme;

typedef struct tc_array_route {
    tc_board_columns columns;
    tc_mask_format format; /* but for the modulus */
    bool too_wide;         /* for any memory; then only the cost means anything */
    tc_array_scheme scheme;
    bool modular;   /* on residues of one word, not on limbs */
    unsigned depth; /* columns in one pass */
    double words;   /* predicted, over all passes of one count */
    tc_cost cost;
} tc_array_route;

/* Of the routes that fit, one that has left a snapshot or else the quickest; or the leanest. */
tc_status tc_array_route_choose(tc_array_route *route, const tc_query *query, const tc_run *run);

tc_status tc_array_open_snapshot(tc_snapshot *snapshot, const tc_array_route *route,
                                 const tc_run *run);

/* The primes for the route by residues, and a proved bound on the count. */
tc_factor tc_array_factor(const tc_board_columns *columns);

/* ---- sweep.c: carries a vector across the columns, from either end ---- */

typedef struct tc_column_sweep {
    const tc_array_route *route; /* NULL until it starts */
    bool backward;
    uint64_t first_cut; /* the mask of the first cut, which no domino crosses */
    uint64_t done[2];   /* columns, on each side */
    uint64_t entered;   /* columns whose holes and walls have been applied */
    tc_mask_vector vector;
    tc_column compiled[2][2]; /* by side, and the parity of the column */
    tc_mask_program programs[2][2];
} tc_column_sweep;

tc_status tc_column_sweep_init(tc_column_sweep *sweep, const tc_array_route *route, bool backward,
                               tc_budget *budget);

/* One pass towards `goal` columns, which are done once both sides have done them. */
tc_status tc_column_sweep_pass(tc_column_sweep *sweep, uint64_t goal);

/* Drops the states in which a domino crosses a wall ahead. */
tc_status tc_column_sweep_heed_walls(tc_column_sweep *sweep);

/* The tilings of the columns done, with nothing sticking out. */
void tc_column_sweep_get_closed(mpz_t count, const tc_column_sweep *sweep);

/* A snapshot holds two sweeps, started or not. Resuming moves a new sweep to where the next one in
 * the snapshot stood, unless that is past `latest`. */
void tc_column_sweep_save(const tc_column_sweep *sweep, tc_snapshot *snapshot);
tc_status tc_column_sweep_resume(tc_column_sweep *sweep, tc_snapshot *snapshot, uint64_t latest);

#endif
