/* Every connected shape of some number of cells. */
#ifndef TC_PROBLEM_POLYFORMS_H
#define TC_PROBLEM_POLYFORMS_H

#include "problem/orient.h"

typedef tc_status (*tc_polyform_fn)(void *context, const tc_spot *spots);

/* Gives each shape that fits `room` once, in each orientation apart. Any status but TC_OK from
 * `receive` stops it. */
tc_status tc_each_polyform(size_t area, tc_lattice lattice, bool solid,
                           const uint64_t room[TC_AXES], tc_polyform_fn receive, void *context,
                           tc_error *error);

#endif
