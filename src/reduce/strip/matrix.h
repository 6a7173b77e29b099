/* The transfer matrix T of a cover that repeats, with a start vector u and an end vector v: the
 * board that has k more periods counts u T^k v.
 *
 * T is a product of sparse matrices, one for each stop, and is seldom worth multiplying out. So it
 * is kept as a circuit: a list of sums, each of some inputs and earlier sums. states.c finds that
 * circuit, matrix.c makes it small, and powers.c and digits.c run it. */
#ifndef TC_REDUCE_STRIP_MATRIX_H
#define TC_REDUCE_STRIP_MATRIX_H

#include "cover/cover.h"

/* ---- Circuits ---- */

/* One term of a sum: weight * y^score * the value in a slot. The weight is an integer below 2^53
 * in size. The score is negated where the least is sought. */
typedef struct tc_arc {
    uint32_t slot;
    int32_t score;
    double weight;
} tc_arc;

/* A slot is given the sum of the arcs from the previous row's end to this one's. */
typedef struct tc_circuit_row {
    uint32_t slot, end;
} tc_circuit_row;

/* A linear map. Its inputs are in the first slots, and after its rows each output is in the slot
 * that it names. Until a circuit is finished, row i has slot `inputs` + i to itself. */
typedef struct tc_circuit {
    size_t inputs, slots, row_count, arc_count, output_count;
    tc_circuit_row *rows;
    tc_arc *arcs;
    uint32_t *outputs;
} tc_circuit;

/* Adds a row in a new slot. */
tc_status tc_circuit_add_row(uint32_t *slot, tc_circuit *circuit, const tc_arc *arcs, size_t count,
                             tc_budget *budget);

/* ---- states.c ---- */

/* A cover in which the `period` stops from `start` on come twice, and might come any number of
 * times, or not at all. The stops before them are its head, and those after them its tail. */
typedef struct tc_model {
    tc_cover cover;
    uint32_t start, period;
    bool stops_short; /* the tail is no part of the board, which ends where a period does */

    /* A split score has a digit for each statistic: in the cover, and as it is wanted. */
    size_t statistics;
    uint64_t own_strides[TC_MAX_STATISTICS];
    const uint64_t *strides;
} tc_model;

/* A limit on copies is counted in the states up to here. */
enum { TC_MAX_COUNTED_COPIES = 1 << 24 };

/* Area often sorts the states into stages, which T takes round in a cycle: on 10 rows of trominoes
 * the cells covered ahead of column k are -10 k modulo 3. Then T^k v is 0 but on stage k modulo
 * their number, and a step need compute only that. */
enum { TC_MOST_STAGES = 64 };
typedef struct tc_stages {
    size_t count;
    size_t of_start; /* u is 0 but on this stage */
} tc_stages;

/* All of u, T and v as one circuit. Input 0 is the constant 1, and input s is entry s of a vector
 * x, for s from 1 to `states`. Output 0 is u x, output s is entry s of T x, and output `states` + s
 * is entry s of v. */
typedef struct tc_model_circuit {
    tc_circuit circuit;
    size_t states;
    size_t acted_on; /* the states that differ in more than what they hold for the tail */
    tc_stages stages;
    uint32_t *stage; /* of each input */
} tc_model_circuit;

/* Finds the states that can be reached and completed. It takes the time of that from `seconds`,
 * reckoned from the work done and not by the clock, and is TC_LIMIT if they run out. TC_UNSUPPORTED
 * if the model does not repeat after all. The budget's parent also pays for the search. */
tc_status tc_model_explore(tc_model_circuit *found, const tc_model *model, double *seconds,
                           tc_budget *budget);

/* ---- matrix.c ---- */

typedef struct tc_matrix {
    tc_tally tally;
    tc_stages stages;
    tc_circuit end;    /* from the constant 1 to v */
    tc_circuit *steps; /* from each stage to the next */
    tc_circuit start;  /* from its stage to the count */
    size_t states;     /* the most in a stage */
    size_t slots;      /* the most in a circuit */
    double arcs;       /* that a step follows, on average */
    double bits;       /* that a count gains in a step, roughly */
    uint64_t order;    /* proved: the counts obey a recurrence of at most this order from k = 0 */
    unsigned radix;    /* the bits of a digit, or 0 if the steps cannot be taken on digits */
    bool suits_words;  /* it is linear, and the weights of each row sum to less than 2^63 in size */
} tc_matrix;

