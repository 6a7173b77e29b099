/* A Pfaffian by multifrontal elimination, and its gradient by undoing that elimination; compiled
 * once for each kernel.
 *
 * A front is a dense skew matrix. A vertex in it is open until its turn brings in its last entries;
 * it then leaves with a waiting vertex to which its entry is not zero, or waits itself. So the
 * entries among waiting vertices are all zero, and no weights or prime can stop the elimination.
 *
 * With u and v the columns of such a pair, and a their own entry, the Pfaffian is a times that of
 * the entries (i, j) + (v_i u_j - u_i v_j) / a. Those changes are put off: the last few u and v are
 * kept in a panel, so that an entry is read, reduced and written once for them all. */

/* Each front but the first two holds under half as many turns as the one beneath. */
enum { MOST_FRONTS = 34 };

#define NO_PLACE UINT32_MAX

/* Its vertices are known by their turns. */
typedef struct front_matrix {
    lanes *entries; /* entry (i, j) for i < j is element i of column j */
    uint32_t *occupant;
    size_t size, waiting;

    lanes (*panel)[PANEL];     /* by place */
    uint32_t *nonzero;         /* by place: a bit for each element of the panel */
    size_t pending;            /* the panel's columns */
    lanes inverses[PANEL / 2]; /* of their pivots */
} front_matrix;

typedef struct elimination {
    field f;
    lanes pfaffian;
    tc_pass *pass;
    const tc_pair_graph *graph;
    const tc_front_plan *plan;
    front_matrix stack[MOST_FRONTS], *front; /* the top one */
    uint32_t *place;                         /* of each of its occupants */
    uint32_t *gone;                          /* turns, in the order that their vertices left */

    /* For the gradient, and otherwise NULL: what each pair's columns were, and what was moved. */
    lanes *multipliers;
    uint32_t *history;
    size_t gone_count, multiplier_count, remembered;
} elimination;

static inline lanes *column(const front_matrix *front, size_t j)
{
    return front->entries + j * (j - 1) / 2;
}

/* Entry (i, j), or its negative when i > j. */
static inline lanes *stored_entry(const front_matrix *front, size_t i, size_t j)
{
    return i < j ? column(front, j) + i : column(front, i) + j;
}

/* Room for one turn, or one merger, after which the top front has at most so many vertices. */
static tc_status make_room(elimination *s, size_t size)
{
    tc_budget *budget = s->pass->budget;
    TC_TRY_RESERVE(budget, s->front->entries, size * size / 2);
    TC_TRY_RESERVE(budget, s->front->panel, size);
    TC_TRY_RESERVE(budget, s->front->occupant, size);
    TC_TRY_RESERVE(budget, s->front->nonzero, size);
    if (s->multipliers) {
        TC_TRY_RESERVE(budget, s->multipliers, s->multiplier_count + 2 * size);
        TC_TRY_RESERVE(budget, s->history, s->remembered + size + 3);
    }
    return TC_OK;
}

static inline void remember(elimination *s, size_t number)
{
    if (s->multipliers)
        s->history[s->remembered++] = (uint32_t)number;
}

static inline uint32_t recall(elimination *s)
{
    return s->history[--s->remembered];
}

/* A vertex's place in the top front, which it joins if need be. */
static inline uint32_t place_of(const elimination *s, uint32_t turn)
{
    front_matrix *front = s->front;
    uint32_t *place = &s->place[turn];
    if (*place >= front->size || front->occupant[*place] != turn) {
        *place = (uint32_t)front->size++;
        front->occupant[*place] = turn;
        s->front->nonzero[*place] = 0;
        memset(column(front, *place), 0, *place * sizeof(lanes));
    }
    return *place;
}

static void return_to_front_beneath(elimination *s)
{
    s->front--;
    for (uint32_t i = 0; i < s->front->size; i++)
        s->place[s->front->occupant[i]] = i;
}

/* Makes the panel's changes to column j. On a bipartite graph, three products in four have a factor
 * that is zero. */
