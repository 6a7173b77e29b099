/* Runs the steps of a propagation (see propagation.c), compiled once for each kernel. */

/* Between two changes to the parameters their columns are independent, so the steps run on one
 * band of columns at a time, which stays in the cache. */
enum { BAND = 128 / LANES, MOST_STEPS_IN_RUN = 1 << 14 };

typedef struct propagation {
    field f;
    lanes determinant;
    lanes *rows;
    lanes *inverses; /* by kind */
    bool *in_use;
    size_t stride, slots, parameters;
} propagation;

static inline lanes *row_of(const propagation *p, size_t slot)
{
    return p->rows + slot * p->stride;
}

static inline void sum_rows(const propagation *p, const tc_step *step, size_t first, size_t end,
                            const lanes_moduli *m)
{
    const lanes *a = row_of(p, step->source[0]), *b = row_of(p, step->source[1]);
    const lanes *c = row_of(p, step->source[2]);
    lanes *target = row_of(p, step->target);
    if (step->kind == TC_STEP_SUM) {
        /* Unrolling gives each choice of signs a loop of its own, in which they cost nothing. */
        const unsigned own = step->entry[0] + 2 * step->entry[1] + 4 * step->entry[2];
#pragma GCC unroll 8
        for (unsigned signs = 0; signs < 8; signs++)
            for (size_t i = first; signs == own && i < end; i++)
                target[i] = lanes_reduce(
                    add_signed(add_signed(with_sign(a[i], signs & 1, m), b[i], signs & 2, m), c[i],
                               signs & 4, m),
                    m);
        return;
    }
    lanes wa = p->f.values[step->entry[0]], wb = p->f.values[step->entry[1]];
    lanes wc = p->f.values[step->entry[2]];
    if (step->entry[3]) {
        const lanes inverse = p->inverses[step->entry[3] / 2];
        wa = lanes_mul(wa, inverse, m), wb = lanes_mul(wb, inverse, m),
        wc = lanes_mul(wc, inverse, m);
    }
    for (size_t i = first; i < end; i++)
        target[i] =
            mul_add(a[i], wa, lanes_add(lanes_mul(b[i], wb, m), lanes_mul(c[i], wc, m), m), m);
}

static inline void release_sources(bool *in_use, const tc_step *step)
{
    for (unsigned rest = step->last_use; rest; rest &= rest - 1)
        in_use[step->source[__builtin_ctz(rest)]] = false;
}

/* Does the sums that stand first among `available` steps, and returns how many those were. */
static size_t run_sums(propagation *shared, const tc_step *steps, size_t available)
{
    const propagation p = *shared;
    size_t count = 0;
    for (; count < available && count < MOST_STEPS_IN_RUN && steps[count].kind < TC_STEP_FREE;
         count++) {
        release_sources(p.in_use, &steps[count]);
        p.in_use[steps[count].target] = true;
        if (steps[count].entry[3])
            shared->determinant =
                lanes_mul(shared->determinant, p.f.values[steps[count].entry[3]], &p.f.m);
    }
    for (size_t first = 0; first < p.parameters; first += BAND) {
        const size_t end = first + BAND < p.parameters ? first + BAND : p.parameters;
        for (size_t i = 0; i < count; i++)
            sum_rows(&p, &steps[i], first, end, &p.f.m);
    }
    return count;
}

static void add_parameter(propagation *p, uint32_t target)
{
    lanes *row = row_of(p, target);
    for (size_t slot = 0; slot < p->slots; slot++)
        row_of(p, slot)[p->parameters] = ZERO;
    for (size_t i = 0; i < p->parameters; i++)
        row[i] = ZERO;
    row[p->parameters++] = p->f.values[0];
    p->in_use[target] = true;
}

