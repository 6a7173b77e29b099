/* An integer for each place on a board: how a weight or a statistic varies with a piece's offset.
 * It is a table, so that nothing below the readers evaluates an expression. */
#ifndef TC_PROBLEM_PATTERN_H
#define TC_PROBLEM_PATTERN_H

#include "problem/board.h"

/* An offset is taken modulo `size` on each axis, so a size of 1 means "the same all along". */
typedef struct tc_pattern {
    uint64_t size[TC_AXES];
    bool repeats[TC_AXES]; /* proved for a board of any length; if not, `size` covers this board */
    tc_integers values;    /* down each column, from the left, layer by layer */
} tc_pattern;

/* All zeros, and repeating. TC_LIMIT past TC_MAX_DRAWN_CELLS. */
tc_status tc_pattern_new(tc_pattern **pattern, const uint64_t size[TC_AXES], tc_error *error);

/* Both take NULL. */
tc_status tc_pattern_copy(tc_pattern **copy, const tc_pattern *pattern, tc_error *error);
void tc_pattern_free(tc_pattern *pattern);

mpz_ptr tc_pattern_at(const tc_pattern *pattern, tc_point offset);

/* Whether it has more than one entry. False for NULL. */
bool tc_pattern_varies(const tc_pattern *pattern);

#endif
