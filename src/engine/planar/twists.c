/* Coupling from the past (Propp and Wilson), on the twists of faces.
 *
 * Where every second edge round a face is matched, a twist exchanges them for the others. Once the
 * edges that lie in no perfect matching are gone, and one face of each part is left alone, twists
 * link all perfect matchings, and order them between a highest and a lowest. Twisting a face up or
 * down on a coin keeps that order. So when those two meet, every start gives the same result. */
#include "engine/planar/twists.h"

#include <string.h>

enum { UNCOLOURED, BLACK, WHITE, UPPER = 1, LOWER = 2, MOST_EPOCHS = 56 };

typedef struct survey {
    const tc_pair_graph *graph;
    const uint32_t *partner;
    uint32_t *colour, *part, *stack, *cursor, *finished; /* for each vertex */
    uint32_t *longest, *outer;                           /* for each part: of its largest face */
    uint32_t *next, *seen;                               /* for each dart */
} survey;

static bool colour_vertices(const survey *s)
{
    for (uint32_t root = 0; root < s->graph->vertices; root++) {
        size_t depth = s->colour[root] == UNCOLOURED;
        s->stack[0] = root;
        s->colour[root] += depth ? BLACK : 0;
        while (depth) {
            const uint32_t v = s->stack[--depth];
            for (uint32_t d = s->graph->first[v]; d < s->graph->first[v + 1]; d++) {
                const uint32_t w = s->graph->darts[d].head;
                if (s->colour[w] == s->colour[v])
                    return false;
                if (s->colour[w] == UNCOLOURED)
                    s->colour[s->stack[depth++] = w] = BLACK + WHITE - s->colour[v];
            }
        }
    }
    return true;
}

/* A depth-first search that steps to a neighbour's partner, and marks what it reaches. */
static void explore(const survey *s, uint32_t root, uint32_t mark, size_t *finished)
{
    s->part[s->stack[0] = root] = mark;
    for (size_t depth = 1; depth;) {
        const uint32_t v = s->stack[depth - 1], dart = s->graph->first[v] + s->cursor[v]++;
        if (dart == s->graph->first[v + 1]) {
            s->finished[(*finished)++] = v;
            depth--;
        } else if (!s->part[s->partner[s->graph->darts[dart].head]]) {
            s->part[s->stack[depth++] = s->partner[s->graph->darts[dart].head]] = mark;
        }
    }
}

/* An edge lies in some perfect matching just when its ends are in one strong component of those
 * steps. From the white vertices the steps run backwards, as Kosaraju's second search needs. */
static void find_parts(const survey *s)
{
    size_t finished = 0;
    for (uint32_t v = 0; v < s->graph->vertices; v++)
        if (s->colour[v] == BLACK && !s->part[v])
            explore(s, v, 1, &finished);
    const size_t blacks = finished;
    for (size_t i = blacks; i-- > 0;)
        if (!s->part[s->partner[s->finished[i]]])
            explore(s, s->partner[s->finished[i]], (uint32_t)i + 1, &finished);
    for (size_t i = 0; i < blacks; i++)
        s->part[s->finished[i]] = s->part[s->partner[s->finished[i]]];
}

static bool is_usable(const survey *s, uint32_t dart)
{
    const tc_dart *darts = s->graph->darts;
    return s->part[darts[dart].head] == s->part[darts[darts[dart].twin].head];
}

/* Writes the placements round a face, and returns how many they are. */
static uint32_t trace(const survey *s, uint32_t *edges, uint32_t start, uint32_t round)
{
    uint32_t length = 0;
    for (uint32_t d = start; s->seen[d] != round;) {
        s->seen[d] = round;
        edges[length++] = s->graph->darts[d].placement;
        for (d = s->next[d]; !is_usable(s, d);)
            d = s->next[s->graph->darts[d].twin];
    }
    return length;
}

