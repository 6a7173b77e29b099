/* Which stored work a fault of releases 1.0.0 and 1.1.0 may have spoiled. All is judged from the
 * text that describes the problem in those files, since a shard tells no more. */
#ifndef TC_STORE_OLD_FAULTS_H
#define TC_STORE_OLD_FAULTS_H

#include "problem/problem.h"

typedef enum tc_fault_kind {
    TC_NO_FAULT,
    TC_MISREAD,    /* the count is right for the text, but the command may have meant another */
    TC_SHORT_ROWS, /* only finished results are wrong */
    TC_MISCOUNTED
} tc_fault_kind;

typedef struct tc_old_fault {
    tc_fault_kind kind;
    const char *cause; /* completes "release 1.1.0 ..." */
} tc_old_fault;

/* The worst fault that may have touched the work with this text. */
tc_status tc_find_old_fault(tc_old_fault *fault, const char *text, tc_error *error);

/* Sets `cause`, or else NULL, if `theirs` is how those releases misread the problem whose text is
 * now `ours`. */
tc_status tc_find_misreading(const char **cause, const char *theirs, const char *ours,
                             const tc_problem *problem, tc_error *error);

#endif
