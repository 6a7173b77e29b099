/* The kernel of the sieve for AVX2. */
#define VECTOR_BYTES 32
#define KERNEL tc_sieve_keys_avx2
#include "engine/hashed/sieve_body.h"
