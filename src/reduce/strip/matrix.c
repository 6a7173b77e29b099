/* From the circuit of a model to the cheapest matrix that has the same counts.
 *
 * Where it is affordable the circuit is multiplied out, and then states that have the same future
 * are lumped into one. That finds a strip's symmetries, among much else: dominoes on 4 x 4 x n go
 * from 12870 states to 1723. */
#include "reduce/strip/matrix.h"

#include "engine/hashed/hashed.h"

/* Multiplying out may make this many arcs for each that there is, and as many more. But it takes
 * as long to make one as to follow one in ARC_STEPS steps, even if only a part is saved. */
enum { ARCS_AN_ARC = 64, SPARE_ARCS = 100000, ARC_STEPS = 200 };
enum { MOST_REFINEMENTS = 64 };

/* A row takes as long as so many arcs, and so does an input. */
enum { ROW_ARCS = 2 };

tc_status tc_circuit_add_row(uint32_t *slot, tc_circuit *circuit, const tc_arc *arcs, size_t count,
                             tc_budget *budget)
{
    TC_TRY_RESERVE(budget, circuit->rows, circuit->row_count + 1);
    TC_TRY_RESERVE(budget, circuit->arcs, circuit->arc_count + count);
    for (size_t i = 0; i < count; i++)
        circuit->arcs[circuit->arc_count++] = arcs[i];
    *slot = (uint32_t)circuit->slots++;
    circuit->rows[circuit->row_count++] = (tc_circuit_row){*slot, (uint32_t)circuit->arc_count};
    return TC_OK;
}

/* The arcs that give a slot its value. */
typedef struct terms {
    const tc_arc *begin, *end;
} terms;

/* The circuit is unfinished. An input has one arc, to itself, which is written in `room`. */
static terms terms_of(const tc_circuit *circuit, uint32_t slot, tc_arc *room)
{
    if (slot < circuit->inputs) {
        *room = (tc_arc){slot, 0, 1};
        return (terms){room, room + 1};
    }
    const size_t row = slot - circuit->inputs;
    return (terms){circuit->arcs + (row ? circuit->rows[row - 1].end : 0),
                   circuit->arcs + circuit->rows[row].end};
}

/* Runs a circuit on the sizes of its inputs and weights, and cuts each sum down to `most`.
 * With `unweighted` it counts paths. Gives the largest sum. */
static double run_on_sizes(double *sizes, const tc_circuit *circuit, bool unweighted, double most)
{
    double largest = 1;
    const tc_arc *arc = circuit->arcs;
    for (const tc_circuit_row *row = circuit->rows;
         row != TC_END(circuit->rows, circuit->row_count); row++) {
        double sum = 0;
        for (; arc < circuit->arcs + row->end; arc++)
            sum += sizes[arc->slot] * (unweighted ? 1 : fabs(arc->weight));
        sizes[row->slot] = sum < most ? sum : most;
        largest = sum > largest ? sum : largest;
    }
    return largest;
}

/* Sets about how many arcs multiplying out would make, and how many bits a step adds. */
static tc_status foresee(double *arcs, double *bits, const tc_model_circuit *whole,
                         tc_budget *budget)
{
    enum { STEPS = 3 };
    const tc_circuit *circuit = &whole->circuit;
    TC_TRY_ARRAY(budget, double, sizes, circuit->slots + circuit->inputs);
    for (size_t s = 0; s < circuit->inputs; s++)
        sizes[s] = 1;
    run_on_sizes(sizes, circuit, true, (double)circuit->inputs);
    *arcs = *bits = 0;
    for (size_t slot = circuit->inputs; slot < circuit->slots; slot++)
        *arcs += sizes[slot];
    for (unsigned step = 0; step <= STEPS; step++) {
        double *next = sizes + circuit->slots, largest = 1;
        run_on_sizes(sizes, circuit, false, 0x1p900);
        for (size_t s = 1; s <= whole->states; s++)
            largest = fmax(largest, next[s] = sizes[circuit->outputs[s]]);
        for (size_t s = 1; s <= whole->states; s++)
            sizes[s] = next[s] / largest;
        *bits += step ? log2(largest) / STEPS : 0;
    }
    return TC_OK;
}

/* ---- Multiplying out ---- */

/* A sum of arcs to the inputs, in which like terms are gathered as they come. */
typedef struct gathering {
    tc_budget *budget;
    bool is_extreme;
    tc_arc *arcs;      /* from 1 */
    uint32_t *latest;  /* by input: its last arc, or 0 */
    uint32_t *earlier; /* by arc: the one before it that has its input, or 0 */
    uint32_t count;
} gathering;

