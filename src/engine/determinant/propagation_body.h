/* Runs the steps of a propagation (see propagation.c), compiled once for each kernel. */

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

static inline void release_sources(const propagation *p, const tc_step *step)
{
    for (unsigned rest = step->last_use; rest; rest &= rest - 1)
        p->in_use[step->source[__builtin_ctz(rest)]] = false;
}

static inline void sum_rows(propagation *p, const tc_step *step)
{
    const lanes_moduli moduli = p->f.m, *m = &moduli;
    const size_t length = p->parameters;
    const lanes *a = row_of(p, step->source[0]), *b = row_of(p, step->source[1]);
    const lanes *c = row_of(p, step->source[2]);
    lanes *target = row_of(p, step->target);
    release_sources(p, step);
    p->in_use[step->target] = true;
    if (step->kind == TC_STEP_SUM) {
        /* Unrolling gives each choice of signs a loop of its own, in which they cost nothing. */
        const unsigned own = step->entry[0] + 2 * step->entry[1] + 4 * step->entry[2];
        TC_UNROLLED
        for (unsigned signs = 0; signs < 8; signs++)
            for (size_t i = 0; signs == own && i < length; i++) {
                const lanes two = add_signed(with_sign(a[i], signs & 1, m), b[i], signs & 2, m);
                target[i] = lanes_reduce(add_signed(two, c[i], signs & 4, m), m);
            }
        return;
    }
    p->determinant = lanes_mul(p->determinant, p->f.values[step->entry[3]], m);
    lanes by[3];
    for (size_t k = 0; k < 3; k++)
        by[k] = lanes_mul(p->f.values[step->entry[k]], p->inverses[step->entry[3] / 2], m);
    for (size_t i = 0; i < length; i++) {
        const lanes two = lanes_add(lanes_mul(a[i], by[0], m), lanes_mul(b[i], by[1], m), m);
        target[i] = mul_add(c[i], by[2], two, m);
    }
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
    release_sources(p, step);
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
    for (size_t k = 0; k < kinds; k++) {
        inverses[k] = product;
        product = lanes_mul(product, f->values[2 * k], &f->m);
    }
    lanes inverse = kinds > 1 ? invert(product, f) : product;
    for (size_t k = kinds; k-- > 0;) {
        inverses[k] = lanes_mul(inverses[k], inverse, &f->m);
        inverse = lanes_mul(inverse, f->values[2 * k], &f->m);
    }
}

static tc_status propagate(propagation *room, tc_pass *pass, const field *f)
{
    const tc_propagation *plan = &pass->pfaffian->propagation;
    const size_t kinds = pass->pfaffian->graph.kind_count;
    TC_TRY_RESERVE(pass->budget, room->rows, plan->slots * plan->parameters);
    TC_TRY_RESERVE(pass->budget, room->inverses, kinds);
    TC_TRY_RESERVE(pass->budget, room->in_use, plan->slots);
    propagation p = {*f,         ZERO, room->rows, room->inverses, room->in_use, plan->parameters,
                     plan->slots};
    memset(p.in_use, 0, p.slots * sizeof *p.in_use);
    invert_kinds(p.inverses, kinds, &p.f);
    p.determinant = with_sign(lanes_load(pass->scale, &p.f.m), plan->negative, &p.f.m);
    for (size_t done = 0, work = 0; done < plan->length; done++) {
        const tc_step *step = &plan->steps[done];
        if (step->kind == TC_STEP_FREE)
            add_parameter(&p, step->target);
        else if (step->kind != TC_STEP_CONSTRAIN)
            sum_rows(&p, step);
        else if (!constrain(&p, step, &pass->diverged))
            return TC_OK;
        work += p.parameters * (step->kind == TC_STEP_CONSTRAIN ? p.slots : 1) + 4;
        if (done % 64 == 63) {
            TC_TRY(tick(pass, work, done, plan->length));
            work = 0;
        }
    }
    add_to_sums(pass, 0, p.determinant, &p.f.m);
    return TC_OK;
}