/* Solves the constraint for parameter `pivot`, whose place the last parameter takes. */
static void substitute(propagation *p, lanes *constraint, size_t pivot)
{
    const lanes_moduli *m = &p->f.m;
    const size_t last = --p->parameters;
    p->determinant = lanes_mul(p->determinant, with_sign(constraint[pivot], pivot != last, m), m);
    const lanes factor = last ? with_sign(invert(constraint[pivot], &p->f), true, m) : ZERO;
    constraint[pivot] = constraint[last];
    for (size_t i = 0; i < last; i++)
        constraint[i] = lanes_mul(constraint[i], factor, m);
    for (size_t slot = TC_SLOTS_RESERVED; slot < p->slots; slot++) {
        if (!p->in_use[slot])
            continue;
        lanes *row = row_of(p, slot);
        const lanes coefficient = row[pivot];
        row[pivot] = row[last];
        add_multiple(row, coefficient, constraint, last, m);
    }
}

/* False if the elimination cannot go on: the determinant is zero, or the lanes have diverged. */
static bool constrain(propagation *p, const tc_step *step, bool *diverged)
{
    const lanes_moduli *m = &p->f.m;
    lanes *constraint = row_of(p, TC_SLOT_CONSTRAINT);
    for (size_t i = 0; i < p->parameters; i++)
        constraint[i] = ZERO;
    for (unsigned k = 0; k < TC_STEP_SOURCES && step->source[k] != TC_SLOT_ZERO; k++)
        add_multiple(constraint, p->f.values[step->entry[k]], row_of(p, step->source[k]),
                     p->parameters, m);
    release_sources(p->in_use, step);
    unsigned always_zero = ALL_LANES;
    for (size_t pivot = p->parameters; pivot-- > 0;) {
        const unsigned zeros = zero_lanes(constraint[pivot]);
        if (!zeros) {
            substitute(p, constraint, pivot);
            return true;
        }
        always_zero &= zeros;
    }
    *diverged = always_zero != ALL_LANES;
    return false;
}

/* None is zero, so one inversion serves them all (Montgomery's trick). */
static void invert_kinds(lanes *inverses, size_t kinds, const field *f)
{
    lanes product = f->values[0];
    for (size_t k = 1; k < kinds; k++) {
        inverses[k] = product;
        product = lanes_mul(product, f->values[2 * k], &f->m);
    }
    lanes inverse = kinds > 1 ? invert(product, f) : product;
    for (size_t k = kinds; k-- > 1;) {
        inverses[k] = lanes_mul(inverses[k], inverse, &f->m);
        inverse = lanes_mul(inverse, f->values[2 * k], &f->m);
    }
}

static tc_status propagate(tc_pass *pass, const field *f, tc_budget *scratch)
{
    const tc_propagation *plan = &pass->pfaffian->propagation;
    const size_t kinds = pass->pfaffian->graph.kind_count;
    propagation p = {.f = *f, .stride = plan->parameters, .slots = plan->slots};
    if (!TC_BUDGET_RESERVE(scratch, p.rows, plan->slots * plan->parameters) ||
        !TC_BUDGET_RESERVE(scratch, p.inverses, kinds) ||
        !TC_BUDGET_RESERVE(scratch, p.in_use, plan->slots))
        return TC_LIMIT;
    invert_kinds(p.inverses, kinds, &p.f);
    p.determinant = with_sign(lanes_load(pass->scale, &p.f.m), plan->negative, &p.f.m);
    for (size_t done = 0; done < plan->length;) {
        const tc_step *step = &plan->steps[done];
        size_t count = 1, work = p.slots;
        if (step->kind == TC_STEP_FREE) {
            add_parameter(&p, step->target);
        } else if (step->kind == TC_STEP_CONSTRAIN) {
            if (!constrain(&p, step, &pass->diverged))
                return TC_OK;
            work = p.slots * p.parameters + INVERSION_WORK;
        } else {
            count = run_sums(&p, step, plan->length - done);
            work = count * (p.parameters + 1);
        }
        done += count;
        TC_TRY(tick(pass, work, done, plan->length));
    }
    add_to_sums(pass, 0, p.determinant, &p.f.m);
    return TC_OK;
}