/* The arc that has this one's input and, unless `any_score`, its score; or 0. */
static uint32_t find_like(const gathering *sum, const tc_arc *arc, bool any_score)
{
    uint32_t like = sum->latest[arc->slot];
    while (like && !any_score && sum->arcs[like].score != arc->score)
        like = sum->earlier[like];
    return like;
}

/* Adds a multiple of some terms, with each input taken for its `leader` if there are those. An
 * extreme needs only the best score of each input. TC_UNSUPPORTED if a number outgrows its arc. */
static tc_status gather(gathering *sum, terms added, const tc_arc *times, const uint32_t *leaders)
{
    const size_t room = sum->count + (size_t)(added.end - added.begin) + 1;
    TC_TRY_RESERVE(sum->budget, sum->arcs, room);
    TC_TRY_RESERVE(sum->budget, sum->earlier, room);
    for (const tc_arc *term = added.begin; term < added.end; term++) {
        tc_arc arc = {leaders ? leaders[term->slot] : term->slot, 0, term->weight * times->weight};
        if (__builtin_add_overflow(term->score, times->score, &arc.score) ||
            fabs(arc.weight) >= 0x1p53)
            return TC_UNSUPPORTED;
        const uint32_t like = find_like(sum, &arc, sum->is_extreme);
        if (!like) {
            sum->arcs[++sum->count] = arc;
            sum->earlier[sum->count] = sum->latest[arc.slot];
            sum->latest[arc.slot] = sum->count;
        } else if (arc.score > sum->arcs[like].score) {
            sum->arcs[like] = arc;
        } else if (arc.score == sum->arcs[like].score) {
            sum->arcs[like].weight += arc.weight;
            if (fabs(sum->arcs[like].weight) >= 0x1p53)
                return TC_UNSUPPORTED;
        }
    }
    return TC_OK;
}

/* An extreme needs its best score even where the weights cancel. */
static bool matters(const tc_arc *arc, const gathering *sum)
{
    return arc->weight != 0 || sum->is_extreme;
}

/* Makes the sum a row, and empties it. */
static tc_status add_gathered(uint32_t *slot, tc_circuit *circuit, gathering *sum)
{
    size_t kept = 0;
    for (uint32_t i = 1; i <= sum->count; i++) {
        sum->latest[sum->arcs[i].slot] = 0;
        if (matters(&sum->arcs[i], sum))
            sum->arcs[kept++] = sum->arcs[i];
    }
    sum->count = 0;
    TC_TRY(tc_circuit_add_row(slot, circuit, sum->arcs, kept, sum->budget));
    return tc_budget_tick(sum->budget, 4 * (1 + kept), 0);
}

static bool is_gathered(terms other, const gathering *sum)
{
    size_t count = 0;
    for (uint32_t i = 1; i <= sum->count; i++)
        count += matters(&sum->arcs[i], sum);
    for (const tc_arc *arc = other.begin; arc < other.end; arc++) {
        const uint32_t like = find_like(sum, arc, false);
        if (!like || sum->arcs[like].weight != arc->weight)
            return false;
    }
    return count == (size_t)(other.end - other.begin);
}

/* The same slots, each as a sum of inputs alone. TC_UNSUPPORTED past `most_arcs`. */
static tc_status multiply_out(tc_circuit *flat, const tc_circuit *circuit, gathering *sum,
                              double most_arcs)
{
    *flat = (tc_circuit){.inputs = circuit->inputs,
                         .slots = circuit->inputs,
                         .output_count = circuit->output_count,
                         .outputs = circuit->outputs};
    TC_TRY_RESERVE(sum->budget, flat->arcs, (size_t)most_arcs);
    for (uint32_t slot = (uint32_t)circuit->inputs; slot < circuit->slots; slot++) {
        tc_arc room;
        const terms own = terms_of(circuit, slot, &room);
        for (const tc_arc *arc = own.begin; arc < own.end; arc++)
            TC_TRY(gather(sum, terms_of(flat, arc->slot, &room), arc, NULL));
        TC_TRY(add_gathered(&(uint32_t){0}, flat, sum));
        if ((double)flat->arc_count > most_arcs)
            return TC_UNSUPPORTED;
    }
    return TC_OK;
}

/* ---- Lumping ---- */

