/* The closed forms of formula-directions. */
#ifndef TC_ENGINE_FORMULA_DIRECTIONS_DIRECTIONS_H
#define TC_ENGINE_FORMULA_DIRECTIONS_DIRECTIONS_H

#include "engine/formula/formula.h"
#include "problem/directions.h"

typedef struct tc_closed_form tc_closed_form;

/* The tilings of a board, in classes 0 .. last by their pieces of each direction. Each class has
 * two more flat dominoes than the one before, and two fewer upright ones. None is empty. */
typedef struct tc_classes {
    const tc_closed_form *form;
    const tc_board *board;
    int64_t sides[3];                      /* of a hexagon */
    const tc_shape *shapes[TC_DIRECTIONS]; /* the last may be NULL */
    mpz_t pieces[TC_DIRECTIONS];           /* in class 0 */
    mpz_t last;
    mpz_srcptr modulus;
} tc_classes;

/* Results need not be reduced. Only end() is called where there is one class. */
struct tc_closed_form {
    /* Sets `pieces` and `last`, which start as 0. Returns the likely bits of the number of tilings.
     */
    double (*outline)(tc_classes *classes);

    /* The number of tilings in the first class or the last. */
    tc_status (*end)(mpz_t size, const tc_classes *classes, bool last, const tc_run *run);

    /* The sum of the tilings' weights; and, unless `moment` is NULL, the same with each tiling
     * taken once for every upright domino. */
    tc_status (*sum)(mpz_t sum, mpz_ptr moment, const tc_classes *classes, const tc_run *run);

    /* The number of tilings in every class. A modulus is a prime, as tc_factorials_exist() says. */
    tc_status (*sizes)(mpz_ptr sizes, const tc_classes *classes, const tc_run *run);

    /* What those cost beyond a few products of the result's length. Either may be NULL. */
    tc_cost (*sum_cost)(const tc_classes *classes, bool moment, const tc_machine *machine);
    tc_cost (*sizes_cost)(const tc_classes *classes, const tc_machine *machine);
};

extern const tc_closed_form tc_rectangle_form, tc_aztec_form, tc_hexagon_form;

/* k! and its inverse modulo a prime above them all, for k <= 2 last + 1. */
typedef struct tc_factorials {
    uint64_t prime, *of, *inverse;
} tc_factorials;

bool tc_factorials_exist(const tc_classes *classes);

/* False if memory runs out. `of` needs tc_free(). */
bool tc_factorials_init(tc_factorials *factorials, const tc_classes *classes, uint64_t prime);

uint64_t tc_binomial(const tc_factorials *factorials, size_t n, size_t k);

#endif