static void update_column(const elimination *s, size_t j)
{
    const lanes_moduli m = s->f.m;
    const uint32_t *nonzero = s->front->nonzero;
    lanes factors[PANEL], *entries = column(s->front, j);
    uint32_t wanted = 0;
    for (uint32_t rest = nonzero[j]; rest; rest &= rest - 1) {
        const unsigned k = (unsigned)__builtin_ctz(rest);
        const lanes factor = lanes_mul(s->front->panel[j][k], s->front->inverses[k / 2], &m);
        factors[k ^ 1] = lanes_reduce(with_sign(factor, k % 2, &m), &m);
        wanted |= 1U << (k ^ 1);
    }
    const lanes *row = *s->front->panel;
    for (size_t i = 0; wanted && i < j; i++, row += PANEL) {
        uint32_t rest = wanted & nonzero[i];
        if (!rest)
            continue;
        wide sum = WIDE_ZERO;
        for (; rest; rest &= rest - 1)
            sum = wide_mul_add(sum, row[__builtin_ctz(rest)], factors[__builtin_ctz(rest)], &m);
        entries[i] = sum_of(wide_value(sum, &m), entries[i], &m);
    }
    s->front->nonzero[j] = 0;
}

static void empty_panel(const elimination *s)
{
    for (size_t j = s->front->size; j-- > 0;)
        update_column(s, j);
    s->front->pending = 0;
}

static inline void swap_entries(lanes *a, lanes *b, bool negative, const lanes_moduli *m)
{
    const lanes old = *a;
    *a = with_sign(*b, negative, m);
    *b = with_sign(old, negative, m);
}

static inline void swap_numbers(uint32_t *numbers, size_t i, size_t j)
{
    const uint32_t old = numbers[i];
    numbers[i] = numbers[j];
    numbers[j] = old;
}

/* Exchanges the places i <= j. */
static void exchange(const elimination *s, size_t i, size_t j)
{
    if (i == j)
        return;
    const lanes_moduli m = s->f.m;
    const front_matrix *front = s->front;
    lanes *left = column(front, i), *right = column(front, j);
    for (size_t k = 0; k < i; k++)
        swap_entries(left + k, right + k, false, &m);
    right[i] = with_sign(right[i], true, &m);
    for (size_t k = i + 1; k < j; k++)
        swap_entries(column(front, k) + i, right + k, true, &m);
    for (size_t k = j + 1; k < front->size; k++)
        swap_entries(column(front, k) + i, column(front, k) + j, false, &m);
    for (size_t k = 0; k < s->front->pending; k++)
        swap_entries(front->panel[i] + k, front->panel[j] + k, false, &m);
    swap_numbers(s->front->nonzero, i, j);
    swap_numbers(s->place, front->occupant[i], front->occupant[j]);
    swap_numbers(front->occupant, i, j);
}

/* Moves a vertex to a place near the end, and brings the column above that up to date. */
static void bring_to(elimination *s, size_t place, size_t j)
{
    remember(s, place);
    exchange(s, place, j);
    update_column(s, j);
}

/* The place of a waiting vertex to leave with the last, or NO_PLACE. */
static uint32_t find_partner(const elimination *s)
{
    const front_matrix *front = s->front;
    const size_t last = front->size - 1;
    unsigned always_zero = ALL_LANES;
    for (size_t i = last, left = front->waiting; left && i-- > 0;) {
        if (front->occupant[i] > front->occupant[last])
            continue;
        const unsigned zeros = zero_lanes(column(front, last)[i]);
        if (!zeros)
            return (uint32_t)i;
        always_zero &= zeros;
        left--;
    }
    s->pass->diverged = always_zero != ALL_LANES;
    return NO_PLACE;
}

/* The panel gains u and v, and the multipliers u / a, v / a and 1 / a. */
static void eliminate_last_pair(elimination *s)
{
    const lanes_moduli m = s->f.m;
    const size_t rest = s->front->size -= 2;
    const lanes pivot = column(s->front, rest + 1)[rest], inverse = invert(pivot, &s->f);
    s->pfaffian = lanes_mul(s->pfaffian, pivot, &m);
    s->front->inverses[s->front->pending / 2] = inverse;
    for (size_t k = 0; k < 2; k++, s->front->pending++) {
        const lanes *entries = column(s->front, rest + k);
        s->gone[s->gone_count++] = s->front->occupant[rest + k];
        for (size_t i = 0; i < rest; i++) {
            s->front->panel[i][s->front->pending] = lanes_reduce(entries[i], &m);
            s->front->nonzero[i] |= (uint32_t)!vanishes(entries[i]) << s->front->pending;
        }
        for (size_t i = 0; s->multipliers && i < rest; i++)
            s->multipliers[s->multiplier_count++] = lanes_mul(entries[i], inverse, &m);
    }
    if (s->multipliers)
        s->multipliers[s->multiplier_count++] = inverse;
    if (s->front->pending == PANEL)
        empty_panel(s);
}