/* It is linear, so it does not matter how a sum is divided among inputs that have one leader. */
static uint64_t hash_output(const tc_circuit *flat, size_t output, const uint32_t *leaders)
{
    tc_arc room;
    const terms own = terms_of(flat, flat->outputs[output], &room);
    uint64_t sum = 0;
    for (const tc_arc *arc = own.begin; arc < own.end; arc++)
        sum += (uint64_t)(int64_t)arc->weight *
               (tc_scramble(((uint64_t)leaders[arc->slot] << 32 | (uint32_t)arc->score) + 1) | 1);
    return sum;
}

/* Guesses the first state of each state's class, by refining a partition until it is stable. The
 * first partition is by the stage and the entry of v. */
static tc_status guess_leaders(uint32_t *leaders, const tc_circuit *flat,
                               const tc_model_circuit *whole, tc_budget *budget)
{
    TC_TRY_ARRAY(budget, uint32_t, refined, flat->inputs);
    for (size_t round = 0, classes = 0; round < MOST_REFINEMENTS; round++) {
        tc_states table = {0};
        for (uint32_t s = 1; s <= whole->states; s++) {
            const uint64_t key[] = {hash_output(flat, round ? s : whole->states + s, leaders),
                                    round ? leaders[s] : 1 + whole->stage[s]};
            uint64_t *leader = tc_states_enter(&table, key, 2, 3, budget);
            if (!leader)
                return TC_LIMIT;
            *leader = *leader ? *leader : s;
            refined[s] = (uint32_t)*leader;
        }
        memcpy(leaders, refined, flat->inputs * sizeof *leaders);
        if (table.count == classes)
            break;
        classes = table.count;
        tc_states_clear(&table, budget);
        TC_TRY(tc_budget_tick(budget, flat->arc_count, 0));
    }
    return TC_OK;
}

/* Sets the leaders, and a circuit that has one row for each output, in those alone.
 *
 * If the states of a class have one entry of v, and rows of T that have the same sum over each
 * class, then by induction they have one entry of T^k v. That is checked exactly. TC_UNSUPPORTED if
 * the guess was wrong, or the circuit cannot be multiplied out. */
static tc_status lump(tc_circuit *lumped, uint32_t *leaders, const tc_model_circuit *whole,
                      tc_tally tally, double most_arcs, tc_budget *budget)
{
    const size_t states = whole->states;
    gathering sum = {.budget = budget, .is_extreme = tc_tally_is_extreme(tally)};
    *lumped =
        (tc_circuit){.inputs = 1 + states, .slots = 1 + states, .output_count = 1 + 2 * states};
    TC_TRY_RESERVE(budget, sum.latest, 1 + states);
    TC_TRY_RESERVE(budget, lumped->outputs, lumped->output_count);
    tc_circuit flat;
    TC_TRY(multiply_out(&flat, &whole->circuit, &sum, most_arcs));
    TC_TRY(guess_leaders(leaders, &flat, whole, budget));
    for (size_t output = 0; output < lumped->output_count; output++) {
        const size_t s = output > states ? output - states : output;
        tc_arc room;
        TC_TRY(gather(&sum, terms_of(&flat, flat.outputs[output], &room), &(tc_arc){.weight = 1},
                      leaders));
        if (leaders[s] != s &&
            !is_gathered(terms_of(lumped, lumped->outputs[output - s + leaders[s]], &room), &sum))
            return TC_UNSUPPORTED;
        TC_TRY(add_gathered(&lumped->outputs[output], lumped, &sum));
    }
    return TC_OK;
}

/* ---- The finished circuits ---- */

typedef struct finisher {
    const tc_model_circuit *whole;
    const tc_circuit *lumped; /* or NULL */
    const uint32_t *leaders;
    uint32_t *places; /* by input: of its leader, among those of its stage */
    size_t sizes[TC_MOST_STAGES];
    uint32_t *wanted; /* the outputs of the circuit in hand */
    size_t wanted_count;
    tc_budget *scratch, *budget;
} finisher;

/* The part of a circuit that the wanted outputs need. A row that is used just once, and as it is,
 * is not kept: its arcs go into the row that uses it. Any other use counts double. */
typedef struct needed {
    const tc_circuit *circuit;
    uint32_t *uses; /* of each slot */
    size_t rows, arcs;
} needed;

static uint32_t use_of(const tc_arc *arc)
{
    return arc->weight == 1 && arc->score == 0 ? 1 : 2;
}

