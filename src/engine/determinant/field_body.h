/* What both eliminations share, compiled once for each kernel.
 *
 * The including file first defines LANES, the types `vector`, `moduli` and `sign`, and on them
 * moduli_of(), enter(), leave(), zero(), sign_of(), apply_sign(), sum_of_three(), mul(),
 * mul_add(), zero_lanes() and choose(). The last two speak of lanes by the bits of a mask. */

enum { ALL_LANES = (1 << LANES) - 1 };

typedef struct field {
    moduli m;
    vector weights[TC_WEIGHT_KINDS];
    uint8_t exponent[64]; /* for each bit, the lanes in which p - 2 has it */
    unsigned exponent_bits;
} field;

static inline vector negate(vector x, const moduli *m)
{
    return apply_sign(x, sign_of(true), m);
}

static void field_init(field *f, const tc_elimination_pass *pass)
{
    static const uint64_t ones[TC_MAX_LANES] = {1, 1, 1, 1, 1, 1, 1, 1};
    f->m = moduli_of(pass->primes);
    f->weights[0] = enter(ones, &f->m);
    for (unsigned i = 0; i <= TC_WEIGHT_VARIABLES; i++) {
        const vector factor = i < TC_WEIGHT_VARIABLES ? enter(pass->variables[i], &f->m)
                                                      : negate(f->weights[0], &f->m);
        for (unsigned lower = 0; lower < 1U << i; lower++)
            f->weights[(1U << i) + lower] = mul(f->weights[lower], factor, &f->m);
    }
    memset(f->exponent, 0, sizeof f->exponent);
    f->exponent_bits = 0;
    for (unsigned lane = 0; lane < LANES; lane++) {
        unsigned bit = 0;
        for (uint64_t rest = pass->primes[lane] - 2; rest; rest >>= 1)
            f->exponent[bit++] |= (uint8_t)((rest & 1) << lane);
        if (bit > f->exponent_bits)
            f->exponent_bits = bit;
    }
}

/* By Fermat's little theorem, which serves all lanes at once. */
static vector invert(vector x, const field *f)
{
    vector power = f->weights[0];
    for (unsigned bit = 0; bit < f->exponent_bits; bit++) {
        power = choose(f->exponent[bit], mul(power, x, &f->m), power);
        x = mul(x, x, &f->m);
    }
    return power;
}

enum { INVERSION_WORK = 256 };

static inline bool vanishes(vector x, const moduli *m)
{
    return zero_lanes(x, m) == ALL_LANES;
}

/* row += factor * other. */
static inline void add_multiple(vector *row, vector factor, const vector *other, size_t length,
                                const moduli *shared)
{
    const moduli m = *shared;
    if (vanishes(factor, &m))
        return;
    for (size_t i = 0; i < length; i++)
        row[i] = mul_add(factor, other[i], row[i], &m);
}

/* The scale and the schedule's sign, which the pivots then multiply. */
static vector first_factor(const tc_elimination_pass *pass, const moduli *m)
{
    return apply_sign(enter(pass->scale, m), sign_of(pass->schedule->negative), m);
}
