/* A second way to count monomers and dimers on a full rectangle, under a word-sized modulus. It
 * shares no layout, kernel or arithmetic with the array sweep, so that it can confirm it. */
#ifndef TC_ENGINE_ARRAYS_CELL_SWEEP_H
#define TC_ENGINE_ARRAYS_CELL_SWEEP_H

#include "engine/engine.h"

/* Whether it is the sweep for a query that the array sweep accepts, whatever the modulus. */
bool tc_cell_sweep_suits(const tc_query *query);

/* Sets the time and memory of one count. */
void tc_cell_sweep_price(tc_cost *cost, const tc_query *query, const tc_machine *machine);
tc_status tc_cell_sweep_count(uint64_t *residue, const tc_query *query, uint64_t modulus,
                              const tc_run *run);

#endif
