/* Recounts by the methods that did not make a count. */
#ifndef TC_PLAN_CHECK_H
#define TC_PLAN_CHECK_H

#include "plan/plan.h"

typedef struct tc_witnesses {
    char text[512];
} tc_witnesses;

typedef struct tc_claim {
    const tc_task *task;
    mpz_srcptr modulus;
    mpz_srcptr values; /* tc_task_width() of them */
    const char *method;
    double seconds; /* that the count took */
    bool one_of_many;
    tc_means used; /* in making it */
} tc_claim;

/* Names the methods that agreed. TC_MISMATCH if one did not, TC_UNCHECKED if none could count. */
tc_status tc_check(tc_witnesses *agreed, const tc_claim *claim, const tc_work *work);

#endif