/* Where a dart's value is added, and that value; NULL unless it leads to a later turn. */
static inline lanes *entry_of(lanes *value, const elimination *s, uint32_t turn, uint32_t dart)
{
    const uint32_t other = s->plan->turn_of[tc_dart_head(s->graph, dart)];
    if (other < turn)
        return NULL;
    const uint32_t i = place_of(s, turn), j = place_of(s, other);
    *value = s->f.values[tc_dart_entry(s->graph, dart) ^ (i > j)];
    return stored_entry(s->front, i, j);
}

/* The history gains the front's size before, and then the places of none, one or both of a pair,
 * and how many those are. */
static tc_status take_turn(elimination *s, uint32_t turn)
{
    front_matrix *front = s->front;
    const uint32_t *first = s->graph->first + s->plan->turns[turn].vertex;
    TC_TRY(make_room(s, s->plan->turns[turn].size + front->waiting));
    remember(s, front->size);
    const uint32_t own = place_of(s, turn);
    for (uint32_t i = first[0]; i < first[1]; i++) {
        lanes value, *entry = entry_of(&value, s, turn, s->graph->darts[i]);
        if (entry)
            *entry = sum_of(*entry, value, &s->f.m);
    }
    const bool searches = front->waiting > 0;
    if (searches)
        bring_to(s, own, front->size - 1);
    const uint32_t partner = find_partner(s);
    if (partner == NO_PLACE) {
        front->waiting++;
    } else {
        bring_to(s, partner, front->size - 2);
        eliminate_last_pair(s);
        front->waiting--;
    }
    remember(s, (size_t)searches + (partner != NO_PLACE));
    return TC_OK;
}

/* Adds the top front to the one beneath. The history gains its occupants, and both sizes. */
static tc_status merge(elimination *s, const tc_turn *turn)
{
    const lanes_moduli m = s->f.m;
    const front_matrix *top = s->front;
    empty_panel(s);
    return_to_front_beneath(s);
    TC_TRY(make_room(s, turn->merged + s->front->waiting + top->waiting));
    const size_t before = s->front->size;
    uint32_t *places = top->occupant; /* each takes over from its turn */
    for (size_t j = 0; j < top->size; j++) {
        remember(s, top->occupant[j]);
        const uint32_t place = places[j] = place_of(s, top->occupant[j]);
        for (size_t i = 0; i < j; i++) {
            lanes *entry = stored_entry(s->front, places[i], place);
            const lanes more = with_sign(column(top, j)[i], places[i] > place, &m);
            *entry = sum_of(*entry, more, &m);
        }
    }
    remember(s, top->size);
    remember(s, before);
    s->front->waiting += top->waiting;
    return TC_OK;
}

/* Going back, each entry holds the Pfaffian's derivative by that entry. */
static void undo_merge(elimination *s)
{
    const size_t before = recall(s), size = recall(s);
    const uint32_t *turns = s->history + (s->remembered -= size);
    uint32_t *place = s->place;
    front_matrix *top = s->front + 1;
    for (size_t j = 0; j < size; j++)
        for (size_t i = 0; i < j; i++)
            column(top, j)[i] = with_sign(*stored_entry(s->front, place[turns[i]], place[turns[j]]),
                                          place[turns[i]] > place[turns[j]], &s->f.m);
    s->front->size = before;
    s->front = top;
    for (top->size = 0; top->size < size; top->size++) {
        top->occupant[top->size] = turns[top->size];
        place[turns[top->size]] = (uint32_t)top->size;
    }
}

/* The chain rule through eliminate_last_pair(), which puts the derivatives by u, v and a in their
 * places. It never divides by the Pfaffian, which may be zero. */
static void restore_last_pair(elimination *s)
{
    const lanes_moduli m = s->f.m;
    const size_t rest = s->front->size;
    const lanes *u = s->multipliers + (s->multiplier_count -= 2 * rest + 1), *v = u + rest;
    s->gone_count -= 2;
    lanes *by_u = column(s->front, place_of(s, s->gone[s->gone_count]));
    lanes *by_v = column(s->front, place_of(s, s->gone[s->gone_count + 1]));
    for (size_t j = 0; j < rest; j++) {
        const lanes *derivatives = column(s->front, j);
        lanes times_u = ZERO, times_v = ZERO;
        for (size_t i = 0; i < j; i++) {
            if (vanishes(derivatives[i]))
                continue;
            times_u = mul_add(derivatives[i], u[i], times_u, &m);
            times_v = mul_add(derivatives[i], v[i], times_v, &m);
        }
        by_u[j] = times_v, by_v[j] = with_sign(times_u, true, &m);
        add_multiple(by_u, with_sign(v[j], true, &m), derivatives, j, &m);
        add_multiple(by_v, u[j], derivatives, j, &m);
    }
    lanes sum = ZERO;
    for (size_t i = 0; i < rest; i++)
        sum = mul_add(u[i], by_u[i], sum, &m);
    by_v[rest] = mul_add(s->pfaffian, v[rest], with_sign(sum, true, &m), &m);
}

