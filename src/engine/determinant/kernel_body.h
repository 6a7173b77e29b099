/* The arithmetic of both eliminations, for a file that has included one build of arith/lanes.h and
 * defined zero_lanes(), which has a bit for each lane that holds 0.
 *
 * In vector code every value is an integer of size under p, so only 0 is zero. */

#include "engine/determinant/determinant.h"

enum { ALL_LANES = (1 << LANES) - 1, INVERSION_WORK = 256 };

static const lanes ZERO;

/* A `wide` holds a sum of up to PANEL products, and is reduced only once. */
#if LANES == 1
enum { PANEL = 16 };
typedef tc_uint128 wide; /* its high word is kept below the prime */
#define WIDE_ZERO 0

static inline wide wide_mul_add(wide sum, lanes a, lanes b, const lanes_moduli *m)
{
    const wide low = (wide)a * b + (uint64_t)sum;
    return (wide)lanes_add((uint64_t)(sum >> 64), (uint64_t)(low >> 64), m) << 64 | (uint64_t)low;
}

static inline lanes wide_value(wide sum, const lanes_moduli *m)
{
    return tc_montgomery_reduce(sum, m);
}
#else
/* The sum is high - OFFSET + low. Its factors come from lanes_reduce(), so they are at most
 * p / 2 + 1 <= 2^49 - 12 in size, as no prime lies within 26 of 2^50. So 8 products, each with a
 * rounding error of at most 2^49, keep `high` between 2^102 and 2^103. There its differences are
 * exact, and so are the errors, which `low` collects: at most 2^52. */
enum { PANEL = 8 };
#define OFFSET lanes_spread(0x1.8p102)
typedef struct wide {
    lanes high, low;
} wide;
#define WIDE_ZERO ((wide){OFFSET, ZERO})

static inline wide wide_mul_add(wide sum, lanes a, lanes b, const lanes_moduli *m)
{
    const lanes high = LANES_FUSED(a, b, sum.high);
    return (wide){high, lanes_add(sum.low, LANES_FUSED(a, b, lanes_sub(sum.high, high, m)), m)};
}

/* high - OFFSET is below (2^51 - 1) p, as a reduction needs. The result is below 2^52 + 2^50. */
static inline lanes wide_value(wide sum, const lanes_moduli *m)
{
    return lanes_add(lanes_reduce(lanes_sub(sum.high, OFFSET, m), m), sum.low, m);
}
#endif

/* x + y, or x - y, still to be reduced. */
static inline lanes add_signed(lanes x, lanes y, bool negative, const lanes_moduli *m)
{
    return negative ? lanes_sub(x, y, m) : lanes_add(x, y, m);
}

static inline lanes with_sign(lanes x, bool negative, const lanes_moduli *m)
{
    return negative ? lanes_sub(ZERO, x, m) : x;
}

static inline lanes sum_of(lanes x, lanes y, const lanes_moduli *m)
{
    return lanes_reduce(lanes_add(x, y, m), m);
}

static inline lanes mul_add(lanes a, lanes b, lanes c, const lanes_moduli *m)
{
    return sum_of(lanes_mul(a, b, m), c, m);
}

static inline bool vanishes(lanes x)
{
    return zero_lanes(x) == ALL_LANES;
}

/* row += factor * other. */
static inline void add_multiple(lanes *row, lanes factor, const lanes *other, size_t length,
                                const lanes_moduli *shared)
{
    const lanes_moduli m = *shared;
    for (size_t i = 0; !vanishes(factor) && i < length; i++)
        row[i] = mul_add(factor, other[i], row[i], &m);
}

typedef struct field {
    lanes_moduli m;
    const lanes *values;       /* by entry; the first is 1 */
    uint64_t exponents[LANES]; /* p - 2 */
    uint64_t exponent_bits;    /* those that any of them has */
} field;

/* By Fermat's little theorem, which serves all lanes at once. */
static lanes invert(lanes x, const field *f)
{
    lanes power = f->values[0];
    for (uint64_t bit = 1; bit && bit <= f->exponent_bits; bit *= 2) {
        power = lanes_pick(f->exponents, bit, lanes_mul(power, x, &f->m), power);
        x = lanes_mul(x, x, &f->m);
    }
    return power;
}

static void add_to_sums(const tc_pass *pass, size_t index, lanes x, const lanes_moduli *m)
{
    uint64_t words[LANES];
    lanes_store(words, x, m);
    for (unsigned lane = 0; lane < LANES; lane++) {
        uint64_t *sum = pass->sums[lane] + index;
        *sum = tc_add_mod(*sum, words[lane], pass->primes[lane]);
    }
}

static lanes value_of(const tc_edge_kind *kind, const tc_pass *pass, const lanes_moduli *m)
{
    uint64_t words[LANES];
    for (unsigned lane = 0; lane < LANES; lane++)
        words[lane] = pass->weights[lane][kind->weight];
    lanes value = lanes_load(words, m), power = lanes_load(pass->z, m);
    if (kind->seam)
        value = lanes_mul(value, lanes_load(kind->seam == TC_MAJOR_SEAM ? pass->x : pass->y, m), m);
    if (pass->pfaffian->range.count > 1)
        for (int64_t rest = kind->score; rest; rest /= 2, power = lanes_mul(power, power, m))
            value = rest % 2 ? lanes_mul(value, power, m) : value;
    return value;
}

/* `work` is in products. */
static inline tc_status tick(const tc_pass *pass, size_t work, size_t done, size_t total)
{
    return tc_budget_tick(pass->budget, work / 4 + 1, (double)done / (double)total);
}

#include "engine/determinant/fronts_body.h"
#include "engine/determinant/propagation_body.h"

/* It lasts from one pass to the next, since fresh memory is slow to touch. */
typedef struct kernel_room {
    lanes *values;
    propagation propagation;
    elimination fronts;
} kernel_room;

tc_status LANES_NAME(tc_run_pass)(tc_pass *pass)
{
    const tc_pair_graph *graph = &pass->pfaffian->graph;
    if (!*pass->room)
        *pass->room = tc_budget_alloc(pass->budget, 1, sizeof(kernel_room));
    kernel_room *room = *pass->room;
    if (!room)
        return TC_LIMIT;
    TC_TRY_RESERVE(pass->budget, room->values, 2 * graph->kind_count);
    lanes *values = room->values;
    field f = {.m = lanes_moduli_of(pass->primes), .values = values};
#if LANES == 1
    /* Modulo 2 there is no Montgomery form, but with this inverse a reduction keeps the low bit. */
    if (pass->primes[0] == 2)
        f.m = (tc_montgomery){.modulus = 2, .inverse = (uint64_t)1 << 63, .one = 1, .square = 1};
#endif
    for (unsigned lane = 0; lane < LANES; lane++) {
        f.exponents[lane] = pass->primes[lane] - 2;
        f.exponent_bits |= f.exponents[lane];
    }
    for (size_t k = 0; k < graph->kind_count; k++) {
        values[2 * k] = value_of(&graph->kinds[k], pass, &f.m);
        values[2 * k + 1] = with_sign(values[2 * k], true, &f.m);
    }
    return pass->pfaffian->propagation.steps ? propagate(&room->propagation, pass, &f)
                                             : eliminate_fronts(&room->fronts, pass, &f);
}
