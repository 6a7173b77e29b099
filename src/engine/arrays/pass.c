/* A pass over a mask vector: cuts it into bands, and shares them among the threads. */
#include "arith/lanes.h"
#include "engine/arrays/arrays.h"

/* A thread takes bands of about so many words at a time, so that it can fetch the next one. */
enum { SHARE_WORDS = 1 << 20, SHARES_FOR_A_THREAD = 16 };

typedef struct pass {
    const tc_mask_vector *vector;
    const tc_mask_program *const *programs;
    size_t band_words;                /* in scratch */
    size_t first_band[TC_GRADES + 1]; /* by the grade of the side in the lanes */
    size_t share_bands;
    atomic_bool carried; /* past the limbs */
} pass;

/* Lists the places of a band's patches, block by block, and returns how many it has. */
static size_t list_patches(uint64_t *places, const tc_mask_vector *vector, int lane_grade,
                           size_t lane_patch)
{
    const unsigned side = vector->side;
    size_t count = 0;
    for (uint64_t shared = 0; shared <= tc_low_bits(vector->format->shared); shared++) {
        const int grade = vector->grade - lane_grade - tc_mask_grade(vector->format, shared);
        for (size_t i = 0, end = tc_mask_patches(vector, side, grade); i < end; i++) {
            const tc_mask_block *block =
                vector->blocks + shared * TC_GRADES + (side ? lane_grade : grade);
            places[count++] =
                block->start + lane_patch * block->stride[!side] + i * block->stride[side];
        }
    }
    return count;
}

static tc_status run_bands(void *context, size_t share)
{
    pass *work = context;
    const tc_mask_vector *vector = work->vector;
    /* The carries take half as many words as the rows, which leaves room for the places. */
    uint64_t *rows = vector->scratch + 2 * work->band_words * tc_budget_worker(vector->budget),
             *carries = rows + work->band_words, *places = carries + work->band_words / 2;
    const size_t first = share * work->share_bands;
    int grade = 0;
    for (size_t i = first; i < first + work->share_bands && i < work->first_band[TC_GRADES]; i++) {
        while (i >= work->first_band[grade + 1])
            grade++;
        const size_t patch = i - work->first_band[grade],
                     count = list_patches(places, vector, grade, patch);
        list_patches(places + count, vector, grade, patch + (i + 1 < work->first_band[grade + 1]));
        const tc_band band = {vector, work->programs, vector->grade - grade, places, count,
                              rows,   carries};
        if (count && TC_KERNEL(vector->budget->run->machine.simd, tc_band_run)(&band))
            work->carried = true;
    }
    return TC_OK;
}

tc_status tc_mask_vector_pass(tc_mask_vector *vector, const tc_mask_program *const *programs)
{
    const tc_mask_format *format = vector->format;
    const size_t threads = vector->budget->run->machine.threads,
                 words = vector->words * vector->limbs;
    /* No block has more patches than the middle grade of the wider side. */
    const unsigned wider = tc_mask_wider_side(format);
    const size_t patches = vector->patches[wider][format->graded ? format->side[wider] / 2 : 0];
    pass work = {vector, programs, tc_scratch_place(TC_LANES * patches << format->shared)};
    for (int grade = 0; grade < TC_GRADES; grade++)
        work.first_band[grade + 1] = work.first_band[grade] + vector->patches[!vector->side][grade];
    TC_TRY_RESERVE(vector->budget, vector->scratch, 2 * work.band_words * threads);
    if (!format->modulus)
        TC_TRY(tc_mask_vector_reserve_limb(vector));

    const size_t bands = work.first_band[TC_GRADES];
    work.share_bands = 1 + bands / (SHARES_FOR_A_THREAD * threads + words / SHARE_WORDS);
    TC_TRY(tc_budget_share_ticking(vector->budget, (bands - 1) / work.share_bands + 1,
                                   words / 2 + TC_PATCH_WORDS, (double)words, run_bands, &work));
    vector->side = !vector->side;
    return work.carried ? tc_mask_vector_add_limb(vector) : TC_OK;
}
