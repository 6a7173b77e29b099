/* A reference for dominoes, with monomers or without, on flat boards too long to backtrack. */
#ifndef TESTS_ENGINE_ARRAYS_PLAIN_SWEEP_H
#define TESTS_ENGINE_ARRAYS_PLAIN_SWEEP_H

#include "engine/engine.h"

extern const tc_engine plain_engine;

#endif
