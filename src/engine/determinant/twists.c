/* Coupling from the past (Propp and Wilson), on the twists of faces.
 *
 * Where every second edge round a face is matched, a twist exchanges them for the others. Once the
 * edges that lie in no perfect matching are gone, and one face of each part is left alone, twists
 * link all perfect matchings, and order them between a highest and a lowest. Twisting a face up or
 * down on a coin keeps that order. So when those two meet, every start gives the same result. */
#include "engine/determinant/pair_graph.h"

#include <string.h>

enum { UPPER = 1, LOWER = 2, MOST_EPOCHS = 56 };

/* The wait for a face to be twisted grows exponentially with its edges. */
enum { LONGEST_FACE = 24 };

typedef struct survey {
    const tc_pair_graph *graph;
    uint32_t *part, *stack, *cursor, *finished; /* for each vertex */
    uint32_t *longest, *outer;                  /* for each part: of its largest face */
    uint32_t *next, *seen;                      /* for each dart */
} survey;

/* A depth-first search that steps to a neighbour's partner, and marks what it reaches. */
static void explore(const survey *s, uint32_t root, uint32_t mark, size_t *finished)
{
    const tc_pair_graph *graph = s->graph;
    s->part[s->stack[0] = root] = mark;
    for (size_t depth = 1; depth;) {
        const uint32_t v = s->stack[depth - 1], i = graph->first[v] + s->cursor[v]++;
        if (i == graph->first[v + 1]) {
            s->finished[(*finished)++] = v;
            depth--;
            continue;
        }
        const uint32_t beyond = graph->partner[tc_dart_head(graph, graph->darts[i])];
        if (!s->part[beyond])
            s->part[s->stack[depth++] = beyond] = mark;
    }
}

/* An edge lies in some perfect matching just when its ends are in one strong component of those
 * steps. From the white vertices the steps run backwards, as Kosaraju's second search needs. */
static void find_parts(const survey *s)
{
    const uint32_t *partner = s->graph->partner;
    size_t finished = 0;
    for (uint32_t v = 0; v < s->graph->vertices; v++)
        if (!s->graph->is_white[v] && !s->part[v])
            explore(s, v, 1, &finished);
    const size_t blacks = finished;
    for (size_t i = blacks; i-- > 0;)
        if (!s->part[partner[s->finished[i]]])
            explore(s, partner[s->finished[i]], (uint32_t)i + 1, &finished);
    for (size_t i = 0; i < blacks; i++)
        s->part[s->finished[i]] = s->part[partner[s->finished[i]]];
}

static bool is_usable(const survey *s, uint32_t dart)
{
    return s->part[tc_dart_tail(s->graph, dart)] == s->part[tc_dart_head(s->graph, dart)];
}

/* Writes the edges round a face, and returns how many they are. */
static uint32_t trace(const survey *s, uint32_t *edges, uint32_t start, uint32_t round)
{
    uint32_t length = 0;
    for (uint32_t d = start; s->seen[d] != round;) {
        s->seen[d] = round;
        edges[length++] = d / 2;
        for (d = s->next[d]; !is_usable(s, d);)
            d = s->next[d ^ 1];
    }
    return length;
}

/* Every face starts with a dart towards a white vertex, so "up" means the same on all. */
static void list_faces(tc_twists *t, const survey *s)
{
    for (uint32_t round = 1; round <= 2; round++)
        for (uint32_t d = 0; d < 2 * s->graph->edge_count; d++) {
            const uint32_t head = tc_dart_head(s->graph, d), part = s->part[head];
            if (!s->graph->is_white[head] || !is_usable(s, d) || s->seen[d] == round)
                continue;
            const uint32_t length = trace(s, t->edges + t->first[t->faces], d, round);
            if (round == 1 && length > s->longest[part]) {
                s->longest[part] = length;
                s->outer[part] = d;
            } else if (round == 2 && d != s->outer[part]) {
                t->first[t->faces + 1] = t->first[t->faces] + length;
                t->faces++;
            }
        }
}

