/* The table of engines. A new method is one folder under engine/ and one row here. */
#ifndef TC_PLAN_ENGINES_H
#define TC_PLAN_ENGINES_H

#include "engine/engine.h"

/* Ends in NULL. The engines of one method stand together. */
extern const tc_engine *const tc_engines[];

/* Whether this row is its method's first. */
bool tc_engine_opens_method(const tc_engine *const *row);

/* Whether the engine may serve `method`, which is NULL for auto. */
bool tc_engine_serves(const tc_engine *engine, const char *method);

#endif
