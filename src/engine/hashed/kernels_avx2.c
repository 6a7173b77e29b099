/* The kernels on four lanes of AVX2. */
#include <immintrin.h>
#include <stdint.h>

#define KERNEL(name) tc_hashed_##name##_avx2
enum { LANES = 4 };
typedef uint64_t vector __attribute__((vector_size(32)));

static inline uint64_t top_lane(vector v)
{
    return v[LANES - 1];
}

static inline vector shift_in(vector below, vector v)
{
    const __m256i middle = _mm256_permute2x128_si256((__m256i)below, (__m256i)v, 0x21);
    return (vector)_mm256_alignr_epi8((__m256i)v, middle, 8);
}

static inline vector shift_up(vector v, unsigned bits)
{
    return (vector)_mm256_sllv_epi64((__m256i)v, _mm256_set1_epi64x(bits));
}

static inline vector shift_down(vector v, unsigned bits)
{
    return (vector)_mm256_srlv_epi64((__m256i)v, _mm256_set1_epi64x(bits));
}

#include "engine/hashed/kernel_body.h"