/* Twists those of the chosen matchings that hold the face's edges of one parity. */
static inline uint8_t twist(const tc_twists *t, uint8_t *state, size_t face, unsigned parity,
                            uint8_t chosen)
{
    const uint32_t *edges = t->edges + t->first[face], *end = t->edges + t->first[face + 1];
    for (const uint32_t *edge = edges; edge < end; edge += 2)
        chosen &= state[edge[parity]];
    for (const uint32_t *edge = edges; chosen && edge < end; edge++)
        state[*edge] ^= chosen;
    return chosen;
}

static tc_status find_extremes(const tc_twists *t)
{
    for (uint32_t v = 0; v < t->graph->vertices; v++)
        if (t->graph->is_white[v])
            t->extremes[tc_matched_dart(t->graph, v) / 2] = UPPER | LOWER;
    for (uint8_t moved = 1; moved;) {
        moved = 0;
        for (size_t face = 0; face < t->faces; face++) {
            moved |= twist(t, t->extremes, face, 0, UPPER);
            moved |= twist(t, t->extremes, face, 1, LOWER);
        }
        TC_TRY(tc_budget_tick(t->graph->budget, 4 * t->faces + 1, -1));
    }
    return TC_OK;
}

tc_status tc_twists_init(tc_twists *twists, const tc_pair_graph *graph)
{
    tc_budget *budget = graph->budget;
    const size_t n = graph->vertices + 1, darts = 2 * graph->edge_count + 1;
    if (!graph->is_bipartite)
        return tc_fail(budget->run->error, TC_UNSUPPORTED, "its graph has an odd cycle");
    survey s = {graph};
    *twists = (tc_twists){graph};
    TC_TRY(tc_embed(&s.next, graph));
    if (!TC_BUDGET_RESERVE(budget, s.part, n) || !TC_BUDGET_RESERVE(budget, s.stack, n) ||
        !TC_BUDGET_RESERVE(budget, s.cursor, n) || !TC_BUDGET_RESERVE(budget, s.finished, n) ||
        !TC_BUDGET_RESERVE(budget, s.longest, n) || !TC_BUDGET_RESERVE(budget, s.outer, n) ||
        !TC_BUDGET_RESERVE(budget, s.seen, darts) ||
        !TC_BUDGET_RESERVE(budget, twists->first, darts) ||
        !TC_BUDGET_RESERVE(budget, twists->edges, darts) ||
        !TC_BUDGET_RESERVE(budget, twists->extremes, graph->edge_count) ||
        !TC_BUDGET_RESERVE(budget, twists->state, graph->edge_count))
        return TC_LIMIT;
    find_parts(&s);
    list_faces(twists, &s);
    for (size_t face = 0; face < twists->faces; face++)
        if (twists->first[face + 1] - twists->first[face] > LONGEST_FACE)
            return tc_fail(budget->run->error, TC_UNSUPPORTED, "it has a large hole");
    return find_extremes(twists);
}

static tc_status run_epoch(const tc_twists *t, tc_random coins, uint64_t sweeps)
{
    for (uint64_t word = 0; sweeps-- > 0;) {
        for (size_t face = 0; face < t->faces; face++) {
            word = face % 64 ? word >> 1 : tc_random_word(&coins);
            twist(t, t->state, face, word & 1, UPPER | LOWER);
        }
        TC_TRY(tc_budget_tick(t->graph->budget, 2 * t->faces + 1, -1));
    }
    return TC_OK;
}

/* Each try starts twice as far back, and must meet the same coins again in the later epochs. */
tc_status tc_twists_draw(uint32_t *placements, const tc_twists *twists, tc_random *random)
{
    const size_t edges = twists->graph->edge_count;
    tc_random coins[MOST_EPOCHS];
    for (unsigned epochs = 1; epochs <= MOST_EPOCHS; epochs++) {
        coins[epochs - 1] = tc_random_seeded(tc_random_word(random));
        memcpy(twists->state, twists->extremes, edges);
        for (unsigned epoch = epochs; epoch-- > 0;)
            TC_TRY(run_epoch(twists, coins[epoch], (uint64_t)4 << epoch));
        size_t shared = 0;
        for (uint32_t edge = 0; edge < edges; edge++)
            if (twists->state[edge] == (UPPER | LOWER))
                placements[shared++] = twists->graph->edges[edge].placement;
        if (2 * shared == twists->graph->vertices)
            return TC_OK;
    }
    return tc_fail(twists->graph->budget->run->error, TC_LIMIT,
                   "the highest and lowest tilings never met");
}
