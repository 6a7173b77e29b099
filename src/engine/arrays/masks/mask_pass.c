/* A pass over a mask vector: cuts it into bands, and shares them among the threads. */
#include "engine/arrays/masks/masks.h"

typedef bool (*band_kernel)(const tc_band *band);

typedef struct pass {
    const tc_mask_vector *vector;
    const tc_mask_program *const *programs;
    size_t program_count;
    band_kernel kernel;
    size_t buffer_words;
    size_t first_band[TC_GRADES + 1]; /* by the grade of the side in the lanes */
} pass;

static band_kernel choose_kernel(tc_simd simd)
{
    switch (simd) {
#ifdef TC_HAVE_AVX512
    case TC_SIMD_AVX512:
        return tc_band_run_avx512;
#endif
#ifdef TC_HAVE_AVX2
    case TC_SIMD_AVX2:
        return tc_band_run_avx2;
#endif
    default:
        return tc_band_run_portable;
    }
}

/* Words for the longest band of either side: each block has at most the middle grade's patches. */
static size_t buffer_words(const tc_mask_layout *layout)
{
    const tc_mask_shape *shape = &layout->shape;
    const unsigned side = shape->side[1] > shape->side[0];
    const size_t patches = layout->patches[side][shape->graded ? shape->side[side] / 2 : 0];
    return tc_scratch_place(TC_LANES * patches << shape->shared);
}

static void find_segments(tc_band *band, const tc_mask_vector *vector, int lane_grade,
                          size_t lane_patch)
{
    const tc_mask_layout *layout = &vector->layout;
    const unsigned side = vector->side;
    const size_t next_patch = lane_patch + (lane_patch + 1 < layout->patches[!side][lane_grade]);
    band->segment_count = 0;
    for (uint64_t shared = 0; shared <= tc_low_bits(layout->shape.shared); shared++) {
        const int grade = layout->grade - lane_grade - tc_mask_grade(&layout->shape, shared);
        const tc_mask_block *block = tc_mask_block_of(layout, shared, side, grade);
        if (block)
            band->segments[band->segment_count++] = (tc_band_segment){
                block->start + lane_patch * block->stride[!side], block->stride[side],
                layout->patches[side][grade], block->start + next_patch * block->stride[!side]};
    }
}

static bool run_band(const pass *p, size_t index, unsigned thread)
{
    const tc_mask_vector *vector = p->vector;
    int lane_grade = 0;
    while (index >= p->first_band[lane_grade + 1])
        lane_grade++;
    tc_band band;
    find_segments(&band, vector, lane_grade, index - p->first_band[lane_grade]);
    if (!band.segment_count)
        return false;
    const int grade = vector->layout.grade - lane_grade;
    for (size_t i = 0; i < p->program_count; i++) {
        const tc_mask_program *program = p->programs[i];
        band.lists[i] = (tc_band_additions){program->additions + program->start[grade],
                                            program->start[grade + 1] - program->start[grade]};
    }
    band.list_count = p->program_count;
    band.planes = vector->planes;
    band.limbs = vector->limbs;
    band.limb_bits = vector->space->limb_bits;
    band.modulus = vector->space->modulus;
    band.rows = vector->scratch + 2 * p->buffer_words * thread;
    band.carries = band.rows + p->buffer_words;
    return p->kernel(&band);
}

/* Returns whether any band carried past the limbs. A team of one still costs a microsecond. */
static bool run_bands(const pass *p, size_t first, size_t end, unsigned threads)
{
    bool carried = false;
    if (threads == 1) {
        for (size_t index = first; index < end; index++)
            carried |= run_band(p, index, 0);
        return carried;
    }
    TC_OMP(parallel for num_threads(threads) schedule(guided) reduction(| : carried))
    for (size_t index = first; index < end; index++)
        carried |= run_band(p, index, tc_thread_number());
    return carried;
}

tc_status tc_mask_vector_pass(tc_mask_vector *vector, const tc_mask_program *const *programs,
                              size_t count)
{
    tc_mask_space *space = vector->space;
    const size_t words = vector->layout.words * vector->limbs;
    const unsigned threads = tc_mask_threads(space, words);
    pass p = {vector,
              programs,
              count,
              choose_kernel(space->budget.run->machine.simd),
              buffer_words(&vector->layout),
              {0}};
    for (int grade = 0; grade < TC_GRADES; grade++)
        p.first_band[grade + 1] =
            p.first_band[grade] + vector->layout.patches[!vector->side][grade];
    if (!TC_BUDGET_RESERVE(&space->budget, vector->scratch, 2 * p.buffer_words * threads))
        return TC_LIMIT;
    if (!space->modulus)
        TC_TRY(tc_mask_vector_reserve_limb(vector));

    const size_t bands = p.first_band[TC_GRADES];
    const size_t batch = (TC_MASK_TICK_WORDS / (p.buffer_words * vector->limbs) + 1) * threads;
    bool carried = false;
    for (size_t first = 0; first < bands; first += batch) {
        const size_t end = bands - first < batch ? bands : first + batch;
        carried |= run_bands(&p, first, end, threads);
        TC_TRY(tc_mask_tick(space, (double)words * (double)(end - first) / (double)bands));
    }
    vector->side = !vector->side;
    return carried ? tc_mask_vector_add_limb(vector) : TC_OK;
}
