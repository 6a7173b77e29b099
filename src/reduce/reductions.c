/* The table of reductions. */
#include "reduce/reductions.h"

const tc_reduction *const tc_reductions[] = {
    &tc_simplify_reduction,   &tc_components_reduction, &tc_burnside_reduction,
    &tc_fault_free_reduction, &tc_few_pieces_reduction, &tc_strip_reduction,
    &tc_from_split_reduction, &tc_one_piece_reduction,  NULL,
};
