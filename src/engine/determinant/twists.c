/* Coupling from the past (Propp and Wilson), on the twists of faces.
 *
 * Where every second edge round a face is matched, a twist exchanges them for the others. Once the
 * edges that lie in no perfect matching are gone, and one face of each part is left alone, twists
 * link all perfect matchings, and order them between a highest and a lowest. Twisting a face up or
 * down on a coin keeps that order. So when those two meet, every start gives the same result.
 *
 * Each edge has two bits, for the upper matching and the lower. On a board of squares they lie in
 * two planes, of upright dominoes and of flat ones, by their first cells. Row r of a column is pair
 * r / depth of its word r % depth. The depth is even, so the 2x2 squares of a word share no cell,
 * and are twisted all at once. */
#include "engine/determinant/determinant.h"

enum { UPPER = 1, LOWER = 2, MOST_EPOCHS = 56 };

/* The wait for a face to be twisted grows exponentially with its edges. On a board of squares, many
 * holes also hold each other back. */
enum {
    LONGEST_FACE = 24,
    LONGEST_AMONG_SQUARES = 16,
    SQUARES_PER_HOLE = 100,
    HOLES_ON_ANY_BOARD = 2
};

/* The bits of its edges are in order round it, from bits[first]. */
typedef struct face {
    uint32_t first, length, part;
} face;

typedef struct twists {
    tc_pair_graph *graph;
    uint32_t *part;   /* of each vertex */
    uint64_t *bit_of; /* for each edge, the first of its two in a state */
    face *faces;      /* that can be twisted, but for those in `squares` */
    uint64_t *bits;
    size_t face_count, words; /* the latter in a state */
    size_t plane, depth;      /* on a board of squares, the words in a plane and in a column */
    uint64_t *squares;        /* both bits at the left edge of each that can be twisted; */
    uint64_t *upright_first;  /* and of each whose first edge is upright */
    uint64_t *extremes, *state;
} twists;

typedef struct search {
    uint32_t *stack, *cursor, *finished;
    size_t finished_count;
} search;

/* A depth-first search that steps to a neighbour's partner, and marks what it reaches. */
static void explore(const twists *t, search *s, uint32_t root, uint32_t mark)
{
    const tc_pair_graph *graph = t->graph;
    t->part[s->stack[0] = root] = mark;
    for (size_t depth = 1; depth;) {
        const uint32_t v = s->stack[depth - 1], i = graph->first[v] + s->cursor[v]++;
        if (i == graph->first[v + 1]) {
            s->finished[s->finished_count++] = v;
            depth--;
            continue;
        }
        const uint32_t beyond = tc_vertex_partner(graph, tc_dart_head(graph, graph->darts[i]));
        if (!t->part[beyond])
            t->part[s->stack[depth++] = beyond] = mark;
    }
}

/* An edge lies in some perfect matching just when its ends are in one strong component of those
 * steps. From the white vertices the steps run backwards, as Kosaraju's second search needs. */
static tc_status find_parts(twists *t)
{
    const tc_pair_graph *graph = t->graph;
    search s = {0};
    TC_TRY_RESERVE(graph->budget, t->part, graph->vertices);
    TC_TRY_RESERVE(graph->budget, s.stack, graph->vertices);
    TC_TRY_RESERVE(graph->budget, s.cursor, graph->vertices);
    TC_TRY_RESERVE(graph->budget, s.finished, graph->vertices);
    for (uint32_t v = 0; v < graph->vertices; v++)
        if (!graph->is_white[v] && !t->part[v])
            explore(t, &s, v, 1);
    for (size_t i = graph->vertices / 2; i-- > 0;) {
        const uint32_t white = tc_vertex_partner(graph, s.finished[i]);
        if (!t->part[white])
            explore(t, &s, white, (uint32_t)i + 1);
        t->part[s.finished[i]] = t->part[white];
    }
    return TC_OK;
}

static bool is_usable(const twists *t, uint32_t dart)
{
    return t->part[tc_dart_tail(t->graph, dart)] == t->part[tc_dart_head(t->graph, dart)];
}

