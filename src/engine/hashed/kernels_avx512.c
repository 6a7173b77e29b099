/* The kernels on eight lanes of AVX-512. */
#include <immintrin.h>
#include <stdint.h>

#define KERNEL(name) tc_hashed_##name##_avx512
enum { LANES = 8 };
typedef uint64_t vector __attribute__((vector_size(64)));

static inline uint64_t top_lane(vector v)
{
    return v[LANES - 1];
}

static inline vector shift_in(vector below, vector v)
{
    return (vector)_mm512_alignr_epi64((__m512i)v, (__m512i)below, LANES - 1);
}

static inline vector shift_up(vector v, unsigned bits)
{
    return (vector)_mm512_sllv_epi64((__m512i)v, _mm512_set1_epi64(bits));
}

static inline vector shift_down(vector v, unsigned bits)
{
    return (vector)_mm512_srlv_epi64((__m512i)v, _mm512_set1_epi64(bits));
}

#include "engine/hashed/kernel_body.h"
