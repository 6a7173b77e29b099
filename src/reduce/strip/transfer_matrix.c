/* From the graph of a model's states to the cheapest matrix that has the same counts.
 *
 * The graph is a product of sparse matrices, one for each stop. Where it is affordable they are
 * multiplied out, and then states that have the same future are lumped into one. That finds a
 * strip's symmetries, among much else: dominoes on 4 x 4 x n go from 12870 states to 1723. */
#include "reduce/strip/transfer_matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/thresholds.h"

/* To lower a placement; to find an edge and copy it; to make an arc while multiplying out. */
#define PLACEMENT_SECONDS 1e-7
#define EDGE_SECONDS 2e-7
#define PRODUCT_SECONDS 5e-8

/* Multiplying out is given up at this many arcs for each edge, and as many more. */
enum { ARCS_AN_EDGE = 24, SPARE_ARCS = 100000 };
enum { MOST_EDGES = 1 << 25, MOST_REFINEMENTS = 64, CHUNK_BYTES = 1 << 14 };

/* Hands out memory that is freed all at once. */
typedef struct arena {
    tc_budget *budget;
    char *next;
    size_t left;
} arena;

/* A matrix whose nodes 1 to `states` are the states. */
typedef struct candidate {
    tc_matrix_node *nodes;
    tc_linear_form start;
    size_t states, node_count, arcs;
} candidate;

typedef struct builder {
    const tc_model *model;
    tc_state_graph graph;
    tc_budget budget;
    arena memory;
    tc_linear_form *forms; /* of each node of the graph */
    tc_arc *pending;       /* the terms of the form in hand */
    size_t pending_count;
    double made; /* arcs, so far */
    mpz_t product;
} builder;

static const mp_limb_t one = 1;

static void *take(arena *memory, size_t bytes)
{
    if (bytes > memory->left || !memory->next) {
        memory->left = bytes + CHUNK_BYTES + memory->budget->used / 16;
        memory->next = tc_budget_alloc(memory->budget, memory->left, 1);
        if (!memory->next)
            return NULL;
    }
    memory->left -= bytes;
    memory->next += bytes;
    return memory->next - bytes;
}

static tc_status set_weight(tc_arc *arc, mpz_srcptr weight, arena *memory)
{
    const size_t size = mpz_size(weight);
    mp_limb_t *limbs = take(memory, (size ? size : 1) * sizeof *limbs);
    if (!limbs)
        return TC_LIMIT;
    memcpy(limbs, mpz_limbs_read(weight), size * sizeof *limbs);
    mpz_roinit_n(arc->weight, limbs, mpz_sgn(weight) * (mp_size_t)size);
    return TC_OK;
}

static int compare_arcs(const void *left, const void *right)
{
    const tc_arc *a = left, *b = right;
    return a->node != b->node ? (a->node > b->node) - (a->node < b->node)
                              : (a->score < b->score) - (a->score > b->score);
}

/* Adds up the pending arcs. An extreme needs only the best score of each node, but it needs that
 * even where the weights cancel. */
static tc_status finish_form(tc_linear_form *form, builder *work)
{
    const bool extreme = tc_tally_is_extreme(work->model->cover.tally);
    tc_arc *arcs = work->pending;
    size_t kept = 0;
    if (work->pending_count > 1)
        qsort(arcs, work->pending_count, sizeof *arcs, compare_arcs);
    for (size_t i = 0, end = 0; i < work->pending_count; i = end) {
        tc_arc sum = arcs[i];
        for (end = i + 1; end < work->pending_count && !compare_arcs(&sum, &arcs[end]); end++)
            mpz_add(work->product, end == i + 1 ? sum.weight : work->product, arcs[end].weight);
        if (end > i + 1)
            TC_TRY(set_weight(&sum, work->product, &work->memory));
        if (extreme ? !kept || arcs[kept - 1].node != sum.node : mpz_sgn(sum.weight) != 0)
            arcs[kept++] = sum;
    }
    tc_arc *copy = take(&work->memory, kept * sizeof *copy);
    if (!copy)
        return TC_LIMIT;
    *form = (tc_linear_form){kept ? memcpy(copy, arcs, kept * sizeof *copy) : copy, kept};
    const size_t handled = work->pending_count;
    work->made += (double)handled;
    work->pending_count = 0;
    return tc_budget_tick(&work->budget, 16 * (1 + handled), 0);
}

