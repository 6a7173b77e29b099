/* The parts of formula-directions. */
#ifndef TC_ENGINE_FORMULA_DIRECTIONS_DIRECTIONS_H
#define TC_ENGINE_FORMULA_DIRECTIONS_DIRECTIONS_H

#include "engine/formula/formula.h"
#include "problem/task.h"

typedef enum tc_whole_board { TC_WHOLE_RECTANGLE, TC_WHOLE_AZTEC, TC_WHOLE_HEXAGON } tc_whole_board;

/* The tilings of a board, in classes 0 .. last by their pieces of each direction. Each class has
 * two more flat dominoes than the one before, and two fewer upright ones. None is empty. */
typedef struct tc_classes {
    tc_whole_board board;
    const uint64_t *size;
    int64_t sides[3];                      /* of a hexagon */
    const tc_shape *shapes[TC_DIRECTIONS]; /* the last may be NULL */
    mpz_t pieces[TC_DIRECTIONS];           /* in class 0 */
    mpz_t last;
    double bits; /* the likely size of the number of tilings */
    mpz_srcptr modulus;
} tc_classes;

/* The number of tilings of a hexagon, which need not be reduced, and its likely size. */
tc_status tc_count_hexagon(mpz_t count, const int64_t sides[3], mpz_srcptr modulus,
                           const tc_run *run);
double tc_hexagon_bits(const int64_t sides[3]);

/* The number of tilings in each of several classes, for a modulus that suits, or none. */
tc_status tc_class_sizes(mpz_ptr sizes, const tc_classes *classes, const tc_run *run);
tc_cost tc_class_sizes_cost(const tc_classes *classes, const tc_machine *machine);
bool tc_class_sizes_suit_modulus(const tc_classes *classes);

#endif
