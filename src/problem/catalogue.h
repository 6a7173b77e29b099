/* What the problem reader needs from the catalogue beyond its public entries. */
#ifndef TC_PROBLEM_CATALOGUE_H
#define TC_PROBLEM_CATALOGUE_H

#include "problem/definition.h"

/* Whether the text is an A and digits, catalogued or not. */
bool tc_is_oeis_id(const char *text);

/* `entry` is one that the catalogue gave. */
tc_table_order tc_catalogue_table_order(const tc_catalogue_entry *entry);

#endif