static tc_status place_edges(twists *t)
{
    const tc_pair_graph *graph = t->graph;
    const uint64_t *size = graph->task->board.size;
    t->depth = (size[TC_ROW] + 63) / 64 * 2;
    t->plane = graph->cover ? 0 : t->depth * size[TC_COL];
    t->words = graph->cover ? graph->edge_count : 2 * t->plane;
    TC_TRY_RESERVE(graph->budget, t->bit_of, graph->edge_count);
    TC_TRY_RESERVE(graph->budget, t->squares, t->plane);
    TC_TRY_RESERVE(graph->budget, t->upright_first, t->plane);
    TC_TRY_RESERVE(graph->budget, t->extremes, t->words);
    TC_TRY_RESERVE(graph->budget, t->state, t->words);
    for (size_t edge = 0; edge < graph->edge_count; edge++) {
        const size_t cell = graph->edges[edge].placement / 2,
                     axis = graph->edges[edge].placement % 2;
        const size_t row = cell % size[TC_ROW], col = cell / size[TC_ROW];
        const size_t word = axis * t->plane + col * t->depth + row % t->depth;
        t->bit_of[edge] = graph->cover ? 64 * edge : 64 * word + row / t->depth * 2;
    }
    return TC_OK;
}

/* Every face starts with a dart towards a white vertex, so "up" means the same on all. Sets the
 * first bit of the longest face of each part. */
static tc_status list_faces(twists *t, face *longest)
{
    const tc_pair_graph *graph = t->graph;
    const size_t darts = 2 * graph->edge_count;
    uint32_t *next = NULL, used = 0;
    bool *seen = NULL;
    TC_TRY_RESERVE(graph->budget, next, darts);
    TC_TRY_RESERVE(graph->budget, seen, darts);
    TC_TRY_RESERVE(graph->budget, t->bits, darts);
    TC_TRY_RESERVE(graph->budget, t->faces, graph->edge_count);
    TC_TRY(tc_embed(next, graph));
    for (uint32_t start = 0; start < darts; start++) {
        if (seen[start] || !graph->is_white[tc_dart_head(graph, start)] || !is_usable(t, start))
            continue;
        face own = {used, .part = t->part[tc_dart_head(graph, start)]};
        for (uint32_t dart = start; !seen[dart]; own.length++) {
            seen[dart] = true;
            t->bits[used++] = t->bit_of[dart / 2];
            for (dart = next[dart]; !is_usable(t, dart);)
                dart = next[dart ^ 1];
        }
        t->faces[t->face_count++] = own;
        if (own.length > longest[own.part].length)
            longest[own.part] = own;
    }
    return TC_OK;
}

/* Leaves out the longest face of each part, and moves the 2x2 squares to their plane. A square's
 * least bit is that of its left edge. */
static tc_status sort_faces(twists *t, const face *longest)
{
    const face *end = t->faces + t->face_count;
    t->face_count = 0;
    for (const face *own = t->faces; own < end; own++) {
        const uint64_t *bits = t->bits + own->first;
        if (own->first == longest[own->part].first)
            continue;
        if (t->plane && own->length == 4) {
            uint64_t least = *bits;
            for (size_t i = 1; i < 4; i++)
                least = bits[i] < least ? bits[i] : least;
            const uint64_t both = (uint64_t)(UPPER | LOWER) << least % 64;
            t->squares[least / 64] |= both;
            t->upright_first[least / 64] |= *bits / 64 < t->plane ? both : 0;
            continue;
        }
        t->faces[t->face_count++] = *own;
        if (own->length > (t->plane ? LONGEST_AMONG_SQUARES : LONGEST_FACE) ||
            (t->plane &&
             t->face_count > HOLES_ON_ANY_BOARD + t->graph->vertices / SQUARES_PER_HOLE))
            return tc_fail(t->graph->budget->run->error, TC_UNSUPPORTED,
                           "it has large holes, or many");
    }
    return TC_OK;
}

static inline uint64_t pair_at(const uint64_t *state, uint64_t bit)
{
    return state[bit / 64] >> bit % 64 & (UPPER | LOWER);
}

/* Twists those of the chosen matchings that hold a face's edges of one parity. */
static inline uint64_t twist(const twists *t, const face *own, unsigned parity, uint64_t chosen)
{
    const uint64_t *bits = t->bits + own->first, *end = bits + own->length;
    for (const uint64_t *bit = bits; bit < end; bit += 2)
        chosen &= pair_at(t->state, bit[parity]);
    for (const uint64_t *bit = bits; chosen && bit < end; bit++)
        t->state[*bit / 64] ^= chosen << *bit % 64;
    return chosen;
}

/* Twists each face once, and returns whether any moved. Unless it is random, the upper matching
 * goes up and the lower down. The squares of one colour go first, and then the others. The row
 * after a column's last word is in its first. */
