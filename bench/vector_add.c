/* vector_add WORDS ROUNDS: the limit for a sweep. It adds one half of an array of 32-bit residues
 * to the other, and back, in plain loops of vector additions: ROUNDS times WORDS additions in all.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/base.h"

enum { LANES = 16, MODULUS = INT32_MAX };

#ifdef __x86_64__
__attribute__((target_clones("avx512f", "avx2", "default")))
#endif
static void
add(uint32_t *restrict sums, const uint32_t *restrict terms, size_t vectors)
{
    for (size_t i = 0; i < vectors * LANES; i++) {
        const uint32_t sum = sums[i] + terms[i];
        sums[i] = sum - MODULUS < sum ? sum - MODULUS : sum;
    }
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    const size_t vectors = strtoull(argv[1], NULL, 10) / 2 / LANES, half = vectors * LANES;
    uint32_t *words = tc_pages_alloc(2 * half * sizeof *words);
    if (!words || !half)
        return EXIT_FAILURE;
    for (size_t i = 0; i < 2 * half; i++)
        words[i] = 1;
    for (unsigned long rounds = strtoul(argv[2], NULL, 10); rounds; rounds--) {
        add(words, words + half, vectors);
        add(words + half, words, vectors);
    }
    printf("%lu\n", (unsigned long)words[0]);
    tc_pages_free(words, 2 * half * sizeof *words);
    return EXIT_SUCCESS;
}
