/* One vocabulary for modular kernels, each written once and built for every instruction set. A
 * file includes lanes_portable.h, lanes_avx2.h or lanes_avx512.h, and then the kernel's text.
 *
 * A `lanes` holds LANES residues, each with its own odd modulus p >= 5. Portable code keeps them
 * fully reduced, and takes any word as modulus. Vector code needs p < 2^50 and holds signed
 * integers in doubles, whose sizes, in units of p, the kernel must keep within these rules (proved
 * in lanes_vector.h, and good to one part in 2^20 for moduli above 2^20):
 *
 *     lanes_load     takes reduced words, and gives size 1
 *     lanes_small    takes a word below p
 *     lanes_add/sub  add sizes, up to 8
 *     lanes_mul      takes sizes with a product c <= 2, and gives 1/2 + c/4;
 *                    for p < 2^49 it takes c <= 4, and gives 1/2 + c/8
 *     lanes_reduce   takes size 8, and gives 1/2
 *     lanes_store    takes size 8, and writes reduced words
 *     lanes_pick     gives its first value in the lanes whose word has the mask's bit
 *
 * Vector code alone also has:
 *
 *     lanes_spread     one value in every lane
 *     lanes_load_any   takes any words, for p > 2^48, and gives size 0.51
 *     lanes_reverse    the lanes in the opposite order
 *     lanes_transpose  of a square of LANES vectors; it may work in place
 *
 * LANES_NAME(f) is f with the instruction set's suffix. */
#ifndef TC_ARITH_LANES_H
#define TC_ARITH_LANES_H

#include "base/base.h"

enum { TC_MAX_LANES = 8, TC_LANE_BITS = 50 };

static inline size_t tc_lane_count(tc_simd simd)
{
    return simd == TC_SIMD_AVX512 ? 8 : simd == TC_SIMD_AVX2 ? 4 : 1;
}

/* The build of a kernel for a level, or `otherwise` for portable code. */
#ifdef TC_HAVE_AVX2
#define TC_AVX2_OR(simd, name, otherwise) ((simd) == TC_SIMD_AVX2 ? name##_avx2 : (otherwise))
#else
#define TC_AVX2_OR(simd, name, otherwise) ((void)(simd), (otherwise))
#endif
#ifdef TC_HAVE_AVX512
#define TC_KERNEL_OR(simd, name, otherwise)                                                        \
    ((simd) == TC_SIMD_AVX512 ? name##_avx512 : TC_AVX2_OR(simd, name, otherwise))
#else
#define TC_KERNEL_OR(simd, name, otherwise) TC_AVX2_OR(simd, name, otherwise)
#endif
#define TC_KERNEL(simd, name) TC_KERNEL_OR(simd, name, name##_portable)

/* Declares the three builds of a kernel that returns nothing. */
#define TC_DECLARE_KERNEL(name, ...)                                                               \
    void name##_portable(__VA_ARGS__), name##_avx2(__VA_ARGS__), name##_avx512(__VA_ARGS__)

#endif
