/* What both eliminations share, compiled once for each kernel.
 *
 * The including file first defines LANES, the types `vector`, `moduli` and `sign`, and on them
 * moduli_of(), enter(), leave(), zero(), sign_of(), apply_sign(), sum_of_three(), mul(),
 * mul_add(), zero_lanes() and choose(). The last two speak of lanes by the bits of a mask.
 *
 * It also defines `wide`, which holds a sum of up to PANEL products and is reduced only once:
 * wide_zero(), wide_mul_add() on values that have passed through tighten(), and wide_reduce(). */

enum { ALL_LANES = (1 << LANES) - 1, INVERSION_WORK = 256 };

typedef struct field {
    moduli m;
    vector one;
    const vector *values; /* by entry */
    uint8_t exponent[64]; /* for each bit, the lanes in which p - 2 has it */
    unsigned exponent_bits;
} field;

static inline vector negate(vector x, const moduli *m)
{
    return apply_sign(x, sign_of(true), m);
}

static inline bool vanishes(vector x, const moduli *m)
{
    return zero_lanes(x, m) == ALL_LANES;
}

static bool reserve_vectors(const tc_pass *pass, void **vectors, size_t count)
{
    return tc_budget_reserve(pass->budget, vectors, count * sizeof(vector), 1);
}

static vector value_of(const tc_edge_kind *kind, const tc_pass *pass, const moduli *m)
{
    uint64_t words[LANES];
    for (unsigned lane = 0; lane < LANES; lane++)
        words[lane] = pass->weights[lane][kind->weight];
    vector value = enter(words, m), power = enter(pass->z, m);
    if (kind->seams & TC_MAJOR_SEAM)
        value = mul(value, enter(pass->x, m), m);
    if (kind->seams & TC_MINOR_SEAM)
        value = mul(value, enter(pass->y, m), m);
    if (pass->pfaffian->range.count > 1)
        for (int64_t rest = kind->score; rest; rest /= 2, power = mul(power, power, m))
            value = rest % 2 ? mul(value, power, m) : value;
    return value;
}

static tc_status field_init(field *f, const tc_pass *pass)
{
    const tc_pair_graph *graph = &pass->pfaffian->graph;
    if (!reserve_vectors(pass, &pass->room->values, 2 * graph->kind_count))
        return TC_LIMIT;
    vector *values = pass->room->values;
    *f = (field){.m = moduli_of(pass->primes), .values = values};
    for (size_t k = 0; k < graph->kind_count; k++) {
        values[2 * k] = value_of(&graph->kinds[k], pass, &f->m);
        values[2 * k + 1] = negate(values[2 * k], &f->m);
    }
    f->one = values[0];
    for (unsigned lane = 0; lane < LANES; lane++) {
        unsigned bit = 0;
        for (uint64_t rest = pass->primes[lane] - 2; rest; rest >>= 1)
            f->exponent[bit++] |= (uint8_t)((rest & 1) << lane);
        if (bit > f->exponent_bits)
            f->exponent_bits = bit;
    }
    return TC_OK;
}

/* By Fermat's little theorem, which serves all lanes at once. */
static vector invert(vector x, const field *f)
{
    vector power = f->one;
    for (unsigned bit = 0; bit < f->exponent_bits; bit++) {
        power = choose(f->exponent[bit], mul(power, x, &f->m), power);
        x = mul(x, x, &f->m);
    }
    return power;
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

/* `work` is in products. */
static inline tc_status tick(const tc_pass *pass, size_t work, size_t done, size_t total)
{
    return tc_budget_tick(pass->budget, work / 4 + 1, (double)done / (double)total);
}