static tc_status find_needed(needed *part, const tc_circuit *circuit, const finisher *work)
{
    *part = (needed){circuit};
    TC_TRY_RESERVE(work->scratch, part->uses, circuit->slots);
    for (size_t i = 0; i < work->wanted_count; i++)
        part->uses[circuit->outputs[work->wanted[i]]] += 2;
    for (size_t slot = circuit->slots; slot-- > circuit->inputs;) {
        if (!part->uses[slot])
            continue;
        tc_arc room;
        const terms own = terms_of(circuit, (uint32_t)slot, &room);
        for (const tc_arc *arc = own.begin; arc < own.end; arc++)
            part->uses[arc->slot] += use_of(arc);
        part->rows += part->uses[slot] > 1;
        part->arcs += (size_t)(own.end - own.begin) - (part->uses[slot] == 1);
    }
    return tc_budget_tick(work->scratch, circuit->slots + part->arcs, 0);
}

/* Copies that part. A slot serves again once its value has had its last use, so that a step keeps
 * within the processor's caches. */
static tc_status copy_rows(tc_circuit *copy, const needed *part, const finisher *work)
{
    const tc_circuit *circuit = part->circuit;
    const uint32_t not_kept = UINT32_MAX;
    TC_TRY_ARRAY(work->scratch, uint32_t, slots, 3 * circuit->slots);
    uint32_t *spare = slots + circuit->slots, *pending = spare + circuit->slots;
    size_t spare_count = 0;
    memcpy(slots, work->places, circuit->inputs * sizeof *slots);
    for (uint32_t slot = (uint32_t)circuit->inputs; slot < circuit->slots; slot++) {
        slots[slot] = not_kept;
        if (part->uses[slot] < 2)
            continue;
        slots[slot] = spare_count ? spare[--spare_count] : (uint32_t)copy->slots++;
        pending[0] = slot;
        for (size_t pending_count = 1; pending_count > 0;) {
            tc_arc room;
            const terms own = terms_of(circuit, pending[--pending_count], &room);
            for (const tc_arc *arc = own.begin; arc < own.end; arc++) {
                if (slots[arc->slot] == not_kept) {
                    pending[pending_count++] = arc->slot;
                    continue;
                }
                copy->arcs[copy->arc_count++] = (tc_arc){slots[arc->slot], arc->score, arc->weight};
                part->uses[arc->slot] -= use_of(arc);
                if (!part->uses[arc->slot] && arc->slot >= circuit->inputs)
                    spare[spare_count++] = slots[arc->slot];
            }
        }
        copy->rows[copy->row_count++] = (tc_circuit_row){slots[slot], (uint32_t)copy->arc_count};
    }
    for (size_t i = 0; i < work->wanted_count; i++)
        copy->outputs[i] = slots[circuit->outputs[work->wanted[i]]];
    tc_budget_free(work->scratch, slots);
    tc_budget_free(work->scratch, part->uses);
    return TC_OK;
}

/* Makes the circuit of the wanted outputs, multiplied out or not, whichever is quicker. */
static tc_status finish(tc_circuit *copy, size_t inputs, const finisher *work)
{
    needed part, lumped = {0};
    TC_TRY(find_needed(&part, &work->whole->circuit, work));
    if (work->lumped)
        TC_TRY(find_needed(&lumped, work->lumped, work));
    if (work->lumped && lumped.arcs + ROW_ARCS * lumped.rows <= part.arcs + ROW_ARCS * part.rows)
        part = lumped;
    *copy = (tc_circuit){.inputs = inputs, .slots = inputs, .output_count = work->wanted_count};
    TC_TRY_RESERVE(work->budget, copy->rows, part.rows);
    TC_TRY_RESERVE(work->budget, copy->arcs, part.arcs);
    TC_TRY_RESERVE(work->budget, copy->outputs, copy->output_count);
    return copy_rows(copy, &part, work);
}

/* Wants the entries of one stage: of T x with an offset of 0, or of v with that of the states. */
static void want_stage(finisher *work, size_t stage, size_t offset)
{
    work->wanted_count = 0;
    for (uint32_t s = 1; s <= work->whole->states; s++)
        if (work->leaders[s] == s && work->whole->stage[s] == stage)
            work->wanted[work->wanted_count++] = (uint32_t)offset + s;
}

/* By the Cayley-Hamilton theorem, the order is at most the size of any matrix that has the counts.
 */
