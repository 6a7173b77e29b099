/* Innocent causes of wrong terms. */
#ifndef TC_REQUEST_VERIFY_DIAGNOSE_H
#define TC_REQUEST_VERIFY_DIAGNOSE_H

#include "request/verify/recount.h"
#include "request/verify/terms.h"

/* Whether the term is the true one after a trip through a double or a spreadsheet. */
bool tc_is_rounded(const tc_term *found, mpz_srcptr expected);

/* Looks for one cause of all the wrong terms, of which `first_wrong` is the first: a shift, or
 * zeros left out or put in. `base` is added to each index. The cause is empty if none is found. */
tc_status tc_diagnose(tc_error *cause, const tc_terms *terms, int64_t base, size_t first_wrong,
                      tc_recount *recount, tc_error *error);

#endif
