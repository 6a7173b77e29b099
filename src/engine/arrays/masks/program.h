/* A set of commuting moves on one side of the masks, compiled to additions of scratch rows. */
#ifndef TC_ENGINE_ARRAYS_MASKS_PROGRAM_H
#define TC_ENGINE_ARRAYS_MASKS_PROGRAM_H

#include "engine/arrays/masks/band.h"

/* Adds the entry of each mask that has `from` at `bits` to that of the mask with `bits` flipped.
 * It keeps the grade. */
typedef struct tc_mask_move {
    uint64_t bits, from;
} tc_mask_move;

/* One list for each grade of the side with the shared bits. It suits a layout of any grade. */
typedef struct tc_mask_program {
    tc_band_addition *additions;
    size_t start[TC_GRADES + 1];
} tc_mask_program;

/* The moves touch only `side` and the shared bits, and neighbours in the list should touch nearby
 * bits. It replaces what the program held; a zeroed program holds nothing. */
tc_status tc_mask_program_compile(tc_mask_program *program, const tc_mask_layout *layout,
                                  unsigned side, const tc_mask_move *moves, size_t count,
                                  tc_error *error);
void tc_mask_program_clear(tc_mask_program *program);

#endif
