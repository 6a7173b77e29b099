/* The sieve on AVX-512. */
#define SIEVE tc_hashed_sieve_avx512
enum { LANES = 8 };
#include "engine/hashed/sieve_body.h"
