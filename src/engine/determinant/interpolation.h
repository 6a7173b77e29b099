/* A polynomial from its values. */
#ifndef TC_ENGINE_DETERMINANT_INTERPOLATION_H
#define TC_ENGINE_DETERMINANT_INTERPOLATION_H

#include "tilecount.h"

/* Replaces the values at 0, 1, ... by the coefficients, modulo an odd prime >= length >= 1. */
void tc_interpolate(uint64_t *values, size_t length, uint64_t prime);

#endif
