/* Domino probabilities as an SVG heat map. */
#ifndef TC_TEXT_DRAW_PROBABILITIES_MAP_H
#define TC_TEXT_DRAW_PROBABILITIES_MAP_H

#include "base/buffer.h"

/* part / whole in units of 1 / scale, to the nearest; whole > 0. */
uint64_t tc_round_share(mpz_srcptr part, mpz_srcptr whole, uint64_t scale);

void tc_draw_probabilities(tc_buffer *svg, const tc_probabilities *probabilities);

#endif
