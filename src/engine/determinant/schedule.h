/* What the two eliminations settle once, for every prime. */
#ifndef TC_ENGINE_DETERMINANT_SCHEDULE_H
#define TC_ENGINE_DETERMINANT_SCHEDULE_H

#include "engine/determinant/kasteleyn.h"

/* Propagation takes the cells of one colour as equations and the others as unknowns. It keeps each
 * unknown that is still needed in a slot, as a row of coefficients over some free parameters. */
typedef enum tc_step_kind {
    TC_STEP_SUM,      /* the target is the signed sum of the first three sources */
    TC_STEP_WEIGHTED, /* the same, with weights other than 1 and -1 */
    TC_STEP_FREE,     /* the target is a new parameter */
    TC_STEP_CONSTRAIN /* the weighted sum of the sources is zero, which settles one parameter */
} tc_step_kind;

/* An unused source is the row of zeros. */
enum { TC_SLOT_ZERO, TC_SLOT_SCRATCH, TC_SLOTS_RESERVED };

typedef struct tc_step {
    uint32_t source[TC_SIDES], target;
    uint8_t weight[TC_SIDES];
    uint8_t kind;
    uint8_t last_use; /* a bit for each source that is never read again; the target may be one */
} tc_step;

typedef struct tc_schedule {
    bool negative; /* the sign that the Pfaffian has beyond the pivots and exchanges */
    bool singular; /* the pattern alone makes it zero */
    size_t width;  /* the most parameters, or the most vertices in the front */
    size_t slots, length;
    tc_step *steps; /* for propagation alone */
} tc_schedule;

/* Both need a matrix of even size; propagation also needs joins that keep the colours. The caller
 * frees `steps`, even after a failure. */
tc_status tc_schedule_propagation(tc_schedule *schedule, const tc_kasteleyn *matrix,
                                  const tc_domino_graph *graph, tc_error *error);
tc_status tc_schedule_front(tc_schedule *schedule, const tc_kasteleyn *matrix, tc_error *error);

#endif