static tc_status add_pending(builder *work, tc_arc arc)
{
    if (!TC_BUDGET_RESERVE(&work->budget, work->pending, work->pending_count + 1))
        return TC_LIMIT;
    work->pending[work->pending_count++] = arc;
    return TC_OK;
}

static tc_status name_node(tc_linear_form *form, builder *work, size_t node)
{
    tc_arc arc = {.node = (uint32_t)node};
    mpz_roinit_n(arc.weight, &one, 1);
    TC_TRY(add_pending(work, arc));
    return finish_form(form, work);
}

/* Gives a node of the graph the sum, over its edges, of the forms at their far ends. */
static tc_status gather(builder *work, uint32_t node)
{
    const tc_state_graph *graph = &work->graph;
    for (uint32_t e = graph->nodes[node].edges; e; e = graph->edges[e].next) {
        const tc_state_edge *edge = &graph->edges[e];
        const tc_linear_form *form = &work->forms[edge->other];
        for (size_t i = 0; i < form->count; i++) {
            tc_arc arc = form->arcs[i];
            arc.score += edge->score;
            if (edge->weight || edge->factor != 1) {
                mpz_mul(work->product, arc.weight, work->model->cover.weights + edge->weight);
                mpz_mul_si(work->product, work->product, edge->factor);
                TC_TRY(set_weight(&arc, work->product, &work->memory));
            }
            TC_TRY(add_pending(work, arc));
        }
    }
    return finish_form(&work->forms[node], work);
}

/* Sums the head into the start vector, and the tail into each state's form. Afterwards an arrival
 * stands for its state. */
static tc_status sum_ends(tc_linear_form *start, builder *work)
{
    const tc_state_graph *graph = &work->graph;
    const tc_model *model = work->model;
    TC_TRY(name_node(&work->forms[TC_SOURCE_NODE], work, 0));
    work->forms[TC_SINK_NODE] = work->forms[TC_SOURCE_NODE];
    for (size_t i = 1; graph->nodes[graph->order[i]].stop < model->start; i++)
        TC_TRY(gather(work, graph->order[i]));
    for (size_t i = graph->node_count - 3;
         graph->nodes[graph->order[i]].stop > model->start + model->period; i--)
        TC_TRY(gather(work, graph->order[i]));
    for (size_t s = 0; s < graph->state_count; s++)
        TC_TRY(gather(work, graph->states[s].arrival));
    for (uint32_t s = 0; s < graph->state_count; s++) {
        const tc_linear_form *form = &work->forms[graph->states[s].arrival];
        for (size_t i = 0; i < form->count; i++) {
            tc_arc arc = form->arcs[i];
            arc.node = 1 + s;
            mpz_mul_ui(work->product, arc.weight, model->multiplicity);
            TC_TRY(set_weight(&arc, work->product, &work->memory));
            TC_TRY(add_pending(work, arc));
        }
    }
    TC_TRY(finish_form(start, work));
    for (size_t s = 0; s < graph->state_count; s++)
        TC_TRY(name_node(&work->forms[graph->states[s].arrival], work, 1 + s));
    return TC_OK;
}

static tc_status add_node(candidate *matrix, builder *work, tc_linear_form form)
{
    if (!TC_BUDGET_RESERVE(&work->budget, matrix->nodes, matrix->node_count + 1))
        return TC_LIMIT;
    matrix->nodes[matrix->node_count++] = (tc_matrix_node){.form = form};
    matrix->arcs += form.count;
    return TC_OK;
}