/* Every face starts with a dart towards a white vertex, so "up" means the same on all. */
static void list_faces(tc_twists *t, const survey *s)
{
    for (uint32_t round = 1; round <= 2; round++)
        for (uint32_t d = 0; d < s->graph->dart_count; d++) {
            const uint32_t head = s->graph->darts[d].head, part = s->part[head];
            if (s->colour[head] != WHITE || !is_usable(s, d) || s->seen[d] == round)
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

static tc_status find_extremes(const tc_twists *t, const uint32_t *partner, tc_budget *budget)
{
    for (uint32_t v = 0; v < t->graph->vertices; v++)
        t->extremes[t->graph->darts[tc_dart_between(t->graph, v, partner[v])].placement] =
            UPPER | LOWER;
    for (uint8_t moved = 1; moved;) {
        moved = 0;
        for (size_t face = 0; face < t->faces; face++) {
            moved |= twist(t, t->extremes, face, 0, UPPER);
            moved |= twist(t, t->extremes, face, 1, LOWER);
        }
        TC_TRY(tc_budget_tick(budget, 4 * t->faces + 1, -1));
    }
    return TC_OK;
}

tc_status tc_twists_init(tc_twists *twists, const tc_pair_graph *graph, const uint32_t *partner,
                         tc_budget *budget)
{
    const size_t n = graph->vertices + 1, darts = graph->dart_count + 1;
    uint32_t *room = tc_budget_alloc(budget, 7 * n + 2 * darts, sizeof *room);
    *twists = (tc_twists){.graph = graph,
                          .first = tc_budget_alloc(budget, darts, sizeof *twists->first),
                          .edges = tc_budget_alloc(budget, darts, sizeof *twists->edges),
                          .extremes = tc_budget_alloc(budget, darts, 1),
                          .state = tc_budget_alloc(budget, darts, 1)};
    tc_status status = room && twists->first && twists->edges && twists->extremes && twists->state
                           ? TC_OK
                           : TC_LIMIT;
    if (status == TC_OK) {
        const survey s = {graph,
                          partner,
                          room,
                          room + n,
                          room + 2 * n,
                          room + 3 * n,
                          room + 4 * n,
                          room + 5 * n,
                          room + 6 * n,
                          room + 7 * n,
                          room + 7 * n + darts};
        status = colour_vertices(&s)
                     ? tc_embed(s.next, graph, budget)
                     : tc_fail(budget->run->error, TC_UNSUPPORTED, "its graph has an odd cycle");
        if (status == TC_OK) {
            find_parts(&s);
            list_faces(twists, &s);
            status = find_extremes(twists, partner, budget);
        }
    }
    tc_budget_free(budget, room);
    return status;
}

void tc_twists_clear(tc_twists *twists, tc_budget *budget)
{
    void *const owned[] = {twists->first, twists->edges, twists->extremes, twists->state};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++)
        tc_budget_free(budget, owned[i]);
}

static tc_status run_epoch(const tc_twists *t, tc_random coins, uint64_t sweeps, tc_budget *budget)
{
    for (uint64_t word = 0; sweeps-- > 0;) {
        for (size_t face = 0; face < t->faces; face++) {
            word = face % 64 ? word >> 1 : tc_random_word(&coins);
            twist(t, t->state, face, word & 1, UPPER | LOWER);
        }
        TC_TRY(tc_budget_tick(budget, 2 * t->faces + 1, -1));
    }
    return TC_OK;
}

/* Each try starts twice as far back, and must meet the same coins again in the later epochs. */
tc_status tc_twists_draw(uint32_t *placements, const tc_twists *twists, tc_random *random,
                         tc_budget *budget)
{
    const size_t edges = twists->graph->dart_count / 2;
    tc_random coins[MOST_EPOCHS];
    for (unsigned epochs = 1; epochs <= MOST_EPOCHS; epochs++) {
        coins[epochs - 1] = tc_random_seeded(tc_random_word(random));
        memcpy(twists->state, twists->extremes, edges);
        for (unsigned epoch = epochs; epoch-- > 0;)
            TC_TRY(run_epoch(twists, coins[epoch], (uint64_t)4 << epoch, budget));
        size_t shared = 0;
        for (uint32_t edge = 0; edge < edges; edge++)
            if (twists->state[edge] == (UPPER | LOWER))
                placements[shared++] = edge;
        if (2 * shared == twists->graph->vertices)
            return TC_OK;
    }
    return tc_fail(budget->run->error, TC_LIMIT, "the highest and lowest tilings never met");
}