static void undo_turn(elimination *s, uint32_t turn)
{
    size_t moved = recall(s);
    if (moved == 2)
        restore_last_pair(s);
    for (; moved > 0; moved--)
        exchange(s, recall(s), s->front->size - moved);
    const uint32_t *first = s->graph->first + s->plan->turns[turn].vertex;
    for (uint32_t i = first[0]; i < first[1]; i++) {
        lanes value, *derivative = entry_of(&value, s, turn, s->graph->darts[i]);
        if (derivative)
            add_to_sums(s->pass, 1 + s->graph->darts[i] / 2, lanes_mul(*derivative, value, &s->f.m),
                        &s->f.m);
    }
    s->front->size = recall(s);
}

static tc_status find_gradient(elimination *s)
{
    const size_t turns = s->graph->vertices;
    for (uint32_t t = (uint32_t)turns; t-- > 0;) {
        if (s->plan->turns[t].closes)
            undo_merge(s);
        undo_turn(s, t);
        TC_TRY(
            tick(s->pass, s->front->size * s->front->size, 3 * turns - 2 * (size_t)t, 3 * turns));
        if (s->plan->turns[t].opens)
            return_to_front_beneath(s);
    }
    return TC_OK;
}

/* The pivots' product has the sign of the order in which their vertices left. Two may remain. Their
 * entry is then zero, and the derivative by it is the product of the other pivots. */
static void finish(elimination *s)
{
    uint32_t *sequence = s->place;
    for (size_t i = 0; i < s->graph->vertices; i++) {
        const uint32_t turn =
            i < s->gone_count ? s->gone[i] : s->front->occupant[i - s->gone_count];
        sequence[i] = s->plan->turns[turn].vertex;
    }
    const bool odd = tc_sort_permutation(sequence, s->graph->vertices);
    s->pfaffian = with_sign(s->pfaffian, odd, &s->f.m);
    for (uint32_t i = 0; i < s->front->size; i++)
        s->place[s->front->occupant[i]] = i;
    if (s->front->size == 2) {
        *column(s->front, 1) = s->pfaffian;
        s->pfaffian = ZERO;
    }
    add_to_sums(s->pass, 0, s->pfaffian, &s->f.m);
}

static tc_status eliminate_fronts(elimination *s, tc_pass *pass, const field *f)
{
    s->f = *f;
    s->pfaffian = lanes_load(pass->scale, &f->m);
    s->pass = pass;
    s->graph = &pass->pfaffian->graph;
    s->plan = &pass->pfaffian->fronts;
    s->front = s->stack;
    s->front->size = s->front->waiting = s->gone_count = s->multiplier_count = s->remembered = 0;
    const size_t turns = s->graph->vertices;
    TC_TRY_RESERVE(pass->budget, s->place, turns);
    TC_TRY_RESERVE(pass->budget, s->gone, turns);
    if (pass->pfaffian->needs_gradient)
        TC_TRY_RESERVE(pass->budget, s->multipliers, s->plan->filled);
    for (uint32_t t = 0; t < turns; t++) {
        if (s->plan->turns[t].opens) {
            s->front++;
            s->front->size = s->front->waiting = s->front->pending = 0;
        }
        TC_TRY(take_turn(s, t));
        TC_TRY(tick(pass, s->front->size * s->front->size / 2 + INVERSION_WORK, t,
                    turns * (s->multipliers ? 3 : 1)));
        if (s->plan->turns[t].closes)
            TC_TRY(merge(s, &s->plan->turns[t]));
        /* Waiting rows are zero outside the open columns. A rank that falls short by more than 2
         * makes the Pfaffian and all its derivatives zero. */
        if (pass->diverged || 2 * s->front->waiting > s->front->size + 2)
            return TC_OK;
    }
    finish(s);
    return s->multipliers ? find_gradient(s) : TC_OK;
}