/* With `most_arcs`, multiplies the period out, or is TC_UNSUPPORTED. With 0, each sum is a node. */
static tc_status sum_period(candidate *matrix, builder *work, double most_arcs)
{
    const tc_state_graph *graph = &work->graph;
    const tc_model *model = work->model;
    matrix->states = graph->state_count;
    matrix->node_count = 1 + matrix->states;
    if (!TC_BUDGET_RESERVE(&work->budget, matrix->nodes, matrix->node_count))
        return TC_LIMIT;
    const double limit = work->made + most_arcs;
    for (size_t i = graph->node_count; i-- > 0;) {
        const uint32_t node = graph->order[i], stop = graph->nodes[node].stop;
        if (stop < model->start || stop >= model->start + model->period)
            continue;
        TC_TRY(gather(work, node));
        if (most_arcs > 0 && work->made > limit)
            return TC_UNSUPPORTED;
        if (most_arcs == 0 && work->forms[node].count > 1 && stop > model->start) {
            TC_TRY(add_node(matrix, work, work->forms[node]));
            TC_TRY(name_node(&work->forms[node], work, matrix->node_count - 1));
        }
    }
    for (size_t s = 0; s < matrix->states; s++) {
        matrix->nodes[1 + s] =
            (tc_matrix_node){work->forms[graph->states[s].into_tail], (uint32_t)matrix->node_count};
        TC_TRY(add_node(matrix, work, work->forms[graph->states[s].into_period]));
    }
    return TC_OK;
}

typedef struct fingerprint {
    uint64_t hash;
    uint32_t state;
} fingerprint;

static int compare_fingerprints(const void *left, const void *right)
{
    const fingerprint *a = left, *b = right;
    return a->hash != b->hash ? (a->hash > b->hash) - (a->hash < b->hash)
                              : (a->state > b->state) - (a->state < b->state);
}

/* It is linear, so it does not matter how a sum is divided among nodes that have one hash. */
static uint64_t hash_form(const tc_linear_form *form, const uint64_t *hashes)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < form->count; i++) {
        const tc_arc *arc = &form->arcs[i];
        sum += (uint64_t)mpz_sgn(arc->weight) * mpz_getlimbn(arc->weight, 0) *
               (tc_scramble(hashes[arc->node] + tc_scramble((uint64_t)arc->score) + 1) | 1);
    }
    return sum;
}

/* Guesses each state's class, from 1, by refining a partition until it is stable. */
static tc_status guess_classes(uint32_t *classes, size_t *count, const candidate *matrix,
                               tc_budget *budget)
{
    uint64_t *hashes = tc_budget_alloc(budget, 1 + matrix->states, sizeof *hashes);
    fingerprint *sorted = tc_budget_alloc(budget, matrix->states, sizeof *sorted);
    if (!hashes || !sorted)
        return TC_LIMIT;
    *count = 0;
    for (size_t round = 0, before = SIZE_MAX; round < MOST_REFINEMENTS && *count != before;
         round++) {
        for (uint32_t s = 1; s <= matrix->states; s++) {
            const tc_matrix_node *node = &matrix->nodes[round ? matrix->nodes[s].next : s];
            sorted[s - 1] =
                (fingerprint){tc_scramble(hashes[s]) + hash_form(&node->form, hashes), s};
        }
        qsort(sorted, matrix->states, sizeof *sorted, compare_fingerprints);
        before = *count;
        *count = 0;
        for (size_t i = 0; i < matrix->states; i++) {
            *count += i == 0 || sorted[i].hash != sorted[i - 1].hash;
            classes[sorted[i].state] = (uint32_t)*count;
            hashes[sorted[i].state] = sorted[i].hash;
        }
        TC_TRY(tc_budget_tick(budget, matrix->arcs, 0));
    }
    return TC_OK;
}

static tc_status sum_by_class(tc_linear_form *form, builder *work, const uint32_t *classes)
{
    for (size_t i = 0; i < form->count; i++) {
        TC_TRY(add_pending(work, form->arcs[i]));
        work->pending[i].node = classes[form->arcs[i].node];
    }
    return finish_form(form, work);
}

