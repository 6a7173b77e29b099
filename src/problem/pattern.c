/* Tables of an integer for each place on a board. */
#include "problem/pattern.h"

#include <string.h>

#include "base/error.h"
#include "base/memory.h"

tc_status tc_pattern_new(tc_pattern **pattern, const uint64_t size[TC_AXES], tc_error *error)
{
    *pattern = NULL;
    if (tc_box_volume(size) > TC_MAX_DRAWN_CELLS)
        return tc_fail(error, TC_LIMIT, "a weight or statistic would differ at over 2^28 places");
    tc_pattern *made = tc_alloc_zero(1, sizeof *made);
    if (!made)
        return tc_out_of_memory(error);
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        made->size[axis] = size[axis] ? size[axis] : 1;
        made->repeats[axis] = true;
    }
    const tc_status status = tc_integers_init(&made->values, tc_box_volume(made->size), error);
    if (status == TC_OK)
        *pattern = made;
    else
        tc_free(made);
    return status;
}

tc_status tc_pattern_copy(tc_pattern **copy, const tc_pattern *pattern, tc_error *error)
{
    *copy = NULL;
    if (!pattern)
        return TC_OK;
    TC_TRY(tc_pattern_new(copy, pattern->size, error));
    memcpy((*copy)->repeats, pattern->repeats, sizeof pattern->repeats);
    for (size_t i = 0; i < pattern->values.length; i++)
        mpz_set((*copy)->values.values + i, pattern->values.values + i);
    return TC_OK;
}

void tc_pattern_free(tc_pattern *pattern)
{
    if (pattern)
        tc_integers_clear(&pattern->values);
    tc_free(pattern);
}

mpz_ptr tc_pattern_at(const tc_pattern *pattern, tc_point offset)
{
    size_t index = 0;
    for (unsigned axis = TC_AXES; axis-- > 0;)
        index = index * pattern->size[axis] + offset.at[axis] % pattern->size[axis];
    return pattern->values.values + index;
}

bool tc_pattern_varies(const tc_pattern *pattern)
{
    return pattern && pattern->values.length > 1;
}
