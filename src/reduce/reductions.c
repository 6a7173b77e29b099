/* The table of reductions. */
#include "reduce/reductions.h"

const tc_reduction *const tc_reductions[] = {
    &tc_burnside_reduction,
    &tc_fault_free_reduction,
    &tc_long_strip_reduction,
    NULL,
};