static bool are_equal(const tc_linear_form *a, const tc_linear_form *b)
{
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++)
        equal = !compare_arcs(&a->arcs[i], &b->arcs[i]) &&
                !mpz_cmp(a->arcs[i].weight, b->arcs[i].weight);
    return equal;
}

/* If the states of a class have one entry of v, and rows of T that have the same sum over each
 * class, then by induction they have one entry of T^k v. That is checked exactly, and the matrix
 * is left as it was if the guess was wrong. */
static tc_status lump(candidate *matrix, builder *work)
{
    candidate lumped = {.start = matrix->start};
    uint32_t *classes = tc_budget_alloc(&work->budget, 1 + matrix->states, sizeof *classes);
    if (!classes)
        return TC_LIMIT;
    TC_TRY(guess_classes(classes, &lumped.states, matrix, &work->budget));
    lumped.node_count = 1 + 2 * lumped.states;
    if (!TC_BUDGET_RESERVE(&work->budget, lumped.nodes, lumped.node_count))
        return TC_LIMIT;
    for (size_t s = 1; s <= matrix->states; s++) {
        const tc_matrix_node *state = &matrix->nodes[s];
        tc_matrix_node *class = &lumped.nodes[classes[s]];
        tc_linear_form row = matrix->nodes[state->next].form;
        TC_TRY(sum_by_class(&row, work, classes));
        if (!class->next) {
            *class = (tc_matrix_node){state->form, (uint32_t)lumped.states + classes[s]};
            lumped.nodes[class->next].form = row;
            lumped.arcs += row.count;
        } else if (!are_equal(&class->form, &state->form) ||
                   !are_equal(&lumped.nodes[class->next].form, &row)) {
            return TC_OK;
        }
    }
    TC_TRY(sum_by_class(&lumped.start, work, classes));
    *matrix = lumped;
    return TC_OK;
}

/* Copies arcs into the matrix's own memory. Their nodes, but for 0, move on by `offset`. */
static tc_status copy_arcs(tc_arc *copy, const tc_linear_form *form, uint32_t offset, arena *memory)
{
    for (size_t i = 0; i < form->count; i++) {
        const tc_arc *arc = &form->arcs[i];
        copy[i] = (tc_arc){.node = arc->node ? arc->node + offset : 0, .score = arc->score};
        TC_TRY(set_weight(&copy[i], arc->weight, memory));
    }
    return TC_OK;
}

/* The direct sum of two matrices counts the sum of their counts. */
static tc_status append(tc_transfer_matrix *matrix, const candidate *part)
{
    arena memory = {.budget = &matrix->budget};
    const uint32_t offset = matrix->node_count ? (uint32_t)matrix->node_count - 1 : 0;
    if (!TC_BUDGET_RESERVE(memory.budget, matrix->nodes, offset + part->node_count) ||
        !TC_BUDGET_RESERVE(memory.budget, matrix->start, matrix->start_count + part->start.count))
        return TC_LIMIT;
    TC_TRY(copy_arcs(matrix->start + matrix->start_count, &part->start, offset, &memory));
    for (size_t i = 1; i < part->node_count; i++) {
        const tc_matrix_node *node = &part->nodes[i];
        tc_arc *arcs = take(&memory, node->form.count * sizeof *arcs);
        if (!arcs)
            return TC_LIMIT;
        TC_TRY(copy_arcs(arcs, &node->form, offset, &memory));
        matrix->nodes[offset + i] =
            (tc_matrix_node){{arcs, node->form.count}, node->next ? node->next + offset : 0};
    }
    matrix->node_count = offset + part->node_count;
    matrix->start_count += part->start.count;
    matrix->arcs += part->arcs;
    return TC_OK;
}

static double size_of(mpz_srcptr weight)
{
    return mpz_size(weight) > 1 ? ldexp(1, (int)fmin(100, (double)mpz_sizeinbase(weight, 2)))
                                : (double)mpz_getlimbn(weight, 0);
}

/* One step of a vector of sizes, in doubles. With `ignore_weights` it counts paths. No node
 * passes `most`. Gives the sum over the nodes. */
