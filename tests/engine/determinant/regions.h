/* Random boards for the determinant engine's tests. */
#ifndef TESTS_ENGINE_DETERMINANT_REGIONS_H
#define TESTS_ENGINE_DETERMINANT_REGIONS_H

#include "support/support.h"

/* The option for each surface, with a leading space; the first is empty. */
enum { SURFACES = 5 };
extern const char *const surface_options[SURFACES];

/* Up to `side` cells each way, with holes and walls, and transposed half of the time. */
void random_small_region(tc_task *task, tc_random *random, unsigned surface, uint64_t side,
                         const char *options);

/* A rectangle with walls, less `pairs` inner cells of each colour, and one more if its area is odd.
 * Most have tilings. */
void random_pierced_region(tc_task *task, tc_random *random, unsigned surface, unsigned rows,
                           unsigned cols, unsigned pairs);

void count_by(mpz_t count, const tc_engine *engine, const tc_task *task, tc_machine machine);

/* The kernels and one or two threads in turn. */
tc_machine machine_for_round(unsigned round);

tc_machine best_machine(void);

#endif
