/* A pass over a mask vector: cuts it into strips, and shares them among the threads. */
#include "arith/masks/vector.h"

typedef bool (*strip_kernel)(const tc_strip *strip);

typedef struct pass {
    const tc_mask_vector *vector;
    const tc_mask_program *const *programs;
    size_t program_count;
    strip_kernel kernel;
    size_t buffer_words;
    size_t first_strip[TC_GRADES + 1]; /* by the grade of the side in the lanes */
} pass;

static strip_kernel choose_kernel(tc_simd simd)
{
    switch (simd) {
#ifdef TC_HAVE_AVX512
    case TC_SIMD_AVX512:
        return tc_strip_run_avx512;
#endif
#ifdef TC_HAVE_AVX2
    case TC_SIMD_AVX2:
        return tc_strip_run_avx2;
#endif
    default:
        return tc_strip_run_portable;
    }
}

/* Words for the longest strip of either side: each block has at most the middle grade's tiles. */
static size_t buffer_words(const tc_mask_layout *layout)
{
    const tc_mask_shape *shape = &layout->shape;
    const unsigned side = shape->side[1] > shape->side[0];
    const size_t tiles = layout->tiles[side][shape->graded ? shape->side[side] / 2 : 0];
    return tc_scratch_place(TC_LANES * tiles << shape->shared);
}

static void find_segments(tc_strip *strip, const tc_mask_vector *vector, int lane_grade,
                          size_t lane_tile)
{
    const tc_mask_layout *layout = &vector->layout;
    const unsigned side = vector->side;
    const size_t next_tile = lane_tile + (lane_tile + 1 < layout->tiles[!side][lane_grade]);
    strip->segment_count = 0;
    for (uint64_t shared = 0; shared <= tc_low_bits(layout->shape.shared); shared++) {
        const int grade = layout->grade - lane_grade - tc_mask_grade(&layout->shape, shared);
        const tc_mask_block *block = tc_mask_block_of(layout, shared, side, grade);
        if (block)
            strip->segments[strip->segment_count++] = (tc_strip_segment){
                block->start + lane_tile * block->stride[!side], block->stride[side],
                layout->tiles[side][grade], block->start + next_tile * block->stride[!side]};
    }
}

static bool run_strip(const pass *p, size_t index, unsigned thread)
{
    const tc_mask_vector *vector = p->vector;
    int lane_grade = 0;
    while (index >= p->first_strip[lane_grade + 1])
        lane_grade++;
    tc_strip strip;
    find_segments(&strip, vector, lane_grade, index - p->first_strip[lane_grade]);
    if (!strip.segment_count)
        return false;
    const int grade = vector->layout.grade - lane_grade;
    for (size_t i = 0; i < p->program_count; i++) {
        const tc_mask_program *program = p->programs[i];
        strip.lists[i] = (tc_row_additions){program->additions + program->start[grade],
                                            program->start[grade + 1] - program->start[grade]};
    }
    strip.list_count = p->program_count;
    strip.planes = vector->planes;
    strip.limbs = vector->limbs;
    strip.limb_bits = vector->space->limb_bits;
    strip.modulus = vector->space->modulus;
    strip.rows = vector->scratch + 2 * p->buffer_words * thread;
    strip.carries = strip.rows + p->buffer_words;
    return p->kernel(&strip);
}

/* Returns whether any strip carried past the limbs. A team of one still costs a microsecond. */
static bool run_strips(const pass *p, size_t first, size_t end, unsigned threads)
{
    bool carried = false;
    if (threads == 1) {
        for (size_t index = first; index < end; index++)
            carried |= run_strip(p, index, 0);
        return carried;
    }
    TC_OMP(parallel for num_threads(threads) schedule(guided) reduction(| : carried))
    for (size_t index = first; index < end; index++)
        carried |= run_strip(p, index, tc_thread_number());
    return carried;
}

static tc_status reserve_scratch(tc_mask_vector *vector, size_t words)
{
    if (vector->scratch_words >= words)
        return TC_OK;
    tc_mask_return_words(vector->scratch, vector->scratch_words, vector->space);
    vector->scratch = NULL;
    vector->scratch_words = words;
    return tc_mask_take_words(&vector->scratch, words, vector->space);
}

tc_status tc_mask_vector_pass(tc_mask_vector *vector, const tc_mask_program *const *programs,
                              size_t count)
{
    tc_mask_space *space = vector->space;
    const size_t words = vector->layout.words * vector->limbs;
    const unsigned threads = tc_mask_threads(space, words);
    pass p = {
        vector, programs, count, choose_kernel(space->machine.simd), buffer_words(&vector->layout),
        {0}};
    for (int grade = 0; grade < TC_GRADES; grade++)
        p.first_strip[grade + 1] =
            p.first_strip[grade] + vector->layout.tiles[!vector->side][grade];
    TC_TRY(reserve_scratch(vector, 2 * p.buffer_words * threads));
    if (!space->modulus)
        TC_TRY(tc_mask_vector_reserve_limb(vector));

    const size_t strips = p.first_strip[TC_GRADES];
    const size_t batch = (TC_MASK_TICK_WORDS / (p.buffer_words * vector->limbs) + 1) * threads;
    bool carried = false;
    for (size_t first = 0; first < strips; first += batch) {
        const size_t end = strips - first < batch ? strips : first + batch;
        carried |= run_strips(&p, first, end, threads);
        TC_TRY(space->tick(space->context, (double)words * (double)(end - first) / (double)strips));
    }
    vector->side = !vector->side;
    return carried ? tc_mask_vector_add_limb(vector) : TC_OK;
}