static double step_sizes(double *sizes, const candidate *matrix, bool ignore_weights, double most)
{
    double total = 0;
    for (size_t i = 1 + matrix->states; i < matrix->node_count; i++) {
        const tc_linear_form *form = &matrix->nodes[i].form;
        sizes[i] = 0;
        for (const tc_arc *arc = form->arcs; arc < form->arcs + form->count; arc++)
            sizes[i] += sizes[arc->node] * (ignore_weights ? 1 : size_of(arc->weight));
        total += sizes[i] = fmin(sizes[i], most);
    }
    return total;
}

/* Sets about how many arcs multiplying out would make, and how many bits a step adds. */
static tc_status foresee(double *arcs, double *bits, const candidate *matrix, tc_budget *budget)
{
    enum { STEPS = 4 };
    double *sizes = tc_budget_alloc(budget, matrix->node_count, sizeof *sizes), largest = 1;
    if (!sizes)
        return TC_LIMIT;
    for (size_t s = 1; s <= matrix->states; s++)
        sizes[s] = 1;
    *arcs = step_sizes(sizes, matrix, true, (double)matrix->states);
    double sum = 0;
    for (unsigned step = 0; step < STEPS; step++) {
        step_sizes(sizes, matrix, false, 0x1p900);
        largest = 1;
        for (size_t s = 1; s <= matrix->states; s++)
            largest = fmax(largest, sizes[s] = sizes[matrix->nodes[s].next]);
        for (size_t s = 1; s <= matrix->states; s++)
            sizes[s] /= largest;
        sum += step ? log2(largest) : 0;
    }
    *bits = fmax(*bits, sum / (STEPS - 1));
    return TC_OK;
}

/* By the Cayley-Hamilton theorem, the order is at most the size of any matrix that has the counts.
 */
static tc_status build(tc_transfer_matrix *matrix, builder *work, double seconds)
{
    const tc_state_graph *graph = &work->graph;
    TC_TRY(tc_state_graph_find(&work->graph, work->model, fmin(seconds / EDGE_SECONDS, MOST_EDGES),
                               &work->budget));
    if (!TC_BUDGET_RESERVE(&work->budget, work->forms, graph->node_count))
        return TC_LIMIT;
    candidate sparse = {0}, dense = {0};
    TC_TRY(sum_ends(&sparse.start, work));
    TC_TRY(sum_period(&sparse, work, 0));
    dense.start = sparse.start;
    const double room = fmin((double)(work->budget.run->machine.memory - work->budget.used) / 256,
                             (double)tc_threshold(TC_DENSE_ARCS));
    const double most_arcs = fmin(ARCS_AN_EDGE * (double)sparse.arcs + SPARE_ARCS,
                                  fmin(seconds / PRODUCT_SECONDS, room));
    double likely;
    TC_TRY(foresee(&likely, &matrix->bits, &sparse, &work->budget));
    tc_status status =
        likely < 2 * most_arcs ? sum_period(&dense, work, most_arcs) : TC_UNSUPPORTED;
    if (status == TC_OK)
        status = lump(&dense, work);
    if (status == TC_CANCELLED)
        return status;
    const bool lumped = status == TC_OK;
    matrix->order += lumped && dense.states < graph->acted_on ? dense.states : graph->acted_on;
    return append(matrix, lumped && dense.arcs < sparse.arcs ? &dense : &sparse);
}

tc_status tc_transfer_matrix_add(tc_transfer_matrix *matrix, const tc_model *model, double *seconds,
                                 const tc_run *run)
{
    builder work = {.model = model, .budget = {.run = run, .used = matrix->budget.used}};
    work.memory.budget = &work.budget;
    matrix->budget.run = run;
    mpz_init(work.product);
    *seconds -= PLACEMENT_SECONDS * (double)model->cover.placement_count;
    const tc_status status = build(matrix, &work, fmax(0, *seconds));
    *seconds -= EDGE_SECONDS * (double)work.graph.edge_count;
    matrix->budget.run = NULL;
    mpz_clear(work.product);
    tc_budget_clear(&work.budget);
    return status;
}
