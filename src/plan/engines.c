/* The table of engines, and their names. */
#include "plan/plan.h"

/* From the most special to the most general. The engines of one method stand together, and survey
 * a cover in this order. */
const tc_engine *const tc_engines[] = {
    &tc_formula_ring_engine,
    &tc_formula_product_engine,
    &tc_formula_surface_engine,
    &tc_formula_directions_engine,
    &tc_recurrence_engine,
    &tc_resultant_engine,
    &tc_determinant_engine,
    &tc_planar_engine,
    &tc_dense_engine,
    &tc_transfer_arrays_engine,
    &tc_transfer_indexed_engine,
    &tc_transfer_hashed_engine,
    &tc_puzzle_engine,
    &tc_backtrack_engine,
    NULL,
};

bool tc_engine_opens_method(const tc_engine *const *row)
{
    return row == tc_engines || strcmp(row[-1]->method, row[0]->method) != 0;
}

bool tc_engine_serves(const tc_engine *engine, const char *method)
{
    if (!method)
        return engine->role == TC_ROLE_COUNTER;
    return strcmp(engine->method, method) == 0 || strcmp(engine->name, method) == 0;
}

tc_rows tc_engine_row(const tc_engine *engine)
{
    for (size_t i = 0; tc_engines[i]; i++)
        if (tc_engines[i] == engine)
            return 1U << i;
    return 0;
}

tc_rows tc_reduction_row(const tc_work *work, const tc_reduction *reduction)
{
    for (size_t i = 0; work->reductions && work->reductions[i]; i++)
        if (work->reductions[i] == reduction)
            return 1U << i;
    return 0;
}

const char *tc_method_of(tc_ways ways, const tc_work *work)
{
    const char *method = "inspection";
    for (size_t i = 0; ways.reductions >> i; i++)
        if (ways.reductions >> i & 1 && work->reductions[i]->method)
            method = work->reductions[i]->method;
    for (size_t i = 0; ways.engines >> i; i++)
        if (ways.engines >> i & 1)
            method = tc_engines[i]->method;
    return method;
}

static void append(tc_ways_name *name, const char *separator, const char *text)
{
    char *end = name->text + strlen(name->text);
    if (end == name->text)
        separator = "";
    if (strlen(separator) + strlen(text) < sizeof name->text - (size_t)(end - name->text))
        stpcpy(stpcpy(end, separator), text);
}

void tc_name_ways(tc_ways_name *name, tc_ways ways, const tc_work *work)
{
    name->text[0] = '\0';
    for (size_t i = 0; ways.engines >> i; i++)
        if (ways.engines >> i & 1)
            append(name, ", ", tc_engines[i]->name);
    const char *separator = ", through ";
    for (size_t i = 0; ways.reductions >> i; i++) {
        const tc_reduction *reduction = work->reductions[i];
        if (!(ways.reductions >> i & 1))
            continue;
        append(name, separator, reduction->name);
        separator = " and ";
    }
}