/* Whether a residue is a word. One digit is quicker, where the modulus fits that. */
static inline bool tc_steps_on_words(const tc_matrix *matrix, mpz_srcptr modulus)
{
    return matrix->suits_words && modulus && mpz_fits_slong_p(modulus) &&
           mpz_sizeinbase(modulus, 2) > matrix->radix;
}

/* Makes a model's matrix in the budget's memory, with as much care as is repaid in so many steps.
 * `seconds` is as for tc_model_explore(). */
tc_status tc_matrix_make(tc_matrix *matrix, const tc_model *model, double steps, double *seconds,
                         tc_budget *budget);

/* ---- powers.c, for any matrix, and digits.c, for a plain count with small weights ---- */

/* The counts by score, from 0. Only a split count has more than one. An extreme has one, for its
 * best score, or none if there is no tiling. It starts zeroed. */
typedef struct tc_score_counts {
    mpz_ptr counts;
    size_t length, capacity;
    int64_t best;
} tc_score_counts;

/* Adds the arc's weight * y^score * term to a sum. False when memory ran out. */
bool tc_score_counts_add(tc_score_counts *sum, const tc_score_counts *term, const tc_arc *arc,
                         tc_tally tally);
void tc_score_counts_clear(tc_score_counts *value);

/* Digits serve while no sum weighs more than 2^TC_MOST_GROWTH_BITS in all. */
enum { TC_BLOCK_DIGITS = 16, TC_MOST_GROWTH_BITS = 24, TC_EXACT_BITS = 52 };
typedef struct tc_digit_block {
    _Alignas(64) double digit[TC_BLOCK_DIGITS];
} tc_digit_block;

/* A vector of integers, as rows of digits. It starts zeroed but for the run of its budget. */
typedef struct tc_digits {
    const tc_matrix *matrix;
    mpz_srcptr modulus; /* if not NULL, the integers need only stay congruent */
    tc_budget budget;
    tc_circuit start;        /* its rows follow the states, and are digits of the count */
    unsigned start_bits;     /* of their base */
    double *residues;        /* in place of the rest, if the modulus is one digit */
    tc_digit_block **blocks; /* [b][s] is block b of state s, or of a row of `start` */
    size_t length;           /* in blocks */
    uint64_t *words;         /* room for the digits of one number */
    tc_digit_block *slots;   /* for each thread, one block of every slot, */
    double *carries;         /* and the carry of every output */
} tc_digits;

/* Every entry is 0 until it is set. */
tc_status tc_digits_begin(tc_digits *vector, const tc_matrix *matrix, mpz_srcptr modulus);
tc_status tc_digits_set(tc_digits *vector, size_t state, mpz_srcptr value);

/* Replaces the vector by a step's outputs. */
tc_status tc_digits_step(tc_digits *vector, const tc_circuit *step);

/* The product of the matrix's start vector with this one. */
tc_status tc_digits_count(mpz_t count, tc_digits *vector);

/* Runs a circuit on one block of its inputs, with the carry of each output in and out. */
typedef void tc_run_block_fn(tc_digit_block *outputs, double *carries, const tc_circuit *circuit,
                             tc_digit_block *slots, unsigned radix);
tc_run_block_fn tc_run_block_portable, tc_run_block_avx2, tc_run_block_avx512;

/* T^k v, for one k after another. It starts zeroed but for the first two fields. */
typedef struct tc_matrix_powers {
    const tc_matrix *matrix;
    mpz_srcptr modulus;
    uint64_t k;
    tc_score_counts *values; /* of the slots, and then of a circuit's outputs */
    uint32_t *first_output;  /* by slot: the output that last took its value */
    int64_t *words;          /* in place of the values, if tc_steps_on_words(); */
    tc_digits digits;        /* or else if the matrix has a radix */
} tc_matrix_powers;

/* Adds `times` u T^k v, not fully reduced, to a sum. It is quickest if k rises. */
tc_status tc_matrix_add_power(tc_score_counts *sum, tc_matrix_powers *powers, uint64_t k,
                              unsigned long times, const tc_run *run);

/* Leaves them as they started. */
void tc_matrix_powers_clear(tc_matrix_powers *powers);

#endif
