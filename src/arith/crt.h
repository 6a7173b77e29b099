/* The Chinese remainder theorem over word-sized moduli. */
#ifndef TC_ARITH_CRT_H
#define TC_ARITH_CRT_H

#include "base/machine.h"

/* For each j < width, sets values + j to the least non-negative integer that is
 * residues[i * width + j] modulo moduli[i] for every i < count, and `product` to the product of
 * the moduli. Residues are reduced, moduli lie in [2, 2^63), and count >= 1. TC_INVALID if two
 * moduli share a factor. */
tc_status tc_crt(mpz_ptr values, mpz_t product, size_t width, const uint64_t *moduli,
                 const uint64_t *residues, size_t count, const tc_machine *machine,
                 tc_error *error);

/* Predictions for tc_crt(), with the moduli and residues themselves among the bytes. */
double tc_crt_seconds(double count, double width, const tc_machine *machine);
double tc_crt_bytes(double count, double width);

#endif