TC_EXPANDED bool sweep(const twists *shared, bool is_random, tc_random coins)
{
    const twists own = *shared, *t = &own; /* which no store to the state can change */
    const size_t depth = t->depth, plane = t->plane;
    const uint64_t all_upper = UINT64_MAX / 3;
    uint64_t moved = 0, word = 0;
    for (size_t colour = 0; colour < 2; colour++)
        for (size_t top = 0, start = colour; top + depth < plane; top += depth, start ^= 1)
            for (size_t w = top + start; w < top + depth; w += 2) {
                const unsigned shift = w + 1 == top + depth ? 2 : 0;
                uint64_t *upright = t->state + w, *flat = upright + plane;
                uint64_t *below = shift ? flat + 1 - depth : flat + 1;
                const uint64_t flattens = is_random ? (tc_random_word(&coins) & all_upper) * 3
                                                    : ~all_upper ^ t->upright_first[w];
                const uint64_t turned = t->squares[w] & ((upright[0] & upright[depth] & flattens) |
                                                         (*flat & *below >> shift & ~flattens));
                upright[0] ^= turned, upright[depth] ^= turned;
                *flat ^= turned, *below ^= turned << shift;
                moved |= turned;
            }
    for (size_t i = 0; i < t->face_count; i++)
        if (is_random) {
            word = i % 64 ? word >> 1 : tc_random_word(&coins);
            twist(t, &t->faces[i], word & 1, UPPER | LOWER);
        } else {
            moved |= twist(t, &t->faces[i], 0, UPPER) | twist(t, &t->faces[i], 1, LOWER);
        }
    return moved != 0;
}

static tc_status tick(const twists *t)
{
    return tc_budget_tick(t->graph->budget, 2 * t->face_count + t->plane + 1, -1);
}

static tc_status find_extremes(const twists *t)
{
    for (uint32_t v = 0; v < t->graph->vertices; v++) {
        const uint64_t bit = t->bit_of[t->graph->mates[v] / 2];
        t->state[bit / 64] |= (uint64_t)(UPPER | LOWER) << bit % 64;
    }
    while (sweep(t, false, (tc_random){0}))
        TC_TRY(tick(t));
    memcpy(t->extremes, t->state, t->words * sizeof *t->state);
    return TC_OK;
}

/* Sets the mates of the edges that both matchings have, and returns whether that is all. */
static bool have_met(const twists *t)
{
    size_t matched = 0;
    for (uint32_t dart = 0; dart < 2 * t->graph->edge_count; dart++)
        if (pair_at(t->state, t->bit_of[dart / 2]) == (UPPER | LOWER)) {
            t->graph->mates[tc_dart_tail(t->graph, dart)] = dart;
            matched++;
        }
    return matched == t->graph->vertices;
}

/* Each try starts twice as far back, and meets the same coins again in the later epochs. */
static tc_status couple(const twists *t, tc_random *random)
{
    const uint64_t seed = tc_random_word(random);
    for (unsigned epochs = 1; epochs <= MOST_EPOCHS; epochs++) {
        memcpy(t->state, t->extremes, t->words * sizeof *t->state);
        for (unsigned epoch = epochs; epoch-- > 0;) {
            tc_random coins = tc_random_seeded(tc_mix(seed + epoch));
            for (uint64_t left = (uint64_t)4 << epoch; left > 0; left--) {
                sweep(t, true, tc_random_seeded(tc_random_word(&coins)));
                TC_TRY(tick(t));
            }
        }
        if (have_met(t))
            return TC_OK;
    }
    return tc_fail(t->graph->budget->run->error, TC_LIMIT,
                   "the highest and lowest tilings never met");
}

tc_status tc_sample_by_twists(tc_pair_graph *graph, tc_random *random, uint64_t samples,
                              tc_status (*receive)(void *context), void *context)
{
    if (!graph->is_bipartite)
        return tc_fail(graph->budget->run->error, TC_UNSUPPORTED, "its graph has an odd cycle");
    twists t = {graph};
    TC_TRY_ARRAY(graph->budget, face, longest, graph->vertices / 2 + 1);
    TC_TRY(find_parts(&t));
    TC_TRY(place_edges(&t));
    TC_TRY(list_faces(&t, longest));
    TC_TRY(sort_faces(&t, longest));
    TC_TRY(find_extremes(&t));
    for (uint64_t i = 0; i < samples; i++) {
        TC_TRY(couple(&t, random));
        TC_TRY(receive(context));
    }
    return TC_OK;
}
