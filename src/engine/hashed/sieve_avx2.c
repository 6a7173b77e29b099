/* The sieve on AVX2. */
#define SIEVE tc_hashed_sieve_avx2
enum { LANES = 4 };
#include "engine/hashed/sieve_body.h"
