/* The kernel of the sieve for AVX-512. */
#define VECTOR_BYTES 64
#define KERNEL tc_sieve_keys_avx512
#include "engine/hashed/sieve_body.h"