static tc_status finish_all(tc_matrix *matrix, finisher *work)
{
    const tc_model_circuit *whole = work->whole;
    const size_t stages = whole->stages.count;
    TC_TRY_RESERVE(work->scratch, work->places, 1 + whole->states);
    TC_TRY_RESERVE(work->scratch, work->wanted, 1 + whole->states);
    TC_TRY_RESERVE(work->budget, matrix->steps, stages);
    for (uint32_t s = 1; s <= whole->states; s++)
        work->places[s] = work->leaders[s] == s ? (uint32_t)work->sizes[whole->stage[s]]++
                                                : work->places[work->leaders[s]];
    work->wanted_count = 1;
    TC_TRY(finish(&matrix->start, work->sizes[whole->stages.of_start], work));
    want_stage(work, 0, whole->states);
    TC_TRY(finish(&matrix->end, 1, work));
    matrix->slots =
        matrix->start.slots > matrix->end.slots ? matrix->start.slots : matrix->end.slots;
    for (size_t stage = 0; stage < stages; stage++) {
        tc_circuit *step = &matrix->steps[stage];
        want_stage(work, (stage + 1) % stages, 0);
        TC_TRY(finish(step, work->sizes[stage], work));
        matrix->states = step->inputs > matrix->states ? step->inputs : matrix->states;
        matrix->slots = step->slots > matrix->slots ? step->slots : matrix->slots;
        matrix->arcs += (double)(step->arc_count + ROW_ARCS * (step->row_count + step->inputs)) /
                        (double)stages;
        matrix->order += step->inputs;
    }
    matrix->order = whole->acted_on < matrix->order ? whole->acted_on : matrix->order;
    return TC_OK;
}

/* The most that a sum weighs over its paths from the inputs, where no value passes `most`. */
static double growth_of(const tc_circuit *circuit, double most, double *sizes)
{
    for (size_t s = 0; s < circuit->inputs; s++)
        sizes[s] = 1;
    return run_on_sizes(sizes, circuit, false, most);
}

/* See digits.c and powers.c for the bounds. The end vector is found without digits. A heavy start
 * vector is cut into digits of its own, for which it needs only some room. */
static tc_status choose_arithmetic(tc_matrix *matrix, tc_budget *scratch)
{
    if (!tc_tally_is_linear(matrix->tally) || !tc_threshold(TC_DIGIT_STEPS))
        return TC_OK;
    TC_TRY_ARRAY(scratch, double, sizes, matrix->slots);
    const double start_room = 64 * ((double)matrix->start.inputs + 1000),
                 most = 1 << TC_MOST_GROWTH_BITS;
    double growth = fmin(start_room, growth_of(&matrix->start, start_room, sizes));
    double heaviest_row =
        fmax(growth_of(&matrix->start, 1, sizes), growth_of(&matrix->end, 1, sizes));
    for (size_t i = 0; i < matrix->stages.count; i++) {
        growth = fmax(growth, growth_of(&matrix->steps[i], most, sizes));
        heaviest_row = fmax(heaviest_row, growth_of(&matrix->steps[i], 1, sizes));
    }
    matrix->radix = growth < most ? (unsigned)(TC_EXACT_BITS - 1 - ilogb(growth)) : 0;
    matrix->suits_words = heaviest_row < 0x1p62; /* a bit is spared for the rounding of that sum */
    return TC_OK;
}

tc_status tc_matrix_make(tc_matrix *matrix, const tc_model *model, double steps, double *seconds,
                         tc_budget *budget)
{
    TC_SCOPED(tc_budget_clear) tc_budget scratch = {.run = budget->run, .parent = budget};
    tc_model_circuit whole;
    TC_TRY(tc_model_explore(&whole, model, seconds, &scratch));
    *matrix = (tc_matrix){.tally = model->cover.tally, .stages = whole.stages};
    TC_TRY_ARRAY(&scratch, uint32_t, leaders, 1 + whole.states);
    double likely_arcs;
    TC_TRY(foresee(&likely_arcs, &matrix->bits, &whole, &scratch));
    const double room = fmin((double)(budget->run->machine.memory - budget->used) / 128,
                             (double)tc_threshold(TC_DENSE_ARCS));
    const double most_arcs =
        fmin(room, SPARE_ARCS + fmin(ARCS_AN_ARC, steps / (double)whole.stages.count / ARC_STEPS) *
                                    (double)whole.circuit.arc_count);
    tc_circuit lumped;
    const tc_status status =
        likely_arcs < 1.3 * most_arcs
            ? lump(&lumped, leaders, &whole, matrix->tally, fmin(likely_arcs, most_arcs), &scratch)
            : TC_UNSUPPORTED;
    if (status == TC_CANCELLED)
        return status;
    for (uint32_t s = 1; status != TC_OK && s <= whole.states; s++)
        leaders[s] = s;
    finisher work = {.whole = &whole,
                     .lumped = status == TC_OK ? &lumped : NULL,
                     .leaders = leaders,
                     .scratch = &scratch,
                     .budget = budget};
    TC_TRY(finish_all(matrix, &work));
    return choose_arithmetic(matrix, &scratch);
}
