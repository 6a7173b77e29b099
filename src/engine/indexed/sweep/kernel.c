/* The portable leaf kernel. */
#define KERNEL tc_indexed_kernel_portable
enum { VECTOR_BYTES = 16, WINDOW_BYTES = 128 };
#include "engine/indexed/sweep/kernel_body.h"

/* Sets one lane from its pick, in a vector of any type. */
#define PICK_LANE(words, lane)                                                                     \
    do {                                                                                           \
        __typeof__((words)[0]) word;                                                               \
        memcpy(&word, window + picks[lane] % TC_PICKED * sizeof word, sizeof word);                \
        (words)[lane] = word & (__typeof__(word))-(picks[lane] / TC_PICKED);                       \
    } while (0)

TC_EXPANDED vector pick(const char *window, const uint8_t *picks, tc_word_kind kind)
{
    vector16 shorts = {0};
    vector32 halves = {0};
    vector words = {0};
    TC_UNROLLED
    for (size_t lane = 0; lane < VECTOR_BYTES / tc_word_bytes(kind); lane++) {
        if (kind == TC_RESIDUES_16)
            PICK_LANE(shorts, lane);
        else if (kind == TC_RESIDUES_32)
            PICK_LANE(halves, lane);
        else
            PICK_LANE(words, lane);
    }
    return (vector)shorts | (vector)halves | words;
}

/* The modulus leaves the top bit clear, so that bit tells whether a difference is negative. */
TC_EXPANDED vector reduce(vector sum, vector modulus, tc_word_kind kind)
{
    if (kind == TC_RESIDUES_16) {
        const vector16 less = (vector16)sum - (vector16)modulus;
        return (vector)(less + ((vector16)modulus & -(less >> 15)));
    }
    if (kind == TC_RESIDUES_32) {
        const vector32 less = (vector32)sum - (vector32)modulus;
        return (vector)(less + ((vector32)modulus & -(less >> 31)));
    }
    const vector less = sum - modulus;
    return less + (modulus & -(less >> 63));
}
